//! Deck lists: cards with their copies, some of them set aside in a sideboard or the like.

mod boards;
pub mod files;
pub mod listing;

use std::ops::Range;

use itertools::Itertools;

use super::columns::ChosenColumns;
use super::{Grid, Header, Row, TableReading, TableRequest};
use crate::base::error::{Error, Result, error};
use crate::base::text;
use crate::input::choices;
use crate::input::records::skippable;
use boards::{Board, board_in_cell};

pub use boards::heads_boards;

/// The most cards that a sideboard has.
const SIDEBOARD_CARDS: u64 = 15;

#[derive(Default)]
pub struct Deck<'a> {
    /// Each card's name, copies and group.
    cards: Grid,
    parts: Vec<DeckPart<'a>>,
    /// The board and the heading of the cards to come.
    board: Board,
    heading: &'a str,
    /// Whether the next card starts a part.
    is_between_parts: bool,
    pub warnings: Vec<Error>,
}

/// Cards that stand together.
struct DeckPart<'a> {
    board: Board,
    /// The line above it, such as `Creatures`, or nothing.
    heading: &'a str,
    cards: Range<usize>,
}

impl<'a> Deck<'a> {
    /// The rows of a table, if a column says which of them are in the sideboard.
    pub fn in_table(grid: &Grid, header: &Header, chosen: ChosenColumns) -> Option<Deck<'a>> {
        let board = |column, row: Row| board_in_cell(header.heading(column), row.cell(column));
        let has_aside = |column| grid.rows().any(|row| board(column, row).is_aside());
        let mut headed = header.headings().positions(heads_boards);
        let copies = chosen.numbers?;
        let boards = headed.find(|&column| column != chosen.names && has_aside(column))?;

        let mut deck = Deck::default();
        for row in grid.rows() {
            let card = chosen.cells(row, row.cell(copies));
            deck.add(board(boards, row), row.line, card);
        }
        Some(deck)
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Puts the cards to come in this board.
    pub fn enter(&mut self, board: Board) {
        if board != self.board {
            self.board = board;
            self.start_part("");
        }
    }

    pub fn start_part(&mut self, heading: &'a str) {
        self.heading = heading;
        self.is_between_parts = true;
    }

    /// Takes a blank line, which ends a part that has some cards.
    pub fn end_part(&mut self) {
        if self.is_between_parts {
            return;
        }
        if self.board.comes_first() {
            self.board = Board::Main;
        }
        self.start_part("");
    }

    /// Whether the cards so far are under headings that are all of one rank, as Archidekt writes
    /// them. Then any heading ends a board.
    pub fn has_flat_headings(&self) -> bool {
        let is_board = |part: &DeckPart| Board::named(part.heading).is_some();
        let is_other = |part: &DeckPart| !part.heading.is_empty() && !is_board(part);
        self.parts.last().is_some_and(is_board) && self.parts.iter().any(is_other)
    }

    pub fn is_between_parts(&self) -> bool {
        self.is_between_parts || self.is_empty()
    }

    /// Adds a card's name, its copies and perhaps its group. It may be in a board of its own.
    pub fn add<'c>(&mut self, board: Board, line: usize, card: impl IntoIterator<Item = &'c str>) {
        let start = self.cards.height();
        self.cards.push(line, card);

        let end = self.cards.height();
        match self.parts.last_mut() {
            _ if start == end => return,
            Some(part) if !self.is_between_parts && part.board == board => part.cards.end = end,
            _ => self.parts.push(DeckPart {
                board,
                heading: self.heading,
                cards: start..end,
            }),
        }
        self.is_between_parts = false;
    }

    /// The section that is asked for, or else the main deck.
    pub fn reading(mut self, description: String, request: TableRequest) -> Result<TableReading> {
        if self.is_empty() {
            return Err(error!("there are no cards in it"));
        }
        let taken = match request.options.section {
            _ if request.options.takes_all_sections() => (0..self.parts.len()).collect(),
            Some(wanted) => self.section(wanted)?,
            None => self.main_deck(request)?,
        };

        let cards = taken.into_iter().flat_map(|part| self.cards_of(part));
        let mut reading = TableReading::adding_up(cards.collect(), description, request)?;
        reading.warnings = self.warnings;
        reading.has_sections = true;
        Ok(reading)
    }

    fn cards_of(&self, part: usize) -> impl Iterator<Item = Row<'_>> {
        let cards = self.parts[part].cards.clone();
        cards.map(|card| self.cards.row(card))
    }

    fn parts_where(&self, is_wanted: impl Fn(&DeckPart) -> bool) -> Vec<usize> {
        self.parts.iter().positions(is_wanted).collect()
    }

    /// The parts that are in a board, or under a heading, or the one with a number.
    fn section(&self, wanted: &str) -> Result<Vec<usize>> {
        let board = Board::named(wanted);
        let named = self.parts_where(|part| {
            Some(part.board) == board || text::folded(part.heading) == text::folded(wanted)
        });
        if !named.is_empty() {
            return Ok(named);
        }

        let name = |part: &DeckPart<'a>| match part.heading {
            "" if part.board.is_aside() => part.board.name(),
            heading => heading,
        };
        let names: Vec<&str> = self.parts.iter().map(name).collect();
        Ok(vec![choices::among("section", &names).find(wanted)?])
    }

    /// The parts that are not set aside, with a warning for each board that is.
    fn main_deck(&mut self, request: TableRequest) -> Result<Vec<usize>> {
        let main = self.parts_where(|part| !part.board.is_aside());
        if main.is_empty() {
            return Ok(self.parts_where(|part| part.board == self.parts[0].board));
        }

        let asides = self.parts.iter().filter(|part| part.board.is_aside());
        for part in asides.unique_by(|part| part.board.name()) {
            let (name, words) = (part.board.name(), part.board.name().to_lowercase());
            let warning =
                error!("the {words} section is left out; `--section {name}` reads it alone");
            self.warnings.push(warning.on_line(self.line_of(part)));
        }
        if request.is_pool() && self.parts.iter().all(|part| part.board != Board::Side) {
            self.refuse_unnamed_sideboard(&main)?;
        }
        Ok(main)
    }

    /// Several programs mark a sideboard by nothing but a blank line.
    fn refuse_unnamed_sideboard(&self, main: &[usize]) -> Result<()> {
        let [first, .., last] = *main else {
            return Ok(());
        };
        let copies = self.cards_of(last).map(|card| card.cell(1).parse());
        let copies = copies.map(|copies| copies.unwrap_or(u64::MAX));
        let is_small = copies.fold(0, u64::saturating_add) <= SIDEBOARD_CARDS;
        let is_double_spaced = main.len() > 2 && main.len() == self.cards.height();
        let follows_main = !self.parts[last - 1].board.is_aside();
        if !is_small || is_double_spaced || !follows_main || !self.parts[last].heading.is_empty() {
            return Ok(());
        }

        let error = error!("the last part may be a sideboard");
        let error = match main.len() {
            2 => error.offer(format!("--section {}", first + 1), "leave it out"),
            _ => skippable(error, self.cards_of(last).map(|card| card.line)),
        };
        let has_asides = main.len() < self.parts.len();
        let whole = if has_asides { "Deck" } else { "all" };
        let error = error.offer(format!("--section {whole}"), "count it in");
        Err(error.literally().on_line(self.line_of(&self.parts[last])))
    }

    fn line_of(&self, part: &DeckPart) -> usize {
        self.cards.row(part.cards.start).line
    }
}
