//! A game at a pause, and its encoding as words. Two games that no later step can tell apart have
//! the same encoding, since it leaves out the slots that will not be read.

use dashu_base::UnsignedAbs;
use dashu_int::{IBig, Sign, UBig};
use dashu_ratio::RBig;

use super::doubt::Doubt;
use crate::arithmetic::{Datum, List, Real};
use crate::base::error::Result;
use crate::base::number::Precision;
use crate::randomizer::State;
use crate::randomizer::program::analysis::Liveness;
use crate::randomizer::program::machine::Machine;
use crate::randomizer::program::texts::Symbol;
use crate::randomizer::program::{Address, Constant, Program, Slot};

#[derive(Clone)]
pub struct Position {
    pub machine: Machine,
    /// The state of the game of each randomizer that the rule draws from.
    pub games: Vec<State>,
    /// What is not known of it, since an explosion of dice was cut short.
    pub doubt: Option<Box<Doubt>>,
}

/// What may change while the rest of a position stays as it is.
#[derive(Clone, Copy)]
pub enum PositionPart {
    /// Whether the round has given an item, and any doubt.
    Status,
    Game(usize),
    Slot(Slot),
}

/// A value starts with a word that has one of these in its low bits, and a payload above them.
mod tag {
    pub const BITS: u32 = 3;

    pub const UNSET: u32 = 0;
    pub const BOOL: u32 = 1;
    pub const TEXT: u32 = 2;
    /// The payload is the length, and the entries follow.
    pub const LIST: u32 = 3;
    /// The payload is the number.
    pub const COUNT: u32 = 4;
    /// The payload is the sign, and the two parts follow.
    pub const FRACTION: u32 = 5;
    /// The payload says whether it was simulated, and the bits follow.
    pub const FLOAT: u32 = 6;
}

impl Position {
    pub fn start(program: &Program) -> Position {
        Position {
            machine: Machine::new(program),
            games: vec![State::new(); program.drawn.len()],
            doubt: None,
        }
    }

    #[inline]
    pub fn has_lower_bounds(&self) -> bool {
        (self.doubt.as_ref()).is_some_and(|doubt| !doubt.lower_bounds.is_empty())
    }

    /// Appends its encoding to `words`.
    pub fn encode(&self, liveness: &Liveness, words: &mut Vec<u32>) {
        let machine = &self.machine;
        let live = liveness.at(machine.address);
        let doubt = self.doubt.as_ref().filter(|it| it.matters(live));
        let flags = u32::from(doubt.is_some()) << 1 | u32::from(machine.has_given);
        words.push((machine.address as u32) << 2 | flags);
        for slot in live {
            match &machine.slots[slot.index()] {
                Some(value) => encode_value(value, words),
                None => words.push(tag::UNSET),
            }
        }
        for game in &self.games {
            words.push(game.len() as u32);
            words.extend(game);
        }
        if let Some(doubt) = doubt {
            encode_doubt(doubt, live, words);
        }
    }

    pub fn decode(words: &[u32], program: &Program, liveness: &Liveness) -> Result<Position> {
        let mut position = Position::start(program);
        let mut decoder = Decoder(words);

        let machine = &mut position.machine;
        machine.address = Position::address(words);
        let flags = decoder.word();
        machine.has_given = flags & 1 == 1;
        let live = liveness.at(machine.address);
        for slot in live {
            machine.slots[slot.index()] = decoder.value()?;
        }
        for game in &mut position.games {
            *game = State::from_slice(decoder.counted_words());
        }
        if flags & 2 != 0 {
            position.doubt = Some(decoder.doubt()?);
        }
        Ok(position)
    }

    /// Appends the encoding of one part, where these slots are live.
    pub fn encode_part(&self, part: PositionPart, live: &[Slot], words: &mut Vec<u32>) {
        match part {
            PositionPart::Status => {
                words.push(self.machine.has_given.into());
                if let Some(doubt) = self.doubt.as_ref().filter(|it| it.matters(live)) {
                    encode_doubt(doubt, live, words);
                }
            }
            PositionPart::Game(game) => words.extend(&self.games[game]),
            PositionPart::Slot(slot) => {
                encode_slot(self.machine.slots[slot.index()].as_ref(), words)
            }
        }
    }

    pub fn decode_part(&mut self, part: PositionPart, words: &[u32]) -> Result<()> {
        let mut decoder = Decoder(words);
        match part {
            PositionPart::Status => {
                self.machine.has_given = decoder.word() == 1;
                self.doubt = (words.len() > 1).then(|| decoder.doubt()).transpose()?;
            }
            PositionPart::Game(game) => self.games[game] = State::from_slice(words),
            PositionPart::Slot(slot) => self.machine.slots[slot.index()] = decode_slot(words)?,
        }
        Ok(())
    }

