//! Results from the literature or from a line of algebra, and refusals.

use super::*;
use crate::arithmetic::{Connective, Operation, Operator, PureFunction, Real};
use crate::base::number::Precision;
use crate::odds::{ItemSet, Maximum, Refusal, ask};
use crate::randomizer::{Picks, Pity};
use crate::weights::Weights;

fn equals(formula: Formula, number: i64) -> Formula {
    formula.compare(Comparison::Equal, Formula::whole(number))
}

fn lead() -> Formula {
    count(&[0]).operate(Operator::Subtract, count(&[1]))
}

fn pips() -> Formula {
    Measure::Sum((1..=6).map(|pips| Some(pips.into())).collect(), Window::ALL).into()
}

fn point(value: i64) -> Option<Real> {
    Some(Real::whole(value))
}

#[test]
fn the_wait_for_a_pattern_depends_on_its_overlaps() {
    let coin = picks("1 1");
    let mean = |pattern| {
        ask::wait(&until(&*coin, count(pattern)), &work())
            .unwrap()
            .mean
    };
    assert_eq!(mean(&[0, 1]), Some(exact("4")));
    assert_eq!(mean(&[0, 0]), Some(exact("6")));
    assert_eq!(mean(&[0, 1, 0, 1]), Some(exact("20")));
}

#[test]
fn a_gambler_is_ruined_in_proportion_to_the_stakes() {
    let coin = picks("1 1");
    let drawing = until(
        &*coin,
        Connective::Or.join(vec![equals(lead(), 30), equals(lead(), -70)]),
    );
    assert_eq!(
        ask::chance(&drawing, &at_least(lead(), 1), &work()).unwrap(),
        exact("7/10")
    );
    assert_eq!(
        ask::wait(&drawing, &work()).unwrap().mean,
        Some(exact("2100"))
    );
}

/// Elchanan Mossel's puzzle.
#[test]
fn the_wait_for_a_six_given_only_even_rolls_is_three_halves() {
    let die = picks("1 2 3");
    let drawing = Drawing {
        given: Some(Formula::of(Operation::Not, [count(&[2])])),
        ..until(&*die, count(&[0]))
    };
    let rolls = ask::distribution(&drawing, &Measure::Draws.into(), &work()).unwrap();
    assert_eq!(rolls.mean, Some(exact("3/2")));
    assert_eq!(rolls.rows[0].chance, exact("2/3"));
}

#[test]
fn three_of_eighty_eight_people_share_a_birthday_more_often_than_not() {
    let days = Weights::from_pairs((1..=365).map(|day| (day.to_string(), 1u8))).unwrap();
    let year = catalog::weights(&Arc::new(days)).rule;
    let three_alike = at_least(Measure::Alike(ItemSet::all_but([]), Window::ALL), 3);
    let chance = ask::chance(&within(&*year, 88), &three_alike, &work()).unwrap();
    assert_eq!(chance.precision(), Precision::Exact);
    assert!((chance.value() - 0.511_065_110_6).abs() < 1e-9);
}

#[test]
fn a_total_that_may_be_passed_over_has_no_mean_wait() {
    let die = picks("1 1 1 1 1 1");
    let drawing = until(&*die, equals(pips(), 3));
    let wait = ask::wait(&drawing, &work()).unwrap();
    assert_eq!((wait.ever, wait.mean), (exact("49/216"), None));
    assert_eq!(wait.points, [None, None, None]);

    let refusal = ask::chance(&drawing, &count(&[0]), &work()).unwrap_err();
    assert!(matches!(refusal, Refusal::MayNeverStop { ever } if ever == exact("49/216")));
}

#[test]
fn the_sum_of_the_rolls_until_a_six_is_twenty_one() {
    let die = picks("1 1 1 1 1 1");
    let total = ask::distribution(&until(&*die, count(&[5])), &pips(), &work()).unwrap();
    assert_eq!(total.mean, Some(exact("21")));
    assert_eq!(total.variance, Some(exact("280")));
    assert_eq!(total.rows[1].chance, exact("1/36"));
    assert_eq!(total.max, Maximum::Unbounded);
}

