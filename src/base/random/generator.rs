//! The source of random words, and lone draws from them.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// The seed of everything that tetro simulates or searches, so that the session's own generator
/// is left alone.
pub const FIXED_SEED: u64 = 0x7e720;

/// The source of every random word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generator(Xoshiro256PlusPlus);

impl Generator {
    /// The generator for a seed.
    pub fn new(seed: u64) -> Generator {
        Generator(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A generator for one game, seeded by this one's next word.
    pub fn fork(&mut self) -> Generator {
        Generator::new(self.word())
    }

    /// The next 64 bits.
    #[inline]
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `range`, which is not zero.
    #[inline]
    pub fn below(&mut self, range: u64) -> u64 {
        loop {
            let mut word = self.word();
            let drawn = draw(&mut word, range);
            // The first test settles nearly every word without the division.
            if word >= range || word >= range.wrapping_neg() % range {
                return drawn;
            }
        }
    }

    /// An index into something of length `len`, which is not zero.
    #[inline]
    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    /// A float in `0..1`, for searches and statistics. No game is dealt from floats.
    pub fn unit(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// Takes a number below `range` out of `word`, leaving the rest of the word for the next draw.
#[inline]
pub fn draw(word: &mut u64, range: u64) -> u64 {
    let wide = u128::from(*word) * u128::from(range);
    *word = wide as u64;
    (wide >> 64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_are_those_of_xoshiro256_plus_plus() {
        let mut generator = Generator::new(42);
        assert_eq!(generator.word(), 15021278609987233951);
        assert_eq!(generator.word(), 5881210131331364753);
    }
}
