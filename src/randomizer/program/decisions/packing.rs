//! A position as one number for each of its parts. A game with millions of positions has only
//! thousands of different values in them.

use std::iter::zip;

use super::DecisionGame;
use crate::base::error::Result;
use crate::base::interner::Interner;
use crate::randomizer::program::explore::{Position, PositionPart, decode_slot, encode_slot};
use crate::randomizer::program::{Address, Constant, Slot};

/// The number of a part whose encoding has no words, as that of an empty slot has not.
const EMPTY: u32 = 0;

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
    /// For each address, the indices of the live parts, and of the loops' counters among those.
    live: Vec<Box<[usize]>>,
    counters: Vec<Box<[usize]>>,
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

        let addresses = || 0..program.instructions.len();
        let index = move |slot: &Slot| first_slot + slot.index();
        let live = |address| (0..first_slot).chain(game.live(address).iter().map(index));
        let is_counter = |slot: &&Slot| program.loops.iter().any(|it| it.counter == Some(**slot));
        let counters = |address| game.live(address).iter().filter(is_counter).map(index);
        Packer {
            live: addresses().map(|address| live(address).collect()).collect(),
            counters: addresses()
                .map(|address| counters(address).collect())
                .collect(),
            game,
            encodings,
            first_slot,
            unpacked: Position::start(program),
            unpacked_parts: vec![EMPTY; first_slot + program.slots.len()].into(),
            words: Vec::new(),
        }
    }

    pub fn start(&mut self) -> PackedPosition {
        let mut start = PackedPosition {
            address: 0,
            statements: 0,
            parts: vec![EMPTY; self.unpacked_parts.len()].into(),
        };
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
        let live = self.live[position.address].iter();
        words.push(position.address as u32);
        words.extend(live.map(|&index| position.parts[index]));
    }

    #[inline]
    pub fn decode(&self, words: &[u32], position: &mut PackedPosition) {
        (position.address, position.statements) = (words[0] as Address, 0);
        for (&index, &word) in zip(&self.live[position.address], &words[1..]) {
            position.parts[index] = word;
        }
    }

    /// A figure that is the same for the positions at one address in one turn of its loops.
    #[inline]
    pub fn turn(&self, position: &PackedPosition) -> usize {
        let counters = self.counters[position.address].iter();
        counters.fold(position.address, |turn, &index| {
            turn + position.parts[index] as usize
        })
    }

    /// The number of the value in a slot.
    #[inline]
    pub(super) fn in_slot(&self, position: &PackedPosition, slot: Slot) -> u32 {
        position.parts[self.index(PositionPart::Slot(slot))]
    }

    /// The value that has this number. That of an empty slot is none.
    pub fn value(&self, number: u32) -> Result<Option<Constant>> {
        let mut words = Vec::new();
        self.encodings.read(number, &mut words);
        decode_slot(&words)
    }

    pub fn number_of_value(&mut self, value: Option<&Constant>) -> u32 {
        self.words.clear();
        encode_slot(value, &mut self.words);
        self.encodings.number(&self.words)
    }

    /// The position in full. Only what differs from the last one is decoded.
    pub fn unpack(&mut self, position: &PackedPosition) -> Result<&Position> {
        let mut live = self.live[position.address].iter().peekable();
        for (index, &number) in position.parts.iter().enumerate() {
            let number = live.next_if_eq(&&index).map_or(EMPTY, |_| number);
            if std::mem::replace(&mut self.unpacked_parts[index], number) != number {
                self.encodings.read(number, &mut self.words);
                self.unpacked.decode_part(self.part(index), &self.words)?;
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
        self.live[address].binary_search(&index).is_ok()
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
}
