//! Logs: a row for each draw, with a header or with other columns beside it.

mod layout;
mod order;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::ops::ControlFlow;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::feed::{Feed, SequenceContext};
use super::plain::Scanner;
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::names::Names;
use crate::input::lines::inside_quotes;
use crate::input::records::header::{RowFilter, none_match};
use crate::input::records::headings::{heads_times, is_headed};
use crate::input::records::{Cell, CellKind, GridRow, LIST_SEPARATOR, take_or_skip};
use order::{HeldRows, Trend};

pub use layout::{LogLayout, is_item, no_column};

/// The first rows of a log, which any later row is compared with to see whether it is a repeat.
const REMEMBERED_ROWS: usize = 900_000;

/// What the user has said about a log. Each column is a heading, or a number from 1.
#[derive(Clone, Default)]
pub struct LogOptions {
    /// The column that holds the pieces or the counts.
    pub column: Option<String>,
    /// The keys that lead to the records in JSON, YAML or TOML.
    pub path: Option<String>,
    /// The column in which each value is a game of its own.
    pub by: Option<String>,
    /// The column to sort by, or [`NONE`](Self::NONE) if the rows are in order.
    pub order: Option<String>,
    pub is_reversed: bool,
    /// The column in which a value that comes again marks a repeat, or [`NONE`](Self::NONE).
    pub once: Option<String>,
    /// Whether the command takes a table of counts too.
    pub may_be_counts: bool,
}

impl LogOptions {
    pub const NONE: &str = "none";

    /// The columns that the user has named.
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        [&self.column, &self.by, &self.order, &self.once]
            .into_iter()
            .filter_map(named)
    }

    /// Whether the rows are to be divided, sorted or thinned, as only a log's can be.
    pub fn arranges(&self) -> bool {
        self.is_reversed
            || [&self.by, &self.order, &self.once]
                .into_iter()
                .any(|it| named(it).is_some())
    }
}

fn named(option: &Option<String>) -> Option<&str> {
    option
        .as_deref()
        .filter(|&column| column != LogOptions::NONE)
}

/// Takes a log's rows, and passes on the pieces of those that are wanted. It holds them until the
/// end only if they must be divided or sorted.
pub struct Draws {
    layout: LogLayout,
    /// Present if a cell may hold a run of pieces.
    scanner: Option<Scanner>,
    /// The names that have spaces at an end, which their cells have lost.
    padded_names: Vec<String>,
    filter: RowFilter,
    has_had_a_row: bool,
    by: Option<usize>,
    repeats: Repeats,
    /// Present while the times may be running backwards.
    trend: Option<Trend>,
    held: Option<HeldRows>,
}

/// Finds the rows that a log has twice.
#[derive(Default)]
struct Repeats {
    /// The column that the user says tells the rows apart.
    once: Option<usize>,
    /// The column of ids, if a whole row that comes again is an error.
    id: Option<usize>,
    /// The hashes of what has been met.
    seen: FxHashSet<u64>,
    /// The line and the id of the first such row, and the id of the last so far.
    run: Option<(usize, String, String)>,
}

impl Draws {
    pub fn new(layout: LogLayout, context: SequenceContext) -> Result<Draws> {
        let (log, headings) = (context.log, &layout.headings);
        let blame = |error| context.file.origin.blame_whole(error);
        let find = |option| {
            named(option)
                .map(|wanted| headings.find(wanted).map_err(blame))
                .transpose()
        };
        let headed = |heads: fn(&str) -> bool| {
            headings
                .iter()
                .position(heads)
                .filter(|&it| it != layout.column)
        };

        let (by, order) = (find(&log.by)?, find(&log.order)?);
        let names = context.names;
        let padded = names
            .iter()
            .filter(|name| name.trim() != *name && names.find(name.trim()).is_none());
        let is_held = by.is_some() || order.is_some() || log.is_reversed;
        let is_order_known = log.order.is_some() || log.is_reversed;
        Ok(Draws {
            scanner: layout.holds_queues.then(|| Scanner::new(context)),
            filter: headings.filter(&context.file.options.only).map_err(blame)?,
            padded_names: padded.map(str::to_owned).collect(),
            has_had_a_row: false,
            by,
            repeats: Repeats {
                once: find(&log.once)?,
                id: headed(|heading| is_headed("id uuid", heading)).filter(|_| log.once.is_none()),
                ..Repeats::default()
            },
            trend: headed(heads_times)
                .filter(|_| !is_order_known)
                .map(|times| Trend::new(times, by)),
            held: is_held.then(|| HeldRows::new(layout.column, by, order)),
            layout,
        })
    }

