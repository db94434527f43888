//! Checks any rule against its model, with or without a hold slot.
//!
//! This is the subset construction, made lazily. It keeps the set of situations that could explain
//! the pieces so far. Each set is numbered and each move between sets remembered, so a long
//! recording costs one lookup a piece.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::checker::{Checker, Rejection, VerifyOptions};
use super::findings::{Impossibility, Outlook, Shortlist};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::check::allowance::{Allowance, unless_too_large};
use crate::odds::chain::{Chain, StateId};
use crate::randomizer::{Class, Partition, Rule, too_large};

/// The most situations and moves that are remembered before starting afresh.
const MEMORY: usize = 1 << 20;
/// A move that has not been worked out.
const UNKNOWN: u32 = u32::MAX;
/// The number of the set in which a game starts.
const START: usize = 0;

/// The randomizer's state, and what the hold slot has in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Situation {
    state: StateId,
    held: Option<Class>,
}

pub struct ModelChecker<'a> {
    rule: &'a dyn Rule,
    partition: &'a Partition,
    chain: Chain<'a>,
    options: VerifyOptions,
    /// The sets met so far, each sorted.
    sets: IndexSet<Vec<Situation>, FxBuildHasher>,
    /// For each set and class, the number of the set that follows.
    moves: Vec<u32>,
    /// The situations and moves held, apart from the start's.
    remembered: usize,
    present: usize,
    allowance: Allowance,
    /// The pieces followed, in all games.
    followed: u64,
    /// Whether the states became too many. Then any piece passes.
    has_given_up: bool,
}

impl<'a> ModelChecker<'a> {
    /// `chain` is the rule's, over `partition`. A recording from anywhere is refused if it could
    /// start in more than `most_starts` states.
    pub fn new(
        rule: &'a dyn Rule,
        partition: &'a Partition,
        chain: Chain<'a>,
        options: VerifyOptions,
        most_starts: usize,
    ) -> Result<ModelChecker<'a>> {
        let mut checker = ModelChecker {
            rule,
            partition,
            chain,
            options,
            sets: IndexSet::default(),
            moves: Vec::new(),
            remembered: 0,
            present: START,
            allowance: Allowance::new(),
            followed: 0,
            has_given_up: false,
        };

