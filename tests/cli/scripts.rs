//! Variables, conditions, loops and `run`.

use crate::harness::{Desk, script, text};

#[test]
fn references_are_filled_in_outside_single_quotes() {
    assert_eq!(
        text(r#"pool A; let q = bag 3; echo "$q has $q.count, \$q \"q\"" '$q' ${q}B $ 5$"#),
        r#"AAA has 3, $q "q" $q AAAB $ 5$"#
    );
}

#[test]
fn what_follows_a_text_is_no_field() {
    assert_eq!(
        text("let name = \"log\"; echo $name.csv C:\\new"),
        "log.csv C:\\new"
    );
}

#[test]
fn a_default_stands_in_for_a_missing_variable() {
    assert_eq!(text("echo ${missing:-a b}"), "a b");
}

#[test]
fn fields_reach_into_numbers_and_tables() {
    assert_eq!(
        text("let d = drought I; echo $d $d.mean.method $d.rows.2.chance"),
        "6 exact 2/49"
    );
    assert_eq!(text("let s = stats IOI; echo $s.items.I.count"), "2");
}

#[test]
fn a_copy_of_a_result_keeps_its_fields() {
    let source = "let w = 3; weights a=$w b=1; let p = odds a; let copy = $p; echo $copy $copy.as";
    assert_eq!(text(source), "3/4 weights");
}

#[test]
fn a_value_is_never_syntax() {
    let uses = "weights $x=1; let p = pick; echo $p; for turn in $x { echo $turn }";
    for value in [
        "--json",
        "@file",
        "a=1",
        "1..3",
        "x; quit",
        "$x",
        "a,b",
        "notes.txt",
        "2*3",
    ] {
        assert_eq!(
            text(&format!("let x = '{value}'; {uses}")),
            format!("{value}\n{value}")
        );
    }
}

#[test]
fn comparisons_are_exact() {
    let start = "let p = odds I --within 3; weights 1..6=1; let die = pick";
    let holding = [
        "0.1 == 1/10",
        "2.5% < 1/39",
        "1e30 != 1000000000000000000000000000001",
        "\"a\" != \"A\"",
        "not not true",
        "$p == 3/7",
        "$p.chance >= $p",
        "$die <= 6",
    ];

    for condition in holding {
        let asserted = script(&format!("{start}; assert {condition}"));
        let denied = script(&format!("{start}; assert not {condition}"));
        assert_eq!([asserted.code, denied.code], [0, 1], "{condition}");
    }
}

#[test]
fn not_binds_more_tightly_than_or() {
    assert_eq!(text("if not true or true { echo yes }"), "yes");
}

#[test]
fn the_first_branch_that_holds_runs() {
    let source = "for word in BATCH BUTCH 1..2 {
        if spell $word { echo yes } else if \"$word\" == \"1\" { echo one } ELSE {echo no}
    }";
    assert_eq!(text(source), "yes\nno\none\nno");
}

#[test]
fn for_goes_through_a_sequence() {
    let source = "pool A; let q = bag 2; for piece in $q { repeat 2 { echo $piece } }";
    assert_eq!(text(source), "A\nA\nA\nA");
}

#[test]
fn for_takes_no_turn_over_an_empty_range() {
    assert_eq!(text("for n in 1..0 { echo never }"), "");
}

#[test]
fn for_goes_through_the_lines_of_a_file() {
    let desk = Desk::new().with("my w.txt", "my fox\n");
    assert_eq!(
        desk.script("for line in @\"my w.txt\" { echo $line }")
            .text(),
        "my fox"
    );
}

#[test]
fn for_goes_through_a_list_and_keeps_each_entrys_type() {
    let source = "let a = [1/3, [S, Z]]; for x in $a + sample([7,7],1) { echo $x }";
    assert_eq!(text(source), "1/3\nS Z\n7");
    assert_eq!(text("for x in sort([2, 1]) { echo ${x + 1} }"), "2\n3");
}

#[test]
fn for_goes_through_a_tables_rows() {
    let source =
        "pool a=2 b=1; let s = stats aba; for row in $s.items { echo $row.name $row.count }";
    assert_eq!(text(source), "a 2\nb 1");
}

#[test]
fn quit_leaves_a_loop_over_an_endless_sequence() {
    let source = "let q = bag 1e15; for piece in $q { echo once; quit }; echo never";
    assert_eq!(text(source), "once");
}

