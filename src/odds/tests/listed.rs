//! Random questions, against a listing of every sequence.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::naive::{self, holds, stopped_sequences};
use super::random::{QuestionMaker, rules};
use super::{PLAIN, REDUCED, WITHOUT_SHORT_CUTS, solver};
use crate::arithmetic::{Connective, Real};
use crate::base::names::Item;
use crate::base::number::Number;
use crate::base::work::Work;
use crate::odds::solve::WaitCount;
use crate::odds::{
    Distribution, Drawing, Maximum, Measure, Refusal, SequenceChance, ValueChance, ask,
};

fn sum<'a>(terms: impl Iterator<Item = &'a RBig>) -> RBig {
    terms.fold(RBig::ZERO, |sum, term| sum + term)
}

fn assert_has_chances(found: &Distribution, chances: &BTreeMap<RBig, RBig>, seed: u64) {
    let row = |(value, chance): (&RBig, &RBig)| ValueChance {
        value: Real::exact(value.clone()).unwrap(),
        chance: Number::Exact(chance.clone()),
        at_most: Number::Exact(sum(chances.range(..=value).map(|(_, chance)| chance))),
    };
    let rows: Vec<ValueChance> = chances.iter().map(row).collect();
    let moment = |power| {
        let terms = chances
            .iter()
            .map(|(value, chance)| value.pow(power) * chance);
        terms.fold(RBig::ZERO, |sum, term| sum + term)
    };
    let variance = moment(2) - moment(1).sqr();
    let median = rows.iter().find(|row| row.at_most.value() >= 0.5).unwrap();

    assert_eq!(found.rows, rows, "seed {seed}");
    assert_eq!(found.mean, Some(Number::Exact(moment(1))), "seed {seed}");
    assert_eq!(found.variance, Some(Number::Exact(variance)), "seed {seed}");
    assert_eq!(found.points[0].as_ref(), Some(&median.value), "seed {seed}");
    assert_eq!(found.min.as_ref(), Some(&rows[0].value), "seed {seed}");
    assert_eq!(
        found.max,
        Maximum::Is(rows[rows.len() - 1].value.clone()),
        "seed {seed}"
    );
}

#[test]
fn a_chance_is_that_of_the_sequences_for_which_it_holds() {
    let rules = rules();
    let mut uncertain = 0;
    for seed in 0..1500 {
        let mut maker = QuestionMaker::new(seed, &rules);
        let drawing = maker.drawing();
        let condition = maker.condition(2);

        let mut sequences = stopped_sequences(&drawing);
        let is_possible = !sequences.is_empty();
        sequences.retain(|drawn, _| holds(&condition, drawn, drawing.rule.names()));
        let truth = sum(sequences.values());
        uncertain += usize::from(!truth.is_int());

        for reductions in [REDUCED, WITHOUT_SHORT_CUTS, PLAIN] {
            match solver(reductions).chance(&drawing, &condition) {
                Err(Refusal::ImpossibleGiven) if !is_possible => {}
                Ok(Number::Exact(found)) if is_possible && found == truth => {}
                other => panic!("seed {seed}, {reductions:?}: {other:?}, not {truth}"),
            }
        }
    }
    assert!(uncertain > 300, "only {uncertain} questions were in doubt");
}

#[test]
fn a_distribution_is_that_of_the_values_of_the_sequences() {
    let rules = rules();
    let mut spread = 0;
    for seed in 0..800 {
        let mut maker = QuestionMaker::new(seed, &rules);
        let drawing = maker.drawing();
        let quantity = maker.quantity(2);

        let mut chances = BTreeMap::<Option<RBig>, RBig>::new();
        for (drawn, chance) in stopped_sequences(&drawing) {
            let value = naive::value(&quantity, &drawn, drawing.rule.names());
            *chances.entry(value).or_default() += chance;
        }
        let valued = chances
            .into_iter()
            .map(|(value, chance)| Some((value?, chance)));
        let chances: Option<BTreeMap<RBig, RBig>> = valued.collect();

        for reductions in [REDUCED, WITHOUT_SHORT_CUTS, PLAIN] {
            let (found, chances) = match (
                solver(reductions).distribution(&drawing, &quantity),
                &chances,
            ) {
                (Err(Refusal::NoValue), None) => continue,
                (Err(Refusal::ImpossibleGiven), Some(chances)) if chances.is_empty() => continue,
                (Ok(found), Some(chances)) => (found, chances),
                (other, _) => panic!("seed {seed}: {:?}, not {chances:?}", other.err()),
            };
            assert_has_chances(&found, chances, seed);
            spread += usize::from(chances.len() > 1);
        }
    }
    assert!(
        spread > 1000,
        "only {spread} distributions had several values"
    );
}

#[test]
fn the_sequences_listed_are_those_for_which_it_holds() {
    let rules = rules();
    let mut listed = 0;
    for seed in 0..300 {
        let mut maker = QuestionMaker::new(seed, &rules);
        let drawing = Drawing {
            until: None,
            ..maker.drawing()
        };
        let condition = maker.condition(1);

        let all = stopped_sequences(&drawing).into_iter();
        let holding = all.filter(|(drawn, _)| holds(&condition, drawn, drawing.rule.names()));
        let entry = |(sequence, chance): (Vec<Item>, RBig)| SequenceChance {
            sequence,
            chance: Number::Exact(chance),
        };
        let truth: Vec<SequenceChance> = holding.map(entry).collect();

        assert_eq!(
            ask::sequences(&drawing, &condition, &Work::unwatched()).unwrap(),
            truth,
            "seed {seed}"
        );
        listed += truth.len();
    }
    assert!(listed > 1000);
}

/// The wait is made to end by the fifth draw, so that all its sequences can be listed.
#[test]
fn a_wait_is_the_length_of_the_sequences() {
    let rules = rules();
    for seed in 0..400 {
        let mut maker = QuestionMaker::new(seed, &rules);
        let start = maker.drawing().start;
        let until =
            Connective::Or.join(vec![maker.condition(1), super::at_least(Measure::Draws, 5)]);
        let drawing = Drawing {
            start,
            given: (seed % 3 == 0).then(|| maker.condition(0)),
            ..super::until(maker.drawing().rule, until)
        };

        let mut chances = BTreeMap::<RBig, RBig>::new();
        for (drawn, chance) in stopped_sequences(&drawing) {
            *chances.entry(drawn.len().into()).or_default() += chance;
        }
        let found = match solver(REDUCED).wait(&drawing, WaitCount::Steps) {
            Err(Refusal::ImpossibleGiven) if chances.is_empty() => continue,
            found => found.unwrap_or_else(|refusal| panic!("seed {seed}: {refusal:?}")),
        };

        assert_has_chances(&found, &chances, seed);
    }
}

#[test]
fn the_next_item_is_the_first_of_the_sequences() {
    for rule in rules() {
        let mut drawing = super::within(&*rule, 1);
        drawing.start.after = vec![Item(0)];
        let sequences = stopped_sequences(&drawing);

        let chance = |item| Number::Exact(sequences.get(&vec![item]).cloned().unwrap_or_default());
        let truth: Vec<Number> = rule.names().items().map(chance).collect();
        assert_eq!(
            ask::next_item(&*rule, &drawing.start, &Work::unwatched()).unwrap(),
            truth
        );
    }
}
