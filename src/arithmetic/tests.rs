//! The arithmetic against plain big fractions, and against tables built by addition.

use std::hash::{BuildHasher, RandomState};

use dashu_base::Abs;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::*;
use crate::base::error::Error;
use crate::base::names::{Item, Names};
use crate::base::number::{Precision, parse, ratio};
use crate::base::random::Generator;
use crate::base::watch::{Unwatched, Watch};

/// A magnitude at or near one of the sizes where the representation changes.
fn magnitude(generator: &mut Generator) -> UBig {
    const EDGES: [usize; 8] = [0, 3, 31, 32, 53, 63, 64, 130];

    let edge = UBig::ONE << EDGES[generator.index(EDGES.len())];
    match generator.below(3) {
        0 => edge + generator.below(3) - 1u8,
        1 => generator.below(13).into(),
        _ => (edge * generator.word()) >> 64,
    }
}

fn fraction(generator: &mut Generator) -> RBig {
    let numerator = IBig::from(magnitude(generator)) * [-1, 1][generator.index(2)];
    let denominator = match generator.below(3) {
        0 => UBig::ONE,
        _ => magnitude(generator).max(UBig::ONE),
    };
    RBig::from_parts(numerator, denominator)
}

fn pairs() -> impl Iterator<Item = (RBig, RBig)> {
    let mut generator = Generator::new(12);
    (0..20_000).map(move |_| (fraction(&mut generator), fraction(&mut generator)))
}

fn exact(fraction: &RBig) -> Real {
    Real::exact(fraction.clone()).unwrap()
}

fn numeric(value: f64) -> Real {
    Real::inexact(value, Precision::Numeric).unwrap()
}

fn call(function: PureFunction, arguments: &[i64]) -> Real {
    let arguments: Vec<Datum<Item>> = arguments.iter().map(|&n| Real::whole(n).into()).collect();
    let result = function.apply(&arguments, &Names::default());
    result.unwrap().as_number().unwrap()
}

/// `==` on a `Real` is identity, so these also check that each number has one form.
#[test]
fn the_four_operations_match_big_fractions() {
    for (a, b) in pairs() {
        let [x, y] = [&a, &b].map(exact);
        assert_eq!(x.plus(&y).unwrap(), exact(&(&a + &b)));
        assert_eq!(x.minus(&y).unwrap(), exact(&(&a - &b)));
        assert_eq!(x.times(&y).unwrap(), exact(&(&a * &b)));

        let quotient = (!b.is_zero()).then(|| exact(&(&a / &b)));
        assert_eq!(x.divided_by(&y).ok(), quotient);
    }
}

#[test]
fn order_matches_big_fractions() {
    for (a, b) in pairs() {
        assert_eq!(exact(&a).compare(&exact(&b)), a.cmp(&b), "{a} and {b}");
        assert_eq!(exact(&a).to_fraction(), a);
    }
}

#[test]
fn a_remainder_is_smaller_than_its_divisor_and_has_its_sign() {
    for (a, b) in pairs().filter(|(_, b)| !b.is_zero()) {
        let remainder = exact(&a).modulo(&exact(&b)).unwrap().to_fraction();

        let share = &remainder / &b;
        assert!(RBig::ZERO <= share && share < RBig::ONE, "{a} mod {b}");
        assert!(
            ((&a - remainder) / &b).denominator().is_one(),
            "{a} mod {b}"
        );
    }
}

#[test]
fn rounding_matches_its_definition() {
    for (a, _) in pairs() {
        let x = exact(&a);
        assert_eq!(x.floor().unwrap(), exact(&a.floor().into()));
        assert_eq!(x.ceil().unwrap(), exact(&a.ceil().into()));

        let away_from_zero = (a.clone().abs() + ratio(1u8, 2u8)).floor() * a.sign();
        assert_eq!(x.round(0).unwrap(), exact(&away_from_zero.into()));
    }
}

#[test]
fn a_whole_power_is_repeated_multiplication() {
    for (a, _) in pairs().take(500).filter(|(a, _)| !a.is_zero()) {
        let mut product = RBig::ONE;
        for exponent in 0..6 {
            assert_eq!(
                exact(&a).power(&Real::whole(exponent)).unwrap(),
                exact(&product)
            );
            assert_eq!(
                exact(&a).power(&Real::whole(-exponent)).unwrap(),
                exact(&(RBig::ONE / &product))
            );
            product *= &a;
        }
    }
}

