//! Finding the highest point of a costly function of one number.

use crate::base::error::Result;

/// The gaps between the points of a grid.
const GAPS: u32 = 12;
/// Past this ratio of its ends, a range is divided in equal ratios and not in equal steps.
const WIDE_RATIO: f64 = 100.0;
/// A peak is found to within this share of its place, and this share of the range.
const TOLERANCE: f64 = 1e-7;
const LEAST_TOLERANCE: f64 = 1e-10;
/// The smaller part of a golden section.
const GOLDEN: f64 = 0.381_966_011_250_105_1;

/// A range that rises.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Its ends, and some points between them, in order.
    pub(super) fn grid(self) -> Vec<f64> {
        let Interval { low, high } = self;
        let point = |step: u32| {
            let share = f64::from(step) / f64::from(GAPS);
            if low > 0.0 && high / low > WIDE_RATIO {
                low * libm::pow(high / low, share)
            } else {
                low + (high - low) * share
            }
        };
        let inner = (1..GAPS).map(point);
        [low].into_iter().chain(inner).chain([high]).collect()
    }
}

#[derive(Clone, Copy)]
struct Sample {
    at: f64,
    height: f64,
}

/// Calls a function at each point of a grid, and then ever nearer to the peak beside the highest of
/// them, by Brent's method. A height may be minus infinity.
pub(super) fn climb(range: Interval, mut height: impl FnMut(f64) -> Result<f64>) -> Result<()> {
    let mut sample = |at| height(at).map(|height| Sample { at, height });
    let grid = range.grid().into_iter().map(&mut sample);
    let grid = grid.collect::<Result<Vec<_>>>()?;
    let Some(mut bracket) = Bracket::in_grid(&grid) else {
        return Ok(());
    };

    let least_tolerance = (range.high - range.low) * LEAST_TOLERANCE;
    while let Some(at) = bracket.next(least_tolerance) {
        bracket.narrow(sample(at)?);
    }
    Ok(())
}

/// A range with a peak in it.
struct Bracket {
    range: Interval,
    /// The three highest samples, the highest first.
    leaders: [Sample; 3],
    /// The length of the step before the last, and of the last.
    steps: [f64; 2],
}

impl Bracket {
    /// The highest sample and its neighbours, unless none has a finite height.
    fn in_grid(grid: &[Sample]) -> Option<Bracket> {
        let by_height = |a: &usize, b: &usize| grid[*b].height.total_cmp(&grid[*a].height);
        let top = (0..grid.len()).min_by(by_height)?;
        let before = grid[top.saturating_sub(1)];
        let after = *grid.get(top + 1).unwrap_or(&grid[top]);

        let mut leaders = [grid[top], before, after];
        leaders.sort_by(|a, b| b.height.total_cmp(&a.height));
        leaders[0].height.is_finite().then_some(Bracket {
            range: Interval {
                low: before.at,
                high: after.at,
            },
            leaders,
            steps: [after.at - before.at; 2],
        })
    }

    /// Where to look next, unless it is narrow enough: at the top of the parabola through the
    /// leaders while that makes the steps shrink, and else at a golden section.
    fn next(&mut self, least_tolerance: f64) -> Option<f64> {
        let Interval { low, high } = self.range;
        let best = self.leaders[0].at;
        let tolerance = TOLERANCE * best.abs() + least_tolerance;
        let to_far_end = if best < low.midpoint(high) {
            high - best
        } else {
            low - best
        };
        if to_far_end.abs() <= 2.0 * tolerance {
            return None;
        }

        let is_safe = |step: &f64| {
            step.abs() < self.steps[0] / 2.0 && low < best + step && best + step < high
        };
        let step = match Some(self.step_to_vertex()).filter(is_safe) {
            Some(step) if step.abs() >= tolerance => step,
            Some(_) => tolerance.copysign(to_far_end),
            None => GOLDEN * to_far_end,
        };
        self.steps = [self.steps[1], step.abs()];
        Some(best + step)
    }

    /// It is not a number if the leaders lie on no parabola.
    fn step_to_vertex(&self) -> f64 {
        let [best, second, third] = self.leaders;
        let [run_2, run_3] = [second, third].map(|other| other.at - best.at);
        let [drop_2, drop_3] = [second, third].map(|other| best.height - other.height);
        let [left, right] = [run_2 * drop_3, run_3 * drop_2];
        (run_2 * left - run_3 * right) / (2.0 * (left - right))
    }

    fn narrow(&mut self, sample: Sample) {
        let best = self.leaders[0];
        let (inside, end) = if sample.height > best.height {
            (sample.at, best.at)
        } else {
            (best.at, sample.at)
        };
        if end < inside {
            self.range.low = end;
        } else {
            self.range.high = end;
        }

        let is_beaten = |leader: &Sample| sample.height > leader.height;
        if let Some(place) = self.leaders.iter().position(is_beaten) {
            self.leaders[place..].rotate_right(1);
            self.leaders[place] = sample;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The highest of the points that are tried, and how many those are.
    fn top(low: f64, high: f64, function: fn(f64) -> f64) -> (f64, usize) {
        let mut tried = Vec::new();
        let noted = |at| {
            tried.push(at);
            Ok(function(at))
        };
        climb(Interval { low, high }, noted).unwrap();

        assert!(tried.iter().all(|at| (low..=high).contains(at)));
        let by_height = |a: &&f64, b: &&f64| function(**a).total_cmp(&function(**b));
        (*tried.iter().max_by(by_height).unwrap(), tried.len())
    }

    #[test]
    fn a_smooth_peak_takes_few_samples() {
        let binomial = |p: f64| 6.0 * libm::log(p) + 994.0 * libm::log1p(-p);
        for (low, high) in [(0.001, 0.02), (0.0, 1.0), (1e-9, 0.5)] {
            let (at, samples) = top(low, high, binomial);
            assert!((at / 0.006 - 1.0).abs() < 1e-6, "{at}");
            assert!(samples <= 40, "{samples}");
        }
    }

    #[test]
    fn a_corner_an_end_and_the_higher_of_two_peaks_are_found() {
        assert!((top(-5.0, 5.0, |x| -(x + 1.3).abs()).0 + 1.3).abs() < 1e-6);
        assert_eq!(top(2.0, 3.0, |x| x).0, 3.0);
        assert_eq!(top(0.0, 3.0, |x| -x * x - x).0, 0.0);
        assert!((top(0.0, 10.0, |x| x * libm::sin(x)).0 - 7.978_665_7).abs() < 1e-5);
    }
}
