//! What the engine finds, and why it may find nothing.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_base::{SquareRoot, UnsignedAbs};
use dashu_ratio::RBig;

use super::margin;
use super::rows::{Curve, POINT_PERCENTS};
use crate::arithmetic::Real;
use crate::base::error::{Error, ErrorKind};
use crate::base::names::Item;
use crate::base::number::{Number, Precision, ratio};

/// An answer, or why there is none.
pub type Reply<T> = Result<T, Refusal>;

/// Why a question has no answer.
#[derive(Debug)]
pub enum Refusal {
    /// The piece at this index of `after` cannot come there.
    ImpossibleAfter { index: usize },
    /// The pieces of `after` can be followed only in a model, and that is too large.
    AfterNeedsModel,
    /// `given` holds in no game.
    ImpossibleGiven,
    /// `given` held in none of this many simulated games.
    GivenNotSeen { games: u64 },
    /// There is no `within`, and `until` has this chance, below 1, of ever holding.
    MayNeverStop { ever: Number },
    /// In some game the quantity has no value: the `when` of what has not come, or the `highest`
    /// or `lowest` of nothing.
    NoValue,
    /// This many of the simulated games had not stopped after `draws` draws.
    Unfinished {
        unfinished: u64,
        games: u64,
        draws: u64,
    },
    /// The item whose droughts are wanted does not come in a long game.
    NeverComes,
    /// Sequences of different lengths would have to be listed.
    LengthNotFixed,
    /// There are more sequences than `limits::LISTED_SEQUENCES`.
    TooManySequences,
    /// An interruption, a fault in a rule or in the question's arithmetic, or a size past every
    /// method.
    Failed(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        Refusal::Failed(error)
    }
}

impl Refusal {
    /// Whether a coarser method may still find an answer.
    pub(super) fn is_too_large(&self) -> bool {
        matches!(self, Refusal::Failed(error) if error.kind() == ErrorKind::TooLarge)
    }
}

/// How a quantity or a wait is distributed.
#[derive(Clone)]
pub struct Distribution {
    /// The chance that there is a value at all. Only a wait's can be below 1.
    pub ever: Number,
    /// Both are `None` if `ever` is below 1. Otherwise `heavy_tail` says why one is.
    pub mean: Option<Number>,
    pub variance: Option<Number>,
    pub heavy_tail: Option<HeavyTail>,
    /// The least values that 50%, 90% and 99% of games do not exceed, if there are such.
    pub points: [Option<Real>; 3],
    /// `None` if it is not known, or no game has a value. A simulation gives the least that it saw.
    pub min: Option<Real>,
    pub max: Maximum,
    /// Rising, and without impossible values. With the later ones there are at most a million, and
    /// an endless tail is cut where a chance of 0.01% is left.
    pub rows: Vec<ValueChance>,
    pub later_rows: Option<LaterRows>,
    /// The whole of it in floats, for charts.
    pub curve: Curve,
}

/// Rows that are worked out when they are wanted.
#[derive(Clone)]
pub struct LaterRows {
    pub(super) count: usize,
    pub(super) row: Arc<dyn Fn(usize) -> ValueChance + Send + Sync>,
}

/// Why a quantity that always has a value lacks a mean or a variance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeavyTail {
    /// The first one that it lacks is known not to be finite.
    Infinite,
    /// Games too rare to follow may have values large enough to decide it.
    Unknown,
}

impl Distribution {
    /// The number of rows, with the later ones.
    pub fn row_count(&self) -> usize {
        self.rows.len() + self.later_rows.as_ref().map_or(0, |later| later.count)
    }

    pub fn row(&self, place: usize) -> ValueChance {
        match (place.checked_sub(self.rows.len()), &self.later_rows) {
            (Some(later_place), Some(later)) => (later.row)(later_place),
            _ => self.rows[place].clone(),
        }
    }

