//! Sequences in JSON, streamed: an array of names, tetro's own results, or a record for each draw.

use std::collections::VecDeque;
use std::io::Read;
use std::ops::ControlFlow;

use itertools::Itertools;
use struson::reader::{JsonReader, ValueType};

use super::feed::{Feed, SequenceContext};
use super::log::{Draws, LogLayout, is_item, no_column};
use super::plain::Scanner;
use crate::base::error::{Error, Result, error};
use crate::base::{limits, quoting};
use crate::input::decode::{CHUNK, whole_characters};
use crate::input::records::tree::json::{self, Json};
use crate::input::records::tree::{Fields, NodeKind, Tree, TreeNode};
use crate::input::records::{Grid, Text};

/// The keys under which a whole sequence is looked for.
const SEQUENCE_KEYS: [&str; 3] = ["sequence", "pieces", "queue"];
/// The key that every result of tetro's has.
const RESULT_KEY: &str = "command";

/// Reads values that follow one another, as in JSON Lines.
pub fn read(text: Text, feed: &mut Feed) -> Result<()> {
    let context = feed.context;
    let path = path_to_records(&json::parse_start(text.start()), context);
    let mut walker = Walker {
        json: Json::new(text.stream(), context.file.origin, context.file.watch),
        feed,
        scanner: Scanner::new(context),
        has_records: path.is_some() || context.log.column.is_some(),
        path: path.as_deref().unwrap_or_default(),
        records: None,
        value: Tree::default(),
        inherited: Vec::new(),
    };

    loop {
        walker.walk(walker.path)?;
        walker.feed.line = walker.json.line();
        if !walker.has_next()? {
            return walker
                .records
                .map_or(Ok(()), |records| records.draws.finish(walker.feed));
        }
        if walker.records.is_none() && walker.json.line() > walker.feed.line {
            walker.feed.end_line()?;
        }
    }
}

/// Reads the records of a tree that is held whole, if it has any.
pub fn read_records(tree: &Tree, feed: &mut Feed) -> Result<Option<()>> {
    let path = path_to_records(tree, feed.context);
    let list = path.and_then(|path| tree.roots().next()?.follow(&path.join(".")));
    let Some((list, first)) = list.and_then(|list| Some((list, list.children().next()?))) else {
        return Ok(None);
    };

    let mut records = Records::like(first, &[], feed.context)?;
    for record in list.children() {
        records.take(record, &[], feed)?;
    }
    records.draws.finish(feed).map(Some)
}

/// The keys that lead to the records: those that the user gives, or else those of the outermost
/// list whose first record has a piece. There are none if the pieces are not in records.
fn path_to_records(tree: &Tree, context: SequenceContext) -> Option<Vec<String>> {
    if let Some(path) = &context.log.path {
        let steps = path
            .trim_start_matches('$')
            .split(['.', '/'])
            .filter(|step| !step.is_empty());
        return Some(steps.map(str::to_owned).collect());
    }

    let has_piece = |record: TreeNode| match &context.log.column {
        Some(wanted) => Fields::of([record].into_iter())
            .keys()
            .any(|key| key.eq_ignore_ascii_case(wanted)),
        None => record
            .children()
            .any(|field| is_item(first_entry(field).cell().text, context)),
    };
    let root = tree.roots().next()?;
    let is_sequence = |field: TreeNode| {
        field.key() == RESULT_KEY
            || (SEQUENCE_KEYS.contains(&field.key()) && first_entry(field).text().is_some())
    };
    if context.log.column.is_none() && first_entry(root).children().any(is_sequence) {
        return None;
    }

    let mut values = VecDeque::from([(Vec::new(), root)]);
    while let Some((path, value)) = values.pop_front() {
        let is_list =
            value.kind() == NodeKind::Array || (path.is_empty() && tree.roots().nth(1).is_some());
        if is_list && has_piece(first_entry(value)) {
            return Some(path);
        }
        let inner = first_entry(value)
            .children()
            .filter(|field| field.text().is_none());
        values.extend(inner.map(|field| ([&path[..], &[field.key().to_owned()]].concat(), field)));
    }
    has_piece(root).then(Vec::new)
}

