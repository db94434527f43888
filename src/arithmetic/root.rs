//! Finding where a costly function, which is taken to move one way, reaches a target.

use std::cmp::Ordering;

use super::Real;
use crate::base::error::Result;
use crate::base::number::{Number, Precision};

/// Half the width of the last bracket. For a value below 1 it is relative.
const TOLERANCE: f64 = 2e-11;
/// The share of an answer that floating point may have got wrong.
const NOISE: f64 = 1e-9;
/// A gap of this share of the answers' whole span, across the last bracket, is a jump.
const JUMP: f64 = 1e-6;

/// The most whole numbers that are tried one by one, where the answer does not move one way.
const MOST_SCANNED: u64 = 1_000;

/// The function's answer at one value.
#[derive(Clone)]
pub struct Trial {
    pub at: Real,
    pub answer: Number,
    /// The answer less the target.
    excess: Real,
}

pub enum RootFinding {
    /// The target is not between the answers at these two ends.
    OutOfReach([Trial; 2]),
    Found(Root),
}

pub struct Root {
    pub trial: Trial,
    /// The trial on the target's other side, if the answer jumps over the target between the two.
    pub across_jump: Option<Trial>,
    /// Two trials between which the answer moves the wrong way, if any were seen, and an
    /// earlier root has not been ruled out.
    pub reversal: Option<[Trial; 2]>,
    /// The worst among the answers that led to it.
    pub precision: Precision,
}

/// A search, with every trial that it has made.
pub struct RootFinder<F> {
    function: F,
    target: Real,
    trials: Vec<Trial>,
}

impl<F: FnMut(&Real) -> Result<Number>> RootFinder<F> {
    pub fn new(function: F, target: Real) -> RootFinder<F> {
        RootFinder {
            function,
            target,
            trials: Vec::new(),
        }
    }

    /// The first whole number, on the way from `from` to `to`, at which the target is reached.
    pub fn whole(mut self, from: i64, to: i64) -> Result<RootFinding> {
        let ends = [self.try_at(from.into())?, self.try_at(to.into())?];
        let starting_side = ends[0].side();
        if starting_side.is_eq() {
            return Ok(self.found(ends[0].clone(), None));
        }
        if ends[1].side() == starting_side {
            return Ok(self.at_an_end(ends));
        }

        let after = |steps: u64| {
            if from < to {
                from.wrapping_add_unsigned(steps)
            } else {
                from.wrapping_sub_unsigned(steps)
            }
        };

        // The target is not reached after `short` steps, and is after `enough`.
        let [_, mut reached] = ends;
        let mut short = 0;
        let mut enough = from.abs_diff(to);
        while enough - short > 1 {
            let steps = between(short, enough);
            let trial = self.try_at(after(steps).into())?;
            if trial.side() == starting_side {
                short = steps;
            } else {
                enough = steps;
                reached = trial;
            }
        }
        if enough > MOST_SCANNED || self.reversal().is_none() {
            return Ok(self.found(reached, None));
        }

        for steps in 1..enough {
            let trial = self.try_at(after(steps).into())?;
            if trial.side() != starting_side {
                reached = trial;
                break;
            }
        }
        Ok(RootFinding::Found(Root {
            reversal: None,
            ..self.root(reached, None)
        }))
    }

    /// Chandrupatla's method: inverse quadratic interpolation where the last three trials make
    /// it safe, and else bisection. The target is always between `newest` and `opposite`.
    pub fn real(mut self, from: f64, to: f64) -> Result<RootFinding> {
        let ends = [self.try_float(from)?, self.try_float(to)?];
        if ends[0].side() != ends[1].side().reverse() || ends[0].side().is_eq() {
            return Ok(self.at_an_end(ends));
        }

        let span = (ends[0].point().1 - ends[1].point().1).abs();
        let least_scale = (to - from).abs().min(1.0) * TOLERANCE;
        let [mut newest, mut opposite] = ends;
        let mut share = 0.5;
        loop {
            let near = newest.at.to_f64();
            let far = opposite.at.to_f64();
            let least_share =
                tolerance(near.abs().min(far.abs()).max(least_scale)) / (far - near).abs();
            if least_share >= 0.5 {
                break;
            }

            let share_within = f64::clamp(share, least_share, 1.0 - least_share);
            let trial = self.try_float(short_decimal_between(near, far, share_within))?;
            if trial.is_as_near_as_can_be_told() {
                return Ok(self.found(trial, None));
            }

            if trial.side() != newest.side() {
                std::mem::swap(&mut newest, &mut opposite);
            }
            let dropped = std::mem::replace(&mut newest, trial);
            share = interpolated([&newest, &opposite, &dropped].map(Trial::point)).unwrap_or(0.5);
        }

        let mut bracket = [newest, opposite];
        bracket.sort_by(|a, b| a.distance().total_cmp(&b.distance()));
        let [nearer, further] = bracket;
        let is_jump = nearer.distance() > span * JUMP;
        Ok(self.found(nearer, is_jump.then_some(further)))
    }

