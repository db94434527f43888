//! Comparisons, and the conditions that are joined from them.

use itertools::{Itertools, chain};

use super::measures::item_value;
use super::targets::as_written;
use super::{Denotation, Missing, Resolver, StopRule};
use crate::arithmetic::{Comparison, Connective, Datum, PureFunction, Term, Verbatim};
use crate::base::error::{Error, Result, error};
use crate::base::source::Span;
use crate::base::{quoting, text};
use crate::language::question::line::QuestionLine;
use crate::language::question::misreadings::{self, Joined};
use crate::language::question::signature::MeasureKind;
use crate::language::question::wording::{Label, Target};
use crate::language::resolve::{Resolved, resolve};
use crate::language::syntax::{Expression, ExpressionKind};
use crate::odds::{Formula, Measure, Pattern, Window};

impl Resolver<'_, '_> {
    /// Resolves `a and b` or `a or b`, unless it reads as something else in English.
    pub(super) fn connection(
        &mut self,
        whole: &Expression,
        connective: Connective,
        operands: &[Expression],
    ) -> Result<Resolved<Measure>> {
        let joined = Joined {
            line: self.line,
            connective,
            operands,
            are_bare: operands.iter().map(|it| self.is_bare(it)).collect(),
        };
        joined.check_attachment(|it| self.names_a_draw(it))?;
        joined.check_repetition(self.most_draws, self.stop == StopRule::Implied)?;
        match connective {
            Connective::And => resolve(self, whole),
            Connective::Or => self.alternatives(whole, operands),
        }
    }

    /// `a before b before c`.
    pub(super) fn race(&mut self, runners: &[Expression]) -> Result<Formula> {
        let patterns = runners.iter().map(|runner| self.noted_target(runner));
        let patterns: Vec<Pattern> = patterns.try_collect()?;

        let mut conditions = Vec::new();
        for pair in patterns.windows(2) {
            let occurs = |it: &Pattern| Measure::Count(it.clone(), Window::ALL).into();
            self.races
                .push(Connective::Or.join(pair.iter().map(occurs).collect()));
            let [earlier, later] = [0, 1].map(|it| Formula::from(Measure::When(pair[it].clone())));
            conditions.push(earlier.compare(Comparison::Less, later));
        }
        Ok(all_of(conditions))
    }

    /// Whether an expression is `first`, `second`, `third` or `nth(K)`.
    fn names_a_draw(&mut self, expression: &Expression) -> bool {
        let kind = self.measure_of(expression).map(|measure| measure.kind);
        matches!(kind, Some(MeasureKind::Ordinal(_) | MeasureKind::Nth))
    }

    /// The number of the draw that an expression names, if it names one.
    fn named_draw(&mut self, expression: &Expression) -> Result<Option<u64>> {
        let Some(signature) = self.measure_of(expression) else {
            return Ok(None);
        };
        let mut arguments = &[][..];
        if let ExpressionKind::Call(call) = &expression.kind {
            self.check_arguments(signature, call, expression.span)?;
            arguments = &call.arguments;
        }
        Ok(match signature.kind {
            MeasureKind::Ordinal(draw) => Some(draw),
            MeasureKind::Nth => Some(self.positive(&arguments[0].value, "the draw in `nth(K)`")?),
            _ => None,
        })
    }

    /// `second = red` or `first != second`, if a comparison is of items and not of numbers.
    fn item_comparison(
        &mut self,
        left: &Expression,
        by: Comparison,
        right: &Expression,
    ) -> Result<Option<Formula>> {
        use Comparison::{Equal, In, Unequal};

        let (draw, named, other) = match (self.named_draw(left)?, by, self.named_draw(right)?) {
            (Some(one), Equal | Unequal, Some(other)) => {
                let span = left.span.to(right.span);
                if one == other {
                    return Err(error!("this compares a draw with itself").at(span));
                }
                let (first, last) = (one.min(other), one.max(other));
                let same = self.checked(Measure::Same(Window { first, last }), span)?;
                return Ok(Some(
                    same.compare(Equal, Formula::whole((by == Equal).into())),
                ));
            }
            (Some(draw), Equal | Unequal | In, None) => (draw, left, right),
            (None, Equal | Unequal, Some(draw)) => (draw, right, left),
            _ => return Ok(None),
        };

        let target = match self.denotation(other)? {
            Denotation::Target(target) => target,
            Denotation::Formula(Term::Constant(Datum::Number(number)))
                if let Some(item) = self.names().find(&number.to_string()) =>
            {
                self.item(item)
            }
            Denotation::Formula(_) => return Ok(None),
        };
        let set = self.set_of(&target, "a comparison with one draw", other.span)?;
        let denial = Label::Choice(format!("not {}", target.label.predicate()));
        let mut pattern = self.labels.note(target);
        if by == Unequal {
            pattern = self.labels.note(Target {
                pattern: Pattern::one_of(set.complement()),
                label: denial,
            });
        }
        self.checked(Measure::At(draw, pattern), named.span)
            .map(Some)
    }

