//! Lists of words and phrases: one a line, a column of a table, or an array in JSON or its kin.

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};

use itertools::Itertools;

use super::decode::Capacity;
use super::lines::{inside_quotes, is_content, is_doubtful_comment, without_list_mark};
use super::records::delimited::{self, NO_DELIMITER};
use super::records::headings::is_headed;
use super::records::tree::{self, NodeKind, Tree, TreeNode, TreeNotation};
use super::records::{CellKind, Content, FileContext, Grid, Header, Row, skippable};
use super::{Passage, foreign};
use crate::base::error::{Result, error};
use crate::base::quoting::unguarded;
use crate::base::text;

/// The built-in English list. `data/README.md` says how it is made.
const ENGLISH: &str = include_str!("../../data/words.txt");
const HEADINGS: &str = "word phrase name";

/// The words of the built-in English list, in order.
pub fn english() -> impl Iterator<Item = &'static str> {
    ENGLISH.lines()
}

/// Gives `visit` each entry of a list in turn, none of them blank. Lines and tables stream.
pub fn stream(
    content: Content,
    file: FileContext,
    visit: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let Content::Text(text) = content else {
        return read_rows(content, file, visit);
    };
    foreign::refuse(text.start())?;
    if TreeNotation::of(Passage::whole(text.start()), file.name).is_none() {
        return read_rows(Content::Text(text), file, visit);
    }

    let whole = text.whole(Capacity::ITEMS, file)?;
    match tree::recognize(Passage::whole(&whole), file)? {
        Some((_, ref tree)) if let Some(words) = words_of_tree(tree) => words
            .into_iter()
            .filter(|word| !word.trim().is_empty())
            .try_for_each(visit),
        Some((TreeNotation::Json, _)) => {
            let error = error!("this JSON is not a list of words");
            Err(error.help(r#"write ["batch", "jest"]"#))
        }
        // Plain lines may happen to parse as YAML or TOML.
        _ => read_rows(Content::of_text(whole.as_bytes(), None)?, file, visit),
    }
}

/// Where the words of a file are.
struct WordLayout {
    columns: Range<usize>,
    /// The last line that has none.
    top: usize,
}

impl WordLayout {
    fn column(column: usize, top: usize) -> WordLayout {
        let columns = column..column + 1;
        WordLayout { columns, top }
    }
}

fn read_rows(
    content: Content,
    file: FileContext,
    mut visit: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let layouts = content
        .samples(b"\t;|,", file)
        .into_iter()
        .map(|(delimiter, mut grid)| {
            grid.retain(|row| !row.has(CellKind::Hashed));
            Ok(layout(&grid, delimiter, &content, file)?.map(|layout| (delimiter, layout)))
        });
    let found: Option<Result<_>> = layouts.filter_map(Result::transpose).next();
    let plain = (NO_DELIMITER, WordLayout::column(0, 0));
    let (delimiter, WordLayout { columns, top }) = found.unwrap_or(Ok(plain))?;

    match content {
        Content::Text(text) if delimiter == NO_DELIMITER => {
            let top = top.max(delimited::declared(text.start()).map_or(0, |_| 1));
            let read = text.each_line(file, |line, text| {
                if is_doubtful_comment(text.trim_start()) {
                    file.check_hashed(line, text.trim())?;
                }
                if let Some(word) = bare_word(text).filter(|_| line > top) {
                    visit(&word)?;
                }
                Ok(ControlFlow::Continue(()))
            });
            read.map(drop)
        }
        content => content.each_row(delimiter, file, |row| {
            if row.has(CellKind::Hashed) {
                file.check_hashed(row.line, row.cell(0))?;
            }
            let cells = row.typed_cells().take(columns.end).skip(columns.start);
            for cell in cells.filter(|cell| row.line > top && !cell.text.is_empty()) {
                match cell.fault() {
                    Some(fault) => return Err(fault.on_line(row.line)),
                    None => visit(cell.text)?,
                }
            }
            Ok(ControlFlow::Continue(()))
        }),
    }
}

/// Where the words are in rows that start so, if this delimiter shows it.
fn layout(
    grid: &Grid,
    delimiter: u8,
    content: &Content,
    file: FileContext,
) -> Result<Option<WordLayout>> {
    let Some(first) = grid.rows().next() else {
        return Ok(None);
    };
    let is_sheet = matches!(content, Content::Sheet(_));
    if grid.rows().all(|row| row.filled() == 1) {
        // In a plain list, `name` is a word like any other.
        let is_table = is_sheet || file.ends_with(".csv") || file.ends_with(".tsv");
        let mut top = 0;
        if is_table || file.options.header.is_some() {
            top = Header::of_list(grid, HEADINGS, file)?.line;
        }
        let is_found = top > 0 || delimiter == NO_DELIMITER;
        return Ok(is_found.then(|| WordLayout::column(first.width() - 1, top)));
    }

    let is_cut_off = matches!(content, Content::Text(text) if !text.is_short());
    if grid.height() == 1 && !is_cut_off && !first.cells().any(is_figure) {
        let columns = 0..first.written();
        return Ok(Some(WordLayout { columns, top: 0 }));
    }
    let layout = word_column(grid, file)?;
    if layout.is_none() && is_sheet {
        let error = error!("several columns could hold the words").help("head one of them `word`");
        return Err(error.on_line(first.line));
    }
    Ok(layout)
}

/// The column that is headed `word`, or else the only one that is not numbers.
fn word_column(grid: &Grid, file: FileContext) -> Result<Option<WordLayout>> {
    let has_figure = |row: Row| row.filled() > 1 && row.cells().any(is_figure);
    let titles = grid.rows().position(has_figure).unwrap_or(0);
    let wide = grid.rows().take(titles).filter(|row| row.filled() > 1);
    let above = wide.flat_map(Row::cells);
    let heading = above.filter(|cell| is_headed("word phrase", cell));
    let header = Header::find(grid, heading, file, has_figure);
    let start = if header.exists() { header.body } else { titles };
    let body = || grid.rows().skip(start);

    let lone_word = |row: Row| {
        let words = row.cells().positions(|it| !it.is_empty() && !is_figure(it));
        words.exactly_one().ok().filter(|_| has_figure(row))
    };
    let headed = header.headings().position(|it| is_headed(HEADINGS, it));
    let headed = headed.filter(|_| body().all(|row| Some(row.written()) == header.width));
    let beside_numbers = body().map(lone_word).all_equal_value().ok().flatten();
    let Some(column) = headed.or(beside_numbers.filter(|_| titles <= body().len())) else {
        return Ok(None);
    };

    header.check()?;
    if !header.exists() && titles > Header::titles(grid, has_figure) {
        let title = text::excerpt(grid.row(0).first_filled());
        let error = error!("`{title}` may be a title or a word");
        let error = skippable(error, grid.rows().take(titles).map(|row| row.line));
        return Err(error.literally().on_line(grid.row(0).line));
    }
    Ok(body()
        .next()
        .map(|row| WordLayout::column(column, row.line - 1)))
}

fn is_figure(cell: &str) -> bool {
    let digits = cell.trim_end_matches('%').replace(',', "");
    digits.parse::<f64>().is_ok_and(f64::is_finite)
}

/// A line without its stray spaces and its bullet, and without the quotes and empty cells that a
/// spreadsheet adds.
#[inline]
pub(super) fn bare_word(line: &str) -> Option<Cow<'_, str>> {
    if let [first, .., last] = line.as_bytes()
        && first.is_ascii_alphabetic() & last.is_ascii_alphabetic()
    {
        return Some(line.into());
    }

    let is_padding = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    let line = without_list_mark(line.trim_start()).trim_matches(is_padding);
    let word = match inside_quotes(line) {
        Some(quoted) => unguarded(quoted.trim()).replace("\"\"", "\"").into(),
        None => Cow::from(unguarded(line)),
    };
    (is_content(line) && !word.is_empty()).then_some(word)
}

fn words_of_tree(tree: &Tree) -> Option<Vec<&str>> {
    match tree.roots().exactly_one() {
        Ok(root) => words_in(root),
        Err(roots) => roots.map(word_of).collect(),
    }
}

/// The words of an array, or of an object's `words`, or of the only array in it.
fn words_in(value: TreeNode<'_>) -> Option<Vec<&str>> {
    if value.kind() == NodeKind::Array {
        return value.children().map(word_of).collect();
    }

    let nested = value.children().filter(|child| child.text().is_none());
    words_in(value.field("words").or(nested.exactly_one().ok())?)
}

/// A scalar, or a record's `word`.
fn word_of(value: TreeNode<'_>) -> Option<&str> {
    let is_word = |field: &TreeNode| is_headed(HEADINGS, field.key());
    value
        .text()
        .or_else(|| value.children().find(is_word)?.text())
}
