//! How long games last: the moments by a linear solve, and the rows by a walk.

use dashu_int::UBig;

use super::absorption::Absorption;
use super::calculation::{Mass, exact_or_numeric, finite, probability};
use super::ends::float_moments;
use super::lengths::{Extent, WaitLengths, make_exact};
use super::product::{Product, VertexId};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::markov::{Budget, FlowSolver, Scalar};
use crate::odds::answer::{Distribution, Refusal, Reply};
use crate::odds::machine::{GameEnd, Problem};
use crate::odds::rows;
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

pub fn wait(problem: &Problem, count: WaitCount) -> Reply<Distribution> {
    let mut waiting = Waiting {
        product: Product::new(problem)?,
        count,
        lengths: None,
    };
    exact_or_numeric(
        &mut waiting,
        Waiting::run::<f64>,
        Waiting::run::<UBig>,
        problem.work,
    )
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
        let Some(absorption) = Absorption::explore(&mut self.product, budget)? else {
            budget.rule_out_exactness()?;
            return self.by_walking(&start);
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
                let valued = Some(summary.valued.float());
                WaitLengths::walk(&mut self.product, &in_floats(&start), valued, extent)?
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
        let moments = if passes.may_never_stop {
            None
        } else {
            Some(passes.moments(&valued, self.count)?)
        };
        drop(passes);

        Ok(WaitSummary {
            valued,
            moments,
            extent: Extent::of(&self.product, absorption, start),
        })
    }

    /// The whole answer from a walk, for a product that seems to be endless.
    fn by_walking<S: Scalar>(&mut self, start: &[(VertexId, S)]) -> Reply<Distribution> {
        let lengths =
            WaitLengths::walk(&mut self.product, &in_floats(start), None, Extent::Unknown)?;
        let valued = lengths.total();
        let first = self.count.first();

        if let Some(lost) = lengths.never {
            let ever = probability(1.0 - lost)?;
            if self.count != WaitCount::Wait {
                return Err(Refusal::MayNeverStop { ever });
            }
            let rest = lengths.distribution(first, 1.0, Extent::Unbounded)?;
            return Ok(Distribution { ever, ..rest });
        }
        if valued == 0.0 {
            return Err(Refusal::ImpossibleGiven);
        }

        let chances: Vec<f64> = lengths.chances().map(|chance| chance / valued).collect();
        let steps = (first..).take(chances.len());
        let values: Vec<f64> = steps.map(|value| value as f64).collect();
        let (mean, variance) = float_moments(&values, &chances)?;
        Ok(Distribution {
            mean: Some(mean),
            variance: Some(variance),
            ..lengths.distribution(first, valued, Extent::Unknown)?
        })
    }
}

fn in_floats<S: Scalar>(start: &[(VertexId, S)]) -> Vec<(VertexId, f64)> {
    start
        .iter()
        .map(|(vertex, chance)| (*vertex, chance.float()))
        .collect()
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
            let visits = &self.amounts;
            return self
                .absorption
                .leaving(visits, GameEnd::has_value, self.budget);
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
        Ok(Refusal::MayNeverStop {
            ever: probability(ever)?,
        })
    }
}
