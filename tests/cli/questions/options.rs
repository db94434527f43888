//! `--after`, `--anywhere`, `--rounds`, `--set`, `--simulate`, `--list` and `--at-least`.

use crate::harness::{column, json, script, text};
use crate::odds::{assert_chance, assert_chances, assert_mean, assert_simulates, value};

const PAIRS: &str = "randomizer pairs { give pick([a, b]); give pick([a, b]) }";
const TIMER: &str = "randomizer timer {
    remember misses = 0
    remember last = []
    if $misses == 3 or len($last) == 2 { let misses = 0; give hit } else {
        let misses = $misses + 1; give miss
    }
}";

#[test]
fn within_is_also_an_option() {
    assert_chance("odds S or Z --within 2", "11/21");
    assert_mean("distribution H --within 5 --as coin", "5/2");
}

#[test]
fn within_cannot_be_given_both_ways() {
    script("odds I within 2 --within 3").fails_with(&["`--within` says again"]);
}

#[test]
fn at_least_takes_a_group_or_a_pattern() {
    assert_chance("odds [S, Z] --within 2 --at-least 2", "1/21");
}

#[test]
fn at_least_needs_within_and_one_thing_to_count() {
    script("odds I --at-least 2").fails_with(&["needs `--within N`"]);
    script("odds I or T within 9 --at-least 2").fails_with(&["one item"]);
}

#[test]
fn a_wait_starts_after_what_was_seen() {
    assert_mean("wait T --after OISZL", "3/2");
}

#[test]
fn a_distribution_may_start_anywhere() {
    assert_mean("distribution I within 10 --anywhere", "10/7");
}

#[test]
fn within_counts_rounds_and_is_one_by_default() {
    assert_chance(&format!("{PAIRS}; odds a --rounds"), "3/4");
    assert_chance(&format!("{PAIRS}; odds a within 2 --rounds"), "15/16");
}

#[test]
fn a_wait_counts_rounds_and_draws_still_counts_draws() {
    assert_mean(&format!("{PAIRS}; wait a --rounds"), "4/3");
    assert_mean(
        &format!("{PAIRS}; distribution draws until a --rounds"),
        "2.666666667",
    );
}

#[test]
fn rounds_are_mentioned_only_where_a_rule_gives_several_items() {
    assert!(text(&format!("{PAIRS}; odds a")).contains("--rounds"));
    assert!(!text(&format!("{PAIRS}; odds a --rounds")).contains("--rounds"));
    assert!(!text("odds I").contains("--rounds"));
}

#[test]
fn rounds_do_not_go_with_after() {
    script("odds I --rounds --after T").fails_with(&["does not go with `--after`"]);
}

#[test]
fn set_starts_a_rule_from_other_values() {
    assert_mean(&format!("{TIMER}; wait hit"), "4");
    assert_mean(&format!("{TIMER}; wait hit --set misses=2"), "2");
    assert_mean(
        &format!("{TIMER}; wait hit --set misses=1 --set last=[S,Z]"),
        "1",
    );
}

#[test]
fn set_takes_a_held_list() {
    assert_mean(
        &format!("{TIMER}; let two = [S] + [Z]; wait hit --set last=$two"),
        "1",
    );
}

#[test]
fn set_may_change_the_items() {
    assert_chance(
        "randomizer echo { remember x = a; give $x }; odds b --set x=b",
        "1",
    );
}

#[test]
fn set_chooses_the_rule_that_remembers_the_name() {
    let line = format!("{TIMER}; weights hit=1; wait hit --set misses=2");
    assert_eq!(json(&line)["as"], "timer");
}

#[test]
fn set_is_said_back() {
    assert!(text(&format!("{TIMER}; odds hit --set misses=3")).contains("timer (misses=3)"));
}

#[test]
fn set_needs_a_name_and_a_value() {
    script(&format!("{TIMER}; odds hit --set misses")).fails_with(&["a name and a value"]);
}

#[test]
fn simulated_games_agree_with_the_answer() {
    let result = json("seed 1; odds sum == 7 within 2 --as d6 --simulate 5000");
    assert_eq!(result["chance"]["exact"], "1/6");
    assert_eq!(result["observed"]["trials"], 5000);
    assert_simulates(&result["observed"], 1.0 / 6.0, 0.0);
}

#[test]
fn each_row_has_its_observed_share() {
    let result = json("seed 1; distribution H within 2 --as coin --simulate 2000");
    let rows = result["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 3);
    for row in rows {
        assert_simulates(&row["observed"], value(&row["chance"]), 0.0);
    }
}

#[test]
fn simulations_follow_the_seed_and_differ_each_time() {
    let twice = "seed 1; repeat 2 { let p = odds I --simulate 9999; echo $p.observed }";
    let shown = text(twice);
    assert_eq!(text(twice), shown);

    let (first, second) = shown.split_once('\n').unwrap();
    assert_ne!(first, second);
}

#[test]
fn simulating_does_not_change_what_is_dealt() {
    assert_eq!(
        text("seed 1; odds I --simulate 10 --quiet; bag"),
        text("seed 1; bag")
    );
}

#[test]
fn list_gives_the_sequences_and_their_chances() {
    let sequences = &json("weights H=2 T=1; odds H within 2 --list")["sequences"];
    assert_eq!(
        column(sequences, "/sequence"),
        [r#"["H","H"]"#, r#"["H","T"]"#, r#"["T","H"]"#]
    );
    assert_chances(sequences, "4/9 2/9 2/9");
}

#[test]
fn list_needs_a_fixed_length() {
    script("odds HH until T --as coin --list").fails_with(&["one length"]);
}

#[test]
fn list_has_a_limit() {
    script("odds H within 40 --as coin --list").fails_with(&["1,000,000 sequences"]);
}

#[test]
fn set_takes_a_list_that_is_drawn_on_the_spot() {
    let rule = "randomizer r { remember l = [1]; give len($l) }";
    let answer = json(&format!("{rule}; odds 3 --set l=${{shuffle([4, 5, 6])}}"));
    assert_eq!(answer["chance"]["exact"], "1");
}

#[test]
fn set_leaves_a_held_text_a_text() {
    let rule = r#"randomizer r { remember q = "a"; give len($q) }"#;
    let answer = json(&format!(r#"{rule}; let t = "777"; odds 3 --set q=$t"#));
    assert_eq!(answer["chance"]["exact"], "1");
}
