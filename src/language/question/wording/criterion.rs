//! Conditions that hold a quantity to fixed numbers, which English has its own ways to say.

use crate::arithmetic::{Comparison, Connective, Datum, Operation, Phrase, Real};
use crate::base::number::format;
use crate::base::text;
use crate::odds::Formula;

/// A whole number that was found in floats is right to its last digit only below this.
const SURE_WHOLES: i64 = 1_000_000_000_000_000;

/// What a quantity must be.
#[derive(Clone, Copy)]
pub enum Criterion<'a> {
    Is(Comparison, &'a Real),
    /// With both ends.
    Between(&'a Real, &'a Real),
    OneOf(&'a [Datum<Phrase>]),
}

impl<'a> Criterion<'a> {
    pub const SOME: Criterion<'static> = Criterion::Is(Comparison::AtLeast, &Real::ONE);
    pub const NONE: Criterion<'static> = Criterion::Is(Comparison::Equal, &Real::ZERO);

    /// What a condition is about, and what that must be, if the condition is so simple.
    pub fn of(condition: &'a Formula) -> Option<(&'a Formula, Criterion<'a>)> {
        use Comparison::{AtLeast, AtMost};

        match condition {
            Formula::Apply(Operation::Compare(comparison), sides, _) => match &sides[..] {
                [quantity, Formula::Constant(Datum::List(numbers))] => {
                    Some((quantity, Criterion::OneOf(numbers)))
                }
                [quantity, Formula::Constant(Datum::Number(bound))] => {
                    Some((quantity, Criterion::Is(*comparison, bound)))
                }
                [Formula::Constant(Datum::Number(bound)), quantity] => {
                    Some((quantity, Criterion::Is(mirrored(*comparison), bound)))
                }
                _ => None,
            },
            Formula::Connect(Connective::And, parts, _) => {
                let [first, second] = &parts[..] else {
                    return None;
                };
                let (quantity, Criterion::Is(AtLeast, low)) = Criterion::of(first)? else {
                    return None;
                };
                let (same, Criterion::Is(AtMost, high)) = Criterion::of(second)? else {
                    return None;
                };
                (quantity == same).then_some((quantity, Criterion::Between(low, high)))
            }
            _ => None,
        }
    }

    /// As it follows "is": `7`, `less than 3`, `from 2 to 4`.
    pub fn as_value(self) -> String {
        match self {
            Criterion::Is(comparison, bound) => {
                format!("{}{}", relation(comparison), figure(bound))
            }
            Criterion::Between(low, high) => format!("from {} to {}", figure(low), figure(high)),
            Criterion::OneOf([]) => "in an empty list".to_owned(),
            Criterion::OneOf(entries) => {
                let figures: Vec<String> = entries
                    .iter()
                    .filter_map(Datum::as_number)
                    .map(|it| figure(&it))
                    .collect();
                text::listed(figures, "or")
            }
        }
    }

    /// As it comes before a noun: `exactly 7`, `fewer than 3`, `2 to 4`.
    pub fn as_amount(self) -> String {
        match self {
            Criterion::Is(Comparison::Equal, bound) => format!("exactly {}", figure(bound)),
            Criterion::Is(Comparison::Unequal, bound) => format!("other than {}", figure(bound)),
            Criterion::Is(Comparison::Less, bound) => format!("fewer than {}", figure(bound)),
            Criterion::Between(low, high) => format!("{} to {}", figure(low), figure(high)),
            _ => self.as_value(),
        }
    }

    /// `exactly twice`, `2 to 4 times`.
    pub fn as_times(self) -> String {
        let amount = self.as_amount();
        if let Criterion::Is(_, bound) = self
            && let Some((words, _)) = amount.rsplit_once(' ')
        {
            match bound.to_i64() {
                Some(1) => return format!("{words} once"),
                Some(2) => return format!("{words} twice"),
                _ => {}
            }
        }
        format!("{amount} times")
    }

    /// Whether what it counts is in the singular.
    pub fn is_of_one(self) -> bool {
        matches!(self, Criterion::Is(_, bound) if bound.to_i64() == Some(1))
    }

    /// Whether it asks of a count only that it is not 0.
    pub fn is_some(self) -> bool {
        let Criterion::Is(comparison, bound) = self else {
            return false;
        };
        matches!(
            (comparison, bound.to_i64()),
            (Comparison::AtLeast, Some(1)) | (Comparison::Greater | Comparison::Unequal, Some(0))
        )
    }

    /// Whether it asks of a count that it is 0.
    pub fn is_none(self) -> bool {
        let Criterion::Is(comparison, bound) = self else {
            return false;
        };
        matches!(
            (comparison, bound.to_i64()),
            (Comparison::Less, Some(1)) | (Comparison::Equal | Comparison::AtMost, Some(0))
        )
    }
}

/// The words between "is" and what is compared with.
pub fn relation(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal | Comparison::In => "",
        Comparison::Unequal => "not ",
        Comparison::Less => "less than ",
        Comparison::AtMost => "at most ",
        Comparison::Greater => "more than ",
        Comparison::AtLeast => "at least ",
    }
}

/// The comparison that holds with its sides swapped.
pub fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
        symmetric => symmetric,
    }
}

/// A number in a sentence.
pub fn figure(number: &Real) -> String {
    match number.to_i64() {
        Some(whole @ 0..) if number.is_exact() || whole < SURE_WHOLES => text::grouped(whole),
        _ if number.is_exact() => number.brief(),
        _ => format::rounded(number.to_f64(), 6),
    }
}
