//! Tables and sequences as CSV files and `.xlsx` workbooks, which a spreadsheet opens as data.

use std::io::Write;

use dashu_ratio::RBig;
use itertools::Itertools;
use rust_xlsxwriter::{self as xlsx, Worksheet, XlsxError};

use super::{Format, Page, json, pieces};
use crate::arithmetic::Datum;
use crate::base::error::{Error, Result, error};
use crate::base::number::{Number, format, parse, simple_fraction};
use crate::base::quoting::is_formula;
use crate::base::watch::Watch;
use crate::base::{limits, text};
use crate::language::{ReportValue, Table, Value};

/// The rows that decide which parts of a column's numbers get columns of their own.
const SAMPLED_ROWS: usize = 100;

const SEQUENCE_HEADINGS: [&str; 2] = ["position", "piece"];

/// The name of a part of a number that gets a column of its own, and how to extract it.
type NumberPart = (&'static str, fn(&Number) -> Option<String>);

/// A fraction takes two columns, since a spreadsheet would read 8/27 as a date.
const NUMBER_PARTS: [NumberPart; 3] = [
    ("numerator", |number| {
        Some(short_fraction(number)?.numerator().to_string())
    }),
    ("denominator", |number| {
        Some(short_fraction(number)?.denominator().to_string())
    }),
    ("margin", |number| match number {
        Number::Simulated { margin, .. } => Some(margin.to_string()),
        _ => None,
    }),
];

/// A longer fraction is left out, and its decimal stands alone.
const FRACTION_DIGITS: usize = 200;

fn short_fraction(number: &Number) -> Option<&RBig> {
    match number {
        Number::Exact(exact) => format::fraction(exact, FRACTION_DIGITS).map(|_| exact),
        _ => None,
    }
}

/// The content of one cell.
pub enum SheetCell {
    Bool(bool),
    /// A number, in all its digits.
    Digits(String),
    /// A number as it is written, such as `1/3`, and the float that a workbook has for it.
    Figure(String, f64),
    /// It is empty for a blank cell.
    Text(String),
}

impl SheetCell {
    /// Any text of a user's goes through `escape`.
    pub fn of(value: &Value, escape: fn(&str) -> String) -> SheetCell {
        match value {
            Value::Datum(Datum::Bool(truth)) => SheetCell::Bool(*truth),
            Value::Word(word) if let Some(number) = float_of(word) => {
                SheetCell::Figure(escape(word), number)
            }
            Value::Datum(Datum::Text(text)) | Value::Word(text) => SheetCell::Text(escape(text)),
            Value::Report(ReportValue::Plain(plain)) => SheetCell::number(json::number(plain)),
            Value::Report(ReportValue::Number(number)) => {
                SheetCell::number(json::float(number.value()))
            }
            Value::Report(ReportValue::List(values)) => {
                let word = |value| SheetCell::of(value, escape).text();
                SheetCell::Text(values.iter().map(word).join(" "))
            }
            _ => SheetCell::Text(String::new()),
        }
    }

    fn number(number: Option<impl ToString>) -> SheetCell {
        match number {
            Some(number) => SheetCell::Digits(number.to_string()),
            None => SheetCell::Text(String::new()),
        }
    }

    fn text(self) -> String {
        match self {
            SheetCell::Bool(truth) => truth.to_string(),
            SheetCell::Digits(text) | SheetCell::Figure(text, _) | SheetCell::Text(text) => text,
        }
    }
}

/// The headings and the rows of a table as a spreadsheet, with users' text passed through `escape`.
fn grid(
    table: &Table,
    escape: fn(&str) -> String,
) -> (Vec<String>, impl Iterator<Item = Vec<SheetCell>>) {
    let key = |place: usize| &table.columns[place].key;
    let has_key = |&place: &usize| !key(place).is_empty();
    let places = (0..table.columns.len()).filter(has_key).collect_vec();
    let mut headings: Vec<String> = places.iter().map(|&place| escape(key(place))).collect();

    let sample: Vec<Vec<Value>> = table.rows().take(SAMPLED_ROWS).collect();
    let mut parts = Vec::new();
    for &place in &places {
        for (name, extract) in NUMBER_PARTS {
            let part = move |row: &[Value]| extract(row[place].as_number()?);
            if sample.iter().any(|row| part(row).is_some()) {
                headings.push(escape(&format!("{}_{name}", key(place))));
                parts.push(part);
            }
        }
    }

    let rows = table.rows().map(move |row| {
        let values = places.iter().map(|&it| SheetCell::of(&row[it], escape));
        let parts = parts.iter().map(|part| SheetCell::number(part(&row)));
        values.chain(parts).collect()
    });
    (headings, rows)
}

pub fn write_csv(page: &mut Page, rows: &Value) -> Result<()> {
    match rows.as_report() {
        Some(ReportValue::Table(table)) => {
            let (headings, rows) = grid(table, guarded);
            page.write(record(headings))?;
            for row in rows {
                page.watch.poll()?;
                page.write(record(row.into_iter().map(SheetCell::text)))?;
            }
            Ok(())
        }
        Some(ReportValue::Sequence(segment)) => {
            page.write(record(SEQUENCE_HEADINGS.map(String::from)))?;
            if segment.count > 0 {
                page.write("1,")?;
            }
            let rest_of_row = |name: &str| record([guarded(name)]);
            pieces::write_encoded(page, segment, rest_of_row, |written, out| {
                _ = write!(out, "{},", written + 1);
            })
        }
        _ => Err(Format::Csv.lacking()),
    }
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

/// A spreadsheet rounds a whole number with more digits, so that is stored as text.
const EXACT_DIGITS: usize = 15;
/// The most that a cell can hold.
const CELL_CHARACTERS: usize = 32_767;
/// The width of the widest column, in pixels.
pub const WIDEST_COLUMN: u32 = 300;

/// Writes rows as data, which can be read back. Text is stored as text, so no cell is a formula.
pub fn write_data(sheet: &mut Worksheet, rows: &Value, watch: &dyn Watch) -> Result<()> {
    match rows.as_report() {
        Some(ReportValue::Table(table)) => {
            let (headings, rows) = grid(table, str::to_owned);
            write_headings(sheet, &headings, table.height as u64)?;
            for (row, cells) in (1..).zip(rows) {
                watch.poll()?;
                write_row(sheet, row, &cells)?;
            }
        }
        Some(ReportValue::Sequence(segment)) => {
            write_headings(sheet, &SEQUENCE_HEADINGS.map(String::from), segment.count)?;
            let mut row = 0;
            segment.items(watch, |run| {
                run.iter().try_for_each(|&piece| {
                    row += 1;
                    let name = SheetCell::Text(segment.names()[piece].to_owned());
                    write_row(sheet, row, &[SheetCell::Digits(row.to_string()), name])
                })
            })?;
        }
        _ => return Err(Format::Workbook.lacking()),
    }
    sheet.set_autofit_max_width(WIDEST_COLUMN).autofit();

    Ok(())
}

/// Fails unless a sheet has room for so many rows of so many columns.
pub fn check_room(rows: u64, columns: usize) -> Result<()> {
    let room = limits::WORKBOOK_ROWS.min(limits::WORKBOOK_CELLS / columns.max(1) as u64);
    if rows > room {
        let columns = text::counted(columns, "column");
        let error = limits::exceeded(&format!("a workbook of {columns}"), room, "rows");
        return Err(error.help("write a .csv file, which has no limit"));
    }
    Ok(())
}

/// Writes the headings, if there is room for so many rows under them.
fn write_headings(sheet: &mut Worksheet, headings: &[String], rows: u64) -> Result<()> {
    check_room(rows, headings.len())?;
    let bold = xlsx::Format::new().set_bold();
    sheet
        .write_row_with_format(0, 0, headings, &bold)
        .and_then(|sheet| sheet.set_freeze_panes(1, 0))
        .map_err(unwritable)?;
    Ok(())
}

fn write_row(sheet: &mut Worksheet, row: u32, cells: &[SheetCell]) -> Result<()> {
    for (column, cell) in (0..).zip(cells) {
        let written = match cell {
            SheetCell::Bool(truth) => sheet.write_boolean(row, column, *truth),
            SheetCell::Figure(_, number) => sheet.write_number(row, column, *number),
            SheetCell::Digits(digits) if let Some(number) = storable(digits) => {
                sheet.write_number(row, column, number)
            }
            // Only a part of a fraction is so long, and its value has a cell of its own.
            SheetCell::Digits(digits) if digits.len() > CELL_CHARACTERS => sheet.write_string(
                row,
                column,
                format!("({} digits)", text::grouped(digits.len())),
            ),
            SheetCell::Digits(text) | SheetCell::Text(text) => {
                sheet.write_string(row, column, text)
            }
        };
        written.map_err(unwritable)?;
    }
    Ok(())
}

/// The float of a word that is a number in its usual form, if reading that back gives the number.
fn float_of(word: &str) -> Option<f64> {
    if word.len() > EXACT_DIGITS {
        return None;
    }
    let exact = parse::number(word).and_then(|it| it.value()).ok()?;
    let float = exact.to_f64().value();
    let reads_back = simple_fraction(float).map_or(!word.contains('/'), |it| it == exact);
    (reads_back && format::weight(&exact) == word).then_some(float)
}

/// The number, if a spreadsheet can hold it without losing digits.
pub fn storable(digits: &str) -> Option<f64> {
    let is_whole = !digits.contains(['.', 'e']);
    if is_whole && digits.len() > EXACT_DIGITS {
        return None;
    }
    digits.parse().ok()
}

pub fn unwritable(cause: XlsxError) -> Error {
    error!("this cannot go in a workbook: {cause}").help("write a .csv or .json file")
}
