//! The quick path for pieces that are single ASCII characters, in any case, with any separators.
//!
//! It tidies the text into the pool's own letters, which a sink may then skim as if the file had
//! been clean.

use super::feed::{Feed, Games};
use super::is_separator;
use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::input::lines::count_lines;

/// The code of a byte that is passed over, and of one that needs a closer look. Any other code is
/// the letter of an item.
const SKIP: u8 = 0;
const STOP: u8 = 0x80;
/// The bytes that are tidied at a time.
const RUN: usize = 8192;

/// The code of two bytes has their letters in its low 16 bits, and how many those are in its top 8.
/// This bit says that neither byte is a stop.
const QUICK: u32 = 1 << 16;
type PairCodes = [u32; 1 << 16];

pub struct Letters {
    codes: [u8; 256],
    /// Made only for a long text.
    pair_codes: Option<Box<PairCodes>>,
    /// The item of each letter.
    items: [Item; 256],
    /// With room to write past the last letter, and a length that spares a bounds check.
    tidied: [u8; 2 * RUN + 2],
}

/// How far tidying has come.
#[derive(Default)]
struct Tidied {
    bytes: usize,
    letters: usize,
}

impl Letters {
    pub fn new(names: &Names, games: Games) -> Letters {
        let mut codes = [STOP; 256];
        let mut items = [Item::default(); 256];

        // Beside a name with an accent, a plain letter may be only the start of a character. Then
        // nothing is quick.
        if let Some(letters) = names.letters() {
            for byte in 0..0x80u8 {
                let c = char::from(byte);
                let ends_game = games == Games::EachLine && c == '\n';

                if let Some(item) = names.find(c.encode_utf8(&mut [0; 4])) {
                    codes[usize::from(byte)] = letters[item.index()];
                    items[usize::from(byte)] = item;
                } else if is_separator(c) && c != '[' && !ends_game {
                    codes[usize::from(byte)] = SKIP;
                }
            }
        }

        Letters {
            codes,
            pair_codes: None,
            items,
            tidied: [0; 2 * RUN + 2],
        }
    }

    /// Reads pieces and separators from the start of `text`, and says how many bytes they were.
    pub fn run(&mut self, text: &str, feed: &mut Feed) -> Result<usize> {
        let bytes = &text.as_bytes()[..text.len().min(RUN)];
        if bytes.len() == RUN && self.pair_codes.is_none() {
            self.pair_codes = pair_codes(&self.codes);
        }
        let by_pairs = self.tidy_by_pairs(bytes);
        let tidied = self.tidy_the_rest(bytes, by_pairs);

        feed.line += count_lines(&bytes[..tidied.bytes]);

        let letters = &self.tidied[..tidied.letters];
        if !letters.is_empty() {
            let skimmed = feed.skim(letters)?;
            let item = |&letter: &u8| self.items[usize::from(letter)];
            feed.pieces(letters[skimmed..].iter().map(item))?;
        }
        Ok(tidied.bytes)
    }

    fn tidy_by_pairs(&mut self, bytes: &[u8]) -> Tidied {
        let mut done = Tidied::default();
        let Some(pair_codes) = &self.pair_codes else {
            return done;
        };

        let (pairs, _) = bytes.as_chunks::<2>();
        for block in pairs.as_chunks::<8>().0 {
            // All the lookups come first, so that none waits to learn where a store before it went.
            let codes = block.map(|pair| pair_codes[usize::from(u16::from_le_bytes(pair))]);
            if codes.iter().fold(QUICK, |all, code| all & code) == 0 {
                break;
            }

            for code in codes {
                let room = &mut self.tidied[done.letters % (2 * RUN)..][..2];
                room.copy_from_slice(&(code as u16).to_le_bytes());
                done.letters += (code >> 24) as usize;
            }
            done.bytes += 16;
        }
        done
    }

    fn tidy_the_rest(&mut self, bytes: &[u8], mut done: Tidied) -> Tidied {
        for &byte in &bytes[done.bytes..] {
            let code = self.codes[usize::from(byte)];
            if code == STOP {
                break;
            }

            self.tidied[done.letters] = code;
            done.letters += usize::from(code != SKIP);
            done.bytes += 1;
        }
        done
    }
}

fn pair_codes(codes: &[u8; 256]) -> Option<Box<PairCodes>> {
    let mut pair_codes: Box<PairCodes> = vec![0; 1 << 16].try_into().ok()?;
    let quick = || (0..=u8::MAX).zip(*codes).filter(|&(_, code)| code != STOP);

    for (first, first_code) in quick() {
        for (second, second_code) in quick() {
            let letters = match first_code {
                SKIP => [second_code, SKIP],
                _ => [first_code, second_code],
            };
            let count = u32::from(first_code != SKIP) + u32::from(second_code != SKIP);

            let pair = usize::from(u16::from_le_bytes([first, second]));
            pair_codes[pair] = count << 24 | QUICK | u32::from(u16::from_le_bytes(letters));
        }
    }
    Some(pair_codes)
}
