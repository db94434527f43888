//! Walker's alias table, in whole numbers: a column for each item, each as tall as the total weight.
//!
//! A column keeps its lower part for its own item and gives the rest to one other, its alias. A pick
//! draws a column and a height.

use std::hint::select_unpredictable;
use std::sync::Arc;

use dashu_base::BitTest;

use super::{Pick, Picker, Reasoning, Weights};
use crate::names::Item;
use crate::random::{Amount, Batch, Batched, Batches, Dealer, Generator, OneByOne, draw};

/// An alias table of any width. A pick takes a roll for the column and another for the height.
pub struct WideAlias<A> {
    kept: Vec<A>,
    aliases: Vec<Item>,
    height: A,
}

impl<A: Amount> WideAlias<A> {
    /// Vose's construction: the last short column is topped up from the last tall one, until none is short.
    pub fn new(weights: &Weights) -> WideAlias<A> {
        let height = A::scaled(weights.total(), 1);
        let columns = weights.whole().len() as u32;
        let mut kept: Vec<A> = weights.whole().iter().map(|weight| A::scaled(weight, columns)).collect();
        let mut aliases: Vec<Item> = (0..columns).map(Item).collect();
        let (mut short, mut tall): (Vec<Item>, Vec<Item>) =
            aliases.iter().partition(|item| kept[item.index()] < height);
        while let (Some(taker), Some(&giver)) = (short.pop(), tall.last()) {
            aliases[taker.index()] = giver;
            let mut gap = height.clone();
            gap -= &kept[taker.index()];
            kept[giver.index()] -= &gap;
            if kept[giver.index()] < height {
                short.extend(tall.pop());
            }
        }
        WideAlias { kept, aliases, height }
    }

    #[inline]
    fn roll(&self, generator: &mut Generator) -> (usize, A) {
        (generator.index(self.kept.len()), self.height.roll(generator))
    }

    #[inline]
    fn item(&self, column: usize, roll: &A) -> Item {
        select_unpredictable(*roll < self.kept[column], Item::at(column), self.aliases[column])
    }
}

fn explain<A: Amount>(column: usize, roll: A, height: A, kept: A, alias: Item) -> Pick {
    let column = Item::at(column);
    let item = if roll < kept { column } else { alias };
    Pick {
        roll: roll.into(),
        range: height.into(),
        reasoning: Reasoning::Column { column, kept: kept.into(), alias },
        item,
    }
}

impl<A: Amount> Picker for WideAlias<A> {
    fn dealer(self: Arc<Self>, mut generator: Generator) -> Box<dyn Dealer> {
        OneByOne::boxed(move || {
            let (column, roll) = self.roll(&mut generator);
            self.item(column, &roll)
        })
    }

    fn trace(&self, mut generator: Generator, count: usize) -> Vec<Pick> {
        let rolls = std::iter::repeat_with(|| self.roll(&mut generator)).take(count);
        rolls
            .map(|(column, roll)| {
                explain(column, roll, self.height.clone(), self.kept[column].clone(), self.aliases[column])
            })
            .collect()
    }

    fn bytes(&self) -> usize {
        self.kept.iter().map(Amount::bytes).sum::<usize>() + size_of_val(&self.aliases[..])
    }
}

/// An alias table whose columns and height share a word, both in a random draw and in memory.
pub struct NarrowAlias {
    /// For each column, what it keeps, shifted left past its alias.
    columns: Vec<u64>,
    shift: u32,
    height: u64,
    batch: Batch,
}

impl NarrowAlias {
    /// The number of items and the total weight take at most 64 bits between them.
    pub fn new(weights: &Weights) -> NarrowAlias {
        let WideAlias::<u64> { kept: mut columns, aliases, height } = WideAlias::new(weights);
        let shift = columns.len().bit_len() as u32;
        columns.iter_mut().zip(aliases).for_each(|(column, alias)| *column = *column << shift | u64::from(alias.0));
        NarrowAlias { batch: Batch::new(columns.len() as u64 * height), columns, shift, height }
    }

