//! Finding the next name in text whose names may be several characters long.

use std::borrow::Cow;
use std::mem::take;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::satisfy;
use nom::combinator::verify;
use nom::multi::many0;
use wide::u8x16;

use super::feed::{Feed, Games};
use super::{Beyond, is_separator};
use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::quoting::{Quote, escape, opens_quote};

/// The bytes in which the quick path looks for separators at a time: one for each bit of a word.
const BLOCK: usize = 64;
/// The bytes of a key of the cache.
const KEY: usize = 16;
const CACHE_BITS: u32 = 10;
const BATCH: usize = 1024;

/// For each length of token, what fills the rest of its key with a byte that no text has.
static PADDING: [u128; KEY] = {
    let mut padding = [0; KEY];
    let mut length = 0;
    while length + 1 < KEY {
        padding[length] = u128::MAX << (8 * (length + 1));
        length += 1;
    }
    padding
};

/// A name or a lone separator, and its length in the text.
type Found<'a> = (Cow<'a, str>, usize);

pub struct Tokens {
    /// The length of the longest *phrase*: a name that has a separator in it, and so spans several
    /// tokens if it is not quoted.
    longest_phrase: usize,
    /// Short tokens that have been looked up, each in the one slot that its hash gives.
    cache: Box<[Known; 1 << CACHE_BITS]>,
    /// The pieces of the tokens that were found there, until the feed is given them.
    batch: Box<[Item; BATCH]>,
}

/// A token and the separator after it.
#[derive(Clone, Copy, Default)]
struct Known {
    key: u128,
    item: Item,
    ends_line: bool,
}

impl Tokens {
    pub fn new(names: &Names) -> Tokens {
        let phrases = names.iter().filter(|name| name.contains(ends_token));
        Tokens {
            longest_phrase: phrases.map(str::len).max().unwrap_or(0),
            cache: Box::new([Known::default(); _]),
            batch: Box::new([Item::default(); _]),
        }
    }

    /// The quick path: reads names that are parted by spaces, commas or line ends, and says how
    /// many bytes they were. It leaves the last few bytes of the text.
    ///
    /// Names differ in length, so to look for each one's end in turn would mispredict a branch for
    /// every name. It finds all the ends in a block at once, and a block before they are needed.
    #[inline(never)]
    pub fn run(&mut self, text: &str, feed: &mut Feed) -> Result<usize> {
        let bytes = text.as_bytes();
        let space = if self.longest_phrase > 0 { b',' } else { b' ' };
        let (blocks, _) = bytes[..bytes.len().saturating_sub(KEY)].as_chunks::<BLOCK>();

        let (mut used, mut pieces, mut line_ends) = (0, 0, 0);
        let ends_in = |number: usize| blocks.get(number).map_or(0, |it| separators(it, space));
        let (mut number, mut ends) = (0, ends_in(0));
        while ends != 0 {
            let following = ends_in(number + 1);
            while ends != 0 {
                let end = number * BLOCK + ends.trailing_zeros() as usize;
                ends &= ends - 1;
                match key(bytes, used, end).map(|key| (key, &self.cache[slot(key)])) {
                    Some((key, known)) if known.key == key => {
                        self.batch[pieces % BATCH] = known.item;
                        // There is no piece between two separators.
                        pieces += usize::from(end > used);
                        line_ends += usize::from(known.ends_line);
                    }
                    _ => {
                        feed.batch(&self.batch[..take(&mut pieces)], take(&mut line_ends))?;
                        if !self.look_up(text, used, end, feed)? {
                            return Ok(used);
                        }
                    }
                }
                used = end + 1;
            }
            (number, ends) = (number + 1, following);
            if pieces > BATCH - BLOCK {
                feed.batch(&self.batch[..take(&mut pieces)], take(&mut line_ends))?;
            }
        }
        feed.batch(&self.batch[..pieces], line_ends)?;
        Ok(used)
    }

    /// Reads the token from `start` to the separator at `end`, and remembers it. False if there may
    /// be any doubt of it.
    #[cold]
    fn look_up(&mut self, text: &str, start: usize, end: usize, feed: &mut Feed) -> Result<bool> {
        let mut known = Known::default();
        if end > start {
            let Some(item) = undoubted(&text[start..end], feed.context.names) else {
                return Ok(false);
            };
            feed.piece(item)?;
            known.item = item;
        }
        if text.as_bytes()[end] == b'\n' {
            feed.end_line()?;
            known.ends_line = true;
        }

        let ends_game = known.ends_line && feed.context.games == Games::EachLine;
        if let Some(key) = key(text.as_bytes(), start, end).filter(|_| !ends_game) {
            self.cache[slot(key)] = Known { key, ..known };
        }
        Ok(true)
    }

