//! Sequences of pieces, streamed from plain text, a log or JSON in constant memory.

mod feed;
mod json;
mod letters;
mod log;
mod plain;
mod tokens;

use super::decode::Capacity;
use super::records::delimited::NO_DELIMITER;
use super::records::tree::TreeNotation;
use super::records::{Content, Text};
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
    let mut feed = Feed::new(context, sink);
    let blame = |error| context.file.origin.blame_whole(error);
    // A table of counts could pass for a log with one piece in each row.
    if !context.log.arranges()
        && table::lists_counts(&content, context.log.column.as_deref(), context.file)
    {
        let help = "`audit` and `stats` take counts; for the rest, write out the pieces in order";
        return Err(blame(
            error!("this is a table of counts, not a sequence").help(help),
        ));
    }

    match content {
        Content::Text(text)
            if text.is_short()
                && let Some(item) = context.names.find(text.start().trim()) =>
        {
            feed.piece(item)?;
        }
        Content::Text(text) if is_json(text.start(), context.names) => {
            // A log may share a few keys with another program's file, so that only explains.
            let explanation = foreign::refuse(text.start()).map_err(blame);
            json::read(text, &mut feed).or_else(|error| explanation.and(Err(error)))?;
        }
        Content::Text(text)
            if let Some(notation) = TreeNotation::by_ending(context.file.origin) =>
        {
            read_markup(text, notation, &mut feed)?;
        }
        content => read_rows(content, &mut feed)?,
    }
    feed.finish()
}

/// YAML and TOML are read whole. Without records in them, they are plain text.
fn read_markup(text: Text, notation: TreeNotation, feed: &mut Feed) -> Result<()> {
    let file = feed.context.file;
    let text = text.whole(Capacity::ITEMS, file)?;
    let tree = notation.parse(Passage::whole(&text), file.origin, file.watch)?;
    if json::read_records(&tree, feed)?.is_none() {
        read_rows(Content::of_text(text.as_bytes())?, feed)?;
    }
    Ok(())
}

/// Reads a log, or else plain text.
fn read_rows(content: Content, feed: &mut Feed) -> Result<()> {
    let context = feed.context;
    let blame = |error| context.file.origin.blame_whole(error);
    if let Content::Text(text) = &content {
        foreign::refuse(text.start()).map_err(blame)?;
    }
    if context.log.path.is_some() {
        return Err(blame(error!(
            "`--path` is for JSON, YAML and TOML, and this is none of them"
        )));
    }

    if let Some((delimiter, layout)) = LogLayout::detect(&content, context)? {
        let mut draws = Draws::new(layout, context)?;
        content.each_row(delimiter, context.file, |row| draws.take(row, feed))?;
        return draws.finish(feed);
    }

    let mut scanner = Scanner::new(context);
    match content {
        Content::Text(text) if context.file.options.skip.is_empty() => {
            plain::read(text.stream(), feed)
        }
        content => content.each_row(NO_DELIMITER, context.file, |row| {
            feed.line = row.line;
            for cell in row.typed_cells() {
                log::feed_cell(cell, Some(&mut scanner), feed)?;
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

    let lines = sample.split(['\n', '\r']).map(str::trim_start);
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
