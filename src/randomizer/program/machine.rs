//! Running a program: a [`Machine`] does the deterministic part, and a [`Run`] adds a generator.

use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::code::{Address, Constant, Instruction, Operand, Program, Slot};
use super::texts::Symbol;
use crate::arithmetic::{Datum, Experiment, List, Operation, Operator, Phrase, WholeRange};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::limits;
use crate::base::random::Generator;
use crate::base::source::Span;
use crate::base::work::Work;
use crate::randomizer::pools::Roll;
use crate::randomizer::{Player, perform};

/// A list counts as one instruction for each so many entries.
const ENTRIES_PER_INSTRUCTION: usize = 8;
/// What a number costs if it is too long for a machine word, and its bits for each unit more.
const LONG_NUMBER_WORK: usize = 32;
const BITS_PER_INSTRUCTION: usize = 32;

#[derive(Clone)]
pub struct Machine {
    pub address: Address,
    /// Whether this round has given an item.
    pub has_given: bool,
    pub slots: Vec<Option<Constant>>,
    /// The statements run since the last item.
    pub statements: u64,
}

/// Why a machine has stopped. It stays at that instruction until it is told to go on.
pub enum Pause {
    /// It needs the result of its [`experiment`](Machine::experiment) in order to go on.
    Experiment,
    /// It needs the next item of this game, to [`resume`](Machine::resume).
    Draw(usize),
    /// It gives this, and waits for [`pass_output`](Machine::pass_output). Or it has finished.
    Give(Constant),
    /// It waits for [`start_round`](Machine::start_round), or a trial has ended with no value.
    RoundEnd,
    /// It needs the player's choice, to [`resume`](Machine::resume).
    Decision,
    /// It is at a [`Pool`](Instruction::Pool) or a [`Face`](Instruction::Face).
    Marker,
}

type Values = SmallVec<[Constant; 4]>;

impl Machine {
    /// The machine at the start of a game.
    pub fn new(program: &Program) -> Machine {
        Machine {
            address: 0,
            // What comes before the first round deals no `nothing`.
            has_given: true,
            slots: vec![None; program.slots.len()],
            statements: 0,
        }
    }

    pub fn is_between_rounds(&self, program: &Program) -> bool {
        self.address == 0 || self.address == program.round_start
    }

    /// Runs until it must pause.
    pub fn run(&mut self, program: &Program, work: &Work) -> Result<Pause> {
        loop {
            if let Some(pause) = self.step(program, work)? {
                return Ok(pause);
            }
        }
    }

    /// Runs one instruction, unless it must pause there.
    #[inline]
    pub fn step(&mut self, program: &Program, work: &Work) -> Result<Option<Pause>> {
        if self.statements > limits::RULE_STATEMENTS {
            return Err(self.overrun(program));
        }
        work.spend(1)?;
        self.execute(program, work)
            .map_err(|error| self.fault(program, error))
    }

    #[inline]
    fn execute(&mut self, program: &Program, work: &Work) -> Result<Option<Pause>> {
        let texts = &*program.texts;
        let mut next = self.address + 1;
        match &program.instructions[self.address] {
            Instruction::Line { is_statement } => self.statements += u64::from(*is_statement),
            Instruction::Compute {
                target,
                operation,
                operands,
            } => {
                let (value, handled) = self.compute(program, *operation, operands, work)?;
                let size = value.size() + handled;
                if let Datum::Number(number) = &value
                    && number.to_small_fraction().is_none()
                {
                    work.spend(LONG_NUMBER_WORK + number.bits() / BITS_PER_INSTRUCTION)?;
                }
                self.slots[target.index()] = Some(value);
                self.account(size, work)?;
            }
            Instruction::Replace { target, operands } => {
                let (entry, places) = operands.split_last().expect("there is an entry");
                let entry = self.value(program, entry)?.clone();
                let places = self.values(program, places)?;
                let size = entry.size();
                let Some(list) = &mut self.slots[target.index()] else {
                    return Err(unset(program, *target));
                };
                list.assign(&places, entry, texts)?;
                self.account(size, work)?;
            }
            Instruction::Random { .. } => return Ok(Some(Pause::Experiment)),
            Instruction::Draw { game, .. } => return Ok(Some(Pause::Draw(*game))),
            Instruction::Decide { .. } => return Ok(Some(Pause::Decision)),
            Instruction::Clear(slot) => self.slots[slot.index()] = None,
            Instruction::Pool { .. } | Instruction::Face(_) => return Ok(Some(Pause::Marker)),
            Instruction::Finish(None) => return Ok(Some(Pause::RoundEnd)),
            Instruction::Finish(Some(result)) => {
                return Ok(Some(Pause::Give(self.value(program, result)?.clone())));
            }
            Instruction::Jump(to) => next = *to,
            Instruction::Branch {
                condition,
                when,
                to,
                ..
            } => {
                if self.value(program, condition)?.truth(texts)? == *when {
                    next = *to;
                }
            }
            Instruction::Give(output) => match self.value(program, output)? {
                Datum::List(list) if list.is_empty() => {}
                output => return Ok(Some(Pause::Give(output.clone()))),
            },
            Instruction::EndRound if self.has_given => return Ok(Some(Pause::RoundEnd)),
            Instruction::EndRound => return Ok(Some(Pause::Give(Datum::Text(program.nothing)))),
        }
        self.address = next;
        Ok(None)
    }

