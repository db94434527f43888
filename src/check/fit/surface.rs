//! A log-likelihood over some unknowns: its peak, and the profile of each unknown.

use rustc_hash::FxHashMap;

use super::peak::{Interval, climb};
use crate::arithmetic::root::{RootFinder, RootFinding};
use crate::arithmetic::{Datum, Phrase, Real};
use crate::base::error::Result;
use crate::base::number::{Number, Precision};

/// A normal variable lies within this many standard deviations 95 times in 100.
const Z_95: f64 = 1.959_963_984_540_054;
/// The score of a value that is impossible, or as good as that.
const WORST_SCORE: f64 = 10.0;
/// About how many values of a range are tried, for its peak and the two ends of its interval.
const TRIALS_IN_A_RANGE: u64 = 45;

/// A value of one unknown.
pub type Setting = Datum<Phrase>;

/// Some of an unknown's values.
#[derive(Clone, PartialEq)]
pub enum Domain {
    Between(Interval),
    /// There is at least one.
    Among(Vec<Setting>),
}

impl Domain {
    /// A value that is far from its ends.
    pub fn middle(&self) -> Result<Setting> {
        match self {
            Domain::Between(range) => number(range.low.midpoint(range.high)),
            Domain::Among(values) => Ok(values[values.len() / 2].clone()),
        }
    }

    /// About how many of its values a search tries.
    pub(super) fn trials(&self) -> u64 {
        match self {
            Domain::Between(_) => TRIALS_IN_A_RANGE,
            Domain::Among(values) => values.len() as u64,
        }
    }
}

/// A value for each unknown, and the log-likelihood there.
#[derive(Clone)]
pub(super) struct Point {
    pub settings: Vec<Setting>,
    pub height: f64,
}

pub(super) struct Surface<'a, F> {
    domains: &'a [&'a Domain],
    log_likelihood: F,
    known: FxHashMap<Vec<Setting>, f64>,
}

impl<'a, F: FnMut(&[Setting]) -> Result<f64>> Surface<'a, F> {
    pub fn new(domains: &'a [&'a Domain], log_likelihood: F) -> Self {
        Surface {
            domains,
            log_likelihood,
            known: FxHashMap::default(),
        }
    }

    pub fn peak(&mut self) -> Result<Point> {
        let start = self.domains.iter().map(|domain| domain.middle());
        // With a list outermost, the profile of each of its values is found on the way.
        let mut unknowns: Vec<usize> = (0..self.domains.len()).collect();
        unknowns.sort_by_key(|&unknown| matches!(self.domains[unknown], Domain::Between(_)));
        self.highest(start.collect::<Result<_>>()?, &unknowns)
    }

    /// The values of an unknown that a likelihood-ratio test at 5% does not reject. For a range,
    /// that is everything from the least of them to the greatest.
    pub fn plausible(&mut self, peak: &Point, unknown: usize) -> Result<Domain> {
        let domains = self.domains;
        match domains[unknown] {
            Domain::Among(values) => {
                let mut kept = Vec::new();
                for value in values {
                    if self.score(peak, unknown, value.clone())? <= Z_95 {
                        kept.push(value.clone());
                    }
                }
                Ok(Domain::Among(kept))
            }
            Domain::Between(range) => {
                let best = peak.settings[unknown].as_number();
                let best = best.map_or(range.low, |best| best.to_f64());
                let (below, mut above): (Vec<_>, Vec<_>) =
                    range.grid().into_iter().partition(|&at| at < best);
                above.reverse();
                Ok(Domain::Between(Interval {
                    low: self.edge(peak, unknown, &below, best)?,
                    high: self.edge(peak, unknown, &above, best)?,
                }))
            }
        }
    }

    /// The first plausible value on the way, by some stops, from the end of a range to `best`.
    fn edge(&mut self, peak: &Point, unknown: usize, stops: &[f64], best: f64) -> Result<f64> {
        let mut outside = None;
        let mut inside = best;
        for &stop in stops {
            if self.score(peak, unknown, number(stop)?)? <= Z_95 {
                inside = stop;
                break;
            }
            outside = Some(stop);
        }
        let Some(outside) = outside else {
            return Ok(inside);
        };

        let mut score = |at: &Real| self.score(peak, unknown, at.clone().into());
        let target = Real::inexact(Z_95, Precision::Numeric)?;
        let finder = RootFinder::new(|at: &Real| score(at).map(Number::Numeric), target);
        Ok(match finder.real(outside, inside)? {
            RootFinding::Found(root) => root.trial.at.to_f64(),
            RootFinding::OutOfReach(_) => outside,
        })
    }

    /// The root of the profile's deviance. It is about the value's distance from the peak, in
    /// standard errors, and so is nearly a straight line on each side.
    fn score(&mut self, peak: &Point, unknown: usize, value: Setting) -> Result<f64> {
        if value == peak.settings[unknown] {
            return Ok(0.0);
        }
        let mut settings = peak.settings.clone();
        settings[unknown] = value;
        let others: Vec<usize> = (0..settings.len()).filter(|&it| it != unknown).collect();

        let shortfall = peak.height - self.highest(settings, &others)?.height;
        Ok(libm::sqrt(2.0 * shortfall.max(0.0)).min(WORST_SCORE))
    }

    /// The highest point that differs from `settings` only in the `free` unknowns. Of equals, it is
    /// the first that is tried.
    fn highest(&mut self, mut settings: Vec<Setting>, free: &[usize]) -> Result<Point> {
        let Some((&unknown, others)) = free.split_first() else {
            return self.point(settings);
        };

        let domain = self.domains[unknown];
        let mut best = Point {
            settings: settings.clone(),
            height: f64::NEG_INFINITY,
        };
        let mut profile = |value: Setting| {
            settings[unknown] = value;
            let point = self.highest(settings.clone(), others)?;
            let height = point.height;
            if height > best.height {
                best = point;
            }
            Ok(height)
        };

        match domain {
            Domain::Between(range) => climb(*range, |at| profile(number(at)?))?,
            Domain::Among(values) => {
                for value in values {
                    profile(value.clone())?;
                }
            }
        }
        Ok(best)
    }

    fn point(&mut self, settings: Vec<Setting>) -> Result<Point> {
        let height = match self.known.get(&settings) {
            Some(&height) => height,
            None => (self.log_likelihood)(&settings)?,
        };
        self.known.insert(settings.clone(), height);
        Ok(Point { settings, height })
    }
}

