//! The methods of picking by weight: their shared interface, and how each is chosen and built.

use std::sync::Arc;

use dashu_base::BitTest;
use dashu_int::UBig;

use super::alias::{Alias, STEPS};
use super::rolls::{Rolled, Slots, Sums};
use super::table::Weights;
use crate::base::error::{Result, error};
use crate::base::names::Item;
use crate::base::number::format;
use crate::base::random::{Amount, Batches, Dealer, Generator, OneByOne, Urn};
use crate::base::{limits, text};

/// A way to turn random numbers into weighted picks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// A slot for each unit of weight.
    Table,
    /// A binary search of the running sums. It picks what the table picks.
    Cumulative,
    /// Walker's alias table.
    Alias,
}

impl Method {
    /// Every method.
    pub const ALL: [Method; 3] = [Method::Table, Method::Cumulative, Method::Alias];
    /// Their names, in the same order.
    pub const NAMES: [&str; 3] = ["table", "cumulative", "alias"];

    /// What `--method` calls it.
    pub fn name(self) -> &'static str {
        Method::NAMES[self as usize]
    }
}

/// One method's tables for one set of weights.
pub trait Picker: Send + Sync {
    /// A new game of picks.
    fn dealer(self: Arc<Self>, generator: Generator) -> Box<dyn Dealer>;

    /// The first `count` picks of that game, computed the simple way, with their steps.
    fn trace(&self, generator: Generator, count: usize) -> Vec<Pick>;

    /// For an alias table, what an item's column keeps, and its alias.
    fn column(&self, _: Item) -> Option<(UBig, Item)> {
        None
    }

    /// The memory that the tables take.
    fn bytes(&self) -> usize;
}

/// One pick, as `--explain` shows it.
pub struct Pick {
    /// The number drawn, below `range`.
    pub roll: UBig,
    pub range: UBig,
    pub reasoning: Reasoning,
    pub item: Item,
}

/// How a roll led to its item.
pub enum Reasoning {
    /// The roll is the number of a slot.
    Slot,
    /// These probes found the first running sum above the roll.
    Search(Vec<Probe>),
    /// The roll is a step up this column. In the step where its two items meet, there is a second
    /// roll.
    Column {
        column: Item,
        second_roll: Option<UBig>,
    },
    /// The roll falls among the items that have not been picked yet.
    Remaining,
}

/// One comparison of the binary search.
pub struct Probe {
    pub item: Item,
    pub sum: UBig,
    /// Whether the roll was below the sum, so that its owner is this item or an earlier one.
    pub below: bool,
}

/// Deals picks `size` at a time from a closure, whose captures are the game's state.
#[derive(Clone)]
pub struct PickBatches<F> {
    pub size: usize,
    pub fill: F,
}

impl<F: FnMut(&mut [Item]) + Clone + Send + Sync + 'static> Batches for PickBatches<F> {
    fn size(&self) -> usize {
        self.size
    }

    fn fill(&mut self, out: &mut [Item]) {
        (self.fill)(out);
    }
}

/// Up to this total, the expanded table fits a processor's cache and is the fastest method.
const SMALL_TOTAL: u32 = 1 << 14;

impl Weights {
    /// The method used when none is asked for.
    pub fn default_method(&self) -> Method {
        if *self.total() <= UBig::from(SMALL_TOTAL) {
            Method::Table
        } else {
            Method::Alias
        }
    }

    /// The memory that the expanded table would take.
    pub fn table_bytes(&self) -> UBig {
        self.total() * size_of::<Item>()
    }

    /// A method's tables, which are built once and then shared.
    pub fn picker(&self, method: Method) -> Result<Arc<dyn Picker>> {
        let built = &self.pickers[method as usize];
        if let Some(picker) = built.get() {
            return Ok(picker.clone());
        }
        let picker = self.build_picker(method)?;
        Ok(built.get_or_init(|| picker).clone())
    }

    /// A game of picks by the default method, which every table has.
    pub fn dealer(&self, generator: Generator) -> Box<dyn Dealer> {
        self.picker(self.default_method())
            .expect("the default method is never too large")
            .dealer(generator)
    }

    /// Builds a method's tables afresh.
    pub fn build_picker(&self, method: Method) -> Result<Arc<dyn Picker>> {
        Ok(match method {
            Method::Table => Arc::new(Rolled::new(self.slots()?)),
            Method::Cumulative => self.running_sums(),
            Method::Alias => self.alias_table(),
        })
    }

