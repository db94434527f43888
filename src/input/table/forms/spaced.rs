//! Tables with nothing but spaces in them: a name and then a number, or columns that line up.

use itertools::Itertools;

use super::claim::{Evidence, FormClaim, has_delimited_header, has_stray_delimiter};
use crate::base::error::Result;
use crate::input::Passage;
use crate::input::lines::{is_digits, unquoted, without_list_mark, without_remark};
use crate::input::table::amount::{is_number, rolls_and_rate};
use crate::input::table::{Cut, Faces, Grid, Row, TableRequest};

/// The lines of a table, without remarks, and without the rules that some programs draw.
fn table_lines(passage: Passage<'_>) -> impl Iterator<Item = (usize, &str)> + Clone {
    let is_rule = |text: &str| text.len() > 2 && text.chars().all(|c| "-=+ ".contains(c));
    let lines = passage.content().filter(move |(_, text)| !is_rule(text));
    lines.map(|(line, text)| (line, without_remark(text)))
}

/// A line's name, and the number or other word at its end.
fn name_and_number(line: &str) -> Option<[&str; 2]> {
    // With nothing else before its number, `*` is a name and no bullet.
    let unmarked = without_list_mark(line);
    let line = if is_number(unmarked) { line } else { unmarked };

    let gaps = line.rmatch_indices(char::is_whitespace).map(|(gap, _)| gap);
    let splits = gaps.map(|gap| [line[..gap].trim_end(), line[gap..].trim_start()]);

    // `1 in 512` and `12 %` are one number each, but the end of `Level 1 000` is in doubt.
    let is_phrase = |number: &str| {
        let joints = [" in ", " of ", "/", "%"];
        joints.iter().any(|joint| number.contains(joint)) && is_number(number)
    };
    let phrase = splits.clone().take(4).find(|[_, number]| is_phrase(number));
    let is_rolled = |[_, rate]: &[&str; 2]| rolls_and_rate(rate).0 > 1 && is_number(rate);
    let rolled = splits.clone().take(3).find(is_rolled);
    let [name, number] = rolled.or(phrase).or_else(|| splits.clone().next())?;

    let undashed = name.strip_suffix(['-', '–', '—']);
    let undashed = undashed.filter(|name| name.ends_with(' '));
    Some([unquoted(undashed.unwrap_or(name)), number])
}

/// A row for each line.
fn cut<'a>(
    passage: Passage<'a>,
    request: TableRequest,
    cells: impl Fn(&'a str) -> Vec<&'a str>,
) -> Result<Grid> {
    let mut grid = Grid::default();
    for (line, text) in table_lines(passage) {
        request.poll()?;
        grid.push(line, cells(text));
    }
    Ok(grid)
}

/// Whether most rows still have delimiters in their cells.
fn is_miscut(grid: &Grid) -> bool {
    let is_stray = |cell| !is_number(cell) && has_stray_delimiter(cell);
    2 * grid.rows().filter(|row| row.cells().any(is_stray)).count() > grid.height()
}

pub fn cut_names_first(passage: Passage, request: TableRequest) -> Result<Cut> {
    let cells = |text| name_and_number(text).map_or_else(|| vec![text], Vec::from);
    let form = "a name and then a number on each line";
    Ok(Cut {
        has_pairs: true,
        ..Cut::new(cut(passage, request, cells)?, form)
    })
}

/// How many lines have the same name before their number as some other does, as `Room 1` and
/// `Room 2` do.
pub fn lines_sharing_a_name(sample: Passage) -> usize {
    let rows = table_lines(sample).filter_map(|(_, text)| name_and_number(text));
    let lines_with = rows.filter(|row| is_number(row[1])).counts_by(|row| row[0]);
    lines_with.into_values().filter(|&lines| lines > 1).sum()
}

pub fn claim_names_first(sample: Passage, request: TableRequest) -> Option<FormClaim> {
    let grid = cut_names_first(sample, request).ok()?.grid;
    let numbered = grid.column(1).filter(|cell| is_number(cell)).count();
    let are_labels = request.is_pool() && 2 * lines_sharing_a_name(sample) >= numbered;
    let fits = !is_miscut(&grid) && !has_delimited_header(sample) && !are_labels;
    FormClaim::of_lines(numbered, Evidence::Ordinary).filter(|_| fits)
}

/// How a line is cut into columns.
#[derive(Clone, Copy)]
enum ColumnLayout {
    /// Two spaces or more part the cells.
    WideGaps,
    /// Each word or quoted phrase is a cell, as in a data frame from R.
    Words,
    /// A name is followed by this many numbers.
    Numbers(usize),
}