#[test]
fn a_written_number_reads_back() {
    for (a, _) in pairs() {
        let written = exact(&a).to_string();
        assert_eq!(parse::number(&written).unwrap().value().unwrap(), a);
    }
}

#[test]
fn choose_is_pascals_triangle() {
    let mut row = vec![UBig::ONE];
    for n in 0..90 {
        row.push(UBig::ZERO);
        for (k, ways) in row.iter().enumerate() {
            assert_eq!(
                call(PureFunction::Choose, &[n, k as i64]),
                exact(&ways.clone().into())
            );
        }
        for k in (1..row.len()).rev() {
            row[k] = &row[k] + &row[k - 1];
        }
    }
}

#[test]
fn a_factorial_is_a_running_product() {
    let mut product = RBig::ONE;
    for n in 0..200 {
        assert_eq!(call(PureFunction::Factorial, &[n]), exact(&product));
        product *= RBig::from(n + 1);
    }
}

#[test]
fn the_limit_is_a_hundred_thousand_digits() {
    let longest = Real::whole(10).power(&Real::whole(99_999)).unwrap();
    assert!(longest.times(&Real::whole(9)).is_ok());
    assert!(longest.times(&Real::whole(10)).is_err());
    assert!(
        Real::ONE
            .divided_by(&longest)
            .unwrap()
            .divided_by(&Real::whole(10))
            .is_err()
    );
}

#[test]
fn a_float_equals_the_decimal_that_it_is_written_as() {
    assert!(numeric(1.41).compare(&exact(&ratio(141u8, 100u8))).is_eq());
    assert!(numeric(1.0 / 7.0).compare(&exact(&ratio(1u8, 7u8))).is_ne());
}

#[test]
fn states_tell_precisions_apart_but_not_the_two_zeros() {
    assert_ne!(numeric(1.0), Real::ONE);

    let hasher = RandomState::new();
    assert_eq!(numeric(-0.0), numeric(0.0));
    assert_eq!(
        hasher.hash_one(numeric(-0.0)),
        hasher.hash_one(numeric(0.0))
    );
}

#[test]
fn a_number_too_large_for_a_float_has_a_root_and_a_logarithm() {
    let huge = Real::whole(10).power(&Real::whole(500)).unwrap();
    assert!((huge.sqrt().unwrap().to_f64() / 1e250 - 1.0).abs() < 1e-14);
    assert!((huge.ln().unwrap().to_f64() - 500.0 * std::f64::consts::LN_10).abs() < 1e-11);
    assert_eq!(numeric(1e-300).times(&huge).unwrap(), numeric(1e200));
}

#[test]
fn every_function_is_found_by_its_name() {
    assert_eq!(Function::all().count(), 31);
    for function in Function::all() {
        assert_eq!(
            Function::named(&function.name().to_uppercase()),
            Some(function)
        );
    }
}

#[cfg(target_pointer_width = "64")]
#[test]
fn the_longest_list_takes_160_megabytes() {
    assert_eq!(size_of::<Datum<Item>>(), 16);
}

#[test]
fn a_long_list_is_sorted_in_steps_that_can_be_interrupted() {
    struct Impatient;
    impl Watch for Impatient {
        fn progress(&self, _: u64, _: Option<u64>) -> Result<(), Error> {
            Err(Error::interrupted())
        }
    }

    let list = |numbers: &[i64]| {
        let entries = numbers.iter().map(|&n| Real::whole(n).into());
        Datum::<Item>::List(List::new(entries.collect()).unwrap())
    };
    let mut numbers: Vec<i64> = (0..70_000).map(|n| n * 7919 % 1009).collect();
    let unsorted = [list(&numbers)];
    numbers.sort_unstable();

    let sort = |watch| PureFunction::Sort.apply_watched(&unsorted, &Names::default(), watch);
    assert!(sort(&Unwatched).unwrap() == list(&numbers));
    assert!(sort(&Impatient).is_err());
}
