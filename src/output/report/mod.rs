//! What a command found, in parts that every output form knows how to write.

mod chart;
mod diagram;
mod line;

use std::ops::Range;
use std::rc::Rc;

use crate::arithmetic::Datum;
use crate::blocks::Blocks;
use crate::language::{Table, Value};
use crate::odds::Distribution;
use crate::randomizer::game::Segment;

pub use chart::{Chart, NamedColumn, Plot, Series, round_step};
pub use diagram::{Branch, Cell, Grid, Leaf, Mark, Node, Tree, squares};
pub(crate) use line::line;
pub use line::{Line, Style, StyledText};

/// A command's result.
#[derive(Default)]
pub struct Report {
    /// Its JSON form, and what `$name.field` reads. The interpreter puts `command` first.
    pub fields: Vec<(&'static str, Value)>,
    /// What `$name` is.
    pub value: Option<Value>,
    /// Its text form.
    pub text: Vec<Part>,
    /// What `--explain` puts before the text.
    pub explanation: Vec<Part>,
    /// Its form as CSV or a workbook: a table, or a sequence.
    pub rows: Option<Value>,
    /// Its SVG form, if that is a chart.
    pub chart: Option<Chart>,
    /// Makes its SVG form, if that is blocks to print.
    pub sheet: Option<Rc<dyn Fn() -> BlockSheet>>,
    /// What a comparison charts, if it is a distribution of numbers.
    pub distribution: Option<Rc<Distribution>>,
    /// The mean of its simulated games, or the share of them in which the event happened.
    pub observed: Option<f64>,
    /// The answers that it sets side by side, each of which has a `label`.
    pub series: Vec<Report>,
    /// Whether it only confirms a new setting, which a script does not show.
    pub confirms: bool,
}

impl Report {
    /// Adds a field.
    pub fn field(mut self, key: &'static str, value: impl Into<Value>) -> Report {
        self.fields.push((key, value.into()));
        self
    }

    /// Adds a field, which is also what `$name` gives.
    pub fn main_field(mut self, key: &'static str, value: impl Into<Value>) -> Report {
        let value = value.into();
        self.value = Some(value.clone());
        self.field(key, value)
    }

    /// Adds a field, which is also the CSV form.
    pub fn rows_field(self, key: &'static str, rows: impl Into<Value>) -> Report {
        let rows = rows.into();
        self.rows(rows.clone()).field(key, rows)
    }

    /// Sets the CSV form.
    pub fn rows(mut self, rows: impl Into<Value>) -> Report {
        self.rows = Some(rows.into());
        self
    }

    /// Adds to the text.
    pub fn part(mut self, part: Part) -> Report {
        self.text.push(part);
        self
    }

    /// Adds a line that is never wrapped.
    pub fn line(self, line: impl Into<Line>) -> Report {
        self.part(Part::Line(line.into()))
    }

    /// Adds sentences.
    pub fn prose(self, line: impl Into<Line>) -> Report {
        self.part(Part::Prose(line.into()))
    }

    /// Adds remarks that may be passed over.
    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Report {
        for note in notes {
            self = self.prose(Style::Faint.of(note));
        }
        self
    }

    /// Says whether it only confirms a new setting.
    pub fn confirming(mut self, confirms: bool) -> Report {
        self.confirms = confirms;
        self
    }

    /// Sets the chart.
    pub fn chart(mut self, chart: Chart) -> Report {
        self.chart = Some(chart);
        self
    }

    /// Sets the chart, and also draws it in the text.
    pub fn drawn_chart(self, chart: Chart) -> Report {
        self.part(Part::Chart(chart.clone())).chart(chart)
    }

    /// The field with this key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let (_, value) = self.fields.iter().find(|(known, _)| *known == key)?;
        Some(value)
    }

    /// The name of the command that made it.
    pub fn command(&self) -> Option<&str> {
        Some(self.get("command")?.as_text()?)
    }

    /// Yes or no, if that is what the command was asked.
    pub fn answer(&self) -> Option<bool> {
        match self.value {
            Some(Value::Datum(Datum::Bool(answer))) => Some(answer),
            _ => None,
        }
    }
}

/// A piece of a report's text.
#[derive(Clone)]
pub enum Part {
    /// One line, however long.
    Line(Line),
    /// Lines that are made as they are written, so that a million of them take no memory.
    Lines {
        /// How many there are.
        count: usize,
        /// Makes one, by its place from 0.
        line: Rc<dyn Fn(usize) -> Line>,
    },
    /// Sentences, wrapped to the screen.
    Prose(Line),
    /// Rows and columns.
    Table {
        /// The whole table.
        table: Table,
        /// The key of the column that gets a bar.
        bar: Option<&'static str>,
        /// How many of its rows to show.
        most: usize,
    },
    /// A chart, drawn in characters. Bars are better shown by a table.
    Chart(Chart),
    /// Pieces of a game.
    Sequence(Segment, LineBreaks),
}

/// Where a sequence is broken into lines.
#[derive(Clone)]
pub enum LineBreaks {
    Never,
    AfterEachPiece,
    /// After each of these counts of pieces, which rise to that of the whole sequence.
    AfterRounds(Rc<[u64]>),
}

impl Part {
    /// A whole table, with no bar.
    pub fn table(table: Table) -> Part {
        Part::Table {
            table,
            bar: None,
            most: usize::MAX,
        }
    }

    /// A whole table, with a bar for one of its columns.
    pub fn bars(table: Table, column: &'static str) -> Part {
        Part::Table {
            table,
            bar: Some(column),
            most: usize::MAX,
        }
    }
}

/// Blocks to cut out, and perhaps how to spell some words with them.
pub struct BlockSheet {
    pub blocks: Blocks,
    /// For each block, the faces that no word needs. It is empty if there are no words.
    pub spare: Vec<Vec<String>>,
    /// The blocks that are cubes, though they may have fewer than six letters.
    pub cubes: Range<usize>,
    /// The words that cannot be spelled.
    pub left_out: Vec<String>,
    /// Each word, with the blocks that spell it.
    pub cheat_sheet: Vec<String>,
}
