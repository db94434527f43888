//! Strategies that are sure to end.

use std::collections::VecDeque;
use std::mem::take;

use super::components::{Component, Components};
use super::{Edge, Node, NodeId, Process};
use crate::base::error::Result;
use crate::base::work::Work;

/// A strategy, and the nodes from which it is sure to end. From the others, none is.
#[derive(Clone)]
pub struct Play {
    /// For each choice, the index of the edge that is taken.
    pub chosen: Vec<u32>,
    /// It reaches no further than the last node that is avoided.
    is_avoided: Vec<bool>,
}

impl Play {
    pub fn sure_to_end(process: &Process, components: &Components, work: &Work) -> Result<Play> {
        let mut play = Play {
            chosen: vec![0; process.node_count()],
            is_avoided: Vec::new(),
        };
        for component in components.iter() {
            match component {
                Component::Acyclic(node) if play.is_doomed(process, node) => play.avoid(node),
                Component::Acyclic(_) => {}
                Component::Cyclic(nodes) => play.avoid_traps(process, nodes, work)?,
            }
        }
        Ok(play)
    }

    fn avoid_traps(&mut self, process: &Process, component: &[NodeId], work: &Work) -> Result<()> {
        // Avoiding one node may close the only way out from another.
        let mut has_changed = true;
        while take(&mut has_changed) {
            work.spend(16 * component.len())?;
            let gets_out = self.steer(process, component, |_, _| true);
            for (&node, gets_out) in component.iter().zip(gets_out) {
                if self.may_enter(node) && (!gets_out || self.is_doomed(process, node)) {
                    self.avoid(node);
                    has_changed = true;
                }
            }
        }
        Ok(())
    }

    fn avoid(&mut self, node: NodeId) {
        let length = self.is_avoided.len().max(node as usize + 1);
        self.is_avoided.resize(length, false);
        self.is_avoided[node as usize] = true;
    }

    pub fn may_enter(&self, node: NodeId) -> bool {
        self.is_avoided.get(node as usize) != Some(&true)
    }

    pub fn avoids_any(&self) -> bool {
        !self.is_avoided.is_empty()
    }

    pub fn followed<'p>(&self, process: &'p Process, node: NodeId) -> &'p [Edge] {
        let edges = process.edges(node);
        match process.node(node) {
            Node::Choice => std::slice::from_ref(&edges[self.chosen[node as usize] as usize]),
            _ => edges,
        }
    }

    /// Whether a node never ends, or may lead to an avoided one whatever the player does.
    fn is_doomed(&self, process: &Process, node: NodeId) -> bool {
        let is_open = |edge: &Edge| self.may_enter(edge.to);
        match process.node(node) {
            Node::Never => true,
            _ if !self.avoids_any() => false,
            Node::Choice => !process.edges(node).iter().any(is_open),
            _ => !process.edges(node).iter().all(is_open),
        }
    }

    /// Gives each choice of a component its first edge that `is_eligible`, except where a later one
    /// is needed in order ever to leave. Returns which of its nodes can then lead out of it.
    pub fn steer(
        &mut self,
        process: &Process,
        component: &[NodeId],
        is_eligible: impl Fn(NodeId, NodeId) -> bool,
    ) -> Vec<bool> {
        let mut ways = VecDeque::new();
        let mut ways_to = vec![Vec::new(); component.len()];
        for (place, &node) in component.iter().enumerate() {
            let is_choice = matches!(process.node(node), Node::Choice);
            let is_open = |to| {
                self.may_enter(node) && self.may_enter(to) && (!is_choice || is_eligible(node, to))
            };
            let open = (0..)
                .zip(process.edges(node))
                .filter(|(_, edge)| is_open(edge.to));
            let open: Vec<(u32, &Edge)> = open.collect();

            for (rank, &(index, edge)) in open.iter().enumerate() {
                let way = Way {
                    place,
                    index,
                    is_free: !is_choice || rank == 0,
                };
                match component.binary_search(&edge.to) {
                    Ok(to) => ways_to[to].push(way),
                    Err(_) => way.join(&mut ways),
                }
            }
        }

        let mut gets_out = vec![false; component.len()];
        while let Some(Way { place, index, .. }) = ways.pop_front() {
            if !std::mem::replace(&mut gets_out[place], true) {
                self.chosen[component[place] as usize] = index;
                ways_to[place].drain(..).for_each(|way| way.join(&mut ways));
            }
        }
        gets_out
    }
}

/// An edge that leads towards the way out of a component.
#[derive(Clone)]
struct Way {
    /// The place of its node in the component, and its own among that node's edges.
    place: usize,
    index: u32,
    /// Whether it is followed without passing over an earlier option.
    is_free: bool,
}

impl Way {
    fn join(self, queue: &mut VecDeque<Way>) {
        match self.is_free {
            true => queue.push_front(self),
            false => queue.push_back(self),
        }
    }
}
