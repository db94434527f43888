//! What the tests of the checks share.

use crate::base::names::Item;
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::randomizer::Rule;

/// The start of a new game.
pub fn deal(rule: &dyn Rule, generator: &mut Generator, count: usize) -> Vec<Item> {
    let mut player = rule.play(generator.fork());
    player.pieces(count, &Work::unwatched()).unwrap()
}