/// A value, or the first in it that is no array if it is one.
fn first_entry(value: TreeNode<'_>) -> TreeNode<'_> {
    let first = value
        .children()
        .next()
        .filter(|_| value.kind() == NodeKind::Array);
    first.map_or(value, first_entry)
}

/// Turns records into the rows of a log.
struct Records {
    fields: Fields,
    row: Grid,
    draws: Draws,
}

impl Records {
    /// For records with the fields of this one.
    fn like(
        first: TreeNode,
        inherited: &[(String, String)],
        context: SequenceContext,
    ) -> Result<Records> {
        let mut fields = Fields::of([first].into_iter());
        // The first record's list may be empty, and so not show the fields of those in it.
        let is_inside_a_field = |column: &&str| {
            column.split_once('.').is_some_and(|(key, _)| {
                first
                    .field(key)
                    .is_some_and(|it| it.children().next().is_none())
            })
        };
        context
            .log
            .columns()
            .filter(is_inside_a_field)
            .for_each(|column| fields.add(column));
        let is_wanted = |key: &str| {
            let conditions = context.file.options.only.iter().map(|it| &*it.column);
            context
                .log
                .columns()
                .chain(conditions)
                .any(|column| column.eq_ignore_ascii_case(key))
        };
        inherited
            .iter()
            .filter(|(key, _)| is_wanted(key))
            .for_each(|(key, _)| fields.add(key));

        let mut row = Grid::default();
        row.push(first.line(), fields.keys());
        row.push_typed(first.line(), fields.cells(first, inherited));
        let draws = Draws::new(LogLayout::of_records(&row, context)?, context)?;
        Ok(Records { fields, row, draws })
    }

    fn take(
        &mut self,
        record: TreeNode,
        inherited: &[(String, String)],
        feed: &mut Feed,
    ) -> Result<()> {
        self.row.clear();
        self.row
            .push_typed(record.line(), self.fields.cells(record, inherited));
        self.row
            .each_row(feed.context.file.watch, |row| self.draws.take(row, feed))
    }
}

struct Walker<'a, 'f, R: Read> {
    json: Json<'f, R>,
    feed: &'a mut Feed<'f>,
    scanner: Scanner,
    /// The keys that lead to the pieces, through any arrays. A number chooses one value of an array.
    path: &'a [String],
    /// Whether an object there is one draw.
    has_records: bool,
    records: Option<Records>,
    /// The latest record or scalar.
    value: Tree,
    /// The scalars of the objects round the records, such as a player's id.
    inherited: Vec<(String, String)>,
}

impl<R: Read> Walker<'_, '_, R> {
    /// Whether another value follows, and is wanted.
    fn has_next(&mut self) -> Result<bool> {
        self.feed.context.file.watch.poll()?;
        Ok(self.feed.demand().is_continue() && self.json.step(JsonReader::has_next)?)
    }

    /// Reads an array, with `entry` for each of its values and their numbers from 1.
    fn entries(&mut self, mut entry: impl FnMut(&mut Self, usize) -> Result<()>) -> Result<()> {
        self.json.step(JsonReader::begin_array)?;
        let mut number = 0;
        while self.has_next()? {
            number += 1;
            entry(self, number)?;
        }
        if self.feed.demand().is_break() {
            Ok(())
        } else {
            self.json.step(JsonReader::end_array)
        }
    }

    /// Reads an object, with `member` for each of its values and their keys.
    fn members(&mut self, mut member: impl FnMut(&mut Self, String) -> Result<()>) -> Result<()> {
        self.json.step(JsonReader::begin_object)?;
        while self.has_next()? {
            let key = self.json.step(JsonReader::next_name_owned)?;
            member(self, key)?;
        }
        if self.feed.demand().is_break() {
            Ok(())
        } else {
            self.json.step(JsonReader::end_object)
        }
    }

    /// Reads the pieces that are this far into the next value.
    fn walk(&mut self, path: &[String]) -> Result<()> {
        let kind = self.json.step(JsonReader::peek)?;
        self.feed.line = self.json.line();
        match (kind, path) {
            (ValueType::Array, [step, rest @ ..]) if let Ok(wanted) = step.parse::<usize>() => self
                .entries(|walker, number| {
                    if number == wanted {
                        walker.walk(rest)
                    } else {
                        walker.skip()
                    }
                }),
            (ValueType::Array, _) => self.entries(|walker, _| walker.walk(path)),
            (ValueType::Object, [step, rest @ ..]) => {
                let outer = self.inherited.len();
                let here = &self.path[..self.path.len() - path.len()];
                self.members(|walker, key| {
                    if key == *step {
                        walker.walk(rest)
                    } else {
                        walker.pass(here, key, false)
                    }
                })?;
                self.inherited.truncate(outer);
                Ok(())
            }
            (_, [_, ..]) => self.skip(),
            (ValueType::Object, []) if self.has_records => self.record(),
            _ if self.feed.context.log.arranges()
                || !self.feed.context.file.options.only.is_empty() =>
            {
                Err(self.feed.blame(no_column()))
            }
            (ValueType::Object, []) => self.result(),
            (ValueType::String, []) => self.string_of_pieces(),
            (_, []) => {
                let symbol = self.scalar()?;
                self.feed
                    .symbol(if symbol.is_empty() { "null" } else { &symbol })
            }
        }
    }

    fn skip(&mut self) -> Result<()> {
        self.json.step(JsonReader::skip_value)
    }

    fn read_value(&mut self) -> Result<()> {
        self.value.clear();
        self.json.add("", &mut self.value, limits::MARKUP_BYTES)
    }

    fn scalar(&mut self) -> Result<String> {
        self.read_value()?;
        Ok(self.value.roots().filter_map(TreeNode::text).collect())
    }

    /// Passes over a value that is beside the path, under this key. A scalar is inherited by the
    /// records that follow. Another list of records is an error, unless the user has chosen.
    fn pass(&mut self, outer: &[String], key: String, is_in_list: bool) -> Result<()> {
        let context = self.feed.context;
        let is_beside_path = self.path.starts_with(outer);
        let path = [outer, std::slice::from_ref(&key)].concat();
        match self.json.step(JsonReader::peek)? {
            ValueType::Array | ValueType::Object if context.log.path.is_some() => self.skip(),
            ValueType::Array => {
                self.entries(|walker, _| match walker.json.step(JsonReader::peek)? {
                    ValueType::Object => {
                        walker.members(|walker, key| walker.pass(&path, key, true))
                    }
                    _ => walker.skip(),
                })
            }
            ValueType::Object => self.members(|walker, key| walker.pass(&path, key, false)),
            _ => {
                let text = self.scalar()?;
                let wanted = context.log.column.as_ref();
                if is_in_list
                    && wanted.map_or_else(
                        || is_item(&text, context),
                        |it| it.eq_ignore_ascii_case(&key),
                    )
                {
                    return Err(context
                        .file
                        .origin
                        .blame(self.json.line(), several_lists([self.path, outer])));
                }
                if is_beside_path && self.inherited.len() < limits::JSON_KEYS {
                    self.inherited.push((key, text));
                }
                Ok(())
            }
        }
    }

    fn record(&mut self) -> Result<()> {
        self.read_value()?;
        for record in self.value.roots() {
            let records = match &mut self.records {
                Some(records) => records,
                unset => unset.insert(Records::like(record, &self.inherited, self.feed.context)?),
            };
            records.take(record, &self.inherited, self.feed)?;
        }
        Ok(())
    }

    /// Reads an object that has a whole sequence in it. Other results of tetro's, such as a
    /// `seed`, hold no pieces and are passed over.
    fn result(&mut self) -> Result<()> {
        let mut is_known = false;
        self.members(|walker, key| {
            let is_sequence = SEQUENCE_KEYS.contains(&&*key);
            is_known |= is_sequence || key == RESULT_KEY;
            if is_sequence {
                walker.walk(&[])
            } else {
                walker.skip()
            }
        })?;
        if is_known {
            Ok(())
        } else {
            Err(self.feed.blame(no_column()))
        }
    }

    /// Reads a name or, where names need no separators, any number of them. A whole game may be
    /// one string, so it is read a part at a time.
    fn string_of_pieces(&mut self) -> Result<()> {
        let (feed, scanner) = (&mut *self.feed, &mut self.scanner);
        let names = feed.context.names;
        let mut is_first = true;
        self.json.string_parts(|part| {
            let is_whole = std::mem::take(&mut is_first) && part.len() < CHUNK;
            let is_name = || part.is_empty() || names.find(whole_characters(part)).is_some();
            if (is_whole && is_name()) || !names.are_single_characters() {
                feed.symbol(whole_characters(part))?;
                return Ok(ControlFlow::Continue(()));
            }
            scanner.push(part, feed)?;
            Ok(feed.demand())
        })?;
        scanner.finish(feed)
    }
}

fn several_lists(paths: [&[String]; 2]) -> Error {
    let paths = paths.map(|path| quoting::word(&path.join(".")).into_owned());
    let error = error!(
        "there are several lists of records: {}",
        paths.iter().join(" and ")
    );
    paths
        .iter()
        .fold(error, |error, path| error.adding(format!("--path {path}")))
}
