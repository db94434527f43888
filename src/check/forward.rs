//! The forward algorithm, which follows a model's hidden state through a recording and gives the
//! chance of each piece.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Start, Stepper, Subset};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::markov::Budget;
use crate::odds::chain::{Chain, StateId};
use crate::odds::long_run;
use crate::randomizer::{Class, too_large};

/// No state is less likely than this, so that underflow never makes a legal piece impossible.
const LEAST_CHANCE: f64 = 1e-150;
/// To sort more states than this would cost more than to miss that two subsets are equal.
const MOST_SORTED: usize = 64;
/// A rule with more states than this can be followed only from the start of a game.
const MOST_LISTED_STATES: usize = 50_000;

/// An automaton whose subsets store the chance of each state, given the pieces so far.
pub type Filter<'a> = Automaton<'a, Forward>;

impl<'a> Filter<'a> {
    pub fn of(chain: Chain<'a>) -> Filter<'a> {
        Automaton::new(chain, Forward::default(), RoundedChance::new(1.0))
    }

    /// Adds a start whose states have chances in these proportions.
    pub fn add_prior(&mut self, shares: &[(StateId, f64)]) -> Start {
        for &(state, share) in shares {
            self.stepper.sums.add(state, share);
        }
        let prior = self.stepper.sums.take();
        self.add_start(prior)
    }

    /// Adds the starts that mix the long run, an even spread over all the states, and a new game.
    pub fn add_inside_priors(&mut self) -> Result<InsidePriors> {
        let mut states = Vec::new();
        while let Some(state) = self.chain.state(states.len()) {
            if self.chain.state(MOST_LISTED_STATES).is_some() {
                return Err(too_large());
            }
            self.chain.row(state)?;
            states.push(state);
        }

        let share = 1.0 / states.len() as f64;
        let deep_inside = long_run(&mut self.chain, &mut Budget::estimate())?.0;
        let mut inside = deep_inside.clone();
        inside.extend(states.into_iter().map(|state| (state, share)));
        let unknown = [&inside[..], &[(StateId::START, 1.0)]].concat();

        Ok(InsidePriors {
            unknown: self.add_prior(&unknown),
            inside: self.add_prior(&inside),
            deep_inside: self.add_prior(&deep_inside),
        })
    }

    /// Reads a piece, and returns the chance that it had. If that is 0, nothing changes.
    #[inline]
    pub fn observe(&mut self, piece: Item) -> Result<f64> {
        self.allow(1);
        let chance = self.advance(self.chain.partition.class(piece))?;
        Ok(chance.unwrap_or(0.0))
    }
}

/// The starts of a recording that may have begun inside its game.
#[derive(Clone, Copy)]
pub struct InsidePriors {
    pub unknown: Start,
    pub inside: Start,
    pub deep_inside: Start,
}

/// A product of many chances. It takes a logarithm only now and then.
pub struct Likelihood {
    earlier_log: f64,
    recent: f64,
}

impl Likelihood {
    pub const ONE: Likelihood = Likelihood {
        earlier_log: 0.0,
        recent: 1.0,
    };

    #[inline]
    pub fn multiply(&mut self, chance: f64) {
        let product = self.recent * chance;
        if product > 1e-200 {
            self.recent = product;
        } else {
            self.earlier_log = self.log() + libm::log(chance);
            self.recent = 1.0;
        }
    }

    pub fn log(&self) -> f64 {
        self.earlier_log + libm::log(self.recent)
    }
}

#[derive(Default)]
pub struct Forward {
    successors: FxHashMap<Class, Successors>,
    sums: ShareSums,
}

/// The transitions that deal one class, packed together. A step visits thousands of states, and in
/// the chain's own rows each visit would miss the processor's cache.
#[derive(Default)]
struct Successors {
    ranges: FxHashMap<StateId, Range<u32>>,
    packed: Vec<(StateId, f64)>,
}

impl Stepper for Forward {
    type Tag = RoundedChance;

