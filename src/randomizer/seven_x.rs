//! `7+x`: a 7-bag whose first four bags share out one spare set of the seven pieces.

use super::model::{Class, Model, Partition, State, Transition};
use super::player::{self, Player, RoundLengths};
use super::rule::{Rounds, Rule};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::random::{Generator, OneByOne};
use crate::base::work::Work;

/// The spare pieces that each bag gets. The last entry stands for every later bag.
pub const EXTRAS: [u32; 5] = [3, 2, 1, 1, 0];
/// The sizes of the bags.
pub const SIZES: RoundLengths = RoundLengths {
    opening: &[10, 9, 8, 8],
    later: 7,
};

pub struct SevenX;

impl Rule for SevenX {
    fn play(&self, mut generator: Generator) -> Box<dyn Player> {
        let mut spare: Vec<Item> = (0..7).map(Item).collect();
        let mut bag = Vec::new();
        let mut extras = EXTRAS.into_iter();

        let dealer = OneByOne::boxed(move || {
            let mut take = |from: &mut Vec<Item>| from.remove(generator.index(from.len()));
            if bag.is_empty() {
                bag.extend((0..7).map(Item));
                for _ in 0..extras.next().unwrap_or(0) {
                    bag.push(take(&mut spare));
                }
            }
            take(&mut bag)
        });
        player::in_rounds(SIZES, dealer)
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        let ones = (0..7).map(|item| PackedCounts::one(partition.class(Item(item))));
        Ok(Box::new(SevenXModel {
            classes: partition.count() as u32,
            set: PackedCounts(ones.sum()),
        }))
    }

    fn symmetry(&self) -> Partition {
        Partition::by(7, |_| ())
    }

    fn rounds(&self) -> Rounds {
        Rounds::Batches
    }
}

/// A piece's second occurrence in a bag is what makes it an extra, so the pieces dealt settle the
/// state, and a check has nothing hidden to follow.
struct SevenXModel {
    classes: u32,
    /// One of each piece.
    set: PackedCounts,
}

#[derive(Clone, Copy)]
struct BagState {
    /// Its place in [`EXTRAS`].
    bag: u32,
    /// The bag's extras that have not yet come a second time.
    extras: u32,
    /// The pieces that have not come in this bag, and those of them that are still spare.
    unseen: PackedCounts,
    unseen_spare: PackedCounts,
    /// The pieces that have come once, and are still spare.
    seen_spare: PackedCounts,
}

impl SevenXModel {
    fn full_bag(&self, bag: u32, spare: PackedCounts) -> BagState {
        BagState {
            bag,
            extras: EXTRAS[bag as usize],
            unseen: self.set,
            unseen_spare: spare,
            seen_spare: PackedCounts(0),
        }
    }

    fn decode(&self, state: &[u32]) -> BagState {
        let [bag, extras, unseen, unseen_spare, seen_spare] = *state else {
            return self.full_bag(0, self.set);
        };
        BagState {
            bag,
            extras,
            unseen: PackedCounts(unseen),
            unseen_spare: PackedCounts(unseen_spare),
            seen_spare: PackedCounts(seen_spare),
        }
    }

    /// A bag that is empty gives way to the next.
    fn encode(&self, mut state: BagState) -> State {
        if state.unseen.total() + state.extras == 0 {
            let last_bag = EXTRAS.len() as u32 - 1;
            state = self.full_bag(last_bag.min(state.bag + 1), state.seen_spare);
        }
        State::from_slice(&[
            state.bag,
            state.extras,
            state.unseen.0,
            state.unseen_spare.0,
            state.seen_spare.0,
        ])
    }
}

impl Model for SevenXModel {
    fn transitions(&self, state: &[u32], _: &Work) -> Result<Vec<Transition>> {
        let state = self.decode(state);
        let seen = state.seen_spare.total();
        let unseen = state.unseen_spare.total();
        // The weight of all choices of the extras, and of those that take in one given piece.
        let all = choices(seen, unseen, state.extras);
        let others = |seen, unseen| match state.extras {
            0 => 0,
            extras => choices(seen, unseen, extras - 1),
        };

        let mut transitions = Vec::new();
        for class in (0..self.classes).map(Class) {
            let mut add = |weight: u32, next: BagState| {
                transitions.push(Transition::new(class, weight, self.encode(next)));
            };

            let spare = state.unseen_spare.of(class);
            let plain = state.unseen.of(class) - spare;
            if plain > 0 {
                let mut next = state;
                next.unseen.remove(class);
                add(plain * all, next);
            }
            if spare > 0 {
                let mut next = state;
                next.unseen.remove(class);
                next.unseen_spare.remove(class);
                next.seen_spare.insert(class);
                add(spare * (all + others(seen, unseen - 1)), next);
            }

            let repeats = state.seen_spare.of(class);
            if repeats > 0 && state.extras > 0 {
                let mut next = state;
                next.seen_spare.remove(class);
                next.extras -= 1;
                add(repeats * 2 * others(seen - 1, unseen), next);
            }
        }
        Ok(transitions)
    }

    fn is_between_rounds(&self, state: &[u32]) -> bool {
        self.decode(state).unseen == self.set
    }
}

/// The total weight of the ways to choose some extras among the spare pieces. One that has been
/// seen counts double, since with two copies it was twice as likely to come.
fn choices(seen: u32, unseen: u32, extras: u32) -> u32 {
    match (seen, unseen, extras) {
        (_, _, 0) => 1,
        (0, 0, _) => 0,
        (0, _, _) => choices(0, unseen - 1, extras) + choices(0, unseen - 1, extras - 1),
        _ => choices(seen - 1, unseen, extras) + 2 * choices(seen - 1, unseen, extras - 1),
    }
}

/// Up to seven pieces of each of seven classes, as the digits of an octal number.
#[derive(Clone, Copy, PartialEq, Eq)]
struct PackedCounts(u32);

impl PackedCounts {
    fn one(class: Class) -> u32 {
        8u32.pow(class.0)
    }

    fn insert(&mut self, class: Class) {
        self.0 += PackedCounts::one(class);
    }

    fn remove(&mut self, class: Class) {
        self.0 -= PackedCounts::one(class);
    }

    fn of(self, class: Class) -> u32 {
        self.0 / PackedCounts::one(class) % 8
    }

    fn total(self) -> u32 {
        (0..7).map(|class| self.of(Class(class))).sum()
    }
}
