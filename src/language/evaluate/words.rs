//! Filling in the references and expressions of a word.

use std::ops::Range;

use super::scope::Scope;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::source::Span;
use crate::language::syntax::{Word, WordPart};
use crate::language::value::{Value, too_much_text};

/// A word with each of its references and expressions worked out, but not yet written.
pub struct Filling<'w> {
    parts: Vec<FilledPart<'w>>,
}

enum FilledPart<'w> {
    Bare(&'w str),
    Quoted(&'w str),
    Value(Value, Span),
    /// What looked like a field of a value that has none: the `csv` of `$name.csv`.
    Ending(&'w str),
}

/// Where a stretch of a word's text came from, if it was not bare.
#[derive(Clone)]
pub enum Provenance {
    Quotation,
    /// A value, which is never a whole result.
    Value(Value),
    /// The `.csv` of `$name.csv`.
    Ending,
}

/// A word as text.
#[derive(Clone, Default)]
pub struct WrittenWord {
    pub text: String,
    /// The stretches that were not bare, in order.
    pub inert: Vec<(Range<usize>, Provenance)>,
}

impl Filling<'_> {
    /// The value that is the whole of the word, if there is one.
    pub fn lone_value(&self) -> Option<&Value> {
        match &self.parts[..] {
            [FilledPart::Value(value, _)] => Some(value),
            _ => None,
        }
    }

    fn least_text_bytes(&self) -> u64 {
        let sizes = self.parts.iter().map(|part| match part {
            FilledPart::Value(value, _) => value.least_text_bytes(),
            _ => 0,
        });
        sizes.fold(0, u64::saturating_add)
    }
}

impl Scope<'_> {
    /// A word as something to hold or compare. One that is only a reference keeps its kind, and a
    /// result its fields.
    pub fn word(&mut self, word: &Word) -> Result<Value> {
        let filling = self.fill(word)?;
        if let Some(value) = filling.lone_value() {
            return Ok(value.clone());
        }

        let text = self.write(&filling)?.text.into();
        let is_quoted = word
            .parts
            .iter()
            .any(|part| matches!(part, WordPart::Quoted(_)));
        Ok(if is_quoted {
            Value::Datum(crate::arithmetic::Datum::Text(text))
        } else {
            Value::Word(text)
        })
    }

    pub fn fill<'w>(&mut self, word: &'w Word) -> Result<Filling<'w>> {
        let mut parts = Vec::with_capacity(word.parts.len());
        for part in &word.parts {
            match part {
                WordPart::Bare(text) => parts.push(FilledPart::Bare(text)),
                WordPart::Quoted(text) => parts.push(FilledPart::Quoted(text)),
                WordPart::Expression(expression) => {
                    parts.push(FilledPart::Value(
                        self.evaluate(expression)?,
                        expression.span,
                    ));
                }
                WordPart::Reference(reference) => {
                    let (value, endings) = self.resolve(reference)?;
                    parts.push(FilledPart::Value(value, reference.span));
                    parts.extend(endings.iter().map(|ending| FilledPart::Ending(ending)));
                }
            }
        }
        Ok(Filling { parts })
    }

    /// All that one scope writes counts against the limit on a text.
    pub fn write(&mut self, filling: &Filling) -> Result<WrittenWord> {
        let room = (limits::TEXT_BYTES as u64).saturating_sub(self.written_bytes);
        let least = filling.least_text_bytes();
        // A lone value says for itself why it is too long.
        if least > room && filling.lone_value().is_none() {
            return Err(too_much_text());
        }

        let mut word = WrittenWord::default();
        for part in &filling.parts {
            let start = word.text.len();
            let provenance = match part {
                FilledPart::Bare(text) => {
                    word.text.push_str(text);
                    continue;
                }
                FilledPart::Quoted(text) => {
                    word.text.push_str(text);
                    Provenance::Quotation
                }
                FilledPart::Ending(ending) => {
                    word.text.extend([".", ending]);
                    Provenance::Ending
                }
                FilledPart::Value(value, span) => {
                    let written = value.write(&mut word.text, room as usize, self.host);
                    written.map_err(|error| error.at(*span))?;
                    Provenance::Value(value.main()?.clone())
                }
            };
            word.inert.push((start..word.text.len(), provenance));
        }

        self.written_bytes += word.text.len() as u64;
        Ok(word)
    }
}
