//! A position as one number for each of its parts. A game with millions of positions has only
//! thousands of different values in them.

use std::iter::zip;

use super::DecisionGame;
use crate::base::error::Result;
use crate::base::interner::Interner;
use crate::randomizer::program::explore::{Position, PositionPart};
use crate::randomizer::program::{Address, Slot};

/// The number of a part whose encoding has no words, as that of an empty slot has not.
const EMPTY: u32 = 0;

#[derive(Clone)]
pub struct PackedPosition {
    pub address: Address,
    /// The statements run since the last item.
    pub(super) statements: u64,
    /// Its status, then its games, then its slots. A slot that is not live may have any number.
    pub(super) parts: Box<[u32]>,
}

pub struct Packer<'a> {
    game: &'a DecisionGame<'a>,
    encodings: Interner,
    /// The index of the first slot among a position's parts.
    first_slot: usize,
    /// The last position that was unpacked, and the numbers of its parts.
    unpacked: Position,
    unpacked_parts: Box<[u32]>,
    words: Vec<u32>,
}

impl<'a> Packer<'a> {
    pub(super) fn new(game: &'a DecisionGame<'a>) -> Packer<'a> {
        let program = game.program();
        let first_slot = 1 + program.drawn.len();
        let mut encodings = Interner::default();
        encodings.number(&[]);
        Packer {
            game,
            encodings,
            first_slot,
            unpacked: Position::start(program),
            unpacked_parts: vec![EMPTY; first_slot + program.slots.len()].into(),
            words: Vec::new(),
        }
    }

    pub fn start(&mut self) -> PackedPosition {
        let mut start = self.empty_at(0);
        start.parts[0] = self.number(&Position::start(self.game.program()), 0);
        start
    }

    /// About how much memory the values take.
    pub fn bytes(&self) -> usize {
        self.encodings.bytes() + 16 * self.encodings.count()
    }

    /// Appends the words of a position. Two that no later step can tell apart have the same ones.
    #[inline]
    pub fn encode(&self, position: &PackedPosition, words: &mut Vec<u32>) {
        let (others, slots) = position.parts.split_at(self.first_slot);
        let live = self.game.live(position.address).iter();
        words.push(position.address as u32);
        words.extend(others.iter().copied());
        words.extend(live.map(|slot| slots[slot.index()]));
    }

    #[inline]
    pub fn decode(&self, mut words: impl Iterator<Item = u32>) -> PackedPosition {
        let mut position = self.empty_at(words.next().expect("there is an address") as Address);
        let live = self.game.live(position.address).iter();
        let indices =
            (0..self.first_slot).chain(live.map(|&slot| self.index(PositionPart::Slot(slot))));
        zip(indices, words).for_each(|(index, word)| position.parts[index] = word);
        position
    }

    /// A figure that is the same for the positions at one address in one turn of its loops.
    #[inline]
    pub fn turn(&self, position: &PackedPosition) -> usize {
        let live = self.game.live(position.address);
        let counters = self.game.program().loops.iter().filter_map(|it| it.counter);
        let counters = counters.filter(|counter| live.contains(counter));
        let turns =
            counters.map(|slot| position.parts[self.index(PositionPart::Slot(slot))] as usize);
        position.address + turns.sum::<usize>()
    }

    /// The position in full. Only what differs from the last one is decoded.
    pub fn unpack(&mut self, position: &PackedPosition) -> Result<&Position> {
        let mut live = self.game.live(position.address).iter().peekable();
        for (index, &number) in position.parts.iter().enumerate() {
            let part = self.part(index);
            let number = match part {
                PositionPart::Slot(slot) if live.next_if_eq(&&slot).is_none() => EMPTY,
                _ => number,
            };
            if std::mem::replace(&mut self.unpacked_parts[index], number) != number {
                self.words.clear();
                self.words.extend(self.encodings.words(number));
                self.unpacked.decode_part(part, &self.words)?;
            }
        }
        self.unpacked.machine.address = position.address;
        self.unpacked.machine.statements = position.statements;
        Ok(&self.unpacked)
    }

    /// The number of the part with this index.
    pub(super) fn number(&mut self, position: &Position, index: usize) -> u32 {
        let live = self.game.live(position.machine.address);
        self.words.clear();
        position.encode_part(self.part(index), live, &mut self.words);
        self.encodings.number(&self.words)
    }

    /// Whether the part with this index may be read from an address on.
    pub(super) fn is_live(&self, index: usize, address: Address) -> bool {
        match self.part(index) {
            PositionPart::Slot(slot) => self.game.live(address).binary_search(&slot).is_ok(),
            PositionPart::Status | PositionPart::Game(_) => true,
        }
    }

    #[inline]
    pub(super) fn index(&self, part: PositionPart) -> usize {
        match part {
            PositionPart::Status => 0,
            PositionPart::Game(game) => 1 + game,
            PositionPart::Slot(slot) => self.first_slot + slot.index(),
        }
    }

    #[inline]
    fn part(&self, index: usize) -> PositionPart {
        match index.checked_sub(self.first_slot) {
            Some(slot) => PositionPart::Slot(Slot(slot as u32)),
            None if index > 0 => PositionPart::Game(index - 1),
            None => PositionPart::Status,
        }
    }

    #[inline]
    fn empty_at(&self, address: Address) -> PackedPosition {
        PackedPosition {
            address,
            statements: 0,
            parts: vec![EMPTY; self.unpacked_parts.len()].into(),
        }
    }
}
