//! Simulated annealing over the faces of new blocks, to spell every word or the most words.

use itertools::Itertools;

use super::problem::{Anagrams, NewBlocks, Problem};
use crate::base::error::Result;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::Watch;
use crate::blocks::masks::{Mask, MaskMatching};
use crate::blocks::set::Letter;

/// A change that leaves one more letter unmatched is kept about once in this many tries: a
/// temperature of 0.22.
const UPHILL_ODDS: u64 = 94;
/// How many failing words join the scored ones at a time.
const JOINING_WORDS: usize = 16;
const STEPS_A_POLL: usize = 100;
/// The work of choosing a change, in letters matched.
const STEP_WORK: u64 = 4;

/// Anneals towards blocks that spell every word. The cost is the number of letters left without a
/// block.
///
/// Only the words that have failed so far are scored. When all of those fit, the whole list is
/// checked, and a few more failures join them. So a dictionary costs little more than its hardest
/// words.
pub struct Annealer<'a> {
    problem: &'a Problem,
    painting: Painting,
    /// The words being scored, each with its cost.
    scored: Vec<(&'a [Letter], u32)>,
    /// For each letter, the scored words that have it.
    words_with: Vec<Vec<usize>>,
    cost: u32,
    /// The words that a change touches, with their new costs. It is here to save allocating it.
    rescored: Vec<(usize, u32)>,
    generator: Generator,
}

impl<'a> Annealer<'a> {
    /// `blocks` is at least the problem's lower bound, and not zero.
    pub fn new(problem: &'a Problem, blocks: usize) -> Annealer<'a> {
        let demanded = (problem.letters())
            .flat_map(|letter| std::iter::repeat_n(letter, problem.demand[letter.index()]));
        let letters = problem.words.iter().flat_map(|word| &word.letters);
        let faces = demanded.chain(letters.copied().cycle());
        let mut faces = faces.take(blocks * problem.faces).collect_vec();

        let mut generator = Generator::new(FIXED_SEED);
        for place in 1..faces.len() {
            faces.swap(place, generator.index(place + 1));
        }

        Annealer {
            problem,
            painting: Painting::new(problem, faces),
            scored: Vec::new(),
            words_with: vec![Vec::new(); problem.demand.len()],
            cost: 0,
            rescored: Vec::new(),
            generator,
        }
    }

    /// Searches until about `effort` more letters have been matched.
    pub fn run(&mut self, effort: u64, watch: &dyn Watch) -> Result<Option<NewBlocks>> {
        let end = self.painting.work + effort;
        while self.painting.work < end {
            watch.poll()?;
            for _ in 0..STEPS_A_POLL {
                if self.cost == 0 {
                    self.score_more_words();
                }
                if self.cost == 0 {
                    return Ok(Some(self.painting.blocks()));
                }
                self.step();
            }
        }
        Ok(None)
    }

    /// Starts scoring some words that do not fit, if there are any.
    fn score_more_words(&mut self) {
        let enough = self.scored.len() + JOINING_WORDS;
        for word in &self.problem.words {
            let cost = self.painting.unmatched(&word.letters);
            if cost > 0 {
                self.score(word, cost);
            }
            if self.scored.len() == enough {
                break;
            }
        }
    }

    fn score(&mut self, word: &'a Anagrams, cost: u32) {
        for (letter, _) in word.tallies() {
            self.words_with[letter.index()].push(self.scored.len());
        }
        self.scored.push((&word.letters, cost));
        self.cost += cost;
    }

    /// Tries one change: a face whose letter can be spared takes another, or two faces swap.
    fn step(&mut self) {
        self.painting.work += STEP_WORK;
        let face = self.generator.index(self.painting.faces.len());
        let other_face = self.generator.index(self.painting.faces.len());

        let letter = self.painting.faces[face].index();
        let can_be_spared = self.painting.copies[letter] > self.problem.demand[letter];
        if can_be_spared && self.generator.below(2) == 0 {
            self.try_repainting(face);
        } else {
            self.try_swapping(face, other_face);
        }
    }

    fn try_repainting(&mut self, face: usize) {
        let (word, _) = self.scored[self.generator.index(self.scored.len())];
        let new = word[self.generator.index(word.len())];
        if self.painting.block_shows(face, new) {
            return;
        }

        let old = self.painting.paint(face, new);
        if !self.accepts(old, new) {
            self.painting.paint(face, old);
        }
    }

    fn try_swapping(&mut self, face: usize, other_face: usize) {
        let new = self.painting.faces[other_face];
        if self.painting.block_shows(face, new) {
            return;
        }

        let old = self.painting.paint(face, new);
        self.painting.paint(other_face, old);
        if !self.accepts(old, new) {
            self.painting.paint(other_face, new);
            self.painting.paint(face, old);
        }
    }

    /// Rescores the words with either letter, giving up as soon as the cost must have risen by more
    /// than luck allows.
    fn accepts(&mut self, first: Letter, second: Letter) -> bool {
        let allowed = self.cost + allowed_rise(UPHILL_ODDS, &mut self.generator);

        let lacks_first = |&&word: &&usize| self.scored[word].0.binary_search(&first).is_err();
        let others = self.words_with[second.index()].iter().filter(lacks_first);
        let touched = self.words_with[first.index()].iter().chain(others);
        self.rescored.clear();
        self.rescored
            .extend(touched.map(|&word| (word, self.scored[word].1)));

        let mut cost = self.cost - self.rescored.iter().map(|(_, cost)| cost).sum::<u32>();
        for (word, word_cost) in &mut self.rescored {
            *word_cost = self.painting.unmatched(self.scored[*word].0);
            cost += *word_cost;
            if cost > allowed {
                return false;
            }
        }

        for &(word, word_cost) in &self.rescored {
            self.scored[word].1 = word_cost;
        }
        self.cost = cost;
        true
    }
}

/// A change that leaves one more word out is kept about once in this many tries.
const WORD_UPHILL_ODDS: u64 = 12;
/// The search ends after matching this many letters, or after this many changes for each face.
const EFFORT: u64 = 150_000_000;
const STEPS_A_FACE: usize = 4_000;

/// The best blocks met on a walk from `start`, and how many words they leave out.
pub fn improve(
    problem: &Problem,
    start: &NewBlocks,
    watch: &dyn Watch,
) -> Result<(NewBlocks, usize)> {
    let mut walk = WordAnnealer::new(problem, start);
    let mut best = walk.painting.blocks();
    let mut least_cost = walk.cost;

    for _ in 0..STEPS_A_FACE * walk.painting.faces.len() {
        if least_cost == 0 || walk.painting.work > EFFORT {
            break;
        }
        watch.poll()?;
        walk.step();
        if walk.cost < least_cost {
            best = walk.painting.blocks();
            least_cost = walk.cost;
        }
    }
    Ok((best, least_cost))
}

/// Anneals towards blocks that spell the most words. The cost is the number left out.
///
/// One face seldom gains a word, so most changes paint all that some left-out word lacks.
struct WordAnnealer<'a> {
    problem: &'a Problem,
    painting: Painting,
    /// For each word, whether it is spelled.
    spelled: Vec<bool>,
    /// For each letter, the words that have it.
    words_with: Vec<Vec<usize>>,
    cost: usize,
    generator: Generator,
}

