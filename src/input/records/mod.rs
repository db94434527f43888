//! The one reader: rows of typed cells from delimited text, a workbook, or JSON and its kin.

pub(super) mod delimited;
mod grid;
pub(super) mod header;
pub(super) mod headings;
mod options;
pub(super) mod tree;
mod workbook;

use std::io::{Cursor, Read};
use std::ops::ControlFlow;

use super::decode::{self, CHUNK, Capacity, TextStream, UnixLines, read_chunk, whole_characters};
use super::{Origin, Passage, Warn, foreign};
use crate::base::error::{Result, error};
use crate::base::watch::Watch;
use crate::base::{limits, text};
use delimited::{NO_DELIMITER, Splitter};

pub(super) use grid::{Cell, CellKind, Grid, GridRow, LIST_SEPARATOR};
pub use options::{Condition, FileOptions, Headed, LineSet};
pub(super) use options::{skippable, take_or_skip};
pub(super) use workbook::Sheet;

/// The rows by which a file's layout is told.
pub const SAMPLED_ROWS: usize = 60;

/// What is known of a file, and whom to tell about it.
#[derive(Clone, Copy)]
pub struct FileContext<'a> {
    pub origin: Origin<'a>,
    pub options: &'a FileOptions,
    /// Its length, if that is known.
    pub size: Option<u64>,
    pub warn: Warn<'a>,
    pub watch: &'a dyn Watch,
}

/// What a file holds. It can be read once.
pub enum Content<'a> {
    Text(Text<'a>),
    Sheet(Sheet),
}

/// A stream of UTF-8 whose start has been read.
pub struct Text<'a> {
    start: Vec<u8>,
    rest: Box<dyn Read + 'a>,
}

/// The first rows of a file, as one delimiter cuts them.
pub(super) struct Sample {
    pub delimiter: u8,
    pub grid: Grid,
}

impl<'a> Content<'a> {
    /// The text of a file, or a sheet of a workbook.
    pub fn open(mut bytes: impl Read + 'a, file: FileContext<'a>) -> Result<Content<'a>> {
        let FileContext {
            origin, options, ..
        } = file;
        let blame = |error| origin.blame_whole(error);
        let mut start = Vec::new();
        read_chunk(&mut bytes, &mut start).map_err(blame)?;

        if foreign::is_workbook(&start) {
            let sheet = workbook::read(Cursor::new(start).chain(bytes), file);
            return sheet.map(Content::Sheet).map_err(blame);
        }
        if options.sheet.is_some() {
            return Err(blame(error!("this is not a workbook, so it has no sheets")));
        }
        if options.encoding.is_none() {
            foreign::refuse_binary(&start).map_err(blame)?;
        }
        let bytes = Cursor::new(start).chain(bytes);
        Content::of_text(TextStream::new(bytes, options.encoding, origin))
    }

    /// A stream that is UTF-8 already.
    pub fn of_text(mut stream: impl Read + 'a) -> Result<Content<'a>> {
        let mut start = Vec::new();
        read_chunk(&mut stream, &mut start)?;
        let rest = Box::new(stream);
        Ok(Content::Text(Text { start, rest }))
    }

    /// Its first rows as each of these delimiters cuts them, if it has that one, and then uncut.
    pub(super) fn samples(&self, delimiters: &[u8], file: FileContext) -> Vec<Sample> {
        let lines = match self {
            Content::Text(text) => text::unix_lines(text.first_lines()),
            Content::Sheet(sheet) => {
                let (delimiter, grid) = (NO_DELIMITER, sheet.grid.first(SAMPLED_ROWS));
                return vec![Sample { delimiter, grid }];
            }
        };
        let lines = Passage::whole(&lines).sample();

        let declared = delimited::declared(lines.text);
        let mut delimiters = declared.map_or(delimiters.to_vec(), |declared| vec![declared]);
        delimiters.retain(|delimiter| lines.text.as_bytes().contains(delimiter));
        delimiters.push(NO_DELIMITER);
        let sample = |delimiter| {
            let mut grid = delimited::split_sample(lines, delimiter);
            grid.retain(|row| !file.options.skip.contains(row.line));
            let grid = grid.first(SAMPLED_ROWS);
            Sample { delimiter, grid }
        };
        delimiters.into_iter().map(sample).collect()
    }

    /// Gives `visit` each row in turn. Text takes constant memory.
    pub(super) fn each_row(
        self,
        delimiter: u8,
        file: FileContext,
        mut visit: impl FnMut(GridRow) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let text = match self {
            Content::Text(text) => text,
            Content::Sheet(sheet) => return sheet.grid.each_row(file.watch, visit),
        };

        let mut splitter = Splitter::new(delimiter, file.origin);
        let mut grid = Grid::default();
        let flow = text.each_line(file, |line, text| {
            grid.clear();
            splitter.push(line, text, &mut grid)?;
            grid.rows()
                .next()
                .map_or(Ok(ControlFlow::Continue(())), &mut visit)
        })?;
        match flow {
            ControlFlow::Continue(()) => splitter.finish(),
            ControlFlow::Break(()) => Ok(()),
        }
    }
}

impl<'a> Text<'a> {
    pub(super) fn start(&self) -> &str {
        whole_characters(&self.start)
    }

    /// Whether its start is all of it.
    pub(super) fn is_short(&self) -> bool {
        self.start.len() < CHUNK
    }

    /// Its start, without any line that is cut off.
    pub(super) fn first_lines(&self) -> &str {
        let start = self.start();
        if self.is_short() {
            return start;
        }
        &start[..start.rfind(['\n', '\r']).unwrap_or(0)]
    }

    pub(super) fn stream(self) -> impl Read + 'a {
        Cursor::new(self.start).chain(self.rest)
    }

    /// All of it, with LF line ends. A line that the user leaves out is an empty comment.
    pub(super) fn whole(self, capacity: Capacity, file: FileContext) -> Result<String> {
        let text = decode::read_all(self.stream(), file.size, capacity, file.origin, file.watch)?;
        Ok(file.options.skip.commented_out(text))
    }

    /// Gives `visit` each line that the user has not left out, with its number.
    pub(super) fn each_line(
        self,
        file: FileContext,
        mut visit: impl FnMut(usize, &str) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let mut stream = UnixLines::new(self.stream());
        let mut buffer = Vec::new();
        let mut line = 1;
        let mut done = 0;
        loop {
            let read = read_chunk(&mut stream, &mut buffer)?;
            done += read as u64;
            file.watch.progress(done, file.size)?;
            if read == 0 {
                // DOS programs end a file with Ctrl-Z.
                buffer.pop_if(|last| *last == 0x1a);
                buffer.push(b'\n');
            }

            let length = memchr::memrchr(b'\n', &buffer).map_or(0, |end| end + 1);
            let lines = whole_characters(&buffer[..length]);
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', lines.as_bytes()) {
                if !file.options.skip.contains(line) && visit(line, &lines[start..end])?.is_break()
                {
                    return Ok(ControlFlow::Break(()));
                }
                start = end + 1;
                line += 1;
            }
            buffer.drain(..length);

            if read == 0 {
                return Ok(ControlFlow::Continue(()));
            }
            if buffer.len() > limits::TOKEN_BYTES {
                let error = limits::exceeded_bytes("this line", limits::TOKEN_BYTES);
                return Err(file.origin.blame(line, error));
            }
        }
    }
}
