//! How long games last: the moments by a linear solve, and the rows by a walk.

use std::sync::Arc;

use dashu_int::UBig;

use super::absorption::Absorption;
use super::calculation::{Mass, exact_or_numeric, finite, probability};
use super::escape::Escape;
use super::moments::Moments;
use super::product::{Product, VertexId};
use super::walk::{ForwardWalk, NEGLIGIBLE};
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::{Number, first_where};
use crate::base::work::{too_much_work, unless_too_large};
use crate::markov::{Budget, FlowSolver, Scalar};
use crate::odds::answer::LaterRows;
use crate::odds::machine::{GameEnd, Problem};
use crate::odds::rows::{self, Curve, MOST_ROWS, POINT_SHARES, RunningSum, TAIL};
use crate::odds::steady_tail::SteadyTail;
use crate::odds::{Distribution, Maximum, Refusal, Reply, ValueChance};
use crate::randomizer::too_large;

/// What is counted of a game that stops by `until`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WaitCount {
    /// Its steps, or nothing if it never stops.
    Wait,
    /// Its steps. Every game must stop, and only those for which `given` holds count.
    Steps,
    /// Its steps before the last.
    Drought,
}

impl WaitCount {
    /// The value of a game that stops at its first step.
    fn first(self) -> u64 {
        u64::from(self != WaitCount::Drought)
    }

    /// The rows are exact for as long as this part of a budget lasts.
    fn rows_budget(self) -> Budget {
        match self {
            WaitCount::Wait | WaitCount::Steps => Budget::part(200),
            WaitCount::Drought => Budget::part(12),
        }
    }
}

/// A product whose states go on for this many draws may well have no end of them.
const DEEP: usize = 10_000;

pub fn wait(problem: &Problem, count: WaitCount) -> Reply<Distribution> {
    wait_in(Product::new(problem)?, count)
}

pub(super) fn wait_in(product: Product, count: WaitCount) -> Reply<Distribution> {
    let work = product.work;
    let mut waiting = Waiting {
        product,
        count,
        lengths: None,
    };
    let (in_floats, exactly) = (Waiting::run::<f64>, Waiting::run::<UBig>);
    exact_or_numeric(&mut waiting, in_floats, exactly, work)
}

/// Refuses games that may never stop. It says nothing if the product seems to be endless.
pub fn require_stop(problem: &Problem) -> Reply<()> {
    let budget = &mut Budget::estimate();
    let product = &mut Product::new(problem)?;
    let start = product.start::<f64>(budget)?;
    if !product.explore(Some(limits::ENDLESS_CHAIN_BYTES))? {
        return Ok(());
    }

    let absorption = Absorption::explore(product, budget)?.ok_or_else(too_large)?;
    let mut passes = Passes::new(product, &absorption, &start, budget)?;
    match passes.may_never_stop {
        true => Err(passes.never_stopping()?),
        false => Ok(()),
    }
}

/// The mean number of steps until `until` holds, which it must.
pub fn mean_wait<S: Scalar>(problem: &Problem, budget: &mut Budget) -> Reply<S> {
    let product = &mut Product::new(problem)?;
    let start = product.start::<S>(budget)?;
    let absorption = Absorption::explore(product, budget)?.ok_or_else(too_large)?;

    let mut passes = Passes::new(product, &absorption, &start, budget)?;
    if passes.may_never_stop {
        return Err(passes.never_stopping()?);
    }
    Ok(passes.sum_over_steps()?)
}

struct Waiting<'a> {
    product: Product<'a>,
    count: WaitCount,
    /// They are found in the run in floats, and kept for the exact one.
    lengths: Option<WaitLengths>,
}

/// The figures of a wait that do not come from its rows.
struct WaitSummary<S> {
    /// The chance that a game has a value.
    valued: S,
    /// The mean and the variance, if every game stops.
    moments: Option<(Number, Number)>,
    /// How long a game with a value can be.
    extent: Extent,
}

