//! Finds the column of a log that holds the pieces, and the row at which they start.

use itertools::Itertools;

use super::tidy;
use crate::base::error::{Error, Result, error};
use crate::base::{limits, text};
use crate::input::lines::is_digits;
use crate::input::records::delimited::NO_DELIMITER;
use crate::input::records::header::{Header, HeaderClues, Headings};
use crate::input::records::headings::{heads_index, heads_times, is_heading};
use crate::input::records::{Content, Grid, GridRow, Headed, LIST_SEPARATOR, Sample};
use crate::input::sequence::feed::SequenceContext;
use crate::input::sequence::plain::is_plain;

/// The most rows that may come before the first piece.
const LONGEST_PREAMBLE: usize = 10;
/// The header of the tables that tetro writes.
const OWN_HEADER: [&str; 2] = ["position", "piece"];

pub struct LogLayout {
    pub headings: Headings,
    pub column: usize,
    /// No line above this one has a piece.
    pub first_line: usize,
    /// Whether a cell may hold a run of pieces.
    pub holds_queues: bool,
}

impl LogLayout {
    /// The delimiter and the layout of a file, if it is a log.
    pub fn detect(content: &Content, context: SequenceContext) -> Result<Option<(u8, LogLayout)>> {
        let (log, options) = (context.log, context.file.options);
        let is_log = log.column.is_some()
            || log.arranges()
            || !options.only.is_empty()
            || options.header == Some(Headed::Yes);
        if let Content::Text(text) = content
            && !is_log
        {
            let lines = text.first_lines();
            if !lines.trim().contains(['\n', '\r']) || is_plain(lines, context) {
                return Ok(None);
            }
        }

        let mut samples = content.samples(b"\t;,| ", context.file);
        for Sample { grid, .. } in &mut samples {
            grid.retain(|row| {
                !row.is_hashed() || row.cells().any(|cell| context.names.find(cell).is_some())
            });
        }
        let mut widest = Headings::of(None, &[]);
        for Sample { delimiter, grid } in &samples {
            let survey = Survey::of(grid, options.header, context);
            if let Some(layout) = survey.layout(*delimiter, is_log)? {
                return Ok(Some((*delimiter, layout)));
            }
            if widest.iter().len() < 2 && survey.headings.iter().len() > widest.iter().len() {
                widest = survey.headings;
            }
        }

        let missing = log
            .column
            .as_ref()
            .and_then(|wanted| widest.find(wanted).err());
        let error = missing.unwrap_or_else(no_column);
        if is_log {
            Err(context.file.origin.blame_whole(error))
        } else {
            Ok(None)
        }
    }

    /// The layout of a header and some records.
    pub fn of_records(grid: &Grid, context: SequenceContext) -> Result<LogLayout> {
        let header = grid.rows().next();
        let body = grid.rows().skip(1).collect_vec();
        let headings = Headings::of(header, &body);
        let blame = |error| {
            context
                .file
                .origin
                .blame(header.map_or(1, |row| row.line), error)
        };

        let has_item = |&column: &usize| body.iter().any(|row| is_item(row.cell(column), context));
        let columns = (0..headings.iter().len()).filter(has_item).collect_vec();
        let column = match (&context.log.column, &columns[..]) {
            (Some(wanted), _) => headings.find(wanted).map_err(blame)?,
            (None, &[only]) => only,
            (None, []) => return Err(blame(no_column())),
            (None, _) => return Err(blame(headings.several(&columns, "hold pieces", "--column"))),
        };
        let holds_queues = context.names.count() > 0 && context.names.are_single_characters();
        Ok(LogLayout {
            headings,
            column,
            first_line: 1,
            holds_queues,
        })
    }
}

pub fn no_column() -> Error {
    error!("no column holds a piece in each row").help("name it with `--column`")
}

