//! What the resolver asks of the place where an expression stands.

use std::sync::Arc;

use super::scope::Scope;
use super::{mistakes, pass};
use crate::arithmetic::{Datum, Operation, RandomOperation, Term};
use crate::base::error::Result;
use crate::base::source::Span;
use crate::base::watch::Watch;
use crate::language::syntax::{Expression, Reference};
use crate::language::{Phrase, Value};
use crate::randomizer::program::UserFunction;

/// What an expression comes to.
#[derive(Clone)]
pub enum Resolved<V> {
    /// It is the same in every game. A lone reference keeps its kind, and a result its fields.
    Known(Value),
    Term(Term<V>),
}

/// What an operation or a statement needs an expression to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Number,
    Condition,
    List,
    /// An operand of `+` or `*`.
    NumberOrList,
    /// The list after `in`, or in `min` or `max`.
    Candidates,
    /// A side of `==`, `!=` or `in`.
    Comparable,
    /// Any value that is stored, given or looked for.
    Value,
    /// An argument of a user's function, or a branch of `if`.
    Argument,
    /// An entry of a list, an index or a label, where even a variable's name may be meant as text.
    Entry,
}

/// A resolved expression, as an operand.
pub struct Operand<'e, V> {
    pub resolved: Resolved<V>,
    pub wanted: Wanted,
    pub expression: &'e Expression,
}

/// A script, a question or a rule.
pub trait Context<'s>: Sized {
    /// What has a value only during a game.
    type Variable: Clone;

    /// Whether expressions are evaluated as they are resolved, so that `and` and `or` skip what
    /// they do not need.
    const EVALUATES: bool = false;

    /// The session's variables.
    fn scope(&mut self) -> &mut Scope<'s>;

    /// A random call, whose arguments are resolved.
    fn random(
        &mut self,
        operation: RandomOperation,
        operands: Vec<Term<Self::Variable>>,
        call: &Expression,
    ) -> Result<Resolved<Self::Variable>>;

    /// A call of a user's function, whose arguments are resolved.
    fn call(
        &mut self,
        function: &Arc<UserFunction>,
        arguments: Vec<Term<Self::Variable>>,
        span: Span,
    ) -> Result<Resolved<Self::Variable>>;

    /// What a reference means here, if that is not the session's value as it stands.
    fn reference(&mut self, _: &Reference) -> Result<Option<Resolved<Self::Variable>>> {
        Ok(None)
    }

    /// What a bare name or a call means here, if it means something only here.
    fn special(&mut self, _: &Expression) -> Result<Option<Term<Self::Variable>>> {
        Ok(None)
    }

    /// The names that only [`special`](Self::special) can call, for suggestions.
    fn special_functions(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn is_variable(&mut self, name: &str) -> bool {
        self.scope().variables.contains_key(name)
    }

    /// Whether a word such as `7-bag`, which failed as arithmetic, could be meant as a text.
    fn may_be_text(&mut self, _written: &str) -> bool {
        true
    }

    /// An expression in a place that wants something of it.
    fn wanted(&mut self, wanted: Wanted, of: &Expression) -> Result<Resolved<Self::Variable>> {
        mistakes::check_bare_name(self, wanted, of)?;
        pass::resolve(self, of)
    }

    /// The value of an operation whose operands are all known, unless it is left for a game.
    /// `whole` is the expression that it is a step of.
    fn fold(
        &mut self,
        operation: Operation,
        operands: &[Operand<Self::Variable>],
        _whole: &Expression,
    ) -> Result<Option<Value>> {
        self.scope().compute(operation, operands).map(Some)
    }

    /// The term for an operation that was not folded.
    fn defer(
        &mut self,
        operation: Operation,
        operands: Vec<Term<Self::Variable>>,
        span: Span,
    ) -> Result<Term<Self::Variable>> {
        Ok(Term::Apply(operation, operands, span))
    }

    /// Two uses of a term that is evaluated once, as the middle of `a < b < c` is.
    fn share(&mut self, term: Term<Self::Variable>, _: Span) -> Result<[Term<Self::Variable>; 2]> {
        Ok([term.clone(), term])
    }
}

impl<V> Resolved<V> {
    pub fn known(&self) -> Option<&Value> {
        match self {
            Resolved::Known(value) => Some(value),
            Resolved::Term(_) => None,
        }
    }

    pub fn into_term(self, wanted: Wanted, watch: &dyn Watch) -> Result<Term<V>> {
        match self {
            Resolved::Known(value) => wanted.datum(&value, watch).map(Term::Constant),
            Resolved::Term(term) => Ok(term),
        }
    }
}

impl<V> From<Term<V>> for Resolved<V> {
    fn from(term: Term<V>) -> Resolved<V> {
        match term {
            Term::Constant(value) => Resolved::Known(value.into()),
            term => Resolved::Term(term),
        }
    }
}

impl Wanted {
    /// A value as an operand. Where a list is wanted, a sequence of even one piece is a list.
    pub(super) fn datum(self, value: &Value, watch: &dyn Watch) -> Result<Datum<Phrase>> {
        match self {
            Wanted::List | Wanted::Candidates => value.to_list_datum(watch),
            _ => value.to_datum(watch),
        }
    }
}
