//! A line gets the answer that was meant, or an error that shows the line to type.

mod chances;
mod files;
mod questions;
mod spelling;

use crate::harness::{Desk, Outcome};

/// The chance that each of an error's suggestions comes to, when `odds` is its last statement.
#[track_caller]
fn suggested_chances(script: &str) -> Vec<f64> {
    let outcome = Desk::new().run(&["--json", "-e", script]);
    assert_eq!(outcome.code, 2, "{outcome:?}");
    outcome.mended().iter().map(chance).collect()
}

#[track_caller]
fn chance(outcome: &Outcome) -> f64 {
    outcome.json()["chance"]["value"].as_f64().unwrap()
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-8, "{found} is not {expected}");
}