    /// A float is numeric, so that no exact work is spent on an answer that is only a guide.
    fn try_float(&mut self, at: f64) -> Result<Trial> {
        self.try_at(Real::inexact(at, Precision::Numeric)?)
    }

    fn try_at(&mut self, at: Real) -> Result<Trial> {
        let answer = (self.function)(&at)?;
        let excess = Real::from_number(&answer)?.minus(&self.target)?;

        let trial = Trial { at, answer, excess };
        self.trials.push(trial.clone());
        Ok(trial)
    }

    /// With no target strictly between the ends, it can only be at one of them.
    fn at_an_end(self, ends: [Trial; 2]) -> RootFinding {
        let is_on_target = |end: &&Trial| end.side().is_eq() || end.distance() < end.rounding();
        match ends.iter().find(is_on_target) {
            Some(end) => self.found(end.clone(), None),
            None => RootFinding::OutOfReach(ends),
        }
    }

    fn found(self, trial: Trial, across_jump: Option<Trial>) -> RootFinding {
        RootFinding::Found(self.root(trial, across_jump))
    }

    fn root(mut self, trial: Trial, across_jump: Option<Trial>) -> Root {
        let precisions = self.trials.iter().map(|trial| trial.excess.precision());
        let precision = precisions.max().unwrap_or_default();
        Root {
            trial,
            across_jump,
            reversal: self.reversal(),
            precision,
        }
    }

    fn reversal(&mut self) -> Option<[Trial; 2]> {
        self.trials.sort_by(|left, right| left.at.cmp(&right.at));
        reversal(&self.trials)
    }
}

impl Trial {
    /// How the answer compares with the target.
    fn side(&self) -> Ordering {
        self.excess.sign()
    }

    fn distance(&self) -> f64 {
        self.excess.to_f64().abs()
    }

    fn point(&self) -> (f64, f64) {
        (self.at.to_f64(), self.excess.to_f64())
    }

    /// What the last few bits of a float answer are worth.
    fn rounding(&self) -> f64 {
        match self.answer {
            Number::Exact(_) => 0.0,
            _ => self.answer.value().abs() * 64.0 * f64::EPSILON,
        }
    }

    /// How far the answer may be from the truth.
    fn uncertainty(&self) -> f64 {
        match self.answer {
            Number::Exact(_) => 0.0,
            Number::Numeric(value) => value.abs() * NOISE,
            Number::Simulated { margin, .. } => margin,
            Number::FromSimulated(_) => f64::INFINITY,
        }
    }

    /// Within a small part of a simulated answer's margin, more trials would only chase noise.
    fn is_as_near_as_can_be_told(&self) -> bool {
        match self.answer {
            Number::Simulated { margin, .. } => self.distance() <= margin / 4.0,
            _ => self.side().is_eq(),
        }
    }
}

/// A count strictly between two. Large values tend to cost more, so while the two are of unlike
/// sizes it is their geometric mean.
fn between(low: u64, high: u64) -> u64 {
    if high / 16 > low {
        (u128::from(low + 1) * u128::from(high)).isqrt() as u64
    } else {
        low.midpoint(high)
    }
}

/// How near to a value of this size is near enough, and can still be told apart in floats.
fn tolerance(size: f64) -> f64 {
    (TOLERANCE * size.min(1.0))
        .max(2.0 * f64::EPSILON * size)
        .max(f64::MIN_POSITIVE)
}

