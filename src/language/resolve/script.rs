//! Expressions in a script, where everything is known and so is folded to a value.

use std::convert::Infallible;
use std::sync::Arc;

use super::context::{Context, Operand, Resolved, Wanted};
use super::fold::{Data, known};
use super::scope::Scope;
use crate::arithmetic::{
    Comparison, Datum, List, Operation, Operator, RandomOperation, Term, WholeRange,
};
use crate::base::error::{Result, error};
use crate::base::number::format;
use crate::base::random::Generator;
use crate::base::source::Span;
use crate::base::text;
use crate::language::syntax::{Expression, ExpressionKind};
use crate::language::{Phrase, Value, Verbatim};
use crate::randomizer;
use crate::randomizer::program::UserFunction;

/// A comparison that was made. It is kept as values, since it is rarely put into words.
pub(super) struct Fact {
    operation: Operation,
    sides: Data,
    /// The place of each side that is a number as written.
    numerals: [Option<Span>; 2],
    is_true: bool,
}

impl<'s> Context<'s> for Scope<'s> {
    type Variable = Infallible;

    const EVALUATES: bool = true;

    fn scope(&mut self) -> &mut Scope<'s> {
        self
    }

    fn random(
        &mut self,
        operation: RandomOperation,
        operands: Vec<Term<Infallible>>,
        _: &Expression,
    ) -> Result<Resolved<Infallible>> {
        let operands: Data = operands
            .iter()
            .filter_map(Term::constant)
            .cloned()
            .collect();
        let experiment = operation.experiment(&operands, &Verbatim)?;
        let mut generator = self.new_game(operation.name())?;
        let result = randomizer::perform(&experiment, &mut generator, self.rolls.as_mut())?;
        Ok(Resolved::Known(result.into()))
    }

    fn call(
        &mut self,
        function: &Arc<UserFunction>,
        arguments: Vec<Term<Infallible>>,
        span: Span,
    ) -> Result<Resolved<Infallible>> {
        let arguments: Data = arguments
            .iter()
            .filter_map(Term::constant)
            .cloned()
            .collect();
        self.run(function, &arguments, span)
            .map(|result| Resolved::Known(result.into()))
    }

    fn fold(
        &mut self,
        operation: Operation,
        operands: &[Operand<Infallible>],
        _: &Expression,
    ) -> Result<Option<Value>> {
        let sides = match operation {
            Operation::Compare(Comparison::In) | Operation::InRange => self.data(operands)?,
            Operation::Compare(by) => self.like_sides(operands, by)?,
            _ => return self.compute(operation, operands).map(Some),
        };
        let result = self.apply(operation, &sides, operands)?;
        if let Some(facts) = &mut self.facts {
            let numeral = |side: usize| match operands[side].expression {
                Expression {
                    kind: ExpressionKind::Number(_) | ExpressionKind::Percentage(_),
                    span,
                } => Some(*span),
                _ => None,
            };
            facts.push(Fact {
                operation,
                sides,
                numerals: [0, 1].map(numeral),
                is_true: result == Datum::Bool(true),
            });
        }
        Ok(Some(result.into()))
    }
}

