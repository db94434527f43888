//! The axes of a chart, marked at round steps.

use std::ops::RangeInclusive;

use crate::base::number::format;
use crate::base::text;
use crate::output::report::{Chart, Plot, Series, round_step};

/// The most steps that an axis is divided into, before its ends are rounded outwards.
const STEPS: f64 = 7.0;
/// How much higher an axis of heights is than the tallest, to leave room for its label.
const HEADROOM: f64 = 1.04;

#[derive(Clone, Copy)]
pub struct Axis {
    step: f64,
    /// Its ends, in steps from zero.
    first: f64,
    last: f64,
    scale: Scale,
}

/// What an axis measures.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scale {
    Chances,
    WholeNumbers,
    Numbers,
}

impl Axis {
    /// From 0 to 100%.
    pub fn of_all_chances() -> Axis {
        Axis::covering(0.0..=1.0, Scale::Chances)
    }

    /// The upright axis of a chart with these heights. It has zero on it.
    pub fn of_heights(chart: &Chart, heights: impl Iterator<Item = f64> + Clone) -> Axis {
        let extent = extent(heights.clone().chain([0.0]));
        let mut top = (extent.end() * HEADROOM).min(f64::MAX);
        let mut scale = Scale::of(heights);
        if chart.in_percent {
            top = top.min(extent.end().max(1.0));
            scale = Scale::Chances;
        }
        Axis::covering(*extent.start()..=top, scale)
    }

    /// The level axis and the upright one of a chart's curves.
    pub fn of_curves(chart: &Chart, curves: &[Series]) -> [Axis; 2] {
        let points = curves.iter().flat_map(Series::finite_points);
        let places = points.clone().map(|(x, _)| x);
        let scale = match chart.plot {
            Plot::CurvesOverChance(_) => Scale::Chances,
            _ => Scale::of(places.clone()),
        };
        [
            Axis::covering(extent(places), scale),
            Axis::of_heights(chart, points.map(|(_, y)| y)),
        ]
    }

    fn covering(range: RangeInclusive<f64>, scale: Scale) -> Axis {
        // Halves, since the whole of a range may be past the largest float.
        let mut half_length = range.end() / 2.0 - range.start() / 2.0;
        if !half_length.is_normal() {
            half_length = 0.5;
        }
        let mut step = round_step(half_length / STEPS * 2.0);
        if scale == Scale::WholeNumbers {
            step = step.max(1.0);
        }

        // An end that is on a mark but for rounding needs no further step.
        let first = (range.start() / step + 1e-9).floor();
        let last = (range.end() / step - 1e-9).ceil().max(first + 1.0);
        Axis {
            step,
            first,
            last,
            scale,
        }
    }

    /// The values that are marked, rising.
    pub fn marks(&self) -> impl Iterator<Item = f64> + use<> {
        let Axis { step, first, .. } = *self;
        let marks =
            (0..=(self.last - first) as u32).map(move |mark| (first + f64::from(mark)) * step);
        marks.filter(|mark| mark.is_finite())
    }

    /// How far along it a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        (value / self.step - self.first) / (self.last - self.first).max(1.0)
    }

    /// A value, short enough to stand beside it.
    pub fn label(&self, value: f64) -> String {
        // Marks that lie close together, far from zero, need more digits to differ.
        let widest = self.first.abs().max(self.last.abs()).max(1.0);
        let digits = (libm::log10(widest) as i32 + 2).max(3);
        let sign = if value < 0.0 { "-" } else { "" };
        let size = value.abs();

        let written = match size {
            _ if self.scale == Scale::Chances => format::rounded(size * 100.0, digits) + "%",
            1e12.. => format!("{size:.*e}", digits as usize - 2),
            1e9.. => format::rounded(size / 1e9, digits) + "G",
            1e6.. => format::rounded(size / 1e6, digits) + "M",
            1e3.. if self.step >= 1.0 => text::grouped(size.round()),
            _ => format::rounded(size, digits),
        };
        format!("{sign}{written}")
    }
}

impl Scale {
    fn of(mut values: impl Iterator<Item = f64>) -> Scale {
        if values.all(|value| value.fract() == 0.0) {
            Scale::WholeNumbers
        } else {
            Scale::Numbers
        }
    }
}

/// From the least of some values to the greatest.
fn extent(values: impl Iterator<Item = f64> + Clone) -> RangeInclusive<f64> {
    let least = values.clone().reduce(f64::min).unwrap_or(0.0);
    let greatest = values.reduce(f64::max).unwrap_or(0.0);
    least..=greatest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis) -> Vec<String> {
        axis.marks().map(|mark| axis.label(mark)).collect()
    }

    #[test]
    fn an_axis_of_chances_ends_at_100_percent() {
        let chart = Chart {
            title: String::new(),
            x_label: String::new(),
            y_label: "chance",
            in_percent: true,
            plot: Plot::Curves(Vec::new()),
        };
        let axis = Axis::of_heights(&chart, [0.2, 1.0].into_iter());
        assert_eq!(labels(axis), ["0%", "20%", "40%", "60%", "80%", "100%"]);
    }

    #[test]
    fn an_axis_may_cross_zero() {
        let axis = Axis::covering(-3.0..=7.0, Scale::WholeNumbers);
        assert_eq!(labels(axis), ["-4", "-2", "0", "2", "4", "6", "8"]);
    }

    #[test]
    fn marks_far_from_zero_still_differ() {
        let axis = Axis::covering(1_000_001.0..=1_000_003.0, Scale::WholeNumbers);
        assert_eq!(labels(axis), ["1.000001M", "1.000002M", "1.000003M"]);
    }
}
