//! The wait for many hits, where each hit puts the game back at its start, as with a pity timer. The
//! waits between the hits are then independent and alike, so only one of them has to be solved.

use std::iter::repeat_n;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::absorption::Absorption;
use super::lengths::{Extent, Solved, WaitLengths, WalkEnd};
use super::product::Product;
use super::waiting::{Passes, WaitCount, make_exact};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::markov::Budget;
use crate::odds::chain::StateId;
use crate::odds::machine::Problem;
use crate::odds::{Distribution, Reply};
use crate::randomizer::Class;

/// The most states of one wait, and the most draws of them all.
const MOST_STATES: usize = 5_000;
const MOST_DRAWS: u64 = 200_000;

/// The distribution of a wait of that kind, if each hit is sure to come within so many draws.
pub fn renewed_wait(problem: &Problem) -> Reply<Option<Distribution>> {
    let is_for_several =
        |(hits, needed): &(Vec<_>, _)| !hits.is_empty() && (2..=MOST_DRAWS).contains(needed);
    let Some((hits, needed)) = problem.counted_hits().filter(is_for_several) else {
        return Ok(None);
    };
    let product = &mut Product::new(problem)?;
    let last_wait = product.restarted_after(repeat_n(hits[0], needed as usize - 1))?;
    if !every_hit_restarts(product, &hits)? {
        return Ok(None);
    }

    let budget = &mut Budget::part(4);
    let Some(absorption) = Absorption::<RBig>::explore(product, budget)? else {
        return Ok(None);
    };
    let start = [(last_wait, RBig::ONE)];
    let extent = Extent::of(product, &absorption, &start);
    let longest = match extent {
        Extent::Steps(longest) if longest * needed <= MOST_DRAWS => longest,
        _ => return Ok(None),
    };
    let mut passes = Passes::new(product, &absorption, &start, budget)?;
    if passes.may_never_stop {
        return Ok(None);
    }
    let (mean, variance) = passes.moments(&RBig::ONE, WaitCount::Wait)?;
    drop(passes);

    let to_its_end = WalkEnd::Solved(Solved {
        valued: 1.0,
        mean_steps: None,
    });
    let once = WaitLengths::walk(product, &[(last_wait, 1.0)], to_its_end, extent)?;
    let lengths = once.repeated(needed, problem.work)?;
    let mut wait = lengths.distribution(1, 1.0, Extent::Steps(longest * needed))?;

    let budget = &mut WaitCount::Wait.rows_budget();
    let start = product.start(budget)?;
    make_exact::<UBig>(&mut wait.rows, product, start, &RBig::ONE, budget)?;

    let of_all = |one: Number| Some(Number::Exact(one.to_fraction() * RBig::from(needed)));
    Ok(Some(Distribution {
        ever: Number::Exact(RBig::ONE),
        mean: of_all(mean),
        variance: of_all(variance),
        ..wait
    }))
}

/// Explores one wait, unless it is large or a hit in it leaves the game anywhere else.
fn every_hit_restarts(product: &mut Product, hits: &[Class]) -> Result<bool> {
    for vertex in 0..MOST_STATES {
        if vertex == product.vertices() {
            return Ok(true);
        }
        let row = product.row(vertex)?;
        let mut targets = hits.iter().flat_map(|&hit| row.dealing(hit));
        if targets.any(|edge| edge.to != StateId::START) {
            break;
        }
        product.links(vertex)?;
    }
    Ok(false)
}
