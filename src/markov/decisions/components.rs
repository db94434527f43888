//! Tarjan's strongly connected components, without recursion, and in a few bytes a node.

use std::ops::Range;
use std::{iter, slice};

use super::{Edge, NodeId, Process};
use crate::base::error::Result;
use crate::base::work::Work;

const UNSEEN: u32 = 0;
const FINISHED: u32 = u32::MAX;

/// Each component comes after all those that it leads to.
#[derive(Default)]
pub struct Components {
    nodes: Vec<NodeId>,
    /// Where the components that have cycles are among those.
    cyclic: Vec<Range<u32>>,
}

pub enum Component<'a> {
    Acyclic(NodeId),
    /// The nodes are sorted.
    Cyclic(&'a [NodeId]),
}

/// A node whose edges are being followed.
struct Visit {
    node: NodeId,
    followed: u32,
    /// Its position on the stack of unfinished nodes, from 1.
    position: u32,
}

impl Components {
    pub fn all(process: &Process, work: &Work) -> Result<Components> {
        let nodes = 0..process.node_count() as NodeId;
        Components::search(process, nodes.rev(), |_| true, work)
    }

    /// Those of the nodes that can be reached from `start` through the ones that are `allowed`.
    pub fn reached(
        process: &Process,
        start: NodeId,
        allowed: impl Fn(NodeId) -> bool,
        work: &Work,
    ) -> Result<Components> {
        let nodes = breadth_first(process, start, &allowed).into_iter();
        Components::search(process, nodes.rev(), allowed, work)
    }

    /// If the farthest `roots` come first, the search stays shallow, and reads memory in order.
    fn search(
        process: &Process,
        roots: impl Iterator<Item = NodeId>,
        allowed: impl Fn(NodeId) -> bool,
        work: &Work,
    ) -> Result<Components> {
        let mut found = Components::default();
        // For each node, the lowest position on the stack that it is known to lead to.
        let mut lowest = vec![UNSEEN; process.node_count()];
        let mut unfinished = Vec::new();
        let mut visits = Vec::new();

        for root in roots {
            if lowest[root as usize] != UNSEEN {
                continue;
            }
            let is_finished = |edge: &Edge| lowest[edge.to as usize] == FINISHED;
            if process.edges(root).iter().all(is_finished) {
                work.spend(1)?;
                lowest[root as usize] = FINISHED;
                found.nodes.push(root);
                continue;
            }

            visits.push(Visit::begin(root, &mut unfinished, &mut lowest));
            while let Some(visit) = visits.last_mut() {
                let node = visit.node as usize;
                match process.edges(visit.node).get(visit.followed as usize) {
                    Some(edge) if !allowed(edge.to) => visit.followed += 1,
                    Some(edge) if lowest[edge.to as usize] == UNSEEN => {
                        visits.push(Visit::begin(edge.to, &mut unfinished, &mut lowest));
                    }
                    Some(edge) => {
                        lowest[node] = lowest[node].min(lowest[edge.to as usize]);
                        visit.followed += 1;
                    }
                    None => {
                        work.spend(1)?;
                        if lowest[node] == visit.position {
                            let members = unfinished.drain(visit.position as usize - 1..);
                            for &member in members.as_slice() {
                                lowest[member as usize] = FINISHED;
                            }
                            found.push(process, members.as_slice());
                        }
                        visits.pop();
                    }
                }
            }
        }
        Ok(found)
    }

    fn push(&mut self, process: &Process, members: &[NodeId]) {
        let start = self.nodes.len();
        self.nodes.extend(members);

        let has_loop = |node| process.edges(node).iter().any(|edge| edge.to == node);
        if members.len() > 1 || has_loop(members[0]) {
            self.nodes[start..].sort_unstable();
            self.cyclic.push(start as u32..self.nodes.len() as u32);
        }
    }

    pub fn has_cycles(&self) -> bool {
        !self.cyclic.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Component<'_>> {
        let mut cyclic = self.cyclic.iter().peekable();
        let mut next = 0;
        iter::from_fn(move || {
            if let Some(range) = cyclic.next_if(|range| range.start as usize == next) {
                next = range.end as usize;
                return Some(Component::Cyclic(&self.nodes[range.start as usize..next]));
            }
            next += 1;
            self.nodes.get(next - 1).copied().map(Component::Acyclic)
        })
    }
}

impl Component<'_> {
    pub fn nodes(&self) -> &[NodeId] {
        match self {
            Component::Acyclic(node) => slice::from_ref(node),
            Component::Cyclic(nodes) => nodes,
        }
    }
}

impl Visit {
    fn begin(node: NodeId, unfinished: &mut Vec<NodeId>, lowest: &mut [u32]) -> Visit {
        unfinished.push(node);
        let position = unfinished.len() as u32;
        lowest[node as usize] = position;
        Visit {
            node,
            followed: 0,
            position,
        }
    }
}

/// The nodes that can be reached, the nearest first.
fn breadth_first(
    process: &Process,
    start: NodeId,
    allowed: impl Fn(NodeId) -> bool,
) -> Vec<NodeId> {
    let mut is_reached = vec![false; process.node_count()];
    is_reached[start as usize] = true;
    let (mut reached, mut followed) = (vec![start], 0);
    while let Some(&node) = reached.get(followed) {
        for edge in process.edges(node).iter().filter(|edge| allowed(edge.to)) {
            if !std::mem::replace(&mut is_reached[edge.to as usize], true) {
                reached.push(edge.to);
            }
        }
        followed += 1;
    }
    reached
}
