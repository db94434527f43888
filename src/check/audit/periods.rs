//! Finds what repeats with a fixed period: a game whose generator is reseeded, or an item whose
//! pity counter is not reset by a lucky draw.

use itertools::Itertools;

use super::findings::{Diagnosis, FairnessTest, Finding, bonferroni};
use crate::base::names::Item;

/// Once its period is fixed, the rest of a repeating game has to go one particular way. The p-value
/// is the chance of that, times the number of periods that there could have been.
///
/// `log_chance_from` gives the log of the chance of the pieces from an index on, or a bound on it.
pub fn test_cycle(opening: &[Item], log_chance_from: impl FnOnce(usize) -> f64) -> Finding {
    let period = shortest_period(opening);
    let repeated = &opening[period..];

    let diagnosis = match *repeated {
        [item, ..] if repeated.iter().all(|&piece| piece == item) => {
            let run = opening.iter().rev().take_while(|&&piece| piece == item);
            let length = run.count();
            Diagnosis::Run { item, length }
        }
        _ => Diagnosis::Cycle { period },
    };
    let p = bonferroni(libm::exp(log_chance_from(period)), opening.len());
    Finding::new(FairnessTest::Cycles, p, diagnosis)
}

/// The length, less that of the longest start that is also an end. This is the failure function of
/// Knuth, Morris and Pratt.
fn shortest_period(pieces: &[Item]) -> usize {
    let mut borders = vec![0u32; pieces.len()];
    for end in 1..pieces.len() {
        let mut border = borders[end - 1] as usize;
        while border > 0 && pieces[border] != pieces[end] {
            border = borders[border - 1] as usize;
        }
        borders[end] = border as u32 + u32::from(pieces[border] == pieces[end]);
    }
    pieces.len() - borders.last().map_or(0, |&border| border as usize)
}

const LONGEST_PERIOD: usize = 2_000;
/// A beat must fit into the opening this many times.
const FEWEST_BEATS: usize = 4;

/// A beat is an item, a period and a first draw. The chance that it is kept all through is at most
/// the product of the chances that its pieces had, and the p-value allows for every beat that there
/// could have been. `chance_at` gives the chance that the piece at an index had.
///
/// There is no test of an opening that is too short for any beat.
pub fn test_beat(
    opening: &[Item],
    items: usize,
    chance_at: impl Fn(usize) -> f64,
) -> Option<Finding> {
    let longest = LONGEST_PERIOD.min(opening.len() / FEWEST_BEATS);
    let beats = items.saturating_mul(longest * (longest + 1) / 2);
    let mut least_likely = (0, opening.len());
    let mut least_log = 0.0;
    for (first, period) in kept_beats(opening, longest) {
        let indices = (first..opening.len()).step_by(period);
        let log_chance: f64 = indices.map(|index| libm::log(chance_at(index))).sum();

        if log_chance < least_log {
            least_log = log_chance;
            least_likely = (first, period);
        }
    }

    let (first, period) = least_likely;
    let diagnosis = Diagnosis::Beat {
        item: *opening.get(first)?,
        first: first + 1,
        period,
    };
    let p = bonferroni(libm::exp(least_log), beats);
    (longest >= 2).then_some(Finding::new(FairnessTest::Beat, p, diagnosis))
}

/// For each draw that begins one, the index and the shortest period of a beat that is kept.
fn kept_beats(opening: &[Item], longest: usize) -> Vec<(usize, usize)> {
    let start = &opening[..2 * longest];
    let mut indices = start.iter().copied().zip(0usize..).into_group_map();

    // An item that makes up most of the draws keeps many beats, and they mean nothing.
    indices.retain(|_, found| 2 * found.len() <= start.len());
    let mut beats = Vec::new();
    for found in indices.values() {
        for (number, &first) in found.iter().enumerate() {
            let is_kept = |&period: &usize| {
                let mut pieces = opening[first + 2 * period..].iter().step_by(period);
                pieces.all(|&piece| piece == opening[first])
            };
            let later = &found[number..];
            let far_enough = &later[later.partition_point(|&second| second - first <= first)..];
            let periods = far_enough.iter().map(|second| second - first);

            let mut periods = periods.take_while(|&period| period <= longest);
            beats.extend(periods.find(is_kept).map(|period| (first, period)));
        }
    }
    beats.sort_unstable();
    beats
}
