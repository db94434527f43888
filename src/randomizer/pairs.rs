//! `tetrio-pairs`: bags of six, with three each of two different pieces.

use super::model::{Class, Model, Partition, State, Transition};
use super::player::{self, Player, RoundLengths};
use super::rule::{Rounds, Rule};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::random::{Generator, OneByOne};
use crate::base::work::Work;

/// The copies of each of a bag's two pieces.
pub const COPIES: usize = 3;
pub const SIZES: RoundLengths = RoundLengths::all(2 * COPIES as u64);

pub struct Pairs;

impl Rule for Pairs {
    fn play(&self, mut generator: Generator) -> Box<dyn Player> {
        let mut bag = Vec::new();
        let dealer = OneByOne::boxed(move || {
            let mut take = |from: &mut Vec<Item>| from.remove(generator.index(from.len()));
            if bag.is_empty() {
                let mut pieces = (0..7).map(Item).collect();
                bag.extend([take(&mut pieces); COPIES]);
                bag.extend([take(&mut pieces); COPIES]);
            }
            take(&mut bag)
        });
        player::in_rounds(SIZES, dealer)
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(PairsModel { partition }))
    }

    fn symmetry(&self) -> Partition {
        Partition::by(7, |_| ())
    }

    fn rounds(&self) -> Rounds {
        Rounds::Batches
    }
}

/// A state has the class and the copies left of each piece that has come in this bag.
struct PairsModel {
    partition: Partition,
}

impl Model for PairsModel {
    fn transitions(&self, state: &[u32], _: &Work) -> Result<Vec<Transition>> {
        let (seen, _) = state.as_chunks();
        let unseen_pieces = 7 - seen.len();
        let mut transitions = Vec::new();

        for (place, &[class, left]) in seen.iter().enumerate().filter(|(_, it)| it[1] > 0) {
            let mut next = seen.to_vec();
            next[place] = [class, left - 1];
            if let [[_, 0], [_, 0]] = next[..] {
                next.clear();
            }
            let weight = left as usize * unseen_pieces;
            let next = State::from_slice(next.as_flattened());
            transitions.push(Transition::new(Class(class), weight, next));
        }

        let unseen_copies = (2 - seen.len()) * COPIES;
        for (class, members) in (0..).zip(self.partition.members()) {
            let taken = seen.iter().filter(|it| it[0] == class).count();
            let weight = unseen_copies * (members.len() - taken);
            if weight > 0 {
                let mut next = State::from_slice(state);
                next.extend([class, COPIES as u32 - 1]);
                transitions.push(Transition::new(Class(class), weight, next));
            }
        }
        Ok(transitions)
    }

    fn is_between_rounds(&self, state: &[u32]) -> bool {
        state.is_empty()
    }
}