    /// An operation's value, and the size of its operands.
    #[inline]
    fn compute(
        &self,
        program: &Program,
        operation: Operation,
        operands: &[Operand],
        work: &Work,
    ) -> Result<(Constant, usize)> {
        if let [left, right] = operands {
            let left = self.value(program, left)?;
            let right = self.value(program, right)?;
            // A long range is paid for first, so that an attempt with little work does not make it.
            if operation == Operation::Binary(Operator::Range) {
                work.spend(WholeRange::new(left, right, &*program.texts)?.length()?)?;
            }
            let value = operation.apply_to_pair(left, right, &*program.texts, work)?;
            return Ok((value, left.size() + right.size()));
        }

        let operands = self.values(program, operands)?;
        let value = operation.apply(&operands, &*program.texts, work)?;
        Ok((value, operands.iter().map(Datum::size).sum()))
    }

    /// Pays for handling so many entries, and if they are many, checks what the machine holds.
    #[inline]
    fn account(&self, entries: usize, work: &Work) -> Result<()> {
        if entries < ENTRIES_PER_INSTRUCTION {
            return Ok(());
        }
        if entries > limits::RULE_ENTRIES / self.slots.len() {
            let total = self.entries();
            limits::check("this game", total, limits::RULE_ENTRIES, "list entries")?;
        }
        work.spend(entries / ENTRIES_PER_INSTRUCTION)
    }

    /// The size of all that it holds.
    pub fn entries(&self) -> usize {
        self.slots.iter().flatten().map(Datum::size).sum()
    }

    /// The random call at which it is paused.
    pub fn experiment(&self, program: &Program) -> Result<Experiment<Symbol>> {
        let Instruction::Random {
            operation,
            operands,
            ..
        } = &program.instructions[self.address]
        else {
            unreachable!("the machine is not paused at a random call");
        };
        self.values(program, operands)
            .and_then(|operands| operation.experiment(&operands, &*program.texts))
            .map_err(|error| self.fault(program, error))
    }

    /// The options of the decision at which it is paused. There is at least one.
    pub fn options(&self, program: &Program) -> Result<List<Symbol>> {
        let options = &program.instructions[self.address].operands()[0];
        let checked = self.value(program, options).and_then(|options| {
            match options.list("decide", &*program.texts)? {
                list if list.is_empty() => Err(error!("there is nothing to decide between")),
                list => Ok(list.clone()),
            }
        });
        checked.map_err(|error| self.fault(program, error))
    }

    /// The variables that last from round to round, as far as they have values.
    pub fn remembered(&self, program: &Program) -> Result<Vec<(String, Datum<Phrase>)>> {
        let lasting = program
            .variables()
            .filter(|&(slot, _)| program.remembers(slot));
        let set =
            lasting.filter_map(|(slot, name)| Some((name, self.slots[slot.index()].as_ref()?)));

        set.map(|(name, value)| Ok((name.to_owned(), program.spelt(value)?)))
            .collect()
    }

    /// Goes on from a random call or a draw, with its result.
    pub fn resume(&mut self, program: &Program, result: Constant, work: &Work) -> Result<()> {
        let target = program.instructions[self.address].target();
        let size = result.size();
        self.slots[target.expect("a result has a slot").index()] = Some(result);
        self.account(size, work)
            .map_err(|error| self.fault(program, error))?;
        self.address += 1;
        Ok(())
    }

    /// Goes on from an output.
    pub fn pass_output(&mut self, program: &Program) {
        self.has_given = true;
        self.statements = 0;
        if !matches!(program.instructions[self.address], Instruction::EndRound) {
            self.address += 1;
        }
    }

    /// Goes on from the end of a round.
    pub fn start_round(&mut self, program: &Program) {
        self.address = program.round_start;
        self.has_given = false;
        for (slot, value) in (0..).map(Slot).zip(&mut self.slots) {
            if !program.remembers(slot) {
                *value = None;
            }
        }
    }

    #[inline]
    pub fn value<'a>(&'a self, program: &Program, operand: &'a Operand) -> Result<&'a Constant> {
        match operand {
            Operand::Constant(value) => Ok(value),
            Operand::Slot(slot) => self.slots[slot.index()]
                .as_ref()
                .ok_or_else(|| unset(program, *slot)),
        }
    }

    #[inline(always)]
    fn values(&self, program: &Program, operands: &[Operand]) -> Result<Values> {
        let mut values = Values::new();
        for operand in operands {
            values.push(self.value(program, operand)?.clone());
        }
        Ok(values)
    }

    /// An error at the present instruction, with its place and the variables' values.
    #[cold]
    pub fn fault(&self, program: &Program, error: Error) -> Error {
        self.fault_at(program, error, program.spans[self.address])
    }

    /// The fault of running too many statements.
    #[cold]
    pub fn overrun(&self, program: &Program) -> Error {
        let error = limits::exceeded("this loop", limits::RULE_STATEMENTS, "statements");

        self.fault_in_loop(program, error)
    }

