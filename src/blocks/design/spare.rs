//! The faces of a design that no word needs.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::blocks::set::{BLANK, BlockId, Blocks};
use crate::blocks::spell::Placement;

/// The work, in letters times blocks, after which only faces that no spelling uses are spare.
const EFFORT: usize = 20_000_000;

/// Takes faces off the blocks after the first `kept`, last first, for as long as every word that
/// has a spelling can still be spelled. Gives those faces, and mends the spellings to do without
/// them.
pub fn find(
    blocks: &Blocks,
    kept: usize,
    words: &[String],
    spellings: &mut [Option<Vec<Placement>>],
    watch: &dyn Watch,
) -> Result<Vec<Vec<String>>> {
    let mut trimmer = Trimmer {
        blocks: blocks.clone(),
        words,
        spellings,
        users: FxHashMap::default(),
        work: 0,
        watch,
    };
    for word in 0..words.len() {
        trimmer.note_uses(word);
    }

    let mut spare = vec![Vec::new(); blocks.blocks().len()];
    for (place, faces) in blocks.blocks().iter().enumerate().skip(kept).rev() {
        for face in faces.iter().rev() {
            if trimmer.try_removing(BlockId::at(place), face)? {
                spare[place].insert(0, face.clone());
            }
        }
    }
    Ok(spare)
}

/// A word's length, to put the longest first, and its place in the list.
type RankedWord = (Reverse<usize>, usize);

struct Trimmer<'a> {
    /// Its index has lost the faces that have been taken off.
    blocks: Blocks,
    words: &'a [String],
    spellings: &'a mut [Option<Vec<Placement>>],
    /// For each face, the words that have used it, longest first, since those are likeliest to need
    /// it.
    users: FxHashMap<(BlockId, String), BTreeSet<RankedWord>>,
    work: usize,
    watch: &'a dyn Watch,
}

impl Trimmer<'_> {
    fn note_uses(&mut self, word: usize) {
        let rank = (Reverse(self.words[word].len()), word);
        for placement in self.spellings[word].iter().flatten() {
            let face = (placement.block, placement.face.clone());
            self.users.entry(face).or_default().insert(rank);
        }
    }

    fn try_removing(&mut self, block: BlockId, face: &str) -> Result<bool> {
        debug_assert_ne!(face, BLANK, "a new block has no blank");
        let letter = self.blocks.letter_of(face).index();
        let holders = self.blocks.index.showing[letter].clone();
        self.blocks.index.showing[letter].retain(|&holder| holder != block);

        let users = self.users.remove(&(block, face.to_owned()));
        let mut respelled = Vec::new();
        for (_, word) in users.unwrap_or_default() {
            let Some(placements) = self.respell(word)? else {
                self.blocks.index.showing[letter] = holders;
                return Ok(false);
            };
            respelled.push((word, placements));
        }

        for (word, placements) in respelled {
            self.spellings[word] = Some(placements);
            self.note_uses(word);
        }
        Ok(true)
    }

    fn respell(&mut self, word: usize) -> Result<Option<Vec<Placement>>> {
        let word = &self.words[word];
        let work = word.len().saturating_mul(self.blocks.blocks().len());
        self.work = self.work.saturating_add(work);
        if self.work > EFFORT {
            return Ok(None);
        }

        self.watch.poll()?;
        Ok(self.blocks.spell(word, self.watch)?.placements())
    }
}
