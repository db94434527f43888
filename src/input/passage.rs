//! Part of a file that knows which lines it is.

use std::ops::Range;

use super::lines::{count_lines, is_content};

/// Some lines of a text with LF line ends.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub first_line: usize,
}

impl<'a> Passage<'a> {
    pub fn whole(text: &'a str) -> Passage<'a> {
        Passage {
            text,
            first_line: 1,
        }
    }

    /// Every line as it is written, with its number.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        (self.first_line..).zip(self.text.lines())
    }

    /// The lines that are neither blank, comments nor Markdown fences, trimmed.
    pub fn content(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        let trimmed = self.lines().map(|(line, text)| (line, text.trim()));
        trimmed.filter(|(_, text)| is_content(text))
    }

    /// Where a slice of its text starts in that text.
    fn place_of(self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The rest of it, from where a slice of its text starts.
    pub fn starting_at(self, part: &str) -> Passage<'a> {
        let (before, text) = self.text.split_at(self.place_of(part));
        let first_line = self.first_line + count_lines(before.as_bytes());
        Passage { text, first_line }
    }

    /// Those of its lines that have these numbers.
    pub fn part(self, lines: &Range<usize>) -> Passage<'a> {
        let start_of = |line| {
            let lines = self.text.split_inclusive('\n').take(line - self.first_line);
            lines.map(str::len).sum::<usize>()
        };
        Passage {
            text: &self.text[start_of(lines.start)..start_of(lines.end)],
            first_line: lines.start,
        }
    }

    /// As much of its start as is needed to tell what form it is in.
    pub fn sample(self) -> Passage<'a> {
        const LINES: usize = 200;
        const BYTES: usize = 1 << 20;

        let Some((_, first)) = self.content().next() else {
            return self;
        };
        let unwanted = self.content().nth(LINES);
        let end = unwanted.map_or(self.text.len(), |(_, text)| self.place_of(text));
        let end = end.min(self.place_of(first) + BYTES);
        let end = self.text.floor_char_boundary(end);
        let text = &self.text[..end];
        Passage { text, ..self }
    }
}
