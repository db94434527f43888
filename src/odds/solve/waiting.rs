//! How long games last: the moments by a linear solve, and the rows by a walk.

use dashu_int::UBig;

use super::absorption::Absorption;
use super::calculation::{Mass, exact_or_numeric, finite, probability};
use super::lengths::{Extent, Solved, WaitLengths, WalkEnd};
use super::moments::{LeftOut, Moments};
use super::product::{Product, VertexId};
use super::walk::ForwardWalk;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::Number;
use crate::base::work::unless_too_large;
use crate::markov::{Budget, FlowSolver, Scalar};
use crate::odds::machine::{GameEnd, Problem};
use crate::odds::rows;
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
    pub(super) fn rows_budget(self) -> Budget {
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
            && product.is_past_exact()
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
        let moments = Moments::of(
            &values,
            &chances,
            Some(LeftOut::of(lengths.unfinished / valued)),
        )?;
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
pub(super) struct Passes<'a, S: Scalar> {
    product: &'a Product<'a>,
    absorption: &'a Absorption<S>,
    solver: FlowSolver<'a, S>,
    budget: &'a mut Budget,
    pub may_never_stop: bool,
    /// Whether every game ends with a value, so that whatever starts is known to end with one.
    is_always_valued: bool,
    /// What the latest pass starts with, until it is solved. Then it is the visits.
    amounts: Vec<S>,
    is_solved: bool,
}

impl<'a, S: Scalar> Passes<'a, S> {
    pub fn new(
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
    pub fn moments(&mut self, valued: &S, count: WaitCount) -> Result<(Number, Number)> {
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

/// Works the first rows out again exactly, for as long as the budget lasts. Each chance is taken as
/// a share of `counted`.
pub(super) fn make_exact<M: Mass>(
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
