//! CSV and its kin: cells parted by commas, semicolons, tabs or the bars of Markdown.

use std::collections::VecDeque;

use super::claim::{Evidence, FormClaim};
use super::pairs::without_remark;
use crate::base::error::{Result, error};
use crate::base::quoting::unguarded;
use crate::input::Passage;
use crate::input::cells::{declared_delimiter, delimited, is_fence, is_table_rule};
use crate::input::table::{Cut, Grid, MarkCustom, TableReading, TableRequest};

pub fn claim(sample: Passage, delimiter: u8, request: TableRequest) -> Option<FormClaim> {
    // A quote that the sample leaves open does not undo the rows before it.
    let mut grid = Grid::default();
    _ = cut(sample, delimiter, request, &mut grid);

    let evidence = match delimiter {
        b',' => Evidence::Ordinary,
        _ => Evidence::Delimiter,
    };
    FormClaim::of_marked(&grid, evidence)
}

pub fn read(passage: Passage, delimiter: u8, request: TableRequest) -> Result<TableReading> {
    let mut grid = Grid::default();
    cut(passage, delimiter, request, &mut grid)?;

    let (form, custom) = match delimiter {
        b',' => ("CSV", MarkCustom::Point),
        b';' => ("CSV with semicolons", MarkCustom::Either),
        b'\t' => ("TSV", MarkCustom::Unknown),
        b'|' => ("a Markdown table", MarkCustom::Unknown),
        _ => ("delimited text", MarkCustom::Unknown),
    };
    Cut::new(grid, form, custom).tabulate(request)
}

fn cut(passage: Passage, delimiter: u8, request: TableRequest, grid: &mut Grid) -> Result<()> {
    let is_markdown = delimiter == b'|' && passage.sample().text.lines().any(is_table_rule);
    let mut quoted = QuotedRows::new(delimiter);
    let declarations = usize::from(declared_delimiter(passage.text).is_some());

    let mut lines = passage.lines().skip(declarations);
    while let Some((line, text)) = lines.next() {
        request.watch.poll()?;
        if is_skipped(text.trim_start(), delimiter) {
            continue;
        }

        if is_markdown {
            grid.push(line, markdown_cells(text));
        } else if text.as_bytes().contains(&b'"') {
            let Some(cells) = quoted.cells(text, &mut lines) else {
                let error = error!("a quote opens here and is never closed");
                return Err(request.origin.blame(line, error));
            };
            grid.push(line, cells.iter().map(unguarded));
        } else {
            let cells = without_remark(text).split([char::from(delimiter)]);
            grid.push(line, cells.map(unguarded));
        }
    }
    Ok(())
}

fn is_skipped(line: &str, delimiter: u8) -> bool {
    match line.strip_prefix('#') {
        // `#` alone may head a column of row numbers.
        Some(rest) => rest.trim_start_matches(' ').bytes().next() != Some(delimiter),
        None if delimiter == b'|' => is_fence(line) || line.chars().all(|c| "|-:+= ".contains(c)),
        None => is_fence(line),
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

/// Reads the rows that have quotes, reusing its buffers.
struct QuotedRows {
    delimiter: u8,
    row: Vec<u8>,
    reader: csv::Reader<VecDeque<u8>>,
    cells: csv::StringRecord,
}

impl QuotedRows {
    fn new(delimiter: u8) -> QuotedRows {
        QuotedRows {
            delimiter,
            row: Vec::new(),
            reader: delimited(VecDeque::new(), delimiter),
            cells: csv::StringRecord::new(),
        }
    }

    /// The cells of the row that starts with `first`, and takes more lines while a quote is open.
    /// There are none if it is never closed.
    fn cells<'a>(
        &mut self,
        first: &str,
        lines: &mut impl Iterator<Item = (usize, &'a str)>,
    ) -> Option<&csv::StringRecord> {
        self.row.clear();
        let mut quoting = self.append(first, QuoteState::CellStart);
        while quoting == QuoteState::Open {
            quoting = self.append(lines.next()?.1, quoting);
        }

        // A whole row of UTF-8 cannot fail to parse.
        self.reader.get_mut().extend(&self.row);
        self.reader.read_record(&mut self.cells).ok()?;
        Some(&self.cells)
    }

    /// Copies a line, less the spaces before any opening quote, which CSV does not allow for.
    fn append(&mut self, line: &str, mut state: QuoteState) -> QuoteState {
        for byte in line.bytes() {
            state = match (state, byte) {
                (QuoteState::Open, b'"') => QuoteState::JustClosed,
                (QuoteState::Open, _) => QuoteState::Open,
                (QuoteState::CellStart | QuoteState::JustClosed, b'"') => QuoteState::Open,
                _ if byte == self.delimiter => QuoteState::CellStart,
                (QuoteState::CellStart, b' ') => continue,
                _ => QuoteState::Unquoted,
            };
            self.row.push(byte);
        }
        self.row.push(b'\n');
        state
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum QuoteState {
    CellStart,
    Unquoted,
    Open,
    /// Another quote here is a doubled one.
    JustClosed,
}