    /// The chance that none of the first `count` rows has.
    pub fn rest_after(&self, count: usize) -> Number {
        let Some(last) = count.checked_sub(1).map(|place| self.row(place)) else {
            return Number::Exact(RBig::ONE).no_better_than(self.ever.precision());
        };
        let first = &self.rows[0];
        let starts_at_min = self.min.as_ref() == Some(&first.value);

        match last.at_most {
            Number::Simulated { value, trials, .. } => {
                let share = 1.0 - value + first.at_most.value() - first.chance.value();
                margin::share((share * trials as f64).round() as u64, trials)
            }
            _ if starts_at_min && self.max == Maximum::Is(last.value.clone()) => {
                Number::Exact(RBig::ZERO)
            }
            Number::Exact(at_most) if starts_at_min => Number::Exact(RBig::ONE - at_most),
            at_most => {
                let below = first.at_most.value() - first.chance.value();
                let above = self
                    .curve
                    .between(last.value.to_f64().next_up(), f64::INFINITY);
                let never = 1.0 - self.ever.value();
                Number::Numeric(below.max(0.0) + above + never).no_better_than(at_most.precision())
            }
        }
    }

    /// The same, with each point taken from the exact rows, where floats may have missed a near tie.
    pub(super) fn with_settled_points(mut self) -> Distribution {
        let is_exact = |row: &ValueChance| matches!(row.at_most, Number::Exact(_));
        let exact = &self.rows[..self.rows.partition_point(is_exact)];

        for (point, percent) in self.points.iter_mut().zip(POINT_PERCENTS) {
            let share = ratio(percent, 100u8);
            let short = exact.partition_point(|row| row.at_most.to_fraction() < share);
            let is_among_short = exact[..short].last().is_some_and(|last| {
                point
                    .as_ref()
                    .is_some_and(|point| point.compare(&last.value).is_le())
            });
            if short < exact.len() || is_among_short {
                *point = self.rows.get(short).map(|row| row.value.clone());
            }
        }
        self
    }
    /// The standard deviation, if there is a variance.
    pub fn deviation(&self) -> Option<Number> {
        let variance = self.variance.as_ref()?;
        let root = Real::from_number(variance).ok()?.sqrt().ok()?;
        Some(match *variance {
            Number::Exact(ref square) if let Some(exact) = exact_root(square) => {
                Number::Exact(exact)
            }
            Number::Simulated {
                value,
                margin,
                trials,
            } => Number::Simulated {
                value: root.to_f64(),
                margin: libm::sqrt(value + margin) - root.to_f64(),
                trials,
            },
            _ => root.to_number(),
        })
    }

    /// The chance of a row's value or a higher one. A wait that never ends is longer than any.
    pub fn at_least(&self, row: &ValueChance) -> Number {
        match (&row.at_most, &row.chance) {
            (Number::Exact(at_most), Number::Exact(chance)) => {
                Number::Exact(RBig::ONE - at_most + chance)
            }
            (&Number::Simulated { value, trials, .. }, chance) => {
                let share = 1.0 - value + chance.value();
                margin::share((share * trials as f64).round() as u64, trials)
            }
            // A difference of floats would lose a small tail.
            (at_most, _) => Number::Numeric(self.chance_from(row.value.to_f64()))
                .no_better_than(at_most.precision()),
        }
    }

    /// As [`at_least`](Self::at_least), in floats and for any number.
    pub fn chance_from(&self, value: f64) -> f64 {
        let never = 1.0 - self.ever.value();
        (self.curve.between(value, f64::INFINITY) + never).min(1.0)
    }

    /// The same, given that it was worked out from numbers of this precision.
    pub(super) fn no_better_than(mut self, source: Precision) -> Distribution {
        if source == Precision::Exact {
            return self;
        }

        let rows = self.rows.iter_mut();
        let in_rows = rows.flat_map(|row| [&mut row.chance, &mut row.at_most]);
        let moments = self.mean.iter_mut().chain(&mut self.variance);
        for number in in_rows.chain(moments).chain([&mut self.ever]) {
            *number = number.clone().no_better_than(source);
        }
        if let Some(later) = &mut self.later_rows {
            let row = later.row.clone();
            later.row = Arc::new(move |place| {
                let ValueChance {
                    value,
                    chance,
                    at_most,
                } = row(place);
                let [chance, at_most] = [chance, at_most].map(|it| it.no_better_than(source));
                ValueChance {
                    value,
                    chance,
                    at_most,
                }
            });
        }
        self
    }
}

