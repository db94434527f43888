//! A count or sum until a rare stop, as a wait.
//!
//! Let a game tick once for each 1 that is added to the sum, and pass over the draws that add
//! nothing. The sum is then the number of ticks before the stop, and the chain of the ticks is
//! finite, where one that remembers the sum is not.

use std::sync::Arc;

use dashu_ratio::RBig;
use smallvec::smallvec;

use super::absorption::Absorption;
use super::product::{LinkTarget, Product};
use super::waiting::{WaitCount, wait_in};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::number::over_common_denominator;
use crate::markov::{Budget, Flow, FlowSolver, Scalar};
use crate::odds::chain::Chain;
use crate::odds::machine::{Accumulator, Problem, Reductions};
use crate::odds::{Distribution, Drawing, Goal, Measure, Pattern, Reply, Window};
use crate::randomizer::{Class, Picks, State, Transition};
use crate::weights::Weights;

/// The most vertices, and the most that one draw may add.
const MOST_VERTICES: usize = 300;
const LARGEST_STEP: u32 = 100;

const TICK: Class = Class(0);
const STOP: Class = Class(1);
/// In a state, this stands for the vertex of a game that has stopped.
const STOPPED: u32 = u32::MAX;

/// A draw that adds something or stops the game, or both.
#[derive(Clone, Copy)]
struct Event {
    step: u32,
    to: u32,
}

type EventChances = Vec<(Event, RBig)>;

/// The distribution of a sum whose steps are small whole numbers, if every game stops and counts.
pub fn long_count(sum: &Accumulator) -> Reply<Option<Distribution>> {
    let whole = |step: &RBig| {
        u32::try_from(step.numerator())
            .ok()
            .filter(|&it| step.is_int() && it <= LARGEST_STEP)
    };
    let steps: Option<Vec<u32>> = sum.steps.iter().map(whole).collect();
    let Some(steps) = steps.filter(|_| sum.initial.is_zero()) else {
        return Ok(None);
    };
    let Some(next_events) = next_events(&sum.problem, &steps)? else {
        return Ok(None);
    };

    // A state is a vertex, and the ticks that are still owed for the draw that led there.
    let transitions = |state: &[u32]| -> Vec<Transition> {
        let deal = |Event { step, to }, weight| match step.checked_sub(1) {
            Some(owed) => Transition::new(TICK, weight, smallvec![to, owed]),
            None => Transition::new(STOP, weight, State::new()),
        };
        let events = match *state {
            [to, step] if step > 0 || to == STOPPED => {
                return vec![deal(Event { step, to }, 1u8.into())];
            }
            [vertex, _] => &next_events[vertex as usize],
            _ => &next_events[next_events.len() - 1],
        };
        let chances: Vec<RBig> = events.iter().map(|(_, chance)| chance.clone()).collect();
        let weights = over_common_denominator(&chances).0;
        events
            .iter()
            .zip(weights)
            .map(|((event, _), weight)| deal(*event, weight))
            .collect()
    };

    // The machine needs only the items of this rule.
    let rule = Picks::new(
        Arc::new(Weights::from_pairs([("tick", 1), ("stop", 1)])?),
        None,
    );
    let stop = Measure::Count(Pattern::exactly(&[Item(STOP.0)]), Window::ALL);
    let drawing = Drawing {
        until: Some(stop.into()),
        ..Drawing::on(&rule)
    };
    let work = sum.problem.work;
    let problem = Problem::new(&drawing, Goal::Wait, Reductions::OF_MEMORY, work)?;
    let chain = Chain::of(
        Box::new(transitions),
        problem.machine.partition.clone(),
        work,
    );
    wait_in(Product::with_chain(&problem, chain), WaitCount::Drought).map(Some)
}

/// The chance of each next event from each vertex, and last from the start.
fn next_events(problem: &Problem, steps: &[u32]) -> Reply<Option<Vec<EventChances>>> {
    let budget = &mut Budget::exact();
    let product = &mut Product::new(problem)?;
    let start = product.start::<RBig>(budget)?;
    let absorption = Absorption::<RBig>::explore(product, budget)?;
    let Some(absorption) = absorption.filter(|it| it.flow.states() <= MOST_VERTICES) else {
        return Ok(None);
    };
    if absorption.can_end(|end| !end.has_value()) {
        return Ok(None);
    }

    let mut idling = Flow::new();
    let mut events = Vec::new();
    for vertex in 0..product.vertices() {
        let row = product.row(vertex)?;
        let mut idle = Vec::new();
        let mut leak = None;
        for (link, edge) in product.links(vertex)?.iter().zip(&row.edges) {
            let (step, chance) = (steps[edge.class.index()], row.chance::<RBig>(edge));
            let to = match link.to {
                LinkTarget::Vertex(to) if step == 0 => {
                    idle.push((to as usize, chance));
                    continue;
                }
                LinkTarget::Vertex(to) => to,
                LinkTarget::End(_) => STOPPED,
            };
            *leak.get_or_insert(RBig::ZERO) += &chance;
            events.push((vertex, Event { step, to }, chance));
        }
        idling.push(idle, leak);
    }

    let solver = FlowSolver::new(&idling, budget, problem.work)?;
    let from = |start: Vec<(usize, RBig)>| -> Result<EventChances> {
        let visits = solver.visits(absorption.spread(&start), budget)?;
        let reached = events
            .iter()
            .filter(|(vertex, ..)| !visits[*vertex].is_nothing());
        Ok(reached
            .map(|(vertex, event, chance)| (*event, &visits[*vertex] * chance))
            .collect())
    };
    let vertices = (0..product.vertices()).map(|vertex| vec![(vertex, RBig::ONE)]);
    Ok(Some(
        vertices.chain([start]).map(from).collect::<Result<_>>()?,
    ))
}
