//! Telling which form a file is in.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::amount::is_number;
use super::deck::listing::DeckStyle;
use super::forms::{LineForm, list, nested};
use super::reading::{Repeats, TableEntry, TableReading, nothing_in};
use super::sections::{self, FileSection};
use super::{Cut, GridRow, MarkCustom, TableFormat, TablePurpose, TableRequest, deck};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::text;
use crate::input::decode::Capacity;
use crate::input::lines::is_doubtful_comment;
use crate::input::records::{CellKind, Content, Sheet, take_or_skip};
use crate::input::{Passage, foreign};

/// The one reading of a file that fits all of it.
pub fn read(content: Content, request: TableRequest) -> Result<TableReading> {
    if request.options.ignores_numbers() && request.purpose != TablePurpose::Pool {
        return Err(error!(
            "`--column none` is for a pool, and {} need a column",
            request.purpose.noun()
        ));
    }
    let reading = match content {
        Content::Text(text) => read_text(&text.whole(Capacity::ITEMS, request.file)?, request)?,
        Content::Sheet(sheet) => read_sheet(sheet, request)?,
    };
    reading.warnings.iter().cloned().for_each(request.file.warn);
    Ok(reading)
}

pub fn read_sheet(
    Sheet { name, mut grid }: Sheet,
    mut request: TableRequest,
) -> Result<TableReading> {
    let is_line =
        |row: GridRow| row.typed(0).kind == CellKind::Text && !row.cell(0).contains(['\n', '\r']);
    let has_one_column = grid.rows().all(|row| row.written == 1);
    let has_columns = request.options.columns().next().is_some();

    // A deck or another text may have been pasted into one column.
    let lines = if has_one_column && grid.rows().all(is_line) {
        grid.lines()
    } else {
        String::new()
    };
    let forms = LineForm::leaders(Passage::whole(&lines), request);

    let mut reading = if !lines.is_empty() && !forms.is_empty() && forms != [LineForm::List] {
        read_text(&lines, request)?
    } else if has_one_column && !has_columns {
        list::one_a_row(grid, "a list of names", request)?
    } else {
        let has_boards = grid
            .rows()
            .take(20)
            .any(|row| row.cells().any(deck::heads_boards));
        if let Some(wanted) = request
            .options
            .section
            .filter(|_| !has_boards && !request.options.takes_all_sections())
        {
            sections::narrow(&mut grid, wanted, request)?;
            request.options.section = None;
        }
        Cut::new(grid, "a table", MarkCustom::Point, request).tabulate(request)?
    };
    reading.description += &format!(", in the sheet {name}");
    Ok(reading)
}

/// The text has LF line ends.
pub fn read_text(text: &str, request: TableRequest) -> Result<TableReading> {
    let origin = request.file.origin;
    let text = with_plain_spaces(text);
    let whole = Passage::whole(&text);
    if deck::files::is_hearthstone(whole) && request.options.format.is_none() {
        return deck::files::read_hearthstone(whole, request);
    }
    if whole.content().next().is_none() {
        return Err(nothing_in(origin));
    }
    let is_chart = |(_, line): (usize, &str)| line.ends_with("███");
    if whole.content().take(50).any(is_chart) {
        let error = error!("this is a chart that tetro drew, not data");
        return Err(origin.blame_whole(error.help("write the table with `--out FILE.csv`")));
    }
    if request.options.path.is_none() && request.options.format.is_none() {
        foreign::refuse(&text).map_err(|error| origin.blame_whole(error))?;
    }

    let sections = sections::in_markdown(whole);
    let wanted = request.options.section;
    match &sections[..] {
        [] => read_passage(whole, request),
        // The section that is wanted may be a part of the only one, as a sideboard is.
        [only] if wanted.is_none_or(|name| !name.eq_ignore_ascii_case(only.name)) => {
            read_passage(only.passage, request)
        }
        _ => read_section(sections::choose(sections, wanted, request)?, request),
    }
}

