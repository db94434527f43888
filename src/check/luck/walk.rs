//! The distribution of an item's count, by a walk through a rule's model.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::work::Work;
use crate::markov::{Budget, Scalar};
use crate::odds::chain::{Chain, StateId};
use crate::odds::long_run;
use crate::randomizer::Partition;

use super::{Luck, Players};

/// A walk in floats drops the counts that are less likely than this. It has too few steps for that
/// to add up to 1e-9.
const NEGLIGIBLE: f64 = 1e-20;
/// The work of following an edge, besides its arithmetic.
const EDGE_WORK: usize = 6;

/// The chances of some neighbouring counts.
#[derive(Clone, Default)]
struct CountChances<S> {
    least: u64,
    chances: Vec<S>,
}

/// The chance of each count together with each of the rule's states.
type Joint<S> = BTreeMap<StateId, CountChances<S>>;

impl<S: Scalar> CountChances<S> {
    /// Adds a share of some others, with each of their counts raised by `gain`.
    fn add(&mut self, other: &CountChances<S>, gain: u64, share: &S) {
        let least = other.least + gain;
        if self.chances.is_empty() {
            self.least = least;
        }
        let missing_below = self.least.saturating_sub(least) as usize;
        self.chances.splice(..0, vec![S::default(); missing_below]);
        self.least = self.least.min(least);

        let offset = (least - self.least) as usize;
        let length = self.chances.len().max(offset + other.chances.len());
        self.chances.resize(length, S::default());
        for (sum, chance) in self.chances[offset..].iter_mut().zip(&other.chances) {
            *sum += &chance.times(share);
        }
    }

    /// Drops the counts at either end that do not matter.
    fn trim(&mut self) {
        let matters = |chance: &S| S::EXACT || chance.float() >= NEGLIGIBLE;
        let end = self
            .chances
            .iter()
            .rposition(matters)
            .map_or(0, |at| at + 1);
        self.chances.truncate(end);

        let start = self.chances.iter().position(matters).unwrap_or(0);
        self.chances.drain(..start);
        self.least += start as u64;
    }

    fn luck(&self, count: u64) -> Luck {
        let place = |count: u64| {
            count
                .saturating_sub(self.least)
                .min(self.chances.len() as u64)
        };
        let [same_from, more_from] = [count, count + 1].map(|count| place(count) as usize);
        let weighted = (self.least..).zip(&self.chances);
        let terms: Vec<S> = weighted.map(|(count, it)| S::whole(count) * it).collect();

        // In floats, the sum of all the chances may be a little over 1.
        let all = S::sum(&self.chances);
        let share = |terms: &[S]| (S::sum(terms) / &all).number();
        Luck {
            expected: share(&terms),
            fewer: share(&self.chances[..same_from]),
            same: share(&self.chances[same_from..more_from]),
            more: share(&self.chances[more_from..]),
        }
    }
}

/// How a count of one item compares with those of all players.
pub fn luck<S: Scalar>(
    players: &Players,
    item: Item,
    count: u64,
    budget: &mut Budget,
    work: &Work,
) -> Result<Luck> {
    let partition = Partition::by(players.rule.names().count(), |other| other == item);
    let mut chain = Chain::new(players.rule, partition, work)?;
    let starts = if players.anywhere {
        long_run::<S>(&mut chain, budget)?.0
    } else {
        vec![(StateId::START, S::one())]
    };

    let mut total = CountChances {
        least: 0,
        chances: vec![S::one()],
    };
    for length in players.lengths() {
        let mut joint = Joint::new();
        for (state, share) in &starts {
            joint.entry(*state).or_default().add(&total, 0, share);
        }
        for _ in 0..length {
            joint = after_a_draw(&joint, item, &mut chain, budget)?;
        }

        total = CountChances::default();
        for counts in joint.values() {
            total.add(counts, 0, &S::one());
        }
    }
    Ok(total.luck(count))
}

fn after_a_draw<S: Scalar>(
    before: &Joint<S>,
    item: Item,
    chain: &mut Chain,
    budget: &mut Budget,
) -> Result<Joint<S>> {
    let counted = chain.partition.class(item);
    let mut after = Joint::new();
    for (&state, counts) in before {
        let row = chain.row(state)?;
        let operations = row.edges.len() * counts.chances.len();
        chain.work.spend(row.edges.len() * EDGE_WORK)?;
        chain.work.spend_on_floats(operations / 2)?;
        budget.pay_for_fractions(2 * operations, &counts.chances[0])?;

        for edge in &row.edges {
            let gain = (edge.class == counted).into();
            let sum: &mut CountChances<S> = after.entry(edge.to).or_default();
            sum.add(counts, gain, &row.chance(edge));
        }
    }

    after.values_mut().for_each(CountChances::trim);
    after.retain(|_, counts| !counts.chances.is_empty());
    Ok(after)
}
