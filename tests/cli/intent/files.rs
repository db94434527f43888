//! Nothing that the user brought is lost.

use crate::harness::Desk;

const LOG: &str = "LJOZIST\n";

#[test]
fn a_file_that_was_read_or_is_a_script_is_replaced_only_by_force() {
    for (script, name) in [
        ("verify @game.log --out game.log", "game.log"),
        ("verify @game.log; bag --out ./in/../game.log", "game.log"),
        ("run in/check --out game.log", "game.log"),
        ("run in/check --out in/check", "in/check"),
        ("bag --out other.tetro", "other.tetro"),
    ] {
        let desk = Desk::new()
            .with("game.log", LOG)
            .with("in/check", "verify @game.log")
            .with("other.tetro", "bag");
        let before = desk.read(name);
        desk.script(script)
            .fails_with(&["would replace", "--force"]);
        assert_eq!(desk.read(name), before, "{script}");

        desk.script(&format!("{script} --force")).text();
        assert_ne!(desk.read(name), before, "{script}");
    }
}

#[test]
fn a_script_does_not_replace_itself() {
    let desk = Desk::new().with("me", "bag --out me");
    desk.run(&["./me"]).fails_with(&["would replace"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_is_known_through_a_link_or_a_redirection() {
    let desk = Desk::new().with("game.log", LOG);
    for line in [
        "ln -s game.log link; tetro verify @link --out game.log",
        "tetro verify --out game.log < game.log",
    ] {
        desk.shell(line).fails_with(&["would replace"]);
        assert_eq!(desk.read("game.log"), LOG);
    }
}

#[test]
fn one_statement_does_not_replace_what_it_wrote() {
    let desk = Desk::new().with("twice", "bag --out o.csv\nbag --out o.csv");
    desk.script("for n in 1..3 { odds I within $n --out o.csv }")
        .fails_with(&["this statement has written", "--force"]);
    desk.script("bag --out o.csv; bag --out o.csv; run twice")
        .text();
    #[cfg(unix)]
    assert_eq!(
        desk.script("for n in 1..2 { echo $n --out /dev/stdout }")
            .text(),
        "1\n2"
    );
}

#[test]
fn an_argument_that_is_never_read_stops_the_script_before_it_runs() {
    let desk = Desk::new()
        .with("s.tetro", "bag --out o.txt")
        .with("n.tetro", "bag $1 --out o.txt");
    for (words, advice) in [
        (&["s.tetro", "--check"][..], "`tetro --check s.tetro`"),
        (&["s.tetro", "--seed", "42"], "`tetro --seed 42 s.tetro`"),
        (
            &["n.tetro", "7", "--seed", "42"],
            "`tetro --seed 42 n.tetro 7`",
        ),
        (&["n.tetro", "7", "8"], "`tetro n.tetro 7`"),
        (&["-e", "run n.tetro 7 8 9"], "`run n.tetro 7`"),
    ] {
        desk.run(words).fails_with(&["never reads", advice]);
        assert_eq!(desk.files(), ["n.tetro", "s.tetro"]);
    }
}

#[test]
fn an_ending_that_is_not_written_is_refused() {
    let desk = Desk::new();
    for name in ["z.yaml", "z.jsonl", "w.rs"] {
        desk.script(&format!("weights --out {name}"))
            .fails_with(&[".xlsx", ".txt, .md, .log"]);
    }
    assert!(desk.files().is_empty());
    for name in ["z.txt", "z.md", "z.log", "z"] {
        desk.script(&format!("echo hello --out {name}")).text();
        assert_eq!(desk.read(name), "hello\n");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_itself_is_refused_and_a_file_keeps_its_owner() {
    use std::os::unix::fs::{MetadataExt, chown};

    let desk = Desk::new().with("theirs", "old");
    desk.shell("ln -s ring ring; tetro bag --out ring")
        .fails_with(&["symbolic links"]);
    assert!(desk.path("ring").is_symlink());

    // Only the superuser can give the file away. For anyone else it stays their own.
    _ = chown(desk.path("theirs"), Some(1234), Some(1234));
    let owner = || {
        desk.path("theirs")
            .metadata()
            .map(|it| (it.uid(), it.gid()))
            .unwrap()
    };
    let before = owner();
    desk.script("echo new --out theirs").text();
    assert_eq!((owner(), &*desk.read("theirs")), (before, "new\n"));
}

#[test]
fn the_file_option_is_the_same_as_an_at_sign() {
    let desk = Desk::new()
        .with("my deck.txt", "4 Forest\n2 Island\n")
        .with("game", LOG)
        .with("words", "BATCH\n");
    for (command, name) in [
        ("pool", "my deck.txt"),
        ("verify", "game"),
        ("spell", "words"),
    ] {
        let expected = desk.run(&[command, &format!("@{name}")]);
        assert_eq!(desk.run(&[command, "--file", name]).text(), expected.text());
    }
}

#[cfg(unix)]
#[test]
fn a_tilde_is_the_home_folder() {
    let desk = Desk::new()
        .with("game.log", LOG)
        .with("away/s.tetro", "run ~/t.tetro")
        .with("t.tetro", "verify @~/game.log");
    assert!(
        desk.shell("cd away; tetro s.tetro")
            .text()
            .starts_with("yes")
    );
}
