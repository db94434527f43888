//! What a condition asks of a quantity, in words: `at least 3`, `2 to 4`.

use super::figure;
use crate::arithmetic::Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::arithmetic::{Comparison, Connective, Datum, Operation, Phrase, Real};
use crate::base::text;
use crate::odds::Formula;

/// A whole number that was found in floats is right to its last digit only below this.
pub(super) const SURE_WHOLES: i64 = 1_000_000_000_000_000;

/// What a quantity must be.
#[derive(Clone, Copy)]
pub(super) enum Criterion<'a> {
    Is(Comparison, &'a Real),
    /// With both ends.
    Between(&'a Real, &'a Real),
    OneOf(&'a [Datum<Phrase>]),
}

impl<'a> Criterion<'a> {
    pub(super) const SOME: Criterion<'static> = Criterion::Is(AtLeast, &Real::ONE);

    pub(super) const NONE: Criterion<'static> = Criterion::Is(Equal, &Real::ZERO);

    /// What a condition is about, and what that must be, if the condition is so simple.
    pub(super) fn of(condition: &'a Formula) -> Option<(&'a Formula, Criterion<'a>)> {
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
    pub(super) fn as_value(self) -> String {
        match self {
            Criterion::Is(comparison, bound) => {
                format!("{}{}", relation(comparison), figure(bound))
            }
            Criterion::Between(low, high) => format!("from {} to {}", figure(low), figure(high)),
            Criterion::OneOf([]) => "in an empty list".to_owned(),
            Criterion::OneOf(entries) => {
                let numbers = entries.iter().filter_map(Datum::as_number);
                text::listed(numbers.map(|number| figure(&number)), "or")
            }
        }
    }

    /// As it comes before a noun: `exactly 7`, `fewer than 3`, `2 to 4`.
    pub(super) fn as_amount(self) -> String {
        match self {
            Criterion::Is(Equal, bound) => format!("exactly {}", figure(bound)),
            Criterion::Is(Unequal, bound) => format!("other than {}", figure(bound)),
            Criterion::Is(Less, bound) => format!("fewer than {}", figure(bound)),
            Criterion::Between(low, high) => format!("{} to {}", figure(low), figure(high)),
            _ => self.as_value(),
        }
    }

    /// So many of a thing, and the verb that agrees: `no ace` and `is`, `exactly 2 aces` and `are`.
    pub(super) fn counting(self, noun: &str) -> (String, &'static str) {
        match self {
            _ if self.is_some() => (format!("at least one {noun}"), "is"),
            _ if self.is_none() => (format!("no {noun}"), "is"),
            _ if self.is_of_one() => (format!("{} {noun}", self.as_amount()), "is"),
            _ => (format!("{} {noun}s", self.as_amount()), "are"),
        }
    }

    /// `exactly twice`, `2 to 4 times`.
    pub(super) fn as_times(self) -> String {
        let amount = self.as_amount();
        match (self.whole(), amount.rsplit_once(' ')) {
            (Some((_, 1)), Some((words, _))) => format!("{words} once"),
            (Some((_, 2)), Some((words, _))) => format!("{words} twice"),
            _ => format!("{amount} times"),
        }
    }

    /// Whether what it counts is in the singular.
    pub(super) fn is_of_one(self) -> bool {
        matches!(self.whole(), Some((_, 1)))
    }

    /// Whether it asks of a count only that it is not 0.
    pub(super) fn is_some(self) -> bool {
        matches!(self.whole(), Some((AtLeast, 1) | (Greater | Unequal, 0)))
    }

    /// Whether it asks of a count that it is 0.
    pub(super) fn is_none(self) -> bool {
        matches!(self.whole(), Some((Less, 1) | (Equal | AtMost, 0)))
    }

    /// Its comparison and bound, if it has one bound and that is a whole number.
    fn whole(self) -> Option<(Comparison, i64)> {
        match self {
            Criterion::Is(comparison, bound) => Some((comparison, bound.to_i64()?)),
            _ => None,
        }
    }
}

/// The words between "is" and what is compared with.
pub fn relation(comparison: Comparison) -> &'static str {
    match comparison {
        Equal | Comparison::In => "",
        Unequal => "not ",
        Less => "less than ",
        AtMost => "at most ",
        Greater => "more than ",
        AtLeast => "at least ",
    }
}

/// The comparison that holds with its sides swapped.
pub fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Less => Greater,
        AtMost => AtLeast,
        Greater => Less,
        AtLeast => AtMost,
        symmetric => symmetric,
    }
}
