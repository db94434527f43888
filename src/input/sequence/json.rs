//! Sequences in JSON, streamed: an array of names, tetro's own results, or a record for each piece.
//!
//! A string is read a part at a time, since a whole game may be one string. The usual parsers hold
//! each string whole.

use std::io::{BufRead, BufReader, Read};

use super::Beyond;
use super::feed::Feed;
use super::plain::{Scanner, whole_characters};
use crate::base::error::{Error, Result, error};
use crate::base::{limits, quoting, text};
use crate::input::Origin;
use crate::input::decode::{self, UnixLines};

/// The keys under which a whole sequence is looked for.
const SEQUENCE_KEYS: [&str; 3] = ["sequence", "pieces", "queue"];

/// Reads values that follow one another, as in JSON Lines.
pub fn read(stream: impl Read, feed: &mut Feed) -> Result<()> {
    let mut walker = Walker {
        lexer: JsonLexer::new(stream, feed.context.origin),
        scanner: Scanner::new(feed.context),
        piece_key: feed.context.column.map(str::to_owned),
        part: Vec::new(),
        depth: 0,
        feed,
    };

    while walker.feed.demand().is_continue() && walker.lexer.next_mark()?.is_some() {
        walker.pieces()?;

        walker.feed.line = walker.lexer.line;
        walker.lexer.next_mark()?;
        if walker.lexer.line > walker.feed.line {
            walker.feed.end_line()?;
        }
    }
    Ok(())
}

struct Walker<'a, 'b, R> {
    lexer: JsonLexer<'b, R>,
    feed: &'a mut Feed<'b>,
    scanner: Scanner,
    /// The key that holds the piece in each record, once it is known.
    piece_key: Option<String>,
    /// The latest part of a string.
    part: Vec<u8>,
    depth: usize,
}

/// A field of a record whose text names an item.
struct PieceField {
    key: String,
    name: String,
}

impl<R: Read> Walker<'_, '_, R> {
    /// Reads a value that holds pieces.
    fn pieces(&mut self) -> Result<()> {
        let mark = self.lexer.next_mark()?;
        self.feed.line = self.lexer.line;

        match mark {
            Some(b'"') => self.string_of_pieces(),
            Some(b'[') => self.members(*b"[]", Self::pieces),
            Some(b'{') => self.record(),
            _ => {
                let literal = self.lexer.literal()?;
                self.feed.symbol(&literal)
            }
        }
    }

    /// Reads a name or, where names need no separators, any number of them.
    fn string_of_pieces(&mut self) -> Result<()> {
        let names = self.feed.context.names;
        self.lexer.expect(b'"')?;
        let mut beyond = self.lexer.string_part(&mut self.part)?;

        let text = whole_characters(&self.part);
        if let Some(item) = names.find(text).filter(|_| beyond == Beyond::Nothing) {
            return self.feed.piece(item);
        }
        if text.is_empty() || !names.are_single_characters() {
            self.feed.symbol(text)?;
            return self.skip_rest_of_string(beyond);
        }

        self.scanner.push(&self.part, self.feed)?;
        while beyond == Beyond::More && self.feed.demand().is_continue() {
            self.feed.context.watch.poll()?;
            beyond = self.lexer.string_part(&mut self.part)?;
            self.scanner.push(&self.part, self.feed)?;
        }
        self.scanner.finish(self.feed)
    }

    fn record(&mut self) -> Result<()> {
        let mut found = Vec::new();
        let mut is_result = false;
        let mut had_pieces = false;

        self.members(*b"{}", |walker| {
            let key = walker.key()?;
            is_result |= key == "command";

            if walker.holds_pieces(&key) {
                had_pieces = true;
                return walker.pieces();
            }
            let may_be_the_piece = walker.piece_key.is_none() && !is_result;
            if !may_be_the_piece || walker.lexer.next_mark()? != Some(b'"') {
                return walker.skip_value();
            }

            let name = walker.string()?;
            if walker.feed.context.names.find(&name).is_some() && found.len() < limits::JSON_KEYS {
                found.push(PieceField { key, name });
            }
            Ok(())
        })?;

        // Other results of tetro's, such as a `seed`, hold no pieces and are passed over.
        if had_pieces || is_result {
            return Ok(());
        }
        self.learn_key(found)
    }

    fn holds_pieces(&self, key: &str) -> bool {
        match &self.piece_key {
            Some(known) => known.eq_ignore_ascii_case(key),
            None => SEQUENCE_KEYS.contains(&key),
        }
    }

    /// Takes the first record's one piece, and remembers its key.
    fn learn_key(&mut self, mut found: Vec<PieceField>) -> Result<()> {
        if found.len() > 1 {
            return Err(self.feed.blame(several_fields(&found)));
        }
        let Some(PieceField { key, name }) = found.pop() else {
            let error = error!("a record holds no piece").help("name its field with `--column`");
            return Err(self.feed.blame(error));
        };

        self.piece_key = Some(key);
        self.feed.symbol(&name)
    }

    /// Reads an array or an object, with `member` for each thing between its commas.
    fn members(
        &mut self,
        [open, close]: [u8; 2],
        mut member: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.lexer.expect(open)?;
        self.depth += 1;
        if self.depth > 2 * limits::NESTING {
            return Err(self.lexer.invalid("it is nested too deeply"));
        }

        while !self.lexer.accept(close)? {
            member(self)?;
            if self.feed.demand().is_break() {
                break;
            }
            if !self.lexer.accept(b',')? {
                self.lexer.expect(close)?;
                break;
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn key(&mut self) -> Result<String> {
        let key = self.string()?;
        self.lexer.expect(b':')?;
        Ok(key)
    }

    /// Reads a string. Of one that is longer than any name, it gives only the start.
    fn string(&mut self) -> Result<String> {
        self.lexer.expect(b'"')?;
        let beyond = self.lexer.string_part(&mut self.part)?;
        let start = whole_characters(&self.part).to_owned();

        self.skip_rest_of_string(beyond)?;
        Ok(start)
    }

    fn skip_rest_of_string(&mut self, mut beyond: Beyond) -> Result<()> {
        while beyond == Beyond::More {
            self.feed.context.watch.poll()?;
            beyond = self.lexer.string_part(&mut self.part)?;
        }
        Ok(())
    }

    fn skip_value(&mut self) -> Result<()> {
        match self.lexer.next_mark()? {
            Some(b'"') => self.string().map(drop),
            Some(b'[') => self.members(*b"[]", |walker| {
                walker.feed.context.watch.poll()?;
                walker.skip_value()
            }),
            Some(b'{') => self.members(*b"{}", |walker| {
                walker.key()?;
                walker.skip_value()
            }),
            _ => self.lexer.literal().map(drop),
        }
    }
}

fn several_fields(found: &[PieceField]) -> Error {
    let keys = text::listed(found.iter().map(|field| &field.key), "and");
    let first = quoting::word(&found[0].key);
    error!("several fields hold pieces: {keys}")
        .help(format!("choose one, as in `--column {first}`"))
}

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
