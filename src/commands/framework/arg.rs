//! A word whose references have been filled in. It remembers which of its text was bare, so that a
//! value is never taken for syntax, and which was a number, so that a number keeps its precision.

use std::iter;
use std::ops::{Range, RangeInclusive};

use itertools::Itertools;

use crate::arithmetic::Datum;
use crate::base::error::{Error, Result, error};
use crate::base::number::{Number, Precision, parse};
use crate::base::source::Span;
use crate::base::watch::Unwatched;
use crate::base::{quoting, text};
use crate::language::range::{self, Spread};
use crate::language::resolve::{Filling, Provenance, Scope, WrittenWord};
use crate::language::syntax::Word;
use crate::language::{ReportValue, Value};

#[derive(Clone, Default)]
pub struct Arg {
    pub text: String,
    pub span: Span,
    /// The stretches of `text` that were not bare, in order.
    inert: Vec<(Range<usize>, Provenance)>,
}

impl Arg {
    /// A word with its values written out.
    pub fn of(word: &Word, scope: &mut Scope) -> Result<Arg> {
        Arg::filled(word, scope, |_| false)
    }

    /// As [`of`](Self::of), where a sequence is wanted. A held one, which may be of any length, is
    /// not written out.
    pub fn of_sequence(word: &Word, scope: &mut Scope) -> Result<Arg> {
        Arg::filled(word, scope, |value| value.as_sequence().is_some())
    }

    /// As [`of`](Self::of), for a loop, which needs the text of no list, table or sequence.
    pub fn of_entries(word: &Word, scope: &mut Scope) -> Result<Arg> {
        Arg::filled(word, scope, |value| value.length().is_some())
    }

    fn filled(word: &Word, scope: &mut Scope, stays_unwritten: fn(&Value) -> bool) -> Result<Arg> {
        let filling = Filling::of(word, scope)?;
        let lone_value = filling.lone_value().and_then(|value| value.main().ok());

        let WrittenWord { text, inert } = match lone_value {
            Some(value) if stays_unwritten(value) => WrittenWord {
                text: String::new(),
                inert: vec![(0..0, Provenance::Value(value.clone()))],
            },
            _ => filling.write(scope).map_err(|error| error.at(word.span))?,
        };
        Ok(Arg {
            text,
            span: word.span,
            inert,
        })
    }

    /// The word that names this path as a file to read.
    pub fn as_file(&self) -> Arg {
        Arg {
            text: format!("@{}", self.text),
            span: self.span,
            inert: vec![(1..1 + self.text.len(), Provenance::Quotation)],
        }
    }

    /// The value that it is, if it is one reference or one `${ }`.
    pub fn lone_value(&self) -> Option<&Value> {
        match &self.inert[..] {
            [(range, Provenance::Value(value))] if range.len() == self.text.len() => Some(value),
            _ => None,
        }
    }

    pub fn is_bare(&self) -> bool {
        self.inert.is_empty()
    }

    pub fn is_quoted(&self) -> bool {
        self.quotations().next().is_some()
    }

    /// Whether nothing at all was written. Empty quotes are something.
    pub fn is_nothing(&self) -> bool {
        self.text.is_empty() && self.is_bare()
    }

    /// The places of a character where it was written bare.
    pub fn bare_places(&self, mark: char) -> impl DoubleEndedIterator<Item = usize> {
        let is_bare = |place: &usize| !self.inert.iter().any(|(range, _)| range.contains(place));
        let places = self.text.match_indices(mark).map(|(place, _)| place);
        places.filter(is_bare)
    }

    /// Part of it, without any bare spaces at its ends.
    pub fn slice(&self, range: Range<usize>) -> Arg {
        let mut inert = self.inert.clone();
        inert.retain(|(inert, _)| range.start <= inert.start && inert.end <= range.end);

        let text = &self.text[range.clone()];
        let first_inert = inert.first().map_or(range.end, |(first, _)| first.start);
        let start = first_inert.min(range.end - text.trim_start().len());
        let last_inert = inert.last().map_or(start, |(last, _)| last.end);
        let end = last_inert.max(range.start + text.trim_end().len());
        for (inert, _) in &mut inert {
            *inert = inert.start - start..inert.end - start;
        }

        // Only in a bare word is each byte of the text a byte of the script.
        let span = if self.is_bare() && self.span.range().len() == self.text.len() {
            Span {
                start: self.span.start + start,
                end: self.span.start + end,
                ..self.span
            }
        } else {
            self.span
        };
        let text = self.text[start..end].to_owned();
        Arg { text, span, inert }
    }

    /// Its parts between the commas at these places, without any that are empty.
    pub fn split_at(&self, commas: impl Iterator<Item = usize>) -> impl Iterator<Item = Arg> {
        let mut next_start = 0;
        let parts = commas.chain([self.text.len()]).map(move |end| {
            let start = std::mem::replace(&mut next_start, end + 1);
            self.slice(start..end)
        });
        parts.filter(|part| !part.is_nothing())
    }

    /// The names in it, if it is several with bare commas between them: `Ann,Bob,Cy`.
    pub fn listed_names(&self) -> Option<Vec<Arg>> {
        let is_plain = self.bare_places(',').next().is_some() && !self.text.starts_with('@');
        let parts = is_plain.then(|| self.split_at(self.bare_places(',')).collect_vec())?;
        let is_name = |part: &Arg| part.text.contains(char::is_alphanumeric);
        (parts.len() > 1 && parts.iter().all(is_name)).then_some(parts)
    }

