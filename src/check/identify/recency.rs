//! A stand-in for the model of a rule that has too many states to follow.
//!
//! Each piece is coded by its *rank*: how many different items have come since it last did. The
//! next rank is predicted from the two before it, by a table counted from a simulated game.

use itertools::iproduct;

use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::randomizer::{Rule, too_large};

const SIMULATED_PIECES: usize = 1 << 18;
const MOST_ITEMS: usize = 1_000;
/// As a context, ranks from this one up are alike.
const HIGHEST_RANK: usize = 6;
/// The context of a piece that had not come before, and of the time before a recording.
const UNKNOWN: usize = HIGHEST_RANK + 1;

/// The items that have come in a game, the latest first.
#[derive(Default)]
pub struct RecencyOrder(Vec<Item>);

impl RecencyOrder {
    /// Moves an item to the front, and gives the rank that it had if it had come before.
    pub fn promote(&mut self, item: Item) -> Option<usize> {
        let rank = self.0.iter().position(|&recent| recent == item);
        if rank.is_none() {
            self.0.push(item);
        }

        let end = rank.unwrap_or(self.0.len() - 1);
        self.0[..=end].rotate_right(1);
        rank
    }

    pub fn items(&self) -> &[Item] {
        &self.0
    }
}

pub struct RankPredictor {
    /// For each pair of contexts, the chance of each rank.
    table: Vec<Vec<f64>>,
    order: RecencyOrder,
    /// The older first.
    contexts: [usize; 2],
}

impl RankPredictor {
    pub fn new(rule: &dyn Rule, watch: &dyn Watch) -> Result<RankPredictor> {
        let items = rule.names().count();
        if items > MOST_ITEMS {
            return Err(too_large());
        }

        // Half a count for everything keeps what the simulation never saw possible.
        let mut predictor = RankPredictor {
            table: vec![vec![0.5; items]; row([UNKNOWN; 2]) + 1],
            order: RecencyOrder::default(),
            contexts: [UNKNOWN; 2],
        };
        let mut player = rule.play(Generator::new(FIXED_SEED));
        for piece in player.pieces(SIMULATED_PIECES, &Work::new(watch))? {
            predictor.learn(piece);
        }

        for counts in &mut predictor.table {
            let total: f64 = counts.iter().sum();
            counts.iter_mut().for_each(|count| *count /= total);
        }
        predictor.restart();
        Ok(predictor)
    }

    /// Begins another game.
    pub fn restart(&mut self) {
        self.order = RecencyOrder::default();
        self.contexts = [UNKNOWN; 2];
    }

    /// Takes in a piece, and gives the chance that it had.
    pub fn observe(&mut self, piece: Item) -> f64 {
        let row = row(self.contexts);
        let seen = self.order.items().len();
        match self.advance(piece) {
            Some(rank) => self.table[row][rank],
            None => chance_of_each_unseen(&self.table[row], seen),
        }
    }

    /// The chance that each item comes next.
    pub fn forecast(&self) -> Vec<f64> {
        let by_rank = &self.table[row(self.contexts)];
        let seen = self.order.items();

        let mut by_item = vec![chance_of_each_unseen(by_rank, seen.len()); by_rank.len()];
        for (item, &chance) in seen.iter().zip(by_rank) {
            by_item[item.index()] = chance;
        }
        by_item
    }

    fn learn(&mut self, piece: Item) {
        let [older, newer] = self.contexts;
        if let Some(rank) = self.advance(piece)
            && older != UNKNOWN
            && newer != UNKNOWN
        {
            for (older, newer) in iproduct!([older, UNKNOWN], [newer, UNKNOWN]) {
                self.table[row([older, newer])][rank] += 1.0;
            }
        }
    }

    fn advance(&mut self, piece: Item) -> Option<usize> {
        let rank = self.order.promote(piece);
        let context = rank.map_or(UNKNOWN, |rank| rank.min(HIGHEST_RANK));
        self.contexts = [self.contexts[1], context];
        rank
    }
}

fn row([older, newer]: [usize; 2]) -> usize {
    older * (UNKNOWN + 1) + newer
}

/// The items that have not come yet share the highest ranks.
fn chance_of_each_unseen(by_rank: &[f64], seen: usize) -> f64 {
    let highest = &by_rank[seen..];
    highest.iter().sum::<f64>() / highest.len().max(1) as f64
}
