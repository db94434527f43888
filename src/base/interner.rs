//! Numbering millions of short sequences of words, in about a byte for each word.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

/// Each word is kept seven bits at a time, and this bit says that more of it follows.
const MORE: u8 = 0x80;
const SHARDS: usize = 251;

pub struct Interner {
    bytes: Vec<u8>,
    /// Where each sequence starts, and where the last one ends.
    starts: Vec<u32>,
    /// The numbers, each with half of its hash, so that a table can grow without reading the bytes.
    shards: Vec<HashTable<(u32, u32)>>,
}

impl Default for Interner {
    fn default() -> Interner {
        Interner {
            bytes: Vec::new(),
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
        self.bytes.len()
    }

    /// The number of a sequence, which is the next one if it is new.
    pub fn number(&mut self, words: &[u32]) -> u32 {
        self.number_in(0, words)
    }

    /// The same, where equal sequences are always given the same `shard`. If those that come
    /// together share one, its table stays in the processor's cache.
    #[inline]
    pub fn number_in(&mut self, shard: usize, words: &[u32]) -> u32 {
        let start = self.bytes.len();
        for mut word in words.iter().copied() {
            while word >= u32::from(MORE) {
                self.bytes.push(word as u8 | MORE);
                word >>= 7;
            }
            self.bytes.push(word as u8);
        }

        let new = &self.bytes[start..];
        let hash = FxBuildHasher.hash_one(new) as u32;
        let is_same = |&(number, known): &(u32, u32)| {
            known == hash && packed(&self.bytes, &self.starts, number) == new
        };
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);

        match self.shards[shard % SHARDS].entry(widened(hash), is_same, |it| widened(it.1)) {
            Entry::Occupied(known) => {
                self.bytes.truncate(start);
                known.get().0
            }
            Entry::Vacant(place) => {
                let number = self.starts.len() as u32 - 1;
                self.starts.push(self.bytes.len() as u32);
                place.insert((number, hash));
                number
            }
        }
    }

    #[inline]
    pub fn words(&self, number: u32) -> impl Iterator<Item = u32> {
        let mut bytes = packed(&self.bytes, &self.starts, number).iter();
        std::iter::from_fn(move || {
            let (mut word, mut shift) = (0, 0);
            loop {
                let byte = bytes.next()?;
                word |= u32::from(byte & !MORE) << shift;
                shift += 7;
                if byte & MORE == 0 {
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
fn packed<'b>(bytes: &'b [u8], starts: &[u32], number: u32) -> &'b [u8] {
    let number = number as usize;
    &bytes[starts[number] as usize..starts[number + 1] as usize]
}