    /// The address of an encoded position.
    pub fn address(words: &[u32]) -> Address {
        (words[0] >> 2) as usize
    }
}

/// An empty slot has no words.
pub fn encode_slot(value: Option<&Constant>, words: &mut Vec<u32>) {
    if let Some(value) = value {
        encode_value(value, words);
    }
}

pub fn decode_slot(words: &[u32]) -> Result<Option<Constant>> {
    match words {
        [] => Ok(None),
        _ => Decoder(words).value(),
    }
}

fn encode_doubt(doubt: &Doubt, live: &[Slot], words: &mut Vec<u32>) {
    words.push(doubt.is_approximate.into());
    for (slot, excess) in &doubt.lower_bounds {
        if live.contains(slot) {
            words.push(slot.0);
            match excess {
                Some(excess) => encode_value(&excess.clone().into(), words),
                None => words.push(tag::UNSET),
            }
        }
    }
}

fn encode_value(value: &Constant, words: &mut Vec<u32>) {
    let tagged = |tag: u32, payload: u32| payload << tag::BITS | tag;
    match value {
        Datum::Bool(truth) => words.push(tagged(tag::BOOL, (*truth).into())),
        Datum::Text(symbol) => words.push(tagged(tag::TEXT, symbol.0)),
        Datum::List(list) => {
            words.push(tagged(tag::LIST, list.len() as u32));
            for entry in list.iter() {
                encode_value(entry, words);
            }
        }
        Datum::Number(number) => match number.to_small_fraction() {
            Some((count @ 0..0x1000_0000, 1)) => words.push(tagged(tag::COUNT, count as u32)),
            _ if number.is_exact() => {
                let (numerator, denominator) = number.to_fraction().into_parts();
                words.push(tagged(tag::FRACTION, number.sign().is_lt().into()));
                encode_natural(&numerator.unsigned_abs(), words);
                encode_natural(&denominator, words);
            }
            _ => {
                let is_simulated = number.precision() == Precision::Simulated;
                let bits = number.to_f64().to_bits();
                words.push(tagged(tag::FLOAT, is_simulated.into()));
                words.extend([bits as u32, (bits >> 32) as u32]);
            }
        },
    }
}

fn encode_natural(number: &UBig, words: &mut Vec<u32>) {
    let bytes = number.to_le_bytes();
    let append = |word: u32, &byte: &u8| word << 8 | u32::from(byte);
    let word = |bytes: &[u8]| bytes.iter().rev().fold(0, append);
    words.push(bytes.len().div_ceil(4) as u32);
    words.extend(bytes.chunks(4).map(word));
}

/// The words that are still to be read.
struct Decoder<'a>(&'a [u32]);

impl<'a> Decoder<'a> {
    fn word(&mut self) -> u32 {
        *self.0.split_off_first().expect("an encoding is whole")
    }

    fn counted_words(&mut self) -> &'a [u32] {
        let count = self.word() as usize;
        self.0.split_off(..count).expect("an encoding is whole")
    }

    /// Takes all the words that are left.
    fn doubt(&mut self) -> Result<Box<Doubt>> {
        let mut doubt = Box::<Doubt>::default();
        doubt.is_approximate = self.word() == 1;
        while !self.0.is_empty() {
            let slot = Slot(self.word());
            let excess = self.value()?.and_then(|excess| excess.as_number());
            doubt.lower_bounds.insert(slot, excess);
        }
        Ok(doubt)
    }

    fn natural(&mut self) -> UBig {
        let words = self.counted_words().iter();
        let bytes: Vec<u8> = words.flat_map(|word| word.to_le_bytes()).collect();
        UBig::from_le_bytes(&bytes)
    }

    fn value(&mut self) -> Result<Option<Constant>> {
        let word = self.word();
        let payload = word >> tag::BITS;
        Ok(Some(match word - (payload << tag::BITS) {
            tag::BOOL => Datum::Bool(payload == 1),
            tag::TEXT => Datum::Text(Symbol(payload)),
            tag::LIST => {
                let mut entries = Vec::with_capacity(payload as usize);
                for _ in 0..payload {
                    entries.extend(self.value()?);
                }
                Datum::List(List::new(entries)?)
            }
            tag::COUNT => Real::whole(payload.into()).into(),
            tag::FRACTION => {
                let numerator = IBig::from_parts(Sign::from(payload == 1), self.natural());
                Real::exact(RBig::from_parts(numerator, self.natural()))?.into()
            }
            tag::FLOAT => {
                let bits = u64::from(self.word()) | u64::from(self.word()) << 32;
                let precision = match payload {
                    1 => Precision::Simulated,
                    _ => Precision::Numeric,
                };
                Real::inexact(f64::from_bits(bits), precision)?.into()
            }
            _ => return Ok(None),
        }))
    }
}
