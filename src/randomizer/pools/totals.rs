//! The distribution of the total of a term of dice.
//!
//! Explosions are followed to some depth. The totals that lie beyond it are given as lower bounds.

use std::collections::BTreeMap;
use std::iter::zip;
use std::ops::Range;

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;
use dashu_ratio::RBig;

use super::polynomial::{Polynomial, spend};
use super::sorted::Pool;
use crate::arithmetic::Real;
use crate::arithmetic::dice::{Dice, Explosion};
use crate::base::error::Result;
use crate::base::number::{include_factor, ratio};
use crate::base::work::{Work, too_much_work};

/// The most faces of a die whose distribution is worked out.
const MOST_FACES: u64 = 2_000_000;
/// The largest score of one die, in units, so that no total overflows.
const LARGEST_SCORE: u64 = 1 << 40;

pub struct Total {
    pub value: Real,
    pub tail: Tail,
    pub chance: RBig,
}

/// How a value stands to the true one, which may depend on explosions that were not followed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Tail {
    #[default]
    Exact,
    /// The true value is this or more. The mean of the difference may be known.
    AtLeast(Option<Real>),
    Unknown,
}

/// Every total, where at most `depth` explosions are followed.
pub fn totals(dice: &Dice, depth: usize, work: &Work) -> Result<Vec<Total>> {
    let faces = settled_faces(dice, work)?;
    match &dice.explosion {
        Some((Explosion::Compound, _)) if dice.selection.is_some() || dice.counted.is_some() => {
            compounded(dice, faces, depth, work)
        }
        _ => exploded(dice, faces, depth, work),
    }
}

/// The weight of each face, once it stands after any rerolls.
fn settled_faces(dice: &Dice, work: &Work) -> Result<BTreeMap<Real, UBig>> {
    let count = dice.faces.count();
    if count > MOST_FACES {
        return Err(too_much_work());
    }
    work.spend(16 * count as usize)?;

    let rerolled_once = dice
        .faces
        .iter()
        .filter(|face| dice.rerolls_once(face))
        .count() as u64;
    let after_once = |face: &Real| rerolled_once + if dice.rerolls_once(face) { 0 } else { count };
    let (rerolled, standing): (Vec<Real>, Vec<Real>) =
        dice.faces.iter().partition(|it| dice.rerolls(it));
    let rerolled: u64 = rerolled.iter().map(after_once).sum();

    let mut weights = BTreeMap::<Real, UBig>::new();
    for face in &standing {
        let weight = UBig::from(after_once(face)) * standing.len() + rerolled;
        *weights.entry(face.clone()).or_default() += weight;
    }
    let common = weights
        .values()
        .cloned()
        .reduce(Gcd::gcd)
        .unwrap_or(UBig::ONE);
    weights.values_mut().for_each(|weight| *weight /= &common);
    Ok(weights)
}

/// Some faces of a die, from the lowest up, with their scores in whole units.
#[derive(Default)]
struct ScoredFaces {
    weights: Vec<UBig>,
    scores: Vec<i64>,
}

/// The fraction of which every score is a multiple is one over this.
struct Scale(UBig);

impl Scale {
    fn of(scores: impl Iterator<Item = Real>) -> Scale {
        let mut common = UBig::ONE;
        scores.for_each(|score| include_factor(&mut common, score.to_fraction().denominator()));
        Scale(common)
    }

    fn units(&self, score: &Real) -> Result<i64> {
        let units = i64::try_from((score.to_fraction() * &self.0).trunc()).ok();
        units
            .filter(|it| it.unsigned_abs() <= LARGEST_SCORE)
            .ok_or_else(too_much_work)
    }

    /// Each total of a polynomial, with its weight multiplied by `share`.
    fn totals(
        &self,
        weights: &Polynomial,
        share: &RBig,
        tail: &Tail,
        work: &Work,
    ) -> Result<Vec<Total>> {
        let total = |(units, weight): (i64, UBig)| {
            let bits = share.denominator().bit_len();
            spend(work, 16, bits, bits)?;
            Ok(Total {
                value: Real::exact(RBig::from_parts(units.into(), self.0.clone()))?,
                tail: tail.clone(),
                chance: share * RBig::from(weight),
            })
        };
        weights.terms().map(total).collect()
    }
}

impl ScoredFaces {
    fn of<'a>(
        faces: impl Iterator<Item = (&'a Real, &'a UBig)>,
        dice: &Dice,
        scale: &Scale,
    ) -> Result<ScoredFaces> {
        let mut scored = ScoredFaces::default();
        for (face, weight) in faces {
            scored.weights.push(weight.clone());
            scored.scores.push(scale.units(&dice.score(face))?);
        }
        Ok(scored)
    }

    fn weight(&self) -> UBig {
        self.weights.iter().sum()
    }

    /// The totals of the dice at some positions among `count` of them.
    fn totals(&self, count: usize, kept: Range<usize>, work: &Work) -> Result<Polynomial> {
        let weights = &self.weights;
        Pool { count, weights }.polynomial(&self.scores, kept, work)
    }

    /// The mean score, in units.
    fn mean(&self) -> RBig {
        let products =
            zip(&self.weights, &self.scores).map(|(weight, &score)| RBig::from(score) * weight);
        products.fold(RBig::ZERO, |sum, product| sum + product) / self.weight()
    }
}

