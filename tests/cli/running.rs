//! The ways to run tetro, its flags and its exit codes.

use crate::harness::{Desk, script};

const SCRIPT: &str = "\
seed 42
bag 50
verify LJOZISTTLOSZIJOSTJZILLTZISJOOJSIZLTZISOJTLIOJLTSZO
weights ZigZag=8 Line=1
pick 10
spell BATCH jest";

#[test]
fn a_file_stdin_and_e_give_the_same_output() {
    let desk = Desk::new().with("s.tetro", format!("#!/usr/bin/env tetro\n{SCRIPT}"));
    let expected = desk.script(SCRIPT);
    assert_eq!(expected.text().lines().count(), 5);

    let line_by_line: Vec<&str> = SCRIPT.lines().flat_map(|line| ["-e", line]).collect();
    assert_eq!(desk.run(&line_by_line), expected);
    assert_eq!(desk.run(&["s.tetro"]), expected);
    assert_eq!(desk.piped(&[], SCRIPT), expected);
    assert_eq!(desk.piped(&[], SCRIPT.replace('\n', "\r")), expected);
}

#[test]
fn one_command_takes_flags_on_either_side() {
    let desk = Desk::new();
    let expected = desk.run(&["--json", "-e", "seed 0xFF; bag 9"]);
    assert_eq!(desk.run(&["--seed", "255", "--json", "BAG", "9"]), expected);
    assert_eq!(desk.run(&["bag", "--json", "9", "--seed=255"]), expected);
}

#[test]
fn one_command_never_splits_a_word() {
    let desk = Desk::new();
    assert_eq!(
        desk.run(&["weights", "a; b $c=3", "--json"]).json()["items"][0]["name"],
        "a; b $c"
    );
    assert_eq!(desk.run(&["echo", "--", "--json"]).text(), "--json");
}

#[test]
fn one_command_exits_with_its_answer() {
    let desk = Desk::new();
    assert_eq!(desk.run(&["verify", "IO"]).code, 0);
    assert_eq!(desk.run(&["verify", "IIOO"]).code, 1);
    assert_eq!(desk.run(&["verify", "--nope"]).code, 2);
}

#[test]
fn a_script_in_place_exits_with_its_last_answer_or_a_failed_assert() {
    assert_eq!(script("spell BUTCH # no").code, 1);
    assert_eq!(script("spell BUTCH; bag").code, 0);
    assert_eq!(script("assert spell BUTCH; bag").code, 1);
}

#[test]
fn in_a_file_or_on_stdin_a_no_is_only_an_answer() {
    let desk = Desk::new().with("no.tetro", "spell BUTCH");
    assert_eq!(desk.run(&["no.tetro"]).code, 0);
    assert_eq!(desk.piped(&[], "spell BUTCH").code, 0);
}

#[test]
fn a_missing_script_is_an_error() {
    Desk::new()
        .run(&["missing.tetro"])
        .fails_with(&["no file `missing.tetro`"]);
}

#[test]
fn a_command_wins_over_a_file_of_its_name() {
    let desk = Desk::new().with("calc", "echo mine");
    assert_eq!(desk.run(&["calc", "1+1"]).text(), "2");
    assert_eq!(desk.run(&["./calc"]).text(), "mine");
}

#[test]
fn a_usual_guess_at_a_command_is_shown_the_right_one() {
    let guesses = [
        ("print", "`echo`"),
        ("shuffle", "`bag`"),
        ("draw", "`bag 5`"),
        ("probability", "`odds`"),
        ("average", "`distribution`"),
    ];
    for (guess, advice) in guesses {
        script(&format!("{guess} 5")).fails_with(&[advice]);
        Desk::new().run(&[guess, "5"]).fails_with(&[advice]);
    }
}

#[test]
fn a_file_is_checked_whole_and_stdin_as_it_comes() {
    let desk = Desk::new().with("s.tetro", "echo first\nbag --nope");
    let file = desk.run(&["s.tetro"]);
    let stdin = desk.piped(&[], desk.read("s.tetro"));
    assert_eq!((&*file.out, &*stdin.out), ("", "first\n"));
    file.fails_with(&["s.tetro:2:5"]);
    stdin.fails_with(&["<stdin>:2:5"]);
}

#[test]
fn a_block_left_open_on_stdin_is_an_error() {
    Desk::new()
        .piped(&[], "repeat 2 {\n  echo a\n")
        .fails_with(&["never closed", "<stdin>:1:10"]);
}

#[test]
fn a_loop_gives_a_warning_once() {
    let outcome = script("group snakes S Zed; repeat 3 { odds snakes }");
    assert_eq!(outcome.err.matches("warning:").count(), 1);
}

