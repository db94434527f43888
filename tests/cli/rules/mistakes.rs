//! Mistakes at a rule's definition, warnings, and faults in play.

use crate::harness::{Desk, Outcome, script};
use crate::odds::assert_chance;

fn defined(rule: &str) -> Outcome {
    script(&format!("randomizer r {{ {rule} }}"))
}

/// Checks that the definition fails with a caret under `spot`, and with these phrases.
#[track_caller]
fn assert_refused(rule: &str, spot: &str, phrases: &[&str]) {
    let outcome = defined(rule);
    outcome.fails_with(phrases);

    let lines: Vec<&str> = outcome.err.lines().collect();
    let marks = lines.iter().position(|line| line.contains(" ^")).unwrap();
    let marked = lines[marks].find('^').unwrap()..=lines[marks].rfind('^').unwrap();
    assert_eq!(&lines[marks - 1][marked], spot, "{}", outcome.err);
}

#[test]
fn a_counter_that_is_not_remembered() {
    assert_refused("let n = $n + 1; give a", "$n", &["remember n = 0"]);
}

#[test]
fn a_misspelled_variable_or_function() {
    assert_refused("let piece = a; give $peice", "$peice", &["piece"]);
    assert_refused("give rol(6)", "rol", &["roll"]);
}

#[test]
fn a_variable_without_its_dollar() {
    assert_refused("let n = roll(6); give n + 1", "n", &["$n + 1"]);
}

#[test]
fn a_chance_that_is_no_fraction() {
    assert_refused("if chance(75) { give a }", "75", &["75%"]);
}

#[test]
fn a_call_that_can_never_work_even_where_it_is_rarely_reached() {
    let rule = "if chance(1e-9) { give sample([a], 2) }";
    assert_refused(rule, "sample([a], 2)", &["cannot draw 2"]);
}

#[test]
fn a_fault_that_every_first_round_meets() {
    assert_refused(
        "give a; if roll(6) { give b }",
        "roll(6)",
        &["neither true nor false"],
    );
    assert_refused("give chance(1/2)", "chance(1/2)", &["a name or a number"]);
}

#[test]
fn a_number_with_no_bound() {
    let rule = "remember n = 0; let n = $n + 1; give a; give $n";
    assert_refused(rule, "$n", &["min("]);
}

#[test]
fn a_loop_that_never_ends() {
    defined("let x = 0; while $x < 7 { let x = roll(6) }; give a").fails_with(&["loop"]);
    assert_refused(
        "while true { }; give a",
        "while true",
        &["10,000,000 statements"],
    );
}

#[test]
fn a_rule_that_gives_nothing_or_remembers_twice() {
    defined("let x = 1").fails_with(&["no `give`"]);
    defined("remember x = 1; remember x = 2; give $x").fails_with(&["twice"]);
}

#[test]
fn a_draw_from_what_is_no_randomizer() {
    assert_refused("give draw(7-bag)", "7-bag", &["draw(\"7-bag\")"]);
    assert_refused("give draw(r)", "r", &["itself"]);
}

#[test]
fn rules_nest_only_so_deep() {
    let chain = |depth| {
        let link = |n: u32| format!("randomizer r{n} {{ give draw(r{}) }}\n", n - 1);
        let links: String = (1..=depth).map(link).collect();
        script(&format!(
            "randomizer r0 {{ give a }}\n{links}deal r{depth} 1"
        ))
    };
    assert_eq!(chain(64).text(), "a");
    chain(65).fails_with(&["limit of 64"]);
}

#[test]
fn a_value_that_is_lost_at_the_end_of_the_round_gets_a_warning() {
    let outcome = defined("let n = 0; if chance(($n + 1) / 9) { give a } else { let n = 5 }");
    assert_eq!(outcome.code, 0);
    assert!(outcome.err.contains("remember n"), "{}", outcome.err);
}

/// What the first suggestion of a script's error prints.
#[track_caller]
fn mended(source: &str, phrases: &[&str]) -> String {
    // Only the top-level statement that failed is run again.
    let outcome = script(&format!("if true {{ {source} }}"));
    outcome.fails_with(phrases);
    outcome.mended().swap_remove(0).out
}

#[test]
fn a_count_that_is_lost_with_the_round_is_an_error_that_offers_remember() {
    let round =
        "if $misses == 2 or chance(10%) { give hit } else { let misses = $misses + 1; give miss }";
    for (before, start) in [
        ("", "let misses = 0;"),
        (
            "",
            "let other = roll(1); if $other == 0 { give x }; let misses = 0;",
        ),
        ("let misses = 0;", ""),
    ] {
        let source = format!("{before} randomizer r {{ {start} {round} }}; odds hit within 3");
        let printed = mended(&source, &["never read", "remember misses"]);
        assert!(printed.contains("always"), "{printed}");
    }
}

#[test]
fn a_name_that_the_value_can_never_be_is_an_error_that_offers_one_that_it_can() {
    let cases = [
        ("if draw(cards) == aces", "1/13"),
        ("if draw(cards) != aces", "12/13"),
        ("if draw(coin) == Heads", "1/2"),
        ("if i == draw(bag)", "1/7"),
        (
            "let piece = draw(bag); let same = $piece; if $same == i",
            "1/7",
        ),
        ("if draw(bag) in [S, z]", "2/7"),
        ("if count(sample([red, blue, green], 2), gren) == 1", "2/3"),
    ];
    for (test, chance) in cases {
        let source = format!("randomizer r {{ {test} {{ give y }} }}; odds y");
        let printed = mended(&source, &["can never be"]);
        assert!(
            printed.contains(&format!("{chance} =")),
            "{test}: {printed}"
        );
    }

    defined("let sought = Q; if draw(bag) == $sought { give y }").fails_with(&["can never be `Q`"]);
    defined("while draw(coin) != Heads { }; give y").fails_with(&["can never be `Heads`"]);
    assert!(mended("odds draw(coin) == Heads", &["can never be"]).contains("1/2"));
}