/// A text without the no-break spaces that come with what is copied from a web page.
fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    if text.contains("\u{a0}") {
        text.replace('\u{a0}', " ").into()
    } else {
        text.into()
    }
}

fn read_section(section: FileSection, mut request: TableRequest) -> Result<TableReading> {
    request.options.section = None;
    let mut reading = read_passage(section.passage, request)?;
    reading.description += &format!(", from line {} on", section.passage.first_line);
    Ok(reading)
}

/// Tries the forms that declare themselves, and then those that are told by their lines.
fn read_passage(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let format = request.options.format;
    if let None | Some(TableFormat::Deck) = format {
        if deck::files::is_ydk(passage) {
            return deck::files::read_ydk(passage, request);
        }
        if deck::files::is_xml(passage) {
            return deck::files::read_xml(passage, request);
        }
    }
    if let Some(reading) = nested::read(passage, request)? {
        return Ok(reading);
    }

    read_without_comments(passage, request)
}

/// A line such as `#todo` is a comment, unless it would fit among the rows.
fn read_without_comments(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let is_doubtful = |&(line, text): &(usize, &str)| {
        is_doubtful_comment(text.trim_start()) && !request.file.options.take.contains(line)
    };
    let mut doubtful = passage.lines().filter(is_doubtful);
    if !passage.text.contains('#') || doubtful.clone().next().is_none() {
        return read_sections(passage, request);
    }

    let lines = passage
        .lines()
        .map(|line| if is_doubtful(&line) { "#" } else { line.1 });
    let text = lines.collect::<Vec<_>>().join("\n");
    let reading = read_sections(
        Passage {
            text: &text,
            ..passage
        },
        request,
    )?;
    match doubtful.find(|(_, text)| {
        reading.numbers.is_none()
            || text
                .split(['#', ',', ';', '\t', '|', '=', ' '])
                .any(is_number)
    }) {
        Some((line, text)) => Err(request
            .file
            .origin
            .blame(line, take_or_skip(line, text.trim()))),
        None => Ok(reading),
    }
}

fn read_sections(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let format = request.options.format;
    let titled = sections::under_titles(passage);
    let is_titled = !titled.is_empty() && format != Some(TableFormat::List);
    if is_titled && !DeckStyle::of(passage.sample()).has_boards {
        return read_titled(passage, titled, request);
    }
    if request.options.path.is_some() {
        let error = error!("`--path` is for JSON, YAML and TOML, and this is none of them");
        return Err(request.file.origin.blame_whole(error));
    }

    let leaders = LineForm::leaders(passage, request);
    if request.options.section.is_some()
        && !request.options.takes_all_sections()
        && leaders != [LineForm::Deck]
    {
        // A deck builder's table keeps its sections in a column.
        if let Ok(reading) = read_lines(passage, &leaders, request)
            && reading.has_sections
        {
            return Ok(reading);
        }
        let parts = sections::between_blank_lines(passage);
        let section = sections::choose(parts, request.options.section, request)?;
        return read_section(section, request);
    }
    read_lines(passage, &leaders, request)
}

fn read_titled(
    passage: Passage,
    titled: Vec<FileSection>,
    mut request: TableRequest,
) -> Result<TableReading> {
    let wanted = request.options.section.or(request.options.path.take());
    let mut reading = read_section(sections::choose(titled, wanted, request)?, request)?;
    if wanted.is_none() {
        let warning = sections::title_warning(passage, request);
        reading.warnings.splice(..0, warning);
    }
    Ok(reading)
}

