//! A set of letter blocks, rolled like dice.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::random::{Generator, OneByOne};
use crate::base::work::Work;
use crate::blocks::Blocks;
use crate::randomizer::player::{self, RoundLengths};
use crate::randomizer::{Class, Model, Partition, Player, Rounds, Rule, State, Transition};

/// Deals a face of each block in turn. A round is one roll of them all.
pub struct RolledBlocks {
    names: Arc<Names>,
    /// The faces of each block.
    blocks: Arc<[Vec<Item>]>,
}

impl RolledBlocks {
    pub fn new(set: &Blocks) -> Result<RolledBlocks> {
        let mut names = Names::default();
        let mut blocks = Vec::new();
        for block in set.blocks() {
            let faces = block.iter().map(|face| Ok(names.insert(face)?.0));
            blocks.push(faces.collect::<Result<_>>()?);
        }

        Ok(RolledBlocks {
            names: Arc::new(names),
            blocks: blocks.into(),
        })
    }
}

impl Rule for RolledBlocks {
    fn names(&self) -> &Arc<Names> {
        &self.names
    }

    fn play(&self, mut generator: Generator) -> Box<dyn Player> {
        let blocks = self.blocks.clone();
        let mut place = 0;
        let dealer = OneByOne::boxed(move || {
            let faces = &blocks[place];
            place = (place + 1) % blocks.len();
            faces[generator.index(faces.len())]
        });
        player::in_rounds(RoundLengths::all(self.blocks.len() as u64), dealer)
    }

    fn rounds(&self) -> Rounds {
        Rounds::Batches
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(RollModel {
            blocks: &self.blocks,
            partition,
        }))
    }
}

/// The state is the place of the next block, or empty for the first.
struct RollModel<'a> {
    blocks: &'a [Vec<Item>],
    partition: Partition,
}

impl Model for RollModel<'_> {
    fn transitions(&self, state: &[u32], _: &Work) -> Result<Vec<Transition>> {
        let place = state.first().copied().unwrap_or(0);
        let mut next = State::new();
        if place as usize + 1 < self.blocks.len() {
            next.push(place + 1);
        }

        let mut ways = BTreeMap::<Class, u32>::new();
        for &face in &self.blocks[place as usize] {
            *ways.entry(self.partition.class(face)).or_default() += 1;
        }
        let transition = |(class, ways)| Transition::new(class, ways, next.clone());
        Ok(ways.into_iter().map(transition).collect())
    }

    fn is_between_rounds(&self, state: &[u32]) -> bool {
        state.is_empty()
    }
}
