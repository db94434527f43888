//! A table from a rule book, as plain lines: `01-60 Rock`, perhaps under `d100 Find`.

use super::claim::{Evidence, FormClaim};
use crate::base::error::Result;
use crate::input::Passage;
use crate::input::cells::unquoted;
use crate::input::table::amount::is_number;
use crate::input::table::dice::{DiceRoll, heads_rolls};
use crate::input::table::{
    Cut, Faces, Grid, Headed, MarkCustom, TableFormat, TablePurpose, TableReading, TableRequest,
};

/// A line's rolls, and what they give.
fn rolls_and_name(line: &str) -> Option<[&str; 2]> {
    // The rolls may be up to three words, as in `1 - 3`.
    let gaps = line.match_indices(char::is_whitespace).take(3);
    let splits = gaps.map(|(gap, _)| [line[..gap].trim_end_matches(['.', ')', ':']), &line[gap..]]);
    let splits = splits.filter(|[rolls, _]| Faces::parse(rolls).is_some());
    let [rolls, name] = splits.last()?;

    let name = name.trim_start();
    let undashed = name.strip_prefix(['-', '–', '—']);
    let undashed = undashed.filter(|name| name.starts_with(' '));
    Some([rolls, unquoted(undashed.unwrap_or(name))])
}

/// Whether a line above the rolls says what is rolled.
fn is_header(line: &str) -> bool {
    let first_word = line.split_whitespace().next().unwrap_or_default();
    DiceRoll::in_heading(line).is_some() || heads_rolls(first_word)
}

pub fn claim(sample: Passage, request: TableRequest) -> Option<FormClaim> {
    let lines = sample.content().map(|(_, text)| text);
    let rows = lines.clone().filter_map(rolls_and_name);
    let rolls = rows
        .filter(|[_, name]| !is_number(name))
        .filter_map(|[rolls, _]| Faces::parse(rolls));
    let count = Some(rolls.clone().count()).filter(|&count| count > 0)?;

    let mut preamble = lines.clone().take_while(|it| rolls_and_name(it).is_none());
    let numbered = lines.filter(|line| {
        line.trim_start_matches(char::is_numeric)
            .starts_with(['.', ')'])
    });
    if preamble.any(is_header) {
        FormClaim::of_lines(count + 1, Evidence::Ordinary)
    } else if rolls.clone().any(Faces::is_range) {
        FormClaim::of_lines(count, Evidence::Ordinary)
    } else if request.purpose == TablePurpose::Weights && numbered.count() == count {
        FormClaim::of_lines(count, Evidence::Numbering)
    } else {
        None
    }
}

pub fn read(passage: Passage, mut request: TableRequest) -> Result<TableReading> {
    let mut preamble = passage
        .content()
        .take_while(|(_, text)| rolls_and_name(text).is_none());
    let header = preamble.find(|(_, text)| is_header(text));

    let mut grid = Grid::default();
    if let Some((line, text)) = header {
        grid.push(line, [text, "result"]);
    }
    for (line, text) in passage.content() {
        request.watch.poll()?;
        match rolls_and_name(text) {
            Some(cells) => grid.push(line, cells),
            None if header.is_some() && grid.height() == 1 => {}
            None => grid.push(line, [text]),
        }
    }

    request.options.format = Some(TableFormat::Rolls);
    request.options.header = Some(header.map_or(Headed::No, |_| Headed::Yes));
    Cut::new(grid, "", MarkCustom::Unknown).tabulate(request)
}
