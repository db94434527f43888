//! Finds the column of a log that holds the pieces, and the row at which they start.

use itertools::Itertools;

use crate::base::error::{Error, OnLine, Result, error};
use crate::base::{limits, text};
use crate::input::lines::is_digits;
use crate::input::records::delimited::NO_DELIMITER;
use crate::input::records::headings::{heads_index, heads_times, is_heading};
use crate::input::records::{CellKind, Content, Grid, Headed, Header, Row};
use crate::input::sequence::feed::SequenceContext;
use crate::input::sequence::plain::is_plain;

/// The most rows that may come before the first piece.
const LONGEST_PREAMBLE: usize = 10;
/// The header of the tables that tetro writes.
const OWN_HEADER: [&str; 2] = ["position", "piece"];

pub struct LogLayout {
    pub header: Header,
    pub column: usize,
    /// Whether a cell may hold a run of pieces.
    pub holds_queues: bool,
}

impl LogLayout {
    /// The delimiter and the layout of a file, if it is a log.
    pub fn detect(content: &Content, context: SequenceContext) -> Result<Option<(u8, LogLayout)>> {
        let (file, wanted) = (context.file, &context.log.column);
        let is_log =
            wanted.is_some() || context.needs_rows() || file.options.header == Some(Headed::Yes);
        if let (Content::Text(text), false) = (content, is_log) {
            let lines = text.first_lines();
            if !lines.trim().contains('\n') || is_plain(lines, context) {
                return Ok(None);
            }
        }

        let mut fault = None;
        for (delimiter, mut grid) in content.samples(b"\t;,| ", file) {
            let has_name = |row: Row| row.cells().any(|cell| context.names.find(cell).is_some());
            grid.retain(|row| !row.has(CellKind::Hashed) || has_name(row));
            let survey = Survey::of(grid, context);
            if let Some((column, holds_queues)) = survey.column(delimiter, is_log)? {
                let header = survey.header;
                header.check()?;
                let layout = LogLayout {
                    header,
                    column,
                    holds_queues,
                };
                return Ok(Some((delimiter, layout)));
            }
            if survey.header.headings().len() > 1 || delimiter == NO_DELIMITER {
                fault = fault.or_else(|| survey.header.column(wanted.as_ref()?).err());
            }
        }
        if is_log {
            return Err(fault.unwrap_or_else(no_column));
        }
        Ok(None)
    }

    /// The layout of a grid of some keys and the first record.
    pub fn of_records(grid: &Grid, context: SequenceContext) -> Result<LogLayout> {
        let mut header = Header::at(grid, (grid.height() > 0).then_some(0));
        let cells = grid.rows().skip(1).flat_map(Row::cells);
        let columns = cells.positions(|cell| context.is_item(cell)).collect_vec();
        let column = match &context.log.column {
            Some(wanted) => header.column(wanted),
            None => only_one(&columns, &header),
        };
        // The keys are no row of the file, and share a line with one.
        let line = std::mem::take(&mut header.line);
        Ok(LogLayout {
            header,
            column: column.on_line(line.max(1))?,
            holds_queues: context.names.count() > 0 && context.names.are_single_characters(),
        })
    }
}

pub fn no_column() -> Error {
    error!("no column holds a piece in each row").help("name it with `--column`")
}

fn only_one(columns: &[usize], header: &Header) -> Result<usize> {
    match *columns {
        [] => Err(no_column()),
        [only] => Ok(only),
        _ => Err(header.several(columns, "hold pieces", "--column")),
    }
}

/// What the first rows of a file show, as one delimiter cuts them.
struct Survey<'a> {
    header: Header,
    body: Grid,
    /// The columns in which, from the first item on, at least two cells in three are items.
    item_columns: Vec<usize>,
    context: SequenceContext<'a>,
}

