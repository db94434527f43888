//! `sweep`.

use crate::harness::{Desk, column, json, script, text};

const TWO_CURVES: &str = "{ odds I within $n --as 7-bag; odds I within $n --as memoryless }";

#[test]
fn each_value_gives_a_row_and_each_answer_a_column() {
    let rows = &json(&format!("sweep n in 1..3 {TWO_CURVES}"))["rows"];
    assert_eq!(column(rows, "/at"), ["1", "2", "3"]);
    assert_eq!(column(rows, "/answers/0/exact"), ["1/7", "2/7", "3/7"]);
    assert_eq!(
        column(rows, "/answers/1/exact"),
        ["1/7", "13/49", "127/343"]
    );
}

#[test]
fn steps_are_exact_and_stay_within_the_range() {
    let rows = &json("sweep p in 1%..2.2% --step 0.5% { calc $p }")["rows"];
    assert_eq!(column(rows, "/at"), ["1%", "1.5%", "2%"]);
    assert_eq!(column(rows, "/answers/0/exact"), ["1/100", "3/200", "1/50"]);
}

#[test]
fn values_may_be_names_or_a_list() {
    let rows = &json("sweep r in 7-bag memoryless { drought I --as $r }")["rows"];
    assert_eq!(column(rows, "/at"), ["7-bag", "memoryless"]);

    let rows = &json("let sizes = [2, 8] + [4]; sweep n in $sizes { calc 1 / $n }")["rows"];
    assert_eq!(column(rows, "/answers/0/exact"), ["1/2", "1/8", "1/4"]);
}

#[test]
fn a_result_that_is_held_is_no_answer() {
    let rows = &json("sweep n in 2 { let p = odds I within $n; calc 1 - $p }")["rows"];
    assert_eq!(rows[0]["answers"].as_array().unwrap().len(), 1);
    assert_eq!(rows[0]["answers"][0]["exact"], "5/7");
}

#[test]
fn each_row_starts_from_the_session_and_leaves_it_alone() {
    let script = "let k = 0; let t = sweep n in 1..2 { let k = $k + $n; pool a b; calc $k }
        let p = odds I
        echo ${t.rows[2].answers[1]} $k $p";
    assert_eq!(text(script), "2 0 1/7");
}

#[test]
fn text_has_the_table_and_the_curves() {
    let printed = text("sweep n in 1..7 { odds I within $n }");
    assert!(
        printed.starts_with("n  odds I within $n\n1            14.29%\n"),
        "{printed}"
    );
    assert!(printed.contains("100% ┤"), "{printed}");
}

#[test]
fn a_long_sweep_shows_some_rows_and_says_so() {
    let printed = text("sweep n in 1..5000 { calc $n^2 }");
    assert!(printed.lines().count() < 30, "{printed}");
    assert!(
        printed.contains("25000000") && printed.contains("of 5,000 rows"),
        "{printed}"
    );
}

#[test]
fn csv_has_every_row_under_the_statements() {
    let desk = Desk::new();
    desk.script("sweep n in 1..100 --out t.csv { calc $n / 4 }")
        .text();

    let csv = desk.read("t.csv");
    assert_eq!(csv.lines().count(), 101);
    assert!(csv.starts_with("n,calc $n / 4,"), "{csv}");
    assert_eq!(csv.lines().nth(1), Some("1,0.25,1,4"));
}

#[test]
fn svg_names_a_line_for_each_answer() {
    let desk = Desk::new();
    desk.script("sweep n in 1..7 --out t.svg { odds I within $n; odds I within $n --as nes }")
        .text();

    let svg = desk.read("t.svg");
    let chart = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<&str> = chart
        .descendants()
        .filter_map(|node| node.text())
        .map(str::trim)
        .collect();
    for label in ["odds I within $n", "odds I within $n --as nes", "100%"] {
        assert!(texts.contains(&label), "no {label} in {texts:?}");
    }
}

#[test]
fn an_infinite_answer_is_null() {
    let rows = &json("sweep w in 0 1 { weights hit=$w miss=1; wait hit }")["rows"];
    assert!(rows[0]["answers"].get(0).unwrap().is_null());
    assert_eq!(rows[1]["answers"][0]["exact"], "2");
}

#[test]
fn a_block_that_ignores_the_variable_is_refused() {
    script("sweep n in 1..3 { odds I }").fails_with(&["never uses `$n`"]);
}

#[test]
fn an_error_in_the_block_names_the_value() {
    script("sweep n in 1..5 { calc 1 / ($n - 3) }").fails_with(&["n = 3", "divides by zero"]);
}

#[test]
fn a_block_needs_an_answer_that_is_a_number() {
    script("sweep n in 1..3 { echo $n }").fails_with(&["no answer"]);
    script("sweep n in 1..3 { calc [$n, 1] }").fails_with(&["not a number"]);
}

#[test]
fn bad_values_are_refused() {
    for (values, cause) in [
        ("1%..5%", "--step"),
        ("1..5 --step 0", "above 0"),
        ("5..1 --step 1", "count down"),
        ("a b --step 1", "not a range"),
        ("1..0", "no values"),
        ("1..100001", "100,000"),
        ("0..1 --step 1e-30", "100,000"),
    ] {
        script(&format!("sweep n in {values} {{ calc $n }}")).fails_with(&[cause]);
    }
}

#[test]
fn an_answer_that_only_some_rows_have_keeps_to_its_own_column() {
    let rows = &json("sweep n in 1..3 { if $n == 2 { calc 5 }; calc 10 * $n }")["rows"];
    assert_eq!(column(rows, "/answers/0/exact"), ["10", "20", "30"]);
    assert_eq!(rows[1]["answers"][1]["exact"], "5");
}
