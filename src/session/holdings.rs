//! The limit on the memory that a session takes, with what is kept to undo the present statement.

use std::iter::successors;
use std::rc::Rc;

use dashu_base::BitTest;
use rustc_hash::FxHashSet;

use super::Session;
use crate::arithmetic::{Datum, List};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Names;
use crate::language::{Phrase, ReportValue, Value};
use crate::weights::Weights;

const ENTRY_BYTES: usize = size_of::<Datum<Phrase>>();
/// About what an item takes, with its name and its weight.
const ITEM_BYTES: usize = 48;
/// A shorter text counts each time that it is met, since remembering it would cost more.
const SHARED_TEXT_BYTES: usize = 256;
/// How far the bound must have risen before the session is measured again.
const SLACK: usize = limits::HELD_BYTES / 32;

/// The start of a statement.
pub struct Checkpoint(Rc<Session>);

/// Measuring takes time, so it is put off for as long as a bound shows that all is well.
#[derive(Clone, Default)]
pub struct Holdings {
    measured: usize,
    added: usize,
    /// The session as it was before the present statement.
    before: Option<Rc<Session>>,
}

impl Session {
    /// Keeps itself as it is, until the statement that begins is [kept](Self::keep) or
    /// [undone](Self::undo). Statements may nest.
    pub fn begin(&mut self) -> Checkpoint {
        let before = Rc::new(self.clone());
        self.holdings.before = Some(before.clone());
        Checkpoint(before)
    }

    pub fn keep(&mut self, Checkpoint(before): Checkpoint) {
        self.holdings.before.clone_from(&before.holdings.before);
    }

    pub fn undo(&mut self, Checkpoint(before): Checkpoint) {
        *self = Session::clone(&before);
    }
    /// Fails if it holds too much, now that at most so many bytes have been added.
    pub fn count_stored(&mut self, bytes: usize) -> Result<()> {
        let Holdings {
            measured, added, ..
        } = &mut self.holdings;
        *added += bytes;
        if *added < SLACK || *measured + *added <= limits::HELD_BYTES {
            return Ok(());
        }

        let measured = self.measure();
        self.holdings.measured = measured;
        self.holdings.added = 0;
        if measured > limits::HELD_BYTES {
            let error = limits::exceeded_bytes("what this session holds", limits::HELD_BYTES);
            return Err(
                error.help("let go of a value that you no longer need, as in `let old = 0`")
            );
        }
        Ok(())
    }

    /// As [`count_stored`](Self::count_stored), for a pool, a randomizer or a group with these items.
    pub fn count_items(&mut self, items: usize) -> Result<()> {
        self.count_stored(items * ITEM_BYTES)
    }

    /// As [`count_stored`](Self::count_stored), for the weights that have just been set.
    pub fn count_weights(&mut self) -> Result<()> {
        self.count_stored(Meter::default().weights(&self.weights))
    }

    fn measure(&self) -> usize {
        let mut meter = Meter::default();
        let versions = successors(Some(self), |session| session.holdings.before.as_deref());
        versions.map(|session| meter.session(session)).sum()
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
    fn session(&mut self, session: &Session) -> usize {
        let mut bytes = self.weights(&session.weights) + self.items(session.pool.names());
        // Two versions of a session share the variables that have not changed.
        for value in session.variables.values() {
            if self.is_new(value) {
                bytes += self.value(value);
            }
        }
        for randomizer in session.user_randomizers() {
            bytes += self.items(randomizer.names());
        }
        for group in session.groups.iter() {
            bytes += self.items(&group.items);
        }
        bytes
    }

    fn items(&mut self, names: &Names) -> usize {
        if self.is_new(names) {
            names.count() * ITEM_BYTES
        } else {
            0
        }
    }

    fn weights(&mut self, weights: &Weights) -> usize {
        let names = weights.names();
        let most_digits = names.count() * (weights.total().bit_len() / 8);
        let digits = if self.is_new(weights) { most_digits } else { 0 };
        self.items(names) + digits.min(limits::WEIGHT_BYTES)
    }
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
            Value::Report(ReportValue::Sequence(game)) => ENTRY_BYTES + self.items(game.names()),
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
