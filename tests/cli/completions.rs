//! `--completions`, at the prompts of the shells themselves.

use rexpect::session::spawn_command;

use crate::harness::Desk;

/// What is typed before Tab, and the arguments that tetro is then given.
const CASES: [(&str, &str); 11] = [
    ("drou", "[drought]"),
    ("les", "[lesson.tetro]"),
    ("--seed 1 veri", "[--seed][1][verify]"),
    ("--licen", "[--licenses]"),
    ("--color alw", "[--color][always]"),
    ("verify --anyw", "[verify][--anywhere]"),
    ("deal gameb", "[deal][gameboy]"),
    ("odds --as=gameb", "[odds][--as=gameboy]"),
    ("demo droug", "[demo][droughts]"),
    ("weights @loot/m", "[weights][@loot/my table.csv]"),
    ("bag --out les", "[bag][--out][lesson.tetro]"),
];

/// Stands in for tetro: it completes as tetro does, but only shows what it is asked to run.
const STAND_IN: &str = r#"#!/bin/sh
[ -n "$TETRO_COMPLETE" ] && exec "$REAL_TETRO" "$@"
printf 'GOT'; printf '[%s]' "$@"; echo END
"#;

fn assert_completes(shell: &str, arguments: &[&str], setup: &str, more: &[(&str, &str)]) {
    let desk = Desk::new()
        .with("lesson.tetro", "")
        .with("loot/my table.csv", "")
        .with("bin/tetro", STAND_IN);
    let install = format!("chmod +x bin/tetro; tetro --completions {shell} > script");
    desk.shell(&install).text();

    let mut command = desk.command(shell);
    let path = format!(
        "{}:{}",
        desk.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    command
        .args(arguments)
        .env("PATH", path)
        .env("REAL_TETRO", crate::harness::TETRO);
    let mut terminal = spawn_command(command, Some(60_000)).unwrap();
    terminal.send_line(setup).unwrap();

    for &(typed, expected) in CASES.iter().chain(more) {
        let expected = expected.replace("HOME/", &desk.path("").to_string_lossy());
        terminal.send_line(&format!("tetro {typed}\t")).unwrap();
        terminal.exp_string("GOT").unwrap();
        assert_eq!(
            terminal.exp_string("END").unwrap(),
            expected,
            "{shell}: {typed}"
        );
    }
    terminal.send_line("exit").unwrap();
}

#[test]
fn bash_completes_commands_options_values_and_files() {
    let its_own = [
        ("~/les", "[HOME/lesson.tetro]"),
        ("weights @~/loot/m", "[weights][@~/loot/my table.csv]"),
        ("bag < les", "[bag]"),
    ];
    assert_completes(
        "bash",
        &["--norc", "--noprofile"],
        "source ./script",
        &its_own,
    );
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes_commands_options_values_and_files() {
    assert_completes(
        "zsh",
        &["-f"],
        "autoload compinit; compinit -u; source ./script",
        &[],
    );
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_commands_options_values_and_files() {
    assert_completes("fish", &["--no-config"], "source ./script", &[]);
}