    const CAPACITY: usize = 1 << 19;

    fn step(
        &mut self,
        from: &[(StateId, RoundedChance)],
        class: Class,
        chain: &mut Chain,
    ) -> Result<Option<(Subset<RoundedChance>, f64)>> {
        let Successors { ranges, packed } = self.successors.entry(class).or_default();
        for &(state, share) in from {
            let range = match ranges.entry(state) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => {
                    let start = packed.len() as u32;
                    for edge in chain.row(state)?.dealing(class) {
                        packed.push((edge.to, edge.chance.max(LEAST_CHANCE)));
                    }
                    unknown.insert(start..packed.len() as u32)
                }
            };
            for &(next, chance) in &packed[range.start as usize..range.end as usize] {
                self.sums.add(next, share.get() * chance);
            }
        }

        let chance = self.sums.total;
        Ok((chance > 0.0).then(|| (self.sums.take(), chance)))
    }

    fn forecast(
        &self,
        from: &[(StateId, RoundedChance)],
        chain: &mut Chain,
        chances: &mut [f64],
    ) -> Result<()> {
        for &(state, share) in from {
            for edge in &chain.row(state)?.edges {
                chances[edge.class.index()] += share.get() * edge.chance;
            }
        }
        Ok(())
    }

    fn clear(&mut self) {
        self.successors.clear();
    }
}

/// A chance, rounded so that two that differ only by rounding errors are nearly always equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RoundedChance(u64);

impl RoundedChance {
    const DROPPED_BITS: u32 = 16;

    #[inline]
    fn new(chance: f64) -> RoundedChance {
        let half = 1 << (Self::DROPPED_BITS - 1);
        RoundedChance((chance.max(LEAST_CHANCE).to_bits() + half) >> Self::DROPPED_BITS)
    }

    #[inline]
    fn get(self) -> f64 {
        f64::from_bits(self.0 << Self::DROPPED_BITS)
    }
}

/// Adds up amounts by state. It is used again and again, and never cleared whole.
#[derive(Default)]
struct ShareSums {
    by_state: Vec<f64>,
    /// The states whose sums are not 0.
    reached: Vec<StateId>,
    total: f64,
}

impl ShareSums {
    #[inline]
    fn add(&mut self, state: StateId, amount: f64) {
        if state.index() >= self.by_state.len() {
            self.by_state.resize(state.index() + 1, 0.0);
        }

        let sum = &mut self.by_state[state.index()];
        if *sum == 0.0 && amount > 0.0 {
            self.reached.push(state);
        }
        *sum += amount;
        self.total += amount;
    }

    /// Each sum as a share of them all. It leaves the sums at 0.
    fn take(&mut self) -> Subset<RoundedChance> {
        if self.reached.len() <= MOST_SORTED {
            self.reached.sort_unstable();
        }

        let total = std::mem::take(&mut self.total);
        let share = |state: StateId| {
            let sum = std::mem::take(&mut self.by_state[state.index()]);
            (state, RoundedChance::new(sum / total))
        };
        self.reached.drain(..).map(share).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::base::work::Work;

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
            let chain = Chain::of_items(&*randomizer.rule, &Work::unwatched()).unwrap();
            let mut filter = Filter::of(chain);

            let games = openings(&*randomizer.rule, &filter.chain.partition, 6);
            assert!(!games.is_empty());
            for (game, exact) in games {
                between_games(&mut filter);
                filter.restart(Start::NEW_GAME);

                let mut product = 1.0;
                for class in game {
                    let forecast = filter.forecast().unwrap()[class.index()];
                    let chance = filter.observe(Item(class.0)).unwrap();
                    assert!((chance - forecast).abs() < 1e-12);
                    product *= chance;
                }
                assert!((product / exact.to_f64().value() - 1.0).abs() < 1e-9);
            }
        }
    }
}
