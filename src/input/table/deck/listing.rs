//! A count and a name on each line: a deck as Arena, MTGO, Moxfield or a player writes it, and
//! the output of `uniq -c`.

use itertools::Itertools;

use super::Deck;
use super::boards::{Board, is_card_type};
use crate::base::error::{Result, error};
use crate::base::text;
use crate::input::Passage;
use crate::input::lines::{is_digits, unquoted, without_list_mark};
use crate::input::records::skippable;
use crate::input::table::amount::{TIMES, is_number, without_times};
use crate::input::table::columns::{as_amounts, counts_rows, running_index};
use crate::input::table::reading::{no_number, passed_over};
use crate::input::table::{TableReading, TableRequest};

const XMAGE_LABELS: [&str; 3] = ["NAME:", "AUTHOR:", "LAYOUT "];

/// What the start of a list shows of how it is written.
#[derive(Default)]
pub struct DeckStyle {
    /// The lines that are cards, or headings that only a deck has.
    pub lines: usize,
    /// Whether it has headings such as `Sideboard`.
    pub has_boards: bool,
    /// Whether it names boards or printings, and so comes from a deck builder.
    is_export: bool,
    /// Whether most cards name a printing or have tags, so that a bare line is no card.
    has_printings: bool,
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
        let has_prefix = |card: &CardLine| card.board.is_some() || card.text.ends_with("*CMDR*");
        let about_deck = lines.iter().filter(|line| matches!(line, DeckLine::About));
        let with_printing = cards.iter().filter(|it| it.has_printing() || it.has_tags());
        let with_printing = with_printing.count();
        let has_printings = with_printing > 0 && 2 * with_printing >= cards.len();
        let with_bare_set = cards.iter().filter_map(|card| card.name_before_bare_set());
        let mut style = DeckStyle {
            lines: cards.len()
                + headings.len().min(cards.len().saturating_sub(1))
                + about_deck.count().min(cards.len()),
            has_printings,
            has_boards,
            is_export: has_boards || has_printings || cards.iter().any(has_prefix),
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
        request.poll()?;
        match parsed {
            DeckLine::Blank => reader.deck.end_part(),
            DeckLine::Remark | DeckLine::About => {}
            DeckLine::Heading(heading) => reader.heading(heading),
            DeckLine::Card(card) if totals_next(card, lines.clone()) => reader.heading(card.text),
            DeckLine::Card(card) => reader.card(line, card),
            DeckLine::Bare(text) => {
                let is_above_card = matches!(lines.clone().next(), Some((_, DeckLine::Card(_))));
                reader.bare(line, text, is_above_card)?;
            }
        }
    }

    let deck = reader.deck;
    let is_settled = request.options.format.is_some() || request.options.ignores_numbers();
    let is_doubtful = deck.cards.height() > 2 && !reader.style.is_marked() && !is_settled;
    if is_doubtful && deck.cards.row(0).cell(1) == "1" && counts_rows(deck.cards.column(1)) {
        let error = as_amounts(running_index(request), "--format deck", request);
        return Err(error.on_line(deck.cards.row(0).line));
    }
    let description = if reader.style.is_export || request.is_pool() {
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
            None if self.deck.board.comes_first() || self.deck.has_flat_headings() => {
                self.deck.enter(Board::Main)
            }
            None => {}
        }
        self.deck.start_part(heading);
    }

    fn card(&mut self, line: usize, card: CardLine) {
        let (name, tags) = match card.name_before_bare_set() {
            Some(name) if self.style.has_bare_sets => (name, ""),
            _ if self.style.is_export => card.name_and_tags(),
            _ => (without_number(card.text), ""),
        };

        let board = card.board.or(tagged_board(tags)).unwrap_or(self.deck.board);
        let mut groups = categories(tags).filter_map(|category| category.split('{').next());
        let card = [name, card.copies, &groups.join(",")];
        self.deck.add(board, line, card);
    }

    /// Takes a line with no count: one copy, a title, or a mistake.
    fn bare(&mut self, line: usize, text: &'a str, is_above_card: bool) -> Result<()> {
        let request = self.request;
        let warning = |role| passed_over(role, line, text);
        let may_omit_ones = self.style.has_times && !self.style.writes_ones && request.is_pool();
        let starts_part = self.deck.is_between_parts();
        // Forge starts with fields such as `Name=Foxes`, and Arena with `Name Foxes`.
        let is_field = text.starts_with("Name ") || text.contains('=');

        if is_field && self.style.is_export && starts_part {
            return Ok(());
        }
        if may_omit_ones && starts_part && !request.file.options.take.contains(line) {
            let error = error!("`{}` may be a heading or one copy", text::excerpt(text));
            let error = skippable(error, [line]).offer(format!("--take {line}"), "count it");
            return Err(error.literally().on_line(line));
        } else if may_omit_ones {
            self.deck.warnings.push(warning("one copy"));
            self.deck.add(self.deck.board, line, [text, "1"]);
        } else if starts_part && self.style.has_printings && is_above_card {
            self.heading(text);
        } else if self.deck.is_empty() && !is_above_card {
            self.deck.warnings.push(warning("a title"));
        } else {
            return Err(skippable(no_number(text), [line]).literally().on_line(line));
        }
        Ok(())
    }
}

