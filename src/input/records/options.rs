//! What the user has said about a file, whatever it is read for.

use std::ops::RangeInclusive;

use encoding_rs::Encoding;
use itertools::Itertools;

use crate::base::error::{Error, Result, error};
use crate::base::text;
use crate::input::lines::is_digits;

/// The runs of lines that one suggestion lists.
const MOST_OFFERED: usize = 20;

#[derive(Clone, Default)]
pub struct FileOptions {
    pub encoding: Option<&'static Encoding>,
    /// A workbook's sheet, by name or from 1.
    pub sheet: Option<String>,
    pub header: Option<Headed>,
    /// The lines that are left out.
    pub skip: LineSet,
    /// The lines that are data, though they look like a comment, a total or an error.
    pub take: LineSet,
    /// What a row must have in order to be read.
    pub only: Vec<Condition>,
}

impl FileOptions {
    /// The columns that the conditions name.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.only.iter().map(|condition| &*condition.column)
    }

    /// The error for conditions that no row meets.
    pub fn none_match(&self) -> Error {
        let written = |it: &Condition| format!("`{}={}`", it.column, it.value);
        let conditions = text::listed(self.only.iter().map(written), "and");
        error!("no row has {conditions}")
    }
}

/// Whether a table has a header.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Headed {
    Yes,
    No,
}

/// A column, and a value that it may have.
#[derive(Clone)]
pub struct Condition {
    pub column: String,
    pub value: String,
}

/// Lines of a text, or rows of a sheet.
#[derive(Clone, Default)]
pub struct LineSet(Vec<RangeInclusive<usize>>);

impl LineSet {
    /// Adds the lines of `5`, `5-9`, `2,5-9` or `all`.
    pub fn add(&mut self, written: &str) -> Result<()> {
        let range = |part: &str| {
            if part == "all" {
                return Some(1..=usize::MAX);
            }
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            Some(first.parse().ok()?..=last.parse().ok()?).filter(|lines| !lines.is_empty())
        };
        for part in written.split(',') {
            self.0.push(range(part).ok_or_else(|| {
                let part = text::excerpt(part);
                error!("`{part}` is not a line's number").help("write lines as 5, 5-9 or 2,5-9")
            })?);
        }
        Ok(())
    }

    #[inline]
    pub fn contains(&self, line: usize) -> bool {
        self.0.iter().any(|lines| lines.contains(&line))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A text in which these lines are empty comments, so that the others keep their numbers.
    pub fn commented_out(&self, text: String) -> String {
        if self.is_empty() {
            return text;
        }
        let lines = (1..).zip(text.split_inclusive('\n'));
        lines
            .map(|(line, text)| if self.contains(line) { "#\n" } else { text })
            .collect()
    }
}

/// Offers to leave out the lines that an error is about, which are in order.
pub fn skippable(error: Error, lines: impl IntoIterator<Item = usize>) -> Error {
    let mut runs: Vec<[usize; 2]> = Vec::new();
    for line in lines {
        match runs.last_mut() {
            Some([_, last]) if line <= *last + 1 => *last = line,
            _ => runs.push([line, line]),
        }
    }
    let written = runs.iter().map(|ends| ends.iter().dedup().join("-"));
    let lines = written.take(MOST_OFFERED).join(",");
    let what = if is_digits(&lines) {
        "it"
    } else {
        "such lines"
    };
    error.offer(format!("--skip {lines}"), format!("leave {what} out"))
}
