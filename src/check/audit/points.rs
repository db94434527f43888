//! Points from 0 to 1 in fixed point, which take fewer steps than floats to add and to put in bins.

use std::ops::{Add, AddAssign};

use crate::base::random::draw;

const FRACTION_BITS: u32 = 55;

/// A point, or a length. There is room to multiply it by a number of bins.
#[derive(Clone, Copy, Default)]
pub struct Point(u64);

impl Point {
    pub const ZERO: Point = Point(0);
    const ONE: Point = Point(1 << FRACTION_BITS);

    #[inline]
    pub fn of(chance: f64) -> Point {
        Point((chance * Point::ONE.0 as f64) as i64 as u64)
    }

    #[inline]
    pub fn float(self) -> f64 {
        self.0 as i64 as f64 / Point::ONE.0 as f64
    }

    /// The part of this length that a random word picks.
    #[inline]
    pub fn part(self, mut random: u64) -> Point {
        Point(draw(&mut random, self.0))
    }

    /// Which of so many equal bins it is in. Chances may add up to a hair over 1.
    #[inline]
    pub fn bin(self, bins: usize) -> usize {
        (((self.0 * bins as u64) >> FRACTION_BITS) as usize).min(bins - 1)
    }
}

impl Add for Point {
    type Output = Point;

    #[inline]
    fn add(self, other: Point) -> Point {
        Point(self.0 + other.0)
    }
}

impl AddAssign for Point {
    #[inline]
    fn add_assign(&mut self, other: Point) {
        self.0 += other.0;
    }
}
