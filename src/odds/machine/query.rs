//! A formula, compiled to read registers.

use std::cell::Cell;
use std::cmp::Ordering;
use std::convert::Infallible;

use dashu_ratio::RBig;

use super::register::Holding;
use super::scaled::ScaledRegister;
use super::tracker::{LATER, MISSING};
use crate::arithmetic::{Comparison, Datum, Lexicon, Operator, PureFunction, Real};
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
}

/// The value of a query.
#[derive(Clone, Debug)]
pub enum Figure {
    Finite(Real),
    /// Beyond every number on this side, as a `when` is until it comes.
    Beyond(Ordering),
    Missing,
}

/// Evaluates over the registers of one game.
pub struct Readout<'a> {
    pub holdings: &'a [Holding],
    /// The worst precision of any number met so far.
    pub precision: &'a Cell<Precision>,
}

/// Bounds on what each register may yet be.
pub type Prospects<'a> = &'a dyn Fn(usize) -> (i128, i128);

impl Readout<'_> {
    pub fn holds(&self, predicate: &Predicate) -> Result<bool> {
        let value = |register: &usize| self.holdings[*register].value;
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
                let order = self.figure(left)?.compare(&self.figure(right)?);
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

    pub fn figure(&self, query: &Query) -> Result<Figure> {
        let figure = match query {
            Query::Constant(number) => Figure::Finite(number.clone()),
            Query::Register(scaled) => {
                Figure::of_register(scaled, self.holdings[scaled.register].value)?
            }
            Query::Truth(predicate) => Figure::Finite(Real::whole(self.holds(predicate)?.into())),
            Query::Operate(left, operator, right) => {
                operate(self.figure(left)?, *operator, self.figure(right)?)?
            }
            Query::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.figure(argument));
                call(*function, arguments.collect::<Result<_>>()?)?
            }
        };

        if let Figure::Finite(number) = &figure {
            self.precision.update(|worst| worst.max(number.precision()));
        }
        Ok(figure)
    }

    /// Whether a condition holds, if that is the same whatever the registers may yet be.
    pub fn settled_truth(&self, predicate: &Predicate, prospects: Prospects) -> Option<bool> {
        match predicate {
            Predicate::Always(truth) => Some(*truth),
            Predicate::InRanges { register, bounds } => {
                let (least, most) = prospects(*register);
                let passed_now = passed(bounds, least);
                (passed_now == passed(bounds, most)).then_some(passed_now % 2 == 1)
            }
            Predicate::Order(left, _, right) => {
                let has_come = |register: &usize| self.holdings[*register].value != LATER;
                (has_come(left) || has_come(right)).then(|| self.holds(predicate).ok())?
            }
            Predicate::Not(part) => self.settled_truth(part, prospects).map(|truth| !truth),
            Predicate::All(parts) => {
                let any_fails = self.settled_any_is(parts, false, prospects);
                any_fails.map(|fails| !fails)
            }
            Predicate::Any(parts) => self.settled_any_is(parts, true, prospects),
            Predicate::Compare(left, _, right) => {
                let is_settled =
                    self.is_settled(left, prospects) && self.is_settled(right, prospects);
                is_settled.then(|| self.holds(predicate).ok())?
            }
        }
    }

    fn settled_any_is(
        &self,
        parts: &[Predicate],
        sought: bool,
        prospects: Prospects,
    ) -> Option<bool> {
        let mut otherwise = Some(false);
        for part in parts {
            match self.settled_truth(part, prospects) {
                Some(truth) if truth == sought => return Some(true),
                Some(_) => {}
                None => otherwise = None,
            }
        }
        otherwise
    }

    /// Whether a query has its last value already.
    pub fn is_settled(&self, query: &Query, prospects: Prospects) -> bool {
        match query {
            Query::Constant(_) => true,
            Query::Register(scaled) => {
                let (least, most) = prospects(scaled.register);
                least == most
            }
            Query::Truth(predicate) => self.settled_truth(predicate, prospects).is_some(),
            Query::Operate(left, _, right) => {
                self.is_settled(left, prospects) && self.is_settled(right, prospects)
            }
            Query::Call(_, parts) => parts.iter().all(|part| self.is_settled(part, prospects)),
        }
    }
}

