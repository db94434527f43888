//! Emitting a program's instructions, and lowering terms to them.

use std::iter::zip;
use std::sync::Arc;

use crate::arithmetic::{
    Comparison, Connective, Datum, Lexicon, List, Operation, Operator, Phrase, PureFunction,
    RandomFunction, RandomOperation, Real, Term,
};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::source::Span;
use crate::randomizer::program::{
    Address, Constant, DrawnRandomizer, InlinedCall, Instruction, Loop, Operand, Relocation, Slot,
    SlotInfo, Texts, UserFunction,
};
use crate::randomizer::{Nesting, Randomizer};

pub const ZERO: Operand = Operand::Constant(Datum::Number(Real::ZERO));
pub const ONE: Operand = Operand::Constant(Datum::Number(Real::ONE));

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
    /// The player's choice from a list.
    Decision(Box<Term<Local>>, Span),
    Call(Arc<UserFunction>, Vec<Term<Local>>, Span),
}

#[derive(Default)]
pub struct Assembler {
    pub instructions: Vec<Instruction>,
    pub spans: Vec<Span>,
    pub slots: Vec<SlotInfo>,
    pub texts: Arc<Texts>,
    pub loops: Vec<Loop>,
    pub calls: Vec<InlinedCall>,
    pub drawn: Vec<DrawnRandomizer>,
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
            Term::Variable(Local::Decision(ref options, span)) => {
                let options = self.value(options)?;
                self.release(before);
                let target = self.temporary();
                self.emit(Instruction::Decide { target, options }, span)?;
                target
            }
            Term::Variable(Local::Call(ref function, ref arguments, span)) => {
                let arguments = arguments.iter().map(|argument| self.value(argument));
                let arguments = arguments.collect::<Result<_>>()?;
                self.release(before);
                self.inline(function, arguments, span)?
            }
            Term::Call(..) => unreachable!("a rule's calls are inlined"),
            Term::Apply(Operation::Call(PureFunction::If), ref parts, span) => {
                self.choice(parts, span)?
            }
            Term::Random(RandomOperation::Call(RandomFunction::Dice), ref parts, span) => {
                self.pool(&parts[0], &parts[1], span)?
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

    /// `if(condition, a, b)`
    fn choice(&mut self, parts: &[Term<Local>], span: Span) -> Result<Slot> {
        let result = self.slot(None);
        let before = self.temporaries_in_use();
        let branch = |code: &mut Self, term| {
            code.release(before);
            let value = code.value(term)?;
            code.store(result, value, span)
        };

        let condition = self.value(&parts[0])?;
        let to_second = self.branch(condition, false, parts[0].span().unwrap_or(span))?;
        branch(self, &parts[1])?;
        let exit = self.jump(span)?;
        self.land(to_second);
        branch(self, &parts[2])?;
        self.land(exit);
        self.release(before);
        Ok(result)
    }

    /// `dice(count, die)`: a loop that fills a list from its end, and then sorts it.
    fn pool(&mut self, count: &Term<Local>, die: &Term<Local>, span: Span) -> Result<Slot> {
        let before = self.temporaries_in_use();
        let [place, is_left, hand] = [(); 3].map(|()| self.slot(None));
        let asked = self.value(count)?;
        self.compute(
            place,
            Operation::CountOfDice,
            [asked],
            count.span().unwrap_or(span),
        )?;
        let start = self.emit(Instruction::Jump(self.next_address() + 1), span)?;
        let blank = Operand::Constant(Datum::List(List::new(vec![Real::ZERO.into()])?));
        self.compute(
            hand,
            Operation::Binary(Operator::Multiply),
            [blank, place.into()],
            span,
        )?;

        let greater = Operation::Compare(Comparison::Greater);
        let again = self.compute(is_left, greater, [place.into(), ZERO], span)?;
        let exit = self.branch(is_left.into(), false, span)?;
        let turn = self.next_address();
        let face = self.value(die)?;

        // A draw or a decision makes one turn depend on another.
        let depends =
            |it: &Instruction| matches!(it, Instruction::Draw { .. } | Instruction::Decide { .. });
        let turns_are_alike = !self.instructions[turn..].iter().any(depends);
        if turns_are_alike {
            self.emit(Instruction::Face(face.clone()), span)?;
        }
        let operands = [place.into(), face].into();
        self.emit(
            Instruction::Replace {
                target: hand,
                operands,
            },
            span,
        )?;
        self.compute(
            place,
            Operation::Binary(Operator::Subtract),
            [place.into(), ONE],
            span,
        )?;
        self.emit(Instruction::Jump(again), span)?;
        self.land(exit);
        self.compute(
            hand,
            Operation::Call(PureFunction::Sort),
            [hand.into()],
            span,
        )?;

        if turns_are_alike {
            let (count, end) = (place.into(), self.next_address());
            self.instructions[start] = Instruction::Pool {
                count,
                turn,
                hand,
                end,
            };
        }
        self.release(before);
        Ok(hand)
    }

    /// Copies a function's instructions, with slots of their own. Gives the slot of its result.
    fn inline(
        &mut self,
        function: &UserFunction,
        arguments: Vec<Operand>,
        call: Span,
    ) -> Result<Slot> {
        let program = &function.program;
        let first_slot = self.slots.len();
        self.slots.extend_from_slice(&program.slots);
        let games = program.drawn.iter().map(|it| self.game(&it.randomizer));
        let relocation = Relocation {
            games: games.collect::<Result<_>>()?,
            addresses: self.next_address() + arguments.len(),
            slots: first_slot,
            texts: (&program.texts, self.texts.clone()),
        };
        for (&parameter, argument) in zip(&function.parameters, arguments) {
            self.copy(relocation.slot(parameter), argument, call)?;
        }

        let (_finish, body) = program
            .instructions
            .split_last()
            .expect("a function finishes");
        for (instruction, &span) in zip(body, &program.spans) {
            let emitted = self.emit(relocation.instruction(instruction)?, call)?;
            self.spans[emitted] = span;
        }
        self.loops
            .extend(program.loops.iter().map(|it| relocation.of_loop(it)));
        self.calls
            .extend(program.calls.iter().map(|it| relocation.call(it)));
        self.calls.push(InlinedCall {
            addresses: relocation.addresses..self.next_address(),
            slots: first_slot..self.slots.len(),
            title: program.title.clone(),
            source: program.source.clone(),
            call,
        });
        Ok(relocation.slot(function.result()))
    }

    /// The number of the program's game of a randomizer.
    pub fn game(&mut self, randomizer: &Randomizer) -> Result<usize> {
        if let Some(game) = self.drawn.iter().position(|drawn| drawn.is(randomizer)) {
            return Ok(game);
        }

        self.drawn
            .push(DrawnRandomizer::new(randomizer.clone(), &self.texts)?);
        let Nesting { depth, games } = Nesting::around(self.drawn.iter().map(|it| &it.randomizer));
        limits::check("this rule", depth, limits::NESTING, "rules within rules")?;
        limits::check("this rule", games, limits::RULE_GAMES, "games to draw from")?;
        Ok(self.drawn.len() - 1)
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
