//! Numbering millions of short sequences of words, in two bytes for each small word.

use std::hash::Hasher;
use std::iter::zip;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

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
        let mut hasher = FxHasher::default();
        words.iter().for_each(|&word| hasher.write_u32(word));
        let hash = hasher.finish() as u32;
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);

        let is_same = |&(number, known): &(u32, u32)| known == hash && self.is(number, words);
        if let Some(&(number, _)) = self.shards[shard % SHARDS].find(widened(hash), is_same) {
            return number;
        }
        let number = self.append(words);
        self.shards[shard % SHARDS]
            .insert_unique(widened(hash), (number, hash), |it| widened(it.1));
        number
    }

    /// Gives a sequence the next number, by which alone it can be found.
    #[inline]
    pub fn append(&mut self, words: &[u32]) -> u32 {
        if words.iter().fold(0, |all, word| all | word) < MORE.into() {
            self.units.extend(words.iter().map(|&word| word as u16));
        } else {
            self.push_long(words);
        }
        self.starts.push(self.units.len() as u32);
        self.count() as u32 - 1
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

    /// Whether the sequence that has this number is these words.
    #[inline]
    fn is(&self, number: u32, words: &[u32]) -> bool {
        let units = self.units_of(number);
        if units.len() != words.len() {
            return unpacked(units).eq(words.iter().copied());
        }
        let difference =
            |(&unit, &word): (&u16, &u32)| (u32::from(unit) ^ word) | u32::from(unit & MORE);
        zip(units, words)
            .map(difference)
            .fold(0, |all, bits| all | bits)
            == 0
    }

    /// Makes `words` the sequence that has this number.
    #[inline]
    pub fn read(&self, number: u32, words: &mut Vec<u32>) {
        let units = self.units_of(number);
        words.clear();
        if units.iter().fold(0, |all, unit| all | unit) < MORE {
            words.extend(units.iter().copied().map(u32::from));
        } else {
            words.extend(unpacked(units));
        }
    }

    #[inline]
    fn units_of(&self, number: u32) -> &[u16] {
        let number = number as usize;
        &self.units[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    /// Frees what only numbering needs.
    pub fn close(&mut self) {
        self.shards = Vec::new();
    }
}

fn unpacked(units: &[u16]) -> impl Iterator<Item = u32> {
    let append = |word: u32, unit: &u16| word << UNIT_BITS | u32::from(unit & !MORE);
    let words = units.split_inclusive(|unit| unit & MORE == 0);
    words.map(move |word| word.iter().rev().fold(0, append))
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