/// The categories in the square brackets that Archidekt writes after a card, each with its flags.
fn categories(tags: &str) -> impl Iterator<Item = &str> {
    let inside = tags.split_once('[').and_then(|it| it.1.split_once(']'));
    let listed = inside.into_iter().flat_map(|(inside, _)| inside.split(','));
    listed.filter(|category| !is_digits(category))
}

/// The board that a card's tags put it in. Only its first category decides.
fn tagged_board(tags: &str) -> Option<Board> {
    if tags.contains("*CMDR*") {
        return Some(Board::Commander);
    }
    let first = categories(tags).next()?;
    let (name, flags) = first.split_once('{').unwrap_or((first, ""));
    let named = Board::named(name).filter(|&board| board != Board::Tokens);
    named.or(flags.contains("noDeck").then_some(Board::Maybe))
}

/// A name without a collector's number in brackets: `Meadow (301)`.
fn without_number(name: &str) -> &str {
    let numbered = name.strip_suffix(')').and_then(|it| it.rsplit_once(" ("));
    let numbered = numbered.filter(|(_, number)| number.len() == 3 && is_digits(number));
    numbered.map_or(name, |(name, _)| name)
}

#[derive(Clone, Copy)]
pub enum DeckLine<'a> {
    Blank,
    Remark,
    /// A line about the deck as a whole, such as `Total Cards: 60`.
    About,
    /// `Sideboard`, `// Creatures (12)` or `Lands:`, without its marks and its count.
    Heading(&'a str),
    Card(CardLine<'a>),
    /// Text with no count.
    Bare(&'a str),
}

#[derive(Clone, Copy)]
pub struct CardLine<'a> {
    pub copies: &'a str,
    /// The name, with whatever a deck builder wrote round it.
    pub text: &'a str,
    /// Whether the count was written as `4x` or `x4`.
    pub has_times: bool,
    /// The board that a prefix such as `SB:` names.
    pub board: Option<Board>,
}

/// Where the lines of a list have their counts.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum CountPlace {
    /// At the start, so that the end of `5 Land x2` is part of its name.
    First,
    /// At either end, so that the start of `7 Wonders x2` is part of its name.
    #[default]
    Either,
}

impl<'a> DeckLine<'a> {
    pub fn card(&self) -> Option<CardLine<'a>> {
        match *self {
            DeckLine::Card(card) => Some(card),
            _ => None,
        }
    }

    pub fn heading(&self) -> Option<&'a str> {
        match *self {
            DeckLine::Heading(heading) => Some(heading),
            _ => None,
        }
    }

    pub fn parse(line: &'a str, counts: CountPlace) -> DeckLine<'a> {
        // A spreadsheet pads a line with empty cells, and quotes one that has a comma.
        let line = unquoted(line.trim_end().trim_end_matches([',', ';']));
        if line.is_empty() {
            return DeckLine::Blank;
        }
        if let Some(comment) = line.strip_prefix("//") {
            return DeckLine::Heading(heading_in(comment));
        }
        if let Some(card) = CardLine::parse(line, counts) {
            return DeckLine::Card(card);
        }

        let heading = heading_in(line);
        let is_from_xmage = XMAGE_LABELS.iter().any(|label| line.starts_with(label));
        if is_known_heading(heading) {
            DeckLine::Heading(heading)
        } else if is_from_xmage || ["About", "metadata", "Total Cards"].contains(&heading) {
            DeckLine::About
        } else if line.starts_with(['#', '`']) {
            DeckLine::Remark
        } else if line.ends_with(':') {
            DeckLine::Heading(heading)
        } else {
            DeckLine::Bare(line)
        }
    }
}

fn is_known_heading(heading: &str) -> bool {
    Board::named(heading).is_some() || is_card_type(heading)
}

/// A line without the marks and the count that go round a heading.
fn heading_in(line: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || c.is_ascii_digit() || "#!/*=-~_:()[]".contains(c);
    let heading = line.trim_matches(is_mark);
    match heading.rsplit_once(['(', ':']) {
        Some((name, count)) if count.trim_start_matches(is_mark) == "cards" => name.trim_end(),
        _ => heading,
    }
}

