//! Solving a flow one strongly connected component at a time.

use std::borrow::Cow;

use super::budget::Budget;
use super::elimination::{Effort, Elimination, STATE_WORK};
use super::flow::Flow;
use super::iteration;
use super::scalar::Scalar;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::work::Work;

/// A flow that is ready to be solved for any start.
pub struct FlowSolver<'a, S: Clone> {
    flow: &'a Flow<S>,
    /// Each comes before those that it leads to.
    components: Vec<Component<'a, S>>,
    work: &'a Work<'a>,
}

enum Component<'a, S: Clone> {
    /// One state, with no edge to itself.
    Single(usize),
    /// A transient class: states that all lead to each other, and to others.
    Transient(Box<[usize]>, Box<TransientMethod<S>>),
    Closed(Box<ClosedClass<'a, S>>),
}

/// A closed class: states that the chain never leaves. `flow` numbers them by their indices in
/// `states`.
struct ClosedClass<'a, S: Clone> {
    states: Vec<usize>,
    flow: Cow<'a, Flow<S>>,
}

/// How the visits to a transient class are found.
enum TransientMethod<S> {
    Eliminated(Elimination<S>),
    Iterated(Flow<S>),
}

impl<'a, S: Scalar> FlowSolver<'a, S> {
    pub fn new(flow: &'a Flow<S>, budget: &mut Budget, work: &'a Work) -> Result<Self> {
        if flow.states() > limits::EXACT_STATES {
            budget.rule_out_exactness()?;
        }

        let mut components = Vec::new();
        for states in flow.components() {
            if let [state] = states[..]
                && flow.edges(state).all(|(to, _)| to != state)
            {
                components.push(Component::Single(state));
                continue;
            }

            let inner = restricted(flow, &states);
            if (0..inner.states()).all(|place| inner.leak(place).is_none()) {
                let flow = inner;
                components.push(Component::Closed(Box::new(ClosedClass { states, flow })));
                continue;
            }

            let method = match Elimination::of(&inner, Effort::Full, budget, work)? {
                Some(elimination) => TransientMethod::Eliminated(elimination),
                None => {
                    budget.rule_out_exactness()?;
                    TransientMethod::Iterated(inner.into_owned())
                }
            };
            components.push(Component::Transient(states.into(), Box::new(method)));
        }

        Ok(FlowSolver {
            flow,
            components,
            work,
        })
    }

    /// A state from which the chain can never leak, if there is one.
    pub fn trapped_state(&self) -> Option<usize> {
        self.traps().next().map(|trap| trap.states[0])
    }

    /// How much has entered the traps, given the [`visits`](Self::visits).
    pub fn trapped(&self, visits: &[S]) -> S {
        let states = self.traps().flat_map(|trap| &trap.states);
        S::sum(states.map(|&state| &visits[state]))
    }

    /// How often each state is expected to be visited, if chance starts in these amounts.
    ///
    /// A state in a trap would be visited for ever. It gets the amount that enters the trap there.
    pub fn visits(&self, start: Vec<S>, budget: &mut Budget) -> Result<Vec<S>> {
        let mut amounts = start;
        for component in &self.components {
            self.work.spend(STATE_WORK)?;
            match component {
                Component::Single(state) => self.pass_on(&[*state], &mut amounts, budget)?,
                Component::Closed(_) => {}
                Component::Transient(states, method) => {
                    let take = |&state: &usize| std::mem::take(&mut amounts[state]);
                    let entering = states.iter().map(take).collect();
                    let visits = match &**method {
                        TransientMethod::Eliminated(solved) => solved.visits(entering, budget)?,
                        TransientMethod::Iterated(flow) => {
                            iteration::visits(flow, entering, self.work)?
                        }
                    };
                    for (&state, visits) in states.iter().zip(visits) {
                        amounts[state] = visits;
                    }
                    self.pass_on(states, &mut amounts, budget)?;
                }
            }
        }
        Ok(amounts)
    }

