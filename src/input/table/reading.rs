//! One reading of a table: where its names and numbers are, and what was guessed on the way.

use std::fmt;

use dashu_ratio::Relaxed;

use super::amount::{TableAmount, rolls_and_rate};
use super::columns::ChosenColumns;
use super::marks::{self, MarkCustom};
use super::{Grid, Header, Row, TablePurpose, TableRequest};
use crate::base::error::{Error, OnLine, Result, error};
use crate::base::number::parse::DecimalMark;
use crate::base::number::{format, simple_fraction};
use crate::base::text;
use crate::input::records::{CellKind, LIST_SEPARATOR, LineSet, headings, skippable};

pub struct TableReading {
    /// What the file was read as, to follow the words "read as".
    pub description: String,
    pub repeats: Repeats,
    /// How often the table is rolled at a time: the 2 of `2 × 6/101`, which every row must share.
    pub rolls: u32,
    pub(super) warnings: Vec<Error>,
    /// Whether it is one of several sections that its own form knows of.
    pub(super) has_sections: bool,
    /// A row for each entry.
    pub(super) grid: Grid,
    pub(super) header: Header,
    pub(super) columns: ChosenColumns,
    /// The columns that have something other than the names and the numbers.
    pub(super) others: Vec<usize>,
    mark: DecimalMark,
    unit: Unit,
    /// The lines whose names are taken as they stand.
    kept: LineSet,
    is_pool: bool,
}

/// What it means if a name comes twice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    /// Two printings of a card, or two faces of a die.
    AddUp,
    /// A mistake, except in a pool.
    Unexpected,
}

