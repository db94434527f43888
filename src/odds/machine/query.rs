//! A formula, compiled to read registers.

use std::cell::Cell;
use std::cmp::Ordering;
use std::convert::Infallible;
use std::sync::Arc;

use dashu_ratio::RBig;

use super::register::{RegisterState, ScaledRegister};
use super::tracker::{LATER, MISSING};
use crate::arithmetic::{Callable, Comparison, Datum, Lexicon, Operator, PureFunction, Real};
use crate::base::error::{Result, error};
use crate::base::number::Precision;

/// A condition over the registers.
#[derive(Debug)]
pub enum Predicate {
    Always(bool),
    /// It holds if an odd number of the `bounds`, which rise, are at most the register.
    InRanges {
        register: usize,
        bounds: Vec<i128>,
    },
    /// How the times of two `when`s compare.
    Order(usize, Comparison, usize),
    Not(Box<Predicate>),
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
    Compare(Box<Query>, Comparison, Box<Query>),
}

/// A number that is worked out from the registers.
#[derive(Debug)]
pub enum Query {
    Constant(Real),
    Register(ScaledRegister),
    Truth(Predicate),
    Operate(Box<Query>, Operator, Box<Query>),
    Call(PureFunction, Vec<Query>),
    UserCall(Arc<dyn Callable>, Vec<Query>),
}

/// The value of a query.
#[derive(Clone, Debug)]
pub enum ExtendedReal {
    Finite(Real),
    /// Infinity with this sign. A `when` is infinite until its pattern occurs.
    Infinite(Ordering),
    Missing,
}

/// Evaluates over the registers of one game.
pub struct Evaluator<'a> {
    pub states: &'a [RegisterState],
    /// The worst precision of any number met so far.
    pub precision: &'a Cell<Precision>,
}

/// Bounds on what each register may yet be.
pub type RegisterRanges<'a> = &'a dyn Fn(usize) -> (i128, i128);

impl Evaluator<'_> {
    pub fn holds(&self, predicate: &Predicate) -> Result<bool> {
        let value = |register: &usize| self.states[*register].value;
        Ok(match predicate {
            Predicate::Always(truth) => *truth,
            Predicate::InRanges { register, bounds } => passed(bounds, value(register)) % 2 == 1,
            Predicate::Order(left, comparison, right) => {
                comparison.accepts(value(left).cmp(&value(right)))
            }
            Predicate::Not(part) => !self.holds(part)?,
            Predicate::All(parts) => !self.any_is(parts, false)?,
            Predicate::Any(parts) => self.any_is(parts, true)?,
            Predicate::Compare(left, comparison, right) => {
                let order = self.value(left)?.compare(&self.value(right)?);
                order.is_some_and(|order| comparison.accepts(order))
            }
        })
    }

    fn any_is(&self, parts: &[Predicate], sought: bool) -> Result<bool> {
        for part in parts {
            if self.holds(part)? == sought {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn value(&self, query: &Query) -> Result<ExtendedReal> {
        let value = match query {
            Query::Constant(number) => ExtendedReal::Finite(number.clone()),
            Query::Register(scaled) => {
                ExtendedReal::of_register(scaled, self.states[scaled.register].value)?
            }
            Query::Truth(predicate) => {
                ExtendedReal::Finite(Real::whole(self.holds(predicate)?.into()))
            }
            Query::Operate(left, operator, right) => {
                operate(self.value(left)?, *operator, self.value(right)?)?
            }
            Query::Call(PureFunction::If, parts)
                if let [Query::Truth(condition), a, b] = &parts[..] =>
            {
                self.value(if self.holds(condition)? { a } else { b })?
            }
            Query::UserCall(function, arguments) => {
                let mut numbers = Vec::new();
                for argument in arguments {
                    match self.value(argument)? {
                        ExtendedReal::Finite(number) => numbers.push(number),
                        _ => return Ok(ExtendedReal::Missing),
                    }
                }
                ExtendedReal::Finite(function.of_numbers(&numbers)?)
            }
            Query::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.value(argument));
                call(*function, arguments.collect::<Result<_>>()?)?
            }
        };

        if let ExtendedReal::Finite(number) = &value {
            self.precision.update(|worst| worst.max(number.precision()));
        }
        Ok(value)
    }

    /// Whether a condition holds, if that is the same whatever the registers may yet be.
    pub fn settled_truth(&self, predicate: &Predicate, ranges: RegisterRanges) -> Option<bool> {
        match predicate {
            Predicate::Always(truth) => Some(*truth),
            Predicate::InRanges { register, bounds } => {
                let (least, most) = ranges(*register);
                let passed_now = passed(bounds, least);
                (passed_now == passed(bounds, most)).then_some(passed_now % 2 == 1)
            }
            Predicate::Order(left, _, right) => {
                let has_come = |register: &usize| self.states[*register].value != LATER;
                (has_come(left) || has_come(right)).then(|| self.holds(predicate).ok())?
            }
            Predicate::Not(part) => self.settled_truth(part, ranges).map(|truth| !truth),
            Predicate::All(parts) => self.settled_any(parts, false, ranges).map(|fails| !fails),
            Predicate::Any(parts) => self.settled_any(parts, true, ranges),
            Predicate::Compare(left, _, right) => {
                let is_settled = self.is_settled(left, ranges) && self.is_settled(right, ranges);
                is_settled.then(|| self.holds(predicate).ok())?
            }
        }
    }

    fn settled_any(
        &self,
        parts: &[Predicate],
        sought: bool,
        ranges: RegisterRanges,
    ) -> Option<bool> {
        let mut otherwise = Some(false);
        for part in parts {
            match self.settled_truth(part, ranges) {
                Some(truth) if truth == sought => return Some(true),
                Some(_) => {}
                None => otherwise = None,
            }
        }
        otherwise
    }

    /// Whether a query has its last value already.
    pub fn is_settled(&self, query: &Query, ranges: RegisterRanges) -> bool {
        match query {
            Query::Constant(_) => true,
            Query::Register(scaled) => {
                let (least, most) = ranges(scaled.register);
                least == most
            }
            Query::Truth(predicate) => self.settled_truth(predicate, ranges).is_some(),
            Query::Operate(left, _, right) => {
                self.is_settled(left, ranges) && self.is_settled(right, ranges)
            }
            Query::Call(_, parts) | Query::UserCall(_, parts) => {
                parts.iter().all(|part| self.is_settled(part, ranges))
            }
        }
    }
}

