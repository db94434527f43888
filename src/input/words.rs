//! Lists of words and phrases: one a line, a column of a table, or an array in JSON or its kin.

use std::borrow::Cow;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::decode::Capacity;
use super::lines::{inside_quotes, is_content, is_doubtful_comment, without_list_mark};
use super::records::delimited::{self, NO_DELIMITER};
use super::records::header::{Header, HeaderClues, heads_list};
use super::records::headings::is_headed;
use super::records::tree::{self, NodeKind, Tree, TreeNode, TreeNotation};
use super::records::{Content, FileContext, Grid, GridRow, Sample, skippable, take_or_skip};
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
    let origin = file.origin;
    let Content::Text(text) = content else {
        return read_rows(content, file, visit);
    };
    foreign::refuse(text.start()).map_err(|error| origin.blame_whole(error))?;
    if TreeNotation::of(Passage::whole(&text::unix_lines(text.start())), origin).is_none() {
        return read_rows(Content::Text(text), file, visit);
    }

    let whole = text.whole(Capacity::ITEMS, file)?;
    match tree::recognize(Passage::whole(&whole), origin, file.watch)? {
        Some((_, ref tree)) if let Some(words) = words_of_tree(tree) => words
            .into_iter()
            .filter(|word| !word.trim().is_empty())
            .try_for_each(visit),
        Some((TreeNotation::Json, _)) => {
            let error = error!("this JSON is not a list of words");
            Err(origin.blame_whole(error.help(r#"write ["batch", "jest"]"#)))
        }
        // Plain lines may happen to parse as YAML or TOML.
        _ => read_rows(Content::of_text(whole.as_bytes())?, file, visit),
    }
}

fn read_rows(
    content: Content,
    file: FileContext,
    mut visit: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let mut samples = content.samples(b"\t;|,", file);
    let mut layout = (NO_DELIMITER, WordPlace::Column(0), 1);
    for Sample { delimiter, grid } in &mut samples {
        grid.retain(|row| !row.is_hashed());
        if let Some((place, first_line)) = word_place(grid, *delimiter, &content, file)? {
            layout = (*delimiter, place, first_line);
            break;
        }
    }

    let (delimiter, place, first_line) = layout;
    let check_comment = |line, text: &str| {
        if file.options.take.contains(line) {
            Ok(())
        } else {
            Err(file.origin.blame(line, take_or_skip(line, text)))
        }
    };
    match content {
        Content::Text(text) if delimiter == NO_DELIMITER => {
            let first_line = first_line.max(delimited::declared(text.start()).map_or(1, |_| 2));
            let read = text.each_line(file, |line, text| {
                if is_doubtful_comment(text.trim_start()) {
                    check_comment(line, text.trim())?;
                }
                if let Some(word) = bare_word(text).filter(|_| line >= first_line) {
                    visit(&word)?;
                }
                Ok(ControlFlow::Continue(()))
            });
            read.map(drop)
        }
        content => content.each_row(delimiter, file, |row| {
            if row.is_hashed() {
                check_comment(row.line, row.cell(0))?;
            }
            let columns = match place {
                WordPlace::Column(column) => column..column + 1,
                WordPlace::EveryCell => 0..row.written,
            };
            for cell in columns
                .filter(|_| row.line >= first_line)
                .map(|column| row.typed(column))
            {
                match cell.fault() {
                    Some(fault) => return Err(file.origin.blame(row.line, fault)),
                    None if cell.text.is_empty() => {}
                    None => visit(cell.text)?,
                }
            }
            Ok(ControlFlow::Continue(()))
        }),
    }
}

#[derive(Clone, Copy)]
enum WordPlace {
    Column(usize),
    /// The list is all on one line.
    EveryCell,
}

/// Where the words are in rows that start so, and the first line that may have one.
fn word_place(
    grid: &Grid,
    delimiter: u8,
    content: &Content,
    file: FileContext,
) -> Result<Option<(WordPlace, usize)>> {
    let Some(first) = grid.rows().next() else {
        return Ok(None);
    };
    if grid.rows().any(|row| row.filled() > 1) {
        let is_all = matches!(content, Content::Sheet(_))
            || matches!(content, Content::Text(text) if text.is_short());
        if grid.height() == 1 && is_all && !first.cells().any(is_figure) {
            return Ok(Some((WordPlace::EveryCell, 1)));
        }
        let column = word_column(grid, file)?;
        if column.is_none() && matches!(content, Content::Sheet(_)) {
            let error =
                error!("several columns could hold the words").help("head one of them `word`");
            return Err(file.origin.blame(first.line, error));
        }
        return Ok(column.map(|(column, first_line)| (WordPlace::Column(column), first_line)));
    }

    // In a plain list, `name` is a word like any other.
    let name = file.origin.file().unwrap_or_default().to_lowercase();
    let is_table =
        name.ends_with(".csv") || name.ends_with(".tsv") || matches!(content, Content::Sheet(_));
    let may_have_heading = (is_table || file.options.header.is_some()) && grid.height() > 1;
    let is_headed = may_have_heading && heads_list(first, HEADINGS, file)?;
    let column = first.cells().position(|cell| !cell.is_empty()).unwrap_or(0);
    Ok((is_headed || delimiter == NO_DELIMITER).then_some((
        WordPlace::Column(column),
        if is_headed { first.line + 1 } else { 1 },
    )))
}

/// The column that is headed `word`, or else the only one that is not numbers.
fn word_column(grid: &Grid, file: FileContext) -> Result<Option<(usize, usize)>> {
    let has_figure = |row: GridRow| row.filled() > 1 && row.cells().any(is_figure);
    let clues = HeaderClues {
        stated: file.options.header,
        columns: &[],
        is_data: &has_figure,
    };
    let header = Header::find(grid, clues);
    let titles = grid.rows().position(has_figure).unwrap_or(0);
    let (above, body) = (
        header.map(|it| grid.row(it.row)),
        grid.rows().skip(header.map_or(titles, |it| it.row + 1)),
    );

    let lone_word = |row: GridRow| {
        let words = row
            .cells()
            .positions(|cell| !cell.is_empty() && !is_figure(cell));
        words.exactly_one().ok().filter(|_| has_figure(row))
    };
    let headed = above.filter(|above| body.clone().all(|row| row.written == above.written));
    let headed = headed.and_then(|above| above.cells().position(|cell| is_headed(HEADINGS, cell)));
    let beside_numbers = body.clone().map(lone_word).all_equal_value().ok().flatten();
    let Some(column) = headed.or(beside_numbers.filter(|_| titles <= body.len())) else {
        return Ok(None);
    };

    match header {
        Some(header) => header.check(grid, file.origin)?,
        None if titles > 0 && !grid.has_gap_above(titles) => {
            let error = error!(
                "`{}` may be a title or a word",
                text::excerpt(grid.row(0).first_filled())
            );
            let error = skippable(error, grid.rows().take(titles).map(|row| row.line)).literally();
            return Err(file.origin.blame(grid.row(0).line, error));
        }
        None => {}
    }
    Ok(body.clone().next().map(|row| (column, row.line)))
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
    let field = || {
        value
            .children()
            .find(|field| is_headed(HEADINGS, field.key()))
    };
    value.text().or_else(|| field()?.text())
}
