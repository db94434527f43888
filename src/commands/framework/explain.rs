//! What every `--explain` is written with.

use super::option::Flag;
use crate::base::names::{Item, Names};
use crate::base::text;
use crate::output::report::{Line, Part, Style};

pub const EXPLAIN: Flag = Flag::new("explain", "Show the algorithm at work, step by step");

/// Where each kind of trace is cut short.
pub const MOST_PIECES: usize = 21;
pub const MOST_STEPS: usize = 40;
pub const MOST_ITEMS: usize = 12;

pub fn prose(text: impl Into<Line>) -> Part {
    Part::Prose(text.into())
}

pub fn blank() -> Part {
    Part::Line(Line::default())
}

pub fn item(names: &Names, item: Item) -> Line {
    Style::item(&names[item], names)
        .of(text::excerpt(&names[item]))
        .into()
}

/// The end of a trace of `shown` out of `total` steps.
pub fn ending(shown: usize, total: u64, unit: &str) -> impl Iterator<Item = Part> {
    left_out(shown, total, unit).into_iter().chain([blank()])
}

/// What stands for the steps that are not shown, if there are any.
pub fn left_out(shown: usize, total: u64, unit: &str) -> Option<Part> {
    let more = total.saturating_sub(shown as u64);
    let rest = text::counted(more, &format!("more {unit}"));
    (more > 0).then(|| prose(Style::Faint.of(format!("... and so on, for {rest}."))))
}