impl Scope<'_> {
    /// The generator of one random call, which takes a word from the session's.
    fn new_game(&mut self, function: &str) -> Result<Generator> {
        match &mut self.generator {
            Some(generator) => Ok(generator.fork()),
            None => Err(error!("`{function}` is random, and cannot be used here")
                .help("draw its value first, with `let`")),
        }
    }

    /// Calls a user's function from the place `span`.
    pub fn run(
        &mut self,
        function: &UserFunction,
        arguments: &[Datum<Phrase>],
        span: Span,
    ) -> Result<Datum<Phrase>> {
        let program = &function.program;
        let generator = program
            .is_random()
            .then(|| self.new_game(&program.name))
            .transpose()?;
        let result = function.call(arguments, generator, self.rolls.as_mut(), self.host);
        result.map_err(|error| error.called_at(span))
    }

    /// An expression's value. A lone reference keeps its kind, and a result its fields.
    pub fn evaluate(&mut self, wanted: Wanted, expression: &Expression) -> Result<Value> {
        match self.wanted(wanted, expression)? {
            Resolved::Known(value) => Ok(value),
            Resolved::Term(_) => unreachable!("a script has nothing that is known only in a game"),
        }
    }

    /// An expression's value as an operand.
    pub fn datum(&mut self, wanted: Wanted, expression: &Expression) -> Result<Datum<Phrase>> {
        let value = self.evaluate(wanted, expression)?;
        let datum = wanted.datum(&value, self.host);
        datum.map_err(|error| error.at(expression.span))
    }

    /// `first..last`, without its list.
    pub fn range(&mut self, first: &Expression, last: &Expression) -> Result<WholeRange> {
        let first = self.datum(Wanted::Number, first)?;
        WholeRange::new(&first, &self.datum(Wanted::Number, last)?, &Verbatim)
    }

    /// A condition's value. If it is false, also the comparisons that settled that: `8 is not 9`.
    pub fn evaluate_with_facts(&mut self, condition: &Expression) -> Result<(Value, Vec<String>)> {
        self.facts = Some(Vec::new());
        let value = self.evaluate(Wanted::Condition, condition)?;
        let facts = self.facts.take().unwrap_or_default();
        let decisive = facts.chunk_by(|a, b| a.is_true == b.is_true).next_back();
        let shown = decisive.filter(|_| value.to_truth() == Some(false));
        let words = shown.into_iter().flatten().map(|fact| self.in_words(fact));
        Ok((value, words.collect()))
    }

    /// What `let name = expression` adds, if the expression is `$name + [...]`. Appending that in
    /// place spares a loop that builds a list a copy of it at every turn.
    pub fn appendix(
        &mut self,
        name: &str,
        expression: &Expression,
    ) -> Result<Option<List<Phrase>>> {
        if let ExpressionKind::Arithmetic(first, rest) = &expression.kind
            && let [(Operator::Add, added)] = &rest[..]
            && matches!(added.kind, ExpressionKind::List(_))
            && let ExpressionKind::Reference(reference) = &first.kind
            && *reference.name == *name
            && reference.fields.is_empty()
            && matches!(self.variables.get(name), Some(Value::Datum(Datum::List(_))))
        {
            let added = self.datum(Wanted::List, added)?;
            return added.list("+", &Verbatim).cloned().map(Some);
        }
        Ok(None)
    }

    /// The two sides of a comparison. A word or a sequence is taken as text beside a text.
    /// Otherwise a script may not compare a number with a text, or a list with a single value.
    fn like_sides(&mut self, operands: &[Operand<Infallible>], by: Comparison) -> Result<Data> {
        let values = [0, 1].map(|side| known(&operands[side]));
        for side in operands {
            known(side)
                .unless_null()
                .map_err(|error| error.at(side.expression.span))?;
        }
        let values = [values[0].main()?, values[1].main()?];
        let is_word = |value: &Value| matches!(value, Value::Word(_));
        let is_text = |value: &Value| match value {
            Value::Word(_) => matches!(value.to_datum(self.host), Ok(Datum::Text(_))),
            _ => matches!(value, Value::Datum(Datum::Text(_))),
        };
        let is_textual =
            |value: &Value| is_text(value) || is_word(value) || value.as_sequence().is_some();
        let are_sequences = values
            .iter()
            .all(|it| it.as_sequence().is_some_and(|it| it.count > 1));
        let is_equality = matches!(by, Comparison::Equal | Comparison::Unequal);
        if is_equality
            && values.into_iter().all(is_textual)
            && (are_sequences || values.into_iter().any(is_text))
        {
            let text = |value: &Value| Ok(Datum::Text(value.text(self.host)?.into()));
            return values.into_iter().map(text).collect();
        }

        let has_list = values
            .iter()
            .any(|it| matches!(it, Value::Datum(Datum::List(_))));
        let sides = match has_list {
            true => values
                .map(|it| it.to_list_datum(self.host))
                .into_iter()
                .collect::<Result<_>>()?,
            false => self.data(operands)?,
        };
        let (problem, help) = match (&sides[0], &sides[1]) {
            (Datum::List(_), Datum::List(_)) if !is_equality => {
                ("lists have no order", "compare lists with == or !=")
            }
            (Datum::List(_), Datum::List(_)) => return Ok(sides),
            (Datum::List(_), _) | (_, Datum::List(_)) => (
                "a list cannot be compared with a single value",
                "`x in list` says whether a list has x",
            ),
            (Datum::Number(_), Datum::Text(_)) | (Datum::Text(_), Datum::Number(_)) => (
                "a number cannot be compared with text",
                "write a number bare, and a text in quotes",
            ),
            _ => return Ok(sides),
        };
        Err(error!("{problem}: {} and {}", shown(&sides[0]), shown(&sides[1])).help(help))
    }

    fn in_words(&self, fact: &Fact) -> String {
        let [left, mut right] = [0, 1].map(|side| match fact.numerals[side] {
            Some(span) => text::excerpt(self.source.written(span)).into_owned(),
            None => shown(&fact.sides[side]),
        });
        if let [_, _, last] = &fact.sides[..] {
            right = format!("{right}..{}", shown(last));
        }
        let is_less = || Comparison::Less.holds(&fact.sides[0], &fact.sides[1], &Verbatim);
        let relation = match fact.operation {
            Operation::InRange | Operation::Compare(Comparison::In) if fact.is_true => "is in",
            Operation::InRange | Operation::Compare(Comparison::In) => "is not in",
            _ if fact.sides[0].equals(&fact.sides[1]) => "is equal to",
            Operation::Compare(Comparison::Equal | Comparison::Unequal) => "is not",
            _ if matches!(is_less(), Ok(true)) => "is less than",
            _ => "is more than",
        };
        format!("{left} {relation} {right}")
    }
}

/// A side of a comparison, for a message.
fn shown(side: &Datum<Phrase>) -> String {
    match side {
        Datum::Number(number) if !number.is_exact() => format!("{} (not exact)", number.to_f64()),
        Datum::Number(number) => {
            format::fraction(&number.to_fraction(), 16).unwrap_or_else(|| number.brief())
        }
        Datum::Text(text) => format!("\"{}\"", text::excerpt(text)),
        Datum::Bool(_) | Datum::List(_) => side.brief(&Verbatim),
    }
}