/// The pool has one die that does not explode for each that was rolled at first, and a negative
/// binomial number of dice that do. Given that number, the two kinds are independent.
fn exploded(
    dice: &Dice,
    faces: BTreeMap<Real, UBig>,
    depth: usize,
    work: &Work,
) -> Result<Vec<Total>> {
    let scale = Scale::of(faces.keys().map(|face| dice.score(face)));
    let kind = |explodes| {
        let of_kind = faces
            .iter()
            .filter(|(face, _)| dice.explodes_on(face) == explodes);
        ScoredFaces::of(of_kind, dice, &scale)
    };
    let (last, exploding) = (kind(false)?, kind(true)?);
    let count = dice.count as usize;
    let all = last.weight() + exploding.weight();

    if exploding.weights.is_empty() || count == 0 {
        let weights = last.totals(count, dice.kept(count), work)?;
        return scale.totals(&weights, &ratio(1u8, weights.total()), &Tail::Exact, work);
    }
    let exploding_are_highest = faces.keys().is_sorted_by_key(|face| dice.explodes_on(face));
    if dice.selection.is_some() && !exploding_are_highest {
        return Err(too_much_work());
    }

    // The kept positions among the dice of each kind, after so many explosions.
    let kept = |explosions: usize| {
        let Range { start, end } = dice.kept(count + explosions);
        let of_exploding = start.saturating_sub(count)..end.saturating_sub(count);
        (start.min(count)..end.min(count), of_exploding)
    };
    let after = |explosions: usize| {
        let (of_last, of_exploding) = kept(explosions);
        let of_last = last.totals(count, of_last, work)?;
        of_last.times(&exploding.totals(explosions, of_exploding, work)?, work)
    };

    let mut followed = Polynomial::default();
    let mut orders = UBig::ONE;
    let mut explosions_followed = UBig::ZERO;
    for explosions in 0..=depth {
        let weights = after(explosions)?;
        let factor = &orders * all.pow(depth - explosions);
        followed.add_multiple(&weights, 0, &factor, work)?;
        explosions_followed += weights.total() * factor * explosions;
        orders = orders * (count + explosions) / (explosions + 1);
    }
    let share = ratio(1u8, all.pow(count + depth));
    let rest = RBig::ONE - &share * followed.total();

    let (now, next) = (kept(depth + 1), kept(depth + 2));
    let are_alike = exploding.scores.iter().all(|it| *it == exploding.scores[0]);
    let is_past_selection = dice
        .selection
        .is_none_or(|(_, count)| count <= depth as u64);
    let grows = next.1.len() > now.1.len();
    let tail = if !is_past_selection || now.0 != next.0 {
        Tail::Unknown
    } else if next.1.is_empty() || (are_alike && (!grows || exploding.scores[0] == 0)) {
        Tail::Exact
    } else if (are_alike || now.1.len() == depth + 1) && exploding.scores.iter().all(|&it| it >= 0)
    {
        let mean_explosions = ratio(exploding.weight() * count, last.weight());
        let further =
            (mean_explosions - &share * explosions_followed) / &rest - RBig::from(depth + 1);
        Tail::AtLeast(Some(Real::exact(further * exploding.mean() / &scale.0)?))
    } else {
        Tail::Unknown
    };

    let beyond = after(depth + 1)?;
    let mut totals = scale.totals(&followed, &share, &Tail::Exact, work)?;
    totals.extend(scale.totals(&beyond, &(rest / beyond.total()), &tail, work)?);
    Ok(totals)
}

/// Each die is capped at the least value that is not known exactly.
fn compounded(
    dice: &Dice,
    faces: BTreeMap<Real, UBig>,
    depth: usize,
    work: &Work,
) -> Result<Vec<Total>> {
    let one_die = Dice {
        count: 1,
        selection: None,
        counted: None,
        ..dice.clone()
    };
    let values = exploded(&one_die, faces, depth, work)?;
    if values.iter().any(|it| it.tail == Tail::Unknown) {
        return Err(too_much_work());
    }
    let bounds = values.iter().filter(|it| it.tail != Tail::Exact);
    let cap = bounds.map(|it| it.value.clone()).min();

    let mut common = UBig::ONE;
    values
        .iter()
        .for_each(|it| include_factor(&mut common, it.chance.denominator()));
    let mut faces = BTreeMap::<Real, UBig>::new();
    for Total { value, chance, .. } in values {
        let capped = cap.iter().fold(value, |value, cap| value.min(cap.clone()));
        let (weight, _) = (chance * &common).into_parts();
        *faces.entry(capped).or_default() += weight.into_parts().1;
    }

    let count = dice.count as usize;
    let kept = dice.kept(count);
    let share = ratio(1u8, common.pow(count));
    let least_with_cap = match (&dice.counted, &cap, faces.keys().next()) {
        (None, Some(cap), Some(lowest)) if !kept.is_empty() => {
            Some(cap.plus(&lowest.times(&Real::from(kept.len() - 1))?)?)
        }
        _ => None,
    };

    // A capped die is the highest. If that is always kept, all rolls with one are a single bound.
    let one_bound = least_with_cap.as_ref().filter(|_| kept.end == count);
    if one_bound.is_some() {
        faces.pop_last();
    }
    let scale = Scale::of(faces.keys().map(|face| dice.score(face)));
    let weights = ScoredFaces::of(faces.iter(), dice, &scale)?.totals(count, kept, work)?;
    let mut totals = scale.totals(&weights, &share, &Tail::Exact, work)?;

    if let Some(bound) = one_bound {
        totals.push(Total {
            value: bound.clone(),
            tail: Tail::AtLeast(None),
            chance: RBig::ONE - share * weights.total(),
        });
    } else if let Some(bound) = least_with_cap {
        for total in totals.iter_mut().filter(|it| it.value >= bound) {
            total.tail = Tail::AtLeast(None);
        }
    } else if let (Some(counted), Some(cap)) = (&dice.counted, cap)
        && !counted.is_settled_from(&cap)
    {
        totals.iter_mut().for_each(|it| it.tail = Tail::Unknown);
    }
    Ok(totals)
}
