//! Tarjan's strongly connected components, without recursion, and in a few bytes a node.

use super::{NodeId, Process};
use crate::base::error::Result;
use crate::base::work::Work;

const UNSEEN: u32 = 0;
const FINISHED: u32 = u32::MAX;

/// Each component is sorted, and comes after all those that it leads to.
pub struct Components {
    nodes: Vec<NodeId>,
    ends: Vec<u32>,
}

/// A node whose edges are being followed.
struct Visit {
    node: NodeId,
    followed: u32,
    /// Its position on the stack of unfinished nodes, from 1.
    position: u32,
}

impl Components {
    /// Those of the nodes that can be reached from `start` through the ones that are `allowed`.
    pub fn of(
        process: &Process,
        start: NodeId,
        allowed: impl Fn(NodeId) -> bool,
        work: &Work,
    ) -> Result<Components> {
        let mut found = Components {
            nodes: Vec::new(),
            ends: Vec::new(),
        };
        // For each node, the lowest position on the stack that it is known to lead to.
        let mut lowest = vec![UNSEEN; process.node_count()];
        let mut unfinished = Vec::new();
        let mut visits = Vec::new();
        // A search that starts from the farthest nodes stays shallow, and reads memory in order.
        let mut roots = breadth_first(process, start, &allowed).into_iter().rev();
        let mut entering = None;

        loop {
            if let Some(node) = entering.take() {
                work.spend(1)?;
                unfinished.push(node);
                let position = unfinished.len() as u32;
                lowest[node as usize] = position;
                visits.push(Visit {
                    node,
                    followed: 0,
                    position,
                });
            }
            let Some(visit) = visits.last_mut() else {
                entering = roots.find(|&root| lowest[root as usize] == UNSEEN);
                match entering {
                    Some(_) => continue,
                    None => return Ok(found),
                }
            };

            let node = visit.node as usize;
            match process.edges(visit.node).get(visit.followed as usize) {
                Some(edge) if !allowed(edge.to) => visit.followed += 1,
                Some(edge) if lowest[edge.to as usize] == UNSEEN => entering = Some(edge.to),
                Some(edge) => {
                    lowest[node] = lowest[node].min(lowest[edge.to as usize]);
                    visit.followed += 1;
                }
                None => {
                    if lowest[node] == visit.position {
                        let component = &mut unfinished[visit.position as usize - 1..];
                        component
                            .iter()
                            .for_each(|&member| lowest[member as usize] = FINISHED);
                        component.sort_unstable();
                        found
                            .nodes
                            .extend(unfinished.drain(visit.position as usize - 1..));
                        found.ends.push(found.nodes.len() as u32);
                    }
                    visits.pop();
                }
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &[NodeId]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts
            .zip(&self.ends)
            .map(|(start, &end)| &self.nodes[start as usize..end as usize])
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

/// The node of a component that has only that one and no cycle.
#[inline]
pub fn acyclic(process: &Process, component: &[NodeId]) -> Option<NodeId> {
    let &[node] = component else { return None };
    process
        .edges(node)
        .iter()
        .all(|edge| edge.to != node)
        .then_some(node)
}
