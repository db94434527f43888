//! The limit on the memory that all of a session's variables, randomizers and groups take together.

use rustc_hash::FxHashSet;

use super::Session;
use crate::arithmetic::{Datum, List};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Names;
use crate::language::{Phrase, ReportValue, Value};

const ENTRY_BYTES: usize = size_of::<Datum<Phrase>>();
/// About what an item takes, with its name and its weight.
const ITEM_BYTES: usize = 48;
/// A shorter text counts each time that it is met, since remembering it would cost more.
const SHARED_TEXT_BYTES: usize = 256;
/// How far the bound must have risen before the session is measured again.
const SLACK: usize = limits::HELD_BYTES / 32;

/// Measuring takes time, so it is put off for as long as a bound shows that all is well.
#[derive(Clone, Copy, Default)]
pub struct Holdings {
    measured: usize,
    added: usize,
}

impl Session {
    /// Fails if it holds too much, now that at most so many bytes have been added.
    pub fn count_stored(&mut self, bytes: usize) -> Result<()> {
        let Holdings { measured, added } = &mut self.holdings;
        *added += bytes;
        if *added < SLACK || *measured + *added <= limits::HELD_BYTES {
            return Ok(());
        }

        let measured = self.measure();
        self.holdings = Holdings { measured, added: 0 };
        if measured > limits::HELD_BYTES {
            let error = limits::exceeded_bytes("what this session holds", limits::HELD_BYTES);
            return Err(
                error.help("let go of a value that you no longer need, as in `let old = 0`")
            );
        }
        Ok(())
    }

    /// As [`count_stored`](Self::count_stored), for a randomizer or a group with these items.
    pub fn count_items(&mut self, items: usize) -> Result<()> {
        self.count_stored(items * ITEM_BYTES)
    }

    fn measure(&self) -> usize {
        let mut meter = Meter::default();
        let values: usize = self.variables.values().map(|it| meter.value(it)).sum();

        let randomizers = self.user_randomizers().map(|it| &**it.names());
        let names = randomizers.chain(self.groups.iter().map(|group| &*group.items));
        let items: usize = names.filter(|&it| meter.is_new(it)).map(Names::count).sum();
        values + items * ITEM_BYTES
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
