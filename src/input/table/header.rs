//! Finding a table's header, and where its rows begin and end.

use std::ops::Range;

use super::amount::{is_meant_as_number, is_number};
use super::dice::{Faces, heads_rolls};
use super::grid::{Grid, GridRow};
use super::reading::taken_as;
use super::{Headed, TableOptions, TableRequest, headings};

/// The rows among which a header is looked for.
const PREAMBLE: usize = 20;

/// The index of the header row, if there is one.
pub fn find(grid: &Grid, options: TableOptions) -> Option<usize> {
    let preamble = || grid.rows().take(PREAMBLE);
    match options.header {
        Some(Headed::No) => None,
        Some(Headed::Yes) => {
            let first_of_several_cells = || preamble().position(|row| row.filled() > 1);
            let header = guess(grid, options).or_else(first_of_several_cells);
            Some(header.unwrap_or(0))
        }
        None => guess(grid, options),
    }
}

fn guess(grid: &Grid, options: TableOptions) -> Option<usize> {
    let preamble = || grid.rows().take(PREAMBLE);
    if has_default_headings(grid) || has_year_headings(grid) {
        return Some(0);
    }

    // A short name may be a column's number, which any cell could equal.
    let is_wanted = |cell: &str| {
        let mut wanted = options.columns().filter(|name| name.len() > 2);
        wanted.any(|name| name.eq_ignore_ascii_case(cell))
    };
    let first_data = preamble().position(is_data);
    let above_data = first_data.map_or(PREAMBLE, |data| data + 1);
    preamble()
        .position(|row| row.cells().any(is_wanted))
        .or_else(|| (0..above_data.min(grid.height())).find(|&row| heads_dice(grid, row)))
        .or_else(|| preamble().take(above_data).position(has_usual_headings))
        .or_else(|| above_numbers(grid))
}

fn has_number(row: GridRow) -> bool {
    row.cells()
        .any(|cell| is_meant_as_number(cell) || Faces::parse(cell).is_some())
}

fn is_data(row: GridRow) -> bool {
    row.filled() > 1 && has_number(row)
}

fn has_usual_headings(row: GridRow) -> bool {
    !has_number(row) && row.cells().filter(|cell| headings::is_usual(cell)).count() > 1
}

/// Whether a row names some dice above a roll of them.
pub fn heads_dice(grid: &Grid, index: usize) -> bool {
    if index + 1 == grid.height() {
        return false;
    }
    let mut above_and_below = grid.row(index).cells().zip(grid.row(index + 1).cells());
    grid.row(index).filled() > 1
        && above_and_below.any(|(above, below)| heads_rolls(above) && Faces::parse(below).is_some())
        && !grid.row(index).cells().any(is_number)
}

/// Whether the first row is what pandas writes for columns that have no names: 0, 1 and so on.
fn has_default_headings(grid: &Grid) -> bool {
    let first = grid.row(0);
    let headings = first.cells().skip_while(|cell| cell.is_empty());
    first.written > 1
        && grid.height() > 1
        && headings
            .zip(0..)
            .all(|(cell, number)| cell == number.to_string())
        && !grid.row(1).cells().all(is_number)
}

/// Whether the first row, alone, has years for its numbers: several, or one beside a usual heading.
fn has_year_headings(grid: &Grid) -> bool {
    let first = grid.row(0);
    let is_headed = first.cells().any(headings::is_usual) || first.cell(0).is_empty();
    let needed = if is_headed { 1 } else { 2 };
    grid.height() > 2
        && years(first) >= needed
        && grid.rows().skip(1).take(1_000).all(|row| years(row) == 0)
}

/// How many numbers a row has, if they could all be years.
fn years(row: GridRow) -> usize {
    let is_year = |year: u32| (1900..2100).contains(&year) && !year.is_multiple_of(100);
    let numbers = row.cells().filter(|cell| is_number(cell));
    if numbers.clone().all(|cell| cell.parse().is_ok_and(is_year)) {
        numbers.count()
    } else {
        0
    }
}

/// The last row above the numbers that has a heading over a later column. Of several such rows
/// together, the first is the header, and the others are rows whose numbers are wrong.
fn above_numbers(grid: &Grid) -> Option<usize> {
    let Some(data) = grid.rows().position(is_data) else {
        let starts_as_header = grid.height() > 1 && grid.row(0).cells().any(headings::is_usual);
        return starts_as_header.then_some(0);
    };
    let width = grid.row(data).written;
    let has_heading = |index: usize| {
        let mut later_cells = grid.row(index).cells().take(width).skip(1);
        later_cells.any(|cell| !cell.is_empty())
    };

    let mut header = (0..data).rfind(|&index| has_heading(index))?;
    while header > 0 && !grid.has_gap_above(header) && has_heading(header - 1) {
        header -= 1;
    }
    Some(header)
}

/// The rows that are data, between the header or any titles and any footnotes.
pub fn body(
    grid: &Grid,
    header: Option<usize>,
    request: TableRequest,
    warnings: &mut Vec<String>,
) -> Range<usize> {
    let origin = request.origin;
    let start = header.map_or_else(|| titles(grid), |header| header + 1);
    if header.is_none() {
        let warn = |title: GridRow| taken_as("a title", origin, title.line, title.first_filled());
        warnings.extend(grid.rows().take(start).map(warn));
    }

    if request.options.header.is_none()
        && let Some(header) = header.map(|header| grid.row(header))
        && let Some(doubt) = doubt_about(header)
    {
        let remark =
            format!("this row has {doubt}, and is taken as the header; `--header no` keeps it");
        warnings.push(origin.remark(header.line, remark));
    }

    let end = first_footnote(grid, start);
    if let Some(note) = end.map(|index| grid.row(index)) {
        let text = note.first_filled();
        warnings.push(taken_as("a footnote", origin, note.line, text));
    }
    start..end.unwrap_or(grid.height())
}

/// How many rows are titles, where there is no header. `Sword,` is an item that lacks its number,
/// unless it is set apart from the table.
fn titles(grid: &Grid) -> usize {
    let data = grid.rows().position(is_data).unwrap_or(0);
    let is_set_apart = grid.has_gap_above(data);
    let is_lone_cell = |row: &GridRow| row.written == 1 || (is_set_apart && row.filled() == 1);
    grid.rows().take(data).take_while(is_lone_cell).count()
}

/// What a header has that an item might.
fn doubt_about(header: GridRow) -> Option<&'static str> {
    let has_digits = |cell: &str| cell.contains(char::is_numeric) && !is_number(cell);
    let is_known = |cell: &str| headings::is_usual(cell) || heads_rolls(cell);
    if years(header) > 0 {
        Some("years for its numbers")
    } else if header.filled() == 2
        && header.cells().skip(1).any(has_digits)
        && !header.cells().any(is_known)
    {
        Some("digits but no number")
    } else {
        None
    }
}

/// The first of some lone cells that are set apart below the table.
fn first_footnote(grid: &Grid, start: usize) -> Option<usize> {
    let from_the_end = (start + 1..grid.height()).rev();
    let lone_cells = from_the_end.take_while(|&index| grid.row(index).filled() == 1);
    let first = lone_cells.last()?;
    (grid.has_gap_above(first) && grid.row(first - 1).filled() > 1).then_some(first)
}
