//! Tetris The Grand Master 3. It has millions of states, and so no model.

mod search;

use super::history::TGM2;
use super::model::{Model, Partition, too_large};
use super::player::{self, Player};
use super::rule::Rule;
use crate::base::error::Result;
use crate::base::names::{Item, tetrominoes};
use crate::base::random::{Dealer, Generator, OneByOne};
use crate::base::work::Work;

/// The pieces, as all three TGM games number them.
pub const ORDER: [Item; 7] = tetrominoes(b"IZSJLOT");

pub(super) struct Tgm3;

impl Rule for Tgm3 {
    fn play(&self, mut generator: Generator) -> Box<dyn Player> {
        let first = TGM2.first[generator.index(4)];
        player::by_draws(dealer(first, move || generator.index(35)))
    }

    fn model(&self, _: Partition) -> Result<Box<dyn Model + '_>> {
        Err(too_large())
    }

    fn could_open_with(&self, pieces: &[Item], work: &Work) -> Result<Option<bool>> {
        search::could_open_with(pieces, work)
    }
}

/// A game that opens with `first`, and takes its slot numbers, 0 to 34, from `roll`.
pub fn dealer(
    first: Item,
    mut roll: impl FnMut() -> usize + Clone + Send + Sync + 'static,
) -> Box<dyn Dealer> {
    let mut slots: [Item; 35] = std::array::from_fn(|slot| ORDER[slot / 5]);
    let mut droughts = Droughts::new();
    let mut history = TGM2.history(first);
    let mut first = Some(first);

    OneByOne::boxed(move || {
        if let Some(first) = first.take() {
            return first;
        }

        let (starved, longest) = droughts.longest();
        let mut slot = 0;
        let mut missed = false;
        for _ in 0..6 {
            slot = roll();
            if !history.contains(&slots[slot]) {
                break;
            }
            slots[slot] = starved;
            missed = true;
            slot = roll();
        }
        let piece = slots[slot];
        droughts.end(piece);

        slots[slot] = droughts.heir(missed, starved, longest);

        history.rotate_right(1);
        history[0] = piece;
        piece
    })
}

/// How long each item has been missing.
#[derive(Clone)]
struct Droughts {
    now: u64,
    last_seen: [u64; 7],
    /// The item that has been missing longest; on a tie, the first in the game's order.
    starved: Item,
}

impl Droughts {
    /// A game starts with a drought of 4 for every item.
    fn new() -> Droughts {
        Droughts {
            now: 4,
            last_seen: [0; 7],
            starved: ORDER[0],
        }
    }

    /// The longest drought's item, and its length.
    fn longest(&self) -> (Item, u64) {
        let length = self.now - self.last_seen[self.starved.index()];
        (self.starved, length)
    }

    /// The item that takes over the slot of the piece just dealt. `starved` and `longest` are from
    /// before that piece.
    ///
    /// The game has a bug: after a miss, its search for the longest drought starts from the last
    /// search's answer.
    fn heir(&self, missed: bool, starved: Item, longest: u64) -> Item {
        match self.longest() {
            (_, now) if missed && now <= longest => starved,
            (now_starved, _) => now_starved,
        }
    }

    fn end(&mut self, piece: Item) {
        self.now += 1;
        self.last_seen[piece.index()] = self.now;

        if piece == self.starved {
            let last_seen = |item: &Item| self.last_seen[item.index()];
            self.starved = ORDER.into_iter().min_by_key(last_seen).unwrap_or(piece);
        }
    }
}
