//! The fields, text and charts of `distribution` and `wait`.

use serde_json::json as value;

use crate::harness::{Desk, column, json, text};
use crate::odds::{assert_chances, assert_is, assert_mean};

#[test]
fn two_dice_have_a_row_for_each_sum() {
    let sums = json("distribution sum within 2 --as d6");
    assert_eq!(
        column(&sums["rows"], "/value").join(" "),
        "2 3 4 5 6 7 8 9 10 11 12"
    );
    assert_chances(
        &sums["rows"],
        "1/36 1/18 1/12 1/9 5/36 1/6 5/36 1/9 1/12 1/18 1/36",
    );
    assert_is(&sums["rows"][5]["at_most"], "7/12");
}

#[test]
fn two_dice_have_their_summary() {
    let sums = json("distribution sum within 2 --as d6");
    assert_is(&sums["mean"], "7");
    assert_is(&sums["variance"], "35/6");

    let plain = ["min", "p50", "p90", "p99", "max", "bounded"].map(|key| &sums[key]);
    assert_eq!(value!(plain), value!([2, 7, 10, 12, 12, true]));
}

#[test]
fn impossible_values_have_no_row_and_values_may_be_negative() {
    let lead = json("distribution H - T within 2 --as coin");
    let rows = lead["rows"].as_array().unwrap();
    let values: Vec<f64> = rows
        .iter()
        .map(|row| row["value"].as_f64().unwrap())
        .collect();
    assert_eq!(values, [-2.0, 0.0, 2.0]);
}

#[test]
fn values_may_be_fractions() {
    let mean = json("distribution H / 2 within 2 --as coin");
    assert_eq!(column(&mean["rows"], "/value"), ["0", "0.5", "1"]);
}

#[test]
fn a_wait_is_the_distribution_of_the_draws() {
    assert_mean("wait HHH --as coin", "14");
    assert_mean("distribution draws until HHH --as coin", "14");
}

#[test]
fn a_wait_with_no_limit_has_no_max() {
    let wait = json("wait H --as coin");
    assert_eq!(
        value!([wait["bounded"], wait["max"]]),
        value!([false, null])
    );
    assert_is(&wait["ever"], "1");
}

#[test]
fn a_wait_that_may_not_end_has_no_mean() {
    let wait = json("wait at(1, H) --as coin");
    assert_is(&wait["ever"], "1/2");
    assert_eq!(
        value!([wait["mean"], wait["p50"], wait["p90"]]),
        value!([null, 1, null])
    );
    assert!(text("wait at(1, H) --as coin").contains("may never happen"));
}

#[test]
fn a_wait_for_what_never_happens_says_so() {
    let line = "weights never=0 always=1; wait never";
    assert_is(&json(line)["ever"], "0");
    assert!(text(line).contains("never happens"));
}

#[test]
fn the_text_fits_a_screen_however_many_values_there_are() {
    for line in [
        "distribution sum within 3 --as d6",
        "distribution sum within 2 --as d20",
        "distribution sum / 7 - 20 within 30 --as d6",
        "weights a=1 b=999999; wait a",
        "wait 6 --as d6",
    ] {
        let shown = text(line);
        assert!((10..=24).contains(&shown.lines().count()), "{shown}");
        assert!(
            shown.lines().all(|line| line.chars().count() <= 80),
            "{shown}"
        );
    }
}

#[test]
fn bins_end_on_round_numbers_and_show_the_running_chance() {
    let shown = text("distribution sum within 1 --as d100");
    let bin = shown.lines().find(|line| line.contains("41-50")).unwrap();
    assert!(bin.contains("10%") && bin.contains("50%"), "{shown}");
}

#[test]
fn bins_hold_equally_many_of_values_that_go_in_steps() {
    let shown = text("distribution H - T within 60 --as coin");
    assert!(shown.contains(" 0 to 3 "), "{shown}");
}

#[test]
fn csv_has_a_row_for_each_value() {
    let desk = Desk::new();
    desk.script("distribution H within 1 --as coin --out heads.csv")
        .text();
    let written = desk.read("heads.csv");
    let rows: Vec<&str> = written.lines().collect();

    assert_eq!(rows.len(), 3);
    assert!(rows[0].starts_with("value,chance,at_most"));
    assert!(rows[2].starts_with("1,0.5,1.0"));
}

#[test]
fn the_chart_is_titled_with_the_question() {
    let desk = Desk::new();
    desk.script("wait 6 --as d6 --out wait.svg").text();
    assert!(
        desk.read("wait.svg")
            .contains("The number of rolls until 6 is rolled")
    );
}

#[test]
fn sum_passes_over_a_name_that_cannot_come() {
    let answer = json("weights 1=1 2=1 joker=0; odds sum == 3 within 2");
    assert_eq!(answer["chance"]["exact"], "1/2");
}

#[test]
fn values_that_floats_cannot_tell_apart_are_not_binned() {
    for quantity in ["10^308 * (H - T)", "10^20 + H"] {
        let printed = text(&format!("distribution {quantity} within 30 --as coin"));
        assert!(printed.contains("too large to put in bins"), "{printed}");
        assert!(printed.contains("variance"), "{printed}");
    }
}
