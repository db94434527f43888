//! One reading of a table: where its names and numbers are, and what was guessed on the way.

use std::fmt;

use dashu_ratio::Relaxed;

use super::amount::{TableAmount, rolls_and_rate};
use super::marks::{self, MarkCustom};
use super::{Grid, GridRow, TablePurpose, TableRequest};
use crate::base::error::{Error, Result, error};
use crate::base::number::parse::DecimalMark;
use crate::base::number::{format, simple_fraction};
use crate::base::text;
use crate::input::Origin;
use crate::input::records::header::Headings;
use crate::input::records::{CellKind, LIST_SEPARATOR, LineSet, headings, skippable};

pub struct TableReading {
    /// What the file was read as, to follow the words "read as".
    pub description: String,
    pub warnings: Vec<String>,
    pub repeats: Repeats,
    /// The place and the heading of each column that has neither the names nor the numbers.
    pub other_columns: Vec<(usize, String)>,
    /// Whether it is one of several sections that its own form knows of.
    pub(super) has_sections: bool,
    /// A row for each entry.
    pub(super) grid: Grid,
    pub(super) names: usize,
    /// Absent only from a pool's list of names.
    pub(super) numbers: Option<NumberColumn>,
    pub(super) groups: Option<usize>,
    /// The number of columns, where a header says.
    pub(super) width: Option<usize>,
    /// The lines whose names are taken as they stand.
    pub(super) kept: LineSet,
    pub(super) headings: Headings,
    pub(super) purpose: TablePurpose,
}

/// What it means if a name comes twice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    /// Two printings of a card, or two faces of a die.
    AddUp,
    /// A mistake, except in a pool.
    Unexpected,
}

pub(super) struct NumberColumn {
    pub index: usize,
    pub heading: String,
    mark: DecimalMark,
    unit: Unit,
    /// The 2 of `2 × 6/101`, which every row must share.
    rolls: u32,
}

/// What a plain number in a column stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Itself,
    Percent,
    OneIn,
}

/// One row of a table.
#[derive(PartialEq)]
pub struct TableEntry<'a> {
    pub name: &'a str,
    pub amount: TableAmount,
    /// The cell that lists its groups.
    pub group: &'a str,
    pub line: usize,
}

impl<'a> TableEntry<'a> {
    pub fn groups(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let listed = self.group.split([',', LIST_SEPARATOR]).map(str::trim);
        listed.filter(|group| !group.is_empty())
    }
}

impl fmt::Display for TableEntry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = text::excerpt(self.name);
        match self.amount.number() {
            Some(number) => {
                let number = format::weight(&number.clone().canonicalize());
                write!(f, "{} of `{name}`", text::excerpt(&number))
            }
            None => write!(f, "the name `{name}`"),
        }
    }
}

impl TableReading {
    /// A grid whose first column is its names.
    pub(super) fn of(
        grid: Grid,
        description: impl Into<String>,
        request: TableRequest,
    ) -> TableReading {
        TableReading {
            description: description.into(),
            warnings: Vec::new(),
            repeats: Repeats::Unexpected,
            other_columns: Vec::new(),
            has_sections: false,
            grid,
            names: 0,
            numbers: None,
            groups: None,
            width: None,
            headings: Headings::of(None, &[]),
            purpose: request.purpose,
            kept: request.file.options.take.clone(),
        }
    }

    /// A grid of names, numbers and groups, in which a name may come again.
    pub(super) fn adding_up(
        grid: Grid,
        description: String,
        request: TableRequest,
    ) -> Result<TableReading> {
        let numbers = NumberColumn::of(&grid, 1, "", MarkCustom::Unknown, request)?;
        Ok(TableReading {
            repeats: Repeats::AddUp,
            numbers: Some(numbers).filter(|_| !request.options.ignores_numbers()),
            groups: Some(2),
            ..TableReading::of(grid, description, request)
        })
    }

