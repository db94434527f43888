//! Quantities such as `2^H`, whose mean is decided by games too rare for any walk to reach.

use dashu_ratio::RBig;

use super::machine::Accumulator;
use super::{Distribution, Drawing, Formula, HeavyTail, Reply, solve};
use crate::arithmetic::{Operator, Real};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::work::Work;

/// `scale * base^exponent + offset`, where the base is positive and the scale is not 0.
pub struct Exponential<'a> {
    scale: RBig,
    base: &'a Real,
    exponent: &'a Formula,
    offset: RBig,
}

impl<'a> Exponential<'a> {
    /// The formula in this form, if it has it.
    pub fn of(formula: &'a Formula) -> Option<Exponential<'a>> {
        use Operator::{Add, Divide, Multiply, Power, Subtract};

        let (left, operator, right) = formula.as_arithmetic()?;
        let (inner, factor, addend) = match (left.number(), operator, right.number()) {
            (Some(base), Power, _) => {
                return base.sign().is_gt().then_some(Exponential {
                    scale: RBig::ONE,
                    base,
                    exponent: right,
                    offset: RBig::ZERO,
                });
            }
            (Some(number), Add, _) => (right, RBig::ONE, number.to_fraction()),
            (Some(number), Subtract, _) => (right, RBig::NEG_ONE, number.to_fraction()),
            (Some(number), Multiply, _) => (right, number.to_fraction(), RBig::ZERO),
            (_, Add, Some(number)) => (left, RBig::ONE, number.to_fraction()),
            (_, Subtract, Some(number)) => (left, RBig::ONE, -number.to_fraction()),
            (_, Multiply, Some(number)) => (left, number.to_fraction(), RBig::ZERO),
            (_, Divide, Some(number)) if !number.is_zero() => {
                (left, RBig::ONE / number.to_fraction(), RBig::ZERO)
            }
            _ => return None,
        };

        let inner = Exponential::of(inner).filter(|_| !factor.is_zero())?;
        Some(Exponential {
            scale: inner.scale * &factor,
            offset: inner.offset * factor + addend,
            ..inner
        })
    }

    /// Gives a distribution of it the exact mean and variance, if the exponent only adds up items.
    pub fn refine(&self, drawing: &Drawing, rough: &mut Distribution, work: &Work) -> Reply<()> {
        let Some(sum) = Accumulator::of(drawing, self.exponent, work)? else {
            return Ok(());
        };
        if !self.base.is_exact() || !sum.steps.iter().chain([&sum.initial]).all(RBig::is_int) {
            return Ok(());
        }

        let power = |exponent: &RBig| {
            Ok(self
                .base
                .power(&Real::exact(exponent.clone())?)?
                .to_fraction())
        };
        let factors: Vec<RBig> = sum.steps.iter().map(power).collect::<Result<_>>()?;
        let Some([mean, mean_square]) = solve::compounded(&sum.problem, &factors)? else {
            return Ok(());
        };

        let scale = power(&sum.initial)? * &self.scale;
        let spread = mean_square
            .zip(mean.as_ref())
            .map(|(square, mean)| square - mean.sqr());
        rough.variance = spread.map(|spread| Number::Exact(spread * scale.sqr()));
        rough.mean = mean.map(|mean| Number::Exact(mean * scale + &self.offset));
        rough.heavy_tail = rough.variance.is_none().then_some(HeavyTail::Infinite);
        Ok(())
    }
}
