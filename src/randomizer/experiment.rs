//! How each random function draws from a generator. `docs/seeds.md` promises all of this for good.

use std::sync::Arc;

use dashu_base::UnsignedAbs;
use dashu_int::UBig;
use dashu_ratio::RBig;
use smallvec::{SmallVec, smallvec};

use super::pools::{self, Roll};
use crate::arithmetic::dice::Dice;
use crate::arithmetic::{Datum, Experiment, List, Real};
use crate::base::error::Result;
use crate::base::number::{over_common_denominator, ratio};
use crate::base::random::Generator;

/// Draws the result of a random call. Any dice are added to `rolls`.
pub fn perform<T: Clone + Eq>(
    experiment: &Experiment<T>,
    generator: &mut Generator,
    rolls: Option<&mut Vec<Arc<Roll>>>,
) -> Result<Datum<T>> {
    match Procedure::of(experiment) {
        Procedure::Choose(distribution) => Ok(outcome(experiment, distribution.draw(generator))),
        Procedure::Roll(dice) => {
            let roll = pools::roll(dice, generator)?;
            let total = roll.total.clone();
            if let Some(rolls) = rolls {
                rolls.push(roll.into());
            }
            Ok(total.into())
        }
        Procedure::Arrange { list, count } => {
            // A forward Fisher-Yates shuffle that stops after `count` places.
            let mut entries = list.to_vec();
            for place in 0..count {
                let other = place + generator.index(entries.len() - place);
                entries.swap(place, other);
            }
            entries.truncate(count);
            List::new(entries).map(Datum::List)
        }
    }
}

/// The three things that a random call may come down to.
pub(super) enum Procedure<'a, T> {
    /// Drawing the number of an [`outcome`].
    Choose(Categorical),
    /// Putting `count` entries of a list in a random order.
    Arrange {
        list: &'a List<T>,
        count: usize,
    },
    Roll(&'a Dice),
}

impl<'a, T> Procedure<'a, T> {
    pub fn of(experiment: &'a Experiment<T>) -> Procedure<'a, T> {
        match experiment {
            Experiment::Chance(chance) => Procedure::Choose(Categorical::for_chance(chance)),
            Experiment::Roll(sides) => Procedure::Choose(Categorical::Even(*sides)),
            Experiment::Pick(list) => Procedure::Choose(Categorical::Even(list.len() as u64)),
            Experiment::WeightedPick(choices) => {
                let weights = choices.iter().map(|(_, weight)| weight);
                Procedure::Choose(Categorical::for_weights(weights))
            }
            Experiment::Shuffle(list) => Procedure::Arrange {
                list,
                count: list.len(),
            },
            Experiment::Dice(dice) => Procedure::Roll(dice),
            &Experiment::Sample(ref list, count) => Procedure::Arrange { list, count },
        }
    }
}

/// The outcome with this number, of an experiment that is a [`Procedure::Choose`].
pub(super) fn outcome<T: Clone>(experiment: &Experiment<T>, number: u64) -> Datum<T> {
    match experiment {
        Experiment::Chance(_) => Datum::Bool(number == 0),
        Experiment::Roll(_) => Real::whole(number as i64 + 1).into(),
        Experiment::Pick(list) => list[number as usize].clone(),
        Experiment::WeightedPick(choices) => choices[number as usize].0.clone(),
        Experiment::Shuffle(_) | Experiment::Sample(..) | Experiment::Dice(_) => {
            unreachable!("orders and rolls are not numbered")
        }
    }
}

/// A categorical distribution, whose outcomes are numbered from 0.
///
/// Weighted outcomes lie end to end between 0 and 1. The generator's words are the binary digits of
/// a point among them, and as many are read as it takes to tell whose it is. So the result and the
/// words used depend on the chances alone, and not on how they are written or held.
#[derive(Clone)]
pub(super) enum Categorical {
    /// So many, all equally likely.
    Even(u64),
    /// The running sums of whole weights.
    Narrow(SmallVec<[u64; 4]>),
    /// The same, where the total is too large for that.
    Wide(Vec<UBig>),
}

impl Categorical {
    /// True, and then false.
    fn for_chance(chance: &Real) -> Categorical {
        if let Some((numerator, denominator)) = chance.to_small_fraction() {
            return Categorical::Narrow(smallvec![numerator.unsigned_abs(), denominator.into()]);
        }
        let (numerator, denominator) = chance.to_fraction().into_parts();
        Categorical::for_sums(vec![numerator.unsigned_abs(), denominator])
    }

    fn for_weights<'a>(weights: impl Iterator<Item = &'a Real> + Clone) -> Categorical {
        if let Some(sums) = narrow_sums(weights.clone()) {
            return Categorical::Narrow(sums);
        }

        let fractions: Vec<RBig> = weights.map(Real::to_fraction).collect();
        let (weights, _) = over_common_denominator(&fractions);

        let mut sum = UBig::ZERO;
        let running_sum = |weight: UBig| {
            sum += weight;
            sum.clone()
        };
        Categorical::for_sums(weights.into_iter().map(running_sum).collect())
    }

    fn for_sums(sums: Vec<UBig>) -> Categorical {
        match sums.iter().map(u64::try_from).collect() {
            Ok(narrow) => Categorical::Narrow(narrow),
            Err(_) => Categorical::Wide(sums),
        }
    }

