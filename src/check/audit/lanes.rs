//! Eight classes side by side: what a model forecasts for them, and what the past has left of them.
//! No branch here depends on which class came, as that is unpredictable.

use std::array;

use super::points::Point;

/// The classes that are updated at once: one for each byte of a word.
pub const LANES: usize = 8;
const ONES: u64 = u64::from_le_bytes([1; LANES]);

/// For each lane, and then for none, the least survivals after the class in that lane has come. It
/// starts a new wait, and the others stay clear of subnormal floats, which are slow.
static LEAST_SURVIVALS: [Floats; LANES + 1] = {
    let mut least = [Floats([f64::MIN_POSITIVE; LANES]); LANES + 1];
    let mut lane = 0;
    while lane < LANES {
        least[lane].0[lane] = 1.0;
        lane += 1;
    }
    least
};

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Floats([f64; LANES]);

#[derive(Clone, Default)]
pub struct Forecast {
    pub chances: [f64; LANES],
    misses: Floats,
    /// Each class's stretch of the way from 0 to 1, when all the chances are laid end to end.
    pub starts: [Point; LANES],
    pub lengths: [Point; LANES],
    /// The lengths of each set of the first four lanes, and of the last four.
    sums: [[Point; 16]; 2],
}

#[derive(Clone, Copy)]
pub struct History {
    /// In a byte for each class, how many others have come since it did.
    ranks: u64,
    /// For each class, the chance that it would have stayed away as long as it has.
    survival: Floats,
}

impl Forecast {
    /// `start` moves on past these classes.
    pub fn new(chances: &[f64], start: &mut Point) -> Forecast {
        let chances = array::from_fn(|lane| chances.get(lane).copied().unwrap_or(0.0));
        let lengths = chances.map(Point::of);
        let mut sums = [[Point::ZERO; 16]; 2];
        for (sums, lengths) in sums.iter_mut().zip(lengths.chunks(4)) {
            for set in 1..16_usize {
                sums[set] = sums[set & (set - 1)] + lengths[set.trailing_zeros() as usize];
            }
        }
        Forecast {
            chances,
            misses: Floats(chances.map(|chance| 1.0 - chance)),
            starts: lengths.map(|length| std::mem::replace(start, *start + length)),
            lengths,
            sums,
        }
    }

    /// The length of the lanes whose bytes are 1.
    #[inline]
    fn sum(&self, flags: u64) -> Point {
        /// Multiplying by this gathers the low bits of a word's bytes in its top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let set = (flags.wrapping_mul(GATHER) >> 56) as usize;
        self.sums[0][set % 16] + self.sums[1][set / 16]
    }
}

impl History {
    /// That of the classes from `first` on, before any has come.
    pub fn blank(first: usize) -> History {
        History {
            ranks: u64::from_le_bytes(array::from_fn(|lane| (first + lane) as u8)),
            survival: Floats([1.0; LANES]),
        }
    }

    #[inline]
    pub fn survival(&self, lane: usize) -> f64 {
        self.survival.0[lane]
    }

    #[inline]
    pub fn ranks(&self) -> [u8; LANES] {
        self.ranks.to_le_bytes()
    }

    #[inline]
    pub fn rank(&self, lane: usize) -> u8 {
        (self.ranks >> (8 * lane)) as u8
    }

    /// Takes in that the class of this rank came, which is one of these if `lane` is a lane. Gives
    /// the length of those of these that were more recent.
    #[inline]
    pub fn follow(&mut self, rank: u8, lane: usize, forecast: &Forecast) -> Point {
        // No rank reaches 128, so a byte borrows from its top bit only if it is lower.
        let differences = (self.ranks | ONES << 7) - ONES * u64::from(rank);
        let more_recent = !differences >> 7 & ONES;
        let own = 0xff_u64.unbounded_shl(8 * lane.min(LANES) as u32);
        self.ranks = (self.ranks + more_recent) & !own;

        let Floats(least) = &LEAST_SURVIVALS[lane.min(LANES)];
        self.survival = Floats(array::from_fn(|lane| {
            let longer = self.survival.0[lane] * forecast.misses.0[lane];
            if longer > least[lane] {
                longer
            } else {
                least[lane]
            }
        }));
        forecast.sum(more_recent)
    }
}
