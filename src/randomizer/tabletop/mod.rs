//! The randomizers of table games: a coin, dice, cards, letter tiles and letter blocks.

mod faces;

use std::sync::Arc;

use faces::RolledBlocks;

use super::picks::Picks;
use super::recipe::{Bags, ItemGroup};
use super::rule::Randomizer;
use crate::bag::PoolBuilder;
use crate::base::error::Result;
use crate::base::number::parse;
use crate::base::{limits, text};
use crate::blocks::Blocks;
use crate::weights::Weights;

/// The tiles of an English set, and how many it has of each.
const TILES: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ?";
const TILE_COPIES: [u64; 27] = [
    9, 2, 2, 4, 12, 2, 3, 2, 9, 1, 1, 4, 2, 6, 8, 2, 1, 6, 4, 6, 4, 2, 2, 1, 2, 1, 2,
];

const RANKS: [&str; 13] = [
    "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K",
];
const SUITS: [&str; 4] = ["S", "H", "D", "C"];

/// Each group's name, ranks and suits.
const GROUPS: [(&str, &[&str], &[&str]); 8] = [
    ("spades", &RANKS, &["S"]),
    ("hearts", &RANKS, &["H"]),
    ("diamonds", &RANKS, &["D"]),
    ("clubs", &RANKS, &["C"]),
    ("red", &RANKS, &["H", "D"]),
    ("black", &RANKS, &["S", "C"]),
    ("aces", &["A"], &SUITS),
    ("faces", &["J", "Q", "K"], &SUITS),
];

/// The names that lists show. Two dice stand for them all.
const LISTED: [&str; 7] = ["coin", "d6", "d20", "cards", "ranks", "scrabble", "blocks"];

/// One of each kind.
pub fn listed(blocks: &Blocks) -> Vec<Randomizer> {
    let found = LISTED.iter().map(|name| find(name, blocks));
    found.filter_map(|found| found.ok().flatten()).collect()
}

/// The one with this name, which is in lower case.
pub fn find(name: &str, blocks: &Blocks) -> Result<Option<Randomizer>> {
    let randomizer = match name {
        "coin" => Randomizer::new(name, "H or T, evenly", even(["H", "T"])?),
        "cards" => Randomizer::new(name, "a shuffled deck of 52, AS to KC", deck()?),
        "ranks" => {
            let deck = bag(RANKS.map(|rank| (rank, 4)))?;
            Randomizer::new(name, "a shuffled deck of 52 without suits, A to K", deck)
        }
        "scrabble" => {
            let tiles = bag(text::characters(TILES).zip(TILE_COPIES))?;
            Randomizer::new(name, "a bag of the 100 English tiles; ? is a blank", tiles)
        }
        "blocks" => {
            let summary = "the face that each of the session's blocks shows when rolled";
            Randomizer::new(name, summary, RolledBlocks::new(blocks)?)
        }
        _ => return name.strip_prefix('d').map_or(Ok(None), die),
    };
    Ok(Some(randomizer))
}

/// The die with this many sides, if `sides` is a number.
fn die(sides: &str) -> Result<Option<Randomizer>> {
    if sides.is_empty() || !sides.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(None);
    }

    let sides = parse::whole(sides, "the number of sides", 1..=limits::ITEMS as u64)?;
    let faces = even((1..=sides).map(|face| face.to_string()))?;
    let summary = format!("a fair die, 1 to {}", text::grouped(sides));
    Ok(Some(Randomizer::new(&format!("d{sides}"), &summary, faces)))
}

/// Bags of the 52 cards, with their groups.
fn deck() -> Result<Bags> {
    let mut deck = bag(cards(&RANKS, &SUITS).map(|card| (card, 1)))?;
    let item = |card: String| deck.pool.names().find(&card);
    let groups = GROUPS.map(|(name, ranks, suits)| ItemGroup {
        name: name.into(),
        items: cards(ranks, suits).filter_map(item).collect(),
    });
    deck.groups = groups.into();
    Ok(deck)
}

/// The names of the cards of these ranks in these suits, suit by suit.
fn cards(ranks: &[&str], suits: &[&str]) -> impl Iterator<Item = String> {
    let of_suit = move |suit| ranks.iter().map(move |rank| format!("{rank}{suit}"));
    suits.iter().flat_map(of_suit)
}

/// Independent picks, with every item equally likely.
fn even(names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Picks> {
    let weights = Weights::from_pairs(names.into_iter().map(|name| (name, 1u8)))?;
    Ok(Picks::new(Arc::new(weights), None))
}

/// Shuffled bags, with so many copies of each item.
fn bag(copies: impl IntoIterator<Item = (impl AsRef<str>, u64)>) -> Result<Bags> {
    let mut builder = PoolBuilder::default();
    for (name, copies) in copies {
        builder.add(name.as_ref(), copies)?;
    }

    Ok(Bags::plain(Arc::new(builder.build()?)))
}
