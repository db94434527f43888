//! The distribution of a game's hidden state, given the pieces seen or at a random point.

use super::chain::{Chain, Edge, StateId};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::work::unless_too_large;
use crate::markov::{Budget, Flow, FlowSolver, Scalar};
use crate::randomizer::Class;

/// The states that a game may be in, with chances that add up to 1.
#[derive(Clone)]
pub struct Belief<S>(pub Vec<(StateId, S)>);

impl<S: Scalar> Belief<S> {
    /// The game has just begun.
    pub fn start() -> Belief<S> {
        Belief(vec![(StateId::START, S::one())])
    }

    /// The belief with chances in these proportions, and their sum. A state may be given twice.
    pub fn from_shares(mut shares: Vec<(StateId, S)>) -> (Belief<S>, S) {
        shares.retain(|(_, share)| !share.is_nothing());
        shares.sort_by_key(|&(state, _)| state);
        shares.dedup_by(|(state, share), (earlier, sum)| {
            if state == earlier {
                *sum += share;
            }
            state == earlier
        });

        let total = S::sum(shares.iter().map(|(_, share)| share));
        for (_, share) in &mut shares {
            *share = std::mem::take(share) / &total;
        }
        (Belief(shares), total)
    }

    /// Takes in one more piece, and gives the chance that it had. If none, the belief is empty.
    pub fn observe(&mut self, chain: &mut Chain, class: Class) -> Result<S> {
        let mut shares = Vec::new();
        for (state, held) in &self.0 {
            let row = chain.row(*state)?;
            shares.extend(
                row.dealing(class)
                    .map(|edge| (edge.to, row.chance::<S>(edge) * held)),
            );
        }

        let (belief, chance) = Belief::from_shares(shares);
        *self = belief;
        Ok(chance)
    }

    /// The chance that each class comes next.
    pub fn forecast(&self, chain: &mut Chain) -> Result<Vec<S>> {
        let mut chances = vec![S::default(); chain.partition.count()];
        for (state, held) in &self.0 {
            let row = chain.row(*state)?;
            for edge in &row.edges {
                chances[edge.class.index()] += &(row.chance::<S>(edge) * held);
            }
        }
        Ok(chances)
    }
}

/// A chain that was cut off will do if a long game spends no more than this share at the cut.
const NEGLIGIBLE_SHARE: f64 = 1e-30;

/// The share of a long game that is spent in each state.
pub fn long_run<S: Scalar>(chain: &mut Chain, budget: &mut Budget) -> Result<Belief<S>> {
    let states = chain.reachable()?;
    among(&states, budget, chain)
}

/// The same in floats, for a chain that has many states and all but never leaves the nearest, as
/// with a counter that has no cap and is nearly always reset in time.
pub(super) fn long_run_of_nearest<S: Scalar>(chain: &mut Chain) -> Result<Option<Belief<S>>> {
    let states = chain.nearest(limits::LONG_RUN_STATES)?;
    if S::EXACT || chain.state(limits::LONG_RUN_STATES).is_none() {
        return Ok(None);
    }
    let belief = among::<S>(&states, &mut Budget::estimate(), chain);
    let Some(belief) = unless_too_large(belief)? else {
        return Ok(None);
    };

    let mut at_cut = 0.0;
    for (state, share) in &belief.0 {
        let is_cut = |edge: &Edge| edge.to.index() >= limits::LONG_RUN_STATES;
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
    let shares = FlowSolver::new(&flow, budget, &chain.work)?.long_run(start, budget)?;

    let shares = states.iter().copied().zip(shares);
    Ok(Belief(
        shares.filter(|(_, share)| !share.is_nothing()).collect(),
    ))
}