/// How many of the bounds are at most `value`.
fn passed(bounds: &[i128], value: i128) -> usize {
    bounds.partition_point(|&bound| bound <= value)
}

impl Figure {
    fn of_register(scaled: &ScaledRegister, value: i128) -> Result<Figure> {
        Ok(match value {
            MISSING => Figure::Missing,
            LATER => Figure::Beyond(scaled.direction()),
            _ => Figure::Finite(Real::exact(
                RBig::from(value) * &scaled.scale + &scaled.offset,
            )?),
        })
    }

    fn compare(&self, other: &Figure) -> Option<Ordering> {
        match (self, other) {
            (Figure::Missing, _) | (_, Figure::Missing) => None,
            (Figure::Finite(left), Figure::Finite(right)) => Some(left.compare(right)),
            (Figure::Beyond(left), Figure::Beyond(right)) => Some(left.cmp(right)),
            (Figure::Beyond(side), Figure::Finite(_)) => Some(*side),
            (Figure::Finite(_), Figure::Beyond(side)) => Some(side.reverse()),
        }
    }

    fn of(datum: &Datum<Infallible>) -> Figure {
        datum.as_number().map_or(Figure::Missing, Figure::Finite)
    }
}

/// What is beyond every number stays so under any sum or product that leaves no doubt of its side.
fn operate(left: Figure, operator: Operator, right: Figure) -> Result<Figure> {
    use Figure::{Beyond, Finite, Missing};
    use Operator::{Add, Divide, Multiply, Subtract};

    let signed = |side: Ordering, sign: Ordering| match sign {
        Ordering::Greater => Beyond(side),
        Ordering::Less => Beyond(side.reverse()),
        Ordering::Equal => Missing,
    };
    Ok(match (left, operator, right) {
        (Finite(left), _, Finite(right)) => {
            let [left, right] = [left, right].map(Datum::Number);
            Figure::of(&operator.apply(&left, &right, &NumbersOnly)?)
        }
        (Beyond(side), Add | Subtract, Finite(_)) | (Finite(_), Add, Beyond(side)) => Beyond(side),
        (Finite(_), Subtract, Beyond(side)) => Beyond(side.reverse()),
        (Beyond(left), Add, Beyond(right)) if left == right => Beyond(left),
        (Beyond(left), Subtract, Beyond(right)) if left != right => Beyond(left),
        (Beyond(side), Multiply | Divide, Finite(factor))
        | (Finite(factor), Multiply, Beyond(side)) => signed(side, factor.sign()),
        (Beyond(left), Multiply, Beyond(right)) => signed(left, right),
        _ => Missing,
    })
}

fn call(function: PureFunction, arguments: Vec<Figure>) -> Result<Figure> {
    let number = |figure: &Figure| match figure {
        Figure::Finite(number) => Some(Datum::Number(number.clone())),
        _ => None,
    };
    if let Some(numbers) = arguments.iter().map(number).collect::<Option<Vec<_>>>() {
        return Ok(Figure::of(&function.apply(&numbers, &NumbersOnly)?));
    }

    let furthest = |side: Ordering| {
        move |best: Figure, other: Figure| match other.compare(&best) {
            None => Figure::Missing,
            Some(order) if order == side => other,
            Some(_) => best,
        }
    };
    let mut arguments = arguments.into_iter();
    let figure = match function {
        PureFunction::Min => arguments.reduce(furthest(Ordering::Less)),
        PureFunction::Max => arguments.reduce(furthest(Ordering::Greater)),
        PureFunction::Abs if matches!(arguments.next(), Some(Figure::Beyond(_))) => {
            Some(Figure::Beyond(Ordering::Greater))
        }
        _ => None,
    };
    Ok(figure.unwrap_or(Figure::Missing))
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
