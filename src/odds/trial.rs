//! Questions about one trial. Its results are worked out if they can be, and else sampled.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_ratio::RBig;
use itertools::Itertools;

use super::answer::{Distribution, HeavyTail, Maximum, Observations, Refusal, Reply};
use super::drawing::Drawing;
use super::machine::GameEnd;
use super::measure::{Measure, Window};
use super::pattern::Pattern;
use super::solve::{EndMasses, GameEnds, LeftOut};
use super::{ask, margin, simulate};
use crate::arithmetic::{Datum, Phrase, Real, Verbatim, sorting_order};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::number::{Number, Precision, over_common_denominator};
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::Watch;
use crate::base::work::{Work, obstacle, unless_too_large};
use crate::markov::Scalar;
use crate::randomizer::Picks;
use crate::randomizer::pools::Tail;
use crate::randomizer::program::{Trial, TrialResult, TrialResults};
use crate::weights::Weights;

/// A sample has at most so many trials. It stops sooner after so much work, once it has the fewest.
const MOST_SAMPLED: usize = 150_000;
const FEWEST_SAMPLED: usize = 100;

/// The values of the trials that pass the `given`. There is at least one.
pub enum TrialValues {
    Solved(TrialResults),
    /// In the order played.
    Sampled(Vec<Datum<Phrase>>),
}

impl TrialValues {
    pub fn of(trial: &Trial, work: &Work) -> Reply<TrialValues> {
        match unless_too_large(trial.results(true, &work.limited(limits::TRIAL_WORK)))? {
            Some(solved) if solved.results.is_empty() => Err(Refusal::ImpossibleGiven),
            Some(solved) => Ok(TrialValues::Solved(solved)),
            None => {
                let cause = "this trial has too many outcomes to work out";
                work.note_obstacle(obstacle(cause, "roll fewer dice, or ones with fewer sides"));
                sample(trial, work).map(TrialValues::Sampled)
            }
        }
    }

    /// The first value that passes a test.
    pub fn find(&self, test: impl Fn(&Datum<Phrase>) -> bool) -> Option<&Datum<Phrase>> {
        match self {
            TrialValues::Solved(solved) => solved
                .results
                .iter()
                .map(|it| &it.value)
                .find(|it| test(it)),
            TrialValues::Sampled(values) => values.iter().find(|it| test(it)),
        }
    }

    /// The chance that the value is true.
    pub fn chance(&self) -> Number {
        self.chances(|value| *value == Datum::Bool(true))
            .remove(&true)
            .unwrap_or_else(|| self.impossible())
    }

    /// Each value with its chance, in the order of `sort`.
    pub fn each(&self) -> Vec<(Datum<Phrase>, Number)> {
        let chances = self.chances(|value| Sorted(value.clone()));
        chances
            .into_iter()
            .map(|(value, chance)| (value.0, chance))
            .collect()
    }

    /// The distribution of values that are all numbers or truths.
    pub fn distribution(&self) -> Reply<Distribution> {
        match self {
            TrialValues::Solved(solved) => solved_distribution(solved),
            TrialValues::Sampled(values) => {
                let numbers = values.iter().filter_map(Datum::as_number).collect();
                Ok(simulate::distribution_of(numbers))
            }
        }
    }

    /// The number of trials until the value is true.
    pub fn wait(&self, work: &Work) -> Reply<Distribution> {
        let chance = self.chance();
        let (hit, precision) = (chance.to_fraction(), chance.precision());
        let weights = Weights::from_pairs([
            ("true", hit.clone().relax()),
            ("false", (RBig::ONE - hit).relax()),
        ])?;
        let trials = Picks::new(Arc::new(weights.with_precision(precision)), None);

        let hits = Measure::Count(Pattern::exactly(&[Item::at(0)]), Window::ALL);
        ask::wait(
            &Drawing {
                until: Some(hits.into()),
                ..Drawing::on(&trials)
            },
            work,
        )
    }

    /// The chance of each key that some value has.
    fn chances<K: Ord>(&self, key: impl Fn(&Datum<Phrase>) -> K) -> BTreeMap<K, Number> {
        match self {
            TrialValues::Solved(TrialResults {
                results, precision, ..
            }) => {
                let mut parts = BTreeMap::<K, Vec<&RBig>>::new();
                for result in results {
                    parts
                        .entry(key(&result.value))
                        .or_default()
                        .push(&result.chance);
                }
                let all = RBig::sum(results.iter().map(|it| &it.chance));
                let chance =
                    |part| Number::Exact(RBig::sum(part) / &all).no_better_than(*precision);
                parts
                    .into_iter()
                    .map(|(key, part)| (key, chance(part)))
                    .collect()
            }
            TrialValues::Sampled(values) => {
                let mut hits = BTreeMap::<K, u64>::new();
                values
                    .iter()
                    .for_each(|value| *hits.entry(key(value)).or_default() += 1);
                let share = |(key, hits)| (key, margin::share(hits, values.len() as u64));
                hits.into_iter().map(share).collect()
            }
        }
    }

    /// The chance of what none of the values is.
    fn impossible(&self) -> Number {
        match self {
            TrialValues::Solved(solved) => {
                Number::Exact(RBig::ZERO).no_better_than(solved.precision)
            }
            TrialValues::Sampled(values) => margin::share(0, values.len() as u64),
        }
    }
}

