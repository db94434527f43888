//! The droughts of an item in plain bags.
//!
//! The item's `c` copies cut the other pieces of a bag into `c + 1` gaps, which are all distributed
//! alike. Of every `c` droughts, `c - 1` are one such gap. The other is two independent ones: the
//! last of a bag and the first of the next.

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::number::{Number, ratio};
use crate::base::work::Work;
use crate::markov::{Budget, Scalar};
use crate::odds::rows::{self, Curve, POINT_SHARES, sums_from_each};
use crate::odds::{Distribution, Maximum, ValueChance};
use crate::randomizer::too_large;

/// A gap whose chance is below this is left out of the floats.
const NEGLIGIBLE_GAP: f64 = 1e-150;
/// The most rows. Each is a sum over the shorter gaps.
const MOST_ROWS: usize = 10_000;
/// The most gaps whose chances are kept.
const MOST_GAPS: usize = 20_000_000;
/// The rows are exact for as long as this part of a budget lasts.
const ROWS_BUDGET_PARTS: u64 = 20;

/// An item with at least one copy in each bag.
#[derive(Clone, Copy)]
pub struct BagDrought {
    pub copies: u64,
    pub others: u64,
}

impl BagDrought {
    /// Its distribution, unless the gaps are too many to hold.
    pub fn distribution(self, work: &Work) -> Result<Distribution> {
        let gaps = self.gaps::<f64>().take_while(|&gap| gap > NEGLIGIBLE_GAP);
        let gaps: Vec<f64> = gaps.take(MOST_GAPS + 1).collect();
        if gaps.len() > MOST_GAPS {
            return Err(too_large());
        }

        let mut rows = Vec::new();
        let count = MOST_ROWS.min(2 * self.others as usize + 1);
        self.add_rows(&self.exact_gaps(count), count, &mut rows, work)?;
        self.add_rows(&gaps, count, &mut rows, work)?;

        let curve = self.curve(gaps);
        Ok(Distribution {
            ever: Number::Exact(RBig::ONE),
            mean: Some(Number::Exact(ratio(self.others, self.copies))),
            variance: Some(Number::Exact(self.variance())),
            points: POINT_SHARES.map(|share| curve.whole_point(share).and_then(rows::whole_point)),
            min: Some(Real::ZERO),
            max: Maximum::Is(Real::from(2 * self.others)),
            heavy_tail: None,
            rows,
            later_rows: None,
            curve,
        })
    }

    /// The chance of a gap of 0, 1, 2 and so on.
    fn gaps<S: Scalar>(self) -> impl Iterator<Item = S> {
        let size = self.copies + self.others;
        let mut chance = S::whole(self.copies) / &S::whole(size);
        (0..=self.others).map(move |gap| {
            if gap > 0 {
                let factor = S::whole(self.others - gap + 1) / &S::whole(size - gap);
                chance = chance.times(&factor);
            }
            chance.clone()
        })
    }

    /// The first gaps, for as many of `count` rows as are cheap to work out from them.
    fn exact_gaps(self, count: usize) -> Vec<RBig> {
        let mut budget = Budget::part(ROWS_BUDGET_PARTS);
        let mut gaps = Vec::new();
        for chance in self.gaps::<RBig>().take(count) {
            if budget.pay_for_fractions(gaps.len() + 4, &chance).is_err() {
                break;
            }
            gaps.push(chance);
        }
        gaps
    }

    /// Adds rows, up to `count` in all, for as long as these gaps are enough.
    fn add_rows<S: Scalar>(
        self,
        gaps: &[S],
        count: usize,
        rows: &mut Vec<ValueChance>,
        work: &Work,
    ) -> Result<()> {
        let has_all = !S::EXACT || gaps.len() as u64 > self.others;
        let count = if has_all { count } else { gaps.len() };
        let so_far = rows.last().map_or(0.0, |row| row.at_most.value());
        let mut at_most = S::either(|| RBig::ZERO, so_far);

        for length in rows.len()..count {
            let possible =
                gaps.get((length + 1).saturating_sub(gaps.len())..gaps.len().min(length + 1));
            let possible = possible.unwrap_or_default();
            work.spend_on_floats(possible.len())?;
            let mut sum = gaps
                .get(length)
                .map_or_else(S::default, |gap| gap.times(&S::whole(self.copies - 1)));
            for (last, first) in possible.iter().zip(possible.iter().rev()) {
                sum += &last.times(first);
            }

            let chance = sum / &S::whole(self.copies);
            at_most += &chance;
            rows.push(ValueChance {
                value: Real::from(length),
                chance: chance.number(),
                at_most: at_most.clone().number(),
            });
        }
        Ok(())
    }

    fn curve(self, gaps: Vec<f64>) -> Curve {
        let copies = self.copies as f64;
        let at_least = sums_from_each(&gaps, 0.0);
        Curve::new(move |bound| {
            let length = (bound.ceil().max(0.0) as usize).min(2 * gaps.len());
            let gap_at_least = |length: usize| at_least.get(length).copied().unwrap_or(0.0);

            let shorter = gaps.iter().take(length).enumerate();
            let made_up = shorter.map(|(gap, chance)| chance * gap_at_least(length - gap));
            (copies * gap_at_least(length) + made_up.sum::<f64>()) / copies
        })
    }

    /// A gap is beta-binomial, with `others` trials and the parameters 1 and `copies`.
    fn variance(self) -> RBig {
        let [copies, others] = [self.copies, self.others].map(UBig::from);
        let gap_mean = ratio(others.clone(), &copies + 1u8);
        let gap_variance = ratio(
            &others * &copies * (&others + &copies + 1u8),
            (&copies + 1u8).sqr() * (&copies + 2u8),
        );

        let one_gap = &gap_variance + gap_mean.sqr();
        let two_gaps = gap_variance * RBig::from(2) + gap_mean.sqr() * RBig::from(4);
        let mean_square =
            (one_gap * RBig::from(&copies - 1u8) + two_gaps) / RBig::from(copies.clone());
        mean_square - ratio(others, copies).sqr()
    }
}
