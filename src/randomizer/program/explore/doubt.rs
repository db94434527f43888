//! Following a value that is known only from below, since an explosion of dice was cut short.
//!
//! Such a value may go through operations that keep its order, and a comparison with a smaller
//! number is certain. After anything else, the game stands for the true ones only approximately.

use std::collections::BTreeMap;

use crate::arithmetic::{Comparison, Datum, Operation, Operator, PureFunction, Real};
use crate::randomizer::pools::Tail;
use crate::randomizer::program::code::{Instruction, Operand, Program, Slot};
use crate::randomizer::program::machine::Machine;

#[derive(Clone, Default)]
pub struct Doubt {
    pub is_approximate: bool,
    /// The slots whose true values may be higher, each with its mean excess if that is known.
    pub lower_bounds: BTreeMap<Slot, Option<Real>>,
}

/// An operand that is a number.
struct Side {
    value: Real,
    tail: Tail,
}

/// What an instruction makes of a lower bound.
pub struct Effect {
    /// That of its result.
    pub tail: Tail,
    /// How much higher the bound would have to be for a comparison to be certain.
    pub shortfall: Option<f64>,
}

impl Doubt {
    /// Whether any is left, where only these slots will be read.
    pub fn matters(&self, live: &[Slot]) -> bool {
        self.is_approximate || live.iter().any(|slot| self.lower_bounds.contains_key(slot))
    }

    pub fn tail(&self, operand: &Operand) -> Tail {
        match operand {
            _ if self.is_approximate => Tail::Unknown,
            Operand::Slot(slot) if let Some(excess) = self.lower_bounds.get(slot) => {
                Tail::AtLeast(excess.clone())
            }
            _ => Tail::Exact,
        }
    }

    /// Notes the result of an instruction, which may be in a slot.
    pub fn set(&mut self, slot: Option<Slot>, tail: Tail) {
        match (slot, tail) {
            (None, Tail::Exact) => {}
            (Some(slot), Tail::Exact) => _ = self.lower_bounds.remove(&slot),
            (Some(slot), Tail::AtLeast(excess)) => _ = self.lower_bounds.insert(slot, excess),
            (None, _) | (_, Tail::Unknown) => {
                self.is_approximate = true;
                self.lower_bounds.clear();
            }
        }
    }

    /// The effect of the instruction that a machine is about to run.
    pub fn effect(&self, machine: &Machine, program: &Program) -> Effect {
        let instruction = &program.instructions[machine.address];
        if !instruction
            .reads()
            .any(|slot| self.lower_bounds.contains_key(&slot))
        {
            return Tail::Exact.into();
        }
        let Instruction::Compute {
            operation,
            operands,
            ..
        } = instruction
        else {
            return Tail::Unknown.into();
        };

        let mut sides = Vec::new();
        for operand in operands {
            let entries = match machine.value(program, operand) {
                Ok(Datum::List(list)) if *operation == Operation::Compare(Comparison::In) => list,
                Ok(single) => std::slice::from_ref(single),
                Err(_) => return Tail::Unknown.into(),
            };
            for entry in entries {
                let Some(value) = entry.as_number() else {
                    return Tail::Unknown.into();
                };
                let tail = self.tail(operand);
                sides.push(Side { value, tail });
            }
        }
        effect(*operation, &sides)
    }
}

impl From<Tail> for Effect {
    fn from(tail: Tail) -> Effect {
        Effect {
            tail,
            shortfall: None,
        }
    }
}

/// The effect of an operation, at least one of whose sides is a lower bound.
fn effect(operation: Operation, sides: &[Side]) -> Effect {
    use Operator::{Add, Divide, Multiply, Subtract};
    use PureFunction::{Ceil, Floor, Max, Min, Round};

    let (exact, bounds): (Vec<&Side>, Vec<&Side>) =
        sides.iter().partition(|it| it.tail == Tail::Exact);
    let is_first = sides[0].tail != Tail::Exact;
    let least = bounds
        .iter()
        .map(|it| &it.value)
        .min()
        .expect("a side is a bound");
    let is_positive = |side: &Side| side.value.sign().is_gt();
    let at_least = |excess: Option<Real>| Effect::from(Tail::AtLeast(excess));
    let above = |number: Option<&Real>| match number {
        Some(number) if least.compare(number).is_le() => Effect {
            tail: Tail::Unknown,
            shortfall: Some(number.to_f64() - least.to_f64()),
        },
        _ => Tail::Exact.into(),
    };
    let numbers = exact.iter().map(|it| &it.value);

    match (operation, &bounds[..], &exact[..]) {
        (Operation::Copy | Operation::Binary(Add), [bound], _) => bound.tail.clone().into(),
        (Operation::Binary(Subtract), [bound], _) if is_first => bound.tail.clone().into(),
        (Operation::Binary(Add), [one, other], _) => at_least(
            one.excess()
                .zip(other.excess())
                .and_then(|(a, b)| a.plus(b).ok()),
        ),
        (Operation::Binary(Multiply), [_], [factor]) if factor.value.is_zero() => {
            Tail::Exact.into()
        }
        (Operation::Binary(Multiply), [bound], [factor]) if is_positive(factor) => {
            at_least(bound.excess().and_then(|it| it.times(&factor.value).ok()))
        }
        (Operation::Binary(Divide), [bound], [divisor]) if is_first && is_positive(divisor) => {
            at_least(
                bound
                    .excess()
                    .and_then(|it| it.divided_by(&divisor.value).ok()),
            )
        }
        (Operation::Binary(Multiply), [one, other], _)
            if is_positive(one) && is_positive(other) =>
        {
            at_least(None)
        }
        (Operation::Call(Max), ..) | (Operation::Call(Min | Floor | Ceil | Round), _, []) => {
            at_least(None)
        }
        (Operation::Call(Min), ..) => above(numbers.min()),
        (Operation::InRange, [_], _) if is_first => above(numbers.max()),
        (Operation::Compare(_), [_], _) => above(numbers.max()),
        _ => Tail::Unknown.into(),
    }
}

impl Side {
    fn excess(&self) -> Option<&Real> {
        match &self.tail {
            Tail::AtLeast(excess) => excess.as_ref(),
            _ => None,
        }
    }
}
