//! A user's function. A script runs its program. A rule or a trial takes a copy of its instructions.

use std::iter::zip;
use std::ops::Range;
use std::sync::Arc;
use std::{fmt, slice};

use super::code::{Address, InlinedCall, Instruction, Loop, Operand, Program, Slot};
use super::machine::Run;
use super::texts::Texts;
use crate::arithmetic::{Callable, Datum, Lexicon, Phrase, Real, Verbatim};
use crate::base::error::Result;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::{Unwatched, Watch};
use crate::base::work::Work;
use crate::randomizer::pools::Roll;

pub struct UserFunction {
    /// It starts at address 0, and its last instruction is its only [`Instruction::Finish`].
    pub program: Program,
    pub parameters: Vec<Slot>,
    /// Whether everything that it returns is written as a condition.
    pub is_condition: bool,
    /// How deep its calls go, with itself.
    pub depth: usize,
}

impl UserFunction {
    /// `attack(bonus, armour)`
    pub fn usage(&self) -> String {
        let name = |slot: &Slot| self.program.slots[slot.index()].name.as_deref();
        let names: Vec<&str> = self.parameters.iter().filter_map(name).collect();
        format!("{}({})", self.program.name, names.join(", "))
    }

    /// The slot that has its result at its end.
    pub fn result(&self) -> Slot {
        match self.program.instructions.last() {
            Some(Instruction::Finish(Some(Operand::Slot(result)))) => *result,
            _ => unreachable!("a function ends by finishing"),
        }
    }

    /// Runs it. One that is random needs a generator. Any dice are added to `rolls`.
    pub fn call(
        &self,
        arguments: &[Datum<Phrase>],
        generator: Option<Generator>,
        rolls: Option<&mut Vec<Arc<Roll>>>,
        watch: &dyn Watch,
    ) -> Result<Datum<Phrase>> {
        let program = &self.program;
        let mut run = Run::new(
            program,
            generator.unwrap_or_else(|| Generator::new(FIXED_SEED)),
        );
        run.rolls = rolls.is_some().then(Vec::new);
        for (slot, argument) in zip(&self.parameters, arguments) {
            let value = argument.convert(&mut |text| program.texts.text(text))?;
            run.machine.slots[slot.index()] = Some(value);
        }

        let result = run.next_output(program, &Work::new(watch))?;
        if let Some(rolls) = rolls {
            rolls.extend(run.rolls.into_iter().flatten());
        }
        program.spelt(&result.expect("a function returns a value or fails"))
    }
}

impl Callable for UserFunction {
    fn name(&self) -> &str {
        &self.program.name
    }

    fn is_condition(&self) -> bool {
        self.is_condition
    }

    fn of_numbers(&self, arguments: &[Real]) -> Result<Real> {
        let arguments: Vec<_> = arguments.iter().cloned().map(Datum::Number).collect();
        self.call(&arguments, None, None, &Unwatched)?
            .number("a question", &Verbatim)
    }
}

impl fmt::Debug for UserFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.usage())
    }
}

/// How a function's instructions change when they are copied into another program.
pub struct Relocation<'a> {
    /// What is added to each address, and to each slot.
    pub addresses: usize,
    pub slots: usize,
    /// The new number of each game that it draws from.
    pub games: Vec<usize>,
    /// The function's texts, and the other program's.
    pub texts: (&'a Texts, Arc<Texts>),
}

impl Relocation<'_> {
    pub fn slot(&self, slot: Slot) -> Slot {
        Slot(slot.0 + self.slots as u32)
    }

    pub fn instruction(&self, instruction: &Instruction) -> Result<Instruction> {
        use Instruction::*;

        let mut moved = instruction.clone();
        let (slot, operands, addresses): (Option<&mut Slot>, &mut [Operand], Vec<&mut Address>) =
            match &mut moved {
                Compute {
                    target, operands, ..
                }
                | Replace { target, operands }
                | Random {
                    target, operands, ..
                } => (Some(target), operands, vec![]),
                Draw { target, game } => {
                    *game = self.games[*game];
                    (Some(target), &mut [], vec![])
                }
                Decide { target, options } => (Some(target), slice::from_mut(options), vec![]),
                Clear(slot) => (Some(slot), &mut [], vec![]),
                Pool {
                    count,
                    turn,
                    hand,
                    end,
                } => (Some(hand), slice::from_mut(count), vec![turn, end]),
                Face(face) => (None, slice::from_mut(face), vec![]),
                Jump(to) => (None, &mut [], vec![to]),
                Branch { condition, to, .. } => (None, slice::from_mut(condition), vec![to]),
                Line { .. } => (None, &mut [], vec![]),
                Give(_) | EndRound | Finish(_) => unreachable!("a function's body only returns"),
            };

        if let Some(slot) = slot {
            *slot = self.slot(*slot);
        }
        for operand in operands {
            *operand = self.operand(operand)?;
        }
        for address in addresses {
            *address += self.addresses;
        }
        Ok(moved)
    }

    pub fn of_loop(&self, found: &Loop) -> Loop {
        Loop {
            addresses: shifted(&found.addresses, self.addresses),
            span: found.span,
            counter: found.counter.map(|slot| self.slot(slot)),
        }
    }

    pub fn call(&self, call: &InlinedCall) -> InlinedCall {
        InlinedCall {
            addresses: shifted(&call.addresses, self.addresses),
            slots: shifted(&call.slots, self.slots),
            ..call.clone()
        }
    }

    fn operand(&self, operand: &Operand) -> Result<Operand> {
        let (from, to) = &self.texts;
        Ok(match operand {
            Operand::Slot(slot) => self.slot(*slot).into(),
            Operand::Constant(value) => {
                Operand::Constant(value.convert(&mut |text| to.text(from.spelling(text)))?)
            }
        })
    }
}

fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
