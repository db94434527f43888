//! Logs: a row for each draw, with a header or with other columns beside it.

mod held;
mod layout;
mod repeats;
mod times;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::feed::{Feed, SequenceContext};
use super::plain::{Scanner, read_cell};
use crate::base::error::{OnLine, Result, error};
use crate::base::{limits, text};
use crate::input::records::header::RowFilter;
use crate::input::records::headings::{heads_times, is_headed};
use crate::input::records::{CellKind, Row};
use held::{HeldRow, HeldRows};
use repeats::Repeats;
use times::{Moment, Trend};

pub use layout::{LogLayout, no_column};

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
        let options = [&self.column, &self.by, &self.order, &self.once];
        options.into_iter().filter_map(named)
    }

    /// Whether the rows are to be divided, sorted or thinned, as only a log's can be.
    pub fn arranges(&self) -> bool {
        let column = named(&self.by).or(named(&self.order)).or(named(&self.once));
        self.is_reversed || column.is_some()
    }
}

fn named(option: &Option<String>) -> Option<&str> {
    option.as_deref().filter(|&it| it != LogOptions::NONE)
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Takes a log's rows, and passes on the pieces of those that are wanted.
pub struct Draws<'a> {
    layout: LogLayout,
    /// Present if a cell may hold a run of pieces.
    scanner: Option<Scanner>,
    /// The names that have spaces at an end, which their cells have lost.
    padded_names: Vec<String>,
    filter: RowFilter,
    has_had_a_row: bool,
    by: Option<usize>,
    order: Option<usize>,
    repeats: Repeats,
    /// Present while the times may be running backwards.
    trend: Option<Trend>,
    /// The hash of each game's name, in the order in which they begin.
    games: IndexSet<u64, FxBuildHasher>,
    /// The first game is passed on as it comes, unless it must wait. This is its last line so far.
    passed_line: usize,
    held: Option<HeldRows<'a>>,
}

impl<'a> Draws<'a> {
    pub fn new(layout: LogLayout, context: SequenceContext) -> Result<Draws<'a>> {
        let (log, names, header) = (context.log, context.names, &layout.header);
        let find = |option| named(option).map(|it| header.column(it)).transpose();
        let (by, order, once) = (find(&log.by)?, find(&log.order)?, find(&log.once)?);
        let headed = |heads: fn(&str) -> bool| {
            let mut columns = header.headings().positions(heads);
            columns.find(|&column| column != layout.column)
        };
        let id = headed(|heading| is_headed("id uuid", heading)).filter(|_| log.once.is_none());
        let times = headed(heads_times).filter(|_| log.order.is_none() && !log.is_reversed);

        let is_padded = |name: &&str| name.trim() != *name && names.find(name.trim()).is_none();
        Ok(Draws {
            scanner: layout.holds_queues.then(|| Scanner::new(context)),
            padded_names: names.iter().filter(is_padded).map_into().collect(),
            filter: header.filter(context.file)?,
            has_had_a_row: false,
            by,
            order,
            repeats: Repeats::new(once, id),
            trend: times.map(Trend::in_column),
            games: IndexSet::default(),
            passed_line: 0,
            held: None,
            layout,
        })
    }

    #[inline]
    pub fn take(&mut self, row: Row, feed: &mut Feed<'a>) -> Result<()> {
        let header = &self.layout.header;
        feed.line = row.line;
        if row.line <= header.line || self.is_comment(row, feed)? || !self.filter.accepts(row) {
            return Ok(());
        }
        self.has_had_a_row = true;
        let game = self.by.map_or("", |column| row.cell(column));
        if self.repeats.includes(row, game) {
            return Ok(());
        }
        self.repeats.check(header)?;
        if let Some(trend) = self.trend.take_if(|it| it.take(row, game).is_break()) {
            trend.check(header)?;
        }

        let mut cell = row.typed(self.layout.column);
        if let Some(name) = self.padded_names.iter().find(|it| it.trim() == cell.text) {
            cell.text = name;
        }
        if cell.text.is_empty() && cell.kind != CellKind::List {
            let label = header.label(self.layout.column);
            return Err(error!("this row has no piece in column {label}").on_line(row.line));
        }

        let game = self.by.map_or(0, |_| self.games.insert_full(hash(game)).0);
        limits::check("this log", game + 1, limits::LOG_GAMES, "games").on_line(row.line)?;
        let (log, host) = (feed.context.log, feed.context.file.host);
        let unchecked = self.repeats.unchecked();
        let must_wait = game > 0 || self.order.or(unchecked).is_some() || log.is_reversed;
        if !must_wait || !feed.needs_order() || cell.kind == CellKind::Unsaved {
            self.passed_line = row.line;
            read_cell(cell, self.scanner.as_mut(), feed)?;
            return feed.end_line();
        }

        let time = self.order.map(|column| time_in(row.cell(column)));
        let time = time.transpose().on_line(row.line)?.unwrap_or_default();
        let id = unchecked.map(|it| row.cell(it)).filter(|id| !id.is_empty());
        let waiting = HeldRow {
            game: game as u32,
            line: row.line,
            cell: cell.text,
        };
        let held = self
            .held
            .get_or_insert_with(|| HeldRows::new(log.is_reversed, host));
        held.hold(waiting, time, id).on_line(row.line)
    }

    pub fn finish(mut self, feed: &mut Feed) -> Result<()> {
        let (header, file) = (&self.layout.header, feed.context.file);
        self.repeats.check(header)?;
        self.trend.map_or(Ok(()), |it| it.check(header))?;
        if !self.has_had_a_row && !file.options.only.is_empty() {
            return Err(file.options.none_match());
        }

        let (mut game, mut last_line) = (0, self.passed_line);
        if let Some(held) = self.held {
            held.release(file.host, |row| {
                if std::mem::replace(&mut game, row.game) != row.game {
                    feed.line = std::mem::take(&mut last_line);
                    feed.end_game()?;
                }
                (feed.line, last_line) = (row.line, last_line.max(row.line));
                read_cell(row.cell.into(), self.scanner.as_mut(), feed)?;
                feed.end_line().map(|()| feed.demand())
            })?;
        }
        feed.line = last_line;
        Ok(())
    }

    /// A row that starts with `#` is a comment, unless it has a piece in its place.
    #[inline]
    fn is_comment(&self, row: Row, feed: &Feed) -> Result<bool> {
        let SequenceContext { names, file, .. } = &feed.context;
        if !row.has(CellKind::Hashed) || file.options.take.contains(row.line) {
            return Ok(false);
        }
        let cell = row.cell(self.layout.column);
        let is_piece = names.find(cell).is_some() || (names.count() == 0 && !cell.is_empty());
        if is_piece && (self.layout.column > 0 || names.count() == 0) {
            file.check_hashed(row.line, &row.cells().join(", "))?;
        }
        Ok(!is_piece)
    }
}

fn time_in(cell: &str) -> Result<Moment> {
    Moment::parse(cell).ok_or_else(|| {
        error!("`{}` is not a number or a time", text::excerpt(cell))
            .help("write a time as 2024-01-31 18:05:00; `--reverse` needs no times")
    })
}
