//! Pearson's chi-squared test.

use statrs::distribution::{self, ContinuousCDF};

use super::frequency::Frequency;
use crate::base::number::boundary;

/// The standard normal distribution lies below this 9 times in 10.
pub const NINE_IN_TEN: f64 = 1.2816;

/// A statistic that follows the chi-squared distribution if the source is fair.
#[derive(Clone, Copy)]
pub struct ChiSquared {
    pub statistic: f64,
    /// Its degrees of freedom: at least 1.
    pub freedom: usize,
}

impl ChiSquared {
    /// The test of two or more counts whose sum is fixed.
    pub fn goodness_of_fit(counts: &[Frequency]) -> ChiSquared {
        ChiSquared {
            statistic: counts.iter().map(|count| count.misfit()).sum(),
            freedom: counts.len() - 1,
        }
    }

    /// The chance of a statistic at least this large.
    pub fn p(self) -> f64 {
        let distribution = distribution::ChiSquared::new(self.freedom as f64);
        distribution
            .expect("there is a degree of freedom")
            .sf(self.statistic)
    }

    /// By what share a count with this mean must be too high for a test at `level` to fail 9 times
    /// in 10. The count is part of a cell whose mean is `cell_mean`.
    ///
    /// A bias adds its own misfit to the statistic's mean, and four times as much to its variance;
    /// more, in as far as it also raises the variance of the count.
    pub fn noticeable_bias(self, level: f64, mean: f64, cell_mean: f64) -> f64 {
        let freedom = self.freedom as f64;
        let fails = |statistic| ChiSquared { statistic, ..self }.p() < level;
        let critical = boundary(freedom, 2.0 * freedom + 200.0, fails);

        let is_noticed = |excess: f64| {
            let misfit = excess * excess / cell_mean;
            let variance = 2.0 * freedom + 4.0 * misfit * (1.0 + excess / cell_mean);
            freedom + misfit - NINE_IN_TEN * variance.sqrt() > critical
        };
        boundary(1.0, 1e15, is_noticed) / mean
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The NIST/SEMATECH e-Handbook of Statistical Methods, section 1.3.6.7.4.
    #[test]
    fn p_values_agree_with_published_critical_values() {
        for (freedom, statistic, level) in
            [(1, 3.841, 0.05), (10, 23.209, 0.01), (100, 149.449, 0.001)]
        {
            let p = ChiSquared { statistic, freedom }.p();
            assert!(
                (p / level - 1.0).abs() < 1e-3,
                "{statistic} on {freedom}: {p}"
            );
        }
    }
}
