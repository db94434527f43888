//! Commands' results in expressions.

use super::assert_written;
use crate::harness::{script, text};

#[test]
fn a_result_stands_for_its_main_value() {
    assert_written(
        "let p = odds I --within 3",
        &[("1 - $p", "4/7"), ("[$p] == [3/7]", "true")],
    );
}

#[test]
fn a_held_sequence_is_a_list_of_its_pieces() {
    let cases = [
        ("len($q)", "14"),
        ("count($q, I)", "2"),
        ("$q[2]", "O"),
        ("$q[1..3] == [S, O, I]", "true"),
        ("$q == SOILJTZJSOLZTI", "true"),
    ];
    assert_written("seed 42; let q = bag 14", &cases);
}

#[test]
fn a_piece_that_is_named_by_a_number_is_that_number() {
    let setup = "pool 1..6; let all = bag 6; let one = bag 1";
    assert_written(
        setup,
        &[("sum($all)", "21"), ("sum($one) == $one + 0", "true")],
    );
}

#[test]
fn a_sequence_too_long_for_a_list_has_a_length() {
    assert_written(
        "let q = bag 1e12",
        &[("len($q)", "1000000000000"), ("len($q[1..7])", "7")],
    );
}

#[test]
fn a_row_is_found_by_place_or_by_name() {
    let cases = [
        ("$r.items[2].name", "7"),
        ("$r.items[\"7\"].copies", "3"),
        ("$r.items[x].copies", "1"),
        ("len($r.items[2..9])", "2"),
    ];
    assert_written("let r = pool 2=5 7=3 x=1", &cases);
}

#[test]
fn a_number_after_a_dot_is_a_position() {
    assert_eq!(text("let r = pool 2..12; echo $r.items.7.name"), "8");
}

#[test]
fn a_position_past_the_end_is_never_taken_for_a_name() {
    let outcome = script("let r = pool 5..7; echo $r.items.7.name");
    assert_eq!(outcome.out, "");
    assert!(outcome.err.contains("write `[\"7\"]`"), "{}", outcome.err);
}

#[test]
fn the_rows_of_a_table_can_be_added_up() {
    let script = "let r = weights 1..6=1; let mean = 0
        for row in $r.items { let mean = $mean + $row.name * $row.chance }
        echo $mean";
    assert_eq!(text(script), "3.5");
}

#[test]
fn a_table_is_no_operand() {
    script("let r = pool a b; calc $r.items + 1").fails_with(&["a table", ".1.name"]);
}

#[test]
fn null_is_no_operand() {
    script("let d = drought I --as memoryless; calc $d.max + 1").fails_with(&["null", "bounded"]);
}
