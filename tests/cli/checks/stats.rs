//! `stats`.

use super::with_log;
use crate::harness::{column, json, script};

#[test]
fn droughts_are_counted_between_two_of_an_item() {
    let items = &json("pool ABCD; stats BAABCBBBA")["items"];

    assert_eq!(column(items, "/count"), ["3", "5", "1", "0"]);
    assert_eq!(
        column(items, "/longest_drought"),
        ["5", "2", "null", "null"]
    );
    assert_eq!(column(items, "/longest_run"), ["2", "3", "1", "0"]);
}

#[test]
fn no_drought_or_run_spans_two_games() {
    let stats = with_log("ABB\nBBA\n", "pool AB; stats @log --each").json();

    assert_eq!(column(&stats["items"], "/longest_drought"), ["null", "0"]);
    assert_eq!(column(&stats["items"], "/longest_run"), ["1", "2"]);
}

#[test]
fn the_luck_of_independent_picks_is_binomial() {
    let stats = json("weights rare=1 other=3; stats rare other other rare --luck");
    let rare = &stats["items"][0];
    let figures = ["expected", "fewer", "same", "more"].map(|key| &rare[key]["exact"]);
    assert_eq!(figures, ["1", "189/256", "27/128", "13/256"]);

    let totals = json("weights rare=0.1% other=rest; stats --counts other=3000 --luck");
    let none = totals["items"][0]["same"]["value"].as_f64().unwrap();
    assert!((none - 0.999_f64.powi(3000)).abs() < 1e-12);
}

/// A hit comes half the time, and always after a miss.
const PITY: &str = "randomizer r {
  remember owed = false
  let owed = not $owed and chance(1/2)
  if $owed { give miss } else { give hit }
}";

#[test]
fn luck_follows_a_rule_and_starts_each_game_afresh() {
    let log = "player,pull\nann,miss\nbob,hit\nann,hit\nbob,hit\n";
    let hit = |options: &str| {
        let stats = with_log(log, &format!("{PITY}; stats @log --luck {options}")).json();
        ["expected", "fewer", "same", "more"].map(|key| stats["items"][1][key]["exact"].clone())
    };

    // Two draws have two hits 1 time in 4, and else one.
    assert_eq!(hit("--by player"), ["5/2", "9/16", "3/8", "1/16"]);
    // A third of a long game's draws follow a miss, and then two have two hits 1 time in 2.
    assert_eq!(hit("--by player --anywhere"), ["8/3", "4/9", "4/9", "1/9"]);
}

#[test]
fn luck_needs_a_randomizer_that_has_the_items() {
    script("stats --counts pearl=4 other=20 --luck").fails_with(&["needs the chances"]);
}
