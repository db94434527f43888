//! The number beside a name, in the ways that tables write it.

use std::borrow::Cow;

use dashu_base::Sign;
use dashu_ratio::Relaxed;

use crate::base::error::{Error, Result, error};
use crate::base::number::parse::{DecimalMark, Written};
use crate::base::{limits, text};
use crate::input::lines::{is_among, is_digits, is_formula_error};

pub const TIMES: [char; 2] = ['x', '×'];

/// What stands beside a name. No number in it is below zero.
#[derive(Clone, PartialEq)]
pub enum TableAmount {
    Unstated,
    Number(Relaxed),
    /// A number that was written with `%`.
    Percentage(Relaxed),
    /// The word `rest`: what the other weights leave of 1.
    Rest,
}

impl TableAmount {
    /// What a cell says, if it is an amount at all. `name` is whose it is, for errors.
    pub fn parse(cell: &str, mark: DecimalMark, name: &str) -> Result<Option<TableAmount>> {
        let cell = &*narrowed(cell);
        let Some((part, whole)) = recognize(cell, mark) else {
            return Ok(is_rest(cell).then_some(TableAmount::Rest));
        };

        let blame = |error: Error| error.within(format_args!("`{}`", text::excerpt(name)));
        let mut number = part.unreduced().map_err(blame)?;
        if let Some(whole) = whole {
            let whole = whole.unreduced().map_err(blame)?;
            if whole.is_zero() {
                return Err(blame(error!("`{}` divides by zero", text::excerpt(cell))));
            }
            number /= whole;
        }

        let number = not_negative(number, name)?;
        Ok(Some(if part.percent {
            TableAmount::Percentage(number)
        } else {
            TableAmount::Number(number)
        }))
    }

    /// A number that did not come as text.
    pub fn of(number: Relaxed, name: &str) -> Result<TableAmount> {
        not_negative(number, name).map(TableAmount::Number)
    }

    pub fn number(&self) -> Option<&Relaxed> {
        match self {
            TableAmount::Number(number) | TableAmount::Percentage(number) => Some(number),
            TableAmount::Unstated | TableAmount::Rest => None,
        }
    }

    pub fn into_number(self) -> Option<Relaxed> {
        match self {
            TableAmount::Number(number) | TableAmount::Percentage(number) => Some(number),
            TableAmount::Unstated | TableAmount::Rest => None,
        }
    }

    /// It as a count of things, which stops at the largest that there is room for.
    pub fn whole(self) -> Option<u64> {
        match self {
            TableAmount::Unstated => Some(1),
            TableAmount::Number(number) => {
                let (top, bottom) = number.canonicalize().into_parts();
                let count = u64::try_from(top).unwrap_or(u64::MAX);
                bottom.is_one().then_some(count)
            }
            TableAmount::Percentage(_) | TableAmount::Rest => None,
        }
    }

    /// It as how often the item with this name came.
    pub fn count(self, name: &str) -> Result<u64> {
        let count = self.whole().filter(|&count| count <= limits::COUNT);
        count.ok_or_else(|| {
            let most = text::grouped(limits::COUNT);
            let name = text::excerpt(name);
            error!("`{name}` needs a whole number as its count, up to {most}")
        })
    }
}

fn not_negative(number: Relaxed, name: &str) -> Result<Relaxed> {
    if number.sign() == Sign::Negative {
        return Err(error!("`{}` has a number below zero", text::excerpt(name)));
    }
    Ok(number)
}

/// A number, and the number that it is out of if it is written as `1 in 512`.
fn recognize(cell: &str, mark: DecimalMark) -> Option<(Written<'_>, Option<Written<'_>>)> {
    let number = |text| Written::recognize(str::trim(text), mark);
    if let Some(plain) = Written::recognize(cell, mark) {
        return Some((plain, None));
    }

    let cell = without_footnotes(cell);
    let odds = cell.split_once(" in ");
    match odds.or_else(|| cell.split_once(" out of ")) {
        Some((part, whole)) => Some((number(part)?, Some(number(whole)?))),
        None => Some((number(without_times(cell).unwrap_or(cell))?, None)),
    }
}

/// A cell with its full-width digits and marks, as Japanese and Chinese are typed, in ASCII.
fn narrowed(cell: &str) -> Cow<'_, str> {
    if cell.is_ascii() {
        return cell.into();
    }
    let narrow = |c: char| match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    };
    cell.chars().map(narrow).collect::<String>().into()
}

/// The number of rolls in a rate such as `2 × 6/101`, and the rate of each.
pub fn rolls_and_rate(cell: &str) -> (u32, &str) {
    let (rolls, rest) = cell.split_at(cell.bytes().take_while(u8::is_ascii_digit).count());
    match rest.trim_start().strip_prefix(TIMES) {
        Some(rate) if rest.contains(' ') && rate.contains(['/', '%']) => rolls
            .parse()
            .map_or((1, cell), |rolls| (rolls, rate.trim_start())),
        _ => (1, cell),
    }
}

/// A cell without the marks that a wiki puts after it, such as `[1]`.
fn without_footnotes(mut cell: &str) -> &str {
    while let Some((before, _)) = cell.strip_suffix(']').and_then(|it| it.rsplit_once('[')) {
        cell = before.trim_end();
    }
    cell
}

/// The digits of `4x` or `x4`.
pub fn without_times(word: &str) -> Option<&str> {
    let digits = word.strip_suffix(TIMES).or(word.strip_prefix(TIMES))?;
    is_digits(digits).then_some(digits)
}

pub fn is_rest(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("rest")
}

pub fn is_number_with(cell: &str, mark: DecimalMark) -> bool {
    recognize(rolls_and_rate(&narrowed(cell)).1, mark).is_some()
}

/// Whether a cell is a number under either decimal mark. A bare `x4` is more often a name.
pub fn is_number(cell: &str) -> bool {
    let is_readable = |mark| is_number_with(cell, mark);
    !cell.starts_with('x') && (is_readable(DecimalMark::Point) || is_readable(DecimalMark::Comma))
}

/// Whether a cell was meant for a number: a number, what is written for a missing one, or a number
/// with a typo in it.
pub fn is_meant_as_number(cell: &str) -> bool {
    const MISSING: &str = "nan inf -inf infinity na n/a null none - ? always never varies";

    let starts_as_number = cell.starts_with(|c: char| c.is_ascii_digit() || "$€£~".contains(c));
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    is_number(cell)
        || is_among(MISSING, &cell.to_ascii_lowercase())
        || is_formula_error(cell)
        || (starts_as_number && 2 * digits >= cell.chars().count())
}
