//! Numbers as people read them.

use std::ops::Range;

use dashu_base::{BitTest, EstimatedLog2, Sign};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Number;
use crate::base::text;

/// The powers of ten within which a rounded number is written without an exponent.
const PLAIN_MAGNITUDES: Range<i32> = -6..15;
/// The significant digits of a rounded number that has an exponent.
const SCIENTIFIC_DIGITS: usize = 3;

/// A float to about `digits` significant figures, without trailing zeros. Whole parts are never
/// rounded off.
pub fn rounded(value: f64, digits: i32) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.abs().to_string();
    }

    let magnitude = magnitude(value);
    if !PLAIN_MAGNITUDES.contains(&magnitude) {
        return format!("{value:.*e}", SCIENTIFIC_DIGITS - 1);
    }

    let places = (digits - 1 - magnitude).max(0) as usize;
    without_trailing_zeros(&format!("{value:.places$}")).to_owned()
}

/// As [`rounded`], for a number of any size, which keeps its digits even with an exponent.
pub fn significant(number: &Number, digits: usize) -> String {
    let value = number.value();
    let fraction = number.to_fraction();
    if fraction.is_zero() || (value.is_normal() && PLAIN_MAGNITUDES.contains(&magnitude(value))) {
        return rounded(value, digits as i32);
    }

    let (mantissa, exponent) = scientific_parts(&fraction, digits);
    format!("{}e{exponent}", without_trailing_zeros(&mantissa))
}

/// The power of ten of a float's first digit.
fn magnitude(value: f64) -> i32 {
    libm::log10(value.abs()).floor() as i32
}

fn without_trailing_zeros(decimal: &str) -> &str {
    if decimal.contains('.') {
        decimal.trim_end_matches('0').trim_end_matches('.')
    } else {
        decimal
    }
}

/// A chance in percent. It reads as a round figure, such as `90%` or `100%`, only if it is one.
pub fn percent(chance: f64) -> String {
    let percent = chance * 100.0;
    let is_round = (percent - percent.round()).abs() < 1e-9;
    let is_fair = |shown: &String| match shown.as_str() {
        "100" => chance >= 1.0,
        _ => shown.contains('.') || percent < 1.0 || is_round,
    };

    let mut candidates = (4..=12).map(|digits| rounded(percent, digits));
    match candidates.find(is_fair) {
        Some(shown) => format!("{shown}%"),
        None if (99.0..100.0).contains(&percent) => ">99.9999999999%".to_owned(),
        None => format!("{}%", rounded(percent, 12)),
    }
}

/// `1 in 49`, or `never`. Nothing for a near certainty, which would read as `1 in 1`.
pub fn one_in(chance: f64) -> String {
    if chance == 0.0 {
        return "never".to_owned();
    }

    match 1.0 / chance {
        odds @ 1e3..1e15 => format!("1 in {}", text::grouped(odds.round())),
        ..1.01 if chance < 1.0 => String::new(),
        odds => format!("1 in {}", rounded(odds, 3)),
    }
}

/// The fraction, if it takes at most `digits` digits.
pub fn fraction(exact: &RBig, digits: usize) -> Option<String> {
    // A digit holds less than four bits, which rules out a huge number without writing it.
    if exact.numerator().bit_len() + exact.denominator().bit_len() > 4 * digits {
        return None;
    }

    let written = exact.to_string();
    (written.bytes().filter(u8::is_ascii_digit).count() <= digits).then_some(written)
}

/// A fraction of any size in scientific notation.
fn scientific(exact: &RBig) -> String {
    let (mantissa, exponent) = scientific_parts(exact, SCIENTIFIC_DIGITS);
    format!("{mantissa}e{exponent}")
}

/// The mantissa, to so many digits, and the exponent of a fraction that is not zero.
fn scientific_parts(exact: &RBig, digits: usize) -> (String, isize) {
    let power = (f64::from(exact.log2_est()) * std::f64::consts::LOG10_2) as isize;
    let near_one = exact / RBig::from(10u8).pow(power);
    let written = format!("{:.*e}", digits - 1, near_one.to_f64().value());
    let (mantissa, rest) = written.split_once('e').unwrap_or((&written, "0"));
    let exponent = power + rest.parse::<isize>().unwrap_or(0);
    (mantissa.to_owned(), exponent)
}

/// A number as a decimal, even one that a float cannot hold.
pub fn decimal(number: &Number) -> String {
    match number {
        Number::Exact(exact) if !exact.is_zero() && !number.value().is_normal() => {
            scientific(exact)
        }
        _ => rounded(number.value(), 6),
    }
}

