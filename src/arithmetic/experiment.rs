//! The random functions, as far as checking their arguments. How each one draws from a generator
//! is part of what a seed deals, and lies with the randomizers.

use super::datum::{Datum, List};
use super::dice::Dice;
use super::function::wrong_count;
use super::lexicon::Lexicon;
use super::real::Real;
use super::signature::RandomFunction;
use crate::base::error::{Result, error};
use crate::base::text;

/// A random call whose arguments are fit for it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Experiment<T> {
    /// True with this chance, which is from 0 to 1.
    Chance(Real),
    /// A whole number from 1 to this one, which is at least 1.
    Roll(u64),
    /// One entry, evenly. There is at least one.
    Pick(List<T>),
    /// One of these, by weight. No weight is negative, and at least one is above 0.
    WeightedPick(Vec<(Datum<T>, Real)>),
    Shuffle(List<T>),
    /// So many entries, without replacement. The list has at least that many.
    Sample(List<T>, usize),
    Dice(Box<Dice>),
}

impl RandomFunction {
    /// The call with these arguments. Their count is for `Function::check_arity` to explain.
    #[inline]
    pub fn experiment<T: Clone + Eq>(
        self,
        arguments: &[Datum<T>],
        lexicon: &impl Lexicon<T>,
    ) -> Result<Experiment<T>> {
        let name = self.name();
        match (self, arguments) {
            (RandomFunction::Chance, [chance]) => Experiment::chance(chance.number(name, lexicon)?),
            (RandomFunction::Roll, [Datum::Text(notation)]) => {
                Dice::parse(lexicon.spelling(notation)).map(|dice| Experiment::Dice(dice.into()))
            }
            (RandomFunction::Roll, [sides]) => match sides.whole(name, lexicon)? {
                sides @ 1.. => Ok(Experiment::Roll(sides.unsigned_abs())),
                _ => Err(sides.unfit(name, "at least 1 side", lexicon)),
            },
            (RandomFunction::Pick, [list]) => match list.list(name, lexicon)? {
                list if list.is_empty() => Err(error!("there is nothing to pick in an empty list")),
                list => Ok(Experiment::Pick(list.clone())),
            },
            (RandomFunction::Shuffle, [list]) => {
                Ok(Experiment::Shuffle(list.list(name, lexicon)?.clone()))
            }
            (RandomFunction::Sample, [list, count]) => {
                Experiment::sample(list.list(name, lexicon)?, count.count(name, lexicon)?)
            }
            _ => Err(wrong_count(name, arguments.len())),
        }
    }
}

impl<T: Clone + Eq> Experiment<T> {
    /// `pick(gold=9, gem=1)`, from each choice and its weight.
    pub fn weighted_pick(
        choices: impl IntoIterator<Item = (Datum<T>, Datum<T>)>,
        lexicon: &impl Lexicon<T>,
    ) -> Result<Experiment<T>> {
        let mut weighted = Vec::new();
        for (choice, weight) in choices {
            let weight = weight.number("pick", lexicon)?;
            if weight.sign().is_lt() {
                let name = choice.brief(lexicon);
                let weight = weight.brief();
                return Err(error!("the weight of {name} is {weight}, which is below 0"));
            }
            weighted.push((choice, weight));
        }

        if weighted.iter().all(|(_, weight)| weight.is_zero()) {
            return Err(error!("there is nothing to pick: every weight is 0"));
        }
        Ok(Experiment::WeightedPick(weighted))
    }

    /// Above 1 is 1 and below 0 is 0, as in a game's `random() < p`.
    #[inline]
    fn chance(chance: Real) -> Result<Experiment<T>> {
        let precision = chance.precision();
        let clamped = if chance.sign().is_lt() {
            Real::ZERO
        } else if chance.compare(&Real::ONE).is_gt() {
            Real::ONE
        } else {
            chance
        };
        clamped.no_better_than(precision).map(Experiment::Chance)
    }

    fn sample(list: &List<T>, count: u64) -> Result<Experiment<T>> {
        if count > list.len() as u64 {
            let count = text::grouped(count);
            let length = text::grouped(list.len());
            return Err(error!(
                "`sample` cannot draw {count} from a list of {length}"
            ));
        }
        Ok(Experiment::Sample(list.clone(), count as usize))
    }
}
