//! What can be told from the paths through a program: which values are still read, and by what.

use std::collections::BTreeSet;
use std::iter::repeat;

use rustc_hash::FxHashSet;

use crate::arithmetic::{Operation, Operator, PureFunction};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::{Unwatched, Watch};
use crate::randomizer::Partition;
use crate::randomizer::program::{Address, Constant, Instruction, Operand, Program, Slot, Texts};

/// For each instruction, the slots whose values on reaching it may yet be read.
#[derive(Clone)]
pub struct Liveness(Vec<Box<[Slot]>>);

impl Liveness {
    /// The usual backward analysis, repeated until nothing changes.
    pub fn of(program: &Program, watch: &dyn Watch) -> Result<Liveness> {
        let mut live = Liveness(vec![Box::default(); program.instructions.len()]);
        let mut has_changed = true;
        while has_changed {
            has_changed = false;
            for (address, instruction) in program.instructions.iter().enumerate().rev() {
                let successors = program.successors(address);
                let mut slots: BTreeSet<Slot> =
                    successors.flat_map(|next| live.at(next)).copied().collect();
                slots.retain(|&slot| !discards(program, instruction, slot));
                slots.extend(instruction.reads());

                if slots.len() > live.at(address).len() {
                    live.0[address] = slots.into_iter().collect();
                    has_changed = true;
                    watch.poll()?;
                }
            }
        }
        Ok(live)
    }

    /// The same, with one more slot that is always live. It comes after all the others.
    pub fn with(&self, last: Slot) -> Liveness {
        let longer = self
            .0
            .iter()
            .map(|live| [live, &[last][..]].concat().into());
        Liveness(longer.collect())
    }

    /// The live slots at all the instructions together.
    pub fn size(&self) -> usize {
        self.0.iter().map(|live| live.len()).sum()
    }

    /// In rising order.
    pub fn at(&self, address: Address) -> &[Slot] {
        &self.0[address]
    }

    /// Whether what is in `slot` after the instruction at `address`, which is no jump, may be read.
    pub fn is_read_after(&self, address: Address, slot: Slot) -> bool {
        self.at(address + 1).binary_search(&slot).is_ok()
    }
}

/// Whether the value that a slot had is gone after an instruction.
pub fn discards(program: &Program, instruction: &Instruction, slot: Slot) -> bool {
    match instruction {
        Instruction::EndRound => !program.remembers(slot),
        _ => instruction.target() == Some(slot),
    }
}

/// The instructions that may meet the value which the one at `address` stores.
pub fn reached_by_result(program: &Program, address: Address) -> Vec<&Instruction> {
    let Some(slot) = program.instructions[address].target() else {
        return Vec::new();
    };

    let mut reached = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![address + 1];
    while let Some(address) = pending.pop() {
        if !seen.insert(address) {
            continue;
        }
        let instruction = &program.instructions[address];
        reached.push(instruction);
        if !discards(program, instruction, slot) {
            pending.extend(program.successors(address));
        }
    }
    reached
}

/// The instructions that may read the value which the one at `address` stores in `slot`.
fn readers(program: &Program, address: Address, slot: Slot) -> impl Iterator<Item = &Instruction> {
    let reached = reached_by_result(program, address).into_iter();
    reached.filter(move |instruction| instruction.reads().any(|read| read == slot))
}

/// The most entries of constants that one instruction may go through, over all the items.
const MOST_WORK: usize = 1_000_000;

/// The items of a drawn randomizer, with those that have the same effect on the rule in one class.
///
/// A rule that only asks whether `draw(cards)` is an ace needs a deck of two classes, which has far
/// fewer states than one of 52.
pub struct DrawnClasses {
    pub partition: Partition,
    /// The value of one item of each class.
    pub values: Vec<Constant>,
}

impl DrawnClasses {
    /// Those of the program's drawn game with this number.
    pub fn of(program: &Program, game: usize, watch: &dyn Watch) -> Result<DrawnClasses> {
        let drawn = &program.drawn[game];
        let partition = partition(program, game, watch)?;
        let value = |item: Item| drawn.values[item.index()].clone();
        Ok(DrawnClasses {
            values: partition.examples().into_iter().map(value).collect(),
            partition,
        })
    }
}

fn partition(program: &Program, game: usize, watch: &dyn Watch) -> Result<Partition> {
    let drawn = &program.drawn[game];
    let items = drawn.values.len();

    // An item that cannot come must not stand for one that can.
    let mut partition = Partition::by(items, |item| drawn.randomizer.rule.can_deal(item));
    for (slot, reader) in draw_readers(program, game) {
        watch.poll()?;
        let is_cheap = |test: &Test| test.size.saturating_mul(items) <= MOST_WORK;
        let Some(test) = Test::of(reader, slot).filter(is_cheap) else {
            return Ok(Partition::each(items));
        };
        partition =
            partition.split(|item| test.result(&drawn.values[item.index()], &program.texts));
    }
    Ok(partition)
}

/// The instructions that may read a draw from this game, each with the slot that holds the draw.
fn draw_readers(program: &Program, game: usize) -> impl Iterator<Item = (Slot, &Instruction)> {
    let instructions = program.instructions.iter().enumerate();
    let draws = instructions.filter_map(move |(address, instruction)| match *instruction {
        Instruction::Draw { target, game: own } if own == game => Some((address, target)),
        _ => None,
    });

    draws.flat_map(|(address, slot)| repeat(slot).zip(readers(program, address, slot)))
}

/// An instruction that tests one slot against constants.
#[derive(Clone, Copy)]
pub struct Test<'a> {
    operation: Operation,
    operands: &'a [Operand],
    /// The entries that it goes through.
    pub size: usize,
}

impl<'a> Test<'a> {
    /// The instruction as a test of `slot`, if it is one.
    pub fn of(instruction: &'a Instruction, slot: Slot) -> Option<Test<'a>> {
        use PureFunction::{Count, Even, Find, Odd};

        let &Instruction::Compute {
            operation:
                operation @ (Operation::Compare(_)
                | Operation::InRange
                | Operation::Index
                | Operation::Binary(Operator::Modulo)
                | Operation::Call(Count | Even | Find | Odd)),
            ref operands,
            ..
        } = instruction
        else {
            return None;
        };

        let size = |operand: &Operand| match operand {
            Operand::Constant(value) => Some(value.size()),
            Operand::Slot(read) => (*read == slot).then_some(1),
        };
        Some(Test {
            operation,
            operands,
            size: operands.iter().map(size).sum::<Option<_>>()?,
        })
    }

    /// Its result for a value. A value on which it fails is told from every other, so that the
    /// fault names it.
    pub fn result(&self, value: &Constant, texts: &Texts) -> Result<Constant, Constant> {
        let operand = |operand: &Operand| match operand {
            Operand::Constant(constant) => constant.clone(),
            Operand::Slot(_) => value.clone(),
        };
        let operands: Vec<Constant> = self.operands.iter().map(operand).collect();
        let result = self.operation.apply(&operands, texts, &Unwatched);
        result.map_err(|_| value.clone())
    }
}
