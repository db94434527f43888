//! What people write for JSON, rewritten as it streams to what the parser takes.

use std::collections::VecDeque;
use std::io::{self, Read};

use crate::base::limits;

/// A stream in which bare keys and texts in single quotes are in double quotes, and `#` comments
/// and Markdown fences are `//` comments. Every line keeps its number.
pub struct Strict<R> {
    stream: R,
    within: Within,
    /// A number, a keyword or a bare key, until what follows shows which.
    word: Vec<u8>,
    ready: VecDeque<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Structure,
    /// The spaces after a word.
    Gap,
    Text {
        quote: u8,
    },
    Escape {
        quote: u8,
    },
    Slash,
    LineComment,
    BlockComment {
        after_star: bool,
    },
}

impl<R: Read> Strict<R> {
    pub fn new(stream: R) -> Strict<R> {
        Strict {
            stream,
            within: Within::Structure,
            word: Vec::new(),
            ready: VecDeque::new(),
        }
    }

    /// Takes a byte, and gives what the next is within.
    #[inline(always)]
    fn take(&mut self, byte: u8) -> Within {
        use Within::*;

        let (written, next): (&[u8], _) = match (self.within, byte) {
            (Text { quote }, b'\\') => (b"", Escape { quote }),
            (Text { quote }, _) if byte == quote => (b"\"", Structure),
            (Text { .. }, b'"') => (b"\\\"", self.within),
            (Text { .. }, b'\t') => (b"\\t", self.within),
            (Escape { quote }, b'\'') => (b"'", Text { quote }),
            (Escape { quote }, _) => (&[b'\\', byte], Text { quote }),
            (Slash, b'*') => (b"*", BlockComment { after_star: false }),
            (Slash, _) => (&[byte], LineComment),
            (LineComment, b'\n') | (BlockComment { after_star: true }, b'/') => {
                (&[byte], Structure)
            }
            (BlockComment { .. }, b'*') => (b"*", BlockComment { after_star: true }),
            (BlockComment { .. }, _) => (&[byte], BlockComment { after_star: false }),
            (Text { .. } | LineComment, _) => (&[byte], self.within),

            (Structure, _) if is_in_word(byte) && self.word.len() < limits::TOKEN_BYTES => {
                self.word.push(byte);
                return Structure;
            }
            (Structure | Gap, b' ' | b'\t') if !self.word.is_empty() => return Gap,
            (Structure | Gap, _) if !self.word.is_empty() => return self.end_word(byte),
            (_, b'"' | b'\'') => (b"\"", Text { quote: byte }),
            (_, b'#' | b'`') => (b"//", LineComment),
            (_, b'/') => (b"/", Slash),
            _ => (&[byte], Structure),
        };
        match *written {
            [byte] => self.ready.push_back(byte),
            _ => self.ready.extend(written),
        }
        next
    }

    /// Takes the byte that shows whether the word is a key.
    #[inline(never)]
    fn end_word(&mut self, byte: u8) -> Within {
        let quote = (byte == b':').then_some(b'"');
        self.ready.extend(quote);
        self.ready.extend(self.word.drain(..));
        self.ready.push_back(quote.unwrap_or(b' '));
        self.within = Within::Structure;
        self.take(byte)
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$.+-".contains(&byte)
}

impl<R: Read> Read for Strict<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.ready.is_empty() {
            let read = self.stream.read(buffer)?;
            if read == 0 {
                self.ready.extend(self.word.drain(..));
                break;
            }
            for &byte in &buffer[..read] {
                self.within = self.take(byte);
            }
        }
        self.ready.read(buffer)
    }
}
