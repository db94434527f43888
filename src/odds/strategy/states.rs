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
    numbers: HashTable<NodeId>,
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

        let packed = |number: &NodeId| packed(&self.bytes, &self.ends, *number);
        let hash = |bytes: &[u8]| FxBuildHasher.hash_one(bytes);
        let new = &self.bytes[start..];
        match self
            .numbers
            .entry(hash(new), |it| packed(it) == new, |it| hash(packed(it)))
        {
            Entry::Occupied(known) => {
                self.bytes.truncate(start);
                *known.get()
            }
            Entry::Vacant(place) => {
                self.ends.push(self.bytes.len() as u32);
                *place.insert(self.ends.len() as NodeId - 1).get()
            }
        }
    }

    pub fn words(&self, number: NodeId) -> Vec<u32> {
        let words =
            packed(&self.bytes, &self.ends, number).split_inclusive(|byte| byte & MORE == 0);
        let append = |word: u32, byte: &u8| word << 7 | u32::from(byte & !MORE);
        words
            .map(|bytes| bytes.iter().rev().fold(0, append))
            .collect()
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
