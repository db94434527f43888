//! Estimates from trials, with margins that hold 99 times in 100. No margin is zero.

use crate::base::number::Number;

/// A normal variable lies within this many standard deviations 99 times in 100.
const Z: f64 = 2.576;
/// Student's t at 99%, for about [`BATCHES`] batches.
const T: f64 = 2.68;
/// The trials are cut into this many runs, whose scatter gives a margin.
pub const BATCHES: usize = 50;

/// A share of some independent trials, with the margin of Agresti and Coull.
pub fn share(hits: u64, trials: u64) -> Number {
    Number::Simulated {
        value: hits as f64 / trials as f64,
        margin: share_margin(hits, trials),
        trials,
    }
}

fn share_margin(hits: u64, trials: u64) -> f64 {
    let padded = trials as f64 + Z * Z;
    let centre = (hits as f64 + Z * Z / 2.0) / padded;
    Z * libm::sqrt(centre * (1.0 - centre) / padded) + (centre - hits as f64 / trials as f64).abs()
}

/// A share of some trials, in the order played, that may depend on their neighbours.
pub fn share_in_sequence(hits: &[bool]) -> Number {
    let samples: Vec<f64> = hits.iter().map(|&hit| f64::from(hit)).collect();
    let count = hits.iter().filter(|&&hit| hit).count() as u64;
    let trials = hits.len() as u64;
    Number::Simulated {
        value: average(&samples),
        margin: share_margin(count, trials).max(batch_margin(&samples)),
        trials,
    }
}

/// The mean of some samples, in the order played. There is at least one.
///
/// If all are equal, other values may still be there to find. The margin then allows for the share
/// of trials that could have gone unseen, each off by as much as the mean itself, or by 1.
pub fn mean(samples: &[f64]) -> Number {
    let value = average(samples);
    let trials = samples.len() as u64;
    let margin = match batch_margin(samples) {
        scatter if scatter > value.abs() * 1e-12 => scatter,
        _ => value.abs().max(1.0) * share_margin(0, trials),
    };
    Number::Simulated {
        value,
        margin,
        trials,
    }
}

/// A margin from the scatter of batches, which allows for neighbours that are not independent.
fn batch_margin(samples: &[f64]) -> f64 {
    let overall = average(samples);
    let batches = samples.chunks_exact((samples.len() / BATCHES).max(1));
    let square = |batch| (average(batch) - overall).powi(2);
    let squares: Vec<f64> = batches.map(square).collect();
    T * libm::sqrt(average(&squares) / (squares.len() - 1).max(1) as f64)
}

fn average(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}
