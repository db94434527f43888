//! A file of blocks: what to pass over in it, and whether each of its rows is one block.

use itertools::Itertools;

use super::set::{self, BlockSet, is_one_character};
use super::written::{self, is_separator};
use crate::base::error::{OnLine, Result, error};
use crate::base::quoting::unguarded;
use crate::base::text;
use crate::input::Passage;
use crate::input::lines::{is_among, is_digits, is_table_rule, unquoted, without_bullet};
use crate::input::records::headings::{heads_copies, heads_index, is_heading, is_usual};
use crate::input::records::{FileContext, Grid, Header, Row, delimited, skippable};

/// The rows among which headings are looked for.
const PREAMBLE: usize = 5;

pub fn add(set: &mut BlockSet, passage: Passage, file: FileContext) -> Result<()> {
    let mut lines = block_lines(set, passage)?;
    let mut grid = Grid::default();
    for line in lines.rows() {
        // An empty first cell heads the index of pandas or R.
        let start = line.cell(0).trim_start_matches(['"', '|', ' ']);
        let is_unheaded = start.starts_with([',', ';', '\t']);
        let cells = line
            .cell(0)
            .split(is_separator)
            .map(unquoted)
            .map(unguarded);
        let cells = cells.filter(|cell| !cell.is_empty());
        grid.push(
            line.line,
            is_unheaded.then_some("").into_iter().chain(cells),
        );
    }
    let header = take_header(&mut grid, file)?;
    let Some(first) = grid.rows().next() else {
        return Ok(());
    };
    lines.retain(|row| row.line >= first.line);

    // The first column may number the rows, and the last may say how many of each there are.
    let (index, count) = (
        header.heading(0),
        header.headings().last().unwrap_or_default(),
    );
    let is_index = heads_index(index) || is_among("block die cube", &index.to_lowercase());
    let has_columns = header.exists() && first.filled() > 1;
    let is_numbered = has_columns && is_index && is_digits(first.first_filled());
    let is_counted = has_columns && heads_copies(count);

    let faces = |row| Row::filled_cells(row).skip(usize::from(is_numbered));
    let could_be_grid = grid.height() > 1 && !lines.column(0).any(|it| it.contains(['(', '[']));
    if could_be_grid && grid.rows().all(has_single_faces) {
        for row in grid.rows().filter(|&row| faces(row).count() > 2) {
            refuse_notes(faces(row)).on_line(row.line)?;
        }
    }
    let all = grid.rows().flat_map(faces);
    let singles = all.clone().filter(|face| is_one_character(face));
    if is_numbered || is_counted || (could_be_grid && 4 * singles.count() >= 3 * all.count()) {
        return grid
            .rows()
            .try_for_each(|row| add_row(set, faces(row).collect(), is_counted).on_line(row.line));
    }
    written::add(set, Passage::whole(&lines.lines()))
}

/// Leaves only the rows of blocks. Above rows of single faces, one that has none is a title.
fn take_header(grid: &mut Grid, file: FileContext) -> Result<Header> {
    let is_taken = |row: Row| file.options.take.contains(row.line);
    let preamble = PREAMBLE.min(grid.height().saturating_sub(1));
    let is_header = |&row: &Row| has_labels(row) && !is_taken(row);
    let labels = grid.rows().take(preamble).rfind(is_header);
    let is_grid = 2 * grid.rows().filter(|&row| has_single_faces(row)).count() > grid.height();
    let has_blocks = |row: Row| row.cells().any(|cell| cell.contains([':', '/', '(', '[']));
    let is_data = |row: Row| match labels {
        Some(labels) => row.line > labels.line,
        None => !is_grid || has_single_faces(row) || has_blocks(row) || is_taken(row),
    };

    let start = grid.rows().position(is_data).unwrap_or(0);
    if let Some(above) = start.checked_sub(1).map(|index| grid.row(index)) {
        let lengths = |row: Row| row.cells().map(str::len).collect_vec();
        let is_alike = lengths(above) == lengths(grid.row(start)) && !is_grid;
        let is_known = |it| is_label(it) || is_usual(it) || heads_index(it) || is_digits(it);
        let is_sure = labels.is_some() && (is_grid || above.cells().all(is_known)) && !is_alike;
        if !is_sure && !grid.has_gap_above(start) {
            let words = above.cells().join(" ");
            let error = error!("`{}` may be a heading or blocks", text::excerpt(&words))
                .offer(format!("--take {}", above.line), "read it");
            let error = skippable(error, grid.rows().take(start).map(|row| row.line));
            return Err(error.literally().on_line(above.line));
        }
    }
    let header = Header::find(grid, [], file, is_data);
    grid.narrow(start..grid.height());
    Ok(header)
}

