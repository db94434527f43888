//! The checks on randomizers that users have written.

use super::{assert_blames, with_log};
use crate::harness::{column, json, script, text};

/// A prize is certain at the third draw, and one that is not gold makes the next gold.
const PRIZES: &str = "randomizer prizes {
  remember draws = 0
  remember owed = false
  let draws = $draws + 1
  if $draws == 3 or chance(1/4) {
    let draws = 0
    if $owed or chance(1/2) { let owed = false; give gold } else { let owed = true; give silver }
  } else { give blank }
}";

/// A coin with two heads, or a fair one. Nothing but a tail shows which.
const HIDDEN_COIN: &str = "randomizer hidden {
  remember fair = chance(1/2)
  if $fair { give pick([H, T]) } else { give H }
}";

const SWAP_WITH_ANY: &str = "randomizer swapped {
  let bag = [O, I, S, Z, L]
  for place in 1..5 {
    let other = roll(5)
    let was = $bag[$place]
    let bag[$place] = $bag[$other]
    let bag[$other] = $was
  }
  give $bag
}";

/// It has no end of states, but is always known to be in one.
const URN: &str = "randomizer urn {
  remember reds = 1
  remember all = 2
  let is_red = chance($reds / $all)
  let all = $all + 1
  if $is_red { let reds = $reds + 1; give red } else { give blue }
}";

/// It could start in too many states to list.
const CONGRUENTIAL: &str = "randomizer congruential {
  remember state = roll(1000000000)
  let state = ($state * 48271) mod 2147483647
  give $state mod 4 + 1
}";

#[test]
fn a_no_names_the_piece_and_what_the_rule_could_have_given() {
    let no = json(&format!(
        "{PRIZES}; verify silver blank blank silver --as prizes"
    ));

    assert_eq!(no["position"], 4);
    assert_blames(&no, "silver cannot come here; only gold could");
}

#[test]
fn set_starts_a_check_from_other_remembered_values() {
    let verify = |options| json(&format!("{PRIZES}; verify blank --as prizes {options}"));

    assert_eq!(verify("")["ok"], true);
    assert_blames(&verify("--set draws=2 --set owed=true"), "only gold could");
}

#[test]
fn the_last_game_is_checked_from_the_values_that_it_was_dealt_from() {
    let counter = "randomizer counter { remember n = 0; let n = ($n + 1) mod 5; give $n }";
    let verdict = json(&format!("{counter}; deal counter 9 --set n=3; verify"));
    assert_eq!(verdict["ok"], true);
}

#[test]
fn set_applies_to_the_candidates_that_remember_that_value() {
    let identify = format!("{HIDDEN_COIN}; identify HHT --among coin,hidden");
    let result = json(&format!("{identify} --set fair=false"));

    assert_eq!(column(&result["ranking"], "/ruled_out_at"), ["null", "3"]);
    script(&format!("{identify} --set fare=false")).fails_with(&["fare"]);
}

#[test]
fn hidden_state_is_followed() {
    let result = json(&format!("{HIDDEN_COIN}; identify HHT --among coin,hidden"));

    // The likelihoods are 1/8 and 1/16, wherever the recording begins.
    let probability = result["ranking"][1]["probability"].as_f64().unwrap();
    assert!((probability - 1.0 / 3.0).abs() < 1e-9);
}

#[test]
fn a_state_that_has_become_very_unlikely_is_still_possible() {
    let log = format!("{}T", "H".repeat(5_000));
    let result = with_log(log, &format!("{HIDDEN_COIN}; identify @log --among hidden")).json();
    assert!(result["ranking"][0]["ruled_out_at"].is_null());
}

#[test]
fn a_biased_shuffle_passes_as_itself_and_fails_as_a_bag() {
    let dealt = format!("seed 1; pool OISZL; {SWAP_WITH_ANY}; let log = deal swapped 20000");

    assert_eq!(
        json(&format!("{dealt}; audit $log --as swapped"))["ok"],
        true
    );
    assert_eq!(json(&format!("{dealt}; audit $log --as bag"))["ok"], false);
}

