//! Questions that are well formed, but cannot be what was meant.

use super::line::QuestionLine;
use super::resolver::{Missing, Resolver, StopRule};
use super::targets::item_value;
use crate::arithmetic::Comparison;
use crate::base::error::{Error, Result, error};
use crate::base::source::Span;
use crate::base::text;
use crate::language::resolve::{Resolved, resolve};
use crate::language::syntax::{Expression, ExpressionKind};
use crate::odds::Measure;

impl Resolver<'_, '_> {
    /// Resolves `a < b <= c`, which must compare numbers that depend on the draws.
    pub(super) fn comparisons(
        &mut self,
        whole: &Expression,
        first: &Expression,
        rest: &[(Comparison, Expression)],
    ) -> Result<Resolved<Measure>> {
        let left_sides = [first].into_iter().chain(rest.iter().map(|(_, side)| side));
        for (left, (comparison, right)) in left_sides.zip(rest) {
            let (problem, meant) = match (comparison, self.stop) {
                (Comparison::Equal, _) if is_list_of_numbers(right) => (
                    "`==` compares with one number, and this is a list of them",
                    " in ",
                ),
                (Comparison::In, stop) if is_number(right) => (
                    "`in` needs a list or a range, and this is one number",
                    if stop == StopRule::Implied {
                        " within "
                    } else {
                        " == "
                    },
                ),
                _ => continue,
            };
            let operator = Span {
                start: left.span.end,
                end: right.span.start,
                ..whole.span
            };
            return Err(error!("{problem}")
                .help(self.line.suggestion(operator, meant))
                .at(right.span));
        }

        let resolved = resolve(self, whole)?;
        if resolved.known().is_some() {
            // In `2 <= 6 <= 4`, the item is the one in the middle.
            let counted = if rest.len() == 2 { &rest[0].1 } else { first };
            return Err(self
                .line
                .ignores_the_draws("comparison", whole.span, counted));
        }
        Ok(resolved)
    }

    /// Resolves `a or b`. In `sum == 7 or 11` the 11 is an item, which is seldom what was meant.
    pub(super) fn alternatives(
        &mut self,
        whole: &Expression,
        operands: &[Expression],
    ) -> Result<Resolved<Measure>> {
        let resolved = resolve(self, whole);
        let Some(suggestion) = self.line.suggest_in(operands) else {
            return resolved;
        };

        let is_number =
            |it: &mut Missing| matches!(it, Missing::Word(word, _) if item_value(word).is_some());
        match resolved {
            Ok(_) => self.warn(format!("a bare number after `or` is an item; {suggestion}")),
            Err(error) if self.missing.take_if(is_number).is_some() => {
                return Err(error.help(suggestion));
            }
            Err(_) => {}
        }
        resolved
    }
}

impl QuestionLine<'_> {
    /// Suggests `x in [7, 11]` for `x == 7 or 11`.
    fn suggest_in(&self, operands: &[Expression]) -> Option<String> {
        operands.iter().enumerate().find_map(|(position, operand)| {
            let ExpressionKind::Compare(left, rest) = &operand.kind else {
                return None;
            };
            let [(Comparison::Equal, right)] = &rest[..] else {
                return None;
            };

            let numbers = operands[position + 1..]
                .iter()
                .take_while(|it| is_number(it));
            let span = operand.span.to(numbers.clone().last()?.span);
            let values: Vec<&str> = [right]
                .into_iter()
                .chain(numbers)
                .map(|it| self.text(it.span))
                .collect();
            Some(self.suggestion(
                span,
                &format!("{} in [{}]", self.text(left.span), values.join(", ")),
            ))
        })
    }

    /// The error for something that is the same in every game. `counted` may be meant as an item.
    pub(super) fn ignores_the_draws(&self, what: &str, span: Span, counted: &Expression) -> Error {
        let error = error!("this {what} does not depend on the draws").at(span);
        if !matches!(
            counted.kind,
            ExpressionKind::Number(_) | ExpressionKind::Reference(_)
        ) {
            return error.help("`calc` works out plain arithmetic");
        }

        let written = self.text(counted.span);
        let line = self.replacing(counted.span, &format!("count({written})"));
        error.help(format!(
            "here `{written}` is a number; to count the item, write `{line}`"
        ))
    }

    pub(super) fn not_a_condition(&self, span: Span) -> Error {
        let written = self.text(span);
        let compared = self.replacing(span, &format!("{written} >= N"));
        let mut help = format!("compare it: `{compared}`");
        if self.command == "odds" && span.start == self.question.start {
            let line = self.asking("distribution").replacing(span, written);
            help += &format!("; or see all its values: `{line}`");
        }

        let written = text::excerpt(written);
        error!("`{written}` is a number, where a condition is wanted")
            .help(help)
            .at(span)
    }
}

pub fn misplaced_measure(span: Span) -> Error {
    error!("a measure of the draws cannot stand in an index, or in a function of lists")
        .help("a comparison counts as 1 or 0, so a payoff is `10*(sum == 1) + 5*(sum == 3)`")
        .at(span)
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
