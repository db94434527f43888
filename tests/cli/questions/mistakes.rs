//! Each mistake gets a caret, and the line that was probably meant.

use super::on_one_line;
use crate::harness::script;

/// Checks that a line fails with carets under `spot`, and with `advice` in its message.
#[track_caller]
fn assert_marks(line: &str, spot: &str, advice: &str) {
    let outcome = script(line);
    outcome.fails_with(&[]);
    assert!(
        on_one_line(&outcome.err).contains(advice),
        "{}",
        outcome.err
    );

    let lines: Vec<&str> = outcome.err.lines().collect();
    let carets = lines.iter().position(|line| line.ends_with('^')).unwrap();
    let marked = lines[carets].find('^').unwrap()..lines[carets].len();
    assert_eq!(&lines[carets - 1][marked], spot, "{}", outcome.err);
}

#[test]
fn a_count_of_all_the_draws_asks_for_within() {
    assert_marks(
        "odds sum == 7 --as d6",
        "sum",
        "`odds sum == 7 within 2 --as d6`",
    );
    assert_marks("odds Line >= 2", "Line", "`odds Line >= 2 within 10`");
}

#[test]
fn a_misspelt_clause_after_an_item_is_not_taken_for_a_pattern() {
    assert_marks("odds T witin 3", "witin", "`odds T within 3`");
    assert_marks("odds T after I", "after", "`odds T --after I`");
}

#[test]
fn one_number_after_in_suggests_within() {
    assert_marks("odds T in 3", "3", "`odds T within 3`");
    assert_marks("odds T in 1 within 3", "1", "`odds T == 1 within 3`");
}

#[test]
fn a_bare_number_after_or_suggests_in() {
    assert_marks(
        "odds sum == 7 or 11 within 2 --as d6",
        "11",
        "`odds sum in [7, 11] within 2 --as d6`",
    );
}

#[test]
fn a_bare_number_after_or_that_is_an_item_offers_both_readings() {
    script("odds sum == 7 or 5 within 2 --as d6")
        .fails_with(&["sum in [7, 5]", "or count(5) >= 1"]);
}

#[test]
fn a_range_after_equals_suggests_in() {
    assert_marks(
        "odds I == 2..4 within 20",
        "2..4",
        "`odds I in 2..4 within 20`",
    );
}

#[test]
fn a_comparison_of_numbers_suggests_count() {
    assert_marks(
        "odds 6 >= 2 within 5 --as d6",
        "6 >= 2",
        "`odds count(6) >= 2 within 5 --as d6`",
    );
}

#[test]
fn a_quantity_that_is_a_number_suggests_count() {
    assert_marks(
        "distribution 6 within 5 --as d6",
        "6",
        "`distribution count(6) within 5 --as d6`",
    );
}

#[test]
fn a_number_as_a_condition_suggests_distribution() {
    assert_marks(
        "odds sum within 2 --as d6",
        "sum",
        "`distribution sum within 2 --as d6`",
    );
}

#[test]
fn a_mistyped_name_suggests_the_nearest() {
    assert_marks(
        "odds Lien >= 2 within 9",
        "Lien",
        "`odds Line >= 2 within 9`",
    );
    assert_marks(
        "odds spaeds within 2 --as cards",
        "spaeds",
        "`odds spades within 2 --as cards`",
    );
}

#[test]
fn a_mistyped_measure_suggests_the_nearest() {
    assert_marks("odds streek(I) > 1 within 9", "streek", "streak");
}

#[test]
fn an_item_of_another_randomizer_suggests_as() {
    assert_marks("wait HH", "HH", "`wait HH --as coin`");
    assert_marks(
        "odds sum == 7 within 2",
        "sum",
        "`odds sum == 7 within 2 --as d6`",
    );
}

#[test]
fn digits_that_are_no_item_suggest_quotes() {
    assert_marks("wait 66 --as d6", "66", r#"`wait "66" --as d6`"#);
}

#[test]
fn a_range_without_draws_suggests_it() {
    assert_marks(
        "odds count(I, 1..3) == 1",
        "count(I, 1..3)",
        "`odds count(I, draws 1..3) == 1`",
    );
}

#[test]
fn several_items_for_one_argument_suggest_a_list() {
    assert_marks(
        "wait streak(S, Z) == 2",
        "streak(S, Z)",
        "`wait streak([S, Z]) == 2`",
    );
}

#[test]
fn a_pattern_for_a_group_suggests_brackets() {
    assert_marks("wait distinct(SZ) == 2", "SZ", "`wait distinct([SZ]) == 2`");
}

#[test]
fn draws_must_rise() {
    assert_marks("odds count(I, draws 3..1) == 1", "3..1", "must rise");
}

#[test]
fn within_is_a_whole_number() {
    assert_marks("odds I within 0", "0", "from 1 to");
    assert_marks("odds I within 2.5", "2.5", "whole number");
}

#[test]
fn a_wait_with_within_suggests_odds() {
    assert_marks("wait I within 3", "3", "`odds I within 3`");
}

#[test]
fn an_impossible_given_is_marked() {
    assert_marks("odds T within 2 given II", "II", "can never be so");
}

#[test]
fn an_until_that_may_never_hold_asks_for_within() {
    assert_marks(
        "odds 6 until sum == 2 --as d6",
        "sum == 2",
        "`odds 6 until sum == 2 within 100 --as d6`",
    );
}

#[test]
fn a_quantity_that_may_have_no_value_is_marked() {
    assert_marks("distribution when(I) within 3", "when(I)", "no value");
}

#[test]
fn a_question_has_a_limit_on_its_size() {
    let terms = ["I"; 3000].join(" + ");
    script(&format!("odds {terms} > 1 within 3")).fails_with(&["limit of 2,000 parts"]);
}

#[test]
fn a_measure_in_an_index_is_shown_how_to_write_a_payoff() {
    let table = "let v = [10, 0, 5]";
    assert_marks(
        &format!("{table}; distribution $v[sum] within 1 --as d3"),
        "sum",
        "if(sum == 1, 10, 0)",
    );
}
