//! The numbers of expressions.
//!
//! Arithmetic keeps a fraction exact, and tries machine words first. Floats go through `libm`, so
//! every platform agrees.

use std::cmp::Ordering;
use std::f64::consts::LN_2;
use std::fmt;
use std::ops::{Add, Div, Mul, Sub};
use std::sync::Arc;

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::number::{Number, Precision, format, shortest_decimal};

/// The bits of the smallest number that has too many digits.
pub(super) const MOST_BITS: usize =
    (limits::COMPUTED_DIGITS as f64 * std::f64::consts::LOG2_10) as usize + 1;

/// An exact fraction, or a float that knows how far it can be trusted.
///
/// `==` and `Hash` tell an exact 1 from a numeric 1, as a model's state must. What the language
/// calls equal is [`Real::compare`].
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Real(Repr);

/// Each number has one form: a fraction is in lowest terms, and is `Big` only if it must be.
#[derive(Clone, PartialEq, Eq, Hash)]
// After a tag of one byte, the rest would be copied in overlapping pieces, which stalls a processor.
#[repr(u32)]
enum Repr {
    /// A narrow denominator leaves room for the tag in 16 bytes.
    Small {
        denominator: u32,
        numerator: i64,
    },
    Big(Arc<RBig>),
    /// A finite float that is not -0.
    Float {
        precision: Precision,
        bits: u64,
    },
}

impl Real {
    pub const ZERO: Real = Real::whole(0);
    pub const ONE: Real = Real::whole(1);

    #[inline]
    const fn small(numerator: i64, denominator: u32) -> Real {
        Real(Repr::Small {
            numerator,
            denominator,
        })
    }

    #[inline]
    pub const fn whole(numerator: i64) -> Real {
        Real::small(numerator, 1)
    }

