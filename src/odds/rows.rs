//! The shape of a distribution: which values get rows, its quantiles, and its survival function.

use std::ops::Range;
use std::sync::Arc;

use super::steady_tail::SteadyTail;
use crate::arithmetic::Real;
use crate::base::number::Precision;

/// The most values that get a row each.
pub const MOST_ROWS: usize = 1_000_000;
/// An endless tail is listed until this much of the chance is left.
pub const TAIL: f64 = 1e-4;
/// The shares of games that a distribution's points are for.
pub const POINT_PERCENTS: [u8; 3] = [50, 90, 99];
pub const POINT_SHARES: [f64; 3] = [0.5, 0.9, 0.99];
/// From here on, floats may not tell a point from the whole numbers beside it.
const UNSURE_POINT: f64 = 1e8;
/// If there are too many values to list, the rows start once this much chance has gone by.
const HEAD: f64 = 1e-9;

/// The places of the values that get rows.
pub fn listed(chances: &[f64]) -> Range<usize> {
    let spare = chances.len().saturating_sub(MOST_ROWS);
    let first = first_to_reach(chances, HEAD).unwrap_or(0).min(spare);
    first..chances.len().min(first + MOST_ROWS)
}

/// The chances, less those of the last values that have only [`TAIL`] among them.
pub fn without_tail(chances: &[f64]) -> &[f64] {
    let kept = sums_from_each(chances, 0.0).partition_point(|&rest| rest > TAIL);
    &chances[..kept]
}

/// The least values that each of [`POINT_SHARES`] of the games do not exceed.
pub fn points(values: &[&Real], chances: &[f64]) -> [Option<Real>; 3] {
    POINT_SHARES.map(|share| first_to_reach(chances, share).map(|place| values[place].clone()))
}

/// Drops the points for shares that are not below `limit`. A running chance that rises towards it
/// for ever never gets there, though in floats it may seem to.
pub fn drop_limit_points(points: &mut [Option<Real>; 3], limit: f64) {
    for (point, share) in points.iter_mut().zip(POINT_SHARES) {
        if is_reached(share, limit) {
            *point = None;
        }
    }
}

/// A whole number that was found as a float, and is exact if a float can say which it is.
pub fn whole_point(value: f64) -> Option<Real> {
    if value < UNSURE_POINT {
        Some(Real::whole(value as i64))
    } else {
        Real::inexact(value, Precision::Numeric).ok()
    }
}

fn first_to_reach(chances: &[f64], share: f64) -> Option<usize> {
    let mut running = RunningSum::default();
    chances
        .iter()
        .position(|&chance| is_reached(running.add(chance), share))
}

/// An exact tie must not be lost to rounding.
const SLACK: f64 = 1e-12;

/// For any number, the chance of a value at least that high.
#[derive(Clone)]
pub struct Curve(Arc<dyn Fn(f64) -> f64 + Send + Sync>);

impl Curve {
    pub(super) fn new(at_least: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Curve {
        Curve(Arc::new(at_least))
    }

    /// The curve of some values, which rise, with their chances.
    pub(super) fn of_values(values: Vec<f64>, chances: &[f64]) -> Curve {
        let at_least = sums_from_each(chances, 0.0);
        Curve::new(move |bound| at_least[values.partition_point(|&value| value < bound)])
    }

    /// The curve of the whole numbers from `first`. Those past `chances` share `rest`, in the way
    /// that `tail` says if that is known.
    pub(super) fn of_wait(
        first: f64,
        chances: &[f64],
        rest: f64,
        tail: Option<SteadyTail>,
    ) -> Curve {
        let at_least = sums_from_each(chances, rest);
        let listed = chances.len() as f64;
        Curve::new(move |bound| {
            let skipped = (bound.ceil() - first).max(0.0);
            match &tail {
                _ if skipped <= listed => at_least[skipped as usize],
                _ if skipped.is_infinite() => 0.0,
                Some(tail) => rest * tail.share_left_after(skipped - listed),
                None => rest,
            }
        })
    }

    /// The chance of a value that is at least `from` and less than `to`.
    pub fn between(&self, from: f64, to: f64) -> f64 {
        (self.0(from) - self.0(to)).max(0.0)
    }

    /// The least whole number from 0 up that `share` of all games do not exceed, if there is one.
    pub(super) fn whole_point(&self, share: f64) -> Option<f64> {
        let all = self.0(0.0);
        let covers = |value: f64| match all - self.0(value + 1.0) {
            at_most if value < UNSURE_POINT => is_reached(at_most, share),
            at_most => at_most >= share,
        };

        let mut low = -1.0;
        let mut high = 0.0;
        while !covers(high) {
            low = high;
            high = 2.0 * high + 1.0;
            if high > f64::MAX / 4.0 {
                return None;
            }
        }
        loop {
            let middle = f64::floor(low / 2.0 + high / 2.0);
            if middle <= low || middle >= high {
                return Some(high);
            }
            if covers(middle) {
                high = middle;
            } else {
                low = middle;
            }
        }
    }
}

/// Whether a running chance has come to `share`.
pub(super) fn is_reached(running_chance: f64, share: f64) -> bool {
    running_chance >= share - SLACK
}

/// The sum of the chances from each on, and from past the last, with `rest` added.
pub(super) fn sums_from_each(chances: &[f64], rest: f64) -> Vec<f64> {
    let mut sums = vec![rest; chances.len() + 1];
    let mut running = RunningSum::default();
    running.add(rest);
    for (sum, &chance) in sums.iter_mut().zip(chances).rev() {
        *sum = running.add(chance);
    }
    sums
}

/// Kahan's summation, whose error does not grow with the number of terms.
#[derive(Default)]
pub(super) struct RunningSum {
    sum: f64,
    excess: f64,
}

impl RunningSum {
    /// Adds a term, and gives the sum so far.
    pub fn add(&mut self, term: f64) -> f64 {
        let term = term - self.excess;
        let sum = self.sum + term;
        self.excess = (sum - self.sum) - term;
        self.sum = sum;
        sum
    }
}
