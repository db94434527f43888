//! Sequences of pieces, streamed from plain text, a log or JSON in constant memory.

mod feed;
mod json;
mod letters;
mod log;
mod plain;
mod tokens;

use std::io::{Cursor, Read};

use super::decode::{self, CHUNK};
use super::{Origin, foreign, table};
use crate::base::error::{Result, error};
use crate::base::names::Names;
use crate::base::text;
use crate::base::watch::Unwatched;
use crate::check::Sink;
use feed::Feed;

pub use feed::{Games, SequenceContext};

/// The start of a stream of UTF-8.
pub struct StreamStart {
    bytes: Vec<u8>,
}

impl StreamStart {
    pub fn of(stream: &mut impl Read) -> Result<StreamStart> {
        let mut bytes = Vec::new();
        decode::read_chunk(stream, &mut bytes)?;
        Ok(StreamStart { bytes })
    }

    /// Whether the stream is a table of how often each item came, and so no sequence. It is not,
    /// if the user has named a `column` that holds no counts.
    pub fn lists_counts(&self, column: Option<&str>) -> bool {
        let lines = text::unix_lines(self.whole_lines());
        let holds_counts = |column| {
            table::read_counts(&lines, Some(column), Origin::Typed, &drop, &Unwatched).is_ok()
        };
        table::lists_counts(&lines) && column.is_none_or(holds_counts)
    }

    fn is_all(&self) -> bool {
        self.bytes.len() < CHUNK
    }

    fn text(&self) -> &str {
        plain::whole_characters(&self.bytes)
    }

    fn whole_lines(&self) -> &str {
        let text = self.text();
        if self.is_all() {
            return text;
        }
        &text[..text.rfind(['\n', '\r']).unwrap_or(0)]
    }
}

/// Passes the pieces of a stream of UTF-8 to `sink`. A stream with none is an error.
pub fn read(mut stream: impl Read, context: SequenceContext, sink: &mut dyn Sink) -> Result<()> {
    let sample = StreamStart::of(&mut stream)?;
    let stream = Cursor::new(&sample.bytes).chain(stream);
    let mut feed = Feed::new(context, sink);

    if sample.is_all()
        && let Some(item) = context.names.find(sample.text().trim())
    {
        feed.piece(item)?;
        return feed.finish();
    }

    let blame = |error| context.origin.blame_whole(error);
    refuse_counts(&sample, context).map_err(blame)?;

    if is_json(sample.text(), context.names) {
        if let Err(error) = json::read(stream, &mut feed) {
            // A log may share a few keys with another program's file, so this only explains.
            foreign::refuse(sample.text()).map_err(blame)?;
            return Err(error);
        }
        return feed.finish();
    }

    foreign::refuse(sample.text()).map_err(blame)?;
    match log::detect(sample.whole_lines(), context)? {
        Some(layout) => log::read(stream, &layout, &mut feed)?,
        None => plain::read(stream, &mut feed)?,
    }
    feed.finish()
}

/// A table of counts could pass for a log with one piece in each row.
fn refuse_counts(sample: &StreamStart, context: SequenceContext) -> Result<()> {
    if sample.lists_counts(context.column) {
        let help = "`audit` and `stats` take counts; for the rest, write out the pieces in order";
        return Err(error!("this is a table of counts, not a sequence").help(help));
    }
    Ok(())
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
        _ => false,
    }
}

/// Whether a character may stand between pieces, unless it is one itself.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;|[]()\"'“”‘’→\u{feff}\u{200b}\u{1a}".contains(c)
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
