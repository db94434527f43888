//! Mistakes at a rule's definition, warnings, and faults in play.

use crate::harness::{Outcome, script};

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
    let outcome = defined("let n = 0; if chance(($n + 1) / 9) { give a } else { let n = $n + 1 }");
    assert_eq!(outcome.code, 0);
    assert!(outcome.err.contains("remember n"), "{}", outcome.err);
}

#[test]
fn a_first_value_that_is_always_replaced_gets_none() {
    let rule = "let n = 0; if chance(1/2) { let n = 1 } else { let n = 2 }; give $n";
    assert_eq!(defined(rule).text(), "");
}

#[test]
fn a_bare_word_that_is_a_variables_name_is_an_error() {
    defined("let piece = pick([a, b]); if $piece == a { give piece }").fails_with(&["`$piece`"]);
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