        let starts = checker.starts(most_starts)?;
        checker.number(starts);
        Ok(checker)
    }

    /// The situations in which a recording can begin.
    fn starts(&mut self, most_states: usize) -> Result<Vec<Situation>> {
        let new_game = Situation {
            state: StateId::START,
            held: None,
        };
        if !self.options.anywhere {
            return Ok(vec![new_game]);
        }

        let mut reached = IndexSet::<Situation, FxBuildHasher>::from_iter([new_game]);
        let mut visited = 0;
        while let Some(&situation) = reached.get_index(visited) {
            if situation.state.index() > most_states || reached.len() > limits::MODEL_STATES {
                return Err(too_large());
            }
            self.placements(situation, |_, next| _ = reached.insert(next))?;
            visited += 1;
        }
        Ok(reached.into_iter().collect())
    }

    /// Calls `reach` with each class that can be placed next, and the situation that then follows.
    fn placements(
        &mut self,
        from: Situation,
        mut reach: impl FnMut(Class, Situation),
    ) -> Result<()> {
        let situation = |state, held| Situation { state, held };

        for dealt in &self.chain.row(from.state)?.edges {
            reach(dealt.class, situation(dealt.to, from.held));

            if let Some(held) = from.held {
                reach(held, situation(dealt.to, Some(dealt.class)));
            } else if self.options.hold {
                // Filling the empty slot brings the piece after.
                for after in &self.chain.row(dealt.to)?.edges {
                    reach(after.class, situation(after.to, Some(dealt.class)));
                }
            }
        }
        Ok(())
    }

    /// As [`placements`](Self::placements), from every situation of the present set.
    fn present_placements(&mut self, mut reach: impl FnMut(Class, Situation)) -> Result<()> {
        let size = self.sets[self.present].len();
        self.chain.work.poll()?;
        self.allowance.spend(size)?;

        for index in 0..size {
            self.placements(self.sets[self.present][index], &mut reach)?;
        }
        Ok(())
    }

    fn number(&mut self, mut set: Vec<Situation>) -> usize {
        set.sort_unstable();
        set.dedup();
        set.shrink_to_fit();

        let classes = self.partition.count();
        let size = set.len() + classes;
        let (number, is_new) = self.sets.insert_full(set);
        if is_new && number != START {
            self.remembered += size;
        }
        self.moves.resize(self.sets.len() * classes, UNKNOWN);
        number
    }

    fn move_index(&self, class: Class) -> usize {
        self.present * self.partition.count() + class.index()
    }

    /// Works out the set that follows when a piece of this class is placed, if one can be.
    #[cold]
    fn learn_move(&mut self, placed: Class) -> Result<Option<usize>> {
        self.make_room()?;

        let mut following = Vec::new();
        self.present_placements(|class, next| {
            if class == placed {
                following.push(next);
            }
        })?;
        if following.is_empty() {
            return Ok(None);
        }

        let next = self.number(following);
        let index = self.move_index(placed);
        self.moves[index] = next as u32;
        Ok(Some(next))
    }

    /// Forgets all but the start and the present set, if too much is remembered.
    fn make_room(&mut self) -> Result<()> {
        // A chain that is crowded from listing the starts would only fill up again.
        let forgets_states = self.chain.is_crowded() && !self.options.anywhere;
        if self.remembered <= MEMORY && !forgets_states {
            return Ok(());
        }

        let mut start = self.sets[START].clone();
        let mut present = self.sets[self.present].clone();
        if forgets_states {
            self.allowance.spend_on_forgetting()?;
            let kept = start.iter_mut().chain(&mut present);
            self.chain
                .forget(kept.map(|situation| &mut situation.state));
        }

        self.sets.clear();
        self.moves.clear();
        self.remembered = 0;
        self.number(start);
        self.present = self.number(present);
        Ok(())
    }

    /// The items that could be placed next.
    fn possible(&mut self) -> Result<Shortlist> {
        let mut is_possible = vec![false; self.partition.count()];
        self.present_placements(|class, _| is_possible[class.index()] = true)?;

        let items = self.rule.names().items();
        Ok(items
            .filter(|&item| is_possible[self.partition.class(item).index()])
            .collect())
    }

    fn why_not(&mut self, piece: Item) -> Result<Impossibility> {
        let possible = self.possible()?;
        Ok(if self.options.hold {
            Impossibility::CannotBePlaced { piece, possible }
        } else {
            Impossibility::CannotCome { piece, possible }
        })
    }

    fn follow(&mut self, pieces: &[Item]) -> Result<Option<Rejection>> {
        self.allowance.earn(pieces.len());

        for (index, &piece) in pieces.iter().enumerate() {
            let class = self.partition.class(piece);
            let known = self.moves[self.move_index(class)];

            if known != UNKNOWN {
                self.present = known as usize;
            } else if let Some(next) = self.learn_move(class)? {
                self.present = next;
            } else {
                let cause = self.why_not(piece)?;
                return Ok(Some(Rejection { index, cause }));
            }
            self.followed += 1;
        }
        Ok(None)
    }

    /// Does some work, unless the states are or become too many for it.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.has_given_up {
            return Ok(None);
        }

        let outcome = unless_too_large(work(self))?;
        self.has_given_up = outcome.is_none();
        Ok(outcome)
    }
}

impl Checker for ModelChecker<'_> {
    fn check(&mut self, pieces: &[Item]) -> Result<Option<Rejection>> {
        Ok(self.attempt(|checker| checker.follow(pieces))?.flatten())
    }

    fn gave_up_after(&self) -> Option<u64> {
        self.has_given_up.then_some(self.followed)
    }

    fn restart(&mut self) {
        self.present = START;
        self.allowance.earn_start(self.sets[START].len());
    }

    fn outlook(&mut self) -> Result<Outlook> {
        let possible = self.attempt(Self::possible)?;
        Ok(possible.map_or(Outlook::Anything, Outlook::OneOf))
    }
}
