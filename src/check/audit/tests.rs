//! The statements of what an audit could have missed, against simulation: a source with just that
//! bias must fail about 9 audits in 10, and one with a third of it must mostly pass.

use std::sync::Arc;

use super::{Auditor, BlindSpot, Examination, audit_counts};
use crate::base::names::Item;
use crate::base::random::Generator;
use crate::base::watch::Unwatched;
use crate::check::Sink;
use crate::check::legality::VerifyOptions;
use crate::check::testing::deal;
use crate::randomizer::{Picks, Pity, Rule, catalog};
use crate::weights::Weights;

const AUDITS: usize = 200;

fn examine(rule: &dyn Rule, pieces: &[Item]) -> Examination {
    let mut auditor = Auditor::new(rule, VerifyOptions::default(), &Unwatched).unwrap();
    auditor.take(pieces).unwrap();
    auditor.end_game(1).unwrap();
    auditor.finish().1.unwrap()
}

/// The share of audits that fail.
fn failure_rate(mut audit: impl FnMut(&mut Generator) -> Examination) -> f64 {
    let mut generator = Generator::new(5);
    let failures = (0..AUDITS).filter(|_| audit(&mut generator).failure().is_some());
    failures.count() as f64 / AUDITS as f64
}

/// `failure_rate_at` takes the share of the stated bias that the source has.
#[track_caller]
fn assert_is_the_edge(failure_rate_at: impl Fn(f64) -> f64) {
    let at_the_edge = failure_rate_at(1.0);
    let well_inside = failure_rate_at(1.0 / 3.0);

    assert!(at_the_edge >= 0.84, "only {at_the_edge} fail at the edge");
    assert!(well_inside <= 0.5, "{well_inside} fail well inside");
}

#[test]
fn counts_at_either_end_of_the_stated_rates_are_noticed() {
    let chance = 20.0 / 423.0;
    let chances = [chance, 1.0 - chance];

    for picks in [262, 3_000] {
        let Ok(BlindSpot::Rates(unnoticed)) = audit_counts(&[12, picks - 12], &chances).power
        else {
            panic!("counts have a range of rates");
        };

        for end in [unnoticed[0].rates.low, unnoticed[0].rates.high] {
            assert_is_the_edge(|share| {
                let rate = chance + share * (end - chance);
                failure_rate(|generator| {
                    let hits = (0..picks).filter(|_| generator.unit() < rate).count() as u64;
                    audit_counts(&[hits, picks - hits], &chances)
                })
            });
        }
    }
}

#[test]
fn the_stated_bias_in_the_odds_of_a_rare_item_is_noticed() {
    let gacha = |rare_weight: f64| {
        let pairs = [("rare", rare_weight as u64), ("common", 980_000)];
        let weights = Arc::new(Weights::from_pairs(pairs).unwrap());
        let pity = Pity {
            item: Item(0),
            misses: 60,
        };
        Picks::new(weights, Some(pity))
    };
    let fair = gacha(20_000.0);

    let pieces = deal(&fair, &mut Generator::new(1), 3_000);
    let Ok(BlindSpot::Odds { item, bias }) = examine(&fair, &pieces).power else {
        panic!("a pity timer has odds");
    };
    assert_eq!(item.first, Item(0));

    assert_is_the_edge(|share| {
        let biased = gacha(20_000.0 * (1.0 + share * bias));
        failure_rate(|generator| examine(&fair, &deal(&biased, generator, 3_000)))
    });
}

#[test]
fn the_stated_bias_in_a_place_of_a_bag_is_noticed() {
    let rule = &*catalog::find("7-bag").unwrap().rule;
    let pieces = deal(rule, &mut Generator::new(1), 7_000);
    let Ok(BlindSpot::Place { item, bias }) = examine(rule, &pieces).power else {
        panic!("a bag has places");
    };

    assert_is_the_edge(|share| {
        // To swap the item to the front of this share of the bags adds 6/7 of that to its 1/7.
        let swapped = share * bias / 6.0;
        failure_rate(|generator| {
            let mut pieces = deal(rule, generator, 7_000);
            for bag in pieces.chunks_mut(7) {
                let place = bag.iter().position(|&piece| piece == item.first).unwrap();
                if generator.unit() < swapped {
                    bag.swap(0, place);
                }
            }
            examine(rule, &pieces)
        })
    });
}
