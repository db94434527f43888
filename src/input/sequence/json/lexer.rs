//! The tokens of JSON, from a stream. A string comes a part at a time, since a whole game may be
//! one string. The usual parsers hold each string whole.

use std::io::{BufRead, BufReader, Read};

use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::input::decode::{self, UnixLines};
use crate::input::origin::Origin;
use crate::input::sequence::separators::Beyond;

pub struct JsonLexer<'a, R> {
    stream: BufReader<UnixLines<R>>,
    origin: Origin<'a>,
    pub line: usize,
}

impl<'a, R: Read> JsonLexer<'a, R> {
    pub fn new(stream: R, origin: Origin<'a>) -> JsonLexer<'a, R> {
        JsonLexer {
            stream: BufReader::new(UnixLines::new(stream)),
            origin,
            line: 1,
        }
    }

    /// The next byte that is not a space, a comment or a Markdown fence. It is left in the stream.
    pub fn next_mark(&mut self) -> Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(b'#' | b'`') => self.skip_line()?,
                Some(b'/') => self.skip_comment()?,
                Some(space) if space.is_ascii_whitespace() => _ = self.take()?,
                mark => return Ok(mark),
            }
        }
    }

    /// Takes the next mark if it is this one, and says whether it was.
    pub fn accept(&mut self, mark: u8) -> Result<bool> {
        let is_next = self.next_mark()? == Some(mark);
        if is_next {
            self.stream.consume(1);
        }
        Ok(is_next)
    }

    pub fn expect(&mut self, mark: u8) -> Result<()> {
        if !self.accept(mark)? {
            return Err(self.invalid(&format!("expected `{}`", char::from(mark))));
        }
        Ok(())
    }

    /// Reads a number, `true`, `false` or `null`, as it is written.
    pub fn literal(&mut self) -> Result<String> {
        let mut literal = String::new();
        while let Some(byte) = self.peek()?
            && (byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
            && literal.len() < limits::TOKEN_BYTES
        {
            literal.push(self.take()?.into());
        }

        let is_keyword = matches!(&*literal, "true" | "false" | "null");
        if !is_keyword && literal.parse::<f64>().is_err() {
            return Err(self.invalid("expected a value"));
        }
        Ok(literal)
    }

    /// Replaces `part` with the next part of a string whose opening quote has been taken. Only a
    /// string that is longer than any name comes in several parts.
    pub fn string_part(&mut self, part: &mut Vec<u8>) -> Result<Beyond> {
        part.clear();
        while part.len() <= limits::TOKEN_BYTES {
            let buffer = self.buffer()?;
            let special = memchr::memchr3(b'"', b'\\', b'\n', buffer);
            let plain = special.unwrap_or(buffer.len());
            part.extend(&buffer[..plain]);
            self.stream.consume(plain);
            if plain > 0 && special.is_none() {
                continue;
            }

            if self.peek()? == Some(b'\n') {
                return Err(self.invalid("a string is not closed on its line"));
            }
            if self.take()? == b'"' {
                return Ok(Beyond::Nothing);
            }
            part.extend(self.escape()?.encode_utf8(&mut [0; 4]).as_bytes());
        }
        Ok(Beyond::More)
    }

    pub fn invalid(&self, cause: &str) -> Error {
        let error = error!("this is not valid JSON: {cause}");
        self.origin.blame(self.line, error)
    }

    /// The character that follows a backslash.
    fn escape(&mut self) -> Result<char> {
        Ok(match self.take()? {
            itself @ (b'"' | b'\\' | b'/') => itself.into(),
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'u' => self.unicode_escape()?,
            _ => return Err(self.invalid("invalid escape")),
        })
    }

    fn unicode_escape(&mut self) -> Result<char> {
        let mut units = vec![self.code_unit()?];
        if (0xd800..0xdc00).contains(&units[0]) && [self.take()?, self.take()?] == *b"\\u" {
            units.push(self.code_unit()?);
        }

        match char::decode_utf16(units).next() {
            Some(Ok(character)) => Ok(character),
            _ => Err(self.invalid("half of a surrogate pair")),
        }
    }

    fn code_unit(&mut self) -> Result<u16> {
        let mut unit = 0;
        for _ in 0..4 {
            let digit = char::from(self.take()?).to_digit(16);
            unit = unit << 4 | digit.ok_or_else(|| self.invalid("invalid escape"))? as u16;
        }
        Ok(unit)
    }

    fn skip_comment(&mut self) -> Result<()> {
        self.take()?;
        match self.take()? {
            b'/' => self.skip_line(),
            b'*' => {
                while self.take()? != b'*' || self.peek()? != Some(b'/') {}
                self.take().map(drop)
            }
            _ => Err(self.invalid("expected a value")),
        }
    }

    fn skip_line(&mut self) -> Result<()> {
        while self.peek()?.is_some_and(|byte| byte != b'\n') {
            self.stream.consume(1);
        }
        Ok(())
    }

    fn take(&mut self) -> Result<u8> {
        let byte = self.peek()?;
        let byte = byte.ok_or_else(|| self.invalid("it ends too soon"))?;

        self.stream.consume(1);
        self.line += usize::from(byte == b'\n');
        Ok(byte)
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        Ok(self.buffer()?.first().copied())
    }

    fn buffer(&mut self) -> Result<&[u8]> {
        let buffer = self.stream.fill_buf();
        buffer.map_err(|cause| decode::unreadable(&cause))
    }
}