    /// Offers `S or Z` for `"S|Z"`.
    pub(super) fn offer_alternatives(&self, error: Error, subject: &Expression) -> Error {
        let written = self.line.text(subject.span).trim_matches(['"', '\'']);
        let names = written.split('|').map(str::trim).collect_vec();
        if names.len() == 1 || !names.iter().all(|name| self.namespace.knows(name)) {
            return error;
        }
        let either = names.iter().map(|name| as_written(name)).join(" or ");
        let error = error.instead(subject.span, either);
        error
            .instead(subject.span, quoting::quoted(&names.join(",")))
            .in_order_to("ask for one after the other")
    }

    /// Resolves `a < b <= c`, which must compare numbers that depend on the draws.
    pub(super) fn comparisons(
        &mut self,
        whole: &Expression,
        first: &Expression,
        rest: &[(Comparison, Expression)],
    ) -> Result<Resolved<Measure>> {
        let left_sides = [first].into_iter().chain(rest.iter().map(|(_, side)| side));
        let links = left_sides.zip(rest);
        if rest.len() > 1
            && chain([first], rest.iter().map(|(_, side)| side)).any(|it| self.names_a_draw(it))
        {
            let link = |(left, link): (&Expression, &(Comparison, Expression))| Expression {
                span: left.span.to(link.1.span),
                kind: ExpressionKind::Compare(left.clone().into(), [link.clone()].into()),
            };
            let each = links.map(link).map(|link| self.condition(&link));
            return Ok(all_of(each.try_collect()?).into());
        }
        if let [(by, right)] = rest
            && let Some(condition) = self.item_comparison(first, *by, right)?
        {
            return Ok(condition.into());
        }

        for (left, (comparison, right)) in links {
            if *comparison == Comparison::Equal
                && self.first_measure(left).is_some()
                && let Some(error) = misreadings::property_as_count(self.line, left, right)
            {
                return Err(error);
            }
            let (problem, meant) = match (comparison, self.stop) {
                (Comparison::Equal, _) if is_list_of_numbers(right) => (
                    "`==` compares with one number, and this is a list of them",
                    " in ",
                ),
                (Comparison::In, stop) if is_number(right) => (
                    "`in` needs a list or a range, and this is one number",
                    match stop {
                        StopRule::Implied => " within ",
                        StopRule::Stated => " == ",
                    },
                ),
                _ => continue,
            };
            let operator = Span {
                start: left.span.end,
                end: right.span.start,
                ..whole.span
            };
            return Err(error!("{problem}").instead(operator, meant).at(right.span));
        }

        let resolved = resolve(self, whole)?;
        if resolved.known().is_some() {
            // In `2 <= 6 <= 4`, the item is the one in the middle.
            let counted = if rest.len() == 2 { &rest[0].1 } else { first };
            let span = whole.span;
            return Err(self.line.ignores_the_draws("comparison", span, counted));
        }
        Ok(resolved)
    }

