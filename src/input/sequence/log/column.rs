//! Finds the column of a log that holds the pieces, and the row at which they start.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::NO_DELIMITER;
use crate::base::error::{Error, Result, error};
use crate::base::names::Item;
use crate::base::{limits, quoting, text};
use crate::input::Origin;
use crate::input::cells::is_heading;
use crate::input::sequence::feed::{Feed, SequenceContext};
use crate::input::sequence::plain::Scanner;

/// The most rows that may come before the first piece.
const LONGEST_PREAMBLE: usize = 10;

pub struct PieceColumn {
    pub index: usize,
    /// The line of the first piece.
    pub first_line: usize,
    /// Whether a cell may hold several pieces.
    pub holds_queues: bool,
}

/// The first rows of a log, as one delimiter cuts them.
pub struct LogSample<'a> {
    pub rows: Vec<LogRow>,
    pub delimiter: u8,
    pub context: SequenceContext<'a>,
}

pub struct LogRow {
    pub line: usize,
    pub cells: Vec<String>,
}

impl LogRow {
    /// A cell, which is empty if the row is too short.
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn has_heading(&self) -> bool {
        self.cells.iter().any(|cell| is_heading(cell))
    }

    fn has_digit(&self) -> bool {
        let is_digit = |c: char| c.is_ascii_digit();
        self.cells.iter().any(|cell| cell.contains(is_digit))
    }

    /// Whether each cell starts with a digit.
    fn numeric_cells(&self) -> impl Iterator<Item = bool> {
        let is_digit = |c: char| c.is_ascii_digit();
        self.cells.iter().map(move |c| c.starts_with(is_digit))
    }

    /// Whether it has the shape of a row of data, and a number or a lone letter in it.
    fn resembles(&self, data: &LogRow) -> bool {
        // R heads a column `x`.
        let is_letter = |cell: &String| text::characters(cell).count() == 1 && cell != "x";
        let has_data = self.numeric_cells().any(|is| is) || self.cells.iter().any(is_letter);
        has_data && self.numeric_cells().eq(data.numeric_cells())
    }
}

/// Whether a text is nothing but pieces and what may stand between them.
pub fn is_plain(text: &str, context: SequenceContext) -> bool {
    let context = SequenceContext {
        origin: Origin::Typed,
        ..context
    };
    let mut pieces = Vec::<Item>::new();
    let mut feed = Feed::new(context, &mut pieces);
    Scanner::new(context).read_whole(text, &mut feed).is_ok()
}

/// Whether rows name each item once, beside numbers that do not rise as a log's times would.
fn may_be_counts(rows: &[LogRow], item_column: usize) -> bool {
    let items: FxHashSet<&str> = rows.iter().map(|row| row.cell(item_column)).collect();
    let numbers_in = |column: usize| -> Option<Vec<f64>> {
        let cells = rows.iter().map(|row| row.cell(column));
        cells.map(|cell| cell.parse().ok()).collect()
    };

    let others = (0..rows[0].cells.len()).filter(|&column| column != item_column);
    let columns = others.take(limits::COLUMNS).filter_map(numbers_in);
    let columns = columns.collect_vec();
    let has_times = columns.iter().any(|numbers| numbers.is_sorted());
    items.len() == rows.len() && !columns.is_empty() && !has_times
}

