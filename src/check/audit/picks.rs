//! Tests of independent picks: their counts, and whether the order in which they came is random.

use std::collections::BTreeMap;

use super::findings::{
    Band, BlindSpot, Diagnosis, Examination, FairnessTest, Finding, LEVEL, UnnoticedRates,
    Untestable, bonferroni,
};
use super::waits::{self, WaitQuantiles};
use super::{Examiner, periods};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::check::statistics::{BinomialCount, ChiSquared, CrossTable, Frequency};
use crate::odds::chain::Chain;
use crate::randomizer::{Rule, Shape};
use crate::weights::Weights;

/// For the test of pairs, items fall into this many bands by their place among the running sums.
const BANDS: usize = 16;
/// Waits are tested for an item that is at most this likely. The pairs serve for the others.
const RARE: f64 = 0.2;

pub struct PickExaminer {
    chances: Vec<f64>,
    by_item: Vec<PickCount>,
    /// The first pick of a pair against the second. Pairs do not overlap.
    pairs: CrossTable,
    /// The band of a first pick that waits for its second.
    unpaired: Option<usize>,
}

struct PickCount {
    /// How often an item came first in a pair, and how often second.
    counts: [u64; 2],
    band: usize,
}

impl PickCount {
    /// Counts a pick in this place of a pair, and gives its band.
    #[inline]
    fn count(&mut self, place: usize) -> usize {
        self.counts[place] += 1;
        self.band
    }
}

impl PickExaminer {
    pub fn new(weights: &Weights) -> PickExaminer {
        let chances: Vec<f64> = weights.float_chances().collect();

        let mut by_item = Vec::with_capacity(chances.len());
        let mut running_sum = 0.0;
        for chance in &chances {
            running_sum += chance;
            let middle = running_sum - chance / 2.0;
            let band = ((middle * BANDS as f64) as usize).min(BANDS - 1);
            by_item.push(PickCount {
                counts: [0; 2],
                band,
            });
        }

        PickExaminer {
            chances,
            by_item,
            pairs: CrossTable::new(BANDS, BANDS),
            unpaired: None,
        }
    }

    fn counts(&self) -> Vec<u64> {
        let total = |item: &PickCount| item.counts.iter().sum();
        self.by_item.iter().map(total).collect()
    }

    fn test_pairs(&self) -> Option<Finding> {
        let p = self.pairs.independence(LEAST_MEAN)?.test.p();
        let diagnosis = Diagnosis::DependentPicks;
        Some(Finding::new(FairnessTest::Pairs, p, diagnosis))
    }

    fn test_waits(&self, opening: &[Item]) -> Option<Finding> {
        let mut generator = Generator::new(FIXED_SEED);
        let rarest_tested = 1.0 / opening.len() as f64;

        // For each item, the index at which its present wait began.
        let mut records = BTreeMap::<Item, (usize, WaitQuantiles)>::new();
        for (index, &piece) in opening.iter().enumerate() {
            let chance = self.chances[piece.index()];
            if (rarest_tested..=RARE).contains(&chance) {
                let (began, quantiles) = records.entry(piece).or_default();
                let survival = libm::exp((index - *began) as f64 * libm::log1p(-chance));
                quantiles.count(survival, generator.unit() * chance);
                *began = index + 1;
            }
        }

        let records = records.iter();
        waits::test(records.map(|(&item, (_, quantiles))| (Band::only(item), quantiles)))
    }

    /// Why passing would say too little, if it would.
    fn shortfall(&self) -> Option<Untestable> {
        // With this many, the items short of the commonest fill one group, and the rest another.
        let commonest = self.chances.iter().copied().fold(0.0, f64::max);
        let needed = (LEAST_MEAN / (1.0 - commonest).min(0.25)).ceil() as u64;
        let had = self.counts().iter().sum();

        if needed > limits::COUNT {
            Some(Untestable::NearlyOneItem)
        } else if had < needed {
            Some(Untestable::Picks { had, needed })
        } else {
            None
        }
    }
}

impl Examiner for PickExaminer {
    fn begin(&mut self, _: Option<u64>) {
        self.unpaired = None;
    }

    fn take(&mut self, mut pieces: &[Item]) -> Result<()> {
        let by_item = &mut self.by_item[..];
        if let Some(row) = self.unpaired {
            let Some(second) = pieces.split_off_first() else {
                return Ok(());
            };
            self.pairs.count(row, by_item[second.index()].count(1));
        }

        let (pairs, rest) = pieces.as_chunks();
        for [first, second] in pairs {
            let row = by_item[first.index()].count(0);
            self.pairs.count(row, by_item[second.index()].count(1));
        }
        self.unpaired = rest.first().map(|it| by_item[it.index()].count(0));
        Ok(())
    }

    fn examine(&self, opening: &[Item]) -> Examination {
        let mut examination = audit_counts(&self.counts(), &self.chances);
        if !matches!(examination.power, Err(Untestable::OneItem))
            && let Some(shortfall) = self.shortfall()
        {
            examination.power = Err(shortfall);
        }

        let chance_at = |index: usize| self.chances[opening[index].index()];
        let cycles = periods::test_cycle(opening, |from| {
            let indices = from..opening.len();
            indices.map(|index| libm::log(chance_at(index))).sum()
        });
        examination.findings.insert(0, cycles);
        examination.findings.extend(self.test_pairs());
        examination.findings.extend(self.test_waits(opening));

        if let Some(beat) = periods::test_beat(opening, self.chances.len(), chance_at) {
            examination.add_decisive(beat);
        }
        examination
    }
}

/// The least mean of a count in Pearson's test.
pub const LEAST_MEAN: f64 = 30.0;

