//! All that is worked out about a program without running it.

mod bounds;
mod data_flow;
mod demand;
mod futility;
mod interval;
mod propagation;
mod reduction;
mod symmetry;

pub use self::bounds::Bounds;
pub use self::data_flow::{DrawnClasses, Liveness, reached_by_result};
pub use self::demand::{Demand, Order};
pub use self::futility::{Futility, FutilityKind};
pub use self::interval::Interval;
use self::propagation::operand_bounds;
pub use self::reduction::{Held, Reduction};
pub use self::symmetry::Domain;
use super::code::{Address, Constant, Instruction, Operand, Program};
use crate::arithmetic::{Datum, Operation, Operator, PureFunction};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::Precision;

use crate::base::work::Work;

pub struct Analysis {
    pub liveness: Liveness,
    pub reduction: Reduction,
    /// For each instruction, whether the round may end from there with no further item.
    pub may_end_round: Vec<bool>,
    /// Whether a round may give more than one item.
    pub may_give_several: bool,
    /// The first `give` whose values are not known to be few, if there is one.
    pub widest_output: Option<Address>,
    pub precision: Precision,
}

impl Analysis {
    /// Also gives bounds on the program's outputs.
    ///
    /// The instructions that cannot affect those are left out of the reduction, unless
    /// `seems_sound` finds a fault with them in it.
    pub fn of(
        program: &Program,
        seems_sound: impl FnOnce(&Analysis) -> Result<bool>,
        work: &Work,
    ) -> Result<(Analysis, Bounds)> {
        let liveness = Liveness::of(program, work)?;
        let operands = operand_bounds(program, &liveness, work)?;

        let mut outputs = Bounds::default();
        let mut widest_output = None;
        let mut precision = Precision::Exact;
        for (address, instruction) in program.instructions.iter().enumerate() {
            precision = precision.max(precision_of(program, instruction, &operands[address]));
            if let Instruction::Give(_) = instruction {
                outputs = outputs.union(&operands[address][0]);
                if !outputs.is_listable(limits::RULE_NUMBERS) {
                    widest_output.get_or_insert(address);
                }
            }
        }

        let may_end_round = may_end_round(program, &operands);
        let may_give_several = outputs.may_be_list() || may_give_twice(program);
        if may_end_round[program.round_start] {
            outputs = outputs.union(&Bounds::of([&Datum::Text(program.nothing)]));
        }

        let sliced = Reduction::of_slice(program, &liveness, &operands, work)?;
        let mut analysis = Analysis {
            liveness,
            reduction: Reduction::of(program, &operands, work)?,
            may_end_round,
            may_give_several,
            widest_output,
            precision,
        };
        if let Some(sliced) = sliced
            && seems_sound(&analysis)?
        {
            analysis.reduction = sliced;
        }
        Ok((analysis, outputs))
    }
}

/// The worst precision that an instruction brings into the program.
fn precision_of(program: &Program, instruction: &Instruction, operands: &[Bounds]) -> Precision {
    use PureFunction::{Exp, Ln, Sqrt};

    let own = match *instruction {
        Instruction::Draw { game, .. } => program.drawn[game].randomizer.rule.precision(),
        Instruction::Compute { operation, .. } => match operation {
            Operation::Call(Sqrt | Ln | Exp) => Precision::Numeric,
            Operation::Binary(Operator::Power) if !operands[1].is_whole() => Precision::Numeric,
            _ => Precision::Exact,
        },
        _ => Precision::Exact,
    };
    let of_operand = |operand: &Operand| match operand {
        Operand::Constant(value) => worst_precision(value),
        Operand::Slot(_) => Precision::Exact,
    };
    let constants = instruction.operands().iter().map(of_operand);
    constants.fold(own, Precision::max)
}

fn worst_precision(value: &Constant) -> Precision {
    match value {
        Datum::Number(number) => number.precision(),
        Datum::List(list) => list.iter().map(worst_precision).max().unwrap_or_default(),
        Datum::Bool(_) | Datum::Text(_) => Precision::Exact,
    }
}

fn may_end_round(program: &Program, operands: &[Vec<Bounds>]) -> Vec<bool> {
    spread_backward(program, |address, holds| {
        match program.instructions[address] {
            Instruction::EndRound => true,
            Instruction::Give(_) => operands[address][0].may_be_empty_list() && holds[address + 1],
            Instruction::Branch { when, to, .. } => {
                let condition = &operands[address][0];
                (condition.may_be(when) && holds[to])
                    || (condition.may_be(!when) && holds[address + 1])
            }
            _ => program.successors(address).any(|next| holds[next]),
        }
    })
}

/// Whether one `give` may follow another in a round.
fn may_give_twice(program: &Program) -> bool {
    let may_give = spread_backward(program, |address, holds| {
        match program.instructions[address] {
            Instruction::EndRound => false,
            Instruction::Give(_) => true,
            _ => program.successors(address).any(|next| holds[next]),
        }
    });
    let mut instructions = program.instructions.iter().zip(&may_give[1..]);
    instructions.any(|(first, &again)| again && matches!(first, Instruction::Give(_)))
}

/// The fewest instructions that a property can hold for, given when it follows from the others.
fn spread_backward(program: &Program, follows: impl Fn(Address, &[bool]) -> bool) -> Vec<bool> {
    let mut holds = vec![false; program.instructions.len()];
    let mut has_spread = true;
    while has_spread {
        has_spread = false;
        for address in (0..holds.len()).rev() {
            if !holds[address] && follows(address, &holds) {
                holds[address] = true;
                has_spread = true;
            }
        }
    }
    holds
}
