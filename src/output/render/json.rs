//! Reports as JSON, one object a line. Tables and sequences are streamed.

use super::page::{Page, to_string};
use super::pieces;
use crate::arithmetic::Datum;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::{limits, text};
use crate::language::{ReportValue, Value};
use crate::output::report::Report;

const OBJECT: [&str; 2] = ["{", "}"];
const ARRAY: [&str; 2] = ["[", "]"];

pub fn write(page: &mut Page, report: &Report) -> Result<()> {
    let mut fields = report.fields.clone();
    if !report.explanation.is_empty() {
        let steps = to_string(limits::TEXT_BYTES, page.watch, |page| {
            super::text::write(page, &report.explanation)
        })?;
        fields.push(("explanation", Value::list(steps.lines())));
    }

    write_object(page, &fields)?;
    page.write("\n")
}

fn write_value(page: &mut Page, value: &Value) -> Result<()> {
    match value {
        _ if let Some(fields) = value.fields() => write_object(page, &fields),
        Value::Datum(Datum::Bool(answer)) => page.write(answer.to_string()),
        Value::Report(ReportValue::Plain(Number::Exact(whole))) => page.write(whole.to_string()),
        Value::Report(ReportValue::Plain(float)) => {
            page.write(number(float.value()).as_deref().unwrap_or("null"))
        }
        Value::Datum(Datum::List(list)) => {
            write_enclosed(page, ARRAY, list.iter(), |page, entry| {
                write_value(page, &Value::from(entry.clone()))
            })
        }
        Value::Datum(Datum::Text(text)) | Value::Word(text) => page.write(string(text)),
        Value::Report(ReportValue::List(values)) => {
            write_enclosed(page, ARRAY, values.iter(), write_value)
        }
        Value::Report(ReportValue::Table(table)) => {
            write_enclosed(page, ARRAY, 0..table.height, |page, row| {
                write_value(page, &table.record(row))
            })
        }
        Value::Report(ReportValue::Sequence(segment)) => {
            page.write("[")?;
            pieces::write_encoded(page, segment, string, |_, out| out.push(b','))?;
            page.write("]")
        }
        _ => page.write("null"),
    }
}

fn write_object(page: &mut Page, fields: &[(&str, Value)]) -> Result<()> {
    write_enclosed(page, OBJECT, fields, |page, (key, value)| {
        page.write(format!("\"{key}\":"))?;
        write_value(page, value)
    })
}

fn write_enclosed<T>(
    page: &mut Page,
    [open, close]: [&str; 2],
    entries: impl IntoIterator<Item = T>,
    write_entry: impl Fn(&mut Page, T) -> Result<()>,
) -> Result<()> {
    page.write(open)?;
    for (place, entry) in entries.into_iter().enumerate() {
        page.watch.poll()?;
        if place > 0 {
            page.write(",")?;
        }
        write_entry(page, entry)?;
    }
    page.write(close)
}

/// A float as JSON has it, if it is finite. A whole number below zero has no other kind of value to
/// travel as, and is written as the whole number that it is.
pub fn number(float: f64) -> Option<String> {
    if (-1e15..0.0).contains(&float) && float.fract() == 0.0 {
        return Some(float.to_string());
    }
    serde_json::Number::from_f64(float).map(|finite| finite.to_string())
}

/// A JSON string, in which even the control characters that JSON allows are escaped.
fn string(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    if !quoted.contains(text::is_control) {
        return quoted;
    }

    let mut escaped = String::new();
    for character in quoted.chars() {
        if text::is_control(character) {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
