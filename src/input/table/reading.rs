//! One reading of a table: where its names and numbers are, and what was guessed on the way.

use std::fmt;
use std::ops::Range;

use dashu_ratio::Relaxed;

use super::amount::TableAmount;
use super::grid::{Grid, GridRow};
use crate::base::error::{Error, Result, error};
use crate::base::number::format;
use crate::base::number::parse::DecimalMark;
use crate::base::text;
use crate::input::Origin;
use crate::input::cells::is_among;

pub struct TableReading {
    /// What the file was read as, to follow the words "read as".
    pub description: String,
    pub warnings: Vec<String>,
    pub repeats: Repeats,
    /// Whether it is one of several sections that its own form knows of.
    pub(super) has_sections: bool,
    pub(super) grid: Grid,
    pub(super) rows: Range<usize>,
    pub(super) names: usize,
    /// Absent only from a pool's list of names.
    pub(super) numbers: Option<NumberColumn>,
    pub(super) groups: Option<usize>,
    /// The number of columns, where a header says.
    pub(super) width: Option<usize>,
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
    pub mark: DecimalMark,
    /// Whether 512 means 1 in 512.
    pub is_reciprocal: bool,
    /// Whether a row may be a name alone.
    pub is_optional: bool,
}

impl NumberColumn {
    pub fn at(index: usize, mark: DecimalMark) -> NumberColumn {
        NumberColumn {
            index,
            heading: String::new(),
            mark,
            is_reciprocal: false,
            is_optional: false,
        }
    }
}

/// One row of a table.
#[derive(PartialEq)]
pub struct TableEntry<'a> {
    pub name: &'a str,
    pub amount: TableAmount,
    /// The name of its group, or nothing.
    pub group: &'a str,
    pub line: usize,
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
    /// Every row of a grid whose first column is its names.
    pub(super) fn of(grid: Grid, description: impl Into<String>) -> TableReading {
        TableReading {
            description: description.into(),
            warnings: Vec::new(),
            repeats: Repeats::Unexpected,
            has_sections: false,
            rows: 0..grid.height(),
            grid,
            names: 0,
            numbers: None,
            groups: None,
            width: None,
        }
    }

    /// Every row of a grid of names, numbers and groups, in which a name may come again.
    pub(super) fn adding_up(grid: Grid, mark: DecimalMark, description: String) -> TableReading {
        TableReading {
            repeats: Repeats::AddUp,
            numbers: Some(NumberColumn::at(1, mark)),
            groups: Some(2),
            ..TableReading::of(grid, description)
        }
    }

    /// The number of its entries.
    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// Its entries, whose numbers are read as they are asked for.
    pub fn entries<'a>(
        &'a self,
        origin: Origin<'a>,
    ) -> impl Iterator<Item = Result<TableEntry<'a>>> {
        self.rows.clone().map(move |index| {
            let row = self.grid.row(index);
            let entry = self.entry(row).map_err(|error| self.advise(error, index));
            entry.map_err(|error| origin.blame(row.line, error))
        })
    }

    fn entry<'a>(&self, row: GridRow<'a>) -> Result<TableEntry<'a>> {
        let is_too_wide = |width| row.written > width && row.width() > width;
        if self.width.is_some_and(is_too_wide) {
            return Err(error!("this row has more cells than the header")
                .help("put quotes round a name or number that has the delimiter in it"));
        }
        let name = row.cell(self.names);
        if name.is_empty() {
            return Err(error!("this row has no name"));
        }

        let amount = match &self.numbers {
            Some(column) if row.written > 1 || !column.is_optional => column.amount(row, name)?,
            _ => TableAmount::Unstated,
        };
        Ok(TableEntry {
            name,
            amount,
            group: self.groups.map_or("", |column| row.cell(column)),
            line: row.line,
        })
    }

    /// A bad row after a blank line is often the title or the header of another table.
    fn advise(&self, error: Error, index: usize) -> Error {
        let starts_part = |index| self.grid.has_gap_above(index);
        let is_followed = index + 1 < self.rows.end && !starts_part(index + 1);
        if index > self.rows.start && starts_part(index) && is_followed {
            error.help("mend it; or if another table starts here, choose one, as in `--section 1`")
        } else {
            error
        }
    }
}

