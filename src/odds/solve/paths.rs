//! Every way in which a short game can go, for a tree diagram or a grid.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::start;
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::work::Work;
use crate::markov::Budget;
use crate::odds::chain::{Chain, StateId};
use crate::odds::machine::{GameEnd, Problem, QuestionMachine, Reductions};
use crate::odds::{Drawing, Formula, Goal, Reply, Step};
use crate::randomizer::{Class, Partition};

/// The work of following one state through one draw.
const STEP_WORK: usize = 100;

pub struct DrawPaths {
    /// The items that share a branch.
    pub partition: Partition,
    pub paths: Vec<DrawPath>,
}

/// The draws of some games, as far as they stop.
pub struct DrawPath {
    pub draws: Vec<Class>,
    /// It takes no account of `given`.
    pub chance: RBig,
    pub holds: bool,
    pub meets_given: bool,
    pub quantity: Option<Real>,
}

/// The chance of some draws, for each state that they may lead to and the steps that they take.
type HiddenStates = BTreeMap<(StateId, u64), RBig>;

/// Every path, unless there are too many or they are too long. Items that the question does not
/// tell apart share a class, unless `is_each_item` is set. Any `quantity` is a part of `condition`.
pub fn paths(
    drawing: &Drawing,
    condition: &Formula,
    quantity: Option<&Formula>,
    is_each_item: bool,
    work: &Work,
) -> Reply<Option<DrawPaths>> {
    let machine = |drawing: &Drawing, goal| -> Result<_> {
        Ok(Problem::new(drawing, goal, Reductions::OF_MEMORY, work)?.machine)
    };
    let unconditional = Drawing {
        given: None,
        ..drawing.clone()
    };
    let whole = machine(drawing, Goal::Condition(condition))?;
    let event = machine(&unconditional, Goal::Condition(condition))?;
    let measure = quantity
        .map(|it| machine(&unconditional, Goal::Quantity(it)))
        .transpose()?;

    let partition = if is_each_item {
        Partition::each(drawing.rule.names().count())
    } else {
        whole.partition.clone()
    };
    let examples = partition.examples();
    let mut chain = Chain::new(drawing.rule, partition.clone(), work)?;
    let belief = start::belief::<RBig>(drawing, &mut chain, &mut Budget::exact())?;
    let at_start = belief
        .0
        .into_iter()
        .map(|(state, chance)| ((state, 0), chance));

    let mut paths = Vec::new();
    let mut waiting = vec![(Vec::new(), whole.blank(), at_start.collect())];
    while let Some((earlier, memory, hidden)) = waiting.pop() {
        for (class, hidden) in continuations(drawing, &mut chain, &hidden)? {
            let draws = [&earlier[..], &[class]].concat();
            let mut memory = memory.clone();
            whole.read(&mut memory, whole.partition.class(examples[class.index()]))?;

            let until_holds = whole.stops(&memory)?;
            let is_over = |&((state, steps), _): &((StateId, u64), RBig)| {
                ends_step(drawing, &chain, state) && (until_holds || drawing.within == Some(steps))
            };
            let (ended, open): (HiddenStates, HiddenStates) = hidden.into_iter().partition(is_over);
            if !ended.is_empty() {
                let items: Vec<Item> = draws
                    .iter()
                    .map(|it: &Class| examples[it.index()])
                    .collect();
                let quantity = measure.as_ref().map(|it| end(it, &items)).transpose()?;
                paths.push(DrawPath {
                    draws: draws.clone(),
                    chance: ended
                        .into_values()
                        .fold(RBig::ZERO, |sum, chance| sum + chance),
                    holds: end(&event, &items)?.holds(),
                    meets_given: whole.judge(&memory)? != GameEnd::Rejected,
                    quantity: match quantity {
                        Some(GameEnd::Value(value)) => Some(value),
                        _ => None,
                    },
                });
            }
            if paths.len() + waiting.len() > limits::TREE_OUTCOMES
                || draws.len() > limits::TREE_STAGES
            {
                return Ok(None);
            }
            if !open.is_empty() {
                waiting.push((draws, memory, open));
            }
        }
    }
    Ok(Some(DrawPaths { partition, paths }))
}

fn ends_step(drawing: &Drawing, chain: &Chain, state: StateId) -> bool {
    drawing.step() == Step::Draw || chain.is_between_rounds(state)
}

/// The games that are one draw longer, by the class of that draw.
fn continuations(
    drawing: &Drawing,
    chain: &mut Chain,
    hidden: &HiddenStates,
) -> Result<BTreeMap<Class, HiddenStates>> {
    let mut by_class = BTreeMap::<Class, HiddenStates>::new();
    for (&(state, steps), chance) in hidden {
        let row = chain.row(state)?;
        chain.work.spend(row.edges.len() * STEP_WORK)?;
        for edge in &row.edges {
            let next = (
                edge.to,
                steps + u64::from(ends_step(drawing, chain, edge.to)),
            );
            let onward = by_class.entry(edge.class).or_default();
            *onward.entry(next).or_default() += row.chance::<RBig>(edge) * chance;
        }
    }
    Ok(by_class)
}

/// How a game of these items ends.
fn end(machine: &QuestionMachine, items: &[Item]) -> Result<GameEnd> {
    let mut memory = machine.blank();
    for &item in items {
        machine.read(&mut memory, machine.partition.class(item))?;
    }
    machine.judge(&memory)
}
