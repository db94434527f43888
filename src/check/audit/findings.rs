//! What an audit finds.

use std::f64::consts::SQRT_2;

use crate::base::names::Item;
use crate::base::number::boundary;
use crate::check::statistics::{Frequency, NINE_IN_TEN, RateRange};

/// A test fails below this p-value. No audit has more than seven, which keeps false alarms under
/// 1 in 1,000.
pub const LEVEL: f64 = 1e-4;
/// A fair source is called suspicious at most this often.
const SUSPICION: f64 = 0.01;

/// The results of a family's tests.
pub struct Examination {
    /// A failed test explains the failures after it.
    pub findings: Vec<Finding>,
    /// What the tests could have missed, or why their passing says nothing.
    pub power: Result<BlindSpot, Untestable>,
    /// For a small bag, how often each item came in each place.
    pub places: Option<Vec<Vec<Frequency>>>,
}

impl Examination {
    /// The failed test that best explains what is wrong.
    pub fn failure(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.has_failed())
    }

    /// The test that came nearest to failing, if none failed and that one came too near.
    pub fn suspicion(&self) -> Option<&Finding> {
        let worst = self.findings.iter().min_by(|a, b| a.p.total_cmp(&b.p))?;
        let is_low = bonferroni(worst.p, self.findings.len()) < SUSPICION;
        (is_low && !worst.has_failed()).then_some(worst)
    }

    /// Adds a test whose failure would explain those of all but the test for cycles.
    pub(super) fn add_decisive(&mut self, finding: Finding) {
        if finding.has_failed() {
            self.findings.insert(1, finding);
        } else {
            self.findings.push(finding);
        }
    }
}

/// One test's result.
pub struct Finding {
    pub test: FairnessTest,
    /// The chance that a fair source would look at least this uneven, or a bound on it.
    pub p: f64,
    /// What stood out.
    pub diagnosis: Diagnosis,
}

impl Finding {
    pub(super) fn new(test: FairnessTest, p: f64, diagnosis: Diagnosis) -> Finding {
        Finding { test, p, diagnosis }
    }

    pub fn has_failed(&self) -> bool {
        self.p < LEVEL
    }

    /// How many times as much data would make it fail 9 times in 10, if the bias is as it seems. A
    /// normal score grows at least as the root of the data.
    pub fn data_to_settle(&self) -> f64 {
        let score = |p: f64| boundary(0.0, 40.0, |score| libm::erfc(score / SQRT_2) / 2.0 <= p);
        ((score(LEVEL) + NINE_IN_TEN) / score(self.p)).powi(2)
    }
}

/// Bonferroni's bound on the p-value of the most extreme of several comparisons.
pub fn bonferroni(p: f64, comparisons: usize) -> f64 {
    (p * comparisons as f64).min(1.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FairnessTest {
    Cycles,
    ItemByPlace,
    PlaceByPreviousPlace,
    Neighbours,
    Counts,
    FurthestCount,
    Pairs,
    Recency,
    Waits,
    Beat,
}

/// An item or a place; or, where there are too many to count apart, it and those just after it.
#[derive(Clone, Copy, Debug)]
pub struct Band<T = Item> {
    pub first: T,
    pub is_wide: bool,
}

impl<T> Band<T> {
    pub fn only(first: T) -> Band<T> {
        Band {
            first,
            is_wide: false,
        }
    }
}

/// What a test saw, in as much detail as helps to find the bug. Places and draws count from 1.
#[derive(Clone, Copy, Debug)]
pub enum Diagnosis {
    /// The sequence starts over.
    Cycle { period: usize },
    /// It ends in a long run of one item.
    Run { item: Item, length: usize },
    /// An item has a count, but no chance.
    Impossible { item: Item, count: u64 },
    /// An item comes too often or too seldom.
    Uneven { item: Band, frequency: Frequency },
    /// The same, against the sum of the chances that a rule gave it, each after the pieces before.
    Unforeseen { item: Band, frequency: Frequency },
    /// The last item comes too seldom, and the first too often.
    OffByOne {
        first: Item,
        last: Item,
        last_frequency: Frequency,
    },
    /// One independent pick foretells the next.
    DependentPicks,
    /// A piece depends on the one before, and not as the model has it.
    UnforeseenPairs,
    /// Pieces favour places in a bag that is not plain.
    UnforeseenPlaces,
    /// The item that came `rank` different items ago comes too often or too seldom.
    Recency { rank: usize, frequency: Frequency },
    /// An item's waits are not the model's.
    Waits { item: Band, tend_shorter: bool },
    /// An item comes at draw `first`, and at every `period` draws from there.
    Beat {
        item: Item,
        first: usize,
        period: usize,
    },
    /// An item takes a place of its bag too often or too seldom.
    Place {
        item: Band,
        place: Band<u64>,
        frequency: Frequency,
        bug: ShuffleBug,
    },
    /// A piece goes from one place to another in the next bag too often or too seldom.
    Move {
        from: Band<u64>,
        to: Band<u64>,
        frequency: Frequency,
        bug: ShuffleBug,
    },
    /// Neighbours in a bag are alike too often or too seldom.
    Neighbours(Frequency),
}

/// The usual mistakes in a shuffle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShuffleBug {
    /// Sattolo's algorithm: no piece stays where it was.
    NeverWithItself,
    WrongBounds,
    RandomComparator,
    SwapWithAny,
}

/// The bias at which an audit of this much data fails 9 times in 10. A smaller one may pass.
pub enum BlindSpot {
    /// By what share too often the rarest item could take one place.
    Place { item: Band, bias: f64 },
    /// The true rates that the rarest item, and perhaps the commonest, could have.
    Rates(Vec<UnnoticedRates>),
    /// By what share the rarest item's odds could be too high at every draw. It may be infinite.
    Odds { item: Band, bias: f64 },
}

pub struct UnnoticedRates {
    pub item: Item,
    /// The rate that it should have.
    pub chance: f64,
    pub rates: RateRange,
}

/// Why fairness could not be tested.
#[derive(Clone, Copy, Debug)]
pub enum Untestable {
    /// Too few pieces were scored against the model.
    Pieces { had: u64, needed: u64 },
    /// There are too few independent picks.
    Picks { had: u64, needed: u64 },
    /// No counts with so small a sum could fail.
    Counted { had: u64, needed: u64 },
    /// So few pieces were left to chance that no bias could have shown.
    LittleChance,
    /// There are too few complete bags.
    WholeBags { had: u64, needed: u64 },
    /// Only one item can come.
    OneItem,
    /// One item is so likely that no recording is long enough.
    NearlyOneItem,
    /// Every piece was certain.
    NoChance,
}
