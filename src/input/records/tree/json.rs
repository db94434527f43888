//! JSON and JSON Lines, as a stream of values.

use std::io::{self, Read};
use std::ops::ControlFlow;

use struson::reader::{JsonReader, JsonStreamReader, ReaderError, ReaderSettings, ValueType};

use super::nodes::{NodeKind, Tree};
use super::strict::Strict;
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::limits;
use crate::base::watch::{Unwatched, Watch};
use crate::input::decode::{CHUNK, unreadable};
use crate::input::records::CellKind;
use crate::input::{Origin, Passage};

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

pub fn parse(passage: Passage, origin: Origin, watch: &dyn Watch) -> Result<Tree> {
    let mut json = Json::new(passage.text.as_bytes(), origin, watch);
    json.first_line = passage.first_line;
    let mut tree = Tree::default();
    json.each_value(|json| json.add("", &mut tree, usize::MAX))?;
    Ok(tree)
}

/// As much as can be read of a text that may be cut off.
pub fn parse_start(start: &str) -> Tree {
    let mut json = Json::new(start.as_bytes(), Origin::Typed, &Unwatched);
    let mut tree = Tree::default();
    _ = json.each_value(|json| json.add("", &mut tree, usize::MAX));
    tree.close_all();
    tree
}

pub struct Json<'a, R: Read> {
    reader: JsonStreamReader<Strict<R>>,
    first_line: usize,
    origin: Origin<'a>,
    watch: &'a dyn Watch,
}

impl<'a, R: Read> Json<'a, R> {
    pub fn new(stream: R, origin: Origin<'a>, watch: &'a dyn Watch) -> Json<'a, R> {
        let settings = ReaderSettings {
            allow_comments: true,
            allow_trailing_comma: true,
            allow_multiple_top_level: true,
            track_path: false,
            restrict_number_values: false,
            ..ReaderSettings::default()
        };
        let reader = JsonStreamReader::new_custom(Strict::new(stream), settings);
        Json {
            reader,
            first_line: 1,
            origin,
            watch,
        }
    }

    /// Takes a step of the reader. An error gets its line.
    pub fn step<T>(
        &mut self,
        step: impl FnOnce(&mut JsonStreamReader<Strict<R>>) -> Result<T, ReaderError>,
    ) -> Result<T> {
        step(&mut self.reader).map_err(|cause| self.explain(cause))
    }

    /// The line that has been reached.
    pub fn line(&self) -> usize {
        let position = self.reader.current_position(false).line_pos;
        self.first_line + position.map_or(0, |position| position.line as usize)
    }

    /// Has `read` take each of the values that follow one another, of which there must be one.
    fn each_value(&mut self, mut read: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        read(self)?;
        while self.step(JsonReader::has_next)? {
            read(self)?;
        }
        Ok(())
    }

    /// Adds the next value to a tree, which may grow to `room` bytes. Its limit on nesting bounds
    /// the recursion.
    pub fn add(&mut self, key: &str, tree: &mut Tree, room: usize) -> Result<()> {
        self.watch.poll()?;
        let kind = self.step(JsonReader::peek)?;
        let (origin, line) = (self.origin, self.line());
        let blame = |error| origin.blame(line, error);
        if tree.bytes() > room {
            let error = limits::exceeded_bytes("this record", room);
            return Err(blame(error.of_kind(ErrorKind::TooLarge)));
        }

        let mut scalar = |text: &str, kind| tree.scalar(key, text, kind, line);
        match kind {
            ValueType::String => {
                self.step(|it| it.next_str().map(|text| scalar(text, CellKind::Text)))
            }
            ValueType::Number => self.step(|it| {
                it.next_number_as_str()
                    .map(|text| scalar(text, CellKind::Number))
            }),
            ValueType::Boolean => self
                .step(JsonReader::next_bool)
                .map(|truth| scalar(&truth.to_string(), CellKind::Text)),
            ValueType::Null => self
                .step(JsonReader::next_null)
                .map(|()| scalar("", CellKind::Null)),
            ValueType::Array => {
                tree.open(NodeKind::Array, key, line).map_err(blame)?;
                self.step(JsonReader::begin_array)?;
                while self.step(JsonReader::has_next)? {
                    self.add("", tree, room)?;
                }
                tree.close();
                self.step(JsonReader::end_array)
            }
            ValueType::Object => {
                tree.open(NodeKind::Object, key, line).map_err(blame)?;
                self.step(JsonReader::begin_object)?;
                while self.step(JsonReader::has_next)? {
                    let key = self.step(JsonReader::next_name_owned)?;
                    self.add(&key, tree, room)?;
                }
                tree.close();
                self.step(JsonReader::end_object)
            }
        }
    }

    /// Gives `take` the next string a [`CHUNK`] at a time. The last part is shorter than that.
    /// Nothing more may be read once `take` has had enough.
    pub fn string_parts(
        &mut self,
        mut take: impl FnMut(&[u8]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let (origin, line) = (self.origin, self.line());
        let blame = |error| origin.blame(line, error);
        let mut string = self
            .reader
            .next_string_reader()
            .map_err(|_| blame(invalid("MalformedString")))?;
        let mut part = Vec::new();
        loop {
            part.clear();
            let read = (&mut string).take(CHUNK as u64).read_to_end(&mut part);
            read.map_err(|cause| {
                placed(&cause).unwrap_or_else(|| blame(invalid("MalformedString")))
            })?;
            if take(&part)?.is_break() || part.len() < CHUNK {
                return Ok(());
            }
            self.watch.poll()?;
        }
    }

    fn explain(&self, cause: ReaderError) -> Error {
        let error = match cause {
            ReaderError::IoError { error, .. } => return unreadable(&error),
            ReaderError::SyntaxError(fault) => invalid(&fault.kind.to_string()),
            ReaderError::MaxNestingDepthExceeded { .. } => invalid("NestedTooDeeply"),
            _ => invalid("MalformedValue"),
        };
        self.origin.blame(self.line(), error)
    }
}

/// The error of the stream itself, which names its place, if that is what failed.
fn placed(cause: &io::Error) -> Option<Error> {
    cause.get_ref()?.downcast_ref().cloned()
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