impl NumberColumn {
    pub fn amount(&self, row: GridRow, name: &str) -> Result<TableAmount> {
        let cell = row.cell(self.index);
        match TableAmount::parse(cell, self.mark, name)? {
            Some(TableAmount::Number(number)) if self.is_reciprocal && number >= Relaxed::ONE => {
                Ok(TableAmount::Number(Relaxed::ONE / number))
            }
            Some(amount) => Ok(amount),
            None if cell.is_empty() => Err(no_number(name)),
            None => Err(error!(
                "`{}` has `{}`, which is not a number",
                text::excerpt(name),
                text::excerpt(cell)
            )),
        }
    }
}

pub(super) fn nothing_in(origin: Origin) -> Error {
    origin.blame_whole(error!("there is nothing in it"))
}

pub(super) fn no_number(name: &str) -> Error {
    error!("`{}` has no number", text::excerpt(name)).help(
        "give it one, or start the line with # to leave it out; `pool --format list` reads names \
         alone",
    )
}

/// The warning for a line that is left out because it has no number. `role` is what it is taken as.
pub(super) fn taken_as(role: &str, origin: Origin, line: usize, text: &str) -> String {
    let text = text::excerpt(text);
    let remark = format!("`{text}` has no number, and is taken as {role}");
    origin.remark(line, remark)
}

/// The reading less a last row that is named as a total and is one. Any other row that is so named
/// gets a warning.
pub(super) fn without_total(mut reading: TableReading, origin: Origin) -> Result<TableReading> {
    let Some(last) = reading.rows.clone().last() else {
        return Ok(reading);
    };
    let early_total = reading
        .grid
        .rows_in(reading.rows.start..last)
        .find(|row| row.cell(reading.names).eq_ignore_ascii_case("total"));
    if let Some(row) = early_total {
        let remark = "this row is named as a total but is not the last, so it is kept as an item";
        reading.warnings.push(origin.remark(row.line, remark));
    }

    let row = reading.grid.row(last);
    let line = row.line;
    if reading.size() < 2 || !row.cells().any(names_total) {
        return Ok(reading);
    }
    let Some(total) = stated_total(&reading) else {
        return Ok(reading);
    };

    let remark = if is_sum_of_others(total, &reading, origin)? {
        reading.rows.end = last;
        "the last row is the total of the others, and is left out"
    } else {
        "the last row is named as a total but is not the sum of the others, so it is kept as \
         an item"
    };
    reading.warnings.push(origin.remark(line, remark));
    Ok(reading)
}

fn names_total(cell: &str) -> bool {
    let word = cell.trim_end_matches(':').to_lowercase();
    word == "grand total" || is_among("total totals sum all summe gesamt", &word)
}

/// The number in the last row, which may have no name in the column of names.
fn stated_total(reading: &TableReading) -> Option<f64> {
    let column = reading.numbers.as_ref()?;
    let row = reading.grid.row(reading.rows.end - 1);
    let amount = column.amount(row, "").ok()?;
    Some(amount.number()?.to_f64().value())
}

/// Floats are exact for whole numbers of any usual size, and a total of rounded figures may be a
/// little off anyway.
fn is_sum_of_others(total: f64, reading: &TableReading, origin: Origin) -> Result<bool> {
    let mut sum = 0.0;
    let mut all_whole = true;
    for entry in reading.entries(origin).take(reading.size() - 1) {
        let amount = entry?.amount;
        let number = amount.number().map_or(1.0, |it| it.to_f64().value());
        sum += number;
        all_whole &= number.fract() == 0.0;
    }

    let tolerance = if all_whole { 1e-15 } else { 0.01 };
    Ok((sum - total).abs() <= total * tolerance)
}
