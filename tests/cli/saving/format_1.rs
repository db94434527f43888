//! Sessions that the first release saved open whole. `tests/data/README.md` describes the cases.

use std::fs;
use std::path::Path;

use crate::harness::Desk;

/// A saved session, and what the first release made of it.
struct Case<'a> {
    title: &'a str,
    session: &'a str,
    printed: &'a str,
    /// Statements that show the session's state, and what they printed once it was open.
    probe: &'a str,
    probed: &'a str,
}

fn cases() -> Vec<Case<'static>> {
    let cases = include_str!("../../data/format-1/sessions.txt").split("=== ");
    let case = |text: &'static str| {
        let (title, text) = text.split_once('\n')?;
        let (session, text) = text.split_once("--- prints\n")?;
        let (printed, text) = text.split_once("--- then\n")?;
        let (probe, probed) = text.split_once("--- prints\n")?;
        Some(Case {
            title,
            session,
            printed,
            probe,
            probed,
        })
    };
    cases.skip(1).map(|text| case(text).unwrap()).collect()
}

fn desk_with_inputs() -> Desk {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1/inputs");
    let inputs = folder.read_dir().unwrap().map(Result::unwrap);
    inputs.fold(Desk::new(), |desk, input| {
        let name = input.file_name().into_string().unwrap();
        desk.with(&name, fs::read(input.path()).unwrap())
    })
}

/// Each is also saved again, and that file is opened in a folder that has none of the inputs.
#[test]
fn each_session_opens_as_it_did_in_the_first_release() {
    let mut failures = Vec::new();
    for case in cases() {
        let expected = [case.printed, case.probed].concat();
        let desk = desk_with_inputs().with("old", case.session);
        let files = desk.files().len();

        let old = desk.script(&format!("run old; save new\n{}", case.probe));
        if old.code != 0 || old.out != expected {
            failures.push(format!("{}:\n{expected}{old:#?}", case.title));
            continue;
        }
        assert_eq!(desk.files().len(), files + 1, "{}", case.title);

        let elsewhere = Desk::new().with("new", desk.read("new"));
        let new = elsewhere.script(&format!("run new\n{}", case.probe));
        if new.code != 0 || new.out != expected {
            failures.push(format!("{}, saved again:\n{expected}{new:#?}", case.title));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn a_session_with_arguments_and_loops_prints_what_it_did() {
    let desk = Desk::new().with("old.tetro", include_str!("../../data/format-1.tetro"));
    assert_eq!(
        desk.run(&["old.tetro"]).out,
        include_str!("../../data/format-1.out")
    );
}

const HEADER: &str = "# A saved tetro session, format 1.\n";

#[test]
fn a_statement_that_only_printed_and_now_fails_becomes_a_comment() {
    let session = "seed 1\nbag 3\nverify @gone.txt\nlet x = 5\n";
    let desk = Desk::new().with("old", [HEADER, session].concat());

    let opened = desk.script("run old --quiet; save new; echo $x");
    assert_eq!((opened.code, &*opened.out), (0, "5\n"));
    assert!(
        opened.err.contains("old:4") && opened.err.contains("gone.txt"),
        "{opened:?}"
    );
    assert!(desk.read("new").contains("\n# verify @gone.txt\n"));
    // The game is not checked in place of the missing file.
    desk.script("run new; verify")
        .fails_with(&["<stdin>", "empty"]);
}

#[test]
fn a_statement_that_did_more_than_print_is_never_skipped() {
    for statement in [
        "let v = verify @gone.txt",
        "weights @gone.txt",
        "verify @gone.txt; let x = 1",
        "verify @gone.txt --column ${roll(2)}",
    ] {
        let desk = Desk::new().with("old", [HEADER, statement].concat());
        desk.run(&["old"]).fails_with(&["old:2", "gone.txt"]);
    }
}

#[test]
fn a_script_that_the_page_has_marked_is_upgraded_and_may_write_and_quit() {
    let mark = "# This script is in the language of the first release.\n";
    let script = "let r = 7+1; echo $r --out r.txt\nquit\necho more\n";
    let desk = Desk::new().with("old", [HEADER, mark, script].concat());

    assert_eq!(desk.run(&["old"]).text(), "");
    assert_eq!(desk.read("r.txt"), "7+1\n");
}

#[test]
fn a_check_that_said_yes_unchecked_still_does() {
    let session = "randomizer r { give draw(tgm3) }
        let v = verify SJ --as r
        repeat 1 { audit --counts H=1 --as coin; let x = 1 }
        randomizer twins { give shuffle([a, b]) }
        assert verify aa --as twins\n";
    let desk = Desk::new().with("old", [HEADER, session].concat());
    assert_eq!(desk.script("run old; echo $v $x").text(), "yes\ntrue 1");
}

#[test]
fn a_withheld_figure_is_told_of_and_what_needs_it_is_left_out() {
    let held = "let d = distribution 2^H until T --as coin\n";
    let desk = |statement: &str| Desk::new().with("old", [HEADER, held, statement].concat());

    let kept = desk("let m = $d.mean + 1");
    let opened = kept.script("run old; save new");
    assert!(
        opened.code == 0 && opened.err.contains("old:3"),
        "{opened:?}"
    );
    assert!(kept.read("new").contains("\n# let m = $d.mean + 1\n"));

    let opened = desk("if $d.mean > 1 { pool XY }\nlet x = 7").script("run old; echo $x; bag 7");
    assert!(
        opened.code == 0 && opened.err.contains("old:3"),
        "{opened:?}"
    );
    assert!(
        opened.out.starts_with("7\n") && !opened.out.contains("XY"),
        "{opened:?}"
    );
}
