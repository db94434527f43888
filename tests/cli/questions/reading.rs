//! What words are taken to be, and which randomizer they are about.

use crate::harness::{Desk, json, script};
use crate::odds::{assert_chance, assert_is};

#[test]
fn an_item_comes_before_a_measure_unless_it_is_called() {
    assert_chance("weights sum=1 other=1; odds sum == 2 within 2", "1/4");
    assert_chance("group sum 1; odds sum() == 2 within 1 --as d6", "1/6");
}

#[test]
fn a_measure_comes_before_a_pattern_unless_it_is_quoted() {
    assert_chance("weights D=1 R=1 A=1 W=1 S=1; odds draws == 5 within 5", "1");
    assert_chance(
        r#"weights D=1 R=1 A=1 W=1 S=1; odds "draws" within 5"#,
        "1/3125",
    );
}

#[test]
fn brackets_without_a_comma_are_a_pattern() {
    assert_chance("odds [SZ]p2 within 2", "1/21");
    assert_chance("odds [S, Z] within 2", "11/21");
}

#[test]
fn a_quoted_name_may_have_spaces() {
    assert_chance(
        r#"pool "Ember Fox"=1 other=3; odds "Ember Fox" within 2"#,
        "1/2",
    );
    assert_chance(r#"pool "Ember Fox"=1 other=3; odds "Ember Fox""#, "1/4");
}

#[test]
fn a_variable_may_hold_a_number_a_name_or_a_list() {
    assert_chance("let n = 2; odds H == $n within $n --as coin", "1/4");
    assert_chance("let side = H; odds $side == 2 within 2 --as coin", "1/4");
    assert_chance("let face = 6; odds $face within 1 --as d6", "1/6");
    assert_chance("let both = [S] + [Z]; odds $both within 1", "2/7");
}

#[test]
fn dealt_pieces_are_a_pattern() {
    assert_chance("let start = bag 2; odds $start within 2", "1/42");
}

#[test]
fn functions_of_lists_are_constants() {
    let line = "let l = [1, 1, 2]; odds sum == sum($l) + count($l, 1) within 1 --as d6";
    assert_chance(line, "1/6");
}

#[test]
fn an_inexact_constant_makes_the_answer_inexact() {
    assert_eq!(
        json("odds sum > sqrt(2) within 1 --as d6")["chance"]["method"],
        "numeric"
    );
}

#[test]
fn a_lone_word_from_the_systems_shell_is_the_question() {
    let result = Desk::new()
        .run(&["odds", "T or I within 3", "--json"])
        .json();
    assert_is(&result["chance"], "5/7");
}

#[test]
fn a_pattern_has_commas_for_any_randomizer() {
    assert_chance("odds H,T,H --as coin", "1/8");
    assert_chance("odds AS,KS --as cards", "1/2652");
    script("odds H T H --as coin").fails_with(&["odds H,T,H --as coin"]);
}

#[test]
fn or_is_a_keyword_even_among_letters() {
    assert_chance("pool T O R I; odds T or I", "1/2");
    assert_chance("odds Q or Z --as scrabble", "1/50");
}

#[test]
fn a_bar_between_items_is_an_error_that_offers_both_readings() {
    script("odds 'T|I'").fails_with(&["`odds T or I`", "`odds \"T,I\"`"]);
}

#[test]
fn a_question_is_about_the_rule_that_was_set_last() {
    let rule = "randomizer only { give T }";
    assert_eq!(json(&format!("{rule}; odds T"))["as"], "only");
    assert_eq!(json(&format!("{rule}; pool T I; odds T"))["as"], "bag");
    assert_eq!(json(&format!("{rule}; reset; odds T"))["as"], "bag");
}

#[test]
fn the_randomizer_must_have_every_item() {
    assert_eq!(
        json("randomizer only { give T }; odds T given not I")["as"],
        "bag"
    );
}
