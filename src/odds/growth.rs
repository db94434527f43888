//! How fast a quantity can grow with the draws, as far as its formula shows, and so how much the
//! games that a walk leaves out can add to its mean and its variance.

use std::f64::consts::LN_2;
use std::sync::Arc;

use super::{Formula, ItemValues, Measure};
use crate::arithmetic::{Operation, Operator, PureFunction, Term};
use crate::randomizer::program::Interval;

/// Longer games are taken in bands, each of which ends this much later than it starts.
const BAND: f64 = 1.01;
/// No game is taken to be longer than this.
const LONGEST: f64 = 1e18;

const TRUTH: Interval = Interval::wholes(0.0, 1.0);

/// The games that are longer than a walk.
#[derive(Clone, Copy)]
pub struct LongGames {
    pub chance: f64,
    /// They have at least, and at most, so many draws.
    pub draws: f64,
    pub most_draws: Option<u64>,
    /// The logarithm of the share of them that outlasts each further draw.
    pub log_survival: f64,
}

/// A quantity, of a randomizer that has so many items.
pub struct Growth {
    pub quantity: Formula,
    pub items: usize,
}

impl Growth {
    /// Bounds on what some games add to the mean of its size, and to that of its square.
    pub fn added_by(&self, games: LongGames) -> [f64; 2] {
        let last = games.most_draws.map_or(LONGEST, |most| most as f64);
        let log_chance = libm::log(games.chance.max(f64::MIN_POSITIVE));

        let value_ranges = &self.value_ranges();

        let mut sums = [0.0; 2];
        let mut from = games.draws;
        loop {
            let to = (from * BAND + 1.0).floor().min(last);
            let log_reach = log_chance + (from - games.draws) * games.log_survival;
            let horizon = Horizon {
                draws: to,
                items: self.items as f64,
                value_ranges,
            };
            let log_size = horizon.log_size(&self.quantity);
            sums[0] += libm::exp(log_reach + log_size);
            sums[1] += libm::exp(log_reach + 2.0 * log_size);
            if to >= last {
                return sums;
            }
            from = to;
        }
    }

    /// The range of the items' values in each of its measures that has them.
    fn value_ranges(&self) -> Vec<(&ItemValues, Interval)> {
        let ranged = self
            .quantity
            .variables()
            .filter_map(|measure| match measure {
                Measure::Sum(values, _)
                | Measure::Highest(values, _)
                | Measure::Lowest(values, _) => Some((values, of_values(values))),
                _ => None,
            });
        ranged.collect()
    }
}

/// The games that have at most so many draws.
#[derive(Clone, Copy)]
struct Horizon<'a> {
    draws: f64,
    items: f64,
    value_ranges: &'a [(&'a ItemValues, Interval)],
}

