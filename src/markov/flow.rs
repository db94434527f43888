//! A Markov chain from which chance may leak.

use itertools::Either;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// States, numbered from 0, that each pass their chance on to others or let it leak away.
#[derive(Clone)]
pub struct Flow<S> {
    /// Where the edges of each state start, and where the last ones end.
    starts: Vec<u32>,
    edges: Vec<(u32, S)>,
    leaks: Vec<Option<S>>,
}

impl<S> Flow<S> {
    pub fn new() -> Flow<S> {
        Flow {
            starts: vec![0],
            edges: Vec::new(),
            leaks: Vec::new(),
        }
    }

    /// Adds the next state. The chances of its edges and its leak add up to 1, and none of them
    /// stands for the impossible. Several edges may lead to one state.
    pub fn push(&mut self, edges: impl IntoIterator<Item = (usize, S)>, leak: Option<S>) {
        let edges = edges.into_iter().map(|(to, chance)| (to as u32, chance));
        self.edges.extend(edges);
        self.starts.push(self.edges.len() as u32);
        self.leaks.push(leak);
    }

    pub fn states(&self) -> usize {
        self.leaks.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// The states that follow this one, with their chances.
    pub fn edges(&self, state: usize) -> impl ExactSizeIterator<Item = (usize, &S)> {
        let range = self.starts[state] as usize..self.starts[state + 1] as usize;
        let edges = self.edges[range].iter();
        edges.map(|(to, chance)| (*to as usize, chance))
    }

    pub fn leak(&self, state: usize) -> Option<&S> {
        self.leaks[state].as_ref()
    }

    /// The strongly connected components, each in order, and each before those that it leads to.
    pub fn components(&self) -> impl DoubleEndedIterator<Item = Vec<usize>> + use<S> {
        let only_rises = |from| self.edges(from).all(|(to, _)| to > from);
        if (0..self.states()).all(only_rises) {
            return Either::Left((0..self.states()).map(|state| vec![state]));
        }

        let mut graph = DiGraph::<(), ()>::with_capacity(self.states(), self.edges.len());
        for _ in 0..self.states() {
            graph.add_node(());
        }
        for from in 0..self.states() {
            for (to, _) in self.edges(from) {
                graph.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
            }
        }

        Either::Right(kosaraju_scc(&graph).into_iter().rev().map(|nodes| {
            let mut states: Vec<usize> = nodes.into_iter().map(NodeIndex::index).collect();
            states.sort_unstable();
            states
        }))
    }
}
