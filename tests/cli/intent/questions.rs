//! The question that is answered is the one that was asked.

use super::{assert_near, suggested_chances};
use crate::harness::{Desk, column, json, script, text};

#[test]
fn a_question_is_about_the_family_that_was_set_last() {
    let solved = |aside: &str| {
        let block = format!(
            "weights hit=$p miss=rest; randomizer capped weights --pity hit=40 {aside}; wait hit"
        );
        json(&format!("solve p in 0.1%..20% --target 20 {{ {block} }}"))["value"]["value"]
            .as_f64()
            .unwrap()
    };
    let capped = solved("");
    assert_near((1.0 - (1.0 - capped).powi(40)) / capped / 20.0, 1.0);
    assert_near(solved("--aside"), 0.05);
}

#[test]
fn verify_goes_by_the_start_of_the_sequence() {
    for (line, name, is_legal) in [
        ("weights a=1 b=9; verify a a a a", "weights", true),
        ("weights ZigZag=8 Line=1; verify LJOZISTT", "bag", true),
        ("weights ZigZag=8 Line=1; verify LJOZX", "bag", false),
        ("deal nes 50; weights I=1 O=1; verify", "nes", true),
    ] {
        let verdict = json(line);
        assert_eq!(
            (&verdict["as"], &verdict["ok"]),
            (&name.into(), &is_legal.into()),
            "{line}"
        );
    }
}

const DECK: &str = "pool Forest=14 Island=10 other=36";

#[test]
fn a_near_miss_in_a_group_offers_the_item() {
    let question = "odds land >= 2 within 7";
    let misspelt = format!("{DECK}; group land Forest Islnd; {question}");
    script(&misspelt).fails_with(&["`Islnd`", "`Island`"]);
    let meant = suggested_chances(&misspelt)[0];
    assert!((meant - 0.8573).abs() < 5e-5, "{meant}");

    let lacking = json(&format!(
        "{DECK}; group land Forest Island Swamp; {question}"
    ));
    assert_eq!(lacking["chance"]["value"], meant);
}

#[test]
fn a_group_may_contain_groups() {
    for (groups, exact) in [
        ("pool a b c d; group ramp a b; group all ramp c", "3/4"),
        ("pool a b c ramp; group ramp a b; group all ramp c", "1/2"),
        ("pool a b c d; group all a; group all all b", "1/2"),
        ("pool a b c d; group ring all a; group all ring b", "1/2"),
    ] {
        assert_eq!(
            text(&format!("{groups}; let p = odds all; echo $p")),
            exact,
            "{groups}"
        );
    }
    assert_eq!(
        text("group top aces kings; let p = odds top --as cards; echo $p"),
        "2/13"
    );
}

#[test]
fn each_mistaken_question_offers_what_was_meant() {
    let no_pair = (0..5).map(|n| f64::from(52 - 4 * n) / f64::from(52 - n));
    for (line, meant) in [
        ("odds sum == 7 or 5 within 2 --as d6", 10.0 / 36.0),
        ("odds 'S|Z' --as 7-bag", 2.0 / 7.0),
        (
            "odds alike >= 2 within 5 --as cards",
            1.0 - no_pair.product::<f64>(),
        ),
        ("odds at(5, I) within 3", 1.0 / 7.0),
        (
            "weights upgrade=1 dud=1; odds \"no upgrade\" within 3",
            1.0 / 8.0,
        ),
    ] {
        script(line).fails_with(&["did you mean"]);
        assert_near(suggested_chances(line)[0], meant);
    }
    script("odds I --after '[LJ]O'").fails_with(&["pattern", "--after LJO"]);
}

#[test]
fn letters_are_a_pattern_though_a_rule_can_give_nothing() {
    let rule = "randomizer r { if chance(50%) { give pick([A, B]) } }";
    assert_eq!(
        json(&format!("{rule}; odds AB within 3"))["chance"]["exact"],
        "1/8"
    );
}

#[test]
fn an_expression_may_be_one_argument_among_several() {
    let words = [
        "distribution",
        "sum - lowest",
        "within",
        "3",
        "--as",
        "d6",
        "--json",
    ];
    assert_eq!(Desk::new().run(&words).json()["mean"]["exact"], "203/24");
}

#[test]
fn the_bounds_that_an_endless_rule_is_offered_are_enough() {
    let rule = |given: &str| {
        format!(
            "randomizer r {{ remember money = 10; let money = $money + pick([1, -1]); give {given} }}"
        )
    };
    script(&rule("$money")).fails_with(&["max(0, min($count, 100))"]);
    text(&rule("max(0, min($money, 100))"));
}

#[test]
fn commas_part_the_names_of_a_pool() {
    assert_eq!(
        column(&json("pool Ann,Bob,Cy --json")["items"], "/name"),
        ["Ann", "Bob", "Cy"]
    );
    assert_eq!(json("pool .,!? --json")["size"], 4);
    Desk::new()
        .run(&["pool", "Ann Bob"])
        .fails_with(&["`pool Ann Bob`"]);
}

#[test]
fn a_seed_that_was_not_meant_is_refused() {
    script("replay jstris @seed.txt").fails_with(&["\"@seed.txt\""]);
    for seed in ["000012", "0001FF"] {
        script(&format!("replay tetrisgym {seed}")).fails_with(&["refuses"]);
    }
    text("replay tetrisgym 000200");
}

#[test]
fn a_deal_from_a_default_says_what_else_was_set() {
    let dealt = script("weights a=1 b=2; bag 5");
    assert!(dealt.code == 0 && dealt.err.contains("`pick` deals from your weights"));
    text("pool a b c; bag; pick");
}

#[test]
fn a_search_that_cannot_move_its_answer_is_refused() {
    script("solve p in 0..1 --target 0.5 { calc 0.5 }").fails_with(&["never uses `$p`"]);
    script("solve n in 1..9 --target 4.5 { calc floor($n) }").fails_with(&["jumps", "--whole"]);

    for setting in [
        "randomizer r { if chance($p) { give hit } else { give miss } }",
        "weights hit=$p miss=rest",
        "weights hit=$p miss=rest; randomizer r weights --pity hit=9",
    ] {
        let sweep = |block: &str| {
            script(&format!(
                "let p = 10%; {setting}; sweep p in 10%..30% --step 10% {{ {block} }}"
            ))
        };
        sweep("odds hit; calc $p").fails_with(&["took `$p` at its definition"]);
        assert!(
            sweep(&format!("{setting}; odds hit"))
                .text()
                .contains("30%")
        );
    }
    text("let n = 2; pool a=$n b=9; sweep n in 1..3 { odds a within $n }");
}
