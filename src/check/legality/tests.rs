//! The checkers against enumeration: a short sequence is legal exactly if some game contains it.

use std::collections::BTreeSet;

use super::model::ModelChecker;
use super::{Checker, Verifier, VerifyOptions};
use crate::base::limits;
use crate::base::names::Item;
use crate::base::random::Generator;
use crate::base::watch::Unwatched;
use crate::base::work::Work;
use crate::check::Sink;
use crate::check::testing::deal;
use crate::odds::chain::Chain;
use crate::randomizer::tests::{openings, small_rules};
use crate::randomizer::{Partition, Randomizer, Rule, catalog};

const LENGTH: usize = 5;

const FROM_THE_START: VerifyOptions = VerifyOptions {
    anywhere: false,
    hold: false,
};
const ANYWHERE: VerifyOptions = VerifyOptions {
    anywhere: true,
    ..FROM_THE_START
};
const WITH_HOLD: VerifyOptions = VerifyOptions {
    hold: true,
    ..FROM_THE_START
};

type GameSet = BTreeSet<Vec<Item>>;

/// The position of the first impossible piece, when the pieces come in several runs.
fn failed_at(rule: &dyn Rule, options: VerifyOptions, pieces: &[Item]) -> Option<usize> {
    let mut verifier = Verifier::new(rule, options, &Unwatched).unwrap();
    for run in pieces.chunks(9) {
        verifier.take(run).unwrap();
    }
    verifier.end_game(1).unwrap();

    let failure = verifier.verdict.failures.pop()?;
    Some(failure.position as usize)
}

/// Every start of a game that has this many pieces.
fn games(rule: &dyn Rule, length: usize) -> GameSet {
    let each = Partition::each(rule.names().count());
    openings(rule, &each, length)
        .into_keys()
        .map(|game| game.iter().map(|class| Item(class.0)).collect())
        .collect()
}

/// Every order in which a player with one hold slot can place all but the last of these pieces.
fn placings(dealt: &[Item], held: Option<Item>) -> Vec<Vec<Item>> {
    let then = |placed: Item, rest: &[Item], held| {
        placings(rest, held)
            .into_iter()
            .map(move |after| [vec![placed], after].concat())
    };
    match (dealt, held) {
        ([], _) | ([_], None) => vec![Vec::new()],
        ([next, rest @ ..], Some(held)) => then(*next, rest, Some(held))
            .chain(then(held, rest, Some(*next)))
            .collect(),
        ([next, after, rest @ ..], None) => then(*next, &dealt[1..], None)
            .chain(then(*after, rest, Some(*next)))
            .collect(),
    }
}

fn as_placed(games: &GameSet) -> GameSet {
    games.iter().flat_map(|game| placings(game, None)).collect()
}

fn windows(games: &GameSet) -> GameSet {
    let windows = games.iter().flat_map(|game| game.windows(LENGTH));
    windows.map(<[Item]>::to_vec).collect()
}

fn assert_accepts_exactly(randomizer: &Randomizer, options: VerifyOptions, legal: &GameSet) {
    assert!(!legal.is_empty());
    let begins_a_game = |start: &[Item]| {
        let nearest = legal.range(start.to_vec()..).next();
        nearest.is_some_and(|game| game.starts_with(start))
    };

    let items = randomizer.names().count() as u32;
    for code in 0..items.pow(LENGTH as u32) {
        let pieces: Vec<Item> = (0..LENGTH as u32)
            .map(|place| Item(code / items.pow(place) % items))
            .collect();

        let expected = (1..=LENGTH).find(|&length| !begins_a_game(&pieces[..length]));
        let found = failed_at(&*randomizer.rule, options, &pieces);
        assert_eq!(found, expected, "{} {pieces:?}", randomizer.name);
    }
}

#[test]
fn from_the_start_exactly_the_openings_are_legal() {
    for randomizer in small_rules() {
        let legal = games(&*randomizer.rule, LENGTH);
        assert_accepts_exactly(&randomizer, FROM_THE_START, &legal);
    }
}

#[test]
fn with_hold_exactly_the_placings_are_legal() {
    for randomizer in small_rules() {
        let legal = as_placed(&games(&*randomizer.rule, LENGTH + 1));
        assert_accepts_exactly(&randomizer, WITH_HOLD, &legal);
    }
}

#[test]
fn from_anywhere_exactly_the_windows_are_legal() {
    for randomizer in small_rules() {
        // Under a history every order is legal, and there would be too many games to list.
        if &*randomizer.name != "history" {
            let legal = windows(&games(&*randomizer.rule, LENGTH + 4));
            assert_accepts_exactly(&randomizer, ANYWHERE, &legal);
        }
    }
}

#[test]
fn from_anywhere_with_hold_exactly_the_windows_of_placings_are_legal() {
    let plain = &small_rules()[0];
    let options = VerifyOptions {
        anywhere: true,
        hold: true,
    };

    let legal = windows(&as_placed(&games(&*plain.rule, LENGTH + 6)));
    assert_accepts_exactly(plain, options, &legal);
}

/// Part of a game, with one piece changed.
fn spoiled_game(rule: &dyn Rule, generator: &mut Generator) -> Vec<Item> {
    let skipped = generator.index(2) * generator.index(20);
    let mut pieces = deal(rule, generator, 80).split_off(skipped);

    let place = generator.index(pieces.len());
    pieces[place] = Item::at(generator.index(rule.names().count()));
    pieces
}

#[test]
fn the_short_cuts_stop_where_the_model_does_on_long_spoiled_games() {
    let mut generator = Generator::new(8);
    let built_in = ["7-bag", "14-bag", "7+2", "tgm1", "memoryless"]
        .map(|name| catalog::find(name).unwrap().clone());

    for Randomizer { name, rule, .. } in small_rules().into_iter().chain(built_in) {
        for options in [FROM_THE_START, ANYWHERE, WITH_HOLD] {
            let chain = Chain::of_items(&*rule, &Work::unwatched()).unwrap();
            let mut model =
                ModelChecker::new(rule.names(), chain, options, limits::MODEL_STATES).unwrap();

            for _ in 0..200 {
                let pieces = spoiled_game(&*rule, &mut generator);
                model.restart();

                let rejection = model.check(&pieces).unwrap();
                let expected = rejection.map(|rejection| rejection.index + 1);
                let found = failed_at(&*rule, options, &pieces);
                assert_eq!(found, expected, "{name} {pieces:?}");
            }
        }
    }
}