    pub fn take(&mut self, row: GridRow, feed: &mut Feed) -> Result<ControlFlow<()>> {
        feed.line = row.line;
        if row.line < self.layout.first_line
            || self.is_comment(row, feed)?
            || !self.filter.accepts(row)
        {
            return Ok(ControlFlow::Continue(()));
        }
        self.has_had_a_row = true;
        if self
            .repeats
            .includes(row, self.by)
            .map_err(|error| feed.blame(error))?
        {
            return Ok(ControlFlow::Continue(()));
        }
        self.refuse_repeats(feed)?;
        if let Some(trend) = self.trend.take_if(|trend| trend.take(row).is_break()) {
            trend.check(&self.layout.headings, feed.context.file.origin)?;
        }

        let mut cell = row.typed(self.layout.column);
        if let Some(name) = self
            .padded_names
            .iter()
            .find(|name| name.trim() == cell.text)
            && self.held.is_none()
        {
            cell.text = name;
        }
        if cell.text.is_empty() && cell.kind != CellKind::List {
            let label = self.layout.headings.label(self.layout.column);
            return Err(feed.blame(error!("this row has no piece in column {label}")));
        }
        match &mut self.held {
            Some(held) => held.push(row).map_err(|error| feed.blame(error))?,
            None => {
                feed_cell(cell, self.scanner.as_mut(), feed)?;
                feed.end_line()?;
            }
        }
        Ok(feed.demand())
    }

    pub fn finish(mut self, feed: &mut Feed) -> Result<()> {
        let file = feed.context.file;
        self.refuse_repeats(feed)?;
        if let Some(trend) = self.trend {
            trend.check(&self.layout.headings, file.origin)?;
        }
        if !self.has_had_a_row && !file.options.only.is_empty() {
            return Err(file.origin.blame_whole(none_match(&file.options.only)));
        }

        let Some(mut held) = self.held else {
            return Ok(());
        };
        held.sort(feed.context.log.is_reversed);
        for game in held.games() {
            for row in game {
                feed.line = row.line;
                feed_cell(row.typed(0), self.scanner.as_mut(), feed)?;
                feed.end_line()?;
            }
            feed.line -= 1;
            feed.end_game()?;
        }
        Ok(())
    }

    /// A row that starts with `#` is a comment, unless it has a piece in its place.
    fn is_comment(&self, row: GridRow, feed: &Feed) -> Result<bool> {
        let names = feed.context.names;
        if !row.is_hashed() || feed.context.file.options.take.contains(row.line) {
            return Ok(false);
        }
        let cell = row.cell(self.layout.column);
        let is_piece = names.find(cell).is_some() || (names.count() == 0 && !cell.is_empty());
        if is_piece && (self.layout.column > 0 || names.count() == 0) {
            return Err(feed.blame(take_or_skip(row.line, &row.cells().join(", "))));
        }
        Ok(!is_piece)
    }

    fn refuse_repeats(&self, feed: &Feed) -> Result<()> {
        let (Some(column), Some((line, first, last))) = (self.repeats.id, &self.repeats.run) else {
            return Ok(());
        };
        let error = if first == last {
            error!("the row with the id {first} repeats")
        } else {
            error!("the rows with the ids {first} to {last} repeat")
        };
        let error = error
            .adding(format!("--once {}", self.layout.headings.label(column)))
            .in_order_to("count each once")
            .adding(format!("--once {}", LogOptions::NONE))
            .in_order_to("count every row")
            .literally();
        Err(feed.context.file.origin.blame(*line, error))
    }
}

impl Repeats {
    /// Whether a row has come before, in the game that the column `by` puts it in.
    fn includes(&mut self, row: GridRow, by: Option<usize>) -> Result<bool> {
        if let Some(column) = self.once {
            limits::check(
                "with `--once`, this log",
                self.seen.len(),
                limits::ITEMS,
                "rows",
            )?;
            let key = (row.cell(column), by.map(|by| row.cell(by)));
            return Ok(!key.0.is_empty() && !self.seen.insert(hash(key)));
        }
        let Some(id) = self
            .id
            .map(|column| row.cell(column))
            .filter(|id| !id.is_empty())
        else {
            return Ok(false);
        };

        let whole = row.cells().fold(0, |so_far, cell| hash((so_far, cell)));
        let is_repeat = self.seen.contains(&whole);
        if is_repeat {
            let (.., last) = self
                .run
                .get_or_insert_with(|| (row.line, id.to_owned(), String::new()));
            id.clone_into(last);
        } else if self.seen.len() < REMEMBERED_ROWS {
            self.seen.insert(whole);
        }
        Ok(is_repeat)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Passes on a piece, a list of them, or a run of them if there is a scanner to read it.
pub fn feed_cell(cell: Cell, mut scanner: Option<&mut Scanner>, feed: &mut Feed) -> Result<()> {
    let names = feed.context.names;
    if let Some(item) = names.find(cell.text) {
        return feed.piece(item);
    }
    if let Some(fault) = cell.fault() {
        return Err(feed.blame(fault));
    }

    for entry in cell
        .text
        .split(LIST_SEPARATOR)
        .filter(|entry| !entry.is_empty())
    {
        let entry = tidy(entry, names);
        match &mut scanner {
            Some(scanner) if names.find(entry).is_none() => scanner.read_whole(entry, feed)?,
            _ => feed.symbol(entry)?,
        }
    }
    Ok(())
}

/// A cell without a `piece=` before it, unless that is part of a name.
fn tidy<'a>(cell: &'a str, names: &Names) -> &'a str {
    let is_key = |key: &str| !key.is_empty() && key.chars().all(char::is_alphabetic);
    match cell.split_once('=') {
        Some((key, value)) if is_key(key) && names.find(cell).is_none() => {
            inside_quotes(value).unwrap_or(value)
        }
        _ => cell,
    }
}