impl ColumnLayout {
    fn of(sample: Passage) -> Option<ColumnLayout> {
        let lines: Vec<&str> = table_lines(sample).map(|(_, text)| text).collect();
        if has_wide_gaps(&lines) {
            Some(ColumnLayout::WideGaps)
        } else if is_data_frame(&lines) {
            Some(ColumnLayout::Words)
        } else {
            columns_of_numbers(&lines).map(ColumnLayout::Numbers)
        }
    }

    fn cells(self, line: &str) -> Vec<&str> {
        match self {
            ColumnLayout::WideGaps => {
                let cells = line.split("  ").map(str::trim);
                let cells = cells.filter(|cell| !cell.is_empty());
                cells.flat_map(numbers_apart).map(unquoted).collect()
            }
            ColumnLayout::Words => words(line),
            ColumnLayout::Numbers(count) => {
                let mut cells = vec![line];
                for _ in 0..count {
                    if let Some((name, number)) = cells[0].rsplit_once(char::is_whitespace) {
                        cells.splice(..1, [name.trim_end(), number]);
                    }
                }
                cells
            }
        }
    }
}

/// A cell, or the numbers in it that have grown wide enough to close their gap.
fn numbers_apart(cell: &str) -> Vec<&str> {
    if !is_number(cell) && cell.split(' ').all(is_number) {
        cell.split(' ').collect()
    } else {
        vec![cell]
    }
}

/// Words parted by spaces, with a quoted phrase as one.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (place, part) in line.split('"').enumerate() {
        if place % 2 == 1 {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

fn is_amount(cell: &&str) -> bool {
    is_number(cell) || Faces::parse(cell).is_some()
}

/// Whether every line with a number is cut by wide gaps into as many cells as the others.
fn has_wide_gaps(lines: &[&str]) -> bool {
    let has_amount = |line: &&&str| line.split(' ').any(|word| is_amount(&word));
    let numbered = lines.iter().filter(has_amount);
    let rows = numbered.map(|line| ColumnLayout::WideGaps.cells(line));

    // A title may have a number in it.
    let rows: Vec<_> = rows.skip_while(|row| row[..] == lines[..1]).collect();
    let width = rows.first().map_or(0, |row| row.len());
    let has_gap = lines.iter().any(|line| line.contains("  "));
    let fits = |row: &Vec<&str>| row.len() == width && row.iter().any(is_amount);
    has_gap && width > 1 && rows.iter().all(fits)
}

/// Whether a header stands over rows of three words or more, each with as many as the others. The
/// rows' numbers may have no heading.
fn is_data_frame(lines: &[&str]) -> bool {
    let rows: Vec<Vec<&str>> = lines.iter().map(|line| words(line)).collect();
    let [header, body @ ..] = &rows[..] else {
        return false;
    };
    let width = body.first().map_or(0, Vec::len);
    if width < 3 || body.iter().any(|row| row.len() != width) || header.iter().any(is_amount) {
        return false;
    }

    let is_numbered = |row: &Vec<&str>| is_number(row[0]) && (width > 3 || !is_number(row[1]));
    width == header.len() || (width == header.len() + 1 && body.iter().all(is_numbered))
}

/// How many numbers end each line, if they are too many to be part of a name such as `Level 2`.
fn columns_of_numbers(lines: &[&str]) -> Option<usize> {
    let rows = lines.iter().map(|line| numbers_from_the_end(line));
    let rows: Vec<Vec<&str>> = rows.skip_while(Vec::is_empty).collect();

    let count = rows.iter().map(Vec::len).min()?;
    let has_fractions = count == 2 && rows.len() > 1 && rows.iter().all(|row| !is_digits(row[1]));
    (count > 2 || has_fractions).then_some(count)
}

/// The numbers that end a line, last first. Its first word is a name, whatever it looks like.
fn numbers_from_the_end(line: &str) -> Vec<&str> {
    let mut words = line.split_whitespace();
    words.next();
    words.rev().take_while(|word| is_number(word)).collect()
}

pub fn claim_columns(sample: Passage, request: TableRequest) -> Option<FormClaim> {
    let layout = ColumnLayout::of(sample)?;
    let grid = cut(sample, request, |line| layout.cells(line)).ok()?;
    let is_header = |row: Row| !row.cells().any(is_number) && row.written() > 1;

    // Two columns with no header are a name and a number, in one order or the other.
    let has_columns = is_header(grid.rows().next()?) || grid.rows().any(|row| row.written() > 2);
    FormClaim::of(&grid, Evidence::Layout).filter(|_| has_columns && !is_miscut(&grid))
}

pub fn cut_columns(passage: Passage, request: TableRequest) -> Result<Cut> {
    let layout = ColumnLayout::of(passage.sample()).unwrap_or(ColumnLayout::Words);
    let grid = cut(passage, request, |line| layout.cells(line))?;
    Ok(Cut::new(grid, "columns parted by spaces"))
}
