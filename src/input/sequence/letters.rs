//! The quick path for text whose pieces are single ASCII characters, in either case and with any separators.
//!
//! It tidies the text into the pool's own letters, which a sink may then skim as if the file had been clean.

use super::Feed;
use super::plain::is_separator;
use crate::error::Result;
use crate::names::{Item, Names};

/// The code of a byte that is passed over, and of one that needs a closer look. Any other is its item's letter.
const SKIP: u8 = 0;
const STOP: u8 = 0x80;
/// The bytes that are tidied at a time.
const RUN: usize = 8192;
/// A one in each byte of a word.
const ONES: u64 = u64::from_le_bytes([1; 8]);

pub struct Letters {
    codes: [u8; 256],
    /// The item of each letter.
    items: [Item; 256],
    /// With room to write past the last letter, and a length at which the compiler needs no bounds check.
    tidy: [u8; 2 * RUN + 8],
}

impl Letters {
    pub fn new(names: &Names, each: bool) -> Letters {
        // Beside a name with an accent, a plain letter may be only the start of a character. Then nothing is quick.
        let letters = names.letters();
        let item = |byte: usize| names.find(&char::from(byte as u8).to_string()).filter(|_| byte < 128);
        let code = |byte: usize| match (&letters, item(byte), char::from(byte as u8)) {
            (Some(letters), Some(item), _) => letters[item.index()],
            (_, _, '\n' | '\r') if each => STOP,
            (Some(_), _, c) if c.is_ascii() && is_separator(c) && c != '[' => SKIP,
            _ => STOP,
        };
        Letters {
            codes: std::array::from_fn(code),
            items: std::array::from_fn(|byte| item(byte).unwrap_or_default()),
            tidy: [0; 2 * RUN + 8],
        }
    }

    /// Reads pieces and separators from the start of `text`, and says how many bytes they were.
    pub fn run(&mut self, text: &str, feed: &mut Feed) -> Result<usize> {
        let bytes = &text.as_bytes()[..text.len().min(RUN)];
        let (mut used, count) = self.tidy(bytes);
        // Half of a CRLF is left for the next run, so that it counts as one line end.
        used -= usize::from(bytes[..used].ends_with(b"\r"));
        feed.line += line_ends(&bytes[..used]);
        let skimmed = if count > 0 { feed.skim(&self.tidy[..count])? } else { 0 };
        feed.pieces.extend(self.tidy[skimmed..count].iter().map(|&letter| self.items[usize::from(letter)]));
        feed.flush().map(|()| used)
    }

    /// Gives the bytes used, and the letters that they held. Eight codes are gathered in a register before
    /// any is stored, so that no lookup has to wait to learn where the store before it went.
    fn tidy(&mut self, bytes: &[u8]) -> (usize, usize) {
        let (mut used, mut count) = (0, 0);
        for eight in bytes.as_chunks::<8>().0 {
            let codes =
                eight.iter().rev().fold(0, |codes, &byte| codes << 8 | u64::from(self.codes[usize::from(byte)]));
            if codes & (ONES * u64::from(STOP)) != 0 {
                break;
            }
            let out = &mut self.tidy[count % (2 * RUN)..][..8];
            // Taking one from each byte borrows only where a byte is zero.
            if codes.wrapping_sub(ONES) & (ONES << 7) == 0 {
                out.copy_from_slice(&codes.to_le_bytes());
                count += 8;
            } else {
                count += codes.to_le_bytes().into_iter().fold(0, |kept, code| {
                    out[kept % 8] = code;
                    kept + usize::from(code != SKIP)
                });
            }
            used += 8;
        }
        for code in bytes[used..].iter().map(|&byte| self.codes[usize::from(byte)]).take_while(|&code| code != STOP) {
            self.tidy[count] = code;
            (used, count) = (used + 1, count + usize::from(code != SKIP));
        }
        (used, count)
    }
}

fn line_ends(bytes: &[u8]) -> usize {
    match memchr::memchr_iter(b'\n', bytes).count() {
        0 => memchr::memchr_iter(b'\r', bytes).count(),
        count => count,
    }
}
