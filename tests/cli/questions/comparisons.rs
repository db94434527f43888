//! `vs`, `compare { ... }`, and the options that choose what a distribution shows.

use super::on_one_line;
use crate::harness::{Desk, column, json, script, text};
use crate::odds::{assert_chances, assert_is};

#[test]
fn a_distribution_has_its_deviation_and_the_chance_of_at_least_each_value() {
    let heads = json("distribution H within 4 --as coin");
    assert_is(&heads["deviation"], "1");
    assert_eq!(
        column(&heads["rows"], "/at_least/exact"),
        ["1", "15/16", "11/16", "5/16", "1/16"]
    );
    assert_is(&json("distribution first --as d6")["deviation"], "1.707825");
}

#[test]
fn chart_chooses_the_running_column_and_how_observed_shares_are_read() {
    let shown = text("seed 1; distribution first --as d2 --chart at-least --simulate 10");
    assert!(
        on_one_line(&shown).contains("at least observed 1 1/2 50% 1 in 2 100% 100%"),
        "{shown}"
    );
    assert!(!text("distribution first --as d2 --chart exactly").contains("  at most"));
}

#[test]
fn all_shows_every_row() {
    let rows = |option: &str| {
        text(&format!("distribution first --as d100 {option}"))
            .matches("1/100")
            .count()
    };
    assert_eq!([rows(""), rows("--all")], [0, 100]);
}

#[test]
fn each_side_of_vs_has_its_own_fields_and_all_the_clauses() {
    let series =
        &json("distribution highest vs lowest within 2 given first != second --as d3")["series"];
    assert_eq!(column(series, "/label"), ["highest", "lowest"]);
    assert_eq!(column(series, "/mean/exact"), ["8/3", "4/3"]);
    assert_chances(&json("odds T vs S or Z")["series"], "1/7 2/7");
}

#[test]
fn a_comparison_has_a_row_for_each_value_of_any_side() {
    let desk = Desk::new();
    desk.script("distribution first vs 2 * first --as d2 --chart at-least --out c.csv");
    let rows = desk.read("c.csv");
    let starts = rows
        .lines()
        .map(|row| row.split(',').take(3).collect::<Vec<_>>().join(" "));
    assert_eq!(
        starts.collect::<Vec<_>>(),
        [
            "value first 2 * first",
            "1 1.0 1.0",
            "2 0.5 1.0",
            "4 0.0 0.5"
        ]
    );
}

#[test]
fn compare_takes_every_answer_of_its_block_and_leaves_the_session_alone() {
    let lines = r#"let c = compare { pool AB; for n in 1..2 { wait A >= $n --label "$n of A" }; drought A }
        echo ${c.series[2].label} ${c.series[2].mean} ${len($c.series)}
        odds I"#;
    let shown = text(lines);
    assert!(
        shown.starts_with("2 of A 7/2 3\n") && shown.contains("1/7"),
        "{shown}"
    );
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    script("compare { odds I; wait I }").fails_with(&["a chance cannot be compared"]);
    script("compare { calc 1 }").fails_with(&["nothing to compare"]);
    script("compare { repeat 101 { odds I } }").fails_with(&["100 series"]);
    script("odds I vs T --tree").fails_with(&["is for one answer"]);
    script("calc 1 --title Sums").fails_with(&["no chart"]);
}

#[test]
fn a_sweep_goes_by_labels() {
    let swept = json("sweep n in 1..2 { odds I within $n --label line; calc $n }");
    assert_eq!(column(&swept["labels"], ""), ["line", "calc $n"]);
}
