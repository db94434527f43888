//! A sum of independent picks, whose chances are the coefficients of a polynomial's power.

use std::collections::{BTreeMap, VecDeque};

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::error::Result;
use crate::base::number::{first_where, float_ratio};
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::markov::Budget;
use crate::markov::convolution::{Chances, FAINTEST};
use crate::odds::machine::{GameEnd, Problem, SumQuestion};
use crate::odds::solve::{EndMasses, GameEnds, bits_added_by};
use crate::randomizer::Shape;

/// A polynomial of higher degree is mostly gaps, and the chain is the better way.
const MOST_DEGREE: u64 = 1_000;
/// The room that the exact coefficients may take, if each has to be kept: 128 MiB.
const MOST_BITS_HELD: u64 = 1 << 30;
/// For more draws than this, it pays to ask a rule's model whether it has only one state.
const MOST_WALKED_DRAWS: u64 = 1_000;
/// The most terms of a power that is found by squaring, which then takes about a second.
const MOST_SQUARED_TERMS: f64 = 70_000.0;
/// The most different ends that are listed in floats.
const MOST_ENDS: usize = 1_000_000;
/// The work of listing one of them.
const END_WORK: usize = 32;

/// How the games end, if the question is about one sum of a fixed number of independent picks.
pub fn ends(problem: &Problem) -> Result<Option<Box<dyn GameEnds>>> {
    let Some((draws, question)) = problem.drawing.most_draws().zip(problem.machine.as_sum()) else {
        return Ok(None);
    };
    let Some(weights) = class_weights(problem, draws)? else {
        return Ok(None);
    };

    let mut by_step = BTreeMap::<i64, UBig>::new();
    for (&step, weight) in question.steps.iter().zip(weights) {
        if !weight.is_zero() {
            *by_step.entry(step).or_default() += weight;
        }
        if by_step.len() as u64 > MOST_DEGREE + 1 {
            return Ok(None);
        }
    }
    let Some(power) = PolynomialPower::new(&question, by_step, draws) else {
        return Ok(None);
    };

    if let Some(exact) = power.exactly(problem.work)? {
        return Ok(Some(Box::new(exact)));
    }
    let numeric = power.in_floats(problem.work)?;
    Ok(numeric.map(|ends| Box::new(ends) as _))
}

/// The weight of each class, if each of so many draws is known to be independent of the others.
fn class_weights(problem: &Problem, draws: u64) -> Result<Option<Vec<UBig>>> {
    let rule = problem.drawing.rule;
    match rule.shape() {
        Shape::Independent(_) => {}
        Shape::Other if draws > MOST_WALKED_DRAWS => {}
        _ => return Ok(None),
    }

    let partition = &problem.machine.partition;
    let mut weights = vec![UBig::ZERO; partition.count()];
    let model = rule.model(partition.clone())?;
    for transition in model.transitions(&[], problem.work)? {
        if !transition.next.is_empty() {
            return Ok(None);
        }
        weights[transition.class.index()] += transition.weight;
    }
    Ok(Some(weights))
}

/// The term of degree k stands for the sum `base + k * stride`.
#[derive(Clone)]
struct PolynomialPower<'a> {
    question: &'a SumQuestion<'a>,
    /// The degree and weight of each term of the polynomial that is not zero, from degree 0 up.
    terms: Vec<(u64, UBig)>,
    exponent: u64,
    base: i128,
    stride: i128,
}

impl<'a> PolynomialPower<'a> {
    fn new(question: &'a SumQuestion, by_step: BTreeMap<i64, UBig>, draws: u64) -> Option<Self> {
        let least = *by_step.keys().next()?;
        let rises = by_step.keys().skip(1).map(|step| step.abs_diff(least));
        let stride = rises.reduce(Gcd::gcd)?;

        let term = |(step, weight): (i64, UBig)| (step.abs_diff(least) / stride, weight);
        let power = PolynomialPower {
            question,
            terms: by_step.into_iter().map(term).collect(),
            exponent: draws,
            base: i128::from(least) * i128::from(draws),
            stride: stride.into(),
        };
        (power.degree() <= MOST_DEGREE).then_some(power)
    }