/// A value that is ordered as `sort` would order it.
#[derive(PartialEq, Eq)]
struct Sorted(Datum<Phrase>);

impl Ord for Sorted {
    fn cmp(&self, other: &Sorted) -> std::cmp::Ordering {
        sorting_order(&self.0, &other.0, &Verbatim)
    }
}

impl PartialOrd for Sorted {
    fn partial_cmp(&self, other: &Sorted) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// The rows are exact below every value that is only a lower bound. The mean is exact if the mean
/// excess of each of those is known.
fn solved_distribution(solved: &TrialResults) -> Reply<Distribution> {
    let results = &solved.results;
    let number = |result: &TrialResult| result.value.as_number().unwrap_or(Real::ZERO);
    let chances = results.iter().map(|it| it.chance.clone()).collect_vec();
    let (masses, _) = over_common_denominator(&chances);
    let bounds = || results.iter().filter(|it| it.tail != Tail::Exact);

    let ends = EndMasses {
        masses: results
            .iter()
            .map(|it| GameEnd::Value(number(it)))
            .zip(masses)
            .collect(),
        left_out: bounds().next().map(|_| LeftOut::default()),
    };
    let mut distribution = ends.distribution()?.no_better_than(solved.precision);
    let Some(least_bound) = bounds().map(number).min() else {
        return Ok(distribution);
    };

    let rounded = |number: Number| number.no_better_than(Precision::Numeric);
    for row in distribution
        .rows
        .iter_mut()
        .filter(|row| row.value >= least_bound)
    {
        row.chance = rounded(row.chance.clone());
        row.at_most = rounded(row.at_most.clone());
    }
    let excess = |result: &TrialResult| match &result.tail {
        Tail::AtLeast(Some(excess)) => Some(excess.to_fraction() * &result.chance),
        _ => None,
    };
    let excesses: Option<Vec<RBig>> = bounds().map(excess).collect();
    distribution.mean = match (distribution.mean, excesses) {
        (Some(Number::Exact(mean)), Some(excesses)) => Some(Number::Exact(
            mean + RBig::sum(&excesses) / RBig::sum(&chances),
        )),
        (mean, _) => mean.map(rounded).filter(|_| solved.has_moments),
    };
    distribution.variance = distribution
        .variance
        .map(rounded)
        .filter(|_| solved.has_moments);

    distribution.heavy_tail = (!solved.has_moments).then_some(HeavyTail::Unknown);

    if bounds().any(|it| matches!(it.tail, Tail::AtLeast(_))) {
        distribution.max = Maximum::Unbounded;
    }
    if bounds().any(|it| it.tail == Tail::Unknown) {
        distribution.min = None;
    }
    Ok(distribution)
}

fn sample(trial: &Trial, work: &Work) -> Reply<Vec<Datum<Phrase>>> {
    let mut generator = Generator::new(FIXED_SEED);
    let enough_work = work.spent() + limits::SIMULATION_WORK;
    let mut values = Vec::new();
    let mut games = 0;
    while games < FEWEST_SAMPLED || (games < MOST_SAMPLED && work.spent() < enough_work) {
        values.extend(trial.play(generator.fork(), work)?);
        games += 1;
    }

    if values.is_empty() {
        return Err(Refusal::GivenNotSeen {
            games: games as u64,
        });
    }
    Ok(values)
}

/// Plays so many trials, and calls `see` with the value of each that passes the `given`.
pub fn play_trials(
    trial: &Trial,
    count: u64,
    mut generator: Generator,
    work: &Work,
    mut see: impl FnMut(Datum<Phrase>),
) -> Result<()> {
    for played in 0..count {
        if played.is_multiple_of(256) {
            work.progress(played, Some(count))?;
        }
        trial
            .play(generator.fork(), work)?
            .into_iter()
            .for_each(&mut see);
    }
    Ok(())
}

/// For any value, its share of those that were played, unless there are none.
pub fn shares(played: Vec<Datum<Phrase>>) -> impl Fn(&Datum<Phrase>) -> Option<Number> {
    let is_empty = played.is_empty();
    let sample = TrialValues::Sampled(played);
    let shares = sample.chances(|value| Sorted(value.clone()));
    move |value| {
        let share = shares.get(&Sorted(value.clone())).cloned();
        (!is_empty).then(|| share.unwrap_or_else(|| sample.impossible()))
    }
}

/// Plays so many waits for a trial to be true. Those that would not end are not played.
pub fn observe_waits(
    trial: &Trial,
    can_end: bool,
    count: u64,
    mut generator: Generator,
    work: &Work,
) -> Result<Observations> {
    let mut observations = Observations::default();
    'waits: for played in 0..count {
        work.progress(played, Some(count))?;
        let mut trials = 0u64;
        for _ in 0..if can_end { limits::SHORT_GAME_DRAWS } else { 0 } {
            let value = trial.play(generator.fork(), work)?;
            trials += u64::from(value.is_some());
            if value == Some(Datum::Bool(true)) {
                observations.note(trials.into());
                continue 'waits;
            }
        }
        observations.note_unfinished();
    }
    Ok(observations)
}
