//! Picks made by rolling below the total, and finding the roll in a table of slots or of running
//! sums. Up to eight rolls come from one random word.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use dashu_int::UBig;

use super::picker::{Pick, PickBatches, Picker, Probe, Reasoning};
use crate::base::names::Item;
use crate::base::random::{Amount, Batch, Batched, Dealer, Generator, OneByOne, draw};

/// A table with at most this many slots is worth caching in pairs, once at least so many picks are
/// wanted at a time.
const PAIRED_SLOTS: usize = 48;
const WORTH_PAIRS: usize = 4_000;

/// Says which item owns each roll below a total.
pub trait Lookup: Send + Sync + 'static {
    fn total(&self) -> u64;
    fn item(&self, roll: u64) -> Item;
    fn reasoning(&self, roll: u64) -> Reasoning;
    fn bytes(&self) -> usize;

    /// The items of every two rolls, if that is quicker. Two rolls from a word are the digits of
    /// one roll below the total squared.
    fn pairs(&self) -> Option<&[[Item; 2]]> {
        None
    }
}

/// The expanded table: each item, once for each unit of its weight.
pub struct Slots {
    slots: Vec<Item>,
    pairs: OnceLock<Vec<[Item; 2]>>,
}

impl Slots {
    /// The table, if there is memory for it.
    pub fn new(weights: &[UBig], total: u64) -> Option<Slots> {
        let mut slots = Vec::new();
        slots.try_reserve_exact(total as usize).ok()?;
        for (index, weight) in weights.iter().enumerate() {
            let weight = u64::scaled(weight, 1) as usize;
            slots.resize(slots.len() + weight, Item::at(index));
        }
        Some(Slots {
            slots,
            pairs: OnceLock::new(),
        })
    }
}

impl Lookup for Slots {
    #[inline]
    fn total(&self) -> u64 {
        self.slots.len() as u64
    }

    #[inline]
    fn item(&self, roll: u64) -> Item {
        self.slots[roll as usize]
    }

    fn reasoning(&self, _: u64) -> Reasoning {
        Reasoning::Slot
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    fn pairs(&self) -> Option<&[[Item; 2]]> {
        if self.slots.len() > PAIRED_SLOTS {
            return None;
        }
        let starting_with = |&first: &Item| self.slots.iter().map(move |&second| [first, second]);
        let all_pairs = || self.slots.iter().flat_map(starting_with).collect();
        Some(self.pairs.get_or_init(all_pairs))
    }
}

/// A picker from a [`Lookup`]. The rolls depend on the total alone, so every lookup gives the same
/// picks.
pub struct Rolled<L> {
    lookup: L,
    rolls_a_word: usize,
    batch: Batch,
}

impl<L: Lookup> Rolled<L> {
    pub fn new(lookup: L) -> Rolled<L> {
        let total = lookup.total();
        let rolls = Batch::draws_a_word(total, [8, 4, 2]);
        Rolled {
            lookup,
            rolls_a_word: rolls as usize,
            batch: Batch::new(total.pow(rolls)),
        }
    }

    fn fill<const ROLLS: usize>(&self, generator: &mut Generator, out: &mut [Item]) {
        let (total, item) = (self.lookup.total(), |roll| self.lookup.item(roll));
        self.batch.fill::<_, ROLLS>(generator, total, out, item);
    }
}

impl<L: Lookup> Picker for Rolled<L> {
    fn dealer(self: Arc<Self>, mut generator: Generator) -> Box<dyn Dealer> {
        let size = self.rolls_a_word;
        let fill = move |out: &mut [Item]| match size {
            8 if out.len() >= WORTH_PAIRS
                && let Some(pairs) = self.lookup.pairs() =>
            {
                let (out, _) = out.as_chunks_mut();
                let pair = |roll: u64| pairs[roll as usize];
                self.batch
                    .fill::<_, 4>(&mut generator, pairs.len() as u64, out, pair);
            }
            8 => self.fill::<8>(&mut generator, out),
            4 => self.fill::<4>(&mut generator, out),
            2 => self.fill::<2>(&mut generator, out),
            _ => self.fill::<1>(&mut generator, out),
        };
        Batched::boxed(PickBatches { size, fill })
    }