    /// Each entry's name, and its cells in the other columns.
    pub fn carried_cells(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        self.grid.rows().map(|row| {
            let cells = self
                .other_columns
                .iter()
                .map(move |&(place, _)| row.cell(place));
            (row.cell(self.names), cells)
        })
    }

    /// In a workbook that tetro wrote, a weight such as 1/3 has been rounded.
    fn restored(&self, amount: TableAmount, row: GridRow) -> TableAmount {
        let is_float = self
            .numbers
            .as_ref()
            .is_some_and(|it| row.typed(it.index).kind == CellKind::Number);
        match &amount {
            TableAmount::Number(number)
                if is_float
                    && self
                        .other_columns
                        .iter()
                        .any(|(_, it)| it == "whole_weight")
                    && let Some(fraction) = simple_fraction(number.to_f64().value()) =>
            {
                TableAmount::Number(fraction.relax())
            }
            _ => amount,
        }
    }

    /// The number of its entries.
    pub fn size(&self) -> usize {
        self.grid.height()
    }

    /// Whether any of its numbers stands for `1 in N`.
    pub fn states_odds(&self) -> bool {
        let is_odds =
            |cell: &str| cell.contains(' ') && (cell.contains(" in ") || cell.contains(" out of "));
        self.numbers.as_ref().is_some_and(|column| {
            column.unit == Unit::OneIn
                || self.grid.rows().any(|row| is_odds(row.cell(column.index)))
        })
    }

    /// Whether the heading of its numbers calls them chances.
    pub fn is_headed_as_chances(&self) -> bool {
        self.numbers
            .as_ref()
            .is_some_and(|column| headings::heads_chances(&column.heading))
    }

    /// For each entry, its cells under these sets of headings, in columns that it does not read.
    pub fn other_cells<const N: usize>(
        &self,
        wanted: [&str; N],
    ) -> impl Iterator<Item = [&str; N]> + use<'_, N> {
        let is_read = |column| {
            column == self.names || self.numbers.as_ref().is_some_and(|it| it.index == column)
        };
        let find = |words| {
            self.headings
                .iter()
                .position(|heading| headings::is_headed(words, heading))
        };
        let columns = wanted.map(|words| find(words).filter(|&column| !is_read(column)));
        self.grid
            .rows()
            .map(move |row| columns.map(|column| column.map_or("", |it| row.cell(it))))
    }

    /// How often the table is rolled at a time, as its rates say.
    pub fn rolls(&self) -> u32 {
        self.numbers.as_ref().map_or(1, |column| column.rolls)
    }

    /// Its entries, whose numbers are read as they are asked for.
    pub fn entries<'a>(
        &'a self,
        origin: Origin<'a>,
    ) -> impl Iterator<Item = Result<TableEntry<'a>>> {
        self.grid.rows().enumerate().map(move |(index, row)| {
            let entry = self.entry(row).map_err(|error| self.advise(error, index));
            entry.map_err(|error| origin.blame(row.line, error))
        })
    }

    pub(super) fn approximate_number(&self, row: GridRow) -> Option<f64> {
        let amount = self.numbers.as_ref()?.amount(row, "").ok()?;
        Some(amount.number()?.to_f64().value())
    }

    fn entry<'a>(&self, row: GridRow<'a>) -> Result<TableEntry<'a>> {
        let is_too_wide = |width| row.written > width && row.width() > width;
        if self.width.is_some_and(is_too_wide) {
            return Err(error!("this row has more cells than the header")
                .help("put quotes round a name or number that has the delimiter in it"));
        }
        let name = row.typed(self.names);
        if name.text.is_empty() {
            return Err(error!("this row has no name"));
        }
        if let Some(fault) = name.fault().filter(|_| !self.kept.contains(row.line)) {
            let fault = skippable(fault, [row.line]).adding(format!("--take {}", row.line));
            return Err(fault.in_order_to("make it an item").literally());
        }

        let amount = self
            .numbers
            .as_ref()
            .map(|column| column.amount(row, name.text));
        Ok(TableEntry {
            name: name.text,
            amount: self.restored(amount.unwrap_or(Ok(TableAmount::Unstated))?, row),
            group: self.groups.map_or("", |column| row.cell(column)),
            line: row.line,
        })
    }

    /// A bad row after a blank line is often the title or the header of another table, and a lone
    /// cell is often a note.
    fn advise(&self, error: Error, index: usize) -> Error {
        let is_lone = |row: &GridRow| self.numbers.is_some() && row.filled() == 1;
        let starts_part = |index| self.grid.has_gap_above(index);
        let next = self
            .grid
            .rows()
            .nth(index + 1)
            .filter(|_| !starts_part(index + 1));
        if starts_part(index) && next.is_some_and(|next| !is_lone(&next)) {
            error.help("mend it; or if another table starts here, choose one, as in `--section 1`")
        } else if is_lone(&self.grid.row(index)) && !self.grid.rows().all(|row| is_lone(&row)) {
            let error = if self.purpose == TablePurpose::Pool && self.grid.row(index).written == 1 {
                error
                    .adding("--format list")
                    .in_order_to("take each line as a name")
            } else {
                error
            };
            skippable(error, self.grid.rows().filter(is_lone).map(|row| row.line)).literally()
        } else {
            error
        }
    }
}

