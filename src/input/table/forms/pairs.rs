//! `name=number` and `name: number`, one or several to a line.

use super::claim::{Evidence, FormClaim};
use crate::base::error::Result;
use crate::input::Passage;
use crate::input::cells::{unquoted, without_list_mark};
use crate::input::table::amount::is_number;
use crate::input::table::reading::{nothing_in, taken_as, without_total};
use crate::input::table::{
    Cut, Grid, Headed, MarkCustom, TableFormat, TablePurpose, TableReading, TableRequest, header,
    headings,
};

pub fn claim(sample: Passage, mark: &str, request: TableRequest) -> Option<FormClaim> {
    let evidence = match mark {
        ":" => Evidence::Colon,
        _ => Evidence::Pairing,
    };
    FormClaim::of_marked(&cut(sample, mark, request).ok()?, evidence)
}

pub fn read(passage: Passage, mark: &str, request: TableRequest) -> Result<TableReading> {
    let origin = request.origin;
    let grid = cut(passage, mark, request)?;
    if grid.height() == 0 {
        return Err(nothing_in(origin));
    }

    let first = grid.row(0);
    let is_headed = match request.options.header {
        Some(header) => header == Headed::Yes,
        None => headings::is_usual(first.cell(0)) && headings::is_usual(first.cell(1)),
    };
    let header = (is_headed && grid.height() > 1).then_some(0);
    let form = format!("name{mark}number pairs");
    let has_numbers_last = grid.rows().take(200).any(|row| is_number(row.cell(1)));
    if !has_numbers_last || request.options.format == Some(TableFormat::Rolls) {
        return numbers_first(Cut::new(grid, form, MarkCustom::Unknown), request);
    }

    let mut warnings = Vec::new();
    let rows = if request.purpose != TablePurpose::Pool {
        header::body(&grid, header, request, &mut warnings)
    } else if first.written == 1 && first.cell(0).ends_with(':') {
        warnings.push(taken_as("a title", origin, first.line, first.cell(0)));
        1..grid.height()
    } else {
        usize::from(header.is_some())..grid.height()
    };

    let mut reading = Cut::new(grid, form, MarkCustom::Unknown).pairs(rows, request)?;
    if let Some(numbers) = &mut reading.numbers {
        numbers.is_optional = request.purpose == TablePurpose::Pool;
    }
    reading.warnings = warnings;
    without_total(reading, origin)
}

/// `1-3: Rope`, or pairs whose every number is wrong.
fn numbers_first(cut: Cut, mut request: TableRequest) -> Result<TableReading> {
    if request.options.header.is_none()
        && cut.grid.row(0).written > 1
        && !header::heads_dice(&cut.grid, 0)
    {
        request.options.header = Some(Headed::No);
    }
    cut.tabulate(request)
}

fn cut(passage: Passage, mark: &str, request: TableRequest) -> Result<Grid> {
    let mut grid = Grid::default();
    for (line, text) in passage.content() {
        request.watch.poll()?;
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
            grid.push(line, [unquoted(text)]);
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

/// A line without a comment that follows its number.
pub fn without_remark(line: &str) -> &str {
    if !line.as_bytes().contains(&b'#') {
        return line;
    }
    let Some((before, remark)) = line.rsplit_once(" # ") else {
        return line;
    };

    let ends_number = |c: char| c.is_ascii_digit() || c == '%';
    let is_remark =
        before.trim_end().ends_with(ends_number) && !remark.contains([',', ';', '\t', '=']);
    if is_remark { before } else { line }
}
