//! The chance of each length of a wait, in floats, and the rows and points that follow from it.

use std::sync::Arc;

use dashu_base::BitTest;
use dashu_int::UBig;

use super::absorption::Absorption;
use super::calculation::probability;
use super::escape::Escape;
use super::product::{Product, VertexId};
use super::walk::{ForwardWalk, NEGLIGIBLE, too_many_draws};
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::{Number, first_where};
use crate::base::work::Work;
use crate::markov::Budget;
use crate::markov::convolution::Chances;
use crate::odds::answer::LaterRows;
use crate::odds::machine::GameEnd;
use crate::odds::rows::{self, Curve, MOST_ROWS, POINT_SHARES, RunningSum, TAIL};
use crate::odds::steady_tail::SteadyTail;
use crate::odds::{Distribution, Maximum, ValueChance};

/// An endless tail is followed for between these many steps, until it is steady.
const FEWEST_STEPS: usize = 1 << 14;
const MOST_STEPS: usize = 1 << 20;
/// The steps that are followed in any case.
const MOST_STEPS_OF_ALL: usize = 1 << 22;
/// Games are dropped if their chance is this small beside that of the games which have ended. All
/// that a walk can drop are negligible together.
const FAINT: f64 = 1e-32;
/// A steady tail must give the mean that was solved for, to within this part.
const MEAN_TOLERANCE: f64 = 1e-9;

/// How many steps a game that ends with a value can take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Steps(u64),
    Unbounded,
    Unknown,
}

impl Extent {
    /// The longest path, by components from last to first. One with a step in it can be gone round
    /// for ever.
    pub fn of<S>(product: &Product, absorption: &Absorption<S>, start: &[(VertexId, S)]) -> Extent {
        let flow = &absorption.flow;
        // The most steps that can end from each vertex on, if a value can be reached from it.
        let mut onward: Vec<Option<Extent>> = vec![None; flow.states()];
        for (vertex, end, _) in &absorption.exits {
            if product.ends[*end].has_value() {
                onward[*vertex] = Some(Extent::Steps(1));
            }
        }

        for component in flow.components().rev() {
            let mut longest = None;
            let mut has_endless_steps = false;
            for &vertex in &component {
                longest = longest.max(onward[vertex]);
                for (to, _) in flow.edges(vertex) {
                    let steps = u64::from(product.is_between_steps(to));
                    if component.binary_search(&to).is_ok() {
                        has_endless_steps |= steps > 0;
                    } else {
                        longest = longest.max(onward[to].map(|extent| extent.plus(steps)));
                    }
                }
            }

            if has_endless_steps {
                longest = longest.and(Some(Extent::Unbounded));
            }
            for vertex in component {
                onward[vertex] = longest;
            }
        }

        let from_starts = start.iter().filter_map(|(vertex, _)| onward[*vertex]);
        from_starts.max().unwrap_or(Extent::Unknown)
    }

    fn plus(self, more: u64) -> Extent {
        match self {
            Extent::Steps(steps) => Extent::Steps(steps + more),
            other => other,
        }
    }
}

/// When a walk has gone far enough.
#[derive(Clone, Copy)]
pub enum WalkEnd {
    /// When its shape is known.
    Solved(Solved),
    /// When the games that may yet end cannot matter.
    Negligible { most_links: u64, may_forget: bool },
}

/// What a linear solve has shown of the games that end with a value.
#[derive(Clone, Copy)]
pub struct Solved {
    /// Their chance.
    pub valued: f64,
    pub mean_steps: Option<f64>,
}

/// The chance that a game ends with a value at each step from the first, in floats.
#[derive(Default)]
pub struct WaitLengths {
    /// `None` where none can.
    chances: Vec<Option<f64>>,
    /// The chance of doing so at all, and later than those steps.
    pub valued: f64,
    rest: f64,
    /// How `rest` is spread, if that is known.
    tail: Option<SteadyTail>,
    /// The chance of the games that were seen to be endless, if there were any.
    pub never: Option<f64>,
    /// The chance of the games that were still going.
    pub unfinished: f64,
}