impl<'a> Survey<'a> {
    fn of(mut grid: Grid, context: SequenceContext<'a>) -> Survey<'a> {
        let is_item = |cell: &str| context.is_item(cell);
        let holds_items = |&column: &usize| {
            let first = grid.column(column).take(LONGEST_PREAMBLE).position(is_item);
            first.is_some_and(|first| {
                let filled = grid.column(column).skip(first).filter(|it| !it.is_empty());
                3 * filled.clone().filter(|cell| is_item(cell)).count() >= 2 * filled.count()
            })
        };
        let width = grid.rows().map(Row::written).max().unwrap_or(0);
        let item_columns = (0..width.min(limits::COLUMNS)).filter(holds_items);
        let item_columns = item_columns.collect_vec();

        // A row with a wrong piece is no header if it has the last row's shape, or is mostly pieces.
        let is_figure = |cell: &str| cell.starts_with(char::is_numeric);
        let shape = |row: Row| row.cells().map(is_figure).collect_vec();
        let last_shape = grid.rows().next_back().map(shape);
        let is_data = |row: Row| {
            item_columns.iter().any(|&column| is_item(row.cell(column)))
                || (row.cells().any(is_figure) && Some(shape(row)) == last_shape)
                || is_mostly_pieces(row, context)
        };
        let is_own = |row: Row| row.cells().eq(OWN_HEADER);
        let header = if context.file.options.header.is_none() && grid.rows().take(1).any(is_own) {
            Header::at(&grid, Some(0))
        } else {
            Header::find(&grid, context.log.columns(), context.file, is_data)
        };
        grid.narrow(header.body..grid.height());
        Survey {
            header,
            body: grid,
            item_columns,
            context,
        }
    }

    /// The column of pieces, and whether a cell may hold a run of them. `is_log` is whether the
    /// options show the file to be one, even if it is a bare list.
    fn column(&self, delimiter: u8, is_log: bool) -> Result<Option<(usize, bool)>> {
        let (header, context) = (&self.header, self.context);
        let (line, width) = match (header.width, self.body.rows().next()) {
            (Some(width), _) => (header.line, width),
            (None, Some(first)) => (first.line, first.written()),
            (None, None) => return Ok(None),
        };
        if width == 1 && delimiter != NO_DELIMITER {
            return Ok(None);
        }

        if let Some(wanted) = &context.log.column {
            // Spaces may be inside the names, so they part numbered columns only if that gives pieces.
            let has_pieces = |column| self.body.column(column).any(|it| has_queue(it, context));
            let is_sure = |&it: &usize| delimiter != b' ' || !is_digits(wanted) || has_pieces(it);
            let column = header.column(wanted).ok().filter(is_sure);
            return Ok(column.map(|column| (column, context.names.count() > 0)));
        }
        if header.headings().eq(OWN_HEADER) {
            return Ok(Some((1, false)));
        }

        // A log has more than pieces in it: a header, or other cells in most of its rows.
        let has_label =
            |row: &Row| row.written() > 1 && !row.filled_cells().all(|it| context.is_item(it));
        let has_labels = 2 * self.body.rows().filter(has_label).count() > self.body.height();
        let is_log = has_labels || header.exists() || (is_log && delimiter == NO_DELIMITER);
        if self.item_columns.is_empty() || !is_log {
            return Ok(self.column_of_queues().map(|column| (column, true)));
        }
        let column = only_one(&self.item_columns, header).and_then(|it| self.unless_counts(it));
        Ok(Some((column.on_line(line)?, false)))
    }

    /// The one column that has a run of pieces in every row, under a header or beside numbers.
    fn column_of_queues(&self) -> Option<usize> {
        let width = self.body.rows().map(Row::written).all_equal_value().ok()?;
        let has_digit = |row: Row| row.cells().any(|cell| cell.contains(char::is_numeric));
        let is_labelled = self.header.exists() || (width > 1 && self.body.rows().all(has_digit));
        let is_queue = |cell| has_queue(cell, self.context);
        let has_queues = |&column: &usize| is_labelled && self.body.column(column).all(is_queue);
        let columns = (0..width.min(limits::COLUMNS)).filter(has_queues);
        columns.exactly_one().ok()
    }

    /// This column, unless it names each item once, beside numbers that are not a log's times.
    fn unless_counts(&self, items: usize) -> Result<usize> {
        let are_times = |(column, heading): (usize, &str)| {
            let numbers = self.body.column(column).map(|cell| cell.parse().ok());
            let numbers: Vec<u64> = numbers.collect::<Option<_>>().filter(|_| column != items)?;
            let counts_up = numbers.is_sorted_by(|one, next| next.checked_sub(*one) == Some(1));
            let is_index = heads_index(heading) && (!heading.is_empty() || numbers.is_sorted());
            Some(counts_up || is_index)
        };
        let headings = || self.header.headings();
        let may_be_counts = self.context.log.may_be_counts
            && headings().enumerate().filter_map(are_times).max() == Some(false)
            && !headings().any(heads_times)
            && self.body.column(items).all_unique();
        if !may_be_counts {
            return Ok(items);
        }
        let as_log = format!("--column {}", self.header.label(items));
        let error = error!("each item has one row, so the numbers may be totals")
            .offer("--counts", "read them so")
            .offer(as_log, "take each row as one piece");
        Err(error.literally())
    }
}

fn is_mostly_pieces(row: Row, context: SequenceContext) -> bool {
    let text = row.cells().join("");
    let letters = text::characters(&text).count();
    let pieces = text::characters(&text).filter(|letter| context.is_item(letter));
    let has_pieces =
        3 * pieces.count() > 2 * letters || row.cells().any(|it| has_queue(it, context));
    // R heads a column `x`.
    (letters == 1 && text != "x") || (has_pieces && !row.cells().any(is_heading))
}

fn has_queue(cell: &str, context: SequenceContext) -> bool {
    cell.contains(char::is_alphanumeric) && is_plain(context.without_key(cell), context)
}
