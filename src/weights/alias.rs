//! Walker's alias table, in whole numbers: a column for each item, each as tall as the total
//! weight.
//!
//! A column keeps its lower part for its own item and gives the rest to one other, its alias. A
//! pick draws a column and one of 256 steps up it, which takes few bits and settles nearly every
//! pick. Only in the step where the two items meet does it need a second, exact roll.

use std::hint::{cold_path, select_unpredictable};
use std::sync::Arc;

use dashu_int::UBig;

use super::picker::{Pick, PickBatches, Picker, Reasoning};
use super::table::Weights;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::random::{Amount, Batch, Batched, Dealer, Generator, draw};

/// The steps of a column.
pub const STEPS: u32 = 1 << u8::BITS;
/// With more columns than this, a lookup is likely to miss the processor's nearer caches.
const CACHED_COLUMNS: usize = 1 << 15;
/// The picks that are then rolled before any is looked up: a whole number of words.
const RUN: usize = 480;

const _: () = assert!(limits::ITEMS as u64 * STEPS as u64 <= 1 << u32::BITS);

pub struct Alias<A> {
    /// For each column, its alias times `STEPS`, plus the step in which its two items meet.
    heads: Vec<u32>,
    /// How much of the `height` each column keeps.
    kept: Vec<A>,
    height: A,
    picks_a_word: usize,
    batch: Batch,
}

/// Vose's construction: the last short column is topped up from the last tall one, until none is
/// short. The columns add up exactly, so while one is short another is tall.
///
/// Gives how much of its height each column keeps, and its alias.
fn level_columns<A: Amount>(weights: &[UBig], height: &A) -> (Vec<A>, Vec<Item>) {
    let columns = weights.len() as u32;
    // Two stacks in one array: the short columns are before `shorts`, and the tall from `talls` on.
    let mut stacks = vec![0u32; weights.len()];
    let mut shorts = 0;
    let mut talls = weights.len();

    let push = |(weight, column)| {
        let filled = A::scaled(weight, columns);
        // Writing to both stacks, and then growing one, saves a branch.
        stacks[shorts] = column;
        stacks[talls - 1] = column;
        (shorts, talls) =
            select_unpredictable(filled < *height, (shorts + 1, talls), (shorts, talls - 1));
        filled
    };
    let mut kept: Vec<A> = weights.iter().zip(0..columns).map(push).collect();

    let mut aliases: Vec<Item> = (0..columns).map(Item).collect();
    while shorts > 0 {
        let taker = stacks[shorts - 1] as usize;
        let giver = stacks[talls] as usize;
        aliases[taker] = Item::at(giver);

        let mut gap = height.clone();
        gap -= &kept[taker];
        let mut left = std::mem::take(&mut kept[giver]);
        left -= &gap;

        // A giver that has become short takes the taker's place, and is topped up next.
        stacks[shorts - 1] = giver as u32;
        (shorts, talls) =
            select_unpredictable(left < *height, (shorts, talls + 1), (shorts - 1, talls));
        kept[giver] = left;
    }
    (kept, aliases)
}

impl<A: Amount> Alias<A> {
    pub fn new(weights: &Weights) -> Alias<A> {
        let height = A::scaled(weights.total(), 1);
        let (kept, aliases) = level_columns(weights.whole(), &height);
        let head = |(alias, kept): (Item, &A)| {
            let meeting_step = kept.share_of(&height, STEPS).min(STEPS - 1);
            alias.0 * STEPS + meeting_step
        };
        let heads: Vec<u32> = aliases.into_iter().zip(&kept).map(head).collect();

        let spots = heads.len() as u64 * u64::from(STEPS);
        let picks = Batch::draws_a_word(spots, [4, 3, 2]);
        Alias {
            heads,
            kept,
            height,
            picks_a_word: picks as usize,
            batch: Batch::new(spots.pow(picks)),
        }
    }

    /// How many spots there are. A spot is a column times `STEPS`, plus a step.
    fn spots(&self) -> u64 {
        self.heads.len() as u64 * u64::from(STEPS)
    }

    #[inline(always)]
    fn head(&self, spot: u32) -> u32 {
        self.heads[(spot / STEPS) as usize]
    }

    /// Whether a second roll, in the step where a column's items meet, falls to the column's own.
    fn keeps(&self, spot: u32, roll: A) -> bool {
        let height: UBig = self.height.clone().into();
        let kept: UBig = self.kept[(spot / STEPS) as usize].clone().into();
        height * (spot % STEPS) + roll.into() < kept * STEPS
    }

    #[inline(always)]
    fn item(&self, spot: u32, head: u32, ties: &mut Generator) -> Item {
        let step = spot as u8;
        let meeting_step = head as u8;
        if step == meeting_step {
            cold_path();
            return self.break_tie(spot, head, ties);
        }
        Item(select_unpredictable(step < meeting_step, spot, head) / STEPS)
    }

    #[inline(never)]
    fn break_tie(&self, spot: u32, head: u32, ties: &mut Generator) -> Item {
        let is_own = self.keeps(spot, self.height.roll(ties));
        let winner = if is_own { spot } else { head };
        Item(winner / STEPS)
    }

