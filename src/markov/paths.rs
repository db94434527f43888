//! The total weight of all the paths through a graph, which need not be finite.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

use super::Budget;
use crate::base::error::Result;

/// The positive weights of the edges from a node, by the node that they lead to.
pub type WeightedEdges = BTreeMap<usize, RBig>;

/// The sum, over the paths from the last node but one to the last, of the product of their weights,
/// if it is finite. No edge leads into the first of those or out of the second, and every node lies
/// on such a path.
///
/// Nodes are eliminated one at a time. The sum is finite if the loops back to each weigh under 1.
pub fn total_weight(mut graph: Vec<WeightedEdges>, budget: &mut Budget) -> Result<Option<RBig>> {
    let mut sources = vec![BTreeSet::new(); graph.len()];
    for (from, edges) in graph.iter().enumerate() {
        for &to in edges.keys() {
            sources[to].insert(from);
        }
    }

    let start = graph.len() - 2;
    for node in (0..start).rev() {
        let mut onward = std::mem::take(&mut graph[node]);
        let escape = RBig::ONE - onward.remove(&node).unwrap_or_default();
        if escape <= RBig::ZERO {
            return Ok(None);
        }

        for from in std::mem::take(&mut sources[node]) {
            let Some(inward) = graph[from].remove(&node) else {
                continue;
            };
            let through = inward / &escape;
            budget.pay_for_fractions(1 + 2 * onward.len(), &through)?;
            for (&to, weight) in &onward {
                *graph[from].entry(to).or_default() += &through * weight;
                sources[to].insert(from);
            }
        }
    }
    Ok(Some(graph[start].remove(&(start + 1)).unwrap_or_default()))
}
