//! The forward algorithm, with a memory.
//!
//! A *belief* is the chance of each state, given the pieces so far. Most rules come back to the
//! same beliefs again and again: a shuffle has thousands of hidden states, but only as many beliefs
//! as its rounds have beginnings. So beliefs are numbered and the moves between them remembered,
//! and a long recording costs one lookup a piece.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::shares::{ShareSums, Shares};
use super::successors::Successors;
use crate::base::error::Result;
use crate::base::watch::Watch;

use crate::check::allowance::Allowance;
use crate::odds::chain::{Chain, StateId};
use crate::randomizer::Class;

/// The most shares and moves that are remembered.
const MEMORY: usize = 1 << 19;
/// A move that has not been worked out.
const UNKNOWN: u32 = u32::MAX;

/// A belief with which a recording can begin.
#[derive(Clone, Copy)]
pub struct Prior(usize);

impl Prior {
    pub const NEW_GAME: Prior = Prior(0);
}

pub struct Filter<'a> {
    chain: Chain<'a>,
    classes: usize,
    watch: &'a dyn Watch,
    /// The first `priors` of these are never forgotten.
    beliefs: IndexSet<Shares, FxBuildHasher>,
    priors: usize,
    /// For each belief and class, the belief that follows and the chance of the class.
    moves: Vec<u32>,
    chances: Vec<f64>,
    /// For each belief, whether all its chances are known.
    is_forecast: Vec<bool>,
    remembered: usize,
    present: usize,
    allowance: Allowance,
    successors: Successors,
    sums: ShareSums,
}

