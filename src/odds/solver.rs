//! Answers that are worked out and not simulated: by a short cut if there is one, or by the chain.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::answer::{Distribution, Maximum, Refusal, Reply, ValueChance};
use super::drawing::{Drawing, Goal, Moment, Step};
use super::exponential::Exponential;
use super::machine::{Accumulator, Problem, Reductions};
use super::measure::{Formula, Measure, Window};
use super::pattern::Pattern;
use super::short_cuts::bag_drought::BagDrought;
use super::short_cuts::bag_wait::BagWait;
use super::short_cuts::{counting, power};
use super::solve::{self, GameEnds, WaitCount};
use crate::arithmetic::{PureFunction, Real};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::number::{Number, Precision, ratio};
use crate::base::work::Work;
use crate::randomizer::{Rule, Shape, too_large};

/// Past this many kinds of item, a question about each would take longer than a simulation.
const MOST_KINDS: usize = 500;
/// A smaller bag, or a sum with a smaller mean, is left to the chain, which gives more exact rows.
const LARGE_BAG: u64 = 20_000;
const LARGE_MEAN: u32 = 1_000;
/// The rows of a sum with no bound that are worked out again exactly.
const MOST_REFINED_ROWS: usize = 100;

/// Solves one question, or fails with an error that says it is too large. All its attempts share
/// one limit on work.
pub struct Solver<'a> {
    pub reductions: Reductions,
    pub work: Work<'a>,
}

