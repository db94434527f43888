//! Tails of the binomial distribution, and intervals for its rate, at any number of trials.

use std::f64::consts::{SQRT_2, TAU};

use super::Frequency;
use crate::base::number::boundary;

/// Past this variance a tail is not summed, and the saddlepoint is right to six digits or so.
const LARGEST_SUMMED_VARIANCE: f64 = 1e6;

/// So many hits in so many independent trials.
#[derive(Clone, Copy)]
pub struct BinomialCount {
    pub hits: u64,
    pub trials: u64,
}

/// The rates from one to another.
#[derive(Clone, Copy, Debug)]
pub struct RateRange {
    pub low: f64,
    pub high: f64,
}

impl BinomialCount {
    /// The count beside its mean at this rate.
    pub fn frequency(self, rate: f64) -> Frequency {
        Frequency {
            observed: self.hits as f64,
            expected: self.trials as f64 * rate,
        }
    }

    /// The chance of a count at least this far out, on its side of the mean.
    pub fn tail(self, rate: f64) -> f64 {
        let Frequency { observed, expected } = self.frequency(rate);
        if observed >= expected {
            self.at_least(rate)
        } else {
            self.at_most(rate)
        }
    }

    /// The chance of this many hits or more.
    pub fn at_least(self, rate: f64) -> f64 {
        self.upper_tail(rate, 1.0 - rate)
    }

    /// The chance of this many hits or fewer.
    pub fn at_most(self, rate: f64) -> f64 {
        self.misses().upper_tail(1.0 - rate, rate)
    }

    /// The log of how much likelier the count is at its own rate than at this one.
    pub fn deviance(self, rate: f64) -> f64 {
        self.frequency(rate).deviance() + self.misses().frequency(1.0 - rate).deviance()
    }

    /// The Clopper-Pearson interval that misses the true rate at most 1 time in 20.
    pub fn interval(self) -> RateRange {
        const EACH_SIDE: f64 = 0.025;

        RateRange {
            low: boundary(0.0, 1.0, |rate| self.at_least(rate) >= EACH_SIDE),
            high: boundary(0.0, 1.0, |rate| self.at_most(rate) < EACH_SIDE),
        }
    }

    /// The true rates that can pass for `rate`. Outside them, the [`tail`](Self::tail) of so many
    /// trials is below `level` at least 9 times in 10.
    pub fn unnoticed_rates(trials: u64, rate: f64, level: f64) -> RateRange {
        let count = |hits: f64| BinomialCount {
            hits: hits as u64,
            trials,
        };
        let most = trials as f64;
        let fewest_passing = boundary(0.0, most, |hits| count(hits).at_most(rate) >= level);
        let fewest_failing = boundary(0.0, most + 1.0, |hits| count(hits).at_least(rate) < level);

        let often_passes = |rate| count(fewest_passing).at_least(rate) >= 0.1;
        let mostly_fails = |rate| count(fewest_failing).at_least(rate) >= 0.9;
        RateRange {
            low: boundary(0.0, 1.0, often_passes),
            high: boundary(0.0, 1.0, mostly_fails),
        }
    }

    fn misses(self) -> BinomialCount {
        let hits = self.trials - self.hits;
        BinomialCount { hits, ..self }
    }

    /// Both chances are given, since one minus a tiny chance loses its digits.
    fn upper_tail(self, hit: f64, miss: f64) -> f64 {
        if self.hits > self.trials {
            return 0.0;
        }
        if self.hits == 0 || miss == 0.0 {
            return 1.0;
        }
        if hit == 0.0 {
            return 0.0;
        }

        let trials = self.trials as f64;
        if trials * hit * miss > LARGEST_SUMMED_VARIANCE {
            return self.saddlepoint_tail(hit, miss);
        }

        let misses = self.misses().hits;
        if self.hits as f64 * miss > misses as f64 * hit {
            return self.summed_tail(hit, miss);
        }
        let hits = misses + 1;
        1.0 - BinomialCount { hits, ..self }.summed_tail(miss, hit)
    }

    /// For a count above the mean, from where the terms only shrink.
    fn summed_tail(self, hit: f64, miss: f64) -> f64 {
        let mut term = self.exactly(hit, miss);
        let mut sum = term;
        for hits in self.hits..self.trials {
            term *= (self.trials - hits) as f64 * hit / ((hits + 1) as f64 * miss);
            sum += term;
            if term <= sum * f64::EPSILON / 1e3 {
                break;
            }
        }
        sum
    }

