//! The product of the numbers drawn, in terms of sums: it is each prime to the sum of its exponents.

use std::collections::BTreeMap;

use dashu_base::UnsignedAbs;
use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::arithmetic::{Comparison, Operator, Real};
use crate::base::error::{Result, error};
use crate::odds::{Formula, ItemValues, Measure, Window};

/// What is left of a number once its factors up to this one are taken out is treated as a prime.
const LARGEST_DIVISOR: u32 = 100;
/// The most different factors among all the items, and the most exponents to store.
const MOST_FACTORS: usize = 200;
const MOST_EXPONENTS: usize = 1_000_000;

/// The product of the values of the draws in a window. That of no draws is 1.
pub fn product(values: &ItemValues, window: Window) -> Result<Formula> {
    let mut exponents = BTreeMap::<RBig, Vec<i64>>::new();
    for (item, value) in values.iter().enumerate() {
        for (base, exponent) in value.iter().flat_map(factors) {
            exponents
                .entry(base)
                .or_insert_with(|| vec![0; values.len()])[item] += exponent;
        }
        if exponents.len() > MOST_FACTORS.min(MOST_EXPONENTS / values.len()) {
            return Err(
                error!("these items have too many different prime factors for `product`")
                    .help("for a few draws, write `first * second`"),
            );
        }
    }
    // A formula must depend on the draws, even if every item is 1.
    if exponents.is_empty() {
        exponents.insert(RBig::ONE, vec![1; values.len()]);
    }

    let mut powers = Vec::new();
    for (base, each) in exponents {
        let each = each.into_iter().map(|exponent| Some(exponent.into()));
        let total = Formula::from(Measure::Sum(each.collect(), window));
        powers.push(if base.is_zero() {
            total.compare(Comparison::Equal, Formula::whole(0))
        } else {
            Formula::from(Real::exact(base)?).operate(Operator::Power, total)
        });
    }
    let times = |product: Formula, power| product.operate(Operator::Multiply, power);
    Ok(powers.into_iter().fold(Formula::whole(1), times))
}

/// Bases and exponents whose powers multiply to a number. A base may be repeated.
fn factors(number: &RBig) -> Vec<(RBig, i64)> {
    if number.is_zero() {
        return vec![(RBig::ZERO, 1)];
    }
    let mut factors = Vec::new();
    if *number < RBig::ZERO {
        factors.push((RBig::NEG_ONE, 1));
    }

    let parts = [
        (number.numerator().unsigned_abs(), 1),
        (number.denominator().clone(), -1),
    ];
    for (mut rest, exponent) in parts {
        for divisor in (2..=LARGEST_DIVISOR).map(UBig::from) {
            while (&rest % &divisor).is_zero() {
                rest /= &divisor;
                factors.push((divisor.clone().into(), exponent));
            }
        }
        if !rest.is_one() {
            factors.push((rest.into(), exponent));
        }
    }
    factors
}
