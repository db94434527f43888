//! Cutting lines into cells: CSV and its kin, and the tables of Markdown.

use std::collections::VecDeque;

use super::grid::{Cell, CellKind, Grid};
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::quoting::unguarded;
use crate::input::lines::{is_comment, is_doubtful_comment, is_fence, without_remark};
use crate::input::{Origin, Passage};

/// The delimiter of a file of one column, whose cells may have any other in them.
pub const NO_DELIMITER: u8 = 0x1f;

/// The delimiter that a first line such as Excel's `sep=;` declares.
pub fn declared(text: &str) -> Option<u8> {
    let text = text.trim_start_matches('"');
    let (label, rest) = text.split_at_checked("sep=".len())?;
    let delimiter = rest.bytes().next()?;
    let can_part_cells = matches!(delimiter, b'\t' | b' ') || delimiter.is_ascii_punctuation();
    let is_declared = label.eq_ignore_ascii_case("sep=") && can_part_cells && delimiter != b'-';
    is_declared.then_some(delimiter)
}

/// The rows of the start of a file, as far as they can be read.
pub fn split_sample(sample: Passage, delimiter: u8) -> Grid {
    let mut grid = Grid::default();
    let mut splitter = Splitter::new(delimiter, Origin::Typed);
    _ = (sample.lines()).try_for_each(|(line, text)| splitter.push(line, text, &mut grid));
    grid
}

/// Takes lines one at a time, and gives the rows that they make.
pub struct Splitter<'a> {
    delimiter: u8,
    origin: Origin<'a>,
    /// The line on which the present row starts, while a quote in it is open.
    opened_on: Option<usize>,
    /// Holds the row that has quotes until it is whole.
    reader: csv::Reader<VecDeque<u8>>,
    cells: csv::StringRecord,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum QuoteState {
    CellStart,
    Unquoted,
    Open,
    /// Another quote here is a doubled one.
    JustClosed,
}

impl<'a> Splitter<'a> {
    pub fn new(delimiter: u8, origin: Origin<'a>) -> Splitter<'a> {
        let mut builder = csv::ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter);
        Splitter {
            delimiter,
            origin,
            opened_on: None,
            reader: builder.from_reader(VecDeque::new()),
            cells: csv::StringRecord::new(),
        }
    }

    /// Adds to a grid the row that this line ends, if it ends one.
    pub fn push(&mut self, line: usize, text: &str, grid: &mut Grid) -> Result<()> {
        let start = text.trim_start();
        if self.opened_on.is_none() && self.is_no_row(line, start) {
            return Ok(());
        }

        let delimiter = self.delimiter;
        let is_markdown = delimiter == b'|' && (start.starts_with('|') || !text.contains('"'));
        let mut kind = CellKind::Text;
        if self.opened_on.is_none() && is_doubtful_comment(start) {
            kind = CellKind::Hashed;
        }
        let typed = |text| Cell {
            text: unguarded(text),
            kind: std::mem::take(&mut kind),
        };
        let is_cell = |text: &&str| delimiter != b' ' || !text.is_empty();

        if self.opened_on.is_none() && is_markdown {
            let cells = markdown_cells(text);
            grid.push_typed(line, cells.iter().map(String::as_str).map(typed));
        } else if self.opened_on.is_none() && !text.as_bytes().contains(&b'"') {
            let cells = without_remark(text).split([char::from(delimiter)]);
            grid.push_typed(line, cells.filter(is_cell).map(typed));
        } else if let Some(first_line) = self.take_quoted(line, text)? {
            grid.push_typed(first_line, self.cells.iter().filter(is_cell).map(typed));
        }
        Ok(())
    }

    /// Fails if a quote is still open.
    pub fn finish(self) -> Result<()> {
        self.opened_on
            .map_or(Ok(()), |line| Err(self.never_closed(line)))
    }

    fn is_no_row(&self, line: usize, text: &str) -> bool {
        if is_comment(text) {
            // `#` alone may head a column of row numbers.
            return text[1..].trim_start_matches(' ').bytes().next() != Some(self.delimiter);
        }
        let is_rule = self.delimiter == b'|' && text.chars().all(|c| "|-:+= ".contains(c));
        let is_declaration = line == 1 && declared(text).is_some();
        is_rule || is_declaration || is_fence(text) || text.starts_with("// ")
    }

    /// Takes a line of a row that has quotes. If that ends the row, cuts it into cells and gives
    /// its first line.
    ///
    /// The `csv` crate accepts any text. So this finds where the row ends, and drops the spaces
    /// before an opening quote, which CSV does not allow for.
    fn take_quoted(&mut self, line: usize, text: &str) -> Result<Option<usize>> {
        use QuoteState::*;

        let first_line = self.opened_on.unwrap_or(line);
        let mut state = self.opened_on.map_or(CellStart, |_| Open);
        for byte in text.bytes() {
            state = match (state, byte) {
                (Open, b'"') => JustClosed,
                (Open, _) | (CellStart | JustClosed, b'"') => Open,
                _ if byte == self.delimiter => CellStart,
                (CellStart | JustClosed, b' ') if state == CellStart || line > first_line => {
                    continue;
                }
                // That quote opened a cell of this line, and closed none.
                (JustClosed, _) if line > first_line => return Err(self.never_closed(first_line)),
                _ => Unquoted,
            };
            self.reader.get_mut().push_back(byte);
        }
        self.reader.get_mut().push_back(b'\n');

        self.opened_on = (state == Open).then_some(first_line);
        if state != Open {
            // A whole row of UTF-8 cannot fail to parse.
            return Ok(self
                .reader
                .read_record(&mut self.cells)
                .ok()
                .map(|_| first_line));
        }
        if self.reader.get_ref().len() > limits::TOKEN_BYTES {
            let error = limits::exceeded_bytes("this row", limits::TOKEN_BYTES);
            let error = error.help("look for a quote that is never closed");
            return Err(self.origin.blame(first_line, error));
        }
        Ok(None)
    }

    fn never_closed(&self, line: usize) -> Error {
        self.origin
            .blame(line, error!("a quote opens here and is never closed"))
    }
}

/// The cells of a Markdown row, in which `\|` is a bar, as they are shown.
fn markdown_cells(row: &str) -> Vec<String> {
    // A text holds no NUL, so one can stand in for an escaped bar.
    let row = row.replace("\\|", "\0");
    row.split('|')
        .map(|cell| as_shown(cell.trim()).replace('\0', "|"))
        .collect()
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
