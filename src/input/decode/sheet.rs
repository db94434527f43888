//! A sheet's cells, and the CSV that a spreadsheet would save for them.

use calamine::Data;

use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::quoting::unguarded;
use crate::input::cells::is_fence;

pub fn too_large() -> Error {
    limits::exceeded_bytes("unpacked, this workbook", limits::WORKBOOK_BYTES)
        .help("save the sheet as CSV")
}

pub fn too_many_cells() -> Error {
    limits::exceeded("a sheet", limits::SHEET_CELLS, "cells").help("save the sheet as CSV")
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    error!("this workbook cannot be read: {cause}")
        .help("open it in your spreadsheet and save it as CSV")
}

/// How a cell shows its number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberStyle {
    Plain,
    Percent,
}

/// The cells of a sheet that are not empty.
#[derive(Default)]
pub struct SheetCells {
    text: String,
    cells: Vec<PlacedCell>,
}

struct PlacedCell {
    row: u32,
    column: u32,
    /// Where it is in the text of all the cells.
    start: u32,
    end: u32,
}

impl SheetCells {
    pub fn add(
        &mut self,
        (row, column): (u32, u32),
        value: &Data,
        style: NumberStyle,
    ) -> Result<()> {
        let shown = shown(value, style);
        if shown.is_empty() {
            return Ok(());
        }

        let start = self.text.len() as u32;
        if needs_quotes(&shown) {
            self.text += &format!("\"{}\"", shown.replace('"', "\"\""));
        } else {
            self.text += &shown;
        }
        // One shared string may be the value of a million cells.
        if self.text.len() > limits::WORKBOOK_BYTES {
            return Err(too_large());
        }
        if self.cells.len() as u64 == limits::SHEET_CELLS {
            return Err(too_many_cells());
        }

        let end = self.text.len() as u32;
        self.cells.push(PlacedCell {
            row,
            column,
            start,
            end,
        });
        Ok(())
    }

    /// A line for each row from the first, so that a message's line is the sheet's row.
    pub fn into_csv(mut self) -> Result<String> {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        let columns = || self.cells.iter().map(|cell| cell.column);
        let (Some(left), Some(right)) = (columns().min(), columns().max()) else {
            return Ok(String::new());
        };
        let height = self.cells.last().map_or(0, |last| u64::from(last.row) + 1);
        if height * (u64::from(right - left) + 1) > limits::SHEET_CELLS {
            return Err(too_many_cells());
        }

        let mut csv = String::new();
        let mut lines = 0;
        for cells in self.cells.chunk_by(|one, next| one.row == next.row) {
            csv += &"\n".repeat((cells[0].row - lines) as usize);
            lines = cells[0].row + 1;

            let mut column = left;
            for cell in cells {
                csv += &",".repeat((cell.column - column) as usize);
                csv += &self.text[cell.start as usize..cell.end as usize];
                column = cell.column;
            }
            csv += &",".repeat((right - column) as usize);
            csv.push('\n');
        }
        Ok(csv)
    }
}

/// Whether a cell would otherwise be cut apart, or pass for a comment.
fn needs_quotes(cell: &str) -> bool {
    let start = cell.trim_start();
    cell.contains([',', '"', '\n', '\r']) || start.starts_with('#') || is_fence(start)
}

fn shown(value: &Data, style: NumberStyle) -> String {
    match value {
        Data::Float(number) if style == NumberStyle::Percent => decimal(number * 100.0) + "%",
        Data::Float(number) => decimal(*number),
        Data::Bool(true) => "TRUE".to_owned(),
        Data::Bool(false) => "FALSE".to_owned(),
        // Not its serial number: a `1/3` that the spreadsheet took for a date is no weight.
        Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
            }
        },
        // A reader of CSV takes off the apostrophe that guards a formula, but this one is text.
        Data::String(text) if unguarded(text) != text => format!("'{text}"),
        other => other.to_string(),
    }
}

/// A number to the 15 digits that spreadsheets keep, so that 0.1 + 0.2 is 0.3.
fn decimal(number: f64) -> String {
    if number.fract() == 0.0 {
        return number.to_string();
    }
    let rounded = format!("{number:.14e}").parse().unwrap_or(number);
    rounded.to_string()
}