/// Whether a cell is an item, or a list that starts with one.
pub fn is_item(cell: &str, context: SequenceContext) -> bool {
    let first = cell.split(LIST_SEPARATOR).next().unwrap_or(cell);
    context.names.find(tidy(first, context.names)).is_some()
}

/// What the first rows of a file show, as one delimiter cuts them.
struct Survey<'a> {
    grid: &'a Grid,
    header: Option<Header>,
    headings: Headings,
    body: Vec<GridRow<'a>>,
    /// The columns in which, from the first item on, at least two cells in three are items.
    item_columns: Vec<usize>,
    context: SequenceContext<'a>,
}

impl<'a> Survey<'a> {
    fn of(grid: &'a Grid, stated: Option<Headed>, context: SequenceContext<'a>) -> Survey<'a> {
        let is_item = |cell: &str| is_item(cell, context);
        let holds_items = |&column: &usize| {
            let cells = grid.rows().map(|row| row.cell(column));
            let first = cells.clone().take(LONGEST_PREAMBLE).position(is_item);
            let filled = cells
                .skip(first.unwrap_or(0))
                .filter(|cell| !cell.is_empty());
            first.is_some()
                && 3 * filled.clone().filter(|cell| is_item(cell)).count() >= 2 * filled.count()
        };
        let width = grid.rows().map(|row| row.written).max().unwrap_or(0);
        let item_columns = (0..width.min(limits::COLUMNS))
            .filter(holds_items)
            .collect_vec();

        // A row with a wrong piece is no header if it has the last row's shape, or is mostly pieces.
        let shape = |row: GridRow| {
            row.cells()
                .map(|cell| cell.starts_with(char::is_numeric))
                .collect_vec()
        };
        let usual_shape = grid
            .rows()
            .next_back()
            .map(shape)
            .filter(|shape| shape.contains(&true));
        let is_mostly_pieces = |row: GridRow| {
            let text = row.cells().join("");
            let letters = text::characters(&text).count();
            let pieces = text::characters(&text)
                .filter(|letter| is_item(letter))
                .count();
            // R heads a column `x`.
            (letters == 1 && text != "x")
                || (!row.cells().any(is_heading)
                    && (3 * pieces > 2 * letters
                        || row.cells().any(|cell| has_queue(cell, context))))
        };
        let is_data = |row: GridRow| {
            item_columns.iter().any(|&column| is_item(row.cell(column)))
                || Some(shape(row)) == usual_shape
                || is_mostly_pieces(row)
        };

