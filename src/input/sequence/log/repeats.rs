//! The rows that a log has twice.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::{LogOptions, hash};
use crate::base::error::{Result, error};

use crate::input::records::{Header, Row};

/// The first rows of a log, which any later row is compared with.
const REMEMBERED_ROWS: usize = 900_000;

#[derive(Default)]
pub struct Repeats {
    /// The column that the user says tells the rows apart.
    once: Option<usize>,
    /// The column of ids, if a whole row that comes again is an error.
    id: Option<usize>,
    /// The hashes of what has been met.
    seen: FxHashSet<u64>,
    /// A row with a later id than this is surely new.
    latest_id: String,
    /// The line and the id of the first row that came again, and the id of the last so far.
    run: Option<(usize, String, String)>,
}

impl Repeats {
    pub fn new(once: Option<usize>, id: Option<usize>) -> Repeats {
        Repeats {
            once,
            id,
            ..Repeats::default()
        }
    }

    /// Whether a row of this game is known to have come before.
    #[inline]
    pub fn includes(&mut self, row: Row, game: &str) -> bool {
        match self.once.or(self.id).map_or("", |column| row.cell(column)) {
            "" => false,
            value if self.once.is_some() => self.meets_again(hash((value, game))),
            id => self.includes_whole(row, id),
        }
    }

    /// The column that the user has named, once the rows are too many to check as they pass.
    pub fn unchecked(&self) -> Option<usize> {
        self.once.filter(|_| !self.has_room())
    }

    fn has_room(&self) -> bool {
        self.seen.len() < REMEMBERED_ROWS
    }

    fn meets_again(&mut self, hash: u64) -> bool {
        match self.has_room() {
            true => !self.seen.insert(hash),
            false => self.seen.contains(&hash),
        }
    }

    fn includes_whole(&mut self, row: Row, id: &str) -> bool {
        if (id.len(), id) > (self.latest_id.len(), &self.latest_id) {
            id.clone_into(&mut self.latest_id);
            if !self.has_room() {
                return false;
            }
        }

        let mut hasher = FxHasher::default();
        row.cells().for_each(|cell| cell.hash(&mut hasher));
        let is_repeat = self.meets_again(hasher.finish());
        if is_repeat {
            let first = || (row.line, id.to_owned(), String::new());
            self.run.get_or_insert_with(first).2 = id.to_owned();
        }
        is_repeat
    }

    /// Fails if whole rows have come again.
    #[inline]
    pub fn check(&self, header: &Header) -> Result<()> {
        let (Some(column), Some((line, first, last))) = (self.id, &self.run) else {
            return Ok(());
        };
        let error = if first == last {
            error!("the row with the id {first} repeats")
        } else {
            error!("the rows with the ids {first} to {last} repeat")
        };
        let by_id = format!("--once {}", header.label(column));
        let error = error
            .offer(by_id, "count each once")
            .offer(format!("--once {}", LogOptions::NONE), "count every row");
        Err(error.literally().on_line(*line))
    }
}
