//! Finding the pieces in JSON, YAML or TOML as its values pass: an array of names, a result of
//! tetro's own, or a record for each draw.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::feed::{Feed, SequenceContext};
use super::log::{Draws, LogLayout, no_column};
use super::plain::Scanner;
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::{limits, quoting};
use crate::input::records::tree::{Event, Fields, NodeKind, Tree, TreeNode, Visitor, json};
use crate::input::records::{CellKind, Grid, Text};

/// The keys under which a whole sequence is looked for.
const SEQUENCE_KEYS: [&str; 3] = ["sequence", "pieces", "queue"];
/// The key that every result of tetro's has. Some, such as that of `seed`, hold no pieces.
const RESULT_KEY: &str = "command";

pub fn read_json(text: Text, feed: &mut Feed) -> Result<()> {
    let file = feed.context.file;
    let mut finder = Finder::new(&json::parse_start(text.start()), feed);
    json::read(text.stream(), 1, file.host, &mut finder)?;
    finder.finish()
}

pub fn read_tree(tree: &Tree, feed: &mut Feed) -> Result<()> {
    let mut finder = Finder::new(tree, feed);
    for root in tree.roots() {
        root.visit("", TreeNode::children, &mut finder)?;
    }
    finder.finish()
}

/// The keys that lead to the records: those that the user gives, or else those of the outermost
/// list whose first record has a piece. There are none if the pieces are not in records.
fn path_to_records(tree: &Tree, context: SequenceContext) -> Option<Vec<String>> {
    if let Some(path) = &context.log.path {
        let steps = path.trim_start_matches('$').split(['.', '/']);
        return Some(steps.filter(|it| !it.is_empty()).map_into().collect());
    }

    let is_piece = |field: TreeNode| context.is_item(first_entry(field).cell().text);
    let has_piece = |record: TreeNode| match &context.log.column {
        Some(wanted) => {
            let fields = Fields::of([record].into_iter());
            fields.keys().any(|key| key.eq_ignore_ascii_case(wanted))
        }
        None => record.children().any(is_piece),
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
        let record = first_entry(value);
        if is_list && has_piece(record) {
            return Some(path);
        }
        let inner = record.children().filter(|field| field.text().is_none());
        values.extend(inner.map(|field| ([&path[..], &[field.key().to_owned()]].concat(), field)));
    }
    (context.log.column.is_some() || has_piece(root)).then(Vec::new)
}

