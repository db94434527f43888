//! Expressions as conditions and quantities.

use super::labels::Sought;
use super::resolver::{Lack, Resolver, StopRule, constant};
use super::signature::{MEASURES, MeasureKind, MeasureSignature};
use super::targets::item_value;
use crate::arithmetic::{Comparison, Datum, Function, Operator, PureFunction};
use crate::base::error::{Error, Result, error};
use crate::base::source::Span;
use crate::base::text;
use crate::language::syntax::{Expression, ExpressionKind, FunctionCall};
use crate::language::{Value, Verbatim};
use crate::odds::{Formula, Measure, Window};

/// What an expression is, before its place says what it is wanted as.
enum Denotation {
    /// An item, group or pattern: how often it has come, or whether.
    Sought(Sought),
    Truth(bool),
    Formula(Formula),
}

impl Resolver<'_, '_> {
    /// An expression that stands where a number is wanted.
    pub(super) fn quantity(&mut self, expression: &Expression) -> Result<Formula> {
        match self.part(expression)? {
            Denotation::Sought(sought) => {
                let pattern = self.labels.note(sought);
                self.checked(Measure::Count(pattern, Window::ALL), expression.span)
            }
            Denotation::Truth(truth) => Ok(Formula::whole(truth.into())),
            Denotation::Formula(formula) => Ok(formula),
        }
    }

    /// An expression that stands where a condition is wanted.
    pub(super) fn condition(&mut self, expression: &Expression) -> Result<Formula> {
        let sought = match self.part(expression)? {
            Denotation::Sought(sought) => sought,
            Denotation::Truth(truth) => return Ok(Formula::whole(truth.into())),
            Denotation::Formula(Formula::Constant(_)) => self.target(expression)?,
            Denotation::Formula(formula) if is_condition(&formula) => return Ok(formula),
            Denotation::Formula(_) => return Err(self.not_a_condition(expression.span)),
        };

        let pattern = self.labels.note(sought);
        let measure = match self.stop {
            StopRule::Stated => Measure::Count(pattern, Window::ALL),
            StopRule::Implied => Measure::At(1, pattern),
        };
        Ok(measure.into())
    }

    fn part(&mut self, expression: &Expression) -> Result<Denotation> {
        use ExpressionKind as Kind;

        let span = expression.span;
        self.count_part(span)?;
        let formula = match &expression.kind {
            Kind::Name(word) => match self.bare_measure(word) {
                Some(measure) => self.measure(measure, &[], Window::ALL, span)?,
                None => return self.target(expression).map(Denotation::Sought),
            },
            Kind::Pattern(_) | Kind::List(_) | Kind::Range(..) => {
                return self.target(expression).map(Denotation::Sought);
            }
            Kind::Bool(truth) if self.glossary.knows(&truth.to_string()) => {
                return self.target(expression).map(Denotation::Sought);
            }
            Kind::Number(_)
            | Kind::Bool(_)
            | Kind::Text(_)
            | Kind::Reference(_)
            | Kind::Select(..) => {
                return self.evaluated(expression);
            }
            Kind::Call(call) => return self.call(call, expression),
            Kind::Negate(operand) => {
                let operand = self.quantity(operand)?;
                operate(Formula::whole(0), Operator::Subtract, operand, span)?
            }
            Kind::Power(base, exponent) => {
                let base = self.quantity(base)?;
                operate(base, Operator::Power, self.quantity(exponent)?, span)?
            }
            Kind::Arithmetic(first, rest) => {
                let mut total = self.quantity(first)?;
                for (operator, operand) in rest {
                    total = operate(total, *operator, self.quantity(operand)?, operand.span)?;
                }
                total
            }
            Kind::Compare(first, rest) => self.chain(first, rest, span)?,
            Kind::Not(operand) => Formula::Not(Box::new(self.condition(operand)?)),
            Kind::And(operands) => Formula::All(self.conditions(operands)?),
            Kind::Or(operands) => Formula::Any(self.alternatives(operands)?),
        };
        Ok(Denotation::Formula(formula))
    }

