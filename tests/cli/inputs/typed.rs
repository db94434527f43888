//! Weights as they are typed.

use super::sample::with_file;
use crate::harness::{Outcome, json, script};

fn typed(entries: &str) -> Outcome {
    with_file("", &format!("weights {entries}; weights"))
}

#[test]
fn every_way_to_write_a_pair_works() {
    let cases = [
        ("a=0.1 b=0.2 c=0.7", "a=1/10 b=1/5 c=7/10"),
        ("a=0.0001% b=99.9999%", "a=1/1000000 b=999999/1000000"),
        (
            "a=2 b=18446744073709551615",
            "a=2/18446744073709551617 b=18446744073709551615/18446744073709551617",
        ),
        ("a=1e308 b=1e308", "a=1/2 b=1/2"),
        ("ZigZag = 8, Line = 1", "ZigZag=8/9 Line=1/9"),
        ("ZigZag:8 Line: 1", "ZigZag=8/9 Line=1/9"),
        ("a=1,000,b=3_000", "a=1/4 b=3/4"),
    ];
    for (entries, expected) in cases {
        typed(entries).has_items(expected);
    }
}

#[test]
fn a_bad_entry_is_named() {
    let faults = [
        ("a=0 b=0", "a and b"),
        ("a=2 b=-1", "`b`"),
        ("a=nan", "`a`"),
        ("a=inf", "`a`"),
        ("a= b=1", "`a`"),
        ("a=1/0", "`a`"),
        ("a='1 in 0'", "`a`"),
        ("a=1 a=1 b=1", "entry 1 and entry 2"),
    ];
    for (entries, phrase) in faults {
        script(&format!("weights {entries}")).fails_with(&[phrase]);
    }
}

#[test]
fn curly_quotes_work() {
    assert_eq!(
        json("echo “near miss” ‘$x’ O’Neil")["text"],
        "near miss $x O’Neil"
    );
}

#[test]
fn rest_is_what_the_others_leave_of_one() {
    typed("whip=1/512 other=rest").has_items("whip=1/512 other=511/512");
    typed("a=10% other=rest b=0.4").has_items("a=1/10 other=1/2 b=2/5");
    typed("a=1 other=rest").has_items("a=1 other=0");
    typed("a=1% b=4% other=rest; weights --update a=6% other=rest")
        .has_items("a=3/50 b=1/25 other=9/10");
}

#[test]
fn there_must_be_one_rest_and_room_for_it() {
    typed("a=2 other=rest").fails_with(&["add up to 2", "no rest"]);
    typed("a=1/2 b=rest c=rest").fails_with(&["only one"]);
}

#[test]
fn a_held_number_may_be_longer_than_a_typed_one() {
    let chance = json("let p = odds Line --within 900; weights a=$p b=$p --relative; odds a");
    assert_eq!(chance["chance"]["exact"], "1/2");
}

#[test]
fn weights_remember_their_worst_precision() {
    let shown = json("let r = sqrt(2); weights a=$r b=1; weights --update b=2; weights");
    assert_eq!(shown["items"][0]["chance"]["method"], "numeric");
}
