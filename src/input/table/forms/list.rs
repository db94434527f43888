//! A pool as a list of names: one a line or, on a single line, as they would be typed.

use crate::base::error::{Result, error};
use crate::base::names::too_many_items;
use crate::base::quoting::unguarded;
use crate::base::{limits, text};
use crate::input::Passage;
use crate::input::cells::{inside_quotes, is_heading, without_list_mark};
use crate::input::table::reading::nothing_in;
use crate::input::table::{Grid, Headed, TablePurpose, TableReading, TableRequest};

/// The lines that are nothing but a name: those with no number after an `=` or a tab.
pub fn plain_lines(sample: Passage) -> usize {
    let has_number = |text: &str| {
        let mut after_marks = text.split(['=', '\t']).skip(1);
        after_marks.any(|rest| rest.trim_start().starts_with(|c: char| c.is_ascii_digit()))
    };
    sample.content().filter(|it| !has_number(it.1)).count()
}

pub fn read(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let origin = request.origin;
    if request.purpose != TablePurpose::Pool {
        let error = error!("a list of names has no {}", request.purpose.noun());
        return Err(origin.blame_whole(error.help("use `pool`, which gives each name one copy")));
    }

    let mut grid = Grid::default();
    for (line, text) in passage.content() {
        request.watch.poll()?;
        grid.push(line, [bare_name(text)]);
    }
    match grid.height() {
        0 => Err(nothing_in(origin)),
        1 => one_line(grid.row(0).line, grid.row(0).cell(0), request),
        _ => Ok(one_a_line(grid, request)),
    }
}

/// A name without its bullet, or the quotes and empty cells that a spreadsheet adds.
fn bare_name(written: &str) -> String {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, ',' | ';');
    let name = without_list_mark(written.trim_start()).trim_matches(is_padding);
    match inside_quotes(name) {
        Some(quoted) => unguarded(quoted).replace("\"\"", "\""),
        None => unguarded(name).to_owned(),
    }
}

fn one_a_line(grid: Grid, request: TableRequest) -> TableReading {
    let first = grid.row(0);
    let are_letters = first.cell(0).len() == 1 && grid.row(1).cell(0).len() == 1;
    let is_guessed = request.options.header.is_none() && is_heading(first.cell(0)) && !are_letters;
    let remark = format!(
        "`{}` is taken as a heading, not as an item; `--header no` keeps it",
        first.cell(0)
    );
    let warning = is_guessed.then(|| request.origin.remark(first.line, remark));

    let is_headed = is_guessed || request.options.header == Some(Headed::Yes);
    TableReading {
        rows: usize::from(is_headed)..grid.height(),
        warnings: warning.into_iter().collect(),
        ..TableReading::of(grid, "a list of names, one a line")
    }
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
        request.watch.poll()?;
        grid.push(line, [name.trim().trim_matches('"')]);
        if grid.height() > limits::ITEMS {
            return Err(request.origin.blame(line, too_many_items()));
        }
    }
    Ok(TableReading::of(grid, description))
}