/// How many of the bounds are at most `value`.
fn passed(bounds: &[i128], value: i128) -> usize {
    bounds.partition_point(|&bound| bound <= value)
}

impl ExtendedReal {
    fn of_register(scaled: &ScaledRegister, value: i128) -> Result<ExtendedReal> {
        Ok(match value {
            MISSING => ExtendedReal::Missing,
            LATER => ExtendedReal::Infinite(scaled.direction()),
            _ => ExtendedReal::Finite(Real::exact(
                RBig::from(value) * &scaled.scale + &scaled.offset,
            )?),
        })
    }

    fn compare(&self, other: &ExtendedReal) -> Option<Ordering> {
        match (self, other) {
            (ExtendedReal::Missing, _) | (_, ExtendedReal::Missing) => None,
            (ExtendedReal::Finite(left), ExtendedReal::Finite(right)) => Some(left.compare(right)),
            (ExtendedReal::Infinite(left), ExtendedReal::Infinite(right)) => Some(left.cmp(right)),
            (ExtendedReal::Infinite(side), ExtendedReal::Finite(_)) => Some(*side),
            (ExtendedReal::Finite(_), ExtendedReal::Infinite(side)) => Some(side.reverse()),
        }
    }

    fn of(datum: &Datum<Infallible>) -> ExtendedReal {
        datum.as_number().map_or(Self::Missing, Self::Finite)
    }
}

/// An infinite value stays infinite under any sum or product whose sign is determined.
fn operate(left: ExtendedReal, operator: Operator, right: ExtendedReal) -> Result<ExtendedReal> {
    use ExtendedReal::{Finite, Infinite, Missing};
    use Operator::{Add, Divide, Multiply, Subtract};

    let signed = |side: Ordering, sign: Ordering| match sign {
        Ordering::Greater => Infinite(side),
        Ordering::Less => Infinite(side.reverse()),
        Ordering::Equal => Missing,
    };
    Ok(match (left, operator, right) {
        (Finite(left), _, Finite(right)) => {
            let [left, right] = [left, right].map(Datum::Number);
            ExtendedReal::of(&operator.apply(&left, &right, &NumbersOnly)?)
        }
        (Infinite(side), Add | Subtract, Finite(_)) | (Finite(_), Add, Infinite(side)) => {
            Infinite(side)
        }
        (Finite(_), Subtract, Infinite(side)) => Infinite(side.reverse()),
        (Infinite(left), Add, Infinite(right)) if left == right => Infinite(left),
        (Infinite(left), Subtract, Infinite(right)) if left != right => Infinite(left),
        (Infinite(side), Multiply | Divide, Finite(factor))
        | (Finite(factor), Multiply, Infinite(side)) => signed(side, factor.sign()),
        (Infinite(left), Multiply, Infinite(right)) => signed(left, right),
        _ => Missing,
    })
}

fn call(function: PureFunction, arguments: Vec<ExtendedReal>) -> Result<ExtendedReal> {
    let number = |value: &ExtendedReal| match value {
        ExtendedReal::Finite(number) => Some(Datum::Number(number.clone())),
        _ => None,
    };
    if let Some(numbers) = arguments.iter().map(number).collect::<Option<Vec<_>>>() {
        return Ok(ExtendedReal::of(&function.apply(&numbers, &NumbersOnly)?));
    }

    let furthest = |side: Ordering| {
        move |best: ExtendedReal, other: ExtendedReal| match other.compare(&best) {
            None => ExtendedReal::Missing,
            Some(order) if order == side => other,
            Some(_) => best,
        }
    };
    let mut arguments = arguments.into_iter();
    let value = match function {
        PureFunction::Min => arguments.reduce(furthest(Ordering::Less)),
        PureFunction::Max => arguments.reduce(furthest(Ordering::Greater)),
        PureFunction::Abs if matches!(arguments.next(), Some(ExtendedReal::Infinite(_))) => {
            Some(ExtendedReal::Infinite(Ordering::Greater))
        }
        _ => None,
    };
    Ok(value.unwrap_or(ExtendedReal::Missing))
}

/// The lexicon of a question, whose values are all numbers.
struct NumbersOnly;

impl Lexicon<Infallible> for NumbersOnly {
    fn spelling<'a>(&'a self, text: &'a Infallible) -> &'a str {
        match *text {}
    }

    fn text(&self, spelling: &str) -> Result<Infallible> {
        Err(error!(
            "a question works with numbers, and `{spelling}` is a text"
        ))
    }
}
