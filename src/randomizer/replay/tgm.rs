//! Tetris The Grand Master 1, 2 and 3: the linear congruential generator of the C standard's
//! example.

use super::Settings;
use crate::base::error::Result;
use crate::base::number::parse;
use crate::base::random::{Dealer, OneByOne};
use crate::randomizer::history::{TGM1, TGM2};
use crate::randomizer::tgm3::{self, ORDER};

#[derive(Clone)]
struct Congruential(u32);

impl Congruential {
    fn modulo(&mut self, range: usize) -> usize {
        self.0 = self.0.wrapping_mul(0x41C6_4E6D).wrapping_add(12_345);
        (self.0 >> 10 & 0x7FFF) as usize % range
    }
}

pub fn start(seed: &str, Settings { mode, .. }: Settings) -> Result<Box<dyn Dealer>> {
    let seed = parse::seed(seed, &format!("a {mode} seed"), u32::MAX.into())?;
    let mut random = Congruential(seed as u32);
    let (opening, rounds) = match mode {
        "tgm1" => (&TGM1, 3),
        _ => (&TGM2, 5),
    };

    let first = loop {
        let piece = ORDER[random.modulo(7)];
        if opening.first.contains(&piece) {
            break piece;
        }
    };
    if mode == "tgm3" {
        return Ok(tgm3::dealer(first, move || random.modulo(35)));
    }

    // The newest piece of the history is dealt next, and its successor is chosen straight away.
    let mut history = opening.history(first);
    Ok(OneByOne::boxed(move || {
        let mut next = history[0];
        for _ in 0..rounds {
            next = ORDER[random.modulo(7)];
            if !history.contains(&next) {
                break;
            }
            // This draw counts only after the last round.
            next = ORDER[random.modulo(7)];
        }
        history.rotate_right(1);
        history[0] = next;
        history[1]
    }))
}
