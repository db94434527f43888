//! The rows of a log that must wait: to be sorted, for an earlier game to end, or to be told from
//! their repeats. They go through an external merge sort, so a log of any length takes little memory.

use std::borrow::Cow;
use std::convert::Infallible;
use std::ops::ControlFlow;

use grenad::{ChunkCreator, MergeFunction, Sorter};

use super::times::Moment;
use crate::base::error::{Error, Result, error};
use crate::base::host::{Host, Scratch};
use crate::input::decode::whole_characters;

/// The bytes that are sorted at a time, and the sorted runs that are merged at a time.
const RUN_BYTES: usize = 10 << 20;
const MOST_RUNS: usize = 200;
/// A record starts with its game, its time and its place, which sort as bytes. Its line and its cell
/// follow.
const KEY_BYTES: usize = 4 + 16 + 8;

pub struct HeldRow<'a> {
    /// Games are numbered in the order in which they begin.
    pub game: u32,
    pub line: usize,
    pub cell: &'a str,
}

pub struct HeldRows<'a> {
    in_order: Sorter<KeepFirst, OnHost<'a>>,
    /// The records that may be repeats, by their game and the value that tells.
    unchecked: Sorter<KeepFirst, OnHost<'a>>,
    is_reversed: bool,
    rows: u64,
    record: Vec<u8>,
}

impl<'a> HeldRows<'a> {
    pub fn new(is_reversed: bool, host: &'a dyn Host) -> HeldRows<'a> {
        let sorter = || {
            let mut builder = Sorter::builder(KeepFirst);
            builder
                .dump_threshold(RUN_BYTES)
                .allow_realloc(false)
                .max_nb_chunks(MOST_RUNS);
            builder.chunk_creator(OnHost(host)).build()
        };
        HeldRows {
            in_order: sorter(),
            unchecked: sorter(),
            is_reversed,
            rows: 0,
            record: Vec::new(),
        }
    }

    /// Holds a row. Of those in a game that have the same `id`, only the first is kept.
    pub fn hold(&mut self, row: HeldRow, time: Moment, id: Option<&str>) -> Result<()> {
        self.rows += 1;
        let place = if self.is_reversed {
            !self.rows
        } else {
            self.rows
        };
        let game = row.game.to_be_bytes();

        let record = &mut self.record;
        record.clear();
        record.extend(game);
        record.extend(time.sorting_bytes());
        record.extend(place.to_be_bytes());
        record.extend(row.line.to_be_bytes());
        record.extend(row.cell.as_bytes());
        match id {
            Some(id) => self
                .unchecked
                .insert([&game, id.as_bytes()].concat(), record),
            None => self
                .in_order
                .insert(&record[..KEY_BYTES], &record[KEY_BYTES..]),
        }
        .map_err(unsorted)
    }

    /// Gives `visit` the rows by game and then by time, until it has had enough. Ties keep their
    /// order, or its reverse.
    pub fn release(
        mut self,
        host: &dyn Host,
        mut visit: impl FnMut(HeldRow) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut firsts = self.unchecked.into_stream_merger_iter().map_err(unsorted)?;
        while let Some((_, record)) = firsts.next().map_err(unsorted)? {
            host.poll()?;
            let (key, rest) = record.split_at(KEY_BYTES);
            self.in_order.insert(key, rest).map_err(unsorted)?;
        }

        let mut records = self.in_order.into_stream_merger_iter().map_err(unsorted)?;
        while let Some((key, rest)) = records.next().map_err(unsorted)?
            && let (Some(&game), Some((&line, cell))) =
                (key.first_chunk(), rest.split_first_chunk())
        {
            let row = HeldRow {
                game: u32::from_be_bytes(game),
                line: usize::from_be_bytes(line),
                cell: whole_characters(cell),
            };
            if visit(row)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

fn unsorted(cause: grenad::Error) -> Error {
    error!("its rows could not be kept in a temporary file: {cause}")
}

struct KeepFirst;

impl MergeFunction for KeepFirst {
    type Error = Infallible;

    fn merge<'v>(&self, _: &[u8], values: &[Cow<'v, [u8]>]) -> Result<Cow<'v, [u8]>, Infallible> {
        Ok(values[0].clone())
    }
}

struct OnHost<'a>(&'a dyn Host);

impl ChunkCreator for OnHost<'_> {
    type Chunk = Box<dyn Scratch>;
    type Error = Infallible;

    fn create(&self) -> Result<Box<dyn Scratch>, Infallible> {
        Ok(self.0.scratch())
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;
    use crate::base::watch::Unwatched;

    #[test]
    fn rows_past_the_room_of_one_run_come_back_once_and_in_order() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let padding = "x".repeat(RUN_BYTES / 1_000);
        let rows = (0..3_000).map(|line| {
            let [game, time, id] = [3, 40, 900].map(|bound| random.random_range(0..bound));
            (game, time as i32 - 20, line, id)
        });
        let rows = rows.collect_vec();

        let mut held = HeldRows::new(false, &Unwatched);
        for &(game, time, line, id) in &rows {
            let time = Moment::parse(&time.to_string()).unwrap();
            let cell = &padding;
            held.hold(HeldRow { game, line, cell }, time, Some(&id.to_string()))
                .unwrap();
        }
        let mut lines = Vec::new();
        let note = |row: HeldRow| {
            lines.push(row.line);
            Ok(ControlFlow::Continue(()))
        };
        held.release(&Unwatched, note).unwrap();

        let firsts = rows.iter().unique_by(|&&(game, .., id)| (game, id));
        assert_eq!(lines, firsts.sorted().map(|row| row.2).collect_vec());
    }
}
