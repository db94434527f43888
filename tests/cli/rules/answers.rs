//! Questions and checks about rules.

use super::{BANNER, chance, exact};
use crate::harness::{Desk, json, script, text};

#[test]
fn a_loop_that_rolls_again_is_solved_exactly() {
    let craps = "randomizer craps {
        let point = roll(6) + roll(6)
        let won = $point in [7, 11]
        if not $point in [2, 3, 7, 11, 12] {
            let throw = 0
            while not $throw in [7, $point] { let throw = roll(6) + roll(6) }
            let won = $throw == $point
        }
        if $won { give win } else { give lose }
    }";
    assert_eq!(exact(&format!("{craps}; odds win")), "244/495");
}

#[test]
fn a_rule_with_no_end_of_states_has_exact_answers_within_a_horizon() {
    let urn = "randomizer urn {
        remember reds = 1
        remember all = 2
        if chance($reds / $all) { let reds = $reds + 1; give red } else { give blue }
        let all = $all + 1
    }";
    assert_eq!(exact(&format!("{urn}; odds red == 7 within 12")), "1/13");
}

#[test]
fn a_drawn_game_goes_on_from_round_to_round() {
    let rule = "pool a b c; randomizer two { give [draw(bag), draw(bag)] }";
    assert_eq!(exact(&format!("{rule}; odds a == 2 within 6")), "1");
    assert_eq!(exact(&format!("{rule}; odds a --after bc")), "1");
}

#[test]
fn an_item_that_is_named_by_a_number_is_drawn_as_that_number() {
    let rule = "randomizer pair { give draw(d6) + draw(d6) }";
    assert_eq!(exact(&format!("{rule}; odds 7")), "1/6");
}

#[test]
fn a_whole_deck_can_be_given_or_looked_into_exactly() {
    let given = "randomizer deck { give shuffle(1..52) }; odds 1 within 13";
    assert_eq!(exact(given), "1/4");
    let named = "randomizer deck { let deck = shuffle(1..52); give $deck }; odds 1 within 13";
    assert_eq!(exact(named), "1/4");

    let looked_into = "randomizer top {
        let deck = shuffle([ace] * 4 + [other] * 48)
        give count($deck[1..2], ace)
    }; odds 2";
    assert_eq!(exact(looked_into), "1/221");
}

#[test]
fn a_random_first_value_is_followed_as_hidden_state() {
    let rule = "randomizer bent {
        remember bias = pick([1/4, 3/4])
        if chance($bias) { give H } else { give T }
    }";
    assert_eq!(exact(&format!("{rule}; odds H --after HH")), "7/10");
}

#[test]
fn set_starts_from_other_remembered_values() {
    let question = "odds featured --set pulls=88 --set owed=true";
    assert_eq!(exact(&format!("{BANNER}; {question}")), "483/500");
}

#[test]
fn set_keeps_the_items_that_can_no_longer_come() {
    let rule =
        "randomizer gate { remember open = true; if $open { give pick([a, b]) } else { give b } }";
    assert_eq!(
        exact(&format!("{rule}; odds a within 3 --set open=false")),
        "0"
    );
}

#[test]
fn a_search_can_pass_through_a_chance_of_zero() {
    let block = "randomizer r { if chance($p) { give hit } else { give miss } }; odds hit within 2";
    let found = json(&format!("solve p in 0..1 --target 75% {{ {block} }}"));
    assert!((found["value"]["value"].as_f64().unwrap() - 0.5).abs() < 1e-9);
}

#[test]
fn set_names_what_the_rule_remembers() {
    script(&format!("{BANNER}; deal banner --set pull=3")).fails_with(&["did you mean `pulls`"]);
    script("deal nes --set last=3").fails_with(&["no variables"]);
}

#[test]
fn a_round_that_gives_no_item_deals_nothing() {
    let rule = "randomizer rare { repeat roll(2) - 1 { give gem } }";
    assert_eq!(exact(&format!("{rule}; odds nothing")), "1/2");
}

