//! Listing the sequences for which a condition holds.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::calculation::{exact_or_numeric, probability};
use super::start;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Item;
use crate::markov::{Budget, Scalar};
use crate::odds::chain::{Chain, StateId};
use crate::odds::machine::{GameEnd, MachineMemory, Problem, QuestionMachine};
use crate::odds::{Drawing, Refusal, Reply, SequenceChance, Step};
use crate::randomizer::Class;

/// The most beginnings of sequences that are tried, and the most pieces in all the sequences.
const MOST_BEGINNINGS: usize = 20 * limits::LISTED_SEQUENCES;
const MOST_PIECES: usize = 30 * limits::LISTED_SEQUENCES;
/// The work of trying one prefix.
const PREFIX_WORK: usize = 100;

/// The sequences for which the machine's goal holds, in the order of the items. The machine reads
/// actual items.
pub fn sequences(problem: &Problem) -> Reply<Vec<SequenceChance>> {
    let drawing = problem.drawing;
    let (Some(steps), None) = (drawing.within, &drawing.until) else {
        return Err(Refusal::LengthNotFixed);
    };
    let mut search = SequenceSearch {
        drawing,
        machine: &problem.machine,
        steps,
        chain: Chain::of_items(drawing.rule, problem.work)?,
    };
    let (in_floats, exactly) = (SequenceSearch::run::<f64>, SequenceSearch::run::<RBig>);
    exact_or_numeric(&mut search, in_floats, exactly, problem.work)
}

struct SequenceSearch<'a> {
    drawing: &'a Drawing<'a>,
    machine: &'a QuestionMachine,
    steps: u64,

    chain: Chain<'a>,
}

/// The chance of some pieces, for each state that they may lead to and the steps that they take.
type HiddenStates<S> = BTreeMap<(StateId, u64), S>;

/// The games that begin with some pieces.
struct SequenceStart<S> {
    /// How many pieces there are, and the last of them.
    length: usize,
    last: Option<Item>,
    memory: MachineMemory,
    hidden: HiddenStates<S>,
}

impl SequenceSearch<'_> {
    /// A depth-first search, which turns back wherever the condition can no longer hold.
    fn run<S: Scalar>(&mut self, budget: &mut Budget) -> Reply<Vec<SequenceChance>> {
        let belief = start::belief::<S>(self.drawing, &mut self.chain, budget)?;
        let before_any_step = |(state, chance)| ((state, 0), chance);
        let mut waiting = vec![SequenceStart {
            length: 0,
            last: None,
            memory: self.machine.blank(),
            hidden: belief.0.into_iter().map(before_any_step).collect(),
        }];

        let mut pieces = Vec::new();
        let mut found = Vec::new();
        let mut fixed_length = None;
        // The chance of the games for which `given` holds.
        let mut counted = S::default();
        let mut tried = 0;
        while let Some(opening) = waiting.pop() {
            self.chain.work.spend(PREFIX_WORK)?;
            pieces.truncate(opening.length.saturating_sub(1));
            pieces.extend(opening.last);

            let end = self.end(&opening, &mut fixed_length)?;
            let chance = || S::sum(opening.hidden.values());
            match end {
                None => waiting.extend(self.continuations(&opening, budget)?.into_iter().rev()),
                Some(GameEnd::Value(holds)) if holds.is_zero() => counted += &chance(),
                Some(GameEnd::Value(_)) => {
                    counted += &chance();
                    found.push((pieces.clone(), chance()));
                }
                Some(_) => {}
            }

            tried += 1;
            if found.len() > limits::LISTED_SEQUENCES
                || tried + waiting.len() > MOST_BEGINNINGS
                || (found.len() + 1) * pieces.len() > MOST_PIECES
            {
                budget.rule_out_exactness()?;
                return Err(Refusal::TooManySequences);
            }
        }

        let share = |(sequence, chance): (Vec<Item>, S)| {
            let chance = probability(chance / &counted)?;
            Ok(SequenceChance { sequence, chance })
        };
        found.into_iter().map(share).collect()
    }

    /// How the games with this opening end, if they are over or none of them will be listed.
    fn end<S>(
        &self,
        opening: &SequenceStart<S>,
        fixed_length: &mut Option<usize>,
    ) -> Reply<Option<GameEnd>> {
        let is_over = |(_, steps): &(StateId, u64)| *steps == self.steps;
        if opening.hidden.keys().any(is_over) {
            let is_fixed = opening.hidden.keys().all(is_over)
                && *fixed_length.get_or_insert(opening.length) == opening.length;
            if !is_fixed {
                return Err(Refusal::LengthNotFixed);
            }
            return Ok(Some(self.machine.judge(&opening.memory)?));
        }
        if fixed_length.is_some_and(|length| length <= opening.length) {
            return Err(Refusal::LengthNotFixed);
        }

        let most_draws = self.drawing.most_draws();
        let left = most_draws.map_or(u64::MAX, |draws| draws - opening.length as u64);
        let settled = self.machine.settled(&opening.memory, left);
        Ok(settled.filter(|end| !end.holds()))
    }

    /// The openings that are one piece longer, in the order of the items.
    fn continuations<S: Scalar>(
        &mut self,
        opening: &SequenceStart<S>,
        budget: &mut Budget,
    ) -> Result<Vec<SequenceStart<S>>> {
        let mut by_piece = BTreeMap::<Class, HiddenStates<S>>::new();
        for (&(state, steps), chance) in &opening.hidden {
            let row = self.chain.row(state)?;
            budget.pay_for_fractions(row.edges.len(), chance)?;
            for edge in &row.edges {
                let ends_step =
                    self.drawing.step() == Step::Draw || self.chain.is_between_rounds(edge.to);
                let hidden = by_piece.entry(edge.class).or_default();
                let next = (edge.to, steps + u64::from(ends_step));
                *hidden.entry(next).or_default() += &(row.chance::<S>(edge) * chance);
            }
        }

        let continuation = |(class, hidden): (Class, HiddenStates<S>)| {
            let piece = Item::at(class.index());
            let mut memory = opening.memory.clone();
            self.machine
                .read(&mut memory, self.machine.partition.class(piece))?;
            Ok(SequenceStart {
                length: opening.length + 1,
                last: Some(piece),
                memory,
                hidden,
            })
        };
        by_piece.into_iter().map(continuation).collect()
    }
}
