//! The tree that an expression is resolved to. Scripts, questions and rules share it.

use std::fmt::Debug;
use std::sync::Arc;

use super::datum::{Datum, List};
use super::lexicon::Phrase;
use super::operation::{Operation, RandomOperation};
use super::operator::{Comparison, Operator};
use super::real::Real;
use super::signature::PureFunction;
use crate::base::error::Result;
use crate::base::source::Span;

/// An expression whose names are resolved, whose calls are checked and whose constants are folded.
///
/// `V` is what has a value only during a game: a rule's variable, or a measure of the draws.
#[derive(Clone, Debug)]
pub enum Term<V> {
    Constant(Datum<Phrase>),
    Variable(V),
    Apply(Operation, Vec<Term<V>>, Span),
    Random(RandomOperation, Vec<Term<V>>, Span),
    /// Conditions that are tested in order, until one decides the result.
    Connect(Connective, Vec<Term<V>>, Span),
    /// A call of a user's function that is not random.
    Call(Arc<dyn Callable>, Vec<Term<V>>, Span),
}

/// A user's function, as one of numbers.
pub trait Callable: Debug + Send + Sync {
    fn name(&self) -> &str;

    /// Whether its every result is true or false.
    fn is_condition(&self) -> bool;

    /// Its result, in which true is 1 and false is 0.
    fn of_numbers(&self, arguments: &[Real]) -> Result<Real>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
}

impl Connective {
    /// The value of an operand that decides the result, and that the result then has.
    pub fn decisive(self) -> bool {
        self == Connective::Or
    }

    /// The conditions joined, in a term that stands in no script.
    pub fn join<V>(self, conditions: Vec<Term<V>>) -> Term<V> {
        Term::Connect(self, conditions, Span::default())
    }
}

impl<V> Term<V> {
    /// Its value in arithmetic, if it is a constant number or truth.
    pub fn number(&self) -> Option<&Real> {
        static TRUTHS: [Real; 2] = [Real::ZERO, Real::ONE];
        match self {
            Term::Constant(Datum::Number(number)) => Some(number),
            Term::Constant(Datum::Bool(truth)) => Some(&TRUTHS[usize::from(*truth)]),
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<&Datum<Phrase>> {
        match self {
            Term::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Its operation and operands, in a form that patterns can match.
    pub fn applied(&self) -> Option<(Operation, &[Term<V>])> {
        match self {
            Term::Apply(operation, operands, _) => Some((*operation, operands)),
            _ => None,
        }
    }

    /// Where it is written, if it is an operation.
    pub fn span(&self) -> Option<Span> {
        match self {
            Term::Constant(_) | Term::Variable(_) => None,
            Term::Apply(.., span)
            | Term::Random(.., span)
            | Term::Connect(.., span)
            | Term::Call(.., span) => Some(*span),
        }
    }

    pub fn operands(&self) -> &[Term<V>] {
        match self {
            Term::Constant(_) | Term::Variable(_) => &[],
            Term::Apply(_, operands, _)
            | Term::Random(_, operands, _)
            | Term::Connect(_, operands, _)
            | Term::Call(_, operands, _) => operands,
        }
    }

    /// It and every term within it, in the order written.
    pub fn subterms(&self) -> impl Iterator<Item = &Term<V>> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.operands().iter().rev());
            Some(next)
        })
    }

    /// Every variable in it, in the order written.
    pub fn variables(&self) -> impl Iterator<Item = &V> {
        self.subterms().filter_map(|term| match term {
            Term::Variable(variable) => Some(variable),
            _ => None,
        })
    }

    pub fn whole(number: i64) -> Term<V> {
        Real::whole(number).into()
    }

    /// An operation that stands in no script.
    pub fn of(operation: Operation, operands: impl Into<Vec<Term<V>>>) -> Term<V> {
        Term::Apply(operation, operands.into(), Span::default())
    }

    /// The list of some terms, which is a constant if they all are.
    pub fn list(entries: Vec<Term<V>>) -> Result<Term<V>> {
        let constants = entries.iter().map(|entry| entry.constant().cloned());
        match constants.collect() {
            Some(constants) => Ok(Term::Constant(Datum::List(List::new(constants)?))),
            None => Ok(Term::of(Operation::List, entries)),
        }
    }

    pub fn call(function: PureFunction, arguments: impl Into<Vec<Term<V>>>) -> Term<V> {
        Term::of(Operation::Call(function), arguments)
    }

    pub fn compare(self, comparison: Comparison, right: Term<V>) -> Term<V> {
        Term::of(Operation::Compare(comparison), [self, right])
    }

    pub fn operate(self, operator: Operator, right: Term<V>) -> Term<V> {
        Term::of(Operation::Binary(operator), [self, right])
    }
}

impl<V> From<Real> for Term<V> {
    fn from(number: Real) -> Term<V> {
        Term::Constant(number.into())
    }
}

/// Two terms are equal if they compute the same way, wherever they are written.
impl<V: PartialEq> PartialEq for Term<V> {
    fn eq(&self, other: &Term<V>) -> bool {
        let same_root = match (self, other) {
            (Term::Constant(a), Term::Constant(b)) => a == b,
            (Term::Variable(a), Term::Variable(b)) => a == b,
            (Term::Apply(a, ..), Term::Apply(b, ..)) => a == b,
            (Term::Random(a, ..), Term::Random(b, ..)) => a == b,
            (Term::Connect(a, ..), Term::Connect(b, ..)) => a == b,
            (Term::Call(a, ..), Term::Call(b, ..)) => Arc::ptr_eq(a, b),
            _ => false,
        };
        same_root && self.operands() == other.operands()
    }
}
