//! Dividing a log's rows into games, and putting each in order.
//!
//! The first game streams, unless it must be sorted. As many of the others are held as there is
//! room for, and the rest are left for another pass over the file.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::hash;
use super::times::Moment;
use crate::base::error::Result;
use crate::base::limits;

/// The bytes that are held of a file that can be read again.
pub const ROOM: usize = 20 << 20;

pub struct HeldGames {
    /// The hash of each game's name, in the order in which they begin.
    names: IndexSet<u64, FxBuildHasher>,
    /// The first game of this pass, and the first that is left for another.
    first: usize,
    pub end: Option<usize>,
    pub games: Vec<HeldGame>,
    is_sorted: bool,
    bytes: usize,
    room: usize,
}

#[derive(Default)]
pub struct HeldGame {
    /// The cells that hold its pieces, end to end.
    cells: String,
    /// The line of each row, and where its cell ends.
    rows: Vec<(u32, u32)>,
    /// The time of each row, if they are sorted by one.
    times: Vec<Moment>,
    pub last_line: usize,
}

impl HeldGames {
    pub fn new(first: usize, is_sorted: bool, room: usize) -> HeldGames {
        HeldGames {
            names: IndexSet::default(),
            first,
            end: None,
            games: Vec::new(),
            is_sorted,
            bytes: 0,
            room,
        }
    }

    /// Takes a row of the game with this name, and says whether to pass it on at once.
    pub fn take(
        &mut self,
        name: &str,
        line: usize,
        cell: &str,
        time: Option<Moment>,
    ) -> Result<bool> {
        let (number, _) = self.names.insert_full(hash(name));
        limits::check("this log", number + 1, limits::LOG_GAMES, "games")?;
        if !(self.first..self.end.unwrap_or(usize::MAX)).contains(&number) {
            return Ok(false);
        }
        if number - self.first == self.games.len() {
            self.games.push(HeldGame::default());
            self.bytes += HeldGame::default().bytes();
        }
        let game = &mut self.games[number - self.first];
        game.last_line = line;
        if number == self.first && !self.is_sorted {
            return Ok(true);
        }

        self.bytes -= game.bytes();
        game.cells.push_str(cell);
        game.rows.push((line as u32, game.cells.len() as u32));
        game.times.extend(time);
        self.bytes += game.bytes();

        while self.bytes > self.room
            && let [_, .., last] = &self.games[..]
        {
            self.bytes -= last.bytes();
            self.games.pop();
            self.end = Some(self.first + self.games.len());
        }
        if self.bytes > limits::LOG_BYTES {
            let error = limits::exceeded_bytes("what is held of this log", limits::LOG_BYTES);
            return Err(error.help("put its rows in order in a file, or take fewer with `--only`"));
        }
        Ok(false)
    }
}

impl HeldGame {
    /// About how much memory it takes, with what its allocations waste.
    fn bytes(&self) -> usize {
        let rows = size_of_val(&self.rows[..]) + size_of_val(&self.times[..]);
        3 * size_of::<HeldGame>() + self.cells.len() + rows
    }

    /// The line and the cell of each row, by time. Ties keep their order, or its reverse.
    pub fn rows(&self, is_reversed: bool) -> impl Iterator<Item = (usize, &str)> {
        let mut order: Vec<u32> = (0..self.rows.len() as u32).collect();
        if is_reversed {
            order.reverse();
        }
        order.sort_by_key(|&row| self.times.get(row as usize));
        order.into_iter().map(|row| {
            let (line, end) = self.rows[row as usize];
            let start = row.checked_sub(1).map_or(0, |it| self.rows[it as usize].1);
            (line as usize, &self.cells[start as usize..end as usize])
        })
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    #[test]
    fn passes_in_any_room_give_each_game_whole_and_in_turn() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let players: Vec<String> = (0..500)
            .map(|_| random.random_range(0..9).to_string())
            .collect();
        let mut expected: Vec<usize> = (0..players.len()).collect();
        expected.sort_by_key(|&line| players.iter().position(|it| *it == players[line]));

        for (room, is_sorted) in [(0, false), (2_000, false), (2_000, true), (ROOM, false)] {
            let (mut given, mut first) = (Vec::new(), Some(0));
            while let Some(mut held) = first.map(|first| HeldGames::new(first, is_sorted, room)) {
                for (line, player) in players.iter().enumerate() {
                    if held.take(player, line, &line.to_string(), None).unwrap() {
                        given.push(line);
                    }
                }
                let rows = held.games.iter().flat_map(|game| game.rows(false));
                given.extend(rows.map(|(_, cell)| cell.parse::<usize>().unwrap()));
                first = held.end;
            }
            assert_eq!(given, expected, "{room}");
        }
    }
}
