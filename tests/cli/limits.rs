//! Each limit is met before the memory that it guards is taken, and long streams need no more than
//! short ones.

use crate::harness::{Desk, Outcome};

fn capped(desk: Desk, mebibytes: u32, script: &str) -> Outcome {
    let line = format!("ulimit -v {}; tetro s.tetro", mebibytes * 1024);
    desk.with("s.tetro", script).shell(&line)
}

/// Pipes what a line of the system's shell writes to a command with only so much memory.
fn fed(source: &str, mebibytes: u32, command: &str) -> Outcome {
    let kibibytes = mebibytes * 1024;
    Desk::new().shell(&format!(
        "{source} | (ulimit -v {kibibytes}; tetro {command})"
    ))
}

#[test]
fn past_a_limit_there_is_an_error_that_names_it() {
    let cases = [
        (
            &*format!("{}{}", "if true { ".repeat(65), "}".repeat(65)),
            "limit of 64",
        ),
        (&"repeat 1 {".repeat(100_000), "limit of 64"),
        ("run deeper.tetro x", "limit of 64"),
        ("let q = bag 3e8; echo $q", "256 MiB"),
        ("bag 1000000000000001", "1,000,000,000,000,000"),
        ("repeat 1e16 { }", "1,000,000,000,000,000"),
        ("pool item1..10000001", "10,000,000 items"),
        ("weights a1..6e6=1 b1..6e6=1", "10,000,000 items"),
        ("spell 1..1e12", "10,000,000 items"),
        ("pool a=100000000 b=1", "100,000,000 pieces"),
        ("randomizer big bag --copies 2e7", "100,000,000 pieces"),
        (&format!("weights a={}", "9".repeat(1001)), "1,000 digits"),
        ("weights a=1e1001", "±1,000"),
        (
            "weights a=1 b=268435456; pick --method table",
            "--method cumulative",
        ),
        ("blocks E*10001", "10,000 blocks"),
        ("blocks E*99999999999999999999999", "10,000 blocks"),
        (
            &format!("spell {}", "A".repeat(10_001)),
            "10,000 characters",
        ),
        ("randomizer h history --length 1001 --tries 1", "1,000"),
    ];
    for (script, limit) in cases {
        let desk = Desk::new().with("deeper.tetro", "run deeper.tetro ${1}x");
        capped(desk, 128, script).fails_with(&[limit]);
    }
}

#[test]
fn a_huge_file_is_refused_by_its_size() {
    for (script, limit) in [("run huge", "64 MiB"), ("weights @huge", "1,024 MiB")] {
        let desk = Desk::new().with("huge", "#".repeat(2_000));
        let file = std::fs::File::options()
            .append(true)
            .open(desk.path("huge"));
        file.unwrap().set_len(2 << 30).unwrap();
        capped(desk, 128, script).fails_with(&[limit]);
    }
}

#[test]
fn weights_are_limited_as_written_and_in_lowest_terms() {
    capped(Desk::new(), 768, "weights a1..1e6=1e1000 b=1e-1000").fails_with(&["256 MiB"]);

    let harmonic: String = (1..100_000).map(|n| format!("n{n},1/{n}\n")).collect();
    let desk = Desk::new().with("harmonic", harmonic);
    capped(desk, 128, "weights @harmonic").fails_with(&["256 MiB"]);
}

#[test]
fn endless_rows_are_refused_while_they_are_read() {
    fed("yes abc,1", 256, "weights @-").fails_with(&["10,000,000 items"]);
    fed("yes BO", 128, "blocks @-").fails_with(&["10,000 blocks"]);
}

#[test]
fn an_endless_line_is_refused_while_it_is_read() {
    let line = r"yes ab | tr '\n' ' '";
    fed(line, 256, "pool @-").fails_with(&["10,000,000 items"]);
    fed(line, 128, "blocks @-").fails_with(&["10,000 blocks"]);
    fed(line, 128, "words @-").fails_with(&["1 MiB"]);
}

#[test]
fn an_endless_array_is_refused_while_it_is_read() {
    let array = r#"(echo '['; yes '"a",')"#;
    fed(array, 256, "pool @-").fails_with(&["10,000,000 items"]);
    fed(array, 256, "words @-").fails_with(&["10,000,000 items"]);
}

#[test]
fn too_many_typed_entries_are_refused_before_they_are_cut() {
    let script = format!("weights {}", "a=1,".repeat(10_000_001));
    capped(Desk::new(), 512, &script).fails_with(&["10,000,000 items"]);
}

#[test]
fn typed_entries_are_not_all_held_at_once() {
    let script = format!("weights {}", "a=1,".repeat(400_000));
    capped(Desk::new(), 128, &script).fails_with(&["entry 1 and entry 2"]);
}

#[test]
fn a_long_list_of_words_streams() {
    let counted = fed(
        "yes batchbatchbatchbatchbatchbatch | head -n 3000000",
        64,
        "words @- --count",
    );
    assert_eq!(counted.text(), "0");
}

#[test]
fn a_log_that_is_larger_than_memory_is_put_in_order() {
    let bags = "TSIZOJL".repeat(1_000);
    let log = format!("(echo turn,queue; echo 1,T; yes 1,{bags} | head -n 15000)");
    let verdict = fed(&log, 96, "verify --column queue --reverse --json").json();
    assert_eq!(
        (&verdict["ok"], &verdict["count"]),
        (&true.into(), &105_000_001.into())
    );
}

#[test]
fn at_a_limit_all_is_well() {
    let nested = format!("{}echo deep{}", "if true { ".repeat(64), "}".repeat(64));
    let script = format!(
        "{nested}; let q = bag 1e15; pool a=99999999 b; bag 3; weights a={} b=1e-1000; pick; \
         blocks E*10000; let s = spell {}; echo $s",
        "9".repeat(1_000),
        "E".repeat(10_000)
    );
    assert_eq!(
        capped(Desk::new(), 64, &script).text(),
        "deep\naaa\na\ntrue"
    );
}

#[test]
fn a_long_game_streams() {
    let desk = Desk::new();
    for (check, pieces) in [
        ("verify", 100_000_000),
        ("verify --hold --anywhere", 30_000_000),
        ("stats", 30_000_000),
        ("audit", 30_000_000),
    ] {
        let outcome = desk.shell(&format!(
            "ulimit -v 65536; tetro bag {pieces} --seed 1 | tetro {check} --json"
        ));
        assert_eq!(
            (&outcome.json()["count"], outcome.code),
            (&pieces.into(), 0)
        );
    }
}

#[test]
fn all_the_variables_together_have_a_limit() {
    let lists = (0..16).map(|n| format!("let a{n} = [{n}] * 9000000\n"));
    let lists: String = lists.collect();
    let texts = "let s = \"ab\"; repeat 26 { let s = \"$s$s\" }; let a = [0] * 20
                 for i in 1..20 { let a[$i] = \"$s$i\" }";
    // Seven texts of 128 MiB are within the limit, until more is held beside them.
    let nearly_full = "let s = \"ab\"; repeat 26 { let s = \"$s$s\" }; let a = [0] * 6
                       for i in 1..6 { let a[$i] = \"$s$i\" }";
    let replaced = format!("{nearly_full}; for i in 1..6 {{ let a[$i] = \"$i$s\" }}");
    let pool = format!("{nearly_full}; pool 1..3000000");
    for script in [&lists, texts, &replaced, &pool] {
        capped(Desk::new(), 2048, script).fails_with(&["this session holds", "1,024 MiB"]);
    }
}