/// Reads the text in each of the forms with the best claim to it. Those that fit must agree.
fn read_lines(
    passage: Passage,
    leaders: &[LineForm],
    request: TableRequest,
) -> Result<TableReading> {
    let (form, reading) = match *leaders {
        [] => return Err(no_form(passage, request)),
        [only] => (only, only.read(passage, request)?),
        _ => settle(passage, leaders, request)?,
    };

    let is_tags = |wanted: &&str| form == LineForm::Deck && wanted.eq_ignore_ascii_case("tags");
    let conditions = request.file.options.only.iter().map(|it| &*it.column);
    let wanted = request
        .options
        .groups
        .filter(|it| !is_tags(it))
        .into_iter()
        .chain(conditions)
        .next();
    if let Some(wanted) = wanted.filter(|_| form.has_no_columns()) {
        let error = error!(
            "there is no column `{wanted}`: this is {}",
            reading.description
        );
        return Err(request.file.origin.blame_whole(error));
    }
    Ok(reading)
}

fn settle(
    passage: Passage,
    rivals: &[LineForm],
    request: TableRequest,
) -> Result<(LineForm, TableReading)> {
    let mut fits = Vec::new();
    let mut first_fault = None;
    for &form in rivals {
        let reading = form.read(passage, request);
        match reading.and_then(|reading| checked(reading, request)) {
            Ok(reading) => fits.push((form, reading)),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => drop(first_fault.get_or_insert(error)),
        }
    }

    // `Schwert 0,5` has a name and a number if the user says which mark is in it.
    let is_spaced = |(form, _): &(LineForm, TableReading)| *form == LineForm::NamesFirst;
    if fits.iter().any(is_spaced) && request.options.decimal.is_some() {
        fits.retain(|(form, _)| *form != LineForm::Delimited(b','));
    }

    let mut fits = fits.into_iter();
    let Some(chosen) = fits.next() else {
        return Err(first_fault.unwrap_or_else(|| no_form(passage, request)));
    };
    for rival in fits {
        check_agreement(&chosen, &rival, request)?;
    }
    Ok(chosen)
}

/// The reading, if every row of it can be read.
fn checked(reading: TableReading, request: TableRequest) -> Result<TableReading> {
    let may_repeat = request.purpose == TablePurpose::Pool || reading.repeats == Repeats::AddUp;
    let mut names = FxHashSet::default();
    for entry in reading.entries(request.file.origin) {
        request.file.watch.poll()?;
        let entry = entry?;
        if !may_repeat && !names.insert(entry.name) {
            let error = error!("`{}` is given twice", text::excerpt(entry.name));
            return Err(request.file.origin.blame(entry.line, error));
        }
    }
    Ok(reading)
}

fn check_agreement(
    (form, reading): &(LineForm, TableReading),
    (other_form, other): &(LineForm, TableReading),
    request: TableRequest,
) -> Result<()> {
    let origin = request.file.origin;
    let mut entries = reading.entries(origin).flatten();
    let mut others = other.entries(origin).flatten();
    let (entry, rival) = loop {
        match (entries.next(), others.next()) {
            (None, None) => return Ok(()),
            (entry, rival) if entry != rival => break (entry, rival),
            _ => {}
        }
    };

    let lines = entry.iter().chain(&rival).map(|entry| entry.line);
    let line = lines.min().unwrap_or(1);
    let shown = |entry: Option<TableEntry>| match entry.filter(|entry| entry.line == line) {
        Some(entry) => entry.to_string(),
        None => "no item".to_owned(),
    };
    let error = error!("this line could be {}, or {}", shown(entry), shown(rival));
    let [first, second] = match (form, other_form) {
        (LineForm::Delimited(b','), LineForm::NamesFirst) => {
            ["--decimal .", "--decimal ,"].map(String::from)
        }
        _ => [form, other_form].map(|form| format!("--format {}", form.format().name())),
    };
    let error = error.adding(first).in_order_to("read the first");
    Err(origin.blame(line, error.adding(second).in_order_to("read the second")))
}

fn no_form(passage: Passage, request: TableRequest) -> Error {
    let (line, first) = passage.content().next().unwrap_or_default();
    let first = text::excerpt(first);
    let error = error!("`{first}` does not start a table of names and numbers")
        .help("write a row for each item, such as `Sword,5` or `Sword=5`; `--format` names a form");
    request.file.origin.blame(line, error)
}
