//! Emitting a program's instructions, and lowering terms to them.

use std::sync::Arc;

use crate::arithmetic::{Connective, Datum, Lexicon, Operation, Phrase, Term};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::source::Span;
use crate::randomizer::program::{Address, Constant, Instruction, Operand, Slot, SlotInfo, Texts};

/// A longer list is computed in play if it can be, and else stored once, to keep a program small.
pub const LONGEST_CONSTANT: usize = 10_000;

/// What has a value only while a rule runs.
#[derive(Clone)]
pub enum Local {
    Slot(Slot),
    /// The next item from one of the games that the rule draws from.
    Draw(usize, Span),
    /// A term whose value is also stored in a slot, for a later use.
    Stored(Slot, Box<Term<Local>>, Span),
}

#[derive(Default)]
pub struct Assembler {
    pub instructions: Vec<Instruction>,
    pub spans: Vec<Span>,
    pub slots: Vec<SlotInfo>,
    pub texts: Arc<Texts>,
    /// The slots for parts of expressions. They are used as a stack.
    temporaries: Vec<Slot>,
    temporaries_in_use: usize,
    long_lists: Vec<(Datum<Phrase>, Constant)>,
}

/// A height of the stack of temporaries.
#[derive(Clone, Copy)]
pub struct TemporariesInUse(usize);

/// A jump whose destination is not known yet.
#[must_use]
pub struct OpenJump(Address);

// Terms.
impl Assembler {
    /// Emits the instructions that compute a term. The operand holds its value afterwards.
    pub fn value(&mut self, term: &Term<Local>) -> Result<Operand> {
        let before = self.temporaries_in_use();
        let operands = |code: &mut Self| {
            let operands = term.operands().iter().map(|operand| code.value(operand));
            let operands = operands.collect::<Result<Box<[Operand]>>>()?;
            code.release(before);
            Result::Ok(operands)
        };

        let target = match *term {
            Term::Constant(ref value) => return self.constant(value).map(Operand::Constant),
            Term::Variable(Local::Slot(slot)) => slot,
            Term::Variable(Local::Draw(game, span)) => {
                let target = self.temporary();
                self.emit(Instruction::Draw { target, game }, span)?;
                target
            }
            Term::Variable(Local::Stored(slot, ref term, span)) => {
                let value = self.value(term)?;
                self.store(slot, value, span)?;
                slot
            }
            Term::Apply(operation, _, span) => {
                let operands = operands(self)?;
                let target = self.temporary();
                self.compute(target, operation, operands, span)?;
                target
            }
            Term::Random(operation, _, span) => {
                let operands = operands(self)?;
                let target = self.temporary();
                self.emit(
                    Instruction::Random {
                        target,
                        operation,
                        operands,
                    },
                    span,
                )?;
                target
            }
            Term::Connect(connective, ref conditions, span) => {
                self.short_circuit(connective, conditions, span)?
            }
        };
        Ok(Operand::Slot(target))
    }

    /// A value with its texts interned.
    pub fn constant(&mut self, value: &Datum<Phrase>) -> Result<Constant> {
        let is_long = matches!(value, Datum::List(list) if list.size() > LONGEST_CONSTANT);
        if is_long && let Some((_, known)) = self.long_lists.iter().find(|it| it.0 == *value) {
            return Ok(known.clone());
        }

        let constant = value.convert(&mut |text| self.texts.text(text))?;
        if is_long {
            self.long_lists.push((value.clone(), constant.clone()));
        }
        Ok(constant)
    }

    fn short_circuit(
        &mut self,
        connective: Connective,
        conditions: &[Term<Local>],
        span: Span,
    ) -> Result<Slot> {
        let truth = |value| Operand::Constant(Datum::Bool(value));
        let decisive = connective.decisive();
        let result = self.slot(None);
        self.copy(result, truth(decisive), span)?;

        let before = self.temporaries_in_use();
        let mut exits = Vec::new();
        for condition in conditions {
            let value = self.value(condition)?;
            exits.push(self.branch(value, decisive, condition.span().unwrap_or(span))?);
            self.release(before);
        }

        self.copy(result, truth(!decisive), span)?;
        exits.into_iter().for_each(|exit| self.land(exit));
        Ok(result)
    }
}

