//! Several dice of one kind, sorted: their hands, and the totals of some of their positions.

use std::ops::Range;

use dashu_base::BitTest;
use dashu_int::UBig;

use super::polynomial::{Polynomial, Powers, spend};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::work::{Work, too_much_work};

/// Independent dice that are alike.
pub struct Pool<'a> {
    pub count: usize,
    /// The weight of each face, from the lowest up. None is zero.
    pub weights: &'a [UBig],
}

/// A face's weight, and what it adds to a total.
type Scored<'a> = (&'a UBig, i64);

impl Pool<'_> {
    /// The weight of all the rolls together.
    pub fn total_weight(&self, work: &Work) -> Result<UBig> {
        let of_one: UBig = self.weights.iter().sum();
        let bits = self.count * of_one.bit_len();
        spend(work, 1, bits, bits / 64)?;
        Ok(of_one.pow(self.count))
    }

    /// Calls `visit` with each sorted hand, as indices of faces, and with its weight.
    pub fn each_hand(
        &self,
        work: &Work,
        mut visit: impl FnMut(&[usize], UBig) -> Result<()>,
    ) -> Result<()> {
        let mut hands = 1.0;
        for taken in 1..=self.count.min(self.weights.len() - 1) {
            hands *= (self.count + self.weights.len() - taken) as f64 / taken as f64;
        }
        if hands.round() > limits::HANDS as f64 {
            return Err(too_much_work());
        }

        let mut hand = vec![0; self.count];
        loop {
            let mut weight = UBig::ONE;
            let mut placed = 0usize;
            for equal in hand.chunk_by(usize::eq) {
                for repeats in 1..=equal.len() {
                    placed += 1;
                    weight = weight * &self.weights[equal[0]] * placed / repeats;
                }
                spend(work, equal.len(), weight.bit_len(), 0)?;
            }
            visit(&hand, weight)?;

            let Some(place) = hand.iter().rposition(|face| face + 1 < self.weights.len()) else {
                return Ok(());
            };
            let next = hand[place] + 1;
            hand[place..].fill(next);
        }
    }

    /// The weight of each total of the `scores` of the dice at some positions.
    pub fn totals(
        &self,
        scores: &[i64],
        kept: Range<usize>,
        work: &Work,
    ) -> Result<Vec<(i64, UBig)>> {
        Ok(self.polynomial(scores, kept, work)?.terms().collect())
    }

    pub(super) fn polynomial(
        &self,
        scores: &[i64],
        kept: Range<usize>,
        work: &Work,
    ) -> Result<Polynomial> {
        let faces = || self.weights.iter().zip(scores.iter().copied());
        match kept {
            _ if kept.is_empty() => Ok(Polynomial::term(0, self.total_weight(work)?)),
            Range { start: 0, end } if end == self.count => {
                let mut die = Polynomial::default();
                faces().try_for_each(|(weight, score)| die.add_term(score, weight))?;
                die.power(self.count, work)
            }
            Range { start, end } if start + 1 == end => self.one_position(faces(), start, work),
            Range { start: 0, end } => self.first_dice(faces(), end, work),
            Range { end, .. } if end == self.count => {
                self.first_dice(faces().rev(), kept.len(), work)
            }
            _ => {
                let mut totals = Polynomial::default();
                self.each_hand(work, |hand, weight| {
                    let total = hand[kept.clone()].iter().map(|&face| scores[face]).sum();
                    totals.add_term(total, &weight)
                })?;
                Ok(totals)
            }
        }
    }

    /// An order statistic: it is at most a face if enough of the dice are.
    fn one_position<'f>(
        &self,
        faces: impl Iterator<Item = Scored<'f>>,
        position: usize,
        work: &Work,
    ) -> Result<Polynomial> {
        let all: UBig = self.weights.iter().sum();
        let mut totals = Polynomial::default();
        let mut so_far = UBig::ZERO;
        let mut earlier = UBig::ZERO;
        for (weight, score) in faces {
            so_far += weight;
            let at_most = at_least(position + 1, self.count, &so_far, &(&all - &so_far), work)?;
            totals.add_term(score, &(&at_most - earlier))?;
            earlier = at_most;
        }
        Ok(totals)
    }

    /// The total of the first `kept` dice, where `faces` gives the order.
    ///
    /// It goes face by face, after A. J. Liu's icepool. Given the face of the last die that is kept,
    /// and the number of dice on earlier faces, those are an ordinary sum.
    fn first_dice<'f>(
        &self,
        faces: impl Iterator<Item = Scored<'f>>,
        kept: usize,
        work: &Work,
    ) -> Result<Polynomial> {
        let mut later: UBig = self.weights.iter().sum();
        let mut earlier = Powers::new(kept, self.weights.len());
        let mut totals = Polynomial::default();
        for (weight, score) in faces {
            later -= weight;

            // For each number of dice on earlier faces, what the others add, and their weight.
            let mut others = Vec::with_capacity(kept);
            let mut ways = UBig::ONE;
            for before in 0..kept {
                let on_face = kept - before;
                let weight = at_least(on_face, self.count - before, weight, &later, work)?;
                others.push((score * on_face as i64, &ways * weight));
                ways = ways * (self.count - before) / (before + 1);
            }
            earlier.combine(&others, &mut totals, work)?;
            earlier.add_term(score, weight, work)?;
        }
        Ok(totals)
    }
}

/// The weight of at least `wanted` hits in so many `trials`.
fn at_least(wanted: usize, trials: usize, hit: &UBig, miss: &UBig, work: &Work) -> Result<UBig> {
    let bits = trials * (hit + miss).bit_len();
    spend(work, 4 * wanted, bits, hit.bit_len().max(miss.bit_len()))?;
    spend(work, 2, bits, bits / 64)?;

    let all = (hit + miss).pow(trials);
    if miss.is_zero() {
        return Ok(all);
    }
    let mut term = miss.pow(trials);
    let mut fewer = UBig::ZERO;
    for hits in 0..wanted {
        fewer += &term;
        term = term * (hit * (trials - hits)) / (miss * (hits + 1));
    }
    Ok(all - fewer)
}
