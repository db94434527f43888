//! The instructions that a rule is compiled to.

use std::ops::Range;
use std::sync::Arc;

use super::texts::{Symbol, Texts};
use crate::arithmetic::{Datum, Lexicon, Operation, RandomOperation, Real};
use crate::base::error::{Error, Result};
use crate::base::number::parse;
use crate::base::source::{Place, Source, Span};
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

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Operand {
    Slot(Slot),
    Constant(Constant),
}

impl From<Slot> for Operand {
    fn from(slot: Slot) -> Operand {
        Operand::Slot(slot)
    }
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
    /// Lets the player choose an entry of a list.
    Decide {
        target: Slot,
        options: Operand,
    },
    /// Empties a variable of a function, which an earlier call may have set.
    Clear(Slot),
    /// Starts the loop of `dice(count, die)`, if every turn of it has the same chances. Play passes
    /// over this. The explorer works out one turn, and goes on at `end` with each sorted hand.
    Pool {
        count: Operand,
        turn: Address,
        hand: Slot,
        end: Address,
    },
    /// Has the value of one turn of that loop. Play passes over this too.
    Face(Operand),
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
    /// Ends a trial or a function with its value. A trial that fails its `given` has none.
    Finish(Option<Operand>),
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

/// The instructions that a call of a function was replaced by.
#[derive(Clone)]
pub struct InlinedCall {
    pub addresses: Range<Address>,
    pub slots: Range<usize>,
    /// The function's [title](Program::title).
    pub title: Option<Arc<str>>,
    /// The script that defined it.
    pub source: Arc<Source>,
    pub call: Span,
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
    /// The name of the randomizer or the function.
    pub name: Arc<str>,
    /// What a fault is said to be in: `the rule pity`. A trial has none.
    pub title: Option<Arc<str>>,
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
    /// Each comes after those within it.
    pub calls: Vec<InlinedCall>,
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
            | Instruction::Draw { target, .. }
            | Instruction::Decide { target, .. }
            | Instruction::Clear(target) => Some(target),
            _ => None,
        }
    }

    pub fn operands(&self) -> &[Operand] {
        match self {
            Instruction::Compute { operands, .. }
            | Instruction::Replace { operands, .. }
            | Instruction::Random { operands, .. } => operands,
            Instruction::Branch {
                condition: only, ..
            }
            | Instruction::Decide { options: only, .. }
            | Instruction::Pool { count: only, .. }
            | Instruction::Face(only)
            | Instruction::Give(only)
            | Instruction::Finish(Some(only)) => std::slice::from_ref(only),
            _ => &[],
        }
    }

    /// Whether a machine may stop at it.
    pub fn may_pause(&self) -> bool {
        use Instruction::{Branch, Clear, Compute, Jump, Line, Replace};
        !matches!(
            self,
            Line { .. } | Compute { .. } | Replace { .. } | Clear(_) | Jump(_) | Branch { .. }
        )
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

    /// Whether the two are one randomizer, and so share a game.
    pub fn is(&self, other: &Randomizer) -> bool {
        let own = &self.randomizer;
        (&own.name, &own.summary) == (&other.name, &other.summary)
            && own.names().iter().eq(other.names().iter())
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
            Instruction::Jump(to) => (Some(to), None),
            Instruction::Branch { to, .. } => (Some(address + 1), Some(to)),
            Instruction::EndRound => (Some(self.round_start), None),
            Instruction::Finish(_) => (None, None),
            _ => (Some(address + 1), None),
        };
        next.into_iter().chain(other)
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

    /// The calls that an instruction lies within, innermost first.
    pub(super) fn calls_around(&self, address: Address) -> impl Iterator<Item = &InlinedCall> {
        let calls = self.calls.iter();
        calls.filter(move |call| call.addresses.contains(&address))
    }

    /// A span of the program, or of a function that it calls, with its script.
    pub(super) fn place(&self, span: Span) -> Place {
        let mut sources = self.calls.iter().map(|call| &call.source);
        let source = sources.find(|source| source.has(span));
        Place {
            source: source.unwrap_or(&self.source).clone(),
            span,
        }
    }

    /// Marks a spot in the program as the place of an error.
    pub(super) fn blame(&self, error: Error, span: Span) -> Error {
        error.at(span).in_source(&self.place(span).source)
    }

    /// Whether chance, or a player's choice, has any part in it.
    pub fn is_random(&self) -> bool {
        use Instruction::{Decide, Draw, Random};
        let mut instructions = self.instructions.iter();
        instructions.any(|it| matches!(it, Random { .. } | Draw { .. } | Decide { .. }))
    }

    /// Its first `decide`, if it has one.
    pub fn first_decision(&self) -> Option<Address> {
        let mut instructions = self.instructions.iter();
        instructions.position(|it| matches!(it, Instruction::Decide { .. }))
    }
}
