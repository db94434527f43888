//! Cutting lines into cells: CSV and its kin, and the tables of Markdown.

use std::ops::Range;

use csv_core::ReadRecordResult;

use super::grid::{CellKind, CellPlace, Grid, Row};
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::quoting::unguarded;
use crate::base::watch::{Unwatched, Watch};
use crate::input::Passage;
use crate::input::decode::whole_characters;
use crate::input::lines::{is_comment, is_doubtful_comment, is_fence, without_remark};

/// The delimiter of a file of one column, whose cells may have any other in them.
pub const NO_DELIMITER: u8 = 0x1f;

/// The bytes for whose cells room is made at a time.
const PARSED_AT_ONCE: usize = 1 << 12;

/// The delimiter that a first line such as Excel's `sep=;` declares.
pub fn declared(text: &str) -> Option<u8> {
    let text = text.trim_start_matches('"');
    let (label, rest) = text.split_at_checked("sep=".len())?;
    let delimiter = rest.bytes().next()?;
    let can_part_cells = matches!(delimiter, b'\t' | b' ') || delimiter.is_ascii_punctuation();
    let is_declared = label.eq_ignore_ascii_case("sep=") && can_part_cells && delimiter != b'-';
    is_declared.then_some(delimiter)
}

/// Adds the rows of a text to a grid.
pub fn split(passage: Passage, delimiter: u8, grid: &mut Grid, watch: &dyn Watch) -> Result<()> {
    let mut splitter = Splitter::new(delimiter);
    for (line, text) in passage.lines() {
        watch.poll()?;
        if let Some(row) = splitter.row(line, text)? {
            grid.push(row.line, row.typed_cells());
        }
    }
    splitter.finish()
}

/// The rows of the start of a file, as far as they can be read.
pub fn split_sample(sample: Passage, delimiter: u8) -> Grid {
    let mut grid = Grid::default();
    _ = split(sample, delimiter, &mut grid, &Unwatched);
    grid
}

/// Takes lines one at a time, and gives the rows that they make.
pub struct Splitter {
    delimiter: u8,
    parser: csv_core::Reader,
    /// The line on which the present row starts, while a quote in it is open.
    opened_on: Option<usize>,
    /// The cells of the present row end to end, without their quotes or markup, and where each ends.
    bare: Buffer<u8>,
    ends: Buffer<usize>,
    places: Vec<CellPlace>,
}

/// Room that the parser fills from its start.
#[derive(Default)]
struct Buffer<T> {
    room: Vec<T>,
    used: usize,
}

impl<T: Copy + Default> Buffer<T> {
    fn filled(&self) -> &[T] {
        &self.room[..self.used]
    }

    /// What is still free, which is at least so long.
    #[inline]
    fn free(&mut self, length: usize) -> &mut [T] {
        if self.room.len() < self.used + length {
            self.room.resize(self.used + length, T::default());
        }
        &mut self.room[self.used..]
    }

    fn extend(&mut self, values: &[T]) {
        self.free(values.len())[..values.len()].copy_from_slice(values);
        self.used += values.len();
    }
}

impl Splitter {
    pub fn new(delimiter: u8) -> Splitter {
        Splitter {
            delimiter,
            parser: csv_core::ReaderBuilder::new().delimiter(delimiter).build(),
            opened_on: None,
            bare: Buffer::default(),
            ends: Buffer::default(),
            places: Vec::new(),
        }
    }

    /// The row that this line ends, unless it ends none or a blank one.
    #[inline]
    pub fn row(&mut self, line: usize, text: &str) -> Result<Option<Row<'_>>> {
        let first_line = self.opened_on.unwrap_or(line);
        // Most lines of a long log start so, and need no closer look.
        let first = text.as_bytes().first();
        let is_usual = line > 1 && first.is_some_and(u8::is_ascii_alphanumeric);
        let start = if is_usual { text } else { text.trim_start() };
        let is_new = self.opened_on.is_none();
        if is_new && !is_usual && self.is_no_row(line, start) {
            return Ok(None);
        }

        let is_markdown = self.delimiter == b'|' && (start.starts_with('|') || !text.contains('"'));
        if is_new {
            (self.bare.used, self.ends.used) = (0, 0);
        }
        if is_new && is_markdown {
            self.take_markdown(text);
        } else if !self.take_line(line, text)? {
            return Ok(None);
        }

