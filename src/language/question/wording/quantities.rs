//! Quantities as nouns.

use super::criterion::figure;
use super::phrases::{Wording, draws, inside, series};
use crate::arithmetic::{Operation, Operator, PureFunction};
use crate::language::question::labels::Label;
use crate::odds::{Formula, Measure, Window};

impl Wording {
    /// A quantity as a noun: `the sum minus the lowest draw`.
    pub fn quantity(&self, quantity: &Formula) -> String {
        let as_number = || format!("(1 if {}, else 0)", self.condition(quantity));
        match quantity {
            _ if let Some(number) = quantity.number() => figure(number),
            Formula::Variable(measure) => self.measure(measure).unwrap_or_else(as_number),
            Formula::Apply(Operation::Binary(operator), sides, _) => {
                self.operation(&sides[0], *operator, &sides[1])
            }
            Formula::Apply(Operation::Call(function), arguments, _) => {
                self.call(*function, arguments)
            }
            _ => as_number(),
        }
    }

    /// Nothing for a measure that is true or false.
    fn measure(&self, measure: &Measure) -> Option<String> {
        let extreme = |which: &str, window: Window| match window {
            Window::ALL => format!("the {which} draw"),
            _ if window.first == window.last => draws(window),
            _ => format!("the {which} of {}", draws(window)),
        };

        Some(match measure {
            Measure::Count(pattern, window) => match self.labels.of_pattern(pattern) {
                Some(Label::Group(name)) => format!("the count from {name}{}", inside(*window)),
                _ => format!("the count of {}{}", self.name(pattern), inside(*window)),
            },
            Measure::When(pattern) => format!("the draw by which {} has come", self.one(pattern)),
            Measure::Streak(set) => match self.labels.of_set(set) {
                Some(Label::Group(name)) => format!("the longest run from {name}"),
                label => format!("the longest run of {}", label.map_or("them", Label::text)),
            },
            Measure::Distinct(set, window) => {
                format!(
                    "the number of different items{}{}",
                    self.among(set),
                    inside(*window)
                )
            }
            Measure::Alike(set, window) => {
                format!(
                    "the count of the commonest item{}{}",
                    self.among(set),
                    inside(*window)
                )
            }
            Measure::Sum(_, Window::ALL) => "the sum".to_owned(),
            Measure::Sum(_, window) => extreme("sum", *window),
            Measure::Highest(_, window) => extreme("highest", *window),
            Measure::Lowest(_, window) => extreme("lowest", *window),
            Measure::Draws => "the number of draws".to_owned(),
            Measure::At(..) | Measure::Hold(_) | Measure::Spells { .. } => return None,
        })
    }

    fn operation(&self, left: &Formula, operator: Operator, right: &Formula) -> String {
        let words = match operator {
            Operator::Add => "plus",
            Operator::Subtract => "minus",
            Operator::Multiply => "times",
            Operator::Divide => "divided by",
            Operator::Modulo => "modulo",
            Operator::Power => "to the power of",
            Operator::Range => "to",
        };
        // Operators of one rank go from the left, but for powers.
        let left_rank = rank(operator) + u8::from(operator == Operator::Power);
        let right = self.operand(right, rank(operator) + 1);

        match left.number() {
            Some(zero) if zero.is_zero() && operator == Operator::Subtract => {
                format!("minus {right}")
            }
            _ => format!("{} {words} {right}", self.operand(left, left_rank)),
        }
    }

    /// A quantity, in brackets if it is looser than `least_rank`.
    fn operand(&self, operand: &Formula, least_rank: u8) -> String {
        let is_loose = match operand.applied() {
            Some((Operation::Binary(operator), _)) => rank(operator) < least_rank,
            Some((Operation::Call(_), _)) => true,
            _ => false,
        };
        if is_loose {
            format!("({})", self.quantity(operand))
        } else {
            self.quantity(operand)
        }
    }

    fn call(&self, function: PureFunction, arguments: &[Formula]) -> String {
        use PureFunction::*;

        let said = |argument: &Formula| self.operand(argument, u8::MAX);
        let all = || series(arguments.iter().map(said).collect(), "and");
        match (function, arguments) {
            (Abs, [gap]) if let Some((left, Operator::Subtract, right)) = gap.as_arithmetic() => {
                format!("the gap between {} and {}", said(left), said(right))
            }
            (Abs, _) => format!("the absolute value of {}", all()),
            (Min, [_, _]) => format!("the lesser of {}", all()),
            (Max, [_, _]) => format!("the greater of {}", all()),
            (Min, _) => format!("the least of {}", all()),
            (Max, _) => format!("the greatest of {}", all()),
            (Floor, _) => format!("{} rounded down", all()),
            (Ceil, _) => format!("{} rounded up", all()),
            (Round, [number, places]) => {
                format!("{} rounded to {} places", said(number), said(places))
            }
            (Round, _) => format!("{} rounded", all()),
            (Choose, [n, k]) => format!("the number of ways to choose {} of {}", said(k), said(n)),
            (Sqrt, _) => format!("the square root of {}", all()),
            (Ln, _) => format!("the natural logarithm of {}", all()),
            (Exp, _) => format!("e to the power of {}", all()),
            _ => format!("the {} of {}", function.name(), all()),
        }
    }
}

/// How tightly an operator binds.
fn rank(operator: Operator) -> u8 {
    match operator {
        Operator::Range => 0,
        Operator::Add | Operator::Subtract => 1,
        Operator::Multiply | Operator::Divide | Operator::Modulo => 2,
        Operator::Power => 3,
    }
}
