//! Conditions, and why they hold or do not.

use std::cmp::Ordering;
use std::fmt;

use super::comparison::Comparand;
use super::scope::Scope;
use crate::arithmetic::{Comparison, Datum, WholeRange};
use crate::base::error::{Result, error};
use crate::base::text;
use crate::language::syntax::{Expression, ExpressionKind};
use crate::language::value::{Value, Verbatim};

/// Whether a condition holds. It displays as the facts that settled it: `8 is not 9`.
pub struct Judgement {
    pub holds: bool,
    facts: Vec<Fact>,
}

/// Something that was found, kept as values since it is rarely put into words.
enum Fact {
    Relation(Comparand, &'static str, Comparand),
    InRange(Comparand, &'static str, WholeRange),
    Truth(Value),
}

impl Judgement {
    /// The judgement of a value that is true or false, such as the result of `verify`.
    pub fn of(value: Value) -> Result<Judgement> {
        let holds = value.to_truth().ok_or_else(|| {
            let help = "compare it with ==, !=, <, <=, > or >=, with a space on each side";
            error!("this is neither true nor false").help(help)
        })?;
        Ok(Judgement::from_fact(holds, Fact::Truth(value)))
    }

    pub fn negated(self) -> Judgement {
        Judgement {
            holds: !self.holds,
            ..self
        }
    }

    fn from_fact(holds: bool, fact: Fact) -> Judgement {
        Judgement {
            holds,
            facts: vec![fact],
        }
    }
}

impl Scope<'_> {
    /// Whether a condition holds, and why.
    pub fn judge(&mut self, condition: &Expression) -> Result<Judgement> {
        let judgement = match &condition.kind {
            ExpressionKind::Not(operand) => self.judge(operand).map(Judgement::negated),
            ExpressionKind::And(operands) => {
                all(operands.iter().map(|operand| self.judge(operand)))
            }
            ExpressionKind::Or(operands) => {
                let opposites = operands
                    .iter()
                    .map(|operand| self.judge(operand).map(Judgement::negated));
                all(opposites).map(Judgement::negated)
            }
            ExpressionKind::Compare(first, rest) => self.chain(first, rest),
            _ => self.truth(condition),
        };
        judgement.map_err(|error| error.at(condition.span))
    }

    fn truth(&mut self, condition: &Expression) -> Result<Judgement> {
        let value = self.evaluate(condition)?;
        let text = match &value {
            Value::Datum(Datum::Text(text)) => Some(Datum::Text(text.clone())),
            _ => None,
        };
        let texts = text.iter().map(|text| (condition, text));
        Judgement::of(value).map_err(|error| self.blame_text(error, texts))
    }

    /// `a < b <= c`. Each operand is worked out once, and none after a comparison that fails.
    fn chain(
        &mut self,
        first: &Expression,
        rest: &[(Comparison, Expression)],
    ) -> Result<Judgement> {
        let mut left = (first, self.evaluate(first)?);
        let last = rest.len() - 1;

        all(rest
            .iter()
            .enumerate()
            .map(|(place, (comparison, operand))| {
                let span = left.0.span.to(operand.span);
                let judgement = match (comparison, &operand.kind) {
                    (Comparison::In, ExpressionKind::Range(low, high)) if place == last => {
                        let range = self.range(low, high)?;
                        self.in_range(&left, range)
                    }
                    _ => {
                        let right = (operand, self.evaluate(operand)?);
                        let judgement = self.compare(&left, *comparison, &right);
                        left = right;
                        judgement
                    }
                };
                judgement.map_err(|error| error.at(span))
            }))
    }

    fn compare(
        &mut self,
        left: &Evaluated,
        comparison: Comparison,
        right: &Evaluated,
    ) -> Result<Judgement> {
        if comparison == Comparison::In {
            return self.in_list(left, right);
        }

        let left_side = self.comparand(left, &right.1)?;
        let right_side = self.comparand(right, &left.1)?;
        let order = left_side.order(comparison, &right_side)?;

        let relation = match (order, comparison) {
            (Ordering::Equal, _) => "is equal to",
            (_, Comparison::Equal | Comparison::Unequal) => "is not",
            (Ordering::Less, _) => "is less than",
            (Ordering::Greater, _) => "is more than",
        };
        let fact = Fact::Relation(left_side, relation, right_side);
        Ok(Judgement::from_fact(comparison.accepts(order), fact))
    }

    fn comparand(&self, (expression, value): &Evaluated, other: &Value) -> Result<Comparand> {
        let comparand = Comparand::new(value, other, self.host);
        let comparand = comparand.map_err(|error| error.at(expression.span))?;

        Ok(match &expression.kind {
            ExpressionKind::Number(numeral) => comparand.written_as(&numeral.written),
            ExpressionKind::Text(word) if let Some(bare) = word.bare() => {
                comparand.written_as(bare)
            }
            _ => comparand,
        })
    }

    fn in_list(&mut self, entry: &Evaluated, list: &Evaluated) -> Result<Judgement> {
        let wanted = self.operand(&entry.1, entry.0, Value::to_datum)?;
        let entries = self.operand(&list.1, list.0, Value::to_list_datum)?;
        let holds = Comparison::In.holds(&wanted, &entries, &Verbatim);
        let holds = holds.map_err(|error| self.blame_text(error, [(list.0, &entries)]))?;

        let fact = Fact::Relation(wanted.into(), membership(holds), entries.into());
        Ok(Judgement::from_fact(holds, fact))
    }

    fn in_range(&mut self, entry: &Evaluated, range: WholeRange) -> Result<Judgement> {
        let wanted = self.operand(&entry.1, entry.0, Value::to_datum)?;
        let holds = range.contains(&wanted);
        Ok(Judgement::from_fact(
            holds,
            Fact::InRange(wanted.into(), membership(holds), range),
        ))
    }
}

/// An operand and its value.
type Evaluated<'e> = (&'e Expression, Value);

/// The first judgement that fails, or else all of them together.
fn all(judgements: impl Iterator<Item = Result<Judgement>>) -> Result<Judgement> {
    let mut facts = Vec::new();
    for judgement in judgements {
        let judgement = judgement?;
        if !judgement.holds {
            return Ok(judgement);
        }
        facts.extend(judgement.facts);
    }
    Ok(Judgement { holds: true, facts })
}

fn membership(holds: bool) -> &'static str {
    if holds { "is in" } else { "is not in" }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::listed(&self.facts, "and"))
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fact::Relation(left, relation, right) => write!(f, "{left} {relation} {right}"),
            Fact::InRange(entry, relation, WholeRange { first, last }) => {
                write!(f, "{entry} {relation} {first}..{last}")
            }
            Fact::Truth(result @ Value::Report(crate::language::ReportValue::Result(_))) => {
                write_reason(result, f)
            }
            Fact::Truth(value) => write!(f, "it is {}", value.to_truth() == Some(true)),
        }
    }
}

/// Why a command answered as it did.
fn write_reason(result: &Value, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Some(Value::Datum(Datum::Text(reason))) = result.get("reason") else {
        let answer = if result.to_truth() == Some(true) {
            "yes"
        } else {
            "no"
        };
        return write!(f, "the answer is {answer}");
    };

    for (key, noun) in [("line", "line"), ("position", "piece")] {
        if let Some(number) = result.get(key).and_then(|value| value.to_f64()) {
            write!(f, "{noun} {}: ", text::grouped(number))?;
        }
    }
    f.write_str(&reason)
}
