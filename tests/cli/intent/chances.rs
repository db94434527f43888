//! Chances add up to 1.

use super::{assert_near, chance, suggested_chances};
use crate::harness::{Desk, json, script, text};

#[test]
fn chances_that_fall_short_offer_the_rest_and_shares() {
    let found = suggested_chances("if true { weights rare=1% epic=0.1%; odds rare }");
    assert_near(found[0], 0.01);
    assert_near(found[1], 1.0 / 1.1);

    let found = suggested_chances("if true { weights rare=0.01; odds rare within 50 }");
    assert_near(found[0], 1.0 - 0.99_f64.powi(50));
}

#[test]
fn each_way_to_write_a_chance_must_add_up() {
    for entries in [
        "common=90 rare=5%",
        "a=60% b=60%",
        "a=0.4 b=0.5",
        "a=\"1 in 5\" b=3",
        "a:1% b:2%",
        "other=5% b=5%",
        "a=49% b=49.9%",
    ] {
        script(&format!("weights {entries}")).fails_with(&["not to 100%", "--relative"]);
    }
}

#[test]
fn a_gap_of_one_point_is_rounding_and_counts_need_no_sum() {
    for (entries, exact) in [
        ("a=33% b=33% c=33%", "1/3"),
        ("a=50.5% b=50.5%", "1/2"),
        ("a=0.5 b=2", "1/5"),
        ("a=0.4 b=0.5 --relative", "4/9"),
        ("a=1% b=2% --rest c", "1/100"),
    ] {
        assert_eq!(
            text(&format!("weights {entries}; let p = odds a; echo $p")),
            exact
        );
    }
}

#[test]
fn a_file_of_chances_offers_the_rest_as_an_option() {
    for (table, expected) in [
        ("Item,Chance (%)\nrare,1\nepic,0.1\n", 0.01),
        ("Item,Rate\nrare,1/512\nepic,1/5000\n", 1.0 / 512.0),
    ] {
        let desk = Desk::new().with("t.csv", table);
        desk.script("weights @t.csv")
            .fails_with(&["--rest other", "--relative"]);
        assert_near(
            chance(&desk.script("weights @t.csv --rest other; odds rare --json")),
            expected,
        );
    }

    let desk = Desk::new().with("t.csv", "item,drop_chance\nPelt,0.5\nClub,0.6\nCrown,0.2\n");
    desk.script("weights @t.csv")
        .fails_with(&["130%", "several can come at once"]);
}

#[test]
fn the_percentages_of_pick_add_up_too() {
    let found =
        suggested_chances("if true { randomizer r { give pick(rare=1%, epic=0.1%) }; odds rare }");
    assert_near(found[0], 0.01);
    assert_near(found[1], 1.0 / 1.1);
    script("calc pick(a=60%, b=60%)").fails_with(&["120%"]);
}

#[test]
fn pick_takes_a_rest_even_of_weights_that_are_drawn() {
    let rule = "randomizer r { give pick(miss=rest, hit=roll(3) * 10%) }";
    assert_eq!(
        json(&format!("{rule}; odds miss"))["chance"]["exact"],
        "4/5"
    );
    assert_eq!(text("calc pick(a=0%, b=rest)"), "b");
    script("calc pick(a=rest, b=rest)").fails_with(&["only one"]);
    script("calc pick(a=2, b=rest)").fails_with(&["below 0"]);
}
