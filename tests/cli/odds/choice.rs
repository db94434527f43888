//! Which randomizer a command is about when it names none.

use crate::harness::json;

#[track_caller]
fn assert_about(script: &str, randomizer: &str) {
    assert_eq!(json(script)["as"], randomizer, "{script}");
}

#[test]
fn a_question_is_about_the_one_that_has_its_items() {
    assert_about("odds L", "bag");
    assert_about("odds Line", "weights");
    assert_about("weights L=1; odds T", "bag");
}

#[test]
fn of_two_that_would_do_it_is_the_one_set_last() {
    assert_about("weights L=1 M=1; odds L", "weights");
    assert_about("weights L=1; pool LM; collect", "bag");
}

#[test]
fn a_randomizer_that_is_set_aside_must_be_named() {
    assert_about("randomizer two bag --copies 2; odds L", "two");
    assert_about("randomizer two bag --copies 2 --aside; odds L", "bag");
}

#[test]
fn resetting_the_weights_leaves_the_bag_as_the_one_set_last() {
    assert_about("weights L=1 M=1; reset weights; odds L", "bag");
}

#[test]
fn a_check_of_the_last_game_is_about_its_randomizer() {
    assert_about("pick 9; verify", "weights");
    assert_about("deal nes; stats", "nes");
}

#[test]
fn verify_takes_a_typed_sequence_to_be_from_the_bag() {
    assert_about("pick 9; verify L", "bag");
}

#[test]
fn stats_is_about_the_one_that_has_the_typed_items() {
    assert_about("stats Line ZigZag", "weights");
}
