//! A set of values that is sure to hold all that some slot can, and how each operation changes it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::interval::Interval;
use crate::arithmetic::dice::DiceForm;
use crate::arithmetic::{
    Comparison, Datum, Operation, Operator, PureFunction, RandomFunction, RandomOperation, Real,
};
use crate::base::watch::Unwatched;
use crate::randomizer::program::{Constant, Texts};

/// An operation is tried on every combination of its operands, if there are at most so many.
const MOST_COMBINATIONS: usize = 1_024;
/// The bit of [`Bounds::depths`] for a value that is no list.
const SCALAR: u128 = 1;
const ONE: Interval = Interval::wholes(1.0, 1.0);
const ZERO: Interval = Interval::wholes(0.0, 0.0);

/// Lists are told only by their lengths, their depths and the scalars that are somewhere in them.
/// The default holds no value.
#[derive(Clone, Default, PartialEq)]
pub struct Bounds {
    scalars: Rc<BTreeSet<Constant>>,
    /// Further numbers.
    numbers: Option<Interval>,
    /// Whether there are further texts.
    has_any_text: bool,
    /// Bit `k` is set if a scalar may lie within `k` lists.
    depths: u128,
    /// The lengths of the lists, at any depth.
    lengths: Option<Interval>,
}

impl Bounds {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Constant>) -> Bounds {
        let mut bounds = Bounds::default();
        for value in values {
            bounds.insert(value, SCALAR);
        }
        bounds
    }

    fn insert(&mut self, value: &Constant, depth: u128) {
        let Datum::List(list) = value else {
            self.depths |= depth;
            Rc::make_mut(&mut self.scalars).insert(value.clone());
            return;
        };

        let length = Interval::wholes(list.len() as f64, list.len() as f64);
        self.lengths = hull(self.lengths, Some(length));
        self.depths |= depth << 1;
        for entry in list.iter() {
            self.insert(entry, depth << 1);
        }
    }

    fn of_numbers(numbers: Option<Interval>) -> Bounds {
        Bounds {
            numbers,
            depths: SCALAR,
            ..Bounds::default()
        }
    }

    fn of_truths() -> Bounds {
        Bounds::of(&[Datum::Bool(false), Datum::Bool(true)])
    }

    pub fn union(mut self, other: &Bounds) -> Bounds {
        if self.scalars.is_empty() {
            self.scalars = other.scalars.clone();
        } else if !other.scalars.is_subset(&self.scalars) {
            Rc::make_mut(&mut self.scalars).extend(other.scalars.iter().cloned());
        }
        self.numbers = hull(self.numbers, other.numbers);
        self.has_any_text |= other.has_any_text;
        self.depths |= other.depths;
        self.lengths = hull(self.lengths, other.lengths);
        self
    }

    /// The union, made so coarse that a series of them soon stops growing. New texts are kept, for
    /// only so many can be made [by trying](Self::by_trying).
    pub fn widened(self, other: &Bounds) -> Bounds {
        let is_new = |scalar: &&Constant| !self.scalars.contains(scalar);
        let new = other.scalars.iter().filter(is_new);
        let (numbers, rest): (Vec<_>, Vec<_>) = new.partition(|it| matches!(it, Datum::Number(_)));

        let mut coarse = other.clone();
        coarse.scalars = Rc::new(rest.into_iter().cloned().collect());
        coarse.numbers = hull(other.numbers, Bounds::of(numbers).as_numbers());

        let earlier = self.clone();
        let mut union = self.union(&coarse);
        union.numbers = widened(union.numbers, earlier.as_numbers());
        union.lengths = widened(union.lengths, earlier.lengths);
        union
    }

    pub fn may_be_list(&self) -> bool {
        self.depths > SCALAR
    }

    pub fn is_list(&self) -> bool {
        self.may_be_list() && self.depths & SCALAR == 0
    }

    /// Its value, if that is always the same whole number.
    pub fn only_whole_number(&self) -> Option<i64> {
        let only = self
            .listed(1)
            .filter(|all| all.len() == 1 && !self.may_be_list());
        only?.first()?.as_number()?.to_i64()
    }

    /// A test of whether one of its scalars may equal a text or an exact whole number.
    pub fn may_equal(&self) -> impl Fn(&Constant) -> bool {
        let numbers = self.scalars.iter().filter_map(Datum::as_number);
        let wholes: BTreeSet<i64> = numbers.filter_map(|number| number.to_i64()).collect();
        let is_in_range = |number: &Real| {
            (self.numbers).is_some_and(|range| (range.low..=range.high).contains(&number.to_f64()))
        };
        move |value| match value {
            Datum::Number(number) => {
                is_in_range(number) || number.to_i64().is_some_and(|it| wholes.contains(&it))
            }
            text => self.has_any_text || self.scalars.contains(text),
        }
    }

    pub fn may_be_empty_list(&self) -> bool {
        self.may_be_list() && self.lengths.is_none_or(|lengths| lengths.low < 1.0)
    }

    pub fn may_be(&self, truth: bool) -> bool {
        self.lists_scalar(&Datum::Bool(truth))
    }

    /// Whether a scalar is in it by name, and not only as one of a range.
    pub fn lists_scalar(&self, scalar: &Constant) -> bool {
        self.scalars.contains(scalar)
    }

    pub fn is_whole(&self) -> bool {
        self.as_numbers().is_none_or(|numbers| numbers.is_whole)
    }

    /// No number in it is above this.
    pub fn highest(&self) -> Option<f64> {
        self.as_numbers().map(|numbers| numbers.high)
    }

    /// Whether [`listed`](Self::listed) has an answer.
    pub fn is_listable(&self, most: usize) -> bool {
        !self.has_any_text && self.numbers.is_none_or(|all| all.listed(most).is_some())
    }

    /// Every scalar, if at most `most` of them are not listed already.
    pub fn listed(&self, most: usize) -> Option<BTreeSet<Constant>> {
        if self.has_any_text {
            return None;
        }
        let mut listed = BTreeSet::clone(&self.scalars);
        if let Some(numbers) = self.numbers {
            listed.extend(numbers.listed(most)?.map(Datum::Number));
        }
        Some(listed)
    }

    /// The interval that its scalars lie in, as far as they are numbers.
    pub fn as_numbers(&self) -> Option<Interval> {
        let numbers = self.scalars.iter().filter_map(Datum::as_number);
        let intervals = numbers.map(|number| Interval::of(&number));
        intervals.chain(self.numbers).reduce(Interval::hull)
    }

    /// Those of its values that are lists.
    fn lists(&self) -> Bounds {
        if !self.may_be_list() {
            return Bounds::default();
        }
        let mut lists = self.clone();
        lists.depths &= !SCALAR;
        lists
    }

    /// The entries of its lists.
    pub fn entries(&self) -> Bounds {
        let mut entries = self.lists();
        entries.depths >>= 1;
        if !entries.may_be_list() {
            entries.lengths = None;
        }
        entries
    }

    /// Lists of its values, with these lengths.
    fn in_lists(mut self, lengths: Option<Interval>) -> Bounds {
        self.depths = (self.depths | SCALAR) << 1;
        self.lengths = hull(self.lengths, lengths.map(|found| found.max(ZERO).rounded()));
        self
    }

    /// What these lists become when an entry, so many places deep, is replaced.
    pub fn with_entry(self, entry: &Bounds, places: usize) -> Bounds {
        let nested = (0..places).fold(entry.clone(), |entry, _| entry.in_lists(None));
        self.union(&nested)
    }

    pub fn of_experiment(operation: RandomOperation, operands: &[Bounds]) -> Bounds {
        let first = &operands[0];
        match operation {
            RandomOperation::WeightedPick => union(operands.iter().step_by(2)),
            RandomOperation::Call(RandomFunction::Chance) => Bounds::of_truths(),
            RandomOperation::Dice(form) => Bounds::of_dice(form, operands),
            RandomOperation::Call(RandomFunction::Dice) => {
                unreachable!("`dice` compiles to a loop")
            }
            RandomOperation::Call(RandomFunction::Roll) if first.may_be_text() => {
                Bounds::of_numbers(Some(Interval::ANY))
            }
            RandomOperation::Call(RandomFunction::Roll) => {
                Bounds::of_numbers(apply(Some(ONE), Operator::Range, first.as_numbers()))
            }
            RandomOperation::Call(RandomFunction::Pick) => first.entries(),
            RandomOperation::Call(RandomFunction::Shuffle) => first.lists(),
            RandomOperation::Call(RandomFunction::Sample) => {
                first.entries().in_lists(operands[1].as_numbers())
            }
        }
    }

    /// A total lies between none of its dice and all of them, unless every die is kept.
    fn of_dice(form: DiceForm, operands: &[Bounds]) -> Bounds {
        let (count, faces) = (operands[0].as_numbers(), &operands[1]);
        let face = match faces.may_be_list() {
            _ if form.counted.is_some() => Some(ZERO.hull(ONE)),
            true => hull(
                faces.as_numbers(),
                (faces.depths & SCALAR != 0).then_some(ONE),
            ),
            false => hull(faces.as_numbers(), Some(ONE)),
        };
        let endless = form.explosion.map(|_| Interval::wholes(1.0, f64::INFINITY));
        let dice = hull(hull(count, endless), form.selection.map(|_| ZERO));
        Bounds::of_numbers(apply(dice, Operator::Multiply, face))
    }

    fn may_be_text(&self) -> bool {
        self.has_any_text || self.scalars.iter().any(|it| matches!(it, Datum::Text(_)))
    }

    pub fn of_operation(operation: Operation, operands: &[Bounds], texts: &Texts) -> Bounds {
        if let Some(results) = Bounds::by_trying(operation, operands, texts) {
            return results;
        }

        let first = &operands[0];
        match operation {
            Operation::Copy => first.clone(),
            Operation::Binary(operator) => Bounds::of_operator(first, operator, &operands[1]),
            Operation::Call(function) => Bounds::of_call(function, operands),
            Operation::Compare(Comparison::Greater) if first.is_above(&operands[1]) => {
                Bounds::of([&Datum::Bool(true)])
            }
            Operation::Compare(_) | Operation::Not | Operation::InRange => Bounds::of_truths(),
            Operation::Negate => Bounds::of_numbers(first.as_numbers().map(Interval::negated)),
            Operation::List => {
                let length = operands.len() as f64;
                union(operands).in_lists(Some(Interval::wholes(length, length)))
            }
            Operation::Index if operands[1].may_be_list() => {
                let several = first.entries().in_lists(up_to(operands[1].lengths));
                several.union(&first.entries())
            }
            Operation::Index => first.entries(),
            Operation::Slice => {
                let places = range_lengths(&operands[1], &operands[2]);
                let longest = first.lengths.zip(places).map(|(all, some)| all.min(some));
                first.entries().in_lists(up_to(longest))
            }
            Operation::Join => Bounds::any_text(),
            Operation::TurnsOfRepeat | Operation::CountOfDice => {
                Bounds::of_numbers(first.as_numbers())
            }
            Operation::MissingReturn => Bounds::default(),
            Operation::TurnsOfFor => Bounds::of_numbers(first.lengths),
        }
    }

    /// The results of an operation on every combination of a few scalars.
    fn by_trying(operation: Operation, operands: &[Bounds], texts: &Texts) -> Option<Bounds> {
        if let Operation::Copy | Operation::Binary(Operator::Range) = operation {
            return None;
        }

        let mut combinations = vec![Vec::new()];
        for operand in operands {
            if operand.may_be_list() || operand.scalars.len() > MOST_COMBINATIONS {
                return None;
            }
            let scalars = operand.listed(MOST_COMBINATIONS)?;
            if combinations.len() * scalars.len() * operands.len() > 2 * MOST_COMBINATIONS {
                return None;
            }
            let longer = combinations.iter().flat_map(|start| {
                let ends = scalars.iter().map(std::slice::from_ref);
                ends.map(move |end| [start, end].concat())
            });
            combinations = longer.collect();
        }

        // A combination that fails has no result.
        let apply = |all: &Vec<Constant>| operation.apply(all, texts, &Unwatched);
        let results: Vec<Constant> = combinations.iter().flat_map(apply).collect();
        Some(Bounds::of(&results))
    }

    fn of_operator(left: &Bounds, operator: Operator, right: &Bounds) -> Bounds {
        let numbers = apply(left.as_numbers(), operator, right.as_numbers());
        if operator == Operator::Range {
            return Bounds::of_numbers(numbers).in_lists(range_lengths(left, right));
        }

        let repeated = |list: &Bounds, times: &Bounds| match list.lengths {
            Some(lengths) => {
                let lengths = apply(Some(lengths), operator, times.as_numbers());
                list.entries().in_lists(lengths)
            }
            None => Bounds::default(),
        };
        let lists = match operator {
            Operator::Add if left.may_be_list() && right.may_be_list() => {
                let entries = left.entries().union(&right.entries());
                entries.in_lists(apply(left.lengths, operator, right.lengths))
            }
            Operator::Multiply => repeated(left, right).union(&repeated(right, left)),
            _ => Bounds::default(),
        };

        if left.depths & right.depths & SCALAR == 0 {
            return lists;
        }
        lists.union(&Bounds::of_numbers(numbers))
    }

    fn of_call(function: PureFunction, operands: &[Bounds]) -> Bounds {
        use PureFunction::*;

        let first = &operands[0];
        let each = operands.iter().filter_map(Bounds::as_numbers);
        let counts = Interval::wholes(0.0, f64::INFINITY);
        let numbers = match (function, operands.len()) {
            (Min | Max, 1) => return first.entries().union(&Bounds::truths_as_numbers(first)),
            (Sort, _) => return first.lists(),
            (Top | Bottom, _) => return first.entries().in_lists(up_to(first.lengths)),
            (Subsets, _) => {
                return first
                    .entries()
                    .in_lists(up_to(first.lengths))
                    .in_lists(Some(counts));
            }
            (Even | Odd | Prime, _) => return Bounds::of_truths(),
            (If, _) => return union(&operands[1..]),
            (Without, _) => {
                let shorter = apply(first.lengths, Operator::Subtract, Some(ONE));
                return first.entries().in_lists(hull(first.lengths, shorter));
            }
            (Percent, _) => return Bounds::any_text(),
            (Min, _) => each.reduce(Interval::min),
            (Max, _) => each.reduce(Interval::max),
            (Abs, _) => first.as_numbers().map(Interval::abs),
            (Floor | Ceil | Round, 1) => first.as_numbers().map(Interval::rounded),
            (Len, _) if first.depths & SCALAR == 0 => first.lengths,
            (Count | Find, _) => up_to(first.lengths),
            (Sum, _) => {
                let entries = first.as_numbers().or(Some(ZERO));
                apply(entries, Operator::Multiply, first.lengths)
            }
            (Len | Choose | Factorial, _) => Some(counts),
            (Floor | Ceil | Round | Sqrt | Ln | Exp, _) => Some(Interval::ANY),
        };
        Bounds::of_numbers(numbers)
    }

    /// The numbers 0 and 1, if it may hold a truth.
    fn truths_as_numbers(&self) -> Bounds {
        let has_truths = self.may_be(true) || self.may_be(false);
        Bounds::of_numbers(has_truths.then_some(ZERO.hull(ONE)))
    }

    fn any_text() -> Bounds {
        Bounds {
            has_any_text: true,
            ..Bounds::of_numbers(None)
        }
    }

    /// Whether its numbers are all above the other's. Only whole ones are free of rounding.
    fn is_above(&self, other: &Bounds) -> bool {
        let both = self.as_numbers().zip(other.as_numbers());
        both.is_some_and(|(own, other)| own.is_whole && other.is_whole && own.low > other.high)
    }
}

fn union<'a>(all: impl IntoIterator<Item = &'a Bounds>) -> Bounds {
    all.into_iter().fold(Bounds::default(), Bounds::union)
}

fn hull(one: Option<Interval>, other: Option<Interval>) -> Option<Interval> {
    one.into_iter().chain(other).reduce(Interval::hull)
}

fn widened(now: Option<Interval>, earlier: Option<Interval>) -> Option<Interval> {
    now.map(|now| now.widened_from(earlier.unwrap_or(now)))
}

fn apply(left: Option<Interval>, operator: Operator, right: Option<Interval>) -> Option<Interval> {
    Some(left?.apply(operator, right?))
}

/// The counts from zero to the highest of these.
fn up_to(counts: Option<Interval>) -> Option<Interval> {
    counts.map(|counts| counts.hull(ZERO))
}

/// How many numbers `first..last` may have.
fn range_lengths(first: &Bounds, last: &Bounds) -> Option<Interval> {
    let difference = apply(last.as_numbers(), Operator::Subtract, first.as_numbers());
    apply(difference, Operator::Add, Some(ONE))
}
