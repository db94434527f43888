//! A saved session replays to the same output.

mod format_1;
mod standing_alone;

use crate::harness::Desk;

/// Runs a script, saves the session, and checks that the saved script prints the same. Gives that
/// script.
#[track_caller]
fn assert_replays(desk: Desk, script: &str, arguments: &[&str]) -> String {
    let desk = desk.with("session.tetro", format!("{script}\nsave 'saved one.tetro'"));
    let first = desk.run(&[&["session.tetro"], arguments].concat());
    assert!(!first.text().is_empty());

    let saved = desk.read("saved one.tetro");
    assert_eq!(desk.run(&["saved one.tetro"]), first, "{saved}");
    saved
}

#[test]
fn every_seed_is_fixed() {
    let script = "
        bag 20; seed random; pick 9
        repeat 3 { seed RANDOM; bag 20 }
        let how = 'random'; let s = seed $how; echo $s
        next 0 --help --quiet; deal nes";
    let saved = assert_replays(Desk::new(), script, &[]);
    assert_eq!(saved.matches("#: seed ").count(), 5, "{saved}");
}

#[test]
fn arguments_loops_and_runs_are_written_out() {
    let inner = "
        seed random
        for n in 1 \"$1\" { echo $n; if verify IO { bag 3; help --quiet } }
        verify";
    let script = "
        weights $1=$2 b=1; pick 9; reset; assert $2 > 2
        run inner $1; run inner x --quiet; run inner y --json
        echo ${3:-z} $1.csv";
    let desk = Desk::new().with("inner", inner);
    assert_replays(desk, script, &["a \"b\" $c\u{1b}", "2.5"]);
}

#[test]
fn arguments_are_kept_in_expressions_questions_rules_and_searches() {
    let script = "
        let n = $1*2; calc $1 + $n; echo ${$1 + 1}
        odds count($2) >= 1 within $1
        randomizer r { give $1 }; deal r 2
        sweep x in 1..$1 { calc $x * $1 }";
    assert_replays(Desk::new(), script, &["3", "T"]);
}

#[test]
fn a_replay_lists_no_variables_of_its_own() {
    assert_replays(Desk::new().with("a", "echo $1"), "run a x; state", &[]);
}

#[test]
fn json_from_a_run_shows_the_same_settings_again() {
    let inner = "randomizer nes; blocks --flip 6/9; blocks; group g I; calc 1 + 1; odds T or I";
    assert_replays(Desk::new().with("f", inner), "run f --json", &[]);
}

#[test]
fn random_calls_and_simulations_come_out_the_same() {
    let script = "
        let a = shuffle(1..9); let a[roll(9)] = 0; echo $a
        while chance(80%) { echo ${roll(100)} }
        odds I within 3 --simulate 50
        bag 20";
    assert_replays(Desk::new(), script, &[]);
}

#[test]
fn random_calls_come_out_the_same_in_blocks_that_run_scripts() {
    let script = "
        while chance(70%) { run f ${roll(100)} }
        if chance(50%) { run f a } else if roll(2) == 1 { run f b }
        repeat roll(3) { run f c }
        for x in sample(1..50, 2) { run f $x }
        for x in 1..${roll(3)} ${roll(9) / 7} { run f $x }
        bag 20";
    assert_replays(Desk::new().with("f", "echo $1"), script, &[]);
}

#[test]
fn rows_and_lists_come_back_in_a_loop_that_runs_a_script() {
    let script = "
        let s = stats IOI; let a = [[1, 2], [sqrt(2)]]
        for row in $s.items {
            for x in $a { let a = []; echo $row.name $row.count; calc $x[1]; run f }
        }";
    assert_replays(Desk::new().with("f", "bag 3"), script, &[]);
}

#[test]
fn awkward_names_come_back() {
    let names = r#""<b>&"=1 "=1+1"=1 "a;b"=1 '$x'=1 "--json"=1 "\u{1b}[31m"=1 "é #"=1"#;
    assert_replays(
        Desk::new(),
        &format!("weights {names}; pick 20; weights --json"),
        &[],
    );
}

#[test]
fn only_what_succeeded_is_saved() {
    let desk = Desk::new();
    let mut session = tetro::Session::new(5);
    let failing = "bag 3; help; demo; repeat 2 { pick; assert false }";
    assert!(session.run(failing, std::io::sink()).is_err());

    let save = format!("save '{}'", desk.path("s.tetro").display());
    session.run(&save, std::io::sink()).unwrap();
    assert_eq!(
        desk.read("s.tetro"),
        "# A saved tetro session, format 2.\nseed 5\nbag 3\n"
    );
}

#[test]
fn a_file_is_replaced_only_by_force() {
    let desk = Desk::new().with("s.tetro", "mine");
    desk.script("save s.tetro").fails_with(&["--force"]);
    assert_eq!(desk.read("s.tetro"), "mine");

    desk.script("save s.tetro --force").text();
    assert!(desk.read("s.tetro").starts_with("# A saved tetro session"));
}

#[test]
fn a_search_keeps_the_seeds_that_its_block_took() {
    let desk = Desk::new().with("inner", "seed random; calc roll(1000000)");
    let script = "
        sweep n in 1..2 { seed random; calc roll(1000000) + $n }
        sweep n in 1..2 { run inner }";
    let saved = assert_replays(desk, script, &[]);
    assert_eq!(saved.matches("#: seed ").count(), 4, "{saved}");
}

#[test]
fn opening_in_silence_skips_what_nothing_holds() {
    let endless = "
        odds 6 --as d6 --simulate 1e12 --out odds.json
        repeat 2 { sweep n in 1..2 { repeat 1e14 { let x = 1 }; calc $n } }
        deal tgm3 1e15 --tally --out tally.csv; stats
        let held = odds 6 --as d6";
    let saved = format!("# A saved tetro session, format 2.\n{endless}");
    let outcome = Desk::new()
        .with("s", saved)
        .script("run s --quiet; echo $held");
    assert_eq!(outcome.text().trim(), "1/6");
}

#[test]
fn opening_in_silence_leaves_the_same_session() {
    let script = "
        odds 6 --as d6 --simulate 9; distribution d6 vs 2d4 vs d8 --simulate 9
        wait d6 == 6 --simulate 9; distribution pick([a, b]) --simulate 9
        function f() { if decide(x, y) == x { return d6 }; return d4 }
        maximize distribution f() --simulate 9
        sweep n in 1..2 { seed random; weights @w.csv; odds a within $n --simulate 9 }
        weights @w.csv; calc d100; design AB --use; design CD
        pool OISZLJT; bag 7; verify; verify IOT --as bag; stats";
    let after = "odds 6 --as d6 --simulate 9999; calc d1000; blocks; stats";
    let desk = Desk::new().with("w.csv", "item,weight\na,1\nb,2\n");
    let first = desk.script(&format!("{script}; save first; {after}"));
    let again = desk.script(&format!("run first --quiet; save again; {after}"));

    assert!(first.text().ends_with(again.text()), "{}", again.text());
    let notes = |name| desk.read(name).matches("\n#: seed ").count();
    assert_eq!([notes("first"), notes("again")], [2, 2]);
    assert!(desk.read("again").contains("#| b,2"));
}