/// Faces that have been painted, each with the letter that it had, in order.
type UndoLog = Vec<(usize, Letter)>;

impl<'a> WordAnnealer<'a> {
    /// The problem has at least one word.
    fn new(problem: &'a Problem, start: &NewBlocks) -> WordAnnealer<'a> {
        let filler = problem.words[0].letters[0];
        let mut faces = Vec::new();
        for block in start {
            faces.extend(block);
            faces.extend(std::iter::repeat_n(filler, problem.faces - block.len()));
        }

        let mut walk = WordAnnealer {
            problem,
            painting: Painting::new(problem, faces),
            spelled: Vec::new(),
            words_with: vec![Vec::new(); problem.demand.len()],
            cost: 0,
            generator: Generator::new(FIXED_SEED),
        };
        for (place, word) in problem.words.iter().enumerate() {
            let is_spelled = walk.painting.unmatched(&word.letters) == 0;
            walk.spelled.push(is_spelled);
            if !is_spelled {
                walk.cost += word.count;
            }
            for (letter, _) in word.tallies() {
                walk.words_with[letter.index()].push(place);
            }
        }
        walk
    }

    fn step(&mut self) {
        let changes = if self.generator.below(3) == 0 {
            self.swap_two_faces()
        } else {
            self.make_room_for_a_word()
        };

        if !self.accepts(&changes) {
            for &(face, letter) in changes.iter().rev() {
                self.painting.paint(face, letter);
            }
        }
    }

    fn swap_two_faces(&mut self) -> UndoLog {
        let face = self.generator.index(self.painting.faces.len());
        let other_face = self.generator.index(self.painting.faces.len());
        let old = self.painting.paint(face, self.painting.faces[other_face]);
        let other_old = self.painting.paint(other_face, old);
        vec![(face, old), (other_face, other_old)]
    }

    /// Paints what a random word lacks on blocks that it does not use. Some word is left out.
    fn make_room_for_a_word(&mut self) -> UndoLog {
        let chosen = loop {
            self.painting.work += 1;
            let word = self.generator.index(self.spelled.len());
            if !self.spelled[word] {
                break word;
            }
        };

        let letters = &self.problem.words[chosen].letters;
        let mut changes = Vec::new();
        while let Some((letter, face)) = self.painting.room_for(letters, &mut self.generator) {
            changes.push((face, self.painting.paint(face, letter)));
        }
        changes
    }

    /// Rescores the words that the changes could affect: those left out that have a new letter, and
    /// then those spelled that have an old one, until the cost has risen more than luck allows.
    fn accepts(&mut self, changes: &UndoLog) -> bool {
        let allowed = self.cost + allowed_rise(WORD_UPHILL_ODDS, &mut self.generator) as usize;
        let new_letters = changes.iter().map(|&(face, _)| self.painting.faces[face]);
        let may_be_gained = self.words_with_any(new_letters, false);
        let old_letters = changes.iter().map(|&(_, letter)| letter);
        let may_be_lost = self.words_with_any(old_letters, true);

        let mut cost = self.cost;
        let mut switched = Vec::new();
        for place in may_be_gained.into_iter().chain(may_be_lost) {
            let word = &self.problem.words[place];
            let is_spelled = self.painting.unmatched(&word.letters) == 0;
            if is_spelled == self.spelled[place] {
                continue;
            }

            switched.push(place);
            if is_spelled {
                cost -= word.count;
            } else {
                cost += word.count;
            }
            if cost > allowed {
                return false;
            }
        }

        for place in switched {
            self.spelled[place] = !self.spelled[place];
        }
        self.cost = cost;
        true
    }

    fn words_with_any(&self, letters: impl Iterator<Item = Letter>, spelled: bool) -> Vec<usize> {
        let words = letters.flat_map(|letter| &self.words_with[letter.index()]);
        let words = words.copied().filter(|&word| self.spelled[word] == spelled);
        // Each letter's words are in order already, which the stable sort makes use of.
        words.sorted().dedup().collect()
    }
}

/// The faces of a fixed number of new blocks, as annealing changes them.
struct Painting {
    /// Every face, block after block.
    faces: Vec<Letter>,
    /// For each letter, how many of the faces have it.
    copies: Vec<usize>,
    /// For each letter, the blocks that can show it, and the kept ones among them.
    masks: Vec<Mask>,
    kept_masks: Vec<Mask>,
    kept_blocks: usize,
    faces_a_block: usize,
    matching: MaskMatching,
    /// The letters matched so far, as a measure of the work done.
    work: u64,
}

impl Painting {
    fn new(problem: &Problem, faces: Vec<Letter>) -> Painting {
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

    fn blocks(&self) -> NewBlocks {
        let blocks = self.faces.chunks(self.faces_a_block);
        blocks.map(<[Letter]>::to_vec).collect()
    }

    fn block_of(&self, face: usize) -> Mask {
        1 << (self.kept_blocks + face / self.faces_a_block)
    }

    /// Whether the block that has this face shows a letter.
    fn block_shows(&self, face: usize, letter: Letter) -> bool {
        self.masks[letter.index()] & self.block_of(face) != 0
    }

    /// Puts a letter on a face, and gives the one that was there.
    fn paint(&mut self, face: usize, letter: Letter) -> Letter {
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
    fn unmatched(&mut self, word: &[Letter]) -> u32 {
        self.work += word.len() as u64;
        self.matching
            .unmatched(word.iter().map(|letter| self.masks[letter.index()]))
    }

    /// The first letter of a word that gets no block, and a random face of a new block that the
    /// word leaves free. Nothing, if the word lacks no letter.
    fn room_for(&mut self, word: &[Letter], generator: &mut Generator) -> Option<(Letter, usize)> {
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
fn allowed_rise(odds: u64, generator: &mut Generator) -> u32 {
    let mut rise = 0;
    while generator.below(odds) == 0 {
        rise += 1;
    }
    rise
}
