//! `name=number` and `name: number`, one or several to a line.

use super::claim::{Evidence, FormClaim};
use crate::base::error::Result;
use crate::input::Passage;
use crate::input::lines::{unquoted, without_list_mark, without_remark};
use crate::input::records::headings::is_usual;
use crate::input::table::amount::is_number;
use crate::input::table::dice::heads_rolls;
use crate::input::table::{Cut, Grid, Headed, Row, TableFormat, TableRequest};

pub fn claim(sample: Passage, mark: &str, request: TableRequest) -> Option<FormClaim> {
    let evidence = match mark {
        ":" => Evidence::Colon,
        _ => Evidence::Pairing,
    };
    FormClaim::of_marked(&rows(sample, mark, None, request).ok()?, evidence)
}

pub fn cut(passage: Passage, mark: &str, request: TableRequest) -> Result<Cut> {
    let unstated = request.is_pool().then_some("1");
    let grid = rows(passage, mark, unstated, request)?;
    let is_header = |row: Row| {
        let has_headings = is_usual(row.cell(0)) && is_usual(row.cell(1));
        has_headings || (heads_rolls(row.cell(0)) && !is_number(row.cell(1)))
    };
    let is_headed = grid.height() > 1 && is_header(grid.row(0));
    // Otherwise they are `1-3: Rope`, or pairs whose every number is wrong.
    let has_numbers_last = grid.column(1).take(200).any(is_number);
    Ok(Cut {
        header: Some(if is_headed { Headed::Yes } else { Headed::No }),
        has_pairs: has_numbers_last && request.options.format != Some(TableFormat::Rolls),
        ..Cut::new(grid, format!("name{mark}number pairs"))
    })
}

/// `unstated` is the number of a name that stands alone, if it may.
fn rows(
    passage: Passage,
    mark: &str,
    unstated: Option<&str>,
    request: TableRequest,
) -> Result<Grid> {
    let mut grid = Grid::default();
    for (line, text) in passage.content() {
        request.poll()?;
        if text.starts_with("; ") || text.starts_with("// ") || text == "---" {
            continue;
        }

        // With nothing else before the mark, `*` is a name and no bullet.
        let text = without_remark(text);
        let unmarked = without_list_mark(text);
        let is_name = unmarked.starts_with(mark);
        let text = if is_name { text } else { unmarked };

        if let Some(pairs) = several_pairs(text, mark) {
            pairs.into_iter().for_each(|pair| grid.push(line, pair));
        } else if let Some((name, number)) = text.rsplit_once(mark) {
            grid.push(line, [unquoted(name), bare_number(number)]);
        } else {
            let is_title = grid.height() == 0 && text.ends_with(':');
            let number = unstated.filter(|_| !is_title);
            grid.push(line, std::iter::once(unquoted(text)).chain(number));
        }
    }
    Ok(grid)
}

/// The pairs of a line on which a number follows each of several marks: `a=1 b=2`.
fn several_pairs<'a>(line: &'a str, mark: &str) -> Option<Vec<[&'a str; 2]>> {
    let (mut name, rest) = line.split_once(mark)?;
    let (middle, last_number) = rest.rsplit_once(mark)?;

    let mut pairs = Vec::new();
    for between in middle.split(mark).map(str::trim_start) {
        let (number, next_name) = between
            .split_once(char::is_whitespace)
            .or_else(|| between.rsplit_once([',', ';']))
            .filter(|(number, _)| is_number(bare_number(number)))?;
        pairs.push([unquoted(name), bare_number(number)]);
        name = next_name;
    }
    pairs.push([unquoted(name), bare_number(last_number)]);
    Some(pairs)
}

fn bare_number(cell: &str) -> &str {
    unquoted(cell.trim_end().trim_end_matches([',', ';']))
}