#[test]
fn too_many_states_are_simulated() {
    let rule = "randomizer cut {
        let deck = shuffle(1..52)
        if sum($deck[1..26]) mod 2 == 0 { give even } else { give odd }
    }";
    let chance = &json(&format!("{rule}; odds even"))["chance"];
    assert_eq!(chance["method"], "simulated");
    assert!((chance["value"].as_f64().unwrap() - 0.5).abs() < 0.01);
}

#[test]
fn a_list_that_a_counted_loop_grows_has_a_bound() {
    let rule = "randomizer total {
        let rolls = []
        repeat 8 { let rolls = $rolls + [roll(6)] }
        give sum($rolls)
    }";
    let items = &json(&format!("{rule}; deal total 1 --tally"))["items"];
    let names: Vec<&str> = (items.as_array().unwrap().iter())
        .map(|item| item["name"].as_str().unwrap())
        .collect();
    assert_eq!(names, (8..=48).map(|n| n.to_string()).collect::<Vec<_>>());
}

#[test]
fn an_answer_is_no_better_than_the_numbers_in_the_rule() {
    let method = |chance: &str| {
        let rule = format!("randomizer r {{ if chance({chance}) {{ give a }} else {{ give b }} }}");
        json(&format!("{rule}; odds a"))["chance"]["method"].clone()
    };
    assert_eq!(method("0.9^roll(3)"), "exact");
    assert_eq!(method("0.9^(1 / roll(3))"), "numeric");
    assert_eq!(method("sqrt(1/2)"), "numeric");
}

#[test]
fn a_no_from_verify_says_what_the_rule_could_have_given() {
    let outcome = script(&format!("{BANNER}; verify standard standard --as banner"));
    assert_eq!(outcome.code, 1);
    assert!(outcome.out.contains("featured"), "{}", outcome.out);
}

#[test]
fn a_rule_passes_the_audit_of_its_own_game() {
    let checks = "seed 1; deal banner 20000 --quiet; assert verify; assert audit; echo done";
    assert_eq!(text(&format!("{BANNER}; {checks}")), "done");
}

#[test]
fn a_saved_session_has_its_rules() {
    let desk = Desk::new();
    let game = "seed 2; deal luck 20";
    let rule = "let p = 30%\nrandomizer luck {\n  if chance($p) { give a } else { give b }\n}";
    let first = desk.script(&format!("{rule}\nlet p = 1; save s.tetro; {game}"));
    let second = desk.script(&format!("run s.tetro; {game}"));
    assert_eq!(first.text().lines().last(), second.text().lines().last());
    assert!(second.text().ends_with(['a', 'b']));
}

#[test]
fn an_experiment_from_a_random_point_meets_every_course_that_a_game_can_take() {
    let rule = "randomizer loyal { remember side = pick([a, b]); give $side }";
    let result = json(&format!(
        "{rule}; seed 1; odds a --anywhere --simulate 2000"
    ));
    assert_eq!(result["chance"]["exact"], "1/2");

    let observed = result["observed"]["value"].as_f64().unwrap();
    assert!((observed - 0.5).abs() < 0.05, "{observed}");
}

#[test]
fn an_estimate_from_a_random_point_allows_for_games_that_differ_for_good() {
    // The draw from tgm3 leaves the rule with no model.
    let rule = "randomizer loyal {
        remember side = pick([a, b])
        remember piece = draw(tgm3)
        give $side
    }";
    let chance = &json(&format!("{rule}; odds a --anywhere"))["chance"];
    assert_eq!(chance["method"], "simulated");

    let [value, margin] = ["value", "margin"].map(|field| chance[field].as_f64().unwrap());
    assert!((value - 0.5).abs() <= margin && margin < 0.25, "{chance}");
}

