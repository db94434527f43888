//! Weighted picks, with or without a pity timer.

use std::sync::Arc;

use dashu_int::UBig;

use super::model::{Class, Model, Partition, State, Transition};
use super::player::{self, Player};
use super::recipe::ItemGroup;
use super::rule::{Rule, Shape};
use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::number::Precision;
use crate::base::random::{Dealer, Generator};
use crate::weights::Weights;

pub struct Picks {
    weights: Arc<Weights>,
    pity: Option<Pity>,
    groups: Vec<ItemGroup>,
}

/// After `misses` draws without `item`, the next is `item`.
#[derive(Clone, Copy)]
pub struct Pity {
    pub item: Item,
    pub misses: u32,
}

impl Picks {
    pub fn new(weights: Arc<Weights>, pity: Option<Pity>) -> Picks {
        let groups = Vec::new();
        Picks {
            weights,
            pity,
            groups,
        }
    }

    pub fn with_groups(self, groups: Vec<ItemGroup>) -> Picks {
        Picks { groups, ..self }
    }

    fn pities(&self, item: Item) -> bool {
        self.pity.is_some_and(|pity| pity.item == item)
    }

    fn weight(&self, item: Item) -> &UBig {
        &self.weights.whole()[item.index()]
    }

    /// The state is the number of misses, or empty for none. `missing` is the weight of each class,
    /// less that of the timer's item.
    fn transitions(&self, classes: &Partition, missing: &[UBig], state: &[u32]) -> Vec<Transition> {
        let misses = state.first().copied().unwrap_or(0);
        let hit = |item, weight| Transition::new(classes.class(item), weight, State::new());
        let after_miss = match self.pity {
            Some(pity) if misses == pity.misses => return vec![hit(pity.item, UBig::ONE)],
            Some(_) => State::from_slice(&[misses + 1]),
            None => State::new(),
        };

        let mut transitions = Vec::new();
        for (class, weight) in (0..).map(Class).zip(missing) {
            transitions.push(Transition::new(class, weight.clone(), after_miss.clone()));
        }
        if let Some(pity) = self.pity {
            transitions.push(hit(pity.item, self.weight(pity.item).clone()));
        }
        transitions.retain(|transition| !transition.weight.is_zero());
        transitions
    }
}

impl Rule for Picks {
    fn names(&self) -> &Arc<Names> {
        self.weights.names()
    }

    fn play(&self, generator: Generator) -> Box<dyn Player> {
        let picks = self.weights.dealer(generator);
        player::by_draws(match self.pity {
            Some(pity) => Box::new(PityTimer {
                picks,
                pity,
                misses: 0,
            }),
            None => picks,
        })
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        let mut missing = vec![UBig::ZERO; partition.count()];
        for item in self.names().items().filter(|&item| !self.pities(item)) {
            missing[partition.class(item).index()] += self.weight(item);
        }
        Ok(Box::new(move |state: &[u32]| {
            self.transitions(&partition, &missing, state)
        }))
    }

    fn symmetry(&self) -> Partition {
        Partition::by(self.names().count(), |item| {
            (self.weight(item), self.pities(item))
        })
    }

    fn legality(&self) -> Partition {
        Partition::by(self.names().count(), |item| {
            (self.can_deal(item), self.pities(item))
        })
    }

    fn can_deal(&self, item: Item) -> bool {
        let always_forced = self.pity.is_some_and(|pity| pity.misses == 0);
        self.pities(item) || !(always_forced || self.weight(item).is_zero())
    }

    fn shape(&self) -> Shape<'_> {
        if self.pity.is_none() {
            Shape::Independent(&self.weights)
        } else {
            Shape::Other
        }
    }

    fn groups(&self) -> &[ItemGroup] {
        &self.groups
    }

    fn precision(&self) -> Precision {
        self.weights.precision()
    }
}

/// Overrules a pick whenever the timer has run out.
#[derive(Clone)]
struct PityTimer {
    picks: Box<dyn Dealer>,
    pity: Pity,
    misses: u32,
}

impl Dealer for PityTimer {
    fn deal(&mut self, out: &mut [Item]) {
        self.picks.deal(out);
        for piece in out {
            if self.misses == self.pity.misses {
                *piece = self.pity.item;
            }
            let is_hit = *piece == self.pity.item;
            self.misses = if is_hit { 0 } else { self.misses + 1 };
        }
    }
}
