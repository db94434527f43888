//! Each answer says its question back, and when it was judged.

use super::on_one_line;
use crate::harness::text;

#[track_caller]
fn assert_says(line: &str, words: &str) {
    let shown = on_one_line(&text(line));
    assert!(shown.contains(words), "{shown}");
}

#[test]
fn a_plain_count_says_how_many_draws_there_are() {
    assert_says(
        "odds I within 3",
        "the chance that at least one I is drawn in 3 draws is",
    );
    assert_says(
        "odds I >= 3 within 20",
        "I is drawn at least 3 times in 20 draws",
    );
}

#[test]
fn anything_else_is_judged_after_some_draws() {
    assert_says(
        "odds sum == 7 within 2 --as d6",
        "after 2 rolls, the chance that the sum is 7 is",
    );
}

#[test]
fn with_no_clause_items_come_next() {
    assert_says("odds T or I", "game, the chance that T or I comes next is");
    assert_says(
        "odds T given at(3, I)",
        "the first draw is T, given that the third draw is I, is",
    );
}

#[test]
fn until_says_when_drawing_stops() {
    assert_says(
        "odds HH until HH or TT within 9 --as coin",
        "stopping as soon as HH or TT occurs, or else after 9 flips, the chance that HH occurs",
    );
}

#[test]
fn counts_of_items_are_times() {
    assert_says(
        "odds count(6) == 2 within 5 --as d6",
        "6 is rolled exactly twice",
    );
    assert_says("odds not I within 5", "no I is drawn");
    assert_says(
        "odds H > T within 5 --as coin",
        "H is flipped more often than T",
    );
}

#[test]
fn counts_of_groups_are_draws() {
    assert_says(
        "odds 2 <= red <= 3 within 5 --as cards",
        "2 to 3 red cards are drawn",
    );
    assert_says(
        "odds count([S, Z], draws 2..4) == 1",
        "exactly 1 of draws 2 to 4 is S or Z",
    );
}

#[test]
fn built_in_groups_have_nouns() {
    assert_says(
        "odds king or heart --as cards",
        "the first draw is a king or a heart",
    );
    assert_says(
        "odds ace within 5 --as cards",
        "at least one ace is drawn in 5 draws",
    );
    assert_says(
        "odds even = 2 within 3 --as d6",
        "exactly 2 even numbers are rolled",
    );
}

#[test]
fn a_bound_on_the_left_is_turned_around() {
    assert_says("odds 9 < sum within 2 --as d6", "the sum is more than 9");
}

#[test]
fn mixed_ands_and_ors_have_brackets() {
    assert_says(
        "odds T and (S or Z) within 3",
        "at least one T is drawn, and (S or Z is drawn)",
    );
}

#[test]
fn arithmetic_has_brackets_where_it_needs_them() {
    assert_says(
        "distribution 2 * (sum - lowest) + 1 within 2 --as d6",
        "2 times (the sum minus the lowest roll) plus 1 is",
    );
}

#[test]
fn a_long_fraction_is_broken_to_fit_the_screen() {
    let shown = text("weights a=1 b=9; odds a within 60");
    assert!(
        shown.ends_with(&format!("/\n1{}", "0".repeat(60))),
        "{shown}"
    );
}

#[test]
fn a_wait_says_what_it_counts() {
    assert_says(
        "wait alike >= 2 --as d6",
        "rolls until some item is rolled at least twice is",
    );
    assert_says(
        "wait I --rounds",
        "the number of rounds until I is drawn is",
    );
}
