//! The random functions, outside a rule.

use crate::harness::{script, text};

#[test]
fn a_seed_fixes_every_call() {
    let calls = "echo ${roll(1000)} ${shuffle(1..9)} ${pick(a=1, b=2)} ${sample(1..99, 3)}";
    let after_seed = |seed| text(&format!("seed {seed}; {calls}"));
    assert_eq!(after_seed(1), after_seed(1));
    assert_ne!(after_seed(1), after_seed(2));
}

#[test]
fn each_call_takes_one_word_as_a_new_game_does() {
    let after = |first| text(&format!("seed 5; let x = {first}; bag 14"));
    assert_eq!(after("shuffle(1..500)"), after("bag 3"));
    assert_eq!(after("chance(100%)"), after("bag 3"));
}

#[test]
fn a_shuffle_keeps_its_entries() {
    assert_eq!(
        text("seed 1; let s = shuffle(1..50); calc $s != 1..50 and sort($s) == 1..50"),
        "true"
    );
}

#[test]
fn a_weighted_pick_follows_its_weights() {
    let script = "seed 1; let gems = 0
        repeat 4000 { let gems = $gems + (pick(gold=3, gem=1, dud=0) == gem) }
        echo $gems";
    let gems: u32 = text(script).parse().unwrap();
    assert!((900..1100).contains(&gems), "{gems}");
}

#[test]
fn a_computed_chance_is_kept_within_zero_and_one() {
    assert_eq!(
        text("let p = 3; echo ${chance(2 * p)} ${chance(1 - p)}"),
        "true false"
    );
}

#[test]
fn a_written_chance_above_one_suggests_a_percentage() {
    script("calc chance(75)").fails_with(&["75%"]);
}

#[test]
fn impossible_draws_are_errors() {
    for (call, cause) in [
        ("roll(0)", "at least 1 side"),
        ("roll(2.5)", "a whole number"),
        ("pick([])", "nothing to pick"),
        ("pick(a=0)", "every weight is 0"),
        ("pick(a=1, b=-1)", "below 0"),
        ("pick(a=1, b)", "no weight"),
        ("sample([a, b], 3)", "cannot draw 3"),
    ] {
        script(&format!("calc {call}")).fails_with(&[cause]);
    }
}
