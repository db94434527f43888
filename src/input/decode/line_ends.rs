//! Line ends, as a stream passes.

use std::io::{self, Read};

/// A stream in which every line ends with LF alone. A line is passed on as soon as its CR has come.
pub struct UnixLines<R> {
    reader: R,
    after_cr: bool,
}

impl<R: Read> UnixLines<R> {
    /// Wraps a stream of UTF-8.
    pub fn new(reader: R) -> UnixLines<R> {
        UnixLines {
            reader,
            after_cr: false,
        }
    }

    /// Rewrites the line ends of some bytes in place, and gives the length that is left.
    fn rewrite(&mut self, bytes: &mut [u8]) -> usize {
        if !self.after_cr && memchr::memchr(b'\r', bytes).is_none() {
            return bytes.len();
        }

        let mut kept = 0;
        for place in 0..bytes.len() {
            let byte = bytes[place];
            let completes_crlf = self.after_cr && byte == b'\n';
            self.after_cr = byte == b'\r';

            if !completes_crlf {
                bytes[kept] = if self.after_cr { b'\n' } else { byte };
                kept += 1;
            }
        }
        kept
    }
}

impl<R: Read> Read for UnixLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.reader.read(buffer)?;
            let kept = self.rewrite(&mut buffer[..read]);
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}

/// The lines that end in some text, whether with LF, CRLF or CR.
#[inline]
pub fn count_line_ends(text: &[u8]) -> usize {
    match memchr::memchr_iter(b'\n', text).count() {
        0 => memchr::memchr_iter(b'\r', text).count(),
        line_feeds => line_feeds,
    }
}

/// A text without as much of its start as is plainly printable ASCII. For a long line that is
/// nearly all, so one pass shows that it is UTF-8 and has no line end.
pub fn after_printable(text: &[u8]) -> &[u8] {
    const BLOCK: usize = 256;
    // `&` has no branch, so it is vectorised.
    let is_printable = |all: bool, byte: &u8| all & (b' '..0x80).contains(byte);
    let blocks = text.as_chunks::<BLOCK>().0.iter();
    let printable = blocks.take_while(|block| block.iter().fold(true, is_printable));
    &text[BLOCK * printable.count()..]
}

/// Counts the lines of a stream that may be cut between a CR and its LF.
#[derive(Default)]
pub struct LineCounter {
    line_feeds: usize,
    /// These end the lines of a text that has no LF.
    returns: usize,
}

impl LineCounter {
    pub fn pass(&mut self, text: &[u8]) {
        self.line_feeds += memchr::memchr_iter(b'\n', text).count();
        if self.line_feeds == 0 {
            self.returns += memchr::memchr_iter(b'\r', text).count();
        }
    }

    pub fn line(&self) -> usize {
        1 + if self.line_feeds > 0 {
            self.line_feeds
        } else {
            self.returns
        }
    }
}
