//! The answers in `docs/cookbook.md`, against sums and recurrences that are written out here.

use tetro::internal::{CONTINUATION, PROMPT};

use crate::harness::Desk;

/// Runs the recipe under a heading, and compares its answers in turn.
#[track_caller]
fn assert_answers(heading: &str, expected: &[f64]) {
    let page = include_str!("../../../docs/cookbook.md");
    let mut recipes = page.split("\n## ");
    let recipe = recipes.find(|recipe| recipe.starts_with(heading)).unwrap();
    let typed: Vec<&str> = (recipe.lines())
        .filter_map(|line| {
            line.strip_prefix(PROMPT)
                .or(line.strip_prefix(CONTINUATION))
        })
        .collect();

    let mut desk = Desk::new();
    if let Some((_, titled)) = recipe.split_once("title=\"") {
        let (name, file) = titled.split_once("\"\n").unwrap();
        desk = desk.with(name, file.split("```").next().unwrap());
    }
    let outcome = desk.run(&["--json", "-e", &typed.join("\n")]);
    let answer = |line: &str| {
        let result: serde_json::Value = serde_json::from_str(line).unwrap();
        let fields = ["chance", "mean", "value"];
        fields
            .iter()
            .find_map(|field| result[field]["value"].as_f64())
    };
    let answers: Vec<f64> = outcome.text().lines().filter_map(answer).collect();

    assert_eq!(answers.len(), expected.len(), "{answers:?}");
    for (answer, expected) in answers.iter().zip(expected) {
        assert!(
            (answer - expected).abs() < 1e-8 * expected.max(1.0),
            "{answer} is not {expected}"
        );
    }
}

/// The mean number of tries, where try `n` succeeds with chance `hazard(n)`.
fn mean_tries(hazard: impl Fn(f64) -> f64) -> f64 {
    let mut still_trying = 1.0;
    let mut mean = 0.0;
    for n in 1..1_000 {
        mean += still_trying;
        still_trying *= 1.0 - hazard(n.into()).min(1.0);
    }
    mean
}

/// The distribution of the sum of two independent counts.
fn convolved(left: &[f64], right: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; left.len() + right.len() - 1];
    for (i, left) in left.iter().enumerate() {
        for (j, right) in right.iter().enumerate() {
            sums[i + j] += left * right;
        }
    }
    sums
}

fn sum_of(times: usize, each: &[f64]) -> Vec<f64> {
    (0..times).fold(vec![1.0], |sum, _| convolved(&sum, each))
}

fn choose(n: u32, k: u32) -> f64 {
    let factor = |i| (f64::from(n) - f64::from(i)) / f64::from(i + 1);
    (0..k).map(factor).product()
}

fn at_least(least: usize, distribution: &[f64]) -> f64 {
    1.0 - distribution[..least].iter().sum::<f64>()
}

#[test]
fn soft_pity() {
    let hazard = |pull: f64| (0.006 + 0.06 * (pull - 73.0).max(0.0)).min(1.0);
    let no_prize: f64 = (41..=75).map(|pull| 1.0 - hazard(pull.into())).product();
    assert_answers("Soft pity", &[1.5 * mean_tries(hazard), 1.0 - no_prize]);
}

#[test]
fn ten_pull_guarantee() {
    let rares = sum_of(10, &[0.95, 0.05]);
    assert_answers("A ten-pull", &[at_least(2, &rares), 0.05 + rares[0] / 10.0]);
}

#[test]
fn growing_chance() {
    let mut low = 0.01;
    let mut high = 0.3;
    for _ in 0..60 {
        let c = f64::midpoint(low, high);
        if 1.0 / mean_tries(|n| c * n) < 0.3 {
            low = c;
        } else {
            high = c;
        }
    }
    assert_answers("A growing chance", &[low]);
}

#[test]
fn duplicate_protection() {
    let tries = |owned: u8| 1.0 / (1.0 - (f64::from(owned) / 60.0).powi(2));
    assert_answers("Duplicate protection", &[(0..60).map(tries).sum()]);
}

#[test]
fn whole_set() {
    // By inclusion and exclusion, over the sets of pieces that a chest may all miss.
    let pieces = sum_of(7, &[101.0 / 102.0, 1.0 / 102.0]);
    let wait_for_any = |wanted: u32| {
        let finds = |(count, chance): (u32, &f64)| {
            chance * (1.0 - choose(24 - wanted, count) / choose(24, count))
        };
        1.0 / (0..).zip(&pieces).map(finds).sum::<f64>()
    };
    let term =
        |wanted: u32| -(-1f64).powi(wanted as i32) * choose(24, wanted) * wait_for_any(wanted);
    let mean: f64 = (1..=24).map(term).sum();
    assert!((mean - 1_319.264_6).abs() < 1e-4, "{mean}");
    assert_answers("A whole set", &[mean]);
}

#[test]
fn chest() {
    let slot = [0.3, 0.175, 0.175, 0.175, 0.175];
    let mut chest = vec![0.0; 13];
    for slots in 1..=3 {
        for (coins, chance) in sum_of(slots, &slot).iter().enumerate() {
            chest[coins] += chance / 3.0;
        }
    }
    assert_answers("A chest", &[at_least(20, &sum_of(5, &chest))]);
}

#[test]
fn mulligan() {
    let hands = |lands| choose(17, lands) * choose(23, 7 - lands);
    let kept = (2..=5).map(hands).sum::<f64>() / choose(40, 7);
    assert_answers("A mulligan", &[1.0 - (1.0 - kept).powi(2)]);
}

#[test]
fn monty_hall() {
    assert_answers("Monty Hall", &[2.0 / 3.0, 2.0 / 3.0]);
}

/// The fraction is that of Althoen, King and Schilling, Mathematical Gazette 77 (1993), as Futility
/// Closet quotes it, with both parts cut short.
#[test]
fn snakes_and_ladders() {
    assert_answers(
        "Snakes and ladders",
        &[225_837_582_538_403.0 / 5_757_472_998_140.0],
    );
}

#[test]
fn biased_shuffle() {
    let order = |run: usize| {
        let mut cards = *b"ABC";
        for (place, other) in [run % 3, run / 3 % 3, run / 9].into_iter().enumerate() {
            cards.swap(place, other);
        }
        cards
    };
    let share = |start: &[u8]| {
        let runs = (0..27).filter(|&run| order(run).starts_with(start));
        runs.count() as f64 / 27.0
    };
    assert_answers("A biased shuffle", &[share(b"ABC"), share(b"ACB")]);
}