impl LogSample<'_> {
    /// The column that the user asked for, by its number or else by its heading.
    pub fn column_named(&self, wanted: &str) -> Option<PieceColumn> {
        if let Some(column) = self.column_numbered(wanted) {
            return Some(column);
        }

        let wanted = text::folded(wanted);
        self.preamble().enumerate().find_map(|(number, row)| {
            let index = row.cells.iter().position(|c| text::folded(c) == wanted)?;
            Some(self.queues_from(number + 1, index))
        })
    }

    fn column_numbered(&self, number: &str) -> Option<PieceColumn> {
        let index = number.parse::<usize>().ok()?.checked_sub(1)?;
        let is_data = |row: &LogRow| {
            let is_cut = row.cells.len() > 1 || self.delimiter == NO_DELIMITER;
            is_cut && self.has_queue(row, index)
        };

        let first = self.first_row_like(self.preamble().position(is_data)?);
        Some(self.queues_from(first, index))
    }

    /// The one column that holds an item in each row, or else a run of them.
    pub fn evident_column(&self) -> Result<Option<PieceColumn>> {
        Ok(self.column_of_items()?.or_else(|| self.column_of_queues()))
    }

    fn column_of_items(&self) -> Result<Option<PieceColumn>> {
        let width = self.rows.iter().map(|row| row.cells.len()).max();
        let (columns, first_items): (Vec<usize>, Vec<usize>) = (0..width.unwrap_or(0))
            .take(limits::COLUMNS)
            .filter_map(|column| Some((column, self.first_item(column)?)))
            .unzip();
        let Some(&first_item) = first_items.iter().min() else {
            return Ok(None);
        };

        let (preamble, body) = self.rows.split_at(self.first_row_like(first_item));
        let header = preamble.last();
        let with_other_cells = body.iter().filter(|row| self.has_other_cells(row));
        let has_other_columns = 2 * with_other_cells.count() > body.len();

        let is_bare_list = header.is_none() && (!has_other_columns || body[0].cells.len() == 1);
        if is_bare_list || preamble.iter().any(|row| self.is_mostly_pieces(row)) {
            return Ok(None);
        }
        let [index] = columns[..] else {
            return Err(self.several_columns(&columns, header));
        };

        if let Some(header) = header
            && !has_other_columns
            && !header.has_heading()
        {
            self.warn_of_heading(header);
        }
        if may_be_counts(body, index) {
            let warning = "each row is taken as one piece; if these are totals, add `--counts`";
            (self.context.warn)(self.context.origin.remark_on_whole(warning));
        }
        Ok(Some(PieceColumn {
            index,
            first_line: body[0].line,
            holds_queues: false,
        }))
    }

    /// The one column that has a run of pieces in every row, under a usual heading or beside the
    /// rows' numbers.
    fn column_of_queues(&self) -> Option<PieceColumn> {
        let top = self.rows.first()?;
        let has_header = top.has_heading() && !top.has_digit();
        let first = usize::from(has_header);
        let body = &self.rows[first..];
        let width = body.first()?.cells.len();

        let fits_header = has_header && top.cells.len() == width;
        let is_labelled =
            |row: &LogRow| row.cells.len() == width && (fits_header || row.has_digit());
        if !body.iter().all(is_labelled) {
            return None;
        }

        let has_queues = |&column: &usize| body.iter().all(|row| self.has_queue(row, column));
        let columns = (0..width.min(limits::COLUMNS)).filter(has_queues);
        Some(self.queues_from(first, columns.exactly_one().ok()?))
    }

    fn queues_from(&self, first_row: usize, index: usize) -> PieceColumn {
        PieceColumn {
            index,
            first_line: self.rows.get(first_row).map_or(usize::MAX, |row| row.line),
            holds_queues: true,
        }
    }

    fn preamble(&self) -> impl Iterator<Item = &LogRow> {
        self.rows.iter().take(LONGEST_PREAMBLE)
    }

    /// Goes back from a row known to be data over any that look like it, so that a wrong first
    /// piece is not taken for a header.
    fn first_row_like(&self, known: usize) -> usize {
        let above = self.rows[..known].iter().rev();
        known - above.take_while(|r| r.resembles(&self.rows[known])).count()
    }

    /// The first row with an item in this column, if at least two in three from there have one.
    fn first_item(&self, column: usize) -> Option<usize> {
        let first = self.preamble().position(|r| self.is_item(r.cell(column)))?;

        let cells = self.rows[first..].iter().map(|row| row.cell(column));
        let filled = cells.filter(|cell| !cell.is_empty());
        let items = filled.clone().filter(|cell| self.is_item(cell));
        (3 * items.count() >= 2 * filled.count()).then_some(first)
    }

    fn is_item(&self, cell: &str) -> bool {
        self.context.names.find(cell).is_some()
    }

    fn has_queue(&self, row: &LogRow, column: usize) -> bool {
        let cell = row.cell(column);
        !cell.is_empty() && is_plain(cell, self.context)
    }

    fn has_other_cells(&self, row: &LogRow) -> bool {
        row.cells.iter().any(|c| !c.is_empty() && !self.is_item(c))
    }

    /// A line of pieces with a typo in it is no heading, and neither is one of several names.
    fn is_mostly_pieces(&self, row: &LogRow) -> bool {
        if row.has_heading() {
            return false;
        }

        let text = row.cells.concat();
        let pieces = text::characters(&text).filter(|letter| self.is_item(letter));
        3 * pieces.count() > 2 * text::characters(&text).count()
            || row.cells.iter().any(|cell| self.is_item(cell))
    }

    fn warn_of_heading(&self, header: &LogRow) {
        let written = header.cells.join(" ");
        let heading = text::excerpt(&written);
        let warning = format!("`{heading}` is taken as a heading, not as a piece");
        (self.context.warn)(self.context.origin.remark(header.line, warning));
    }

    fn several_columns(&self, columns: &[usize], header: Option<&LogRow>) -> Error {
        let label = |&column: &usize| match header.and_then(|row| row.cells.get(column)) {
            Some(heading) => heading.clone(),
            None => (column + 1).to_string(),
        };
        let labels: Vec<String> = columns.iter().map(label).collect();

        let listed = text::listed(&labels, "and");
        let help = format!("choose one, as in `--column {}`", quoting::word(&labels[0]));
        let error = error!("several columns hold pieces: {listed}").help(help);

        let line = header.unwrap_or(&self.rows[0]).line;
        self.context.origin.blame(line, error)
    }
}
