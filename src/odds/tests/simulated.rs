//! Simulations against exact answers.

use super::*;
use crate::base::random::Generator;
use crate::odds::solve::WaitCount;
use crate::odds::{Goal, ItemSet, Moment, Refusal, Step, ask, simulate};
use crate::randomizer::Randomizer;
use crate::randomizer::tests::small_rules;
use crate::weights::Weights;

fn observed(drawing: &Drawing, condition: &Formula) -> Number {
    let goal = Goal::Condition(condition);
    let observations = ask::observe(drawing, goal, 2_000, Generator::new(1), &work());
    observations.unwrap().chance().unwrap()
}

#[test]
fn games_played_from_any_start_agree_with_the_chance() {
    let condition = at_least(count(&[0]), 2);
    for Randomizer { name, rule, .. } in small_rules() {
        for (after, anywhere) in [(0, false), (1, false), (0, true), (1, true)] {
            let drawing = Drawing {
                start: Moment {
                    after: vec![Item(0); after],
                    anywhere,
                },
                ..within(&*rule, 4)
            };
            let truth = ask::chance(&drawing, &condition, &work()).unwrap();
            assert_close(&observed(&drawing, &condition), &truth, &name);
        }
    }
}

#[test]
fn games_played_in_rounds_agree_with_the_chance() {
    for Randomizer { name, rule, .. } in small_rules() {
        let mut drawing = within(&*rule, 2);
        drawing.unit = Step::Round;
        drawing.start.anywhere = true;
        drawing.given = Some(count(&[0]));

        let condition = count(&[0, 0]);
        let truth = ask::chance(&drawing, &condition, &work()).unwrap();
        assert_close(&observed(&drawing, &condition), &truth, &name);
    }
}

#[test]
fn simulated_droughts_and_repeats_agree_with_the_exact_ones() {
    for Randomizer { name, rule, .. } in small_rules().into_iter().step_by(4) {
        let solved = ask::drought(&*rule, Item(0), &work()).unwrap();
        let dealt = simulate::drought(&*rule, Item(0), &work()).unwrap();
        assert_close(&dealt.mean.unwrap(), &solved.mean.unwrap(), &name);
        assert_close(&dealt.variance.unwrap(), &solved.variance.unwrap(), &name);
        assert_close(&dealt.rows[0].chance, &solved.rows[0].chance, &name);

        let repeats = ask::repeat_chance(&*rule, &work()).unwrap();
        assert_close(
            &simulate::repeat_chance(&*rule, &work()).unwrap(),
            &repeats,
            &name,
        );
    }
}

#[test]
fn a_simulated_wait_agrees_with_the_exact_one() {
    let rule = bags(&[1, 2, 1]);
    let mut drawing = until(&*rule, at_least(Measure::Streak(ItemSet::of([Item(1)])), 3));
    drawing.unit = Step::Round;

    let solved = solver(REDUCED).wait(&drawing, WaitCount::Wait).unwrap();
    let dealt = simulate::distribution(&drawing, Goal::Wait, &work()).unwrap();
    assert_close(&dealt.mean.unwrap(), &solved.mean.unwrap(), "the mean");
    assert_close(
        &dealt.variance.unwrap(),
        &solved.variance.unwrap(),
        "the variance",
    );
    assert_eq!(dealt.min, solved.min);
}

#[test]
fn a_rule_with_no_model_is_simulated_even_after_some_pieces() {
    let tgm3 = &*catalog::find("tgm3").unwrap().rule;
    let [i, s] = ["I", "S"].map(|name| tgm3.names().find(name).unwrap());
    let after = |piece| Moment {
        after: vec![piece],
        anywhere: false,
    };

    let next = ask::next_item(tgm3, &after(i), &work()).unwrap();
    assert!(matches!(next[i.index()], Number::Simulated { value, .. } if value < 0.02));
    assert!(matches!(
        ask::next_item(tgm3, &after(s), &work()),
        Err(Refusal::AfterNeedsModel)
    ));
}

#[test]
fn no_margin_is_zero_even_if_every_trial_is_the_same() {
    let drought = simulate::drought(&*bags(&[1]), Item(0), &work()).unwrap();
    for number in [
        drought.mean.unwrap(),
        drought.variance.unwrap(),
        drought.rows[0].chance.clone(),
    ] {
        assert!(matches!(number, Number::Simulated { margin, .. } if margin > 0.0));
    }
}

#[test]
fn a_large_table_gets_as_many_trials_as_a_small_one() {
    let weights = Weights::from_pairs((0..5_000).map(|item| (item.to_string(), 1u8))).unwrap();
    let table = catalog::weights(&Arc::new(weights)).rule;
    let chance = simulate::chance(&within(&*table, 1), &count(&[0]), &work()).unwrap();
    assert!(matches!(
        chance,
        Number::Simulated {
            trials: 150_000,
            ..
        }
    ));
}
