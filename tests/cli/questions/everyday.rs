//! The words that people try first, and the English that is not in the language.

use dashu_ratio::RBig;
use itertools::Itertools;

use super::on_one_line;
use crate::harness::{json, script, text};
use crate::odds::{assert_chance, assert_is, assert_mean, value};

const URN: &str = "pool red=3 green=2";

#[test]
fn an_urn_is_asked_about_in_everyday_words() {
    for (question, chance) in [
        ("red = 2 within 2", "3/10"),
        ("green then red", "3/10"),
        ("first = second", "2/5"),
        ("first != third", "3/5"),
        ("first = second = third", "1/10"),
        ("second = red given first = green", "3/4"),
        ("nth(5) != red", "2/5"),
        ("no green within 2", "3/10"),
        ("green before red", "2/5"),
    ] {
        assert_chance(&format!("{URN}; odds {question}"), chance);
    }
}

#[test]
fn dice_coins_and_cards_have_groups_with_singulars() {
    for (question, chance) in [
        ("even = 2 within 3 --as d6", "3/8"),
        ("prime --as d100", "1/4"),
        ("prime(sum) within 2 --as d6", "5/12"),
        ("odd(product) within 2 --as d6", "1/4"),
        ("heads = 2 within 3 --as coin", "3/8"),
        ("ace >= 1 within 5 --as cards", "18472/54145"),
        ("first = king given first = face --as cards", "1/3"),
        ("first in hearts and second = queen --as cards", "1/52"),
        ("jack --as ranks", "1/13"),
    ] {
        assert_chance(&format!("odds {question}"), chance);
    }
}

#[test]
fn an_item_wins_over_an_everyday_word() {
    let pool = "pool first=1 no=2 then=3 mean=4";
    assert_chance(&format!("{pool}; odds first"), "1/10");
    assert_chance(&format!("{pool}; odds no or mean"), "3/5");
    assert_chance(&format!("{pool}; odds no no"), "4/5");
    assert_chance(&format!("{pool}; odds then then no"), "1/15");
}

#[test]
fn a_comparison_with_a_draw_that_is_not_made_is_false() {
    for comparison in [
        "first = second",
        "first != second",
        "second != 1",
        "second < 9",
    ] {
        let question = format!("odds {comparison} and draws = 1 until 1 within 2 --as d2");
        assert_chance(&question, "0");
    }
    assert_chance("odds first != second until 1 within 2 --as d2", "1/4");
    assert_chance("odds mean(draws 2) > 0 until 1 within 2 --as d2", "1/2");
}

#[test]
fn the_mean_and_the_product_agree_with_a_count_of_the_cases() {
    let faces = [-2.0, 0.0, 0.5, 3.0, 4.0];
    let weights = r#"weights "-2"=1 "0"=1 "0.5"=1 "3"=1 "4"=1"#;
    for bound in [-3.0, 0.0, 1.0, 6.0] {
        let rolls = itertools::iproduct!(faces, faces, faces);
        let products = rolls.clone().filter(|(a, b, c)| a * b * c > bound).count();
        let means = rolls.filter(|(a, b, c)| a + b + c > 3.0 * bound).count();
        for (measure, cases) in [("product", products), ("mean", means)] {
            let answer = json(&format!("{weights}; odds {measure} > {bound} within 3"));
            assert_eq!(
                value(&answer["chance"]),
                cases as f64 / 125.0,
                "{measure} > {bound}"
            );
        }
    }
    assert_mean("distribution mean until 2 within 2 --as d2", "13/8");
}

#[test]
fn drawing_goes_on_until_every_before_is_decided() {
    assert_chance("odds T before [S, Z] --as 7-bag", "1/3");
    assert_chance("odds I before Z and L before S --as 7-bag", "1/4");
    assert_chance("odds I before O before T --as 7-bag", "1/6");
    assert_chance("odds HHT before THH --as coin", "1/4");
    assert_chance("odds H before T and nth(4) = H --as coin", "1/4");
}

#[test]
fn a_single_equals_sign_compares_in_a_condition_but_weighs_in_pick() {
    let lines =
        "let x = 1; while $x = 1 { let x = 2 }; if pick(a=1, b=0) = a { echo $x }; assert $x = 2";
    assert_eq!(text(lines), "2");
}

/// Whether some way of playing a queue, with a slot, places pieces that pass a test.
fn can_place(queue: &str, held: Option<char>, placed: &str, test: fn(&str) -> bool) -> bool {
    if placed.len() == 4 {
        return test(placed);
    }
    let Some(next) = queue.chars().next() else {
        return held.is_some_and(|held| can_place("", None, &format!("{placed}{held}"), test));
    };
    let after_swap = placed.chars().chain(held).collect::<String>();
    can_place(&queue[1..], held, &format!("{placed}{next}"), test)
        || can_place(&queue[1..], Some(next), &after_swap, test)
}

