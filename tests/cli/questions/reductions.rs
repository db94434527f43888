//! Questions whose plain chain is endless or too long, against closed forms and against that chain.

use serde_json::Value;

use crate::harness::{json, script, text};
use crate::odds::{assert_chance, assert_is, assert_mean, value};

#[track_caller]
fn assert_near(number: &Value, expected: f64) {
    assert!(
        (value(number) / expected - 1.0).abs() < 1e-9,
        "{number} is not {expected}"
    );
}

#[test]
fn a_count_until_a_rare_stop_is_solved_as_a_wait_is() {
    let count = "weights a=1e-6 b=rest; let d = distribution b until a; echo $d.mean $d.p50 $d.min";
    assert_eq!(text(count), "999999 693146 0");
}

#[test]
fn a_long_sum_has_the_rows_of_the_capped_one() {
    let weights = "weights 0=50 1=30 3=19.9 2=0.1";
    let stop = "until count(2) >= 2 --as weights";
    let whole = json(&format!("{weights}; distribution sum {stop}"));
    let capped = json(&format!("{weights}; distribution min(sum, 12) {stop}"));

    assert_is(&whole["mean"], "1798");
    for row in 0..8 {
        assert_eq!(whole["rows"][row], capped["rows"][row]);
    }
}

#[test]
fn a_wait_in_a_huge_bag_is_exact() {
    let wait = "pool a=1 b=999999; let w = wait a; echo $w.mean $w.p50 $w.p99";
    assert_eq!(text(wait), "1000001/2 500000 990000");
}

#[test]
fn a_wait_in_a_large_bag_is_what_its_chain_gives() {
    let pool = "pool a=9000 b=1000 c=10000";
    let short = json(&format!("{pool}; wait a + b >= 3"));
    let chain = json(&format!("{pool}; odds a + b >= 3 within 9"));

    assert_eq!(short["rows"][6]["at_most"], chain["chance"]);
    assert_is(&short["mean"], "60003/10001");
    let rows = &short["rows"].as_array().unwrap()[..200];
    let square = |row: &Value| row["value"].as_f64().unwrap().powi(2) * value(&row["chance"]);
    let variance = rows.iter().map(square).sum::<f64>() - value(&short["mean"]).powi(2);
    assert_near(&short["variance"], variance);
}

#[test]
fn a_stop_that_never_comes_is_found_before_the_quantity_is_followed() {
    script("distribution I until III --as 7-bag").fails_with(&["would never stop"]);
}

#[test]
fn games_that_never_stop_and_never_count_are_left_out() {
    let rule = "randomizer r {
      remember kind = pick([live, dead])
      if $kind == dead { give c } else { give pick([a, b]) }
    }";
    assert_mean(&format!("{rule}; distribution draws until a given a"), "2");
    assert_chance(&format!("{rule}; odds b until a given no c"), "1/2");
    assert_chance(
        "odds at(2, H) until at(1, H) and T given at(1, H) --as coin",
        "1/2",
    );
    script(&format!("{rule}; odds b until a given c or a")).fails_with(&["might never stop"]);
}

#[test]
fn a_gambler_with_no_ceiling_goes_broke_in_the_known_time() {
    let rule = "randomizer r {
      remember m = 10
      if chance(1/3) { let m = $m + 1 } else { let m = $m - 1 }
      if $m <= 0 { give broke } else { give play }
    }";
    let wait = json(&format!("{rule}; wait broke"));
    assert_eq!(wait["mean"]["method"], "numeric");
    assert_near(&wait["mean"], 30.0);
}

#[test]
fn a_walk_that_drifts_away_has_a_chance_of_ever_stopping() {
    for (condition, ever) in [("H > T", 2.0 / 3.0), ("T - H <= -2", 4.0 / 9.0)] {
        let wait = json(&format!("weights H=4 T=6; wait {condition} --as weights"));
        assert_near(&wait["ever"], ever);
        assert!(wait["mean"].is_null() && wait["p90"].is_null());
    }
    assert_near(
        &json("weights H=4 T=6; wait H > T --as weights")["rows"][1]["chance"],
        0.096,
    );
}

#[test]
fn a_small_chain_takes_a_billion_draws_at_once() {
    assert_near(
        &json("odds sum mod 7 == 0 within 1e9 --as d6")["chance"],
        1.0 / 7.0,
    );

    // An even number of hits in n draws has the chance (1 + (1 - 2p)^n) / 2.
    let parity = "randomizer r { remember n = 0; let n = 1 - $n; if $n == 1 and chance(1e-9) { give a } else { give b } }";
    let even = json(&format!("{parity}; odds a mod 2 == 0 within 2e9"));
    assert_near(&even["chance"], (1.0 + (-2.0 - 2e-9f64).exp()) / 2.0);
}

#[test]
fn a_sum_of_very_many_dice_has_the_chances_of_its_exact_tail() {
    let many = json("distribution sum within 10000 --as d6");
    assert_near(&many["mean"], 35_000.0);
    assert_near(&many["variance"], 10_000.0 * 35.0 / 12.0);
    assert_eq!(
        (&many["min"], &many["max"]),
        (&10_000.into(), &60_000.into())
    );

    let rows = many["rows"].as_array().unwrap();
    let row = rows.iter().find(|row| row["value"] == 34_000).unwrap();
    let exact = json("odds sum <= 34000 within 10000 --as d6");
    assert_near(&row["at_most"], value(&exact["chance"]));
}

#[test]
fn a_gambler_with_no_limit_is_ruined_in_the_stake_over_the_drift() {
    let gambler = "randomizer r { remember m = 10; let m = $m + if(chance(18/38), 1, -1); \
                   if $m <= 0 { give broke } else { give play } }";
    let wait = json(&format!("{gambler}; wait broke"));
    assert_eq!(wait["mean"]["method"], "numeric");
    assert_near(&wait["mean"], 190.0);
}

#[test]
fn a_simulated_answer_says_what_was_too_large() {
    let said = text("odds II --as tgm3").replace('\n', " ");
    assert!(
        said.contains("simulated, as this randomizer has too many states"),
        "{said}"
    );
    assert!(!text("odds II --as tgm2").contains("simulated"));
}

#[test]
fn a_counter_that_is_long_but_has_an_end_is_not_taken_for_an_endless_one() {
    let rule = "randomizer r { remember n = 0; let n = ($n + 1) mod 200000; \
                if $n == 0 { give a } else { give b } }";
    assert_eq!(
        text(&format!("{rule}; let w = wait a; echo $w $w.mean.method")),
        "200000 exact"
    );
}
