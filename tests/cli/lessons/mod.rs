//! The lessons: what they claim is true, and what a learner sees is fit for a class.

use std::path::{Path, PathBuf};

use tetro::internal::{LESSONS, PROMPT};

use crate::harness::{Desk, column, json, script, text};

/// The lessons that open with a question and end with things to try.
const CLASSES: [&str; 8] = [
    "screening",
    "dice",
    "trees",
    "experiment",
    "birthdays",
    "given",
    "shuffle",
    "pity",
];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts")
}

/// A lesson's file, guards and all.
fn file(name: &str) -> String {
    std::fs::read_to_string(folder().join(format!("{name}.tetro"))).unwrap()
}

/// A lesson as a learner sees it.
fn shown(name: &str) -> &'static str {
    let lesson = LESSONS.iter().find(|lesson| lesson.name == name);
    &lesson.unwrap().text
}

#[test]
fn demo_lists_every_script_in_the_folder() {
    let mut files: Vec<String> = std::fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .map(|path| path.file_stem().unwrap().to_string_lossy().into_owned())
        .collect();
    let mut listed = column(&json("demo")["lessons"], "/name");

    files.sort();
    listed.sort();
    assert_eq!(listed, files);
    assert_eq!(listed.len(), 15);
}

#[test]
fn the_list_fits_80_columns() {
    assert_fits(&text("demo"));
}

#[test]
fn a_guard_that_fails_stops_the_lesson_s_file() {
    let mistaken = file("dice").replace("== 1/36", "== 1/35");
    assert_eq!(script(&mistaken).code, 1);
}

#[test]
fn demo_shows_no_let_or_assert_that_only_guards() {
    for name in ["tour", "bag", "blocks", "dice"] {
        let played = text(&format!("demo {name}"));

        assert!(file(name).contains("assert "), "{name}");
        assert!(played.contains(PROMPT), "{name}");
        for hidden in ["let", "assert"] {
            assert!(!played.contains(&format!("{PROMPT}{hidden} ")), "{played}");
        }
    }
}

#[test]
fn demo_shows_the_asserts_that_are_the_lesson() {
    assert!(text("demo check-my-game").contains(&format!("{PROMPT}assert $fairness")));
}

#[test]
fn each_class_opens_with_a_guess_and_ends_with_things_to_try() {
    for name in CLASSES {
        let paragraphs: Vec<&str> = shown(name).split("\n\n").collect();
        let last = paragraphs.last().unwrap();

        assert!(paragraphs[1].starts_with("# Guess first: "), "{name}");
        assert!(last.starts_with("# Things to try:\n# - "), "{name}");
    }
}

/// `demo` leaves no rules behind, so each must run in a new session.
#[test]
fn every_line_to_try_runs_by_itself() {
    for name in CLASSES {
        let (_, ending) = shown(name).split_once("# Things to try:").unwrap();
        let lines: Vec<&str> = ending
            .lines()
            .filter_map(|line| line.strip_prefix("#     "))
            .collect();

        assert!(!lines.is_empty(), "{name}");
        for line in lines {
            assert!(!text(line).is_empty(), "{line}");
        }
    }
}

#[track_caller]
fn assert_fits(text: &str) {
    let widest = text.lines().max_by_key(|line| line.chars().count());
    let widest = widest.unwrap();
    assert!(widest.chars().count() <= 80, "{widest}");
}

/// The results of a script, less those that depend on the clock.
fn results(script: &str) -> Vec<String> {
    let outcome = Desk::new().run(&["--json", "--seed", "0", "-e", script]);

    // A lesson may end on a no, so its exit code does not tell whether an `assert` failed.
    assert_eq!(outcome.err, "");
    assert!(!outcome.out.is_empty());

    let lines = outcome.out.lines();
    let timeless = lines.filter(|line| !line.starts_with(r#"{"command":"methods""#));
    timeless.map(str::to_owned).collect()
}

/// Makes the tests that every lesson gets.
macro_rules! lesson_tests {
    ($($module:ident: $name:literal),* $(,)?) => {$(
        mod $module {
            use super::*;

            #[test]
            fn its_guards_hold_and_change_no_result() {
                assert_eq!(results(&file($name)), results(shown($name)));
            }

            #[test]
            fn it_fits_80_columns() {
                assert_fits(&text(concat!("demo ", $name)));
            }
        }
    )*};
}

lesson_tests! {
    tour: "tour",
    dice: "dice",
    experiment: "experiment",
    birthdays: "birthdays",
    trees: "trees",
    given: "given",
    screening: "screening",
    bag: "bag",
    shuffle: "shuffle",
    droughts: "droughts",
    weights: "weights",
    pity: "pity",
    blocks: "blocks",
    check_my_game: "check-my-game",
}
