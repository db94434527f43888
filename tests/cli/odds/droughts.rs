//! Droughts. The variances of `memoryless`, `7-bag`, `14-bag`, `7+1`, `classic`, `tgm1` and `tgm2`
//! are also those of tiehuis/faststack's `test/test_randomizer.c`.

use serde_json::Value;

use super::{assert_is, assert_simulates, value};
use crate::harness::json;

/// Each randomizer's mean, variance and longest drought of I, its chance of a repeat, and its
/// chance of a drought of 13 or more.
const KNOWN: &str = "\
    7-bag       6            8           12    1/49      0
    14-bag      6            19          24    4/49      0.082418
    7+1         6            659/56      14    11/224    0.031091
    7+2         6            92773/6174  16    13/189    0.060805
    7+x         6            8           12    1/49      0
    memoryless  6            42          null  1/7       0.134801
    classic     6            98/3        null  1/28      0.117794
    nes         31/5         868/25      null  0.040303  0.126118
    tgm1        6.000000000  10.137576   null  0.024428  0.043169
    tgm2        6.000000000  7.344942    null  0.008371  0.031498";

fn known() -> [[&'static str; 6]; 10] {
    let row = |line: &'static str| Vec::from_iter(line.split_whitespace()).try_into().unwrap();
    Vec::from_iter(KNOWN.lines().map(row)).try_into().unwrap()
}

#[track_caller]
fn assert_spread(result: &Value, variance: &str, longest: &str) {
    assert_is(&result["variance"], variance);
    assert_eq!(result["max"].to_string(), longest);
    assert_eq!(result["bounded"], longest != "null");
}

fn chance_of_13_or_more(drought: &Value) -> f64 {
    let shorter = &drought["rows"].as_array().unwrap()[..13];
    1.0 - shorter.iter().map(|row| value(&row["chance"])).sum::<f64>()
}

#[test]
fn droughts_of_every_randomizer() {
    for [name, mean, variance, longest, _, long] in known() {
        let drought = json(&format!("drought I --as {name}"));
        assert_is(&drought["mean"], mean);
        assert_spread(&drought, variance, longest);

        let long: f64 = long.parse().unwrap();
        assert!(
            (chance_of_13_or_more(&drought) - long).abs() < 6e-7,
            "{name}"
        );
    }
}

#[test]
fn compare_takes_the_tetromino_randomizers_and_no_others() {
    let compared = json("compare");
    let rows = compared["rows"].as_array().unwrap();
    assert_eq!(rows.len(), 13);

    for [name, _, variance, longest, repeat, _] in known() {
        let row = rows.iter().find(|row| row["name"] == name).unwrap();
        assert_is(&row["repeat"], repeat);
        assert_spread(row, variance, longest);
    }
}

// The known figures for tgm3 are sampled too, and rounded.
#[test]
fn tgm3s_droughts_are_simulated() {
    let drought = json("drought I --as tgm3");
    assert_simulates(&drought["mean"], 6.0, 0.0);
    assert_simulates(&drought["variance"], 4.66, 0.01);
    assert!((chance_of_13_or_more(&drought) - 0.0061).abs() < 0.0006);
    assert!(drought["bounded"].is_null());
}

#[test]
fn tgm3s_repeats_are_simulated() {
    assert_simulates(&json("compare tgm3")["rows"][0]["repeat"], 0.0072, 0.0001);
}

#[test]
fn a_pity_timer_bounds_the_drought() {
    let drought = json(
        "weights rare=0.6% common=99.4%; randomizer gacha weights --pity rare=90; \
         drought rare --as gacha",
    );
    assert_is(&drought["mean"], "68.699804");
    assert_eq!(drought["mean"]["method"], "exact");
    assert_eq!(drought["max"], 89);
}

#[test]
fn a_defined_randomizer_has_the_droughts_of_its_built_in_twin() {
    for (definition, twin) in [
        ("bag --copies 2", "14-bag"),
        ("bag --extra 1", "7+1"),
        ("history --length 4 --tries 4", "tgm1"),
    ] {
        let compared = json(&format!(
            "randomizer mine {definition}; compare mine {twin}"
        ));
        let variance = |row: usize| value(&compared["rows"][row]["variance"]);
        assert!((variance(0) - variance(1)).abs() < 1e-9, "{twin}");
    }
}

#[test]
fn an_enormous_pool_has_the_mean_drought_of_its_proportions() {
    let mean = &json("pool a=30000 b=10000; drought b")["mean"];
    let margin = mean["margin"].as_f64().unwrap_or(1e-9);
    assert!((value(mean) - 3.0).abs() < margin, "{mean}");
}