    /// An error at the loop that is most to blame: the innermost `while`, or else the outermost.
    #[cold]
    pub fn fault_in_loop(&self, program: &Program, error: Error) -> Error {
        let running = || {
            let loops = program.loops.iter();
            loops.filter(|found| found.addresses.contains(&self.address))
        };
        let culprit = running()
            .filter(|found| found.is_open_ended())
            .min_by_key(|found| found.addresses.len())
            .or_else(|| running().max_by_key(|found| found.addresses.len()));
        match culprit {
            Some(culprit) => self.fault_at(program, error, culprit.span),
            None => self.fault(program, error),
        }
    }

    fn fault_at(&self, program: &Program, error: Error, span: Span) -> Error {
        const SHOWN: usize = 20;

        if error.kind() != ErrorKind::Failure {
            return error;
        }

        let innermost = program.calls_around(self.address).next();
        let is_in_scope = |slot: Slot| {
            let mut calls = program.calls.iter();
            let owner = calls.find(|call| call.slots.contains(&slot.index()));
            owner.map(|call| &call.addresses) == innermost.map(|call| &call.addresses)
        };
        let in_scope = program.variables().filter(|&(slot, _)| is_in_scope(slot));
        let held = in_scope.filter_map(|(slot, name)| {
            let value = self.slots[slot.index()].as_ref()?;
            Some(format!("{name} = {}", value.brief(&*program.texts)))
        });
        let held = held.take(SHOWN).join(", ");

        let error = match innermost.map_or(&program.title, |call| &call.title) {
            Some(title) => error.within(format_args!("in {title}")),
            None => error,
        };
        let error = match error.advice() {
            _ if held.is_empty() => error,
            Some(help) => error.help(format!("{help}; here {held}")),
            None => error.help(format!("here {held}")),
        };
        let callers = program
            .calls_around(self.address)
            .map(|it| program.place(it.call));
        callers.fold(program.blame(error, span), Error::called_from)
    }
}

/// The fault of meeting a `decide` with no strategy.
#[cold]
pub fn undecided() -> Error {
    error!("this is a choice for the player, so it needs a strategy")
        .help("put `maximize` or `minimize` before `odds`, `distribution` or `wait`")
}

#[cold]
fn unset(program: &Program, slot: Slot) -> Error {
    let name = program.slots[slot.index()].name.as_deref();
    let name = name.unwrap_or_default();
    let help = format!("set it first, or keep it with `remember {name} = ...`");
    if program
        .calls
        .iter()
        .any(|call| call.slots.contains(&slot.index()))
        || program.round_start == 0
    {
        return error!("`${name}` has no value yet").help("set it first, with `let`");
    }
    error!("`${name}` has no value yet in this round").help(help)
}

#[derive(Clone)]
pub struct Run {
    pub machine: Machine,
    pub generator: Generator,
    /// The game of each randomizer that the rule draws from.
    pub games: Vec<Box<dyn Player>>,
    /// The dice that have been rolled, if they are wanted.
    pub rolls: Option<Vec<Arc<Roll>>>,
}

impl Run {
    /// A new game. The games that it draws from take the first words of `generator` as their seeds.
    pub fn new(program: &Program, mut generator: Generator) -> Run {
        let drawn = program.drawn.iter();
        let games = drawn.map(|drawn| drawn.randomizer.rule.play(generator.fork()));
        Run {
            machine: Machine::new(program),
            games: games.collect(),
            rolls: None,
            generator,
        }
    }

    /// Runs to the next output, and stays paused there. If the round ends first, it gives `None`, and
    /// stands at the start of the next.
    pub fn next_output(&mut self, program: &Program, work: &Work) -> Result<Option<Constant>> {
        loop {
            let result = match self.machine.run(program, work)? {
                Pause::Experiment => self.perform(program, work)?,
                Pause::Draw(game) => self.draw(program, game, work)?,
                Pause::Decision => return Err(self.machine.fault(program, undecided())),
                Pause::Marker => {
                    self.machine.address += 1;
                    continue;
                }
                Pause::Give(output) => return Ok(Some(output)),
                Pause::RoundEnd => {
                    self.machine.start_round(program);
                    return Ok(None);
                }
            };
            self.machine.resume(program, result, work)?;
        }
    }

    /// The result of the random call at which it is paused.
    pub fn perform(&mut self, program: &Program, work: &Work) -> Result<Constant> {
        let experiment = self.machine.experiment(program)?;
        match &experiment {
            Experiment::Dice(dice) => work.spend(dice.count as usize)?,
            Experiment::Shuffle(list) | Experiment::Sample(list, _) => work.spend(list.len())?,
            _ => {}
        }
        let result = perform(&experiment, &mut self.generator, self.rolls.as_mut());
        result.map_err(|error| self.machine.fault(program, error))
    }

    pub fn draw(&mut self, program: &Program, game: usize, work: &Work) -> Result<Constant> {
        let item = self.games[game].piece(work)?;
        Ok(program.drawn[game].values[item.index()].clone())
    }
}