    /// The name or lone separator with which `text` starts. Nothing, if it takes more text to tell.
    pub fn next<'a>(&self, text: &'a str, beyond: Beyond, names: &Names) -> Option<Found<'a>> {
        let first = text.chars().next()?;
        if let Some((quote, closers)) = opens_quote(first) {
            let (rest, name) = quoted(&text[first.len_utf8()..], quote, closers)?;
            if rest.is_empty() && beyond == Beyond::More {
                return None;
            }
            if let Some(rest) = rest.strip_prefix(|c| closers.contains(c)) {
                return Some((name.into(), text.len() - rest.len()));
            }
        }
        if is_separator(first) {
            // Only in quotes can a separator be a name.
            return Some(("".into(), first.len_utf8()));
        }

        if self.longest_phrase > 0 {
            let phrase = self.phrase(text, beyond)?;
            if names.find(phrase).is_some() && !is_all_names(phrase, names) {
                return Some((phrase.into(), phrase.len()));
            }
        }

        let token = &text[..text.find(ends_token).unwrap_or(text.len())];
        let is_complete = beyond == Beyond::Nothing || token.len() < text.len();
        let undotted = token.trim_end_matches(['.', '…']);
        let has_ellipsis = undotted.len() < token.len()
            && is_complete
            && names.find(token).is_none()
            && names.find(undotted).is_some();

        let name = if has_ellipsis { undotted } else { token };
        Some((name.into(), name.len()))
    }

    /// The text up to the end of its line or cell. It is empty if that is too far for a name, and
    /// nothing if it takes more text to tell.
    fn phrase<'a>(&self, text: &'a str, beyond: Beyond) -> Option<&'a str> {
        // Accents may be written longer than the name has them.
        let reach = 2 * self.longest_phrase + 8;
        let window = &text[..text.floor_char_boundary(reach)];

        match window.find(['\n', '\t', ',', ';', '|']) {
            Some(end) => Some(window[..end].trim_end()),
            None if text.len() > reach => Some(""),
            None if beyond == Beyond::Nothing => Some(text.trim_end()),
            None => None,
        }
    }
}

/// The bytes from `start` up to and with `end`, if they are few enough for the cache.
#[inline]
fn key(bytes: &[u8], start: usize, end: usize) -> Option<u128> {
    let following = u128::from_le_bytes(*bytes.get(start..)?.first_chunk()?);
    Some(following | PADDING.get(end - start)?)
}

#[inline]
fn slot(key: u128) -> usize {
    let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (hash >> (u64::BITS - CACHE_BITS)) as usize
}

/// An apostrophe inside a name does not end it.
fn ends_token(c: char) -> bool {
    is_separator(c) && !matches!(c, '\'' | '’' | '"')
}

/// A bit for each byte that is a comma, a line end or `space`.
#[inline]
fn separators(block: &[u8; BLOCK], space: u8) -> u64 {
    let mut bits = 0;
    for (number, &bytes) in block.as_chunks().0.iter().enumerate() {
        let is = |byte| u8x16::from_array(bytes).simd_eq(u8x16::splat(byte));
        let flags = is(space) | is(b',') | is(b'\n');
        bits |= u64::from(flags.to_bitmask()) << (16 * number);
    }
    bits
}

/// The item that a token names, unless it may be quoted, or be several names.
fn undoubted(token: &str, names: &Names) -> Option<Item> {
    let is_several = token.contains(' ') && is_all_names(token, names);
    if is_several || !token.starts_with(char::is_alphanumeric) {
        return None;
    }
    names.find(token)
}

fn is_all_names(phrase: &str, names: &Names) -> bool {
    phrase.split(' ').all(|word| names.find(word).is_some())
}

/// What is left of a text at the closing quote or the end of the line, and what came before that.
fn quoted<'a>(text: &'a str, quote: Quote, closers: &str) -> Option<(&'a str, String)> {
    let escaped = verify(escape::<()>, |_| quote == Quote::Double);
    let plain = satisfy(|c| c != '\n' && !closers.contains(c));

    let (rest, name) = many0(alt((escaped, plain))).parse(text).ok()?;
    Some((rest, String::from_iter(name)))
}