#[test]
fn a_name_that_may_yet_be_meant_is_no_mistake() {
    let sources = [
        "randomizer r { remember mode = easy; if $mode == hard { give a } else { give b } }",
        "weights a=0 b=1 c=1; randomizer r { if draw(weights) == a { give y } else { give n } }",
        "let all = [S, Swamp]; randomizer r { if draw(bag) in $all { give y } }",
        "randomizer r { if \"n${roll(2000)}\" == n4 { give y } else { give n } }",
        "randomizer r --anyway { if draw(coin) == Heads { give y } }",
    ];
    for source in sources {
        assert_eq!(script(source).text(), "");
    }
}

#[test]
fn in_takes_a_group() {
    let rule = "group snakes s z; randomizer r { if draw(bag) in snakes { give y } }";
    assert_chance(&format!("{rule}; odds y"), "2/7");
}

#[test]
fn a_variable_that_is_no_fraction_is_no_chance() {
    for source in [
        "let p = 75; randomizer r { if chance($p) { give y } }; odds y",
        "randomizer r { let p = 75; if chance($p) { give y } }; odds y",
        "randomizer r { remember p = 75; if chance($p) { give y } }; odds y",
    ] {
        let printed = mended(source, &["a chance is from 0 to 1, and this is 75"]);
        assert!(printed.contains("3/4"), "{printed}");
    }
    assert_chance(
        "let p = 75%; randomizer r { if chance(2 * $p) { give y } }; odds y",
        "1",
    );
}

#[test]
fn a_variables_bare_name_is_offered_both_ways() {
    let outcome = script("let a = x; let b = x; assert $a != b");
    let codes: Vec<i32> = outcome.mended().iter().map(|it| it.code).collect();
    assert_eq!((outcome.code, codes), (2, vec![1, 0]));
}

fn checked(source: &str) -> Outcome {
    Desk::new().run(&["--check", "-e", source])
}

#[test]
fn check_reports_every_mistake_that_it_can_see() {
    let rule = "randomizer r { remember pulls = 0; if $puls > $1 or chance(75) { give a } }";
    let outcome = checked(&format!("{rule}; echo $total"));
    assert_eq!(outcome.code, 2);
    for mistake in ["no variable `$puls`", "this is 75", "no variable `$total`"] {
        assert!(outcome.err.contains(mistake), "{}", outcome.err);
    }

    for source in [
        "let p = 75; randomizer r { if chance($p) { give y } }",
        "randomizer r { if draw(coin) == Heads { give y } }",
        "randomizer r { let n = 0; let n = $n + 1; give a }",
    ] {
        assert_eq!(
            checked(source).err.lines().next(),
            script(source).err.lines().next()
        );
        assert_eq!(checked(source).code, 2);
    }
}

#[test]
fn check_passes_what_depends_on_running() {
    let sources = [
        "pool red blue; randomizer r { if draw(bag) == red { give y } }",
        "group odd_ones a; randomizer r { if pick([a, b]) in odd_ones { give y } }",
        "let p = 75; let p = $p / 100; randomizer r { if chance($p) { give y } }",
        "sweep p in 0..1 { randomizer r { if chance($p) { give y } }; odds y }",
        "function f(n) = $n + 1; randomizer r { give f(${size:-2}) }",
        "run other; echo $total",
    ];
    for source in sources {
        assert_eq!(checked(source).text(), "");
    }
}

#[test]
fn a_first_value_that_is_always_replaced_gets_none() {
    let rule = "let n = 0; if chance(1/2) { let n = 1 } else { let n = 2 }; give $n";
    assert_eq!(defined(rule).text(), "");
}

#[test]
fn a_bare_word_that_is_a_variables_name_is_an_error() {
    defined("let piece = pick([a, b]); if $piece == a { give piece }")
        .fails_with(&["give $piece", "give \"piece\""]);
}

#[test]
fn a_mistake_that_the_rule_guards_against_is_none() {
    let guarded = "let n = 0; randomizer r { if $n > 0 { give 1 / $n } else { give none } }";
    assert_eq!(script(&format!("{guarded}; deal r 1")).text(), "none");
}

const STEPS: &str = "randomizer steps {
    remember step = 0
    let step = $step + 1
    give [a, b, c][$step]
}";

#[test]
fn a_fault_in_play_shows_its_line_and_the_variables() {
    for command in [
        "deal steps 4",
        "let game = deal steps 4",
        "odds c == 2 within 5",
    ] {
        let outcome = script(&format!("{STEPS}\n{command}"));
        outcome.fails_with(&["no entry 4", ":4:", "step = 4"]);
        assert_eq!(outcome.out, "");
    }
}

#[test]
fn a_game_is_whole_up_to_its_fault() {
    assert_eq!(script(&format!("{STEPS}; deal steps 3")).text(), "abc");
}

#[test]
fn a_loop_that_only_sometimes_never_ends_is_a_fault() {
    let rule = "randomizer r { let x = roll(2); while $x == 2 { let x = 2 * roll(1) }; give a }";
    for command in ["odds a", "seed 1; deal r 50"] {
        script(&format!("{rule}; {command}")).fails_with(&["loop", "x = 2"]);
    }
}
