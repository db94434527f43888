//! Rows of cells, held compactly enough for millions.

use std::ops::Range;

/// Rows of trimmed cells. A row with nothing in it is not kept.
#[derive(Default)]
pub struct Grid {
    text: String,
    /// Where each cell ends in `text`. Files are limited to 1 GiB, so that fits.
    cell_ends: Vec<u32>,
    rows: Vec<RowEnd>,
}

struct RowEnd {
    line: u32,
    /// Where the row's cells end among all the cells.
    cells_end: u32,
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
    pub fn push<S: AsRef<str>>(&mut self, line: usize, cells: impl IntoIterator<Item = S>) {
        let text_before = self.text.len();
        let cells_before = self.cell_ends.len();
        for cell in cells {
            self.text.push_str(cell.as_ref().trim());
            self.cell_ends.push(self.text.len() as u32);
        }

        if self.text.len() == text_before {
            self.cell_ends.truncate(cells_before);
            return;
        }
        self.rows.push(RowEnd {
            line: line as u32,
            cells_end: self.cell_ends.len() as u32,
        });
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, index: usize) -> GridRow<'_> {
        let above = index.checked_sub(1);
        let first_cell = above.map_or(0, |above| self.rows[above].cells_end as usize);
        let end = &self.rows[index];
        GridRow {
            grid: self,
            first_cell,
            written: end.cells_end as usize - first_cell,
            line: end.line as usize,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = GridRow<'_>> + Clone {
        self.rows_in(0..self.height())
    }

    pub fn rows_in(&self, indices: Range<usize>) -> impl Iterator<Item = GridRow<'_>> + Clone {
        indices.map(|index| self.row(index))
    }

    /// Whether a line that gave no row comes just above this one.
    pub fn has_gap_above(&self, index: usize) -> bool {
        index > 0 && self.rows[index].line > self.rows[index - 1].line + 1
    }

    fn cell(&self, index: usize) -> &str {
        let before = index.checked_sub(1);
        let start = before.map_or(0, |before| self.cell_ends[before]);
        &self.text[start as usize..self.cell_ends[index] as usize]
    }
}

impl<'a> GridRow<'a> {
    /// A cell, which is empty past the end of the row.
    pub fn cell(self, column: usize) -> &'a str {
        if column < self.written {
            self.grid.cell(self.first_cell + column)
        } else {
            ""
        }
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator + Clone {
        (0..self.written).map(move |column| self.cell(column))
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(self) -> usize {
        let last = self.cells().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }

    /// The first cell that is not empty, which every row has.
    pub fn first_filled(self) -> &'a str {
        self.cells().find(|cell| !cell.is_empty()).unwrap_or("")
    }

    /// The number of cells that are not empty.
    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }
}