        let conditions = context.file.options.only.iter().map(|it| &*it.column);
        let columns = &context.log.columns().chain(conditions).collect_vec();
        let is_own = grid
            .rows()
            .next()
            .is_some_and(|row| row.cells().eq(OWN_HEADER));
        let stated = stated.or(is_own.then_some(Headed::Yes));
        let header = Header::find(
            grid,
            HeaderClues {
                stated,
                columns,
                is_data: &is_data,
            },
        );
        let body = grid
            .rows()
            .skip(header.map_or(0, |header| header.row + 1))
            .collect_vec();
        let headings = Headings::of(header.map(|header| grid.row(header.row)), &body);
        Survey {
            grid,
            header,
            headings,
            body,
            item_columns,
            context,
        }
    }

    /// `is_log` is whether the options show the file to be one, even if it is a bare list.
    fn layout(&self, delimiter: u8, is_log: bool) -> Result<Option<LogLayout>> {
        let (context, origin) = (self.context, self.context.file.origin);
        let top = self
            .header
            .map(|header| self.grid.row(header.row))
            .or(self.body.first().copied());
        let Some(top) = top.filter(|top| top.written > 1 || delimiter == NO_DELIMITER) else {
            return Ok(None);
        };

        let (column, holds_queues) = if let Some(wanted) = &context.log.column {
            // Spaces may be inside the names, so they part numbered columns only if that gives pieces.
            let is_sure = |&column: &usize| {
                delimiter != b' '
                    || !is_digits(wanted)
                    || self
                        .body
                        .iter()
                        .any(|row| has_queue(row.cell(column), context))
            };
            (
                self.headings.find(wanted).ok().filter(is_sure),
                context.names.count() > 0,
            )
        } else if self.headings.iter().eq(OWN_HEADER) {
            (Some(1), false)
        } else if self.item_columns.is_empty()
            || !self.has_labels(is_log && delimiter == NO_DELIMITER)
        {
            (self.column_of_queues(), true)
        } else if let [only] = self.item_columns[..] {
            self.refuse_counts(only)
                .map_err(|error| origin.blame(top.line, error))?;
            (Some(only), false)
        } else {
            let error = self
                .headings
                .several(&self.item_columns, "hold pieces", "--column");
            return Err(origin.blame(top.line, error));
        };

        let Some(column) = column else {
            return Ok(None);
        };
        self.header
            .map_or(Ok(()), |header| header.check(self.grid, origin))?;
        Ok(Some(LogLayout {
            headings: self.headings.clone(),
            column,
            first_line: self.header.map_or(1, |_| top.line + 1),
            holds_queues,
        }))
    }

    /// Whether it has more than pieces in it: a header, or other cells in most of its rows.
    fn has_labels(&self, needs_none: bool) -> bool {
        let is_label = |cell: &str| !cell.is_empty() && !is_item(cell, self.context);
        let labelled = self
            .body
            .iter()
            .filter(|row| row.written > 1 && row.cells().any(is_label));
        needs_none || self.header.is_some() || 2 * labelled.count() > self.body.len()
    }

    /// The one column that has a run of pieces in every row, under a header or beside numbers.
    fn column_of_queues(&self) -> Option<usize> {
        let width = self.body.first()?.written;
        let has_digit = |row: &GridRow| row.cells().any(|cell| cell.contains(char::is_numeric));
        let is_labelled = |row: &GridRow| {
            row.written == width && (self.header.is_some() || (width > 1 && has_digit(row)))
        };
        let has_queues = |&column: &usize| {
            self.body
                .iter()
                .all(|row| has_queue(row.cell(column), self.context))
        };
        let columns = (0..width.min(limits::COLUMNS)).filter(has_queues);
        self.body
            .iter()
            .all(is_labelled)
            .then_some(columns)?
            .exactly_one()
            .ok()
    }

    /// Fails if the rows name each item once, beside numbers that are not a log's times.
    fn refuse_counts(&self, items: usize) -> Result<()> {
        let cells = |column| self.body.iter().map(move |row| row.cell(column));
        let numbers = |column| {
            cells(column)
                .map(|cell| cell.parse().ok())
                .collect::<Option<Vec<u64>>>()
        };
        let is_times = |(column, numbers): &(usize, Vec<u64>)| match self.headings.get(*column) {
            "" => numbers.is_sorted(),
            heading => {
                heads_times(heading)
                    || heads_index(heading)
                    || numbers
                        .windows(2)
                        .all(|pair| pair[1].checked_sub(pair[0]) == Some(1))
            }
        };

        let others = (0..self.headings.iter().len()).filter(|&column| column != items);
        let numeric = others
            .filter_map(|column| Some((column, numbers(column)?)))
            .collect_vec();
        let is_log = numeric.is_empty()
            || numeric.iter().any(is_times)
            || self.headings.iter().any(heads_times);
        if is_log || !self.context.log.may_be_counts || !cells(items).all_unique() {
            return Ok(());
        }
        Err(
            error!("each item has one row, so the numbers may be totals")
                .adding("--counts")
                .in_order_to("read them so")
                .adding(format!("--column {}", self.headings.label(items)))
                .in_order_to("take each row as one piece")
                .literally(),
        )
    }
}

fn has_queue(cell: &str, context: SequenceContext) -> bool {
    cell.contains(char::is_alphanumeric) && is_plain(tidy(cell, context.names), context)
}
