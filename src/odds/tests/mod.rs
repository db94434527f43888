//! The engine against a listing of every sequence, its reductions and short cuts against the plain
//! chain, its simulations against its exact answers, and some known results.

mod endless_rounds;
mod known;
mod listed;
mod naive;
mod random;
mod reduced;
mod simulated;

use std::sync::Arc;

use crate::arithmetic::Comparison;
use crate::base::names::Item;
use crate::base::number::Number;
use crate::base::work::Work;
use crate::odds::machine::Reductions;
use crate::odds::solver::Solver;
use crate::odds::{Drawing, Formula, Measure, Pattern, Window};
use crate::randomizer::{Rule, catalog};
use crate::weights::tests::weights;

const REDUCED: Reductions = Reductions::ALL;

/// It tells every item and every value apart, and follows every game to its stop.
const PLAIN: Reductions = Reductions {
    memory: false,
    occupancy: false,
    short_cuts: false,
};

const WITHOUT_SHORT_CUTS: Reductions = Reductions {
    short_cuts: false,
    ..Reductions::ALL
};

fn work() -> Work<'static> {
    Work::unwatched()
}

fn solver(reductions: Reductions) -> Solver<'static> {
    Solver {
        reductions,
        work: Work::unwatched(),
    }
}

/// Independent picks with these weights.
fn picks(table: &str) -> Arc<dyn Rule> {
    catalog::weights(&Arc::new(weights(table))).rule
}

/// Plain bags with these copies.
fn bags(copies: &[u64]) -> Arc<dyn Rule> {
    catalog::bag(&Arc::new(crate::bag::tests::pool(copies))).rule
}

fn count(items: &[u32]) -> Formula {
    let items: Vec<Item> = items.iter().copied().map(Item).collect();
    Measure::Count(Pattern::exactly(&items), Window::ALL).into()
}

fn at_least(formula: impl Into<Formula>, least: i64) -> Formula {
    formula
        .into()
        .compare(Comparison::AtLeast, Formula::whole(least))
}

fn within(rule: &dyn Rule, steps: u64) -> Drawing<'_> {
    Drawing {
        within: Some(steps),
        ..Drawing::on(rule)
    }
}

fn until(rule: &dyn Rule, condition: Formula) -> Drawing<'_> {
    Drawing {
        until: Some(condition),
        ..Drawing::on(rule)
    }
}

fn exact(fraction: &str) -> Number {
    Number::Exact(fraction.parse().unwrap())
}

/// A simulated number may be off by half as much again as its margin.
#[track_caller]
fn assert_close(found: &Number, truth: &Number, about: &str) {
    let allowed = match found {
        Number::Simulated { margin, .. } => 1.5 * margin,
        _ => 1e-9 * truth.value().abs() + 1e-14,
    };
    let is_close = (found.value() - truth.value()).abs() <= allowed;
    assert!(is_close, "{about}: {found:?} against {truth:?}");
}