/// What a plain number in a column stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Itself,
    Percent,
    OneIn,
    /// A fraction such as 1/3, which was rounded when tetro wrote a workbook.
    Rounded,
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
    pub(super) fn of(grid: Grid, description: impl Into<String>, request: TableRequest) -> Self {
        TableReading {
            description: description.into(),
            repeats: Repeats::Unexpected,
            rolls: 1,
            warnings: Vec::new(),
            has_sections: false,
            grid,
            header: Header::default(),
            columns: ChosenColumns::default(),
            others: Vec::new(),
            mark: DecimalMark::Point,
            unit: Unit::Itself,
            kept: request.file.options.take.clone(),
            is_pool: request.is_pool(),
        }
    }

    /// A grid of names, numbers and groups, in which a name may come again.
    pub(super) fn adding_up(
        grid: Grid,
        description: String,
        request: TableRequest,
    ) -> Result<Self> {
        let columns = ChosenColumns {
            numbers: Some(1).filter(|_| !request.options.ignores_numbers()),
            groups: Some(2),
            ..ChosenColumns::default()
        };
        let mut reading = TableReading::of(grid, description, request);
        reading.repeats = Repeats::AddUp;
        reading.choose(columns, Header::default(), MarkCustom::Unknown, request)?;
        Ok(reading)
    }

    /// Settles its columns, and how its numbers are written.
    pub(super) fn choose(
        &mut self,
        columns: ChosenColumns,
        header: Header,
        custom: MarkCustom,
        request: TableRequest,
    ) -> Result<()> {
        (self.columns, self.header) = (columns, header);
        let Some(numbers) = columns.numbers else {
            return Ok(());
        };
        let heading = self.header.heading(numbers);
        if request.options.is_one_in || headings::heads_reciprocals(heading) {
            self.unit = Unit::OneIn;
        } else if request.purpose == TablePurpose::Weights && headings::heads_percentages(heading) {
            self.unit = Unit::Percent;
        } else if self.header.headings().any(|it| it == "whole_weight") {
            self.unit = Unit::Rounded;
        }
        self.mark = marks::of_column(&self.grid, numbers, custom, request)?;
        self.rolls = rolls_and_rate(self.grid.column(numbers).next().unwrap_or_default()).0;
        Ok(())
    }

    /// The number of its entries.
    pub fn size(&self) -> usize {
        self.grid.height()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.grid.column(self.columns.names)
    }

    /// The place and the heading of each column that has neither the names nor the numbers.
    pub fn other_columns(&self) -> impl Iterator<Item = (usize, &str)> {
        let columns = self.others.iter().map(|&it| (it, self.header.heading(it)));
        columns.filter(|(_, heading)| !heading.is_empty())
    }

    /// Each entry's name, and its cells in the other columns.
    pub fn carried_cells(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        self.grid.rows().map(|row| {
            let cells = self.other_columns().map(move |(place, _)| row.cell(place));
            (row.cell(self.columns.names), cells)
        })
    }

    /// For each entry, its cells under these sets of headings, in columns that it does not read.
    pub fn other_cells<const N: usize>(
        &self,
        wanted: [&str; N],
    ) -> impl Iterator<Item = [&str; N]> + use<'_, N> {
        let find = |words| {
            self.header
                .headings()
                .position(|it| headings::is_headed(words, it))
        };
        let columns = wanted.map(|words| find(words).filter(|&it| !self.columns.reads(it)));
        let cells = move |row| columns.map(|it| it.map_or("", |it| Row::cell(row, it)));
        self.grid.rows().map(cells)
    }

    /// Whether any of its numbers stands for `1 in N`.
    pub fn states_odds(&self) -> bool {
        let is_odds =
            |cell: &str| cell.contains(' ') && (cell.contains(" in ") || cell.contains(" out of "));
        let has_odds = |column| self.grid.column(column).any(is_odds);
        self.unit == Unit::OneIn || self.columns.numbers.is_some_and(has_odds)
    }

    /// Whether the heading of its numbers calls them chances.
    pub fn is_headed_as_chances(&self) -> bool {
        let heading = self.columns.numbers.map(|it| self.header.heading(it));
        heading.is_some_and(headings::heads_chances)
    }

    /// Its entries, whose numbers are read as they are asked for.
    pub fn entries(&self) -> impl Iterator<Item = Result<TableEntry<'_>>> {
        self.grid.rows().enumerate().map(move |(index, row)| {
            let entry = self.entry(row).map_err(|error| self.advise(error, index));
            entry.on_line(row.line)
        })
    }

    pub(super) fn approximate_number(&self, row: Row) -> Option<f64> {
        Some(self.amount(row, "").ok()?.number()?.to_f64().value())
    }

    fn entry<'a>(&self, row: Row<'a>) -> Result<TableEntry<'a>> {
        let is_too_wide = |width| row.written() > width && row.width() > width;
        if self.header.width.is_some_and(is_too_wide) {
            return Err(error!("this row has more cells than the header")
                .help("put quotes round a name or number that has the delimiter in it"));
        }
        let name = row.typed(self.columns.names);
        if name.text.is_empty() {
            return Err(error!("this row has no name"));
        }
        if let Some(fault) = name.fault().filter(|_| !self.kept.contains(row.line)) {
            let take = format!("--take {}", row.line);
            return Err(skippable(fault, [row.line])
                .offer(take, "make it an item")
                .literally());
        }

        Ok(TableEntry {
            name: name.text,
            amount: self.amount(row, name.text)?,
            group: self.columns.groups.map_or("", |column| row.cell(column)),
            line: row.line,
        })
    }

    fn amount(&self, row: Row, name: &str) -> Result<TableAmount> {
        use TableAmount::{Number, Percentage, Rest, Unstated};

        let Some(cell) = self.columns.numbers.map(|column| row.typed(column)) else {
            return Ok(Unstated);
        };
        let has = |what: &str| {
            let [name, cell] = [name, cell.text].map(text::excerpt);
            error!("`{name}` has `{cell}`, {what}")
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
            (Some(Rest), _) => Ok(Rest),
            _ if rolls != self.rolls => Err(has("but the first row has another number of rolls")),
            (Some(Number(it)), Unit::OneIn) if it >= Relaxed::ONE => Ok(Number(Relaxed::ONE / it)),
            (Some(Number(it)), Unit::Percent) => Ok(Percentage(it / Relaxed::from(100u8))),
            (Some(Number(it)), Unit::Rounded) if cell.kind == CellKind::Number => {
                let fraction = simple_fraction(it.to_f64().value());
                Ok(Number(fraction.map_or(it, |fraction| fraction.relax())))
            }
            (Some(amount), _) => Ok(amount),
        }
    }

    /// A bad row after a blank line is often the title or the header of another table, and a lone
    /// cell is often a note.
    fn advise(&self, mut error: Error, index: usize) -> Error {
        let (grid, row) = (&self.grid, self.grid.row(index));
        let is_lone = |row: &Row| self.columns.numbers.is_some() && row.filled() == 1;
        let next = grid
            .rows()
            .nth(index + 1)
            .filter(|_| !grid.has_gap_above(index + 1));
        if grid.has_gap_above(index) && next.is_some_and(|next| !is_lone(&next)) {
            let help = "mend it; or if another table starts here, choose one, as in `--section 1`";
            return error.help(help);
        }
        if !is_lone(&row) || grid.rows().all(|row| is_lone(&row)) {
            return error;
        }
        if self.is_pool && row.written() == 1 {
            error = error.offer("--format list", "take each line as a name");
        }
        skippable(error, grid.rows().filter(is_lone).map(|row| row.line)).literally()
    }
}

pub(super) fn nothing_in() -> Error {
    error!("there is nothing in it")
}

pub(super) fn no_number(name: &str) -> Error {
    error!("`{}` has no number", text::excerpt(name))
}

/// The warning for a line that is no row. `role` is what it is taken as.
pub(super) fn passed_over(role: &str, line: usize, text: &str) -> Error {
    error!("{}, and is taken as {role}", no_number(text)).on_line(line)
}
