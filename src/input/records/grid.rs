//! Rows of typed cells, held compactly enough for millions.

use std::ops::Range;

use itertools::Itertools;

use crate::base::error::{Error, error};
use crate::base::text;
use crate::input::lines::is_formula_error;

/// What stands between the entries of a [`CellKind::List`].
pub const LIST_SEPARATOR: char = '\u{1f}';

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CellKind {
    /// What somebody wrote. It may be a number, with either decimal mark.
    #[default]
    Text,
    /// Text that starts a line with `#`, and so may be a comment.
    Hashed,
    /// A number that the file holds as one. Its text has a decimal point.
    Number,
    /// A date, a time or a duration.
    Time,
    /// A formula whose value was never worked out.
    Unsaved,
    List,
    Null,
}

#[derive(Clone, Copy, Default)]
pub struct Cell<'a> {
    pub text: &'a str,
    pub kind: CellKind,
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Cell<'a> {
        CellKind::Text.of(text)
    }
}

impl CellKind {
    pub fn of(self, text: &str) -> Cell<'_> {
        Cell { text, kind: self }
    }
}

impl Cell<'_> {
    /// Why it has no value, if it is a formula that has none.
    pub fn fault(self) -> Option<Error> {
        if self.kind == CellKind::Unsaved {
            let error = error!("a formula here has no saved value")
                .help("open the workbook in a spreadsheet, and save it");
            return Some(error.unless_given("take all", "take such cells as empty or 0"));
        }
        let shown = || text::excerpt(self.text);
        is_formula_error(self.text).then(|| error!("`{}` is a formula that failed", shown()))
    }
}

/// Where a cell is in a text. Files are limited to 1 GiB, so that fits.
#[derive(Clone)]
pub(super) struct CellPlace {
    pub bytes: Range<u32>,
    pub kind: CellKind,
}

/// Rows of trimmed cells. A row of nothing but empty text is not kept.
#[derive(Clone, Default)]
pub struct Grid {
    text: String,
    cells: Vec<CellPlace>,
    /// The line of each row, and which of the cells it has.
    rows: Vec<(usize, Range<u32>)>,
}

/// Some trimmed cells, of a grid or of a line that is passing.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) text: &'a str,
    pub(super) places: &'a [CellPlace],
    pub line: usize,
}

impl Grid {
    pub fn push<'c>(&mut self, line: usize, cells: impl IntoIterator<Item: Into<Cell<'c>>>) {
        let first = self.cells.len();
        let mut is_blank = true;
        for Cell { text, kind } in cells.into_iter().map(Into::into) {
            let start = self.text.len() as u32;
            self.text.push_str(text.trim());
            let bytes = start..self.text.len() as u32;
            is_blank &= bytes.is_empty() && kind == CellKind::Text;
            self.cells.push(CellPlace { bytes, kind });
        }

        if is_blank {
            self.cells.truncate(first);
        } else {
            self.rows
                .push((line, first as u32..self.cells.len() as u32));
        }
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.cells.clear();
        self.rows.clear();
    }

    /// Keeps the rows that are wanted, which it is asked about in order.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(Row) -> bool) {
        let mut rows = std::mem::take(&mut self.rows);
        rows.retain(|place| is_wanted(self.row_at(place)));
        self.rows = rows;
    }

    /// Keeps the rows with these indices.
    pub fn narrow(&mut self, indices: Range<usize>) {
        self.rows.truncate(indices.end);
        self.rows.drain(..indices.start);
    }

    /// Its rows as lines of text with their own numbers, for a text that was pasted into a sheet.
    pub fn lines(&self) -> String {
        let mut lines = String::new();
        let mut reached = 1;
        for row in self.rows() {
            lines += &"\n".repeat(row.line - std::mem::replace(&mut reached, row.line));
            lines += &row.cells().join(",").replace(['\n', '\r'], " ");
        }
        lines
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// The length of all its text.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        self.row_at(&self.rows[index])
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        self.rows.iter().map(|place| self.row_at(place))
    }

    pub fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows().map(move |row| row.cell(column))
    }

    /// Whether a line that gave no row comes just above this one.
    pub fn has_gap_above(&self, index: usize) -> bool {
        index > 0 && self.row(index).line > self.row(index - 1).line + 1
    }

    fn row_at(&self, (line, cells): &(usize, Range<u32>)) -> Row<'_> {
        Row {
            text: &self.text,
            places: &self.cells[cells.start as usize..cells.end as usize],
            line: *line,
        }
    }
}

impl<'a> FromIterator<Row<'a>> for Grid {
    fn from_iter<Rows: IntoIterator<Item = Row<'a>>>(rows: Rows) -> Grid {
        let mut grid = Grid::default();
        for row in rows {
            grid.push(row.line, row.typed_cells());
        }
        grid
    }
}

impl<'a> Row<'a> {
    /// A cell, which is empty past the end of the row.
    #[inline]
    pub fn typed(self, column: usize) -> Cell<'a> {
        let Some(CellPlace { bytes, kind }) = self.places.get(column) else {
            return Cell::default();
        };
        kind.of(&self.text[bytes.start as usize..bytes.end as usize])
    }

    pub fn typed_cells(self) -> impl Iterator<Item = Cell<'a>> + Clone {
        (0..self.written()).map(move |column| self.typed(column))
    }

    /// The text of a cell.
    #[inline]
    pub fn cell(self, column: usize) -> &'a str {
        self.typed(column).text
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone {
        (0..self.written()).map(move |column| self.cell(column))
    }

    /// The cells that are not empty.
    pub fn filled_cells(self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// How many cells it was written with, empty ones included.
    pub fn written(self) -> usize {
        self.places.len()
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(self) -> usize {
        let last = self.cells().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }

    pub fn filled(self) -> usize {
        self.filled_cells().count()
    }

    pub fn first_filled(self) -> &'a str {
        self.filled_cells().next().unwrap_or_default()
    }

    pub fn has(self, kind: CellKind) -> bool {
        self.places.iter().any(|place| place.kind == kind)
    }
}
