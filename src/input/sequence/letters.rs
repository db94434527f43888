//! The quick path for text whose pieces are single ASCII characters: one lookup and no branch for each byte.

use super::Feed;
use super::plain::is_separator;
use crate::error::Result;
use crate::names::{Item, Names};

/// The code of a byte that is passed over, and of one that needs a closer look. Any other is its item's number.
const SKIP: u8 = 0x40;
const STOP: u8 = 0x80;
/// The bytes between two tests for a stop.
const STRIDE: usize = 32;
const RUN: usize = 4096;

pub struct Letters {
    codes: [u8; 256],
    /// With room to write past the last piece, and a length at which the compiler needs no bounds check.
    pieces: [Item; 2 * RUN],
}

impl Letters {
    pub fn new(names: &Names, each: bool) -> Letters {
        // Beside a name with an accent, a plain letter may be only the start of a character.
        let all_ascii = names.iter().all(str::is_ascii);
        let code = |byte: usize| match (byte as u8 as char, names.find(&(byte as u8 as char).to_string())) {
            (c, _) if !c.is_ascii() || !all_ascii => STOP,
            (_, Some(item)) => u8::try_from(item.0).ok().filter(|&code| code < SKIP).unwrap_or(STOP),
            ('\n' | '\r', _) if each => STOP,
            (c, _) if is_separator(c) => SKIP,
            _ => STOP,
        };
        Letters { codes: std::array::from_fn(code), pieces: [Item::default(); 2 * RUN] }
    }

    /// Reads pieces and separators from the start of `text`, and says how many bytes they were.
    pub fn run(&mut self, text: &str, feed: &mut Feed) -> Result<usize> {
        let bytes = &text.as_bytes()[..text.len().min(RUN)];
        let (mut used, mut count) = (0, 0);
        for stride in bytes.as_chunks::<STRIDE>().0 {
            let (before, mut seen) = (count, 0);
            stride.iter().for_each(|&byte| seen |= self.put(byte, &mut count));
            if seen & STOP != 0 {
                count = before;
                break;
            }
            used += STRIDE;
        }
        while let Some(&byte) = bytes.get(used).filter(|&&byte| self.codes[usize::from(byte)] != STOP) {
            self.put(byte, &mut count);
            used += 1;
        }
        // Half of a CRLF is left for the next run, so that it counts as one line end.
        used -= usize::from(bytes[..used].ends_with(b"\r"));
        feed.line += line_ends(&bytes[..used]);
        feed.run(&self.pieces[..count])?;
        Ok(used)
    }

    #[inline(always)]
    fn put(&mut self, byte: u8, count: &mut usize) -> u8 {
        let code = self.codes[usize::from(byte)];
        self.pieces[*count % (2 * RUN)] = Item(code.into());
        *count += usize::from(code < SKIP);
        code
    }
}

fn line_ends(bytes: &[u8]) -> usize {
    match memchr::memchr_iter(b'\n', bytes).count() {
        0 => memchr::memchr_iter(b'\r', bytes).count(),
        count => count,
    }
}
