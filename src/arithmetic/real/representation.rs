//! How a number is held, converted and compared.

use std::cmp::Ordering;
use std::sync::Arc;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::number::{Number, Precision, shortest_decimal};

/// The bits of the smallest number that has too many digits.
pub const MOST_BITS: usize =
    (limits::COMPUTED_DIGITS as f64 * std::f64::consts::LOG2_10) as usize + 1;

/// An exact fraction, or a float that knows how far it can be trusted.
///
/// `==` and `Hash` tell an exact 1 from a numeric 1, as a model's state must. What the language
/// calls equal is [`Real::compare`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Real(pub(super) Repr);

/// Each number has one form: a fraction is in lowest terms, and is `Big` only if it must be.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Repr {
    /// A narrow denominator leaves room for the tag in 16 bytes.
    Small {
        numerator: i64,
        denominator: u32,
    },
    Big(Arc<RBig>),
    /// A finite float that is not -0.
    Float {
        bits: u64,
        precision: Precision,
    },
}

impl Real {
    pub const ZERO: Real = Real::whole(0);
    pub const ONE: Real = Real::whole(1);

    #[inline]
    pub const fn whole(numerator: i64) -> Real {
        Real(Repr::Small {
            numerator,
            denominator: 1,
        })
    }

    /// Fails past the limit on digits.
    pub fn exact(fraction: RBig) -> Result<Real> {
        let numerator = i64::try_from(fraction.numerator());
        let denominator = u32::try_from(fraction.denominator());
        if let (Ok(numerator), Ok(denominator)) = (numerator, denominator) {
            return Ok(Real(Repr::Small {
                numerator,
                denominator,
            }));
        }

        if is_too_long(&fraction.numerator().unsigned_abs()) || is_too_long(fraction.denominator())
        {
            return Err(too_many_digits());
        }
        Ok(Real(Repr::Big(Arc::new(fraction))))
    }

    /// A float, which is numeric at best. Fails if it is not finite.
    pub fn inexact(value: f64, precision: Precision) -> Result<Real> {
        if !value.is_finite() {
            return Err(error!(
                "this is past 1.8e308, the limit of a number that is not exact"
            ));
        }

        // Adding zero turns -0 into 0.
        let bits = (value + 0.0).to_bits();
        let precision = precision.max(Precision::Numeric);
        Ok(Real(Repr::Float { bits, precision }))
    }

    /// A command's answer as an operand.
    pub fn from_number(number: &Number) -> Result<Real> {
        match number {
            Number::Exact(fraction) => Real::exact(fraction.clone()),
            _ => Real::inexact(number.value(), number.precision()),
        }
    }

    /// The number as a command's answer.
    pub fn to_number(&self) -> Number {
        match self.precision() {
            Precision::Exact => Number::Exact(self.to_fraction()),
            Precision::Numeric => Number::Numeric(self.to_f64()),
            Precision::Simulated => Number::FromSimulated(self.to_f64()),
        }
    }

    #[inline]
    pub fn precision(&self) -> Precision {
        match self.0 {
            Repr::Small { .. } | Repr::Big(_) => Precision::Exact,
            Repr::Float { precision, .. } => precision,
        }
    }

    #[inline]
    pub fn is_exact(&self) -> bool {
        self.precision() == Precision::Exact
    }

    /// The same number, given that it was worked out from one of this precision.
    #[inline]
    pub fn no_better_than(self, source: Precision) -> Result<Real> {
        if source <= self.precision() {
            return Ok(self);
        }
        Real::inexact(self.to_f64(), source)
    }

