//! `--tree`, `--grid`, `--running` and `--shapes`.

use dashu_ratio::RBig;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use crate::harness::{Desk, column, json, script, text};
use crate::odds::assert_chances;

fn fraction(number: &Value) -> RBig {
    number["exact"].as_str().unwrap().parse().unwrap()
}

/// Checks that the leaves add up to 1, and that those which count give the answer.
#[track_caller]
fn assert_adds_up(question: &str, answer: &Value) {
    let total = |flags: &[&str]| {
        let leaves = answer["leaves"].as_array().unwrap().iter();
        let chosen = leaves.filter(|leaf| flags.iter().all(|&flag| leaf[flag] == true));
        chosen.fold(RBig::ZERO, |sum, leaf| sum + fraction(&leaf["chance"]))
    };
    assert_eq!(total(&[]), RBig::ONE, "{question}");
    let share = total(&["holds", "given"]) / total(&["given"]);
    assert_eq!(share, fraction(&answer["chance"]), "{question}");
}

/// Asks so many questions, which are the same in every run.
fn assert_all_add_up(setting: &str, questions: impl Strategy<Value = String>, count: usize) {
    let mut runner = TestRunner::deterministic();
    let questions: Vec<String> = (0..count)
        .map(|_| questions.new_tree(&mut runner).unwrap().current())
        .collect();
    let lines = format!("{setting}\n{}", questions.join("\n"));
    let outcome = Desk::new().run(&["--json", "-e", &lines]);
    let answers: Vec<&str> = outcome
        .text()
        .lines()
        .filter(|it| it.contains("leaves"))
        .collect();

    assert_eq!(answers.len(), count);
    for (question, answer) in questions.iter().zip(answers) {
        assert_adds_up(question, &serde_json::from_str(answer).unwrap());
    }
}

#[test]
fn the_leaves_of_random_questions_about_draws_add_up_to_their_answers() {
    let part = || {
        select(
            &[
                "sum >= 5",
                "first = second",
                "second = 2",
                "count(1) = 1",
                "1 before 4",
                "highest < 3",
                "distinct = 2",
                "product > 4",
                "no 3",
                "(1 then 2)",
            ][..],
        )
    };
    let given = select(&["", "given first != 1", "given sum > 3", "given 2"][..]);
    let ending = select(
        &[
            "within 2 --grid",
            "within 2 --tree",
            "within 3 --tree",
            "until 4 within 3 --tree",
        ][..],
    );
    let source = select(
        &[
            "bag",
            "weights",
            "d4",
            "picky",
            "bag --after '1 3'",
            "picky --anywhere",
        ][..],
    );
    let questions = (
        part(),
        select(&["and", "or", "and not"][..]),
        part(),
        given,
        ending,
        source,
    )
        .prop_map(|(one, joint, other, given, ending, source)| {
            format!("odds ({one}) {joint} ({other}) {given} {ending} --as {source}")
        });
    let setting = r#"pool "1"=2 "2"=2 "3"=1 "4"=1; weights "1"=1 "2"=2 "3"=3 "4"=4; randomizer picky history --length 1 --tries 2"#;
    assert_all_add_up(setting, questions, 150);
}

#[test]
fn the_leaves_of_random_trials_add_up_to_their_answers() {
    let term = || {
        select(
            &[
                "d3",
                "2d2",
                "2d2kh",
                "2d2dh",
                "d3ro1",
                "pick(1=2, 3=1)",
                "a",
                "a * 2",
                "if(b, d2, 3)",
                "sum(dice(2, d2))",
                "2d2cs2",
            ][..],
        )
    };
    let given = select(&["", "given b", "given a < 3", "given a + d2 > 2"][..]);
    let trees = (term(), select(&["=", "<", ">="][..]), term(), given).prop_map(
        |(left, by, right, given)| {
            format!(
                "odds {left} + a {by} {right} + 1 {given} where a = d3, b = chance(a / 4) --tree"
            )
        },
    );
    assert_all_add_up("", trees, 60);

    let one = || select(&["d4", "d6ro1", "pick(1=2, 3=1)", "draw(d3)", "d[2, 2, 5]"][..]);
    let grids = (one(), select(&["+", "*", "-"][..]), one(), 1..5)
        .prop_map(|(left, by, right, bound)| format!("odds {left} {by} {right} >= {bound} --grid"));
    assert_all_add_up("", grids, 30);
}

#[test]
fn a_trial_has_a_stage_for_each_name_or_die() {
    let test = "odds sick given positive where sick = chance(1%), positive = chance(if(sick, 95%, 5%)) --tree";
    assert_eq!(
        paths(test),
        "[sick,positive][sick,not positive][not sick,positive][not sick,not positive]"
    );
    assert_chances(&json(test)["leaves"], "19/2000 1/2000 99/2000 1881/2000");
    for question in [
        "d3 + d3 = 4",
        "2d3 = 4",
        "total = 4 where a = d3, b = d3, total = a + b",
    ] {
        let shown = text(&format!("odds {question} --grid"));
        assert!(shown.contains("2 │  3   4✓  5\n"), "{shown}");
    }
}

