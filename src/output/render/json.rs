//! Reports as JSON, one object a line. Tables and sequences are streamed.

use std::cell::Cell;
use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;

use serde::ser::{self, Serialize, SerializeSeq, Serializer};
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

use super::{Page, to_string};
use crate::arithmetic::Datum;
use crate::base::error::{Error, Result};
use crate::base::number::Number;
use crate::base::watch::Watch;
use crate::base::{limits, text};
use crate::language::{ReportValue, Value};
use crate::output::report::Report;
use crate::randomizer::game::Segment;

pub fn write(page: &mut Page, report: &Report) -> Result<()> {
    let mut fields = report.fields.clone();
    if !report.explanation.is_empty() {
        let steps = to_string(limits::TEXT_BYTES, page.watch, |page| {
            page.parts(&report.explanation)
        })?;
        fields.push(("explanation", Value::list(steps.lines())));
    }

    let failure = Cell::new(None);
    let json = Json {
        value: Value::result(fields, None),
        watch: page.watch,
        failure: &failure,
    };
    let mut out = BufWriter::with_capacity(1 << 16, &mut *page.out);
    let written = serialize(&json, &mut out).and_then(|()| Ok(out.into_inner()?));
    if let Err(cause) = written {
        return Err(failure.take().unwrap_or(Error::writing(page.name, &cause)));
    }
    page.write("\n")
}

fn serialize(value: &impl Serialize, out: impl Write) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(out, EscapeControls);
    Ok(value.serialize(&mut serializer)?)
}

/// A value that can be serialized.
struct Json<'a> {
    value: Value,
    watch: &'a dyn Watch,
    /// The interruption or the rule's error that stopped it. Serde's errors carry only text.
    failure: &'a Cell<Option<Error>>,
}

impl Json<'_> {
    fn of(&self, value: Value) -> Self {
        Json { value, ..*self }
    }

    fn fail<E: ser::Error>(&self, error: Error) -> E {
        self.failure.set(Some(error));
        E::custom("stopped")
    }

    fn sequence<S: Serializer>(&self, segment: &Segment, out: S) -> Result<S::Ok, S::Error> {
        // Encoding every name in advance pays only if there are more pieces than names.
        let names = segment.names();
        let mut encoded = Vec::new();
        if segment.count > names.count() as u64 {
            encoded.extend(names.iter().map(encode));
        }

        let mut array = out.serialize_seq(None)?;
        let dealt = segment.items_until(self.watch, |run| {
            let written = run
                .iter()
                .try_for_each(|&it| match encoded.get(it.index()) {
                    Some(name) => array.serialize_element(name),
                    None => array.serialize_element(&names[it]),
                });
            Ok(written.map_or_else(ControlFlow::Break, ControlFlow::Continue))
        });
        match dealt.map_err(|error| self.fail(error))? {
            ControlFlow::Break(cause) => Err(cause),
            ControlFlow::Continue(()) => array.end(),
        }
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.watch.poll().map_err(|error| self.fail(error))?;
        match &self.value {
            value if let Some(fields) = value.fields() => {
                out.collect_map(fields.iter().map(|(key, it)| (key, self.of(it.clone()))))
            }
            Value::Datum(Datum::Bool(truth)) => out.serialize_bool(*truth),
            Value::Datum(Datum::Text(text)) | Value::Word(text) => out.serialize_str(text),
            Value::Datum(Datum::List(list)) => {
                out.collect_seq(list.iter().map(|entry| self.of(entry.clone().into())))
            }
            Value::Report(ReportValue::Plain(plain)) => number(plain).serialize(out),
            Value::Report(ReportValue::List(values)) => {
                out.collect_seq(values.iter().map(|value| self.of(value.clone())))
            }
            Value::Report(ReportValue::Table(table)) => {
                out.collect_seq((0..table.height).map(|row| self.of(table.record(row))))
            }
            Value::Report(ReportValue::Sequence(segment)) => self.sequence(segment, out),
            _ => out.serialize_none(),
        }
    }
}

pub fn to_line(value: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    serialize(value, &mut bytes).expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

fn encode(name: &str) -> Box<RawValue> {
    RawValue::from_string(to_line(&name)).expect("a serialized string is JSON")
}

/// A count or a float as a JSON number, if it is finite.
pub fn number(plain: &Number) -> Option<serde_json::Number> {
    match plain {
        Number::Exact(count) => u64::try_from(count.numerator()).ok().map(Into::into),
        _ => float(plain.value()),
    }
}

/// Counts are unsigned, so a negative integer arrives as a float, and is written as an integer.
pub fn float(value: f64) -> Option<serde_json::Number> {
    if (-1e15..0.0).contains(&value) && value.fract() == 0.0 {
        return Some((value as i64).into());
    }
    serde_json::Number::from_f64(value)
}

/// Also escapes the control characters that JSON allows in a string.
struct EscapeControls;

impl Formatter for EscapeControls {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        mut rest: &str,
    ) -> io::Result<()> {
        while let Some((place, control)) = rest.char_indices().find(|&(_, c)| text::is_control(c)) {
            write!(out, "{}\\u{:04x}", &rest[..place], u32::from(control))?;
            rest = &rest[place + control.len_utf8()..];
        }
        out.write_all(rest.as_bytes())
    }
}
