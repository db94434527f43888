//! TetrisGYM's version 3 seeds: the NES rule on a shift register that steps a fixed number of
//! times.

use super::Settings;
use crate::base::error::{Error, Result, error};
use crate::base::random::{Dealer, OneByOne};
use crate::base::text;
use crate::randomizer::nes;

/// The game's 16-bit linear-feedback shift register.
#[derive(Clone)]
struct ShiftRegister(u16);

impl ShiftRegister {
    fn high_byte_after(&mut self, steps: u8) -> u32 {
        for _ in 0..steps {
            let feedback = self.0 >> 1 ^ self.0 >> 9;
            self.0 = self.0 >> 1 | feedback << 15;
        }
        u32::from(self.0 >> 8)
    }
}

pub fn start(seed: &str, _: Settings) -> Result<Box<dyn Dealer>> {
    let seed = parse_seed(seed)?;
    let mut register = ShiftRegister((seed >> 8) as u16);
    let mut count = seed as u8;
    let steps = 3 + if count >> 4 == 0 { 16 } else { count >> 4 };
    let mut last = None;

    Ok(OneByOne::boxed(move || {
        count = count.wrapping_add(1);
        let roll = (register.high_byte_after(steps) + u32::from(count)) & 7;
        let piece = nes::choose(last, roll, || register.high_byte_after(1) & 7);
        last = Some(piece);
        nes::ORDER[piece as usize]
    }))
}

/// From 0 or 1 the register sticks at 0, since its lowest bit is never fed back.
pub fn refusal(seed: &str) -> Option<Error> {
    let is_stuck = parse_seed(seed).ok()? >> 8 < 2;
    is_stuck
        .then(|| error!("TetrisGYM refuses the seeds 0000xx and 0001xx, which deal a short cycle"))
}

fn parse_seed(seed: &str) -> Result<u32> {
    let prefixed = seed.strip_prefix("0x").or(seed.strip_prefix("0X"));
    let digits = prefixed.unwrap_or(seed);
    let is_well_formed = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());

    match u32::from_str_radix(digits, 16) {
        Ok(number) if is_well_formed => Ok(number),
        _ => Err(error!(
            "a tetrisgym seed is six hex digits, 000000 to FFFFFF, not `{}`",
            text::excerpt(seed)
        )),
    }
}
