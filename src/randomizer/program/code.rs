//! The instructions that a rule is compiled to.

use std::ops::Range;
use std::sync::Arc;

use super::texts::{Symbol, Texts};
use crate::arithmetic::{Datum, Lexicon, Operation, RandomOperation, Real};
use crate::base::error::{Error, Result};
use crate::base::number::parse;
use crate::base::source::{Source, Span};
use crate::randomizer::Randomizer;

/// A value in a rule.
pub type Constant = Datum<Symbol>;

/// An instruction, by its place in the program.
pub type Address = usize;

/// Where a variable, or a part of an expression, is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone)]
pub struct SlotInfo {
    /// The name of a variable that the user wrote.
    pub name: Option<Arc<str>>,
    /// For a remembered variable, the [`Operation::Copy`] that gives it its first value. Any other
    /// slot is emptied when a round ends.
    pub first_value: Option<Address>,
}

#[derive(Clone, PartialEq)]
pub enum Operand {
    Slot(Slot),
    Constant(Constant),
}

#[derive(Clone)]
pub enum Instruction {
    /// A line of a trace starts.
    Line {
        /// Whether it counts against the limit on statements, as a loop's next turn does not.
        is_statement: bool,
    },
    Compute {
        target: Slot,
        operation: Operation,
        operands: Box<[Operand]>,
    },
    /// `let target[i][j] = entry`, with the operands `i`, `j` and `entry`.
    Replace {
        target: Slot,
        operands: Box<[Operand]>,
    },
    Random {
        target: Slot,
        operation: RandomOperation,
        operands: Box<[Operand]>,
    },
    /// Takes the next item from the game of one of [`Program::drawn`].
    Draw {
        target: Slot,
        game: usize,
    },
    Jump(Address),
    /// Jumps if the condition is `when`.
    Branch {
        condition: Operand,
        when: bool,
        to: Address,
        /// Whether this is the condition of an `if` or a `while`, which a trace shows.
        decides_statement: bool,
    },
    Give(Operand),
    /// Goes on at [`Program::round_start`].
    EndRound,
}

#[derive(Clone)]
pub struct Loop {
    pub addresses: Range<Address>,
    /// Its first line, up to the brace.
    pub span: Span,
    /// Where a `repeat` or `for` keeps the turns that it has left. A `while` may never end.
    pub counter: Option<Slot>,
}

impl Loop {
    pub(super) fn is_open_ended(&self) -> bool {
        self.counter.is_none()
    }
}

/// A randomizer that a rule draws from.
#[derive(Clone)]
pub struct DrawnRandomizer {
    pub randomizer: Randomizer,
    /// What `draw` gives for each of its items.
    pub(super) values: Arc<[Constant]>,
}

/// A compiled rule. A game starts at address 0, where the remembered variables get their values,
/// and an [`Instruction::EndRound`] that deals nothing leads from there into the first round.
#[derive(Clone)]
pub struct Program {
    /// The randomizer's name.
    pub name: Arc<str>,
    pub instructions: Vec<Instruction>,
    /// What each instruction was compiled from.
    pub spans: Vec<Span>,
    pub source: Arc<Source>,
    /// The whole block.
    pub span: Span,
    /// It follows that instruction. No machine is ever paused here but between two rounds.
    pub round_start: Address,
    pub slots: Vec<SlotInfo>,
    pub loops: Vec<Loop>,
    /// In the order in which the rule first names them.
    pub drawn: Vec<DrawnRandomizer>,
    pub texts: Arc<Texts>,
    /// How many of the texts stand in the rule. The others were made in play.
    pub written_texts: u32,
    /// The item of a round that gives none.
    pub nothing: Symbol,
}

impl Instruction {
    /// The slot that it changes.
    pub fn target(&self) -> Option<Slot> {
        match *self {
            Instruction::Compute { target, .. }
            | Instruction::Replace { target, .. }
            | Instruction::Random { target, .. }
            | Instruction::Draw { target, .. } => Some(target),
            _ => None,
        }
    }

    pub fn operands(&self) -> &[Operand] {
        match self {
            Instruction::Compute { operands, .. }
            | Instruction::Replace { operands, .. }
            | Instruction::Random { operands, .. } => operands,
            Instruction::Branch { condition, .. } => std::slice::from_ref(condition),
            Instruction::Give(output) => std::slice::from_ref(output),
            _ => &[],
        }
    }

    /// The slots whose values it uses.
    pub fn reads(&self) -> impl Iterator<Item = Slot> {
        let changed_in_place = match *self {
            Instruction::Replace { target, .. } => Some(target),
            _ => None,
        };
        let slots = self.operands().iter().filter_map(|operand| match operand {
            Operand::Slot(slot) => Some(*slot),
            Operand::Constant(_) => None,
        });
        slots.chain(changed_in_place)
    }
}

impl DrawnRandomizer {
    pub fn new(randomizer: Randomizer, texts: &Texts) -> Result<DrawnRandomizer> {
        let value = |name: &str| match parse::number(name).and_then(|number| number.value()) {
            Ok(number) => Real::exact(number).map(Datum::Number),
            Err(_) => texts.text(name).map(Datum::Text),
        };
        let names = randomizer.names();
        Ok(DrawnRandomizer {
            values: names.iter().map(value).collect::<Result<_>>()?,
            randomizer,
        })
    }

    /// The values of the items that can come.
    pub(super) fn possible_values(&self) -> impl Iterator<Item = &Constant> {
        let items = self.randomizer.names().items();
        let possible = items.filter(|&item| self.randomizer.rule.can_deal(item));
        possible.map(|item| &self.values[item.index()])
    }
}

impl Program {
    /// The instructions that may run next.
    pub(super) fn successors(&self, address: Address) -> impl Iterator<Item = Address> {
        let (next, other) = match self.instructions[address] {
            Instruction::Jump(to) => (to, None),
            Instruction::Branch { to, .. } => (address + 1, Some(to)),
            Instruction::EndRound => (self.round_start, None),
            _ => (address + 1, None),
        };
        std::iter::once(next).chain(other)
    }

    /// The first instruction after this one that does not merely start a line.
    pub(super) fn next_past_lines(&self, address: Address) -> Address {
        let is_line = |later: &&Instruction| matches!(later, Instruction::Line { .. });
        let next = address + 1;
        next + self.instructions[next..].iter().take_while(is_line).count()
    }

    pub(super) fn remembers(&self, slot: Slot) -> bool {
        self.slots[slot.index()].first_value.is_some()
    }

    /// The variables that the user wrote.
    pub(super) fn variables(&self) -> impl Iterator<Item = (Slot, &str)> {
        let slots = (0..).map(Slot).zip(&self.slots);
        slots.filter_map(|(slot, info)| Some((slot, info.name.as_deref()?)))
    }

    /// Marks a spot in the rule as the place of an error.
    pub(super) fn blame(&self, error: Error, span: Span) -> Error {
        error.at(span).in_source(&self.source)
    }
}
