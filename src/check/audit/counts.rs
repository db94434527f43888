//! Tests of how often each item came in independent picks: all together, and the one furthest off.

use super::findings::{
    Band, BlindSpot, Diagnosis, Examination, FairnessTest, Finding, LEVEL, UnnoticedRates,
    Untestable,
};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::check::statistics::{BinomialCount, ChiSquared, Frequency};
use crate::odds::chain::Chain;
use crate::randomizer::{Rule, Shape};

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
        findings.push(Finding {
            test: FairnessTest::Counts,
            p: test.p(),
            diagnosis,
        });
    }
    let tails = compared.iter().map(|item| item.count.tail(item.chance));
    findings.push(Finding::most_extreme(
        FairnessTest::FurthestCount,
        tails.fold(1.0, f64::min),
        comparisons,
        diagnosis,
    ));

    let level = LEVEL / comparisons as f64;
    let mut unnoticed = vec![rarest.unnoticed_rates(level)];
    if compared.len() > 1 && commonest.chance > rarest.chance {
        unnoticed.push(commonest.unnoticed_rates(level));
    }
    Examination {
        findings,
        power: Ok(BlindSpot::Rates(unnoticed)),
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
    // With two items, any lack of the last would look like this.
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
