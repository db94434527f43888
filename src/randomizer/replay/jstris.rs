//! Jstris: a 7-bag drawn with Johannes Baagøe's Alea generator, whose seed is a text.

use std::collections::VecDeque;

use super::Settings;
use crate::base::error::{Result, error};
use crate::base::names::{Item, tetrominoes};
use crate::base::random::{Dealer, OneByOne};

const TWO_TO_32: f64 = 4_294_967_296.0;

/// JavaScript's `x >>> 0`, for a number that is not negative.
fn wrapped(number: f64) -> f64 {
    f64::from(number as u64 as u32)
}

/// Alea's hash, which keeps its state from one text to the next.
fn mash(state: &mut f64, text: &str) -> f64 {
    for unit in text.encode_utf16() {
        let scaled = 0.025_196_032_824_169_38 * (*state + f64::from(unit));
        let mixed = scaled.fract() * wrapped(scaled);
        *state = wrapped(mixed) + mixed.fract() * TWO_TO_32;
    }
    wrapped(*state) / TWO_TO_32
}

#[derive(Clone)]
struct Alea {
    lagged: [f64; 3],
    carry: f64,
}

impl Alea {
    fn new(seed: &str) -> Alea {
        let mut hash = f64::from(0xEFC8_249Du32);
        let starts = [(); 3].map(|()| mash(&mut hash, " "));
        let lagged = starts.map(|start| {
            let difference = start - mash(&mut hash, seed);
            difference + f64::from(difference < 0.0)
        });
        Alea { lagged, carry: 1.0 }
    }

    fn below(&mut self, range: usize) -> usize {
        let [oldest, older, newest] = self.lagged;
        let sum = 2_091_639.0 * oldest + self.carry / TWO_TO_32;
        self.carry = sum.floor();

        let fraction = sum - self.carry;
        self.lagged = [older, newest, fraction];
        (fraction * range as f64) as usize
    }

    fn bag(&mut self) -> VecDeque<Item> {
        let mut left = Vec::from(tetrominoes(b"IOTLJSZ"));
        let take = |_| left.remove(self.below(left.len()));
        (0..7).map(take).collect()
    }
}

pub fn start(seed: &str, Settings { mode, .. }: Settings) -> Result<Box<dyn Dealer>> {
    if seed.is_empty() {
        return Err(error!("a jstris seed is a text of at least one character"));
    }
    let mut random = Alea::new(seed);
    let mut bag = random.bag();

    // A sprint does not start with a piece that would leave an overhang.
    if mode == "sprint" {
        let overhangs = |piece: &&Item| tetrominoes(b"SZ").contains(piece);
        bag.swap(0, bag.iter().take_while(overhangs).count());
    }

    Ok(OneByOne::boxed(move || {
        if bag.is_empty() {
            bag = random.bag();
        }
        bag.pop_front().expect("the bag was just refilled")
    }))
}
