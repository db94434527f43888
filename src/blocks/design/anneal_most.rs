//! Simulated annealing towards blocks that spell the most words. The cost is the number left out.
//!
//! One face seldom gains a word, so most changes paint all that some left-out word lacks.

use super::painting::{Painting, allowed_rise};
use super::problem::{NewBlocks, Problem};
use crate::base::error::Result;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::Watch;
use crate::blocks::set::Letter;

/// A change that leaves one more word out is kept about once in this many tries.
const UPHILL_ODDS: u64 = 12;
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
        let allowed = self.cost + allowed_rise(UPHILL_ODDS, &mut self.generator) as usize;
        let new_letters = changes.iter().map(|&(face, _)| self.painting.faces[face]);
        let may_be_gained = self.words_with_any(new_letters, |is_spelled| !is_spelled);
        let old_letters = changes.iter().map(|&(_, letter)| letter);
        let may_be_lost = self.words_with_any(old_letters, |is_spelled| is_spelled);

        let mut cost = self.cost;
        let mut switched = Vec::new();
        for place in may_be_gained.into_iter().chain(may_be_lost) {
            let word = &self.problem.words[place];
            let is_spelled = self.painting.unmatched(&word.letters) == 0;
            if is_spelled == self.spelled[place] {
                continue;
            }

            switched.push(place);
            cost = if is_spelled {
                cost - word.count
            } else {
                cost + word.count
            };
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

    fn words_with_any(
        &self,
        letters: impl Iterator<Item = Letter>,
        wanted: impl Fn(bool) -> bool,
    ) -> Vec<usize> {
        let mut words: Vec<usize> = letters
            .flat_map(|letter| &self.words_with[letter.index()])
            .copied()
            .filter(|&word| wanted(self.spelled[word]))
            .collect();
        // Each letter's words are in order already, which the stable sort makes use of.
        words.sort();
        words.dedup();
        words
    }
}
