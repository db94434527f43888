//! `pick`.

use super::dealt::{self, COUNT, LINES, SHAPES, TALLY};
use super::{explain, mix_up};
use crate::base::error::{Result, error};
use crate::base::number::parse;
use crate::base::{quoting, text};
use crate::commands::framework::explain::EXPLAIN;
use crate::commands::framework::option::{Choice, ChoiceOption, Flag, WordOption};
use crate::commands::framework::{Arg, Call, Command, Handler, WordKind};
use crate::language::Value;
use crate::output::report::Report;
use crate::randomizer::game::Game;
use crate::randomizer::{catalog, player};
use crate::weights::Method;

const METHOD: ChoiceOption<Method> =
    ChoiceOption::one_of("method", "METHOD", "table, cumulative or alias");
const UNIQUE: Flag = Flag::new("unique", "Pick no item twice");
const ROLL: WordOption = WordOption::new(
    "roll",
    "R",
    WordKind::Free,
    "Deal nothing; show the item that the number R selects",
);

impl Choice for Method {
    const WHAT: &'static str = "a method";
    const NAMES: &'static [&'static str] = &Method::NAMES;
    const VALUES: &'static [Method] = &Method::ALL;
}

pub static PICK: Command = Command {
    name: "pick",
    summary: "Make N weighted picks (1)",
    params: &[COUNT],
    options: &[
        METHOD.spec,
        UNIQUE.spec,
        ROLL.spec,
        LINES.spec,
        SHAPES.spec,
        TALLY.spec,
        EXPLAIN.spec,
    ],
    details: &[
        "`table` has a slot for each unit of weight, and `cumulative` searches the running sums; \
         the two give the same picks. With no method, it is `table` if the weights in lowest terms \
         add up to at most 16,384, and else `alias`.",
        "`--unique` draws each time by the weights of the items still left.",
    ],
    examples: &[
        "pick 10",
        "pick 3 --unique",
        "pick 2 --method cumulative --explain",
        "pick --roll 21",
        "pick 1e6 --tally",
    ],
    handler: Handler::Reports(pick),
};

fn pick(call: &mut Call) -> Result<Report> {
    if let Some(roll) = call.get(ROLL) {
        return select(call, roll).map_err(roll.blame());
    }
    let count = call.count(0, 1)?;
    let weights = call.session.weights.clone();
    mix_up::warn(call, mix_up::DealtFrom::Weights);

    let picker = if call.get(UNIQUE) {
        let why = "does not go with `--unique`, which has a method of its own";
        call.forbid(&[METHOD.spec], why)?;
        weights.unique_picker()
    } else {
        let method = call.get(METHOD)?.unwrap_or(weights.default_method());
        weights.picker(method).map_err(|error| {
            error.help("use `--method cumulative`, which gives the same picks, or `--method alias`")
        })?
    };

    let generator = call.session.generator.fork();
    let player = player::by_draws(picker.clone().dealer(generator.clone()));
    let seed = call.session.seed.to_string();
    let mut game = Game::new(catalog::weights(&weights), seed, player);
    if call.get(UNIQUE) {
        game.length = Some(weights.possible() as u64);
    }

    let mut report = dealt::report(call, game.opening(count))?;
    if call.get(EXPLAIN) {
        report.explanation = explain::picks(&weights, &*picker, generator, count);
    }
    Ok(report)
}

/// `pick --roll`.
fn select(call: &Call, roll: &Arg) -> Result<Report> {
    let why = "does not go with `--roll`, which deals nothing";
    call.forbid(&[UNIQUE.spec, TALLY.spec], why)?;
    if let Some(count) = call.args.first() {
        return Err(error!("`--roll` selects one item, and takes no count").at(count.span));
    }
    if let Some(Method::Alias) = call.get(METHOD)? {
        let method = call.get(METHOD.as_word()).unwrap_or(roll);
        let problem = "the alias method takes two numbers a pick, so no one roll selects an item";
        return Err(error!("{problem}").at(method.span));
    }

    let weights = &call.session.weights;
    let ranges = weights.ranges();
    let roll = parse::natural(&roll.text, "a roll")?;
    if roll >= *ranges.end() {
        let highest = text::excerpt(&(ranges.end() - 1u8).to_string()).to_string();
        return Err(error!("a roll is 0 to {highest} with these weights")
            .help("`weights` shows each item's rolls"));
    }

    let pick = ranges.search(roll.clone());
    let name = &weights.names()[pick.item];
    let mut report = Report::default()
        .field("as", "weights")
        .field("seed", Value::word(call.session.seed))
        .field("count", 1u64)
        .field("sequence", Value::list([name]))
        .field("roll", Value::word(roll))
        .main_field("item", name)
        .line(&*quoting::word(name));
    if call.get(EXPLAIN) {
        report.explanation = explain::selection(weights, &ranges, &pick);
    }
    Ok(report)
}
