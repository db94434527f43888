//! A user's rule, line by line.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::random::Generator;
use crate::base::text;
use crate::base::watch::Watch;
use crate::commands::framework::explain::{MOST_ITEMS, MOST_PIECES, blank, ending, item, prose};
use crate::output::report::{Line, Part, Style, line};
use crate::randomizer::Rule;
use crate::randomizer::trace::{Binding, Effect, TraceLength, TracedLine, TracedRound};

const MOST_LINES: usize = 60;
/// The columns of a trace, and the most that its code takes before what came of it.
const WIDTH: usize = 80;
const CODE_WIDTH: usize = 30;

pub fn rule(
    rule: &dyn Rule,
    generator: Generator,
    count: u64,
    watch: &dyn Watch,
) -> Result<Option<Vec<Part>>> {
    let length = TraceLength {
        pieces: count.min(MOST_PIECES as u64),
        lines: MOST_LINES,
    };
    let Some(trace) = rule.trace(generator, length, watch)? else {
        return Ok(None);
    };
    let layout = TraceLayout::of(trace.rounds.iter().chain([&trace.opening]), rule.names());

    let mut parts = vec![prose(
        "Each round runs the rule from the top. These are the lines that ran, and what came of \
         them.",
    )];
    if !trace.opening.lines.is_empty() {
        parts.extend([blank(), prose(Style::Strong.of("The game starts."))]);
        parts.extend(layout.lines(&trace.opening));
    }
    for (number, round) in (1..).zip(&trace.rounds) {
        parts.extend([blank(), heading(number, &round.memory)]);
        parts.extend(layout.lines(round));
    }

    parts.extend(ending(trace.pieces.min(count) as usize, count, "piece"));
    Ok(Some(parts))
}

fn heading(number: u64, memory: &[Binding]) -> Part {
    let title = Style::Strong.of(format!("Round {number}"));
    if memory.is_empty() {
        return prose(title);
    }
    let values = memory.iter().map(equation).join(", ");
    prose(line![title, format!(", with {values}")])
}

fn equation(Binding { name, value }: &Binding) -> String {
    format!("{name} = {value}")
}

struct TraceLayout<'a> {
    names: &'a Names,
    number_width: usize,
    code_width: usize,
}

impl<'a> TraceLayout<'a> {
    fn of<'r>(rounds: impl Iterator<Item = &'r TracedRound>, names: &'a Names) -> TraceLayout<'a> {
        let mut layout = TraceLayout {
            names,
            number_width: 0,
            code_width: 0,
        };
        for line in rounds.flat_map(|round| &round.lines) {
            layout.number_width = layout.number_width.max(line.number.to_string().len());
            layout.code_width = layout.code_width.max(code(line).width().min(CODE_WIDTH));
        }
        layout
    }

    fn lines(&self, round: &TracedRound) -> Vec<Part> {
        let lines = round.lines.iter();
        lines.flat_map(|line| self.line(line)).collect()
    }

    /// The code, with its effects in a column beside it, or under it where there is no room.
    fn line(&self, traced: &TracedLine) -> Vec<Part> {
        let number = format!("  {:>1$}  ", traced.number, self.number_width);
        let column = number.len() + self.code_width + 2;
        let mut parts = Vec::new();
        let mut row = line![Style::Faint.of(number.clone()), code(traced)];
        let mut is_beside_code = true;

        for effect in self.effects(traced) {
            let used = row.plain().width();
            let needed = effect.plain().width();
            if is_beside_code && used + 2 <= column && column + needed <= WIDTH {
                row = line![row, " ".repeat(column - used), effect];
            } else if !is_beside_code && used + 2 + needed <= WIDTH {
                row = line![row, "; ", effect];
            } else {
                let room = WIDTH.saturating_sub(needed);
                let indent = column.min(room).max(number.len() + 2);
                parts.push(self.row(row));
                row = line![" ".repeat(indent), effect];
            }
            is_beside_code = false;
        }
        parts.push(self.row(row));
        parts
    }

    fn row(&self, row: Line) -> Part {
        if row.plain().width() <= WIDTH {
            Part::Line(row)
        } else {
            prose(row)
        }
    }

    fn effects(&self, traced: &TracedLine) -> Vec<Line> {
        // `let die = roll(6)` needs no more than the variable's value.
        let effects = match &traced.effects[..] {
            [Effect::Drew { call, .. }, set @ Effect::Set(_)]
                if traced.code.ends_with(&format!("= {call}")) =>
            {
                std::slice::from_ref(set)
            }
            all => all,
        };

        let written = effects.iter().map(|effect| match effect {
            Effect::Drew { call, result } => {
                line![call.as_str(), " is ", Style::Strong.of(result)]
            }
            Effect::Set(binding) => equation(binding).into(),
            Effect::Decided(true) => Style::Yes.of("yes").into(),
            Effect::Decided(false) => Style::No.of("no").into(),
            Effect::Gave(items) => {
                let mut dealt = line!["deal"];
                for &piece in items.iter().take(MOST_ITEMS) {
                    dealt = line![dealt, " ", item(self.names, piece)];
                }
                match items.len().saturating_sub(MOST_ITEMS) {
                    0 => dealt,
                    more => dealt.then(format!(" and {} more", text::grouped(more))),
                }
            }
            Effect::GaveNothing(nothing) => {
                line!["no item was given: deal ", item(self.names, *nothing)]
            }
        });
        written.collect()
    }
}

/// A statement on one line, cut short if it is very long.
fn code(line: &TracedLine) -> String {
    const LONGEST: usize = 66;

    let code = line.code.split_whitespace().join(" ");
    match code.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}...", &code[..cut]),
        None => code,
    }
}
