//! Where a game is at a uniformly random point, once it has gone on for long.

use super::belief::Belief;
use super::chain::{Chain, Edge, StateId};
use crate::base::error::Result;
use crate::base::work::unless_too_large;
use crate::markov::{Budget, Flow, Scalar, Solver};

/// A chain that may have no end is first cut off at this many states. That will do if a long game
/// spends no more than [`NEGLIGIBLE_SHARE`] at the cut.
const NEAREST_STATES: usize = 10_000;
const NEGLIGIBLE_SHARE: f64 = 1e-30;

/// The share of a long game that is spent in each state.
pub fn long_run<S: Scalar>(chain: &mut Chain) -> Result<Belief<S>> {
    let mut budget = if S::EXACT {
        Budget::exact()
    } else {
        Budget::estimate()
    };
    long_run_on(&mut budget, chain)
}

/// The same, as part of some larger work.
pub(super) fn long_run_on<S: Scalar>(budget: &mut Budget, chain: &mut Chain) -> Result<Belief<S>> {
    let states = chain.reachable()?;
    among(&states, budget, chain)
}

/// The same in floats, for a chain that has many states and all but never leaves the nearest, as
/// with a counter that has no cap and is nearly always reset in time.
pub(super) fn long_run_of_nearest<S: Scalar>(chain: &mut Chain) -> Result<Option<Belief<S>>> {
    let states = chain.nearest(NEAREST_STATES)?;
    if S::EXACT || chain.state(NEAREST_STATES).is_none() {
        return Ok(None);
    }
    let belief = among::<S>(&states, &mut Budget::estimate(), chain);
    let Some(belief) = unless_too_large(belief)? else {
        return Ok(None);
    };

    let mut at_cut = 0.0;
    for (state, share) in &belief.0 {
        let is_cut = |edge: &Edge| edge.to.index() >= NEAREST_STATES;
        if !share.float().is_finite() {
            return Ok(None);
        } else if chain.row(*state)?.edges.iter().any(is_cut) {
            at_cut += share.float();
        }
    }
    Ok((at_cut <= NEGLIGIBLE_SHARE).then_some(belief))
}

/// The long run of the chain's first states. A draw that would leave them stays where it is.
fn among<S: Scalar>(
    states: &[StateId],
    budget: &mut Budget,
    chain: &mut Chain,
) -> Result<Belief<S>> {
    let mut flow = Flow::new();
    for &state in states {
        let row = chain.row(state)?;
        let onward = |edge: &Edge| {
            let stays_among = edge.to.index() < states.len();
            let to = if stays_among { edge.to } else { state };
            (to.index(), row.chance(edge))
        };
        flow.push(row.edges.iter().map(onward), None);
    }

    let mut start = vec![S::default(); states.len()];
    start[0] = S::one();
    let shares = Solver::new(&flow, budget, &chain.work)?.long_run(start, budget, &chain.work)?;

    let shares = states.iter().copied().zip(shares);
    Ok(Belief(
        shares.filter(|(_, share)| !share.is_nothing()).collect(),
    ))
}