#[test]
fn while_runs_until_its_condition_fails() {
    assert_eq!(
        text("let n = 0; while $n<7 { let n = $n + 3; echo $n }"),
        "3\n6\n9"
    );
    assert_eq!(
        text("let w = \"BUTCH\"; while not spell $w { let w = \"BATCH\" }; echo $w"),
        "BATCH"
    );
}

#[test]
fn let_replaces_one_entry_and_leaves_a_copy_alone() {
    let source = "let a = [[1, 2], 3]; let b = $a; let a[1][2] = 7+1; let a[2] = T; echo $a / $b";
    assert_eq!(text(source), "1:8 T / 1:2 3");
}

#[test]
fn a_list_may_run_over_several_lines() {
    assert_eq!(text("let a = [\n 1, # one\n 2,\n]\necho $a"), "1 2");
}

#[test]
fn a_block_may_arrive_a_line_at_a_time() {
    let source = "randomizer r {\n if \"}\" in [\"}\"] {\n give a\n }\n}\ndeal r 2\n";
    assert_eq!(Desk::new().piped(&[], source).text(), "aa");
}

/// Enough spaces that a few statements make a script too long to be kept as one tree.
fn padding() -> String {
    " ".repeat(20_000)
}

#[test]
fn a_very_long_block_runs_in_order() {
    let step = |n| format!("assert $n == {n}; let n = $n + 1\n{}", padding());
    let steps: String = (0..30).map(step).collect();

    let desk = Desk::new().with("long", format!("let n = 0\nif true {{\n{steps}}}\necho $n"));
    assert_eq!(desk.run(&["long"]).text(), "30");
}

#[test]
fn a_very_long_chain_of_branches_takes_the_right_one() {
    let branch = |n| format!(" else if $1 == {n} {{ echo {n}\n{} }}", padding());
    let branches: String = (1..30).map(branch).collect();

    let desk = Desk::new().with(
        "long",
        format!("if false {{ }}{branches} else {{ echo none }}"),
    );
    assert_eq!(desk.run(&["long", "12"]).text(), "12");
    assert_eq!(desk.run(&["long", "30"]).text(), "none");
}

#[test]
fn the_deepest_blocks_can_hold_the_deepest_expression() {
    let expression = format!("{}1{}", "abs(".repeat(64), ")".repeat(64));
    let source = format!(
        "{}let x = {expression}{}",
        "if true { ".repeat(64),
        " }".repeat(64)
    );
    assert_eq!(text(&format!("{source}; echo $x")), "1");
}

#[test]
fn a_script_is_checked_whole_before_it_runs() {
    for mistake in [
        "let x = mox(1)",
        "wait sum => 7",
        "echo ${round()}",
        "randomizer r { bag }",
    ] {
        let outcome = script(&format!("echo ran; {mistake}"));
        assert_eq!((outcome.code, &*outcome.out), (2, ""), "{mistake}");
    }
}

#[test]
fn a_one_command_run_takes_an_expression_whole_or_in_words() {
    let desk = Desk::new();
    assert_eq!(desk.run(&["calc", "2 * (3 + 4)"]).text(), "14");
    assert_eq!(desk.run(&["calc", "2", "*", "7"]).text(), "14");
}

#[test]
fn a_one_command_run_takes_a_question_whole_or_in_words() {
    let chance = |words: &[&str]| {
        let result = Desk::new()
            .run(&[&["odds", "--json"], words].concat())
            .json();
        result["chance"]["exact"].clone()
    };
    assert_eq!(chance(&["T or I within 2"]), "11/21");
    assert_eq!(chance(&["T", "or", "I", "within", "2"]), "11/21");
    assert_eq!(chance(&["sum == 7", "--as", "d6", "within", "2"]), "1/6");
}

#[test]
fn a_one_command_run_takes_a_block() {
    let words = ["sweep", "n", "in", "1..3", "--json", "{ calc $n * 2 }"];
    let rows = &Desk::new().run(&words).json()["rows"];
    assert_eq!(rows[2]["answers"][0]["exact"], "6");
}

#[test]
fn a_one_command_run_is_never_two_commands() {
    let outcome = Desk::new().run(&["calc", "1; echo two"]);
    assert_eq!((outcome.code, &*outcome.out), (2, ""));
}

fn two_scripts() -> Desk {
    Desk::new()
        .with(
            "lessons/a.tetro",
            "run b.tetro \"$1!\"; echo $made ${2:-none}",
        )
        .with("lessons/b.tetro", "let made = $1; verify @log")
        .with("log", "IO")
}

