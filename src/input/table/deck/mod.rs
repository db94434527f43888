//! Deck lists: cards with their copies, some of them set aside in a sideboard or the like.

mod boards;
pub mod files;
pub mod listing;

use std::ops::Range;

use itertools::Itertools;

use super::{Grid, GridRow, TablePurpose, TableReading, TableRequest, sections};
use crate::base::error::{Result, error};
use crate::base::text;
use crate::input::lines::numbered;
use crate::input::records::skippable;
use boards::Board;

pub use boards::{board_in_cell, heads_boards};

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
    pub warnings: Vec<String>,
}

/// Cards that stand together.
struct DeckPart<'a> {
    board: Board,
    /// The line above it, such as `Creatures`, or nothing.
    heading: &'a str,
    cards: Range<usize>,
}

impl<'a> Deck<'a> {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn board(&self) -> Board {
        self.board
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
        self.parts.last().is_some_and(is_board)
            && self
                .parts
                .iter()
                .any(|part| !part.heading.is_empty() && !is_board(part))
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
        let origin = request.file.origin;
        if self.is_empty() {
            return Err(origin.blame_whole(error!("there are no cards in it")));
        }
        let taken = match request.options.section {
            _ if request.options.takes_all_sections() => (0..self.parts.len()).collect(),
            Some(wanted) => self.section(wanted).map_err(|it| origin.blame_whole(it))?,
            None => self.main_deck(request)?,
        };

        let mut grid = Grid::default();
        for card in taken.into_iter().flat_map(|part| self.cards_of(part)) {
            grid.push(card.line, card.cells());
        }
        Ok(TableReading {
            warnings: self.warnings,
            has_sections: true,
            ..TableReading::adding_up(grid, description, request)?
        })
    }

    fn cards_of(&self, part: usize) -> impl Iterator<Item = GridRow<'_>> {
        self.parts[part]
            .cards
            .clone()
            .map(|card| self.cards.row(card))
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
        let part = numbered(wanted, names.len());
        Ok(vec![part.ok_or_else(|| sections::unknown(wanted, &names))?])
    }

    /// The parts that are not set aside, with a warning for each board that is.
    fn main_deck(&mut self, request: TableRequest) -> Result<Vec<usize>> {
        let main = self.parts_where(|part| !part.board.is_aside());
        if main.is_empty() {
            return Ok(self.parts_where(|part| part.board == self.parts[0].board));
        }

        let mut left_out = Vec::new();
        for part in self.parts.iter().filter(|part| part.board.is_aside()) {
            if !left_out.contains(&part.board) {
                left_out.push(part.board);
                let name = part.board.name();
                let remark = format!(
                    "the {} section is left out; `--section {name}` reads it alone",
                    name.to_lowercase()
                );
                self.warnings
                    .push(request.file.origin.remark(self.line_of(part), remark));
            }
        }

        if request.purpose == TablePurpose::Pool && !left_out.contains(&Board::Side) {
            self.refuse_unnamed_sideboard(&main, request)?;
        }
        Ok(main)
    }

    /// Several programs mark a sideboard by nothing but a blank line.
    fn refuse_unnamed_sideboard(&self, main: &[usize], request: TableRequest) -> Result<()> {
        let [first, .., last] = *main else {
            return Ok(());
        };
        let copies = self
            .cards_of(last)
            .map(|card| card.cell(1).parse().unwrap_or(u64::MAX));
        let is_small = copies.fold(0, u64::saturating_add) <= SIDEBOARD_CARDS;
        let is_double_spaced = main.len() > 2 && main.len() == self.cards.height();
        let follows_main = !self.parts[last - 1].board.is_aside();
        if !is_small || is_double_spaced || !follows_main || !self.parts[last].heading.is_empty() {
            return Ok(());
        }

        let error = error!("the last part may be a sideboard");
        let error = match main.len() {
            2 => error
                .adding(format!("--section {}", first + 1))
                .in_order_to("leave it out"),
            _ => skippable(error, self.cards_of(last).map(|card| card.line)),
        };
        let whole = if main.len() == self.parts.len() {
            "all"
        } else {
            Board::Main.name()
        };
        let error = error
            .adding(format!("--section {whole}"))
            .in_order_to("count it in")
            .literally();
        Err(request
            .file
            .origin
            .blame(self.line_of(&self.parts[last]), error))
    }

    fn line_of(&self, part: &DeckPart) -> usize {
        self.cards.row(part.cards.start).line
    }

    /// The line of the first card, if the copies go 1, 2, 3 and so on.
    pub fn running_index_line(&self) -> Option<usize> {
        let mut numbered = self.cards.rows().zip(1usize..);
        let counts_rows = numbered.all(|(card, number)| card.cell(1).parse() == Ok(number));
        (counts_rows && self.cards.height() > 2).then(|| self.cards.row(0).line)
    }
}
