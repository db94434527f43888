//! A saved session needs nothing but its own file, and changes nothing outside itself.

use std::fs;

use crate::harness::{Desk, Outcome};

const MIB: usize = 1 << 20;

/// Opens the session `s` in an empty folder, and then runs a script.
fn elsewhere(desk: &Desk, script: &str) -> Outcome {
    let other = Desk::new().with("s", desk.read("s"));
    let outcome = other.script(&format!("run s --quiet; {script}"));
    assert_eq!(other.files(), ["s"]);
    outcome
}

/// A legal sequence of whole bags, in a text of exactly this size.
fn bags(bytes: usize) -> String {
    "IOTSZLJ\n".repeat(bytes / 8) + &"\n".repeat(bytes % 8)
}

#[test]
fn files_and_scripts_may_be_edited_or_gone() {
    let desk = Desk::new()
        .with("loot.csv", "item,weight\ngold,3\ngem,1\n")
        .with("sub/outer", "repeat 2 { run inner $1 }")
        .with("sub/inner", "let n = $n + $1");
    desk.script("weights @loot.csv; let n = 0; run sub/outer 5; save s")
        .text();

    let probe = "let p = odds gem; echo $p $n";
    assert_eq!(elsewhere(&desk, probe).text(), "1/4 10");
    let desk = desk.with("loot.csv", "item,weight\ngold,1\ngem,1\n");
    assert_eq!(
        desk.script(&format!("run s --quiet; {probe}")).text(),
        "1/4 10"
    );
    // Once it is open, the file is the one on the disk again.
    let reread = format!("run s --quiet; weights @loot.csv --quiet; {probe}");
    assert_eq!(desk.script(&reread).text(), "1/2 10");
}

#[test]
fn every_byte_of_a_file_is_carried() {
    let workbook = include_bytes!("../../data/format-1/inputs/frac.xlsx");
    let awkward = "\u{feff}item,weight \r\n\\x41,1\r\n#: seed 1,2\t\r\né\u{2028}x,3";
    for (name, bytes) in [("w.xlsx", &workbook[..]), ("w.csv", awkward.as_bytes())] {
        let desk = Desk::new().with(name, bytes);
        let first = desk.script(&format!(
            "weights @{name} --take 3 --quiet; save s; weights --json"
        ));
        assert_eq!(elsewhere(&desk, "weights --json").json(), first.json());
    }
}

#[test]
fn a_file_that_changes_within_a_statement_gives_each_of_its_values() {
    let desk = Desk::new();
    let script = "let all = []
        for n in 1 3 3 9 {
            weights a=1 b=$n --out w.csv --force; weights @w.csv; let p = odds a; let all = $all + [$p]
        }
        save s";
    assert_eq!(desk.script(script).code, 0);
    assert_eq!(elsewhere(&desk, "echo $all").text(), "0.5 0.25 0.25 0.1");
}

#[test]
fn opening_writes_no_file() {
    let desk = Desk::new().with("f", "echo inner");
    let script = "bag 7 --out a.txt; run f --out b.txt; repeat 1 { save c }; save s";
    desk.script(script).text();

    let desk = desk.with("a.txt", "mine");
    desk.run(&["s"]).text();
    assert_eq!(desk.read("a.txt"), "mine");
    elsewhere(&desk, "").text();
}

#[test]
fn a_save_within_a_block_keeps_the_session_as_it_was_then() {
    let desk = Desk::new();
    let script = "for i in 1..3 { bag 2 --quiet; if $i < 3 { save s --force }; next 5 }";
    let first = desk.script(script);
    let second_turn = first.text().lines().nth(1).unwrap();
    assert_eq!(
        elsewhere(&desk, "echo $i; next 5").text(),
        format!("2\n{second_turn}")
    );
}

#[test]
fn a_session_can_be_opened_and_saved_again_and_again() {
    let desk = Desk::new().with("log", "IOTSZLJIO");
    let first = desk.script("seed random; verify @log --quiet; save s; verify; bag 20");
    fs::remove_file(desk.path("log")).unwrap();

    let mut texts = Vec::new();
    for _ in 0..3 {
        assert_eq!(desk.script("run s; save s --force").code, 0);
        assert_eq!(elsewhere(&desk, "verify; bag 20").text(), first.text());
        texts.push(desk.read("s"));
    }
    assert_eq!(texts[1], texts[2]);
}

#[test]
fn a_file_of_1_mib_is_carried_and_a_larger_one_must_be_unchanged() {
    let script = "let v = verify @log; save s";
    let desk = Desk::new().with("log", bags(MIB));
    desk.script(script).text();
    assert_eq!(elsewhere(&desk, "echo $v").text(), "true");

    let desk = Desk::new().with("log", bags(MIB + 1));
    desk.script(script).text();
    assert!(desk.read("s").len() < 1000);
    assert_eq!(elsewhere(&desk, "echo $v").text(), "true");

    let mut edited = bags(MIB + 1);
    edited.replace_range(MIB - 8..MIB - 7, "O");
    let desk = desk.with("log", edited);
    elsewhere(&desk, "").fails_with(&["log", "has changed"]);
    fs::remove_file(desk.path("log")).unwrap();
    elsewhere(&desk, "").fails_with(&["log"]);
}

#[test]
fn piped_input_is_carried() {
    for script in ["let v = verify @-; save s", "let v = verify; save s"] {
        let desk = Desk::new();
        desk.piped(&["-e", script], "IOI").text();
        assert_eq!(elsewhere(&desk, "echo $v.position").text(), "3");
    }
}

#[test]
fn a_value_that_rests_on_more_than_1_mib_of_piped_input_cannot_be_saved() {
    for script in [
        "let v = verify @-; save s",
        "verify @-; let v = stats; save s",
        "verify @-; repeat 1 { let v = stats; save s }",
    ] {
        let desk = Desk::new();
        let outcome = desk.piped(&["-e", script], bags(MIB + 1));
        outcome.fails_with(&["1 MiB", "@FILE"]);
        assert!(desk.files().is_empty());
    }
}

#[test]
fn a_long_piped_input_that_was_only_reported_on_is_left_out() {
    let desk = Desk::new();
    let script = "bag 3; verify @-; stats; let x = 1; save s";
    desk.piped(&["-e", script], bags(MIB + 1)).text();

    assert_eq!(elsewhere(&desk, "echo $x").text(), "1");
    // The game is not checked in its place.
    elsewhere(&desk, "verify").fails_with(&["<stdin>", "empty"]);
}

#[test]
fn a_session_opens_from_standard_input_and_with_windows_line_ends() {
    let desk = Desk::new().with("w.csv", "a,1\nb,3\n");
    let first = desk.script("seed random; weights @w.csv; pick 40; save s");
    for text in [desk.read("s"), desk.read("s").replace('\n', "\r\n")] {
        assert_eq!(Desk::new().piped(&[], &text), first);
        assert_eq!(Desk::new().with("s", text).run(&["s"]), first);
    }
}

#[test]
fn a_later_format_is_refused_by_name() {
    let desk = Desk::new().with("s", "# A saved tetro session, format 3.\nbag 7\n");
    let outcome = desk.run(&["s"]);
    outcome.fails_with(&["format 3", "later release"]);
    assert_eq!(outcome.out, "");
}

#[test]
fn a_damaged_note_is_an_error_at_its_line() {
    let desk = Desk::new().with(
        "s",
        "# A saved tetro session, format 2.\nseed 1\n#: seed x\n",
    );
    desk.run(&["s"]).fails_with(&["s:3", "damaged"]);
}
