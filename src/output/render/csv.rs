//! Tables and sequences as CSV that a spreadsheet opens as data.

use std::io::Write;

use super::format::Format;
use super::grid::{SEQUENCE_HEADINGS, Spreadsheet};
use super::page::Page;
use super::pieces;
use crate::base::error::Result;
use crate::base::quoting::is_formula;
use crate::language::{ReportValue, Table, Value};
use crate::randomizer::game::Segment;

pub fn write(page: &mut Page, rows: &Value) -> Result<()> {
    match rows.as_report() {
        Some(ReportValue::Table(table)) => write_table(page, table),
        Some(ReportValue::Sequence(segment)) => write_sequence(page, segment),
        _ => Err(Format::Csv.lacking()),
    }
}

fn write_table(page: &mut Page, table: &Table) -> Result<()> {
    let sheet = Spreadsheet::new(table);
    page.write(record(sheet.headings().iter().map(|key| guarded(key))))?;
    for row in sheet.rows() {
        page.watch.poll()?;
        page.write(record(row.iter().map(|cell| cell.written(guarded))))?;
    }
    Ok(())
}

fn write_sequence(page: &mut Page, segment: &Segment) -> Result<()> {
    page.write(record(SEQUENCE_HEADINGS.map(String::from)))?;
    if segment.count > 0 {
        page.write("1,")?;
    }
    let rest_of_row = |name: &str| record([guarded(name)]);
    pieces::write_encoded(page, segment, rest_of_row, |written, out| {
        _ = write!(out, "{},", written + 1);
    })
}

/// One row, with its line end.
fn record(cells: impl IntoIterator<Item = String>) -> String {
    // A `#` is quoted so that a reader does not take the row for a comment.
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .comment(Some(b'#'))
        .from_writer(Vec::new());
    writer.write_record(cells).expect("memory takes any row");
    let bytes = writer.into_inner().expect("memory takes any row");
    String::from_utf8(bytes).expect("the cells are UTF-8")
}

/// A user's text, behind an apostrophe if a spreadsheet would otherwise run it.
fn guarded(text: &str) -> String {
    if is_formula(text) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}
