//! Rules that choose a tetromino from a few dice and the last few pieces.
//!
//! Such a rule is one function, which is called on every roll for the model and for the player's
//! table.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use super::model::{Model, Partition, State, Transition};
use super::player::{self, Player};
use super::rule::Rule;
use crate::base::error::Result;
use crate::base::names::{Item, tetrominoes};
use crate::base::random::{Generator, OneByOne};

pub struct DiceRule {
    /// The pieces, in the order in which the rule numbers them.
    pub order: [Item; 7],
    /// The sides of each die. All are rolled for every piece, used or not.
    pub sides: &'static [u32],
    /// How many pieces the rule remembers.
    pub memory: usize,
    /// The number of the next piece, from the rolls and the last pieces. Those come newest first,
    /// and are fewer early in a game.
    pub choose: fn(last: &[u32], rolls: &[u32]) -> u32,
}

/// The NES rule as it is usually told: roll 0 to 7, and on 7 or a repeat roll again from 0 to 6.
pub const CLASSIC: DiceRule = DiceRule {
    order: tetrominoes(b"OISZLJT"),
    sides: &[8, 7],
    memory: 1,
    choose: |last, rolls| {
        let rolls_again = rolls[0] == 7 || last == [rolls[0]];
        rolls[usize::from(rolls_again)]
    },
};

/// Game Boy Tetris, with ideal dice. It tests a roll by ORing it with the last two pieces, which
/// makes L rare.
pub const GAME_BOY: DiceRule = DiceRule {
    order: tetrominoes(b"LJIOZST"),
    sides: &[7, 7, 7],
    memory: 2,
    choose: |last, rolls| {
        let &[newer, older] = last else {
            return rolls[0];
        };
        let passes = |roll: &u32| older | newer | roll != older;
        rolls[..2].iter().copied().find(passes).unwrap_or(rolls[2])
    },
};

impl DiceRule {
    pub fn tabulated(self) -> TabulatedRule {
        TabulatedRule {
            rule: self,
            table: OnceLock::new(),
        }
    }
    fn outcomes(&self) -> u32 {
        self.sides.iter().product()
    }

    /// The next piece, for the rolls that are the digits of `outcome`, first die lowest.
    fn piece(&self, last: &[u32], mut outcome: u32) -> u32 {
        let mut rolls = State::new();
        for sides in self.sides {
            rolls.push(outcome % sides);
            outcome /= sides;
        }
        (self.choose)(last, &rolls)
    }

    /// What the rule remembers once it has dealt `piece`.
    fn after(&self, last: &[u32], piece: u32) -> State {
        let pieces = std::iter::once(piece).chain(last.iter().copied());
        pieces.take(self.memory).collect()
    }

    fn transitions(&self, partition: &Partition, last: &[u32]) -> Vec<Transition> {
        let mut ways = BTreeMap::<u32, u32>::new();
        for outcome in 0..self.outcomes() {
            *ways.entry(self.piece(last, outcome)).or_default() += 1;
        }

        let transition = |(piece, ways)| {
            let class = partition.class(self.order[piece as usize]);
            Transition::new(class, ways, self.after(last, piece))
        };
        ways.into_iter().map(transition).collect()
    }
}

/// A [`DiceRule`], and the table by which it is played.
pub struct TabulatedRule {
    rule: DiceRule,
    table: OnceLock<Arc<RollTable>>,
}

/// What a rule may remember is numbered, from 0 for the start of a game.
struct RollTable {
    /// For each number and each outcome of the dice, the number that follows.
    next: Vec<u8>,
    /// For each number but 0, the piece that was dealt last.
    pieces: Vec<Item>,
}

impl RollTable {
    fn of(rule: &DiceRule) -> RollTable {
        let mut memories = IndexSet::<State>::from_iter([State::new()]);
        let (mut next, mut pieces) = (Vec::new(), Vec::new());
        while let Some(last) = memories.get_index(pieces.len()).cloned() {
            pieces.push(rule.order[last.first().map_or(0, |&piece| piece as usize)]);
            for outcome in 0..rule.outcomes() {
                let (number, _) =
                    memories.insert_full(rule.after(&last, rule.piece(&last, outcome)));
                next.push(u8::try_from(number).expect("a rule remembers two pieces at most"));
            }
        }
        RollTable { next, pieces }
    }
}

impl Rule for TabulatedRule {
    fn play(&self, mut generator: Generator) -> Box<dyn Player> {
        let table = self.table.get_or_init(|| RollTable::of(&self.rule).into());
        let (table, outcomes) = (table.clone(), self.rule.outcomes() as usize);
        let mut memory = 0;
        player::by_draws(OneByOne::boxed(move || {
            memory = usize::from(table.next[memory * outcomes + generator.index(outcomes)]);
            table.pieces[memory]
        }))
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(move |last: &[u32]| {
            self.rule.transitions(&partition, last)
        }))
    }
}