impl<'a> Solver<'a> {
    pub fn new(work: &Work<'a>) -> Solver<'a> {
        Solver {
            reductions: Reductions::ALL,
            work: work.limited(limits::EXACT_WORK),
        }
    }

    pub fn chance(&self, drawing: &Drawing, condition: &Formula) -> Reply<Number> {
        let problem = self.problem(drawing, Goal::Condition(condition))?;
        let chance = self.ends(&problem)?.chance()?;
        Ok(chance.no_better_than(problem.machine.precision()))
    }

    pub fn distribution(&self, drawing: &Drawing, quantity: &Formula) -> Reply<Distribution> {
        let is_wait = *quantity == Formula::Variable(Measure::Draws)
            && drawing.step() == Step::Draw
            && drawing.within.is_none();
        if is_wait {
            return self.wait(drawing, WaitCount::Steps);
        }

        match self.long_count(drawing, quantity) {
            Ok(Some(distribution)) => return Ok(distribution),
            Err(refusal) if !refusal.is_too_large() => return Err(refusal),
            _ => {}
        }

        let problem = self.problem(drawing, Goal::Quantity(quantity))?;
        let distribution = self.ends(&problem)?.distribution()?;
        Ok(distribution.no_better_than(problem.machine.precision()))
    }

    /// The mean of a quantity that is a sum, which takes no state for each of its values.
    pub fn mean_of_sum(&self, drawing: &Drawing, quantity: &Formula) -> Reply<Option<Number>> {
        let Some(accumulator) = Accumulator::of(drawing, quantity, &self.work)? else {
            return Ok(None);
        };
        let precision = accumulator.problem.machine.precision();
        let found = solve::accumulated(&accumulator)?;
        Ok(found.map(|found| Number::Exact(found.mean).no_better_than(precision)))
    }

    /// The distribution of a count or sum that grows large before drawing stops, if it is one.
    fn long_count(&self, drawing: &Drawing, quantity: &Formula) -> Reply<Option<Distribution>> {
        if drawing.within.is_some() || drawing.step() == Step::Round || !self.reductions.short_cuts
        {
            return Ok(None);
        }
        let work = self.work.limited(limits::PROBE_WORK);
        let Some(probe) =
            Accumulator::of(drawing, quantity, &work)?.filter(|it| it.problem.machine.is_finite())
        else {
            return Ok(None);
        };
        if solve::accumulated(&probe)?.is_none_or(|found| found.mean < LARGE_MEAN.into()) {
            return Ok(None);
        }

        let sum = Accumulator {
            problem: Problem {
                work: &self.work,
                ..probe.problem
            },
            ..probe
        };
        let precision = sum.problem.machine.precision();
        Ok(solve::long_count(&sum)?.map(|found| found.no_better_than(precision)))
    }

    /// Refuses games that may never stop, where the stop alone makes a finite chain and the whole
    /// question does not.
    fn require_stop(&self, problem: &Problem) -> Reply<()> {
        if problem.drawing.within.is_some() || problem.machine.is_finite() {
            return Ok(());
        }
        let work = self.work.limited(limits::PROBE_WORK);
        let stop = Problem::new(problem.drawing, Goal::Wait, self.reductions, &work)?;
        match stop.machine.is_finite().then(|| solve::require_stop(&stop)) {
            Some(Err(refusal)) if !refusal.is_too_large() => Err(refusal),
            _ => Ok(()),
        }
    }

    /// Recomputes the moments and first rows of a sum exactly, if the number of draws is not fixed.
    pub fn refine_sum(
        &self,
        drawing: &Drawing,
        quantity: &Formula,
        rough: &mut Distribution,
    ) -> Reply<()> {
        if drawing.most_draws().is_some() || rough.max != Maximum::Unknown {
            return Ok(());
        }
        if let Some(exponential) = Exponential::of(quantity) {
            exponential.refine(drawing, rough, &self.work)?;
            let formulas = [
                Some(quantity),
                drawing.until.as_ref(),
                drawing.given.as_ref(),
            ];
            let precision = formulas.into_iter().flatten().map(Formula::precision).max();
            *rough = rough.clone().no_better_than(precision.unwrap_or_default());
            return Ok(());
        }
        let Some(accumulator) = Accumulator::of(drawing, quantity, &self.work)? else {
            return Ok(());
        };
        let Some(found) = solve::accumulated(&accumulator)? else {
            return Ok(());
        };

        let precision = accumulator.problem.machine.precision();
        let exact = |number| Number::Exact(number).no_better_than(precision);
        rough.mean = Some(exact(found.mean));
        rough.variance = Some(exact(found.variance));
        rough.heavy_tail = None;
        if found.is_unbounded {
            rough.max = Maximum::Unbounded;
        }

        // Capped just past its first rows, a sum that only rises has those rows and a finite chain.
        let is_numeric = |row: &&ValueChance| row.chance.precision() == Precision::Numeric;
        let last = rough.rows.iter().take(MOST_REFINED_ROWS).rfind(is_numeric);
        if let Some(last) = last.filter(|_| accumulator.only_rises()) {
            let last = last.value.clone();
            let cap = last.plus(&Real::ONE)?.into();
            let capped = Formula::call(PureFunction::Min, vec![quantity.clone(), cap]);
            let mut rows = self.distribution(drawing, &capped)?.rows;

            rows.retain(|row| row.value <= last);
            let replaced = rough.rows.partition_point(|row| row.value <= last);
            rough.rows.splice(..replaced, rows);
        }
        Ok(())
    }

    pub fn wait(&self, drawing: &Drawing, count: WaitCount) -> Reply<Distribution> {
        let problem = self.problem(drawing, Goal::Wait)?;
        let wait = match self.wait_by_short_cut(&problem)? {
            Some(wait) => wait,
            None => solve::wait(&problem, count)?,
        };
        Ok(wait.no_better_than(problem.machine.precision()))
    }

    fn wait_by_short_cut(&self, problem: &Problem) -> Reply<Option<Distribution>> {
        if !self.reductions.short_cuts {
            return Ok(None);
        }
        if let Some(wait) = BagWait::of(problem).filter(|wait| wait.size >= LARGE_BAG) {
            return Ok(Some(wait.distribution()));
        }
        match solve::renewed_wait(problem) {
            Err(refusal) if refusal.is_too_large() => Ok(None),
            renewed => renewed,
        }
    }

    /// A drought is the wait for an item just after it has come, less the draw that brings it.
    pub fn drought(&self, rule: &dyn Rule, item: Item) -> Reply<Distribution> {
        if let Shape::Bags(bags) = rule.shape()
            && bags.is_plain()
            && self.reductions.short_cuts
        {
            let copies = bags.pool.copies()[item.index()].into();
            let others = bags.size() - copies;
            return Ok(BagDrought { copies, others }.distribution(&self.work)?);
        }

        let drawing = Drawing {
            start: Moment {
                after: vec![item],
                anywhere: true,
            },
            until: Some(Measure::Count(Pattern::exactly(&[item]), Window::ALL).into()),
            ..Drawing::on(rule)
        };
        match self.wait(&drawing, WaitCount::Drought) {
            Err(Refusal::ImpossibleAfter { .. }) => Err(Refusal::NeverComes),
            drought => drought,
        }
    }

    /// The sum, over the items, of the chance that one comes twice running.
    pub fn repeat_chance(&self, rule: &dyn Rule) -> Reply<Number> {
        if let Shape::Independent(weights) = rule.shape()
            && self.reductions.short_cuts
        {
            let squares: UBig = weights.whole().iter().map(UBig::sqr).sum();
            return Ok(Number::Exact(ratio(squares, weights.total().sqr())));
        }

        let kinds = rule.symmetry().members();
        if kinds.len() > MOST_KINDS {
            return Err(too_large().into());
        }
        let mut drawing = Drawing::on(rule);
        drawing.start.anywhere = true;
        drawing.within = Some(2);

        let mut sum = RBig::ZERO;
        let mut precision = Precision::Exact;
        for kind in kinds {
            let twice = Measure::At(1, Pattern::exactly(&[kind[0]; 2]));
            let chance = self.chance(&drawing, &twice.into())?;
            precision = precision.max(chance.precision());
            sum += chance.to_fraction() * RBig::from(kind.len());
        }
        Ok(Number::Exact(sum).no_better_than(precision))
    }

    fn problem<'p>(&'p self, drawing: &'p Drawing, goal: Goal) -> Result<Problem<'p>> {
        Problem::new(drawing, goal, self.reductions, &self.work)
    }

    fn ends(&self, problem: &Problem) -> Reply<Box<dyn GameEnds>> {
        if self.reductions.short_cuts {
            for short_cut in [power::ends, counting::ends] {
                if let Some(ends) = short_cut(problem)? {
                    return Ok(ends);
                }
            }
        }
        self.require_stop(problem)?;
        solve::ends(problem)
    }
}
