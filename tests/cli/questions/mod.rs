//! `odds`, `wait` and `distribution` with users' own questions.

mod answers;
mod comparisons;
mod diagrams;
mod distributions;
mod everyday;
mod groups;
mod mistakes;
mod numbers;
mod options;
mod reading;
mod reductions;
mod tabletop;
mod wording;

use crate::harness::script;

/// What a script that succeeds writes as warnings.
#[track_caller]
fn warnings(line: &str) -> String {
    let outcome = script(line);
    assert_eq!(outcome.code, 0, "{outcome:?}");
    on_one_line(&outcome.err)
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
