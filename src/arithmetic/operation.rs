//! Every operation of an expression, as a function of its operands.

use super::datum::{Datum, List};
use super::dice::{self, Dice, DiceForm};
use super::experiment::Experiment;
use super::lexicon::Lexicon;
use super::operator::{Comparison, Operator, WholeRange};
use super::real::Real;
use super::signature::{PureFunction, RandomFunction};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::watch::Watch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Copy,
    Binary(Operator),
    Compare(Comparison),
    Call(PureFunction),
    Negate,
    Not,
    /// The list of the operands.
    List,
    /// `list[place]`
    Index,
    /// `list[first..last]`
    Slice,
    /// `x in first..last`
    InRange,
    /// The text of the operands, side by side.
    Join,
    /// The turns of `repeat count`.
    TurnsOfRepeat,
    /// The turns of `for x in list`.
    TurnsOfFor,
    /// The count of `dice(count, die)`.
    CountOfDice,
    /// The fault of a function that reaches its end.
    MissingReturn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RandomOperation {
    Call(RandomFunction),
    /// `pick(gold=9, gem=1)`. Its operands are a choice, its weight, the next choice, and so on.
    WeightedPick,
    Dice(DiceForm),
}

impl Operation {
    /// Its value, for two operands. The commonest operations need no copy of them.
    #[inline]
    pub fn apply_to_pair<T: Clone + Eq>(
        self,
        left: &Datum<T>,
        right: &Datum<T>,
        texts: &impl Lexicon<T>,
        watch: &dyn Watch,
    ) -> Result<Datum<T>> {
        match self {
            Operation::Binary(operator) => operator.apply(left, right, texts),
            Operation::Compare(comparison) => comparison.holds(left, right, texts).map(Datum::Bool),
            Operation::Index => left.index(right, texts),
            _ => self.apply(&[left.clone(), right.clone()], texts, watch),
        }
    }

    /// Its value. The resolver gives each operation as many operands as it takes.
    pub fn apply<T: Clone + Eq>(
        self,
        operands: &[Datum<T>],
        texts: &impl Lexicon<T>,
        watch: &dyn Watch,
    ) -> Result<Datum<T>> {
        Ok(match (self, operands) {
            (Operation::Copy, [value]) => value.clone(),
            (Operation::Binary(_) | Operation::Compare(_) | Operation::Index, [left, right]) => {
                self.apply_to_pair(left, right, texts, watch)?
            }
            (Operation::Call(function), _) => function.apply_watched(operands, texts, watch)?,
            (Operation::Negate, [number]) => number.negated(texts)?,
            (Operation::Not, [condition]) => Datum::Bool(!condition.truth(texts)?),
            (Operation::List, _) => Datum::List(List::new(operands.to_vec())?),
            (Operation::Slice, [list, first, last]) => {
                let WholeRange { first, last } = WholeRange::new(first, last, texts)?;
                Datum::List(list.list("[ ]", texts)?.slice(first, last)?)
            }
            (Operation::InRange, [value, first, last]) => {
                Datum::Bool(WholeRange::new(first, last, texts)?.contains(value))
            }
            (Operation::Join, _) => Datum::Text(joined(operands, texts)?),
            (Operation::TurnsOfRepeat, [count]) => {
                Real::whole(count.count("repeat", texts)? as i64).into()
            }
            (Operation::TurnsOfFor, [list]) => Real::from(list.list("for", texts)?.len()).into(),
            (Operation::CountOfDice, [count]) => Real::from(dice::dice_count(count, texts)?).into(),
            (Operation::MissingReturn, []) => {
                return Err(error!("it has reached its end without a `return`")
                    .help("add a last line that returns a value"));
            }
            _ => unreachable!("an operation has the wrong number of operands"),
        })
    }
}

fn joined<T: Clone + Eq>(parts: &[Datum<T>], texts: &impl Lexicon<T>) -> Result<T> {
    let mut spelling = String::new();
    for part in parts {
        match part {
            Datum::Text(text) => spelling.push_str(texts.spelling(text)),
            Datum::Number(number) => spelling.push_str(&number.to_string()),
            Datum::Bool(truth) => spelling.push_str(&truth.to_string()),
            Datum::List(_) => return Err(part.unfit("${ }", "a name or a number", texts)),
        }
        limits::check("this text", spelling.len(), limits::PHRASE, "bytes")?;
    }
    texts.text(&spelling)
}

impl RandomOperation {
    pub fn name(self) -> &'static str {
        match self {
            RandomOperation::Call(function) => function.name(),
            RandomOperation::WeightedPick => RandomFunction::Pick.name(),
            RandomOperation::Dice(_) => RandomFunction::Roll.name(),
        }
    }

    #[inline]
    pub fn experiment<T: Clone + Eq>(
        self,
        operands: &[Datum<T>],
        texts: &impl Lexicon<T>,
    ) -> Result<Experiment<T>> {
        match self {
            RandomOperation::Call(function) => function.experiment(operands, texts),
            RandomOperation::Dice(form) => {
                Dice::new(form, operands, texts).map(|dice| Experiment::Dice(dice.into()))
            }
            RandomOperation::WeightedPick => {
                let pairs = operands.as_chunks().0.iter().cloned();
                Experiment::weighted_pick(pairs.map(|[choice, weight]| (choice, weight)), texts)
            }
        }
    }
}
