//! Models against enumeration by hand, and dealers against their models.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::*;
use crate::bag::tests::pool;
use crate::base::names::Item;
use crate::base::number::ratio;
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::weights::tests::weights;

/// One of every kind of rule that users can define, on pools small enough to enumerate.
pub fn small_rules() -> Vec<Randomizer> {
    let bags = |copies: &[u64], extras| Bags::new(&pool(copies), 1, extras).unwrap();
    let seamless = |copies: &[u64], extras| bags(copies, extras).without_repeats().unwrap();
    let pity = |table, misses| {
        Picks::new(
            Arc::new(weights(table)),
            Some(Pity {
                item: Item(1),
                misses,
            }),
        )
    };
    vec![
        Randomizer::new("plain", "", bags(&[1, 1, 1], 0)),
        Randomizer::new("copies", "", bags(&[2, 0, 1, 1], 0)),
        Randomizer::new("extras", "", bags(&[1, 2, 1], 1)),
        Randomizer::new("seam", "", seamless(&[1, 1, 2], 0)),
        Randomizer::new("pair", "", seamless(&[1, 1], 0)),
        Randomizer::new("seam and extras", "", seamless(&[1, 1], 2)),
        Randomizer::new(
            "history",
            "",
            History::new(Arc::new(pool(&[1, 1, 1, 2])), 2, 3),
        ),
        Randomizer::new("picks", "", Picks::new(Arc::new(weights("3 0 1 1")), None)),
        Randomizer::new("pity", "", pity("3 1 2", 2)),
        Randomizer::new("pity alone", "", pity("3 0 2", 3)),
    ]
}

/// Those and every built-in rule that has a model.
pub fn modelled_rules() -> Vec<Randomizer> {
    let built_in = catalog::tetromino_randomizers()
        .iter()
        .filter(|randomizer| &*randomizer.name != "tgm3");
    small_rules().into_iter().chain(built_in.cloned()).collect()
}

/// The chance of each way in which a game can start, by following every path through the model.
pub fn openings(
    rule: &dyn Rule,
    partition: &Partition,
    length: usize,
) -> BTreeMap<Vec<Class>, RBig> {
    let model = rule.model(partition.clone()).unwrap();
    let mut paths = BTreeMap::from([((Vec::new(), State::new()), RBig::ONE)]);
    for _ in 0..length {
        for ((seen, state), chance) in std::mem::take(&mut paths) {
            let transitions = model.transitions(&state, &Work::unwatched()).unwrap();
            let total: UBig = transitions.iter().map(|found| &found.weight).sum();
            for transition in transitions {
                let longer = [&seen[..], &[transition.class]].concat();
                *paths.entry((longer, transition.next)).or_default() +=
                    &chance * ratio(transition.weight, total.clone());
            }
        }
    }

    let mut openings = BTreeMap::<_, RBig>::new();
    for ((seen, _), chance) in paths {
        *openings.entry(seen).or_default() += chance;
    }
    openings
}

/// As many pieces as keep the openings to a few thousand.
pub fn short_length(rule: &dyn Rule) -> usize {
    if rule.names().count() == 7 { 3 } else { 6 }
}

#[test]
fn a_shrunken_model_agrees_with_the_plain_one() {
    for Randomizer { name, rule, .. } in modelled_rules() {
        let items = rule.names().count();
        let length = short_length(&*rule) + 1;
        let plain = openings(&*rule, &Partition::each(items), length);

        for partition in [
            Partition::by(items, |item| item.0 == 1),
            Partition::by(items, |item| item.0 % 2),
            rule.symmetry(),
        ] {
            let mut merged = BTreeMap::<Vec<Class>, RBig>::new();
            for (seen, chance) in &plain {
                let classes = seen.iter().map(|class| partition.class(Item(class.0)));
                *merged.entry(classes.collect()).or_default() += chance;
            }
            assert!(openings(&*rule, &partition, length) == merged, "{name}");
        }
    }
}

