//! Reads `12`, `1,000`, `0.25`, `1e-6`, `1/3` and `12.5%`, all exactly.

use std::ops::RangeInclusive;

use dashu_base::Sign;
use dashu_int::UBig;
use dashu_ratio::{RBig, Relaxed};
use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::character::complete::{char, digit0, digit1, one_of};
use nom::combinator::{all_consuming, opt, value};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::base::error::{Result, error};
use crate::base::{limits, text};

/// What may stand between thousands, whatever the decimal mark.
const GROUPING_MARKS: [char; 7] = ['_', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// A number's parts, still as text. Finding them is cheap, and says whether it is a number at all.
#[derive(Clone, Copy, Debug)]
pub struct Written<'a> {
    text: &'a str,
    sign: Sign,
    numerator: Decimal<'a>,
    denominator: Option<Decimal<'a>>,
    /// Whether it ends in `%`.
    pub percent: bool,
}

#[derive(Clone, Copy, Debug)]
struct Decimal<'a> {
    /// Digits, with any marks between the thousands.
    whole: &'a str,
    fraction: &'a str,
    exponent: Option<(Sign, &'a str)>,
}

impl<'a> Written<'a> {
    /// The number that is the whole of `text`, if there is one.
    pub fn recognize(text: &'a str, mark: DecimalMark) -> Option<Written<'a>> {
        if let Some(numerator) = Decimal::plain(text, mark) {
            return Some(Written {
                text,
                sign: Sign::Positive,
                numerator,
                denominator: None,
                percent: false,
            });
        }

        let gap = || take_while(char::is_whitespace);
        let decimal = |input| decimal(input, mark);
        let denominator = opt(preceded((gap(), char('/'), gap()), decimal));
        let percent = opt((gap(), char('%'))).map(|mark| mark.is_some());

        let mut number = all_consuming((sign, decimal, denominator, percent));
        let (_, (sign, numerator, denominator, percent)) = number.parse(text).ok()?;
        Some(Written {
            text,
            sign,
            numerator,
            denominator,
            percent,
        })
    }

    /// Its exact value. Fails past the limits on digits, and on a division by zero.
    pub fn value(&self) -> Result<RBig> {
        self.unreduced().map(Relaxed::canonicalize)
    }

    /// As [`value`](Self::value), without the cost of finding its lowest terms.
    pub fn unreduced(&self) -> Result<Relaxed> {
        let mut number = self.numerator.value()?;
        if let Some(denominator) = self.denominator {
            let denominator = denominator.value()?;
            if denominator.is_zero() {
                return Err(error!("`{}` divides by zero", text::excerpt(self.text)));
            }
            number /= denominator;
        }

        if self.percent {
            number /= Relaxed::from(100u8);
        }
        Ok(number * self.sign)
    }
}

impl<'a> Decimal<'a> {
    /// Bare digits, with or without a point, as nearly every cell of a large table is.
    #[inline]
    fn plain(text: &'a str, mark: DecimalMark) -> Option<Decimal<'a>> {
        let (whole, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let fraction = match mark {
            DecimalMark::Point => rest.strip_prefix('.').unwrap_or(rest),
            DecimalMark::Comma => rest,
        };

        let is_plain = !whole.is_empty() && is_digits(fraction);
        is_plain.then_some(Decimal {
            whole,
            fraction,
            exponent: None,
        })
    }

    fn value(&self) -> Result<Relaxed> {
        let mantissa = self.mantissa()?;
        let power = self.exponent()? - self.fraction.len() as isize;

        Ok(match power {
            0 => mantissa.into(),
            1.. => (mantissa * power_of_ten(power.unsigned_abs())).into(),
            _ => Relaxed::from_parts(mantissa.into(), power_of_ten(power.unsigned_abs())),
        })
    }

    /// All its digits as one whole number, gathered in the narrowest type that holds them.
    fn mantissa(&self) -> Result<UBig> {
        let characters = self.whole.bytes().chain(self.fraction.bytes());
        let digits = characters
            .filter(u8::is_ascii_digit)
            .map(|digit| digit - b'0');

        Ok(match self.whole.len() + self.fraction.len() {
            ..=19 => digits
                .fold(0u64, |sum, digit| sum * 10 + u64::from(digit))
                .into(),
            20..=38 => digits
                .fold(0u128, |sum, digit| sum * 10 + u128::from(digit))
                .into(),
            _ if digits.clone().count() <= limits::DIGITS => {
                digits.fold(UBig::ZERO, |sum, digit| sum * 10u8 + digit)
            }
            _ => return Err(limits::exceeded("this number", limits::DIGITS, "digits")),
        })
    }

    fn exponent(&self) -> Result<isize> {
        let Some((sign, digits)) = self.exponent else {
            return Ok(0);
        };

        match (digits.parse::<u32>(), sign) {
            (Ok(size @ ..=limits::EXPONENT), Sign::Positive) => Ok(size as isize),
            (Ok(size @ ..=limits::EXPONENT), Sign::Negative) => Ok(-(size as isize)),
            _ => {
                let limit = text::grouped(limits::EXPONENT);
                Err(error!("a number's exponent is past the limit of ±{limit}"))
            }
        }
    }
}

fn power_of_ten(exponent: usize) -> UBig {
    match 10u128.checked_pow(exponent as u32) {
        Some(power) => power.into(),
        None => UBig::from(10u8).pow(exponent),
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn sign(input: &str) -> IResult<&str, Sign, ()> {
    let minus = value(Sign::Negative, one_of("-−"));
    let plus = value(Sign::Positive, opt(char('+')));
    alt((minus, plus)).parse(input)
}

fn decimal(input: &str, mark: DecimalMark) -> IResult<&str, Decimal<'_>, ()> {
    let (point, grouping) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let is_mark = |c: char| c == grouping || GROUPING_MARKS.contains(&c);

    let (_, run) = take_while(|c: char| c.is_ascii_digit() || is_mark(c)).parse(input)?;
    let (whole, rest) = input.split_at(run.trim_end_matches(is_mark).len());

    let fraction = opt(preceded(char(point), digit0)).map(Option::unwrap_or_default);
    let exponent = opt(preceded(one_of("eE"), (sign, digit1)));
    let (rest, (fraction, exponent)) = (fraction, exponent).parse(rest)?;

    if (whole.is_empty() && fraction.is_empty()) || !is_well_grouped(whole) {
        return Err(nom::Err::Error(()));
    }
    let decimal = Decimal {
        whole,
        fraction,
        exponent,
    };
    Ok((rest, decimal))
}

/// Whether the marks in a whole number fall between thousands, or lakhs and crores. `_` may go
/// anywhere.
fn is_well_grouped(whole: &str) -> bool {
    let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return true;
    };

    let is_group = |group: &str| !group.is_empty() && is_digits(group);
    let groups: Vec<&str> = whole.split(mark).collect();
    if !groups.iter().copied().all(is_group) {
        return false;
    }
    let [first, middle @ .., last] = &groups[..] else {
        return false;
    };

    let is_in_groups_of =
        |size| first.len() <= size && middle.iter().all(|group| group.len() == size);
    let is_even = is_in_groups_of(2) || is_in_groups_of(3);
    mark == '_' || (is_even && last.len() == 3 && !first.starts_with('0'))
}

/// A number as it is written in a command.
pub fn number(text: &str) -> Result<Written<'_>> {
    Written::recognize(text, DecimalMark::Point).ok_or_else(|| {
        error!("`{}` is not a number", text::excerpt(text))
            .help("write a number as 12, 0.25, 1/3, 12.5% or 1e-6")
    })
}

/// A whole number, zero or more, of any size. `what` is what it stands for.
pub fn natural(text: &str, what: &str) -> Result<UBig> {
    let wrong = || {
        let text = text::excerpt(text);
        error!("{what} must be a whole number, 0 or more, not `{text}`")
    };

    let written = Written::recognize(text, DecimalMark::Point).ok_or_else(wrong)?;
    if written.percent {
        return Err(wrong());
    }

    let (numerator, denominator) = written.value()?.into_parts();
    match UBig::try_from(numerator) {
        Ok(natural) if denominator.is_one() => Ok(natural),
        _ => Err(wrong()),
    }
}

/// A whole number within `range`. `what` is what it stands for.
pub fn whole(text: &str, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
    let (least, most) = (range.start(), range.end());
    let allowed = || format!("{} to {}", text::grouped(least), text::grouped(most));
    let number =
        natural(text, what).map_err(|error| error.help(format!("it may be {}", allowed())))?;

    let within = u64::try_from(number).ok().filter(|it| range.contains(it));
    within.ok_or_else(|| {
        let text = text::excerpt(text);
        error!("`{text}` is outside the limits for {what}: {}", allowed())
    })
}

/// A seed from 0 to `most`, in decimal or, after `0x`, in hexadecimal.
pub fn seed(text: &str, what: &str, most: u64) -> Result<u64> {
    if let Some(digits) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
        && digits.len() <= limits::DIGITS
        && let Ok(seed) = UBig::from_str_radix(digits, 16)
    {
        return whole(&seed.to_string(), what, 0..=most);
    }
    whole(text, what, 0..=most)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, mark: DecimalMark) -> Option<String> {
        Some(Written::recognize(text, mark)?.value().ok()?.to_string())
    }

