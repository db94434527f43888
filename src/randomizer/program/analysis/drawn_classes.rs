//! Which items of a drawn randomizer a rule can tell apart.
//!
//! A rule that only asks whether `draw(cards)` is an ace needs a deck of two classes, which has far
//! fewer states than one of 52.

use std::iter::repeat;

use super::data_flow::readers;
use crate::arithmetic::{Operation, Operator, PureFunction};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::{Unwatched, Watch};
use crate::randomizer::Partition;
use crate::randomizer::program::{Constant, Instruction, Operand, Program, Slot};

/// The most entries of constants that one instruction may go through, over all the items.
const MOST_WORK: usize = 1_000_000;

/// The items of a drawn randomizer, with those that have the same effect on the rule in one class.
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
