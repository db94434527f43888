//! Logs: a row for each piece, with a header or with other columns beside it.

mod column;
mod rows;

use std::io::Read;
use std::ops::ControlFlow;

use super::feed::{Feed, SequenceContext};
use super::plain::Scanner;
use crate::base::error::{Error, Result, error};
use crate::base::text;
use crate::input::cells::declared_delimiter;
use column::{LogRow, LogSample, PieceColumn, is_plain};
use rows::{NO_DELIMITER, each_row, tidy};

pub fn read(stream: impl Read, layout: &LogLayout, feed: &mut Feed) -> Result<()> {
    let context = feed.context;
    let column = &layout.column;
    let mut scanner = Scanner::new(context);

    each_row(stream, layout.delimiter, context.origin, |line, record| {
        if line < column.first_line {
            return Ok(ControlFlow::Continue(()));
        }
        feed.line = line;

        let cell = tidy(record.get(column.index).unwrap_or_default(), context.names);
        if let Some(item) = context.names.find(cell) {
            feed.piece(item)?;
        } else if cell.is_empty() {
            let number = column.index + 1;
            return Err(feed.blame(error!("this row has no piece in column {number}")));
        } else if column.holds_queues {
            scanner.read_whole(cell, feed)?;
        } else {
            feed.symbol(cell)?;
        }

        feed.end_line()?;
        Ok(feed.demand())
    })
}

/// The rows by which a log is recognised.
const SAMPLED_ROWS: usize = 60;
/// The header of the CSV that tetro writes.
const OWN_HEADER: &str = "position,piece";

pub struct LogLayout {
    pub delimiter: u8,
    pub column: PieceColumn,
}

/// The layout, if a stream that begins with these whole lines is a log.
pub fn detect(lines: &str, context: SequenceContext) -> Result<Option<LogLayout>> {
    if context.column.is_none() {
        if lines.lines().next() == Some(OWN_HEADER) {
            let column = PieceColumn {
                index: 1,
                first_line: 2,
                holds_queues: false,
            };
            let delimiter = b',';
            return Ok(Some(LogLayout { delimiter, column }));
        }
        if !lines.trim().contains(['\n', '\r']) || is_plain(lines, context) {
            return Ok(None);
        }
    }

    let mut headings = Vec::new();
    for delimiter in delimiters(lines) {
        let sample = sample(lines, delimiter, context)?;
        let column = match context.column {
            Some(wanted) => sample.column_named(wanted),
            None => sample.evident_column()?,
        };
        if let Some(column) = column {
            return Ok(Some(LogLayout { delimiter, column }));
        }

        if let Some(first) = sample.rows.into_iter().next()
            && first.cells.len() > headings.len()
        {
            headings = first.cells;
        }
    }

    match context.column {
        Some(wanted) => Err(context.origin.blame_whole(no_column(wanted, &headings))),
        None => Ok(None),
    }
}

/// The delimiters to try, the likeliest first.
fn delimiters(lines: &str) -> Vec<u8> {
    let mut delimiters = match declared_delimiter(lines) {
        Some(declared) => vec![declared],
        None => b"\t;,| ".to_vec(),
    };
    delimiters.retain(|delimiter| lines.as_bytes().contains(delimiter));
    delimiters.push(NO_DELIMITER);
    delimiters
}

fn sample<'a>(lines: &str, delimiter: u8, context: SequenceContext<'a>) -> Result<LogSample<'a>> {
    let has_declaration = declared_delimiter(lines).is_some();

    let mut rows = Vec::new();
    let see = |line, record: &csv::StringRecord| {
        if line > 1 || !has_declaration {
            let tidied = |cell| tidy(cell, context.names).to_owned();
            let cells = record.iter().map(tidied).collect();
            rows.push(LogRow { line, cells });
        }
        Ok(match rows.len() {
            SAMPLED_ROWS => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        })
    };
    each_row(lines.as_bytes(), delimiter, context.origin, see)?;

    Ok(LogSample {
        rows,
        delimiter,
        context,
    })
}

fn no_column(wanted: &str, headings: &[String]) -> Error {
    let headings = || headings.iter().map(String::as_str);
    let listed = text::listed(headings().map(text::excerpt), "and");

    let error = error!("there is no column `{wanted}`");
    error.suggest(wanted, headings(), format!("the first row has {listed}"))
}
