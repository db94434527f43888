//! The operators that stand between two values. `and` and `or` may skip their right side, and so
//! belong to whoever evaluates.

use std::cmp::Ordering;

use super::datum::{Datum, List, checked_size};
use super::lexicon::Lexicon;
use super::real::Real;
use crate::base::error::{Result, error};

/// An operator that makes a number or a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Range,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Operator::Range => "..",
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
            Operator::Modulo => "mod",
            Operator::Power => "^",
        }
    }

    #[inline]
    pub fn apply<T: Clone + Eq>(
        self,
        left: &Datum<T>,
        right: &Datum<T>,
        lexicon: &impl Lexicon<T>,
    ) -> Result<Datum<T>> {
        let symbol = self.symbol();
        let on_numbers = match (self, left, right) {
            (Operator::Range, ..) => {
                let range = WholeRange::new(left, right, lexicon)?;
                return range.to_list().map(Datum::List);
            }
            (Operator::Add, Datum::List(left), Datum::List(right)) => {
                return left.joined(right).map(Datum::List);
            }
            (Operator::Add, Datum::List(_), entry) | (Operator::Add, entry, Datum::List(_)) => {
                let help = format!("make it a list: `[{}]`", entry.brief(lexicon));
                return Err(entry.unfit(symbol, "a second list", lexicon).help(help));
            }
            (Operator::Multiply, Datum::List(list), times)
            | (Operator::Multiply, times, Datum::List(list)) => {
                let times = times.count(symbol, lexicon)?;
                return list.repeated(times).map(Datum::List);
            }
            (Operator::Add, ..) => Real::plus,
            (Operator::Subtract, ..) => Real::minus,
            (Operator::Multiply, ..) => Real::times,
            (Operator::Divide, ..) => Real::divided_by,
            (Operator::Modulo, ..) => Real::modulo,
            (Operator::Power, ..) => Real::power,
        };

        let left = left.number(symbol, lexicon)?;
        let right = right.number(symbol, lexicon)?;
        on_numbers(&left, &right).map(Datum::Number)
    }
}

/// An operator that is true or false. Several in a row chain: `2 <= n <= 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        match self {
            Comparison::Equal => "==",
            Comparison::Unequal => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
            Comparison::In => "in",
        }
    }

    /// Whether it holds when the left side is in this order to the right, or for `in` to an entry.
    #[inline]
    pub fn accepts(self, order: Ordering) -> bool {
        match self {
            Comparison::Equal | Comparison::In => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Greater => order.is_gt(),
            Comparison::AtLeast => order.is_ge(),
        }
    }

    /// Values of different kinds are unequal, and only numbers have an order.
    #[inline]
    pub fn holds<T: Clone + Eq>(
        self,
        left: &Datum<T>,
        right: &Datum<T>,
        lexicon: &impl Lexicon<T>,
    ) -> Result<bool> {
        let symbol = self.symbol();
        Ok(match self {
            Comparison::Equal => left.equals(right),
            Comparison::Unequal => !left.equals(right),
            Comparison::In => right.list(symbol, lexicon)?.position(left).is_some(),
            _ => {
                let left = left.number(symbol, lexicon)?;
                self.accepts(left.compare(&right.number(symbol, lexicon)?))
            }
        })
    }
}

/// `first..last`, for a slice, a loop or an `in` that need not make the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WholeRange {
    pub first: i64,
    pub last: i64,
}

impl WholeRange {
    pub fn new<T: Clone + Eq>(
        first: &Datum<T>,
        last: &Datum<T>,
        lexicon: &impl Lexicon<T>,
    ) -> Result<WholeRange> {
        Ok(WholeRange {
            first: first.whole("..", lexicon)?,
            last: last.whole("..", lexicon)?,
        })
    }

    pub fn contains<T: Clone + Eq>(self, datum: &Datum<T>) -> bool {
        let whole = datum.as_number().and_then(|number| number.to_i64());
        whole.is_some_and(|whole| (self.first..=self.last).contains(&whole))
    }

    /// How many numbers it has, within the limit of a list. `1..0` is empty, so that a loop up to
    /// a count of zero takes no turn, but `3..1` is a mistake.
    pub fn length(self) -> Result<usize> {
        let length = i128::from(self.last) - i128::from(self.first) + 1;
        if length < 0 {
            return Err(error!(
                "a range counts upwards, and this one would count down"
            ));
        }
        checked_size(length.try_into().unwrap_or(u64::MAX))
    }

    pub fn to_list<T>(self) -> Result<List<T>> {
        let numbers = (0..self.length()?).map(|step| Real::whole(self.first + step as i64));
        List::new(numbers.map(Datum::Number).collect())
    }
}
