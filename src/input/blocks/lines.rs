//! A file of blocks: what to pass over in it, and whether each of its rows is one block.

use super::set::{self, BlockSet, is_one_character};
use super::written::{self, is_separator};
use crate::base::error::{Result, error};
use crate::base::quoting::unguarded;
use crate::base::text;
use crate::input::lines::{is_among, is_table_rule, unquoted, without_bullet};
use crate::input::records::delimited;
use crate::input::records::headings::{heads_index, is_heading};
use crate::input::{Origin, Passage, Warn};

/// The lines among which a header is looked for.
const PREAMBLE: usize = 5;

/// A line that has something in it.
struct BlockLine {
    number: usize,
    text: String,
}

impl BlockLine {
    /// Its cells that are not empty, without their quotes.
    fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        let cells = self.text.split(is_separator).map(unquoted).map(unguarded);
        cells.filter(|cell| !cell.is_empty())
    }

    /// Its first cell, even if that is empty.
    fn first_cell(&self) -> &str {
        let row = self.text.trim_start_matches('|');
        let mut cells = row.split([',', ';', '\t', '|']);
        cells.next().unwrap_or_default().trim().trim_matches('"')
    }

    fn has_single_faces(&self) -> bool {
        self.cells().filter(|cell| is_one_character(cell)).count() > 1
    }

    /// A header has a usual heading, perhaps numbered as `face1` is, or starts with the unnamed
    /// index of pandas or R.
    fn is_header(&self) -> bool {
        let is_label = |cell: &str| {
            let stem = cell.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
            cell.len() > 1 && is_heading(stem)
        };
        let is_default_label =
            |cell: &str| cell.trim_start_matches(['V', 'X']).parse::<u32>().is_ok();
        self.cells().any(is_label)
            || (self.first_cell().is_empty() && self.cells().all(is_default_label))
    }
}

/// What a header says about the columns beside the faces.
#[derive(Default)]
struct SideColumns {
    /// The first numbers the rows.
    is_numbered: bool,
    /// The last says how many of the block there are.
    is_counted: bool,
}

impl SideColumns {
    fn of(header: &BlockLine, first_row: &BlockLine) -> SideColumns {
        let first = header.first_cell().to_lowercase();
        let last = header.cells().next_back().unwrap_or_default();
        let is_index = heads_index(&first) || is_among("block die cube", &first);

        let mut cells = first_row.cells();
        let starts_with_number = cells.next().is_some_and(|cell| cell.parse::<u32>().is_ok());
        let has_several = cells.next().is_some();
        SideColumns {
            is_numbered: has_several && is_index && starts_with_number,
            is_counted: has_several
                && is_among("count copies quantity amount", &last.to_lowercase()),
        }
    }

    fn exist(&self) -> bool {
        self.is_numbered || self.is_counted
    }
}

pub fn add(set: &mut BlockSet, passage: Passage, origin: Origin, warn: Warn) -> Result<()> {
    let lines = block_lines(set, passage, origin)?;
    let (preamble, body) = lines.split_at(preamble_length(&lines));
    let columns = match (preamble.last(), body.first()) {
        (Some(header), Some(first_row)) => SideColumns::of(header, first_row),
        _ => SideColumns::default(),
    };
    for line in preamble.iter().filter(|_| !columns.exist()) {
        let heading = text::excerpt(&line.text);
        let remark = format!("`{heading}` is taken as a heading, not as blocks");
        warn(origin.remark(line.number, remark));
    }

    let first_face = usize::from(columns.is_numbered);
    let faces = body.iter().map(|line| line.cells().skip(first_face));
    let rows: Vec<Vec<&str>> = faces.map(Iterator::collect).collect();
    let could_be_grid = body.len() > 1 && !body.iter().any(|line| line.text.contains(['(', '[']));
    if could_be_grid {
        refuse_notes(body, &rows, origin)?;
    }

    if columns.exist() || (could_be_grid && are_mostly_single(&rows)) {
        return body.iter().zip(rows).try_for_each(|(line, row)| {
            add_row(set, row, &columns).map_err(|error| origin.blame(line.number, error))
        });
    }
    let texts: Vec<&str> = body.iter().map(|line| line.text.as_str()).collect();
    written::add(set, &texts.join("\n"))
        .map_err(|fault| origin.blame(body[fault.line - 1].number, fault.error))
}

