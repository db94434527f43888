//! Tests and chances whose result is settled before any game, in a way that cannot have been meant.

use itertools::Itertools;

use super::bounds::Bounds;
use super::data_flow::Liveness;
use super::propagation::operand_bounds;
use crate::arithmetic::{
    Comparison, Datum, Lexicon, Operation, PureFunction, RandomFunction, RandomOperation, Real,
};
use crate::base::error::Result;
use crate::base::source::Place;
use crate::base::text;
use crate::base::work::Work;
use crate::randomizer::program::{Address, Constant, Instruction, Operand, Program};

/// The most numbers that are listed as what a value can be.
const MOST_NUMBERS: usize = 1_000_000;

pub struct Futility {
    pub place: Place,
    pub kind: FutilityKind,
}

pub enum FutilityKind {
    /// A value is compared with a name, and can only be one of `possible`.
    Name { name: String, possible: Vec<String> },
    /// The argument of `chance` is a variable, which is never less than this number above 1.
    Chance(Real),
}

/// An operand, with bounds on it.
#[derive(Clone, Copy)]
struct Side<'a> {
    operand: &'a Operand,
    bounds: &'a Bounds,
}

impl Program {
    /// Its futile instructions, in order.
    pub fn futilities(&self, work: &Work) -> Result<Vec<Futility>> {
        let has_tests = self.written_texts > 0 && self.instructions.iter().any(is_test);
        if !has_tests && !self.instructions.iter().any(is_variable_chance) {
            return Ok(Vec::new());
        }
        let bounds = operand_bounds(self, &Liveness::of(self, work)?, work)?;

        let mut futilities = Vec::new();
        for (address, instruction) in self.instructions.iter().enumerate() {
            let operands = instruction.operands().iter().zip(&bounds[address]);
            let sides = operands.map(|(operand, bounds)| Side { operand, bounds });
            let kind = match sides.collect_vec()[..] {
                [chance] if is_variable_chance(instruction) => overfull(chance.bounds),
                [left, right] if is_test(instruction) => self
                    .absent_name(address, right, left)
                    .or_else(|| self.absent_name(address, left, right)),
                _ => None,
            };

            let place = self.place(self.spans[address]);
            futilities.extend(kind.map(|kind| Futility { place, kind }));
        }
        Ok(futilities)
    }

    /// A name in `sought`, which is fixed, that `value` can never be or hold.
    ///
    /// A value that is fixed too is a setting, which its user may change.
    fn absent_name(&self, address: Address, sought: Side, value: Side) -> Option<FutilityKind> {
        let names = sought.bounds.listed(0)?;
        let is_fixed = match sought.operand {
            Operand::Constant(_) => true,
            Operand::Slot(_) => names.len() == 1 && !value.bounds.may_be_list(),
        };
        let is_text = |it: &&Constant| matches!(it, Datum::Text(_));
        let is_absent = |it: &&Constant| !value.bounds.lists_scalar(it) && !self.has_no_weight(it);
        let absent = names.iter().filter(is_text).filter(is_absent).collect_vec();
        if !is_fixed || absent.is_empty() || matches!(value.operand, Operand::Constant(_)) {
            return None;
        }

        let possible = value.bounds.listed(MOST_NUMBERS)?;
        if possible.len() < 2 {
            return None;
        }
        let possible = possible.iter().map(|it| self.spelling(it)).collect_vec();

        // A list from elsewhere, or a function, may be meant for other items as well.
        let place = self.place(self.spans[address]);
        let written = place.source.written(place.span);
        let is_own = self.calls_around(address).next().is_none();
        let is_mistaken = |name: &String| {
            let is_meant_here = absent.len() == names.len() || written.contains(name);
            (is_own && is_meant_here)
                || text::nearest(name, possible.iter().map(String::as_str)).is_some()
        };
        let name = absent
            .iter()
            .map(|it| self.spelling(it))
            .find(is_mistaken)?;
        Some(FutilityKind::Name { name, possible })
    }

    /// Whether it is an item of weight 0, as it may be at one end of a search.
    fn has_no_weight(&self, name: &Constant) -> bool {
        self.drawn.iter().any(|drawn| {
            let item = drawn.randomizer.names().find(&self.spelling(name));
            item.is_some_and(|item| {
                drawn.values[item.index()] == *name && !drawn.randomizer.rule.can_deal(item)
            })
        })
    }

    fn spelling(&self, scalar: &Constant) -> String {
        match scalar {
            Datum::Text(text) => self.texts.spelling(text).to_owned(),
            other => other.brief(&*self.texts),
        }
    }
}

/// Whether it looks for one operand in the other, or compares the two as equals.
fn is_test(instruction: &Instruction) -> bool {
    use Comparison::{Equal, In, Unequal};
    use PureFunction::{Count, Find};

    matches!(
        instruction,
        Instruction::Compute {
            operation: Operation::Compare(Equal | Unequal | In) | Operation::Call(Count | Find),
            ..
        }
    )
}

fn is_variable_chance(instruction: &Instruction) -> bool {
    let chance = RandomOperation::Call(RandomFunction::Chance);
    matches!(instruction, Instruction::Random { operation, .. } if *operation == chance)
        && matches!(instruction.operands(), [Operand::Slot(_)])
}

fn overfull(chance: &Bounds) -> Option<FutilityKind> {
    let least = chance
        .listed(0)?
        .iter()
        .filter_map(Datum::as_number)
        .min_by(Real::compare)?;
    least
        .compare(&Real::ONE)
        .is_gt()
        .then_some(FutilityKind::Chance(least))
}