    #[inline]
    fn roll(&self, generator: &mut Generator) -> (usize, u64) {
        let mut word = self.batch.word(generator);
        (draw(&mut word, self.columns.len() as u64) as usize, draw(&mut word, self.height))
    }

    /// What a column keeps, and its alias.
    #[inline]
    fn column(&self, column: usize) -> (u64, Item) {
        let packed = self.columns[column];
        (packed >> self.shift, Item((packed & ((1 << self.shift) - 1)) as u32))
    }

    #[inline]
    fn item(&self, (column, roll): (usize, u64)) -> Item {
        let (kept, alias) = self.column(column);
        select_unpredictable(roll < kept, Item::at(column), alias)
    }
}

impl Picker for NarrowAlias {
    fn dealer(self: Arc<Self>, generator: Generator) -> Box<dyn Dealer> {
        Batched::boxed(Game(self, generator))
    }

    fn trace(&self, mut generator: Generator, count: usize) -> Vec<Pick> {
        let pick = |_| {
            let (column, roll) = self.roll(&mut generator);
            let (kept, alias) = self.column(column);
            explain(column, roll, self.height, kept, alias)
        };
        (0..count).map(pick).collect()
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.columns[..])
    }
}

#[derive(Clone)]
struct Game(Arc<NarrowAlias>, Generator);

/// With more columns than this, a lookup is likely to miss the processor's nearer caches.
const CACHED_COLUMNS: usize = 1 << 15;

impl Batches for Game {
    fn size(&self) -> usize {
        1
    }

    fn fill(&mut self, out: &mut [Item]) {
        let (table, mut generator) = (&*self.0, self.1.clone());
        if table.columns.len() <= CACHED_COLUMNS {
            out.fill_with(|| table.item(table.roll(&mut generator)));
        } else {
            // Rolling first leaves a loop of bare lookups, many of which can wait for memory at once.
            let mut rolls = [(0, 0); 512];
            for picks in out.chunks_mut(rolls.len()) {
                rolls[..picks.len()].fill_with(|| table.roll(&mut generator));
                picks.iter_mut().zip(&rolls).for_each(|(pick, &roll)| *pick = table.item(roll));
            }
        }
        self.1 = generator;
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::UBig;

    use super::*;
    use crate::weights::tests::weights;

    #[test]
    fn every_column_and_height_is_counted_and_each_item_owns_its_share() {
        for table in ["8 8 4 4 2 1", "0 3 0 0 1 0", "1", "1 1 1", "97 1 1 50 3 0 12"].map(weights) {
            let (narrow, wide) = (NarrowAlias::new(&table), WideAlias::<u128>::new(&table));
            let columns = table.whole().len();
            let mut owned = vec![UBig::ZERO; columns];
            for (column, roll) in (0..columns).flat_map(|column| (0..narrow.height).map(move |roll| (column, roll))) {
                assert_eq!(narrow.item((column, roll)), wide.item(column, &roll.into()));
                owned[narrow.item((column, roll)).index()] += 1u8;
            }
            assert!(owned.into_iter().eq(table.whole().iter().map(|weight| weight * columns)));
        }
    }

    #[test]
    fn a_huge_table_shares_out_its_columns_exactly() {
        let table = weights("1e60 0 1/3 2e59 7");
        let alias = WideAlias::<UBig>::new(&table);
        let mut owned = alias.kept.clone();
        alias.aliases.iter().zip(&alias.kept).for_each(|(item, kept)| owned[item.index()] += &alias.height - kept);
        assert!(owned.into_iter().eq(table.whole().iter().map(|weight| weight * 5u8)));
    }

    #[test]
    fn a_table_past_the_cache_deals_what_it_traces() {
        let table = Weights::from_pairs((0..40_000u32).map(|n| (n.to_string(), n % 17))).unwrap();
        let picker = Arc::new(NarrowAlias::new(&table));
        let traced = picker.trace(Generator::new(1), 1_300);
        assert!(traced.iter().map(|pick| pick.item).eq(picker.dealer(Generator::new(1)).pieces(1_300)));
    }
}
