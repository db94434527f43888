//! Abstract interpretation: running a program on [`Bounds`] in place of values.
//!
//! A pass goes through the instructions in order, and takes both ways at each branch. What arrives
//! by a backward jump is carried into the next pass. What is carried grows until a pass adds
//! nothing, and then holds all that any game can. A few more passes narrow it again, which recovers
//! the caps that widening went past.
//!
//! That forgets how often a `repeat` or `for` goes round, so a sum that it builds seems endless. If
//! an output has no bound, the work is done again with those loops unrolled.

use std::collections::BTreeMap;

use super::bounds::Bounds;
use super::data_flow::Liveness;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::work::{Work, unless_too_large};
use crate::randomizer::program::{
    Address, DrawnRandomizer, Instruction, Loop, Operand, Program, Slot,
};

/// The passes before bounds that still grow are widened.
const PATIENT_PASSES: usize = 12;
const NARROWING_PASSES: usize = 4;
/// The instructions that all the passes may run, when loops are unrolled.
const MOST_UNROLLED_STEPS: u64 = 200_000;
/// The work of running one instruction on bounds.
const STEP_WORK: usize = 100;

/// Bounds on the slots that have a value.
type Environment = BTreeMap<Slot, Bounds>;
/// What jumps bring to each address.
type Arrivals = BTreeMap<Address, Environment>;
/// A number of turns for each of some loops, by the address of the jump back.
type Turns = BTreeMap<Address, u64>;

/// Bounds on the operands of each instruction.
pub fn operand_bounds(
    program: &Program,
    liveness: &Liveness,
    work: &Work,
) -> Result<Vec<Vec<Bounds>>> {
    let rough = Propagation::new(program, liveness, Turns::new()).settle(work)?;

    let is_output = |instruction| matches!(instruction, &Instruction::Give(_));
    let mut outputs =
        (program.instructions.iter().zip(&rough)).filter(|(found, _)| is_output(found));
    let turns = most_turns(program, &rough);
    if turns.is_empty() || outputs.all(|(_, output)| output[0].is_listable(limits::RULE_NUMBERS)) {
        return Ok(rough);
    }

    let work = work.limited(MOST_UNROLLED_STEPS * STEP_WORK as u64);
    let finer = Propagation::new(program, liveness, turns).settle(&work);
    Ok(unless_too_large(finer)?.unwrap_or(rough))
}

/// The loops whose counters have a bound.
fn most_turns(program: &Program, operands: &[Vec<Bounds>]) -> Turns {
    let bounded = |found: &Loop| {
        let counter = found.counter?;
        let counts_down =
            |&address: &Address| program.instructions[address].target() == Some(counter);
        let counting = found.addresses.clone().find(counts_down)?;

        let most = operands[counting][0].highest()?;
        let jump_back = found.addresses.end - 1;
        (most <= MOST_UNROLLED_STEPS as f64).then_some((jump_back, most as u64))
    };
    program.loops.iter().filter_map(bounded).collect()
}

fn merge(into: &mut Environment, other: &Environment, combine: fn(Bounds, &Bounds) -> Bounds) {
    for (&slot, bounds) in other {
        let held = into.remove(&slot).unwrap_or_default();
        into.insert(slot, combine(held, bounds));
    }
}

struct Propagation<'a> {
    program: &'a Program,
    liveness: &'a Liveness,
    /// The loops that a pass goes through turn by turn.
    unrolled: Turns,
    /// The operands that are constants. Those that are slots are left empty.
    constants: Vec<Vec<Bounds>>,
    /// As of the last pass.
    operands: Vec<Vec<Bounds>>,
    /// What each drawn randomizer can give.
    draws: Vec<Bounds>,
}

impl<'a> Propagation<'a> {
    fn new(program: &'a Program, liveness: &'a Liveness, unrolled: Turns) -> Propagation<'a> {
        let constant = |operand: &Operand| match operand {
            Operand::Constant(value) => Bounds::of([value]),
            Operand::Slot(_) => Bounds::default(),
        };
        let constants =
            |instruction: &Instruction| instruction.operands().iter().map(constant).collect();
        let draws = |drawn: &DrawnRandomizer| Bounds::of(drawn.possible_values());

