//! `identify`.

use serde_json::Value;

use super::with_log;
use crate::harness::{column, json, script, text};

fn standing<'a>(result: &'a Value, name: &str) -> &'a Value {
    let mut ranking = result["ranking"].as_array().unwrap().iter();
    ranking.find(|entry| entry["name"] == name).unwrap()
}

#[test]
fn each_built_in_randomizer_is_found_from_inside_a_game_and_fits() {
    let truths = "7-bag 14-bag 7+1 7+2 7+x memoryless nes gameboy tgm1 tgm2 tgm3";
    for truth in truths.split(' ') {
        let log = format!("seed 1; deal {truth} 12; let log = next 1000");
        let result = json(&format!("{log}; identify $log"));

        let best = result["best"].as_str().unwrap();
        assert!(
            best == truth || (truth, best) == ("nes", "classic"),
            "{result}"
        );
        assert_eq!(result["fits"], true, "{truth}");
    }
}

#[test]
fn the_probabilities_are_bayes_rule() {
    let weights = "weights H=3 T=1; randomizer bent weights";
    let result = json(&format!("{weights}; identify HHT --among coin,bent"));

    // The likelihoods are 8/64 and 9/64.
    let probability = standing(&result, "bent")["probability"].as_f64().unwrap();
    assert!((probability - 9.0 / 17.0).abs() < 1e-9);
}

#[test]
fn a_candidate_is_shown_where_it_was_ruled_out() {
    assert_eq!(standing(&json("identify IIIO"), "7-bag")["ruled_out_at"], 3);
}

#[test]
fn a_few_pieces_cannot_tell() {
    assert!(text("identify LJOZ").starts_with("cannot tell"));
}

#[test]
fn a_leader_that_does_not_fit_is_none_of_these() {
    let others = [
        "randomizer other bag --copies 3",
        "randomizer other bag --no-repeat",
        "weights O=1 I=1 S=2 Z=2 L=1 J=1 T=1; randomizer other weights",
        "randomizer other history --length 2 --tries 20",
    ];
    for other in others {
        let result = json(&format!("seed 1; {other}; deal other 1000; identify"));
        assert_eq!(result["fits"], false, "{other}");
        assert_eq!(result["certain"], false, "{other}");
        assert!(result["ranking"][0]["probability"].is_null(), "{other}");
    }
}

#[test]
fn among_ranks_only_those_named() {
    let result = json("seed 1; deal tgm1 500; identify --among nes,TGM1,nes");

    assert_eq!(column(&result["ranking"], "/name"), ["tgm1", "nes"]);
    assert_eq!(result["certain"], true);
}

#[test]
fn among_all_adds_the_users_own_that_deal_the_same_items() {
    let own = "randomizer triple bag --copies 3; randomizer loot weights";
    let result = json(&format!(
        "seed 1; {own}; deal triple 1000; identify --among all"
    ));

    let names = column(&result["ranking"], "/name");
    assert_eq!((names.len(), &*names[0]), (14, "triple"));
    assert_eq!(result["fits"], true);
}

#[test]
fn a_candidate_that_lacks_a_piece_is_ruled_out_by_it() {
    let result = json("identify 1 2 6 3 --among d4,d6");
    assert_eq!(standing(&result, "d4")["ruled_out_at"], 3);
}

#[test]
fn if_all_are_ruled_out_it_is_none_of_these() {
    let command = "identify IIIIII --among 7-bag,14-bag";

    assert!(text(command).starts_with("none of these"));
    assert_eq!(
        column(&json(command)["ranking"], "/probability"),
        ["0.0", "0.0"]
    );
}

#[test]
fn an_unknown_candidate_is_an_error() {
    script("identify LJO --among nes,tgn1").fails_with(&["no randomizer `tgn1`"]);
}

#[test]
fn many_short_games_fit_their_randomizer() {
    for (truth, length) in [("7-bag", 10), ("tgm2", 10), ("tgm3", 100)] {
        let games = text(&format!("seed 1; repeat 80 {{ deal {truth} {length} }}"));
        let result = with_log(games, "identify @log --each").json();

        assert_eq!(result["best"], truth);
        assert_eq!(result["fits"], true, "{truth}");
    }
}

#[test]
fn many_short_games_are_no_evidence_against_an_approximation() {
    let games = text("seed 1; repeat 60 { deal tgm3 7 }");
    let result = with_log(games, "identify @log --each --among tgm2,tgm3").json();
    assert_eq!(result["certain"], false, "{result}");
}

#[test]
fn a_rule_of_very_many_states_is_not_ruled_out_inside_its_game() {
    let rule = "randomizer r { remember n = 0; let n = $n + 1
        if $n == 1 or chance(10%) { give H } else { give T } }";
    let result = json(&format!(
        "{rule}; identify {} --among r,coin",
        "TTTTHTTTTTTTTHTTTTTTTTTTTTHTTT"
    ));
    assert_eq!(result["best"], "r", "{result}");
}
