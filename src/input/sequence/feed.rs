//! Gathers pieces into runs for a sink, and keeps track of lines and games.

use std::ops::ControlFlow;

use super::LogOptions;
use crate::base::error::{Error, Result, error};
use crate::base::names::{Item, Names};
use crate::base::text;
use crate::check::Sink;
use crate::input::lines::{inside_quotes, is_digits};
use crate::input::records::{FileContext, LIST_SEPARATOR};

/// The pieces that a sink is given at a time.
const RUN: usize = 8192;

/// How a recording divides into games.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Games {
    One,
    EachLine,
    /// One for each value in a column of a log.
    EachValue,
}

/// What is known of a sequence before it is read.
#[derive(Clone, Copy)]
pub struct SequenceContext<'a> {
    /// If there are none, each cell of a log's column is an unknown piece.
    pub names: &'a Names,
    pub games: Games,
    pub log: &'a LogOptions,
    pub file: FileContext<'a>,
}

impl SequenceContext<'_> {
    /// Whether a cell is an item, or a list that starts with one.
    pub(super) fn is_item(self, cell: &str) -> bool {
        let first = cell.split(LIST_SEPARATOR).next().unwrap_or(cell);
        self.names.find(self.without_key(first)).is_some()
    }

    /// A cell without a `piece=` before it, unless that is part of a name.
    pub(super) fn without_key(self, cell: &str) -> &str {
        let is_key = |key: &str| !key.is_empty() && key.chars().all(char::is_alphabetic);
        match cell.split_once('=') {
            Some((key, value)) if is_key(key) && self.names.find(cell).is_none() => {
                inside_quotes(value).unwrap_or(value)
            }
            _ => cell,
        }
    }

    /// Whether the options choose among rows or arrange them, which needs columns.
    pub(super) fn needs_rows(self) -> bool {
        self.log.arranges() || !self.file.options.only.is_empty()
    }
}

pub struct Feed<'a> {
    pub context: SequenceContext<'a>,
    pub line: usize,
    sink: &'a mut dyn Sink,
    /// What the sink last said of its [`demand`](Sink::demand).
    demand: ControlFlow<()>,
    waiting: Vec<Item>,
    game_has_begun: bool,
    has_had_a_game: bool,
}

impl<'a> Feed<'a> {
    pub fn new(context: SequenceContext<'a>, sink: &'a mut dyn Sink) -> Feed<'a> {
        Feed {
            context,
            line: 1,
            sink,
            demand: ControlFlow::Continue(()),
            waiting: Vec::new(),
            game_has_begun: false,
            has_had_a_game: false,
        }
    }

    pub fn needs_order(&self) -> bool {
        self.sink.needs_order()
    }

    /// Whether reading should go on.
    pub fn demand(&self) -> ControlFlow<()> {
        self.demand
    }

    #[inline]
    pub fn piece(&mut self, item: Item) -> Result<()> {
        self.waiting.push(item);
        if self.waiting.len() >= RUN {
            self.flush()?;
        }
        Ok(())
    }

    /// Takes some pieces, and passes the ends of some lines, none of which ends a game.
    pub fn batch(&mut self, items: &[Item], line_ends: usize) -> Result<()> {
        self.line += line_ends;
        self.waiting.extend_from_slice(items);
        if self.waiting.len() >= RUN {
            self.flush()?;
        }
        Ok(())
    }

    pub fn pieces(&mut self, items: impl Iterator<Item = Item>) -> Result<()> {
        self.waiting.extend(items);
        self.flush()
    }

    /// Lets the sink take what it can of some raw text, after the pieces that are waiting.
    pub fn skim(&mut self, text: &[u8]) -> Result<usize> {
        self.flush()?;

        let taken = self.sink.skim(text);
        self.game_has_begun |= taken > 0;
        Ok(taken)
    }

    /// Takes something that should be the name of an item.
    pub fn symbol(&mut self, symbol: &str) -> Result<()> {
        let names = self.context.names;
        if let Some(item) = names.find(symbol) {
            return self.piece(item);
        }

        if is_digits(symbol) && names.count() > 0 && !names.iter().any(is_digits) {
            let number = text::excerpt(symbol);
            let error =
                error!("`{number}` is a number, and every game numbers its pieces differently");
            let help =
                "write the pieces' names, or check the numbers as they are with `pool 0123456`";
            return Err(error.help(help).on_line(self.line));
        }

        self.flush()?;
        self.game_has_begun = true;
        if let Err(error) = self.sink.unknown_piece(symbol) {
            let known = format!("the items are {}", text::listed(names.iter(), "and"));
            return Err(error
                .suggest(symbol, names.iter(), known)
                .on_line(self.line));
        }
        self.demand = self.sink.demand();
        Ok(())
    }

    #[inline]
    pub fn end_line(&mut self) -> Result<()> {
        if self.context.games == Games::EachLine {
            self.end_game()?;
        }
        self.line += 1;
        Ok(())
    }

    /// Ends the last game. It is an error if there was none.
    pub fn finish(mut self) -> Result<()> {
        self.end_game()?;
        if !self.has_had_a_game {
            return Err(error!("the sequence is empty"));
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }

        self.context.file.host.poll()?;
        self.game_has_begun = true;
        self.sink.take(&self.waiting).map_err(Error::outside_file)?;
        self.waiting.clear();
        self.demand = self.sink.demand();
        Ok(())
    }

    pub fn end_game(&mut self) -> Result<()> {
        self.flush()?;
        if !std::mem::take(&mut self.game_has_begun) {
            return Ok(());
        }

        self.has_had_a_game = true;
        self.sink.end_game(self.line).map_err(Error::outside_file)
    }
}