/// The square root of a fraction that is not negative, if that is a fraction too.
fn exact_root(square: &RBig) -> Option<RBig> {
    let root = ratio(
        square.numerator().unsigned_abs().sqrt(),
        square.denominator().sqrt(),
    );
    (root.sqr() == *square).then_some(root)
}

/// The greatest value that can happen.
#[derive(Clone, Debug, PartialEq)]
pub enum Maximum {
    Is(Real),
    Unbounded,
    /// A simulation cannot say.
    Unknown,
}

/// A row of a [`Distribution`].
#[derive(Clone, Debug, PartialEq)]
pub struct ValueChance {
    pub value: Real,
    pub chance: Number,
    /// The chance of this value or a lower one.
    pub at_most: Number,
}

/// A sequence for which a condition holds. With `given`, its chance is the conditional one.
#[derive(Clone, Debug, PartialEq)]
pub struct SequenceChance {
    pub sequence: Vec<Item>,
    pub chance: Number,
}

/// What happened in some games that were played.
#[derive(Clone, Debug, Default)]
pub struct Observations {
    /// How many games ended with each value. A condition's is 1 or 0.
    pub counts: BTreeMap<Real, u64>,
    /// The games that count: those for which `given` held. It may be 0.
    pub games: u64,
    /// Those of them in which the wait was seen to be endless, or was given up.
    pub unfinished: u64,
    pub running: RunningMean,
}

impl Observations {
    /// Counts a game that ended with this value.
    pub fn note(&mut self, value: Real) {
        self.running.add(value.to_f64());
        *self.counts.entry(value).or_default() += 1;
        self.games += 1;
    }

    /// Counts a wait that did not end.
    pub fn note_unfinished(&mut self) {
        self.unfinished += 1;
        self.games += 1;
    }

    /// The mean of the games that count, if there are any and all of them ended.
    pub fn mean(&self) -> Option<f64> {
        (self.games > 0 && self.unfinished == 0).then(|| self.running.mean())
    }

    /// The share of the games that ended with this value, unless no game counts.
    pub fn share(&self, value: &Real) -> Option<Number> {
        let hits = self.counts.get(value).copied().unwrap_or(0);
        (self.games > 0).then(|| margin::share(hits, self.games))
    }

    /// The share of the games in which the condition held, unless no game counts.
    pub fn chance(&self) -> Option<Number> {
        self.share(&Real::whole(1))
    }
}

/// The mean of the values so far, and what it was at evenly spaced times.
#[derive(Clone, Debug, Default)]
pub struct RunningMean {
    count: u64,
    total: f64,
    /// The mean after so many values.
    history: Vec<(u64, f64)>,
    /// How often the history has been thinned to every other entry.
    halvings: u32,
}

impl RunningMean {
    const LONGEST_HISTORY: usize = 1_000;

    fn add(&mut self, value: f64) {
        self.count += 1;
        self.total += value;
        if self.count.is_multiple_of(1 << self.halvings) {
            self.history.push((self.count, self.mean()));
        }
        if self.history.len() > Self::LONGEST_HISTORY {
            self.halvings += 1;
            let stride = 1 << self.halvings;
            self.history
                .retain(|(count, _)| count.is_multiple_of(stride));
        }
    }

    fn mean(&self) -> f64 {
        self.total / self.count as f64
    }

    /// Numbers of values, which rise to all of them, each with the mean of so many.
    pub fn history(&self) -> impl Iterator<Item = (u64, f64)> {
        let earlier = self.history.iter().filter(|(count, _)| *count < self.count);
        let last = (self.count > 0).then(|| (self.count, self.mean()));
        earlier.copied().chain(last)
    }
}
