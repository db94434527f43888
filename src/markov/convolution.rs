//! The distribution of a sum of independent whole numbers, in floats.

use crate::base::error::Result;
use crate::base::work::Work;

/// Chances below this are taken for 0.
pub const FAINTEST: f64 = 1e-300;
/// Chances are multiplied by this meanwhile, since arithmetic near the smallest float is very slow.
const SCALE: f64 = 1e150;

/// The chances of the whole numbers from `first` up. Those of all others are too faint to keep.
#[derive(Clone)]
pub struct Chances {
    pub first: u64,
    pub chances: Vec<f64>,
}

impl Chances {
    /// Those of the sum of so many independent numbers like this one, by repeated squaring. There is
    /// at least one.
    pub fn sum_of(&self, count: u64, work: &Work) -> Result<Chances> {
        if count == 1 {
            return Ok(self.clone());
        }
        let half = self.sum_of(count / 2, work)?;
        let even = half.plus(&half, work)?;
        match count % 2 {
            0 => Ok(even),
            _ => even.plus(self, work),
        }
    }

    fn plus(&self, other: &Chances, work: &Work) -> Result<Chances> {
        let scaled: Vec<f64> = self.chances.iter().map(|chance| chance * SCALE).collect();
        let mut sums = vec![0.0; scaled.len() + other.chances.len() - 1];
        for (shift, &chance) in other.chances.iter().enumerate().filter(|it| *it.1 > 0.0) {
            work.spend_on_floats(scaled.len() / 4)?;
            let factor = chance * SCALE;
            for (sum, scaled) in sums[shift..].iter_mut().zip(&scaled) {
                *sum += scaled * factor;
            }
        }

        let unscaled = |sum: f64| match sum > FAINTEST * SCALE * SCALE {
            true => sum / (SCALE * SCALE),
            false => 0.0,
        };
        let chances: Vec<f64> = sums.into_iter().map(unscaled).collect();
        let start = chances.iter().position(|&it| it > 0.0).unwrap_or(0);
        let last = chances.iter().rposition(|&it| it > 0.0).unwrap_or(0);
        Ok(Chances {
            first: self.first + other.first + start as u64,
            chances: chances[start..=last].to_vec(),
        })
    }
}