impl Waiting<'_> {
    fn run<M: Mass>(&mut self, budget: &mut Budget) -> Reply<Distribution> {
        let start = self.product.start::<M::Scalar>(budget)?;
        if !M::Scalar::EXACT
            && self.seems_to_count_for_ever()?
            && let Some(lengths) = unless_too_large(self.short_walk(&start))?
        {
            budget.rule_out_exactness()?;
            return self.by_walking(lengths);
        }
        let Some(absorption) = Absorption::explore(&mut self.product, budget)? else {
            budget.rule_out_exactness()?;
            let until = WalkEnd::Negligible {
                most_links: limits::OPEN_WALK_STEPS,
                may_forget: true,
            };
            let lengths = WaitLengths::walk(
                &mut self.product,
                &in_floats(&start),
                until,
                Extent::Unknown,
            )?;
            return self.by_walking(lengths);
        };
        let summary = self.summary(&absorption, &start, budget)?;
        let extent = match summary.moments {
            Some(_) => summary.extent,
            None => Extent::Unbounded,
        };
        drop(absorption);

        let (ever, counted) = match self.count {
            WaitCount::Wait => (summary.valued.clone(), M::Scalar::one()),
            WaitCount::Steps | WaitCount::Drought => (M::Scalar::one(), summary.valued.clone()),
        };
        let lengths = match self.lengths.take() {
            Some(lengths) => lengths,
            None => {
                let uncounted = (1 - self.count.first()) as f64;
                let solved = WalkEnd::Solved(Solved {
                    valued: summary.valued.float(),
                    mean_steps: summary.moments.as_ref().map(|it| it.0.value() + uncounted),
                });
                WaitLengths::walk(&mut self.product, &in_floats(&start), solved, extent)?
            }
        };

        let first = self.count.first();
        let mut distribution = lengths.distribution(first, counted.float(), extent)?;
        if summary.extent == Extent::Unbounded {
            rows::drop_limit_points(&mut distribution.points, ever.float());
        }
        if M::Scalar::EXACT {
            let budget = &mut self.count.rows_budget();
            let rows = &mut distribution.rows;
            make_exact::<M>(rows, &mut self.product, start, &counted, budget)?;
        }
        self.lengths = Some(lengths);

        let (mean, variance) = summary.moments.unzip();
        Ok(Distribution {
            ever: probability(ever)?,
            mean,
            variance,
            ..distribution
        })
    }

    fn summary<S: Scalar>(
        &self,
        absorption: &Absorption<S>,
        start: &[(VertexId, S)],
        budget: &mut Budget,
    ) -> Reply<WaitSummary<S>> {
        let mut passes = Passes::new(&self.product, absorption, start, budget)?;
        if passes.may_never_stop && self.count != WaitCount::Wait {
            return Err(passes.never_stopping()?);
        }
        if !passes.may_never_stop && !absorption.can_end(GameEnd::has_value) {
            return Err(Refusal::ImpossibleGiven);
        }

        let valued = passes.valued()?;
        let moments = (!passes.may_never_stop).then(|| passes.moments(&valued, self.count));
        let moments = moments.transpose()?;
        drop(passes);

        Ok(WaitSummary {
            valued,
            moments,
            extent: Extent::of(&self.product, absorption, start),
        })
    }

    /// Whether a rule's own states seem to have no end, as where it remembers a gambler's money.
    fn seems_to_count_for_ever(&mut self) -> Result<bool> {
        let product = &mut self.product;
        Ok(product.drawing.rule.keeps_variables()
            && product.machine.is_finite()
            && !product.explore(Some(limits::ENDLESS_CHAIN_BYTES))?
            && product.depth() > DEEP)
    }

    /// A walk that is given up soon, and leaves the product as it is.
    fn short_walk<S: Scalar>(&mut self, start: &[(VertexId, S)]) -> Result<WaitLengths> {
        let until = WalkEnd::Negligible {
            most_links: limits::SHORT_WALK_STEPS,
            may_forget: false,
        };
        WaitLengths::walk(&mut self.product, &in_floats(start), until, Extent::Unknown)
    }

    /// The whole answer from a walk, for a product that seems to be endless.
    fn by_walking(&self, lengths: WaitLengths) -> Reply<Distribution> {
        let valued = lengths.valued;
        let first = self.count.first();

        if let Some(lost) = lengths.never {
            let ever = probability(1.0 - lost)?;
            if self.count != WaitCount::Wait {
                return Err(Refusal::MayNeverStop { ever });
            }
            let rest = lengths.distribution(first, 1.0, Extent::Unknown)?;
            let max = Maximum::Unbounded;
            let mut wait = Distribution { ever, max, ..rest };
            rows::drop_limit_points(&mut wait.points, 1.0 - lost);
            return Ok(wait);
        }
        if valued == 0.0 {
            return Err(Refusal::ImpossibleGiven);
        }

        let chances: Vec<f64> = lengths.chances().map(|chance| chance / valued).collect();
        let steps = (first..).take(chances.len());
        let values: Vec<f64> = steps.map(|value| value as f64).collect();
        let moments = Moments::of(&values, &chances, Some(lengths.unfinished / valued))?;
        Ok(Distribution {
            mean: moments.mean,
            variance: moments.variance,
            heavy_tail: moments.heavy_tail,
            ..lengths.distribution(first, valued, Extent::Unknown)?
        })
    }
}

