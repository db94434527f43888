//! The coin, dice, cards, tiles and blocks.

use std::collections::BTreeSet;

use crate::harness::{column, json, script, text};
use crate::odds::{assert_chance, assert_chances};

#[test]
fn a_die_has_any_number_of_sides() {
    let items = &json("odds --as D3")["items"];
    assert_eq!(column(items, "/name"), ["1", "2", "3"]);
    assert_chances(items, "1/3 1/3 1/3");
}

#[test]
fn a_die_has_at_least_one_side() {
    script("odds --as d0").fails_with(&["at least one side"]);
}

#[test]
fn a_deck_deals_each_card_once() {
    let dealt = text("deal cards 52");
    let cards: BTreeSet<&str> = dealt.split_whitespace().collect();
    assert_eq!(cards.len(), 52);
    assert!(["AS", "10H", "KC"].iter().all(|card| cards.contains(card)));
}

#[test]
fn the_cards_come_with_their_groups() {
    for (group, chance) in [
        ("clubs", "1/4"),
        ("black", "1/2"),
        ("aces", "1/13"),
        ("faces", "3/13"),
    ] {
        assert_chance(&format!("odds {group} --as cards"), chance);
    }
    assert_chance("odds red and hearts --as cards", "1/4");
    assert_chance("odds red and spades --as cards", "0");
}

#[test]
fn ranks_give_the_poker_hands() {
    // 624 of the 2,598,960 hands have four of a kind.
    assert_chance("odds alike == 4 within 5 --as ranks", "1/4165");
}

#[test]
fn the_tiles_are_the_english_hundred() {
    assert_chance("odds E --as scrabble", "3/25");
    assert_chance("odds '?' --as scrabble", "1/50");
    assert_chance("odds [A, E, I, O, U] --as scrabble", "21/50");
}

#[test]
fn blocks_are_rolled_in_order() {
    assert_chance("blocks AB CCD; odds AC --as blocks", "1/3");
    assert_chance("blocks AB CCD; odds C --as blocks", "0");
    assert_eq!(text("blocks A B C; deal blocks 5"), "ABCAB");
}

#[test]
fn a_round_of_blocks_is_a_roll_of_them_all() {
    assert_chance("blocks ON ON; odds spells(NO) --rounds --as blocks", "1/2");
}

#[test]
fn a_users_randomizer_of_the_same_name_wins() {
    assert_chance(
        "weights H=3 T=1; randomizer coin weights; odds H --as coin",
        "3/4",
    );
}
