//! What was probably meant, as changes to a script's text.

use std::ops::Range;

use itertools::Itertools;

use crate::base::source::{Place, Source, Span};
use crate::base::{quoting, text};

/// A statement that has a mistake, and the same statement mended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    /// The top-level statement, in the script of the error's place.
    pub span: Span,
    /// What should stand there.
    pub text: String,
}

/// One way to put a mistake right.
#[derive(Clone, Debug)]
pub(super) struct Remedy {
    pub edits: Vec<Edit>,
    /// What it would achieve, as it follows "to".
    pub purpose: Option<String>,
    /// Whether it takes the words just as they were written.
    pub is_literal: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Edit {
    /// A space at either end of the text stands for exactly one.
    Replace(Span, String),
    /// More words for a command, until it is known where that ends.
    Append(String),
    /// Another word for one that stands somewhere in the error's spot.
    Respell { typed: String, meant: String },
}

/// A longer line is not shown whole.
const LONGEST_LINE: usize = 200;

impl Remedy {
    pub fn of(edit: Edit) -> Remedy {
        Remedy {
            edits: vec![edit],
            purpose: None,
            is_literal: false,
        }
    }

    /// The mended statement. Without `statement`, that is the lines which change.
    pub fn suggestion(&self, place: &Place, statement: Option<Span>) -> Option<Suggestion> {
        let replacements = self.replacements(place)?;
        let changed = extent(&replacements)?;
        let around = statement.map_or_else(|| lines(&place.source, &changed), Span::range);
        let range = around.start.min(changed.start)..around.end.max(changed.end);
        Some(Suggestion {
            span: place.source.span(range.clone()),
            text: replaced(&place.source.text, range, &replacements),
        })
    }

    /// As much of the mended statement as is on the lines that change, or else only what is new.
    pub fn shown(&self, place: Option<&Place>, statement: Option<Span>) -> String {
        let line = place.filter(|_| !self.respells()).and_then(|place| {
            let replacements = self.replacements(place)?;
            let changed = extent(&replacements)?;
            let lines = lines(&place.source, &changed);
            let around = statement.map_or(lines.clone(), Span::range);
            let start = lines.start.max(around.start).min(changed.start);
            let end = lines.end.min(around.end).max(changed.end);
            Some(replaced(&place.source.text, start..end, &replacements))
        });

        let news = || {
            let texts = self.edits.iter().map(|edit| match edit {
                Edit::Replace(_, new) | Edit::Append(new) | Edit::Respell { meant: new, .. } => {
                    new.trim()
                }
            });
            text::excerpt(&texts.format(" ... ").to_string()).into_owned()
        };
        line.filter(|line| line.len() <= LONGEST_LINE && !line.contains('\n'))
            .unwrap_or_else(news)
    }

    fn respells(&self) -> bool {
        matches!(self.edits[..], [Edit::Respell { .. }])
    }

    /// Its edits in the order of the text, if all of them lie in the place's script.
    fn replacements(&self, place: &Place) -> Option<Vec<(Range<usize>, String)>> {
        let replacement = |edit: &Edit| match edit {
            Edit::Replace(span, new) => {
                let is_here = place.source.has(*span);
                is_here.then(|| (span.range(), new.clone()))
            }
            Edit::Append(_) => None,
            Edit::Respell { typed, meant } => respelling(place, typed, meant),
        };
        let mut replacements: Vec<_> = self.edits.iter().map(replacement).collect::<Option<_>>()?;
        replacements.sort_by_key(|(range, _)| range.start);
        Some(replacements)
    }
}

/// Where a word stands in a spot, if it stands there once, and what to write for it there.
fn respelling(place: &Place, typed: &str, meant: &str) -> Option<(Range<usize>, String)> {
    let spot = place.source.written(place.span);
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    let sides = (spot.match_indices(typed)).map(|(at, _)| (&spot[..at], &spot[at + typed.len()..]));
    let mut whole_words =
        sides.filter(|(before, after)| !before.ends_with(joins) && !after.starts_with(joins));
    let (before, _) = whole_words
        .next()
        .filter(|_| whole_words.next().is_none())?;

    let is_in_quotes = before.matches(['"', '\'']).count() % 2 == 1;
    let written = if meant.contains(char::is_whitespace) && !is_in_quotes {
        quoting::quoted(meant)
    } else {
        meant.to_owned()
    };
    let start = place.span.start + before.len();
    Some((start..start + typed.len(), written))
}

fn extent(replacements: &[(Range<usize>, String)]) -> Option<Range<usize>> {
    Some(replacements.first()?.0.start..replacements.last()?.0.end)
}

/// The whole lines that a range touches.
fn lines(source: &Source, range: &Range<usize>) -> Range<usize> {
    let (before, after) = (&source.text[..range.start], &source.text[range.end..]);
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    start..range.end + after.find('\n').unwrap_or(after.len())
}

/// A part of a script, with the replacements made in it.
fn replaced(script: &str, part: Range<usize>, replacements: &[(Range<usize>, String)]) -> String {
    let mut mended = String::new();
    let mut push = |piece: &str| {
        if mended.ends_with(' ') && piece.starts_with(' ') {
            mended.pop();
        }
        mended += piece;
    };

    let mut copied_to = part.start;
    for (range, new) in replacements {
        push(&script[copied_to..range.start.max(copied_to)]);
        push(new);
        copied_to = range.end.max(copied_to);
    }
    push(&script[copied_to..part.end.max(copied_to)]);
    mended.trim().to_owned()
}
