//! Answers by playing, for a chain that is too large to work through, and for experiments. An
//! estimate's seed is fixed, so a question always gets the same one.

mod opening;
mod trials;

use std::collections::BTreeMap;

use self::opening::{OPENING, play_opening};
use self::trials::{Purpose, TRIALS, TrialResult, Trials, begin};
use super::answer::{Distribution, Maximum, Refusal, Reply, ValueChance};
use super::drawing::{Drawing, Goal};
use super::machine::GameEnd;
use super::margin;
use super::measure::Formula;
use super::rows::{self, Curve};
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::number::Number;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::work::Work;
use crate::randomizer::{Partition, Player, Rule};

pub use trials::observe;

/// A simulation stops short of [`TRIALS`] once it has the fewest, and has used three quarters of its
/// work. The rest allows for a last game that is long.
const FEWEST_TRIALS: u64 = margin::BATCHES as u64;
/// Once a game has been given up there is no answer, and more only show how often that happens.
const ENOUGH_DRAWS_TO_REFUSE: u64 = 3_000_000;
/// The pieces that are dealt at a time from a long game.
const RUN: usize = 4096;

/// How long a simulation goes on.
struct Allowance<'a> {
    work: &'a Work<'a>,
    enough: u64,
}

impl<'a> Allowance<'a> {
    fn new(work: &'a Work) -> Allowance<'a> {
        let enough = work.spent() + work.left_to_simulate() / 4 * 3;
        Allowance { work, enough }
    }

    fn wants_more(&self, trials: u64) -> bool {
        trials < FEWEST_TRIALS || (trials < TRIALS && self.work.spent() < self.enough)
    }
}

/// The games that count.
#[derive(Default)]
struct PlayedGames {
    /// In the order played.
    values: Vec<Real>,
    /// Those that were seen to be endless, and so have no value.
    endless: u64,
}

impl PlayedGames {
    fn play(drawing: &Drawing, goal: Goal, work: &Work) -> Reply<PlayedGames> {
        let generator = Generator::new(FIXED_SEED);
        let allowance = Allowance::new(work);
        let mut trials = Trials::new(drawing, goal, generator, Purpose::Estimate, work)?;

        let mut sample = PlayedGames::default();
        let mut games = 0;
        let mut given_up = Vec::new();
        while (given_up.is_empty() || trials.cost() < ENOUGH_DRAWS_TO_REFUSE)
            && allowance.wants_more(games)
        {
            let result = match trials.play() {
                Err(refusal) if refusal.is_too_large() && !given_up.is_empty() => break,
                result => result?,
            };
            games += 1;
            match result {
                TrialResult::Ended(GameEnd::Value(value)) => sample.values.push(value),
                TrialResult::Ended(GameEnd::Rejected) => {}
                TrialResult::Ended(GameEnd::Never) => sample.endless += 1,
                TrialResult::Ended(GameEnd::NoValue) => return Err(Refusal::NoValue),
                TrialResult::GivenUp(draws) => given_up.push(draws),
            }
        }

        if let Some(&draws) = given_up.iter().min() {
            let unfinished = given_up.len() as u64;
            return Err(Refusal::Unfinished {
                unfinished,
                games,
                draws,
            });
        }
        if sample.endless > 0 && !matches!(goal, Goal::Wait) {
            let ever = margin::share(games - sample.endless, games);
            return Err(Refusal::MayNeverStop { ever });
        }
        if sample.games() == 0 {
            return Err(Refusal::GivenNotSeen { games });
        }
        Ok(sample)
    }

    fn games(&self) -> u64 {
        self.values.len() as u64 + self.endless
    }

