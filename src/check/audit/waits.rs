//! Tests whether an item's waits are as long as the model has them.
//!
//! When the item comes, take the chance that it would have stayed away this long, less a random
//! part of the chance of coming just now. If the source follows the model, these *quantiles* are
//! uniform and independent, whatever the item's chances did in the meantime.

use super::findings::{Band, Diagnosis, FairnessTest, Finding, bonferroni};

const BINS: usize = 32;
/// With fewer waits than this, the test could never fail.
const FEWEST_WAITS: u64 = 5;

/// The quantiles of one item's waits. A short wait has a high one.
#[derive(Clone, Default)]
pub struct WaitQuantiles {
    bins: [u64; BINS],
}

impl WaitQuantiles {
    /// Takes a wait that had the chance `survival` of lasting until the draw that ended it.
    /// `offset` is a random part of the item's chance at that draw.
    #[inline]
    pub fn count(&mut self, survival: f64, offset: f64) {
        let quantile = survival * (1.0 - offset);
        let bin = (quantile * BINS as f64) as u32 as usize;
        self.bins[bin.min(BINS - 1)] += 1;
    }

    pub fn waits(&self) -> u64 {
        self.bins.iter().sum()
    }

    /// Kolmogorov's statistic, with its sign, times the root of the number of waits.
    fn score(&self) -> f64 {
        let waits = self.waits() as f64;
        let mut below = 0;
        let mut furthest = 0.0_f64;
        for (bin, count) in self.bins.iter().enumerate() {
            below += count;
            let gap = (bin + 1) as f64 / BINS as f64 - below as f64 / waits;
            if gap.abs() > furthest.abs() {
                furthest = gap;
            }
        }
        furthest * waits.sqrt()
    }
}

/// The test of the item whose waits are furthest off, by the Dvoretzky-Kiefer-Wolfowitz bound.
pub fn test<'a>(items: impl Iterator<Item = (Band, &'a WaitQuantiles)>) -> Option<Finding> {
    let scores: Vec<(Band, f64)> = items
        .filter(|(_, quantiles)| quantiles.waits() >= FEWEST_WAITS)
        .map(|(item, quantiles)| (item, quantiles.score()))
        .collect();
    let &(item, score) = scores
        .iter()
        .max_by(|(_, a), (_, b)| a.abs().total_cmp(&b.abs()))?;

    let p = bonferroni(2.0 * libm::exp(-2.0 * score * score), scores.len());
    let diagnosis = Diagnosis::Waits {
        item,
        tend_shorter: score > 0.0,
    };
    Some(Finding::new(FairnessTest::Waits, p, diagnosis))
}
