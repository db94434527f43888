//! A pool as a list of names: one a line or, on a single line, as they would be typed.

use crate::base::error::{Result, error};
use crate::base::names::too_many_items;
use crate::base::{limits, text};
use crate::input::Passage;
use crate::input::table::reading::nothing_in;
use crate::input::table::{Grid, Header, TableReading, TableRequest};
use crate::input::words::bare_word;

/// Whether a line is nothing but a name, with no number after an `=` or a tab.
pub fn is_plain(line: &str) -> bool {
    let mut after_marks = line.split(['=', '\t']).skip(1);
    !after_marks.any(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()))
}

pub fn read(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let mut grid = Grid::default();
    for (line, text) in passage.content() {
        request.poll()?;
        grid.push(line, bare_word(text).as_deref());
    }
    match grid.height() {
        1 if request.is_pool() => one_line(grid.row(0).line, grid.row(0).cell(0), request),
        _ => one_a_row(grid, "a list of names, one a line", request),
    }
}

/// The reading of a grid of one column.
pub fn one_a_row(mut grid: Grid, description: &str, request: TableRequest) -> Result<TableReading> {
    if !request.is_pool() {
        let error = error!("a list of names has no {}", request.purpose.noun());
        return Err(error.help("use `pool`, which gives each name one copy"));
    }

    if grid.height() == 0 {
        return Err(nothing_in());
    }
    let header = Header::of_list(&grid, "name student x", request.file)?;
    grid.narrow(header.body..grid.height());
    Ok(TableReading::of(grid, description, request))
}

fn one_line(line: usize, text: &str, request: TableRequest) -> Result<TableReading> {
    let (names, description): (Box<dyn Iterator<Item = &str>>, _);
    if text.contains([',', ';', '\t']) {
        names = Box::new(text.split([',', ';', '\t']));
        description = "a line of names";
    } else if text.contains(char::is_whitespace) {
        names = Box::new(text.split_whitespace());
        description = "a line of names, parted by spaces";
    } else {
        names = Box::new(text::characters(text));
        description = "one word, with an item for each character";
    }

    let mut grid = Grid::default();
    for name in names {
        request.poll()?;
        grid.push(line, [name.trim().trim_matches('"')]);
        if grid.height() > limits::ITEMS {
            return Err(too_many_items().on_line(line));
        }
    }
    Ok(TableReading::of(grid, description, request))
}
