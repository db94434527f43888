//! How often each item came, how long it stayed away, and how often it came in a row.

use std::collections::BTreeMap;

use super::Sink;
use crate::base::error::Result;
use crate::base::names::Item;

/// One item's record.
#[derive(Clone, Default)]
pub struct ItemStats {
    pub count: u64,
    /// The most other pieces between two of the item, if it came twice in a game.
    pub longest_drought: Option<u64>,
    pub longest_run: u64,
    /// Its last position, from 1.
    last: u64,
    /// The length of the run that ended there.
    run: u64,
}

/// How many games there were of each length.
pub type GameLengths = BTreeMap<u64, u64>;

/// Every item's record. No drought or run spans two games.
pub struct Stats {
    pub items: Vec<ItemStats>,
    pub pieces: u64,
    pub games: GameLengths,
    /// The pieces of the games that have ended.
    earlier: u64,
}

impl Stats {
    pub fn new(items: usize) -> Stats {
        Stats {
            items: vec![ItemStats::default(); items],
            pieces: 0,
            games: GameLengths::new(),
            earlier: 0,
        }
    }
}

impl Sink for Stats {
    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        for piece in pieces {
            let item = &mut self.items[piece.index()];
            let came_in_this_game = item.last > self.earlier;
            let drought = came_in_this_game.then(|| self.pieces - item.last);
            self.pieces += 1;

            item.run = if drought == Some(0) { item.run + 1 } else { 1 };
            item.longest_run = item.longest_run.max(item.run);
            item.longest_drought = item.longest_drought.max(drought);
            item.count += 1;
            item.last = self.pieces;
        }
        Ok(())
    }

    fn end_game(&mut self, _: usize) -> Result<()> {
        *self.games.entry(self.pieces - self.earlier).or_default() += 1;
        self.earlier = self.pieces;
        Ok(())
    }
}

const LANES: usize = 4;

/// Counts items and nothing else, as fast as they can be dealt.
pub struct Counts {
    /// Several tallies side by side, so that a run of one item does not wait on its own last count.
    lanes: Vec<[u64; LANES]>,
}

impl Counts {
    pub fn new(items: usize) -> Counts {
        Counts {
            lanes: vec![[0; LANES]; items],
        }
    }

    /// How often each item came.
    pub fn totals(&self) -> Vec<u64> {
        self.lanes.iter().map(|lanes| lanes.iter().sum()).collect()
    }
}

impl Sink for Counts {
    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        let lanes = &mut self.lanes[..];
        let (groups, rest) = pieces.as_chunks::<LANES>();

        for group in groups {
            for (lane, piece) in group.iter().enumerate() {
                lanes[piece.index()][lane] += 1;
            }
        }
        for piece in rest {
            lanes[piece.index()][0] += 1;
        }
        Ok(())
    }
}
