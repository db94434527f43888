//! Where the words are in the lines of a list.

use std::borrow::Cow;

use crate::base::quoting::unguarded;
use crate::base::text;
use crate::input::cells::{
    declared_delimiter, inside_quotes, is_fence, is_headed, is_heading, is_table_rule,
    without_list_mark,
};
use crate::input::{Origin, Passage, Warn};

/// The lines by which a layout is told, and those of them that may stand above the words.
const SAMPLE: usize = 20;
const PREAMBLE: usize = 5;

pub struct WordLayout {
    /// The first line that may have a word.
    first_line: usize,
    column: Option<WordColumn>,
}

#[derive(Clone, Copy)]
struct WordColumn {
    delimiter: char,
    index: usize,
}

impl WordLayout {
    /// The layout of a list that starts with `sample`. `is_table` is whether its file is known to
    /// be one, so that even a single column may have a heading.
    pub fn of(sample: Passage, is_table: bool, origin: Origin, warn: Warn) -> WordLayout {
        let declarations = usize::from(declared_delimiter(sample.text).is_some());
        let has_cells =
            |text: &str| !is_table_rule(text) && !text.trim_matches([',', ';']).is_empty();
        let content = sample.content().skip(declarations);
        let content = content.filter(|(_, text)| has_cells(text));
        let lines: Vec<(usize, &str)> = content.take(SAMPLE).collect();
        let rows: Vec<&str> = lines.iter().map(|&(_, text)| text).collect();

        let table = ['\t', ';', '|', ','].into_iter().find_map(|delimiter| {
            headed_column(&rows, delimiter).or_else(|| column_beside_numbers(&rows, delimiter))
        });
        let is_lone_heading = |row: &&str| is_heading(row.trim_matches(['"', ',', ';']));
        let above_words = match table {
            Some((_, above)) => above,
            None => {
                usize::from(is_table && rows.len() > 1 && rows.first().is_some_and(is_lone_heading))
            }
        };

        // `word` is the heading that tetro itself writes.
        let skipped = &lines[..above_words];
        for &(line, text) in skipped.iter().filter(|(_, text)| *text != "word") {
            let heading = text::excerpt(text);
            let remark = format!("`{heading}` is taken as a heading, not as a word");
            warn(origin.remark(line, remark));
        }
        if let [(line, only)] = lines[..]
            && only.trim_end_matches(',').contains(',')
        {
            let remark =
                "this line is one phrase, commas and all; put each word on a line of its own";
            warn(origin.remark(line, remark));
        }

        let last_skipped = skipped.last().map_or(declarations, |&(line, _)| line);
        WordLayout {
            first_line: last_skipped + 1,
            column: table.map(|(column, _)| column),
        }
    }

    /// The word or phrase on a line, if it has one.
    #[inline]
    pub fn word<'a>(&self, line: usize, text: &'a str) -> Option<Cow<'a, str>> {
        if line < self.first_line {
            return None;
        }
        match self.column {
            None => bare_word(text),
            Some(_) if text.trim_start().starts_with('#') || is_table_rule(text) => None,
            Some(WordColumn { delimiter, index }) => {
                bare_word(cells(text, delimiter).nth(index).unwrap_or(text))
            }
        }
    }
}

/// A row's cells, quotes and all.
fn cells(row: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut in_quotes = false;
    row.split(move |c| {
        in_quotes ^= c == '"';
        c == delimiter && !in_quotes
    })
}

pub fn heads_words(cell: &str) -> bool {
    is_headed("word phrase name", cell)
}

fn is_figure(cell: &str) -> bool {
    let digits = cell.trim().trim_matches(['"', '%']).replace(',', "");
    digits.parse::<f64>().is_ok_and(f64::is_finite)
}

/// The column headed `word` in a table of several, and the number of rows down to its header.
fn headed_column(rows: &[&str], delimiter: char) -> Option<(WordColumn, usize)> {
    let mut preamble = rows.iter().take(PREAMBLE).enumerate();
    preamble.find_map(|(place, row)| {
        let headings = cells(row, delimiter).map(|cell| cell.trim().trim_matches('"'));
        let headings: Vec<&str> = headings.collect();
        let index = headings.iter().position(|cell| heads_words(cell))?;

        let below = &rows[place + 1..];
        let is_as_wide = |row: &&str| cells(row, delimiter).count() == headings.len();
        let is_header = headings.len() > 1 && !headings.iter().copied().any(is_figure);
        let column = WordColumn { delimiter, index };
        (is_header && !below.is_empty() && below.iter().all(is_as_wide))
            .then_some((column, place + 1))
    })
}

/// The one column that is not numbers, if the rows are a word beside an index or a count; and the
/// number of rows above the first such.
fn column_beside_numbers(rows: &[&str], delimiter: char) -> Option<(WordColumn, usize)> {
    let has_figure = |row: &&str| cells(row, delimiter).any(is_figure);
    let word_index = |row: &&str| {
        let is_word = |(_, cell): &(usize, &str)| !cell.trim().is_empty() && !is_figure(cell);
        let mut words = cells(row, delimiter).enumerate().filter(is_word);
        let (index, _) = words.next()?;
        (words.next().is_none() && has_figure(row)).then_some(index)
    };

    let mut preamble = rows.iter().take(PREAMBLE);
    let above = preamble.position(|row| word_index(row).is_some())?;
    let index = word_index(&rows[above])?;
    let is_table = rows.len() > 1 && above <= (rows.len() - above).max(1);
    let all_agree = rows[above..].iter().all(|it| word_index(it) == Some(index));
    (is_table && all_agree).then_some((WordColumn { delimiter, index }, above))
}

/// A line without its stray spaces and its bullet, and without the quotes and empty cells that a
/// spreadsheet adds.
#[inline]
fn bare_word(line: &str) -> Option<Cow<'_, str>> {
    if let [first, .., last] = line.as_bytes()
        && first.is_ascii_alphabetic() & last.is_ascii_alphabetic()
    {
        return Some(line.into());
    }

    let is_padding = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    let line = without_list_mark(line.trim_start()).trim_end_matches(is_padding);
    if line.starts_with('#') || is_fence(line) {
        return None;
    }

    let word = match inside_quotes(line) {
        Some(quoted) => unguarded(quoted.trim()).replace("\"\"", "\"").into(),
        None => Cow::from(unguarded(line)),
    };
    (!word.is_empty()).then_some(word)
}
