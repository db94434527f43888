//! A recording that is held whole, so that it can be read under one rule after another.

use std::sync::Arc;

use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::watch::Watch;
use crate::check::Sink;

/// The pieces that are passed on between two polls.
const RUN: usize = 1 << 14;

pub struct HeldLog {
    pub names: Arc<Names>,
    pub pieces: Vec<Item>,
    /// For each game, the pieces in it and in those before it.
    ends: Vec<usize>,
}

impl HeldLog {
    pub fn new(names: Arc<Names>) -> HeldLog {
        HeldLog {
            names,
            pieces: Vec::new(),
            ends: Vec::new(),
        }
    }

    /// Passes its games to `sink`, as the items of `names` that have the same names. A rule's items
    /// may depend on its remembered values.
    pub fn replay(&self, names: &Names, sink: &mut dyn Sink, watch: &dyn Watch) -> Result<()> {
        let counterparts: Vec<_> = self.names.iter().map(|name| names.find(name)).collect();
        let mut run = Vec::new();
        let mut start = 0;
        for (game, &end) in (1..).zip(&self.ends) {
            for pieces in self.pieces[start..end].chunks(RUN) {
                watch.poll()?;
                run.clear();
                run.extend(pieces.iter().map_while(|piece| counterparts[piece.index()]));
                sink.take(&run)?;
                if let Some(&unknown) = pieces.get(run.len()) {
                    return sink.unknown_piece(&self.names[unknown]);
                }
                if sink.demand().is_break() {
                    return Ok(());
                }
            }
            sink.end_game(game)?;
            start = end;
        }
        Ok(())
    }

    /// The game of the piece at an index, and its position in that game, both from 1.
    pub fn locate(&self, index: usize) -> (usize, usize) {
        let earlier = &self.ends[..self.ends.partition_point(|&end| end <= index)];
        (earlier.len() + 1, index + 1 - earlier.last().unwrap_or(&0))
    }
}

impl Sink for HeldLog {
    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        Sink::take(&mut self.pieces, pieces)
    }

    fn end_game(&mut self, _: usize) -> Result<()> {
        self.ends.push(self.pieces.len());
        Ok(())
    }
}
