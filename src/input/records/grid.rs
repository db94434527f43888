//! Rows of typed cells, held compactly enough for millions.

use std::ops::ControlFlow;

use crate::base::error::{Error, Result, error};
use crate::base::text;
use crate::base::watch::Watch;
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

impl Cell<'_> {
    /// Why it has no value, if it is a formula that has none.
    pub fn fault(self) -> Option<Error> {
        if self.kind == CellKind::Unsaved {
            let error = error!("a formula here has no saved value");
            return Some(error.help("open the workbook in a spreadsheet, and save it"));
        }
        let shown = || text::excerpt(self.text);
        is_formula_error(self.text).then(|| error!("`{}` is a formula that failed", shown()))
    }
}

/// Rows of trimmed cells. A row of nothing but empty text is not kept.
#[derive(Clone, Default)]
pub struct Grid {
    text: String,
    /// Where each cell ends in `text`. Files are limited to 1 GiB, so that fits.
    cell_ends: Vec<u32>,
    kinds: Vec<CellKind>,
    rows: Vec<RowPlace>,
}

#[derive(Clone, Copy)]
struct RowPlace {
    line: u64,
    first_cell: u32,
    cells: u32,
}

#[derive(Clone, Copy)]
pub struct GridRow<'a> {
    grid: &'a Grid,
    first_cell: usize,
    /// How many cells it was written with, empty ones included.
    pub written: usize,
    pub line: usize,
}

impl Grid {
    /// Adds a row of text.
    pub fn push<'c>(&mut self, line: usize, cells: impl IntoIterator<Item = &'c str>) {
        let kind = CellKind::Text;
        self.push_typed(line, cells.into_iter().map(|text| Cell { text, kind }));
    }

    pub fn push_typed<'c>(&mut self, line: usize, cells: impl IntoIterator<Item = Cell<'c>>) {
        let text_before = self.text.len();
        let first_cell = self.kinds.len();
        for cell in cells {
            self.text.push_str(cell.text.trim());
            self.cell_ends.push(self.text.len() as u32);
            self.kinds.push(cell.kind);
        }

        let kinds = &self.kinds[first_cell..];
        if self.text.len() == text_before && kinds.iter().all(|&kind| kind == CellKind::Text) {
            self.cell_ends.truncate(first_cell);
            self.kinds.truncate(first_cell);
            return;
        }
        self.rows.push(RowPlace {
            line: line as u64,
            first_cell: first_cell as u32,
            cells: kinds.len() as u32,
        });
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.cell_ends.clear();
        self.kinds.clear();
        self.rows.clear();
    }

    /// Keeps the rows that are wanted, which it is asked about in order.
    pub fn retain(&mut self, mut is_wanted: impl FnMut(GridRow) -> bool) {
        let mut rows = std::mem::take(&mut self.rows);
        rows.retain(|&place| is_wanted(self.row_at(place)));
        self.rows = rows;
    }

    /// Keeps the rows with these indices.
    pub fn narrow(&mut self, indices: std::ops::Range<usize>) {
        self.rows.truncate(indices.end);
        self.rows.drain(..indices.start);
    }

    /// A copy of its first rows.
    pub fn first(&self, rows: usize) -> Grid {
        let mut first = Grid::default();
        for row in self.rows().take(rows) {
            first.push_typed(row.line, row.typed_cells());
        }
        first
    }

    /// Its rows as lines of text with their own numbers, for a text that was pasted into a sheet.
    pub fn lines(&self) -> String {
        let mut lines = String::new();
        let mut reached = 1;
        for row in self.rows() {
            lines += &"\n".repeat(row.line - std::mem::replace(&mut reached, row.line));
            lines += &row
                .cells()
                .collect::<Vec<_>>()
                .join(",")
                .replace(['\n', '\r'], " ");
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

    pub fn row(&self, index: usize) -> GridRow<'_> {
        self.row_at(self.rows[index])
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = GridRow<'_>> + ExactSizeIterator + Clone {
        self.rows.iter().map(|&place| self.row_at(place))
    }

    /// Gives `visit` each row until it has had enough.
    pub fn each_row(
        &self,
        watch: &dyn Watch,
        mut visit: impl FnMut(GridRow) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        for row in self.rows() {
            watch.poll()?;
            if visit(row)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Whether a line that gave no row comes just above this one.
    pub fn has_gap_above(&self, index: usize) -> bool {
        index > 0 && self.rows[index].line > self.rows[index - 1].line + 1
    }

    fn row_at(&self, place: RowPlace) -> GridRow<'_> {
        GridRow {
            grid: self,
            first_cell: place.first_cell as usize,
            written: place.cells as usize,
            line: place.line as usize,
        }
    }
}

impl<'a> GridRow<'a> {
    /// A cell, which is empty past the end of the row.
    #[inline]
    pub fn typed(self, column: usize) -> Cell<'a> {
        if column >= self.written {
            return Cell::default();
        }
        let (grid, index) = (self.grid, self.first_cell + column);
        let start = index
            .checked_sub(1)
            .map_or(0, |before| grid.cell_ends[before]);
        Cell {
            text: &grid.text[start as usize..grid.cell_ends[index] as usize],
            kind: grid.kinds[index],
        }
    }

    pub fn typed_cells(self) -> impl Iterator<Item = Cell<'a>> + Clone {
        (0..self.written).map(move |column| self.typed(column))
    }

    /// The text of a cell.
    #[inline]
    pub fn cell(self, column: usize) -> &'a str {
        self.typed(column).text
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone {
        (0..self.written).map(move |column| self.cell(column))
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(self) -> usize {
        let last = self.cells().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// The first cell that is not empty.
    pub fn first_filled(self) -> &'a str {
        self.cells().find(|cell| !cell.is_empty()).unwrap_or("")
    }

    /// The number of cells that are not empty.
    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// Whether its line starts with `#`, and may be a comment.
    pub fn is_hashed(self) -> bool {
        self.typed(0).kind == CellKind::Hashed
    }
}