fn number(value: f64) -> Result<Setting> {
    Real::inexact(value, Precision::Numeric).map(Datum::Number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn float(setting: &Setting) -> f64 {
        setting.as_number().unwrap().to_f64()
    }

    /// Two normal estimates, 1 and 2, with standard errors of 1 and a correlation of 0.8.
    fn correlated(settings: &[Setting]) -> Result<f64> {
        let [x, y] = [float(&settings[0]) - 1.0, float(&settings[1]) - 2.0];
        Ok(-(x * x - 1.6 * x * y + y * y) / (2.0 * 0.36))
    }

    const WIDE: Domain = Domain::Between(Interval {
        low: -7.0,
        high: 10.0,
    });

    #[test]
    fn an_interval_allows_for_the_other_unknown() {
        let mut surface = Surface::new(&[&WIDE, &WIDE], correlated);
        let peak = surface.peak().unwrap();

        for (unknown, centre) in [(0, 1.0), (1, 2.0)] {
            let Domain::Between(found) = surface.plausible(&peak, unknown).unwrap() else {
                panic!("a range gives a range");
            };
            assert!((float(&peak.settings[unknown]) - centre).abs() < 1e-6);
            assert!((found.low - (centre - 1.959_964)).abs() < 1e-6);
            assert!((found.high - (centre + 1.959_964)).abs() < 1e-6);
        }
    }

    #[test]
    fn a_list_keeps_the_values_within_two_standard_errors() {
        let list = Domain::Among((-3..=7).map(|it| Real::whole(it).into()).collect());
        let domains = [&WIDE, &list];
        let mut surface = Surface::new(&domains, correlated);
        let peak = surface.peak().unwrap();

        let Domain::Among(found) = surface.plausible(&peak, 1).unwrap() else {
            panic!("a list gives a list");
        };
        assert_eq!(found.iter().map(float).collect::<Vec<_>>(), [1.0, 2.0, 3.0]);
    }
}
