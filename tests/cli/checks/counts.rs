//! `audit` and `stats` of how often each item came.

use serde_json::Value;

use super::{assert_blames, with_log};
use crate::harness::{column, json, script};

const PEARLS: &str = "weights pearl=20 other=403";
const RIGGED: &str = "item,count\nL,10\nLine,900\n";

#[track_caller]
fn assert_close(found: &Value, expected: f64) {
    let error = found.as_f64().unwrap() / expected - 1.0;
    assert!(error.abs() < 1e-6, "{found} is not {expected}");
}

/// The figures are SciPy's `binom.sf` and `binomtest(...).proportion_ci()`.
#[test]
fn a_no_has_each_items_tail_and_interval() {
    let audit = json(&format!("{PEARLS}; audit --counts pearl=42 other=220"));
    assert_blames(&audit, "pearl came 42 times");
    assert_eq!(audit["count"], 262);

    let pearl = &audit["items"][0];
    assert_eq!(
        (&pearl["name"], &pearl["count"]),
        (&"pearl".into(), &42.into())
    );
    assert_close(&pearl["expected"], 262.0 * 20.0 / 423.0);
    assert_close(&pearl["tail"], 5.5834550e-12);
    assert_close(&pearl["low"], 0.11804241);
    assert_close(&pearl["high"], 0.21044569);
}

#[test]
fn a_tail_is_on_the_side_of_its_count() {
    let items = &json("audit --counts H=3 T=12 --as coin")["items"];

    assert_close(&items[0]["tail"], 576.0 / 32768.0);
    assert_close(&items[1]["tail"], 576.0 / 32768.0);
}

#[test]
fn any_number_of_counts_is_audited() {
    let cases = [
        ("H=14 T=1", true),
        ("H=15", false),
        ("H=500000000000 T=500001000000", true),
        ("H=500000000000 T=500010000000", false),
    ];
    for (counts, is_fair) in cases {
        let audit = json(&format!("audit --counts {counts} --as coin"));
        assert_eq!(audit["ok"], is_fair, "{counts}");
    }
}

#[test]
fn counts_that_could_not_have_failed_are_too_few_to_tell() {
    script("audit --counts H=14 --as coin").fails_with(&["too few to tell", "15 pieces"]);
    script(&format!("{PEARLS}; audit --counts pearl=1 other=1")).fails_with(&["at least 4 pieces"]);
    assert_eq!(
        json(&format!("{PEARLS}; audit --counts pearl=4"))["ok"],
        false
    );
}

#[test]
fn a_die_is_audited_with_its_missing_faces_at_zero() {
    let audit = json("audit --counts 1=30 2=30 3=30 4=30 5=30 --as d6");

    assert_eq!(audit["ok"], false);
    assert_eq!(column(&audit["items"], "/count")[5], "0");
}

#[test]
fn a_yes_says_which_rates_could_have_passed() {
    let audit = json(&format!("{PEARLS}; audit --counts pearl=14 other=248"));

    assert_eq!(audit["ok"], true);
    assert!(audit["could_miss"].as_str().unwrap().contains("for pearl"));
}

#[test]
fn an_item_with_no_chance_fails_at_once() {
    let audit = json("weights a=1 b=1 c=0; audit --counts a=5 b=5 c=1");
    assert_blames(&audit, "c has no chance of coming");
}

#[test]
fn a_table_headed_as_counts_is_audited_as_counts() {
    let audit = with_log(RIGGED, "audit @log").json();

    assert_blames(&audit, "Line came 900 times");
    assert_eq!(audit["count"], 910);
}

#[test]
fn any_table_is_counts_if_the_option_says_so() {
    let table = "item,monday,friday\nL,10,10\nLine,900,20\n";
    let audit = with_log(table, "audit @log --counts --column friday").json();
    assert_eq!(audit["count"], 30);
}

#[test]
fn a_log_whose_count_is_a_running_index_is_a_sequence() {
    let stats = with_log("count,piece\n1,T\n2,L\n3,I\n", "stats @log").json();
    assert_eq!(stats["count"], 3);
}

#[test]
fn a_table_that_only_looks_like_counts_is_an_error() {
    let table = "item,monday\nLine,900\nL,10\n";
    with_log(table, "stats @log").fails_with(&["log:1", "--counts", "--column item"]);
    assert_eq!(
        with_log(table, "stats @log --column item").json()["count"],
        2
    );
}

#[test]
fn a_tally_that_tetro_wrote_is_counts() {
    let audit = json("seed 1; pick 500 --tally --out tally.csv; audit @tally.csv");
    assert_eq!((&audit["ok"], &audit["count"]), (&true.into(), &500.into()));
}

#[test]
fn stats_gives_counts_their_shares_and_no_droughts_or_runs() {
    let stats = with_log("item,count\nred,1\nblue,3\n", "stats @log").json();
    let items = &stats["items"];

    assert_eq!(stats["count"], 4);
    assert_eq!(column(items, "/share"), ["0.25", "0.75"]);
    assert_eq!(column(items, "/longest_drought"), ["null", "null"]);
    assert_eq!(column(items, "/longest_run"), ["null", "null"]);
}

#[test]
fn counts_are_no_sequence_for_the_other_checks() {
    for check in ["verify @log --as weights", "identify @log"] {
        with_log(RIGGED, check).fails_with(&["table of counts"]);
    }
}

#[test]
fn totals_typed_without_the_option_are_an_error_that_offers_it() {
    script(&format!("{PEARLS}; audit pearl=42 other=220")).fails_with(&["audit --counts pearl=42"]);
}

#[test]
fn counts_that_cannot_be_audited_say_why() {
    let cases = [
        ("O=3 I=4", "depend on each other"),
        ("Square=30 Lime=4", "no item `Lime`"),
        ("Line=0", "every count is 0"),
        ("Line=1.5", "whole number"),
        ("Line=3 line=4", "given twice"),
        ("Line=3 --each", "these are counts"),
    ];
    for (counts, cause) in cases {
        script(&format!("audit --counts {counts}")).fails_with(&[cause]);
    }
    script("pick --quiet; audit --counts").fails_with(&["no counts"]);
}
