//! Simulated annealing towards blocks that spell every word. The cost is the number of letters left
//! without a block.
//!
//! Only the words that have failed so far are scored. When all of those fit, the whole list is
//! checked, and a few more failures join them. So a dictionary costs little more than its hardest
//! words.

use super::painting::{Painting, allowed_rise};
use super::problem::{Anagrams, NewBlocks, Problem};
use crate::base::error::Result;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::Watch;
use crate::blocks::set::Letter;

/// A change that leaves one more letter unmatched is kept about once in this many tries: a
/// temperature of 0.22.
const UPHILL_ODDS: u64 = 94;
/// How many failing words join the scored ones at a time.
const JOINING_WORDS: usize = 16;
const STEPS_A_POLL: usize = 100;
/// The work of choosing a change, in letters matched.
const STEP_WORK: u64 = 4;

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
        let fillers = problem
            .words
            .iter()
            .flat_map(|word| &word.letters)
            .copied()
            .cycle();
        let mut faces: Vec<Letter> = demanded
            .chain(fillers)
            .take(blocks * problem.faces)
            .collect();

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
