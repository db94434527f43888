//! Bipartite matching for sets of up to 128 blocks, where a letter is the bit mask of the blocks
//! that can show it.

use super::set::{BlockId, Blocks};
use super::spell::written_out;
use crate::base::error::Result;
use crate::base::watch::Watch;

/// A set of blocks.
pub type Mask = u128;

/// The most blocks that a mask can hold.
pub const MOST_BLOCKS: usize = Mask::BITS as usize;

pub fn mask(blocks: impl Iterator<Item = BlockId>) -> Mask {
    blocks.fold(0, |mask, block| mask | 1 << block.index())
}

/// A matching that can be reused for word after word at no cost.
pub struct MaskMatching {
    used: Mask,
    /// The letter on each used block.
    letters: [Mask; MOST_BLOCKS],
}

impl MaskMatching {
    pub fn new() -> MaskMatching {
        MaskMatching {
            used: 0,
            letters: [0; MOST_BLOCKS],
        }
    }

    /// Whether every letter of a word gets a block.
    #[inline]
    pub fn matches_all(&mut self, mut letters: impl Iterator<Item = Mask>) -> bool {
        self.clear();
        letters.all(|letter| self.add(letter))
    }

    /// How many letters of a word are left without a block.
    #[inline]
    pub fn unmatched(&mut self, letters: impl Iterator<Item = Mask>) -> u32 {
        self.clear();
        letters.filter(|&letter| !self.add(letter)).count() as u32
    }

    /// Frees every block, for a new word.
    #[inline]
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// The blocks that the word has taken.
    pub fn used(&self) -> Mask {
        self.used
    }

    /// Finds a block for one more letter of the word, if that can be done.
    #[inline]
    pub fn add(&mut self, letter: Mask) -> bool {
        self.take_free(letter) || self.augment(letter, &mut 0)
    }

    #[inline]
    fn take_free(&mut self, letter: Mask) -> bool {
        let free = letter & !self.used;
        if free != 0 {
            self.used |= free & free.wrapping_neg();
            self.letters[first_block(free)] = letter;
        }
        free != 0
    }

    /// Kuhn's search: takes a block, not yet `visited`, whose letter can move to another.
    fn augment(&mut self, letter: Mask, visited: &mut Mask) -> bool {
        let mut candidates = letter & !*visited;
        *visited |= letter;

        while candidates != 0 {
            let block = first_block(candidates);
            let holder = self.letters[block];
            let has_choices = holder & !*visited != 0;
            if has_choices && (self.take_free(holder) || self.augment(holder, visited)) {
                self.letters[block] = letter;
                return true;
            }
            candidates &= candidates - 1;
        }
        false
    }
}

/// The first block of a mask that has one. The remainder only spares a bounds check.
#[inline]
fn first_block(blocks: Mask) -> usize {
    blocks.trailing_zeros() as usize % MOST_BLOCKS
}

/// Answers for plain ASCII words from bit masks, and leaves every other to [`Blocks::spell`].
pub struct Sieve<'a> {
    blocks: &'a Blocks,
    /// For each byte, the blocks that can show it.
    masks: [Mask; 256],
    /// The bytes at which a failure is not yet a no: spaces, the start of a face of several
    /// letters, and all past ASCII.
    doubtful: [bool; 256],
    matching: MaskMatching,
}

impl<'a> Sieve<'a> {
    pub fn new(blocks: &'a Blocks) -> Sieve<'a> {
        let mut sieve = Sieve {
            blocks,
            masks: [0; 256],
            doubtful: [true; 256],
            matching: MaskMatching::new(),
        };
        if blocks.blocks().len() > MOST_BLOCKS {
            return sieve;
        }

        let index = &blocks.index;
        let expansions: Vec<_> = blocks.flips().iter().filter_map(written_out).collect();
        let long_faces: Vec<&str> = index
            .long_faces()
            .chain(expansions.iter().map(|[letter, _]| &**letter))
            .collect();
        for byte in b'!'..=b'~' {
            let capital = index.folded(&char::from(byte).to_string());
            sieve.masks[usize::from(byte)] = mask(index.serving(index.letter(&capital)));
            sieve.doubtful[usize::from(byte)] =
                long_faces.iter().any(|face| face.starts_with(&capital));
        }
        sieve
    }

    /// Whether the set can spell a word or phrase that is not blank.
    #[inline]
    pub fn spells(&mut self, word: &str, watch: &dyn Watch) -> Result<bool> {
        let bytes = word.bytes().map(usize::from);
        let masks = bytes.clone().map(|byte| self.masks[byte]);
        if self.matching.matches_all(masks) {
            return Ok(true);
        }

        // Looking at every byte is quicker than a branch on each.
        let is_doubtful = bytes.fold(false, |any, byte| any | self.doubtful[byte]);
        Ok(is_doubtful && self.blocks.can_spell(word, watch)?)
    }
}