    /// What stands on each side of its first bare `..`, if it has one and no quotes.
    pub fn range_ends(&self) -> Option<[Arg; 2]> {
        let dots = self.range_dots()?;
        Some([self.slice(0..dots), self.slice(dots + 2..self.text.len())])
    }

    /// Marks it as the spot of an error.
    pub fn blame(&self) -> impl Fn(Error) -> Error + use<> {
        let span = self.span;
        move |error| error.at(span)
    }

    /// The path of the file that it names with `@`, if it does.
    pub fn file(&self) -> Result<Option<&str>> {
        let text = &self.text;
        match self.bare_places('@').next() {
            Some(0) if text.len() == 1 => Err(error!("a path must follow `@`")
                .help("write @FILE, or @- for standard input")
                .at(self.span)),
            Some(0) => Ok(Some(&text[1..])),
            _ if self.is_bare() && quoting::looks_like_file(text) => {
                let error = error!("`{text}` looks like the name of a file").at(self.span);
                let help = format!("write `@{text}` to read it, or put it in quotes if it is data");
                Err(error.help(help))
            }
            _ => Ok(None),
        }
    }

    /// The number that it stands for. One from a variable keeps its precision, however long it is.
    pub fn number(&self) -> Result<Number> {
        let is_whole_word = |(range, _): &(&Range<usize>, _)| range.len() == self.text.len();
        if let Some((_, number)) = self.numbers().find(is_whole_word) {
            return Ok(number);
        }

        let written = parse::number(&self.text).and_then(|written| written.value());
        Ok(Number::Exact(written.map_err(self.blame())?).no_better_than(self.precision()))
    }

    /// The worst precision among the numbers in it.
    pub fn precision(&self) -> Precision {
        let precisions = self.numbers().map(|(_, number)| number.precision());
        precisions.max().unwrap_or_default()
    }

    /// A whole number within `range`. `what` is what it stands for.
    pub fn whole(&self, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        if let Some(value) = self.lone_value() {
            value.unless_null().map_err(self.blame())?;
        }
        parse::whole(&self.text, what, range).map_err(self.blame())
    }

    /// Which of `choices` it is, in any case. `what` is what they are.
    pub fn choice(&self, what: &str, choices: &[&str]) -> Result<usize> {
        let is_chosen = |choice: &&str| choice.eq_ignore_ascii_case(&self.text);
        if let Some(place) = choices.iter().position(is_chosen) {
            return Ok(place);
        }

        let given = text::excerpt(&self.text);
        let allowed = text::listed(choices, "or");
        let error = error!("`{given}` is not {what}: that may be {allowed}").at(self.span);
        Err(match text::nearest(&self.text, choices.iter().copied()) {
            Some(near) => error.respelling(&self.text, near),
            None => error,
        })
    }

    /// The words that it stands for in a list: those of a range or of a held list, or else itself.
    pub fn spread(&self) -> Result<Spread> {
        if let Some(entries) = self.lone_value().and_then(entry_words) {
            return Ok(entries);
        }

        if let Some(dots) = self.range_dots() {
            let names = range::names(&self.text[..dots], &self.text[dots + 2..]);
            if let Some(names) = names.map_err(self.blame())? {
                return Ok(names);
            }
        }
        Ok(Box::new(iter::once(self.text.clone())))
    }

    fn range_dots(&self) -> Option<usize> {
        if self.is_quoted() {
            return None;
        }
        self.bare_places('.')
            .find(|&place| self.text[place..].starts_with(".."))
    }

    fn quotations(&self) -> impl Iterator<Item = Range<usize>> {
        let inert = self.inert.iter();
        let quoted = inert.filter(|(_, provenance)| matches!(provenance, Provenance::Quotation));
        quoted.map(|(range, _)| range.clone())
    }

    fn numbers(&self) -> impl Iterator<Item = (&Range<usize>, Number)> {
        self.inert
            .iter()
            .filter_map(|(range, provenance)| match provenance {
                Provenance::Value(value) => Some((range, value.to_number()?)),
                _ => None,
            })
    }

    /// Its text, with what was in quotes in quotes again.
    fn requoted(&self) -> String {
        let mut text = String::new();
        let mut done = 0;
        for range in self.quotations().filter(|range| !range.is_empty()) {
            text += &self.text[done..range.start];
            text += &quoting::quoted(&self.text[range.clone()]);
            done = range.end;
        }
        text + &self.text[done..]
    }
}

/// The entries of a list of names, or of any list from an expression.
fn entry_words(list: &Value) -> Option<Spread> {
    let is_text = |value: &Value| matches!(value, Value::Datum(Datum::Text(_)));
    let length = match list {
        Value::Report(ReportValue::List(values)) if values.iter().all(is_text) => values.len(),
        Value::Datum(Datum::List(entries)) => entries.len(),
        _ => return None,
    };

    let list = list.clone();
    Some(Box::new((0..length).map(move |offset| {
        let entry = list.entry(offset as i64 + 1, &Unwatched);
        let word = entry.and_then(|entry| entry.text(&Unwatched));
        word.unwrap_or_default()
    })))
}

/// Some words as one text, with a space between them.
pub fn spaced(args: &[Arg]) -> String {
    args.iter().map(|arg| &arg.text).join(" ")
}

/// As [`spaced`], for a reader of files: what was in quotes is in quotes again.
pub fn requoted(args: &[Arg]) -> String {
    args.iter().map(Arg::requoted).join(" ")
}
