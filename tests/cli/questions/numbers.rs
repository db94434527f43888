//! A figure is right to the precision that it claims, or is left out.

use serde_json::json as value;

use crate::harness::{Desk, json, script, text};
use crate::odds::{self, assert_is};

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!(
        (found / expected - 1.0).abs() < 1e-9,
        "{found} is not {expected}"
    );
}

#[test]
fn a_power_of_a_count_has_exact_moments_or_none_that_are_finite() {
    // With the base b, the mean is 1 / (2 - b), and that of the square 1 / (2 - b^2).
    let cases = [
        ("2^H", None, None),
        ("1.9^H", Some("10"), None),
        ("1.5^H", Some("2"), None),
        ("1.4^H", Some("5/3"), Some("200/9")),
        ("1 - 3 * 1.4^(H + 1)", Some("-6"), Some("392")),
    ];
    for (quantity, mean, variance) in cases {
        let found = json(&format!("distribution {quantity} until T --as coin"));
        assert_eq!(found["mean"]["exact"].as_str(), mean, "{quantity}");
        assert_eq!(found["variance"]["exact"].as_str(), variance, "{quantity}");
        assert_eq!(found["variance"].is_null(), variance.is_none());
    }
    assert!(text("distribution 2^H until T --as coin").contains("none that is finite"));
}

#[test]
fn a_power_of_the_wait_for_a_pattern_has_its_generating_function_for_a_mean() {
    // For HH that is z^2 / (4 - 2z - z^2).
    odds::assert_mean("distribution 1.1^draws until HH --as coin", "121/59");
    assert!(json("distribution 1.3^draws until HH --as coin")["mean"].is_null());
}

#[test]
fn any_other_heavy_tail_is_followed_until_it_is_known_or_else_left_out() {
    let found = json("distribution 1.9^H + H until T --as coin");
    assert_near(odds::value(&found["mean"]), 11.0);
    assert!(found["variance"].is_null());

    let printed = text("distribution 2^H + H until T --as coin");
    assert!(
        printed.contains("not known, as games too rare"),
        "{printed}"
    );
    // The tenth moment is the tenth ordered Bell number.
    let power = json("distribution H^10 until T --as coin");
    assert_near(odds::value(&power["mean"]), 102_247_563.0);
}

#[test]
fn a_prize_that_starts_beyond_the_walk_is_not_overlooked() {
    let mean = |quantity: &str| {
        json(&format!("distribution {quantity} until T --as coin"))["mean"].clone()
    };
    for endless in ["1 + (H > 200) * 3^H", "1 + floor(3^(H - 5000))"] {
        assert!(mean(endless).is_null(), "{endless}");
    }

    assert_near(odds::value(&mean("1 + (H > 99) * 2^100")), 2.0);
    assert_near(
        odds::value(&mean("H / draws")),
        1.0 - std::f64::consts::LN_2,
    );
    assert_near(odds::value(&mean("0.5^H + (H - T)^2")), 2.0 / 3.0 + 2.0);
}

#[test]
fn a_long_even_wait_has_round_points_and_ends_at_certainty() {
    let wait = text("pool a=1 b=19999; let w = wait a; echo $w.p50 $w.p90 $w.p99");
    assert_eq!(wait, "10000 18000 19800");
    let last = "pool a=1 b=99999; let w = wait a; assert $w.rows.100000.at_most == 1";
    assert_eq!(
        text(&format!("{last}; echo $w.p50 $w.p90 $w.p99")),
        "50000 90000 99000"
    );
}

#[test]
fn a_near_tie_is_settled_by_the_exact_rows() {
    for (weight, median) in [("0.4999999999999", 2), ("0.5", 1)] {
        for question in ["distribution sum within 1", "wait count(1) >= 1"] {
            let found = json(&format!(
                "weights 1={weight} 2=rest; {question} --as weights"
            ));
            assert_eq!(found["p50"], median, "{weight} {question}");
        }
    }
}

#[test]
fn a_point_that_floats_cannot_place_is_marked_as_numeric() {
    let wait = "weights a=1e-17 b=rest; let w = wait a; echo $w.p50 $w.points_method";
    let printed = text(wait);
    let (median, method) = printed.split_once(' ').unwrap();

    assert_near(median.parse().unwrap(), 69_314_718_055_994_531.0);
    assert_eq!(method, "numeric");
    assert_eq!(json("wait I")["points_method"], "exact");
}

#[test]
fn a_long_wait_has_all_its_rows_and_then_one_for_the_rest() {
    let desk = Desk::new();
    desk.script("weights a=1/5000 b=rest; wait a --out w.csv --quiet")
        .text();
    let table = desk.read("w.csv");
    let rows: Vec<Vec<&str>> = table
        .lines()
        .skip(1)
        .map(|it| it.split(',').collect())
        .collect();

    let chance = |place: usize| rows[place][1].parse::<f64>().unwrap();
    let last = rows.len() - 1;
    assert_eq!((rows[last - 1][0], rows[last][0]), ("46048", "rest"));
    assert_near(chance(40_000), 0.9998f64.powi(40_000) / 5_000.0);
    assert_near(chance(last), 0.9998f64.powi(46_048));
}

#[test]
fn a_tail_that_goes_in_cycles_keeps_to_them() {
    let rule = "randomizer r { give b; give b; if chance(1e-6) { give a } else { give b } }";
    let fields = "$w.p50 $w.rows.900000.value";
    // Half of all games are over after 693,147 rounds.
    assert_eq!(
        text(&format!("{rule}; let w = wait a; echo {fields}")),
        "2079441 2700000"
    );
}

#[test]
fn the_rest_is_the_chance_that_no_row_has() {
    let die = json("distribution sum within 1 --as d20000");
    assert_eq!(die["rows"].as_array().unwrap().len(), 20_000);
    assert_is(&die["rest"], "0");

    let toss = json("wait H --as coin");
    assert_eq!(
        value!([toss["rows"][13]["value"], toss["rows"][14]]),
        value!([14, null])
    );
    assert_is(&toss["rest"], "1/16384");
    assert_is(&json("drought H --as coin")["rest"], "1/16384");
}

#[test]
fn no_simulation_vouches_for_the_long_run_of_a_game_that_drifts() {
    // Its first value has too many outcomes to follow, which spares the test a long attempt.
    let rule = "randomizer r {
      remember n = roll(1e9) / 1e9
      let n = $n + 1
      if $n > 20000 { give a } else { give b }
    }";
    for question in ["odds a --anywhere", "drought a"] {
        script(&format!("{rule}; {question}")).fails_with(&["`$n` does not settle"]);
    }
}

#[test]
fn a_simulated_expected_count_is_rounded_to_its_margin() {
    let item = &json("seed 1; deal tgm3 3000 --tally")["items"][0];
    let [expected, margin] = ["expected", "margin"].map(|key| item[key].as_f64().unwrap());

    assert_eq!((expected.fract(), margin), (0.0, 7.0));
    assert!((expected - 3000.0 / 7.0).abs() <= 2.0 * margin);
}

#[test]
fn huge_numbers_are_written_to_workbooks_and_charts() {
    let desk = Desk::new();
    desk.script("odds 6 within 45000 --as d6 --out o.xlsx --quiet")
        .text();
    desk.script("sweep n in 306..308 --out b.svg --quiet { calc 1.7*10^$n }")
        .text();

    assert_eq!(desk.files(), ["b.svg", "o.xlsx"]);
    let chart = desk.read("b.svg");
    assert!(!chart.contains("inf") && !chart.contains("NaN"), "{chart}");
}
