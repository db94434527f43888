//! A value that the machine tracks, stored no more finely than the question needs.

use std::cmp::Ordering;

use dashu_base::Gcd;
use dashu_int::IBig;
use dashu_ratio::RBig;

use super::matcher::Notes;
use super::tracker::{MISSING, TrackedDraw, Tracker};
use crate::arithmetic::Comparison;
use crate::base::error::Result;

#[derive(Debug)]
pub struct Register {
    pub tracker: Tracker,
    pub granularity: Granularity,
}

/// The contents of a register in one game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RegisterState {
    /// The true value, or one that the question will never be able to tell from it.
    pub value: i128,
    pub notes: Notes,
    /// Whether no later draw can matter to it.
    pub is_final: bool,
}

impl RegisterState {
    pub fn open(value: i128) -> RegisterState {
        RegisterState {
            value,
            notes: Notes::new(),
            is_final: false,
        }
    }
}

impl Register {
    /// Takes in a draw, and forgets whatever has ceased to matter.
    pub fn read(&self, state: &mut RegisterState, draw: TrackedDraw) -> Result<()> {
        if state.is_final {
            return Ok(());
        }
        state.value = self.tracker.read(state.value, &mut state.notes, draw)?;

        let (least, most) = self.range(state, draw.number, u64::MAX);
        let next_change = self.granularity.next_change(least);
        if next_change.is_none_or(|change| change > most) {
            state.value = self.granularity.representative(least);
            state.notes = Notes::new();
            state.is_final = true;
        } else if self.tracker.is_record() {
            state.value = self.granularity.representative(state.value);
        }

        if let Some(period) = self.granularity.period() {
            state.value = state.value.rem_euclid(period);
        }
        Ok(())
    }

    /// Bounds on what the value may yet be, after `draws` draws with at most `left` to come.
    pub fn range(&self, state: &RegisterState, draws: u64, left: u64) -> (i128, i128) {
        if state.is_final {
            return (state.value, state.value);
        }
        self.tracker.range(state.value, &state.notes, draws, left)
    }

    /// Whether it can hold only so many different things, however long a game goes on.
    pub fn is_finite(&self) -> bool {
        let has_ceiling = self.granularity.ceiling().is_some();
        match &self.tracker {
            Tracker::Linear(linear) => {
                (has_ceiling && linear.least_step == 0) || self.granularity.period().is_some()
            }
            Tracker::When(_) | Tracker::Streak(_) | Tracker::Alike(_) => has_ceiling,
            Tracker::Hold(_)
            | Tracker::Placeable(_)
            | Tracker::Same(_)
            | Tracker::Distinct(_)
            | Tracker::Highest(..)
            | Tracker::Spells(_) => true,
        }
    }
}

/// It starts by telling no values apart, and grows finer with each use of the register.
#[derive(Clone, Debug)]
pub struct Granularity {
    /// Each value below this is told from every other.
    exact_below: i128,
    /// In order. Each is told from the value before it.
    cuts: Vec<i128>,
    /// Values are told apart by their remainders on division by this, unless it is 1.
    modulus: u64,
}

impl Granularity {
    pub fn coarsest() -> Granularity {
        Granularity {
            exact_below: i128::MIN,
            cuts: Vec::new(),
            modulus: 1,
        }
    }

    pub fn keep_all(&mut self) {
        self.exact_below = i128::MAX;
    }

    pub fn keep_below(&mut self, limit: i128) {
        self.exact_below = self.exact_below.max(limit);
        self.cut_at(&[limit]);
    }

    pub fn cut_at(&mut self, cuts: &[i128]) {
        self.cuts.extend(cuts);
        self.cuts.sort_unstable();
        self.cuts.dedup();
    }

    pub fn keep_remainders(&mut self, modulus: u64) {
        match (self.modulus / self.modulus.gcd(modulus)).checked_mul(modulus) {
            Some(multiple) => self.modulus = multiple,
            None => self.keep_all(),
        }
    }

    /// The modulus, if remainders are all that matters.
    pub fn period(&self) -> Option<i128> {
        let has_other_uses = self.exact_below > i128::MIN || !self.cuts.is_empty();
        (self.modulus > 1 && !has_other_uses).then_some(self.modulus.into())
    }

    /// The value from which on all are alike, if there is one.
    pub fn ceiling(&self) -> Option<i128> {
        let has_one = self.exact_below < i128::MAX && self.modulus == 1;
        has_one.then(|| self.cuts.last().copied().unwrap_or(i128::MIN))
    }

    /// The least value above `value` that is told from it, if there is one.
    pub fn next_change(&self, value: i128) -> Option<i128> {
        if self.is_exact_at(value) {
            return value.checked_add(1);
        }
        self.cuts.get(self.cuts_up_to(value)).copied()
    }

    /// One value that stands for all those that are not told from this one.
    pub fn representative(&self, value: i128) -> i128 {
        if self.is_exact_at(value) {
            return value;
        }
        match self.cuts_up_to(value) {
            0 => self.cuts.first().map_or(0, |first| first - 1),
            passed => self.cuts[passed - 1],
        }
    }

    fn is_exact_at(&self, value: i128) -> bool {
        value < self.exact_below || self.exact_below == i128::MAX || self.modulus > 1
    }

    fn cuts_up_to(&self, value: i128) -> usize {
        self.cuts.partition_point(|&cut| cut <= value)
    }
}

/// `scale * register + offset`, where the scale is not zero.
#[derive(Debug)]
pub struct ScaledRegister {
    pub register: usize,
    pub scale: RBig,
    pub offset: RBig,
}

impl ScaledRegister {
    /// Whether it is greater or less for a greater register.
    pub fn direction(&self) -> Ordering {
        self.scale.cmp(&RBig::ZERO)
    }

    /// The value of the register at which this is `number`.
    pub fn value_for(&self, number: &RBig) -> RBig {
        (number - &self.offset) / &self.scale
    }

    /// The values of the register at which its comparison with zero turns true, false, true and so
    /// on. It is false for [`MISSING`].
    pub fn bounds(&self, comparison: Comparison) -> Vec<i128> {
        let root = self.value_for(&RBig::ZERO);
        let above = self.direction();
        let regions = [
            (MISSING + 1, above.reverse()),
            (clamped(root.ceil()), Ordering::Equal),
            (clamped(root.floor()) + 1, above),
        ];

        let mut bounds = Vec::new();
        for (start, order) in regions {
            let is_empty = order.is_eq() && !root.is_int();
            let holds_before = bounds.len() % 2 == 1;
            if !is_empty && comparison.accepts(order) != holds_before {
                bounds.push(start);
            }
        }
        bounds
    }
}

/// The nearest number that is well clear of the two with meanings of their own.
pub fn clamped(number: IBig) -> i128 {
    const LIMIT: i128 = i128::MAX / 2;
    let beyond = if number < IBig::ZERO { -LIMIT } else { LIMIT };
    i128::try_from(number).map_or(beyond, |number| number.clamp(-LIMIT, LIMIT))
}
