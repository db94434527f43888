//! The faces of a fixed number of new blocks, as annealing changes them.

use super::problem::{NewBlocks, Problem};
use crate::base::random::Generator;
use crate::blocks::masks::{Mask, MaskMatching};
use crate::blocks::set::Letter;

pub struct Painting {
    /// Every face, block after block.
    pub faces: Vec<Letter>,
    /// For each letter, how many of the faces have it.
    pub copies: Vec<usize>,
    /// For each letter, the blocks that can show it, and the kept ones among them.
    masks: Vec<Mask>,
    kept_masks: Vec<Mask>,
    kept_blocks: usize,
    faces_a_block: usize,
    matching: MaskMatching,
    /// The letters matched so far, as a measure of the work done.
    pub work: u64,
}

impl Painting {
    pub fn new(problem: &Problem, faces: Vec<Letter>) -> Painting {
        let mut painting = Painting {
            faces,
            copies: vec![0; problem.demand.len()],
            masks: problem.kept_masks(),
            kept_masks: problem.kept_masks(),
            kept_blocks: problem.kept.block_count,
            faces_a_block: problem.faces,
            matching: MaskMatching::new(),
            work: 0,
        };
        for face in 0..painting.faces.len() {
            let letter = painting.faces[face];
            painting.copies[letter.index()] += 1;
            painting.masks[letter.index()] |= painting.block_of(face);
        }
        painting
    }

    pub fn blocks(&self) -> NewBlocks {
        self.faces
            .chunks(self.faces_a_block)
            .map(<[Letter]>::to_vec)
            .collect()
    }

    fn block_of(&self, face: usize) -> Mask {
        1 << (self.kept_blocks + face / self.faces_a_block)
    }

    /// Whether the block that has this face shows a letter.
    pub fn block_shows(&self, face: usize, letter: Letter) -> bool {
        self.masks[letter.index()] & self.block_of(face) != 0
    }

    /// Puts a letter on a face, and gives the one that was there.
    pub fn paint(&mut self, face: usize, letter: Letter) -> Letter {
        let old = std::mem::replace(&mut self.faces[face], letter);
        let first_face = face - face % self.faces_a_block;
        if !self.faces[first_face..][..self.faces_a_block].contains(&old) {
            self.masks[old.index()] &= !self.block_of(face) | self.kept_masks[old.index()];
        }
        self.masks[letter.index()] |= self.block_of(face);

        self.copies[old.index()] -= 1;
        self.copies[letter.index()] += 1;
        old
    }

    /// How many of a word's letters get no block.
    pub fn unmatched(&mut self, word: &[Letter]) -> u32 {
        self.work += word.len() as u64;
        self.matching
            .unmatched(word.iter().map(|letter| self.masks[letter.index()]))
    }

    /// The first letter of a word that gets no block, and a random face of a new block that the
    /// word leaves free. Nothing, if the word lacks no letter.
    pub fn room_for(
        &mut self,
        word: &[Letter],
        generator: &mut Generator,
    ) -> Option<(Letter, usize)> {
        self.work += word.len() as u64;
        self.matching.clear();
        let mut lacking = None;
        for &letter in word {
            if !self.matching.add(self.masks[letter.index()]) {
                lacking.get_or_insert(letter);
            }
        }

        let is_free = |&face: &usize| self.matching.used() & self.block_of(face) == 0;
        let free: Vec<usize> = (0..self.faces.len()).filter(is_free).collect();
        let letter = lacking.filter(|_| !free.is_empty())?;
        Some((letter, free[generator.index(free.len())]))
    }
}

/// How much worse a change may make things and still be kept: each step up is allowed once in
/// `odds` tries. This is Metropolis's rule, in whole numbers.
pub fn allowed_rise(odds: u64, generator: &mut Generator) -> u32 {
    let mut rise = 0;
    while generator.below(odds) == 0 {
        rise += 1;
    }
    rise
}
