//! TETR.IO: a Park-Miller generator, and a shuffle from the last place down.

use std::collections::VecDeque;

use super::Settings;
use crate::base::error::Result;
use crate::base::names::{Item, tetrominoes};
use crate::base::number::parse;
use crate::base::random::{Dealer, OneByOne};
use crate::randomizer::{pairs, seven_x};

pub const MODES: [&str; 8] = [
    "7-bag",
    "14-bag",
    "7+1",
    "7+2",
    "7+x",
    "classic",
    "memoryless",
    "pairs",
];
pub const ALIASES: [(&str, &str); 4] = [
    ("7+1-bag", "7+1"),
    ("7+2-bag", "7+2"),
    ("7+x-bag", "7+x"),
    ("total mayhem", "memoryless"),
];
const ORDER: [Item; 7] = tetrominoes(b"ZLOSIJT");
const MODULUS: u64 = 2_147_483_647;

#[derive(Clone)]
struct ParkMiller(u64);

impl ParkMiller {
    fn below(&mut self, range: usize) -> usize {
        self.0 = self.0 * 16_807 % MODULUS;
        ((self.0 - 1) as f64 / (MODULUS - 1) as f64 * range as f64) as usize
    }

    fn shuffled(&mut self, mut pieces: Vec<Item>) -> VecDeque<Item> {
        for place in (1..pieces.len()).rev() {
            pieces.swap(place, self.below(place + 1));
        }
        pieces.into()
    }
}

pub fn start(seed: &str, Settings { mode, no_szo }: Settings) -> Result<Box<dyn Dealer>> {
    let seed = parse::seed(seed, "a tetrio seed", 1 << 53)? % MODULUS;
    let mut random = ParkMiller(if seed == 0 { MODULUS - 1 } else { seed });

    match mode {
        "memoryless" => Ok(OneByOne::boxed(move || ORDER[random.below(7)])),
        "classic" => {
            let mut last = None;
            Ok(OneByOne::boxed(move || {
                let mut roll = random.below(8);
                if roll == 7 || last == Some(roll) {
                    roll = random.below(7);
                }
                last = Some(roll);
                ORDER[roll]
            }))
        }
        "pairs" => Ok(bags_of_pairs(random)),
        _ => Ok(bags(random, mode, no_szo)),
    }
}

fn bags(mut random: ParkMiller, mode: &'static str, mut no_szo: bool) -> Box<dyn Dealer> {
    let mut spare = if mode == "7+x" {
        random.shuffled(ORDER.into())
    } else {
        VecDeque::new()
    };
    let mut shares = seven_x::EXTRAS.into_iter();
    let mut bag = VecDeque::new();

    OneByOne::boxed(move || {
        if bag.is_empty() {
            let extras = match mode {
                "14-bag" => ORDER.into(),
                "7+1" => vec![ORDER[random.below(7)]],
                "7+2" => vec![ORDER[random.below(7)], ORDER[random.below(7)]],
                "7+x" => spare.drain(..shares.next().unwrap_or(0) as usize).collect(),
                _ => Vec::new(),
            };
            bag = random.shuffled([ORDER.into(), extras].concat());

            if std::mem::take(&mut no_szo) {
                let is_unwanted = |piece: &&Item| tetrominoes(b"SZO").contains(piece);
                bag.rotate_left(bag.iter().take_while(is_unwanted).count());
            }
        }
        bag.pop_front().expect("the bag was just refilled")
    })
}

fn bags_of_pairs(mut random: ParkMiller) -> Box<dyn Dealer> {
    let mut bag = VecDeque::new();
    OneByOne::boxed(move || {
        if bag.is_empty() {
            let pieces = random.shuffled(ORDER.into());
            bag =
                random.shuffled([[pieces[0]; pairs::COPIES], [pieces[1]; pairs::COPIES]].concat());
        }
        bag.pop_front().expect("the bag was just refilled")
    })
}
