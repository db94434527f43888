//! Conditions as clauses.

use super::criterion::{Criterion, mirrored, relation};
use super::phrases::{Wording, draws, inside, series};
use crate::arithmetic::{Comparison, Connective, Operation, Verbatim};
use crate::base::text;
use crate::language::question::labels::Label;
use crate::odds::{Formula, Measure, Pattern, Window};

impl Wording {
    /// A condition as a clause: `the sum is at least 10`.
    pub fn condition(&self, condition: &Formula) -> String {
        if let Some((quantity, criterion)) = Criterion::of(condition) {
            return self.criterion(quantity, criterion);
        }

        match condition {
            Formula::Constant(truth) => format!("({})", truth.brief(&Verbatim)),
            Formula::Variable(Measure::At(draw, pattern)) => self.at(*draw, pattern),
            Formula::Variable(Measure::Hold(pattern)) => {
                format!("a player with hold can begin with {}", self.name(pattern))
            }
            Formula::Variable(Measure::Spells { word, .. }) => {
                format!("the draws can spell {}", text::excerpt(word))
            }
            Formula::Apply(Operation::Not, parts, _) => self.denial(&parts[0]),
            Formula::Connect(Connective::And, parts, _) => self.joined(parts, "and"),
            Formula::Connect(Connective::Or, parts, _) => self.joined(parts, "or"),
            Formula::Apply(Operation::Compare(by), sides, _) => {
                self.comparison(&sides[0], *by, &sides[1])
            }
            quantity => self.criterion(quantity, Criterion::SOME),
        }
    }

    /// `I comes at least 2 times`, for a condition that asks only for so many of one item or
    /// pattern. Once true it stays true, so it can be said to happen "within" some draws.
    pub fn arrival(&self, condition: &Formula) -> Option<String> {
        let (quantity, criterion) =
            Criterion::of(condition).unwrap_or((condition, Criterion::SOME));
        let name = self.single_count(quantity)?;
        match criterion {
            _ if criterion.is_some() => Some(format!("{name} comes")),
            Criterion::Is(Comparison::AtLeast, _) => {
                Some(format!("{name} comes {}", criterion.as_times()))
            }
            _ => None,
        }
    }

    fn denial(&self, condition: &Formula) -> String {
        match condition {
            Formula::Variable(Measure::Count(..)) => self.criterion(condition, Criterion::NONE),
            Formula::Variable(Measure::At(draw, pattern)) if pattern.length() == 1 => {
                format!("{} is not {}", self.draw(*draw), self.predicate(pattern))
            }
            Formula::Connect(..) => {
                format!("it is not so that ({})", self.condition(condition))
            }
            _ => format!("it is not so that {}", self.condition(condition)),
        }
    }

    fn joined(&self, parts: &[Formula], conjunction: &str) -> String {
        let counted: Option<Vec<&str>> = parts.iter().map(|part| self.single_count(part)).collect();
        let next: Option<Vec<&str>> = parts.iter().map(|part| self.single_next(part)).collect();
        match (conjunction, counted, next) {
            ("or", Some(names), _) => return format!("{} has come", series(names, "or")),
            ("or", _, Some(names)) => return format!("{} comes next", series(names, "or")),
            (_, Some(names), _) => {
                let all = if names.len() == 2 { "both" } else { "all" };
                return format!("{} have {all} come", series(names, "and"));
            }
            _ => {}
        }

        let clause = |part: &Formula| {
            let is_compound = matches!(part, Formula::Connect(..));
            if is_compound && Criterion::of(part).is_none() {
                format!("({})", self.condition(part))
            } else {
                self.condition(part)
            }
        };
        let clauses: Vec<String> = parts.iter().map(clause).collect();
        clauses.join(&format!(", {conjunction} "))
    }

