//! A model's states, numbered as they are met, with each one's transitions worked out once.

use std::rc::Rc;

use dashu_base::BitTest;
use dashu_int::UBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::solve::bits_added_by;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::{float_ratio, ratio};
use crate::base::work::Work;
use crate::markov::{Budget, Scalar};
use crate::randomizer::{Class, Model, Partition, Rule, State, too_large};

/// With two edges to a state, this allows a little over a million states.
const MOST_SIZE: usize = limits::MODEL_STEPS + limits::MODEL_STATES;
/// The work of a new row, besides the model's own.
const ROW_WORK: usize = 50;

/// A state, by its number in a [`Chain`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct StateId(u32);

impl StateId {
    /// The state in which a game starts.
    pub const START: StateId = StateId(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The transitions from one state, in order of class.
pub struct Row {
    /// The sum of the edges' weights.
    pub total: UBig,
    pub edges: Box<[Edge]>,
}

/// A transition, leading to a numbered state.
pub struct Edge {
    pub class: Class,
    pub to: StateId,
    pub weight: UBig,
    pub chance: f64,
}

impl Row {
    /// The edges that deal a class.
    pub fn dealing(&self, class: Class) -> impl Iterator<Item = &Edge> {
        let first = self.edges.partition_point(|edge| edge.class < class);
        let from_first = self.edges[first..].iter();
        from_first.take_while(move |edge| edge.class == class)
    }

    /// The chance of one of its edges.
    pub fn chance<S: Scalar>(&self, edge: &Edge) -> S {
        let exact = || ratio(edge.weight.clone(), self.total.clone());
        S::either(exact, edge.chance)
    }
}

/// The part of a model that a question has touched so far.
pub struct Chain<'a> {
    model: Box<dyn Model + 'a>,
    /// The items that the model tells apart.
    pub partition: Partition,
    states: IndexSet<State, FxBuildHasher>,
    rows: Vec<Option<Rc<Row>>>,
    /// The states and edges held, with long states and weights counted as several.
    size: usize,
    /// For each state, the bits of the denominators on the way to it.
    path_bits: Vec<f32>,
    /// What it would cost to reduce one fraction of that size for each row.
    exact_cost: Budget,
    pub work: Work<'a>,
}

impl<'a> Chain<'a> {
    pub fn new(rule: &'a dyn Rule, partition: Partition, work: &Work<'a>) -> Result<Chain<'a>> {
        Ok(Chain::of(rule.model(partition.clone())?, partition, work))
    }

    /// The chain of a rule with every item in a class of its own.
    pub fn of_items(rule: &'a dyn Rule, work: &Work<'a>) -> Result<Chain<'a>> {
        Chain::new(rule, Partition::each(rule.names().count()), work)
    }

    pub fn of(model: Box<dyn Model + 'a>, partition: Partition, work: &Work<'a>) -> Chain<'a> {
        Chain {
            model,
            partition,
            states: IndexSet::from_iter([State::new()]),
            rows: vec![None],
            size: 0,
            path_bits: vec![0.0],
            exact_cost: Budget::estimate(),
            work: work.clone(),
        }
    }

    /// The transitions from a state. Fails once the chain has outgrown the limits.
    pub fn row(&mut self, state: StateId) -> Result<Rc<Row>> {
        if let Some(row) = &self.rows[state.index()] {
            return Ok(row.clone());
        }
        if self.size > MOST_SIZE || (self.is_past_exact() && self.work.is_overdue()) {
            return Err(too_large().help("cap each number that it remembers, or name fewer items"));
        }

        let encoding = &self.states[state.index()];
        let transitions = self.model.transitions(encoding, &self.work)?;
        let total: UBig = transitions.iter().map(|it| &it.weight).sum();
        let words = total.bit_len() / 64;
        self.work
            .spend(ROW_WORK + transitions.len() * words * (32 + words))?;

        let path_bits = self.path_bits[state.index()] + bits_added_by(&total) as f32;
        self.exact_cost.pay_for_reducing(1, path_bits as u64)?;
        let mut edges = Vec::with_capacity(transitions.len());
        for transition in transitions {
            self.size += 1 + transition.weight.bit_len() / 512;
            edges.push(Edge {
                class: transition.class,
                to: self.number(transition.next),
                chance: float_ratio(&transition.weight, &total),
                weight: transition.weight,
            });
        }
        edges.sort_by_key(|edge| edge.class);
        self.path_bits.resize(self.states.len(), path_bits);

        let edges = edges.into();
        let row = Rc::new(Row { total, edges });
        self.rows[state.index()] = Some(row.clone());
        Ok(row)
    }

    /// Whether the fractions on the way to its states are too long for an exact answer.
    pub fn is_past_exact(&self) -> bool {
        self.exact_cost.is_spent()
    }

    fn number(&mut self, state: State) -> StateId {
        let length = state.len();
        let (number, is_new) = self.states.insert_full(state);
        if is_new {
            self.rows.push(None);
            self.size += 1 + length / 16;
        }
        StateId(number as u32)
    }

    pub fn is_between_rounds(&self, state: StateId) -> bool {
        self.model.is_between_rounds(&self.states[state.index()])
    }

    /// The state with this number, if so many have been met.
    pub fn state(&self, number: usize) -> Option<StateId> {
        (number < self.states.len()).then_some(StateId(number as u32))
    }

    /// Every state that a game can reach. They are numbered nearest first.
    pub fn reachable(&mut self) -> Result<Vec<StateId>> {
        self.nearest(usize::MAX)
    }

    /// The first of those states, up to `most`.
    pub fn nearest(&mut self, most: usize) -> Result<Vec<StateId>> {
        let mut states = Vec::new();
        while states.len() < most
            && let Some(state) = self.state(states.len())
        {
            self.row(state)?;
            states.push(state);
        }
        Ok(states)
    }

    /// Whether a stream that has been following this chain should [`forget`](Self::forget) it, to
    /// stay in constant memory.
    pub fn is_crowded(&self) -> bool {
        self.size > MOST_SIZE / 8
    }

    /// Drops every state but the start and those in `kept`, which are renumbered.
    pub fn forget<'k>(&mut self, kept: impl Iterator<Item = &'k mut StateId>) {
        let old = std::mem::replace(&mut self.states, IndexSet::from_iter([State::new()]));
        self.rows = vec![None];
        self.size = 0;

        for state in kept {
            *state = self.number(old[state.index()].clone());
        }
        self.path_bits = vec![0.0; self.states.len()];
    }
}