/// A value, or the first in it that is no array if it is one.
fn first_entry(value: TreeNode<'_>) -> TreeNode<'_> {
    match (value.kind(), value.children().next()) {
        (NodeKind::Array, Some(first)) => first_entry(first),
        _ => value,
    }
}

struct Finder<'a, 'f> {
    feed: &'a mut Feed<'f>,
    scanner: Scanner,
    /// The keys that lead to the records, through any arrays. A number chooses one value of an array.
    path: Option<Vec<String>>,
    /// The arrays and objects round the next value, outermost first.
    levels: Vec<Level>,
    /// The keys and scalars of the objects round the records, such as a player's id.
    inherited: Vec<(String, String)>,
    /// Whether a text has begun in parts.
    is_in_text: bool,
    /// As much as has come of the latest record, and its row.
    record: Tree,
    row: Grid,
    log: Option<(Fields, Draws<'f>)>,
}

struct Level {
    kind: NodeKind,
    key: String,
    /// The steps of the path that are left, unless it lies beside the path.
    steps_left: Option<usize>,
    /// The values that it has had.
    values: usize,
    /// How many scalars it inherits.
    inherited: usize,
    /// Its line, while it should hold a whole sequence and has not shown that it does.
    doubt: Option<usize>,
}

impl<'a, 'f> Finder<'a, 'f> {
    /// For values that start as this tree does.
    fn new(start: &Tree, feed: &'a mut Feed<'f>) -> Self {
        Finder {
            scanner: Scanner::new(feed.context),
            path: path_to_records(start, feed.context),
            feed,
            levels: Vec::new(),
            inherited: Vec::new(),
            is_in_text: false,
            record: Tree::default(),
            row: Grid::default(),
            log: None,
        }
    }

    fn finish(self) -> Result<()> {
        self.log.map_or(Ok(()), |(_, log)| log.finish(self.feed))
    }

    /// The steps of the path that are left at the next value, which has this key.
    fn steps_left(&mut self, key: &str) -> Option<usize> {
        let path = self.path.as_deref().unwrap_or_default();
        let Some(level) = self.levels.last_mut() else {
            return Some(path.len());
        };
        level.values += usize::from(!self.is_in_text);
        let left = level.steps_left?;
        match (level.kind, path.get(path.len() - left)) {
            (NodeKind::Object, Some(step)) => (key == step).then(|| left - 1),
            (NodeKind::Object, None) => {
                let is_sequence = SEQUENCE_KEYS.contains(&key);
                level.doubt.take_if(|_| is_sequence || key == RESULT_KEY);
                is_sequence.then_some(0)
            }
            (_, Some(step)) if let Ok(number) = step.parse::<usize>() => {
                (number == level.values).then(|| left - 1)
            }
            _ => Some(left),
        }
    }

    fn add_to_record(&mut self, key: &str, event: Event, line: usize) -> Result<()> {
        self.record.take(key, event, line)?;
        if self.record.bytes() > limits::MARKUP_BYTES {
            let error = limits::exceeded_bytes("this record", limits::MARKUP_BYTES);
            return Err(error.of_kind(ErrorKind::TooLarge).on_line(self.feed.line));
        }
        let (None, Some(record)) = (self.record.inside(), self.record.roots().next()) else {
            return Ok(());
        };

        let (fields, draws) = match &mut self.log {
            Some(log) => log,
            unset => unset.insert(log_like(record, &self.inherited, self.feed.context)?),
        };
        self.row.clear();
        let cells = fields.cells(record, &self.inherited);
        self.row.push(record.line(), cells);
        self.record.clear();
        self.row
            .rows()
            .try_for_each(|row| draws.take(row, self.feed))
    }

    /// Takes a scalar beside the path. The records that follow may inherit it. If it is a piece in
    /// another list of records, the user must choose.
    fn pass(&mut self, key: &str, text: &str) -> Result<()> {
        let (context, Some(path)) = (self.feed.context, &self.path) else {
            return Ok(());
        };
        let is_piece = || match &context.log.column {
            Some(wanted) => wanted.eq_ignore_ascii_case(key),
            None => context.is_item(text),
        };
        match &self.levels[..] {
            [.., outer] if outer.steps_left.is_some() => {
                self.inherited.push((key.to_owned(), text.to_owned()));
                self.inherited.truncate(limits::JSON_KEYS);
            }
            [.., list, record]
                if (list.kind, record.kind) == (NodeKind::Array, NodeKind::Object)
                    && context.log.path.is_none()
                    && is_piece() =>
            {
                let keys = self.levels.iter().map(|level| &level.key);
                let other = keys.filter(|key| !key.is_empty()).join(".");
                return Err(several_lists([&path.join("."), &other]).on_line(self.feed.line));
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads a name or, where names need no separators, any number of them.
    fn pieces(&mut self, text: &str, is_whole: bool) -> Result<()> {
        let names = self.feed.context.names;
        let is_name = is_whole && (text.is_empty() || names.find(text).is_some());
        if is_name || !names.are_single_characters() {
            return self.feed.symbol(text);
        }
        self.scanner.push(text.as_bytes(), self.feed)?;
        if !self.is_in_text {
            self.scanner.finish(self.feed)?;
        }
        Ok(())
    }
}

impl Visitor for Finder<'_, '_> {
    fn take(&mut self, key: &str, event: Event, line: usize) -> Result<()> {
        if self.record.inside().is_some() {
            return self.add_to_record(key, event, line);
        }
        if self.levels.is_empty() && self.log.is_none() && line > self.feed.line {
            self.feed.end_line()?;
        }
        self.feed.line = line;
        if let Event::Close = event
            && let Some(level) = self.levels.pop()
        {
            self.inherited.truncate(level.inherited);
            let fault = |line| Err(no_column().on_line(line));
            return level.doubt.map_or(Ok(()), fault);
        }

        let steps_left = self.steps_left(key);
        let was_in_text = std::mem::replace(&mut self.is_in_text, matches!(event, Event::Part(_)));
        let is_object = matches!(event, Event::Open(NodeKind::Object));
        let is_array = matches!(event, Event::Open(NodeKind::Array));
        match (event, steps_left) {
            (_, Some(0)) if is_object && self.path.is_some() => self.add_to_record("", event, line),
            (_, Some(0)) if !is_array && self.feed.context.needs_rows() => {
                Err(no_column().on_line(line))
            }
            (Event::Open(kind), _) => {
                self.levels.push(Level {
                    kind,
                    key: key.to_owned(),
                    steps_left,
                    values: 0,
                    inherited: self.inherited.len(),
                    doubt: (is_object && steps_left == Some(0)).then_some(line),
                });
                Ok(())
            }
            (Event::Part(text), Some(0)) => self.pieces(text, false),
            (Event::Scalar(cell), Some(0)) => match cell.kind {
                CellKind::Text => self.pieces(cell.text, !was_in_text),
                CellKind::Null => self.feed.symbol("null"),
                _ => self.feed.symbol(cell.text),
            },
            (Event::Scalar(cell), None) => self.pass(key, cell.text),
            _ => Ok(()),
        }
    }

    /// A whole game may be one string.
    fn takes_parts(&self) -> bool {
        self.record.inside().is_none()
    }

    fn demand(&self) -> ControlFlow<()> {
        self.feed.demand()
    }
}

/// The columns and the reader of a log whose records have the fields of this one.
fn log_like<'a>(
    first: TreeNode,
    inherited: &[(String, String)],
    context: SequenceContext,
) -> Result<(Fields, Draws<'a>)> {
    let mut fields = Fields::of([first].into_iter());
    for column in context.log.columns().chain(context.file.options.columns()) {
        // The first record's list may be empty, and so not show the fields of those in it.
        let list = column.split_once('.').and_then(|(key, _)| first.field(key));
        if list.is_some_and(|list| list.children().next().is_none()) {
            fields.add(column);
        }
        let outer = inherited
            .iter()
            .find(|it| it.0.eq_ignore_ascii_case(column));
        outer.inspect(|(key, _)| fields.add(key));
    }

    let mut grid = Grid::default();
    grid.push(first.line(), fields.keys());
    grid.push(first.line(), fields.cells(first, inherited));
    let draws = Draws::new(LogLayout::of_records(&grid, context)?, context)?;
    Ok((fields, draws))
}

fn several_lists(paths: [&str; 2]) -> Error {
    let [one, other] = paths.map(quoting::word);
    error!("there are several lists of records: {one} and {other}")
        .adding(format!("--path {one}"))
        .adding(format!("--path {other}"))
}
