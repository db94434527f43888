//! Cuts a log into rows and cells.

use std::io::Read;
use std::ops::ControlFlow;

use csv::StringRecord;

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::names::Names;
use crate::base::quoting::unguarded;
use crate::input::Origin;
use crate::input::cells::{delimited, inside_quotes, is_formula_error};
use crate::input::decode::{self, UnixLines};
use crate::input::sequence::is_aside;

/// The delimiter of a log of one column, whose names may have any other in them.
pub const NO_DELIMITER: u8 = 0x1f;

/// Calls `see` with the line and the cells of each row that is neither empty nor a comment.
pub fn each_row(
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
pub fn tidy<'a>(cell: &'a str, names: &Names) -> &'a str {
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
