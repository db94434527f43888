//! A search for one way in which TGM3 could have dealt some pieces.
//!
//! The pieces fix the history and the droughts, so all that is hidden is how many slots hold each
//! item. A backward pass finds the slots that each item must have before each draw. The search then
//! goes depth first, and keeps the spare slots as evenly spread as it can.

use rustc_hash::FxHashSet;

use super::Droughts;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::work::Work;
use crate::randomizer::history::TGM2;

/// How many slots hold each item.
type Slots = [u8; 7];

const SLOTS: u8 = 35;
const MOST_MISSES: u8 = 6;
/// The search gives up after this many dead ends, and one more for each piece.
const MOST_DEAD_ENDS: usize = 50_000;
const DRAW_WORK: usize = 200;

/// What the pieces show of one draw. Items are their places in [`Slots`].
#[derive(Clone, Copy)]
struct Draw {
    piece: u8,
    /// A bit for each item in the history.
    history: u8,
    /// The item that takes over a slot that misses.
    starved: u8,
    /// The item that takes over the piece's slot, without a miss and after one.
    heirs: [u8; 2],
}

/// Whether a game can begin with these pieces, unless the search gives up.
pub fn could_open_with(pieces: &[Item], work: &Work) -> Result<Option<bool>> {
    let Some((first, later)) = pieces.split_first() else {
        return Ok(Some(true));
    };
    let draws = draws(*first, later);
    let Some(needs) = needs(&draws).filter(|_| TGM2.first.contains(first)) else {
        return Ok(Some(false));
    };

    let mut path = vec![[SLOTS / 7; 7]];
    let mut dead_ends = FxHashSet::default();
    while let Some(&slots) = path.last() {
        let next = path.len();
        let Some(draw) = draws.get(next - 1) else {
            return Ok(Some(true));
        };
        if dead_ends.len() > MOST_DEAD_ENDS + next {
            return Ok(None);
        }
        work.spend(DRAW_WORK)?;

        let mut best: Option<(u32, Slots)> = None;
        draw.each_outcome(slots, &mut |outcome| {
            if let Some(unevenness) = unevenness(outcome, needs[next])
                && best.is_none_or(|(least, _)| unevenness < least)
                && !dead_ends.contains(&(next, outcome))
            {
                best = Some((unevenness, outcome));
            }
        });
        match best {
            Some((_, outcome)) => path.push(outcome),
            None => dead_ends.extend(path.pop().map(|slots| (next - 1, slots))),
        }
    }
    Ok(Some(false))
}

fn draws(first: Item, later: &[Item]) -> Vec<Draw> {
    let place = |item: Item| item.index() as u8;
    let mut droughts = Droughts::new();
    let mut history = TGM2.history(first);

    let draw = |&piece: &Item| {
        let (starved, longest) = droughts.longest();
        droughts.end(piece);
        let heir = |missed| place(droughts.heir(missed, starved, longest));
        let draw = Draw {
            piece: place(piece),
            history: history.iter().fold(0, |bits, &it| bits | 1 << place(it)),
            starved: place(starved),
            heirs: [false, true].map(heir),
        };
        history.rotate_right(1);
        history[0] = piece;
        draw
    };
    later.iter().map(draw).collect()
}

/// Lower bounds on the slots before each draw and after the last, unless they are too many.
fn needs(draws: &[Draw]) -> Option<Vec<Slots>> {
    let mut needs = vec![Slots::default(); draws.len() + 1];
    for (place, draw) in draws.iter().enumerate().rev() {
        let mut need = needs[place + 1];
        for item in 0..7 {
            let need = &mut need[usize::from(item)];
            *need = need.saturating_sub(draw.heirs.contains(&item).into());
            *need += u8::from(item == draw.piece);
            if item == draw.starved {
                *need = need.saturating_sub(MOST_MISSES);
            } else if item == draw.piece && draw.history == 1 << item {
                *need += MOST_MISSES;
            }
        }
        if need.iter().sum::<u8>() > SLOTS {
            return None;
        }
        needs[place] = need;
    }
    Some(needs)
}

