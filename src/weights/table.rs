//! A table of weights, held exactly as whole numbers in lowest terms.

use std::sync::{Arc, OnceLock};

use dashu_base::{BitTest, Gcd, Sign, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::{RBig, Relaxed};

use super::picker::{Method, Picker};
use super::rolls::Sums;
use crate::base::error::{Error, Result, error};
use crate::base::names::{Item, Names};
use crate::base::number::{self, Precision, include_factor};
use crate::base::{limits, text};

/// A weight for each item, not all of them zero.
pub struct Weights {
    names: Arc<Names>,
    /// The weights as whole numbers in lowest terms.
    whole: Vec<UBig>,
    total: UBig,
    /// What 1 in `whole` is in the terms in which the weights were given.
    unit: RBig,
    /// That of the least precise number that they were made from.
    precision: Precision,
    /// Each method's tables, built when they are first needed.
    pub(super) pickers: [OnceLock<Arc<dyn Picker>>; Method::ALL.len()],
}

impl Default for Weights {
    fn default() -> Weights {
        let shapes = [
            ("ZigZag", 8u8),
            ("LeftZigZag", 8),
            ("L", 4),
            ("LeftL", 4),
            ("Square", 2),
            ("Line", 1),
        ];
        Weights::from_pairs(shapes).expect("the default weights are valid")
    }
}

impl Weights {
    /// A table from its names and one weight for each, as given.
    pub fn new(names: Arc<Names>, given: Vec<Relaxed>) -> Result<Weights> {
        if let Some(place) = given.iter().position(|it| it.sign() == Sign::Negative) {
            let name = &names[Item::at(place)];
            return Err(error!("the weight of `{name}` is negative"));
        }
        if given.iter().all(Relaxed::is_zero) {
            let all = text::listed(names.iter(), "and");
            let help = "give some item a weight above zero";
            return Err(error!("every weight is zero: {all}").help(help));
        }

        let (whole, unit) = in_lowest_terms(given)?;
        Ok(Weights {
            names,
            total: whole.iter().sum(),
            whole,
            unit,
            precision: Precision::Exact,
            pickers: Default::default(),
        })
    }

    /// A table from names that all differ, each with its weight.
    pub fn from_pairs<N: AsRef<str>, W: Into<Relaxed>>(
        pairs: impl IntoIterator<Item = (N, W)>,
    ) -> Result<Weights> {
        let pairs = pairs.into_iter();
        let mut names = Names::default();
        names.reserve(pairs.size_hint().0);

        let mut given = Vec::new();
        for (name, weight) in pairs {
            let (_, is_new) = names.insert(name.as_ref())?;
            if !is_new {
                return Err(error!("`{}` is given twice", name.as_ref()));
            }
            given.push(weight.into());
        }
        Weights::new(Arc::new(names), given)
    }

    /// The same table, given that it was made from a number of this precision.
    pub fn with_precision(self, precision: Precision) -> Weights {
        let precision = self.precision.max(precision);
        Weights { precision, ..self }
    }

    /// How far odds that are worked out from these weights can be trusted.
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// The names of the items.
    pub fn names(&self) -> &Arc<Names> {
        &self.names
    }

    /// The weights as whole numbers in lowest terms.
    pub fn whole(&self) -> &[UBig] {
        &self.whole
    }

    /// The sum of the [`whole`](Self::whole) weights.
    pub fn total(&self) -> &UBig {
        &self.total
    }

    /// An item's weight as it was given.
    pub fn given(&self, item: Item) -> RBig {
        &self.unit * &self.whole[item.index()]
    }

    /// The sum of the weights as they were given.
    pub fn given_total(&self) -> RBig {
        &self.unit * &self.total
    }

    /// The chance that a pick is this item.
    pub fn chance(&self, item: Item) -> RBig {
        number::ratio(self.whole[item.index()].clone(), self.total.clone())
    }

    /// Each item's chance, as a float.
    pub fn float_chances(&self) -> impl Iterator<Item = f64> {
        let chance = |weight| number::float_ratio(weight, &self.total);
        self.whole.iter().map(chance)
    }

    /// The running sums that users see: of the weights as given if those are whole, else in lowest
    /// terms.
    pub fn ranges(&self) -> Sums<UBig> {
        let scale = if self.unit.denominator().is_one() {
            self.unit.numerator().unsigned_abs()
        } else {
            UBig::ONE
        };
        Sums::new(self.whole.iter().map(|weight| weight * &scale))
    }

    /// How many items can come at all.
    pub fn possible(&self) -> usize {
        self.whole.iter().filter(|weight| !weight.is_zero()).count()
    }
}

/// The error for weights past [`limits::WEIGHT_BYTES`].
pub fn too_heavy() -> Error {
    limits::exceeded_bytes("the size of these weights", limits::WEIGHT_BYTES)
        .help("round them to fewer digits, or to a shared denominator")
}

/// The least whole numbers in the proportions given, and what 1 among them is worth.
fn in_lowest_terms(given: Vec<Relaxed>) -> Result<(Vec<UBig>, RBig)> {
    let shared = common_factor(given.iter().map(|weight| weight.numerator().unsigned_abs()));
    let denominator = common_denominator(&given, &shared)?;
    let scaled = |weight: Relaxed| {
        let (numerator, own_denominator) = weight.into_parts();
        let mut whole = numerator.unsigned_abs();
        if !shared.is_one() {
            whole /= &shared;
        }
        if own_denominator != denominator {
            whole *= &denominator / own_denominator;
        }
        whole
    };
    let mut whole: Vec<UBig> = given.into_iter().map(scaled).collect();
    whole.shrink_to_fit();

    // Fractions that were not in lowest terms may have left a factor in all of them.
    let left_over = common_factor(whole.iter().cloned());
    if !left_over.is_one() {
        for weight in &mut whole {
            *weight /= &left_over;
        }
    }
    Ok((whole, number::ratio(shared * left_over, denominator)))
}

/// The least common denominator. Fails as soon as the weights, times it and over the factor that
/// their numerators share, are sure to be past the limit on their size.
fn common_denominator(given: &[Relaxed], shared: &UBig) -> Result<UBig> {
    let mut nonzero = 0;
    let mut bits_unscaled = 0;
    for weight in given.iter().filter(|weight| !weight.is_zero()) {
        nonzero += 1;
        bits_unscaled += weight.numerator().bit_len() as i64;
        bits_unscaled -= (weight.denominator().bit_len() + shared.bit_len()) as i64;
    }

    let mut denominator = UBig::ONE;
    for weight in given {
        include_factor(&mut denominator, weight.denominator());
        let bits = bits_unscaled + nonzero * denominator.bit_len() as i64;
        if bits / 8 > limits::WEIGHT_BYTES as i64 {
            return Err(too_heavy());
        }
    }
    Ok(denominator)
}

/// The greatest common divisor of some numbers that are not all zero.
fn common_factor(numbers: impl Iterator<Item = UBig>) -> UBig {
    let mut factor = UBig::ZERO;
    for number in numbers.filter(|number| !number.is_zero()) {
        factor = factor.gcd(number);
        if factor.is_one() {
            break;
        }
    }
    factor
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// A table of `A`, `B`, ... with these weights.
    pub fn weights(written: &str) -> Weights {
        let values = written
            .split(' ')
            .map(|weight| number::parse::number(weight).unwrap().unreduced().unwrap());
        Weights::from_pairs(('A'..).map(String::from).zip(values)).unwrap()
    }

    #[test]
    fn weights_are_held_in_lowest_terms() {
        let lowest = |written| itertools::join(weights(written).whole(), " ");
        assert_eq!(lowest("0.1 0.2 0.7"), "1 2 7");
        assert_eq!(lowest("3/9 5/15 0.50"), "2 2 3");
        assert_eq!(lowest("1e308 0 1e308"), "1 0 1");
        assert_eq!(lowest("2/3 4/5 50%"), "20 24 15");
    }

    #[test]
    fn a_weight_can_be_had_as_it_was_given() {
        assert_eq!(weights("2/3 4/5").given(Item(1)).to_string(), "4/5");
    }

    #[test]
    fn the_limit_is_met_before_the_memory_is_taken() {
        let harmonic = (1..200_000u32).map(|n| (n.to_string(), number::ratio(1u8, n).relax()));
        let error = Weights::from_pairs(harmonic).err().unwrap();
        assert!(error.message().contains("256 MiB"));
    }
}