    /// The nearest float, which may be infinite.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            &Repr::Small {
                numerator,
                denominator,
            } if numerator.unsigned_abs() <= 1 << 53 => numerator as f64 / f64::from(denominator),
            Repr::Small { .. } => self.to_fraction().to_f64().value(),
            Repr::Big(fraction) => fraction.to_f64().value(),
            Repr::Float { bits, .. } => f64::from_bits(*bits),
        }
    }

    /// The number as a fraction. A float stands for the decimal that it is written as.
    pub fn to_fraction(&self) -> RBig {
        match &self.0 {
            &Repr::Small {
                numerator,
                denominator,
            } => RBig::from_parts(numerator.into(), denominator.into()),
            Repr::Big(fraction) => RBig::clone(fraction),
            Repr::Float { bits, .. } => shortest_decimal(f64::from_bits(*bits)),
        }
    }

    /// Its numerator and denominator in lowest terms, if it is exact and they are small.
    #[inline]
    pub fn to_small_fraction(&self) -> Option<(i64, u32)> {
        match self.0 {
            Repr::Small {
                numerator,
                denominator,
            } => Some((numerator, denominator)),
            _ => None,
        }
    }

    /// The number, if it is whole and fits. It need not be exact.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small {
                numerator,
                denominator,
            } => (denominator == 1).then_some(numerator),
            Repr::Big(_) => None,
            Repr::Float { .. } => self.to_whole()?.try_into().ok(),
        }
    }

    /// The number, if it is whole. It need not be exact.
    pub fn to_whole(&self) -> Option<IBig> {
        let (numerator, denominator) = self.to_fraction().into_parts();
        denominator.is_one().then_some(numerator)
    }

    /// How it compares with zero.
    #[inline]
    pub fn sign(&self) -> Ordering {
        match &self.0 {
            Repr::Small { numerator, .. } => numerator.cmp(&0),
            Repr::Big(fraction) => fraction.numerator().cmp(&IBig::ZERO),
            Repr::Float { bits, .. } => f64::from_bits(*bits).total_cmp(&0.0),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.sign().is_eq()
    }

    /// The bits that it takes, for a budget of work or memory.
    #[inline]
    pub fn bits(&self) -> usize {
        match &self.0 {
            Repr::Big(fraction) => {
                fraction.numerator().bit_len() + fraction.denominator().bit_len()
            }
            Repr::Small { .. } | Repr::Float { .. } => 64,
        }
    }

    /// Compares by value, whatever the precision.
    #[inline]
    pub fn compare(&self, other: &Real) -> Ordering {
        match (self.to_small_fraction(), other.to_small_fraction()) {
            (Some((a, b)), Some((c, d))) => {
                (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)))
            }
            _ => self.compare_slowly(other),
        }
    }

    fn compare_slowly(&self, other: &Real) -> Ordering {
        // Rounding keeps order, so only a tie between the floats needs the fractions.
        match self.to_f64().total_cmp(&other.to_f64()) {
            Ordering::Equal if self.is_exact() || other.is_exact() => {
                self.to_fraction().cmp(&other.to_fraction())
            }
            order => order,
        }
    }
}

fn is_too_long(magnitude: &UBig) -> bool {
    match magnitude.bit_len().cmp(&MOST_BITS) {
        Ordering::Equal => *magnitude >= UBig::from(10u8).pow(limits::COMPUTED_DIGITS),
        order => order.is_gt(),
    }
}

pub fn too_many_digits() -> Error {
    limits::exceeded("this number", limits::COMPUTED_DIGITS, "digits")
}

/// By value, and then by precision.
impl Ord for Real {
    fn cmp(&self, other: &Real) -> Ordering {
        self.compare(other)
            .then(self.precision().cmp(&other.precision()))
    }
}

impl PartialOrd for Real {
    fn partial_cmp(&self, other: &Real) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i64> for Real {
    #[inline]
    fn from(whole: i64) -> Real {
        Real::whole(whole)
    }
}

impl From<u64> for Real {
    #[inline]
    fn from(whole: u64) -> Real {
        match i64::try_from(whole) {
            Ok(whole) => Real::whole(whole),
            Err(_) => Real(Repr::Big(Arc::new(whole.into()))),
        }
    }
}

impl From<usize> for Real {
    #[inline]
    fn from(count: usize) -> Real {
        Real::from(count as u64)
    }
}
