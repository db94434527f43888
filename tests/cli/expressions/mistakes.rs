//! Mistakes get a caret on the spot, and what was probably meant.

use crate::harness::script;

/// The text of the last line of `script` that its error's carets lie under.
#[track_caller]
fn spot(line: &str) -> String {
    let outcome = script(line);
    let mut rows = outcome.err.lines().filter_map(|row| row.split_once("| "));
    let (_, carets) = rows
        .find(|(_, row)| row.trim_start().starts_with('^'))
        .unwrap();

    let start = carets.find('^').unwrap();
    line[start..start + carets.matches('^').count()].to_owned()
}

#[test]
fn a_variable_without_its_dollar_is_pointed_at() {
    let line = "let n = 3; calc 2 * (n + 1)";
    assert_eq!(spot(line), "n");
    script(line).fails_with(&["needs a number", "$n"]);
}

#[test]
fn a_division_by_zero_is_pointed_at() {
    assert_eq!(spot("calc 5 + 1 / (2 - 2) + 7"), "1 / (2 - 2)");
}

#[test]
fn a_mistyped_function_suggests_the_nearest() {
    assert_eq!(spot("calc 1 + chose(5, 2)"), "chose");
    script("calc chose(5, 2)").fails_with(&["choose"]);
}

#[test]
fn another_languages_function_suggests_ours() {
    script("calc comb(5, 2)").fails_with(&["choose(n, k)"]);
    script("calc log(5)").fails_with(&["ln(x)"]);
    script("calc e^2").fails_with(&["exp(x)"]);
}

#[test]
fn a_wrong_count_of_arguments_shows_the_usage() {
    script("calc choose(5)").fails_with(&["takes 2 values, not 1", "choose(n, k)"]);
}

#[test]
fn adding_an_entry_to_a_list_suggests_brackets() {
    script("calc [a] + b").fails_with(&["[b]"]);
}

#[test]
fn unlike_values_cannot_be_compared() {
    script("calc 1 + 1 == two").fails_with(&["number cannot be compared with text"]);
    script("calc [S, Z] == S").fails_with(&["x in list"]);
    script("calc [1, 2] < [3, 4]").fails_with(&["no order"]);
}

#[test]
fn values_outside_a_functions_domain_are_errors() {
    for (expression, cause) in [
        ("sqrt(-1)", "no square root"),
        ("ln(0)", "above 0"),
        ("(-8)^(1/3)", "not whole"),
        ("0^-1", "divides by zero"),
        ("5 mod 0", "divides by zero"),
        ("factorial(-1)", "0 or more"),
        ("choose(5, 1.5)", "whole number"),
        ("max([])", "empty list"),
        ("5..1", "count down"),
        ("1 and true", "neither true nor false"),
    ] {
        script(&format!("calc {expression}")).fails_with(&[cause]);
    }
}
