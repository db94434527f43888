//! `--explain`: the steps of each algorithm, in words that need no background.

use dashu_int::UBig;

use super::Opt;
use crate::bag::Pool;
use crate::blocks::{Blocks, Turn};
use crate::check::verify::Verdict;
use crate::names::{Item, Names};
use crate::random::Generator;
use crate::report::{Column, Form, Line, Part, Style, Table, Value, line};
use crate::text;
use crate::weights::{Pick, Picker, Reasoning, Sums, Weights};

pub const OPTION: Opt = Opt::flag("explain", "Show the algorithm at work, step by step");

/// Where each kind of trace is cut short.
pub const MOST_PIECES: usize = 21;
pub const MOST_TURNS: usize = 40;
const MOST_PICKS: usize = 5;
const MOST_ITEMS: usize = 12;

fn prose(text: impl Into<Line>) -> Part {
    Part::Prose(text.into())
}

fn blank() -> Part {
    Part::Line(Line::default())
}

fn item(names: &Names, item: Item) -> Line {
    Style::item(&names[item], names).of(text::excerpt(&names[item])).into()
}

fn number(number: &UBig) -> String {
    text::excerpt(&text::grouped(number)).into_owned()
}

/// The end of a trace of `shown` out of `total` steps.
fn ending(shown: usize, total: u64, unit: &str) -> impl Iterator<Item = Part> {
    let more = total.saturating_sub(shown as u64);
    let cut = (more > 0).then(|| {
        prose(Style::Faint.of(format!("... and so on, for {}.", text::counted(more, &format!("more {unit}")))))
    });
    cut.into_iter().chain([blank()])
}

pub fn bag(pool: &Pool, generator: Generator, count: u64) -> Vec<Part> {
    let (names, draws) = (pool.names(), pool.trace(generator, count.min(MOST_PIECES as u64) as usize));
    let mut parts = vec![prose(
        "The pieces in the bag are numbered from 0. A random number says which one is dealt, and the piece at the front \
         moves into its place. When the bag is empty, it is filled again.",
    )];
    for (dealt, draw) in (0u64..).zip(&draws) {
        if draw.range == pool.size() {
            parts.extend([blank(), prose(Style::Strong.of(format!("Bag {} is filled.", dealt / pool.size() + 1)))]);
        }
        let range = format!("0-{}", draw.range - 1);
        let choice =
            if draw.range == 1 { "the last one:".to_owned() } else { format!("roll {} of {range}:", draw.roll) };
        let mut step = line![format!("  {choice:<18}"), "deal ", item(names, draw.piece)];
        if (1..=MOST_ITEMS + 2).contains(&draw.contents.len()) {
            let shown = |line: Line, (place, &piece): (u64, &Item)| match place == draw.roll {
                true => line![line, " [", item(names, piece), "]"],
                false => line![line, " ", item(names, piece)],
            };
            step = (0..).zip(&draw.contents).fold(step.then(" from"), shown);
        }
        parts.push(prose(step));
    }
    parts.into_iter().chain(ending(draws.len(), count, "piece")).collect()
}

pub fn verify(verdict: &Verdict, names: &Names) -> Vec<Part> {
    let failure = verdict.failures.first().map(|failure| failure.position);
    let mut parts = vec![
        prose("The check keeps track of what could come next, and stops at the first piece that could not."),
        blank(),
    ];
    for (position, (outlook, piece)) in (1u64..).zip(&verdict.trace) {
        let failed = failure == Some(position) && position == verdict.trace.len() as u64;
        let answer = if failed { Style::No.of("no ") } else { Style::Yes.of("ok ") };
        parts.push(prose(line![format!("{position:>3}. "), item(names, *piece), " ", answer, format!("  {outlook}")]));
    }
    parts.into_iter().chain(ending(verdict.trace.len(), failure.unwrap_or(verdict.pieces), "piece")).collect()
}

pub fn picks(weights: &Weights, picker: &dyn Picker, generator: Generator, count: u64) -> Vec<Part> {
    let picks = picker.trace(generator, count.min(MOST_PICKS as u64) as usize);
    let sums = Sums::new(weights.whole().iter().cloned());
    let mut parts = picks.first().map_or_else(Vec::new, |first| introduction(weights, &sums, &first.reasoning));
    if !picks.is_empty() && weights.given_total() != weights.total().clone().into() {
        parts.push(prose("The weights have been scaled to the smallest whole numbers that give the same chances."));
    }
    for (place, pick) in (1..).zip(&picks) {
        parts.push(blank());
        parts.extend(steps(&format!("Pick {place}: "), pick, weights.names(), &sums));
    }
    parts.into_iter().chain(ending(picks.len(), count, "pick")).collect()
}

/// For `pick --roll`.
pub fn selection(weights: &Weights, sums: &Sums<UBig>, pick: Pick) -> Vec<Part> {
    let start = introduction(weights, sums, &pick.reasoning).into_iter().chain([blank()]);
    start.chain(steps("Given: ", &pick, weights.names(), sums)).chain([blank()]).collect()
}

