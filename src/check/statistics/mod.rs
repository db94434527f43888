//! The statistics that the checks need.

mod binomial;
mod chi_squared;

use std::ops::AddAssign;

pub use binomial::{BinomialCount, RateRange};
pub use chi_squared::{ChiSquared, CrossTable, Independence, NINE_IN_TEN};

/// How often something came, and how often it comes on average from a fair source.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frequency {
    pub observed: f64,
    pub expected: f64,
}

impl Frequency {
    /// Its term of Pearson's statistic.
    pub fn misfit(self) -> f64 {
        let excess = self.observed - self.expected;
        excess * excess / self.expected
    }

    /// Half its Poisson deviance: the log of how much likelier the count is at its own mean.
    pub fn deviance(self) -> f64 {
        let excess = self.observed - self.expected;
        if self.observed == 0.0 {
            return self.expected;
        }

        let share = excess / self.expected;
        if share.abs() < 1e-4 {
            // The two terms below would cancel, so this is the start of their series.
            return excess * share * (0.5 - share / 6.0 + share * share / 12.0);
        }
        self.observed * libm::log1p(share) - excess
    }

    /// The index of the one with the largest misfit, among those that can come at all.
    pub fn furthest_off(frequencies: &[Frequency]) -> usize {
        let misfit = |index: usize| frequencies[index].misfit();
        (0..frequencies.len())
            .filter(|&index| frequencies[index].expected > 0.0)
            .max_by(|&a, &b| misfit(a).total_cmp(&misfit(b)))
            .unwrap_or(0)
    }
}

impl AddAssign for Frequency {
    fn add_assign(&mut self, other: Frequency) {
        self.observed += other.observed;
        self.expected += other.expected;
    }
}