    /// A picker that never repeats an item. Its games end after [`possible`](Self::possible) picks,
    /// and must not be asked for more.
    pub fn unique_picker(self: &Arc<Self>) -> Arc<dyn Picker> {
        if u64::try_from(self.total()).is_ok() {
            Unique::<u64>::shared(self)
        } else {
            Unique::<UBig>::shared(self)
        }
    }

    fn slots(&self) -> Result<Slots> {
        let refusal = |why: &str| {
            let size = format::bytes(&self.table_bytes());
            error!("a table with a slot for each unit of weight would take {size}, {why}")
        };
        match u64::try_from(self.total()) {
            Ok(total) if total <= limits::TABLE_SLOTS => Slots::new(self.whole(), total)
                .ok_or_else(|| refusal("more than this machine will give")),
            _ => {
                let limit = text::grouped(limits::TABLE_SLOTS);
                Err(refusal(&format!("past the limit of {limit} slots (2^28)")))
            }
        }
    }

    fn running_sums(&self) -> Arc<dyn Picker> {
        let weights = self.whole().iter();
        if u64::try_from(self.total()).is_ok() {
            let narrow = weights.map(|weight| u64::scaled(weight, 1));
            Arc::new(Rolled::new(Sums::new(narrow)))
        } else {
            Arc::new(Sums::new(weights.cloned()))
        }
    }

    fn alias_table(&self) -> Arc<dyn Picker> {
        let largest_product = self.total() * self.whole().len().max(STEPS as usize);
        match largest_product.bit_len() {
            ..=64 => Arc::new(Alias::<u64>::new(self)),
            65..=128 => Arc::new(Alias::<u128>::new(self)),
            _ => Arc::new(Alias::<UBig>::new(self)),
        }
    }
}

/// Picks without repeats: each is drawn by the weights of the items still left.
struct Unique<A> {
    weights: Arc<Weights>,
    full: Urn<A>,
}

impl<A: Amount> Unique<A> {
    fn shared(weights: &Arc<Weights>) -> Arc<dyn Picker> {
        let amounts = weights.whole().iter().map(|weight| A::scaled(weight, 1));
        let full = Urn::new(amounts.collect());
        Arc::new(Unique {
            weights: weights.clone(),
            full,
        })
    }

    fn take(&self, left: &mut Urn<A>, generator: &mut Generator) -> (A, Item) {
        let (roll, item) = left.roll(generator);
        left.remove(item, &A::scaled(&self.weights.whole()[item.index()], 1));
        (roll, item)
    }
}

impl<A: Amount> Picker for Unique<A> {
    fn dealer(self: Arc<Self>, mut generator: Generator) -> Box<dyn Dealer> {
        let mut left = self.full.clone();
        OneByOne::boxed(move || self.take(&mut left, &mut generator).1)
    }

    fn trace(&self, mut generator: Generator, count: usize) -> Vec<Pick> {
        let mut left = self.full.clone();
        let pick = |_| {
            let range = left.total().clone().into();
            let (roll, item) = self.take(&mut left, &mut generator);
            Pick {
                roll: roll.into(),
                range,
                reasoning: Reasoning::Remaining,
                item,
            }
        };
        (0..count).map(pick).collect()
    }

    fn bytes(&self) -> usize {
        self.weights.whole().len() * self.full.total().bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::tests::weights;

    const TABLES: [&str; 8] = [
        "1",
        "8 8 4 4 2 1",
        "0 1 0",
        "1000 1 0 999",
        "1e5 3 2e5",
        "1e12 1 3e12",
        "2 18446744073709551615 1e19",
        "1e60 0 1 2e60",
    ];

    #[test]
    fn each_method_deals_what_it_traces_however_the_game_is_cut() {
        for table in TABLES.map(weights) {
            for method in Method::ALL {
                let Ok(picker) = table.picker(method) else {
                    assert_eq!(method, Method::Table);
                    continue;
                };
                let trace = picker.trace(Generator::new(9), 6_000);
                let traced: Vec<Item> = trace.iter().map(|pick| pick.item).collect();
                let mut dealer = picker.dealer(Generator::new(9));
                let dealt = [3, 0, 5_500, 497]
                    .map(|count| dealer.pieces(count))
                    .concat();

                assert_eq!(dealt, traced);
                assert!(
                    dealt
                        .iter()
                        .all(|item| !table.whole()[item.index()].is_zero())
                );
            }
        }
    }

    #[test]
    fn the_table_and_the_search_pick_alike() {
        for table in TABLES[..5].iter().map(|table| weights(table)) {
            let picks = |method| {
                let picker = table.picker(method).unwrap();
                picker.dealer(Generator::new(4)).pieces(1_000)
            };
            assert_eq!(picks(Method::Table), picks(Method::Cumulative));
        }
    }
}
