//! The exact search for small designs, as a question for a SAT solver.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::problem::{Anagrams, NewBlocks, Problem};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::blocks::masks::Mask;
use crate::blocks::set::Letter;

/// Words are given to the solver, longest first, until they take about this many clauses.
const MOST_CLAUSES: usize = 150_000;
/// The solver stops after learning this many clauses.
const MOST_CONFLICTS: u32 = 25_000;

pub enum Proof {
    Found(NewBlocks),
    Impossible,
    Unsettled,
}

/// Whether so many new blocks can spell all but `left_out` of the words. With none left out,
/// `blocks` is at least the problem's lower bound.
pub fn solve(
    problem: &Problem,
    blocks: usize,
    left_out: usize,
    watch: &dyn Watch,
) -> Result<Proof> {
    let words = affordable_words(problem, blocks, left_out);
    if words.is_empty() {
        return Ok(Proof::Unsettled);
    }

    let mut encoding = DesignFormula::new(problem, blocks, watch);
    if left_out == 0 {
        encoding.require_all(words);
    } else {
        encoding.require_all_but(left_out, words);
    }

    let answer = encoding.formula.0.solve_limited(&[]);
    watch.poll()?;
    // If only some of the words were tried, only a no counts.
    Ok(if answer == lbool::FALSE {
        Proof::Impossible
    } else if answer == lbool::TRUE && words.len() == problem.words.len() {
        Proof::Found(encoding.solution())
    } else {
        Proof::Unsettled
    })
}

fn affordable_words(problem: &Problem, blocks: usize, left_out: usize) -> &[Anagrams] {
    let all_blocks = problem.kept.block_count + blocks;
    let mut clauses = 2 * blocks * problem.demand.len() * problem.faces;
    for (place, word) in problem.words.iter().enumerate() {
        let for_counting = left_out.saturating_mul(2 * word.count).min(MOST_CLAUSES);
        clauses += 4 * word.letters.len() * all_blocks + for_counting;
        if clauses > MOST_CLAUSES {
            return &problem.words[..place];
        }
    }
    &problem.words
}

struct DesignFormula<'a> {
    problem: &'a Problem,
    formula: Cnf<'a>,
    /// For each new block and each letter, whether the one shows the other.
    shows: Vec<Vec<Lit>>,
    kept_masks: Vec<Mask>,
}

/// What is known of a word beforehand.
#[derive(Clone, Copy)]
enum Requirement {
    Spelled,
    /// It is spelled by the first new blocks in order. They are interchangeable, so one word may as
    /// well be.
    SpelledInOrder,
    SpelledUnless(Lit),
}

