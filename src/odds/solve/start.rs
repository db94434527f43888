//! Where a game is when a question starts, and what it deals next.

use dashu_ratio::RBig;

use super::calculation::{exact_or_numeric, probability};
use crate::base::error::{Result, error};
use crate::base::number::Number;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::markov::{Budget, Scalar};
use crate::odds::answer::{Refusal, Reply};
use crate::odds::belief::{Belief, long_run, long_run_of_nearest};
use crate::odds::chain::Chain;
use crate::odds::drawing::{Drawing, Step};
use crate::randomizer::{Class, Rule};

/// The states in which drawing may start. The chain tells apart the pieces seen.
pub fn belief<S: Scalar>(
    drawing: &Drawing,
    chain: &mut Chain,
    budget: &mut Budget,
) -> Reply<Belief<S>> {
    let start = &drawing.start;
    if start.is_like_start(drawing.rule) {
        return Ok(Belief::start());
    }

    let first_seen = start
        .after
        .first()
        .map(|&piece| chain.partition.class(piece));
    let mut belief = match first_seen {
        _ if !start.anywhere => Belief::start(),
        Some(class) if always_resets(chain, class)? => Belief::start(),
        _ => random_point(drawing.rule, chain, budget)?,
    };
    for (index, &piece) in start.after.iter().enumerate() {
        chain
            .work
            .progress(index as u64, Some(start.after.len() as u64))?;
        let states = belief.0.len();
        let chance: S = belief.observe(chain, chain.partition.class(piece))?;
        budget.pay_for_fractions(states, &chance)?;
        if chance.is_nothing() {
            return Err(Refusal::ImpossibleAfter { index });
        }
    }

    if drawing.step() == Step::Round {
        belief
            .0
            .retain(|(state, _)| chain.is_between_rounds(*state));
        belief = Belief::from_shares(belief.0).0;
    }
    if belief.0.is_empty() {
        return Err(error!("no round of this randomizer ends there").into());
    }
    Ok(belief)
}

/// The states at a random point of a long game.
fn random_point<S: Scalar>(
    rule: &dyn Rule,
    chain: &mut Chain,
    budget: &mut Budget,
) -> Result<Belief<S>> {
    if rule.keeps_variables()
        && let Some(belief) = long_run_of_nearest(chain)?
    {
        budget.rule_out_exactness()?;
        return Ok(belief);
    }
    long_run(chain, budget)
}

/// Whether a class can come in every state, and always leads to the same one, as the item of a pity
/// timer does. It is then of no matter where a game was before it.
fn always_resets(chain: &mut Chain, class: Class) -> Result<bool> {
    let mut reset = None;
    let mut checked = 0;
    while let Some(state) = chain.state(checked) {
        checked += 1;
        let row = chain.row(state)?;
        let mut targets = row.dealing(class).map(|edge| edge.to).peekable();
        if targets.peek().is_none() || targets.any(|to| *reset.get_or_insert(to) != to) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The chance that each item is the next. The drawing's stop does not matter.
pub fn next_item(drawing: &Drawing, work: &Work) -> Reply<Vec<Number>> {
    let partition = drawing.start.refine(drawing.rule.symmetry(), drawing.rule);
    let mut chain = Chain::new(drawing.rule, partition, work)?;
    exact_or_numeric(
        &mut (drawing, &mut chain),
        forecast::<f64>,
        forecast::<RBig>,
        work,
    )
}

/// The chance of each item, if the items of each of the chain's classes are equally likely.
fn forecast<S: Scalar>(
    (drawing, chain): &mut (&Drawing, &mut Chain),
    budget: &mut Budget,
) -> Reply<Vec<Number>> {
    let of_classes = belief::<S>(drawing, chain, budget)?.forecast(chain)?;

    let mut of_members = Vec::new();
    for (chance, members) in of_classes.into_iter().zip(chain.partition.members()) {
        of_members.push(probability(chance / &S::whole(members.len()))?);
    }

    let of_item = |item| of_members[chain.partition.class(item).index()].clone();
    Ok(drawing.rule.names().items().map(of_item).collect())
}
