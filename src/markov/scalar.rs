//! The two kinds of arithmetic that every solver is written over.

use std::ops::{AddAssign, Div, Mul, Sub};

use dashu_base::{BitTest, Gcd};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::base::number::Number;

/// An exact fraction or a float.
pub trait Scalar:
    Clone
    + Default
    + PartialEq
    + for<'a> AddAssign<&'a Self>
    + for<'a> Sub<&'a Self, Output = Self>
    + for<'a> Mul<&'a Self, Output = Self>
    + for<'a> Div<&'a Self, Output = Self>
{
    /// Whether it never rounds.
    const EXACT: bool;

    fn whole(number: impl Into<UBig>) -> Self;

    /// A number that is known both ways.
    fn either(exact: impl FnOnce() -> RBig, float: f64) -> Self;

    /// The product, which spares a copy of either side.
    fn times(&self, other: &Self) -> Self;

    /// The bits that it takes beyond a float's.
    fn bits(&self) -> u64;

    fn float(&self) -> f64;

    /// The answer that it stands for.
    fn number(self) -> Number;

    fn one() -> Self {
        Self::whole(1u8)
    }

    fn is_nothing(&self) -> bool {
        *self == Self::default()
    }

    fn sum<'a>(terms: impl IntoIterator<Item = &'a Self>) -> Self
    where
        Self: 'a,
    {
        let mut sum = Self::default();
        for term in terms {
            sum += term;
        }
        sum
    }
}

impl Scalar for RBig {
    const EXACT: bool = true;

    fn whole(number: impl Into<UBig>) -> RBig {
        number.into().into()
    }

    fn either(exact: impl FnOnce() -> RBig, _: f64) -> RBig {
        exact()
    }

    fn times(&self, other: &RBig) -> RBig {
        self * other
    }

    fn bits(&self) -> u64 {
        let bits = self.numerator().bit_len() + self.denominator().bit_len();
        (bits as u64).saturating_sub(64)
    }

    fn float(&self) -> f64 {
        self.to_f64().value()
    }

    fn number(self) -> Number {
        Number::Exact(self)
    }

    /// It adds over a common denominator, and so reduces only once.
    fn sum<'a>(terms: impl IntoIterator<Item = &'a RBig>) -> RBig {
        let mut numerator = IBig::ZERO;
        let mut common = UBig::ONE;
        for term in terms {
            let shared = (&common).gcd(term.denominator());
            let growth = term.denominator() / &shared;
            numerator = numerator * &growth + term.numerator() * (&common / shared);
            common *= growth;
        }
        RBig::from_parts(numerator, common)
    }
}

impl Scalar for f64 {
    const EXACT: bool = false;

    fn whole(number: impl Into<UBig>) -> f64 {
        number.into().to_f64().value()
    }

    fn either(_: impl FnOnce() -> RBig, float: f64) -> f64 {
        float
    }

    fn times(&self, other: &f64) -> f64 {
        self * other
    }

    fn bits(&self) -> u64 {
        0
    }

    fn float(&self) -> f64 {
        *self
    }

    fn number(self) -> Number {
        Number::Numeric(self)
    }
}
