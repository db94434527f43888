//! Interval arithmetic, for bounds on the numbers that a rule may work out.

use crate::arithmetic::{Operator, Real};

/// The numbers from `low` to `high`, either of which may be infinite.
#[derive(Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
    /// Whether it is only the whole ones among them.
    pub is_whole: bool,
}

impl Interval {
    pub const ANY: Interval = Interval {
        low: f64::NEG_INFINITY,
        high: f64::INFINITY,
        is_whole: false,
    };

    pub const fn wholes(low: f64, high: f64) -> Interval {
        Interval {
            low,
            high,
            is_whole: true,
        }
    }

    pub fn of(number: &Real) -> Interval {
        let value = number.to_f64();
        Interval {
            low: value.min(f64::MAX),
            high: value.max(f64::MIN),
            is_whole: number.to_i64().is_some(),
        }
    }

    /// Its numbers, if they are whole and at most `most`.
    pub fn listed(self, most: usize) -> Option<impl Iterator<Item = Real>> {
        /// Beyond this, a float cannot tell whole numbers apart.
        const EXACT: f64 = (1u64 << 53) as f64;

        let is_exact = self.low > -EXACT && self.high < EXACT;
        let is_listable = self.is_whole && is_exact && self.high - self.low < most as f64;
        is_listable.then(|| (self.low as i64..=self.high as i64).map(Real::whole))
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Interval) -> Interval {
        self.with_ends(other, self.low.min(other.low), self.high.max(other.high))
    }

    /// This interval, with no end on each side where it goes beyond the `earlier` one.
    pub fn widened_from(mut self, earlier: Interval) -> Interval {
        if self.low < earlier.low {
            self.low = f64::NEG_INFINITY;
        }
        if self.high > earlier.high {
            self.high = f64::INFINITY;
        }
        self
    }

    pub fn min(self, other: Interval) -> Interval {
        self.with_ends(other, self.low.min(other.low), self.high.min(other.high))
    }

    pub fn max(self, other: Interval) -> Interval {
        self.with_ends(other, self.low.max(other.low), self.high.max(other.high))
    }

    pub fn negated(self) -> Interval {
        self.with_ends(self, -self.high, -self.low)
    }

    pub fn abs(self) -> Interval {
        let nearest = self.low.max(-self.high).max(0.0);
        self.with_ends(self, nearest, self.high.max(-self.low))
    }

    /// Whatever its numbers may be rounded to.
    pub fn rounded(self) -> Interval {
        Interval::wholes(self.low.floor(), self.high.ceil())
    }

    /// The results of an operator. For `..`, they are the entries of the list.
    pub fn apply(self, operator: Operator, other: Interval) -> Interval {
        match operator {
            Operator::Range => Interval::wholes(self.low.floor(), other.high.max(self.low).ceil()),
            Operator::Add => self.with_ends(other, self.low + other.low, self.high + other.high),
            Operator::Subtract => self.apply(Operator::Add, other.negated()),
            Operator::Multiply => self.corners(other, |left, right| left * right),
            Operator::Divide if other.low > 0.0 || other.high < 0.0 => Interval {
                is_whole: false,
                ..self.corners(other, |left, right| left / right)
            },
            Operator::Modulo if other.low >= 0.0 => {
                let step = f64::from(self.is_whole && other.is_whole);
                self.with_ends(other, 0.0, (other.high - step).max(0.0))
            }
            Operator::Power if self.low >= 0.0 && other.low >= 0.0 => {
                self.corners(other, libm::pow)
            }
            Operator::Divide | Operator::Modulo | Operator::Power => Interval::ANY,
        }
    }

    /// The results of a function whose extremes lie at the ends of the two intervals.
    fn corners(self, other: Interval, function: impl Fn(f64, f64) -> f64) -> Interval {
        let corners = [
            function(self.low, other.low),
            function(self.low, other.high),
            function(self.high, other.low),
            function(self.high, other.high),
        ];
        // An infinite end is never reached, so where it meets zero or itself, the limit is zero.
        let corners = corners.map(|corner| if corner.is_nan() { 0.0 } else { corner });
        let low = corners.into_iter().fold(f64::MAX, f64::min);
        let high = corners.into_iter().fold(f64::MIN, f64::max);
        self.with_ends(other, low, high)
    }

    /// An interval that is whole if both of these are.
    fn with_ends(self, other: Interval, low: f64, high: f64) -> Interval {
        Interval {
            low: low.min(f64::MAX),
            high: high.max(f64::MIN),
            is_whole: self.is_whole && other.is_whole,
        }
    }
}