#[test]
fn a_point_that_a_wait_only_draws_near_is_not_given() {
    let median = |otherwise: &str| {
        let rule = format!(
            "remember is_fair = chance(50%); if $is_fair {{ give {otherwise} }} else {{ give H }}"
        );
        let wait = json(&format!("randomizer r {{ {rule} }}; wait T"));
        assert_eq!(wait["ever"]["exact"], "1/2");
        wait["p50"].clone()
    };
    assert!(median("pick([H, T])").is_null());
    assert_eq!(median("T"), 1);
}

#[test]
fn drawn_items_that_a_rule_cannot_tell_apart_are_merged() {
    let aces = "randomizer r { if draw(cards) in [AS, AH] { give 1 } else { give 0 } }";
    assert_eq!(exact(&format!("{aces}; odds sum == 2 within 5")), "5/663");

    let scored = "randomizer r {
        let card = draw(cards)
        if $card == AS or $card == AH { give 3 } else { give find([KS, KH], $card) }
    }";
    assert_eq!(
        exact(&format!("{scored}; odds count(3) == 2 within 5")),
        "5/663"
    );
    assert_eq!(exact(&format!("{scored}; odds 2 within 13")), "1/4");
}

#[test]
fn a_draw_that_is_compared_with_another_keeps_its_name() {
    let pair = "randomizer r {
        remember last = draw(ranks)
        let card = draw(ranks)
        if $card == $last { give pair } else { give none }
        let last = $card
    }";
    assert_eq!(exact(&format!("{pair}; odds pair")), "1/17");
}

#[test]
fn a_card_that_is_always_given_as_a_number_is_no_item() {
    let blackjack = "randomizer r {
        let card = draw(ranks)
        if $card == A { give 11 } else if $card in [J, Q, K] { give 10 } else { give $card }
    }";
    assert_eq!(
        exact(&format!("{blackjack}; odds sum == 21 within 2")),
        "32/663"
    );
}

#[test]
fn a_counter_with_no_cap_that_is_soon_reset_has_a_numeric_long_run() {
    let share = |test: &str| {
        let rule = format!(
            "remember n = 0; let n = $n + 1
            if chance(10%) {{ give five }} else if {test} {{ let n = 0; give four }}"
        );
        json(&format!("randomizer r {{ {rule} }}; odds four --anywhere"))["chance"].clone()
    };
    // Three draws pass, and then each is a four nine times in ten.
    assert_eq!(share("$n > 3")["exact"], "9/37");

    let uncapped = share("$n^2 > 9");
    assert_eq!(uncapped["method"], "numeric");
    assert!((uncapped["value"].as_f64().unwrap() - 9.0 / 37.0).abs() < 1e-12);
}

#[test]
fn collecting_with_a_second_try_at_a_duplicate_is_solved_as_one_chain() {
    let rule = "randomizer r {
        remember own = []
        let x = roll(8)
        if $x in $own { let x = roll(8) }
        if not $x in $own { let own = sort($own + [$x]) }
        give $x
    }";
    let wait = |owned: i32| 1.0 / (1.0 - f64::from(owned * owned) / 64.0);
    let mean = &json(&format!("{rule}; collect"))["mean"];
    assert_eq!(mean["method"], "exact");
    assert!((mean["value"].as_f64().unwrap() - (0..8).map(wait).sum::<f64>()).abs() < 1e-9);
}

#[test]
fn a_rule_with_one_state_has_the_short_cuts_of_its_weights() {
    let rule = "randomizer r { if chance(1e-12) { give jack } else { give no } }";
    let found = chance(&format!("{rule}; odds jack within 1e12"));
    assert!((found - (1.0 - (-1f64).exp())).abs() < 1e-9, "{found}");

    let question = "odds a == 700 within 2000";
    assert_eq!(
        exact(&format!(
            "randomizer r {{ give pick([a, b, b]) }}; {question}"
        )),
        exact(&format!("weights a=1 b=2; {question}"))
    );
}
