//! The totals of seeded random terms, against following every roll, and against the dealer.

use std::collections::BTreeMap;

use super::{Tail, Total, roll, totals};
use crate::arithmetic::dice::Dice;
use crate::base::random::Generator;
use crate::base::work::{Work, unless_too_large};
use crate::markov::Scalar;

/// A term in plain numbers, which shares no code with [`Dice`].
struct Term {
    count: usize,
    faces: Vec<i64>,
    reroll_once: Option<i64>,
    reroll: Option<i64>,
    /// `!` or `!!`, and the faces.
    explosion: Option<(&'static str, Vec<i64>)>,
    selection: Option<(&'static str, usize)>,
    counted_from: Option<i64>,
}

impl Term {
    fn random(generator: &mut Generator) -> Term {
        let faces =
            [vec![1, 2, 3, 4], vec![-1, 0, 0, 2], vec![1, 2, 2, 3, 5]][generator.index(3)].clone();
        let highest = faces[faces.len() - 1];
        let exploding =
            [vec![highest], vec![highest], vec![3, highest], vec![2]][generator.index(4)].clone();
        let explosion = (["!", "!!"][generator.index(2)], exploding);
        let selection = (
            ["kh", "kl", "dh", "dl"][generator.index(4)],
            generator.index(4),
        );
        let (once, least) = (generator.index(3) as i64, generator.index(7) as i64);
        // Listing the rolls of three dice that often explode would take long.
        let often = faces
            .iter()
            .filter(|face| explosion.1.contains(face))
            .count()
            > 1;
        let count = generator.index(4).min(if often { 2 } else { 3 });

        let mut sometimes = |one_in| generator.index(one_in) == 0;
        Term {
            count,
            reroll_once: sometimes(3).then_some(once),
            reroll: sometimes(4).then_some(faces[0]),
            explosion: sometimes(2).then_some(explosion),
            selection: sometimes(2).then_some(selection),
            counted_from: sometimes(4).then_some(least),
            faces,
        }
    }

    fn notation(&self) -> String {
        let modifiers = [
            self.counted_from.map(|least| format!("cs>={least}")),
            self.selection.map(|(kind, count)| format!("{kind}{count}")),
            self.reroll.map(|face| format!("rr{face}")),
            self.explosion
                .as_ref()
                .map(|(kind, faces)| format!("{kind}{faces:?}")),
            self.reroll_once.map(|most| format!("ro<={most}")),
        ];
        let modifiers: String = modifiers.into_iter().flatten().collect();
        format!("{}d{:?}{modifiers}", self.count, self.faces)
    }

    /// The chance of each total, from one roll at a time until what is left cannot matter.
    fn chances(&self) -> BTreeMap<i64, f64> {
        let mut totals = BTreeMap::new();
        // The dice still to roll, the finished ones, what a compound die has so far, and whether
        // this is a reroll.
        let mut games = BTreeMap::from([((self.count, Vec::new(), 0, false), 1.0)]);
        while !games.is_empty() {
            for ((left, pool, carried, is_reroll), chance) in std::mem::take(&mut games) {
                if left == 0 {
                    *totals.entry(self.total(&pool)).or_default() += chance;
                    continue;
                }
                for &face in self.faces.iter().filter(|_| chance > 1e-12) {
                    let with = |value| {
                        let mut pool = [&pool[..], &[value]].concat();
                        pool.sort_unstable();
                        pool
                    };
                    let rerolls = self.reroll == Some(face)
                        || (!is_reroll && self.reroll_once.is_some_and(|most| face <= most));
                    let next = match &self.explosion {
                        _ if rerolls => (left, pool.clone(), carried, true),
                        Some(("!", faces)) if faces.contains(&face) => (left, with(face), 0, false),
                        Some((_, faces)) if faces.contains(&face) => {
                            (left, pool.clone(), carried + face, false)
                        }
                        _ => (left - 1, with(carried + face), 0, false),
                    };
                    *games.entry(next).or_default() += chance / self.faces.len() as f64;
                }
            }
        }
        totals
    }

    fn total(&self, sorted: &[i64]) -> i64 {
        let dice = sorted.iter().copied();
        let kept: Vec<i64> = match self.selection {
            Some(("kh", count)) => dice.rev().take(count).collect(),
            Some(("kl", count)) => dice.take(count).collect(),
            Some(("dh", count)) => dice.rev().skip(count).collect(),
            Some((_, count)) => dice.skip(count).collect(),
            None => dice.collect(),
        };
        match self.counted_from {
            Some(least) => kept.iter().filter(|&&die| die >= least).count() as i64,
            None => kept.iter().sum(),
        }
    }
}

fn each_term(count: usize, mut check: impl FnMut(&Term, &Dice)) {
    let mut generator = Generator::new(22);
    for _ in 0..count {
        let term = Term::random(&mut generator);
        check(&term, &Dice::parse(&term.notation()).unwrap());
    }
}

fn chance_of(totals: &[Total], value: i64) -> f64 {
    let equal = totals.iter().filter(|it| it.value.to_i64() == Some(value));
    equal.map(|it| it.chance.float()).sum()
}

#[test]
fn what_is_claimed_of_a_cut_explosion_is_true_of_the_whole() {
    let mut exact_means = 0;
    each_term(150, |term, dice| {
        let Some(totals) = unless_too_large(totals(dice, 3, &Work::unwatched())).unwrap() else {
            return;
        };
        let expected = term.chances();
        let unknown = totals.iter().filter(|it| it.tail == Tail::Unknown);
        let unlisted = (1.0 - expected.values().sum::<f64>()).abs();
        let slack = 1e-10 + unlisted + unknown.map(|it| it.chance.float()).sum::<f64>();

        let bounds = totals
            .iter()
            .filter(|it| matches!(it.tail, Tail::AtLeast(_)));
        let least_bound = bounds.filter_map(|it| it.value.to_i64()).min();
        for (&value, chance) in expected.range(..least_bound.unwrap_or(i64::MAX)) {
            assert!(
                (chance_of(&totals, value) - chance).abs() < slack,
                "{dice} = {value}"
            );
        }

        let part_of_mean = |total: &Total| {
            let excess = match &total.tail {
                Tail::Exact => 0.0,
                Tail::AtLeast(excess) => excess.as_ref()?.to_f64(),
                Tail::Unknown => return None,
            };
            Some((total.value.to_f64() + excess) * total.chance.float())
        };
        if let Some(mean) = totals.iter().map(part_of_mean).sum::<Option<f64>>() {
            let parts = expected
                .iter()
                .map(|(&value, chance)| value as f64 * chance);
            assert!(
                (mean - parts.sum::<f64>()).abs() < 1e-9 + 1e3 * unlisted,
                "the mean of {dice}"
            );
            exact_means += usize::from(least_bound.is_some());
        }
    });
    assert!(exact_means > 10, "{exact_means}");
}

#[test]
fn the_dealer_rolls_each_total_as_often_as_it_should() {
    const ROLLS: usize = 600;
    let mut generator = Generator::new(1);
    each_term(60, |term, dice| {
        let mut counts = BTreeMap::<i64, f64>::new();
        for _ in 0..ROLLS {
            let total = roll(dice, &mut generator).unwrap().total;
            *counts.entry(total.to_i64().unwrap()).or_default() += 1.0;
        }

        let chances = term.chances();
        assert!(
            counts.keys().all(|total| chances.contains_key(total)),
            "{dice}"
        );
        for (total, chance) in chances {
            let expected = chance * ROLLS as f64;
            let gap = counts.get(&total).unwrap_or(&0.0) - expected;
            assert!(gap.abs() < 3.0 + 4.0 * expected.sqrt(), "{dice} = {total}");
        }
    });
}
