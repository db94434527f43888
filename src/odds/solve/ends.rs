//! From the ways in which games end to a chance or a distribution.

use std::collections::BTreeMap;

use dashu_base::Sign;
use dashu_ratio::RBig;

use super::calculation::{Mass, finite, probability};
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::number::{Number, over_common_denominator};
use crate::markov::{Budget, Scalar};
use crate::odds::answer::{Distribution, Maximum, Refusal, Reply, ValueChance};
use crate::odds::machine::GameEnd;
use crate::odds::rows::{self, Curve};

/// The rows are exact for as long as this part of a budget lasts.
const ROWS_BUDGET_PARTS: u64 = 8;

/// How the games of a question end, whether exactly or in floats.
pub trait GameEnds {
    fn is_exact(&self) -> bool;

    /// The chance that the goal is not 0.
    fn chance(&self) -> Reply<Number>;

    fn distribution(&self) -> Reply<Distribution>;
}

/// Every end that can happen, with masses in proportion to their chances. One may be given twice.
pub struct EndMasses<M> {
    pub masses: Vec<(GameEnd, M)>,
    /// False if ends of negligible chance may have been left out.
    pub is_complete: bool,
}

impl<M: Mass> EndMasses<M> {
    /// The masses of the values, in the games that count.
    fn values(&self) -> Reply<BTreeMap<&Real, M>> {
        let has = |sought: GameEnd| self.masses.iter().any(|(end, _)| *end == sought);
        if has(GameEnd::Never) {
            let stopped = self.masses.iter().filter(|(end, _)| *end != GameEnd::Never);
            let all = M::total(self.masses.iter().map(|(_, mass)| mass));
            let ever = probability(M::total(stopped.map(|(_, mass)| mass)).over(&all))?;
            return Err(Refusal::MayNeverStop { ever });
        }
        if has(GameEnd::NoValue) {
            return Err(Refusal::NoValue);
        }

        let mut values = BTreeMap::<&Real, M>::new();
        for (end, mass) in &self.masses {
            if let GameEnd::Value(value) = end {
                *values.entry(value).or_default() += mass;
            }
        }
        if values.is_empty() {
            return Err(Refusal::ImpossibleGiven);
        }
        Ok(values)
    }
}

impl<M: Mass> GameEnds for EndMasses<M> {
    fn is_exact(&self) -> bool {
        M::Scalar::EXACT
    }

    fn chance(&self) -> Reply<Number> {
        let values = self.values()?;
        let holding = values.iter().filter(|(value, _)| !value.is_zero());
        let holding = M::total(holding.map(|(_, mass)| mass));
        Ok(probability(holding.over(&M::total(values.values())))?)
    }

    fn distribution(&self) -> Reply<Distribution> {
        let (values, masses): (Vec<&Real>, Vec<M>) = self.values()?.into_iter().unzip();
        let total = M::total(&masses);
        let floats: Vec<f64> = values.iter().map(|value| value.to_f64()).collect();
        let chances: Vec<f64> = masses.iter().map(|mass| mass.float_over(&total)).collect();

        let (mean, variance) = if M::Scalar::EXACT && values.iter().all(|value| value.is_exact()) {
            exact_moments(&values, &masses, &total)?
        } else {
            float_moments(&floats, &chances)?
        };

        let listed = if self.is_complete {
            rows::listed(&chances)
        } else {
            rows::listed(rows::without_tail(&chances))
        };
        let mut budget = Budget::part(ROWS_BUDGET_PARTS);
        let mut at_most = M::total(&masses[..listed.start]);
        let mut rows = Vec::new();
        for place in listed {
            at_most += &masses[place];
            let is_cheap = budget.pay_for_reducing(2, 2 * total.bits()).is_ok();
            let share = |mass: &M| {
                if is_cheap {
                    probability(mass.over(&total))
                } else {
                    probability(mass.float_over(&total))
                }
            };
            rows.push(ValueChance {
                value: values[place].clone(),
                chance: share(&masses[place])?,
                at_most: share(&at_most)?,
            });
        }

        Ok(Distribution {
            ever: M::Scalar::one().number(),
            mean: Some(mean),
            variance: Some(variance),
            points: rows::points(&values, &chances),
            min: Some(values[0].clone()),
            max: if self.is_complete {
                Maximum::Is(values[values.len() - 1].clone())
            } else {
                Maximum::Unknown
            },
            rows,
            curve: Curve::of_values(floats, &chances),
        })
    }
}

/// The mean and the variance. Over a common denominator the sums need no fractions.
fn exact_moments<M: Mass>(values: &[&Real], masses: &[M], total: &M) -> Result<(Number, Number)> {
    let fractions: Vec<RBig> = values.iter().map(|value| value.to_fraction()).collect();
    let (sizes, unit) = over_common_denominator(&fractions);

    let [mut above, mut below, mut squares] = [(); 3].map(|()| M::default());
    for ((fraction, size), mass) in fractions.iter().zip(sizes).zip(masses) {
        let side = match fraction.sign() {
            Sign::Positive => &mut above,
            Sign::Negative => &mut below,
        };
        squares.add_product(mass, &M::whole(size.sqr()));
        side.add_product(mass, &M::whole(size));
    }

    let unit = M::Scalar::whole(unit);
    let mean = (above.over(total) - &below.over(total)) / &unit;
    let variance = squares.over(total) / &unit.times(&unit) - &mean.times(&mean);
    Ok((finite(mean)?, finite(variance)?))
}

/// The mean and the variance, which is summed about the mean so that nothing cancels.
pub fn float_moments(values: &[f64], chances: &[f64]) -> Result<(Number, Number)> {
    let weighted = || values.iter().zip(chances);
    let mean: f64 = weighted().map(|(value, chance)| value * chance).sum();
    let variance: f64 = weighted()
        .map(|(value, chance)| (value - mean).powi(2) * chance)
        .sum();
    Ok((finite(mean)?, finite(variance)?))
}