fn in_floats<S: Scalar>(start: &[(VertexId, S)]) -> Vec<(VertexId, f64)> {
    let in_float = |(vertex, chance): &(VertexId, S)| (*vertex, chance.float());
    start.iter().map(in_float).collect()
}

/// Repeated solves, each of which starts a game afresh from every step of the one before.
struct Passes<'a, S: Scalar> {
    product: &'a Product<'a>,
    absorption: &'a Absorption<S>,
    solver: FlowSolver<'a, S>,
    budget: &'a mut Budget,
    may_never_stop: bool,
    /// Whether every game ends with a value, so that whatever starts is known to end with one.
    is_always_valued: bool,
    /// What the latest pass starts with, until it is solved. Then it is the visits.
    amounts: Vec<S>,
    is_solved: bool,
}

impl<'a, S: Scalar> Passes<'a, S> {
    fn new(
        product: &'a Product,
        absorption: &'a Absorption<S>,
        start: &[(VertexId, S)],
        budget: &'a mut Budget,
    ) -> Result<Passes<'a, S>> {
        let solver = FlowSolver::new(&absorption.flow, budget, product.work)?;
        let can_end = |sought: GameEnd| absorption.can_end(|end| *end == sought);
        let may_never_stop = solver.trapped_state().is_some() || can_end(GameEnd::Never);
        Ok(Passes {
            product,
            absorption,
            solver,
            budget,
            may_never_stop,
            is_always_valued: !may_never_stop && !can_end(GameEnd::Rejected),
            amounts: absorption.spread(start),
            is_solved: false,
        })
    }

    fn solve(&mut self) -> Result<()> {
        if !self.is_solved {
            let start = std::mem::take(&mut self.amounts);
            self.amounts = self.solver.visits(start, self.budget)?;
            self.is_solved = true;
        }
        Ok(())
    }

    /// How much of what the latest pass starts with ends with a value.
    fn valued(&mut self) -> Result<S> {
        if !self.is_always_valued {
            self.solve()?;
            let (absorption, visits) = (self.absorption, &self.amounts);
            return absorption.leaving(visits, GameEnd::has_value, self.budget);
        }

        for amount in &self.amounts {
            self.budget.pay_for_fractions(1, amount)?;
        }
        Ok(S::sum(&self.amounts))
    }

    /// Starts the next pass, and gives how much of it ends with a value.
    fn sum_over_steps(&mut self) -> Result<S> {
        self.solve()?;
        for (vertex, visits) in self.amounts.iter_mut().enumerate() {
            if !self.product.is_between_steps(vertex) {
                *visits = S::default();
            }
        }
        self.is_solved = false;
        self.valued()
    }

    /// The mean and the variance of the games that end with a value, whose chance is `valued`.
    fn moments(&mut self, valued: &S, count: WaitCount) -> Result<(Number, Number)> {
        // A game of W steps passes W places between steps. From those, W(W+1)/2 steps are to come.
        let mean = self.sum_over_steps()? / valued;
        let triangle = self.sum_over_steps()? / valued;
        let variance = triangle * &S::whole(2u8) - &mean - &mean.times(&mean);
        let variance = match finite(variance)? {
            Number::Numeric(rounded) => Number::Numeric(rounded.max(0.0)),
            exact => exact,
        };
        let mean = finite(mean - &S::whole(1 - count.first()))?;
        Ok((mean, variance))
    }

    /// The refusal for games that may never stop.
    fn never_stopping(&mut self) -> Result<Refusal> {
        self.solve()?;
        let stops = |end: &GameEnd| *end != GameEnd::Never;
        let ever = self.absorption.leaving(&self.amounts, stops, self.budget)?;
        let ever = probability(ever)?;
        Ok(Refusal::MayNeverStop { ever })
    }
}