    /// The expected total of the gains from each state on, where each visit to a state brings its
    /// gain. No state is [trapped](Self::trapped_state).
    pub fn totals(&self, gains: Vec<S>, budget: &mut Budget) -> Result<Vec<S>> {
        let mut totals = gains;
        for component in self.components.iter().rev() {
            self.work.spend(STATE_WORK)?;
            let (states, method) = match component {
                Component::Single(state) => (std::slice::from_ref(state), None),
                Component::Transient(states, method) => (&states[..], Some(&**method)),
                Component::Closed(_) => unreachable!("a trap has no total"),
            };

            let mut gains = Vec::new();
            for &state in states {
                let mut gain = totals[state].clone();
                for (to, chance) in self.flow.edges(state) {
                    if states.binary_search(&to).is_err() {
                        gain += &totals[to].times(chance);
                        budget.pay_for_fractions(1, &gain)?;
                    }
                }
                gains.push(gain);
            }

            let found = match method {
                None => gains,
                Some(TransientMethod::Eliminated(solved)) => solved.totals(gains, budget)?,
                Some(TransientMethod::Iterated(flow)) => {
                    iteration::totals(flow, &gains, self.work)?
                }
            };
            for (&state, total) in states.iter().zip(found) {
                totals[state] = total;
            }
        }
        Ok(totals)
    }

    /// The share of a long run that is spent in each state, if the flow does not leak.
    pub fn long_run(&self, start: Vec<S>, budget: &mut Budget) -> Result<Vec<S>> {
        let entered = self.visits(start, budget)?;
        let mut shares = vec![S::default(); self.flow.states()];

        for trap in self.traps() {
            let caught = S::sum(trap.states.iter().map(|&state| &entered[state]));
            let proportions = trap.proportions(budget, self.work)?;

            let mut total = S::default();
            for proportion in &proportions {
                total += proportion;
                budget.pay_for_fractions(2, &total)?;
            }
            let scale = caught / &total;
            for (&state, proportion) in trap.states.iter().zip(proportions) {
                shares[state] = proportion * &scale;
            }
        }
        Ok(shares)
    }

    fn traps(&self) -> impl Iterator<Item = &ClosedClass<'a, S>> {
        self.components.iter().filter_map(|it| match it {
            Component::Closed(trap) => Some(&**trap),
            _ => None,
        })
    }

    /// Sends the visits to a component along the edges that leave it.
    fn pass_on(&self, states: &[usize], amounts: &mut [S], budget: &mut Budget) -> Result<()> {
        for &state in states {
            // The edges of a die or a shuffle have one chance, which is multiplied once.
            let mut last_chance = None;
            let mut moved = S::default();

            for (to, chance) in self.flow.edges(state) {
                if states.binary_search(&to).is_ok() {
                    continue;
                }
                if last_chance.replace(chance) != Some(chance) {
                    moved = amounts[state].times(chance);
                }
                amounts[to] += &moved;
                budget.pay_for_fractions(1, &amounts[to])?;
            }
        }
        Ok(())
    }
}

impl<S: Scalar> ClosedClass<'_, S> {
    /// Numbers in the proportions of the long run's visits to its states.
    ///
    /// A flow that is too tangled for an exact answer mostly mixes fast, so a short iteration comes
    /// before a long elimination.
    fn proportions(&self, budget: &mut Budget, work: &Work) -> Result<Vec<S>> {
        if let Some(solved) = Elimination::of(&self.flow, Effort::WhileExact, budget, work)? {
            return solved.proportions(budget);
        }
        budget.rule_out_exactness()?;

        if let Some(proportions) = iteration::proportions_if_quick(&self.flow, work)? {
            return Ok(proportions);
        }
        match Elimination::of(&self.flow, Effort::Full, budget, work)? {
            Some(solved) => solved.proportions(budget),
            None => iteration::proportions(&self.flow, work),
        }
    }
}

/// The flow among some states, which are in order. An edge to any other state leaks.
fn restricted<'a, S: Scalar>(flow: &'a Flow<S>, states: &[usize]) -> Cow<'a, Flow<S>> {
    if states.len() == flow.states() {
        return Cow::Borrowed(flow);
    }

    let mut inner = Flow::new();
    let mut edges = Vec::new();

    for &state in states {
        let mut leak = flow.leak(state).cloned();
        for (to, chance) in flow.edges(state) {
            match states.binary_search(&to) {
                Ok(place) => edges.push((place, chance.clone())),
                Err(_) => *leak.get_or_insert_default() += chance,
            }
        }
        inner.push(edges.drain(..), leak);
    }
    Cow::Owned(inner)
}
