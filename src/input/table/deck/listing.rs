//! A count and a name on each line: a deck as Arena, MTGO, Moxfield or a player writes it, and
//! the output of `uniq -c`.

use itertools::Itertools;

use super::boards::Board;
use super::line::{CardLine, CountPlace, DeckLine, is_known_heading};
use super::{Deck, running_index_warning};
use crate::base::error::Result;
use crate::input::Passage;
use crate::input::table::amount::is_number;
use crate::input::table::reading::{TableReading, no_number, taken_as};
use crate::input::table::{TablePurpose, TableRequest};

/// What the start of a list shows of how it is written.
#[derive(Default)]
pub struct DeckStyle {
    /// The lines that are cards, or headings that only a deck has.
    pub lines: usize,
    /// Whether it has headings such as `Sideboard`.
    pub has_boards: bool,
    /// Whether it names boards or printings, and so comes from a deck builder.
    is_export: bool,
    has_bare_sets: bool,
    /// Whether some count is written as `4x` or `x4`.
    pub has_times: bool,
    /// Whether its counts are padded on the left, as those of `uniq -c` are.
    is_padded: bool,
    /// Whether a count of 1 is ever written.
    writes_ones: bool,
    counts: CountPlace,
}

impl DeckStyle {
    pub fn of(sample: Passage) -> DeckStyle {
        let written = sample.text.lines().filter(|line| !line.trim().is_empty());
        let is_padded = written.clone().all(|line| line.starts_with("  "));
        let counts = count_place(sample);
        let lines: Vec<DeckLine> = written.map(|line| DeckLine::parse(line, counts)).collect();

        // Of two bare numbers, the first is the name unless it is padded.
        let as_card = |line: &DeckLine<'_>| match *line {
            DeckLine::Card(card) => is_padded || card.has_times || !is_number(card.text),
            _ => false,
        };
        let cards = lines.iter().filter(|line| as_card(line));
        let cards = cards.filter_map(DeckLine::card).collect_vec();
        let above_cards = lines.windows(2).filter(|pair| as_card(&pair[1]));
        let headings = above_cards.filter_map(|pair| pair[0].heading());
        let headings = headings.filter(|it| is_known_heading(it)).collect_vec();

        let has_boards = headings.iter().any(|it| Board::named(it).is_some());
        let has_prefixes = cards.iter().any(|card| card.board.is_some());
        let with_printing = cards.iter().filter(|card| card.has_printing()).count();
        let has_printings = with_printing > 0 && 2 * with_printing >= cards.len();
        let with_bare_set = cards.iter().filter_map(|card| card.name_before_bare_set());
        let mut style = DeckStyle {
            lines: cards.len() + headings.len().min(cards.len().saturating_sub(1)),
            has_boards,
            is_export: has_boards || has_prefixes || has_printings,
            has_bare_sets: 2 * with_bare_set.count() > cards.len() && !is_padded,
            has_times: cards.iter().any(|card| card.has_times),
            is_padded,
            writes_ones: cards.iter().any(|card| card.copies == "1"),
            counts,
        };

        // An export's other lines are its own too, though they may end in numbers as its cards do.
        let content = sample.content().count();
        if (style.is_export || style.has_bare_sets) && 2 * style.lines >= content {
            style.lines = content;
        }
        style
    }

    /// Whether it has more to show for being a deck than a number at the start of each line.
    pub fn is_marked(&self) -> bool {
        self.is_export || self.has_bare_sets || self.has_times || self.is_padded
    }
}

/// Counts come first if every card has a number there.
fn count_place(sample: Passage) -> CountPlace {
    let is_card = |line, counts| DeckLine::parse(line, counts).card().is_some();
    let lines = sample.text.lines();
    let mut cards = lines.filter(|&line| is_card(line, CountPlace::Either));
    if cards.all(|line| is_card(line, CountPlace::First)) {
        CountPlace::First
    } else {
        CountPlace::Either
    }
}

pub fn read(passage: Passage, request: TableRequest) -> Result<TableReading> {
    let mut reader = DeckReader {
        style: DeckStyle::of(passage.sample()),
        deck: Deck::default(),
        request,
    };

    let counts = reader.style.counts;
    let parse = |(line, text)| (line, DeckLine::parse(text, counts));
    let mut lines = passage.lines().map(parse);
    while let Some((line, parsed)) = lines.next() {
        request.watch.poll()?;
        match parsed {
            DeckLine::Blank => reader.deck.end_part(),
            DeckLine::Remark => {}
            DeckLine::Heading(heading) => reader.heading(heading),
            DeckLine::Card(card) if totals_next(card, lines.clone()) => reader.heading(card.text),
            DeckLine::Card(card) => reader.card(line, card),
            DeckLine::Bare(text) => reader.bare(line, text)?,
        }
    }

    let mut deck = reader.deck;
    if !reader.style.is_marked()
        && request.options.format.is_none()
        && let Some(line) = deck.running_index_line()
    {
        deck.warnings.push(running_index_warning(line, request));
    }
    let description = if reader.style.is_export || request.purpose == TablePurpose::Pool {
        "a deck list, with a count for each name"
    } else {
        "a number and then a name on each line"
    };
    deck.reading(description.to_owned(), request)
}

/// Whether a line such as `24 Lands` heads the cards below it, whose copies add up to its count.
fn totals_next<'a>(card: CardLine, below: impl Iterator<Item = (usize, DeckLine<'a>)>) -> bool {
    if card.text.len() > 24 || !is_known_heading(card.text) {
        return false;
    }
    let copies = below.map_while(|(_, line)| match line {
        DeckLine::Card(card) if !is_known_heading(card.text) => card.copies.parse::<u32>().ok(),
        _ => None,
    });
    let copies: Vec<u64> = copies.map(u64::from).collect();
    copies.len() > 1 && card.copies.parse() == Ok(copies.iter().sum::<u64>())
}

struct DeckReader<'a> {
    style: DeckStyle,
    deck: Deck<'a>,
    request: TableRequest<'a>,
}

impl<'a> DeckReader<'a> {
    fn heading(&mut self, heading: &'a str) {
        match Board::named(heading) {
            Some(board) => self.deck.enter(board),
            None if self.deck.board().comes_first() => self.deck.enter(Board::Main),
            None => {}
        }
        self.deck.start_part(heading);
    }

    fn card(&mut self, line: usize, card: CardLine) {
        let (name, tagged_board) = match card.name_before_bare_set() {
            Some(name) if self.style.has_bare_sets => (name, None),
            _ if self.style.is_export => card.exported_name(),
            _ => (card.text, None),
        };

        let board = card.board.or(tagged_board).unwrap_or(self.deck.board());
        self.deck.add(board, line, [name, card.copies]);
    }

    /// Takes a line with no count: one copy, a title, or a mistake.
    fn bare(&mut self, line: usize, text: &'a str) -> Result<()> {
        let origin = self.request.origin;
        let warning = |role| taken_as(role, origin, line, text);
        let names_deck = text.starts_with("Name ") || text.starts_with("Name=");
        let may_omit_ones = self.style.has_times && !self.style.writes_ones;

        if names_deck && self.style.is_export && self.deck.is_between_parts() {
            return Ok(());
        }
        if may_omit_ones && self.request.purpose == TablePurpose::Pool {
            self.deck.warnings.push(warning("one copy"));
            self.deck.add(self.deck.board(), line, [text, "1"]);
        } else if self.deck.is_between_parts() {
            self.deck.warnings.push(warning("a title"));
            self.heading(text);
        } else {
            return Err(origin.blame(line, no_number(text)));
        }
        Ok(())
    }
}
