//! What can be told from the paths through a program: which values are still needed, and how.

use std::collections::BTreeSet;
use std::iter::repeat;

use rustc_hash::FxHashSet;

use crate::arithmetic::{Comparison, Operation, Operator, PureFunction, Real};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::{Unwatched, Watch};
use crate::randomizer::Partition;
use crate::randomizer::program::{Address, Constant, Instruction, Operand, Program, Slot};

/// For each instruction, the slots whose values on reaching it may yet be read.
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
fn discards(program: &Program, instruction: &Instruction, slot: Slot) -> bool {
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

/// How much of the order of a shuffle or a sample the rest of the rule can tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// None: it is only counted, summed, searched or sorted.
    Contents,
    /// Only so many places at its start are looked at.
    Prefix(usize),
    /// It is given at once, and not kept.
    Output,
    Everything,
}

impl Demand {
    /// The demand on the result of the instruction at `address`.
    pub fn on_result(program: &Program, liveness: &Liveness, address: Address) -> Demand {
        let Some(slot) = program.instructions[address].target() else {
            return Demand::Everything;
        };
        let next = program.next_past_lines(address);
        if let Instruction::Give(output) = &program.instructions[next]
            && *output == Operand::Slot(slot)
            && !liveness.is_read_after(next, slot)
        {
            return Demand::Output;
        }

        readers(program, address, slot)
            .map(|reader| Demand::of_reader(reader, slot))
            .reduce(Demand::together_with)
            .unwrap_or(Demand::Prefix(0))
    }

    fn of_reader(reader: &Instruction, slot: Slot) -> Demand {
        use Operand::Constant;
        use PureFunction::{Bottom, Count, Len, Max, Min, Sort, Subsets, Sum, Top};

        let Instruction::Compute {
            operation,
            operands,
            ..
        } = reader
        else {
            return Demand::Everything;
        };

        let list = Operand::Slot(slot);
        match (operation, &operands[..]) {
            (Operation::Call(Len | Max | Min | Sort | Subsets | Sum), [_])
            | (Operation::Call(Top | Bottom), _) => Demand::Contents,
            (Operation::Call(Count), [_, other])
            | (Operation::Compare(Comparison::In), [other, _])
                if *other != list =>
            {
                Demand::Contents
            }
            (Operation::Index, [_, Constant(last)])
            | (Operation::Slice, [_, Constant(_), Constant(last)]) => {
                let last = last.as_number().as_ref().and_then(Real::to_i64);
                // A place that is not one is a fault, which should show the whole list.
                match last.and_then(|last| u32::try_from(last).ok()) {
                    Some(places @ 1..) => Demand::Prefix(places as usize),
                    _ => Demand::Everything,
                }
            }
            _ => Demand::Everything,
        }
    }

    fn together_with(self, other: Demand) -> Demand {
        match (self, other) {
            (Demand::Contents, Demand::Contents) => Demand::Contents,
            (Demand::Prefix(one), Demand::Prefix(other)) => Demand::Prefix(one.max(other)),
            _ => Demand::Everything,
        }
    }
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
        let Some((operation, operands)) = as_test(reader, slot, items) else {
            return Ok(Partition::each(items));
        };
        partition = partition.split(|item| {
            let value = |operand: &Operand| match operand {
                Operand::Constant(value) => value.clone(),
                Operand::Slot(_) => drawn.values[item.index()].clone(),
            };
            let operands: Vec<Constant> = operands.iter().map(value).collect();
            let result = operation.apply(&operands, &*program.texts, &Unwatched);
            // An item on which the test fails gets its own class, so that the error names it.
            result.map_err(|_| item)
        });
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

/// The instruction's operation and operands, if it tests `slot` against constants and is cheap
/// enough to try on all `items`.
fn as_test(instruction: &Instruction, slot: Slot, items: usize) -> Option<(Operation, &[Operand])> {
    let Instruction::Compute {
        operation:
            operation @ (Operation::Compare(_)
            | Operation::InRange
            | Operation::Index
            | Operation::Binary(Operator::Modulo)
            | Operation::Call(PureFunction::Count | PureFunction::Find)),
        operands,
        ..
    } = instruction
    else {
        return None;
    };

    let size = |operand: &Operand| match operand {
        Operand::Constant(value) => Some(value.size()),
        Operand::Slot(read) => (*read == slot).then_some(1),
    };
    let size: usize = operands.iter().map(size).sum::<Option<_>>()?;
    (size.saturating_mul(items) <= MOST_WORK).then_some((*operation, operands))
}
