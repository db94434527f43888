//! Compiling a question to a machine.

use std::cell::Cell;

use dashu_ratio::RBig;

use super::linear::{Increments, LinearForm};
use super::query::{Predicate, Query};
use super::query_compiler::QueryCompiler;
use super::register_file::RegisterFile;
use super::running::QuestionMachine;
use super::speller;
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::odds::drawing::{Drawing, Goal};
use crate::odds::formula::Formula;
use crate::odds::measure::Measure;
use crate::odds::occupancy::Occupancy;
use crate::randomizer::Partition;

/// The ways of saving work that may be used. None of them changes an answer.
#[derive(Clone, Copy, Debug)]
pub struct Reductions {
    /// Merging items, merging and capping figures, and dropping settled games.
    pub memory: bool,
    /// Counting how many items have come once, twice and so on, and not which.
    pub occupancy: bool,
    /// Formulas in place of the chain.
    pub short_cuts: bool,
}

impl Reductions {
    pub const ALL: Reductions = Reductions {
        memory: true,
        occupancy: true,
        short_cuts: true,
    };

    /// For a machine that is to read actual items.
    pub const OF_MEMORY: Reductions = Reductions {
        memory: true,
        occupancy: false,
        short_cuts: false,
    };
}

/// A question that is ready to be solved or simulated.
pub struct Problem<'a> {
    pub drawing: &'a Drawing<'a>,
    pub machine: QuestionMachine,
    pub work: &'a Work<'a>,
}

impl<'a> Problem<'a> {
    pub fn new(
        drawing: &'a Drawing,
        goal: Goal,
        reductions: Reductions,
        work: &'a Work,
    ) -> Result<Problem<'a>> {
        Problem::about(goal.formula(), drawing, goal, reductions, work)
    }

    /// Compiles a machine that distinguishes the items that `subject` does, even if `goal` does not.
    fn about(
        subject: Option<&Formula>,
        drawing: &'a Drawing,
        goal: Goal,
        reductions: Reductions,
        work: &'a Work,
    ) -> Result<Problem<'a>> {
        let formulas = subject
            .into_iter()
            .chain(&drawing.until)
            .chain(&drawing.given);
        let measures: Vec<&Measure> = formulas.clone().flat_map(Formula::variables).collect();
        let precision = formulas.map(Formula::precision).max().unwrap_or_default();

        let uses_occupancy = reductions.occupancy && Occupancy::suits(drawing, &measures);
        let partition = if reductions.memory {
            partition(drawing, &measures, uses_occupancy, work)?
        } else {
            Partition::each(drawing.rule.names().count())
        };

        let mut compiler = QueryCompiler {
            file: RegisterFile::new(drawing, &partition, work),
            reduces: reductions.memory,
        };
        let until = drawing.until.as_ref();
        let until = until.map(|until| compiler.predicate(until)).transpose()?;
        let given = match &drawing.given {
            Some(given) => compiler.predicate(given)?,
            None => Predicate::Always(true),
        };
        let goal = match goal {
            Goal::Condition(condition) => Query::Truth(compiler.predicate(condition)?),
            Goal::Quantity(quantity) => compiler.query(quantity)?,
            Goal::Wait => Query::Constant(Real::ZERO),
        };

        let file = compiler.file;
        let occupancy = || Occupancy::new(drawing.rule, &partition, &measures, file.most_earlier());
        let machine = QuestionMachine {
            occupancy: uses_occupancy.then(occupancy),
            clock_limit: file.clock_limit,
            registers: file.registers,
            until,
            given,
            goal,
            is_bounded: drawing.within.is_some(),
            drops_settled: reductions.memory,
            precision: Cell::new(precision),
            partition,
        };
        Ok(Problem {
            drawing,
            machine,
            work,
        })
    }
}

/// A quantity to which each draw adds something that depends only on its item, beside a machine
/// that knows when to stop but does not remember the quantity.
pub struct Accumulator<'a> {
    pub problem: Problem<'a>,
    pub initial: RBig,
    /// What each class adds.
    pub steps: Vec<RBig>,
}

impl<'a> Accumulator<'a> {
    /// The quantity as an accumulator, if it is one.
    pub fn of(drawing: &'a Drawing, quantity: &Formula, work: &'a Work) -> Result<Option<Self>> {
        let Some(form) = LinearForm::of(quantity) else {
            return Ok(None);
        };
        let reductions = Reductions::OF_MEMORY;
        let mut problem = Problem::about(Some(quantity), drawing, Goal::Wait, reductions, work)?;

        // Its goal is settled from the start, but the quantity is not.
        problem.machine.drops_settled = false;

        let examples = problem.machine.partition.examples();
        let increments = Increments::of(&form.terms, &examples, drawing.last_draw());
        Ok(increments
            .and_then(Increments::of_every_draw)
            .map(|steps| Accumulator {
                problem,
                initial: form.constant.clone(),
                steps,
            }))
    }

    /// Whether no draw makes it less.
    pub fn only_rises(&self) -> bool {
        self.steps.iter().all(|step| *step >= RBig::ZERO)
    }
}

/// The coarsest partition that serves the measures, and the pieces already seen.
fn partition(
    drawing: &Drawing,
    measures: &[&Measure],
    uses_occupancy: bool,
    watch: &dyn Watch,
) -> Result<Partition> {
    let names = drawing.rule.names();

    let mut partition = Partition::by(names.count(), |_| ());
    for measure in measures {
        watch.poll()?;
        partition = match measure {
            Measure::Count(pattern, _)
            | Measure::When(pattern)
            | Measure::At(_, pattern)
            | Measure::Hold(pattern) => pattern.refine(partition),
            Measure::Distinct(items, _) | Measure::Alike(items, _) if !uses_occupancy => {
                partition.split(|item| items.contains(item).then_some(item))
            }
            Measure::Streak(items) | Measure::Distinct(items, _) | Measure::Alike(items, _) => {
                partition.split(|item| items.contains(item))
            }
            Measure::Sum(values, _) | Measure::Highest(values, _) | Measure::Lowest(values, _) => {
                partition.split(|item| &values[item.index()])
            }
            Measure::Spells { word, flips } => {
                let useful = speller::fits(word, flips, names, watch)?;
                partition.split(|item| useful.binary_search_by_key(&item, |&(item, _)| item).ok())
            }
            Measure::Draws => partition,
        };
    }
    Ok(drawing.start.refine(partition, drawing.rule))
}
