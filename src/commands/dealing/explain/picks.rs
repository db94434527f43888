//! The steps of a weighted pick, by each method.

use dashu_int::UBig;

use crate::base::names::Item;
use crate::base::number::{float_ratio, format};
use crate::base::random::Generator;
use crate::base::text;
use crate::commands::framework::explain::{MOST_ITEMS, blank, ending, item, prose};
use crate::commands::settings::weights::rolls;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Line, Part, Style, line};
use crate::weights::{Pick, Picker, Probe, Reasoning, STEPS, Sums, Weights};

const MOST_PICKS: u64 = 5;

/// The first picks of the game that `picker` deals from `generator`.
pub fn picks(
    weights: &Weights,
    picker: &dyn Picker,
    generator: Generator,
    count: u64,
) -> Vec<Part> {
    let picks = picker.trace(generator, count.min(MOST_PICKS) as usize);
    let lesson = PickLesson {
        weights,
        sums: &Sums::new(weights.whole().iter().cloned()),
        picker: Some(picker),
    };

    let mut parts = Vec::new();
    if let Some(first) = picks.first() {
        parts = lesson.introduction(&first.reasoning);
        if weights.given_total() != weights.total().clone().into() {
            parts.push(prose(
                "The weights have been scaled to the smallest whole numbers that give the same \
                 chances.",
            ));
        }
    }

    for (place, pick) in (1..).zip(&picks) {
        parts.push(blank());
        parts.extend(lesson.steps(&format!("Pick {place}: "), pick));
    }
    parts.extend(ending(picks.len(), count, "pick"));
    parts
}

/// The search of `pick --roll`.
pub fn selection(weights: &Weights, sums: &Sums<UBig>, pick: &Pick) -> Vec<Part> {
    let lesson = PickLesson {
        weights,
        sums,
        picker: None,
    };

    let mut parts = lesson.introduction(&pick.reasoning);
    parts.push(blank());
    parts.extend(lesson.steps("Given: ", pick));
    parts.push(blank());
    parts
}

fn number(number: &UBig) -> String {
    text::excerpt(&text::grouped(number)).into_owned()
}

struct PickLesson<'a> {
    weights: &'a Weights,
    sums: &'a Sums<UBig>,
    picker: Option<&'a dyn Picker>,
}

impl PickLesson<'_> {
    fn name(&self, of: Item) -> Line {
        item(self.weights.names(), of)
    }

    fn weight(&self, item: Item) -> String {
        let range = self.sums.range(item);
        number(&(range.end - range.start))
    }

    /// The first items, each with its weight and what the method keeps for it.
    fn layout(&self, column: Column, cell: impl Fn(Item) -> String) -> Part {
        let names = self.weights.names();
        let row = |item| {
            let cells = [self.name(item).plain(), self.weight(item), cell(item)];
            cells.map(Value::from).to_vec()
        };
        let rows: Vec<Vec<Value>> = names.items().take(MOST_ITEMS).map(row).collect();
        let columns = [
            Column::display("item", Form::Label),
            Column::display("weight", Form::Figure),
            column,
        ];
        Part::Table {
            table: Table::lazy(columns, names.count(), move |row| rows[row].clone()),
            bar: None,
            most: MOST_ITEMS,
        }
    }

    /// What is in an item's column of the alias table.
    fn column(&self, own: Item) -> Line {
        match self.picker.and_then(|picker| picker.column(own)) {
            Some((kept, alias)) if alias != own => {
                let height = float_ratio(&kept, self.sums.end()) * f64::from(STEPS);
                let meeting = format!(" up to {}, then ", format::rounded(height, 5));
                line![self.name(own), meeting, self.name(alias)]
            }
            _ => line![self.name(own), " all the way up"],
        }
    }

    fn introduction(&self, reasoning: &Reasoning) -> Vec<Part> {
        let total = number(self.sums.end());
        match reasoning {
            Reasoning::Slot => vec![
                prose(format!(
                    "The table has a slot for each unit of weight, {total} in all. A pick \
                     rolls a slot's number and reads the slot."
                )),
                self.layout(Column::display("slots", Form::Figure), |item| {
                    rolls(&self.sums.range(item))
                }),
            ],
            Reasoning::Search(_) => vec![
                prose(format!(
                    "The weights are added up one by one, to {total}. A pick rolls a number below \
                     that, and takes the first item whose running sum is above it. Looking at the \
                     middle sum rules out half of the items each time."
                )),
                self.layout(Column::display("running sum", Form::Figure), |item| {
                    number(&self.sums.range(item).end)
                }),
            ],
            Reasoning::Column { .. } => vec![
                prose(format!(
                    "The alias table has a column for each item, {STEPS} steps high. An item too \
                     light to fill its column has it topped up from a heavier one, its alias, so \
                     that every item's area matches its weight. A pick rolls a column and a step, \
                     and takes whichever item is there."
                )),
                self.layout(Column::display("its column holds", Form::Label), |item| {
                    self.column(item).plain()
                }),
            ],
            Reasoning::Remaining => vec![prose(
                "The weights of the items not yet picked are laid end to end. A pick rolls a \
                 number below their sum and takes the item that lies there, which then leaves the \
                 line.",
            )],
        }
    }

    fn steps(&self, label: &str, pick: &Pick) -> Vec<Part> {
        let roll = number(&pick.roll);
        let rolled = format!("{roll} of 0-{}", number(&(&pick.range - 1u8)));
        let picked = self.name(pick.item);
        let head = |rest: Line| prose(line![Style::Strong.of(label), rest]);

        match &pick.reasoning {
            Reasoning::Slot => {
                let found = format!("roll {rolled}. Slot {roll} holds ");
                vec![head(line![found, picked, "."])]
            }
            Reasoning::Remaining => {
                let found = format!("roll {rolled} falls on ");
                let weight = self.weight(pick.item);
                let taken = format!(", which takes its weight of {weight} away.");
                vec![head(line![found, picked, taken])]
            }
            Reasoning::Search(probes) => {
                let mut steps = vec![head(format!("roll {rolled}.").into())];
                steps.extend(probes.iter().map(|probe| self.probe(&roll, probe)));
                steps.push(prose(line!["  That leaves ", picked, "."]));
                steps
            }
            Reasoning::Column {
                column,
                second_roll,
            } => {
                let last = self.weights.names().count() - 1;
                let spot = format!("roll column {} of 0-{last}, and step {rolled}.", column.0);
                let outcome = match second_roll {
                    Some(second) => format!(
                        "  Step {roll} may be shared, so a finer roll settles it: {} of 0-{} is ",
                        number(second),
                        number(&(self.sums.end() - 1u8))
                    ),
                    None => format!("  At step {roll} it is "),
                };
                vec![
                    head(spot.into()),
                    prose(line!["  That column holds ", self.column(*column), "."]),
                    prose(line![outcome, picked, "."]),
                ]
            }
        }
    }

    fn probe(&self, roll: &str, Probe { item, sum, below }: &Probe) -> Part {
        let question = format!("  Is {roll} below {}, the sum at ", number(sum));
        let answer = if *below {
            "Yes: this item or an earlier one."
        } else {
            "No: a later item."
        };
        prose(line![question, self.name(*item), "? ", answer])
    }
}
