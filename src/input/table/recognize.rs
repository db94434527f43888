//! From a file to the one part of it that is the table, and the reader of that part.

use std::borrow::Cow;

use itertools::Itertools;

use super::amount::is_number;
use super::deck::listing::DeckStyle;
use super::deck::{files, heads_boards};
use super::forms::{self, LineForm, list, nested};
use super::reading::{TableReading, nothing_in, passed_over};
use super::sections::{self, Section};
use super::{Cut, MarkCustom, Row, TableFormat, TableRequest};
use crate::base::error::{Result, error};
use crate::input::decode::Capacity;
use crate::input::lines::is_doubtful_comment;
use crate::input::records::tree::TreeNotation;
use crate::input::records::{CellKind, Content, Sheet};
use crate::input::{Passage, foreign};

/// The one reading of a file that fits all of it.
pub fn read(content: Content, request: TableRequest) -> Result<TableReading> {
    if request.options.ignores_numbers() && !request.is_pool() {
        let noun = request.purpose.noun();
        return Err(error!(
            "`--column none` is for a pool, and {noun} need a column"
        ));
    }
    let mut reading = match content {
        Content::Text(text) => read_text(&text.whole(Capacity::ITEMS, request.file)?, request)?,
        Content::Sheet(sheet) => read_sheet(sheet, request)?,
    };
    for warning in reading.warnings.drain(..) {
        request
            .file
            .host
            .warn(request.file.naming(warning).message());
    }
    Ok(reading)
}

pub fn read_sheet(sheet: Sheet, mut request: TableRequest) -> Result<TableReading> {
    let Sheet { name, mut grid } = sheet;
    let has_one_column = grid.rows().all(|row| row.written() == 1);
    let has_boards = grid.rows().take(20).flat_map(Row::cells).any(heads_boards);

    // A deck or another text may have been pasted into one column.
    let is_line = |row: Row| row.has(CellKind::Text) && !row.cell(0).contains(['\n', '\r']);
    let pasted =
        (has_one_column && grid.height() > 0 && grid.rows().all(is_line)).then(|| grid.lines());
    let is_table = |lines: &String| {
        !matches!(
            LineForm::leaders(Passage::whole(lines), request)[..],
            [] | [LineForm::List]
        )
    };

    let mut reading = if let Some(lines) = pasted.filter(is_table) {
        read_text(&lines, request)?
    } else if has_one_column && request.options.columns().next().is_none() {
        list::one_a_row(grid, "a list of names", request)?
    } else {
        if request.options.lone_section().is_some() && !has_boards {
            let lines = grid.lines();
            let parts = sections::between_blank_lines(Passage::whole(&lines));
            let part = &parts[sections::choose(&parts, request)?];
            grid.retain(|row| part.lines.contains(&row.line));
            request.options.section = None;
        }
        let mut cut = Cut::new(grid, "a table");
        cut.custom = MarkCustom::Point;
        cut.tabulate(request)?
    };
    reading.description += &format!(", in the sheet {name}");
    Ok(reading)
}

pub fn read_text(text: &str, request: TableRequest) -> Result<TableReading> {
    let mut text = Cow::from(text);
    // No-break spaces come with what is copied from a web page.
    if text.contains("\u{a0}") {
        text = text.replace('\u{a0}', " ").into();
    }
    let (whole, options) = (Passage::whole(&text), request.options);
    if files::is_hearthstone(whole) && options.format.is_none() {
        return files::read_hearthstone(whole, request);
    }
    if whole.content().next().is_none() {
        return Err(nothing_in());
    }
    if whole.content().take(50).any(|it| it.1.ends_with("███")) {
        let error = error!("this is a chart that tetro drew, not data");
        return Err(error.help("write the table with `--out FILE.csv`"));
    }
    if options.path.is_none() && options.format.is_none() {
        foreign::refuse(&text)?;
    }

    match &sections::in_markdown(whole)[..] {
        [] => read_passage(whole, request),
        // The section that is wanted may be a part of the only one, as a sideboard is.
        [only]
            if !options
                .section
                .is_some_and(|it| it.eq_ignore_ascii_case(only.name)) =>
        {
            read_passage(whole.part(&only.lines), request)
        }
        sections => read_section(whole, sections, request),
    }
}

fn read_section(
    whole: Passage,
    sections: &[Section],
    mut request: TableRequest,
) -> Result<TableReading> {
    let lines = &sections[sections::choose(sections, request)?].lines;
    request.options.section = None;
    let mut reading = read_passage(whole.part(lines), request)?;
    reading.description += &format!(", from line {} on", lines.start);
    Ok(reading)
}

/// Tries the forms that declare themselves, and then those that are told by their lines. There a
/// line such as `#todo` is a comment, unless it would fit among the rows.
fn read_passage(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let may_be_deck = matches!(request.options.format, None | Some(TableFormat::Deck));
    if may_be_deck && files::is_ydk(passage) {
        return files::read_ydk(passage, request);
    } else if may_be_deck && files::is_xml(passage) {
        return files::read_xml(passage, request);
    } else if let Some(reading) = nested::read(passage, request)? {
        return Ok(reading);
    }

    let is_doubtful = |&(line, text): &(usize, &str)| {
        is_doubtful_comment(text.trim_start()) && !request.file.options.take.contains(line)
    };
    let doubtful = passage.lines().filter(is_doubtful);
    if !passage.text.contains('#') || doubtful.clone().next().is_none() {
        return read_lines(passage, request);
    }

    let mut lines = passage
        .lines()
        .map(|line| if is_doubtful(&line) { "#" } else { line.1 });
    let text = &lines.join("\n");
    let reading = read_lines(Passage { text, ..passage }, request)?;
    for (line, text) in doubtful {
        let mut cells = text.split(['#', ',', ';', '\t', '|', '=', ' ']);
        if reading.columns.numbers.is_none() || cells.any(is_number) {
            request.file.check_hashed(line, text.trim())?;
        }
    }
    Ok(reading)
}

fn read_lines(passage: Passage, mut request: TableRequest) -> Result<TableReading> {
    let titled = sections::under_titles(passage);
    let is_titled = !titled.is_empty() && request.options.format != Some(TableFormat::List);
    if is_titled && !DeckStyle::of(passage.sample()).has_boards {
        request.options.section = request.options.section.or(request.options.path.take());
        let mut reading = read_section(passage, &titled, request)?;
        let title = passage
            .content()
            .find(|it| sections::bracketed_title(it.1).is_some());
        if let (None, Some((line, title))) = (request.options.section, title) {
            let warning = passed_over("a title", line, title);
            reading.warnings.insert(0, warning);
        }
        return Ok(reading);
    }
    if request.options.path.is_some() {
        return Err(TreeNotation::needed());
    }

    let leaders = LineForm::leaders(passage, request);
    match forms::read(passage, &leaders, request) {
        reading if request.options.lone_section().is_none() || leaders == [LineForm::Deck] => {
            reading
        }
        // A deck builder's table keeps its sections in a column.
        Ok(reading) if reading.has_sections => Ok(reading),
        _ => read_section(passage, &sections::between_blank_lines(passage), request),
    }
}
