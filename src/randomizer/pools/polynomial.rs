//! Generating functions: the coefficient of x^k is the weight of the total k.

use std::iter::{repeat_n, zip};
use std::slice::{ChunksExact, ChunksExactMut};

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig, Word};

use crate::base::error::Result;
use crate::base::work::{Work, too_much_work};

/// The most coefficients of one polynomial, and the most bits in all of them.
const MOST_TERMS: u64 = 2_000_000;
const MOST_BITS: u64 = 1 << 30;

/// A polynomial whose exponents may be negative. The default is zero.
#[derive(Clone, Default)]
pub struct Polynomial {
    lowest: i64,
    /// The coefficients end to end, each in as many words as their total has. Most of the work is
    /// adding multiples of them, which then allocates nothing.
    words: Vec<Word>,
    total: UBig,
}

impl Polynomial {
    pub fn term(exponent: i64, coefficient: UBig) -> Polynomial {
        Polynomial::of(exponent, &[coefficient])
    }

    fn of(lowest: i64, coefficients: &[UBig]) -> Polynomial {
        let total: UBig = coefficients.iter().sum();
        let words = padded(
            coefficients.iter().map(UBig::as_words),
            total.as_words().len(),
        );
        Polynomial {
            lowest,
            words,
            total,
        }
    }

    pub fn one() -> Polynomial {
        Polynomial::term(0, UBig::ONE)
    }

    /// The exponents and coefficients, rising, without the zeros.
    pub fn terms(&self) -> impl Iterator<Item = (i64, UBig)> {
        let terms = zip(self.lowest.., self.coefficients().map(UBig::from_words));
        terms.filter(|(_, coefficient)| !coefficient.is_zero())
    }

    /// Its value at 1.
    pub fn total(&self) -> UBig {
        self.total.clone()
    }

    /// Adds `coefficient * x^exponent`.
    pub fn add_term(&mut self, exponent: i64, coefficient: &UBig) -> Result<()> {
        for sum in self.room_for(exponent, 1, coefficient)? {
            add_product(sum, coefficient.as_words(), &[1]);
        }
        Ok(())
    }

    /// Adds `factor * x^shift * other`.
    pub fn add_multiple(
        &mut self,
        other: &Polynomial,
        shift: i64,
        factor: &UBig,
        work: &Work,
    ) -> Result<()> {
        let count = other.coefficients().len();
        let lowest = other.lowest.checked_add(shift).ok_or_else(too_much_work)?;
        spend(work, count, other.bits(), factor.bit_len())?;

        let sums = self.room_for(lowest, count, &(&other.total * factor))?;
        for (sum, coefficient) in zip(sums, other.coefficients()) {
            let length = coefficient
                .iter()
                .rposition(|&it| it != 0)
                .map_or(0, |it| it + 1);
            add_product(sum, &coefficient[..length], factor.as_words());
        }
        Ok(())
    }

    pub fn times(&self, other: &Polynomial, work: &Work) -> Result<Polynomial> {
        let mut product = Polynomial::default();
        for (exponent, coefficient) in other.terms() {
            product.add_multiple(self, exponent, &coefficient, work)?;
        }
        Ok(product)
    }

    /// By J. C. P. Miller's recurrence, which finds each coefficient from those before it.
    pub fn power(&self, exponent: usize, work: &Work) -> Result<Polynomial> {
        let terms: Vec<(i64, UBig)> = self.terms().collect();
        let (Some(&(lowest, ref first)), Some(&(highest, _))) = (terms.first(), terms.last())
        else {
            return Ok(match exponent {
                0 => Polynomial::one(),
                _ => Polynomial::default(),
            });
        };
        if exponent == 1 {
            return Ok(self.clone());
        }
        let degree = (highest - lowest) as usize * exponent;
        let bits = exponent * self.total().bit_len();
        if degree as u64 >= MOST_TERMS || degree as u64 * bits as u64 > MOST_BITS {
            return Err(too_much_work());
        }

        let own_bits = self.bits();
        let mut coefficients = vec![first.pow(exponent)];
        for k in 1..=degree {
            spend(work, 2 * terms.len(), bits, own_bits)?;
            let mut sum = IBig::ZERO;
            for (place, coefficient) in &terms[1..] {
                let step = place - lowest;
                let Some(earlier) = k.checked_sub(step as usize) else {
                    break;
                };
                let factor = IBig::from((exponent as i64 + 1) * step - k as i64) * coefficient;
                sum += factor * &coefficients[earlier];
            }
            coefficients.push(sum.unsigned_abs() / (first * k));
        }
        let lowest = lowest
            .checked_mul(exponent as i64)
            .ok_or_else(too_much_work)?;
        Ok(Polynomial::of(lowest, &coefficients))
    }

