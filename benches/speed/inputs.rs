//! What the benchmarks work on.

use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use tetro::internal::{Generator, Pool};

pub const LETTERS: &[u8; 7] = b"OISZLJT";
pub const SIX_WEIGHTS: [u32; 6] = [8, 8, 4, 4, 2, 1];

pub fn rng() -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(42)
}

/// A legal 7-bag game.
pub fn game(pieces: usize) -> Vec<u8> {
    let mut text = vec![0; pieces];
    Pool::default()
        .dealer(Generator::new(42))
        .deal_letters(LETTERS, &mut text);
    text
}

/// Weights from 1 to 2,000.
pub fn weights(items: usize) -> Vec<u32> {
    let mut rng = rng();
    (0..items).map(|_| rng.random_range(1..=2_000)).collect()
}

/// Lines that are each a 7-bag game of seven bags.
pub fn games(count: usize) -> String {
    let pieces = game(49 * count);
    lines(pieces.chunks(49).map(String::from_utf8_lossy))
}

/// English words, one to a line.
pub fn words(count: usize) -> String {
    let list = include_str!("../../data/words.txt");
    lines(list.lines().cycle().take(count))
}

pub fn whole_table(rows: usize) -> String {
    let weights = weights(rows).into_iter().enumerate();
    lines(weights.map(|(row, weight)| format!("item{row},{weight}")))
}

/// A table of floats that are written with all their digits.
pub fn float_table(rows: usize) -> String {
    let weights = weights(rows)
        .into_iter()
        .map(|weight| f64::from(weight).sqrt() / 1e4);
    lines(
        weights
            .enumerate()
            .map(|(row, weight)| format!("item{row},{weight}")),
    )
}

/// Five players' pieces, at times that are out of order.
pub fn log(rows: usize) -> String {
    let row = |(id, weight): (usize, u32)| {
        let piece = ["O", "I", "S", "Z", "L", "J", "T"][weight as usize % 7];
        format!("{id},{},p{},{piece}", id + weight as usize, id % 5)
    };
    "id,time,player,piece\n".to_owned() + &lines(weights(rows).into_iter().enumerate().map(row))
}

pub fn assignments(count: usize) -> String {
    lines((0..count).map(|number| format!("let x = {number}")))
}

pub fn else_ifs(count: usize) -> String {
    format!("if 1 == 2 {{ }}{}\n", " else if 1 == 2 { }".repeat(count))
}

pub fn one_line(entries: usize) -> String {
    "a,".repeat(entries)
}

pub fn json_array(entries: usize) -> String {
    format!("[{}1]", "1,".repeat(entries - 1))
}

fn lines(lines: impl Iterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for line in lines {
        text += line.as_ref();
        text.push('\n');
    }
    text
}

/// Writes a file, and gives its path.
pub fn file(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> String {
    let path = folder.join(name);
    std::fs::write(&path, contents).expect("there is room for the benchmark's files");
    path.to_string_lossy().into_owned()
}
