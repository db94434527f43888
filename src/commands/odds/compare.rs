//! `compare`.

use indexmap::IndexSet;

use super::{ALL, CHART, comparison, histogram, refusal, summary};
use crate::base::error::{Result, error};
use crate::base::names::Item;
use crate::base::number::Number;
use crate::base::text;
use crate::base::work::Work;
use crate::commands::dealing::dealt;
use crate::commands::framework::option::WordOption;
use crate::commands::framework::{Call, Command, Handler, Param, WordKind, setting};
use crate::language::{Column, Form, Table, Value};
use crate::odds::{Distribution, Maximum, ask};
use crate::output::report::{Chart, Part, Plot, Report, Series, round_step};
use crate::randomizer::{Randomizer, catalog};

const ITEM: WordOption = WordOption::new(
    "item",
    "ITEM",
    WordKind::Item,
    "Whose droughts to compare: I, or else the rarest item",
);

pub static COMPARE: Command = Command {
    name: "compare",
    summary: "Set randomizers or answers side by side",
    params: &[
        Param::many("RANDOMIZER", WordKind::Randomizer),
        Param::BLOCK,
    ],
    options: &[ITEM.spec, CHART.spec, ALL.spec],
    details: &[
        "For each, over a long game: the chance that a piece, any piece, repeats the one before, \
         and the variance, 99% point and maximum of one item's droughts. With no names, it takes \
         every tetromino randomizer.",
        "With a block, it makes one table and one chart of every `distribution`, `wait` and \
         `drought` that runs in it, or bars of every `odds`. The block runs on a copy of the \
         session, and `--label` names each answer.",
    ],
    examples: &[
        "compare 7-bag nes tgm2",
        "randomizer kind weights --pity Line=40; compare weights kind",
        "compare { for n in 1..3 { distribution sum within $n --as d6 --label \"$n dice\" } }",
    ],
    handler: Handler::Reports(compare),
};

/// The characters of the small chart in each row, and the most points of a curve in the large one.
const SPARK_WIDTH: f64 = 16.0;
const CURVE_POINTS: f64 = 120.0;
const SPARK_LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// What is compared of one randomizer.
struct Profile {
    name: String,
    item: String,
    repeat: Number,
    drought: Distribution,
}

fn compare(call: &mut Call) -> Result<Report> {
    if call.search_block.is_some() {
        call.forbid(&[ITEM.spec], "is for randomizers, and not for a block")?;
        if let Some(name) = call.args.first() {
            return Err(error!("`compare` takes randomizers or a block, not both").at(name.span));
        }
        return comparison::of_block(call);
    }
    call.forbid(
        &[CHART.spec, ALL.spec],
        "needs a block, as in `compare { drought I }`",
    )?;

    let named = call.args.iter().map(|name| setting::named(call, name));
    let mut randomizers = named.collect::<Result<Vec<_>>>()?;
    if randomizers.is_empty() {
        randomizers = catalog::tetromino_randomizers().to_vec();
    }

    let mut profiles: Vec<Profile> = Vec::new();
    for randomizer in &randomizers {
        let first_item = profiles.first().map(|first| &*first.item);
        let item = item(call, randomizer, first_item)?;
        let refused = |refusal| refusal::error_of(refusal, randomizer);
        let rule = &*randomizer.rule;
        profiles.push(Profile {
            name: randomizer.name.to_string(),
            item: randomizer.names()[item].to_owned(),
            repeat: ask::repeat_chance(rule, &Work::new(call.host)).map_err(refused)?,
            drought: ask::drought(rule, item, &Work::new(call.host)).map_err(refused)?,
        });
    }
    Ok(report(&profiles))
}

/// The item asked for; else the one that the first randomizer is compared on; else I; else the
/// rarest.
fn item(call: &Call, randomizer: &Randomizer, first: Option<&str>) -> Result<Item> {
    if let Some(word) = call.get(ITEM) {
        return setting::item(randomizer, word);
    }

    let rule = &*randomizer.rule;
    let usual = first.into_iter().chain(["I"]);
    let mut usual = usual.filter_map(|name| rule.names().find(name));
    if let Some(item) = usual.find(|&item| rule.can_deal(item)) {
        return Ok(item);
    }

    let shares = dealt::shares(rule, &Work::new(call.host))?.values;
    let items = rule.names().items();
    let recurring = items.filter(|item| shares[item.index()] > 0.0);
    let rarest = recurring.min_by(|a, b| shares[a.index()].total_cmp(&shares[b.index()]));
    Ok(rarest.unwrap_or_default())
}