// Instructions.
impl Assembler {
    pub fn next_address(&self) -> Address {
        self.instructions.len()
    }

    pub fn emit(&mut self, instruction: Instruction, span: Span) -> Result<Address> {
        let address = self.next_address();
        let within_limit = limits::check("this rule", address + 1, limits::RULE_STEPS, "steps");
        within_limit.map_err(|error| error.at(span))?;

        self.instructions.push(instruction);
        self.spans.push(span);
        Ok(address)
    }

    pub fn compute(
        &mut self,
        target: Slot,
        operation: Operation,
        operands: impl Into<Box<[Operand]>>,
        span: Span,
    ) -> Result<Address> {
        let operands = operands.into();
        self.emit(
            Instruction::Compute {
                target,
                operation,
                operands,
            },
            span,
        )
    }

    pub fn copy(&mut self, target: Slot, value: Operand, span: Span) -> Result<Address> {
        self.compute(target, Operation::Copy, [value], span)
    }

    /// Like [`copy`](Self::copy), but a value that was just computed goes there directly.
    pub fn store(&mut self, variable: Slot, value: Operand, span: Span) -> Result<Address> {
        if let Some(
            Instruction::Compute { target, .. }
            | Instruction::Random { target, .. }
            | Instruction::Draw { target, .. },
        ) = self.instructions.last_mut()
            && value == Operand::Slot(*target)
            && self.temporaries.contains(target)
        {
            *target = variable;
            return Ok(self.next_address() - 1);
        }
        self.copy(variable, value, span)
    }

    pub fn jump(&mut self, span: Span) -> Result<OpenJump> {
        self.emit(Instruction::Jump(0), span).map(OpenJump)
    }

    /// A jump that is taken if the condition is `when`.
    pub fn branch(&mut self, condition: Operand, when: bool, span: Span) -> Result<OpenJump> {
        let branch = Instruction::Branch {
            condition,
            when,
            to: 0,
            decides_statement: false,
        };
        self.emit(branch, span).map(OpenJump)
    }

    /// The jump past the block of an `if` or a `while`.
    pub fn skip_unless(&mut self, condition: Operand, span: Span) -> Result<OpenJump> {
        let branch = Instruction::Branch {
            condition,
            when: false,
            to: 0,
            decides_statement: true,
        };
        self.emit(branch, span).map(OpenJump)
    }

    /// Makes a jump lead to the next instruction.
    pub fn land(&mut self, jump: OpenJump) {
        let address = self.next_address();
        if let Instruction::Jump(to) | Instruction::Branch { to, .. } =
            &mut self.instructions[jump.0]
        {
            *to = address;
        }
    }
}

// Slots.
impl Assembler {
    /// A new slot that lasts a round.
    pub fn slot(&mut self, name: Option<Arc<str>>) -> Slot {
        self.slots.push(SlotInfo {
            name,
            first_value: None,
        });
        Slot(self.slots.len() as u32 - 1)
    }

    /// A slot that is the caller's until it is [released](Self::release).
    pub fn temporary(&mut self) -> Slot {
        if self.temporaries_in_use == self.temporaries.len() {
            let slot = self.slot(None);
            self.temporaries.push(slot);
        }
        self.temporaries_in_use += 1;
        self.temporaries[self.temporaries_in_use - 1]
    }

    pub fn temporaries_in_use(&self) -> TemporariesInUse {
        TemporariesInUse(self.temporaries_in_use)
    }

    /// Takes back the temporaries that were given out since `earlier`.
    pub fn release(&mut self, earlier: TemporariesInUse) {
        self.temporaries_in_use = earlier.0;
    }
}
