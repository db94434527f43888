//! The questions that can be asked. Each answer is exact if it can be, else numeric, else
//! simulated, and no better than the rule's weights or the question's constants.

use super::answer::{Distribution, Refusal, Reply, SequenceChance};
use super::drawing::{Drawing, Goal, Moment};
use super::machine::{Problem, Reductions};
use super::measure::Formula;
use super::short_cuts::collection;
use super::simulate;
use super::solve::{self, WaitCount};
use super::solver::Solver;
use crate::base::error::{Error, ErrorKind, error};
use crate::base::limits;
use crate::base::names::Item;
use crate::base::number::Number;
use crate::base::work::Work;
use crate::randomizer::Rule;

pub use super::simulate::observe;

/// The chance that a condition holds when drawing stops.
pub fn chance(drawing: &Drawing, condition: &Formula, work: &Work) -> Reply<Number> {
    drawing.check_seen()?;
    let work = &work.for_question();
    let solved = Solver::new(work).chance(drawing, condition);
    let chance = or_simulated(solved, work, |work| {
        simulate::chance(drawing, condition, work)
    })?;
    Ok(chance.no_better_than(drawing.rule.precision()))
}

/// How a quantity is distributed when drawing stops.
pub fn distribution(drawing: &Drawing, quantity: &Formula, work: &Work) -> Reply<Distribution> {
    drawing.check_seen()?;
    let work = &work.for_question();
    let solver = Solver::new(work);
    let simulate = |work: &Work| simulate::distribution(drawing, Goal::Quantity(quantity), work);
    let mut distribution = or_simulated(solver.distribution(drawing, quantity), work, simulate)?;
    match solver.refine_sum(drawing, quantity, &mut distribution) {
        Err(refusal) if !refusal.is_too_large() => Err(refusal),
        _ => Ok(finished(distribution, drawing.rule)),
    }
}

/// The mean of a quantity when drawing stops, if it has one.
pub fn mean(drawing: &Drawing, quantity: &Formula, work: &Work) -> Reply<Option<Number>> {
    drawing.check_seen()?;
    let work = &work.for_question();
    match Solver::new(work).mean_of_sum(drawing, quantity) {
        Ok(Some(mean)) => Ok(Some(mean.no_better_than(drawing.rule.precision()))),
        Err(refusal) if !refusal.is_too_large() => Err(refusal),
        _ => Ok(distribution(drawing, quantity, work)?.mean),
    }
}

/// How many steps it takes for `until` to hold, which it need not. There is no `within` or `given`.
pub fn wait(drawing: &Drawing, work: &Work) -> Reply<Distribution> {
    drawing.check_seen()?;
    let work = &work.for_question();
    let solved = Solver::new(work).wait(drawing, WaitCount::Wait);
    let wait = or_simulated(solved, work, |work| {
        simulate::distribution(drawing, Goal::Wait, work)
    })?;
    Ok(finished(wait, drawing.rule))
}

/// The sequences for which a condition holds, in the order of the items.
pub fn sequences(drawing: &Drawing, wanted: &Formula, work: &Work) -> Reply<Vec<SequenceChance>> {
    drawing.check_seen()?;
    let goal = Goal::Condition(wanted);
    let problem = Problem::new(drawing, goal, Reductions::OF_MEMORY, work)?;
    let mut sequences = solve::sequences(&problem)?;

    let precision = problem.machine.precision().max(drawing.rule.precision());
    for listed in &mut sequences {
        listed.chance = listed.chance.clone().no_better_than(precision);
    }
    Ok(sequences)
}

/// The chance that each item is the next.
pub fn next_item(rule: &dyn Rule, start: &Moment, work: &Work) -> Reply<Vec<Number>> {
    let drawing = &Drawing {
        start: start.clone(),
        ..Drawing::on(rule)
    };
    drawing.check_seen()?;
    let work = &work.for_question();
    let solved = solve::next_item(drawing, &work.limited(limits::EXACT_WORK));
    let chances = or_simulated(solved, work, |work| simulate::next_item(drawing, work))?;
    let limited = |chance: Number| chance.no_better_than(rule.precision());
    Ok(chances.into_iter().map(limited).collect())
}

/// How many other pieces come between two of an item, over a long game.
pub fn drought(rule: &dyn Rule, item: Item, work: &Work) -> Reply<Distribution> {
    if !rule.can_deal(item) {
        return Err(Refusal::NeverComes);
    }
    let work = &work.for_question();
    let solved = Solver::new(work).drought(rule, item);
    let drought = or_simulated(solved, work, |work| simulate::drought(rule, item, work))?;
    Ok(finished(drought, rule))
}

/// The mean number of draws, from a game's start, until every item that can come has come.
pub fn collect(rule: &dyn Rule, work: &Work) -> Reply<Number> {
    let work = &work.for_question();
    let simulate = |work: &Work| simulate::mean_wait(&collection::drawing(rule), work);
    let mean = or_simulated(collection::mean(rule, work), work, simulate)?;
    Ok(mean.no_better_than(rule.precision()))
}

/// The chance that a piece of a long game is the same as the one before it.
pub fn repeat_chance(rule: &dyn Rule, work: &Work) -> Reply<Number> {
    let work = &work.for_question();
    let solved = Solver::new(work).repeat_chance(rule);
    let chance = or_simulated(solved, work, |work| {
        Ok(simulate::repeat_chance(rule, work)?)
    })?;
    Ok(chance.no_better_than(rule.precision()))
}

fn finished(distribution: Distribution, rule: &dyn Rule) -> Distribution {
    distribution
        .no_better_than(rule.precision())
        .with_settled_points()
}

/// Falls back on a simulation if the problem was too large to solve, and notes why it was.
fn or_simulated<T>(
    solved: Reply<T>,
    work: &Work,
    simulate: impl FnOnce(&Work) -> Reply<T>,
) -> Reply<T> {
    let obstacle = match solved {
        Err(Refusal::Failed(error)) if error.kind() == ErrorKind::TooLarge => error,
        solved => return solved,
    };
    work.note_obstacle(obstacle.clone());

    match simulate(&work.limited(work.left_to_simulate())) {
        Err(refusal) if refusal.is_too_large() => Err(too_long_to_simulate(&obstacle).into()),
        simulated => simulated,
    }
}

fn too_long_to_simulate(obstacle: &Error) -> Error {
    let error = error!(
        "{}, and the games are too long to simulate",
        obstacle.message()
    );
    let error = error.of_kind(ErrorKind::TooLarge);
    obstacle.advice().into_iter().fold(error, Error::help)
}
