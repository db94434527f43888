//! Past a limit there is an error that names it, within 512 MiB.
#![cfg(unix)]

use crate::harness::{Desk, Outcome};

fn capped(script: &str) -> Outcome {
    Desk::new()
        .with("s.tetro", script)
        .shell("ulimit -v 524288; tetro s.tetro")
}

#[test]
fn a_huge_number_is_refused_before_it_is_computed() {
    for expression in [
        "9^9^9",
        "(1/2)^1e100",
        "factorial(1e9)",
        "choose(1e30, 1e20)",
        "round(1/3, 1e9)",
    ] {
        capped(&format!("calc {expression}")).fails_with(&["100,000 digits"]);
    }
}

#[test]
fn a_number_that_keeps_growing_is_stopped() {
    capped("let x = 3; while true { let x = $x * $x }").fails_with(&["100,000 digits"]);
}

#[test]
fn a_huge_power_of_one_is_no_huge_number() {
    assert_eq!(capped("calc (-1)^(10^100 + 1)").text(), "-1");
}

#[test]
fn a_float_does_not_become_infinite() {
    capped("calc exp(1000)").fails_with(&["1.8e308"]);
}

#[test]
fn a_huge_list_is_refused() {
    for expression in [
        "1..1e12",
        "[a] * 1e18",
        "[[a] * 1e4] * 1e4",
        "[10^99999] * 1e5",
    ] {
        capped(&format!("calc {expression}")).fails_with(&["10,000,000 entries"]);
    }
}

#[test]
fn a_list_that_holds_itself_twice_is_stopped() {
    capped("let a = []; while true { let a = [$a, $a] }").fails_with(&["10,000,000 entries"]);
}

#[test]
fn lists_do_not_nest_without_end() {
    capped("let a = []; while true { let a = [ $a ] }").fails_with(&["limit of 64"]);
}

#[test]
fn long_lists_that_wait_to_be_joined_are_counted_together() {
    let expression = format!("{}[]{}", "(1..3e6) + (".repeat(20), ")".repeat(20));
    capped(&format!("calc {expression}")).fails_with(&["20,000,000 entries"]);
}

#[test]
fn a_text_that_keeps_doubling_is_stopped() {
    capped("let x = abc; while true { let x = \"$x$x\" }").fails_with(&["256 MiB"]);
}
