//! The model of a program.
//!
//! A state is a [`Queue`] and then a [`Position`]. If the queue is empty, the next transitions come
//! from following every branch to its output. Equal positions are merged on the way, so they form a
//! graph, in which a loop that rolls again is a cycle. One linear solve gives the chance of each
//! end.
//!
//! A branch is followed a little past its output, until it is plain whether the round will give
//! again. So every state knows whether it lies between rounds.

mod queue;

use std::cell::{Cell, OnceCell};

use dashu_ratio::RBig;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use self::queue::Queue;
use super::analysis::Order;
use super::explore::{Explorer, Numbering, Output, Position, Stop};
use super::survey::{RuleItems, SurveyedProgram};
use crate::arithmetic::{Datum, List};
use crate::base::error::{Error, Result, error};
use crate::base::names::Item;
use crate::base::number::over_common_denominator;
use crate::base::work::{Work, unless_too_large};
use crate::markov::{Budget, Flow, FlowSolver};
use crate::randomizer::{Class, Model, Partition, State, Tally, Transition, too_large};

/// The work for the transitions of one state, and of all states: a second or two each.
const WORK_PER_STATE: u64 = 70_000_000;
const WORK_IN_ALL: u64 = 120_000_000;
/// Each state earns this much more, so that a cheap rule can be followed along a log of any length.
const WORK_EARNED: u64 = 200;
/// What a state costs a question, besides that.
const STATE_WORK: usize = 400;
/// The most edges in the graph of one state.
const MOST_EDGES: usize = 1_500_000;

pub struct ProgramModel<'a> {
    explorer: Explorer<'a>,
    items: &'a RuleItems,
    partition: Partition,
    /// If there is one, the model deals its classes and not the partition's own.
    tally: Option<Tally>,
    /// What the empty state stands for.
    start: OnceCell<Vec<u32>>,
    work_left: Cell<u64>,
}

/// The chance of each class that may come next, by the state that it leaves.
type Ends = IndexMap<(Class, State), RBig, FxBuildHasher>;

impl Model for ProgramModel<'_> {
    fn transitions(&self, state: &[u32], work: &Work) -> Result<Vec<Transition>> {
        let work_left = WORK_IN_ALL.min(self.work_left.get() + WORK_EARNED);
        let before = work.spent();
        let attempt = work.limited(work_left.min(WORK_PER_STATE));
        let mut ends = self.ends(state, &attempt);
        while ends.is_err() && self.explorer.shortfall.get().is_some() && self.explorer.deepen() {
            ends = self.ends(state, &attempt);
        }
        self.work_left
            .set(work_left.saturating_sub(work.spent() - before));
        let exact_ends = unless_too_large(ends)?.filter(|_| !self.explorer.has_rounded.get());
        let remedy = "make fewer random calls in a round, and cap each number that it remembers";
        let ends = exact_ends.ok_or_else(|| too_large().help(remedy))?;
        work.spend(STATE_WORK)?;

        let (ends, chances): (Vec<_>, Vec<RBig>) = ends.into_iter().unzip();
        let (weights, _) = over_common_denominator(&chances);
        let transition = |((class, next), weight)| Transition::new(class, weight, next);
        Ok(ends.into_iter().zip(weights).map(transition).collect())
    }

    fn is_between_rounds(&self, state: &[u32]) -> bool {
        match state {
            [] => true,
            [Queue::EMPTY, position @ ..] => {
                Position::address(position) == self.explorer.program.round_start
            }
            _ => false,
        }
    }
}

