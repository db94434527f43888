//! `--explain` for the commands that deal.

mod bag;
mod picks;
mod rule;

pub use picks::{picks, selection};

use crate::base::error::Result;
use crate::base::random::Generator;
use crate::base::watch::Watch;
use crate::output::report::Part;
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
        Shape::Bags(bags) if bags.is_plain() => Ok(Some(bag::bag(&bags.pool, generator, count))),
        Shape::Independent(weights) => {
            let picker = weights.picker(weights.default_method())?;
            Ok(Some(picks(weights, &*picker, generator, count)))
        }
        _ => rule::rule(&*randomizer.rule, generator, count, watch),
    }
}
