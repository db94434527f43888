//! Numbering millions of short sequences of words, in two bytes for each small word.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

/// Each word is kept in units of so many bits, whose top bit says that more of it follows.
const UNIT_BITS: u32 = 15;
const MORE: u16 = 1 << UNIT_BITS;
const SHARDS: usize = 251;

pub struct Interner {
    units: Vec<u16>,
    /// Where each sequence starts, and where the last one ends.
    starts: Vec<u32>,
    /// The numbers, each with half of its hash, so that a table can grow without reading the units.
    shards: Vec<HashTable<(u32, u32)>>,
}

impl Default for Interner {
    fn default() -> Interner {
        Interner {
            units: Vec::new(),
            starts: vec![0],
            shards: vec![HashTable::new(); SHARDS],
        }
    }
}

impl Interner {
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The memory that the words take.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.units[..])
    }

    /// The number of a sequence, which is the next one if it is new.
    pub fn number(&mut self, words: &[u32]) -> u32 {
        self.number_in(0, words)
    }

    /// The same, where equal sequences are always given the same `shard`. If those that come
    /// together share one, its table stays in the processor's cache.
    #[inline]
    pub fn number_in(&mut self, shard: usize, words: &[u32]) -> u32 {
        let start = self.units.len();
        for mut word in words.iter().copied() {
            while word >= u32::from(MORE) {
                self.units.push(word as u16 | MORE);
                word >>= UNIT_BITS;
            }
            self.units.push(word as u16);
        }

        let new = &self.units[start..];
        let hash = FxBuildHasher.hash_one(new) as u32;
        let is_same = |&(number, known): &(u32, u32)| {
            known == hash && packed(&self.units, &self.starts, number) == new
        };
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);

        match self.shards[shard % SHARDS].entry(widened(hash), is_same, |it| widened(it.1)) {
            Entry::Occupied(known) => {
                self.units.truncate(start);
                known.get().0
            }
            Entry::Vacant(place) => {
                let number = self.starts.len() as u32 - 1;
                self.starts.push(self.units.len() as u32);
                place.insert((number, hash));
                number
            }
        }
    }

    #[inline]
    pub fn words(&self, number: u32) -> impl Iterator<Item = u32> {
        let mut units = packed(&self.units, &self.starts, number).iter();
        std::iter::from_fn(move || {
            let (mut word, mut shift) = (0, 0);
            loop {
                let unit = units.next()?;
                word |= u32::from(unit & !MORE) << shift;
                shift += UNIT_BITS;
                if unit & MORE == 0 {
                    return Some(word);
                }
            }
        })
    }

    /// Frees what only numbering needs.
    pub fn close(&mut self) {
        self.shards = Vec::new();
    }
}

#[inline]
fn packed<'b>(units: &'b [u16], starts: &[u32], number: u32) -> &'b [u16] {
    let number = number as usize;
    &units[starts[number] as usize..starts[number + 1] as usize]
}