impl<'a> DesignFormula<'a> {
    fn new(problem: &'a Problem, blocks: usize, watch: &'a dyn Watch) -> DesignFormula<'a> {
        let budget = Budget {
            conflicts: 0,
            watch,
        };
        let mut formula = Cnf(Solver::new(SolverOpts::default(), budget));
        let shows: Vec<Vec<Lit>> = (0..blocks)
            .map(|_| formula.variables(problem.demand.len()))
            .collect();
        for block in &shows {
            formula.at_most(problem.faces, block);
        }
        DesignFormula {
            problem,
            formula,
            shows,
            kept_masks: problem.kept_masks(),
        }
    }

    fn require_all(&mut self, words: &[Anagrams]) {
        // The words imply this, but a solver is slow to count: the other letters' demands leave
        // only so many faces for each.
        let blocks = self.shows.len();
        let spare_faces = blocks * self.problem.faces - self.problem.demand.iter().sum::<usize>();
        for (letter, &demand) in self.problem.demand.iter().enumerate() {
            if demand > 0 {
                let showing: Vec<Lit> = self.shows.iter().map(|block| block[letter]).collect();
                self.formula
                    .at_most((demand + spare_faces).min(blocks), &showing);
            }
        }

        for (place, word) in words.iter().enumerate() {
            if place == 0 && self.problem.kept.block_count == 0 {
                self.require(word, Requirement::SpelledInOrder);
            } else {
                self.require(word, Requirement::Spelled);
            }
        }
    }

    fn require_all_but(&mut self, left_out: usize, words: &[Anagrams]) {
        let omissions = self.formula.variables(words.len());
        let mut counted = Vec::new();
        for (word, &is_left_out) in words.iter().zip(&omissions) {
            self.require(word, Requirement::SpelledUnless(is_left_out));
            counted.extend(std::iter::repeat_n(is_left_out, word.count));
        }
        self.formula.at_most(left_out, &counted);
    }

    /// Each letter takes a block that shows it, and no block is taken twice.
    fn require(&mut self, word: &Anagrams, requirement: Requirement) {
        let kept = self.problem.kept.block_count;
        let all_blocks = kept + self.shows.len();
        let takes: Vec<Vec<Lit>> = (word.letters.iter())
            .map(|_| self.formula.variables(all_blocks))
            .collect();

        for (place, (&letter, choices)) in word.letters.iter().zip(&takes).enumerate() {
            let mut some_block = choices.clone();
            if let Requirement::SpelledUnless(is_left_out) = requirement {
                some_block.push(is_left_out);
            }
            self.formula.require(some_block);
            self.require_showing(letter, choices);
            if let Requirement::SpelledInOrder = requirement {
                self.formula.require([choices[place]]);
            }
        }

        for block in 0..all_blocks {
            let takers: Vec<Lit> = takes.iter().map(|choices| choices[block]).collect();
            self.formula.at_most(1, &takers);
        }
    }

    /// A letter takes only a block that shows it.
    fn require_showing(&mut self, letter: Letter, choices: &[Lit]) {
        let (kept, new) = choices.split_at(self.problem.kept.block_count);
        for (block, &takes) in kept.iter().enumerate() {
            if self.kept_masks[letter.index()] >> block & 1 == 0 {
                self.formula.require([!takes]);
            }
        }
        for (&takes, shows) in new.iter().zip(&self.shows) {
            self.formula.require([!takes, shows[letter.index()]]);
        }
    }

    fn solution(&self) -> NewBlocks {
        let letters_on = |shows: &Vec<Lit>| {
            (self.problem.letters())
                .filter(|&letter| self.problem.is_wanted(letter))
                .filter(|letter| self.formula.0.value_lit(shows[letter.index()]) == lbool::TRUE)
                .collect()
        };
        self.shows.iter().map(letters_on).collect()
    }
}

/// A formula in conjunctive normal form, in its solver.
struct Cnf<'a>(Solver<Budget<'a>>);

impl Cnf<'_> {
    fn variables(&mut self, count: usize) -> Vec<Lit> {
        let positive = true;
        (0..count)
            .map(|_| Lit::new(self.0.new_var_default(), positive))
            .collect()
    }

    fn require(&mut self, any_of: impl IntoIterator<Item = Lit>) {
        self.0.add_clause_reuse(&mut any_of.into_iter().collect());
    }

    /// Sinz's sequential counter: `reached[k]` must hold if more than `k` of the literals so far
    /// do. `most` is not zero.
    fn at_most(&mut self, most: usize, literals: &[Lit]) {
        let mut reached: Vec<Lit> = Vec::new();
        for &literal in literals {
            let next = self.variables((reached.len() + 1).min(most));
            self.require([!literal, next[0]]);
            for (count, &before) in reached.iter().enumerate() {
                self.require([!before, next[count]]);
                let one_more = next.get(count + 1).copied();
                self.require([!before, !literal].into_iter().chain(one_more));
            }
            reached = next;
        }
    }
}

/// Stops the solver after enough work, or when the user asks.
struct Budget<'a> {
    conflicts: u32,
    watch: &'a dyn Watch,
}

impl Callbacks for Budget<'_> {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            self.conflicts += 1;
        }
    }

    fn stop(&self) -> bool {
        self.conflicts > MOST_CONFLICTS || self.watch.poll().is_err()
    }
}
