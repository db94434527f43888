//! A mean and a variance in floats, and whether the games that were left out could change them.
//!
//! What a rare game adds is its chance times its value. So a figure is trusted only if the furthest
//! values that were seen add clearly less than the next furthest, and so little that, at the same rate,
//! all further ones could not matter; and only if the quantity's formula allows no surprise.

use super::calculation::finite;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::odds::HeavyTail;

/// The part of a figure that the games left out may add.
const TOLERANCE: f64 = 1e-10;
/// The furthest values have this many times the chance that was left out, and so on inwards.
const BAND: f64 = 1e3;

/// Less than this may be added to any figure, even 0.
const UNNOTICED: f64 = 1e-100;

/// The games that are too rare to follow.
#[derive(Clone, Copy, Default)]
pub struct LeftOut {
    pub chance: f64,
    /// Bounds on what they add to the mean of the values' sizes, and to that of their squares.
    pub added: [f64; 2],
}

impl LeftOut {
    /// Games whose values are known to go on as those that were seen.
    pub fn of(chance: f64) -> LeftOut {
        LeftOut {
            chance,
            ..LeftOut::default()
        }
    }

    /// The same, among games that have this chance in all.
    pub fn among(self, all: f64) -> LeftOut {
        LeftOut {
            chance: self.chance / all,
            added: self.added.map(|added| added / all),
        }
    }
}

pub struct Moments {
    pub mean: Option<Number>,
    pub variance: Option<Number>,
    pub heavy_tail: Option<HeavyTail>,
}

impl Moments {
    pub fn both(mean: Number, variance: Number) -> Moments {
        Moments {
            mean: Some(mean),
            variance: Some(variance),
            heavy_tail: None,
        }
    }

    /// Those of some values, which may leave out others whose chance is tiny.
    pub fn of(values: &[f64], chances: &[f64], left_out: Option<LeftOut>) -> Result<Moments> {
        let weighted = || values.iter().copied().zip(chances.iter().copied());
        let mean: f64 = weighted().map(|(value, chance)| value * chance).sum();
        // Summed about the mean, nothing cancels.
        let squares = || weighted().map(|(value, chance)| ((value - mean).powi(2), chance));
        let variance: f64 = squares().map(|(square, chance)| square * chance).sum();
        let Some(LeftOut { chance, added }) = left_out else {
            return Ok(Moments::both(finite(mean)?, finite(variance)?));
        };

        let sizes = weighted().map(|(value, chance)| (value.abs(), chance));
        let has_mean = is_settled(sizes.collect(), chance, added[0]);
        let has_variance = has_mean && is_settled(squares().collect(), chance, added[1]);
        Ok(Moments {
            mean: has_mean.then_some(Number::Numeric(mean)),
            variance: has_variance.then_some(Number::Numeric(variance)),
            heavy_tail: (!has_variance).then_some(HeavyTail::Unknown),
        })
    }
}

/// Whether the sum of sizes times chances is known to within [`TOLERANCE`].
fn is_settled(mut terms: Vec<(f64, f64)>, left_out: f64, most_added: f64) -> bool {
    terms.sort_by(|(size, _), (other, _)| other.total_cmp(size));
    let added_by_largest = |mut room: f64| {
        let mut sum = 0.0;
        for &(size, chance) in &terms {
            sum += size * chance.min(room);
            room -= chance.min(room);
        }
        sum
    };

    let total = added_by_largest(1.0);
    let outer = added_by_largest(BAND * left_out);
    let inner = added_by_largest(BAND * BAND * left_out) - outer;
    let beyond = outer * (outer / (inner - outer));
    let is_fading = outer == 0.0 || (outer <= 0.75 * inner && beyond <= TOLERANCE * total);
    total.is_finite() && is_fading && most_added <= UNNOTICED.max(TOLERANCE * total)
}