    #[test]
    fn every_form_is_exact() {
        let forms = [
            ("1_000_000", "1000000"),
            ("1,000,000", "1000000"),
            ("1e6", "1000000"),
            ("12,34,567", "1234567"),
            ("0.1", "1/10"),
            (".5", "1/2"),
            ("12.5%", "1/8"),
            ("12.5 %", "1/8"),
            ("1/3", "1/3"),
            ("1E-06", "1/1000000"),
            ("-2", "-2"),
            ("1 234.5", "2469/2"),
            ("1.5/4.5", "1/3"),
        ];
        for (text, value) in forms {
            assert_eq!(
                read(text, DecimalMark::Point).as_deref(),
                Some(value),
                "{text}"
            );
        }
        assert_eq!(
            read("1.234,5", DecimalMark::Comma).as_deref(),
            Some("2469/2")
        );
    }

    #[test]
    fn what_is_not_a_number_is_refused() {
        let long = "9".repeat(1001);
        for text in [
            "", ".", "nan", "inf", "1,23", "0,123", "1234,567", "1/0", "1e", "1e1001", "1 2",
            "1..2", "_1", &long,
        ] {
            assert_eq!(read(text, DecimalMark::Point), None, "{text}");
        }
    }

    #[test]
    fn seeds_span_64_bits() {
        assert_eq!(seed("0xFF", "a seed", u64::MAX).unwrap(), 255);
        assert_eq!(
            seed("18446744073709551615", "a seed", u64::MAX).unwrap(),
            u64::MAX
        );
        assert!(seed("18446744073709551616", "a seed", u64::MAX).is_err());
    }
}