impl<'a> ProgramModel<'a> {
    pub fn new(rule: &'a SurveyedProgram, partition: Partition) -> Result<ProgramModel<'a>> {
        let items = &rule.items;
        let mut explorer = Explorer::new(&rule.analysis)?;
        explorer.confuse_outputs(|value| {
            let item = items.item(value)?;
            Some((
                partition.class(item),
                (!items.has_one_value(item)).then_some(value),
            ))
        });
        Ok(ProgramModel {
            explorer,
            items,
            partition,
            tally: None,
            start: OnceCell::new(),
            work_left: Cell::new(WORK_IN_ALL),
        })
    }

    /// One that also says how often each item has come before.
    pub fn with_tally(rule: &'a SurveyedProgram, tally: Tally) -> Result<ProgramModel<'a>> {
        let mut model = ProgramModel::new(rule, tally.partition.clone())?;
        model.explorer.keep_tally();
        model.tally = Some(tally);
        Ok(model)
    }

    /// The state in which a game starts. If no chance goes into the remembered values, it is that
    /// of the first round's start, to which the game may well come back.
    fn start(&self, work: &Work) -> Result<&[u32]> {
        if let Some(start) = self.start.get() {
            return Ok(start);
        }

        let mut position = Position::start(self.explorer.program);
        if let Stop::RoundEnd = self.explorer.advance(&mut position, work)? {
            position.machine.start_round(self.explorer.program);
        }
        let mut words = vec![Queue::EMPTY];
        self.explorer.reduce(&mut position, work)?;
        self.explorer.encode(&position, &mut words, work)?;
        Ok(self.start.get_or_init(|| words))
    }

    fn ends(&self, state: &[u32], work: &Work) -> Result<Ends> {
        let start = self.start(work)?;
        let state = if state.is_empty() { start } else { state };
        let mut ends = Ends::default();
        if state[0] != Queue::EMPTY {
            self.deal_from_queue(state, &RBig::ONE, &mut ends, work)?;
            return Ok(ends);
        }

        let (nodes, flow) = self.graph(self.explorer.decode(&state[1..])?, work)?;
        for (number, chance) in self.visits(&nodes, &flow, work)?.iter().enumerate() {
            if flow.leak(number).is_some() {
                self.deal_from_queue(&nodes.encodings[number], chance, &mut ends, work)?;
            }
        }
        Ok(ends)
    }

    /// Adds the ways to deal the first of a state's queue, which has this chance, to `ends`.
    fn deal_from_queue(
        &self,
        state: &[u32],
        chance: &RBig,
        ends: &mut Ends,
        work: &Work,
    ) -> Result<()> {
        let (queue, position) = Queue::decode(state);
        work.spend(queue.work())?;

        for (class, share, rest) in queue.draws() {
            let mut next = Vec::new();
            rest.encode(&mut next);
            next.extend(position);
            work.spend(4 * next.len())?;
            if next == self.start(work)? {
                next.clear();
            }
            *ends.entry((class, State::from_slice(&next))).or_default() += chance * share;
        }
        Ok(())
    }

    /// Every way on from a position, which is node 0. The nodes are encoded like states, and those
    /// that leak are states.
    fn graph(&self, start: Position, work: &Work) -> Result<(Numbering, Flow<RBig>)> {
        let mut nodes = Numbering::default();
        let mut words = Vec::new();
        self.settle(Queue::default(), start, &mut words, work)?;
        nodes.number(&words)?;

        let mut flow = Flow::new();
        let mut edges = Vec::new();
        let mut edge_count = 0;
        while let Some(node) = nodes.get(flow.states()) {
            let (queue, position) = Queue::decode(node);
            let position = self.explorer.decode(position)?;
            if !queue.is_empty() && self.knows_if_round_ends(&position, work)? {
                flow.push([], Some(RBig::ONE));
                continue;
            }

            self.branch(queue, position, work, |chance, queue, next| {
                self.settle(queue, next, &mut words, work)?;
                edges.push((nodes.number(&words)?, chance));
                Ok(())
            })?;

            edge_count += edges.len();
            if edge_count > MOST_EDGES {
                return Err(too_large());
            }
            flow.push(edges.drain(..), None);
        }
        Ok((nodes, flow))
    }

    /// Calls `visit` with the chance of each way to go on from a node that is no state.
    fn branch(
        &self,
        queue: Queue,
        mut position: Position,
        work: &Work,
        mut visit: impl FnMut(RBig, Queue, Position) -> Result<()>,
    ) -> Result<()> {
        // A tally needs to know which entries a sample gives. If they differ, their order can wait.
        if self.tally.is_some()
            && let Stop::Output(Output {
                value: Datum::List(list),
                drawn: drawn @ Some(count),
            }) = self.explorer.advance(&mut position, work)?
            && list.iter().map(|entry| self.items.item(entry)).all_unique()
        {
            let give = |chance, value| {
                let mut next = position.clone();
                let queue = self.give(&Output { value, drawn }, &mut next, work)?;
                visit(chance, queue, next)
            };
            return (self.explorer).each_arrangement(
                &position,
                &list,
                count,
                Order::Ignored,
                work,
                give,
            );
        }
        let go_on = |chance, next| visit(chance, queue.clone(), next);
        self.explorer.branch(&position, work, go_on)
    }

    /// Runs a game as far as it goes without chance, with the first output going into the queue, and
    /// leaves the node that it comes to in `words`.
    fn settle(
        &self,
        mut queue: Queue,
        mut position: Position,
        words: &mut Vec<u32>,
        work: &Work,
    ) -> Result<()> {
        loop {
            match self.explorer.advance(&mut position, work)? {
                Stop::Output(output) if self.tally.is_some() && output.drawn.is_some() => break,
                Stop::Output(output) if queue.is_empty() => {
                    queue = self.give(&output, &mut position, work)?;
                }
                Stop::RoundEnd => {
                    position.machine.start_round(self.explorer.program);
                    if !queue.is_empty() {
                        break;
                    }
                }
                Stop::Output(_) | Stop::Branch => break,
            }
        }

        words.clear();
        queue.encode(words);
        self.explorer.reduce(&mut position, work)?;
        self.explorer.encode(&position, words, work)
    }

    /// Takes a game past an output, and makes a queue of that.
    fn give(&self, output: &Output, position: &mut Position, work: &Work) -> Result<Queue> {
        let program = self.explorer.program;
        let mut items = SmallVec::<[Item; 8]>::new();
        let note = |item| items.push(item);
        self.items
            .each(&output.value, program, &position.machine, note)?;
        self.explorer.pass(position, output);

        let classes = match &self.tally {
            Some(tally) => self.count(&items, tally, position, work)?,
            None => items.iter().map(|&it| self.partition.class(it)).collect(),
        };
        Ok(match output.drawn {
            Some(draws) => Queue::shuffled(classes, draws),
            None => Queue::InOrder(classes),
        })
    }

    /// Adds some items to those that have come in a game, and gives their classes in the tally.
    fn count(
        &self,
        items: &[Item],
        tally: &Tally,
        position: &mut Position,
        work: &Work,
    ) -> Result<SmallVec<[Class; 8]>> {
        let slot = &mut position.machine.slots[self.explorer.reduction.tally().index()];
        let mut come = match slot {
            Some(Datum::List(come)) => come.to_vec(),
            _ => Vec::new(),
        };

        let mut classes = SmallVec::new();
        for &item in items {
            work.spend(come.len())?;
            let (class, value) = (self.partition.class(item), self.items.value(item));
            let earlier = come.iter().filter(|&other| other == value).count() as u32;
            classes.push(tally.encode(class, earlier)?);
            if tally.counts(class) && earlier < tally.most_earlier {
                come.push(value.clone());
            }
        }
        *slot = (!come.is_empty())
            .then(|| List::new(come).map(Datum::List))
            .transpose()?;
        Ok(classes)
    }

    /// Whether a game that has settled has ended its round, or is sure to give again in it.
    fn knows_if_round_ends(&self, position: &Position, work: &Work) -> Result<bool> {
        let address = position.machine.address;
        if address == self.explorer.program.round_start
            || !self.explorer.analysis.may_end_round[address]
        {
            return Ok(true);
        }
        let gives_at_once = |mut position: Position| -> Result<bool> {
            let stop = self.explorer.advance(&mut position, work)?;
            Ok(matches!(stop, Stop::Output(_)))
        };
        if gives_at_once(position.clone())? {
            return Ok(true);
        }

        // If every outcome of a random call gives, no state need know which of them came.
        let all_give = self.explorer.branch(position, work, |_, next| {
            gives_at_once(next)?.then_some(()).ok_or_else(too_large)
        });
        Ok(unless_too_large(all_give)?.is_some())
    }

    /// How often each node is visited. For one that leaks, that is the chance of ending there.
    fn visits(&self, nodes: &Numbering, flow: &Flow<RBig>, work: &Work) -> Result<Vec<RBig>> {
        let mut budget = Budget::exact();
        let solver = FlowSolver::new(flow, &mut budget, work)?;

        if let Some(node) = solver.trapped_state() {
            return Err(self.endless_loop(&nodes.encodings[node], work)?);
        }

        let mut start = vec![RBig::ZERO; flow.states()];
        start[0] = RBig::ONE;
        solver.visits(start, &mut budget)
    }

    /// The fault of a node from which no branch gets out.
    fn endless_loop(&self, node: &[u32], work: &Work) -> Result<Error> {
        let (_, position) = Queue::decode(node);
        let stuck = self.explorer.decode(position)?;

        // One more turn gives values to the variables that the node leaves out.
        let mut later = stuck.clone();
        self.explorer.branch(&stuck, work, |_, next| {
            later = next;
            self.explorer.advance(&mut later, work).map(drop)
        })?;

        let error = error!("this loop can come to a point from which it never ends");
        Ok(later.machine.fault_in_loop(self.explorer.program, error))
    }
}