#[test]
fn check_runs_nothing() {
    let desk = Desk::new();
    assert_eq!(
        desk.run(&["--check", "-e", "bag 7 --out made.txt"]).text(),
        ""
    );
    assert_eq!(desk.piped(&["--check"], "bag 7\nbga").code, 2);
    assert!(desk.files().is_empty());
}

#[test]
fn a_new_setting_is_shown_only_where_someone_is_watching() {
    let desk = Desk::new();
    assert_eq!(desk.script("seed 7; pool AB").text(), "");
    assert_eq!(desk.run(&["seed", "7"]).text(), "seed 7");
    assert_eq!(
        desk.run(&["--echo", "-e", "# note\nseed 7 # why"]).text(),
        "# note\ntetro> seed 7 # why\nseed 7"
    );
}

#[test]
fn stepping_takes_its_enters_from_a_pipe() {
    assert_eq!(
        Desk::new()
            .piped(&["--step", "-e", "echo a; echo b"], "\n\n")
            .text(),
        "tetro> echo a\na\ntetro> echo b\nb"
    );
}

#[test]
fn an_unseeded_run_can_be_repeated() {
    let first = script("seed; bag 30");
    assert_eq!(
        script(&format!(
            "{}; seed; bag 30",
            first.out.lines().next().unwrap()
        )),
        first
    );
    assert_ne!(script("seed; bag 30"), first);
}

#[test]
fn a_command_reads_what_is_piped_in() {
    let desk = Desk::new();
    assert_eq!(
        desk.piped(&["verify", "--json"], "LJOZIST\nTT").json()["position"],
        9
    );
    assert_eq!(
        desk.piped(&["weights", "@-", "--json"], "a,1\nb,3").json()["items"][1]["chance"]["exact"],
        "3/4"
    );
    assert_eq!(
        desk.piped(&["--json", "-e", "verify"], "LJO").json()["count"],
        3
    );
}

#[test]
fn stdin_cannot_be_both_the_script_and_data() {
    Desk::new()
        .piped(&[], "verify @-")
        .fails_with(&["standard input is the script"]);
}

#[test]
fn colour_is_chosen_and_never_carries_the_meaning() {
    let desk = Desk::new();
    let plain = desk.run(&["bag", "7", "--seed", "1"]);
    let coloured = desk.run(&["bag", "7", "--seed", "1", "--color", "always"]);
    assert!(coloured.out.contains("\x1b[36mI\x1b[0m") && !plain.out.contains('\x1b'));
    assert_eq!(
        coloured.out.replace(|c: char| !c.is_ascii_uppercase(), ""),
        plain.text()
    );
}

#[test]
fn the_manual_page_comes_from_the_command_table() {
    let outcome = Desk::new().run(&["--man"]);
    assert!(outcome.text().contains("drought") && outcome.out.contains("anywhere"));
}

#[test]
fn the_program_carries_the_word_lists_notice() {
    let outcome = Desk::new().run(&["--licenses"]);
    assert!(outcome.text().contains("Kevin Atkinson") && outcome.out.contains("MIT"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_no_error() {
    let desk = Desk::new();
    assert_eq!(
        desk.shell("(tetro bag 1e15; echo $? >&2) | head -c 5 | wc -c")
            .err,
        "0\n"
    );
}

/// The exit code and the errors of a command whose reader goes away at once.
#[cfg(unix)]
fn cut_short(desk: &Desk, command: &str) -> String {
    desk.shell(&format!("({command}; echo exit $? >&2) | head -c 1"))
        .err
}

#[cfg(unix)]
#[test]
fn a_no_is_still_a_no_when_the_pipe_closes() {
    let desk = Desk::new().with("words", "butch\n".repeat(20_000));
    assert_eq!(cut_short(&desk, "tetro spell @words"), "exit 1\n");
}

#[cfg(unix)]
#[test]
fn a_script_that_is_cut_short_of_an_assert_or_a_file_says_so() {
    for duty in [
        "assert verify II",
        "bag 7 --out made.txt",
        "save made.tetro",
    ] {
        let desk = Desk::new().with("s.tetro", format!("bag 1e9\n{duty}\n"));
        for command in ["tetro s.tetro", "tetro < s.tetro"] {
            let errors = cut_short(&desk, command);
            assert!(
                errors.starts_with("error:") && errors.ends_with("exit 2\n"),
                "{errors}"
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn an_endless_script_ends_when_its_pipe_closes() {
    assert_eq!(cut_short(&Desk::new(), "yes bag | tetro"), "exit 0\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let desk = Desk::new();
    for command in ["bag 5", "bag 1e7", "help", "--man"] {
        desk.shell(&format!("tetro {command} > /dev/full"))
            .fails_with(&["no space left"]);
    }
    assert_eq!(desk.shell("tetro nope 2> /dev/full").code, 2);
}
