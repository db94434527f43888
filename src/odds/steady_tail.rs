//! The tail of a long wait, once it has settled into falling by the same ratio in every cycle of a
//! few steps. The rest of the wait is then known without walking it.

use std::sync::Arc;

use super::rows::sums_from_each;

/// The longest cycle that is looked for.
const LONGEST_CYCLE: usize = 1_000;
/// By what part the chance of ending may differ between like steps of two cycles.
const TOLERANCE: f64 = 1e-10;

#[derive(Clone)]
pub struct SteadyTail {
    /// The steps of a cycle at which a game can end.
    endings: Arc<[Ending]>,
    period: u64,
    /// The logarithm of the share of games that outlast a cycle.
    log_ratio: f64,
}

/// A step, from 0, with the shares of the games that end at it, and at it or before.
#[derive(Clone, Copy)]
pub struct Ending {
    pub step: u64,
    pub share: f64,
    pub so_far: f64,
}

impl SteadyTail {
    /// The tail that follows these chances, if their last quarter is steady. `rest` is the chance
    /// of all later steps.
    pub fn after(chances: &[Option<f64>], rest: f64) -> Option<SteadyTail> {
        let recent = &chances[chances.len() - chances.len() / 4..];
        let floats: Vec<f64> = recent.iter().map(|it| it.unwrap_or(0.0)).collect();
        let left = sums_from_each(&floats, rest);

        let hazard = |step: usize| floats[step] / left[step];
        let repeats_every = |&period: &usize| {
            let last_cycle = (floats.len() - period..floats.len()).rev().cycle();
            let mut pairs = (0..floats.len()).rev().zip(last_cycle);
            pairs
                .all(|(step, like)| (hazard(step) - hazard(like)).abs() <= TOLERANCE * hazard(like))
        };
        let period = (1..=LONGEST_CYCLE.min(floats.len() / 2)).find(repeats_every)?;

        let start = floats.len() - period;
        let mut endings = Vec::new();
        let mut so_far = 0.0;
        for (step, chance) in (0..).zip(&recent[start..]) {
            if let Some(chance) = chance {
                let share = chance / left[start];
                so_far += share;
                endings.push(Ending {
                    step,
                    share,
                    so_far,
                });
            }
        }
        (so_far > 0.0).then(|| SteadyTail {
            endings: endings.into(),
            period: period as u64,
            log_ratio: libm::log1p(-so_far),
        })
    }

    /// The share of its games that outlast so many steps.
    pub fn share_left_after(&self, steps: f64) -> f64 {
        let period = self.period as f64;
        let into_cycle = (steps % period) as u64;
        let passed = self.endings.iter().take_while(|it| it.step < into_cycle);
        let ended = passed.last().map_or(0.0, |ending| ending.so_far);
        libm::exp((steps / period).floor() * self.log_ratio) * (1.0 - ended)
    }

    /// The mean number of steps that its games take.
    pub fn mean(&self) -> f64 {
        let left = (0..self.period).map(|steps| self.share_left_after(steps as f64));
        left.sum::<f64>() / -libm::expm1(self.log_ratio)
    }

    /// One of all the steps at which its games can end, by its place among them.
    pub fn ending(&self, place: usize) -> Ending {
        let cycles = (place / self.endings.len()) as u64;
        let ending = self.endings[place % self.endings.len()];
        let log_left = cycles as f64 * self.log_ratio;
        Ending {
            step: cycles * self.period + ending.step,
            share: libm::exp(log_left) * ending.share,
            so_far: libm::exp(log_left) * ending.so_far - libm::expm1(log_left),
        }
    }
}
