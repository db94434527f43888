//! Conditions and quantities, with every name resolved.

use super::measure::Measure;
use crate::arithmetic::{Comparison, Datum, Operation, Operator, PureFunction, Real, Term};
use crate::base::number::Precision;

/// A number that depends on the draws. True is 1 and false is 0. As a condition any number but 0
/// is true, so a bare count means "at least once". A comparison is false if a side has no value.
///
/// Its operations are arithmetic, comparisons, `not` and functions of numbers. Its only lists are
/// constant ones after `in`.
pub type Formula = Term<Measure>;

impl Formula {
    /// Its operator and operands, if it is arithmetic.
    pub fn as_arithmetic(&self) -> Option<(&Formula, Operator, &Formula)> {
        match self.applied()? {
            (Operation::Binary(operator), [left, right]) => Some((left, operator, right)),
            _ => None,
        }
    }

    /// The quantity and the numbers, if it is `quantity in [...]`.
    pub fn as_membership(&self) -> Option<(&Formula, Vec<Real>)> {
        match self.applied()? {
            (Operation::Compare(Comparison::In), [quantity, Term::Constant(Datum::List(list))]) => {
                Some((quantity, list.iter().filter_map(Datum::as_number).collect()))
            }
            _ => None,
        }
    }

    /// Whether it can stand as a condition. A count does so as "at least once".
    pub fn is_condition(&self) -> bool {
        use Measure::{
            Alike, At, Count, Distinct, Draws, Highest, Hold, Lowest, Spells, Streak, Sum, When,
        };
        match self {
            Term::Variable(Count(..) | At(..) | Hold(_) | Spells { .. }) | Term::Connect(..) => {
                true
            }
            Term::Variable(
                When(_) | Streak(_) | Distinct(..) | Alike(..) | Sum(..) | Highest(..) | Lowest(..)
                | Draws,
            )
            | Term::Random(..) => false,
            Term::Constant(value) => matches!(value, Datum::Bool(_)),
            Term::Apply(operation, ..) => {
                matches!(operation, Operation::Compare(_) | Operation::Not)
            }
        }
    }

    /// Whether it is sure to be a whole number.
    pub fn is_whole(&self) -> bool {
        use PureFunction::{Abs, Ceil, Floor, Max, Min};
        match self {
            Term::Constant(_) => self.number().and_then(Real::to_whole).is_some(),
            Term::Variable(
                Measure::Sum(values, _) | Measure::Highest(values, _) | Measure::Lowest(values, _),
            ) => values.iter().flatten().all(|value| value.is_int()),
            Term::Apply(Operation::Binary(Operator::Divide | Operator::Power), ..) => false,
            Term::Apply(Operation::Binary(_) | Operation::Call(Min | Max | Abs), operands, _) => {
                operands.iter().all(Formula::is_whole)
            }
            Term::Apply(Operation::Call(function), ..) => matches!(function, Floor | Ceil),
            _ => true,
        }
    }

    /// The worst precision among its constants.
    pub(super) fn precision(&self) -> Precision {
        let constants = self
            .subterms()
            .filter_map(Term::constant)
            .flat_map(|constant| match constant {
                Datum::List(list) => &list[..],
                single => std::slice::from_ref(single),
            });
        let numbers = constants.filter_map(Datum::as_number);
        numbers
            .map(|number| number.precision())
            .max()
            .unwrap_or_default()
    }
}

impl From<Measure> for Formula {
    fn from(measure: Measure) -> Formula {
        Term::Variable(measure)
    }
}
