//! Sequences of pieces, streamed from plain text, a log or JSON in constant memory.

mod feed;
mod letters;
mod log;
mod nested;
mod plain;
mod tokens;

use super::decode::Capacity;
use super::records::Content;
use super::records::delimited::NO_DELIMITER;
use super::records::tree::TreeNotation;
use super::{Passage, foreign, table};
use crate::base::error::{Result, error};
use crate::base::names::Names;
use crate::check::Sink;
use feed::Feed;
use log::{Draws, LogLayout};
use plain::Scanner;

pub use feed::{Games, SequenceContext};
pub use log::LogOptions;

/// Passes the pieces of a file to `sink`. A file with none is an error.
pub fn read(content: Content, context: SequenceContext, sink: &mut dyn Sink) -> Result<()> {
    let (file, log) = (context.file, context.log);
    // A table of counts could pass for a log with one piece in each row.
    if !log.arranges() && table::lists_counts(&content, log.column.as_deref(), file) {
        let help = "`audit` and `stats` take counts; for the rest, write out the pieces in order";
        return Err(error!("this is a table of counts, not a sequence").help(help));
    }

    let mut feed = Feed::new(context, sink);
    let Content::Text(text) = content else {
        read_rows(content, &mut feed)?;
        return feed.finish();
    };
    let explanation = foreign::refuse(text.start());
    let lone_item = context.names.find(text.start().trim());
    if let Some(item) = lone_item.filter(|_| text.is_short()) {
        feed.piece(item)?;
    } else if is_json(text.start(), context.names) {
        // A log may share a few keys with another program's file, so that only explains.
        nested::read_json(text, &mut feed).or_else(|error| explanation.and(Err(error)))?;
    } else if let Some(notation) = TreeNotation::by_ending(file.name) {
        let text = text.whole(Capacity::ITEMS, file)?;
        let tree = notation.parse(Passage::whole(&text), file.host)?;
        nested::read_tree(&tree, &mut feed)?;
    } else {
        explanation?;
        read_rows(Content::Text(text), &mut feed)?;
    }
    feed.finish()
}

/// Reads a log, or else plain text.
fn read_rows(content: Content, feed: &mut Feed) -> Result<()> {
    let (context, file) = (feed.context, feed.context.file);
    if context.log.path.is_some() {
        return Err(TreeNotation::needed());
    }
    if let Some((delimiter, layout)) = LogLayout::detect(&content, context)? {
        let mut draws = Draws::new(layout, context)?;
        content.each_row(delimiter, file, |row| {
            draws.take(row, feed).map(|()| feed.demand())
        })?;
        return draws.finish(feed);
    }

    let mut scanner = Scanner::new(context);
    match content {
        Content::Text(text) if file.options.skip.is_empty() => plain::read(text, feed),
        content => content.each_row(NO_DELIMITER, file, |row| {
            feed.line = row.line;
            for cell in row.typed_cells() {
                plain::read_cell(cell, Some(&mut scanner), feed)?;
            }
            feed.end_line()?;
            Ok(feed.demand())
        }),
    }
}

fn is_json(sample: &str, names: &Names) -> bool {
    if names.find("\"").is_some() {
        return sample.starts_with("{\"command\":");
    }

    let lines = sample.lines().map(str::trim_start);
    let content = lines.filter(|line| !line.starts_with('#') && !is_aside(line));
    let mut marks = content.flat_map(str::chars).filter(|c| !c.is_whitespace());
    match (marks.next(), marks.next()) {
        (Some('{' | '['), Some('"')) => true,
        (Some('['), Some('{' | '[')) => names.find("[").is_none(),
        (Some('{'), Some(_)) => names.find("{").is_none() && sample.contains(':'),
        _ => false,
    }
}

/// Whether a character may stand between pieces, unless it is one itself.
pub fn is_separator(c: char) -> bool {
    !c.is_ascii_alphanumeric()
        && (c.is_whitespace() || ",;|[]()\"'“”‘’→\u{feff}\u{200b}\u{1a}".contains(c))
}

/// Whether a line is a comment as code has them, or a Markdown fence. Comments that start with `#`
/// need more care, since so do other things.
pub fn is_aside(line: &str) -> bool {
    line.starts_with("//") || line.starts_with("```")
}

/// What lies beyond the end of a stretch of text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beyond {
    More,
    Nothing,
}
