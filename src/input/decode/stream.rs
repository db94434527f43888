//! A file as a stream of UTF-8. Its encoding is what a byte-order mark says, or else what the user
//! says, or else UTF-8.

use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::base::error::{Error, Result, describe, error};
use crate::base::text;
use crate::input::lines::count_lines;

/// The bytes that are read at a time: few enough to stay in a processor's cache.
pub const CHUNK: usize = 1 << 17;

/// The encoding that has this name on the web, such as `utf-8` or `shift_jis`.
pub fn encoding_named(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        error!("`{}` is not an encoding", text::excerpt(name))
            .help("write its usual name, such as utf-8, windows-1251, shift_jis or gbk")
    })
}

/// Text that has been checked, with no byte-order mark, in which every line ends with LF alone.
/// Pass its errors to [`unreadable`]: they know their line.
pub struct TextStream<R> {
    text: DecodeReaderBytes<R, Vec<u8>>,
    encoding: &'static Encoding,
    line: usize,
    after_cr: bool,
    /// The start of a character that the last read cut off.
    cut_off: Vec<u8>,
}

impl<R: Read> TextStream<R> {
    /// Wraps the bytes of a file.
    pub fn new(bytes: R, encoding: Option<&'static Encoding>) -> Self {
        let encoding = encoding.unwrap_or(UTF_8);
        let text = DecodeReaderBytesBuilder::new()
            .encoding((encoding != UTF_8).then_some(encoding))
            .utf8_passthru(encoding == UTF_8)
            .bom_override(true)
            .strip_bom(true)
            .build(bytes);
        TextStream {
            text,
            encoding,
            line: 1,
            after_cr: false,
            cut_off: Vec::new(),
        }
    }

    /// The next stretch, unless the text has ended. `skim` may first take some printable ASCII
    /// from its start, which then needs no checking.
    pub(in crate::input) fn stretch<'b>(
        &mut self,
        buffer: &'b mut [u8],
        skim: impl FnOnce(&[u8]) -> Result<usize>,
    ) -> Result<Option<&'b [u8]>> {
        let failed = |cause| unreadable(&cause);
        let read = self.text.read(buffer).map_err(failed)?;
        let may_skim = self.cut_off.is_empty() && !self.after_cr;
        let skimmed = if may_skim { skim(&buffer[..read])? } else { 0 };

        let fresh = self.with_unix_lines(&mut buffer[skimmed..read]);
        self.check(fresh)?;
        Ok((read > 0).then_some(fresh))
    }

    /// Rewrites line ends in place. A line is passed on as soon as its CR has come.
    fn with_unix_lines<'b>(&mut self, bytes: &'b mut [u8]) -> &'b [u8] {
        let Some(&last) = bytes.last() else {
            return bytes;
        };
        let starts_with_half =
            std::mem::replace(&mut self.after_cr, last == b'\r') && bytes[0] == b'\n';
        let (mut read, mut kept) = (usize::from(starts_with_half), 0);
        while let Some(length) = memchr::memchr(b'\r', &bytes[read..]) {
            bytes.copy_within(read..read + length, kept);
            bytes[kept + length] = b'\n';
            kept += length + 1;
            read += length + 1;
            read += usize::from(bytes.get(read) == Some(&b'\n'));
        }
        if kept < read {
            bytes.copy_within(read.., kept);
        }
        &bytes[..kept + bytes.len() - read]
    }

    /// Checks the next bytes. There are none at the end.
    fn check(&mut self, fresh: &[u8]) -> Result<()> {
        if self.cut_off.is_empty() && fresh.is_ascii() {
            self.line += count_lines(fresh);
            return Ok(());
        }

        self.cut_off.extend(fresh);
        let whole = whole_characters(&self.cut_off);
        // A decoder writes U+FFFD for the bytes that it cannot read.
        let replaced = (self.encoding != UTF_8).then(|| whole.find('\u{fffd}'));
        let good = replaced.flatten().unwrap_or(whole.len());
        self.line += count_lines(&self.cut_off[..good]);
        self.cut_off.drain(..good);

        let may_be_completed = !fresh.is_empty()
            && str::from_utf8(&self.cut_off).is_err_and(|fault| fault.error_len().is_none());
        if self.cut_off.is_empty() || may_be_completed {
            return Ok(());
        }
        let error = error!("a byte here is not valid {}", self.encoding.name()).help(
            "save it as UTF-8 (\"CSV UTF-8\" in Excel), or name its encoding with `--encoding`: \
             windows-1252 for Excel in western Europe and the Americas, or else windows-1250, \
             windows-1251, shift_jis, gbk or euc-kr",
        );
        Err(error.on_line(self.line))
    }
}

impl<R: Read> Read for TextStream<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.stretch(buffer, |_| Ok(0)).map_err(io::Error::other)? {
                Some([]) => {}
                stretch => return Ok(stretch.map_or(0, <[u8]>::len)),
            }
        }
    }
}

/// The error for a read that failed. One from a `TextStream` knows its line.
pub fn unreadable(cause: &io::Error) -> Error {
    match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(error) => Error::clone(error),
        None => error!("reading failed: {}", describe(cause)),
    }
}

/// Appends up to a [`CHUNK`] of a stream to a buffer, and says how much.
pub fn read_chunk(stream: &mut impl Read, buffer: &mut Vec<u8>) -> Result<usize> {
    let read = stream.take(CHUNK as u64).read_to_end(buffer);
    read.map_err(|cause| unreadable(&cause))
}

/// As much of the start of some bytes as is UTF-8.
pub fn whole_characters(bytes: &[u8]) -> &str {
    match simdutf8::compat::from_utf8(bytes) {
        Ok(text) => text,
        Err(error) => whole_characters(&bytes[..error.valid_up_to()]),
    }
}
