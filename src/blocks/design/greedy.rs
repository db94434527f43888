//! A design that works at any size: give each word what it lacks.

use super::problem::{Anagrams, NewBlocks, Problem, unmatched_letters};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::blocks::matching::Matching;
use crate::blocks::set::{BlockId, FaceIndex, Letter, check_size};

/// Blocks that spell every word, starting from so many empty ones and adding more as needed.
pub fn spell_all(problem: &Problem, blocks: usize, watch: &dyn Watch) -> Result<NewBlocks> {
    let mut draft = Draft::new(problem, blocks);
    for word in &problem.words {
        watch.poll()?;
        let additions = draft.additions_for(word);
        draft.paint(additions);
        check_size(draft.index.block_count, 0)?;
    }
    Ok(draft.blocks)
}

/// Just so many blocks, which spell each word that there is room for, shortest first. Also gives
/// the number of words that they leave out.
pub fn spell_some(
    problem: &Problem,
    blocks: usize,
    watch: &dyn Watch,
) -> Result<(NewBlocks, usize)> {
    let mut draft = Draft::new(problem, blocks);
    let mut left_out = 0;
    for word in problem.words.iter().rev() {
        watch.poll()?;
        let additions = draft.additions_for(word);
        if additions.iter().all(|&(_, block)| block < blocks) {
            draft.paint(additions);
        } else {
            left_out += word.count;
        }
    }
    Ok((draft.blocks, left_out))
}

struct Draft<'a> {
    problem: &'a Problem,
    blocks: NewBlocks,
    /// Of the kept blocks and the new.
    index: FaceIndex,
}

impl<'a> Draft<'a> {
    fn new(problem: &'a Problem, blocks: usize) -> Draft<'a> {
        let mut index = problem.kept.clone();
        index.block_count += blocks;
        Draft {
            problem,
            blocks: vec![Vec::new(); blocks],
            index,
        }
    }

    fn id(&self, new_block: usize) -> BlockId {
        BlockId::at(self.problem.kept.block_count + new_block)
    }

    /// Each letter that a word lacks, with the emptiest new block that the word is not using. When
    /// those run out, the blocks are ones that are not there yet.
    fn additions_for(&self, word: &Anagrams) -> Vec<(Letter, usize)> {
        let mut matching = Matching::new(&self.index);
        let lacking = unmatched_letters(&mut matching, word);
        if lacking.is_empty() {
            return Vec::new();
        }

        let mut open: Vec<usize> = (0..self.blocks.len())
            .filter(|&block| !matching.is_used(self.id(block)))
            .filter(|&block| self.blocks[block].len() < self.problem.faces)
            .collect();
        open.sort_by_key(|&block| self.blocks[block].len());
        let blocks = open.into_iter().chain(self.blocks.len()..);
        lacking.into_iter().zip(blocks).collect()
    }

    fn paint(&mut self, additions: Vec<(Letter, usize)>) {
        for (letter, block) in additions {
            if block == self.blocks.len() {
                self.blocks.push(Vec::new());
                self.index.block_count += 1;
            }
            self.blocks[block].push(letter);
            let id = self.id(block);
            self.index.showing[letter.index()].push(id);
        }
    }
}
