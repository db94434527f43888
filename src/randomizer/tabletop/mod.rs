//! The randomizers of table games: a coin, dice, cards, letter tiles and letter blocks.

mod faces;

use std::sync::Arc;

use faces::RolledBlocks;

use super::picks::Picks;
use super::recipe::{Bags, ItemGroup};
use super::rule::Randomizer;
use crate::bag::PoolBuilder;
use crate::base::error::Result;
use crate::base::names::{Item, Names};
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

/// The name and the noun of each group of cards, with its suits or its ranks.
const SUIT_GROUPS: [(&str, &str, &[&str]); 6] = [
    ("spades", "spade", &["S"]),
    ("hearts", "heart", &["H"]),
    ("diamonds", "diamond", &["D"]),
    ("clubs", "club", &["C"]),
    ("red", "red card", &["H", "D"]),
    ("black", "black card", &["S", "C"]),
];
const RANK_GROUPS: [(&str, &str, &[&str]); 5] = [
    ("aces", "ace", &["A"]),
    ("jacks", "jack", &["J"]),
    ("queens", "queen", &["Q"]),
    ("kings", "king", &["K"]),
    ("faces", "face card", &["J", "Q", "K"]),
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
        "coin" => Randomizer::new(name, "H or T, evenly", coin()?),
        "cards" => Randomizer::new(name, "a shuffled deck of 52, AS to KC", deck()?),
        "ranks" => {
            let mut deck = bag(RANKS.map(|rank| (rank, 4)))?;
            deck.groups = rank_groups(deck.pool.names(), &[""]).collect();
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
    let faces = faces.with_groups(number_groups(sides as usize));
    let summary = format!("a fair die, 1 to {}", text::grouped(sides));
    Ok(Some(Randomizer::new(&format!("d{sides}"), &summary, faces)))
}

/// Bags of the 52 cards, with their groups.
fn deck() -> Result<Bags> {
    let mut deck = bag(cards(&RANKS, &SUITS).map(|card| (card, 1)))?;
    let names = deck.pool.names();
    let of_suits =
        SUIT_GROUPS.map(|(name, noun, suits)| group(name, noun, cards(&RANKS, suits), names));
    deck.groups = of_suits
        .into_iter()
        .chain(rank_groups(names, &SUITS))
        .collect();
    Ok(deck)
}

fn coin() -> Result<Picks> {
    let sides = [("heads", "head", 0), ("tails", "tail", 1)];
    let groups = sides.map(|(name, noun, index)| ItemGroup {
        name,
        noun,
        items: vec![Item::at(index)],
    });
    Ok(even(["H", "T"])?.with_groups(groups.into()))
}

/// The groups of a die, whose items are the numbers from 1.
fn number_groups(sides: usize) -> Vec<ItemGroup> {
    let mut is_composite = vec![false; sides + 1];
    for factor in 2..=sides.isqrt() {
        for multiple in (factor * factor..=sides).step_by(factor) {
            is_composite[multiple] = true;
        }
    }

    let group = |name, noun, contains: &dyn Fn(&usize) -> bool| {
        let faces = (1..=sides).filter(contains);
        let items = faces.map(|face| Item::at(face - 1)).collect();
        ItemGroup { name, noun, items }
    };
    vec![
        group("even", "even number", &|face| face % 2 == 0),
        group("odd", "odd number", &|face| face % 2 == 1),
        group("prime", "prime", &|&face| face > 1 && !is_composite[face]),
    ]
}

fn rank_groups(names: &Names, suits: &[&str]) -> impl Iterator<Item = ItemGroup> {
    let of_ranks = move |(name, noun, ranks)| group(name, noun, cards(ranks, suits), names);
    RANK_GROUPS.into_iter().map(of_ranks)
}

fn group(
    name: &'static str,
    noun: &'static str,
    members: impl Iterator<Item = String>,
    names: &Names,
) -> ItemGroup {
    let items = members.filter_map(|member| names.find(&member)).collect();
    ItemGroup { name, noun, items }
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
