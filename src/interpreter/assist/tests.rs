use super::{Assistant, Completion};
use crate::base::watch::Unwatched;
use crate::interpreter::{Interpreter, RunOptions, Script};
use crate::output::report::Style;

fn assistant() -> Assistant {
    let setup = "let queue = bag 7; let p = odds I; pool Forest \"Ember Fox\"; group land Forest
                 function triple(x) = 3 * $x";
    let script = Script::parse("setup", setup).unwrap();

    let mut interpreter = Interpreter::new(1);
    let options = RunOptions::default();
    interpreter
        .run(&script, &[], options, &mut Vec::new(), &Unwatched)
        .unwrap();
    interpreter.assistant()
}

/// Checks the lines that a line could become.
#[track_caller]
fn completes(line: &str, expected: &[&str]) {
    let Completion::Words { start, words } = assistant().complete(line) else {
        panic!("`{line}` ends in a path");
    };
    let lines: Vec<String> = words
        .iter()
        .map(|word| line[..start].to_owned() + word)
        .collect();
    assert_eq!(lines, expected);
}

#[track_caller]
fn hints(line: &str, expected: &str) {
    assert_eq!(assistant().hint(line).unwrap_or_default().0, expected);
}

/// Checks the pieces of a text that have a style.
#[track_caller]
fn colours(text: &str, style: Style, expected: &[&str]) {
    let line = assistant().highlight(text);
    assert_eq!(line.plain(), text);

    let pieces = line.0.iter().filter(|piece| piece.style == style);
    assert_eq!(
        pieces.map(|piece| piece.text.trim()).collect::<Vec<_>>(),
        expected
    );
}

#[test]
fn a_statement_starts_with_a_command_or_a_keyword() {
    completes("dro", &["drought"]);
    completes("bag; whi", &["bag; while"]);
    completes("if true { } el", &["if true { } else"]);
}

#[test]
fn a_value_may_be_a_command_or_a_function() {
    completes("let x = fl", &["let x = floor("]);
    completes("assert not veri", &["assert not verify"]);
    completes(
        "let x = 1 + max(2, ch",
        &["let x = 1 + max(2, chance(", "let x = 1 + max(2, choose("],
    );
}

#[test]
fn options_and_their_values_are_completed_after_a_question() {
    completes("odds T or I --anywh", &["odds T or I --anywhere"]);
    completes("odds T --as scr", &["odds T --as scrabble"]);
    completes("odds T,*,I --as mem", &["odds T,*,I --as memoryless"]);
}

#[test]
fn a_question_offers_items_groups_and_measures() {
    completes("wait 2 <= la", &["wait 2 <= land"]);
    completes("odds Forest and emb", &["odds Forest and \"Ember Fox\""]);
    completes("odds count(\"Ember F", &["odds count(\"Ember Fox\""]);
    completes("odds str", &["odds streak("]);
}

#[test]
fn a_question_offers_its_clauses_after_a_value() {
    completes("odds Forest >= 2 wi", &["odds Forest >= 2 within"]);
}

#[test]
fn variables_and_fields_are_completed_anywhere() {
    completes("echo \"a $qu", &["echo \"a $queue"]);
    completes("calc 1 + $p.chance.me", &["calc 1 + $p.chance.method"]);
    completes("pool a=${60 - qu", &["pool a=${60 - queue"]);
}

#[test]
fn a_rule_offers_its_own_statements_and_variables() {
    let start = "randomizer r {\n remember pulls = 0\n if $pulls > 1 {\n";
    for (typed, whole) in [
        ("gi", "give"),
        ("give $pu", "give $pulls"),
        ("give dr", "give draw("),
    ] {
        completes(&format!("{start}{typed}"), &[&format!("{start}{whole}")]);
    }
}

#[test]
fn an_earlier_mistake_does_not_stop_completion() {
    completes(
        "let = 1\nif ( {\n}}\ndro",
        &["let = 1\nif ( {\n}}\ndrought"],
    );
}

#[test]
fn a_file_is_left_to_the_caller() {
    for (line, start) in [("weights @\"my l", 9), ("run le", 4), ("for w in @w", 10)] {
        let completion = assistant().complete(line);
        assert!(
            matches!(completion, Completion::Path { start: found } if found == start),
            "{line}"
        );
    }
}

#[test]
fn a_hint_says_what_is_still_to_come() {
    hints("deal ", "RANDOMIZER [N]");
    hints("deal nes --out ", "FILE");
    hints("let ", "NAME = VALUE");
    hints("sweep ", "NAME in VALUES { ... }");
    hints("odds T until I ", "[within N] [given CONDITION]");
    hints("calc 2 * choose(", "n, k)");
    hints("odds at(", "K, X)");
}

#[test]
fn a_hint_finishes_a_word_that_has_one_ending() {
    assert_eq!(assistant().hint("wait Fore"), Some(("st".to_owned(), true)));
}

#[test]
fn keywords_and_functions_are_coloured_in_questions_and_rules() {
    colours(
        "odds count(T) > $n or I within 3",
        Style::Command,
        &["odds", "count", "or", "within"],
    );
    colours(
        "randomizer r { give draw(x) }",
        Style::Command,
        &["randomizer", "give", "draw"],
    );
}

#[test]
fn references_are_coloured_within_quotes_and_expressions() {
    colours(
        "echo \"a $b\" ${n + 1}; calc $c * 2",
        Style::Variable,
        &["$b", "${n + 1}", "$c"],
    );
}

#[test]
fn an_unknown_name_is_marked_once_it_cannot_become_right() {
    colours(
        "nope; calc mox(1); bag --tali; ba",
        Style::No,
        &["nope", "mox", "--tali"],
    );
    colours(
        "function twice(x) = 2 * $x; calc twice(triple(1))",
        Style::No,
        &[],
    );
}