#[test]
fn hold_agrees_with_a_search_of_every_order() {
    fn before(placed: &str, one: char, other: char) -> bool {
        placed.find(one).unwrap_or(9) < placed.find(other).unwrap_or(9)
    }
    type Test = fn(&str) -> bool;
    let conditions: [(&str, Test); 7] = [
        ("A before B", |it| before(it, 'A', 'B')),
        ("A before B and nth(4) = C", |it| {
            before(it, 'A', 'B') && it.ends_with('C')
        }),
        ("no A", |it| !it.contains('A')),
        ("A then B then C", |it| it.contains("ABC")),
        ("first = third and B = 1", |it| {
            it[..1] == it[2..3] && it.matches('B').count() == 1
        }),
        ("distinct = 2", |it| it.chars().unique().count() == 2),
        ("streak(C) >= 3", |it| it.contains("CCC")),
    ];
    for (condition, test) in conditions {
        for (option, held, draws) in [("--hold", None, 5), ("--held B", Some('B'), 4)] {
            let queues = "AABBCCC"
                .chars()
                .permutations(draws)
                .map(String::from_iter)
                .collect_vec();
            let won = queues
                .iter()
                .filter(|it| can_place(it, held, "", test))
                .count();

            let question = format!("pool AABBCCC; odds {condition} within 4 {option}");
            assert_chance(
                &question,
                &(RBig::from(won) / RBig::from(queues.len())).to_string(),
            );
        }
    }
}

#[test]
fn with_hold_what_is_given_is_about_the_queue() {
    assert_chance(
        "odds first = T within 1 given second = T --hold --as 7-bag",
        "1",
    );
    script("odds T before S --hold").fails_with(&["needs the number of pieces"]);
    script("odds T until S --hold").fails_with(&["fixed number of pieces"]);
}

#[test]
fn english_gets_the_line_that_keeps_its_meaning() {
    for (english, meant, chance) in [
        ("at least 2 red within 3", "red >= 2 within 3", "7/10"),
        ("exactly one green in 2 draws", "green = 1 within 2", "3/5"),
        ("both red", "red = 2 within 2", "3/10"),
        ("both red and green", "red and green within 2", "3/5"),
        ("2 red and 1 green", "red = 2 and green = 1 within 3", "3/5"),
        ("same", "alike = draws within 2", "2/5"),
        (
            "the second is red given that the first is green",
            "second = red given first = green",
            "3/4",
        ),
        ("red and red within 2", "red = 2 within 2", "3/10"),
        ("red and red within 3", "red >= 2 within 3", "7/10"),
        ("red given green", "second = red given first = green", "3/4"),
        ("no red or green within 2", "no [red, green] within 2", "0"),
        (
            "two sixes in 3 rolls --as d6",
            "count(6) = 2 within 3",
            "5/72",
        ),
        (
            "sum is 10 or more within 2 --as d6",
            "sum >= 10 within 2",
            "1/6",
        ),
        ("second = 1 or even --as d6", "second = [1, even]", "2/3"),
        ("sum = even within 2 --as d6", "even(sum) within 2", "1/2"),
        ("double six --as d6", "count(6) = 2 within 2", "1/36"),
        ("a multiple of 3 --as d12", "first mod 3 = 0", "1/3"),
        (
            "more heads than tails in 4 tosses --as coin",
            "heads > tails within 4",
            "5/16",
        ),
        ("T before S and Z --as 7-bag", "T before [S, Z]", "1/3"),
        (
            "S and Z before T --as 7-bag",
            "S before T and Z before T",
            "1/3",
        ),
    ] {
        let outcome = script(&format!("{URN}\nodds {english}"));
        outcome.fails_with(&[]);
        assert!(
            on_one_line(&outcome.err).contains(&format!("`odds {meant}")),
            "{}",
            outcome.err
        );
        let answer = &outcome.mended()[0].out;
        assert!(
            answer.contains(&format!("\n{chance} = ")),
            "{english}: {answer}"
        );
    }
}

#[test]
fn a_bag_of_the_user_s_says_when_it_is_refilled() {
    let is_refilled = |question: &str| text(&format!("{URN}; {question}")).contains("refilling");
    assert!(is_refilled("odds red = 4 within 6"));
    assert!(is_refilled("odds red within 2 --after 'red red green red'"));
    assert!(is_refilled("wait green = 3"));
    assert!(!is_refilled("odds red = 3 within 5"));
    assert!(!is_refilled("wait green = 2"));
    assert!(!is_refilled("odds I within 9 --as 7-bag"));
}

#[test]
fn a_question_that_needs_rounds_shows_the_line_with_them() {
    let rule = "randomizer r { give a; give pick([b, c]) }";
    assert!(on_one_line(&text(&format!("{rule}; odds b"))).contains("`odds b --rounds`"));
    script(&format!("{rule}\nodds a given b")).fails_with(&["`odds a given b --rounds`"]);
    assert_is(&json(&format!("{rule}; odds b --rounds"))["chance"], "1/2");
}
