//! How dice are written and rolled.

use crate::harness::{column, json, script, text};
use crate::odds::{assert_chance, assert_mean};

#[test]
fn each_spelling_has_its_mean() {
    for (dice, mean) in [
        ("3D6", "21/2"),
        ("d${66}", "67/2"),
        ("d%", "101/2"),
        ("4dF + 1", "1"),
        ("0d6", "0"),
        ("2d[1, 2, 2, 3]", "4"),
        ("2d6ro<=2", "25/3"),
        ("d6ro[1, 2]", "25/6"),
        ("d6rr1", "4"),
        ("4d6kh3", "15869/1296"),
        ("4d6dl", "15869/1296"),
        ("2d20kl", "287/40"),
        ("2d20dh1", "287/40"),
        ("2d6kh5", "7"),
        ("4d6dlrr1", "8396/625"),
        ("10d10cs>=8", "3"),
        ("d6!", "21/5"),
        ("d6!!", "21/5"),
        ("d10![9, 10]", "55/8"),
        ("2 * d6! + d4!", "176/15"),
        ("d[1/2, 1]", "3/4"),
    ] {
        assert_mean(&format!("distribution {dice}"), mean);
    }
}

#[test]
fn any_number_of_a_term_may_be_computed() {
    let setup = "let n = 2; let faces = [1, 3]";
    assert_mean(&format!("{setup}; distribution ${{n + 1}}d${{n}}"), "9/2");
    assert_mean(&format!("{setup}; distribution 2d${{faces}}"), "4");
    assert_mean(&format!("{setup}; distribution 3d2kh${{n}}"), "27/8");
    assert_mean("distribution ${d4}d6", "35/4");
    assert_mean("distribution roll(\"2d[1, 3]kh\")", "5/2");
}

#[test]
fn an_exclamation_mark_before_an_equals_sign_compares() {
    assert_chance("odds 3d6!=10", "7/8");
}

#[test]
fn a_spelling_that_tools_disagree_about_offers_each_meaning() {
    for (dice, choices) in [
        ("2d6r1", ["2d6ro1", "2d6rr1"]),
        ("4d6k3", ["4d6kh3", "4d6kl3"]),
        ("4d6d1", ["4d6dl1", "4d6dh1"]),
        ("3d6x", ["3d6!`", "3d6!!"]),
        ("3d6e", ["3d6!`", "3d6!!"]),
        ("5d10cs>7", ["5d10cs>=7", "5d10cs>=8"]),
        ("2d6ro<3", ["2d6ro<=3", "2d6ro<=2"]),
        ("d10!>=9", ["d10! >=9", "d10![9, 10]"]),
        ("d66", ["10 * d6 + d6", "d${66}"]),
    ] {
        script(&format!("roll {dice}")).fails_with(&choices);
    }
}

#[test]
fn a_roll_that_cannot_be_made_is_an_error() {
    for (dice, cause) in [
        ("d1!", "never stop"),
        ("d6![1, 2, 3, 4, 5, 6]", "never stop"),
        ("d6rr<=6", "never stop"),
        ("d6rr<=5!", "never stop"),
        ("d0", "at least one side"),
        ("d[]", "at least one face"),
        ("d[a, b]", "needs a number"),
        ("1000001d6", "1,000,000 dice"),
        ("dice(1000001, d6)", "1,000,000 dice"),
        ("d1000000001", "1,000,000,000 sides"),
        ("4d6khdl", "only one"),
        ("d6ro", "needs the faces"),
        ("roll(2d6)", "`roll 2d6`"),
        ("6", "`roll d6`"),
        ("roll(\"2d6+1\")", "not dice notation"),
        ("pick([c4, d4, e4])", "[c4, \"d4\", e4]"),
        ("len(subsets(1..21)) + d2", "1,000,000 selections"),
    ] {
        script(&format!("roll {dice}")).fails_with(&[cause]);
    }
}

#[test]
fn nothing_may_be_named_like_dice() {
    for line in [
        "let d1 = 3",
        "function f(d2) = 1",
        "odds true where d1 = d6",
        "for d4 in 1..2 { }",
    ] {
        script(line).fails_with(&["dice notation"]);
    }
}

#[test]
fn a_commands_words_and_quoted_names_are_no_rolls() {
    assert_eq!(text("for r in d4 2d8 { echo $r }"), "d4\n2d8");
    assert_chance("weights d6=1 d8=3; odds \"d6\"", "1/4");
    assert_chance("pool d6x2y dfa; odds dfa", "1/2");
    script("weights d6=1 d8=3; odds d6").fails_with(&["odds \"d6\""]);
}

#[test]
fn roll_shows_every_die_and_what_became_of_it() {
    for seed in 0..20 {
        let result = json(&format!("seed {seed}; roll 4d6ro1!kh3 + 10"));
        let term = &result["dice"][0];
        assert_eq!(term["notation"], "4d6ro1!kh3");

        let rolls = term["rolls"].as_array().unwrap();
        let kept = rolls.iter().filter(|roll| roll["kept"] == true);
        let kept: Vec<u64> = kept.map(|roll| roll["face"].as_u64().unwrap()).collect();
        assert_eq!(kept.len(), 3);
        assert_eq!(
            result["value"]["exact"],
            (kept.iter().sum::<u64>() + 10).to_string()
        );
    }
}

#[test]
fn dice_draw_from_the_seed_as_calls_of_roll_would() {
    let dealt = |value: &str| {
        text(&format!(
            "seed 4; randomizer r {{ give {value} }}; deal r 30"
        ))
    };
    assert_eq!(dealt("3d6"), dealt("roll(6) + roll(6) + roll(6)"));
    assert_eq!(dealt("2d[1, 5]"), dealt("pick([1, 5]) + pick([1, 5])"));
    assert_eq!(dealt("dice(2, d8)"), dealt("sort([roll(8), roll(8)])"));
}

#[test]
fn the_new_functions_of_lists_and_numbers() {
    for (call, value) in [
        ("top([3, 1, 2], 2)", "[2, 3]"),
        ("bottom([3, 1], 5)", "[1, 3]"),
        (
            "subsets([2, 1, 2])",
            "[[], [1], [2], [1, 2], [2, 2], [1, 2, 2]]",
        ),
        ("if(1 > 2, 1/0, 5)", "5"),
        (
            "[even(4), odd(-3), prime(1), prime(97)]",
            "[true, true, false, true]",
        ),
    ] {
        assert_eq!(text(&format!("calc {call}")), value);
    }
    let faces = json("seed 1; roll dice(3, d6)");
    assert_eq!(column(&faces["dice"], "/notation"), ["d6"; 3]);
}

#[test]
fn a_variable_without_its_braces_is_offered_them() {
    for (line, meant) in [
        ("roll d$n", "`roll d${n}`"),
        ("distribution 2d$n + d$n", "`distribution 2d${n} + d${n}`"),
        ("calc d$n + 1", "`calc d${n} + 1`"),
    ] {
        script(&format!("let n = 6; {line}")).fails_with(&[meant]);
    }
}