fn has_single_faces(row: Row) -> bool {
    row.filled_cells().filter(|it| is_one_character(it)).count() > 1
}

/// Whether a cell is a usual heading, perhaps numbered as `face1` is.
fn is_label(cell: &str) -> bool {
    let stem = cell.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    cell.len() > 1 && is_heading(stem)
}

/// Whether a row has a usual heading, or those that pandas or R makes up.
fn has_labels(row: Row) -> bool {
    let is_default = |cell: &str| is_digits(cell.trim_start_matches(['V', 'X']));
    row.cells().any(is_label) || (row.cell(0).is_empty() && row.filled_cells().all(is_default))
}

/// The lines that have blocks or headings, as one cell each. Any flips on them go into the set.
fn block_lines(set: &mut BlockSet, passage: Passage) -> Result<Grid> {
    let declarations = usize::from(delimited::declared(passage.text).is_some());
    let is_rule = |text: &str| text.contains("--") && is_table_rule(text);

    let mut lines = Grid::default();
    for (line, text) in passage
        .content()
        .skip(declarations)
        .filter(|it| !is_rule(it.1))
    {
        let mut parts = without_bullet(text).split("--flip ");
        lines.push(line, parts.next().map(without_labels).as_deref());
        for written in parts {
            let written = written.trim_matches(|c: char| c.is_whitespace() || "\",".contains(c));
            let flip = set::flip(written).on_line(line)?;
            set.flips.push(flip);
        }
    }
    Ok(lines)
}

/// A line less what tetro's own output puts round its blocks: `blocks`, their count and numbers.
fn without_labels(line: &str) -> String {
    let is_numeral =
        |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit() || c == ',');
    let labelled = line
        .split_once(':')
        .and_then(|(label, rest)| Some((label.split_once(' ')?, rest)));
    let blocks = match labelled {
        Some(((count, "block" | "blocks"), rest)) if is_numeral(count) => rest,
        _ => line.strip_prefix("blocks ").unwrap_or(line),
    };

    let unnumbered = |word| match str::split_once(word, '=') {
        Some((number, block)) if is_numeral(number) && !block.is_empty() => block,
        _ => word,
    };
    blocks.split(' ').map(unnumbered).join(" ")
}

/// Fails if a row of single faces has a long word in it, which is more likely a note.
fn refuse_notes<'a>(mut faces: impl Iterator<Item = &'a str>) -> Result<()> {
    let is_note = |it: &&str| text::characters(it).count() > 3 && !it.contains([':', '/', '*']);
    match faces.find(is_note).map(text::excerpt) {
        Some(note) => Err(error!("the rows are single faces, but for `{note}`")
            .help("take out any column of notes, or write each block with colons")),
        None => Ok(()),
    }
}

fn add_row(set: &mut BlockSet, mut row: Vec<&str>, is_counted: bool) -> Result<()> {
    let mut copies = 1;
    if is_counted {
        let count = row.pop().unwrap_or_default();
        let invalid = || error!("`{}` is not a number of copies", text::excerpt(count));
        copies = set::copies(count).ok_or_else(invalid)?;
    }

    match row[..] {
        [word] if !is_one_character(word) => set.add_word(word, copies),
        _ => set.add(row.into_iter().map(str::to_owned).collect(), copies),
    }
}
