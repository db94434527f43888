//! Numbering millions of states, in about a byte for each word of one.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::markov::decisions::NodeId;

/// Each word is kept seven bits at a time, and this bit says that more of it follows.
const MORE: u8 = 0x80;

#[derive(Default)]
pub struct States {
    bytes: Vec<u8>,
    /// Where each state ends.
    ends: Vec<u32>,
    /// Each with half of its hash, so that the table can grow without reading the states again.
    numbers: HashTable<(NodeId, u32)>,
}

impl States {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes.len()
    }

    /// The number of a state, which is the next one if it is new.
    pub fn number(&mut self, words: &[u32]) -> NodeId {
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
        let is_new_one = |&(number, known): &(NodeId, u32)| {
            known == hash && packed(&self.bytes, &self.ends, number) == new
        };
        let widened = |hash: u32| u64::from(hash) << 32 | u64::from(hash);

        match self
            .numbers
            .entry(widened(hash), is_new_one, |it| widened(it.1))
        {
            Entry::Occupied(known) => {
                self.bytes.truncate(start);
                known.get().0
            }
            Entry::Vacant(place) => {
                let number = self.ends.len() as NodeId;
                self.ends.push(self.bytes.len() as u32);
                place.insert((number, hash));
                number
            }
        }
    }

    pub fn words(&self, number: NodeId) -> Vec<u32> {
        let bytes = packed(&self.bytes, &self.ends, number);
        let mut words = Vec::with_capacity(bytes.len());
        let append = |word: u32, byte: &u8| word << 7 | u32::from(byte & !MORE);
        for word in bytes.split_inclusive(|byte| byte & MORE == 0) {
            words.push(word.iter().rev().fold(0, append));
        }
        words
    }

    /// Frees what only numbering needs.
    pub fn close(&mut self) {
        self.numbers = HashTable::new();
    }
}

fn packed<'b>(bytes: &'b [u8], ends: &[u32], number: NodeId) -> &'b [u8] {
    let start = number
        .checked_sub(1)
        .map_or(0, |before| ends[before as usize]);
    &bytes[start as usize..ends[number as usize] as usize]
}