    /// Resolves `a or b`. In `sum == 7 or 11` the 11 is an item, which is seldom what was meant.
    fn alternatives(
        &mut self,
        whole: &Expression,
        operands: &[Expression],
    ) -> Result<Resolved<Measure>> {
        let resolved = resolve(self, whole);
        let Some(stray) = self.line.stray_numbers(operands) else {
            return resolved;
        };

        let is_number =
            |it: &mut Missing| matches!(it, Missing::Word(word, _) if item_value(word).is_some());
        match resolved {
            Ok(_) => {
                let span = stray.numbers[0].span.to(stray.span);
                let error = error!("a bare number after `or` may be a value or an item").at(span);
                let mut counts = stray
                    .numbers
                    .iter()
                    .map(|it| format!("count({}) >= 1", self.line.text(it.span)));
                Err(error
                    .instead(stray.span, stray.as_values)
                    .instead(span, counts.join(" or "))
                    .literally())
            }
            Err(error) if self.missing.take_if(is_number).is_some() => {
                Err(error.without_advice().instead(stray.span, stray.as_values))
            }
            Err(error) => Err(error),
        }
    }
}

/// The condition that one or more conditions are all true.
pub(super) fn all_of(conditions: Vec<Formula>) -> Formula {
    match <[Formula; 1]>::try_from(conditions) {
        Ok([only]) => only,
        Err(several) => Connective::And.join(several),
    }
}

/// `value in low..high`, which is true only of whole numbers.
pub(super) fn in_range(value: &Formula, low: &Formula, high: &Formula) -> Formula {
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
pub(super) fn in_list(value: &Formula, list: &Formula) -> Result<Formula> {
    let Term::Constant(constant) = list else {
        let equals = |entry: &Formula| value.clone().compare(Comparison::Equal, entry.clone());
        return Ok(Connective::Or.join(list.operands().iter().map(equals).collect()));
    };
    for entry in constant.list("in", &Verbatim)?.iter() {
        entry.number("in", &Verbatim)?;
    }
    Ok(value.clone().compare(Comparison::In, list.clone()))
}

/// The `11` of `x == 7 or 11`.
struct StrayNumbers<'a> {
    numbers: Vec<&'a Expression>,
    /// From the comparison to the last of them.
    span: Span,
    /// `x in [7, 11]`.
    as_values: String,
}

impl QuestionLine<'_> {
    fn stray_numbers<'e>(&self, operands: &'e [Expression]) -> Option<StrayNumbers<'e>> {
        operands.iter().enumerate().find_map(|(position, operand)| {
            let ExpressionKind::Compare(left, rest) = &operand.kind else {
                return None;
            };
            let [(Comparison::Equal, right)] = &rest[..] else {
                return None;
            };

            let later = operands[position + 1..].iter();
            let numbers = later.take_while(|it| is_number(it)).collect_vec();
            let span = operand.span.to(numbers.last()?.span);
            let values = chain!([&right], &numbers)
                .map(|it| self.text(it.span))
                .join(", ");
            let as_values = format!("{} in [{values}]", self.text(left.span));
            Some(StrayNumbers {
                numbers,
                span,
                as_values,
            })
        })
    }

    /// The error for something that is the same in every game. `counted` may be meant as an item.
    pub(in crate::language::question) fn ignores_the_draws(
        &self,
        what: &str,
        span: Span,
        counted: &Expression,
    ) -> Error {
        let error = error!("this {what} does not depend on the draws").at(span);
        if !is_number(counted) && !matches!(counted.kind, ExpressionKind::Reference(_)) {
            return error.help("`calc` works out plain arithmetic");
        }

        let written = self.text(counted.span);
        error
            .instead(counted.span, format!("count({written})"))
            .in_order_to(format!("count the item `{written}`"))
    }

    pub(in crate::language::question) fn not_a_condition(&self, span: Span) -> Error {
        let written = self.text(span);
        let compared = self.replacing(span, &format!("{written} >= N"));
        let mut help = format!("compare it: `{compared}`");
        if self.command == "odds" && span.start == self.question.start {
            let line = self.asking("distribution").replacing(span, written);
            help += &format!("; or see all its values: `{line}`");
        }

        let written = text::excerpt(written);
        let error = error!("`{written}` is a number, where a condition is wanted");
        error.help(help).at(span)
    }
}

fn is_number(expression: &Expression) -> bool {
    matches!(expression.kind, ExpressionKind::Number(_))
}

fn is_list_of_numbers(expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Range(..) => true,
        ExpressionKind::List(entries) => entries.iter().all(is_number),
        _ => false,
    }
}
