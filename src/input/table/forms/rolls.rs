//! A table from a rule book, as plain lines: `01-60 Rock`, perhaps under `d100 Find`. In text that
//! is pasted from a page, a row may go on over several lines.

use super::claim::{Evidence, FormClaim};
use crate::base::error::Result;
use crate::input::Passage;
use crate::input::lines::unquoted;
use crate::input::table::amount::is_number;
use crate::input::table::dice::{DiceRoll, heads_rolls};
use crate::input::table::{Cut, Faces, Grid, Headed, Row, TablePurpose, TableRequest};

/// A line's rolls, and as much as it has of what they give.
fn rolls_and_name(line: &str) -> Option<[&str; 2]> {
    // The rolls may be up to three words, as in `1 - 3`.
    let gaps = line.match_indices(char::is_whitespace).map(|(gap, _)| gap);
    let gaps = gaps.chain([line.len()]).take(3);
    let splits = gaps.map(|gap| [line[..gap].trim_end_matches(['.', ')', ':']), &line[gap..]]);
    let [rolls, name] = splits
        .filter(|[rolls, _]| Faces::parse(rolls).is_some())
        .last()?;

    let name = name.trim_start();
    let undashed = name.strip_prefix(['-', '–', '—']);
    let undashed = undashed.filter(|name| name.starts_with(' '));
    Some([rolls, unquoted(undashed.unwrap_or(name))])
}

/// The line above the rolls that says what is rolled.
fn header(passage: Passage<'_>) -> Option<(usize, &str)> {
    let is_header = |line: &str| {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        DiceRoll::in_heading(line).is_some() || heads_rolls(first_word)
    };
    let is_above = |&(_, text): &(usize, &str)| rolls_and_name(text).is_none();
    passage
        .content()
        .take_while(is_above)
        .find(|it| is_header(it.1))
}

/// The header, if there is one, and the rows.
pub fn cut(passage: Passage, request: TableRequest) -> Result<Cut> {
    let header = header(passage);
    let dice = header.and_then(|(_, text)| DiceRoll::in_heading(text));
    // The `30` of `30 feet long` is no roll of a d4.
    let can_be_rolled = |[rolls, _]: &[&str; 2]| {
        let lone = Faces::parse(rolls).filter(|faces| !faces.is_range());
        lone.zip(dice.as_ref())
            .is_none_or(|(face, dice)| face.low(true) <= dice.highest + 1)
    };
    let row_in = |text| rolls_and_name(text).filter(can_be_rolled);

    let mut grid = Grid::default();
    if let Some((line, text)) = header {
        grid.push(line, [text, "result"]);
    }
    let mut lines = passage.content().peekable();
    while let Some((line, text)) = lines.next() {
        request.poll()?;
        let Some([rolls, name]) = row_in(text) else {
            if header.is_none() || grid.height() > 1 {
                grid.push(line, [text]);
            }
            continue;
        };

        let (mut name, mut last_line) = (name.to_owned(), line);
        while let Some((line, more)) = lines.next_if(|&(line, text)| {
            (line == last_line + 1 || name.is_empty()) && row_in(text).is_none()
        }) {
            name.extend([" ", more]);
            last_line = line;
        }
        grid.push(line, [rolls, &name]);
    }
    let header = Some(header.map_or(Headed::No, |_| Headed::Yes));
    Ok(Cut {
        header,
        ..Cut::new(grid, "")
    })
}

pub fn claim(sample: Passage, request: TableRequest) -> Option<FormClaim> {
    let Cut { grid, header, .. } = cut(sample, request).ok()?;
    let is_named = |row: &Row| row.filled() > 1 && !is_number(row.cell(1));
    let named = grid.rows().filter(is_named);
    let rolls = named.filter_map(|row| Faces::parse(row.cell(0)));
    let count = Some(rolls.clone().count()).filter(|&count| count > 0)?;

    let after_numbers = sample
        .content()
        .map(|it| it.1.trim_start_matches(char::is_numeric));
    let numbered = after_numbers.filter(|rest| rest.starts_with(['.', ')']));
    if header == Some(Headed::Yes) {
        let wrapped = sample.content().count().saturating_sub(grid.height());
        let wrapped = if count > 1 { wrapped } else { 0 };
        FormClaim::of_lines(1 + count + wrapped, Evidence::Ordinary)
    } else if rolls.clone().any(Faces::is_range) {
        FormClaim::of_lines(count, Evidence::Ordinary)
    } else if request.purpose == TablePurpose::Weights && numbered.count() == count {
        FormClaim::of_lines(count, Evidence::Numbering)
    } else {
        None
    }
}
