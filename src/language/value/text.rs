//! Writing values as text, as `echo` and `"$name"` do.

use super::kinds::{ReportValue, Value, row_is_not_single};
use crate::arithmetic::Datum;
use crate::base::error::{Error, Result};
use crate::base::number::{Number, format};
use crate::base::watch::Watch;
use crate::base::{limits, quoting};
use crate::randomizer::game::Segment;

impl Value {
    /// The value as text.
    pub fn text(&self, watch: &dyn Watch) -> Result<String> {
        let mut text = String::new();
        self.write(&mut text, limits::TEXT_BYTES, watch)?;
        Ok(text)
    }

    /// Adds the value to `text`, which may grow to `most` bytes.
    pub fn write(&self, text: &mut String, most: usize, watch: &dyn Watch) -> Result<()> {
        TextWriter { text, most, watch }.value(self, " ")
    }

    /// A lower bound on the length of its text, to reject one that is too long before writing it.
    pub fn least_text_bytes(&self) -> u64 {
        match self.as_sequence() {
            Some(segment) if segment.count > 1 => {
                let shortest = segment.names().iter().map(str::len).min().unwrap_or(1);
                segment.count.saturating_mul(shortest as u64)
            }
            _ => self.as_text().map_or(0, |text| text.len() as u64),
        }
    }
}

pub fn too_much_text() -> Error {
    limits::exceeded_bytes("as text, this value", limits::TEXT_BYTES)
}

struct TextWriter<'a> {
    text: &'a mut String,
    most: usize,
    watch: &'a dyn Watch,
}

impl TextWriter<'_> {
    fn push(&mut self, more: &str) -> Result<()> {
        if self.text.len() + more.len() > self.most {
            return Err(too_much_text());
        }
        self.text.push_str(more);
        Ok(())
    }

    /// If the value is a list, `separator` goes between its entries.
    fn value(&mut self, value: &Value, separator: &str) -> Result<()> {
        let report = match value {
            Value::Datum(Datum::Bool(truth)) => return self.push(&truth.to_string()),
            Value::Datum(Datum::Number(number)) => return self.push(&number.to_string()),
            Value::Datum(Datum::Text(text)) | Value::Word(text) => return self.push(text),
            Value::Datum(Datum::List(list)) => {
                return self.entries(list.iter().cloned().map(Value::from), separator);
            }
            Value::Report(report) => report,
        };

        match report {
            ReportValue::Null => self.push("null"),
            ReportValue::Plain(number) | ReportValue::Number(number) => match number {
                Number::Exact(exact) => self.push(&exact.to_string()),
                _ => self.push(&format::float(number.value())),
            },
            ReportValue::List(values) => self.entries(values.iter().cloned(), separator),
            ReportValue::Sequence(_) if value.least_text_bytes() > self.most as u64 => {
                let help = "`verify`, `stats` and `audit` take a held sequence of any length";
                Err(too_much_text().help(help))
            }
            ReportValue::Sequence(segment) => self.pieces(segment),
            ReportValue::Row(fields) => Err(row_is_not_single(fields)),
            ReportValue::Table(table) => Err(table.is_not_single()),
            ReportValue::Result(_) => self.value(value.main()?, separator),
        }
    }

    /// The entries of a nested list are separated by colons, like the faces of a block.
    fn entries(&mut self, entries: impl Iterator<Item = Value>, separator: &str) -> Result<()> {
        for (offset, entry) in entries.enumerate() {
            self.watch.poll()?;
            if offset > 0 {
                self.push(separator)?;
            }
            self.value(&entry, ":")?;
        }
        Ok(())
    }

    /// Writes pieces so that they can be read back. A single piece needs no quotes.
    fn pieces(&mut self, segment: &Segment) -> Result<()> {
        let names = segment.names();
        if let Some(letters) = names.letters() {
            return segment.letters(&letters, self.watch, |run| {
                self.push(&String::from_utf8_lossy(run))
            });
        }

        let runs_together = segment.count == 1 || names.are_single_characters();
        let mut separator = "";
        segment.items(self.watch, |run| {
            run.iter().try_for_each(|&piece| {
                if runs_together {
                    return self.push(&names[piece]);
                }
                self.push(std::mem::replace(&mut separator, " "))?;
                self.push(&quoting::word(&names[piece]))
            })
        })
    }
}