    /// The measure that a word is without brackets, unless it is an item or a group.
    fn bare_measure(&self, word: &str) -> Option<&'static MeasureSignature> {
        let measure = MeasureSignature::named(word)?;
        (measure.arity().contains(&0) && !self.glossary.knows(word)).then_some(measure)
    }

    /// An expression that the draws have no part in.
    fn evaluated(&mut self, expression: &Expression) -> Result<Denotation> {
        let value = match self.scope.evaluate(expression) {
            Ok(value) => value,
            Err(error) => return Err(self.measure_in(expression).map_or(error, misplaced_measure)),
        };
        let is_items =
            matches!(value.main()?, Value::Datum(Datum::Text(_))) || value.as_sequence().is_some();
        match self.scope.datum(expression)? {
            Datum::Number(number) if !is_items => {
                Ok(Denotation::Formula(Formula::Constant(number)))
            }
            Datum::Bool(truth) => Ok(Denotation::Truth(truth)),
            _ => self.held_target(&value, expression).map(Denotation::Sought),
        }
    }

    /// The place of the first measure of the draws within an expression.
    fn measure_in(&mut self, expression: &Expression) -> Option<Span> {
        expression.children().into_iter().find_map(|child| {
            let is_measure = match &child.kind {
                ExpressionKind::Name(word) => self.bare_measure(word).is_some(),
                ExpressionKind::Call(call) => MeasureSignature::named(&call.name)
                    .is_some_and(|measure| !self.is_of_a_list(measure, call)),
                _ => false,
            };
            if is_measure {
                return Some(child.span);
            }
            self.measure_in(child)
        })
    }

    fn call(&mut self, call: &FunctionCall, expression: &Expression) -> Result<Denotation> {
        let span = expression.span;
        if let Some(measure) = MeasureSignature::named(&call.name)
            && !self.is_of_a_list(measure, call)
        {
            return self
                .measure_call(measure, call, span)
                .map(Denotation::Formula);
        }
        if Function::named(&call.name).is_none() {
            let measures: Vec<&str> = MEASURES.iter().map(|measure| measure.name).collect();
            return Err(call.unknown(&measures));
        }

        let function = match call.function().map_err(|error| error.at(span))? {
            Function::Pure(function) if takes_numbers(function) => function,
            _ => return self.evaluated(expression),
        };
        let mut arguments: Vec<&Expression> = call.arguments.iter().map(|it| &it.value).collect();
        if let (PureFunction::Min | PureFunction::Max, [only]) = (function, &arguments[..]) {
            match &only.kind {
                ExpressionKind::List(entries) if entries.len() > 1 => {
                    arguments = entries.iter().collect()
                }
                _ => return self.evaluated(expression),
            }
        }

        let arguments = arguments
            .into_iter()
            .map(|argument| self.quantity(argument));
        let arguments = arguments.collect::<Result<Vec<Formula>>>()?;
        if arguments
            .iter()
            .all(|argument| constant(argument).is_some())
        {
            return self.evaluated(expression);
        }
        Ok(Denotation::Formula(Formula::Call(function, arguments)))
    }

    /// Whether a call is of the function `count(list, x)` or `sum(list)`, and not of the measure.
    fn is_of_a_list(&mut self, measure: &MeasureSignature, call: &FunctionCall) -> bool {
        let list = match (measure.kind, &call.arguments[..]) {
            (MeasureKind::Count, [list, _]) | (MeasureKind::Sum, [list]) => &list.value,
            _ => return false,
        };
        // `sum(1..3)` is far more likely to be a slip for `sum(draws 1..3)` than to mean 6.
        !matches!(list.kind, ExpressionKind::Range(..))
            && matches!(self.scope.datum(list), Ok(Datum::List(_)))
    }

    fn conditions(&mut self, operands: &[Expression]) -> Result<Vec<Formula>> {
        operands
            .iter()
            .map(|operand| self.condition(operand))
            .collect()
    }

    /// The sides of `or`. In `sum == 7 or 11` the 11 is an item, which is seldom what was meant.
    fn alternatives(&mut self, operands: &[Expression]) -> Result<Vec<Formula>> {
        let Some((span, with_in)) = self.bare_alternatives(operands) else {
            return self.conditions(operands);
        };

        let suggestion = self.line.suggestion(span, &with_in);
        match self.conditions(operands) {
            Ok(conditions) => {
                self.warn(format!("a bare number after `or` is an item; {suggestion}"));
                Ok(conditions)
            }
            Err(error) => match &self.lack {
                Some(Lack::Word(word, _)) if item_value(word).is_some() => {
                    self.lack = None;
                    Err(error.help(suggestion))
                }
                _ => Err(error),
            },
        }
    }

    /// The span of an `x == 7 or 11`, and its text as `x in [7, 11]`.
    fn bare_alternatives(&self, operands: &[Expression]) -> Option<(Span, String)> {
        let is_number = |operand: &&Expression| matches!(operand.kind, ExpressionKind::Number(_));
        operands.iter().enumerate().find_map(|(place, operand)| {
            let ExpressionKind::Compare(left, rest) = &operand.kind else {
                return None;
            };
            let [(Comparison::Equal, right)] = &rest[..] else {
                return None;
            };
            let numbers: Vec<&Expression> =
                operands[place + 1..].iter().take_while(is_number).collect();
            let span = operand.span.to(numbers.last()?.span);

            let values = [right].into_iter().chain(numbers);
            let values: Vec<&str> = values.map(|value| self.line.text(value.span)).collect();
            Some((
                span,
                format!("{} in [{}]", self.line.text(left.span), values.join(", ")),
            ))
        })
    }

    /// The error for something that is the same in every game. `counted` may be meant as an item.
    pub(super) fn ignores_the_draws(&self, what: &str, span: Span, counted: &Expression) -> Error {
        let written = self.line.text(counted.span);
        let error = error!("this {what} does not depend on the draws").at(span);
        match counted.kind {
            ExpressionKind::Number(_) | ExpressionKind::Reference(_) => {
                let line = self
                    .line
                    .replacing(counted.span, &format!("count({written})"));
                error.help(format!(
                    "here `{written}` is a number; to count the item, write `{line}`"
                ))
            }
            _ => error.help("`calc` works out plain arithmetic"),
        }
    }

    fn not_a_condition(&self, span: Span) -> Error {
        let written = self.line.text(span);
        let compared = self.line.replacing(span, &format!("{written} >= N"));
        let mut help = format!("compare it: `{compared}`");
        if self.line.command == "odds" && span.start == self.line.question.start {
            let line = self.line.asking("distribution").replacing(span, written);
            help += &format!("; or see all its values: `{line}`");
        }

        let written = text::excerpt(written);
        error!("`{written}` is a number, where a condition is wanted")
            .help(help)
            .at(span)
    }
}

