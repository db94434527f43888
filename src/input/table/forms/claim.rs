//! How well a form accounts for the start of a file.

use itertools::Itertools;

use crate::input::Passage;
use crate::input::table::amount::{is_number, is_rest};
use crate::input::table::{Faces, Grid, Row};

/// Of two claims, the greater is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FormClaim {
    /// The lines that are a name and a number in this form.
    pub lines: usize,
    pub evidence: Evidence,
}

/// What shows that a line is in a form, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Nothing but its place in a numbered list.
    Numbering,
    /// A colon alone, which times and ratios have too.
    Colon,
    /// Spaces or commas, which names and numbers have too.
    Ordinary,
    /// Columns that line up.
    Layout,
    /// What only a deck list has, such as `4x` or `Sideboard`.
    Marks,
    /// `=`, or a colon and a space.
    Pairing,
    /// A tab, a semicolon or a bar.
    Delimiter,
}

impl FormClaim {
    /// The claim of a form that cuts a sample into this grid, if any row has a name and a number.
    pub fn of(grid: &Grid, evidence: Evidence) -> Option<FormClaim> {
        let lines = grid.rows().filter(is_entry).map(|row| row.line);
        FormClaim::of_lines(lines.dedup().count(), evidence)
    }

    pub fn of_lines(lines: usize, evidence: Evidence) -> Option<FormClaim> {
        (lines > 0).then_some(FormClaim { lines, evidence })
    }

    /// As [`of`](Self::of), but a form that cuts every row has a claim even with no numbers, so
    /// that a table whose every number is wrong gets its error.
    pub fn of_marked(grid: &Grid, evidence: Evidence) -> Option<FormClaim> {
        let cuts_all = grid.height() > 0 && grid.rows().all(|row| row.written() > 1);
        FormClaim::of(grid, evidence).or(cuts_all.then_some(FormClaim { lines: 0, evidence }))
    }
}

fn is_entry(row: &Row) -> bool {
    // Cutting `1,000` at its comma leaves `000`, which nobody writes.
    let is_thousands =
        |cell: &str| cell.len() == 3 && cell.starts_with('0') && cell.parse::<u8>().is_ok();
    let is_amount = |cell: &str| {
        let is_range = Faces::parse(cell).is_some_and(Faces::is_range);
        is_range || (is_number(cell) && !is_thousands(cell))
    };
    row.filled() > 1 && (row.cells().any(is_amount) || is_rest(row.cell(row.width() - 1)))
}

/// Whether a name has a delimiter where no name would: at its end, or with no space after it.
pub fn has_stray_delimiter(name: &str) -> bool {
    let is_stray = |(place, _): (usize, &str)| !name[place + 1..].starts_with(' ');
    name.ends_with(':') || name.match_indices([',', ';', '|', '=', '\t']).any(is_stray)
}

/// Whether the first line is headings with delimiters between them, whatever spaces the rows have.
pub fn has_delimited_header(sample: Passage) -> bool {
    let is_header = |text: &str| {
        !text.ends_with(char::is_numeric)
            && has_stray_delimiter(text.trim_end_matches([':', ',', ';']))
    };
    let first = sample.content().next();
    first.is_some_and(|(_, text)| !text.starts_with(char::is_numeric) && is_header(text))
}
