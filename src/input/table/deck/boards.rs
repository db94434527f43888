//! The places that a deck list keeps its cards in, and the words for them.

use crate::input::lines::is_among;
use crate::input::records::headings::is_headed;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Board {
    /// The cards that are shuffled and drawn.
    #[default]
    Main,
    Side,
    Commander,
    Companion,
    Extra,
    Maybe,
    Tokens,
}

impl Board {
    /// The board that a heading names, in any case.
    pub fn named(heading: &str) -> Option<Board> {
        const WORDS: [(Board, &str); 7] = [
            (Board::Main, "deck main mainboard maindeck decklist"),
            (Board::Side, "sideboard side sidedeck sb"),
            (Board::Commander, "commander commanders cmdr leader"),
            (Board::Companion, "companion companions"),
            (Board::Extra, "extra extradeck"),
            (Board::Maybe, "maybeboard maybe considering"),
            (Board::Tokens, "tokens"),
        ];
        let word = heading.to_lowercase().replace([' ', '-'], "");
        let found = WORDS.iter().find(|(_, words)| is_among(words, &word));
        found.map(|&(board, _)| board)
    }

    pub fn name(self) -> &'static str {
        match self {
            Board::Main => "Deck",
            Board::Side => "Sideboard",
            Board::Commander => "Commander",
            Board::Companion => "Companion",
            Board::Extra => "Extra",
            Board::Maybe => "Maybeboard",
            Board::Tokens => "Tokens",
        }
    }

    pub fn is_aside(self) -> bool {
        self != Board::Main
    }

    /// Whether it holds a card or two that lists put first, often with no heading for what follows.
    pub fn comes_first(self) -> bool {
        matches!(self, Board::Commander | Board::Companion)
    }
}

/// Whether a heading is one of those by which a list sorts its cards.
pub fn is_card_type(heading: &str) -> bool {
    const TYPES: &str = "creature land spell instant sorcery sorceries artifact enchantment \
        planeswalker battle other otherspell instantsandsorceries instantsandsorc. pokémon \
        pokemon trainer energy monster trap";
    is_headed(TYPES, &heading.replace(' ', ""))
}

/// Whether a table's column may say which board each card is in.
pub fn heads_boards(heading: &str) -> bool {
    const HEADINGS: &str = "board section zone category categories sideboard sideboarded";
    is_headed(HEADINGS, heading)
}

/// The board that a cell of such a column names: `sideboard`, or `Yes` under `Sideboarded`.
pub fn board_in_cell(heading: &str, cell: &str) -> Board {
    let is_yes = is_among("yes true 1", &cell.to_lowercase());
    let is_plain =
        cell.to_lowercase().ends_with("board") || !is_headed("category categories", heading);
    if is_yes && is_headed("sideboard sideboarded", heading) {
        Board::Side
    } else {
        Board::named(cell).filter(|_| is_plain).unwrap_or_default()
    }
}
