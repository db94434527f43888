//! Questions about one trial. The figures are from icepool, or from listing every outcome.

use crate::harness::{Desk, column, json, script};
use crate::odds::{assert_chance, assert_chances, assert_is, assert_mean, assert_simulates, value};

#[test]
fn chances_of_totals_pools_and_named_rolls() {
    for (question, chance) in [
        ("3d6 == 10", "1/8"),
        ("2d20kh >= 15", "51/100"),
        ("4dF >= 2", "5/27"),
        ("sum(top([d12, d10, d4], 2)) >= 20", "1/20"),
        ("a + b == 7 given a > b where a = d6, b = d8", "1/5"),
        (
            "action > d10 and action > d10 where action = d6 + 1",
            "91/600",
        ),
        (
            "sick given positive where sick = chance(1%), positive = chance(if(sick, 95%, 5%))",
            "19/118",
        ),
        ("hand[1] == hand[3] where hand = dice(3, d6)", "1/36"),
        ("dice(1, d6) == [2]", "1/6"),
        ("draw(coin) == T and d4 > 2", "1/4"),
        ("draw(ranks) == draw(ranks)", "1/17"),
        ("dice(2, draw(ranks)) == [A, A]", "1/221"),
        ("draw(2d6) == 7", "1/6"),
        ("6 / (a - 1) == 2 given a > 1 where a = d6", "1/5"),
    ] {
        assert_chance(&format!("odds {question}"), chance);
    }
}

#[test]
fn an_explosion_is_cut_where_no_comparison_can_change() {
    for (question, chance) in [
        ("3d6! >= 20", "37/324"),
        ("6d10!!kh3 >= 30", "3867203/12500000"),
        ("10d10!cs>=8 >= 5", "4678419786333/20000000000000"),
        ("max(d4!, d6!) >= 8", "37/192"),
        ("d2! > 60", "1/1073741824"),
    ] {
        assert_chance(&format!("odds {question}"), chance);
    }
    assert_chance("randomizer r { give min(d2!, 41) }; odds 41", "1/1048576");
}

#[test]
fn an_endless_total_has_exact_rows_and_no_maximum() {
    let result = json("distribution d2!");
    assert_is(&result["mean"], "3");
    assert_is(&result["variance"], "8.000000000");
    assert_is(&result["rows"][2]["chance"], "1/8");
    assert_eq!(column(&result["rows"], "/value")[..3], ["1", "3", "5"]);
    assert!(result["bounded"] == false && result["max"].is_null() && result.get("as").is_none());
}

#[test]
fn what_no_depth_can_settle_is_numeric() {
    let tie = json("odds d6! == d6!");
    assert_eq!(tie["chance"]["method"], "numeric");
    assert!((value(&tie["chance"]) - 1.0 / 7.0).abs() < 1e-10);
    assert!((value(&json("distribution sum(dice(2, d6!))")["mean"]) - 8.4).abs() < 1e-9);
}

#[test]
fn a_mean_that_the_explosions_never_settle_is_null() {
    assert!(json("distribution 2^d2!")["mean"].is_null());
}

#[test]
fn large_pools_go_face_by_face() {
    assert_mean(
        "distribution dice(6, 4d6kh3)[5]",
        "67162896858829005509/4738381338321616896",
    );
    assert_mean("distribution dice(24, 4d6kh3)[17]", "13.7987708864");
    assert_mean("distribution sum(dice(d4, d6))", "35/4");
    assert_mean("distribution count(dice(300, d6), 6)", "50");
}

#[test]
fn texts_and_lists_get_a_row_each_and_no_mean() {
    let lists = json("distribution dice(2, d2) --simulate 10");
    assert_chances(&lists["rows"], "1/4 1/2 1/4");
    assert!(lists["mean"].is_null() && lists["rows"][1]["value"].is_array());

    let texts = json("distribution if(d4 == 1, rare, common)");
    assert_eq!(column(&texts["rows"], "/value"), ["common", "rare"]);
    assert_mean("distribution d4 == 1", "1/4");
}

#[test]
fn a_wait_counts_trials() {
    assert_mean("wait d20 >= 19", "10");
    assert_is(&json("wait d6 == 7 --simulate 3")["ever"], "0");
}

#[test]
fn simulated_trials_agree_with_the_answer() {
    let result = json("seed 1; odds a > 3 given a > 1 where a = d6 --simulate 2000");
    assert_simulates(&result["observed"], 0.6, 0.0);
}

#[test]
fn a_random_expression_is_a_randomizer() {
    assert_chance("odds 12 within 2 --as 2d6", "71/1296");
    assert_chance("odds \"true\" --as \"d20 >= 19\"", "1/10");
    assert_chance("randomizer 2d6 { give 1 }; odds 1 --as 2d6", "1");

    let desk = Desk::new().with("loaded.txt", "18 17 ".repeat(250));
    assert_eq!(desk.script("seed 1; deal 3d6 500; audit --as 3d6").code, 0);
    assert_eq!(desk.script("audit @loaded.txt --as 3d6").code, 1);
    assert_eq!(desk.script("verify 3 19 --as 3d6").code, 1);
    script("deal d6! 3").fails_with(&["min(d6!, 100)"]);
}

#[test]
fn what_belongs_to_draws_is_an_error_that_shows_the_line() {
    script("odds 2d6 == 12 within 24").fails_with(&[
        "`odds 12 within 24 --as 2d6`",
        "sum(dice(24, 2d6 == 12)) >= 1",
    ]);
    script("odds sum > d6").fails_with(&["a trial has none"]);
    script("odds d6 > 3 until 6").fails_with(&["no `until`"]);
    script("odds d6 > 3 --as d8").fails_with(&["one trial"]);
    script("odds 3d6").fails_with(&["`distribution 3d6`"]);
    script("odds d6 > 3 given d6 > 6").fails_with(&["in no trial"]);
    script("odds a > 1 where a = d6 given a > 2").fails_with(&["last clause"]);
    script("odds a > 1 where a = d6, a = d8").fails_with(&["named twice"]);
}
