//! Shuffled bags, as a rule.

mod model;

use std::sync::Arc;

use self::model::BagModel;
use super::model::{Model, Partition};
use super::player::{self, Player, RoundLengths};
use super::recipe::{Bags, ItemGroup};
use super::rule::{Rounds, Rule, Shape};
use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::random::{Dealer, Generator, OneByOne, Urn};

impl Rule for Bags {
    fn names(&self) -> &Arc<Names> {
        self.pool.names()
    }

    fn play(&self, generator: Generator) -> Box<dyn Player> {
        let dealer = if self.is_plain() {
            self.pool.dealer(generator)
        } else {
            urn_dealer(self, generator)
        };
        player::in_rounds(RoundLengths::all(self.size()), dealer)
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(BagModel::new(self, &partition)?))
    }

    fn symmetry(&self) -> Partition {
        Partition::by(self.names().count(), |item| {
            self.pool.copies()[item.index()]
        })
    }

    fn can_deal(&self, item: Item) -> bool {
        self.pool.copies()[item.index()] > 0
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Bags(self)
    }

    fn rounds(&self) -> Rounds {
        Rounds::Batches
    }

    fn groups(&self) -> &[ItemGroup] {
        &self.groups
    }
}

/// Deals bags that are not plain, a piece at a time.
fn urn_dealer(bags: &Bags, mut generator: Generator) -> Box<dyn Dealer> {
    let Bags {
        extras, no_repeat, ..
    } = *bags;
    let copies: Arc<[u64]> = bags.pool.copies().iter().map(|&n| n.into()).collect();
    let pool = Arc::new(Urn::new(copies.to_vec()));
    let mut bag = Urn::new(Vec::new());
    let mut last: Option<Item> = None;

    OneByOne::boxed(move || {
        let mut unlike_last = None;
        if *bag.total() == 0 {
            let mut counts = copies.to_vec();
            for _ in 0..extras {
                let (_, extra) = pool.roll(&mut generator);
                counts[extra.index()] += 1;
            }
            bag = Urn::new(counts.clone());

            if no_repeat && let Some(last) = last {
                counts[last.index()] = 0;
                unlike_last = Some(Urn::new(counts));
            }
        }

        let (_, piece) = unlike_last.as_ref().unwrap_or(&bag).roll(&mut generator);
        bag.remove(piece, &1);
        last = Some(piece);
        piece
    })
}