impl<'a> Filter<'a> {
    /// A filter at the start of a game, for a chain with this many classes.
    pub fn new(chain: Chain<'a>, classes: usize, watch: &'a dyn Watch) -> Filter<'a> {
        let mut filter = Filter {
            chain,
            classes,
            watch,
            beliefs: IndexSet::default(),
            priors: 0,
            moves: Vec::new(),
            chances: Vec::new(),
            is_forecast: Vec::new(),
            remembered: 0,
            present: Prior::NEW_GAME.0,
            allowance: Allowance::new(),
            successors: Successors::default(),
            sums: ShareSums::default(),
        };
        filter.add_prior(vec![(StateId::START, 1.0)]);
        filter
    }

    /// Adds a belief with chances in these proportions, before any piece is observed.
    pub fn add_prior(&mut self, shares: Vec<(StateId, f64)>) -> Prior {
        for (state, share) in shares {
            self.sums.add(state, share);
        }
        let belief = self.sums.take();
        let prior = Prior(self.number(belief));

        self.priors = self.beliefs.len();
        self.remembered = 0;
        prior
    }

    /// Begins another game.
    pub fn restart(&mut self, prior: Prior) {
        self.present = prior.0;
        self.allowance.earn_start(self.beliefs[prior.0].len());
    }

    /// Takes in a piece, and gives the chance that it had. If that is 0, nothing changes.
    #[inline]
    pub fn observe(&mut self, class: Class) -> Result<f64> {
        self.allowance.earn(1);

        let index = self.present * self.classes + class.index();
        if self.moves[index] == UNKNOWN {
            return self.learn_move(class);
        }
        self.present = self.moves[index] as usize;
        Ok(self.chances[index])
    }

    /// The chance that each class comes next.
    #[inline]
    pub fn forecast(&mut self) -> Result<&[f64]> {
        if !self.is_forecast[self.present] {
            self.learn_forecast()?;
        }
        Ok(&self.chances[self.present * self.classes..][..self.classes])
    }

    #[cold]
    fn learn_forecast(&mut self) -> Result<()> {
        let chances = &mut self.chances[self.present * self.classes..][..self.classes];
        chances.fill(0.0);

        for &(state, share) in &self.beliefs[self.present] {
            for edge in &self.chain.row(state)?.edges {
                chances[edge.class.index()] += share.get() * edge.chance;
            }
        }
        self.is_forecast[self.present] = true;
        Ok(())
    }

    #[cold]
    fn learn_move(&mut self, class: Class) -> Result<f64> {
        self.make_room()?;
        let belief = &self.beliefs[self.present];
        self.watch.poll()?;
        self.allowance.spend(belief.len())?;

        let successors = self.successors.dealing(class);
        for &(state, share) in belief {
            for &(next, chance) in successors.of(state, &mut self.chain)? {
                self.sums.add(next, share.get() * chance);
            }
        }
        let chance = self.sums.total();
        if chance == 0.0 {
            return Ok(0.0);
        }

        let next = self.sums.take();
        let index = self.present * self.classes + class.index();
        self.present = self.number(next);
        self.moves[index] = self.present as u32;
        self.chances[index] = chance;
        Ok(chance)
    }

    fn number(&mut self, belief: Shares) -> usize {
        let size = belief.len() + self.classes;
        let (number, is_new) = self.beliefs.insert_full(belief);
        if is_new {
            self.remembered += size;
            self.fit_tables();
        }
        number
    }

    fn fit_tables(&mut self) {
        let beliefs = self.beliefs.len();
        self.moves.resize(beliefs * self.classes, UNKNOWN);
        self.chances.resize(beliefs * self.classes, 0.0);
        self.is_forecast.resize(beliefs, false);
    }

    /// Forgets some beliefs, though not the present one, if too much is remembered.
    fn make_room(&mut self) -> Result<()> {
        // Other priors come of listing every state, so then the chain has stopped growing.
        let forgets_states = self.chain.is_crowded() && self.priors == 1;
        if self.remembered <= MEMORY.max(4 * self.classes) && !forgets_states {
            return Ok(());
        }

        let mut present = self.beliefs[self.present].clone();
        if forgets_states {
            self.allowance.spend_on_forgetting()?;
            self.chain
                .forget(present.iter_mut().map(|(state, _)| state));
            self.successors = Successors::default();
            self.keep_earliest(0);
        } else {
            // Every game begins with the earliest beliefs, which are also the largest.
            self.keep_earliest(MEMORY / 2);
        }
        self.present = self.number(present);
        Ok(())
    }

    /// Keeps the priors, and as many of the beliefs that came after them as fit in `room`.
    fn keep_earliest(&mut self, room: usize) {
        let mut kept = self.priors;
        self.remembered = 0;
        for belief in self.beliefs.iter().skip(self.priors) {
            let size = belief.len() + self.classes;
            if self.remembered + size > room {
                break;
            }
            self.remembered += size;
            kept += 1;
        }

        self.beliefs.truncate(kept);
        self.fit_tables();
        for next in self.moves.iter_mut().filter(|next| **next as usize >= kept) {
            *next = UNKNOWN;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::watch::Unwatched;
    use crate::base::work::Work;
    use crate::randomizer::Partition;
    use crate::randomizer::tests::{openings, small_rules};

    #[test]
    fn the_chances_of_a_games_pieces_multiply_to_the_games() {
        assert_follows_every_opening(|_| {});
    }

    #[test]
    fn forgetting_changes_no_chance() {
        assert_follows_every_opening(|filter| filter.keep_earliest(30));
    }

    fn assert_follows_every_opening(between_games: impl Fn(&mut Filter)) {
        for randomizer in small_rules() {
            let each = Partition::each(randomizer.names().count());
            let chain = Chain::new(&*randomizer.rule, &each, &Work::unwatched()).unwrap();
            let mut filter = Filter::new(chain, each.count(), &Unwatched);

            let games = openings(&*randomizer.rule, &each, 6);
            assert!(!games.is_empty());
            for (game, exact) in games {
                between_games(&mut filter);
                filter.restart(Prior::NEW_GAME);

                let mut product = 1.0;
                for class in game {
                    let forecast = filter.forecast().unwrap()[class.index()];
                    let chance = filter.observe(class).unwrap();
                    assert!((chance - forecast).abs() < 1e-12);
                    product *= chance;
                }
                assert!((product / exact.to_f64().value() - 1.0).abs() < 1e-9);
            }
        }
    }
}
