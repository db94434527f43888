//! Sparse Gaussian elimination, in the form of Grassmann, Taksar and Heyman.
//!
//! Eliminating a state sends whatever flowed into it straight on to where it would have gone. That
//! never subtracts, so floats stay accurate however small the leaks are. The states that make the
//! fewest new edges go first (Markowitz), so a long thin chain takes linear time.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::budget::Budget;
use super::flow::Flow;
use super::scalar::Scalar;
use crate::base::error::Result;
use crate::base::work::Work;

/// The edges that may be handled in all, beyond a few for each state. It allows 400 states that
/// all lead to each other.
const MOST_EDGES: usize = 25_000_000;
/// The same for an exact answer. The fractions of a more tangled flow are nearly always too long.
const MOST_EXACT_EDGES: usize = 100_000;
const EDGES_PER_STATE: usize = 20;
/// The work of eliminating or solving one state.
pub const STATE_WORK: usize = 32;
const ABSENT: u32 = u32::MAX;

type Neighbours<S> = SmallVec<[(u32, S); 2]>;

/// How long to go on eliminating.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// As long as the answer could still be exact.
    WhileExact,
    Full,
}

/// A strongly connected flow with every state eliminated, ready for any start.
pub struct Elimination<S> {
    /// In the order of elimination, which ends with state 0.
    pivots: Vec<Pivot<S>>,
    /// For each state, its edges to those that outlasted it.
    onward: Vec<Neighbours<S>>,
    /// For each pivot in turn, the states that led to it, with the visits that each visit brings.
    inward: Vec<(u32, S)>,
}

struct Pivot<S> {
    state: u32,
    /// Where its entries of `inward` start.
    first_inward: u32,
    /// The chance that a visit is the last before a later state or the leak.
    departure: S,
}

impl<S: Scalar> Elimination<S> {
    /// Eliminates the states, unless that would make too many new edges.
    pub fn of(
        flow: &Flow<S>,
        effort: Effort,
        budget: &mut Budget,
        work: &Work,
    ) -> Result<Option<Elimination<S>>> {
        let mut remainder = Uneliminated::new(flow);
        let mut waiting: Vec<u32> = (1..flow.states() as u32).collect();
        let mut allowance = MOST_EDGES + EDGES_PER_STATE * flow.states();
        let most_exact_fill = MOST_EXACT_EDGES + EDGES_PER_STATE * flow.states();

        while !waiting.is_empty() {
            // The cheapest quarter goes, except those that have grown dearer by their turn.
            waiting.sort_by_cached_key(|&state| (remainder.fill(state), Reverse(state)));
            let cheapest = &waiting[..waiting.len().div_ceil(4)];
            let dearest = remainder.fill(cheapest[cheapest.len() - 1]);
            if dearest.saturating_mul(waiting.len() as u64) / 3 > allowance as u64 {
                return Ok(None);
            }

            for &state in cheapest {
                if remainder.fill(state) > dearest {
                    continue;
                }
                let handled = remainder.eliminate(state, budget)?;
                work.spend(STATE_WORK + handled / 8)?;
                let Some(left) = allowance.checked_sub(handled) else {
                    return Ok(None);
                };
                allowance = left;
                if effort == Effort::WhileExact && remainder.fill_made > most_exact_fill {
                    return Ok(None);
                }
            }
            waiting.retain(|&state| !remainder.is_gone[state as usize]);
        }

        remainder.eliminate(0, budget)?;
        if remainder.fill_made > most_exact_fill {
            budget.rule_out_exactness()?;
        }
        Ok(Some(remainder.done))
    }

    /// The visits to each state, if the flow leaks and these amounts enter it.
    pub fn visits(&self, mut amounts: Vec<S>, budget: &mut Budget) -> Result<Vec<S>> {
        for pivot in &self.pivots {
            let state = pivot.state as usize;
            budget.pay_for_fractions(self.onward[state].len() + 1, &amounts[state])?;

            let visits = std::mem::take(&mut amounts[state]) / &pivot.departure;
            for (to, chance) in &self.onward[state] {
                amounts[*to as usize] += &visits.times(chance);
            }
            amounts[state] = visits;
        }
        self.substitute_back(amounts, budget)
    }

    /// The expected total of the gains from each state on, if the flow leaks and each visit to a
    /// state brings its gain.
    pub fn totals(&self, mut gains: Vec<S>, budget: &mut Budget) -> Result<Vec<S>> {
        let ends = self
            .pivots
            .iter()
            .skip(1)
            .map(|next| next.first_inward as usize);
        for (pivot, end) in self.pivots.iter().zip(ends.chain([self.inward.len()])) {
            for (from, share) in &self.inward[pivot.first_inward as usize..end] {
                let brought = gains[pivot.state as usize].times(share);
                budget.pay_for_fractions(1, &brought)?;
                gains[*from as usize] += &brought;
            }
        }

        for pivot in self.pivots.iter().rev() {
            let state = pivot.state as usize;
            let mut total = std::mem::take(&mut gains[state]);
            for (to, chance) in &self.onward[state] {
                total += &gains[*to as usize].times(chance);
            }
            budget.pay_for_fractions(self.onward[state].len() + 1, &total)?;
            gains[state] = total / &pivot.departure;
        }
        Ok(gains)
    }