impl NumberColumn {
    pub fn of(
        grid: &Grid,
        index: usize,
        heading: &str,
        custom: MarkCustom,
        request: TableRequest,
    ) -> Result<NumberColumn> {
        let unit = if request.options.is_one_in || headings::heads_reciprocals(heading) {
            Unit::OneIn
        } else if request.purpose == TablePurpose::Weights && headings::heads_percentages(heading) {
            Unit::Percent
        } else {
            Unit::Itself
        };
        Ok(NumberColumn {
            index,
            heading: heading.to_owned(),
            mark: marks::of_column(grid, index, custom, request)?,
            unit,
            rolls: grid
                .rows()
                .next()
                .map_or(1, |row| rolls_and_rate(row.cell(index)).0),
        })
    }

    fn amount(&self, row: GridRow, name: &str) -> Result<TableAmount> {
        let cell = row.typed(self.index);
        let has = |what: &str| {
            error!(
                "`{}` has `{}`, {what}",
                text::excerpt(name),
                text::excerpt(cell.text)
            )
        };
        let mark = match cell.kind {
            CellKind::Number => DecimalMark::Point,
            CellKind::Time => return Err(has("which is a date or a time, and not a number")),
            _ => self.mark,
        };

        let (rolls, rate) = rolls_and_rate(cell.text);
        match (TableAmount::parse(rate, mark, name)?, self.unit) {
            (None, _) if cell.text.is_empty() => Err(no_number(name)),
            (None, _) => Err(cell.fault().unwrap_or_else(|| has("which is not a number"))),
            (Some(TableAmount::Rest), _) => Ok(TableAmount::Rest),
            _ if rolls != self.rolls => Err(has("but the first row has another number of rolls")),
            (Some(TableAmount::Number(number)), Unit::OneIn) if number >= Relaxed::ONE => {
                Ok(TableAmount::Number(Relaxed::ONE / number))
            }
            (Some(TableAmount::Number(number)), Unit::Percent) => {
                Ok(TableAmount::Percentage(number / Relaxed::from(100u8)))
            }
            (Some(amount), _) => Ok(amount),
        }
    }
}

pub(super) fn nothing_in(origin: Origin) -> Error {
    origin.blame_whole(error!("there is nothing in it"))
}

pub(super) fn no_number(name: &str) -> Error {
    error!("`{}` has no number", text::excerpt(name))
}

/// The warning for a line that is no row. `role` is what it is taken as.
pub(super) fn passed_over(role: &str, origin: Origin, line: usize, text: &str) -> String {
    let text = text::excerpt(text);
    origin.remark(
        line,
        format!("`{text}` has no number, and is taken as {role}"),
    )
}