/// The lines that have blocks or headings. Any flips on them go into the set.
fn block_lines(set: &mut BlockSet, passage: Passage, origin: Origin) -> Result<Vec<BlockLine>> {
    let declarations = usize::from(delimited::declared(passage.text).is_some());
    let content = passage.content().skip(declarations);

    let mut lines = Vec::new();
    for (number, text) in content.filter(|(_, text)| !(text.contains("--") && is_table_rule(text)))
    {
        let mut parts = without_bullet(text).split("--flip ");
        let text = without_labels(parts.next().unwrap_or_default());
        for written in parts {
            let flip =
                set::flip(written.trim_matches(|c: char| c.is_whitespace() || "\",".contains(c)));
            set.flips
                .push(flip.map_err(|error| origin.blame(number, error))?);
        }

        let line = BlockLine { number, text };
        if line.cells().next().is_some() {
            lines.push(line);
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
    let words: Vec<&str> = blocks.split(' ').map(unnumbered).collect();
    words.join(" ").trim().to_owned()
}

/// How many lines are titles and headings.
fn preamble_length(lines: &[BlockLine]) -> usize {
    let header = lines.iter().take(PREAMBLE).rposition(BlockLine::is_header);
    if let Some(header) = header.filter(|&header| header + 1 < lines.len()) {
        return header + 1;
    }

    // Above rows of single faces, a line that has none is a title.
    let titles = lines.iter().take_while(|it| !it.has_single_faces()).count();
    let (above, rows) = lines.split_at(titles);
    let has_blocks = |line: &BlockLine| line.text.contains([':', '/', '(', '[']);
    let ends_in_blocks = above.last().is_some_and(has_blocks);
    let are_titles =
        rows.len() > titles && rows.iter().all(BlockLine::has_single_faces) && !ends_in_blocks;
    if are_titles { titles } else { 0 }
}

/// Fails if rows of single faces have a long word among them, which is more likely a note.
fn refuse_notes(lines: &[BlockLine], rows: &[Vec<&str>], origin: Origin) -> Result<()> {
    if !lines.iter().all(BlockLine::has_single_faces) {
        return Ok(());
    }

    let is_note =
        |cell: &&&str| text::characters(cell).count() > 3 && !cell.contains([':', '/', '*']);
    for (line, row) in lines.iter().zip(rows).filter(|(_, row)| row.len() > 2) {
        if let Some(note) = row.iter().find(is_note) {
            let note = text::excerpt(note);
            let error = error!("the rows are single faces, but for `{note}`")
                .help("take out any column of notes, or write each block with colons");
            return Err(origin.blame(line.number, error));
        }
    }
    Ok(())
}

/// Whether three cells in four are one character.
fn are_mostly_single(rows: &[Vec<&str>]) -> bool {
    let cells = rows.iter().flatten();
    let singles = cells.clone().filter(|cell| is_one_character(cell));
    4 * singles.count() >= 3 * cells.count()
}

fn add_row(set: &mut BlockSet, mut row: Vec<&str>, columns: &SideColumns) -> Result<()> {
    let mut copies = 1;
    if columns.is_counted {
        let count = row.pop().unwrap_or_default();
        let invalid = || error!("`{}` is not a number of copies", text::excerpt(count));
        copies = set::copies(count).ok_or_else(invalid)?;
    }

    match row[..] {
        [word] if !is_one_character(word) => set.add_word(word, copies),
        _ => set.add(row.into_iter().map(str::to_owned).collect(), copies),
    }
}