#[test]
fn a_trial_whose_stages_depend_on_its_course_has_no_tree() {
    let rule = "randomizer r { give [1, 2, 3] }";
    script(&format!(
        "{rule}; odds (draw(r) = 2 and draw(r) = 3) or draw(r) = 2 --tree"
    ))
    .fails_with(&["same stages"]);
}

#[test]
fn a_round_that_may_end_or_go_on_has_a_branch_for_each() {
    let question = "randomizer r { give a; if chance(1/3) { give b } }; odds b --rounds --tree";
    assert_adds_up(question, &json(question));
    assert!(text(question).contains("(no more) (2/3)"));
}

#[test]
fn a_tree_shows_its_products_and_the_division() {
    let shown = text("pool red=3 green=2; odds second = red given first = green --tree");
    assert!(
        shown.contains("┬─ red (3/4)    2/5 × 3/4 = 3/10  ✓"),
        "{shown}"
    );
    assert!(shown.ends_with("3/10 ÷ 2/5 = 3/4"), "{shown}");
}

fn paths(question: &str) -> String {
    column(&json(question)["leaves"], "/path")
        .concat()
        .replace('"', "")
}

#[test]
fn outcomes_that_the_question_does_not_tell_apart_share_a_branch() {
    assert_eq!(
        paths("odds 6 within 2 --as d6 --tree"),
        "[6,6][6,not 6][not 6,6][not 6,not 6]"
    );
    assert_eq!(
        paths("odds first >= 15 --as d20 --tree"),
        "[1 to 14][15 to 20]"
    );
    assert_eq!(
        paths("odds king given face --as cards --tree"),
        "[other face card][king][not face card]"
    );
    assert_chances(&json("odds ace --as cards --tree")["leaves"], "1/13 12/13");
}

#[test]
fn a_grid_has_every_outcome_with_the_quantity_that_is_compared() {
    let shown = text("odds sum = 4 within 2 --as d3 --grid");
    assert!(shown.contains("2 │  3   4✓  5\n"), "{shown}");
    let unequal = text("pool red=3 green=2; odds red = 1 within 2 --grid");
    assert!(unequal.contains("1 (3/10)✓"), "{unequal}");
}

#[test]
fn a_diagram_past_its_limit_is_an_error() {
    script("odds sum = 7 within 3 --as d6 --tree").fails_with(&["200 leaves"]);
    script("odds 6 before 1 --as d6 --tree").fails_with(&["200 leaves"]);
    script("odds sum = 7 within 3 --as d6 --grid").fails_with(&["exactly two stages"]);
    script("odds sum = 7 within 2 --as d31 --grid").fails_with(&["at most 30"]);
}

#[test]
fn a_wide_diagram_still_fits_the_screen() {
    for question in [
        "odds H >= 4 within 7 --as coin --tree",
        "odds sum > 30 within 2 --as d30 --grid",
        "bag 14 --shapes",
        "deal 14-bag --shapes",
    ] {
        let shown = text(question);
        assert!(
            shown.lines().all(|line| line.chars().count() <= 80),
            "{shown}"
        );
    }
}

#[test]
fn a_name_stays_text_in_a_picture() {
    for diagram in ["--tree", "--grid"] {
        let desk = Desk::new();
        let lines =
            format!(r#"pool "<b>&"=1 x=2; odds x within 2 {diagram} --title "<i>" --out d.svg"#);
        assert_eq!(desk.script(&lines).code, 0);
        let picture = desk.read("d.svg");
        let picture = roxmltree::Document::parse(&picture).unwrap();
        let texts: Vec<&str> = picture
            .descendants()
            .filter_map(|it| it.text())
            .map(str::trim)
            .collect();
        assert!(
            texts.contains(&"<b>&") && texts.contains(&"<i>"),
            "{texts:?}"
        );
    }
}

#[test]
fn a_running_chart_needs_games_and_shows_the_exact_answer() {
    let shown = text("seed 1; odds 6 --as d6 --simulate 3000 --running");
    assert!(
        shown.contains("• observed   + exact") && shown.contains("3,000"),
        "{shown}"
    );
    script("wait 6 --as d6 --running").fails_with(&["--simulate"]);
}

#[test]
fn shapes_are_drawn_bag_by_bag() {
    assert_eq!(
        text("pool T; bag 2 --shapes"),
        "  ██\n██████\nT\n\n  ██\n██████\nT"
    );
    script("deal d6 3 --shapes").fails_with(&["tetrominoes"]);
    script("bag 1001 --shapes").fails_with(&["1,000"]);
}
