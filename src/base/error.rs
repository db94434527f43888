//! The one error type: a cause, a place, and what would be right.

use std::sync::Arc;
use std::{fmt, io};

use crate::base::source::{Place, Source, Span};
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
    /// What was probably meant at some spot, until the script is known.
    correction: Option<(Span, String)>,
    place: Option<Place>,
    /// The `run` statements that led to `place`, innermost first.
    callers: Vec<Place>,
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
            ErrorKind::Failure | ErrorKind::TooLarge => 2,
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

    /// What would be right.
    pub fn advice(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The `run` statements that led to its place, innermost first.
    pub fn callers(&self) -> &[Place] {
        &self.0.callers
    }

    /// Says what would be right.
    pub fn help(mut self, help: impl Into<String>) -> Error {
        self.0.help = Some(help.into());
        self.0.correction = None;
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
            Some(meant) => self.help(did_you_mean(meant)),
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

    /// Marks the spot, unless a narrower one is marked already.
    pub(crate) fn at(mut self, span: Span) -> Error {
        self.0.span.get_or_insert(span);
        self
    }

    /// Gives the error its place, if the marked spot lies in this script.
    pub(crate) fn in_source(mut self, source: &Arc<Source>) -> Error {
        if self.0.place.is_some() || self.0.span.is_some_and(|span| !source.has(span)) {
            return self;
        }
        if let Some(span) = self.0.span {
            self.0.place = Some(Place {
                source: source.clone(),
                span,
            });
        }
        let Some((span, text)) = self.0.correction.take().filter(|it| source.has(it.0)) else {
            return self;
        };
        self.help(corrected_line(&source.text, span, &text))
    }

    /// Offers the line that was probably meant: the one at `span`, with other text in its place.
    pub(crate) fn instead(mut self, span: Span, replacement: impl Into<String>) -> Error {
        let replacement = replacement.into();
        self = self.help(did_you_mean(&text::excerpt(replacement.trim())));
        self.0.correction = Some((span, replacement));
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
        if let Some(help) = &self.0.help {
            write!(f, " ({help})")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

fn did_you_mean(meant: &str) -> String {
    format!("did you mean `{meant}`?")
}

/// Advice that shows the line on which a span lies, with other text in the span's place. A space at
/// either end of that text stands for exactly one.
fn corrected_line(script: &str, span: Span, replacement: &str) -> String {
    const LONGEST_LINE: usize = 200;
    let before = script.get(..span.start).unwrap_or_default();
    let after = script.get(span.end..).unwrap_or_default();
    let before = before.rsplit_once('\n').map_or(before, |(_, end)| end);
    let after = after.split_once('\n').map_or(after, |(start, _)| start);
    let pieces = [before, replacement, after];
    if pieces.iter().map(|piece| piece.len()).sum::<usize>() > LONGEST_LINE {
        return did_you_mean(&text::excerpt(replacement.trim()));
    }

    let mut line = String::new();
    for piece in pieces {
        if line.ends_with(' ') && piece.starts_with(' ') {
            line.pop();
        }
        line += piece;
    }
    did_you_mean(line.trim())
}

/// The system's words for an I/O error, without its number.
pub fn describe(cause: &io::Error) -> String {
    let words = cause.to_string();
    let end = words.find(" (os error").unwrap_or(words.len());
    words[..end].to_lowercase()
}