#[test]
fn items_of_a_kind_can_swap_names() {
    let mut swaps = 0;
    for Randomizer { name, rule, .. } in modelled_rules() {
        let each = Partition::each(rule.names().count());
        let plain = openings(&*rule, &each, short_length(&*rule));

        let kinds = rule.symmetry().members();
        for pair in kinds.iter().flat_map(|kind| kind.windows(2)) {
            let swap = |class: &Class| match pair.iter().position(|item| item.0 == class.0) {
                Some(place) => Class(pair[1 - place].0),
                None => *class,
            };
            for (seen, chance) in &plain {
                let swapped: Vec<Class> = seen.iter().map(swap).collect();
                assert!(plain[&swapped] == *chance, "{name}");
            }
            swaps += 1;
        }
    }
    assert!(swaps > 20);
}

/// The chance that so many games would stray this far from the model's openings.
fn fit(rule: &dyn Rule, partition: &Partition, length: usize, generator: &mut Generator) -> f64 {
    const GAMES: usize = 20_000;

    let expected = openings(rule, partition, length);
    let mut counts: BTreeMap<_, f64> = expected.keys().map(|seen| (seen.clone(), 0.0)).collect();
    for _ in 0..GAMES {
        let pieces = rule
            .play(generator.fork())
            .pieces(length, &Work::unwatched());
        let classes = pieces.unwrap().into_iter().map(|it| partition.class(it));
        let count = counts.get_mut(&classes.collect::<Vec<_>>());
        *count.expect("the model allows what is dealt") += 1.0;
    }

    let mut terms = Vec::new();
    for (seen, chance) in &expected {
        let due = chance.to_f64().value() * GAMES as f64;
        if due >= 10.0 {
            terms.push((counts[seen] - due).powi(2) / due);
        }
    }
    let distribution = ChiSquared::new(terms.len() as f64).unwrap();
    distribution.sf(terms.iter().sum())
}

#[test]
fn each_player_follows_its_model() {
    let mut generator = Generator::new(11);
    for Randomizer { name, rule, .. } in modelled_rules() {
        let items = rule.names().count();
        // Every item for a few pieces, then one item for long enough to cross a seam.
        for (partition, length) in [
            (Partition::each(items), short_length(&*rule)),
            (Partition::by(items, |item| item.0 == 0), 12),
        ] {
            let tail = fit(&*rule, &partition, length, &mut generator);
            assert!(tail > 1e-4, "{name}: p = {tail}");
        }
    }
}

#[test]
fn each_player_and_its_model_agree_on_where_rounds_end() {
    for Randomizer { name, rule, .. } in modelled_rules() {
        let all_alike = Partition::by(rule.names().count(), |_| ());
        let model = rule.model(all_alike.clone()).unwrap();
        let mut player = rule.play(Generator::new(1));

        let mut state = State::new();
        for dealt in 0..50 {
            let is_between = player.is_between_rounds(&Work::unwatched()).unwrap();
            assert_eq!(
                model.is_between_rounds(&state),
                is_between,
                "{name}: {dealt}"
            );

            player.piece(&Work::unwatched()).unwrap();
            let transitions = model.transitions(&state, &Work::unwatched());
            state = transitions.unwrap().remove(0).next;
        }
    }
}

/// Two bags of `AB` plus an extra, with no repeat at the seam, listed filling by filling and order
/// by order.
#[test]
fn extras_and_the_seam_agree_with_listing_every_shuffle() {
    const ORDERS: [[usize; 3]; 6] = [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ];
    let orders = |extra: u32| ORDERS.map(|order| order.map(|at| Class([0, 1, extra][at])));

    let mut listed = BTreeMap::<Vec<Class>, RBig>::new();
    for first in [0, 1].into_iter().flat_map(orders) {
        for extra in [0, 1] {
            let mut allowed = orders(extra).to_vec();
            allowed.retain(|second| second[0] != first[2]);
            for second in &allowed {
                let chance = listed.entry([first, *second].concat()).or_default();
                *chance += ratio(1u8, 24 * allowed.len());
            }
        }
    }

    let bags = Bags::new(&pool(&[1, 1]), 1, 1).unwrap();
    let bags = bags.without_repeats().unwrap();
    assert_eq!(openings(&bags, &Partition::each(2), 6), listed);
}