impl<'a> CardLine<'a> {
    fn parse(line: &'a str, counts: CountPlace) -> Option<CardLine<'a>> {
        if line.starts_with('#') {
            return None;
        }
        let prefixed = line.split_once(':').filter(|it| it.0.len() <= "CMDR".len());
        let board = prefixed.and_then(|(label, _)| Board::named(label));
        let line = match prefixed {
            Some((_, rest)) if board.is_some() => rest.trim_start(),
            _ => without_list_mark(line),
        };

        let with_times = match counts {
            CountPlace::First => times_first(line),
            CountPlace::Either => times_first(line).or_else(|| times_last(line)),
        };
        let words = line.split_once(char::is_whitespace);
        let plain = || words.filter(|(first, _)| is_number(first));
        let (copies, text) = with_times.or_else(plain)?;
        Some(CardLine {
            copies,
            text: unquoted(text),
            has_times: with_times.is_some(),
            board,
        })
    }

    /// Whether it names a printing as Arena and Moxfield do: `Island (XYZ) 271`.
    pub fn has_printing(self) -> bool {
        let after_set = self.split_at_set().map(|(_, rest)| rest.trim_start());
        let number = after_set.and_then(|rest| rest.split(' ').next());
        let before_digits = number.and_then(|number| number.split_once(char::is_numeric));
        before_digits.is_some_and(|(prefix, _)| !prefix.contains(char::is_lowercase))
    }

    /// Whether it has categories in square brackets, as Archidekt writes, or starts with its
    /// printing in them, as XMage does.
    fn has_tags(self) -> bool {
        let printing = self
            .text
            .strip_prefix('[')
            .and_then(|it| it.split_once(']'));
        let is_from_xmage = printing.is_some_and(|(inside, _)| inside.contains(':'));
        is_from_xmage || (self.has_times && self.text.contains(" [") && self.text.contains(']'))
    }

    /// The name before a set's code in brackets, and what follows the code.
    fn split_at_set(self) -> Option<(&'a str, &'a str)> {
        self.text.rmatch_indices(" (").find_map(|(place, _)| {
            let (code, rest) = self.text[place + 2..].split_once(')')?;
            let has_one_case = code == code.to_uppercase() || code == code.to_lowercase();
            let is_code = matches!(code.len(), 0 | 2..=6)
                && has_one_case
                && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            is_code.then(|| (self.text[..place].trim_end(), rest))
        })
    }

    /// The name before a printing as Pokémon's lists write it: `Pikachu SVI 94`.
    pub fn name_before_bare_set(self) -> Option<&'a str> {
        let (rest, number) = self.text.trim_end_matches(" PH").rsplit_once(' ')?;
        if rest.ends_with(" Energy") && is_digits(number) {
            return Some(rest);
        }
        let (name, code) = rest.rsplit_once(' ')?;
        let is_code = (2..=7).contains(&code.len())
            && code.starts_with(|c: char| c.is_ascii_uppercase())
            && code == code.to_uppercase();
        // A basic energy has its type's letter for a number.
        let is_number = number.ends_with(|c: char| c.is_ascii_digit())
            || (number.len() == 1 && name.ends_with(" Energy"));
        (is_code && is_number).then_some(name)
    }

    /// The card's own name in a deck builder's export, and what follows it.
    fn name_and_tags(self) -> (&'a str, &'a str) {
        let (name, tags) = self.split_at_set().unwrap_or_else(|| {
            let starts = [" [", " *F*", " *E*", " *CMDR*", " #", " <", "|"];
            let first_tag = starts.iter().filter_map(|it| self.text.find(it)).min();
            self.text.split_at(first_tag.unwrap_or(self.text.len()))
        });
        let after_set = name.strip_prefix('[').and_then(|it| it.split_once("] "));
        let name = after_set.map_or(name, |(_, name)| name);

        // Forge marks a foil as `Fox+|ABC`.
        let unmarked = name.strip_suffix('+').filter(|_| tags.starts_with('|'));
        (unmarked.unwrap_or(name), tags)
    }
}

/// The count and the rest of `4x Fox` or `4 x Fox`.
fn times_first(line: &str) -> Option<(&str, &str)> {
    let (first, rest) = line.split_once(char::is_whitespace)?;
    match rest.strip_prefix(TIMES) {
        Some(name) if name.starts_with(' ') && is_digits(first) => Some((first, name)),
        _ if is_number(rest.trim()) => None,
        _ => Some((without_times(first)?, rest)),
    }
}

/// The count and the rest of `Fox x4`, `Fox (x4)` or `Fox x 4`, unless a count comes first.
fn times_last(line: &str) -> Option<(&str, &str)> {
    let (rest, last) = line.rsplit_once(char::is_whitespace)?;
    let starts_with_count = rest.split(' ').next().is_some_and(is_digits);
    match rest.strip_suffix(TIMES) {
        Some(name) if name.ends_with(' ') && is_digits(last) && !starts_with_count => {
            Some((last, name))
        }
        _ if is_number(rest.trim()) || rest.ends_with(',') => None,
        _ => {
            let copies = without_times(last.trim_matches(['(', ')']))?;
            Some((copies, rest.trim_end_matches([' ', ':', '-'])))
        }
    }
}
