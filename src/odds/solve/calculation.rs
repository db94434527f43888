//! The choice between exact and numeric work.

use dashu_int::UBig;

use super::mass::Mass;
use crate::base::error::{ErrorKind, Result, error};
use crate::base::number::Number;
use crate::base::work::{Work, unless_too_large};
use crate::markov::{Budget, Scalar};
use crate::odds::answer::{Refusal, Reply};

/// Work that is written once, for exact numbers and for floats.
pub trait Calculation {
    type Output;

    fn run<M: Mass>(&mut self, budget: &mut Budget) -> Reply<Self::Output>;
}

/// The exact answer if it is affordable, and else the numeric one.
///
/// The run in floats comes first. It is cheap, it finds the states, and it counts the work that the
/// exact run would do. A refusal in floats may be due to underflow, and so is not final.
pub fn exact_or_numeric<C: Calculation>(mut calculation: C, work: &Work) -> Reply<C::Output> {
    let mut estimate = Budget::estimate();
    let numeric = calculation.run::<f64>(&mut estimate);
    if matches!(&numeric, Err(Refusal::Failed(error)) if error.kind() != ErrorKind::Failure) {
        return numeric;
    }

    let Some(mut budget) = estimate.for_exact_run() else {
        return numeric;
    };
    let exact = calculation.run::<UBig>(&mut budget);
    unless_too_large(work.spend(budget.work_done()))?;
    match exact {
        Err(refusal) if refusal.is_too_large() => numeric,
        exact => exact,
    }
}

/// A result as an answer, unless floats could not hold it.
pub fn finite(result: impl Scalar) -> Result<Number> {
    match result.number() {
        Number::Numeric(value) if !value.is_finite() => Err(error!(
            "these chances are too small for floating point, and too long to work out exactly"
        )),
        number => Ok(number),
    }
}

/// The same for a chance, which rounding must not take past 1.
pub fn probability(result: impl Scalar) -> Result<Number> {
    Ok(match finite(result)? {
        Number::Numeric(value) => Number::Numeric(value.clamp(0.0, 1.0)),
        exact => exact,
    })
}