/// An endless tail is followed for between these many steps, until it is steady.
const FEWEST_STEPS: usize = 1 << 14;
const MOST_STEPS: usize = 1 << 20;
/// The steps that are followed in any case.
const MOST_STEPS_OF_ALL: usize = 1 << 22;
/// A steady tail must give the mean that was solved for, to within this part.
const MEAN_TOLERANCE: f64 = 1e-9;

/// How many steps a game that ends with a value can take.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    Steps(u64),
    Unbounded,
    Unknown,
}

impl Extent {
    /// The longest path, by components from last to first. One with a step in it can be gone round
    /// for ever.
    fn of<S>(product: &Product, absorption: &Absorption<S>, start: &[(VertexId, S)]) -> Extent {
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
enum WalkEnd {
    /// When its shape is known.
    Solved(Solved),
    /// When the games that may yet end cannot matter.
    Negligible { most_links: u64, may_forget: bool },
}

/// What a linear solve has shown of the games that end with a value.
#[derive(Clone, Copy)]
struct Solved {
    /// Their chance.
    valued: f64,
    mean_steps: Option<f64>,
}

/// The chance that a game ends with a value at each step from the first, in floats.
#[derive(Default)]
struct WaitLengths {
    /// `None` where none can.
    chances: Vec<Option<f64>>,
    /// The chance of doing so at all, and later than those steps.
    valued: f64,
    rest: f64,
    /// How `rest` is spread, if that is known.
    tail: Option<SteadyTail>,
    /// The chance of the games that were seen to be endless, if there were any.
    never: Option<f64>,
    /// The chance of the games that were still going.
    unfinished: f64,
}

impl WaitLengths {
    fn walk(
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
                (None, _) if is_at_limit => return Err(too_much_work()),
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
        }

        lengths.valued = solved.map_or(total, |solved| solved.valued);
        lengths.unfinished = walk.chance_going();
        if walk.going.is_empty() || extent == Extent::Steps(lengths.chances.len() as u64) {
            lengths.rest = 0.0;
        }
        Ok(lengths)
    }

    fn chances(&self) -> impl Iterator<Item = f64> {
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
    fn distribution(&self, first: u64, counted: f64, extent: Extent) -> Result<Distribution> {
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

/// Works the first rows out again exactly, for as long as the budget lasts. Each chance is taken as
/// a share of `counted`.
fn make_exact<M: Mass>(
    rows: &mut [ValueChance],
    product: &mut Product,
    start: Vec<(VertexId, M::Scalar)>,
    counted: &M::Scalar,
    budget: &mut Budget,
) -> Result<()> {
    let mut walk = ForwardWalk::<M>::new(start);
    let mut at_most = M::Scalar::default();

    for row in rows {
        let Some(mass) = unless_too_large(next_valued(&mut walk, product, budget))? else {
            break;
        };
        let chance = mass.over(&walk.denominator) / counted;
        at_most += &chance;
        row.chance = chance.number();
        row.at_most = at_most.clone().number();
    }
    Ok(())
}

/// Walks to the next step at which a game can end with a value, and gives the mass that does.
fn next_valued<M: Mass>(
    walk: &mut ForwardWalk<M>,
    product: &mut Product,
    budget: &mut Budget,
) -> Result<M> {
    loop {
        walk.step(product, budget)?;
        let ended = walk.ended.drain();
        let valued = ended.filter(|(end, _)| product.ends[*end].has_value());
        let masses: Vec<M> = valued.map(|(_, mass)| mass).collect();
        if !masses.is_empty() {
            budget.pay_for_reducing(2, 2 * walk.bits())?;
            return Ok(M::total(&masses));
        }
    }
}
