//! Filling in the references and expressions of a word.

use std::ops::Range;

use super::context::{Context, Resolved, Wanted};
use super::pass;
use super::scope::Scope;
use crate::arithmetic::{Datum, List, Operation, Phrase, Term};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::source::Span;
use crate::base::watch::Watch;
use crate::language::range;
use crate::language::syntax::{Word, WordPart};
use crate::language::value::{Value, too_much_text};

/// A word with each of its references and expressions resolved, but not yet written.
pub struct Filling<'w, V> {
    parts: Vec<FilledPart<'w, V>>,
}

enum FilledPart<'w, V> {
    Bare(&'w str),
    Quoted(&'w str),
    Value(Value, Span),
    Term(Term<V>),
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

/// A word as an operand. One that is only a reference keeps its kind, and a result its fields.
pub fn resolve_word<'s, C: Context<'s>>(
    context: &mut C,
    word: &Word,
) -> Result<Resolved<C::Variable>> {
    let mut filling = Filling::of(word, context)?;
    if filling.parts.len() == 1
        && let Some(FilledPart::Term(term)) = filling
            .parts
            .pop_if(|part| matches!(part, FilledPart::Term(_)))
    {
        return Ok(Resolved::Term(term));
    }
    if filling
        .parts
        .iter()
        .any(|part| matches!(part, FilledPart::Term(_)))
    {
        let watch = context.scope().host;
        let text = |text: &str| Ok(Term::Constant(Datum::Text(text.into())));
        let terms = filling.parts.into_iter().map(|part| match part {
            FilledPart::Bare(written) | FilledPart::Quoted(written) => text(written),
            FilledPart::Ending(ending) => text(&format!(".{ending}")),
            FilledPart::Value(value, _) => Resolved::Known(value).into_term(Wanted::Value, watch),
            FilledPart::Term(term) => Ok(term),
        });
        let terms = terms.collect::<Result<_>>()?;
        return context
            .defer(Operation::Join, terms, word.span)
            .map(Resolved::from);
    }
    if let Some(value) = filling.lone_value() {
        return Ok(Resolved::Known(value.clone()));
    }
    let text = filling.write(context.scope())?.text.into();
    let is_quoted = word
        .parts
        .iter()
        .any(|part| matches!(part, WordPart::Quoted(_)));
    Ok(Resolved::Known(if is_quoted {
        Datum::Text(text).into()
    } else {
        Value::Word(text)
    }))
}

/// The entries that a loop takes from a word with this value: those of a list or a range, or else
/// the value itself.
pub fn loop_entries(word: &Word, value: &Value, watch: &dyn Watch) -> Result<List<Phrase>> {
    let is_dots = |part: &WordPart| matches!(part, WordPart::Bare(text) if text.contains(".."));
    let entries = || {
        if let Value::Word(text) = value
            && let Some((from, to)) = text.split_once("..")
            && word.parts.iter().any(is_dots)
            && let Some(names) = range::names(from, to)?
        {
            let entries = names.map(|name| Value::word(name).to_datum(watch));
            return List::new(entries.collect::<Result<_>>()?);
        }
        match value.to_datum(watch)? {
            Datum::List(list) => Ok(list),
            single => List::new(vec![single]),
        }
    };
    entries().map_err(|error| error.at(word.span))
}

impl<'w, V> Filling<'w, V> {
    pub fn of<'s>(word: &'w Word, context: &mut impl Context<'s, Variable = V>) -> Result<Self> {
        let filled = |resolved, span| match resolved {
            Resolved::Known(value) => FilledPart::Value(value, span),
            Resolved::Term(term) => FilledPart::Term(term),
        };
        let mut parts = Vec::with_capacity(word.parts.len());
        for part in &word.parts {
            match part {
                WordPart::Bare(text) => parts.push(FilledPart::Bare(text)),
                WordPart::Quoted(text) => parts.push(FilledPart::Quoted(text)),
                WordPart::Expression(inner) => {
                    parts.push(filled(pass::resolve(context, inner)?, inner.span));
                }
                WordPart::Reference(reference) => match context.reference(reference)? {
                    Some(own) => parts.push(filled(own, reference.span)),
                    None => {
                        let (value, endings) = context.scope().resolve(reference)?;
                        parts.push(FilledPart::Value(value, reference.span));
                        parts.extend(endings.iter().map(|ending| FilledPart::Ending(ending)));
                    }
                },
            }
        }
        Ok(Filling { parts })
    }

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

    /// The text of a word whose parts are all known. All that one scope writes counts against the
    /// limit on a text.
    pub fn write(&self, scope: &mut Scope) -> Result<WrittenWord> {
        let room = (limits::TEXT_BYTES as u64).saturating_sub(scope.written_bytes);
        let least = self.least_text_bytes();
        // A lone value says for itself why it is too long.
        if least > room && self.lone_value().is_none() {
            return Err(too_much_text());
        }

        let mut word = WrittenWord::default();
        for part in &self.parts {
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
                FilledPart::Term(_) => unreachable!("a word with a term in it is joined in play"),
                FilledPart::Value(value, span) => {
                    let written = value.write(&mut word.text, room as usize, scope.host);
                    written.map_err(|error| error.at(*span))?;
                    Provenance::Value(value.main()?.clone())
                }
            };
            word.inert.push((start..word.text.len(), provenance));
        }

        scope.written_bytes += word.text.len() as u64;
        Ok(word)
    }
}