impl WaitLengths {
    pub fn walk(
        product: &mut Product,
        start: &[(VertexId, f64)],
        until: WalkEnd,
        extent: Extent,
    ) -> Result<WaitLengths> {
        let budget = &mut Budget::estimate();
        budget.rule_out_exactness()?;
        let mut walk = ForwardWalk::<f64>::new(start.to_vec());
        let (solved, most_links) = match until {
            WalkEnd::Solved(solved) => (Some(solved), limits::OPEN_WALK_STEPS),
            WalkEnd::Negligible { most_links, .. } => (None, most_links),
        };
        walk.may_forget = matches!(
            until,
            WalkEnd::Negligible {
                may_forget: true,
                ..
            }
        );
        let escape = Escape::of(product)?;
        let mut lengths = WaitLengths::default();

        let mut ended = RunningSum::default();
        let mut total = 0.0;
        while !walk.going.is_empty() {
            let steps = lengths.chances.len();
            lengths.valued = solved.map_or(total, |solved| solved.valued);
            lengths.rest = (lengths.valued - total).max(0.0);

            let is_at_limit = walk.links_followed > most_links || steps == MOST_STEPS_OF_ALL;
            let is_done = match (solved, extent) {
                (None, _) if is_at_limit || product.work.is_overdue() => {
                    return Err(too_many_draws());
                }
                (None, _)
                    if escape.is_some_and(|it| it.stops_after(steps) <= NEGLIGIBLE * total) =>
                {
                    *lengths.never.get_or_insert(0.0) += walk.chance_going();
                    true
                }
                (None, _) => walk.chance_going() <= NEGLIGIBLE * total,
                (Some(_), Extent::Steps(most)) => steps as u64 == most,
                (Some(solved), _) if lengths.rest <= TAIL * solved.valued => true,
                (Some(solved), _) => {
                    // A tail must have had time to go through all the vertices.
                    let is_due = steps >= FEWEST_STEPS.max(product.vertices());
                    if is_at_limit || (is_due && steps.is_power_of_two()) {
                        lengths.tail = lengths.steady_tail(solved);
                    }
                    lengths.tail.is_some() || steps == MOST_STEPS
                }
            };
            if is_done || is_at_limit {
                break;
            }

            walk.step(product, budget)?;
            let mut chance = None;
            for (end, mass) in walk.ended.drain() {
                match &product.ends[end] {
                    GameEnd::Value(_) => *chance.get_or_insert(0.0) += mass,
                    GameEnd::Never => *lengths.never.get_or_insert(0.0) += mass,
                    GameEnd::NoValue | GameEnd::Rejected => {}
                }
            }
            total = ended.add(chance.unwrap_or(0.0));
            lengths.chances.push(chance);
            if solved.is_none() {
                let faint = walk.going.extract_if(.., |game| game.1 < FAINT * total);
                lengths.unfinished += faint.map(|(_, chance)| chance).sum::<f64>();
            }
        }

        lengths.valued = solved.map_or(total, |solved| solved.valued);
        lengths.unfinished += walk.chance_going();
        if walk.going.is_empty() || extent == Extent::Steps(lengths.chances.len() as u64) {
            lengths.rest = 0.0;
        }
        Ok(lengths)
    }

    /// Those of so many waits like this one in a row. Every game of it has ended.
    pub fn repeated(&self, waits: u64, work: &Work) -> Result<WaitLengths> {
        let once = Chances {
            first: 1,
            chances: self.chances().collect(),
        };
        let sum = once.sum_of(waits, work)?;

        // A length can be possible, and too unlikely for a float.
        let mut possible = UBig::ONE;
        for _ in 0..waits {
            let steps = (1..).zip(&self.chances).filter(|it| it.1.is_some());
            possible = steps.fold(UBig::ZERO, |all, (steps, _)| all | (&possible << steps));
            work.spend(self.chances.len() * (1 + possible.bit_len() / 1024))?;
        }
        let chance = |steps: usize| {
            let kept = steps
                .checked_sub(sum.first as usize)
                .and_then(|it| sum.chances.get(it));
            possible.bit(steps).then(|| kept.copied().unwrap_or(0.0))
        };
        Ok(WaitLengths {
            chances: (1..possible.bit_len()).map(chance).collect(),
            valued: 1.0,
            ..WaitLengths::default()
        })
    }