#[test]
fn audit_and_stats_choose_the_rule_that_has_the_items() {
    let dealt = format!("seed 1; {PRIZES}; pool ab; deal prizes 2000 --out log.txt");

    for check in ["audit", "stats"] {
        assert_eq!(json(&format!("{dealt}; {check} @log.txt"))["as"], "prizes");
    }
}

#[test]
fn counts_are_audited_against_a_rule_only_if_its_draws_are_independent() {
    let rare = "randomizer rare { if chance(1/4) { give gem } }";
    let audit = json(&format!("{rare}; audit --counts gem=50 nothing=50"));

    assert_blames(&audit, "gem came 50 times, where 25 were expected");
    script(&format!("{PRIZES}; audit --counts gold=5")).fails_with(&["depend on each other"]);
}

#[test]
fn a_rule_with_no_end_of_states_is_checked_from_the_start() {
    let dealt = format!("seed 1; {URN}; deal urn 2000");

    assert_eq!(json(&format!("{dealt}; verify"))["ok"], true);
    assert_eq!(json(&format!("{dealt}; audit"))["ok"], true);
    assert_eq!(
        json(&format!("{dealt}; identify --among urn"))["fits"],
        true
    );
}

#[test]
fn a_rule_with_too_many_states_vouches_only_for_its_own_game() {
    let dealt = format!("seed 1; {CONGRUENTIAL}; deal congruential 500 --quiet");

    assert_eq!(json(&format!("{dealt}; verify"))["ok"], true);
    script(&format!("{dealt}; audit")).fails_with(&["too many"]);

    let result = json(&format!("{dealt}; identify --among congruential,d4"));
    let mut approximate = column(&result["ranking"], "/approximate");
    approximate.sort();
    assert_eq!(approximate, ["false", "true"]);
}

#[test]
fn a_fault_in_a_rule_is_an_error_at_its_line() {
    let faulty = "randomizer faulty {
      remember place = 0
      let place = $place + 1
      let row = [a, b]
      give $row[$place]
    }";
    for check in ["verify aba --as", "audit aba --as", "identify aba --among"] {
        script(&format!("{faulty}\n{check} faulty")).fails_with(&["<-e>:5"]);
    }
}

#[test]
fn a_rule_with_no_model_gets_a_yes_only_with_a_way_to_deal_it() {
    let rule = "randomizer r { give draw(tgm3) }";

    assert_eq!(json(&format!("{rule}; verify IJ --as r"))["ok"], true);
    assert_blames(&json(&format!("{rule}; verify IQ --as r")), "Q");
    script(&format!("{rule}; verify SJ --as r")).fails_with(&["cannot tell"]);
}

#[test]
fn a_long_log_of_a_rule_with_too_many_outcomes_is_played_out() {
    let rule = "randomizer r { remember n = roll(1e9); let n = $n + 1; give roll(6) }";
    let log = text(&format!("seed 1; {rule}; deal r 500"));
    assert_eq!(
        with_log(log, &format!("{rule}; verify @log --as r")).json()["ok"],
        true
    );
}

#[test]
fn a_shuffle_that_is_done_again_until_it_suits_is_followed() {
    let rule = "randomizer r {
      let b = shuffle([O, I, S, Z, L, J, T])
      while $b[1] in [S, Z, O] { let b = shuffle($b) }
      give $b
    }";
    let verdicts = "let no = verify IIIIIII --as r; let yes = verify IOSZLJT --as r";
    let printed = text(&format!("{rule}; {verdicts}; echo $no.position $yes"));
    assert_eq!(printed, "2 true");
}

#[test]
fn a_rules_count_is_set_against_its_forecasts_and_no_weights_are_blamed() {
    let rule =
        |chance| format!("randomizer r {{ if chance({chance}) {{ give a }} else {{ give b }} }}");
    let log = text(&format!("seed 1; {}; deal r 400", rule("1/2")));
    let audit = with_log(log, &format!("{}; audit @log --as r", rule("1/4"))).json();

    assert_blames(&audit, "each given the log so far, add up to 100");
    assert_blames(&audit, "not this rule's");
}

#[test]
fn a_log_in_which_chance_had_one_say_is_too_few_to_tell() {
    let rule = "randomizer r { remember side = pick([a, b]); give $side }";
    script(&format!("{rule}; deal r 500 --quiet; audit")).fails_with(&["too few to tell"]);
}