/// Each item's chance, if the rule gives it the same one at every draw whatever has come before.
pub fn independent_chances(rule: &dyn Rule, watch: &dyn Watch) -> Result<Option<Vec<f64>>> {
    const MOST_STATES: usize = 1_000;

    if let Shape::Independent(weights) = rule.shape() {
        return Ok(Some(weights.float_chances().collect()));
    }

    let mut chain = Chain::of_items(rule, &Work::new(watch))?;
    let mut common: Option<Vec<f64>> = None;

    for number in 0..MOST_STATES {
        let Some(state) = chain.state(number) else {
            return Ok(common);
        };

        let mut chances = vec![0.0; rule.names().count()];
        for edge in &chain.row(state)?.edges {
            chances[edge.class.index()] += edge.chance;
        }

        let common = common.get_or_insert_with(|| chances.clone());
        let differ = |(a, b): (&f64, &f64)| (a - b).abs() > 1e-12 * a;
        if common.iter().zip(&chances).any(differ) {
            break;
        }
    }
    Ok(None)
}

/// Tests how often each item came against its chance. It is valid for any number of picks.
pub fn audit_counts(counts: &[u64], chances: &[f64]) -> Examination {
    let picks = counts.iter().sum();
    let items: Vec<ItemCount> = (0..counts.len())
        .filter(|&index| chances[index] > 0.0 || counts[index] > 0)
        .map(|index| ItemCount {
            item: Item::at(index),
            chance: chances[index],
            count: BinomialCount {
                hits: counts[index],
                trials: picks,
            },
        })
        .collect();
    if items.len() < 2 {
        return Examination {
            findings: Vec::new(),
            power: Err(Untestable::OneItem),
            places: None,
        };
    }

    let by_chance = |a: &&ItemCount, b: &&ItemCount| a.chance.total_cmp(&b.chance);
    let rarest = items.iter().min_by(by_chance).unwrap_or(&items[0]);
    let commonest = items.iter().max_by(by_chance).unwrap_or(&items[0]);

    // Of two items, each one's count says all about the other's.
    let compared = match items.len() {
        2 => std::slice::from_ref(rarest),
        _ => &items,
    };
    let comparisons = 2 * compared.len();
    let diagnosis = diagnose(&items, compared);

    let mut findings = Vec::new();
    if let Some(test) = pearson_test(&items) {
        findings.push(Finding::new(FairnessTest::Counts, test.p(), diagnosis));
    }
    let tails = compared.iter().map(|item| item.count.tail(item.chance));
    let p = bonferroni(tails.fold(1.0, f64::min), comparisons);
    findings.push(Finding::new(FairnessTest::FurthestCount, p, diagnosis));

    let level = LEVEL / comparisons as f64;
    let mut unnoticed = vec![rarest.unnoticed_rates(level)];
    if compared.len() > 1 && commonest.chance > rarest.chance {
        unnoticed.push(commonest.unnoticed_rates(level));
    }
    // The least likely counts are those in which the rarest item came every time.
    let needed = (libm::log(level) / libm::log(rarest.chance)) as u64 + 1;
    Examination {
        findings,
        power: if picks < needed {
            Err(Untestable::Counted { had: picks, needed })
        } else {
            Ok(BlindSpot::Rates(unnoticed))
        },
        places: None,
    }
}

struct ItemCount {
    item: Item,
    chance: f64,
    count: BinomialCount,
}

impl ItemCount {
    fn frequency(&self) -> Frequency {
        self.count.frequency(self.chance)
    }

    fn deviance(&self) -> f64 {
        if self.chance > 0.0 {
            self.count.deviance(self.chance)
        } else {
            f64::INFINITY
        }
    }

    fn unnoticed_rates(&self, level: f64) -> UnnoticedRates {
        UnnoticedRates {
            item: self.item,
            chance: self.chance,
            rates: BinomialCount::unnoticed_rates(self.count.trials, self.chance, level),
        }
    }
}

/// Pearson's test, with the rarest items put together until each group's mean is large enough.
fn pearson_test(items: &[ItemCount]) -> Option<ChiSquared> {
    let mut frequencies: Vec<Frequency> = items.iter().map(ItemCount::frequency).collect();
    frequencies.sort_by(|a, b| a.expected.total_cmp(&b.expected));

    let mut groups = Vec::new();
    let mut group = Frequency::default();
    for frequency in frequencies {
        group += frequency;
        if group.expected >= LEAST_MEAN {
            groups.push(std::mem::take(&mut group));
        }
    }
    *groups.last_mut()? += group;

    (groups.len() >= 2).then(|| ChiSquared::goodness_of_fit(&groups))
}

/// What stands out most among `suspects`, which are some of `items`.
fn diagnose(items: &[ItemCount], suspects: &[ItemCount]) -> Diagnosis {
    let by_deviance = |a: &&ItemCount, b: &&ItemCount| a.deviance().total_cmp(&b.deviance());
    let worst = suspects.iter().max_by(by_deviance).unwrap_or(&items[0]);
    if worst.chance == 0.0 {
        return Diagnosis::Impossible {
            item: worst.item,
            count: worst.count.hits,
        };
    }

    let first = &items[0];
    let last = &items[items.len() - 1];
    let excess = |item: &ItemCount| item.frequency().observed - item.frequency().expected;
    // With two items, any shortfall of the last would look like this.
    if items.len() > 2 && worst.item == last.item && excess(last) < 0.0 && excess(first) > 0.0 {
        return Diagnosis::OffByOne {
            first: first.item,
            last: last.item,
            last_frequency: last.frequency(),
        };
    }

    Diagnosis::Uneven {
        item: Band::only(worst.item),
        frequency: worst.frequency(),
    }
}
