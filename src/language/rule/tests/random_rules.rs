//! Random small rules: the model against a listing of every path, and the players against both.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use dashu_ratio::RBig;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::sketch::{Luck, SMALL_BAG, Sketch};
use super::{Opening, compiled, modelled_openings};
use crate::bag::PoolBuilder;
use crate::base::number::ratio;
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::randomizer::program::WrittenRule;
use crate::randomizer::{Bags, Partition, Player, Randomizer, Rule, State};

const LENGTH: usize = 3;
const MOST_PATHS: usize = 3_000;

fn small_bag() -> Randomizer {
    let mut pool = PoolBuilder::default();
    for piece in SMALL_BAG {
        pool.add(&piece.to_string(), 1).unwrap();
    }
    let pool = pool.build().unwrap();
    Randomizer::new("small", "", Bags::plain(Arc::new(pool)))
}

fn sketches(seed: u64, count: usize) -> impl Iterator<Item = (Sketch, WrittenRule)> {
    let mut generator = Generator::new(seed);
    (0..count).map(move |_| {
        let sketch = Sketch::random(&mut generator);
        let rule = compiled(&sketch.to_string(), Some(&small_bag()));
        let rule = rule.unwrap_or_else(|error| panic!("{sketch}: {error}"));
        (sketch, rule)
    })
}

fn played(rule: &dyn Rule, mut player: Box<dyn Player>, length: usize) -> Opening {
    let mut next = || {
        let name = rule.names()[player.piece(&Work::unwatched()).unwrap()].to_owned();
        (name, player.is_between_rounds(&Work::unwatched()).unwrap())
    };
    (0..length).map(|_| next()).collect()
}

/// Luck that takes one path after another, like an odometer.
#[derive(Default)]
struct EveryPath {
    /// For each choice so far, the option taken and the number of options.
    choices: Vec<(usize, usize)>,
    made: usize,
    chance: RBig,
    bag: Vec<i64>,
}

impl Luck for EveryPath {
    fn below(&mut self, range: usize) -> usize {
        self.weighted(&vec![1; range])
    }

    fn weighted(&mut self, weights: &[i64]) -> usize {
        let possible: Vec<usize> = (0..weights.len()).filter(|&at| weights[at] > 0).collect();
        if self.made == self.choices.len() {
            self.choices.push((0, possible.len()));
        }
        let place = possible[self.choices[self.made].0];
        self.made += 1;
        self.chance *= ratio(weights[place] as u64, weights.iter().sum::<i64>() as u64);
        place
    }

    fn draw(&mut self) -> i64 {
        if self.bag.is_empty() {
            self.bag.extend(SMALL_BAG);
        }
        let place = self.below(self.bag.len());
        self.bag.remove(place)
    }
}

/// The chance of each opening, unless the paths are too many.
fn listed_openings(sketch: &Sketch) -> Option<BTreeMap<Opening, RBig>> {
    let mut openings = BTreeMap::<Opening, RBig>::new();
    let mut choices = Vec::new();
    for _ in 0..MOST_PATHS {
        let mut path = EveryPath {
            choices,
            chance: RBig::ONE,
            ..EveryPath::default()
        };
        let opening = sketch.opening(LENGTH, &mut path);
        *openings.entry(opening).or_default() += path.chance;

        choices = path.choices;
        while choices.pop_if(|(taken, of)| *taken + 1 == *of).is_some() {}
        match choices.last_mut() {
            Some((taken, _)) => *taken += 1,
            None => return Some(openings),
        }
    }
    None
}

/// Luck from a seed, as `docs/seeds.md` has it.
struct Seeded {
    generator: Generator,
    bag: Option<Box<dyn Player>>,
}

impl Luck for Seeded {
    fn below(&mut self, range: usize) -> usize {
        self.generator.index(range)
    }

    fn weighted(&mut self, weights: &[i64]) -> usize {
        let total = weights.iter().sum::<i64>() as u128;
        let point = ((u128::from(self.generator.word()) * total) >> 64) as i64;
        let is_past = |&place: &usize| weights[..=place].iter().sum::<i64>() > point;
        (0..weights.len()).find(is_past).unwrap()
    }

    fn draw(&mut self) -> i64 {
        let piece = self
            .bag
            .as_mut()
            .unwrap()
            .piece(&Work::unwatched())
            .unwrap();
        piece.0.into()
    }
}

#[test]
fn the_model_agrees_with_a_listing_of_every_path() {
    let mut compared = 0;
    for (sketch, rule) in sketches(1, 200) {
        if let Some(listed) = listed_openings(&sketch) {
            assert!(modelled_openings(&rule, LENGTH) == listed, "{sketch}");
            compared += 1;
        }
    }
    assert!(compared > 120, "{compared}");
}

#[test]
fn both_players_deal_what_the_evaluator_does() {
    for (seed, (sketch, rule)) in (0..).zip(sketches(2, 200)) {
        let mut generator = Generator::new(seed);
        let draws = sketch.to_string().contains("draw(");
        let bag = draws.then(|| small_bag().rule.play(generator.fork()));
        let expected = sketch.opening(100, &mut Seeded { generator, bag });

        let generator = Generator::new(seed);
        for player in [rule.play(generator.clone()), rule.interpret(generator)] {
            assert_eq!(played(&rule, player, 100), expected, "{sketch}");
        }
    }
}

#[test]
fn the_player_follows_the_model() {
    const GAMES: usize = 2_000;

    let mut generator = Generator::new(3);
    let mut statistic = 0.0;
    let mut freedom = 0.0;
    for (sketch, rule) in sketches(3, 40) {
        let expected = modelled_openings(&rule, 2);
        let mut counts = BTreeMap::<Opening, f64>::new();
        for _ in 0..GAMES {
            let opening = played(&rule, rule.play(generator.fork()), 2);
            assert!(expected.contains_key(&opening), "{sketch}: {opening:?}");
            *counts.entry(opening).or_default() += 1.0;
        }

        for (opening, chance) in &expected {
            let due = chance.to_f64().value() * GAMES as f64;
            statistic += (counts.get(opening).unwrap_or(&0.0) - due).powi(2) / due;
        }
        freedom += expected.len() as f64 - 1.0;
    }

    let tail = ChiSquared::new(freedom).unwrap().sf(statistic);
    assert!(freedom > 100.0 && tail > 1e-3, "{freedom}, {tail}");
}

#[test]
fn the_items_are_those_that_the_model_can_deal() {
    for (sketch, rule) in sketches(4, 200) {
        let partition = Partition::each(rule.names().count());
        let model = rule.model(partition.clone()).unwrap();

        let mut dealt = BTreeSet::new();
        let mut seen = BTreeSet::new();
        let mut pending = vec![State::new()];
        while let Some(state) = pending.pop() {
            for transition in model.transitions(&state, &Work::unwatched()).unwrap() {
                dealt.insert(transition.class);
                if seen.insert(transition.next.clone()) {
                    pending.push(transition.next);
                }
            }
        }

        let possible = rule.names().items().filter(|&item| rule.can_deal(item));
        assert!(
            possible.map(|item| partition.class(item)).eq(dealt),
            "{sketch}"
        );
    }
}
