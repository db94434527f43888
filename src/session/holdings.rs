//! The limit on the memory that all of a session's variables take together.

use rustc_hash::FxHashSet;

use crate::arithmetic::{Datum, List};
use crate::base::error::Result;
use crate::base::limits;
use crate::language::{Phrase, ReportValue, Value, Variables};

const ENTRY_BYTES: usize = size_of::<Datum<Phrase>>();
/// A shorter text counts each time that it is met, since remembering it would cost more.
const SHARED_TEXT_BYTES: usize = 256;
/// How far the bound must have risen before the variables are measured again.
const SLACK: usize = limits::HELD_BYTES / 32;

/// Measuring takes time, so it is put off for as long as a bound shows that all is well.
#[derive(Clone, Copy, Default)]
pub struct Holdings {
    measured: usize,
    added: usize,
}

impl Holdings {
    pub fn grow(&mut self, bytes: usize, variables: &Variables) -> Result<()> {
        self.added += bytes;
        if self.added < SLACK || self.measured + self.added <= limits::HELD_BYTES {
            return Ok(());
        }

        let mut meter = Meter::default();
        self.measured = variables.values().map(|value| meter.value(value)).sum();
        self.added = 0;
        if self.measured > limits::HELD_BYTES {
            let error = limits::exceeded_bytes("what the variables hold", limits::HELD_BYTES);
            return Err(error.help("let go of one that you no longer need, as in `let old = 0`"));
        }
        Ok(())
    }
}

/// At least the bytes by which storing a value makes the variables grow.
pub fn fresh_bytes(value: &Value) -> usize {
    match value {
        Value::Datum(Datum::List(list)) if list.is_shared() => ENTRY_BYTES,
        _ => Meter::default().value(value),
    }
}

/// The bytes that changing a list takes, which is copied if another variable holds it too.
pub fn copied_bytes(list: &List<Phrase>) -> usize {
    if list.is_shared() {
        list.len() * ENTRY_BYTES
    } else {
        0
    }
}

/// Measures values, and counts what they share only once.
#[derive(Default)]
struct Meter {
    seen: FxHashSet<usize>,
}

impl Meter {
    fn value(&mut self, value: &Value) -> usize {
        match value {
            Value::Datum(datum) => self.datum(datum),
            Value::Word(text) => self.text(text),
            Value::Report(ReportValue::List(values)) if self.is_new(values.as_ptr()) => {
                values.iter().map(|value| self.value(value)).sum()
            }
            Value::Report(ReportValue::Table(table)) if self.is_new(table.columns.as_ptr()) => {
                table.height * ENTRY_BYTES
            }
            Value::Report(_) => {
                let fields = value.fields().unwrap_or_default();
                ENTRY_BYTES
                    + fields
                        .iter()
                        .map(|(_, field)| self.value(field))
                        .sum::<usize>()
            }
        }
    }

    fn datum(&mut self, datum: &Datum<Phrase>) -> usize {
        match datum {
            Datum::Text(text) => self.text(text),
            Datum::Number(number) => ENTRY_BYTES + number.bits() / 8,
            Datum::List(list) if !list.is_shared() || self.is_new(list.as_ptr()) => {
                ENTRY_BYTES + list.iter().map(|entry| self.datum(entry)).sum::<usize>()
            }
            Datum::List(_) | Datum::Bool(_) => ENTRY_BYTES,
        }
    }

    fn text(&mut self, text: &Phrase) -> usize {
        let counts = text.len() < SHARED_TEXT_BYTES || self.is_new(text.as_ptr());
        ENTRY_BYTES + if counts { text.len() } else { 0 }
    }

    fn is_new<T>(&mut self, contents: *const T) -> bool {
        self.seen.insert(contents.addr())
    }
}
