//! A sum of independent draws that drifts away from the level at which drawing stops. Some games
//! then go on for ever, and Chernoff's bound tells when those that are left will.

use super::product::Product;
use crate::base::error::Result;
use crate::base::number::boundary;
use crate::odds::Step;
use crate::randomizer::Shape;

/// With `M` the mean of `exp(rate * step)`, the sum of `n` draws reaches the level with a chance of
/// at most `M^n / exp(rate * level)`.
#[derive(Clone, Copy)]
pub struct Escape {
    /// The least `M`, which is below 1.
    decay: f64,
    /// `rate * level`.
    log_distance: f64,
}

impl Escape {
    /// That of a product whose games have started, if it is such a sum.
    pub fn of(product: &mut Product) -> Result<Option<Escape>> {
        let drawing = product.drawing;
        let is_plain = matches!(drawing.rule.shape(), Shape::Independent(_))
            && drawing.step() == Step::Draw
            && drawing.given.is_none();
        let Some((steps, level)) = product.machine.stopping_level().filter(|_| is_plain) else {
            return Ok(None);
        };

        let row = product.row(0)?;
        let draws = || {
            row.edges
                .iter()
                .map(|edge| (steps[edge.class.index()], edge.chance))
        };
        let tilted =
            |rate: f64| draws().map(move |(step, chance)| (step, chance * libm::exp(rate * step)));
        let rises = |rate: f64| {
            tilted(rate)
                .map(|(step, weight)| step * weight)
                .sum::<f64>()
                >= 0.0
        };

        let rate = boundary(0.0, 100.0, rises);
        let decay = tilted(rate).map(|(_, weight)| weight).sum();
        let log_distance = rate * level;
        Ok((decay < 1.0 - 1e-9).then_some(Escape {
            decay,
            log_distance,
        }))
    }

    /// A bound on the chance that a game stops after more than so many draws.
    pub fn stops_after(self, draws: usize) -> f64 {
        libm::exp(draws as f64 * libm::log(self.decay) - self.log_distance) / (1.0 - self.decay)
    }
}
