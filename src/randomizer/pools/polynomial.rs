//! Generating functions: the coefficient of x^k is the weight of the total k.

use std::iter::zip;

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::base::error::Result;
use crate::base::work::{Work, too_much_work};

/// The most coefficients of one polynomial, and the most bits in all of them.
const MOST_TERMS: u64 = 2_000_000;
const MOST_BITS: u64 = 1 << 30;

/// A polynomial whose exponents may be negative. The default is zero.
#[derive(Clone, Default)]
pub struct Polynomial {
    lowest: i64,
    coefficients: Vec<UBig>,
}

impl Polynomial {
    pub fn term(exponent: i64, coefficient: UBig) -> Polynomial {
        Polynomial {
            lowest: exponent,
            coefficients: vec![coefficient],
        }
    }

    pub fn one() -> Polynomial {
        Polynomial::term(0, UBig::ONE)
    }

    /// The exponents and coefficients, rising, without the zeros.
    pub fn terms(&self) -> impl Iterator<Item = (i64, &UBig)> {
        zip(self.lowest.., &self.coefficients).filter(|(_, it)| !it.is_zero())
    }

    /// Its value at 1.
    pub fn total(&self) -> UBig {
        self.coefficients.iter().sum()
    }

    /// Adds `coefficient * x^exponent`.
    pub fn add_term(&mut self, exponent: i64, coefficient: &UBig) -> Result<()> {
        *self
            .room_for(exponent, 1)?
            .first_mut()
            .expect("there is room") += coefficient;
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
        if other.coefficients.is_empty() {
            return Ok(());
        }
        let lowest = other.lowest.checked_add(shift).ok_or_else(too_much_work)?;
        spend(
            work,
            other.coefficients.len(),
            other.bits(),
            factor.bit_len(),
        )?;

        let sums = self.room_for(lowest, other.coefficients.len())?;
        if factor.is_one() {
            zip(sums, &other.coefficients).for_each(|(sum, coefficient)| *sum += coefficient);
            return Ok(());
        }

        // Each product is made in the room of the last, which spares an allocation.
        let mut product = UBig::ZERO;
        for (sum, coefficient) in zip(sums, &other.coefficients).filter(|it| !it.1.is_zero()) {
            let (long, short) = match coefficient.as_words().len() > factor.as_words().len() {
                true => (coefficient, factor),
                false => (factor, coefficient),
            };
            product.clone_from(long);
            product *= short;
            *sum += &product;
        }
        Ok(())
    }

    pub fn times(&self, other: &Polynomial, work: &Work) -> Result<Polynomial> {
        let mut product = Polynomial::default();
        for (exponent, coefficient) in other.terms() {
            product.add_multiple(self, exponent, coefficient, work)?;
        }
        Ok(product)
    }

    /// By J. C. P. Miller's recurrence, which finds each coefficient from those before it.
    pub fn power(&self, exponent: usize, work: &Work) -> Result<Polynomial> {
        let terms: Vec<(i64, &UBig)> = self.terms().collect();
        let (Some(&(lowest, first)), Some(&(highest, _))) = (terms.first(), terms.last()) else {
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

        let mut coefficients = vec![first.pow(exponent)];
        for k in 1..=degree {
            spend(work, 2 * terms.len(), bits, self.bits())?;
            let mut sum = IBig::ZERO;
            for &(place, coefficient) in &terms[1..] {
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
        Ok(Polynomial {
            lowest,
            coefficients,
        })
    }

    /// About the size of its coefficients.
    fn bits(&self) -> usize {
        let [first, middle] = [0, self.coefficients.len() / 2].map(|at| self.coefficients.get(at));
        first.max(middle).map_or(0, UBig::bit_len)
    }

    /// The coefficients of so many exponents from `lowest` up, which it grows to include.
    fn room_for(&mut self, lowest: i64, count: usize) -> Result<&mut [UBig]> {
        if self.coefficients.is_empty() {
            self.lowest = lowest;
        }
        if lowest.abs_diff(self.lowest) + count.max(self.coefficients.len()) as u64 > 2 * MOST_TERMS
            || lowest.unsigned_abs() > 1 << 60
        {
            return Err(too_much_work());
        }
        if lowest < self.lowest {
            let zeros = std::iter::repeat_n(UBig::ZERO, (self.lowest - lowest) as usize);
            self.coefficients.splice(..0, zeros);
            self.lowest = lowest;
        }

        let start = (lowest - self.lowest) as usize;
        if self.coefficients.len() < start + count {
            self.coefficients.resize(start + count, UBig::ZERO);
        }
        Ok(&mut self.coefficients[start..start + count])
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
