//! The text of a script, and places in it.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::text;

/// What tells one script from every other. The default is that of none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SourceId(u64);

/// A part of a script, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The script.
    pub source: SourceId,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Span) -> Span {
        Span {
            end: last.end,
            ..self
        }
    }

    /// The span as an index into the text.
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

/// A script, or the part of one that has arrived.
#[derive(Debug)]
pub struct Source {
    id: SourceId,
    /// What errors call it: a path, or a name such as `<prompt>`.
    pub name: String,
    /// The script, with LF line ends.
    pub text: String,
    /// The number of the line on which `text` starts.
    pub first_line: usize,
}

impl Source {
    /// A whole script.
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Source> {
        Source::starting_at(1, name, text)
    }

    /// The part of a script that starts on `first_line`.
    pub fn starting_at(first_line: usize, name: impl Into<String>, text: &str) -> Arc<Source> {
        Arc::new(Source {
            name: name.into(),
            first_line,
            ..Source::verbatim(&text::unix_lines(text))
        })
    }

    /// Exactly this text, with no name, so that its spans index the caller's own copy.
    pub fn verbatim(text: &str) -> Source {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Source {
            id: SourceId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            name: String::new(),
            text: text.to_owned(),
            first_line: 1,
        }
    }

    /// The span of some of its bytes.
    pub fn span(&self, Range { start, end }: Range<usize>) -> Span {
        Span {
            source: self.id,
            start,
            end,
        }
    }

    /// Whether a span is a part of this script.
    pub fn has(&self, span: Span) -> bool {
        span.source == self.id
    }

    /// The text of a span, which is empty if that lies in another script.
    pub fn written(&self, span: Span) -> &str {
        if self.has(span) {
            &self.text[span.range()]
        } else {
            ""
        }
    }
}

/// A span together with its script.
#[derive(Clone, Debug)]
pub struct Place {
    /// The script.
    pub source: Arc<Source>,
    /// The spot in it.
    pub span: Span,
}

impl Place {
    /// The number of the line on which the span starts.
    pub fn line(&self) -> usize {
        let before = &self.source.text[..self.span.start];
        self.source.first_line + before.matches('\n').count()
    }

    /// The line on which the span starts.
    pub fn line_span(&self) -> Span {
        let (before, after) = self.source.text.split_at(self.span.start);
        Span {
            start: before.rfind('\n').map_or(0, |end| end + 1),
            end: before.len() + after.find('\n').unwrap_or(after.len()),
            ..self.span
        }
    }

    /// The character of its line at which the span starts, from 1.
    pub fn column(&self) -> usize {
        let before = &self.source.text[self.line_span().start..self.span.start];
        before.chars().count() + 1
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.source.name, self.line(), self.column())
    }
}
