//! A program with decisions in it, as the solver of strategies sees it.

mod moves;
mod packing;
mod regions;
mod view;

use dashu_ratio::RBig;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::analysis::Analysis;
use super::code::{Address, Constant, Instruction, Operand, Program, Slot};
use super::explore::{Explorer, Position, Stop};
use super::survey::RuleItems;
use super::texts::Symbol;
use crate::arithmetic::{List, Operation, Operator, PureFunction, RandomFunction, RandomOperation};
use crate::base::error::{Result, error};
use crate::base::names::Item;
use crate::base::number::Precision;

use crate::base::work::Work;

use crate::randomizer::pools::Tail;

pub use moves::Moves;
pub use packing::{PackedPosition, Packer};
pub use view::{Feature, FeatureKind, PlayerView};

/// A trial, or a rule.
pub struct DecisionGame<'a> {
    explorer: Explorer<'a>,
    /// A rule has these, and a trial does not.
    items: Option<&'a RuleItems>,
}

/// What a game comes to next.
#[derive(Clone)]
pub enum Event {
    /// Chance or the player must pick a way to go on.
    Branch,
    Items(SmallVec<[Item; 4]>),
    /// The next round has begun.
    RoundEnd,
    /// A trial has ended with this value.
    Finished(Constant),
}

impl<'a> DecisionGame<'a> {
    /// Fails if the player would see what should be hidden.
    pub(super) fn new(
        program: &'a Program,
        analysis: &'a Analysis,
        items: Option<&'a RuleItems>,
    ) -> Result<Self> {
        refuse_kept_shuffles(program, analysis)?;
        let mut explorer = Explorer::new(analysis)?;
        explorer.refuses_hidden_states = true;
        Ok(DecisionGame { explorer, items })
    }

    pub fn program(&self) -> &'a Program {
        self.explorer.program
    }

    pub fn precision(&self) -> Precision {
        match self.explorer.has_rounded.get() {
            true => self.explorer.analysis.precision.max(Precision::Numeric),
            false => self.explorer.analysis.precision,
        }
    }

    /// Follows more explosions from now on, if the last attempt failed for want of that.
    pub fn deepen(&self) -> bool {
        self.explorer.shortfall.get().is_some() && self.explorer.deepen()
    }

    /// Runs one instruction, and gives the event that it comes to, if any.
    fn step(&self, position: &mut Position, work: &Work) -> Result<Option<Event>> {
        let program = self.program();
        let Some(stop) = self.explorer.step(position, work)? else {
            return Ok(None);
        };
        Ok(match (stop, self.items) {
            (Stop::Branch, _) => Some(Event::Branch),
            (Stop::Output(output), _) if output.drawn.is_some() => Some(Event::Branch),
            (Stop::Output(output), None) => Some(Event::Finished(output.value)),
            (Stop::Output(output), Some(items)) => {
                let mut given = SmallVec::new();
                items.each(&output.value, program, &position.machine, |item| {
                    given.push(item)
                })?;
                self.explorer.pass(position, &output);
                Some(Event::Items(given))
            }
            (Stop::RoundEnd, _) => {
                let is_of_a_round = position.machine.address > program.round_start;
                position.machine.start_round(program);
                is_of_a_round.then_some(Event::RoundEnd)
            }
        })
    }

    pub fn is_between_rounds(&self, address: Address) -> bool {
        self.items.is_some() && address == self.program().round_start
    }

    /// Whether the branch at an address is the player's.
    pub fn is_decision(&self, address: Address) -> bool {
        matches!(
            self.program().instructions[address],
            Instruction::Decide { .. }
        )
    }

    /// The options of the decision at which a game has stopped.
    fn options(&self, position: &Position) -> Result<List<Symbol>> {
        position.machine.options(self.program())
    }

    /// Calls `visit` with each way to go on from a branch, and with its chance, which is 1 for each
    /// of a player's options.
    fn branch(
        &self,
        position: &Position,
        work: &Work,
        mut visit: impl FnMut(RBig, Position) -> Result<()>,
    ) -> Result<()> {
        let (program, address) = (self.program(), position.machine.address);
        if !self.is_decision(address) {
            return self.explorer.branch(position, work, visit);
        }
        for option in self.options(position)?.iter() {
            let mut next = position.clone();
            next.machine.resume(program, option.clone(), work)?;
            if let Some(doubt) = &mut next.doubt {
                doubt.set(program.instructions[address].target(), Tail::Exact);
            }
            visit(RBig::ONE, next)?;
        }
        Ok(())
    }

    /// The slots whose values on reaching an address may yet be read.
    fn live(&self, address: Address) -> &'a [Slot] {
        self.explorer.reduction.liveness.at(address)
    }

    /// The line of the instruction at an address.
    pub fn line(&self, address: Address) -> usize {
        self.program().place(self.program().spans[address]).line()
    }
}

/// Fails if a list in a shuffled order, or a part of one, is still to be read at a decision.
fn refuse_kept_shuffles(program: &Program, analysis: &Analysis) -> Result<()> {
    const SHUFFLE: RandomOperation = RandomOperation::Call(RandomFunction::Shuffle);

    for (shuffle, instruction) in program.instructions.iter().enumerate() {
        let Instruction::Random {
            target,
            operation: SHUFFLE,
            ..
        } = *instruction
        else {
            continue;
        };
        let mut seen = FxHashSet::default();
        let mut pending = vec![(shuffle + 1, target)];
        while let Some((address, slot)) = pending.pop() {
            if !analysis.liveness.at(address).contains(&slot) || !seen.insert((address, slot)) {
                continue;
            }
            match &program.instructions[address] {
                Instruction::Decide { .. } if analysis.liveness.is_read_after(address, slot) => {
                    let error = error!("this shuffled list is kept across a decision, so the player would see its order")
                        .help("take each card when it is needed, with `draw(bag)` or `draw(cards)`");
                    return Err(program.blame(error, program.spans[shuffle]));
                }
                Instruction::Compute {
                    target,
                    operation,
                    operands,
                } if keeps_order(*operation) && operands.contains(&Operand::Slot(slot)) => {
                    pending.push((address + 1, *target));
                }
                _ => {}
            }
            if program.instructions[address].target() != Some(slot)
                || matches!(program.instructions[address], Instruction::Replace { .. })
            {
                pending.extend(program.successors(address).map(|next| (next, slot)));
            }
        }
    }
    Ok(())
}

fn keeps_order(operation: Operation) -> bool {
    matches!(
        operation,
        Operation::Copy
            | Operation::Slice
            | Operation::Binary(Operator::Add)
            | Operation::Call(PureFunction::Without)
    )
}
