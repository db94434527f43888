//! Numbers that know how they were found, and numbers as people write and read them.

mod bisection;
pub mod format;
mod fractions;
pub mod parse;

use dashu_ratio::RBig;

pub use bisection::{boundary, first_where};
pub use fractions::{
    float_ratio, include_factor, over_common_denominator, ratio, shortest_decimal,
};

/// An answer, with the method that gave it.
#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    /// A fraction in lowest terms.
    Exact(RBig),
    /// Computed in floating point.
    Numeric(f64),
    /// Estimated from `trials`; 99 times in 100 the truth is within `margin` of `value`.
    Simulated {
        value: f64,
        margin: f64,
        trials: u64,
    },
    /// Worked out from a simulated number, and so with no margin of its own.
    FromSimulated(f64),
}

/// How far a number can be trusted, best first. What is worked out from it is no better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Precision {
    #[default]
    Exact,
    Numeric,
    Simulated,
}

impl Number {
    /// The nearest float.
    pub fn value(&self) -> f64 {
        match self {
            Number::Exact(exact) => exact.to_f64().value(),
            Number::Numeric(value)
            | Number::Simulated { value, .. }
            | Number::FromSimulated(value) => *value,
        }
    }

    /// How far it can be trusted.
    pub fn precision(&self) -> Precision {
        match self {
            Number::Exact(_) => Precision::Exact,
            Number::Numeric(_) => Precision::Numeric,
            Number::Simulated { .. } | Number::FromSimulated(_) => Precision::Simulated,
        }
    }

    /// The number as a fraction. A float stands for the decimal that it is written as.
    pub fn to_fraction(&self) -> RBig {
        match self {
            Number::Exact(exact) => exact.clone(),
            _ => shortest_decimal(self.value()),
        }
    }

    /// The same number, given that it was worked out from one of this precision.
    pub fn no_better_than(self, source: Precision) -> Number {
        match source {
            Precision::Simulated => Number::FromSimulated(self.value()),
            Precision::Numeric if self.precision() == Precision::Exact => {
                Number::Numeric(self.value())
            }
            _ => self,
        }
    }

    /// The name of the method.
    pub fn method(&self) -> &'static str {
        self.precision().name()
    }
}

impl Precision {
    /// The name of the method that gives it.
    pub fn name(self) -> &'static str {
        match self {
            Precision::Exact => "exact",
            Precision::Numeric => "numeric",
            Precision::Simulated => "simulated",
        }
    }
}

/// The fraction with a denominator of up to a million that a spreadsheet's 15 digits stand for, if
/// they are no whole number and there is one.
pub fn simple_fraction(float: f64) -> Option<RBig> {
    let shown: f64 = format!("{float:.14e}").parse().ok()?;
    let [low, high] = [1.0 - 1e-14, 1.0 + 1e-14].map(|it| RBig::try_from(shown * it).ok());
    let simplest = RBig::simplest_in(low?, high?);
    (shown.fract() != 0.0 && *simplest.denominator() <= 1_000_000_u32.into()).then_some(simplest)
}

/// Whether chances with this sum are within the one point of 1 that rounding may have cost.
pub fn is_about_one(sum: f64) -> bool {
    (0.99..=1.01).contains(&sum)
}