/// A float with every digit that it needs to read back.
pub fn float(value: f64) -> String {
    if value == 0.0 || (1e-6..1e16).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

/// A fraction as a decimal, if that ends within `most_places`.
pub fn finite_decimal(exact: &RBig, most_places: usize) -> Option<String> {
    let denominator = exact.denominator();
    let scale = |places| UBig::from(10u8).pow(places);
    let places = (0..=most_places).find(|&places| (scale(places) % denominator).is_zero())?;
    if places == 0 {
        return Some(exact.to_string());
    }

    let (sign, numerator) = exact.numerator().clone().into_parts();
    let digits = numerator * (scale(places) / denominator);
    let digits = format!("{:0>width$}", digits.to_string(), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if sign == Sign::Negative { "-" } else { "" };
    Some(format!("{sign}{whole}.{fraction}"))
}

/// A weight as it might have been written, as a decimal or a fraction. It reads back exactly.
pub fn weight(exact: &RBig) -> String {
    finite_decimal(exact, 40).unwrap_or_else(|| exact.to_string())
}

/// The most digits of a fraction that share a line with its other readings.
const INLINE_DIGITS: usize = 44;
/// The most digits of a fraction that gets a line of its own.
const LONG_DIGITS: usize = 200;

/// A chance in each of its readings: `3/7 = 42.86% = 1 in 2.33`.
pub fn chance(number: &Number) -> String {
    let value = number.value();
    let percent = percent(value);
    let is_at_an_end = value == 0.0 || value == 1.0;

    match number {
        Number::Exact(exact) if exact.is_zero() => "0 = 0%: never".to_owned(),
        Number::Exact(exact) if exact.is_one() => "1 = 100%: always".to_owned(),
        Number::Exact(_) if value == 0.0 => format!("{} (exact, rounded here)", decimal(number)),
        Number::Exact(exact) if value == 1.0 => {
            let rest = decimal(&Number::Exact(RBig::ONE - exact));
            format!("100% less {rest} (exact, rounded here)")
        }
        Number::Exact(exact) => match fraction(exact, INLINE_DIGITS) {
            Some(fraction) => format!("{fraction} = {percent} = {}", odds(number)),
            None => format!("{percent} = {} (exact, rounded here)", odds(number)),
        },
        Number::Numeric(_) if is_at_an_end => {
            format!("{percent}, to the precision of a float (numeric)")
        }
        Number::Numeric(_) => format!("{percent} = {} (numeric)", odds(number)),
        Number::FromSimulated(_) => format!("{percent} (from a simulated number)"),
        Number::Simulated { margin, trials, .. } => {
            let estimate = format!("{percent} ± {}%", rounded(margin * 100.0, 2));
            if is_at_an_end {
                format!("{estimate} {}", simulated(*trials))
            } else {
                format!("{estimate} = {} {}", odds(number), simulated(*trials))
            }
        }
    }
}

/// `1 in 49`, or for what nearly always happens, `all but 1 in 49`.
fn odds(chance: &Number) -> String {
    let value = chance.value();
    let odds = one_in(value);
    if !odds.is_empty() && value < 1.0 {
        return odds;
    }

    let rest = match chance {
        Number::Exact(exact) => (RBig::ONE - exact).to_f64().value(),
        _ => (1.0 - value).max(1e-15),
    };
    format!("all but {}", one_in(rest))
}

/// The fraction of an exact number, if it is too long for [`chance`] and [`amount`], but not too
/// long to read.
pub fn long_fraction(number: &Number) -> Option<String> {
    let Number::Exact(exact) = number else {
        return None;
    };
    fraction(exact, LONG_DIGITS).filter(|_| fraction(exact, INLINE_DIGITS).is_none())
}

/// A mean or a variance: `659/56 = 11.7679`.
pub fn amount(number: &Number) -> String {
    let decimal = decimal(number);
    match number {
        Number::Exact(exact) => match fraction(exact, INLINE_DIGITS) {
            Some(whole) if exact.denominator().is_one() => text::grouped(whole),
            Some(fraction) => format!("{fraction} = {decimal}"),
            None => format!("{decimal} (exact, rounded here)"),
        },
        Number::Numeric(_) => format!("{decimal} (numeric)"),
        Number::FromSimulated(_) => format!("{decimal} (from a simulated number)"),
        Number::Simulated {
            value,
            margin,
            trials,
        } => {
            let estimate = format!("{} ± {}", rounded(*value, 4), rounded(*margin, 2));
            format!("{estimate} {}", simulated(*trials))
        }
    }
}

fn simulated(trials: u64) -> String {
    format!("(simulated, {})", text::counted(trials, "trial"))
}

/// A size in memory: `108 B`, `3.81 MiB`.
pub fn bytes(count: &UBig) -> String {
    const UNITS: [&str; 7] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

    let power = count.bit_len().saturating_sub(1) / 10;
    match UNITS.get(power) {
        Some(unit) => {
            let size = count.to_f64().value() / (1u64 << (10 * power)) as f64;
            format!("{} {unit}", rounded(size, 3))
        }
        None => format!("{} B", scientific(&count.clone().into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::number::ratio;

    #[test]
    fn a_chance_reads_three_ways() {
        assert_eq!(
            chance(&Number::Exact(ratio(3u8, 7u8))),
            "3/7 = 42.86% = 1 in 2.33"
        );
        assert_eq!(one_in(1e-6), "1 in 1,000,000");
    }

    #[test]
    fn nearly_certain_and_nearly_impossible_are_not_rounded_away() {
        assert_eq!(
            [0.999_999, 0.899_961, 0.9].map(percent),
            ["99.9999%", "89.996%", "90%"]
        );
        assert_eq!(
            decimal(&Number::Exact(ratio(3u8, UBig::from(10u8).pow(500)))),
            "3.00e-500"
        );
    }

    #[test]
    fn weights_keep_their_form() {
        assert_eq!(
            [(8u8, 1u8), (1, 200), (1, 3)].map(|(top, bottom)| weight(&ratio(top, bottom))),
            ["8", "0.005", "1/3"]
        );
    }
}