impl Horizon<'_> {
    /// A bound on the logarithm of a formula's size. It goes on where its range overflows.
    fn log_size(self, formula: &Formula) -> f64 {
        use PureFunction::{
            Abs, Ceil, Choose, Exp, Factorial, Floor, If, Ln, Max, Min, Round, Sqrt,
        };

        let plain = self.range(formula).abs().high;
        let Some((operation, operands)) = formula.applied().filter(|_| !plain.is_finite()) else {
            return libm::log(plain);
        };
        let size = |place: usize| self.log_size(&operands[place]).max(0.0);
        let most = |place: usize| self.range(&operands[place]).high.max(0.0);
        let largest = || (0..operands.len()).map(size).fold(0.0, f64::max);

        match operation {
            Operation::Binary(Operator::Add | Operator::Subtract) => largest() + LN_2,
            Operation::Binary(Operator::Multiply) => size(0) + size(1),
            Operation::Binary(Operator::Divide) => size(0) - self.log_least(&operands[1]),
            Operation::Binary(Operator::Modulo) => size(1),
            Operation::Binary(Operator::Power) => {
                let exponent = self.range(&operands[1]);
                let rising = (exponent.high > 0.0).then(|| exponent.high * size(0));
                let falling =
                    (exponent.low < 0.0).then(|| exponent.low * self.log_least(&operands[0]));
                rising.into_iter().chain(falling).fold(0.0, f64::max)
            }
            Operation::Negate | Operation::Call(Abs | If | Max | Min) => largest(),
            Operation::Call(Ceil | Floor | Round) => size(0) + LN_2,
            Operation::Call(Sqrt) => size(0) / 2.0,
            Operation::Call(Ln) => libm::log(size(0).max(-self.log_least(&operands[0]))),
            Operation::Call(Exp) => most(0),
            Operation::Call(Factorial) => most(0) * size(0),
            Operation::Call(Choose) => (most(1) * size(0)).min(most(0) * LN_2),
            _ => f64::INFINITY,
        }
    }

    /// A bound from below on the logarithm of a formula's size, where that is not 0.
    fn log_least(self, formula: &Formula) -> f64 {
        let range = self.range(formula).abs();
        libm::log(range.low.max(f64::from(formula.is_whole())))
    }

    fn range(self, formula: &Formula) -> Interval {
        use PureFunction::{Abs, Ceil, Floor, If, Max, Min, Round};

        let (operation, operands) = match formula {
            _ if let Some(number) = formula.number() => return Interval::of(number),
            Term::Variable(measure) => return self.of_measure(measure),
            Term::Apply(operation, operands, _) => (*operation, operands),
            _ if formula.is_condition() => return TRUTH,
            _ => return Interval::ANY,
        };
        let range = |place: usize| self.range(&operands[place]);
        let folded = |join| (1..operands.len()).map(range).fold(range(0), join);
        // What has not come is later than any number.
        let waits = || formula.variables().any(|it| matches!(it, Measure::When(_)));

        match operation {
            Operation::Binary(operator) => range(0).apply(operator, range(1)),
            Operation::Negate => range(0).negated(),
            Operation::Call(Abs) => range(0).abs(),
            Operation::Call(Ceil | Floor) => range(0).rounded(),
            Operation::Call(Round) if operands.len() == 1 => range(0).rounded(),
            Operation::Call(If) => range(1).hull(range(2)),
            Operation::Call(Min | Max) if waits() => folded(Interval::hull as fn(_, _) -> _),
            Operation::Call(Min) => folded(Interval::min),
            Operation::Call(Max) => folded(Interval::max),
            _ if formula.is_condition() => TRUTH,
            _ => Interval::ANY,
        }
    }

    fn of_measure(self, measure: &Measure) -> Interval {
        let draws = self.draws.min(measure.window().last as f64);
        let counts = Interval::wholes(0.0, draws);
        let range_of = |values| {
            let mut known = self.value_ranges.iter();
            known
                .find(|(known, _)| Arc::ptr_eq(known, values))
                .map_or(Interval::ANY, |(_, range)| *range)
        };
        match measure {
            Measure::Count(..) | Measure::Streak(_) | Measure::Alike(..) => counts,
            Measure::When(_) | Measure::Draws => Interval::wholes(1.0, draws),
            Measure::Distinct(..) => Interval::wholes(0.0, draws.min(self.items)),
            Measure::Sum(values, _) => range_of(values).apply(Operator::Multiply, counts),
            Measure::Highest(values, _) | Measure::Lowest(values, _) => range_of(values),
            Measure::At(..)
            | Measure::Hold(_)
            | Measure::Placeable(_)
            | Measure::Same(_)
            | Measure::Spells { .. } => TRUTH,
        }
    }
}

fn of_values(values: &ItemValues) -> Interval {
    let point = |value: f64| Interval {
        low: value,
        high: value,
        is_whole: false,
    };
    let floats = values.iter().flatten().map(|value| value.to_f64().value());
    floats.map(point).reduce(Interval::hull).unwrap_or(TRUTH)
}