    fn distribution(&self) -> Distribution {
        let games = self.games();
        let mut counts = BTreeMap::<&Real, u64>::new();
        for value in &self.values {
            *counts.entry(value).or_default() += 1;
        }
        let (values, counts): (Vec<&Real>, Vec<u64>) = counts.into_iter().unzip();
        let share = |&count: &u64| count as f64 / games as f64;
        let shares: Vec<f64> = counts.iter().map(share).collect();

        let listed = rows::listed(&shares);
        let mut at_most: u64 = counts[..listed.start].iter().sum();
        let row = |place: usize| {
            at_most += counts[place];
            ValueChance {
                value: values[place].clone(),
                chance: margin::share(counts[place], games),
                at_most: margin::share(at_most, games),
            }
        };

        let (mean, variance) = (self.endless == 0).then(|| self.moments()).unzip();
        Distribution {
            ever: margin::share(games - self.endless, games),
            mean,
            variance,
            points: rows::points(&values, &shares),
            min: values.first().map(|&value| value.clone()),
            max: if self.endless == 0 {
                Maximum::Unknown
            } else {
                Maximum::Unbounded
            },
            heavy_tail: None,
            rows: listed.map(row).collect(),
            later_rows: None,
            curve: Curve::of_values(values.iter().map(|value| value.to_f64()).collect(), &shares),
        }
    }

    /// The mean and the variance.
    fn moments(&self) -> (Number, Number) {
        let values: Vec<f64> = self.values.iter().map(Real::to_f64).collect();
        let mean = margin::mean(&values);
        let square = |value: &f64| (value - mean.value()).powi(2);
        let squares: Vec<f64> = values.iter().map(square).collect();
        (mean, margin::mean(&squares))
    }
}

pub fn chance(drawing: &Drawing, condition: &Formula, work: &Work) -> Reply<Number> {
    let sample = PlayedGames::play(drawing, Goal::Condition(condition), work)?;
    let hits: Vec<bool> = sample.values.iter().map(|holds| !holds.is_zero()).collect();
    Ok(margin::share_in_sequence(&hits))
}

pub fn distribution(drawing: &Drawing, goal: Goal, work: &Work) -> Reply<Distribution> {
    Ok(PlayedGames::play(drawing, goal, work)?.distribution())
}

/// The distribution of some independent values. There is at least one.
pub fn distribution_of(values: Vec<Real>) -> Distribution {
    PlayedGames {
        values,
        ..PlayedGames::default()
    }
    .distribution()
}

/// The mean number of steps until `until` holds, which it must.
pub fn mean_wait(drawing: &Drawing, work: &Work) -> Reply<Number> {
    let wait = distribution(drawing, Goal::Wait, work)?;
    wait.mean.ok_or(Refusal::MayNeverStop { ever: wait.ever })
}

/// The chance that each item is the next. The drawing's stop does not matter.
pub fn next_item(drawing: &Drawing, work: &Work) -> Reply<Vec<Number>> {
    let each = Partition::each(drawing.rule.names().count());
    let generator = Generator::new(FIXED_SEED);
    let mut games = trials::source(drawing, each.clone(), generator, Purpose::Estimate, work)?;

    let mut hits = vec![0; each.count()];
    let mut trials = 0;
    let allowance = Allowance::new(work);
    while allowance.wants_more(trials) {
        begin(&mut *games, work)?;
        hits[games.draw()?.index()] += 1;
        trials += 1;
    }
    let share = |hits| margin::share(hits, trials);
    Ok(hits.into_iter().map(share).collect())
}

/// A game that is well past its opening.
fn long_game(rule: &dyn Rule, work: &Work) -> Result<Box<dyn Player>> {
    let mut player = rule.play(Generator::new(FIXED_SEED).fork());
    play_opening(&mut *player, OPENING, work)?;
    Ok(player)
}

/// The droughts of one long game, each starting where the last ended.
pub fn drought(rule: &dyn Rule, item: Item, work: &Work) -> Reply<Distribution> {
    let mut player = long_game(rule, work)?;
    let mut sample = PlayedGames::default();
    let mut dealt: u64 = 0;
    let mut last_seen = None;

    let allowance = Allowance::new(work);
    while allowance.wants_more(sample.games()) {
        work.spend(RUN)?;
        for piece in player.pieces(RUN, work)? {
            dealt += 1;
            if piece == item
                && let Some(before) = last_seen.replace(dealt)
                && sample.games() < TRIALS
            {
                sample.values.push(Real::from(dealt - before - 1));
            }
        }
    }
    Ok(sample.distribution())
}

pub fn repeat_chance(rule: &dyn Rule, work: &Work) -> Result<Number> {
    let pieces = long_game(rule, work)?.pieces(7 * TRIALS as usize + 1, work)?;
    let repeats: Vec<bool> = pieces.windows(2).map(|pair| pair[0] == pair[1]).collect();
    Ok(margin::share_in_sequence(&repeats))
}
