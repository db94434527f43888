//! A pool as a list of names: one a line or, on a single line, as they would be typed.

use crate::base::error::{Result, error};
use crate::base::names::too_many_items;

use crate::base::{limits, text};
use crate::input::Passage;
use crate::input::records::CellKind;
use crate::input::records::header::heads_list;
use crate::input::table::reading::nothing_in;
use crate::input::table::{Grid, GridRow, TablePurpose, TableReading, TableRequest};
use crate::input::words::bare_word;

/// The lines that are nothing but a name: those with no number after an `=` or a tab.
pub fn plain_lines(sample: Passage) -> usize {
    let has_number = |text: &str| {
        let mut after_marks = text.split(['=', '\t']).skip(1);
        after_marks.any(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()))
    };
    sample.content().filter(|it| !has_number(it.1)).count()
}

pub fn read(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let mut grid = Grid::default();
    for (line, text) in passage.content() {
        request.file.watch.poll()?;
        grid.push(line, bare_word(text).as_deref());
    }
    match grid.height() {
        1 if request.purpose == TablePurpose::Pool => {
            one_line(grid.row(0).line, grid.row(0).cell(0), request)
        }
        _ => one_a_row(grid, "a list of names, one a line", request),
    }
}

/// The reading of a grid of one column.
pub fn one_a_row(mut grid: Grid, description: &str, request: TableRequest) -> Result<TableReading> {
    let origin = request.file.origin;
    if request.purpose != TablePurpose::Pool {
        let error = error!("a list of names has no {}", request.purpose.noun());
        return Err(origin.blame_whole(error.help("use `pool`, which gives each name one copy")));
    }

    let is_headed = match grid.rows().take(2).collect::<Vec<_>>()[..] {
        [] => return Err(nothing_in(origin)),
        [first, second] => {
            let is_guessed = request.file.options.header.is_none();
            let is_time = |row: GridRow| row.typed(0).kind == CellKind::Time;
            let are_letters = first.cell(0).len() == 1 && second.cell(0).len() == 1;
            (is_guessed && is_time(second) && !is_time(first))
                || (!(is_guessed && are_letters)
                    && heads_list(first, "name student x", request.file)?)
        }
        _ => false,
    };
    grid.narrow(usize::from(is_headed)..grid.height());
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
        request.file.watch.poll()?;
        grid.push(line, [name.trim().trim_matches('"')]);
        if grid.height() > limits::ITEMS {
            return Err(request.file.origin.blame(line, too_many_items()));
        }
    }
    Ok(TableReading::of(grid, description, request))
}
