//! Ranges of names: `item1..1000`, `01..31`, `card1..card52`, `-2..2` and `A..Z`.

use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::names::too_many_items;
use crate::base::number::parse;

/// The most digits to which a range's numbers are padded.
const WIDEST_PADDING: usize = 20;

/// Words that know how many they are before they are made.
pub type Spread = Box<dyn ExactSizeIterator<Item = String>>;

/// The names from one to the other, if the two are the ends of a range.
pub fn names(from: &str, to: &str) -> Result<Option<Spread>> {
    if let (&[first], &[last]) = (from.as_bytes(), to.as_bytes())
        && are_letters_of_one_case(first, last)
    {
        let letter = |code| char::from(code as u8).to_string();
        return counting(first.into(), last.into(), letter).map(Some);
    }

    let stem = match from.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "-" => String::new(),
        stem => stem.to_owned(),
    };
    let ends = [&from[stem.len()..], to.strip_prefix(&stem).unwrap_or(to)];
    let [Some(first), Some(last)] = ends.map(whole_number) else {
        return Ok(None);
    };

    let count = first.abs_diff(last).min(limits::ITEMS as u64);
    if count * stem.len() as u64 > limits::TEXT_BYTES as u64 {
        return Err(limits::exceeded_bytes("this range", limits::TEXT_BYTES));
    }

    let padded = ends.iter().filter(|digits| digits.starts_with('0'));
    let width = padded
        .map(|digits| digits.len())
        .max()
        .unwrap_or(0)
        .min(WIDEST_PADDING);
    counting(first, last, move |number| format!("{stem}{number:0width$}")).map(Some)
}

fn are_letters_of_one_case(first: u8, last: u8) -> bool {
    (first.is_ascii_uppercase() && last.is_ascii_uppercase())
        || (first.is_ascii_lowercase() && last.is_ascii_lowercase())
}

/// One end of a range. One that does not fit is the largest, which no range may reach.
fn whole_number(written: &str) -> Option<i64> {
    let number = parse::number(written).ok()?;
    if number.percent || written.contains('.') {
        return None;
    }

    let (numerator, denominator) = number.value().ok()?.into_parts();
    denominator
        .is_one()
        .then(|| i64::try_from(numerator).unwrap_or(i64::MAX))
}

/// The names of the numbers from `first` to `last`. `1..0` is empty, so that a loop up to a count
/// of zero takes no turn.
fn counting(first: i64, last: i64, name: impl Fn(i64) -> String + 'static) -> Result<Spread> {
    let count = i128::from(last) - i128::from(first) + 1;
    if count < 0 {
        return Err(error!(
            "a range counts upwards, and this one would count down"
        ));
    }
    if count > limits::ITEMS as i128 || last == i64::MAX {
        return Err(too_many_items());
    }
    Ok(Box::new(
        (0..count as usize).map(move |step| name(first + step as i64)),
    ))
}