    /// The chance of just this count, which is not 0. This is Loader's form (2000), in which no
    /// large terms cancel.
    fn exactly(self, hit: f64, miss: f64) -> f64 {
        let trials = self.trials as f64;
        let hits = self.hits as f64;
        let misses = self.misses().hits as f64;
        let deviance = self.frequency(hit).deviance() + self.misses().frequency(miss).deviance();
        if misses == 0.0 {
            return libm::exp(-deviance);
        }

        let correction = stirling_error(trials) - stirling_error(hits) - stirling_error(misses);
        libm::exp(correction - deviance) * (trials / (TAU * hits * misses)).sqrt()
    }

    /// The signed root of the deviance, corrected for continuity and for skew, is standard normal.
    fn saddlepoint_tail(self, hit: f64, miss: f64) -> f64 {
        let mut hits = self.frequency(hit);
        let mut misses = self.misses().frequency(miss);
        hits.observed -= 0.5;
        misses.observed += 0.5;

        let root = (2.0 * (hits.deviance() + misses.deviance())).sqrt();
        let skew = (miss - hit) / (6.0 * (hits.expected * miss).sqrt());
        let score = root.copysign(hits.observed - hits.expected) + skew;
        libm::erfc(score / SQRT_2) / 2.0
    }
}

/// The log of `n!` less that of Stirling's approximation to it.
fn stirling_error(n: f64) -> f64 {
    if n < 100.0 {
        return libm::lgamma(n + 1.0) - n * libm::log(n) + n - libm::log(TAU * n) / 2.0;
    }
    let square = n * n;
    (1.0 / 12.0 - (1.0 / 360.0 - 1.0 / (1260.0 * square)) / square) / n
}

#[cfg(test)]
mod tests {
    use dashu_int::UBig;

    use super::*;
    use crate::base::number::float_ratio;

    #[track_caller]
    fn assert_close(found: f64, expected: f64, tolerance: f64) {
        let error = (found - expected).abs();
        assert!(error <= tolerance * expected, "{found} is not {expected}");
    }

    #[test]
    fn tails_are_the_sums_of_exact_terms() {
        let trials = 262;
        let all = UBig::from(423u32).pow(trials);

        let mut ways = UBig::ONE;
        let mut fewer = UBig::ZERO;
        for hits in 0..=120 {
            let count = BinomialCount {
                hits: hits as u64,
                trials: trials as u64,
            };
            let at_least = float_ratio(&(&all - &fewer), &all);
            assert_close(count.at_least(20.0 / 423.0), at_least, 1e-11);

            fewer += &ways * UBig::from(20u32).pow(hits) * UBig::from(403u32).pow(trials - hits);
            ways = ways * (trials - hits) / (hits + 1);
            let at_most = float_ratio(&fewer, &all);
            assert_close(count.at_most(20.0 / 423.0), at_most, 1e-11);
        }
    }

    #[test]
    fn the_saddlepoint_agrees_with_the_sum_where_it_takes_over() {
        for (trials, rate) in [(4_000_000, 0.5), (100_000_000, 0.0101), (1 << 49, 2e-9)] {
            for excess in [1, 500, 2_000, 6_000] {
                let hits = (trials as f64 * rate) as u64 + excess;
                let count = BinomialCount { hits, trials };

                let summed = count.summed_tail(rate, 1.0 - rate);
                assert_close(count.saddlepoint_tail(rate, 1.0 - rate), summed, 1e-5);
            }
        }
    }

    #[test]
    fn intervals_are_quantiles_of_the_beta_distribution() {
        use statrs::distribution::{Beta, ContinuousCDF};

        for (hits, trials) in [(1, 2), (42, 262), (3, 10_000)] {
            let RateRange { low, high } = BinomialCount { hits, trials }.interval();

            let misses = (trials - hits) as f64;
            let below = Beta::new(hits as f64, misses + 1.0).unwrap().cdf(low);
            let above = Beta::new(hits as f64 + 1.0, misses).unwrap().sf(high);
            assert_close(below, 0.025, 1e-8);
            assert_close(above, 0.025, 1e-8);
        }
    }

    #[test]
    fn intervals_reach_the_ends_when_the_count_does() {
        let trials = 1_000_000_000_000;
        let none = BinomialCount { hits: 0, trials }.interval();
        let all = BinomialCount { hits: 5, trials: 5 }.interval();

        assert_eq!((none.low, all.high), (0.0, 1.0));
        assert_close(none.high, -libm::log(0.025) / trials as f64, 1e-9);
        assert_close(all.low, libm::pow(0.025, 0.2), 1e-12);
    }
}
