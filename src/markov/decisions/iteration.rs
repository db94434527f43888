//! Backward induction and Howard's policy iteration, in floats or in fractions.

use super::components::{Component, Components};
use super::termination::Play;
use super::{Amount, Edge, Node, NodeId, Process, Sense};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::base::work::{Work, too_much_work};
use crate::markov::{Budget, Flow, FlowSolver, Scalar};

/// Floats that differ by less than this part of their size are tied.
const TOLERANCE: f64 = 1e-12;
/// Policy iteration takes a dozen rounds or so. So many would mean that rounding has misled it.
const MOST_ROUNDS: usize = 10_000;

pub struct PolicyIteration<'a, S> {
    process: &'a Process,
    chances: Vec<S>,
    /// The same amounts, as what is to be maximized.
    gains: Vec<S>,
    values: Vec<S>,
    noise: f64,
    budget: Budget,
    work: &'a Work<'a>,
}

/// Whether one value is higher than another, and not only by rounding.
pub fn beats<S: Scalar + PartialOrd>(one: &S, other: &S, noise: f64) -> bool {
    if S::EXACT {
        return one > other;
    }
    let (one, other) = (one.float(), other.float());
    one - other > TOLERANCE * one.abs().max(other.abs()).max(noise)
}

impl<'a, S: Scalar + PartialOrd> PolicyIteration<'a, S> {
    pub fn new(
        process: &'a Process,
        sense: Sense,
        noise: f64,
        budget: Budget,
        work: &'a Work,
    ) -> Self {
        let amounts = process.amounts.iter();
        let chances: Vec<S> = amounts
            .map(|it| S::either(|| it.clone(), it.float()))
            .collect();
        let gains = match sense {
            Sense::Maximize => chances.clone(),
            Sense::Minimize => chances.iter().map(|it| S::default() - it).collect(),
        };
        PolicyIteration {
            process,
            chances,
            gains,
            values: Vec::new(),
            noise,
            budget,
            work,
        }
    }

    /// Improves a strategy that is sure to end until it is the best, and gives its values. There are
    /// none if they have no limit.
    pub fn solve(mut self, components: &Components, play: &mut Play) -> Result<Option<Vec<S>>> {
        self.values = vec![S::default(); self.process.node_count()];
        for component in components.iter() {
            match component {
                Component::Acyclic(node) => self.look_ahead(node, play)?,
                Component::Cyclic(nodes) if self.iterate(nodes, play)? => {}
                Component::Cyclic(_) => return Ok(None),
            }
        }
        Ok(Some(self.values))
    }

    fn look_ahead(&mut self, node: NodeId, play: &mut Play) -> Result<()> {
        if let Some(best) = self.best_edge(node, play) {
            play.chosen[node as usize] = best;
        }
        let value = self.expected(node, play.followed(self.process, node));

        let edges = self.process.edges(node).len();
        if S::EXACT {
            self.budget.pay_for_fractions(edges, &value)?;
        }
        self.values[node as usize] = value;
        self.work.spend(edges)
    }

    /// Returns false on finding a cycle that gains at every turn.
    fn iterate(&mut self, component: &[NodeId], play: &mut Play) -> Result<bool> {
        for _ in 0..MOST_ROUNDS {
            self.work.poll()?;
            if !self.evaluate(component, play)? {
                return Ok(false);
            }

            let mut has_improved = false;
            for &node in component {
                if let Some(best) = self.best_edge(node, play)
                    && let edge = self.process.edges(node)[best as usize]
                    && beats(self.value(edge.to), self.value(node), self.noise)
                {
                    play.chosen[node as usize] = best;
                    has_improved = true;
                }
            }
            if !has_improved {
                let is_best = |node, to| !beats(self.value(node), self.value(to), self.noise);
                play.steer(self.process, component, is_best);
                return Ok(true);
            }
        }
        Err(too_much_work())
    }

    /// Finds a component's values under the present strategy. False if that may never leave it.
    fn evaluate(&mut self, component: &[NodeId], play: &Play) -> Result<bool> {
        let mut flow = Flow::new();
        let mut gains = Vec::new();
        for &node in component {
            let mut inside = Vec::new();
            let mut outside = Vec::new();
            for edge in play.followed(self.process, node) {
                match component.binary_search(&edge.to) {
                    Ok(place) => inside.push((place, self.chance(edge).clone())),
                    Err(_) => outside.push(*edge),
                }
            }
            let leak = S::sum(outside.iter().map(|edge| self.chance(edge)));
            flow.push(inside, (!outside.is_empty()).then_some(leak));
            gains.push(self.expected(node, &outside));
        }

        let solver = FlowSolver::new(&flow, &mut self.budget, self.work)?;
        if solver.trapped_state().is_some() {
            return Ok(false);
        }
        for (&node, value) in component
            .iter()
            .zip(solver.totals(gains, &mut self.budget)?)
        {
            self.values[node as usize] = value;
        }
        Ok(true)
    }

    /// The index of a choice's first edge that no other beats.
    fn best_edge(&self, node: NodeId, play: &Play) -> Option<u32> {
        if !matches!(self.process.node(node), Node::Choice) {
            return None;
        }
        let edges = (0..).zip(self.process.edges(node));
        let open = edges.filter(|(_, edge)| play.may_enter(edge.to));
        let best = open.reduce(|best, other| {
            let is_better = beats(self.value(other.1.to), self.value(best.1.to), self.noise);
            if is_better { other } else { best }
        });
        best.map(|(index, _)| index)
    }

    /// What a node adds, with the expected value of these edges of it.
    fn expected(&self, node: NodeId, edges: &[Edge]) -> S {
        let mut total = match self.process.node(node) {
            Node::Gain(Amount(gain)) | Node::End(Amount(gain)) => self.gains[gain as usize].clone(),
            Node::Chance | Node::Choice | Node::Never => S::default(),
        };
        for edge in edges {
            total += &self.value(edge.to).times(self.chance(edge));
        }
        total
    }

    fn value(&self, node: NodeId) -> &S {
        &self.values[node as usize]
    }

    fn chance(&self, edge: &Edge) -> &S {
        &self.chances[edge.chance.0 as usize]
    }
}
