//! A list of words as the searches see it: letters, and what the kept blocks leave to be done.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use crate::base::error::{Result, error};
use crate::base::text;
use crate::base::watch::Watch;
use crate::blocks::masks::{MOST_BLOCKS, Mask, mask};
use crate::blocks::matching::{Matching, Need};
use crate::blocks::set::{BLANK, Block, Blocks, FaceIndex, Letter};
use crate::blocks::spell::characters_by_word;

/// The letters on each new block.
pub type NewBlocks = Vec<Vec<Letter>>;

/// The words of the list that have the same letters.
#[derive(Clone)]
pub struct Anagrams {
    /// Sorted.
    pub letters: Vec<Letter>,
    pub count: usize,
}

impl Anagrams {
    /// Each different letter, with how often it comes.
    pub fn tallies(&self) -> impl Iterator<Item = (Letter, usize)> {
        let runs = self.letters.chunk_by(PartialEq::eq);
        runs.map(|run| (run[0], run.len()))
    }
}

pub struct Problem {
    /// The words that the kept blocks cannot spell, longest first.
    pub words: Vec<Anagrams>,
    pub kept: FaceIndex,
    /// The faces of each new block.
    pub faces: usize,
    /// For each letter, how many new blocks must have it if every word is to be spelled.
    pub demand: Vec<usize>,
    /// For each letter, the face to paint; empty if no word has it.
    face_texts: Vec<String>,
}

impl Problem {
    pub fn new(list: &[String], faces: usize, kept: &Blocks, watch: &dyn Watch) -> Result<Problem> {
        let mut problem = Problem {
            words: Vec::new(),
            kept: kept.index.clone(),
            faces,
            demand: Vec::new(),
            face_texts: Vec::new(),
        };

        let mut words = Vec::new();
        for word in list {
            watch.poll()?;
            if !kept.can_spell(word, watch)? {
                words.push(problem.sorted_letters(&kept.index.folded(word), word)?);
            }
        }
        words.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
        let anagrams = |(count, letters)| Anagrams { letters, count };
        problem.words = words.into_iter().dedup_with_count().map(anagrams).collect();

        let letters = problem.kept.showing.len();
        problem.face_texts.resize(letters, String::new());
        let alphabet = problem.face_texts.iter().filter(|face| !face.is_empty());
        problem.faces = faces.min(alphabet.count()).max(1);
        problem.demand = problem.demand();
        Ok(problem)
    }

    fn sorted_letters(&mut self, folded: &str, word: &str) -> Result<Vec<Letter>> {
        let mut letters = Vec::new();
        for character in characters_by_word(folded)?.concat() {
            if character == BLANK {
                let word = text::excerpt(word);
                return Err(error!("`{word}` needs a face `?`, which would be a blank")
                    .help("leave the question mark out"));
            }

            let letter = self.kept.intern(character);
            self.face_texts
                .resize(self.kept.showing.len(), String::new());
            if self.face_texts[letter.index()].is_empty() {
                self.face_texts[letter.index()] = character.to_owned();
            }
            letters.push(letter);
        }
        letters.sort_unstable();
        Ok(letters)
    }

    fn demand(&self) -> Vec<usize> {
        let mut demand = vec![0; self.kept.showing.len()];
        for (letter, copies) in self.words.iter().flat_map(Anagrams::tallies) {
            // A block may come twice: for the letter, and for a blank.
            let serving: BTreeSet<_> = self.kept.serving(letter).take(2 * copies).collect();
            let lacking = copies.saturating_sub(serving.len());
            demand[letter.index()] = demand[letter.index()].max(lacking);
        }
        demand
    }

    /// Leaves out the words that so many new blocks are too few for, whatever is on them.
    pub fn keep_words_within(&mut self, new_blocks: usize, watch: &dyn Watch) -> Result<()> {
        let mut within = Vec::new();
        for word in &self.words {
            watch.poll()?;
            if self.new_blocks_for(word) <= new_blocks {
                within.push(word.clone());
            }
        }
        self.words = within;
        self.demand = self.demand();
        Ok(())
    }

    /// No fewer new blocks can spell every word: each letter that the kept blocks leave over in a
    /// word needs a block, and each demanded letter a face.
    pub fn lower_bound(&self, watch: &dyn Watch) -> Result<usize> {
        let mut bound = self.demand.iter().sum::<usize>().div_ceil(self.faces);
        for word in &self.words {
            if word.letters.len() > bound {
                watch.poll()?;
                bound = bound.max(self.new_blocks_for(word));
            }
        }
        Ok(bound)
    }

    fn new_blocks_for(&self, word: &Anagrams) -> usize {
        unmatched_letters(&mut Matching::new(&self.kept), word).len()
    }

    /// Whether the searches that use bit masks can take so many new blocks.
    pub fn fits_masks(&self, new_blocks: usize) -> bool {
        self.kept.block_count + new_blocks <= MOST_BLOCKS
    }

    pub fn letters(&self) -> impl Iterator<Item = Letter> + use<> {
        (0..self.demand.len()).map(Letter::at)
    }

    /// Whether some word has this letter.
    pub fn is_wanted(&self, letter: Letter) -> bool {
        !self.face_texts[letter.index()].is_empty()
    }

    /// For each letter, the kept blocks that can show it.
    pub fn kept_masks(&self) -> Vec<Mask> {
        self.letters()
            .map(|letter| mask(self.kept.serving(letter)))
            .collect()
    }

    /// The blocks as text. Faces that the search left free get the list's commonest letters, which
    /// spell more besides.
    pub fn painted(&self, new_blocks: NewBlocks) -> Vec<Block> {
        let mut uses = vec![0usize; self.face_texts.len()];
        for letter in self.words.iter().flat_map(|word| &word.letters) {
            uses[letter.index()] += 1;
        }
        let wanted = self.letters().filter(|&letter| self.is_wanted(letter));
        let commonest = wanted.sorted_by_key(|letter| Reverse(uses[letter.index()]));
        let mut fillers = commonest.cycle();

        let text_of = |letter: Letter| &self.face_texts[letter.index()];
        let mut blocks = Vec::new();
        for letters in new_blocks {
            let mut faces: BTreeSet<&String> = letters.into_iter().map(text_of).collect();
            while faces.len() < self.faces {
                faces.extend(fillers.next().map(text_of));
            }
            blocks.push(faces.into_iter().cloned().collect());
        }
        blocks.sort();
        blocks
    }
}

/// Matches as many of a word's letters as can be, and gives the rest.
pub fn unmatched_letters(matching: &mut Matching, word: &Anagrams) -> Vec<Letter> {
    let mut unmatched = Vec::new();
    for (start, &letter) in word.letters.iter().enumerate() {
        let has_just_failed = unmatched.last() == Some(&letter);
        if has_just_failed || matching.add(Need::single(letter, start), |_| {}).is_err() {
            unmatched.push(letter);
        }
    }
    unmatched
}
