//! The distribution of the result of a trial, or of one die of a pool.
//!
//! Equal positions are merged, so the branches form a graph, in which a loop that rolls again is a
//! cycle. One linear solve gives the chance of each end.

use dashu_ratio::RBig;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Explorer, Numbering, Position, Stop};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::number::shortest_decimal;
use crate::base::work::{Work, too_much_work, unless_too_large};
use crate::markov::{Budget, Flow, FlowSolver, Scalar};
use crate::randomizer::pools::Tail;
use crate::randomizer::program::code::Constant;

/// The most edges of the graph, with those that lead to an end.
const MOST_EDGES: usize = 3_000_000;

/// How a trial ends.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Outcome {
    /// There is none if its `given` is false.
    pub value: Option<Constant>,
    pub tail: Tail,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Successor {
    Node(usize),
    End(usize),
}

#[derive(Default)]
struct Graph {
    nodes: Numbering,
    ends: IndexSet<Outcome, FxBuildHasher>,
    /// The successors of each node, with their chances.
    edges: Vec<Vec<(Successor, RBig)>>,
}

impl Explorer<'_> {
    /// Every way in which a game can end from a position, with its chance.
    pub fn outcomes(&self, start: Position, work: &Work) -> Result<Vec<(Outcome, RBig)>> {
        let graph = self.graph(start, work)?;
        let chances = match unless_too_large(self.solve::<RBig>(&graph, Budget::exact(), work))? {
            Some(chances) => chances,
            None => {
                self.has_rounded.set(true);
                let chances = self.solve::<f64>(&graph, Budget::estimate(), work)?;
                chances.into_iter().map(shortest_decimal).collect()
            }
        };
        Ok(graph.ends.into_iter().zip(chances).collect())
    }

    fn graph(&self, start: Position, work: &Work) -> Result<Graph> {
        let mut graph = Graph::default();
        let mut words = Vec::new();
        self.successor(start, &mut graph, &mut words, work)?;

        let mut edge_count = 0;
        while let Some(node) = graph.nodes.get(graph.edges.len()) {
            let position = self.decode(node)?;
            let mut edges = FxHashMap::<Successor, RBig>::default();
            self.branch(&position, work, |chance, next| {
                let successor = self.successor(next, &mut graph, &mut words, work)?;
                *edges.entry(successor).or_default() += chance;
                Ok(())
            })?;

            edge_count += edges.len();
            if edge_count > MOST_EDGES || graph.ends.len() > limits::HANDS {
                return Err(too_much_work());
            }
            let mut edges: Vec<_> = edges.into_iter().collect();
            edges.sort_unstable_by_key(|&(successor, _)| successor);
            graph.edges.push(edges);
        }
        Ok(graph)
    }

    /// Runs a game as far as it goes without chance, and numbers what it comes to.
    fn successor(
        &self,
        mut position: Position,
        graph: &mut Graph,
        words: &mut Vec<u32>,
        work: &Work,
    ) -> Result<Successor> {
        let stop = self.advance(&mut position, work)?;
        let Some(outcome) = self.outcome(stop, &position) else {
            words.clear();
            self.reduce(&mut position, work)?;
            self.encode(&position, words, work)?;
            return graph.nodes.number(words).map(Successor::Node);
        };
        Ok(Successor::End(graph.ends.insert_full(outcome).0))
    }

    /// How a trial has ended, if it has.
    pub fn outcome(&self, stop: Stop, position: &Position) -> Option<Outcome> {
        let value = match stop {
            Stop::Output(output) => Some(output.value),
            Stop::RoundEnd => None,
            Stop::Branch => return None,
        };
        Some(Outcome {
            value,
            tail: self.tail_of_output(position),
        })
    }

    /// The chance of each end.
    fn solve<S: Scalar>(&self, graph: &Graph, mut budget: Budget, work: &Work) -> Result<Vec<S>> {
        if graph.edges.is_empty() {
            return Ok(vec![S::one()]);
        }
        let scalar = |chance: &RBig| S::either(|| chance.clone(), chance.to_f64().value());

        let mut flow = Flow::new();
        for edges in &graph.edges {
            let mut onward = Vec::new();
            let mut ending = Vec::new();
            for (successor, chance) in edges {
                match *successor {
                    Successor::Node(node) => onward.push((node, scalar(chance))),
                    Successor::End(_) => ending.push(chance),
                }
            }
            let leak = match (&onward[..], &ending[..]) {
                (_, []) => None,
                ([], _) => Some(S::one()),
                _ => Some(scalar(&RBig::sum(ending))),
            };
            flow.push(onward, leak);
        }

        let solver = FlowSolver::new(&flow, &mut budget, work)?;
        if let Some(node) = solver.trapped_state() {
            let stuck = self.decode(&graph.nodes.encodings[node])?;
            let error = error!("this loop can come to a point from which it never ends");
            return Err(stuck.machine.fault_in_loop(self.program, error));
        }
        let mut start = vec![S::default(); flow.states()];
        start[0] = S::one();
        let visits = solver.visits(start, &mut budget)?;

        let mut chances = vec![S::default(); graph.ends.len()];
        for (visits, edges) in visits.iter().zip(&graph.edges) {
            for (successor, chance) in edges {
                if let Successor::End(end) = *successor {
                    chances[end] += &visits.times(&scalar(chance));
                    // With one node there is no arithmetic to speak of.
                    budget.pay_for_fractions(usize::from(flow.states() > 1), &chances[end])?;
                }
            }
            work.spend(edges.len())?;
        }
        Ok(chances)
    }
}
