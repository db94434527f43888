//! Users' functions.

use crate::harness::{Desk, column, json, script, text};
use crate::odds::{assert_chance, assert_mean};

const ATTACK: &str = "function attack(bonus, armour) {
  let r = d20
  if $r == 20 { return 4d6 + 3 }
  if $r > 1 and $r + $bonus >= $armour { return 2d6 + 3 }
  return 0
}";

#[test]
fn a_function_works_in_a_trial_a_randomizer_a_rule_and_on_measures() {
    assert_mean(&format!("{ATTACK}; distribution attack(5, 15)"), "117/20");
    assert_mean(
        &format!("{ATTACK}; wait sum >= 30 --as \"attack(5, 15)\""),
        "7520211538861987655/1249442072190664704",
    );
    assert_chance(
        "function ramp(n) = 10% * $n; randomizer r { give if(chance(ramp(3)), a, b) }; odds a",
        "3/10",
    );
    assert_mean(
        "function payoff(sixes) = if($sixes == 0, -1, $sixes); distribution payoff(count(6)) within 3 --as d6",
        "-17/216",
    );
    assert_chance(
        "function high(n) = $n > 9; odds high(sum) within 2 --as d6",
        "1/6",
    );
    assert_mean(
        "distribution if(sum > 1, 6 / (sum - 1), 0) within 1 --as d3",
        "3",
    );
    assert_chance("odds even(sum) within 1 --as d3", "1/3");
}

#[test]
fn each_argument_is_evaluated_once_and_each_call_has_its_own_variables() {
    assert_chance("function twice(x) = $x + $x; odds odd(twice(d6))", "0");
    let nested = "function inner(n) { let n = $n + 1; return $n }; function outer(n) = inner($n) * 10 + inner(5) + $n";
    assert_eq!(
        text(&format!("{nested}; let n = 9; echo ${{outer(1)}} $n")),
        "27 9"
    );

    let stale = "function f(set) { if $set { let x = 1 }; return $x }";
    script(&format!(
        "{stale}; randomizer r {{ for s in [true, false] {{ let y = f($s) }}; give a }}"
    ))
    .fails_with(&["`$x` has no value"]);
}

#[test]
fn it_takes_the_session_as_it_is_at_its_definition() {
    assert_eq!(
        text("let k = 2; function f(n) = $k * $n; let k = 5; calc f(3)"),
        "6"
    );
    assert_eq!(
        text("function a() = 1; function b() = a(); function a() = 2; calc b()"),
        "1"
    );
    assert_chance(
        "pool A B; function f() = draw(bag); odds f() == draw(bag)",
        "0",
    );
}

#[test]
fn it_hides_a_built_in_function() {
    assert_eq!(text("function top(n) = $n; calc TOP(4)"), "4");
}

#[test]
fn only_a_random_function_takes_a_word_from_the_seed() {
    let after = |call: &str| {
        text(&format!(
            "seed 1; function f() = 1; function g() = d6; {call}; bag 7"
        ))
    };
    assert_eq!(after("let x = f()"), after("let x = 1"));
    assert_eq!(after("let x = g()"), after("let x = roll(6)"));
}

#[test]
fn mistakes_in_a_definition_or_a_call() {
    for (source, cause) in [
        ("function f(n) = f($n - 1)", "`while`"),
        ("function sum(n) = 1", "a measure"),
        ("function f(a, a) = 1", "named twice"),
        ("function f() { let x = 1 }", "no `return`"),
        ("function f() { give 1 }", "return 1"),
        (
            "function f() { remember n = 0; return 1 }",
            "a rule remembers",
        ),
        (
            "function f(n) { if $n > 1 { return 1 } }; calc f(0)",
            "without a `return`",
        ),
        ("function f(n) = $n; calc f(1, 2)", "`f(n)`"),
        ("function half(n) = $n / 2; calc hlaf(1)", "half(1)"),
        ("randomizer banner(start) { give a }", "`--set"),
        ("return 3", "in a function"),
    ] {
        script(source).fails_with(&[cause]);
    }
}

#[test]
fn the_limits_on_parameters_and_depth() {
    let parameters: Vec<String> = (0..33).map(|number| format!("p{number}")).collect();
    script(&format!("function f({}) = 1", parameters.join(", "))).fails_with(&["32 parameters"]);

    let deeper = (1..=64).map(|number| format!("function f{number}() = f{}()\n", number - 1));
    script(&format!(
        "function f0() = 1\n{}",
        deeper.collect::<String>()
    ))
    .fails_with(&["64 calls"]);
}

#[test]
fn an_error_points_at_the_functions_line_and_then_at_the_call() {
    let desk = Desk::new().with("lib.tetro", "# Shared\nfunction share(n) = 6 / $n\n");
    for caller in ["calc share(0)", "distribution share(d2 - 1)"] {
        let outcome = desk.script(&format!("run lib.tetro\n{caller}"));
        outcome.fails_with(&[
            "in the function share",
            "lib.tetro:2:",
            "called from <-e>:2:",
            "n = 0",
        ]);
    }
}

#[test]
fn an_unknown_function_stops_a_script_before_it_runs() {
    let outcome = script("echo started; calc nowhere(1)");
    assert_eq!((outcome.code, &*outcome.out), (2, ""));

    let desk = Desk::new();
    assert_eq!(
        desk.piped(&["--check"], "function f() = 1\ncalc f()\n")
            .code,
        0
    );
    assert_eq!(desk.piped(&["--check"], "calc f()\n").code, 2);
    assert_eq!(desk.piped(&[], "function f() = 1\ncalc f()\n").text(), "1");
}

#[test]
fn functions_are_listed_saved_and_reset() {
    let defined = "function half(n) = $n / 2";
    assert_eq!(
        column(
            &json(&format!("{defined}; function"))["functions"],
            "/usage"
        ),
        ["half(n)"]
    );
    assert_eq!(
        json(&format!("{defined}; reset; state"))["functions"][0],
        "half"
    );
    assert!(json(&format!("{defined}; reset functions; state"))["functions"][0].is_null());

    let desk = Desk::new();
    desk.script(&format!(
        "{ATTACK}; let hit = attack(5, 15); echo $hit --out hit.txt; save s.tetro"
    ));
    let opened = desk.script("run s.tetro --quiet; let again = attack(0, 0); echo $hit");
    assert_eq!(opened.text(), desk.read("hit.txt").trim_end());
}

#[test]
fn state_shows_what_the_last_games_rule_remembers() {
    for output in ["a", "shuffle([a])"] {
        let game = format!(
            "randomizer r {{ remember n = 0; let n = ($n + 1) mod 5; give {output}; give $n }}; deal r 5"
        );
        assert_eq!(
            json(&format!("{game}; state"))["remembered"]["n"]["exact"],
            "3"
        );
        assert!(text(&format!("{game}; state")).contains("--set n=3"));
    }
}