    /// The number of outcomes, with any that cannot happen.
    pub fn count(&self) -> u64 {
        match self {
            Categorical::Even(count) => *count,
            Categorical::Narrow(sums) => sums.len() as u64,
            Categorical::Wide(sums) => sums.len() as u64,
        }
    }

    /// The number and the chance of each outcome that can happen.
    pub fn chances(&self) -> impl Iterator<Item = (u64, RBig)> {
        let total = self.sum_before(self.count());
        let even_chance = matches!(self, Categorical::Even(_)).then(|| ratio(1u8, total.clone()));

        (0..self.count()).filter_map(move |number| {
            if let Some(chance) = &even_chance {
                return Some((number, chance.clone()));
            }
            let weight = self.sum_before(number + 1) - self.sum_before(number);
            (!weight.is_zero()).then(|| (number, ratio(weight, total.clone())))
        })
    }

    fn sum_before(&self, number: u64) -> UBig {
        match self {
            _ if number == 0 => UBig::ZERO,
            Categorical::Even(_) => number.into(),
            Categorical::Narrow(sums) => sums[number as usize - 1].into(),
            Categorical::Wide(sums) => sums[number as usize - 1].clone(),
        }
    }

    /// The number of an outcome.
    #[inline]
    pub fn draw(&self, generator: &mut Generator) -> u64 {
        match self {
            Categorical::Even(count) => generator.below(*count),
            Categorical::Narrow(sums) => locate_narrow(sums, || generator.word()),
            Categorical::Wide(sums) => locate(sums, generator.word(), || generator.word()),
        }
    }
}

/// The running sums of the weights over a common denominator, if all of that fits in a word.
fn narrow_sums<'a>(weights: impl Iterator<Item = &'a Real> + Clone) -> Option<SmallVec<[u64; 4]>> {
    let mut common: u64 = 1;
    for weight in weights.clone() {
        let (_, denominator) = weight.to_small_fraction()?;
        if !common.is_multiple_of(denominator.into()) {
            common = common.checked_mul(denominator.into())?;
        }
    }

    let mut sums = SmallVec::new();
    let mut sum: u64 = 0;
    for weight in weights {
        let (numerator, denominator) = weight.to_small_fraction()?;
        let scale = common / u64::from(denominator);
        sum = sum.checked_add(numerator.unsigned_abs().checked_mul(scale)?)?;
        sums.push(sum);
    }
    Some(sums)
}

/// As [`locate`], which is needed only if the first word leaves the point near a whole number.
#[inline]
fn locate_narrow(sums: &[u64], mut next_word: impl FnMut() -> u64) -> u64 {
    let word = next_word();
    let total = sums[sums.len() - 1];
    let scaled = u128::from(word) * u128::from(total);

    if (scaled as u64).checked_add(total).is_none() {
        let wide: Vec<UBig> = sums.iter().map(|&sum| sum.into()).collect();
        return locate(&wide, word, next_word);
    }
    let point = (scaled >> 64) as u64;
    sums.iter().take_while(|&&sum| sum <= point).count() as u64
}

/// The outcome that holds the point whose binary digits start with `first_word`.
fn locate(sums: &[UBig], first_word: u64, mut next_word: impl FnMut() -> u64) -> u64 {
    let total = &sums[sums.len() - 1];
    let mut digits = UBig::from(first_word);
    let mut bits = 64;
    loop {
        // The point lies from `digits` up to `digits + 1`, in units of 2^-bits.
        let lowest = &digits * total;
        let number = sums.partition_point(|sum| sum << bits <= lowest);
        if lowest + total <= &sums[number] << bits {
            return number as u64;
        }
        digits = (digits << 64) + next_word();
        bits += 64;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The outcome for these words, and how many of them were read.
    fn located(sums: &[u64], words: &[u64]) -> (u64, usize) {
        let mut unread = words.iter();
        let number = locate_narrow(sums, || *unread.next().unwrap());
        (number, words.len() - unread.len())
    }

    #[test]
    fn a_word_that_straddles_a_boundary_is_followed_by_more() {
        let third = u64::MAX / 3;
        assert_eq!(located(&[1, 3], &[third - 1, 0]), (0, 1));
        assert_eq!(located(&[1, 3], &[third + 1, 0]), (1, 1));
        assert_eq!(located(&[1, 3], &[third, third - 1]), (0, 2));
        assert_eq!(located(&[1, 3], &[third, third, third + 1]), (1, 3));
    }

    #[test]
    fn the_scale_of_the_weights_changes_neither_the_outcome_nor_the_words_read() {
        let mut generator = Generator::new(5);
        let scale = u64::MAX / 7;
        for _ in 0..1_000 {
            let words = [generator.word(), generator.word()];
            let scaled = located(&[2 * scale, 2 * scale, 7 * scale], &words);
            assert_eq!(scaled, located(&[2, 2, 7], &words));
        }
    }

    #[test]
    fn an_outcome_with_no_weight_never_comes() {
        for word in [0, u64::MAX] {
            assert_eq!(located(&[0, 5, 5], &[word]), (1, 1));
        }
    }
}
