//! Solving in floats by letting the chance flow, for a flow too tangled to eliminate.

use super::flow::Flow;
use super::scalar::Scalar;
use crate::base::error::{Error, Result};
use crate::base::work::{Work, obstacle};

/// The most edges that an iteration may follow before it is given up.
const PATIENCE: usize = 2_000_000_000;
/// The same, where elimination may still be tried.
const SHORT_PATIENCE: usize = 20_000_000;

/// What is still moving is looked at after so many sweeps.
const SWEEPS_BETWEEN_LOOKS: usize = 8;

/// The visits to each state of a flow that leaks, by Gauss-Seidel sweeps. Once every sweep only
/// scales what is still moving, the rest is a geometric series.
pub fn visits<S: Scalar>(flow: &Flow<S>, mut moving: Vec<S>, work: &Work) -> Result<Vec<S>> {
    let negligible = S::sum(&moving).float() * 1e-17;
    let mut visits = vec![S::default(); flow.states()];

    for _ in 0..PATIENCE / SWEEPS_BETWEEN_LOOKS / flow.edge_count().max(1) {
        for _ in 1..SWEEPS_BETWEEN_LOOKS {
            sweep(flow, &mut moving, &mut visits, work)?;
        }
        let before = moving.clone();
        sweep(flow, &mut moving, &mut visits, work)?;

        if S::sum(&moving).float() <= negligible {
            return Ok(visits);
        }
        if let Some(lost) = steady_loss(&before, &moving) {
            let mut all_sweeps: Vec<S> = moving.into_iter().map(|it| it / &lost).collect();
            sweep(flow, &mut all_sweeps, &mut visits, work)?;
            return Ok(visits);
        }
    }
    Err(too_tangled())
}

/// Visits each state in turn, and sends on what has come to it.
fn sweep<S: Scalar>(flow: &Flow<S>, moving: &mut [S], visits: &mut [S], work: &Work) -> Result<()> {
    pay_for_sweep(flow, work)?;
    for (state, visits) in visits.iter_mut().enumerate() {
        let amount = std::mem::take(&mut moving[state]);
        *visits += &amount;
        for (to, chance) in flow.edges(state) {
            moving[to] += &amount.times(chance);
        }
    }
    Ok(())
}

/// The share that a sweep loses, if it is the same at every state. The least and the greatest share
/// bound that of all later sweeps (Collatz and Wielandt).
fn steady_loss<S: Scalar>(before: &[S], after: &[S]) -> Option<S> {
    let lost = S::one() - &(S::sum(after) / &S::sum(before));
    let is_steady = |(before, after): (&S, &S)| {
        let error = before.float() - after.float() - before.float() * lost.float();
        error.abs() <= before.float() * lost.float() * 1e-12
    };
    (lost.float() > 0.0 && before.iter().zip(after).all(is_steady)).then_some(lost)
}

fn pay_for_sweep<S>(flow: &Flow<S>, work: &Work) -> Result<()> {
    if work.is_overdue() {
        return Err(too_tangled());
    }
    work.spend_on_floats(flow.edge_count() + 2 * flow.states())
}

fn too_tangled() -> Error {
    let cause = "this has too many states that all lead to each other";
    obstacle(cause, "name fewer items, or add `within`")
}

/// The expected total of the gains from each state on, by Gauss-Seidel sweeps. They go on until
/// the chance that is still unaccounted for is negligible from every state.
pub fn totals<S: Scalar>(flow: &Flow<S>, gains: &[S], work: &Work) -> Result<Vec<S>> {
    let mut totals = vec![S::default(); flow.states()];
    let mut unaccounted = vec![1.0; flow.states()];

    for _ in 0..PATIENCE / flow.edge_count().max(1) {
        pay_for_sweep(flow, work)?;
        for (state, gain) in gains.iter().enumerate().rev() {
            let (mut total, mut left) = (gain.clone(), 0.0);
            for (to, chance) in flow.edges(state) {
                total += &totals[to].times(chance);
                left += unaccounted[to] * chance.float();
            }
            (totals[state], unaccounted[state]) = (total, left);
        }

        if unaccounted.iter().all(|&left| left < 1e-17) {
            return Ok(totals);
        }
    }
    Err(too_tangled())
}

/// The stationary distribution of a flow that does not leak.
pub fn proportions<S: Scalar>(flow: &Flow<S>, work: &Work) -> Result<Vec<S>> {
    settled(flow, even_shares(flow), PATIENCE, work)?.ok_or_else(too_tangled)
}

/// The same, if two unlike starts both come to it soon. One alone could seem to have settled while
/// chance still seeps from one part of the flow to another.
pub fn proportions_if_quick<S: Scalar>(flow: &Flow<S>, work: &Work) -> Result<Option<Vec<S>>> {
    let Some(shares) = settled(flow, even_shares(flow), SHORT_PATIENCE, work)? else {
        return Ok(None);
    };

    let mut all_in_one = vec![S::default(); flow.states()];
    all_in_one[0] = S::one();
    let witness = settled(flow, all_in_one, SHORT_PATIENCE, work)?;
    let is_confirmed = witness.is_some_and(|witness| agree(&witness, &shares, 1e-11));
    Ok(is_confirmed.then_some(shares))
}

fn even_shares<S: Scalar>(flow: &Flow<S>) -> Vec<S> {
    vec![S::one() / &S::whole(flow.states()); flow.states()]
}

/// Steps the shares until they stop changing. Half of each stays put, or a bag's shares would cycle
/// for ever.
fn settled<S: Scalar>(
    flow: &Flow<S>,
    mut shares: Vec<S>,
    patience: usize,
    work: &Work,
) -> Result<Option<Vec<S>>> {
    let half = S::one() / &S::whole(2u8);

    for _ in 0..patience / flow.edge_count().max(1) {
        pay_for_sweep(flow, work)?;
        let halves: Vec<S> = shares.iter().map(|share| share.times(&half)).collect();
        let mut next = halves.clone();
        for (state, moving) in halves.iter().enumerate() {
            for (to, chance) in flow.edges(state) {
                next[to] += &moving.times(chance);
            }
        }

        if agree(&shares, &next, 1e-13) {
            return Ok(Some(next));
        }
        shares = next;
    }
    Ok(None)
}

/// The tolerance is relative to each share, since a question may be about the rarest states.
fn agree<S: Scalar>(these: &[S], those: &[S], tolerance: f64) -> bool {
    let is_close =
        |(this, that): (&S, &S)| (this.float() - that.float()).abs() <= that.float() * tolerance;
    these.iter().zip(those).all(is_close)
}