#[test]
fn the_exact_moments_of_an_unbounded_sum_agree_with_its_rows() {
    let rule = picks("2 1 1 1");
    let drawing = Drawing {
        given: Some(Formula::of(Operation::Not, [count(&[3])])),
        ..until(&*rule, count(&[2]))
    };
    let quantity = lead().operate(Operator::Add, Formula::whole(5));

    let walked = solver(REDUCED).distribution(&drawing, &quantity).unwrap();
    let solved = ask::distribution(&drawing, &quantity, &work()).unwrap();
    assert_eq!(solved.mean, Some(exact("11/2")));
    assert_close(
        &walked.variance.unwrap(),
        &solved.variance.unwrap(),
        "the variance",
    );
}

#[test]
fn a_long_tail_has_the_points_of_the_geometric_distribution() {
    let drought = ask::drought(&*picks("1 999999"), Item(0), &work()).unwrap();
    // ceil(ln(1 - share) / ln(1 - 1e-6)) - 1
    assert_eq!(
        drought.points,
        [point(693_146), point(2_302_583), point(4_605_167)]
    );
    assert!((drought.curve.between(0.0, 1e6) - 0.632_120_742_768).abs() < 1e-9);
}

#[test]
fn a_long_pity_timer_is_solved_and_has_a_longest_drought() {
    let pity = Pity {
        item: Item(0),
        misses: 19_999,
    };
    let rule = Picks::new(Arc::new(weights("1 999999999999")), Some(pity));
    let drought = ask::drought(&rule, Item(0), &work()).unwrap();

    // To first order, the mean is n - pn(n + 1)/2.
    assert_close(
        &drought.mean.unwrap(),
        &Number::Numeric(19_999.0 - 19_999.0 * 10_000.0 / 1e12),
        "the mean",
    );
    assert_eq!(drought.max, Maximum::Is(Real::whole(19_999)));
    assert_eq!(drought.points[0], point(19_999));
}

#[test]
fn a_chance_too_small_for_a_float_is_still_exact() {
    let rule = picks("1 1e400");
    let drawing = Drawing {
        given: Some(count(&[0])),
        ..within(&*rule, 2)
    };
    let first = Measure::At(1, Pattern::exactly(&[Item(0)])).into();
    let chance = ask::chance(&drawing, &first, &work()).unwrap();
    assert_eq!(
        (chance.precision(), chance.value()),
        (Precision::Exact, 0.5)
    );
}

#[test]
fn an_answer_that_takes_a_square_root_is_numeric() {
    let root = Formula::call(PureFunction::Sqrt, vec![count(&[0])]);
    let roots = ask::distribution(&within(&*picks("1 1"), 2), &root, &work()).unwrap();
    let mean = roots.mean.unwrap();
    assert_eq!(mean.precision(), Precision::Numeric);
    assert_close(&mean, &Number::Numeric(0.5 + 2f64.sqrt() / 4.0), "the mean");
}

#[test]
fn a_time_that_may_not_come_is_no_value() {
    let when = Measure::When(Pattern::exactly(&[Item(0)])).into();
    let refusal = ask::distribution(&within(&*picks("1 1"), 3), &when, &work()).err();
    assert!(matches!(refusal, Some(Refusal::NoValue)));
}

#[test]
fn pieces_that_cannot_have_been_seen_are_refused_by_place() {
    let rule = bags(&[1, 1, 1]);
    let mut drawing = within(&*rule, 1);
    drawing.start.after = vec![Item(0), Item(1), Item(0)];
    let refusal = ask::chance(&drawing, &count(&[0]), &work()).unwrap_err();
    assert!(matches!(refusal, Refusal::ImpossibleAfter { index: 2 }));
}

#[test]
fn all_the_attempts_of_a_question_share_one_limit_on_work() {
    // The chance of a repeat is one calculation for each of the seven pieces.
    let rule = &*catalog::find("nes").unwrap().rule;
    let counter = work();
    Solver::new(&counter).repeat_chance(rule).unwrap();

    let half = work().limited(counter.spent() / 2);
    let refusal = Solver::new(&half).repeat_chance(rule).unwrap_err();
    assert!(refusal.is_too_large());
}
