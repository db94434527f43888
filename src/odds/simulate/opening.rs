//! Playing a game until it is a long one. Its later draws stand for the long run only if it has
//! settled by then, and comes back to where it has been.

use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::work::Work;
use crate::randomizer::Player;

/// The pieces after which a game counts as a long one.
pub const OPENING: usize = 10_000;
/// How often the variables are looked at in each third of an opening.
const LOOKS: usize = 64;

/// Plays so many pieces. Fails if a variable's values in the last third of them all lie to one side
/// of its values in the first.
pub fn play_opening(player: &mut dyn Player, length: usize, work: &Work) -> Result<()> {
    let third = length / 3;
    let early = ranges(player, third, work)?;
    player.pieces(length - 2 * third, work)?;
    let late = ranges(player, third, work)?;

    for (((name, _), early), late) in player.remembered().iter().zip(early).zip(late) {
        if late.least > early.most || late.most < early.least {
            return Err(drifting(name));
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct SizeRange {
    least: f64,
    most: f64,
}

/// Plays so many pieces, and gives the range of each variable at random points among them.
fn ranges(player: &mut dyn Player, length: usize, work: &Work) -> Result<Vec<SizeRange>> {
    let mut generator = Generator::new(FIXED_SEED);
    let mut stops: Vec<usize> = (1..LOOKS).map(|_| 1 + generator.index(length)).collect();
    stops.push(length);
    stops.sort_unstable();

    let mut ranges: Vec<SizeRange> = Vec::new();
    let mut played = 0;
    for stop in stops {
        player.pieces(stop - played, work)?;
        played = stop;
        for (place, (_, size)) in player.remembered().into_iter().enumerate() {
            match ranges.get_mut(place) {
                Some(range) => {
                    range.least = range.least.min(size);
                    range.most = range.most.max(size);
                }
                None => ranges.push(SizeRange {
                    least: size,
                    most: size,
                }),
            }
        }
    }
    Ok(ranges)
}

fn drifting(name: &str) -> Error {
    error!(
        "a long game is too large to work out, and no simulation can vouch for it, \
         as `${name}` does not settle"
    )
    .help(format!(
        "bound it where it changes, as in `let {name} = min(${name} + 1, 100)`, \
         or ask about the start of a game"
    ))
    .of_kind(ErrorKind::Withheld)
}
