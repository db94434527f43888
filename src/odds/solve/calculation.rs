//! Calculations that are written once, and run both in floats and exactly.

use std::ops::AddAssign;

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::base::error::{ErrorKind, Result, error};
use crate::base::number::{Number, float_ratio, over_common_denominator, ratio};
use crate::base::work::{Work, unless_too_large};
use crate::markov::{Budget, Scalar};
use crate::odds::{Refusal, Reply};

/// The exact answer if it is affordable, and else the numeric one. The two runs share `state`, and
/// are instances of one generic function.
///
/// The run in floats comes first. It is cheap, it finds the states, and it counts the work that the
/// exact run would do. A refusal in floats may be due to underflow, and so is not final.
pub fn exact_or_numeric<C, T>(
    state: &mut C,
    in_floats: fn(&mut C, &mut Budget) -> Reply<T>,
    exactly: fn(&mut C, &mut Budget) -> Reply<T>,
    work: &Work,
) -> Reply<T> {
    let mut estimate = Budget::estimate();
    let numeric = in_floats(state, &mut estimate);
    if matches!(&numeric, Err(Refusal::Failed(error)) if error.kind() != ErrorKind::Failure) {
        return numeric;
    }

    let Some(mut budget) = estimate.for_exact_run() else {
        return numeric;
    };
    let exact = exactly(state, &mut budget);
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

/// The bits that multiplying by a number adds: its logarithm, or its length if it is long.
pub fn bits_added_by(factor: &UBig) -> f64 {
    match u64::try_from(factor) {
        Ok(small) => libm::log2(small as f64),
        Err(_) => factor.bit_len() as f64,
    }
}

/// A chance times some denominator that is kept apart: a whole number, or a float over 1.
///
/// Whole numbers can be added and multiplied with no greatest common divisor, and so a long walk
/// reduces a fraction only once, at its end.
pub trait Mass: Clone + Default + 'static + for<'a> AddAssign<&'a Self> {
    type Scalar: Scalar;

    fn whole(number: UBig) -> Self;

    /// A number that is known both ways.
    fn either(exact: impl FnOnce() -> UBig, float: f64) -> Self;

    fn add_product(&mut self, mass: &Self, factor: &Self);

    /// Allows for a denominator that has grown by this factor.
    fn rescale(&mut self, factor: &UBig);

    /// The bits that it takes beyond a float's.
    fn bits(&self) -> u64;

    fn over(&self, denominator: &Self) -> Self::Scalar;

    fn float_over(&self, denominator: &Self) -> f64;

    /// Chances as masses, and their denominator.
    fn of_chances(chances: Vec<Self::Scalar>) -> (Vec<Self>, Self);

    fn total<'a>(masses: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut total = Self::default();
        for mass in masses {
            total += mass;
        }
        total
    }
}

impl Mass for UBig {
    type Scalar = RBig;

    fn whole(number: UBig) -> UBig {
        number
    }

    fn either(exact: impl FnOnce() -> UBig, _: f64) -> UBig {
        exact()
    }

    fn add_product(&mut self, mass: &UBig, factor: &UBig) {
        if factor.is_one() {
            *self += mass;
        } else if self.is_zero() {
            *self = mass * factor;
        } else {
            *self += mass * factor;
        }
    }

    fn rescale(&mut self, factor: &UBig) {
        *self *= factor;
    }

    fn bits(&self) -> u64 {
        self.bit_len() as u64
    }

    fn over(&self, denominator: &UBig) -> RBig {
        ratio(self.clone(), denominator.clone())
    }

    fn float_over(&self, denominator: &UBig) -> f64 {
        float_ratio(self, denominator)
    }

    fn of_chances(chances: Vec<RBig>) -> (Vec<UBig>, UBig) {
        over_common_denominator(&chances)
    }
}

impl Mass for f64 {
    type Scalar = f64;

    fn whole(number: UBig) -> f64 {
        number.to_f64().value()
    }

    fn either(_: impl FnOnce() -> UBig, float: f64) -> f64 {
        float
    }

    /// A mass near the smallest float is dropped, since arithmetic there is very slow.
    #[inline]
    fn add_product(&mut self, mass: &f64, factor: &f64) {
        if *mass > 1e-300 {
            *self += mass * factor;
        }
    }

    fn rescale(&mut self, _: &UBig) {}

    fn bits(&self) -> u64 {
        0
    }

    fn over(&self, denominator: &f64) -> f64 {
        self / denominator
    }

    fn float_over(&self, denominator: &f64) -> f64 {
        self / denominator
    }

    fn of_chances(chances: Vec<f64>) -> (Vec<f64>, f64) {
        (chances, 1.0)
    }
}
