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
        if words.iter().fold(0, |all, word| all | word) < MORE.into() {
            self.units.extend(words.iter().map(|&word| word as u16));
        } else {
            self.push_long(words);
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

    fn push_long(&mut self, words: &[u32]) {
        for mut word in words.iter().copied() {
            while word >= MORE.into() {
                self.units.push(word as u16 | MORE);
                word >>= UNIT_BITS;
            }
            self.units.push(word as u16);
        }
    }

    /// Makes `words` the sequence that has this number.
    #[inline]
    pub fn read(&self, number: u32, words: &mut Vec<u32>) {
        let units = packed(&self.units, &self.starts, number);
        words.clear();
        if units.iter().fold(0, |all, unit| all | unit) < MORE {
            return words.extend(units.iter().copied().map(u32::from));
        }
        let append = |word: u32, unit: &u16| word << UNIT_BITS | u32::from(unit & !MORE);
        for word in units.split_inclusive(|unit| unit & MORE == 0) {
            words.push(word.iter().rev().fold(0, append));
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_of_any_size_keep_their_numbers_and_read_back() {
        let sequences: [&[u32]; 5] = [&[], &[0, 1], &[1 << 15], &[0x7fff, u32::MAX, 3], &[1 << 30]];
        let (mut interner, mut words) = (Interner::default(), Vec::new());
        for (number, sequence) in (0..5).zip(sequences).cycle().take(10) {
            assert_eq!(interner.number(sequence), number);
            interner.read(number, &mut words);
            assert_eq!(words, sequence);
        }
    }
}
