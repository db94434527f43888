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

use encoding_rs::Encoding;

use super::decode::{self, CHUNK, Capacity, TextStream, read_chunk, whole_characters};
use super::{Passage, foreign};
use crate::base::error::{Error, Result, error};
use crate::base::host::Host;
use crate::base::{limits, text};
use delimited::{NO_DELIMITER, Splitter};

pub(super) use grid::{Cell, CellKind, Grid, LIST_SEPARATOR, Row};
pub(super) use header::Header;
pub(super) use options::skippable;
pub use options::{Condition, FileOptions, Headed, LineSet};
pub(super) use workbook::Sheet;

/// The rows by which a file's layout is told.
const SAMPLED_ROWS: usize = 60;

/// What is known of a file, and whom to tell about it.
#[derive(Clone, Copy)]
pub struct FileContext<'a> {
    /// What messages call it, unless it is typed in a command.
    pub name: Option<&'a str>,
    pub options: &'a FileOptions,
    /// Its length, if it is no pipe.
    pub size: Option<u64>,
    pub host: &'a dyn Host,
}

impl FileContext<'_> {
    /// Opens it for one of the readers, whose errors then name it.
    pub fn read<T>(
        self,
        bytes: impl Read,
        reader: impl FnOnce(Content, FileContext) -> Result<T>,
    ) -> Result<T> {
        let read = Content::open(bytes, self).and_then(|content| reader(content, self));
        read.map_err(|error| self.naming(error))
    }

    /// An error or a warning, with the file and the line before its message.
    pub(super) fn naming(self, error: Error) -> Error {
        match self.name {
            Some(name) => error.in_file(name),
            None => error,
        }
    }

    /// Whether its name ends so, in any case.
    pub(super) fn ends_with(self, ending: &str) -> bool {
        self.name
            .is_some_and(|name| name.to_lowercase().ends_with(ending))
    }

    /// Fails for a line that starts with `#` and fits among the data, unless the user takes it.
    pub(super) fn check_hashed(self, line: usize, text: &str) -> Result<()> {
        if self.options.take.contains(line) {
            return Ok(());
        }
        let error = error!("`{}` may be data or a comment", text::excerpt(text))
            .offer(format!("--take {line}"), "read it");
        Err(skippable(error, [line]).literally().on_line(line))
    }
}

/// What a file holds. It can be read once.
pub enum Content<'a> {
    Text(Text<'a>),
    Sheet(Sheet),
}

/// A stream of UTF-8 whose start has been read.
pub struct Text<'a> {
    pub(super) start: Vec<u8>,
    pub(super) rest: Box<TextStream<Box<dyn Read + 'a>>>,
}

impl<'a> Content<'a> {
    /// The text of a file, or a sheet of a workbook.
    fn open(mut bytes: impl Read + 'a, file: FileContext) -> Result<Content<'a>> {
        let mut start = Vec::new();
        read_chunk(&mut bytes, &mut start)?;
        if foreign::is_workbook(&start) {
            return workbook::read(Cursor::new(start).chain(bytes), file).map(Content::Sheet);
        }
        if file.options.sheet.is_some() {
            return Err(error!("this is not a workbook, so it has no sheets"));
        }
        if file.options.encoding.is_none() {
            foreign::refuse_binary(&start)?;
        }
        Content::of_text(Cursor::new(start).chain(bytes), file.options.encoding)
    }

    pub fn of_text(bytes: impl Read + 'a, encoding: Option<&'static Encoding>) -> Result<Self> {
        let bytes: Box<dyn Read> = Box::new(bytes);
        let (mut start, mut rest) = (Vec::new(), Box::new(TextStream::new(bytes, encoding)));
        read_chunk(&mut rest, &mut start)?;
        Ok(Content::Text(Text { start, rest }))
    }

    /// Its first rows as each of these delimiters cuts them, if it has that one, and then uncut.
    pub(super) fn samples(&self, delimiters: &[u8], file: FileContext) -> Vec<(u8, Grid)> {
        let first_rows = |grid: &Grid| {
            let rows = grid
                .rows()
                .filter(|it| !file.options.skip.contains(it.line));
            rows.take(SAMPLED_ROWS).collect()
        };
        let lines = match self {
            Content::Text(text) => Passage::whole(text.first_lines()).sample(),
            Content::Sheet(sheet) => return vec![(NO_DELIMITER, first_rows(&sheet.grid))],
        };

        let declared = delimited::declared(lines.text);
        let mut delimiters = declared.map_or(delimiters.to_vec(), |declared| vec![declared]);
        delimiters.retain(|delimiter| lines.text.as_bytes().contains(delimiter));
        delimiters.push(NO_DELIMITER);
        let sample = |it| (it, first_rows(&delimited::split_sample(lines, it)));
        delimiters.into_iter().map(sample).collect()
    }

    /// Gives `visit` each row until it has had enough. Text takes constant memory.
    pub(super) fn each_row(
        self,
        delimiter: u8,
        file: FileContext,
        mut visit: impl FnMut(Row) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        match self {
            Content::Text(text) => {
                let mut splitter = Splitter::new(delimiter);
                let flow =
                    text.each_line(file, |line, text| match splitter.row(line, text)? {
                        Some(row) => visit(row),
                        None => Ok(ControlFlow::Continue(())),
                    })?;
                if flow.is_continue() {
                    splitter.finish()?;
                }
            }
            Content::Sheet(sheet) => {
                for row in sheet.grid.rows() {
                    file.host.poll()?;
                    if visit(row)?.is_break() {
                        break;
                    }
                }
            }
        }
        Ok(())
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
        &start[..start.rfind('\n').unwrap_or(0)]
    }

    pub(super) fn stream(self) -> impl Read + 'a {
        Cursor::new(self.start).chain(self.rest)
    }

    /// All of it. A line that the user leaves out is an empty comment.
    pub(super) fn whole(self, capacity: Capacity, file: FileContext) -> Result<String> {
        let text = decode::read_all(self.stream(), file.size, capacity, file.host)?;
        Ok(file.options.skip.commented_out(text))
    }

    /// Gives `visit` each line that the user has not left out, with its number.
    pub(super) fn each_line(
        self,
        file: FileContext,
        mut visit: impl FnMut(usize, &str) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let mut stream = self.stream();
        let mut buffer = Vec::new();
        let mut line = 1;
        let mut done = 0;
        loop {
            let read = read_chunk(&mut stream, &mut buffer)?;
            done += read as u64;
            file.host.progress(done, file.size)?;
            if read == 0 {
                // DOS programs end a file with Ctrl-Z.
                buffer.pop_if(|last| *last == 0x1a);
                buffer.push(b'\n');
            }

            let lines = whole_characters(&buffer);
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', lines.as_bytes()) {
                let is_wanted = !file.options.skip.contains(line);
                if is_wanted && visit(line, &lines[start..end])?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                start = end + 1;
                line += 1;
            }
            buffer.drain(..start);

            if read == 0 {
                return Ok(ControlFlow::Continue(()));
            }
            if buffer.len() > limits::TOKEN_BYTES {
                let error = limits::exceeded_bytes("this line", limits::TOKEN_BYTES);
                return Err(error.on_line(line));
            }
        }
    }
}
