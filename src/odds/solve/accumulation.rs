//! The exact mean and variance of a sum that has no bound, and of a product.
//!
//! The sum is left out of the chain, which may then be finite, and is carried along its links. With
//! `V(k)` the expected total, over the visits to a vertex, of the sum so far to the power k, each
//! `V(k)` solves the equations of the visits, from a start that the lower ones give.

use dashu_ratio::RBig;

use super::absorption::Absorption;
use super::product::{LinkTarget, Product};
use crate::base::error::Result;
use crate::markov::paths::{self, WeightedEdges};
use crate::markov::{Budget, FlowSolver};
use crate::odds::Reply;
use crate::odds::machine::{Accumulator, GameEnd, Problem};
use crate::randomizer::too_large;

/// The moments may take this part of a budget.
const BUDGET_PARTS: u64 = 4;

/// What is known exactly of a sum at the stop.
pub struct Accumulated {
    pub mean: RBig,
    pub variance: RBig,
    /// Whether it is known to have no greatest value.
    pub is_unbounded: bool,
}

/// The figures of a sum, unless some games never stop or none counts.
pub fn accumulated(accumulator: &Accumulator) -> Reply<Option<Accumulated>> {
    let Problem { drawing, work, .. } = accumulator.problem;
    let budget = &mut Budget::part(BUDGET_PARTS);
    let product = &mut Product::new(&accumulator.problem)?;
    product.round_limit = drawing.within;
    let start = product.start::<RBig>(budget)?;
    let absorption = Absorption::explore(product, budget)?.ok_or_else(too_large)?;
    let solver = FlowSolver::new(&absorption.flow, budget, work)?;

    let may_never_stop = absorption.can_end(|end| *end == GameEnd::Never);
    if may_never_stop || solver.trapped_state().is_some() || !absorption.can_end(GameEnd::has_value)
    {
        return Ok(None);
    }

    let mut visits = Vec::new();
    let mut at_stop = Vec::new();
    for power in 0..=2 {
        let (arriving, leaving) = match power {
            0 => (absorption.spread(&start), RBig::ZERO),
            _ => gains(product, &accumulator.steps, &visits, budget)?,
        };
        visits.push(solver.visits(arriving, budget)?);
        let carried = absorption.leaving(&visits[power], GameEnd::has_value, budget)?;
        at_stop.push(leaving + carried);
    }

    let mean = &at_stop[1] / &at_stop[0];
    let variance = &at_stop[2] / &at_stop[0] - mean.sqr();
    let is_unbounded = accumulator.only_rises()
        && drawing.given.is_none()
        && has_gaining_cycle(product, &absorption, &accumulator.steps)?;
    Ok(Some(Accumulated {
        mean: mean + &accumulator.initial,
        variance,
        is_unbounded,
    }))
}

/// The means of a product and of its square, each if it is finite. Each class multiplies it by its
/// positive factor. There are none unless every game stops and counts.
pub fn compounded(problem: &Problem, factors: &[RBig]) -> Reply<Option<[Option<RBig>; 2]>> {
    let budget = &mut Budget::part(BUDGET_PARTS);
    let product = &mut Product::new(problem)?;
    product.round_limit = problem.drawing.within;
    let start = product.start::<RBig>(budget)?;
    let absorption = Absorption::<RBig>::explore(product, budget)?.ok_or_else(too_large)?;
    let solver = FlowSolver::new(&absorption.flow, budget, problem.work)?;
    if solver.trapped_state().is_some() || absorption.can_end(|end| !end.has_value()) {
        return Ok(None);
    }

    let stop = product.vertices() + 1;
    let mut mean_of_power = |power| {
        let mut graph = vec![WeightedEdges::new(); stop + 1];
        graph[stop - 1].extend(start.iter().cloned());
        for (vertex, edges) in graph[..stop - 1].iter_mut().enumerate() {
            let row = product.row(vertex)?;
            for (link, edge) in product.links(vertex)?.iter().zip(&row.edges) {
                let to = match link.to {
                    LinkTarget::Vertex(to) => to as usize,
                    LinkTarget::End(_) => stop,
                };
                let factor = factors[edge.class.index()].pow(power);
                *edges.entry(to).or_default() += row.chance::<RBig>(edge) * factor;
            }
        }
        paths::total_weight(graph, budget)
    };
    Ok(Some([mean_of_power(1)?, mean_of_power(2)?]))
}

/// Whether a draw that adds something can be come back to.
fn has_gaining_cycle(
    product: &mut Product,
    absorption: &Absorption<RBig>,
    steps: &[RBig],
) -> Result<bool> {
    for component in absorption.flow.components() {
        for &vertex in &component {
            let row = product.row(vertex)?;
            for (link, edge) in product.links(vertex)?.iter().zip(&row.edges) {
                if let LinkTarget::Vertex(to) = link.to
                    && component.binary_search(&(to as usize)).is_ok()
                    && !steps[edge.class.index()].is_zero()
                {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

/// What the draws add to the next power of the sum, given the `visits` for the lower powers: on the
/// way to each vertex, and on the way to an end with a value.
fn gains(
    product: &mut Product,
    steps: &[RBig],
    visits: &[Vec<RBig>],
    budget: &mut Budget,
) -> Result<(Vec<RBig>, RBig)> {
    let mut arriving = vec![RBig::ZERO; product.vertices()];
    let mut leaving = RBig::ZERO;

    for (vertex, plain_visits) in visits[0].iter().enumerate() {
        let row = product.row(vertex)?;
        for (link, edge) in product.links(vertex)?.to_vec().into_iter().zip(&row.edges) {
            let step = &steps[edge.class.index()];
            let gain = match visits.get(1) {
                None => step * plain_visits,
                Some(sums) => step * (step * plain_visits + &sums[vertex] * RBig::from(2)),
            };
            budget.pay_for_fractions(3, &gain)?;

            let gain = gain * row.chance::<RBig>(edge);
            match link.to {
                LinkTarget::Vertex(to) => arriving[to as usize] += gain,
                LinkTarget::End(end) if product.ends[end as usize].has_value() => leaving += gain,
                LinkTarget::End(_) => {}
            }
        }
    }
    Ok((arriving, leaving))
}