    fn trace(&self, mut generator: Generator, count: usize) -> Vec<Pick> {
        let total = self.lookup.total();
        let mut word = 0;
        let pick = |number: usize| {
            if number.is_multiple_of(self.rolls_a_word) {
                word = self.batch.word(&mut generator);
            }
            let roll = draw(&mut word, total);
            Pick {
                roll: roll.into(),
                range: total.into(),
                reasoning: self.lookup.reasoning(roll),
                item: self.lookup.item(roll),
            }
        };
        (0..count).map(pick).collect()
    }

    fn bytes(&self) -> usize {
        self.lookup.bytes()
    }
}

/// Item `i` owns the rolls from sum `i - 1` up to, and not including, sum `i`. There is at least
/// one item.
pub struct Sums<A>(Vec<A>);

impl<A: Amount> Sums<A> {
    pub fn new(weights: impl Iterator<Item = A>) -> Sums<A> {
        let mut sum = A::default();
        let running = weights.map(|weight| {
            sum += &weight;
            sum.clone()
        });
        Sums(running.collect())
    }

    /// The sum of all the weights.
    pub fn end(&self) -> &A {
        &self.0[self.0.len() - 1]
    }

    /// The rolls that an item owns.
    pub fn range(&self, item: Item) -> Range<A> {
        let start = match item.index() {
            0 => A::default(),
            place => self.0[place - 1].clone(),
        };
        start..self.0[item.index()].clone()
    }

    /// The first item whose sum is above `roll`. "Not below" would give the first item a roll too
    /// many, and the last one too few.
    #[inline]
    pub fn owner(&self, roll: &A) -> Item {
        Item::at(self.0.partition_point(|sum| sum <= roll))
    }

    /// As [`owner`](Self::owner), by the textbook search, with each of its probes.
    pub fn search(&self, roll: A) -> Pick {
        let mut first = 0;
        let mut last = self.0.len() - 1;
        let mut probes = Vec::new();
        while first < last {
            let middle = first.midpoint(last);
            let below = roll < self.0[middle];
            probes.push(Probe {
                item: Item::at(middle),
                sum: self.0[middle].clone().into(),
                below,
            });
            if below {
                last = middle;
            } else {
                first = middle + 1;
            }
        }

        Pick {
            roll: roll.into(),
            range: self.end().clone().into(),
            reasoning: Reasoning::Search(probes),
            item: Item::at(first),
        }
    }
}

impl Lookup for Sums<u64> {
    fn total(&self) -> u64 {
        *self.end()
    }

    #[inline]
    fn item(&self, roll: u64) -> Item {
        self.owner(&roll)
    }

    fn reasoning(&self, roll: u64) -> Reasoning {
        self.search(roll).reasoning
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

impl Picker for Sums<UBig> {
    fn dealer(self: Arc<Self>, mut generator: Generator) -> Box<dyn Dealer> {
        OneByOne::boxed(move || self.owner(&self.end().roll(&mut generator)))
    }

    fn trace(&self, mut generator: Generator, count: usize) -> Vec<Pick> {
        let pick = |_| self.search(self.end().roll(&mut generator));
        (0..count).map(pick).collect()
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(Amount::bytes).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::weights::rolls::Slots;

    #[test]
    fn every_roll_is_counted_and_each_item_owns_its_weight() {
        for weights in [
            &[8u64, 8, 4, 4, 2, 1][..],
            &[0, 3, 0, 0, 1, 0],
            &[5],
            &[1, 1],
        ] {
            let sums = Sums::new(weights.iter().copied());
            let wide: Vec<UBig> = weights.iter().map(|&weight| weight.into()).collect();
            let slots = Slots::new(&wide, *sums.end()).unwrap();

            let mut owned = vec![0; weights.len()];
            for roll in 0..*sums.end() {
                let owner = sums.owner(&roll);
                assert_eq!(sums.search(roll).item, owner);
                assert_eq!(slots.item(roll), owner);
                assert!(sums.range(owner).contains(&roll));
                owned[owner.index()] += 1;
            }
            assert_eq!(owned, weights);
        }
    }
}