    /// The visits to each state for each visit to state 0, if the flow does not leak.
    pub fn proportions(&self, budget: &mut Budget) -> Result<Vec<S>> {
        let mut visits = vec![S::default(); self.pivots.len()];
        visits[0] = S::one();
        self.substitute_back(visits, budget)
    }

    /// Adds to each state the visits that come by way of states that outlasted it.
    fn substitute_back(&self, mut visits: Vec<S>, budget: &mut Budget) -> Result<Vec<S>> {
        let mut inward = &self.inward[..];
        for pivot in self.pivots.iter().rev() {
            let (earlier, own) = inward.split_at(pivot.first_inward as usize);
            inward = earlier;

            for (from, share) in own {
                let brought = visits[*from as usize].times(share);
                budget.pay_for_fractions(1, &brought)?;
                visits[pivot.state as usize] += &brought;
            }
        }
        Ok(visits)
    }
}

/// The states that are left. None has an edge to itself: what does not leave a state stays there.
struct Uneliminated<S> {
    done: Elimination<S>,
    leaks: Vec<S>,
    /// The states with an edge to each, some of which may be gone, and how many are not.
    sources: Vec<SmallVec<[u32; 4]>>,
    source_counts: Vec<u32>,
    is_gone: Vec<bool>,
    /// The products that have been added to edges.
    fill_made: usize,
    /// Where each state is among the edges being added to. It is all `ABSENT` between times.
    places: Vec<u32>,
}

impl<S: Scalar> Uneliminated<S> {
    fn new(flow: &Flow<S>) -> Uneliminated<S> {
        let states = flow.states();
        let leak = |state| flow.leak(state).cloned().unwrap_or_default();
        let mut remainder = Uneliminated {
            done: Elimination {
                pivots: Vec::with_capacity(states),
                onward: vec![Neighbours::new(); states],
                inward: Vec::new(),
            },
            leaks: (0..states).map(leak).collect(),
            sources: vec![SmallVec::new(); states],
            source_counts: vec![0; states],
            is_gone: vec![false; states],
            fill_made: 0,
            places: vec![ABSENT; states],
        };

        for from in 0..states {
            let edges = flow.edges(from);
            remainder.add_edges(from, edges.map(|(to, chance)| (to, chance.clone())));
        }
        remainder
    }

    /// The most new edges that eliminating a state could make.
    fn fill(&self, state: u32) -> u64 {
        let state = state as usize;
        u64::from(self.source_counts[state]) * self.done.onward[state].len() as u64
    }

    /// Eliminates a state, and gives the number of edges that it handled.
    fn eliminate(&mut self, state: u32, budget: &mut Budget) -> Result<usize> {
        let onward = std::mem::take(&mut self.done.onward[state as usize]);
        let leak = std::mem::take(&mut self.leaks[state as usize]);
        let departure = S::sum(onward.iter().map(|(_, chance)| chance).chain([&leak]));
        let first_inward = self.done.inward.len() as u32;
        budget.pay_for_fractions(onward.len(), &departure)?;

        self.is_gone[state as usize] = true;
        for (to, _) in &onward {
            self.source_counts[*to as usize] -= 1;
        }

        let mut handled = 0;
        for source in std::mem::take(&mut self.sources[state as usize]) {
            let from = source as usize;
            if self.is_gone[from] {
                continue;
            }
            let edges = &mut self.done.onward[from];
            let Some(place) = edges.iter().position(|(to, _)| *to == state) else {
                continue;
            };
            self.fill_made += onward.len();
            handled += onward.len() + edges.len() / 4;

            let share = edges.swap_remove(place).1 / &departure;
            let lost = share.times(&leak);
            let mut passed_on = Neighbours::with_capacity(onward.len());
            for (to, chance) in &onward {
                let chance = share.times(chance);
                budget.pay_for_fractions(1, &chance)?;
                passed_on.push((*to, chance));
            }

            self.leaks[from] += &lost;
            let passed_on = passed_on.into_iter();
            self.add_edges(from, passed_on.map(|(to, chance)| (to as usize, chance)));
            self.done.inward.push((source, share));
        }

        self.done.onward[state as usize] = onward;
        self.done.pivots.push(Pivot {
            state,
            first_inward,
            departure,
        });
        Ok(handled)
    }

    /// Adds chances to the edges of a state, making those that it lacks.
    fn add_edges(&mut self, from: usize, more: impl Iterator<Item = (usize, S)>) {
        let edges = &mut self.done.onward[from];
        for (place, (to, _)) in edges.iter().enumerate() {
            self.places[*to as usize] = place as u32;
        }

        for (to, chance) in more.filter(|(to, _)| *to != from) {
            if self.places[to] == ABSENT {
                self.places[to] = edges.len() as u32;
                edges.push((to as u32, chance));
                self.sources[to].push(from as u32);
                self.source_counts[to] += 1;
            } else {
                edges[self.places[to] as usize].1 += &chance;
            }
        }

        for (to, _) in edges.iter() {
            self.places[*to as usize] = ABSENT;
        }
    }
}