    /// Fails past the limit on digits.
    pub fn exact(fraction: RBig) -> Result<Real> {
        if let Ok(numerator) = i64::try_from(fraction.numerator())
            && let Ok(denominator) = u32::try_from(fraction.denominator())
        {
            return Ok(Real::small(numerator, denominator));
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
        match self.to_small_fraction() {
            Some((numerator, denominator)) => (denominator == 1).then_some(numerator),
            None if self.is_exact() => None,
            None => self.to_whole()?.try_into().ok(),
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

impl Real {
    #[inline]
    pub fn plus(&self, other: &Real) -> Result<Real> {
        self.in_words(other, |[a, b, c, d]| (a * d + c * b, b * d))
            .map_or_else(|| self.in_general(other, RBig::add, f64::add), Ok)
    }

    #[inline]
    pub fn minus(&self, other: &Real) -> Result<Real> {
        self.in_words(other, |[a, b, c, d]| (a * d - c * b, b * d))
            .map_or_else(|| self.in_general(other, RBig::sub, f64::sub), Ok)
    }

    #[inline]
    pub fn times(&self, other: &Real) -> Result<Real> {
        self.in_words(other, |[a, b, c, d]| (a * c, b * d))
            .map_or_else(|| self.in_general(other, RBig::mul, f64::mul), Ok)
    }

    pub fn divided_by(&self, other: &Real) -> Result<Real> {
        if other.is_zero() {
            return Err(division_by_zero());
        }
        self.in_words(other, |[a, b, c, d]| (a * d * c.signum(), b * c.abs()))
            .map_or_else(|| self.in_general(other, RBig::div, f64::div), Ok)
    }

    /// The remainder of a division that rounds down, which has the sign of `other`.
    pub fn modulo(&self, other: &Real) -> Result<Real> {
        if other.is_zero() {
            return Err(division_by_zero());
        }

        if let (Some((a, 1)), Some((c @ 1.., 1))) =
            (self.to_small_fraction(), other.to_small_fraction())
        {
            return Ok(Real::whole(a.rem_euclid(c)));
        }
        self.in_fractions(other, |dividend, divisor| {
            let quotient = (&dividend / &divisor).floor();
            dividend - divisor * quotient
        })
    }

    pub fn negated(&self) -> Result<Real> {
        Real::ZERO.minus(self)
    }

    pub fn abs(&self) -> Result<Real> {
        if self.sign().is_lt() {
            self.negated()
        } else {
            Ok(self.clone())
        }
    }

    pub fn floor(&self) -> Result<Real> {
        match self.to_small_fraction() {
            Some((a, b)) => Ok(Real::whole(a.div_euclid(b.into()))),
            None => {
                Real::exact(self.to_fraction().floor().into())?.no_better_than(self.precision())
            }
        }
    }

    pub fn ceil(&self) -> Result<Real> {
        self.negated()?.floor()?.negated()
    }

    /// To so many decimal places, or to tens and hundreds if they are negative. Halves round away
    /// from zero.
    pub fn round(&self, places: i64) -> Result<Real> {
        if places.unsigned_abs() > limits::COMPUTED_DIGITS as u64 {
            return Err(too_many_digits());
        }

        let scale = RBig::from(10u8).pow(places as isize);
        let rounded = RBig::from((self.to_fraction() * &scale).round()) / scale;
        Real::exact(rounded)?.no_better_than(self.precision())
    }

    /// Applies `operation` to small fractions a/b and c/d. Nothing, unless the result is small too.
    #[inline]
    fn in_words(
        &self,
        other: &Real,
        operation: impl Fn([i128; 4]) -> (i128, i128),
    ) -> Option<Real> {
        let (a, b) = self.to_small_fraction()?;
        let (c, d) = other.to_small_fraction()?;
        let (numerator, denominator) = operation([a.into(), b.into(), c.into(), d.into()]);

        let numerator = i64::try_from(numerator).ok()?;
        if denominator == 1 {
            return Some(Real::whole(numerator));
        }

        let denominator = i64::try_from(denominator).ok()?;
        let common = numerator.unsigned_abs().gcd(denominator.unsigned_abs()) as i64;
        let denominator = u32::try_from(denominator / common).ok()?;
        Some(Real::small(numerator / common, denominator))
    }

    fn in_general(
        &self,
        other: &Real,
        on_fractions: fn(RBig, RBig) -> RBig,
        on_floats: fn(f64, f64) -> f64,
    ) -> Result<Real> {
        let is_exact = self.is_exact() && other.is_exact();
        if !is_exact
            && let (Some(left), Some(right)) = (self.within_floats(), other.within_floats())
        {
            return self.inexact_with(other, on_floats(left, right));
        }
        self.in_fractions(other, on_fractions)
    }

    fn in_fractions(&self, other: &Real, operation: fn(RBig, RBig) -> RBig) -> Result<Real> {
        let result = operation(self.to_fraction(), other.to_fraction());
        if self.is_exact() && other.is_exact() {
            return Real::exact(result);
        }
        self.inexact_with(other, result.to_f64().value())
    }

    /// A float that was computed from the two, and is as precise as the worse of them.
    fn inexact_with(&self, other: &Real, value: f64) -> Result<Real> {
        Real::inexact(value, self.precision().max(other.precision()))
    }

    /// The nearest float, unless the number is too large or too small for one.
    fn within_floats(&self) -> Option<f64> {
        let float = self.to_f64();
        (float.is_normal() || !matches!(self.0, Repr::Big(_))).then_some(float)
    }
}

fn division_by_zero() -> Error {
    error!("this divides by zero")
}

/// Past this, the rounding of a base such as 1 - 1e-12 to a float would show in its power.
const LARGE_EXPONENT: f64 = 2048.0;

impl Real {
    /// Exact if both are and the exponent is whole.
    pub fn power(&self, exponent: &Real) -> Result<Real> {
        if self.is_zero() && exponent.sign().is_lt() {
            return Err(division_by_zero());
        }

        let whole_exponent = exponent.to_whole();
        if self.sign().is_lt() && whole_exponent.is_none() {
            return Err(error!("a negative number has no power that is not whole"));
        }
        if self.is_exact()
            && exponent.is_exact()
            && let Some(exponent) = &whole_exponent
        {
            return exact_power(&self.to_fraction(), exponent);
        }

        let loses_digits =
            self.is_exact() && !self.is_zero() && exponent.to_f64().abs() > LARGE_EXPONENT;
        let value = match self.within_floats() {
            Some(base) if !loses_digits => libm::pow(base, exponent.to_f64()),
            _ => {
                let size = libm::exp(exponent.to_f64() * self.abs()?.ln()?.to_f64());
                let is_odd = whole_exponent.is_some_and(|exponent| exponent.bit(0));
                let is_negative = self.sign().is_lt() && is_odd;
                if is_negative { -size } else { size }
            }
        };
        self.inexact_with(exponent, value)
    }

    pub fn sqrt(&self) -> Result<Real> {
        if self.sign().is_lt() {
            return Err(error!("a negative number has no square root"));
        }

        let (mantissa, exponent) = self.scaled_to_a_float();
        let root = libm::scalbn(libm::sqrt(mantissa), exponent / 2);
        Real::inexact(root, self.precision())
    }

    pub fn ln(&self) -> Result<Real> {
        if self.sign().is_le() {
            return Err(error!("only a number above 0 has a logarithm"));
        }

        let (mantissa, exponent) = self.scaled_to_a_float();
        let value = if exponent == 0 && (0.5..2.0).contains(&mantissa) {
            // A float would lose most of the digits of a chance such as 1 - 1e-15.
            libm::log1p(self.minus(&Real::ONE)?.to_f64())
        } else {
            libm::log(mantissa) + f64::from(exponent) * LN_2
        };
        Real::inexact(value, self.precision())
    }

    pub fn exp(&self) -> Result<Real> {
        Real::inexact(libm::exp(self.to_f64()), self.precision())
    }

    /// A float, and the even power of two by which it must be multiplied to give the number.
    fn scaled_to_a_float(&self) -> (f64, i32) {
        if let Some(float) = self.within_floats() {
            return (float, 0);
        }

        let fraction = self.to_fraction();
        let bits = fraction.numerator().bit_len() as i32 - fraction.denominator().bit_len() as i32;
        let exponent = bits / 2 * 2;
        let mantissa = fraction / RBig::from(2u8).pow(exponent as isize);
        (mantissa.to_f64().value(), exponent)
    }
}

/// A result that is sure to have too many digits is refused before it is computed.
fn exact_power(base: &RBig, exponent: &IBig) -> Result<Real> {
    let numerator_bits = base.numerator().unsigned_abs().bit_len();
    let least_bits_each = numerator_bits.max(base.denominator().bit_len()) - 1;
    let size = exponent.unsigned_abs();

    let times = match least_bits_each {
        0 if size.is_zero() => 0,
        // The powers of -1, 0 and 1 repeat with a period of two.
        0 => 2 + usize::from(size.bit(0)),
        _ => usize::try_from(size)
            .ok()
            .filter(|&times| times <= MOST_BITS / least_bits_each)
            .ok_or_else(|| too_many_digits().help("`exp(n * ln(x))` is a numeric `x^n`"))?,
    };

    let sign = if *exponent < IBig::ZERO { -1 } else { 1 };
    Real::exact(base.pow(sign * times as isize))
}

/// The most digits of a fraction that is written as a decimal.
const DECIMAL_DIGITS: usize = 15;

impl Real {
    /// The number as a decimal, if that is exact within 15 digits.
    pub fn short_decimal(&self) -> Option<String> {
        let decimal = format::finite_decimal(&self.to_fraction(), DECIMAL_DIGITS)?;
        let digits = decimal.trim_start_matches(['-', '0']).bytes();
        (digits.filter(u8::is_ascii_digit).count() <= DECIMAL_DIGITS).then_some(decimal)
    }

    /// The number for a message, rounded if it is long.
    pub fn brief(&self) -> String {
        let written = (self.bits() <= 256).then(|| self.to_string());
        written
            .filter(|written| written.len() <= 40)
            .unwrap_or_else(|| format!("about {}", format::decimal(&self.to_number())))
    }
}

/// A decimal if that is exact within 15 digits or the number is not exact, or else a fraction.
impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.is_exact() {
            return f.write_str(&format::float(self.to_f64()));
        }
        if let Some(whole) = self.to_i64() {
            return whole.fmt(f);
        }

        match self.short_decimal() {
            Some(decimal) => f.write_str(&decimal),
            None => self.to_fraction().fmt(f),
        }
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({:?})", self.precision())
    }
}
