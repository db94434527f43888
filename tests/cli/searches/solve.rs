//! `solve`.

use crate::harness::{json, script, text};

fn value(script: &str) -> f64 {
    json(script)["value"]["value"].as_f64().unwrap()
}

#[test]
fn a_drop_rate_matches_its_closed_form() {
    let rate =
        value("solve p in 0..1 --target 50% { weights hit=$p miss=rest; odds hit within 30 }");
    assert!(
        (rate - (1.0 - 0.5f64.powf(1.0 / 30.0))).abs() < 1e-10,
        "{rate}"
    );
}

#[test]
fn the_answer_may_fall() {
    let x = value("solve x in 1..1000 --target 1/7 { calc 1 / sqrt($x) }");
    assert!((x - 49.0).abs() < 1e-9, "{x}");
}

#[test]
fn the_result_is_numeric_and_has_the_answer_there() {
    let found = json("solve x in 0..2 --target 2 { calc $x^2 }");
    assert_eq!(found["value"]["method"], "numeric");
    assert!((found["answer"]["value"].as_f64().unwrap() - 2.0).abs() < 1e-9);
}

#[test]
fn the_last_answer_is_the_one_that_counts() {
    assert_eq!(
        value("solve x in 0..8 --target 3 { calc $x * 100; calc $x + 1 }"),
        2.0
    );
}

#[test]
fn whole_finds_the_first_value_that_reaches_the_target() {
    let found = json("solve n in 1..100 --target 50% --whole { odds I within $n --as memoryless }");
    assert_eq!(found["value"]["exact"], "5");
    assert_eq!(found["answer"]["exact"], "9031/16807");
}

#[test]
fn whole_comes_from_the_side_of_the_first_end() {
    assert_eq!(
        value("solve n in 0..99 --target 4 --whole { calc floor($n / 10) }"),
        40.0
    );
    assert_eq!(
        value("solve n in 99..0 --target 4 --whole { calc floor($n / 10) }"),
        49.0
    );
    assert_eq!(
        value("solve n in 1..99 --target 0.3 --whole { calc 1 / $n }"),
        4.0
    );
}

#[test]
fn the_target_may_be_at_an_end() {
    assert_eq!(value("solve x in 0..3 --target 9 { calc $x^2 }"), 3.0);
    assert_eq!(
        value("solve x in 0..3 --target 0 --whole { calc $x^2 }"),
        0.0
    );
}

#[test]
fn its_value_can_be_held_and_used() {
    let script = "let n = solve n in 1..7 --target 50% --whole { odds I within $n }; echo ${n + 1}";
    assert_eq!(text(script), "5");
}

#[test]
fn a_target_out_of_reach_shows_both_ends() {
    script("solve n in 1..3 --target 90% --whole { odds I within $n }")
        .fails_with(&["14.29% at n = 1", "42.86% at n = 3"]);
}

#[test]
fn a_target_that_lacks_its_percent_sign_suggests_it() {
    script("solve n in 1..7 --target 90 --whole { odds I within $n }").fails_with(&["`90%`"]);
}

#[test]
fn an_answer_that_turns_back_gets_a_warning() {
    let outcome = script("solve x in 0..10 --target 5 { calc $x * (11 - $x) }");
    assert_eq!(outcome.code, 0);
    assert!(
        outcome.err.contains("does not move one way"),
        "{}",
        outcome.err
    );
}

#[test]
fn a_block_that_needs_whole_numbers_suggests_the_option() {
    script("solve n in 1..6 --target 50% { odds I within $n }").fails_with(&["n = 3.5", "--whole"]);
}

#[test]
fn a_rule_defined_outside_the_block_gets_a_warning() {
    let outcome = script(
        "let p = 1%; randomizer r { if chance($p) { give hit } else { give miss } }
        solve p in 0..1 --target 50% { odds hit }",
    );
    assert!(outcome.err.contains("never uses `$p`"), "{}", outcome.err);
}

#[test]
fn bad_requests_are_refused() {
    for (request, cause) in [
        ("0..1", "needs a target"),
        ("5 --target 1", "not a range"),
        ("0..1 --target lots", "not a number"),
        ("0.5..9 --target 1 --whole", "whole numbers"),
    ] {
        script(&format!("solve x in {request} {{ calc $x }}")).fails_with(&[cause]);
    }
}

#[test]
fn the_first_whole_number_is_found_though_the_answer_turns_back() {
    let block = "{ calc if($n == 3, 100, abs($n - 20)) }";
    let found = json(&format!("solve n in 1..100 --target 50 --whole {block}"));
    assert_eq!(found["value"]["exact"], "3");

    let far = "solve n in 1..9999 --target 5000 --whole { calc abs($n - 2000) }";
    script(far).fails_with(&["cannot be found"]);
}
