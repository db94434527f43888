//! What exact arithmetic may spend.
//!
//! Work is counted in bits handled, not in time or machine words, so that a question gets the same
//! method on every machine.

use super::scalar::Scalar;
use crate::base::error::Result;
use crate::base::work::too_much_work;

/// The work that one answer may take: about a second.
const FULL: u64 = 70_000_000 * BITS_PER_UNIT;
const BITS_PER_UNIT: u64 = 640;
/// What an operation costs however small its numbers are, on whole numbers and on fractions.
const WHOLE_OVERHEAD: u64 = 40 * 64;
const FRACTION_OVERHEAD: u64 = 80 * 64;
/// The cost of operations to come is judged by about this many of the latest.
const RECENT: u64 = 64;

/// Counts the work of exact arithmetic.
///
/// A solver is run in floats first, on an [estimate](Self::estimate), which learns how many
/// operations there are. The exact run then stops as soon as the rest of them, at the present size
/// of its numbers, would cost too much.
#[derive(Clone, Debug, Default)]
pub struct Budget {
    limit: u64,
    spent: u64,
    is_estimate: bool,
    /// The operations on fractions so far, and those that the estimate saw in all.
    operations: u64,
    foreseen: u64,
    /// A moving average of what one of them costs.
    recent_cost: u64,
}

impl Budget {
    /// The budget of one exact answer.
    pub fn exact() -> Budget {
        Budget::part(1)
    }

    /// 1/n of the budget, for optional exact work.
    pub fn part(n: u64) -> Budget {
        Budget {
            limit: FULL / n,
            ..Budget::default()
        }
    }

    /// A budget for a run in floats. It never runs out, but notes what an exact run would spend.
    pub fn estimate() -> Budget {
        Budget {
            is_estimate: true,
            ..Budget::exact()
        }
    }

    /// The budget for the exact run, unless this estimate shows that it would run out.
    pub fn for_exact_run(&self) -> Option<Budget> {
        (!self.is_spent()).then(|| Budget {
            foreseen: self.operations,
            ..Budget::exact()
        })
    }

    /// What has been paid for, in the units of [`Work`](crate::base::work::Work).
    pub fn work_done(&self) -> usize {
        (self.spent.min(self.limit) / BITS_PER_UNIT) as usize
    }

    pub fn is_spent(&self) -> bool {
        self.spent > self.limit
    }

    /// Notes a step that only floats can take.
    pub fn rule_out_exactness(&mut self) -> Result<()> {
        self.spend(u64::MAX)
    }

    /// Pays for multiplying whole numbers of `bits` by ones of `factor_bits`, and adding them up.
    pub fn pay_for_wholes(&mut self, operations: u64, bits: u64, factor_bits: u64) -> Result<()> {
        let cost = bits.saturating_mul(factor_bits.div_ceil(64).max(1));
        self.spend(operations.saturating_mul(cost.saturating_add(WHOLE_OVERHEAD)))
    }

    /// Pays for bringing fractions to lowest terms, whose two parts take `bits` together.
    pub fn pay_for_reducing(&mut self, fractions: u64, bits: u64) -> Result<()> {
        self.spend(fractions.saturating_mul(reduction_cost(bits)))
    }

    /// Pays for operations on fractions the size of `operand`.
    pub fn pay_for_fractions(&mut self, operations: usize, operand: &impl Scalar) -> Result<()> {
        let operations = operations as u64;
        let cost = reduction_cost(operand.bits());
        self.operations += operations;
        self.spend(operations.saturating_mul(cost))?;

        let weight = operations.min(RECENT);
        self.recent_cost = self.recent_cost / RECENT * (RECENT - weight) + cost / RECENT * weight;
        let to_come = self.foreseen.saturating_sub(self.operations);
        self.check(to_come.saturating_mul(self.recent_cost))
    }

    fn spend(&mut self, cost: u64) -> Result<()> {
        self.spent = self.spent.saturating_add(cost);
        self.check(0)
    }

    fn check(&self, cost_to_come: u64) -> Result<()> {
        if self.is_estimate || self.spent.saturating_add(cost_to_come) <= self.limit {
            Ok(())
        } else {
            Err(too_much_work())
        }
    }
}

/// A greatest common divisor takes time that grows as the square of the size.
fn reduction_cost(bits: u64) -> u64 {
    bits.saturating_mul(16 + bits / 256)
        .saturating_add(FRACTION_OVERHEAD)
}