    fn criterion(&self, quantity: &Formula, criterion: Criterion) -> String {
        let amount = criterion.as_amount();
        match (quantity, criterion) {
            (Formula::Variable(Measure::Count(pattern, window)), _) => {
                self.frequency(pattern, *window, criterion)
            }
            (Formula::Variable(Measure::Distinct(set, window)), _) => {
                let (items, have) = if criterion.is_of_one() {
                    ("item", "has")
                } else {
                    ("items", "have")
                };
                format!(
                    "{amount} different {items}{} {have} come{}",
                    self.among(set),
                    inside(*window)
                )
            }
            (
                Formula::Variable(Measure::Alike(set, window)),
                Criterion::Is(Comparison::AtLeast, _),
            ) => {
                let times = criterion.as_times();
                format!(
                    "some item{} has come {times}{}",
                    self.among(set),
                    inside(*window)
                )
            }
            (Formula::Variable(Measure::Alike(set, window)), _) => {
                let times = criterion.as_times();
                format!(
                    "the commonest item{} has come {times}{}",
                    self.among(set),
                    inside(*window)
                )
            }
            (Formula::Variable(Measure::Draws), _) if criterion.is_of_one() => {
                format!("{amount} draw has been made")
            }
            (Formula::Variable(Measure::Draws), _) => format!("{amount} draws have been made"),
            _ => format!("{} is {}", self.quantity(quantity), criterion.as_value()),
        }
    }

    /// How often something has come.
    fn frequency(&self, pattern: &Pattern, window: Window, criterion: Criterion) -> String {
        if let Some(Label::Single(name)) = self.labels.of_pattern(pattern) {
            let inside = inside(window);
            return match criterion {
                _ if criterion.is_some() => format!("{name} has come{inside}"),
                _ if criterion.is_none() => format!("{name} has not come{inside}"),
                _ => format!("{name} has come {}{inside}", criterion.as_times()),
            };
        }

        let (amount, verb) = match criterion {
            _ if criterion.is_some() => ("at least one".to_owned(), "is"),
            _ if criterion.is_none() => ("none".to_owned(), "is"),
            _ if criterion.is_of_one() => (criterion.as_amount(), "is"),
            _ => (criterion.as_amount(), "are"),
        };
        format!(
            "{amount} of {} {verb} {}",
            draws(window),
            self.predicate(pattern)
        )
    }

    fn comparison(&self, left: &Formula, comparison: Comparison, right: &Formula) -> String {
        use Comparison::{Greater, Less};

        match (left, comparison, right) {
            (Formula::Variable(Measure::When(_)), Greater, Formula::Variable(Measure::When(_))) => {
                return self.comparison(right, mirrored(comparison), left);
            }
            (
                Formula::Variable(Measure::When(first)),
                Less,
                Formula::Variable(Measure::When(second)),
            ) => {
                return format!(
                    "{} has come before any {}",
                    self.one(first),
                    self.predicate(second)
                );
            }
            _ => {}
        }

        if let (Some(left), Some(right)) = (self.single_count(left), self.single_count(right)) {
            let often = match comparison {
                Comparison::Equal | Comparison::In => "exactly as often as",
                Comparison::Unequal => "more or less often than",
                Less => "less often than",
                Comparison::AtMost => "at most as often as",
                Greater => "more often than",
                Comparison::AtLeast => "at least as often as",
            };
            return format!("{left} has come {often} {right}");
        }

        let relation = match relation(comparison) {
            "" => "equal to ",
            "not " => "not equal to ",
            other => other,
        };
        format!(
            "{} is {relation}{}",
            self.quantity(left),
            self.quantity(right)
        )
    }

    fn at(&self, draw: u64, pattern: &Pattern) -> String {
        match self.labels.of_pattern(pattern) {
            Some(Label::Single(name)) if draw == 1 && self.is_about_the_next_draws() => {
                format!("{name} comes next")
            }
            _ if pattern.length() == 1 => {
                format!("{} is {}", self.draw(draw), self.predicate(pattern))
            }
            _ => {
                let window = Window {
                    first: draw,
                    last: draw + pattern.length() - 1,
                };
                format!("{} are {}", draws(window), self.name(pattern))
            }
        }
    }
}
