//! Fast ways to pass over whole, correct bags. They stop at the first doubt, and leave the verdict
//! and its reason to the piece-by-piece check.

use super::pool::Pool;
use crate::base::names::Item;

/// Recognises bags of seven different ASCII letters in raw text.
#[derive(Clone)]
pub struct SevenLetters {
    letters: [u8; 7],
    /// For two of the letters, a bit for each. For any other two bytes, nothing.
    pairs: Box<[u8; 1 << 16]>,
}

/// The bits of all seven letters.
const FULL_BAG: u8 = 0x7f;

impl SevenLetters {
    /// The recogniser for a pool, if it is one each of seven letters.
    pub fn of(pool: &Pool) -> Option<SevenLetters> {
        if pool.copies() != [1; 7] {
            return None;
        }
        let letters: [u8; 7] = pool.names().letters()?.try_into().ok()?;

        let mut pairs: Box<[u8; 1 << 16]> = vec![0; 1 << 16].try_into().ok()?;
        for first in 0..7 {
            for second in 0..7 {
                let pair = u16::from_le_bytes([letters[first], letters[second]]);
                pairs[usize::from(pair)] = 1 << first | 1 << second;
            }
        }
        Some(SevenLetters { letters, pairs })
    }

    /// The item that a byte names exactly.
    pub fn item(&self, byte: u8) -> Option<Item> {
        let position = self.letters.iter().position(|&letter| letter == byte);
        position.map(Item::at)
    }

    /// The length of the run of whole bags with which `text` starts, by the fastest way that this
    /// processor has.
    pub fn whole_bags(&self, text: &[u8]) -> usize {
        #[cfg(target_arch = "x86_64")]
        let passed = super::vector::whole_bags(self.letters, text);
        #[cfg(not(target_arch = "x86_64"))]
        let passed = 0;
        passed + self.whole_bags_portably(&text[passed..])
    }

    /// As [`whole_bags`](Self::whole_bags), with no vector instructions.
    pub fn whole_bags_portably(&self, text: &[u8]) -> usize {
        let pair = |bag: &[u8; 7], first: usize| {
            let bytes = bag[first..].first_chunk().expect("the pair is in the bag");
            self.pairs[usize::from(u16::from_le_bytes(*bytes))]
        };
        let seen = |bag: &[u8; 7]| pair(bag, 0) | pair(bag, 2) | pair(bag, 4) | pair(bag, 5);
        let are_full =
            |bags: &[[u8; 7]]| bags.iter().fold(FULL_BAG, |all, bag| all & seen(bag)) == FULL_BAG;

        // Four bags to a branch at first, and then one.
        let (bags, _) = text.as_chunks::<7>();
        let (fours, _) = bags.as_chunks::<4>();
        let in_fours = 4 * fours.iter().take_while(|four| are_full(*four)).count();
        let rest = bags[in_fours..].iter();
        let singly = rest.take_while(|bag| seen(bag) == FULL_BAG).count();
        7 * (in_fours + singly)
    }
}

/// Recognises whole bags of a small pool by a sum that no other mix of as many pieces has.
#[derive(Clone)]
pub struct Checksum {
    shares: [u64; 64],
    full: u64,
    size: usize,
}

impl Checksum {
    /// The checksum for a pool, if it fits a word.
    ///
    /// Each item gets a field wide enough to count a whole bag. With one copy of each, a bit is
    /// enough: `n` powers of two add up to `n` set bits only if they all differ.
    pub fn of(pool: &Pool) -> Option<Checksum> {
        let is_one_of_each = pool.copies().iter().all(|&copies| copies == 1);
        let width = if is_one_of_each {
            1
        } else {
            pool.size().ilog2() as usize + 1
        };
        if pool.copies().len() * width > 64 {
            return None;
        }
        let shares: [u64; 64] =
            std::array::from_fn(|item| 1u64.unbounded_shl((item * width) as u32));
        let copies = pool.copies().iter().map(|&copies| u64::from(copies));
        let full = copies.zip(shares).map(|(n, share)| n * share).sum();
        Some(Checksum {
            shares,
            full,
            size: pool.size() as usize,
        })
    }

    /// The length of the run of whole bags with which `pieces` starts.
    pub fn whole_bags(&self, pieces: &[Item]) -> usize {
        // A size known to the compiler unrolls the sum.
        match self.size {
            7 => self.run(pieces, 7),
            14 => self.run(pieces, 14),
            size => self.run(pieces, size),
        }
    }

    #[inline(always)]
    fn run(&self, pieces: &[Item], size: usize) -> usize {
        let sum = |bag: &[Item]| {
            bag.iter().fold(0u64, |sum, item| {
                sum.wrapping_add(self.shares[item.index() % 64])
            })
        };
        let bags = pieces.chunks_exact(size);
        size * bags.take_while(|bag| sum(bag) == self.full).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bag::tests::pool;
    use crate::base::random::Generator;

    #[test]
    fn the_vector_and_portable_paths_stop_at_the_first_spoiled_bag() {
        let mut generator = Generator::new(5);
        let pool = Pool::default();
        let seven = SevenLetters::of(&pool).unwrap();
        for _ in 0..5_000 {
            let mut text = vec![0; generator.index(700) + 1];
            pool.dealer(generator.fork())
                .deal_letters(&seven.letters, &mut text);
            for _ in 0..generator.below(3) {
                let byte = if generator.below(2) == 0 {
                    generator.word() as u8
                } else {
                    seven.letters[generator.index(7)]
                };
                let place = generator.index(text.len());
                text[place] = byte;
            }
            let good = text
                .chunks_exact(7)
                .take_while(|bag| seven.letters.iter().all(|letter| bag.contains(letter)));
            let expected = 7 * good.count();
            assert_eq!(seven.whole_bags(&text), expected);
            assert_eq!(seven.whole_bags_portably(&text), expected);
        }
    }

    #[test]
    fn only_a_full_bag_has_the_checksum() {
        for copies in [&[1, 1, 1, 1, 1][..], &[2, 1, 2], &[3, 0, 1]] {
            let pool = pool(copies);
            let checksum = Checksum::of(&pool).unwrap();
            let items = copies.len() as u32;
            let size = pool.size() as u32;
            for code in 0..items.pow(size) {
                let mut bag: Vec<Item> = (0..size)
                    .map(|place| Item(code / items.pow(place) % items))
                    .collect();
                let passed = checksum.whole_bags(&bag) > 0;
                bag.sort();
                assert_eq!(passed, bag.into_iter().eq(pool.pieces()));
            }
        }
    }
}
