//! Walks through JSON values, and passes on the pieces in them.

use std::io::Read;

use super::lexer::JsonLexer;
use crate::base::error::{Error, Result, error};
use crate::base::{limits, quoting, text};
use crate::input::sequence::feed::Feed;
use crate::input::sequence::plain::{Scanner, whole_characters};
use crate::input::sequence::separators::Beyond;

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