    /// The degree of the polynomial.
    fn degree(&self) -> u64 {
        self.terms[self.terms.len() - 1].0
    }

    /// The degree of its power.
    fn top(&self) -> u64 {
        self.degree() * self.exponent
    }

    fn sum(&self, degree: u64) -> i128 {
        self.base + i128::from(degree) * self.stride
    }

    /// How a game ends whose sum has this degree.
    fn end(&self, degree: u64) -> Result<GameEnd> {
        self.question.judge(self.sum(degree))
    }

    /// The same, with the degrees counted from the other end.
    fn reversed(&self) -> PolynomialPower<'a> {
        let mirrored = |(degree, weight): &(u64, UBig)| (self.degree() - degree, weight.clone());
        PolynomialPower {
            terms: self.terms.iter().rev().map(mirrored).collect(),
            base: self.sum(self.top()),
            stride: -self.stride,
            ..*self
        }
    }

    /// The least degree from which on all the sums end alike.
    fn last_needed(&self) -> u64 {
        let top = self.sum(self.top());
        first_where(0..self.top(), |degree| {
            self.question.is_constant_between(self.sum(degree), top)
        })
    }

    /// Works from the nearer end, and gives the sums that are left the rest of the total.
    ///
    /// With `P = A^n`, `A P' = n A' P`. That gives each coefficient from those before it
    /// (J. C. P. Miller's recurrence).
    fn exactly(&self, work: &Work) -> Result<Option<EndMasses<UBig>>> {
        let reversed = self.reversed();
        if reversed.last_needed() < self.last_needed() {
            return reversed.exactly(work);
        }

        let total: UBig = self.terms.iter().map(|(_, weight)| weight).sum();
        let needed = self.last_needed();
        if !self.is_affordable(needed, &total) {
            return Ok(None);
        }

        let constant = &self.terms[0].1;
        let mut rest = total.pow(self.exponent as usize);
        let mut latest = VecDeque::from([constant.pow(self.exponent as usize)]);
        let mut masses = IndexMap::<GameEnd, UBig, FxBuildHasher>::default();
        for degree in 0..needed {
            work.progress(degree, Some(needed))?;
            work.spend(self.terms.len() * latest[0].bit_len().div_ceil(512))?;
            if !latest[0].is_zero() {
                rest -= &latest[0];
                *masses.entry(self.end(degree)?).or_default() += &latest[0];
            }

            let next = degree + 1;
            let mut sum = IBig::ZERO;
            for (back, weight) in &self.terms[1..] {
                if let Some(earlier) = latest.get(*back as usize - 1) {
                    let factor = i128::from(back * (self.exponent + 1)) - i128::from(next);
                    sum += earlier * (weight * IBig::from(factor));
                }
            }
            latest.push_front(sum.unsigned_abs() / (constant * next));
            latest.truncate(self.degree() as usize);
        }
        *masses.entry(self.end(self.top())?).or_default() += rest;

        Ok(Some(EndMasses {
            masses: masses.into_iter().collect(),
            left_out: None,
        }))
    }

    fn is_affordable(&self, coefficients: u64, total: &UBig) -> bool {
        let bits = (bits_added_by(total) * self.exponent as f64) as u64;
        let held = if self.question.is_condition() {
            self.degree()
        } else {
            coefficients
        };
        let operations = coefficients.saturating_mul(self.terms.len() as u64);

        let mut budget = Budget::exact();
        let factor_bits = total.bit_len() as u64;
        held.saturating_mul(bits) <= MOST_BITS_HELD
            && budget.pay_for_wholes(operations, bits, factor_bits).is_ok()
            && budget.pay_for_reducing(1, bits.saturating_mul(2)).is_ok()
    }

    fn in_floats(&self, work: &Work) -> Result<Option<EndMasses<f64>>> {
        match &self.terms[..] {
            [(_, miss), (_, hit)] => self.binomial(miss, hit, work),
            _ if self.question.is_plain() => self.by_squaring(work),
            _ => Ok(None),
        }
    }

    /// Only the terms within about 37 standard deviations of the mean are large enough to keep.
    fn by_squaring(&self, work: &Work) -> Result<Option<EndMasses<f64>>> {
        let total: UBig = self.terms.iter().map(|(_, weight)| weight).sum();
        let mut chances = vec![0.0; self.degree() as usize + 1];
        for (degree, weight) in &self.terms {
            chances[*degree as usize] = float_ratio(weight, &total);
        }

        let moment = |power| -> f64 {
            let terms = (0..).zip(&chances);
            terms
                .map(|(degree, chance)| f64::from(degree).powi(power) * chance)
                .sum()
        };
        let deviation = libm::sqrt((moment(2) - moment(1).powi(2)) * self.exponent as f64);
        let kept = 2.0 * 37.0 * deviation + 200.0 * self.degree() as f64;
        if kept.min(self.top() as f64) > MOST_SQUARED_TERMS {
            return Ok(None);
        }

        let sum = Chances { first: 0, chances }.sum_of(self.exponent, work)?;
        let possible = (sum.first..).zip(sum.chances).filter(|it| it.1 > 0.0);
        let masses = possible.chain([(0, 0.0), (self.top(), 0.0)]);
        let masses = masses.map(|(degree, mass)| Ok((self.end(degree)?, mass)));
        Ok(Some(EndMasses {
            masses: masses.collect::<Result<_>>()?,
            left_out: None,
        }))
    }

    /// The terms are built outwards from the likeliest, which is taken as 1, so none overflows.
    fn binomial(&self, miss: &UBig, hit: &UBig, work: &Work) -> Result<Option<EndMasses<f64>>> {
        let draws = self.exponent;
        let likeliest = ((draws + 1) as f64 * float_ratio(hit, &(hit + miss))) as u64;
        let likeliest = likeliest.min(draws);

        let mut masses = IndexMap::default();
        masses.insert(self.end(likeliest)?, 1.0);
        let sides = [
            (self.clone(), likeliest),
            (self.reversed(), draws - likeliest),
        ];
        for (side, from) in sides {
            if !side.add_upper_tail(from, &mut masses, work)? {
                return Ok(None);
            }
        }

        Ok(Some(EndMasses {
            masses: masses.into_iter().collect(),
            left_out: (!self.question.is_plain())
                .then(|| self.question.leaving_out(FAINTEST, self.exponent)),
        }))
    }

    /// Adds the terms above the one of degree `from`, which is 1, until they cannot matter. Says
    /// whether the ends were few enough.
    fn add_upper_tail(
        &self,
        from: u64,
        masses: &mut IndexMap<GameEnd, f64, FxBuildHasher>,
        work: &Work,
    ) -> Result<bool> {
        let draws = self.exponent;
        // The odds come from the weights, since 1 less a float near 1 has no digits left.
        let odds = float_ratio(&self.terms[1].1, &self.terms[0].1);
        let spread = libm::sqrt(from as f64 * (draws - from) as f64 / draws as f64);
        let underflow = draws.min(from + 200 + (40.0 * spread) as u64);

        let mut term = 1.0;
        let mut degree = from;
        while degree < draws && term > FAINTEST {
            let first = degree + 1;
            let last = self.last_like(first);
            let is_last_to_matter = last >= underflow;

            let mut mass = 0.0;
            let floor = |mass: f64| if is_last_to_matter { mass * 1e-25 } else { 0.0 };
            while degree < last && term > floor(mass).max(FAINTEST) {
                term *= (draws - degree) as f64 / (degree + 1) as f64 * odds;
                mass += term;
                degree += 1;
                work.spend(1)?;
            }
            *masses.entry(self.end(first)?).or_default() += mass;
            work.spend(END_WORK)?;

            if masses.len() > MOST_ENDS {
                return Ok(false);
            }
            if degree < last {
                break;
            }
        }

        masses.entry(self.end(draws)?).or_default();
        Ok(true)
    }

    /// The highest degree up to which all the sums are sure to end as this one's does.
    fn last_like(&self, degree: u64) -> u64 {
        let sum = self.sum(degree);
        let is_like = |other: u64| self.question.is_constant_between(sum, self.sum(other));
        if degree == self.top() || !is_like(degree + 1) {
            return degree;
        }
        first_where(degree..self.top() + 1, |other| !is_like(other)) - 1
    }
}
