//! Files that hold more than one table: Markdown, `[titled]` parts, and parts between blank lines.

use std::ops::Range;

use itertools::Itertools;

use super::TableRequest;
use crate::base::error::Result;
use crate::input::lines::{is_content, is_fence, is_table_rule};
use crate::input::{Passage, choices};

pub struct Section<'a> {
    /// Its title, or nothing.
    pub name: &'a str,
    pub lines: Range<usize>,
}

/// Gathers lines into sections.
#[derive(Default)]
struct Gatherer<'a> {
    sections: Vec<Section<'a>>,
    /// The name for the next section.
    name: &'a str,
    /// Whether the last section may still grow.
    is_open: bool,
}

impl Gatherer<'_> {
    /// Takes in a line, and all before it back to the last that was taken.
    fn take(&mut self, line: usize) {
        match self.sections.last_mut() {
            Some(last) if self.is_open => last.lines.end = line + 1,
            _ => self.sections.push(Section {
                name: std::mem::take(&mut self.name),
                lines: line..line + 1,
            }),
        }
        self.is_open = true;
    }
}

/// The code fences and the tables of a Markdown text, each named by the heading above it.
pub fn in_markdown(whole: Passage<'_>) -> Vec<Section<'_>> {
    if !["|", "```", "~~~"].iter().any(|it| whole.text.contains(it)) {
        return Vec::new();
    }

    let mut gatherer = Gatherer::default();
    let mut in_fence = false;
    let lines = whole.lines().map(|(line, text)| (line, text.trim()));
    let lines = lines.filter(|(_, text)| !text.is_empty());
    for ((line, text), (_, next)) in lines.chain([(0, "")]).tuple_windows() {
        let is_row = text.contains('|');
        if is_fence(text) {
            in_fence = !in_fence;
            gatherer.is_open = false;
        } else if is_row && !in_fence && is_table_rule(next) {
            // In the middle of a table, a rule only parts two rows.
            gatherer.is_open &= gatherer
                .sections
                .last()
                .is_some_and(|it| it.lines.end == line);
            gatherer.take(line);
        } else if in_fence || (is_row && gatherer.is_open) {
            gatherer.take(line);
        } else if text.starts_with('#') {
            gatherer.name = text.trim_matches(['#', ' ']);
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
pub fn under_titles(whole: Passage<'_>) -> Vec<Section<'_>> {
    let is_title = |(_, text): (usize, &str)| bracketed_title(text).is_some();
    let starts_so = whole
        .content()
        .take(1)
        .any(|it| is_title(it) || it.1.contains(['=', ';']));
    if !starts_so || !whole.text.contains('[') || !whole.content().any(is_title) {
        return Vec::new();
    }

    let mut gatherer = Gatherer::default();
    for (line, text) in whole.content().filter(|it| !it.1.starts_with("; ")) {
        match bracketed_title(text) {
            Some(name) => (gatherer.name, gatherer.is_open) = (name, false),
            None => gatherer.take(line),
        }
    }
    gatherer.sections
}

/// The parts between blank lines or empty rows, each named by its first line.
pub fn between_blank_lines(whole: Passage<'_>) -> Vec<Section<'_>> {
    let mut gatherer = Gatherer::default();
    for (line, text) in whole.lines() {
        let name = text.trim_matches(|c: char| c.is_whitespace() || ",;#:".contains(c));
        gatherer.is_open &= !name.is_empty();
        if gatherer.name.is_empty() && !gatherer.is_open {
            gatherer.name = name;
        }
        if !name.is_empty() && is_content(text.trim()) {
            gatherer.take(line);
        }
    }
    gatherer.sections
}

/// The index of the section that is wanted, by name or from 1, or else of the only one.
pub fn choose(sections: &[Section], request: TableRequest) -> Result<usize> {
    let names = sections.iter().map(|section| section.name).collect_vec();
    let choices = choices::among("section", &names);
    match (request.options.section, sections) {
        (Some(wanted), _) => choices.find(wanted),
        (None, [_, second, ..]) => Err(choices.several(0).on_line(second.lines.start)),
        (None, _) => Ok(0),
    }
}