/// A number with few digits, at about this share of the way from `near` to `far`. A short one keeps
/// the fractions small in whatever is worked out from it.
fn short_decimal_between(near: f64, far: f64, share: f64) -> f64 {
    let ideal = near + share * (far - near);
    let slack = (ideal - near).abs().min((far - ideal).abs()) / 1000.0;

    let mut rounded = (0..16).filter_map(|places| format!("{ideal:.places$e}").parse::<f64>().ok());
    rounded
        .find(|short| (short - ideal).abs() <= slack)
        .unwrap_or(ideal)
}

/// The share of the way from a to b at which the parabola through three points is zero, if that
/// parabola moves one way over the bracket.
fn interpolated([(a, fa), (b, fb), (c, fc)]: [(f64, f64); 3]) -> Option<f64> {
    let xi = (a - b) / (c - b);
    let phi = (fa - fb) / (fc - fb);
    let is_safe = phi * phi < xi && (1.0 - phi) * (1.0 - phi) < 1.0 - xi;

    let share =
        fa / (fb - fa) * fc / (fb - fc) + (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb);
    (is_safe && share.is_finite()).then_some(share)
}

/// Two neighbours, among trials in order, that move against the way from the first to the last.
fn reversal(trials: &[Trial]) -> Option<[Trial; 2]> {
    let direction = trials.last()?.excess.compare(&trials.first()?.excess);
    let is_reversed = |[before, after]: &&[Trial; 2]| {
        let change = (after.answer.value() - before.answer.value()).abs();
        after.excess.compare(&before.excess) != direction
            && change > before.uncertainty() + after.uncertainty()
    };
    trials.array_windows().find(is_reversed).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The root, and the number of trials.
    fn solve(function: fn(f64) -> f64, from: f64, to: f64, target: f64) -> (Root, usize) {
        let mut trials = 0;
        let counted = |at: &Real| {
            trials += 1;
            Ok(Number::Numeric(function(at.to_f64())))
        };
        let target = Real::inexact(target, Precision::Numeric).unwrap();
        match RootFinder::new(counted, target).real(from, to).unwrap() {
            RootFinding::Found(root) => (root, trials),
            RootFinding::OutOfReach(_) => panic!("the target is out of reach"),
        }
    }

    #[test]
    fn a_smooth_function_takes_few_trials() {
        let (root, trials) = solve(|p| 1.0 - libm::pow(1.0 - p, 50.0), 0.001, 0.5, 0.9);

        let truth = 1.0 - libm::pow(0.1, 1.0 / 50.0);
        assert!((root.trial.at.to_f64() - truth).abs() < 1e-11);
        assert!(trials <= 14, "{trials}");
    }

    #[test]
    fn a_tiny_root_is_right_in_proportion() {
        let (root, _) = solve(|p| -libm::expm1(-p * 1e12), 0.0, 1.0, 0.5);
        assert!((root.trial.at.to_f64() * 1e12 / std::f64::consts::LN_2 - 1.0).abs() < 1e-9);
    }

    #[test]
    fn a_root_at_zero_is_found() {
        let (root, trials) = solve(|x| x * x * x, -1.0, 3.3, 0.0);
        assert!(root.trial.at.to_f64().abs() < 1e-10);
        assert!(trials < 100, "{trials}");
    }

    #[test]
    fn a_jump_is_noticed() {
        let (root, _) = solve(f64::floor, 0.0, 10.0, 2.5);
        assert!((root.trial.at.to_f64() - 3.0).abs() < 1e-9);
        assert!(root.across_jump.is_some());
    }

    #[test]
    fn the_first_whole_number_is_that_of_a_plain_scan() {
        let steps = |n: i64| n / 3;
        for (from, to) in [(0, 200), (200, 0), (7, 8)] {
            let way: Vec<i64> = if from < to {
                (from..=to).collect()
            } else {
                (to..=from).rev().collect()
            };
            for target in way.iter().map(|&n| steps(n)) {
                let function = |at: &Real| Ok(Number::Exact(steps(at.to_i64().unwrap()).into()));
                let finding = RootFinder::new(function, target.into())
                    .whole(from, to)
                    .unwrap();

                let RootFinding::Found(root) = finding else {
                    panic!("{target} is out of reach")
                };
                assert_eq!(
                    root.trial.at.to_i64(),
                    way.iter().copied().find(|&n| steps(n) == target)
                );
            }
        }
    }
}