fn introduction(weights: &Weights, sums: &Sums<UBig>, reasoning: &Reasoning) -> Vec<Part> {
    let (names, total) = (weights.names(), number(sums.end()));
    let layout = |heading, cell: &dyn Fn(std::ops::Range<UBig>) -> String| {
        let row = |item| {
            let range = sums.range(item);
            vec![
                Value::from(&*text::excerpt(&names[item])),
                number(&(&range.end - &range.start)).into(),
                cell(range).into(),
            ]
        };
        let columns = [
            Column::display("item", Form::Label),
            Column::display("weight", Form::Figure),
            Column::display(heading, Form::Figure),
        ];
        let rows: Vec<Vec<Value>> = names.items().take(MOST_ITEMS).map(row).collect();
        Part::Table {
            table: Table::lazy(columns, names.count(), move |row| rows[row].clone()),
            bar: None,
            most: MOST_ITEMS,
        }
    };
    match reasoning {
        Reasoning::Slot => vec![
            prose(format!(
                "The table has a slot for each unit of weight, {total} in all. A pick rolls a slot's number and reads the slot."
            )),
            layout("slots", &|range| {
                if range.is_empty() { "none".to_owned() } else { format!("{}-{}", range.start, range.end - 1u8) }
            }),
        ],
        Reasoning::Search(_) => vec![
            prose(format!(
                "The weights are added up one by one, to {total}. A pick rolls a number below that, and takes the first item \
                 whose running sum is above it. Looking at the middle sum rules out half of the items each time."
            )),
            layout("running sum", &|range| number(&range.end)),
        ],
        Reasoning::Column { .. } => vec![prose(format!(
            "The alias table has a column for each item, and every column is {total} high. An item with too little weight \
             to fill its column has it topped up from a heavier item, its alias, so that every item's area matches its \
             weight. A pick rolls a column and a height, and takes whichever item is there."
        ))],
        Reasoning::Remaining => vec![prose(
            "The weights of the items not yet picked are laid end to end. A pick rolls a number below their sum and takes the \
             item that lies there, which then leaves the line.",
        )],
    }
}

fn steps(label: &str, pick: &Pick, names: &Names, sums: &Sums<UBig>) -> Vec<Part> {
    let (roll, picked) = (number(&pick.roll), item(names, pick.item));
    let rolled = format!("{roll} of 0-{}", number(&(&pick.range - 1u8)));
    let head = |rest: Line| prose(line![Style::Strong.of(label), rest]);
    match &pick.reasoning {
        Reasoning::Slot => vec![head(line![format!("roll {rolled}. Slot {roll} holds "), picked, "."])],
        Reasoning::Remaining => {
            let range = sums.range(pick.item);
            vec![head(line![
                format!("roll {rolled} falls on "),
                picked,
                format!(", which takes its weight of {} away.", number(&(range.end - range.start)))
            ])]
        }
        Reasoning::Search(probes) => {
            let probes = probes.iter().map(|probe| {
                let answer = if probe.below { "Yes: this item or an earlier one." } else { "No: a later item." };
                prose(line![
                    format!("  Is {roll} below {}, the sum at ", number(&probe.sum)),
                    item(names, probe.item),
                    format!("? {answer}")
                ])
            });
            [head(format!("roll {rolled}.").into())]
                .into_iter()
                .chain(probes)
                .chain([prose(line!["  That leaves ", picked, "."])])
                .collect()
        }
        Reasoning::Column { column, kept, alias } => {
            let own = item(names, *column);
            let holds = match kept {
                _ if *kept >= pick.range => line![own, " all the way up"],
                _ => line![own, format!(" below {}, and ", number(kept)), item(names, *alias), " from there up"],
            };
            vec![
                head(format!("roll column {} of 0-{}, and height {rolled}.", column.0, names.count() - 1).into()),
                prose(line!["  That column is ", holds, "."]),
                prose(line![format!("  At height {roll} it is "), picked, "."]),
            ]
        }
    }
}

pub fn spelling(word: &str, turns: &[Turn], total: u64, blocks: &Blocks) -> Vec<Part> {
    let mut parts = vec![prose(Style::Strong.of(format!("Spelling {}", text::excerpt(word))))];
    let block =
        |block: crate::blocks::BlockId| format!("block {} ({})", block.number(), text::excerpt(&blocks.written(block)));
    for chain in turns.split_inclusive(|turn| turn.from.is_none()) {
        if let [_, .., last] = chain {
            parts.push(prose(format!("  Every block with {} is taken, so room is made:", last.letters)));
        }
        parts.extend(chain.iter().map(|turn| match turn.from {
            Some(from) => {
                prose(format!("    {} gives up {} and moves to {}.", turn.letters, block(from), block(turn.to)))
            }
            None => prose(format!("  {} takes {}.", turn.letters, block(turn.to))),
        }));
    }
    parts.into_iter().chain(ending(turns.len(), total, "step").filter(|part| matches!(part, Part::Prose(_)))).collect()
}

/// What comes before the steps of the first word.
pub fn spelling_introduction() -> Vec<Part> {
    let idea = "Each letter takes a free block that shows it. If there is none, a letter that has such a block may move \
                to another, and so on down a chain. If no chain ends at a free block, the word cannot be spelled.";
    vec![prose(idea), blank()]
}

/// What comes after the steps of a word.
pub fn spelling_end(failure: Option<&str>) -> impl Iterator<Item = Part> {
    failure.map(|reason| prose(line!["  ", Style::No.of("Stuck"), format!(": {reason}.")])).into_iter().chain([blank()])
}