fn misplaced_measure(span: Span) -> Error {
    error!("a measure of the draws cannot stand in an index, or in a function of lists")
        .help("a comparison counts as 1 or 0, so a payoff is `10*(sum == 1) + 5*(sum == 3)`")
        .at(span)
}

/// Applies an operator, at once if neither side depends on the draws.
fn operate(left: Formula, operator: Operator, right: Formula, span: Span) -> Result<Formula> {
    let (Some(left), Some(right)) = (constant(&left), constant(&right)) else {
        return Ok(left.operate(operator, right));
    };

    let result = operator.apply(&Datum::Number(left), &Datum::Number(right), &Verbatim);
    let number = result.and_then(|result| result.number(operator.symbol(), &Verbatim));
    number
        .map(Formula::Constant)
        .map_err(|error| error.at(span))
}

/// Whether a function's arguments can depend on the draws. The others take lists or make text.
fn takes_numbers(function: PureFunction) -> bool {
    use PureFunction::*;

    !matches!(
        function,
        Len | Sum | Sort | Count | Find | Without | Percent
    )
}

/// Whether a formula can stand as a condition. A count does so as "at least once".
fn is_condition(formula: &Formula) -> bool {
    match formula {
        Formula::Measure(measure) => matches!(
            measure,
            Measure::Count(..) | Measure::At(..) | Measure::Hold(_) | Measure::Spells { .. }
        ),
        Formula::Constant(_) | Formula::Operate(..) | Formula::Call(..) => false,
        _ => true,
    }
}