        let cells = whole_characters(self.bare.filled());
        self.places.clear();
        let mut from = 0;
        for &end in self.ends.filled() {
            if self.delimiter != b' ' || from < end {
                let (bytes, kind) = (trimmed(cells, from, end), CellKind::Text);
                self.places.push(CellPlace { bytes, kind });
            }
            from = end;
        }
        if is_new && !is_usual && is_doubtful_comment(start) {
            self.places[0].kind = CellKind::Hashed;
        }
        let is_blank = self.places.iter().all(|place| place.bytes.is_empty());
        Ok((!is_blank).then_some(Row {
            text: cells,
            places: &self.places,
            line: first_line,
        }))
    }

    /// Fails if a quote is still open.
    pub fn finish(self) -> Result<()> {
        self.opened_on
            .map_or(Ok(()), |line| Err(never_closed(line)))
    }

    #[inline]
    fn is_no_row(&self, line: usize, text: &str) -> bool {
        if is_comment(text) {
            // `#` alone may head a column of row numbers.
            return text[1..].trim_start_matches(' ').bytes().next() != Some(self.delimiter);
        }
        let is_rule = self.delimiter == b'|' && text.chars().all(|c| "|-:+= ".contains(c));
        let is_declaration = line == 1 && declared(text).is_some();
        text.is_empty() || is_rule || is_declaration || is_fence(text) || text.starts_with("// ")
    }

    /// Parses a line, and says whether that ends the row.
    #[inline]
    fn take_line(&mut self, line: usize, mut text: &str) -> Result<bool> {
        let first_line = *self.opened_on.get_or_insert(line);
        if first_line < line && !self.may_continue_quote(text) {
            return Err(never_closed(first_line));
        }
        let has_marks = memchr::memchr2(b'"', b'#', text.as_bytes()).is_some();
        if has_marks && first_line == line && !text.contains('"') {
            text = without_remark(text);
        }

        // CSV does not allow for spaces before an opening quote.
        while has_marks
            && self.delimiter != b' '
            && let Some(quote) = text.find(" \"")
        {
            let (before, rest) = text.split_at(quote + 1);
            let (cells, spaces) = before.split_at(before.trim_end_matches(' ').len());
            self.parse(cells);
            if self.ends.filled().last().unwrap_or(&0) < &self.bare.used {
                self.parse(spaces);
            }
            text = rest;
        }
        self.parse(text);
        self.parse("\n");

        if self.opened_on.is_some() && self.bare.used > limits::TOKEN_BYTES {
            let error = limits::exceeded_bytes("this row", limits::TOKEN_BYTES);
            let error = error.help("look for a quote that is never closed");
            return Err(error.on_line(first_line));
        }
        Ok(self.opened_on.is_none())
    }

    #[inline]
    fn parse(&mut self, text: &str) {
        for part in text.as_bytes().chunks(PARSED_AT_ONCE) {
            let room = part.len() + 1;
            let (bare, ends) = (self.bare.free(room), self.ends.free(room));
            let (result, _, written, ended) = self.parser.read_record(part, bare, ends);
            self.bare.used += written;
            self.ends.used += ended;
            self.opened_on
                .take_if(|_| result == ReadRecordResult::Record);
        }
    }

    /// The parser accepts any text. A quote that has more after it opens a cell, and closes none.
    fn may_continue_quote(&self, text: &str) -> bool {
        let undoubled = text.replace("\"\"", "");
        let (_, after) = undoubled.split_once('"').unwrap_or_default();
        let next = after.bytes().find(|&it| it != b' ' || it == self.delimiter);
        next.is_none_or(|next| next == self.delimiter)
    }

    /// Takes the cells of a Markdown row, in which `\|` is a bar, as they are shown.
    fn take_markdown(&mut self, row: &str) {
        // A text holds no NUL, so one can stand in for an escaped bar.
        for cell in row.replace("\\|", "\0").split('|') {
            let shown = as_shown(cell.trim()).replace('\0', "|");
            self.bare.extend(shown.as_bytes());
            self.ends.extend(&[self.bare.used]);
        }
    }
}

fn never_closed(line: usize) -> Error {
    error!("a quote opens here and is never closed").on_line(line)
}

/// The place of a cell without its spaces, and without the mark that keeps it from being a formula.
#[inline]
fn trimmed(text: &str, start: usize, end: usize) -> Range<u32> {
    let is_inner = |byte: &u8| (b'('..0x80).contains(byte);
    let bytes = &text.as_bytes()[start..end];
    if bytes.first().is_some_and(is_inner) && bytes.last().is_some_and(is_inner) {
        return start as u32..end as u32;
    }
    let cell = unguarded(text[start..end].trim());
    let start = cell.as_ptr().addr() - text.as_ptr().addr();
    start as u32..(start + cell.len()) as u32
}

/// A cell without the emphasis, the quotes or the link that is round all of it.
fn as_shown(cell: &str) -> &str {
    const MOST_LAYERS: usize = 8;

    let layers = std::iter::successors(Some(cell), |&cell| inside_markup(cell));
    layers.take(MOST_LAYERS + 1).last().unwrap_or(cell)
}

/// What is inside a cell's outermost markup, if it has any round some words.
fn inside_markup(cell: &str) -> Option<&str> {
    let inside = |mark: &&str| cell.strip_prefix(mark)?.strip_suffix(mark);
    let emphasized = ["**", "*", "`", "\""].iter().find_map(inside);
    let linked = || {
        let link = cell.strip_prefix('[')?.strip_suffix(')')?;
        link.split_once("](").map(|(label, _)| label)
    };

    let text = emphasized.or_else(linked)?;
    (text.contains(char::is_alphanumeric) && !text.starts_with("***")).then_some(text)
}
