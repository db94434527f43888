//! Resolving a question's expressions as conditions and quantities, for one randomizer.

use super::groups::Groups;
use super::labels::{Labels, Target};
use super::line::QuestionLine;
use super::signature::{MEASURES, MeasureKind, MeasureSignature};
use crate::arithmetic::{
    Comparison, Connective, Datum, Operation, Operator, PureFunction, RandomOperation, Term,
    Verbatim,
};
use crate::base::error::{Result, error};
use crate::base::names::Names;
use crate::base::source::Span;
use crate::base::{limits, text};
use crate::blocks::Flip;
use crate::language::Value;
use crate::language::resolve::{Context, Resolved, Scope, Wanted, resolve};
use crate::language::syntax::{Expression, ExpressionKind, FunctionCall};
use crate::odds::{Formula, Measure, Window};
use crate::randomizer::Randomizer;

/// What the words of a question can name.
#[derive(Clone, Copy)]
pub struct Namespace<'a> {
    pub randomizer: &'a Randomizer,
    pub groups: &'a Groups,
    pub flips: &'a [Flip],
}

/// What a question needs, and a randomizer does not have.
pub enum Missing {
    /// An item or a group of this name.
    Word(String, Span),
    /// Items that are numbers.
    Numbers,
}

/// When drawing stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopRule {
    /// By `within`, `until` or the end of a round. An item as a condition is "at least once".
    Stated,
    /// After the last draw that the question names. An item as a condition is "comes next".
    Implied,
}

pub struct Resolver<'a, 's> {
    pub namespace: Namespace<'a>,
    pub line: &'a QuestionLine<'a>,
    /// Evaluates the parts that do not depend on the draws.
    pub scope: &'a mut Scope<'s>,
    pub stop: StopRule,
    /// The number of draws, if it is known.
    pub most_draws: Option<u64>,
    pub labels: Labels,
    pub warnings: Vec<String>,
    /// Whether the randomizer has only some of the items of a group.
    pub lacks_members: bool,
    /// How many parts have been resolved.
    pub parts: usize,
    /// What the randomizer does not have, if that is why resolving failed.
    pub missing: Option<Missing>,
}

/// What an expression is, before its position makes it a condition or a quantity.
enum Denotation {
    /// An item, group or pattern: how often it occurs, or whether it does.
    Target(Target),
    Formula(Formula),
}

impl<'s> Context<'s> for Resolver<'_, 's> {
    type Variable = Measure;

    fn scope(&mut self) -> &mut Scope<'s> {
        self.scope
    }

    fn random(
        &mut self,
        operation: RandomOperation,
        _: Vec<Formula>,
        _: &Expression,
    ) -> Result<Resolved<Measure>> {
        let help = "for dice, ask about `sum` with `--as d6`; for more, write a rule: `help rules`";
        Err(error!(
            "a question cannot call `{}`, which is random",
            operation.name()
        )
        .help(help))
    }

    fn special(&mut self, expression: &Expression) -> Result<Option<Formula>> {
        let Some(signature) = self.measure_of(expression) else {
            return Ok(None);
        };
        let measure = match &expression.kind {
            ExpressionKind::Call(call) => self.measure_call(signature, call, expression.span),
            _ => self.measure(signature, &[], Window::ALL, expression.span),
        };
        measure.map(Some)
    }

    fn special_functions(&self) -> Vec<&'static str> {
        MEASURES.iter().map(|measure| measure.name).collect()
    }

    fn may_be_text(&mut self, written: &str) -> bool {
        let is_known = self.namespace.knows(written);
        self.missing.take_if(|_| is_known);
        is_known
    }

    fn wanted(&mut self, wanted: Wanted, of: &Expression) -> Result<Resolved<Measure>> {
        let formula = match (wanted, &of.kind) {
            (Wanted::Number | Wanted::NumberOrList | Wanted::Comparable, _) => self.quantity(of)?,
            (Wanted::Condition, _) => self.condition(of)?,
            (Wanted::Candidates, ExpressionKind::List(entries)) => {
                let entries = entries.iter().map(|entry| self.quantity(entry));
                Formula::list(entries.collect::<Result<_>>()?)?
            }
            _ => return self.evaluate(wanted, of).map(Resolved::Known),
        };
        Ok(formula.into())
    }

    /// Rewrites an operation in terms of the few that the solvers know.
    fn defer(
        &mut self,
        operation: Operation,
        mut operands: Vec<Formula>,
        span: Span,
    ) -> Result<Formula> {
        use PureFunction::{Count, Find, Len, Max, Min, Percent, Sort, Sum, Without};

        Ok(match (operation, &mut operands[..]) {
            (Operation::Negate, [number]) => {
                Formula::whole(0).operate(Operator::Subtract, number.clone())
            }
            (Operation::InRange, [value, low, high]) => in_range(value, low, high),
            (Operation::Compare(Comparison::In), [value, list]) => in_list(value, list)?,
            (Operation::Call(Min | Max), [Term::Apply(Operation::List, entries, _)]) => {
                Term::Apply(operation, std::mem::take(entries), span)
            }
            (Operation::Call(Len | Sum | Sort | Count | Find | Without | Percent), _) => {
                return Err(super::mistakes::misplaced_measure(span));
            }
            _ => Term::Apply(operation, operands, span),
        })
    }
}

