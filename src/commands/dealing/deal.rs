//! `bag`, `deal` and `next`.

use super::dealt::{self, COUNT, LINES, SHAPES, TALLY};
use super::{explain, mix_up};
use crate::base::error::{Result, error};
use crate::commands::framework::explain::EXPLAIN;

use crate::commands::framework::setting::{self, ROUNDS, SET};
use crate::commands::framework::{Call, Command, Handler, OptionSpec, Param, WordKind};
use crate::output::report::Report;
use crate::randomizer::game::Game;
use crate::randomizer::{Randomizer, catalog};

const BY_ROUNDS: OptionSpec = ROUNDS.spec.with_help("Deal N rounds (1), a line for each");

pub static BAG: Command = Command {
    name: "bag",
    summary: "Deal N pieces (50) of a new game from the shuffled bag",
    params: &[COUNT],
    options: &[LINES.spec, SHAPES.spec, TALLY.spec, EXPLAIN.spec],
    details: &[
        "The pool is shuffled, dealt out and refilled. Every `bag` starts a new game, so its \
         output always passes `verify`.",
    ],
    examples: &["bag 50", "bag 7 --explain", "bag 1e6 --tally"],
    handler: Handler::Reports(bag),
};

pub static DEAL: Command = Command {
    name: "deal",
    summary: "Deal N pieces (50) of a new game of any randomizer",
    params: &[Param::required("RANDOMIZER", WordKind::Randomizer), COUNT],
    options: &[
        LINES.spec,
        SHAPES.spec,
        TALLY.spec,
        BY_ROUNDS,
        SET.spec,
        EXPLAIN.spec,
    ],
    details: &[
        "`randomizer` lists them. `deal bag` is `bag`, and `deal weights` deals as `pick` does.",
        "A round is one run of a rule, one bag, one roll of all the blocks, or else one draw. \
         `--explain` shows each line of a rule as it runs, with what its random calls gave.",
    ],
    examples: &[
        "deal nes 30",
        "deal tgm3 1e5 --tally",
        "deal 7+1 3 --rounds",
        "randomizer pair { give roll(6) + roll(6) }; deal pair 2 --explain",
    ],
    handler: Handler::Reports(deal),
};

pub static NEXT: Command = Command {
    name: "next",
    summary: "Deal N more pieces (1) of the last game",
    params: &[COUNT],
    options: &[LINES.spec, SHAPES.spec, TALLY.spec, BY_ROUNDS],
    details: &["A game keeps the pool or weights that it began with. `seed` ends it."],
    examples: &["bag 3; next 4"],
    handler: Handler::Reports(next),
};

fn bag(call: &mut Call) -> Result<Report> {
    let count = call.count(0, 50)?;
    mix_up::warn(call, mix_up::DealtFrom::Pool);
    deal_new_game(call, catalog::bag(&call.session.pool), count)
}

fn deal(call: &mut Call) -> Result<Report> {
    let randomizer = setting::named(call, &call.args[0])?;
    let count = call.count(1, if call.get(ROUNDS) { 1 } else { 50 })?;
    deal_new_game(call, randomizer, count)
}

fn deal_new_game(call: &mut Call, randomizer: Randomizer, count: u64) -> Result<Report> {
    let generator = call.session.generator.fork();
    let player = randomizer.rule.play(generator.clone());
    let game = Game::new(randomizer.clone(), call.session.seed.to_string(), player);
    let mut report = dealt::report(call, game.opening(count))?;
    if call.get(EXPLAIN) {
        let pieces = call.session.game.as_ref().map_or(0, |dealt| dealt.count);
        match explain::game(&randomizer, generator, pieces, call.host)? {
            Some(explanation) => report.explanation = explanation,
            None => {
                let title = randomizer.title();
                let why = format!("traces a rule, a plain bag or plain weights, and not {title}");
                call.forbid(&[EXPLAIN.spec], &why)?;
            }
        }
    }
    Ok(report)
}

fn next(call: &mut Call) -> Result<Report> {
    let Some(so_far) = call.session.game.clone() else {
        return Err(error!("there is no game to go on with")
            .help("start one with `bag`, `pick`, `deal` or `replay`"));
    };
    let count = call.count(0, 1)?;
    dealt::report(call, so_far.slice(so_far.count, count))
}
