//! Multinomial and hypergeometric sums, for a question to which the order of draws is nothing.
//!
//! The draws may then be read item by item: all those of the first item, then of the second. The
//! state is only the machine's memory and the number of draws so far, with nothing of the bag.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use dashu_base::BitTest;
use dashu_int::UBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::error::Result;
use crate::markov::Budget;
use crate::odds::machine::{GameEnd, MachineMemory, Problem};
use crate::odds::occupancy::{Cohort, Occupancy};
use crate::odds::solve::{EndMasses, GameEnds};
use crate::randomizer::{Class, Tally};

/// With so few cohorts of independent picks, the chain is the smaller.
const FEW_COHORTS: usize = 3;
/// The room that the ways may take at one time, in bits: 128 MiB.
const MOST_BITS_HELD: u64 = 1 << 30;
const BITS_OF_AN_ENTRY: u64 = 2_000;
/// The work of updating one entry.
const ENTRY_WORK: usize = 16;

/// How far some games have got.
#[derive(Clone, PartialEq, Eq, Hash)]
enum GameProgress {
    Open(MachineMemory),
    Settled(GameEnd),
}

/// For each progress, the ways to have come to it with each number of draws.
type Ways = IndexMap<GameProgress, BTreeMap<u64, UBig>, FxBuildHasher>;

/// How the games end, if this way applies and is affordable.
pub fn ends(problem: &Problem) -> Result<Option<Box<dyn GameEnds>>> {
    let (drawing, machine) = (problem.drawing, &problem.machine);
    let Some(draws) = drawing.most_draws() else {
        return Ok(None);
    };
    if !machine.ignores_order() || !Occupancy::can_model(drawing) {
        return Ok(None);
    }

    let tally = match &machine.tally {
        Some((tally, _)) => tally.clone(),
        None => Tally::blank(machine.partition.clone()),
    };
    let occupancy = &Occupancy::new(drawing.rule, tally);
    let counted = occupancy.cohorts.iter().filter(|cohort| cohort.is_counted);
    let applies = match occupancy.bag_size {
        Some(size) => draws <= size,
        None => counted.count() > FEW_COHORTS,
    };
    if !applies {
        return Ok(None);
    }

    let counting = Counting {
        problem,
        occupancy,
        draws,
    };
    Ok(counting.ends()?.map(|ends| Box::new(ends) as _))
}

struct Counting<'a> {
    problem: &'a Problem<'a>,
    occupancy: &'a Occupancy,
    draws: u64,
}

impl Counting<'_> {
    fn ends(&self) -> Result<Option<EndMasses<UBig>>> {
        let mut cohorts: Vec<&Cohort> = self.occupancy.cohorts.iter().collect();
        cohorts.sort_by_key(|cohort| &cohort.weight);
        let items = cohorts
            .into_iter()
            .flat_map(|it| repeat_n(it, it.items as usize));
        let items: Vec<&Cohort> = items.collect();

        let blank = GameProgress::Open(self.problem.machine.blank());
        let mut ways = Ways::from_iter([(blank, BTreeMap::from([(0, UBig::ONE)]))]);
        let most_draws = items.iter().map(|item| self.most_draws(item));
        let mut room: u128 = most_draws.map(u128::from).sum();
        let mut budget = Budget::part(2);
        for (done, item) in items.iter().enumerate() {
            if !self.can_afford(&ways, item, items.len() - done, &mut budget) {
                return Ok(None);
            }
            room -= u128::from(self.most_draws(item));
            let fewest = u128::from(self.draws).saturating_sub(room) as u64;
            ways = self.with_item(ways, item, fewest)?;
        }

        let mut masses = Vec::new();
        for (progress, by_draws) in ways {
            let end = match progress {
                GameProgress::Open(memory) => self.problem.machine.judge(&memory)?,
                GameProgress::Settled(end) => end,
            };
            masses.push((end, by_draws.into_values().sum()));
        }
        Ok(Some(EndMasses {
            masses,
            left_out: None,
        }))
    }

    /// The most draws that can be of one item.
    fn most_draws(&self, item: &Cohort) -> u64 {
        match (self.occupancy.bag_size, u64::try_from(&item.weight)) {
            (Some(_), Ok(copies)) => copies.min(self.draws),
            _ => self.draws,
        }
    }

    /// Pays for the next item, if all that are left could be paid for at the same price.
    fn can_afford(&self, ways: &Ways, item: &Cohort, left: usize, budget: &mut Budget) -> bool {
        let entries = || ways.values().flatten();
        let counts = |drawn: u64| 1 + self.most_draws(item).min(self.draws - drawn);
        let operations = entries().fold(0u64, |sum, (&drawn, _)| sum.saturating_add(counts(drawn)));
        let lengths = entries().map(|(_, ways)| ways.bit_len() as u64);
        let longest = lengths.max().unwrap_or(0);
        let factor_bits = item.weight.bit_len() as u64;
        let bits = longest.saturating_add(self.most_draws(item).saturating_mul(factor_bits) / 2);

        let made = match left {
            1 => entries().count() as u64,
            _ => operations.min(ways.len() as u64 * counts(0).saturating_mul(self.draws + 1)),
        };
        let for_the_rest = operations.saturating_mul(3 * left as u64);
        let pay = |budget: &mut Budget, count| budget.pay_for_wholes(count, bits, factor_bits);
        made.saturating_mul(bits + BITS_OF_AN_ENTRY) <= MOST_BITS_HELD
            && pay(&mut budget.clone(), for_the_rest).is_ok()
            && pay(budget, 3 * operations).is_ok()
    }

    /// The ways once any number of draws of one more item are read, to make at least `fewest`.
    fn with_item(&self, before: Ways, item: &Cohort, fewest: u64) -> Result<Ways> {
        let mut after = Ways::default();
        for (mut progress, by_draws) in before {
            // The draws before this item, and the ways with `count` of it as well.
            let mut running: Vec<(u64, UBig)> = by_draws.into_iter().collect();
            for count in 0..=self.most_draws(item) {
                running.retain(|(drawn, _)| drawn + count <= self.draws);
                if running.is_empty() {
                    break;
                }
                if count > 0 {
                    self.problem.work.spend(ENTRY_WORK * running.len())?;
                    let class = self.occupancy.tally.encode(item.class, count as u32 - 1)?;
                    self.read(&mut progress, class)?;
                    for (drawn, ways) in &mut running {
                        *ways *= self.choices(item, *drawn, count);
                        *ways /= count;
                    }
                }

                let enough = running.partition_point(|(drawn, _)| drawn + count < fewest);
                if enough < running.len() {
                    let sums = after.entry(progress.clone()).or_default();
                    for (drawn, ways) in &running[enough..] {
                        *sums.entry(drawn + count).or_default() += ways;
                    }
                }
            }
        }
        Ok(after)
    }

    /// What the ways are multiplied by, before division by `count`, for an item's `count`th draw.
    /// A bag chooses that many of the item's copies. Picks choose that many places among the draws.
    fn choices(&self, item: &Cohort, drawn: u64, count: u64) -> UBig {
        match self.occupancy.bag_size {
            Some(_) => &item.weight - (count - 1),
            None => &item.weight * (drawn + count),
        }
    }

    fn read(&self, progress: &mut GameProgress, class: Class) -> Result<()> {
        if let GameProgress::Open(memory) = progress {
            self.problem.machine.read(memory, class)?;
            if let Some(end) = self.problem.machine.settled(memory, u64::MAX) {
                *progress = GameProgress::Settled(end);
            }
        }
        Ok(())
    }
}
