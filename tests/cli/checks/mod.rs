//! `verify`, `stats`, `audit`, `identify` and `fit`, and the sequences that they read.

mod audit;
mod counts;
mod fit;
mod identify;
mod rules;
mod sequences;
mod stats;
mod verify;

use serde_json::Value;

use crate::harness::{Desk, Outcome};

/// Runs a script beside a file named `log`, with results in JSON.
fn with_log(log: impl AsRef<[u8]>, script: &str) -> Outcome {
    Desk::new().with("log", log).run(&["--json", "-e", script])
}

/// Checks that a result is a no, with this phrase in its reason.
#[track_caller]
fn assert_blames(result: &Value, phrase: &str) {
    assert_eq!(result["ok"], false, "{result}");
    let reason = result["reason"].as_str().unwrap();
    assert!(reason.contains(phrase), "no {phrase:?} in: {reason}");
}