#[test]
fn run_shares_the_session_and_starts_from_the_calling_script() {
    assert_eq!(
        two_scripts().run(&["lessons/a.tetro", "--json"]).text(),
        "yes: the bag could have dealt these 2 pieces\n--json! none"
    );
}

#[test]
fn the_options_of_run_bear_on_its_whole_script() {
    let desk = two_scripts();
    let source = "run lessons/a.tetro x --quiet; run lessons/a.tetro y --out o.json";
    assert_eq!(desk.script(source).text(), "");
    assert!(
        desk.read("o.json")
            .ends_with("{\"command\":\"echo\",\"text\":\"y! none\"}\n")
    );
}

#[test]
fn writing_a_file_of_its_own_in_each_turn_is_fine() {
    assert_eq!(
        text("for n in 1..3 { echo $n --out $n.txt }; echo a --out 1.txt"),
        ""
    );
}

/// The exit code and the errors of a script whose output nobody reads past its first byte.
#[cfg(unix)]
fn cut_short(desk: &Desk, source: &str) -> (String, String) {
    let outcome = desk.shell(&format!(
        "(tetro -e '{source}'; echo $? > code) | head -c 1"
    ));
    (desk.read("code").trim().to_owned(), outcome.err)
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_an_error_if_a_check_or_a_file_was_still_to_come() {
    let desk = Desk::new().with("checks", "assert false");
    let sources = [
        "bag 1e7; assert false",
        "bag 1e7; bag --out f.txt",
        "bag 1e7; save f",
        "bag 1e7; verify IOI",
        "bag 1e7; run checks",
        "repeat 2 { bag 1e7; assert true }",
    ];

    for source in sources {
        let (code, errors) = cut_short(&desk, source);
        assert_eq!(code, "2", "{source}");
        assert!(errors.contains("the output was closed"), "{errors}");
    }
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_is_otherwise_no_error() {
    let desk = Desk::new().with("prints", "echo a");
    let ending = cut_short(&desk, "assert true; bag 1e7; run prints; odds I");
    assert_eq!(ending, ("0".to_owned(), String::new()));
}

#[cfg(unix)]
#[test]
fn a_no_that_nobody_reads_is_still_a_no() {
    let (code, _) = cut_short(&Desk::new(), "spell BUTCH1..20000");
    assert_eq!(code, "1");
}

/// What a session says of itself after a script, and whether the script failed.
fn state_after(session: &mut tetro::Session, source: &str) -> (bool, String) {
    let failed = session.run(source, std::io::sink()).is_err();
    let mut state = Vec::new();
    session.run("state --json", &mut state).unwrap();
    (failed, String::from_utf8(state).unwrap())
}

#[test]
fn a_failed_statement_changes_nothing() {
    let mut session = tetro::Session::new(1);
    let (_, start) = state_after(&mut session, "bag 3; let a = [1, 2]");
    let failing = [
        "repeat 2 { pool XY; seed 9; let x = next 0 }",
        "if true { next 9; pick; weights a=1 b=-1 }",
        "while true { let a[1] = roll(6); let a[3] = 0 }",
    ];
    for source in failing {
        assert_eq!(
            state_after(&mut session, source),
            (true, start.clone()),
            "{source}"
        );
    }

    let mut out = Vec::new();
    session.run("next 4; bag 7; echo $a", &mut out).unwrap();
    assert_eq!(
        String::from_utf8(out).unwrap().trim_end(),
        text("seed 1; bag 3 --quiet; next 4; bag 7; echo 1 2")
    );
}

#[test]
fn check_my_game_passes_a_fair_log_and_fails_others() {
    let desk = Desk::new()
        .with(
            "check.tetro",
            include_str!("../../scripts/check-my-game.tetro"),
        )
        .with("same.log", "OISZLJT".repeat(500))
        .with("bad.log", "II");
    desk.script("seed 1; bag 35000 --out fair.log").text();

    let code = |log| desk.run(&["check.tetro", log]).code;
    assert_eq!(["fair.log", "same.log", "bad.log"].map(code), [0, 1, 1]);
}

#[test]
fn a_very_long_script_is_checked_whole_before_it_runs() {
    let filler = format!("echo a{}\n", padding()).repeat(20);
    let desk = Desk::new()
        .with("unknown", format!("bga 7\n{filler}"))
        .with("unclosed", format!("bga 7\n{filler}if true {{"));

    desk.run(&["unknown"]).fails_with(&["no command `bga`"]);
    desk.run(&["unclosed"]).fails_with(&["is never closed"]);
}
