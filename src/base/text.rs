//! Small helpers for comparing users' text and for writing about it in English.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Index;

use itertools::Itertools;
use unicode_normalization::{UnicodeNormalization, is_nfc};
use unicode_segmentation::UnicodeSegmentation;

/// The characters of a text, and the entries of a list, that a message shows.
const EXCERPT_CHARACTERS: usize = 60;
const LISTED_THINGS: usize = 16;
/// The known words that a mistyped one is compared with.
const MOST_CANDIDATES: usize = 100_000;

/// Texts end to end in one buffer, so that a million of them are not a million allocations.
#[derive(Debug, Default)]
pub struct TextList {
    buffer: String,
    ends: Vec<usize>,
}

impl TextList {
    pub fn push(&mut self, text: &str) {
        self.buffer.push_str(text);
        self.ends.push(self.buffer.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// The length of all the texts together.
    pub fn bytes(&self) -> usize {
        self.buffer.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|place| &self[place])
    }
}

impl Index<usize> for TextList {
    type Output = str;

    #[inline]
    fn index(&self, place: usize) -> &str {
        let start = if place == 0 { 0 } else { self.ends[place - 1] };
        &self.buffer[start..self.ends[place]]
    }
}

/// The text with its accents composed, so that both spellings of `é` compare equal.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// The text in capitals, for comparing without case. `ß` stays one letter, and both apostrophes are
/// alike.
pub fn folded(text: &str) -> String {
    if text.is_ascii() {
        text.to_ascii_uppercase()
    } else {
        text.nfc().map(folded_letter).collect()
    }
}

/// Going through the small letter first brings `ẞ` and `ß` together.
fn folded_letter(letter: char) -> char {
    if letter == '’' {
        return '\'';
    }
    let small = letter.to_lowercase().exactly_one().unwrap_or(letter);
    small.to_uppercase().exactly_one().unwrap_or(small)
}

/// The characters of a text as a reader sees them: an emoji or an accented letter is one.
pub fn characters(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.graphemes(true)
}

/// The text with every line end as LF.
pub fn unix_lines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

/// Whether a character could move the cursor, start a control sequence or reorder a line.
pub fn is_control(c: char) -> bool {
    let sets_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_line = matches!(c, '\u{2028}' | '\u{2029}');
    let is_noncharacter = matches!(c, '\u{fffe}' | '\u{ffff}');
    c.is_control() || sets_direction || breaks_line || is_noncharacter
}

/// The text with its control characters spelled out, as `\u{1b}`.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_control) {
        return text.into();
    }

    let mut shown = String::new();
    for character in text.chars() {
        if is_control(character) {
            shown.extend(character.escape_unicode());
        } else {
            shown.push(character);
        }
    }
    shown.into()
}

/// The start of a text that may be too long for a message.
pub fn excerpt(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(EXCERPT_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// A text of at most so many characters. It loses its middle, for the sake of names
/// that may differ only at their ends.
pub fn abridged(words: &str, characters: usize) -> String {
    let all: Vec<&str> = self::characters(words).collect();
    if all.len() <= characters {
        return words.to_owned();
    }
    let start = all[..characters / 2].concat();
    let end = all[all.len() - characters / 2..].concat();
    format!("{start}…{end}")
}

/// A whole number with its thousands marked: `1,000,000`.
pub fn grouped(number: impl Display) -> String {
    let written = number.to_string();
    let digits = written.trim_start_matches('-');
    let mut marked = written[..written.len() - digits.len()].to_owned();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            marked.push(',');
        }
        marked.push(digit);
    }
    marked
}

/// A count and its noun: `1 bag`, `2,000 bags`.
pub fn counted(count: impl Display, noun: &str) -> String {
    let count = grouped(count);
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// `A, B and C`, with `conjunction` in the place of "and". A long list ends in "90 more".
pub fn listed<T: Display>(things: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut things = things.into_iter();
    let first = things.by_ref().take(LISTED_THINGS);
    let mut shown: Vec<String> = first.map(|thing| thing.to_string()).collect();
    let rest = things.count();
    if rest > 0 {
        shown.push(format!("{} more", grouped(rest)));
    }

    match &shown[..] {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// The first few of `count` words, with spaces between them.
pub fn spaced(words: impl Iterator<Item = String>, count: usize) -> String {
    const SHOWN: usize = 30;
    let mut shown: Vec<String> = words.take(SHOWN).collect();
    if count > SHOWN {
        shown.push(format!("and {} more", grouped(count - SHOWN)));
    }
    shown.join(" ")
}

/// `first`, `second`, ... `11th`, `22nd`.
pub fn ordinal(number: u64) -> String {
    const WORDS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
    if (1..=WORDS.len() as u64).contains(&number) {
        return WORDS[number as usize - 1].to_owned();
    }

    let ending = match (number % 10, number % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    format!("{}{ending}", grouped(number))
}

/// The known word that a mistyped one most resembles, if any does.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = excerpt(word).to_lowercase();
    let allowed_edits = (word.trim_start_matches('-').chars().count() + 1) / 3;
    let edits = |candidate: &str| strsim::osa_distance(&word, &excerpt(candidate).to_lowercase());

    let candidates = known.into_iter().take(MOST_CANDIDATES);
    let best = candidates.min_by_key(|candidate| edits(candidate))?;
    (edits(best) <= allowed_edits).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_ignores_case_and_composition() {
        assert_eq!(folded("e\u{301}te\u{301}"), "ÉTÉ");
        assert_eq!(folded("οδός"), folded("ΟΔΌΣ"));
        assert_eq!(folded("straße"), folded("STRAẞE"));
    }

    #[test]
    fn a_list_has_its_conjunction_before_the_last() {
        assert_eq!(listed(["S", "T", "Z"], "or"), "S, T or Z");
    }

    #[test]
    fn a_long_list_counts_its_end() {
        assert!(listed(1..=20, "and").ends_with("16 and 4 more"));
    }

    #[test]
    fn ordinals_are_words_at_first_and_then_numbers() {
        assert_eq!(
            [2, 11, 22, 1003].map(ordinal),
            ["second", "11th", "22nd", "1,003rd"]
        );
    }

    #[test]
    fn thousands_are_marked_on_either_side_of_zero() {
        assert_eq!(counted(1_234_567, "bag"), "1,234,567 bags");
        assert_eq!([-123, -123_456].map(grouped), ["-123", "-123,456"]);
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(nearest("spel", ["seed", "spell"]), Some("spell"));
        assert_eq!(nearest("xyzzy", ["seed", "spell"]), None);
    }
}
