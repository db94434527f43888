//! What a question can ask about the draws so far: measures, and formulas of them.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use dashu_ratio::RBig;

use super::pattern::{ItemSet, Pattern};
use crate::arithmetic::{Comparison, Datum, Operation, Operator, PureFunction, Real, Term};
use crate::base::names::Item;
use crate::base::number::Precision;
use crate::blocks::Flip;

/// A figure of the draws so far. One that is true or false is 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// How many matches lie wholly in the window. They may overlap.
    Count(Pattern, Window),
    /// The draw that completed the first match. Until then, it is later than any number.
    When(Pattern),
    /// The longest unbroken run of these items.
    Streak(ItemSet),
    /// Whether a match starts at this draw, counting from 1.
    At(u64, Pattern),
    /// Whether a player with an empty hold slot can begin by placing a match.
    Hold(Pattern),
    /// Whether a player with a hold slot can place pieces so that a condition is true of them.
    Placeable(Box<Placement>),
    /// Whether the window's first and last draws are one item. It has no value until both are made.
    Same(Window),
    /// How many different ones of these items have come.
    Distinct(ItemSet, Window),
    /// How often the commonest of these items has come.
    Alike(ItemSet, Window),
    /// The total of the items' values.
    Sum(ItemValues, Window),
    /// It has no value until an item with a value has come.
    Highest(ItemValues, Window),
    /// It has no value until an item with a value has come.
    Lowest(ItemValues, Window),
    /// Whether the items, as one-faced blocks, spell the word.
    Spells { word: String, flips: Vec<Flip> },
    /// The number of draws.
    Draws,
}

/// Pieces to be placed by a player who has a hold slot and can see the queue.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// It is about the pieces in the order in which they are placed.
    pub condition: Formula,
    pub pieces: u64,
    /// What is in the slot at the start.
    pub held: Option<Item>,
}

impl Placement {
    /// The draws from which the pieces are chosen.
    pub fn draws(&self) -> u64 {
        self.pieces + u64::from(self.held.is_none())
    }
}

impl Eq for Placement {}

impl Hash for Placement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.pieces, self.held).hash(state);
    }
}

/// For each item, the number that it stands for, or `None` if it is left out.
pub type ItemValues = Arc<[Option<RBig>]>;

/// The draws that a measure looks at: `first` to `last`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub first: u64,
    pub last: u64,
}

impl Window {
    /// Every draw.
    pub const ALL: Window = Window {
        first: 1,
        last: u64::MAX,
    };

    pub(super) fn contains(self, draw: u64) -> bool {
        (self.first..=self.last).contains(&draw)
    }

    /// At most how many of its draws are still to come, after so many.
    pub(super) fn draws_after(self, draws: u64) -> u64 {
        match self.last {
            u64::MAX => u64::MAX,
            last => last.saturating_sub(draws),
        }
    }

    /// The same window, left open if no game goes on past its end.
    pub(super) fn unless_past(self, last_draw: u64) -> Window {
        let ends_early = self.last < last_draw;
        let last = if ends_early { self.last } else { u64::MAX };
        Window { last, ..self }
    }
}

impl Measure {
    /// The draws that it looks at.
    pub fn window(&self) -> Window {
        match self {
            Measure::Count(_, window)
            | Measure::Distinct(_, window)
            | Measure::Alike(_, window)
            | Measure::Sum(_, window)
            | Measure::Highest(_, window)
            | Measure::Lowest(_, window)
            | Measure::Same(window) => *window,
            Measure::Placeable(placement) => Window {
                first: 1,
                last: placement.draws(),
            },
            Measure::At(first, pattern) => Window {
                first: *first,
                last: first + pattern.length() - 1,
            },
            Measure::Hold(pattern) => Window {
                first: 1,
                last: pattern.length() + 1,
            },
            Measure::When(_) | Measure::Streak(_) | Measure::Spells { .. } | Measure::Draws => {
                Window::ALL
            }
        }
    }

    /// The last draw that it looks at, unless it looks at all of them.
    pub fn last_draw(&self) -> Option<u64> {
        let last = self.window().last;
        (last < u64::MAX).then_some(last)
    }
}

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
        use Measure::*;
        match self {
            Term::Variable(
                Count(..) | At(..) | Hold(_) | Placeable(_) | Same(_) | Spells { .. },
            )
            | Term::Connect(..) => true,
            Term::Variable(
                When(_) | Streak(_) | Distinct(..) | Alike(..) | Sum(..) | Highest(..) | Lowest(..)
                | Draws,
            )
            | Term::Random(..) => false,
            Term::Constant(value) => matches!(value, Datum::Bool(_)),
            Term::Call(function, ..) => function.is_condition(),
            Term::Apply(Operation::Call(PureFunction::If), operands, _) => {
                operands[1..].iter().all(Formula::is_condition)
            }
            Term::Apply(operation, ..) => {
                use PureFunction::{Even, Odd, Prime};
                matches!(
                    operation,
                    Operation::Compare(_) | Operation::Not | Operation::Call(Even | Odd | Prime)
                )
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
            Term::Apply(Operation::Binary(Operator::Divide | Operator::Power), ..)
            | Term::Call(..) => false,
            Term::Apply(Operation::Binary(_) | Operation::Call(Min | Max | Abs), operands, _) => {
                operands.iter().all(Formula::is_whole)
            }
            Term::Apply(Operation::Call(function), ..) => matches!(function, Floor | Ceil),
            _ => true,
        }
    }

    /// The worst precision among its constants.
    pub(super) fn precision(&self) -> Precision {
        let constants = self.subterms().filter_map(Term::constant);
        let scalars = constants.flat_map(|constant| match constant {
            Datum::List(list) => &list[..],
            single => std::slice::from_ref(single),
        });
        let numbers = scalars.filter_map(Datum::as_number);
        numbers.map(|it| it.precision()).max().unwrap_or_default()
    }
}

impl From<Measure> for Formula {
    fn from(measure: Measure) -> Formula {
        Term::Variable(measure)
    }
}