    pub fn chances(&self) -> impl Iterator<Item = f64> {
        self.chances.iter().map(|chance| chance.unwrap_or(0.0))
    }

    /// Two rates that are both slow can pass for one over the steps so far, but not in the mean.
    fn steady_tail(&self, solved: Solved) -> Option<SteadyTail> {
        let tail = SteadyTail::after(&self.chances, self.rest)?;
        let early = (1u32..).zip(self.chances());
        let early: f64 = early.map(|(steps, chance)| f64::from(steps) * chance).sum();
        let late = self.rest * (self.chances.len() as f64 + tail.mean());

        let found = (early + late) / solved.valued;
        let agrees = |mean: f64| (found - mean).abs() <= MEAN_TOLERANCE * mean;
        solved.mean_steps.is_none_or(agrees).then_some(tail)
    }

    /// The rows, points, range and curve, for games whose first step has the value `first`.
    /// Each chance is taken as a share of `counted`.
    pub fn distribution(&self, first: u64, counted: f64, extent: Extent) -> Result<Distribution> {
        let chances: Vec<f64> = self.chances().map(|chance| chance / counted).collect();
        let listed = match extent {
            Extent::Unknown => rows::without_tail(&chances).len(),
            Extent::Steps(_) | Extent::Unbounded => chances.len(),
        };

        let mut rows = Vec::new();
        let mut at_most = RunningSum::default();
        let possible = (0..listed).filter(|&step| self.chances[step].is_some());
        for step in possible.take(MOST_ROWS) {
            let mut at_most = at_most.add(chances[step]);
            if extent == Extent::Steps(step as u64 + 1) {
                at_most = self.valued / counted;
            }
            rows.push(ValueChance {
                value: Real::from(step as u64 + first),
                chance: probability(chances[step])?,
                at_most: probability(at_most)?,
            });
        }

        let rest = self.rest / counted;
        let curve = Curve::of_wait(first as f64, &chances, rest, self.tail.clone());
        let point = |share| curve.whole_point(share).and_then(rows::whole_point);
        Ok(Distribution {
            ever: Number::Numeric(1.0),
            mean: None,
            variance: None,
            heavy_tail: None,
            points: POINT_SHARES.map(point),
            min: rows.first().map(|row| row.value.clone()),
            max: match extent {
                Extent::Steps(steps) => Maximum::Is(Real::from(steps - 1 + first)),
                Extent::Unbounded => Maximum::Unbounded,
                Extent::Unknown => Maximum::Unknown,
            },
            later_rows: self.later_rows(&rows, first, counted),
            rows,
            curve,
        })
    }

    /// The rows of the steady tail, which follow `rows`.
    fn later_rows(&self, rows: &[ValueChance], first: u64, counted: f64) -> Option<LaterRows> {
        let tail = self.tail.clone()?;
        let is_last = |place: u64| {
            let left = self.rest * (1.0 - tail.ending(place as usize).so_far);
            left <= TAIL * self.valued
        };
        let room = MOST_ROWS - rows.len();
        let count = room.min(first_where(0..room as u64, is_last) as usize + 1);

        let first = first + self.chances.len() as u64;
        let before = rows.last()?.at_most.value();
        let rest = self.rest / counted;
        let row = Arc::new(move |place| {
            let ending = tail.ending(place);
            ValueChance {
                value: Real::from(first + ending.step),
                chance: Number::Numeric(rest * ending.share),
                at_most: Number::Numeric(before + rest * ending.so_far),
            }
        });
        Some(LaterRows { count, row })
    }
}
