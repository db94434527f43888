//! Checks any rule against its model, with or without a hold slot.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::findings::{Impossibility, Outlook, Shortlist};
use super::{Checker, Rejection, VerifyOptions};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::{Item, Names};
use crate::base::work::unless_too_large;
use crate::check::automaton::{Automaton, Start, Stepper, Subset};
use crate::odds::chain::{Chain, StateId};
use crate::randomizer::{Class, too_large};

/// The randomizer's state, and what is in the hold slot.
type Situation = (StateId, Option<Class>);

/// The moves of a player who places the pieces. A possible piece gets the chance 1.
struct Placements {
    has_hold: bool,
}

impl Placements {
    /// Calls `reach` with each class that can be placed next, and the situation that then follows.
    fn each(
        &self,
        (state, held): Situation,
        chain: &mut Chain,
        mut reach: impl FnMut(Class, Situation),
    ) -> Result<()> {
        for dealt in &chain.row(state)?.edges {
            reach(dealt.class, (dealt.to, held));

            if let Some(held) = held {
                reach(held, (dealt.to, Some(dealt.class)));
            } else if self.has_hold {
                // Filling the empty slot brings the next piece.
                for after in &chain.row(dealt.to)?.edges {
                    reach(after.class, (after.to, Some(dealt.class)));
                }
            }
        }
        Ok(())
    }

    /// Every situation that a game can reach. Fails if they have more than `most_states` states.
    fn reachable(&self, chain: &mut Chain, most_states: usize) -> Result<Subset<Option<Class>>> {
        let mut reached = IndexSet::<Situation, FxBuildHasher>::from_iter([(StateId::START, None)]);
        let mut visited = 0;
        while let Some(&situation) = reached.get_index(visited) {
            if situation.0.index() > most_states || reached.len() > limits::MODEL_STATES {
                return Err(too_large());
            }
            self.each(situation, chain, |_, next| _ = reached.insert(next))?;
            visited += 1;
        }

        reached.sort_unstable();
        Ok(reached.into_iter().collect())
    }
}

impl Stepper for Placements {
    type Tag = Option<Class>;

    const CAPACITY: usize = 1 << 20;

    fn step(
        &mut self,
        from: &[Situation],
        placed: Class,
        chain: &mut Chain,
    ) -> Result<Option<(Subset<Option<Class>>, f64)>> {
        let mut following = Vec::new();
        for &situation in from {
            self.each(situation, chain, |class, next| {
                if class == placed {
                    following.push(next);
                }
            })?;
        }

        following.sort_unstable();
        following.dedup();
        Ok((!following.is_empty()).then(|| (following.into(), 1.0)))
    }

    fn forecast(&self, from: &[Situation], chain: &mut Chain, chances: &mut [f64]) -> Result<()> {
        for &situation in from {
            self.each(situation, chain, |class, _| chances[class.index()] = 1.0)?;
        }
        Ok(())
    }
}

pub struct ModelChecker<'a> {
    names: &'a Names,
    automaton: Automaton<'a, Placements>,
    start: Start,
    /// Whether the states became too many. Then any piece passes.
    has_given_up: bool,
}

impl<'a> ModelChecker<'a> {
    /// A recording from anywhere is refused if it could start in more than `most_starts` states.
    pub fn new(
        names: &'a Names,
        chain: Chain<'a>,
        options: VerifyOptions,
        most_starts: usize,
    ) -> Result<ModelChecker<'a>> {
        let has_hold = options.hold;
        let mut automaton = Automaton::new(chain, Placements { has_hold }, None);

        let mut start = Start::NEW_GAME;
        if options.anywhere {
            let Automaton { stepper, chain, .. } = &mut automaton;
            let reachable = stepper.reachable(chain, most_starts)?;
            start = automaton.add_start(reachable);
        }
        automaton.restart(start);

        Ok(ModelChecker {
            names,
            automaton,
            start,
            has_given_up: false,
        })
    }

    /// The items that could be placed next.
    fn possible(&mut self) -> Result<Shortlist> {
        let partition = self.automaton.chain.partition.clone();
        let chances = self.automaton.forecast()?;
        let is_possible = |&item: &Item| chances[partition.class(item).index()] > 0.0;
        Ok(self.names.items().filter(is_possible).collect())
    }

    fn follow(&mut self, pieces: &[Item]) -> Result<Option<Rejection>> {
        self.automaton.allow(pieces.len());

        let mut index = self.automaton.hurry(pieces, |_, _| true);
        while let Some(&piece) = pieces.get(index) {
            let class = self.automaton.chain.partition.class(piece);
            if self.automaton.advance(class)?.is_none() {
                let possible = self.possible()?;
                let cause = if self.automaton.stepper.has_hold {
                    Impossibility::CannotBePlaced { piece, possible }
                } else {
                    Impossibility::CannotCome { piece, possible }
                };
                return Ok(Some(Rejection { index, cause }));
            }
            index += 1 + self.automaton.hurry(&pieces[index + 1..], |_, _| true);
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

    fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    fn restart(&mut self) {
        self.automaton.restart(self.start);
    }

    fn outlook(&mut self) -> Result<Outlook> {
        let possible = self.attempt(Self::possible)?;
        Ok(possible.map_or(Outlook::Anything, Outlook::OneOf))
    }
}
