//! Text tagged by what it means. Only the renderer knows the colours.

use std::ops::Range;

use textwrap::WordSeparator;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::UnicodeWidthStr;

use crate::base::names::{Names, TETROMINOES};
use crate::base::text;

/// What some text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Ordinary text.
    Plain,
    /// A heading, or the answer itself.
    Strong,
    /// What may be passed over.
    Faint,
    /// An answer of yes.
    Yes,
    /// An answer of no, or a mistake.
    No,
    /// A command or keyword.
    Command,
    /// An option.
    Option,
    /// Text in quotes.
    Quotation,
    /// A reference.
    Variable,
    /// A bar of a chart.
    Bar,
    /// A tetromino, by its capital letter.
    Piece(char),
}

impl Style {
    /// Text in this style.
    pub fn of(self, text: impl Into<String>) -> StyledText {
        StyledText {
            style: self,
            text: text.into(),
        }
    }

    /// The style of an item's name.
    pub fn item(name: &str, names: &Names) -> Style {
        let all_are_tetrominoes = names.count() <= TETROMINOES.len()
            && names.iter().all(|name| tetromino(name).is_some());
        match tetromino(name) {
            Some(letter) if all_are_tetrominoes => Style::Piece(letter),
            _ => Style::Plain,
        }
    }
}

/// The capital letter of the tetromino that a name stands for, in either case.
fn tetromino(name: &str) -> Option<char> {
    let letter = name.parse::<char>().ok()?.to_ascii_uppercase();
    TETROMINOES.contains(letter).then_some(letter)
}

/// Text in one style. It may be a user's, with any characters in it.
#[derive(Clone, Debug)]
pub struct StyledText {
    /// What it is.
    pub style: Style,
    /// What it says.
    pub text: String,
}

/// Styled texts side by side.
#[derive(Clone, Debug, Default)]
pub struct Line(pub Vec<StyledText>);

/// Builds a [`Line`] from styled texts, strings and other lines.
macro_rules! line {
    ($($part:expr),* $(,)?) => { $crate::output::report::Line::default()$(.then($part))* };
}
pub(crate) use line;

impl Line {
    /// What stands for the rows of a list that are not shown.
    pub fn rows_left_out(count: usize) -> Line {
        let rest = format!("... and {} more", text::grouped(count));
        Style::Faint.of(rest).into()
    }

    /// The line with more at its end.
    pub fn then(mut self, more: impl Into<Line>) -> Line {
        self.0.extend(more.into().0);
        self
    }

    /// The text without its styles.
    pub fn plain(&self) -> String {
        self.0.iter().map(|piece| piece.text.as_str()).collect()
    }

    /// Breaks it between words into lines narrower than `width`, as far as its words allow. Later
    /// lines start under the text after the first gap of two spaces, or else under the first word.
    pub fn wrapped(&self, width: usize) -> Vec<Line> {
        let text = self.plain();
        let body = text.trim_start();
        let after_gap = body.split_once("  ");
        let body = after_gap.map_or(body, |(_, rest)| rest.trim_start());
        let label = &text[..text.len() - body.len()];
        let indent = label.width().min(width / 2);

        // A label that fits the indent is never parted from the word after it.
        let label = if label.width() == indent { label } else { "" };
        let words: Vec<_> = WordSeparator::AsciiSpace
            .find_words(&text[label.len()..])
            .collect();
        let widths = [label.width(), indent].map(|used| width as f64 - used as f64 - 1.0);

        let mut lines = Vec::new();
        let (mut start, mut end) = (0, label.len());
        for row in wrap_first_fit(&words, &widths) {
            let lengths = row.iter().map(|word| word.len() + word.whitespace.len());
            end += lengths.sum::<usize>();
            let margin = if start == 0 { 0 } else { indent };
            let spaces = row.last().map_or(0, |word| word.whitespace.len());
            lines.push(line![" ".repeat(margin), self.slice(start..end - spaces)]);
            start = end;
        }
        lines
    }

    /// A range of the bytes of its text, in their styles.
    fn slice(&self, bytes: Range<usize>) -> Line {
        let mut offset = 0;
        let pieces = self.0.iter().filter_map(|StyledText { style, text }| {
            let [start, end] =
                [bytes.start, bytes.end].map(|byte| byte.saturating_sub(offset).min(text.len()));
            offset += text.len();
            (start < end).then(|| style.of(&text[start..end]))
        });
        Line(pieces.collect())
    }
}

impl From<StyledText> for Line {
    fn from(piece: StyledText) -> Line {
        Line(vec![piece])
    }
}

impl From<String> for Line {
    fn from(text: String) -> Line {
        Style::Plain.of(text).into()
    }
}

impl From<&str> for Line {
    fn from(text: &str) -> Line {
        text.to_owned().into()
    }
}
