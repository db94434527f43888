//! How the games of a question end, by whichever solver its stop calls for.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::absorption::Absorption;
use super::calculation::{Mass, exact_or_numeric};
use super::ends::{EndMasses, GameEnds};
use super::product::{EndId, Product, VertexId};
use super::walk::{ForwardWalk, NEGLIGIBLE};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::watch::Watch;
use crate::base::work::too_much_work;
use crate::markov::{Budget, FlowSolver, Scalar};
use crate::odds::answer::Reply;
use crate::odds::drawing::Step;
use crate::odds::machine::{GameEnd, Problem};

/// A walk in floats looks this often at whether what is left still matters.
const STEPS_BETWEEN_LOOKS: u64 = 16;
/// The most rounds for which a linear solve is tried, where a walk could not be exact.
const MOST_SOLVED_ROUNDS: u64 = 1_000;

pub fn ends(problem: &Problem) -> Reply<Box<dyn GameEnds>> {
    let attempt = |round_limit| {
        let mut product = Product::new(problem)?;
        product.round_limit = round_limit;
        exact_or_numeric(&mut product, stopped::<f64>, stopped::<UBig>, problem.work)
    };

    let found = attempt(None);
    let is_final = match &found {
        Ok(ends) => ends.is_exact(),
        Err(refusal) => !refusal.is_too_large(),
    };

    // A walk never sees the last of a round that can go on for any number of draws.
    if !is_final
        && problem.drawing.step() == Step::Round
        && let Some(rounds @ ..=MOST_SOLVED_ROUNDS) = problem.drawing.within
    {
        match attempt(Some(rounds)) {
            Err(refusal) if refusal.is_too_large() => {}
            solved => return solved,
        }
    }
    found
}

fn stopped<M: Mass>(product: &mut Product, budget: &mut Budget) -> Reply<Box<dyn GameEnds>> {
    let start = product.start::<M::Scalar>(budget)?;
    if product.drawing.within.is_some() && product.round_limit.is_none() {
        return Ok(Box::new(walked::<M>(product, start, budget)?));
    }

    let ends = match Absorption::explore(product, budget)? {
        Some(absorption) => solved::<M>(product, &absorption, &start, budget)?,
        None if product.round_limit.is_some() => return Err(too_much_work().into()),
        None => {
            budget.rule_out_exactness()?;
            walked::<M>(product, start, budget)?
        }
    };
    Ok(Box::new(ends))
}

/// Walks to the last step, or in floats until the games that are left cannot matter.
fn walked<M: Mass>(
    product: &mut Product,
    start: Vec<(VertexId, M::Scalar)>,
    budget: &mut Budget,
) -> Result<EndMasses<M>> {
    let drawing = product.drawing;
    let mut walk = ForwardWalk::<M>::new(start);

    for step in 1..=drawing.within.unwrap_or(u64::MAX) {
        walk.step(product, budget)?;
        if let Some(draws) = drawing.most_draws() {
            walk.end_games(|vertex| Ok(product.settled(vertex, draws - step)))?;
        }
        if walk.going.is_empty() {
            break;
        }
        if !step.is_multiple_of(STEPS_BETWEEN_LOOKS) {
            continue;
        }

        product.work.progress(step, drawing.within)?;
        if budget.is_spent() && walk.chance_going() <= NEGLIGIBLE * significant(&walk, product) {
            walk.going.clear();
            walk.is_cut = true;
            break;
        }
        if drawing.within.is_none() && walk.links_followed > limits::OPEN_WALK_STEPS {
            return Err(too_much_work());
        }
    }
    walk.end_games(|vertex| product.judge(vertex).map(Some))?;
    budget.pay_for_reducing(1, 2 * walk.bits())?;

    let masses = walk
        .ended
        .drain()
        .map(|(end, mass)| (product.ends[end].clone(), mass));
    Ok(EndMasses {
        masses: masses.collect(),
        is_complete: !walk.is_cut,
    })
}

/// The chance that a game has ended with a value other than 0. A chance or a mean is made of those.
fn significant<M: Mass>(walk: &ForwardWalk<M>, product: &Product) -> f64 {
    let masses = walk
        .ended
        .iter()
        .filter(|(end, _)| product.ends[*end].holds());
    M::total(masses.map(|(_, mass)| mass)).float_over(&walk.denominator)
}

fn solved<M: Mass>(
    product: &Product,
    absorption: &Absorption<M::Scalar>,
    start: &[(VertexId, M::Scalar)],
    budget: &mut Budget,
) -> Result<EndMasses<M>> {
    let solver = FlowSolver::new(&absorption.flow, budget, product.work)?;
    let visits = solver.visits(absorption.spread(start), budget)?;

    let mut by_end = BTreeMap::<EndId, M::Scalar>::new();
    for (vertex, end, chance) in &absorption.exits {
        let total = by_end.entry(*end).or_default();
        *total += &visits[*vertex].times(chance);
        budget.pay_for_fractions(1, total)?;
    }

    let mut ends: Vec<GameEnd> = by_end
        .keys()
        .map(|&end| product.ends[end].clone())
        .collect();
    let mut chances: Vec<M::Scalar> = by_end.into_values().collect();
    if solver.trapped_state().is_some() {
        ends.push(GameEnd::Never);
        chances.push(solver.trapped(&visits));
    }
    Ok(EndMasses {
        masses: ends.into_iter().zip(M::of_chances(chances).0).collect(),
        is_complete: true,
    })
}
