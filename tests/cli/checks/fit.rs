//! `fit`.

use serde_json::Value;

use super::with_log;
use crate::harness::{Desk, column, json, script, text};

const COIN: &str = "randomizer r { remember p = 1/2; if chance($p) { give H } else { give T } }";

/// A hit has the chance `rate`, and is certain at the draw `cap` after the last.
const PITY: &str = "randomizer r {
  remember rate = 10%
  remember cap = 8
  remember n = 0
  let n = $n + 1
  if $n >= $cap or chance($rate) { let n = 0; give H } else { give T }
}";

/// The value, the low end and the high end of an estimate.
fn estimate(fit: &Value, place: usize) -> [f64; 3] {
    ["value", "low", "high"].map(|key| fit["estimates"][place][key].as_f64().unwrap())
}

fn binomial(hits: f64, misses: f64, rate: f64) -> f64 {
    hits * rate.ln() + misses * (1.0 - rate).ln()
}

/// Checks the first estimate against the share of hits among the draws that were left to chance.
#[track_caller]
fn assert_binomial(fit: &Value, hits: f64, misses: f64) {
    let rate = hits / (hits + misses);
    let peak = binomial(hits, misses, rate);
    let [value, low, high] = estimate(fit, 0);

    assert!((value - rate).abs() < 1e-6, "{fit}");
    assert!((fit["log_likelihood"].as_f64().unwrap() - peak).abs() < 1e-9);
    assert!(low < rate && rate < high);
    for end in [low, high] {
        let deviance = 2.0 * (peak - binomial(hits, misses, end));
        assert!((deviance - 3.841_458_82).abs() < 1e-6, "{fit}");
    }
}

#[test]
fn a_plain_rate_is_the_share_of_hits() {
    let fit = json(&format!("{COIN}; fit HTTTHTTTTH --vary p=0..1"));
    assert_binomial(&fit, 3.0, 7.0);
    assert_eq!(fit["fits"], Value::Null);
}

#[test]
fn hits_that_pity_gave_say_nothing_of_the_rate() {
    let log = "TTTTH TH TTTTH TTH TTTTH T";
    let fit = json(&format!(
        "{PITY}; fit {log} --vary rate=0..1 --try cap=2..9"
    ));

    assert_binomial(&fit, 2.0, 16.0);
    assert_eq!(column(&fit["estimates"], "/name"), ["rate", "cap"]);
    assert_eq!(estimate(&fit, 1), [5.0; 3]);
}

#[test]
fn a_hidden_state_is_summed_over() {
    // Half of all games have a coin with two heads, so HH has 1/2 + p^2/2, and T has (1 - p)/2.
    let rule = "randomizer r {
      remember p = 1/2
      remember rigged = chance(1/2)
      if $rigged or chance($p) { give H } else { give T }
    }";
    let fit = with_log("HH\nT\n", &format!("{rule}; fit @log --each --try p=0.2")).json();
    let expected = (0.52_f64 * 0.4).ln();
    assert!((fit["log_likelihood"].as_f64().unwrap() - expected).abs() < 1e-9);
}

#[test]
fn two_rates_are_found_together() {
    let rule = "randomizer r {
      remember after_hit = 1/2
      remember after_miss = 1/2
      remember hit = false
      let hit = chance(if($hit, $after_hit, $after_miss))
      if $hit { give H } else { give T }
    }";
    let unknowns = "--vary after_hit=0..1 --vary after_miss=0..1";
    let fit = json(&format!("{rule}; fit TTHHHTTTHHT {unknowns}"));

    assert!((estimate(&fit, 0)[0] - 3.0 / 5.0).abs() < 1e-6);
    assert!((estimate(&fit, 1)[0] - 2.0 / 6.0).abs() < 1e-6);
}

#[test]
fn each_player_of_a_log_has_a_pity_counter() {
    let rows = ["ann,T", "bob,T", "ann,T", "bob,H", "ann,H", "bob,T"];
    let log = format!("player,pull\n{}\n", rows.join("\n"));
    let line = format!("{PITY}; fit @log --set cap=3 --vary rate=0..1");

    assert_binomial(
        &with_log(&log, &format!("{line} --by player")).json(),
        1.0,
        4.0,
    );
    let desk = Desk::new().with("log", &log);
    desk.script(&line)
        .fails_with(&["none gets past piece 3", "--by"]);
    desk.script(&format!("{PITY}; fit @log --try cap=3 4 5"))
        .fails_with(&["cap=3,4,5"]);
}

#[test]
fn a_log_may_begin_inside_its_game() {
    let rule = "randomizer r { remember size = 2; remember n = 0
      let n = ($n + 1) mod $size
      if $n == 0 { give H } else { give T } }";
    let line = format!("{rule}; fit THTTTHT --try size=2..6");

    script(&line).fails_with(&["could not have dealt"]);
    assert_eq!(estimate(&json(&format!("{line} --anywhere")), 0), [4.0; 3]);
}

#[test]
fn the_intervals_cover_the_true_rate_95_times_in_100() {
    let turn = "deal r 150 --quiet
      let rate = fit --vary p=1%..99%
      echo ${$rate.estimates.p.low <= 30% and 30% <= $rate.estimates.p.high}";
    let rule = COIN.replace("1/2", "30%");
    let answers = text(&format!("seed 1; {rule}; repeat 200 {{ {turn} }}"));

    let covered = answers.lines().filter(|&line| line == "true").count();
    assert!((183..=197).contains(&covered), "{covered} of 200");
}

#[test]
fn it_says_what_the_range_did_to_an_estimate() {
    let says = |line: &str, phrase: &str| {
        let shown = text(&format!("{COIN}; {line}"));
        assert!(shown.contains(phrase), "{shown}");
    };
    let log = "HTTT".repeat(20);
    says(
        &format!("fit {log} --vary p=1%..20%"),
        "estimate of p is at the end",
    );
    says(
        &format!("fit {log} --vary p=1%..30%"),
        "interval of p stops at the end",
    );
    says("fit HT --vary p=40%..60%", "cannot pin down p");
    says(&format!("fit {log} --try p=10%,20%,25%,50%"), "20% to 25%");
}

#[test]
fn the_best_fit_is_audited() {
    let deal = format!("seed 1; {PITY}; deal r 1500 --quiet");
    let fits = |line: &str| json(&format!("{deal}; {line}"))["fits"].clone();

    assert_eq!(fits("fit --vary rate=1%..50%"), true);
    assert_eq!(fits(&format!("{COIN}; fit --as r --vary p=1%..50%")), false);
}

#[test]
fn the_main_value_is_the_first_estimate() {
    let line = format!("{PITY}; let f = fit TTTHTTTHTTTH --try cap=2..9 --vary rate=0..1; echo $f");
    assert_eq!(text(&line), "4");
}

#[test]
fn mistakes_are_named() {
    let mistakes = [
        ("", "needs a value to find"),
        ("--vary rate", "needs a name"),
        ("--vary rate=1%", "is not a range"),
        ("--vary rate=1..20%", "only one end"),
        ("--vary rat=0..1", "does not remember `rat`"),
        ("--try rate=1%..20%", "--vary"),
        ("--try cap=1..20000", "10,000 values"),
        ("--vary rate=0..1 --set rate=1", "both set and found"),
        ("--vary rate=0..1 --try rate=0,1", "twice"),
        ("--vary rate=0..1 --try cap=2..3 --try n=0..1", "at most 2"),
        ("--vary rate=0..1 --as coin", "no variables"),
    ];
    for (options, phrase) in mistakes {
        script(&format!("{PITY}; fit THT {options}")).fails_with(&[phrase]);
    }
}