    /// The words of each coefficient. Zero has no coefficients.
    fn coefficients(&self) -> ChunksExact<'_, Word> {
        self.words.chunks_exact(self.total.as_words().len().max(1))
    }

    /// About the size of its coefficients.
    fn bits(&self) -> usize {
        let sampled = [0, self.coefficients().len() / 2].map(|at| self.coefficients().nth(at));
        let bits = |words| UBig::from_words(words).bit_len();
        sampled.into_iter().flatten().map(bits).max().unwrap_or(0)
    }

    /// The coefficients of so many exponents from `lowest` up, to which so much is to be added in
    /// all. It grows to include them.
    fn room_for(
        &mut self,
        lowest: i64,
        count: usize,
        added: &UBig,
    ) -> Result<ChunksExactMut<'_, Word>> {
        if added.is_zero() {
            return Ok(self.words[..0].chunks_exact_mut(1));
        }
        if self.total.is_zero() {
            self.lowest = lowest;
        }
        let total = &self.total + added;
        let width = total.as_words().len();
        let terms = lowest
            .abs_diff(self.lowest)
            .saturating_add(count.max(self.coefficients().len()) as u64);
        if terms > 2 * MOST_TERMS
            || terms * total.bit_len() as u64 > 4 * MOST_BITS
            || lowest.unsigned_abs() > 1 << 60
        {
            return Err(too_much_work());
        }

        if width > self.total.as_words().len() {
            self.words = padded(self.coefficients(), width);
        }
        self.total = total;
        if lowest < self.lowest {
            let zeros = repeat_n(0, (self.lowest - lowest) as usize * width);
            self.words.splice(..0, zeros);
            self.lowest = lowest;
        }
        let start = (lowest - self.lowest) as usize * width;
        let end = start + count * width;
        self.words.resize(end.max(self.words.len()), 0);
        Ok(self.words[start..end].chunks_exact_mut(width))
    }
}

/// Some numbers end to end, each in so many words.
fn padded<'a>(numbers: impl Iterator<Item = &'a [Word]>, width: usize) -> Vec<Word> {
    let mut words = Vec::new();
    for number in numbers {
        words.extend(number);
        words.extend(repeat_n(0, width - number.len()));
    }
    words
}

/// Adds the product of two numbers to one that has room for the sum. The lowest words come first.
#[inline]
fn add_product(sum: &mut [Word], one: &[Word], other: &[Word]) {
    let (short, long) = if one.len() < other.len() {
        (one, other)
    } else {
        (other, one)
    };
    for (shift, &digit) in short.iter().enumerate() {
        let mut places = sum[shift..].iter_mut();
        let mut carry = 0;
        for (&word, place) in zip(long, &mut places) {
            (*place, carry) = word.carrying_mul_add(digit, carry, *place);
        }
        while carry != 0
            && let Some(place) = places.next()
        {
            let (low, has_overflowed) = place.overflowing_add(carry);
            (*place, carry) = (low, has_overflowed.into());
        }
    }
}

/// The first few powers of a polynomial that grows a term at a time.
pub enum Powers {
    /// Only the polynomial, whose powers are found by Horner's rule. That suits a few terms.
    Implicit(Polynomial),
    /// Each power from the 0th, brought up to date by the binomial theorem. That suits a few powers.
    Kept(Vec<Polynomial>),
}

impl Powers {
    /// So many powers of a polynomial that is zero, and will come to have so many terms.
    pub fn new(powers: usize, terms: usize) -> Powers {
        if terms <= powers {
            return Powers::Implicit(Polynomial::default());
        }
        let mut kept = vec![Polynomial::default(); powers];
        kept[0] = Polynomial::one();
        Powers::Kept(kept)
    }

    /// Adds `coefficient * x^exponent` to the polynomial.
    pub fn add_term(&mut self, exponent: i64, coefficient: &UBig, work: &Work) -> Result<()> {
        let powers = match self {
            Powers::Implicit(base) => return base.add_term(exponent, coefficient),
            Powers::Kept(powers) => powers,
        };
        let mut unchanged = &mut powers[..];
        while let Some((power, lower)) = unchanged.split_last_mut() {
            let mut factor = UBig::ONE;
            for (taken, rest) in (1..).zip(lower.iter().rev()) {
                factor = factor * coefficient * (lower.len() + 1 - taken) / taken;
                power.add_multiple(rest, exponent * taken as i64, &factor, work)?;
            }
            unchanged = lower;
        }
        Ok(())
    }

    /// Adds to `sum` each power times its own term, which is an exponent and a coefficient.
    pub fn combine(&self, terms: &[(i64, UBig)], sum: &mut Polynomial, work: &Work) -> Result<()> {
        match self {
            Powers::Implicit(base) => {
                let mut nested = Polynomial::default();
                for (exponent, coefficient) in terms.iter().rev() {
                    nested = nested.times(base, work)?;
                    nested.add_term(*exponent, coefficient)?;
                }
                sum.add_multiple(&nested, 0, &UBig::ONE, work)
            }
            Powers::Kept(powers) => {
                zip(powers, terms).try_for_each(|(power, (exponent, coefficient))| {
                    sum.add_multiple(power, *exponent, coefficient, work)
                })
            }
        }
    }
}

/// Counts multiplications of numbers of these sizes.
pub fn spend(work: &Work, products: usize, bits: usize, factor_bits: usize) -> Result<()> {
    let word_products = (1 + bits / 64).saturating_mul(1 + factor_bits / 64);
    work.spend(products.saturating_mul(2 + word_products / 8))
}
