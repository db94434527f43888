//! The one error type: a cause, a place, and what would be right.

use std::sync::Arc;
use std::{fmt, io};

use itertools::{Itertools, chain};

use crate::base::source::{Place, Source, Span};
use crate::base::suggestion::{Edit, Remedy, Suggestion};
use crate::base::text;

/// The crate's usual result.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. It displays as one line: place, cause and advice.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

/// The kinds of error that callers treat differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ErrorKind {
    /// Bad input, a limit, or a failed read or write.
    #[default]
    Failure,
    /// An `assert` that did not hold.
    Assertion,
    /// A check that can say neither yes nor no.
    Undecided,
    /// A figure is needed that is null, or that no method can vouch for.
    Withheld,
    /// The user asked to stop.
    Interrupted,
    /// Whoever was reading the output has gone.
    ClosedPipe,
    /// A model is too large for the method tried; a coarser one may still do.
    TooLarge,
}

#[derive(Clone, Debug, Default)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    /// The spot, until the script that it lies in is known.
    span: Option<Span>,
    /// What was probably meant, the likeliest first.
    remedies: Vec<Remedy>,
    /// The top-level statement in which `place` lies.
    statement: Option<Span>,
    /// Whether that statement asked for JSON.
    wants_json: bool,
    place: Option<Place>,
    /// The `run` statements and calls of functions that led to `place`, innermost first.
    callers: Vec<Place>,
    /// A further such call, until the script that it lies in is known.
    call: Option<Span>,
    in_data: DataSpot,
}

/// Where an error lies in a file of data, until that file is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum DataSpot {
    #[default]
    Whole,
    Line(usize),
    /// The message names its file already, or the error is about none.
    Settled,
}

/// Marks a result's error as being about a line of the file that is being read.
pub trait OnLine {
    fn on_line(self, line: usize) -> Self;
}

impl<T> OnLine for Result<T> {
    #[inline]
    fn on_line(self, line: usize) -> Self {
        self.map_err(|error| error.on_line(line))
    }
}

/// Builds an [`Error`] from a format string.
macro_rules! error {
    ($($format:tt)*) => { $crate::base::error::Error::new(format!($($format)*)) };
}
pub(crate) use error;

impl Error {
    /// The status with which the `tetro` program would exit: 1 for a failed `assert`, 2 for most
    /// else.
    pub fn exit_code(&self) -> u8 {
        match self.0.kind {
            ErrorKind::ClosedPipe => 0,
            ErrorKind::Assertion => 1,
            ErrorKind::Failure
            | ErrorKind::Undecided
            | ErrorKind::Withheld
            | ErrorKind::TooLarge => 2,
            ErrorKind::Interrupted => 130,
        }
    }
}

#[doc(hidden)]
impl Error {
    pub fn new(message: impl Into<String>) -> Error {
        Error(Box::new(Details {
            message: message.into(),
            ..Details::default()
        }))
    }

    pub fn interrupted() -> Error {
        Error::new("interrupted").of_kind(ErrorKind::Interrupted)
    }