impl<'a> Resolver<'a, '_> {
    pub fn names(&self) -> &'a Names {
        self.namespace.randomizer.names()
    }

    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// An expression that stands where a number is wanted.
    pub fn quantity(&mut self, expression: &Expression) -> Result<Formula> {
        match self.denotation(expression)? {
            Denotation::Target(target) => {
                let pattern = self.labels.note(target);
                self.checked(Measure::Count(pattern, Window::ALL), expression.span)
            }
            Denotation::Formula(formula) => Ok(formula),
        }
    }

    /// An expression that stands where a condition is wanted.
    pub fn condition(&mut self, expression: &Expression) -> Result<Formula> {
        let target = match self.denotation(expression)? {
            Denotation::Target(target) => target,
            Denotation::Formula(Term::Constant(Datum::Number(_))) => self.target(expression)?,
            Denotation::Formula(formula) if formula.is_condition() => return Ok(formula),
            Denotation::Formula(_) => return Err(self.line.not_a_condition(expression.span)),
        };

        let pattern = self.labels.note(target);
        Ok(Term::Variable(match self.stop {
            StopRule::Stated => Measure::Count(pattern, Window::ALL),
            StopRule::Implied => Measure::At(1, pattern),
        }))
    }

    /// A number of draws or rounds, or the position of a draw. `what` is what it stands for.
    pub fn positive(&mut self, expression: &Expression, what: &str) -> Result<u64> {
        let number = self.scope.datum(Wanted::Number, expression)?.as_number();
        let whole = number.and_then(|number| u64::try_from(number.to_i64()?).ok());
        whole
            .filter(|whole| (1..=limits::COUNT).contains(whole))
            .ok_or_else(|| {
                let written = text::excerpt(self.line.text(expression.span));
                let most = text::grouped(limits::COUNT);
                error!("{what} must be a whole number from 1 to {most}, and `{written}` is not")
                    .at(expression.span)
            })
    }

    fn denotation(&mut self, expression: &Expression) -> Result<Denotation> {
        use ExpressionKind as Kind;

        self.parts += 1;
        limits::check("this question", self.parts, limits::QUESTION_PARTS, "parts").map_err(
            |error| {
                error
                    .help("a group, or `in` with a list, says much in one part")
                    .at(expression.span)
            },
        )?;

        let is_target = match &expression.kind {
            Kind::Name(_) => self.measure_of(expression).is_none(),
            Kind::Bool(truth) => self.namespace.knows(&truth.to_string()),
            Kind::Pattern(_) | Kind::List(_) | Kind::Range(..) => true,
            _ => false,
        };
        if is_target {
            return self.target(expression).map(Denotation::Target);
        }

        let resolved = match &expression.kind {
            Kind::Text(_) | Kind::Select(..) => {
                Resolved::Known(self.evaluate(Wanted::Value, expression)?)
            }
            Kind::Compare(first, rest) => self.comparisons(expression, first, rest)?,
            Kind::Or(operands) => self.alternatives(expression, operands)?,
            _ => resolve(self, expression)?,
        };
        let value = match resolved {
            Resolved::Term(formula) => return Ok(Denotation::Formula(formula)),
            Resolved::Known(value) => value,
        };

        let is_items =
            matches!(value.main()?, Value::Datum(Datum::Text(_))) || value.as_sequence().is_some();
        match value.to_datum(self.scope.host)? {
            datum @ (Datum::Number(_) | Datum::Bool(_)) if !is_items => {
                Ok(Denotation::Formula(Term::Constant(datum)))
            }
            _ => self
                .held_target(&value, expression.span)
                .map(Denotation::Target),
        }
    }

    /// The value of an expression in which the draws have no part.
    pub fn evaluate(&mut self, wanted: Wanted, expression: &Expression) -> Result<Value> {
        self.scope.evaluate(wanted, expression).map_err(|error| {
            self.first_measure(expression)
                .map_or(error, super::mistakes::misplaced_measure)
        })
    }

    fn first_measure(&mut self, expression: &Expression) -> Option<Span> {
        if self.measure_of(expression).is_some() {
            return Some(expression.span);
        }
        expression
            .children()
            .into_iter()
            .find_map(|child| self.first_measure(child))
    }

    /// The measure that a call is, or that a bare name is unless it is an item or a group.
    fn measure_of(&mut self, expression: &Expression) -> Option<&'static MeasureSignature> {
        match &expression.kind {
            ExpressionKind::Name(word) => MeasureSignature::named(word)
                .filter(|measure| measure.arity().contains(&0) && !self.namespace.knows(word)),
            ExpressionKind::Call(call) => MeasureSignature::named(&call.name)
                .filter(|measure| !self.is_of_a_list(measure, call)),
            _ => None,
        }
    }

    /// Whether a call is of the function `count(list, x)` or `sum(list)`, and not of the measure.
    fn is_of_a_list(&mut self, measure: &MeasureSignature, call: &FunctionCall) -> bool {
        let list = match (measure.kind, &call.arguments[..]) {
            (MeasureKind::Count, [list, _]) | (MeasureKind::Sum, [list]) => &list.value,
            _ => return false,
        };
        // `sum(1..3)` is far more likely to be a mistake for `sum(draws 1..3)` than to mean 6.
        !matches!(list.kind, ExpressionKind::Range(..))
            && matches!(self.scope.datum(Wanted::List, list), Ok(Datum::List(_)))
    }
}

/// `value in low..high`, which is true only of whole numbers.
fn in_range(value: &Formula, low: &Formula, high: &Formula) -> Formula {
    let mut conditions = vec![
        low.clone().compare(Comparison::AtMost, value.clone()),
        value.clone().compare(Comparison::AtMost, high.clone()),
    ];
    if !value.is_whole() {
        let floor = Formula::call(PureFunction::Floor, [value.clone()]);
        conditions.push(value.clone().compare(Comparison::Equal, floor));
    }
    Connective::And.join(conditions)
}

/// `value in list`, where the list is one of numbers or of quantities.
fn in_list(value: &Formula, list: &Formula) -> Result<Formula> {
    let Term::Constant(constant) = list else {
        let equals = |entry: &Formula| value.clone().compare(Comparison::Equal, entry.clone());
        return Ok(Connective::Or.join(list.operands().iter().map(equals).collect()));
    };
    for entry in constant.list("in", &Verbatim)?.iter() {
        entry.number("in", &Verbatim)?;
    }
    Ok(value.clone().compare(Comparison::In, list.clone()))
}