fn report(profiles: &[Profile]) -> Report {
    let items: IndexSet<&String> = profiles.iter().map(|profile| &profile.item).collect();
    let items = text::listed(items, "or");
    let reach_of = |profile: &Profile| histogram::extent(&profile.drought).1;
    let reach = profiles.iter().map(reach_of).fold(0.0, f64::max);

    let is_simulated = |profile: &&Profile| profile.drought.max == Maximum::Unknown;
    let simulated = profiles.iter().filter(is_simulated);
    let simulated = text::listed(simulated.map(|profile| &profile.name), "and");
    let note = format!("Simulated, with margins that hold 99 times in 100: {simulated}.");

    let curves = profiles.iter().map(|profile| profile.curve(reach));
    let table = table(profiles, reach);
    let heading = format!("Repeats of any piece, and droughts of {items}, over a long game");
    Report::default()
        .rows_field("rows", table.clone())
        .prose(heading)
        .part(Part::table(table))
        .notes((!simulated.is_empty()).then_some(note))
        .chart(Chart {
            title: format!("Droughts of {items}, over a long game"),
            x_label: format!("other pieces between one {items} and the next"),
            y_label: "chance",
            in_percent: true,
            plot: Plot::Curves(curves.collect()),
        })
}

fn table(profiles: &[Profile], reach: f64) -> Table {
    let columns = [
        Column::new("name", Form::Label).headed("randomizer"),
        Column::new("item", Form::Hidden),
        Column::new("repeat", Form::Percent),
        Column::new("mean", Form::Hidden),
        Column::new("variance", Form::Figure),
        Column::new("p99", Form::Figure).headed("99%"),
        Column::new("bounded", Form::Hidden),
        Column::new("max", Form::Hidden),
        Column::display("longest", Form::Figure),
        Column::display("shape", Form::Label),
    ];

    let heights = profiles.iter().flat_map(|profile| profile.heights(reach));
    let tallest = heights.fold(f64::MIN_POSITIVE, f64::max);
    let row = |profile: &Profile| profile.row(spark(&profile.heights(reach), tallest));
    Table::new(columns, profiles.iter().map(row))
}

impl Profile {
    fn row(&self, shape: String) -> Vec<Value> {
        let drought = &self.drought;
        let [_, _, p99] = &drought.points;
        let longest = summary::longest(&drought.max).unwrap_or_else(|| "unknown".to_owned());
        let (bounded, max) = summary::bounds(&drought.max);

        vec![
            (*self.name).into(),
            (*self.item).into(),
            self.repeat.clone().into(),
            drought.mean.clone().into(),
            drought.variance.clone().into(),
            p99.as_ref().map(Value::plain).into(),
            bounded,
            max,
            longest.into(),
            shape.into(),
        ]
    }

    /// The chance of each run of lengths up to `reach`, for the small chart.
    fn heights(&self, reach: f64) -> Vec<f64> {
        let width = ((reach + 1.0) / SPARK_WIDTH).ceil();
        let starts = (0..=(reach / width) as u32).map(|bin| f64::from(bin) * width);
        let height = |from| self.drought.curve.between(from, from + width);
        starts.map(height).collect()
    }

    /// The chance of each length up to `reach`, for the large chart.
    fn curve(&self, reach: f64) -> Series {
        let width = round_step(((reach + 1.0) / CURVE_POINTS).max(1.0));
        let starts = (0..=(reach / width).ceil() as u32).map(|point| f64::from(point) * width);
        let point = |from| (from, self.drought.curve.between(from, from + width) / width);
        Series {
            name: self.name.clone(),
            points: starts.map(point).collect(),
        }
    }
}

/// A bar chart in one line.
fn spark(heights: &[f64], tallest: f64) -> String {
    let level = |height: &f64| {
        let share = height / tallest;
        if share < 1e-3 {
            return ' ';
        }
        let eighths = (8.0 * share).ceil() as usize;
        SPARK_LEVELS[eighths.min(SPARK_LEVELS.len()) - 1]
    };
    let bars: String = heights.iter().map(level).collect();
    bars.trim_end().to_owned()
}
