//! JSON and JSON Lines, as a stream of values.

use std::io::{self, Read};

use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, ValueType};

use super::nodes::{Event, NodeKind, Tree, Visitor};
use super::strict::Strict;
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::watch::{Unwatched, Watch};
use crate::input::Passage;
use crate::input::decode::{CHUNK, unreadable, whole_characters};
use crate::input::records::CellKind;

/// The passage from its first bracket, if nothing but comments comes before one.
pub fn body(passage: Passage<'_>) -> Option<Passage<'_>> {
    let mut rest = passage.text.trim_start();
    loop {
        let comment_end = match rest.as_bytes() {
            [b'[' | b'{', ..] => return Some(passage.starting_at(rest)),
            [b'#', ..] | [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return None,
        };
        rest = rest.split_once(comment_end)?.1.trim_start();
    }
}

/// As much as can be read of a text that may be cut off.
pub fn parse_start(start: &str) -> Tree {
    let mut tree = Tree::default();
    _ = read(start.as_bytes(), 1, &Unwatched, &mut tree);
    while tree.close().is_some() {}
    tree
}

/// Gives a visitor the values that follow one another, of which there must be one.
pub fn read(
    stream: impl Read,
    first_line: usize,
    watch: &dyn Watch,
    visitor: &mut impl Visitor,
) -> Result<()> {
    let settings = ReaderSettings {
        allow_comments: true,
        allow_trailing_comma: true,
        allow_multiple_top_level: true,
        max_nesting_depth: Some(limits::NESTING as u32),
        track_path: false,
        restrict_number_values: false,
    };
    let mut json = Json {
        reader: JsonStreamReader::new_custom(Strict::new(stream), settings),
        first_line,
        watch,
        key: String::new(),
        part: Vec::new(),
    };
    json.values(visitor).map_err(|fault| match fault {
        Fault::Syntax(fault) => invalid(&fault).on_line(json.line()),
        Fault::Other(error) => error,
    })
}

enum Fault {
    Syntax(String),
    Other(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Other(error)
    }
}

impl From<ReaderError> for Fault {
    fn from(cause: ReaderError) -> Fault {
        match cause {
            ReaderError::IoError { error, .. } => Fault::Other(unreadable(&error)),
            ReaderError::SyntaxError(fault) => Fault::Syntax(fault.kind.to_string()),
            ReaderError::MaxNestingDepthExceeded { .. } => {
                Fault::Syntax(format!("NestedPastTheLimitOf {}", limits::NESTING))
            }
            _ => Fault::Syntax("MalformedValue".into()),
        }
    }
}

/// The parser reports a fault in a string that is read in parts as a read that failed.
impl From<io::Error> for Fault {
    fn from(cause: io::Error) -> Fault {
        match cause.downcast() {
            Ok(error) => Fault::Other(error),
            Err(_) => Fault::Syntax("MalformedString".into()),
        }
    }
}

struct Json<'a, R: Read> {
    reader: JsonStreamReader<Strict<R>>,
    first_line: usize,
    watch: &'a dyn Watch,
    key: String,
    part: Vec<u8>,
}

impl<R: Read> Json<'_, R> {
    fn line(&self) -> usize {
        let position = self.reader.current_position(false).line_pos;
        self.first_line + position.map_or(0, |position| position.line as usize)
    }

    fn values(&mut self, visitor: &mut impl Visitor) -> Result<(), Fault> {
        let mut open = Vec::from_iter(self.value(visitor)?);
        while visitor.demand().is_continue() {
            self.watch.poll()?;
            if self.reader.has_next()? {
                self.key.clear();
                if open.last() == Some(&NodeKind::Object) {
                    self.key.push_str(self.reader.next_name()?);
                }
                open.extend(self.value(visitor)?);
                continue;
            }
            match open.pop() {
                Some(NodeKind::Object) => self.reader.end_object()?,
                Some(_) => self.reader.end_array()?,
                None => break,
            }
            visitor.take("", Event::Close, self.line())?;
        }
        Ok(())
    }

    /// Reads a scalar, or else opens an array or an object and says which.
    fn value(&mut self, visitor: &mut impl Visitor) -> Result<Option<NodeKind>, Fault> {
        let kind = self.reader.peek()?;
        let (line, reader) = (self.line(), &mut self.reader);
        let scalar = |kind: CellKind, text| Event::Scalar(kind.of(text));
        let event = match kind {
            ValueType::String if visitor.takes_parts() => {
                return self.parts(visitor).map(|()| None);
            }
            ValueType::String => scalar(CellKind::Text, reader.next_str()?),
            ValueType::Number => scalar(CellKind::Number, reader.next_number_as_str()?),
            ValueType::Boolean if reader.next_bool()? => scalar(CellKind::Text, "true"),
            ValueType::Boolean => scalar(CellKind::Text, "false"),
            ValueType::Null => reader.next_null().map(|()| scalar(CellKind::Null, ""))?,
            ValueType::Array => reader
                .begin_array()
                .map(|()| Event::Open(NodeKind::Array))?,
            ValueType::Object => reader
                .begin_object()
                .map(|()| Event::Open(NodeKind::Object))?,
        };
        visitor.take(&self.key, event, line)?;
        Ok(match event {
            Event::Open(kind) => Some(kind),
            _ => None,
        })
    }

    /// Reads a string a [`CHUNK`] at a time.
    fn parts(&mut self, visitor: &mut impl Visitor) -> Result<(), Fault> {
        let line = self.line();
        let mut string = self.reader.next_string_reader()?;
        while visitor.demand().is_continue() {
            let read = (&mut string)
                .take(CHUNK as u64)
                .read_to_end(&mut self.part)?;
            let text = whole_characters(&self.part);
            if read < CHUNK {
                visitor.take(&self.key, Event::Scalar(text.into()), line)?;
                break;
            }
            visitor.take(&self.key, Event::Part(text), line)?;
            self.part.drain(..text.len());
            self.watch.poll()?;
        }
        self.part.clear();
        Ok(())
    }
}

/// `fault` is in the parser's words, such as `MissingComma`.
fn invalid(fault: &str) -> Error {
    let mut words = String::new();
    for letter in fault.chars() {
        words.extend(letter.is_uppercase().then_some(' '));
        words.push(letter.to_ascii_lowercase());
    }
    error!("this is not valid JSON:{words}")
}
