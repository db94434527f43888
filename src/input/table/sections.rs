//! Files that hold more than one table: Markdown, `[titled]` parts, and parts between blank lines.

use super::reading::passed_over;
use super::{Grid, TableRequest};
use crate::base::error::{Error, Result, error};
use crate::base::{quoting, text};
use crate::input::Passage;
use crate::input::lines::{is_content, is_fence, is_table_rule, named_or_numbered};

pub struct FileSection<'a> {
    /// Its title, or nothing.
    pub name: &'a str,
    pub passage: Passage<'a>,
}

/// Gathers lines into sections.
struct Gatherer<'a> {
    whole: Passage<'a>,
    sections: Vec<FileSection<'a>>,
    /// The name for the next section.
    name: &'a str,
    /// The first line of the last section, while that may still grow.
    first: Option<(usize, &'a str)>,
}

impl<'a> Gatherer<'a> {
    fn new(whole: Passage<'a>) -> Gatherer<'a> {
        Gatherer {
            whole,
            sections: Vec::new(),
            name: "",
            first: None,
        }
    }

    /// Takes in a line, and all before it back to the last that was taken.
    fn take(&mut self, line: (usize, &'a str)) {
        let passage = self.whole.spanning(self.first.unwrap_or(line), line.1);
        match self.sections.last_mut() {
            Some(last) if self.first.is_some() => last.passage = passage,
            _ => {
                let name = std::mem::take(&mut self.name);
                self.sections.push(FileSection { name, passage });
                self.first = Some(line);
            }
        }
    }

    fn end_section(&mut self) {
        self.first = None;
    }
}

/// The code fences and the tables of a Markdown text, each named by the heading above it.
pub fn in_markdown(whole: Passage<'_>) -> Vec<FileSection<'_>> {
    let marks = ["|", "```", "~~~"];
    if !marks.iter().any(|mark| whole.text.contains(mark)) {
        return Vec::new();
    }

    let mut gatherer = Gatherer::new(whole);
    let mut in_fence = false;
    let lines = whole.lines().filter(|(_, text)| !text.trim().is_empty());
    let mut lines = lines.peekable();
    let mut last_row = 0;
    while let Some(line) = lines.next() {
        let text = line.1.trim();
        let is_row = text.contains('|');
        // In the middle of a table, a rule only parts two rows.
        let continues_table = gatherer.first.is_some() && line.0 == last_row + 1;
        let is_above_rule = lines.peek().is_some_and(|it| is_table_rule(it.1.trim()));

        if is_fence(text) {
            in_fence = !in_fence;
            gatherer.end_section();
        } else if in_fence {
            gatherer.take(line);
        } else if is_row && is_above_rule && !continues_table {
            gatherer.end_section();
            gatherer.take(line);
        } else if is_row && gatherer.first.is_some() {
            gatherer.take(line);
        } else if text.starts_with('#') {
            gatherer.name = text.trim_matches(['#', ' ']);
        }
        if is_row {
            last_row = line.0;
        }
    }
    gatherer.sections
}

/// The name in a line such as `[loot]`.
pub fn bracketed_title(line: &str) -> Option<&str> {
    let name = line.strip_prefix('[')?.strip_suffix(']')?;
    (!name.contains(['[', ']'])).then(|| name.trim())
}

/// The parts under `[titles]`, if the text begins with one or has a `name=number` before one.
pub fn under_titles(whole: Passage<'_>) -> Vec<FileSection<'_>> {
    let has_title = whole.text.contains('[') && first_title(whole).is_some();
    let starts_so =
        |(_, text): (usize, &str)| bracketed_title(text).is_some() || text.contains(['=', ';']);
    if !has_title || !whole.content().next().is_some_and(starts_so) {
        return Vec::new();
    }

    let mut gatherer = Gatherer::new(whole);
    for line in whole.lines() {
        let text = line.1.trim();
        if let Some(name) = bracketed_title(text) {
            gatherer.end_section();
            gatherer.name = name;
        } else if is_content(text) && !text.starts_with("; ") {
            gatherer.take(line);
        }
    }
    gatherer.sections
}

/// The warning for the title of a file's only section.
pub fn title_warning(whole: Passage, request: TableRequest) -> Option<String> {
    let (line, title) = first_title(whole)?;
    Some(passed_over("a title", request.file.origin, line, title))
}

fn first_title(whole: Passage<'_>) -> Option<(usize, &str)> {
    whole.content().find(|it| bracketed_title(it.1).is_some())
}

/// The parts between blank lines or empty rows, each named by its first line.
pub fn between_blank_lines(whole: Passage<'_>) -> Vec<FileSection<'_>> {
    let padding = |c: char| c.is_whitespace() || ",;#:".contains(c);
    let mut gatherer = Gatherer::new(whole);
    for line in whole.lines() {
        let text = line.1.trim_matches(padding);
        if text.is_empty() {
            gatherer.end_section();
            continue;
        }

        if gatherer.name.is_empty() && gatherer.first.is_none() {
            gatherer.name = text;
        }
        if is_content(line.1.trim()) {
            gatherer.take(line);
        }
    }
    gatherer.sections
}

/// The section that is wanted, by name or from 1, or else the only one.
pub fn choose<'a>(
    mut sections: Vec<FileSection<'a>>,
    wanted: Option<&str>,
    request: TableRequest,
) -> Result<FileSection<'a>> {
    let starts: Vec<_> = sections
        .iter()
        .map(|it| (it.name, it.passage.first_line))
        .collect();
    Ok(sections.swap_remove(place(&starts, wanted, request)?))
}

/// Keeps the part of a sheet, between empty rows, that is wanted. Each is named by its first cell.
pub fn narrow(grid: &mut Grid, wanted: &str, request: TableRequest) -> Result<()> {
    let firsts: Vec<usize> = (0..grid.height())
        .filter(|&row| row == 0 || grid.has_gap_above(row))
        .collect();
    let rows = firsts.iter().map(|&first| grid.row(first));
    let starts: Vec<_> = rows.map(|row| (row.first_filled(), row.line)).collect();
    let place = place(&starts, Some(wanted), request)?;
    grid.narrow(firsts[place]..firsts.get(place + 1).copied().unwrap_or(grid.height()));
    Ok(())
}

/// As [`choose`], among the names and first lines of some sections.
pub fn place(
    starts: &[(&str, usize)],
    wanted: Option<&str>,
    request: TableRequest,
) -> Result<usize> {
    let names: Vec<&str> = starts.iter().map(|&(name, _)| name).collect();
    match (wanted, starts) {
        (Some(wanted), _) => named_or_numbered(wanted, &names)
            .ok_or_else(|| request.file.origin.blame_whole(unknown(wanted, &names))),
        (None, [_, (_, second), ..]) => {
            let first = labels(&names).next().unwrap_or_default();
            let error = error!(
                "there are several sections: {}",
                text::listed(labels(&names), "and")
            );
            let error = error
                .adding(format!("--section {first}"))
                .in_order_to("read the first");
            Err(request.file.origin.blame(*second, error))
        }
        (None, _) => Ok(0),
    }
}

/// The error for a section that is not among those with these names.
pub fn unknown(wanted: &str, names: &[&str]) -> Error {
    let known = format!("it has {}", text::listed(labels(names), "and"));
    let error = error!("there is no section `{}`", text::excerpt(wanted));
    error.suggest(wanted, names.iter().copied(), known)
}

/// What `--section` calls each.
fn labels<'a>(names: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    (1usize..).zip(names).map(|(number, name)| match *name {
        "" => number.to_string(),
        name => quoting::word(&text::excerpt(name)).into_owned(),
    })
}
