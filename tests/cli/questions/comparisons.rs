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
    assert_eq!(
        column(
            &json("distribution 3d6 vs d20")["series"],
            "/variance/exact"
        ),
        ["35/4", "133/4"]
    );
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

/// The text of one file within a workbook.
fn part(desk: &Desk, workbook: &str, name: &str) -> String {
    let file = std::fs::File::open(desk.path(workbook)).unwrap();
    let mut archive = zip::ZipArchive::new(file).unwrap();
    std::io::read_to_string(archive.by_name(name).unwrap()).unwrap()
}

#[test]
fn out_sheet_adds_a_sheet_or_replaces_it() {
    let desk = Desk::new();
    let lines = r#"weights --out r.xlsx
        for n in 2..3 { distribution sum within $n --as d6 --out r.xlsx --out-sheet "$n dice" }
        odds I vs T --title "=Sheet1!A1" --out r.xlsx --out-sheet "2 DICE""#;
    assert_eq!(desk.script(lines).code, 0);

    let contents = part(&desk, "r.xlsx", "xl/workbook.xml");
    let contents = roxmltree::Document::parse(&contents).unwrap();
    let names = contents.descendants().filter_map(|it| it.attribute("name"));
    assert_eq!(names.collect::<Vec<_>>(), ["Sheet1", "2 DICE", "3 dice"]);

    let texts = part(&desk, "r.xlsx", "xl/sharedStrings.xml");
    assert!(
        texts.contains("Standard deviation") && texts.contains("At most"),
        "{texts}"
    );
    assert!(part(&desk, "r.xlsx", "xl/worksheets/sheet3.xml").contains("<v>10.5</v>"));
    let chart = part(&desk, "r.xlsx", "xl/charts/chart1.xml");
    assert!(
        chart.contains("<c:f>'2 DICE'!$A$1</c:f>") && !chart.contains("<c:f>Sheet1"),
        "{chart}"
    );
}

#[test]
fn out_sheet_needs_a_workbook_and_loses_no_turn_of_a_loop() {
    script("odds I --out r.csv --out-sheet a").fails_with(&["needs a workbook"]);
    script("odds I --out r.xlsx --out-sheet a/b").fails_with(&["name of a sheet"]);
    script("repeat 2 { odds I --out r.xlsx --out-sheet a }")
        .fails_with(&["this statement has written"]);
}