    /// A failed write to `target`.
    pub fn writing(target: &str, cause: &io::Error) -> Error {
        if let Some(error) = cause.get_ref().and_then(|inner| inner.downcast_ref()) {
            return Error::clone(error);
        }

        let error = error!("cannot write {target}: {}", describe(cause));
        match cause.kind() {
            io::ErrorKind::BrokenPipe => error.of_kind(ErrorKind::ClosedPipe),
            _ => error,
        }
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What would be right, in words.
    pub fn advice(&self) -> Option<String> {
        let shown = |remedy: &Remedy| format!("`{}`", remedy.shown(self.place(), self.0.statement));
        let remedies = self.0.remedies.iter();

        let guesses = remedies.clone().filter(|remedy| remedy.purpose.is_none());
        let guesses = guesses.map(shown).join(" or ");
        let guesses = (!guesses.is_empty()).then(|| format!("did you mean {guesses}?"));
        let ways = remedies.filter_map(|remedy| {
            let purpose = remedy.purpose.as_ref()?;
            Some(format!("{purpose}, write {}", shown(remedy)))
        });

        let mut advice = chain!(self.0.help.clone(), guesses).join("; ");
        for way in ways {
            advice += match advice.chars().next_back() {
                None => "to ",
                Some('?') => " To ",
                Some(_) => "; to ",
            };
            advice += &way;
        }
        (!advice.is_empty()).then_some(advice)
    }

    /// The statements that were probably meant, the likeliest first.
    pub fn suggestions(&self) -> Vec<Suggestion> {
        let suggestion = |remedy: &Remedy| remedy.suggestion(self.place()?, self.0.statement);
        self.0.remedies.iter().filter_map(suggestion).collect()
    }

    /// Whether it comes from a command that was given `--json`.
    pub fn wants_json(&self) -> bool {
        self.0.wants_json
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The `run` statements and calls of functions that led to its place, innermost first.
    pub fn callers(&self) -> &[Place] {
        &self.0.callers
    }

    /// Says what would be right, in place of all earlier advice.
    pub fn help(mut self, help: impl Into<String>) -> Error {
        self.0.help = Some(help.into());
        self.0.remedies.clear();
        self
    }

    /// Offers the nearest of `known` to the mistaken word, or else `fallback`.
    pub fn suggest<'a>(
        self,
        word: &str,
        known: impl IntoIterator<Item = &'a str>,
        fallback: impl Into<String>,
    ) -> Error {
        match text::nearest(word, known) {
            Some(meant) => self.respelling(word, meant),
            None => self.help(fallback),
        }
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Error {
        self.0.kind = kind;
        self
    }

    /// Puts `context`, such as a file and line, before the message.
    pub fn within(mut self, context: impl fmt::Display) -> Error {
        if self.0.kind != ErrorKind::Interrupted {
            self.0.message = format!("{context}: {}", self.0.message);
        }
        self
    }

    /// Marks the line of the file that is being read, unless one is marked already.
    pub(crate) fn on_line(mut self, line: usize) -> Error {
        if self.0.in_data == DataSpot::Whole {
            self.0.in_data = DataSpot::Line(line);
        }
        self
    }

    /// Puts the file that was being read, and any line that is marked, before the message.
    pub fn in_file(mut self, name: &str) -> Error {
        match std::mem::replace(&mut self.0.in_data, DataSpot::Settled) {
            DataSpot::Whole => self.within(name),
            DataSpot::Line(line) => self.within(format_args!("{name}:{line}")),
            DataSpot::Settled => self,
        }
    }

    /// Marks it as no fault of the file that is being read.
    pub(crate) fn outside_file(mut self) -> Error {
        self.0.in_data = DataSpot::Settled;
        self
    }

    /// Marks the spot, unless a narrower one is marked already.
    pub(crate) fn at(mut self, span: Span) -> Error {
        self.0.span.get_or_insert(span);
        self
    }

    /// Gives the error its place, if the marked spot lies in this script.
    pub(crate) fn in_source(mut self, source: &Arc<Source>) -> Error {
        if let (None, Some(span)) = (&self.0.place, self.0.span.filter(|&it| source.has(it))) {
            let source = source.clone();
            self.0.place = Some(Place { source, span });
        }
        match self.0.call.take_if(|call| source.has(*call)) {
            Some(span) => self.called_from(Place {
                source: source.clone(),
                span,
            }),
            None => self,
        }
    }

    /// Marks the top-level statement, if the marked spot lies in it, and else marks it as the spot.
    pub(crate) fn in_statement(mut self, statement: Span) -> Error {
        let spot = *self.0.span.get_or_insert(statement);
        if spot.source == statement.source
            && (statement.start..=statement.end).contains(&spot.start)
        {
            self.0.statement.get_or_insert(statement);
        }
        self
    }

    /// Marks the command that failed, to which [`adding`](Self::adding) adds.
    pub(crate) fn in_command(mut self, command: Span) -> Error {
        let end = Span {
            start: command.end,
            ..command
        };
        for edit in self.0.remedies.iter_mut().flat_map(|it| &mut it.edits) {
            if let Edit::Append(words) = edit {
                *edit = Edit::Replace(end, format!(" {words}"));
            }
        }
        self.at(command)
    }

    pub(crate) fn for_json(mut self, wants_json: bool) -> Error {
        self.0.wants_json |= wants_json;
        self
    }

    pub(crate) fn has_remedy(&self) -> bool {
        !self.0.remedies.is_empty()
    }

    /// Offers the statement with other text in the place of `span`. Each call offers one more, in
    /// place of any [`help`](Self::help).
    pub(crate) fn instead(self, span: Span, replacement: impl Into<String>) -> Error {
        self.offering(Edit::Replace(span, replacement.into()))
    }

    /// Offers the statement with more words, such as an option, at the end of the failed command.
    pub(crate) fn adding(self, words: impl Into<String>) -> Error {
        self.offering(Edit::Append(words.into()))
    }

    /// As [`adding`](Self::adding), with what it is [for](Self::in_order_to).
    pub(crate) fn offer(self, words: impl Into<String>, purpose: impl Into<String>) -> Error {
        self.adding(words).in_order_to(purpose)
    }

    /// Offers the statement with another word for one that stands in the error's spot.
    pub(crate) fn respelling(self, typed: &str, meant: &str) -> Error {
        let (typed, meant) = (typed.to_owned(), meant.to_owned());
        self.offering(Edit::Respell { typed, meant })
    }

    /// Makes one more replacement a part of the last offer.
    pub(crate) fn and_instead(mut self, span: Span, replacement: impl Into<String>) -> Error {
        if let Some(remedy) = self.0.remedies.last_mut() {
            remedy.edits.push(Edit::Replace(span, replacement.into()));
        }
        self
    }

    /// Says what the last offer is for: "to PURPOSE, write ...".
    pub(crate) fn in_order_to(mut self, purpose: impl Into<String>) -> Error {
        if let Some(remedy) = self.0.remedies.last_mut() {
            remedy.purpose = Some(purpose.into());
        }
        self
    }

    /// Marks the last offer as the one that takes the words just as they were written. A session
    /// from before the error existed is opened by following it.
    pub(crate) fn literally(mut self) -> Error {
        if let Some(remedy) = self.0.remedies.last_mut() {
            remedy.is_literal = true;
        }
        self
    }

    /// The statement that was offered [`literally`](Self::literally).
    pub(crate) fn literal_suggestion(&self) -> Option<Suggestion> {
        let literal = self.0.remedies.iter().find(|remedy| remedy.is_literal)?;
        literal.suggestion(self.place()?, self.0.statement)
    }

    /// Offers, beside all other advice, the flag with which the command goes ahead as it is written.
    pub fn unless_given(mut self, flag: &str, purpose: &str) -> Error {
        self.0
            .remedies
            .push(Remedy::of(Edit::Append(format!("--{flag}"))));
        self.in_order_to(purpose).literally()
    }

    /// Takes back all advice.
    pub(crate) fn without_advice(mut self) -> Error {
        self.0.help = None;
        self.0.remedies.clear();
        self
    }

    fn offering(mut self, edit: Edit) -> Error {
        self.0.help = None;
        self.0.remedies.push(Remedy::of(edit));
        self
    }

    /// Marks the call of the function in which it happened.
    pub(crate) fn called_at(mut self, call: Span) -> Error {
        if self.0.place.is_some() {
            self.0.call = Some(call);
        }
        self
    }

    pub(crate) fn called_from(mut self, place: Place) -> Error {
        self.0.callers.push(place);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.0.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.0.message)?;
        if let Some(help) = self.advice() {
            write!(f, " ({help})")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

/// The system's words for an I/O error, without its number.
pub fn describe(cause: &io::Error) -> String {
    let words = cause.to_string();
    let end = words.find(" (os error").unwrap_or(words.len());
    words[..end].to_lowercase()
}
