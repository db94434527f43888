//! One line of a deck list.

use super::boards::{Board, is_card_type};
use crate::input::cells::{is_digits, unquoted, without_list_mark};
use crate::input::table::amount::{TIMES, is_number, without_times};

#[derive(Clone, Copy)]
pub enum DeckLine<'a> {
    Blank,
    /// A comment, or a line about the deck as a whole.
    Remark,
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
        let is_about_deck = ["About", "metadata", "Total Cards"].contains(&heading);
        if is_known_heading(heading) {
            DeckLine::Heading(heading)
        } else if is_about_deck || line.starts_with(['#', '`']) {
            DeckLine::Remark
        } else if line.ends_with(':') {
            DeckLine::Heading(heading)
        } else {
            DeckLine::Bare(line)
        }
    }
}

pub fn is_known_heading(heading: &str) -> bool {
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
        let prefixed = line
            .split_once(':')
            .filter(|(label, _)| label.len() <= "CMDR".len());
        let board = prefixed.and_then(|(label, _)| Board::named(label));
        let line = match prefixed {
            Some((_, rest)) if board.is_some() => rest.trim_start(),
            _ => without_list_mark(line),
        };

        let with_times = match counts {
            CountPlace::First => times_first(line),
            CountPlace::Either => times_first(line).or_else(|| times_last(line)),
        };
        let plain = || {
            line.split_once(char::is_whitespace)
                .filter(|(first, _)| is_number(first))
        };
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

    /// The name before a set's code in brackets, and what follows the code.
    fn split_at_set(self) -> Option<(&'a str, &'a str)> {
        self.text.rmatch_indices(" (").find_map(|(place, _)| {
            let (code, rest) = self.text[place + 2..].split_once(')')?;
            let has_one_case = code == code.to_uppercase() || code == code.to_lowercase();
            let is_code = (2..=6).contains(&code.len())
                && has_one_case
                && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            is_code.then(|| (self.text[..place].trim_end(), rest))
        })
    }

    /// The name before a printing as Pokémon's lists write it: `Pikachu SVI 94`.
    pub fn name_before_bare_set(self) -> Option<&'a str> {
        let (rest, number) = self.text.trim_end_matches(" PH").rsplit_once(' ')?;
        let (name, code) = rest.rsplit_once(' ')?;
        let is_code = (2..=7).contains(&code.len())
            && code.starts_with(|c: char| c.is_ascii_uppercase())
            && code == code.to_uppercase();
        (is_code && number.ends_with(|c: char| c.is_ascii_digit())).then_some(name)
    }

    /// The card's own name in a deck builder's export, and any board that a tag after it names.
    pub fn exported_name(self) -> (&'a str, Option<Board>) {
        let (name, tags) = self.split_at_set().unwrap_or_else(|| {
            let starts = [" [", " *F*", " *E*", " *CMDR*", " #", " <", "|"];
            let first_tag = starts.iter().filter_map(|it| self.text.find(it)).min();
            self.text.split_at(first_tag.unwrap_or(self.text.len()))
        });
        let after_set = name.strip_prefix('[').and_then(|it| it.split_once("] "));
        let name = after_set.map_or(name, |(_, name)| name);

        let mut words = tags.split(['[', ']', '{', ',', '*']).skip(1);
        let board = words.find_map(|tag| Board::named(tag).filter(|board| *board != Board::Tokens));
        (name, board)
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
