//! `verify`.

use super::{assert_blames, with_log};
use crate::harness::{Desk, column, json, script, text};

#[test]
fn the_first_impossible_position_is_found_from_the_start_and_from_anywhere() {
    let cases = [
        ("LJOZISTTLOSZIJOSTJZILLTZISJOOJSIZLTZISOJTLIOJ", None, None),
        ("TTT", Some(2), Some(3)),
        ("OZSJLTZ", Some(7), None),
        ("OJTSOZLTII --as 7+x", None, None),
        ("JISTIJO --as 14-bag", None, None),
        ("LIJZTSLIJZTS", Some(7), None),
        ("LIJZTSLIJZTSL", Some(7), Some(13)),
        ("SJLT --as tgm1", Some(1), None),
        ("SJLT --as tgm3", Some(1), None),
        ("LJOZISTTLM", Some(10), Some(10)),
        ("IOSZLJIT", Some(7), None),
        ("IOSZLJIT --hold", None, None),
        ("IIII --hold", Some(2), Some(4)),
    ];

    for (sequence, from_start, anywhere) in cases {
        let position = |option| json(&format!("verify {sequence} {option}"))["position"].as_u64();
        assert_eq!(position(""), from_start, "{sequence}");
        assert_eq!(position("--anywhere"), anywhere, "{sequence}");
    }
}

#[test]
fn a_no_says_why_and_still_counts_every_piece() {
    let no = json("verify OISZLJT OISZLJT OISZLJT OIZLJL TS");

    assert_blames(&no, "the second L of bag 4; S and T were still to come");
    assert_eq!(no["count"], 29);
}

#[test]
fn a_no_about_a_large_pool_lists_only_some_of_it() {
    let no = json("pool card1..100; verify card1 card1");
    assert_blames(&no, "card17 and 83 more were still to come");
}

#[test]
fn a_no_offers_anywhere_if_that_would_pass() {
    assert!(script("verify OZSJLTZ").out.contains("add `--anywhere`"));
}

#[test]
fn a_no_offers_each_if_that_would_pass() {
    let games = "OISZL\nOISZL\n\nOISZL\n";

    let hint = &with_log(games, "verify @log").json()["hint"];
    assert!(hint.as_str().unwrap().contains("add `--each`"));
    assert_eq!(with_log(games, "verify @log --each").json()["games"], 3);
}

#[test]
fn each_failed_game_is_listed_by_its_line() {
    let no = with_log("OIS\n# note\nOIO\n", "verify @log --each").json();
    assert_eq!(column(&no["failures"], "/line"), ["3"]);
}

#[test]
fn a_yes_from_anywhere_shows_where_the_bags_may_begin() {
    let seams = &json("verify OZSJLTZ --anywhere")["seams"];

    assert_eq!(column(seams, "/begins"), ["3", "4", "5", "6", "7"]);
    assert_eq!(seams[0]["unseen"], serde_json::json!(["O", "I"]));
}

#[test]
fn a_fault_deep_in_a_file_is_found_in_any_form() {
    let mut game = text("seed 1; bag 700000").into_bytes();
    game[654_321] = game[654_320];
    let game = String::from_utf8(game).unwrap();

    let wrapped = |line| String::from_utf8_lossy(line).to_lowercase() + "\r\n";
    let forms = [
        format!("# my log\n{game}"),
        game.as_bytes().chunks(61).map(wrapped).collect(),
        game.chars().flat_map(|c| [c, ',', '\u{a0}']).collect(),
    ];
    for form in forms {
        let verdict = with_log(form, "verify @log").json();
        assert_eq!(verdict["position"], 654_322);
        assert_eq!(verdict["count"], 700_000);
    }
}

#[test]
fn a_script_checks_what_is_piped_in() {
    let verdict = Desk::new().piped(&["-e", "verify --json"], "LJO\n").json();
    assert_eq!(verdict["count"], 3);
}

#[test]
fn tgm3_is_held_to_its_slots() {
    let twenty = "I".repeat(20);
    assert_blames(
        &json(&format!("verify {twenty} --as tgm3")),
        "I cannot come here",
    );
    script(&format!("verify {twenty} --as tgm3 --anywhere")).fails_with(&["cannot tell"]);

    let log = text("seed 1; deal tgm3 2000");
    assert_eq!(with_log(&log, "verify @log --as tgm3").json()["ok"], true);
    for start in (100..1900).step_by(150) {
        let part = &log[start..start + 100];
        let verdict = json(&format!("verify {part} --as tgm3 --anywhere"));
        assert_eq!(verdict["ok"], true, "{part}");
    }
    assert_eq!(json("verify SJLT --as tgm3 --hold")["ok"], true);
}

#[test]
fn a_no_names_one_missing_or_doubled_piece_that_would_explain_it() {
    let log = text("seed 1; bag 700");
    let piece = &log[100..101];
    let cases = [
        (
            [&log[..100], &log[101..]].concat(),
            "is missing, between pieces",
        ),
        (
            [&log[..101], &log[100..]].concat(),
            "was doubled, at piece 102",
        ),
    ];

    for (log, slip) in cases {
        for check in ["verify @log", "identify @log --among 14-bag,7-bag,tgm1"] {
            let result = with_log(&log, check).json();
            let hint = result["hint"].as_str().unwrap();
            assert!(hint.contains(&format!("one {piece} {slip}")), "{hint}");
        }
    }
}