        Propagation {
            program,
            liveness,
            unrolled,
            constants: program.instructions.iter().map(constants).collect(),
            operands: Vec::new(),
            draws: program.drawn.iter().map(draws).collect(),
        }
    }

    /// Makes passes until the bounds hold for every game.
    fn settle(mut self, work: &Work) -> Result<Vec<Vec<Bounds>>> {
        let mut carried = Arrivals::new();
        for pass in 0.. {
            let combine = match pass {
                ..PATIENT_PASSES => Bounds::union,
                _ => Bounds::widened,
            };
            let mut grown = carried.clone();
            for (address, arrived) in self.pass(&carried, work)? {
                merge(grown.entry(address).or_default(), &arrived, combine);
            }
            if grown == carried {
                break;
            }
            carried = grown;
        }

        for _ in 0..NARROWING_PASSES {
            let narrower = self.pass(&carried, work)?;
            if narrower == carried {
                break;
            }
            carried = narrower;
        }
        Ok(self.operands)
    }

    /// Gives what the backward jumps bring.
    fn pass(&mut self, carried: &Arrivals, work: &Work) -> Result<Arrivals> {
        self.operands = self.constants.clone();
        let mut ahead = Arrivals::new();
        let mut behind = Arrivals::new();
        let mut turns_taken = Turns::new();
        let mut here = Environment::new();

        let mut address = 0;
        while address < self.program.instructions.len() {
            work.spend(STEP_WORK)?;
            let jumped = ahead.remove(&address);
            for arrived in jumped.iter().chain(carried.get(&address)) {
                merge(&mut here, arrived, Bounds::union);
            }
            let operands = self.read_operands(address, &here);
            self.execute(address, &operands, &mut here);

            if let Some(again) = self.next_turn(address, &mut turns_taken) {
                address = again;
                continue;
            }

            for to in self.jumps(address, &operands) {
                let is_forward = to > address;
                let arrivals = if is_forward { &mut ahead } else { &mut behind };
                let brought = self.live_at(to, &here);
                merge(arrivals.entry(to).or_default(), &brought, Bounds::union);
            }
            if !self.program.successors(address).any(|to| to == address + 1) {
                here.clear();
            }
            address += 1;
        }
        Ok(behind)
    }

    /// Where an unrolled loop starts again, if this is its end and it has turns left.
    fn next_turn(&self, address: Address, turns_taken: &mut Turns) -> Option<Address> {
        let &most = self.unrolled.get(&address)?;
        let taken = turns_taken.remove(&address).unwrap_or(0) + 1;
        if taken >= most {
            return None;
        }

        turns_taken.insert(address, taken);
        self.program.successors(address).next()
    }

    /// The instructions that may follow this one, other than the next.
    fn jumps(&self, address: Address, operands: &[Bounds]) -> impl Iterator<Item = Address> {
        let may_jump = match self.program.instructions[address] {
            Instruction::Branch { when, .. } => operands[0].may_be(when),
            _ => !self.unrolled.contains_key(&address),
        };
        let successors = self.program.successors(address);
        successors.filter(move |&to| may_jump && to != address + 1)
    }

    fn live_at(&self, address: Address, slots: &Environment) -> Environment {
        let live = self.liveness.at(address).iter();
        live.filter_map(|slot| Some((*slot, slots.get(slot)?.clone())))
            .collect()
    }

    /// The bounds on an instruction's operands just now, which are added to those of the pass.
    fn read_operands(&mut self, address: Address, slots: &Environment) -> Vec<Bounds> {
        let mut operands = self.constants[address].clone();
        let written = self.program.instructions[address].operands();

        for (place, operand) in written.iter().enumerate() {
            if let Operand::Slot(slot) = operand
                && let Some(bounds) = slots.get(slot)
            {
                operands[place] = bounds.clone();
                let so_far = &mut self.operands[address][place];
                *so_far = std::mem::take(so_far).union(bounds);
            }
        }
        operands
    }

    fn execute(&self, address: Address, operands: &[Bounds], slots: &mut Environment) {
        let texts = &self.program.texts;
        let (target, result) = match self.program.instructions[address] {
            Instruction::Compute {
                target, operation, ..
            } => (target, Bounds::of_operation(operation, operands, texts)),
            Instruction::Random {
                target, operation, ..
            } => (target, Bounds::of_experiment(operation, operands)),
            Instruction::Draw { target, game } => (target, self.draws[game].clone()),
            Instruction::Decide { target, .. } => (target, operands[0].entries()),
            Instruction::Replace { target, .. } => {
                let places = operands.len() - 1;
                let list = slots.remove(&target).unwrap_or_default();
                (target, list.with_entry(&operands[places], places))
            }
            Instruction::EndRound => return slots.retain(|&slot, _| self.program.remembers(slot)),
            _ => return,
        };
        slots.insert(target, result);
    }
}