/// The sum of the squares of the spare slots, unless an item has too few.
fn unevenness(slots: Slots, needs: Slots) -> Option<u32> {
    let spare = |(held, needed): (u8, u8)| held.checked_sub(needed).map(u32::from);
    let spares = slots.into_iter().zip(needs).map(spare);
    spares.map(|spare| Some(spare?.pow(2))).sum()
}

impl Draw {
    fn is_recent(self, item: u8) -> bool {
        self.history >> item & 1 == 1
    }

    /// Calls `reach` with the slots that each way of making this draw leaves.
    fn each_outcome(self, slots: Slots, reach: &mut impl FnMut(Slots)) {
        self.after_misses(slots, 0, 0, reach);
    }

    /// Goes on from `misses` that changed a slot. Their order is of no matter, so any further ones
    /// are on the items from `lowest` up.
    fn after_misses(self, slots: Slots, misses: u8, lowest: u8, reach: &mut impl FnMut(Slots)) {
        let has = |item: u8| slots[usize::from(item)] > 0;

        // A miss on the starved item's own slot changes nothing, and so can be made at will.
        let can_idle = self.is_recent(self.starved) && has(self.starved);
        let is_repeat = self.is_recent(self.piece);
        if has(self.piece) && misses == 0 && !is_repeat {
            reach(moved(slots, self.piece, self.heirs[0]));
        }
        let fewest_misses = if is_repeat { MOST_MISSES } else { 1 };
        if has(self.piece) && (can_idle || misses >= fewest_misses) {
            reach(moved(slots, self.piece, self.heirs[1]));
        }

        for item in lowest..7 {
            if misses < MOST_MISSES && item != self.starved && self.is_recent(item) && has(item) {
                self.after_misses(moved(slots, item, self.starved), misses + 1, item, reach);
            }
        }
    }
}

fn moved(mut slots: Slots, from: u8, to: u8) -> Slots {
    slots[usize::from(from)] -= 1;
    slots[usize::from(to)] += 1;
    slots
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::names::tetrominoes;
    use crate::base::random::Generator;
    use crate::randomizer::Rule;
    use crate::randomizer::tgm3::Tgm3;

    fn is_found(pieces: &[Item]) -> Option<bool> {
        could_open_with(pieces, &Work::unwatched()).unwrap()
    }

    /// Every outcome of a draw, by following the game's loop one roll at a time.
    fn rolled_out(draw: Draw, slots: Slots) -> BTreeSet<Slots> {
        let mut outcomes = BTreeSet::new();
        let mut rolling = BTreeSet::from([slots]);
        for misses in 0..=MOST_MISSES {
            for slots in std::mem::take(&mut rolling) {
                for item in (0..7).filter(|&item| slots[usize::from(item)] > 0) {
                    if draw.is_recent(item) && misses < MOST_MISSES {
                        rolling.insert(moved(slots, item, draw.starved));
                    } else if item == draw.piece {
                        outcomes.insert(moved(slots, item, draw.heirs[usize::from(misses > 0)]));
                    }
                }
            }
        }
        outcomes
    }

    #[test]
    fn a_dealt_game_is_found() {
        for seed in 0..10 {
            let mut player = Tgm3.play(Generator::new(seed));
            let pieces = player.pieces(1_000, &Work::unwatched()).unwrap();
            assert_eq!(is_found(&pieces), Some(true), "{seed}");
        }
    }

    #[test]
    fn it_stops_where_following_every_roll_does() {
        let games = [b"IIIIIIIIII", b"TTTTTTTTTT", b"JJZZZZZZZZ", b"LLOOLLOOLL"];
        for pieces in games.map(tetrominoes) {
            let mut possible = BTreeSet::from([[5; 7]]);
            for (place, draw) in draws(pieces[0], &pieces[1..]).into_iter().enumerate() {
                let outcomes = possible.iter().flat_map(|&slots| rolled_out(draw, slots));
                possible = outcomes.collect();
                assert_eq!(is_found(&pieces[..place + 2]), Some(!possible.is_empty()));
            }
            assert!(possible.is_empty(), "{pieces:?}");
        }
    }
}
