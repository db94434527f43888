//! Markov decision processes, and the strategy with the best expected total.
//!
//! Only strategies that are sure to end count. The strongly connected components are solved from
//! the last to the first: one node by looking at its successors, and several by policy iteration.
//! The strategy is found in floats, and then evaluated and confirmed in fractions if that is cheap.

mod components;
mod iteration;
mod termination;
#[cfg(test)]
mod tests;

use dashu_ratio::RBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use self::components::Components;
use self::iteration::PolicyIteration;
use self::termination::Play;
use super::{Budget, Scalar};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::work::{Work, unless_too_large};

/// Past so many edges, fractions are not even tried.
const MOST_EXACT_EDGES: usize = 2_000_000;

pub type NodeId = u32;

/// One of a process's fractions, by its number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Amount(u32);

#[derive(Clone, Copy)]
pub enum Node {
    /// Chance picks an edge.
    Chance,
    /// The player picks an edge.
    Choice,
    /// This is added to the total, and there is one edge.
    Gain(Amount),
    /// This is added to the total, and the game ends.
    End(Amount),
    /// The game goes on for ever.
    Never,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: NodeId,
    /// It is 1 unless chance picks the edge.
    pub chance: Amount,
}

#[derive(Clone)]
pub struct Process {
    nodes: Vec<Node>,
    /// Where the edges of each node start, and where the last ones end.
    starts: Vec<u32>,
    edges: Vec<Edge>,
    amounts: IndexSet<RBig, FxBuildHasher>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sense {
    Maximize,
    Minimize,
}

pub enum Verdict {
    Solved(Solution),
    /// No strategy is sure to end.
    MayNeverEnd,
    /// Every strategy is beaten by one that goes on for longer.
    Unbounded,
}

pub struct Solution {
    values: Values,
    play: Play,
    sense: Sense,
    /// The size of the values below which floats are only noise.
    noise: f64,
}

/// The best total from each node on, times -1 if it is to be low.
enum Values {
    Exact(Vec<RBig>),
    Numeric(Vec<f64>),
}

impl Amount {
    pub const ZERO: Amount = Amount(0);
    pub const ONE: Amount = Amount(1);
}

impl Default for Process {
    fn default() -> Process {
        Process {
            nodes: Vec::new(),
            starts: vec![0],
            edges: Vec::new(),
            amounts: [RBig::ZERO, RBig::ONE].into_iter().collect(),
        }
    }
}

impl Process {
    pub fn amount(&mut self, fraction: RBig) -> Amount {
        Amount(self.amounts.insert_full(fraction).0 as u32)
    }

    pub fn fraction(&self, amount: Amount) -> &RBig {
        &self.amounts[amount.0 as usize]
    }

    /// Adds the next node.
    pub fn push(&mut self, node: Node, edges: impl IntoIterator<Item = Edge>) {
        self.nodes.push(node);
        self.edges.extend(edges);
        self.starts.push(self.edges.len() as u32);
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub fn node(&self, node: NodeId) -> Node {
        self.nodes[node as usize]
    }

    #[inline]
    pub fn edges(&self, node: NodeId) -> &[Edge] {
        let node = node as usize;
        match self.nodes[node] {
            Node::End(_) | Node::Never => &[],
            _ => &self.edges[self.starts[node] as usize..self.starts[node + 1] as usize],
        }
    }

    /// The process whose total is 1 if this one ends. A node from which it cannot ends with 0.
    pub fn chance_of_ending(&self, work: &Work) -> Result<Process> {
        let mut can_end = vec![false; self.nodes.len()];
        for component in Components::all(self, work)?.iter() {
            let component = component.nodes();
            let ends = |&node: &NodeId| {
                matches!(self.node(node), Node::End(_))
                    || self
                        .edges(node)
                        .iter()
                        .any(|edge| can_end[edge.to as usize])
            };
            let any_ends = component.iter().any(ends);
            component
                .iter()
                .for_each(|&node| can_end[node as usize] = any_ends);
        }

        let node = |(&node, can_end): (&Node, bool)| match node {
            _ if !can_end => Node::End(Amount::ZERO),
            Node::End(_) => Node::End(Amount::ONE),
            Node::Gain(_) => Node::Gain(Amount::ZERO),
            other => other,
        };
        Ok(Process {
            nodes: self.nodes.iter().zip(can_end).map(node).collect(),
            ..self.clone()
        })
    }

    pub fn solve(&self, start: NodeId, sense: Sense, work: &Work) -> Result<Verdict> {
        let mut components = Components::all(self, work)?;
        let mut play = Play::sure_to_end(self, &components, work)?;
        if !play.may_enter(start) {
            return Ok(Verdict::MayNeverEnd);
        }
        // A cycle that gains for ever counts only if the player can come to it.
        if play.avoids_any() || components.has_cycles() {
            components = Components::reached(self, start, |node| play.may_enter(node), work)?;
        }

        let noise = self.noise();
        let floats = PolicyIteration::<f64>::new(self, sense, noise, Budget::estimate(), work);
        let Some(floats) = floats.solve(&components, &mut play)? else {
            return Ok(Verdict::Unbounded);
        };

        let mut values = Values::Numeric(floats);
        if self.edge_count() <= MOST_EXACT_EDGES {
            let mut confirmed = play.clone();
            let exact = PolicyIteration::<RBig>::new(self, sense, 0.0, Budget::exact(), work);
            match unless_too_large(exact.solve(&components, &mut confirmed))? {
                Some(Some(exact)) => (values, play) = (Values::Exact(exact), confirmed),
                Some(None) => return Ok(Verdict::Unbounded),
                None => {}
            }
        }
        Ok(Verdict::Solved(Solution {
            values,
            play,
            sense,
            noise,
        }))
    }

    /// Amounts of both signs may cancel, and leave only the rounding of the largest.
    fn noise(&self) -> f64 {
        let floats = || self.amounts.iter().map(Scalar::float);
        match floats().any(|amount| amount < 0.0) {
            true => floats().map(f64::abs).fold(0.0, f64::max),
            false => 0.0,
        }
    }
}

impl Solution {
    pub fn is_exact(&self) -> bool {
        matches!(self.values, Values::Exact(_))
    }

    /// The best total from a node on, unless no strategy is sure to end from there.
    pub fn value(&self, node: NodeId) -> Option<Number> {
        let sign = if self.sense == Sense::Maximize { 1 } else { -1 };
        self.play.may_enter(node).then(|| match &self.values {
            Values::Exact(values) => Number::Exact(&values[node as usize] * RBig::from(sign)),
            Values::Numeric(values) => {
                Number::Numeric(values[node as usize] * f64::from(sign) + 0.0)
            }
        })
    }

    /// Whether no edge of a choice is better than the one that leads to this node.
    #[inline]
    pub fn is_best(&self, choice: NodeId, to: NodeId) -> bool {
        let (choice, place) = (choice as usize, to as usize);
        self.play.may_enter(to)
            && !match &self.values {
                Values::Exact(values) => iteration::beats(&values[choice], &values[place], 0.0),
                Values::Numeric(values) => {
                    iteration::beats(&values[choice], &values[place], self.noise)
                }
            }
    }

    /// The edges that are followed from a node: at a choice, the first best one that is sure to end.
    pub fn followed<'p>(&self, process: &'p Process, node: NodeId) -> &'p [Edge] {
        self.play.followed(process, node)
    }
}
