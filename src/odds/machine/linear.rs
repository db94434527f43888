//! Linear forms of measures, such as `H - T` or `50*gem + coin`. Each is remembered as one number.

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexMap;

use super::matcher::Matcher;
use super::tracker::LinearTracker;
use crate::arithmetic::Operator;
use crate::base::error::{Result, error};
use crate::base::names::Item;
use crate::base::number::include_factor;
use crate::odds::{Formula, Measure, Pattern, Window};

/// A constant, plus some measures that are each multiplied by a constant.
#[derive(Default)]
pub struct LinearForm<'a> {
    pub terms: Vec<(&'a Measure, RBig)>,
    pub constant: RBig,
}

impl<'a> LinearForm<'a> {
    /// The formula as a linear form, if it is one.
    pub fn of(formula: &'a Formula) -> Option<LinearForm<'a>> {
        if let Some(number) = formula.number() {
            let (terms, constant) = (Vec::new(), number.to_fraction());
            return Some(LinearForm { terms, constant });
        }
        if let Formula::Variable(measure) = formula {
            let (terms, constant) = (vec![(measure, RBig::ONE)], RBig::ZERO);
            return Some(LinearForm { terms, constant });
        }
        let (left, operator, right) = formula.as_arithmetic()?;
        LinearForm::of(left)?.operate(operator, LinearForm::of(right)?)
    }

    pub fn operate(mut self, operator: Operator, right: LinearForm<'a>) -> Option<LinearForm<'a>> {
        match operator {
            Operator::Add => {
                self.terms.extend(right.terms);
                self.constant += right.constant;
                Some(self)
            }
            Operator::Subtract => self.operate(Operator::Add, right.times(&RBig::NEG_ONE)),
            Operator::Multiply if right.terms.is_empty() => Some(self.times(&right.constant)),
            Operator::Multiply if self.terms.is_empty() => Some(right.times(&self.constant)),
            Operator::Divide if right.terms.is_empty() && !right.constant.is_zero() => {
                Some(self.times(&(RBig::ONE / right.constant)))
            }
            _ => None,
        }
    }

    fn times(mut self, factor: &RBig) -> LinearForm<'a> {
        for (_, coefficient) in &mut self.terms {
            *coefficient *= factor;
        }
        self.constant *= factor;
        self
    }
}

/// What each draw adds to a sum of counts and sums.
#[derive(Default)]
pub struct Increments<'a> {
    /// For the draws in each window, what each class adds.
    steps: IndexMap<Window, Vec<RBig>>,
    /// What a match of each pattern of several draws adds.
    rewards: IndexMap<(&'a Pattern, Window), RBig>,
}

impl<'a> Increments<'a> {
    /// The increments of some terms, if each is a count or a sum.
    ///
    /// `examples` has an item of each class, and no game goes past `last_draw`.
    pub fn of(terms: &[(&'a Measure, RBig)], examples: &[Item], last_draw: u64) -> Option<Self> {
        let mut increments = Increments::default();
        for (measure, coefficient) in terms {
            let mut add_steps = |step: &dyn Fn(Item) -> RBig| {
                let window = measure.window().unless_past(last_draw);
                let steps = increments.steps.entry(window).or_default();
                steps.resize(examples.len(), RBig::ZERO);
                for (sum, &item) in steps.iter_mut().zip(examples) {
                    *sum += step(item) * coefficient;
                }
            };

            match measure {
                Measure::Draws => add_steps(&|_| RBig::ONE),
                Measure::Sum(values, _) => {
                    add_steps(&|item| values[item.index()].clone().unwrap_or_default());
                }
                Measure::Count(pattern, _) | Measure::At(_, pattern) => match pattern.as_set() {
                    Some(items) => add_steps(&|item| u8::from(items.contains(item)).into()),
                    None => {
                        let key = (pattern, measure.window());
                        *increments.rewards.entry(key).or_default() += coefficient;
                    }
                },
                _ => return None,
            }
        }
        Some(increments)
    }

    /// What each class adds, if that is the same at every draw.
    pub fn of_every_draw(mut self) -> Option<Vec<RBig>> {
        let steps = self.steps.swap_remove(&Window::ALL)?;
        self.windows().next().is_none().then_some(steps)
    }

    pub fn windows(&self) -> impl Iterator<Item = Window> {
        let of_patterns = self.rewards.keys().map(|(_, window)| window);
        self.steps.keys().chain(of_patterns).copied()
    }

    /// A tracker whose steps are whole and in lowest terms, and what 1 in it stands for. The first
    /// step is positive, so that `H - T` and `2*T - 2*H` get equal trackers.
    pub fn tracker(&self, examples: &[Item]) -> Result<(LinearTracker, RBig)> {
        let unit = common_unit(self.steps.values().flatten().chain(self.rewards.values()));

        let mut steps = Vec::new();
        for (window, fractions) in &self.steps {
            let whole = fractions.iter().map(|step| in_units(step, &unit));
            steps.push((*window, whole.collect::<Result<Vec<i64>>>()?));
        }
        let mut patterns = Matcher::default();
        for ((pattern, window), reward) in &self.rewards {
            patterns.add(pattern, *window, in_units(reward, &unit)?, examples);
        }

        let furthest = |further: fn(i64, i64) -> i64| -> i128 {
            let in_window = |(_, steps): &(_, Vec<i64>)| steps.iter().copied().fold(0, further);
            let in_windows = steps.iter().map(in_window);
            let in_patterns = patterns.rewards().map(|reward| further(reward, 0));
            in_windows.chain(in_patterns).map(i128::from).sum()
        };
        let tracker = LinearTracker {
            least_step: furthest(i64::min),
            most_step: furthest(i64::max),
            steps,
            patterns,
        };
        Ok((tracker, unit))
    }
}

/// The largest fraction of which all these are whole multiples, with the sign of the first that is
/// not zero. If all are zero, it is 1.
pub fn common_unit<'a>(fractions: impl Iterator<Item = &'a RBig>) -> RBig {
    let mut fractions = fractions.filter(|fraction| !fraction.is_zero());
    let Some(first) = fractions.next() else {
        return RBig::ONE;
    };

    let mut numerator: UBig = first.numerator().unsigned_abs();
    let mut denominator = first.denominator().clone();
    for fraction in fractions {
        if !numerator.is_one() {
            numerator = numerator.gcd(fraction.numerator().unsigned_abs());
        }
        include_factor(&mut denominator, fraction.denominator());
    }
    RBig::from_parts(numerator * first.sign(), denominator)
}

/// How many of `unit` make a fraction, which is a whole multiple of it.
pub fn in_units(fraction: &RBig, unit: &RBig) -> Result<i64> {
    i64::try_from((fraction / unit).trunc()).map_err(|_| {
        error!("the items' numbers differ too much in size to be added up or compared")
            .help("as whole numbers in lowest terms, they may have up to 18 digits")
    })
}
