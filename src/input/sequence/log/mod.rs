//! Logs: a row for each piece, with a header or with other columns beside it.

mod column;

use std::io::Read;
use std::ops::ControlFlow;

use csv::StringRecord;

use super::feed::{Feed, SequenceContext};
use super::is_aside;
use super::plain::Scanner;
use crate::base::error::{Error, Result, error};
use crate::base::names::Names;
use crate::base::quoting::unguarded;
use crate::base::{limits, text};
use crate::input::Origin;
use crate::input::cells::{declared_delimiter, delimited, inside_quotes, is_formula_error};
use crate::input::decode::{self, UnixLines};
use column::{LogRow, LogSample, PieceColumn, is_plain};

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

/// The delimiter of a log of one column, whose names may have any other in them.
pub const NO_DELIMITER: u8 = 0x1f;

/// Calls `see` with the line and the cells of each row that is neither empty nor a comment.
fn each_row(
    stream: impl Read,
    delimiter: u8,
    origin: Origin,
    mut see: impl FnMut(usize, &StringRecord) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let longest_row = limits::TOKEN_BYTES as u64;
    let stream = UnixLines::new(stream).chain(&b"\n"[..]).take(longest_row);
    let mut reader = delimited(stream, delimiter);
    let mut record = StringRecord::new();

    loop {
        let first_line = reader.position().line() as usize;
        let read = reader.read_record(&mut record);
        if reader.get_ref().limit() == 0 {
            let error = limits::exceeded_bytes("this row", limits::TOKEN_BYTES);
            let error = error.help("look for a quote that is never closed");
            return Err(origin.blame(first_line, error));
        }
        if !read.map_err(unreadable)? {
            return Ok(());
        }
        reader.get_mut().set_limit(longest_row);

        if delimiter == b' ' {
            record = record.iter().filter(|cell| !cell.is_empty()).collect();
        }
        if is_comment(&record, delimiter) || record.as_slice().trim_ascii().is_empty() {
            continue;
        }

        // The reader has just passed the row's own line end.
        let line = reader.position().line() as usize - 1;
        if see(line, &record)?.is_break() {
            return Ok(());
        }
    }
}

fn unreadable(error: csv::Error) -> Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => decode::unreadable(cause),
        _ => decode::unreadable(&error.into()),
    }
}

/// A cell that is only `#` heads a column of row numbers.
fn is_comment(record: &StringRecord, delimiter: u8) -> bool {
    let first = record.get(0).unwrap_or_default();
    if is_aside(first) {
        return true;
    }
    first.trim_ascii().starts_with('#')
        && (first.len() > 1 || delimiter == b' ')
        && !is_formula_error(first)
}

/// A cell without its spaces, its quotes, or a `piece=` before it, unless those are part of a name.
fn tidy<'a>(cell: &'a str, names: &Names) -> &'a str {
    if names.find(cell).is_some() {
        return cell;
    }

    let mut cell = cell.trim();
    if let Some((key, value)) = cell.split_once('=')
        && !key.is_empty()
        && key.chars().all(char::is_alphabetic)
    {
        cell = value;
    }

    unguarded(inside_quotes(cell).unwrap_or(cell))
}