    fn fill<const PICKS: usize>(
        &self,
        generator: &mut Generator,
        ties: &mut Generator,
        out: &mut [Item],
    ) {
        if self.heads.len() <= CACHED_COLUMNS {
            let pick = |spot: u64| self.item(spot as u32, self.head(spot as u32), ties);
            return self
                .batch
                .fill::<_, PICKS>(generator, self.spots(), out, pick);
        }

        // A run holds spots until the last of these loops. The bare lookups can then all wait for
        // memory at once.
        let mut heads = [0; RUN];
        for run in out.chunks_mut(RUN) {
            self.batch
                .fill::<_, PICKS>(generator, self.spots(), run, |spot| Item(spot as u32));
            for (head, spot) in heads.iter_mut().zip(&*run) {
                *head = self.head(spot.0);
            }
            for (pick, &head) in run.iter_mut().zip(&heads) {
                *pick = self.item(pick.0, head, ties);
            }
        }
    }

    /// The pick at a spot, computed the simple way, with its steps.
    fn explain(&self, spot: u32, ties: &mut Generator) -> Pick {
        let column = Item(spot / STEPS);
        let step = spot % STEPS;
        let alias = Item(self.head(spot) / STEPS);
        let meeting_step = self.head(spot) % STEPS;

        let second_roll = (step == meeting_step).then(|| self.height.roll(ties));
        let is_own = match &second_roll {
            Some(roll) => self.keeps(spot, roll.clone()),
            None => step < meeting_step,
        };
        Pick {
            roll: step.into(),
            range: STEPS.into(),
            reasoning: Reasoning::Column {
                column,
                second_roll: second_roll.map(Into::into),
            },
            item: if is_own { column } else { alias },
        }
    }
}

impl<A: Amount> Picker for Alias<A> {
    fn dealer(self: Arc<Self>, mut generator: Generator) -> Box<dyn Dealer> {
        // Second rolls have their own generator, so that they can wait until the lookups are done.
        let mut ties = generator.fork();
        let size = self.picks_a_word;
        let fill = move |out: &mut [Item]| match size {
            4 => self.fill::<4>(&mut generator, &mut ties, out),
            3 => self.fill::<3>(&mut generator, &mut ties, out),
            2 => self.fill::<2>(&mut generator, &mut ties, out),
            _ => self.fill::<1>(&mut generator, &mut ties, out),
        };
        Batched::boxed(PickBatches { size, fill })
    }

    fn trace(&self, mut generator: Generator, count: usize) -> Vec<Pick> {
        let mut ties = generator.fork();
        let mut word = 0;
        let pick = |number: usize| {
            if number.is_multiple_of(self.picks_a_word) {
                word = self.batch.word(&mut generator);
            }
            self.explain(draw(&mut word, self.spots()) as u32, &mut ties)
        };
        (0..count).map(pick).collect()
    }

    fn column(&self, item: Item) -> Option<(UBig, Item)> {
        let kept = self.kept[item.index()].clone().into();
        let alias = Item(self.heads[item.index()] / STEPS);
        Some((kept, alias))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.heads[..]) + self.kept.iter().map(Amount::bytes).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::tests::weights;

    fn times(table: &Weights, factor: u64) -> Vec<UBig> {
        table.whole().iter().map(|weight| weight * factor).collect()
    }

    #[test]
    fn every_spot_and_second_roll_is_counted_and_each_item_owns_its_share() {
        let tables = [
            "8 8 4 4 2 1",
            "0 3 0 0 1 0",
            "1",
            "1 1 1",
            "1 3",
            "970 1 1 500 33 0 120",
        ];
        for table in tables.map(weights) {
            let alias = Alias::<u64>::new(&table);
            let mut owned = vec![UBig::ZERO; table.whole().len()];
            for spot in 0..alias.spots() as u32 {
                let head = alias.head(spot);
                if spot % STEPS != head % STEPS {
                    owned[alias.item(spot, head, &mut Generator::new(0)).index()] += alias.height;
                    continue;
                }
                for roll in 0..alias.height {
                    let winner = if alias.keeps(spot, roll) { spot } else { head };
                    owned[(winner / STEPS) as usize] += 1u8;
                }
            }
            assert_eq!(owned, times(&table, alias.spots()));
        }
    }

    #[test]
    fn a_huge_table_shares_out_its_columns_exactly() {
        let table = weights("1e60 0 1/3 2e59 7");
        let alias = Alias::<UBig>::new(&table);
        let mut owned = alias.kept.clone();
        for (head, kept) in alias.heads.iter().zip(&alias.kept) {
            owned[(head / STEPS) as usize] += &alias.height - kept;
            let meeting_step = (kept * STEPS / &alias.height).min((STEPS - 1).into());
            assert_eq!(UBig::from(head % STEPS), meeting_step);
        }
        assert_eq!(owned, times(&table, 5));
    }

    #[test]
    fn larger_tables_of_every_width_deal_what_they_trace() {
        const PICKS: usize = 5_300;
        for items in [1_000u32, 40_000] {
            let table = Weights::from_pairs((0..items).map(|n| (n.to_string(), n % 17))).unwrap();
            let trace = Alias::<UBig>::new(&table).trace(Generator::new(1), PICKS);
            let traced: Vec<Item> = trace.iter().map(|pick| pick.item).collect();

            let narrow = Arc::new(Alias::<u64>::new(&table));
            let wide = Arc::new(Alias::<u128>::new(&table));
            assert_eq!(narrow.dealer(Generator::new(1)).pieces(PICKS), traced);
            assert_eq!(wide.dealer(Generator::new(1)).pieces(PICKS), traced);
        }
    }
}
