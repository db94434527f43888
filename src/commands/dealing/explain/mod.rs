//! `--explain` for the commands that deal.

mod picks;
mod rule;

pub use picks::{picks, selection};

use crate::bag::Pool;
use crate::base::error::Result;
use crate::base::random::Generator;
use crate::base::watch::Watch;
use crate::commands::framework::explain::{MOST_ITEMS, MOST_PIECES, blank, ending, item, prose};
use crate::output::report::{Part, Style, line};
use crate::randomizer::{Randomizer, Shape};

/// The start of the game of `count` pieces that a randomizer plays with `generator`, if it is of a
/// kind that can be explained.
pub fn game(
    randomizer: &Randomizer,
    generator: Generator,
    count: u64,
    watch: &dyn Watch,
) -> Result<Option<Vec<Part>>> {
    match randomizer.rule.shape() {
        Shape::Bags(bags) if bags.is_plain() => Ok(Some(bag(&bags.pool, generator, count))),
        Shape::Independent(weights) => {
            let picker = weights.picker(weights.default_method())?;
            Ok(Some(picks(weights, &*picker, generator, count)))
        }
        _ => rule::rule(&*randomizer.rule, generator, count, watch),
    }
}

fn bag(pool: &Pool, generator: Generator, count: u64) -> Vec<Part> {
    let names = pool.names();
    let draws = pool.trace(generator, count.min(MOST_PIECES as u64) as usize);
    let mut parts = vec![prose(
        "The pieces in the bag are numbered from 0. A random number says which one is dealt, and \
         the piece at the front moves into its place. When the bag is empty, it is filled again.",
    )];

    for (dealt, draw) in (0u64..).zip(&draws) {
        if draw.range == pool.size() {
            let heading = format!("Bag {} is filled.", dealt / pool.size() + 1);
            parts.extend([blank(), prose(Style::Strong.of(heading))]);
        }

        let choice = match draw.range {
            1 => "the last one:".to_owned(),
            range => format!("roll {} of 0-{}:", draw.roll, range - 1),
        };
        let mut step = line![format!("  {choice:<18}"), "deal ", item(names, draw.piece)];
        if (1..=MOST_ITEMS + 2).contains(&draw.contents.len()) {
            step = step.then(" from");
            for (place, &piece) in (0..).zip(&draw.contents) {
                step = if place == draw.roll {
                    line![step, " [", item(names, piece), "]"]
                } else {
                    line![step, " ", item(names, piece)]
                };
            }
        }
        parts.push(prose(step));
    }

    parts.extend(ending(draws.len(), count, "piece"));
    parts
}
