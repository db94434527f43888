//! Writing reports as text, JSON, CSV, workbooks and SVG. Each format is written once, for every
//! command.

mod axis;
pub mod diagnostic;
mod diagram;
mod json;
pub mod paint;
mod pieces;
mod plot;
mod spreadsheet;
mod svg;
mod table;
pub mod view;
pub mod workbook;

use std::io::{self, Write};
use std::path::Path;

use super::report::{Line, Part, Report, StyledText};
use crate::base::error::{Error, Result, error};
use crate::base::host::Screen;
use crate::base::text;
use crate::base::watch::Watch;
use paint::paint;
pub use svg::sheet_summary;

/// Prose is hard to read in longer lines, however wide the screen.
const PROSE_WIDTH: usize = 100;

/// Somewhere to write, and how things should look there.
pub struct Page<'a> {
    /// Where the bytes go.
    pub out: &'a mut dyn Write,
    /// What errors call it.
    pub name: &'a str,
    /// How text is laid out there.
    pub screen: Screen,
    /// What long writing reports to.
    pub watch: &'a dyn Watch,
}

impl Page<'_> {
    /// Writes bytes as they are.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let written = self.out.write_all(bytes.as_ref());
        written.map_err(|cause| Error::writing(self.name, &cause))
    }

    /// Writes a report, unless it lacks this format.
    pub fn report(&mut self, report: &Report, format: Format) -> Result<()> {
        let rows = || report.rows.as_ref().ok_or_else(|| format.lacking());
        match format {
            Format::Text => self.parts(report.explanation.iter().chain(&report.text)),
            Format::Json => json::write(self, report),
            Format::Csv => spreadsheet::write_csv(self, rows()?),
            Format::Workbook => workbook::write(self, &[workbook::Sheet::of(report, None)?]),
            Format::Svg => match (&report.chart, &report.sheet) {
                (Some(chart), _) => self.write(svg::chart(chart, svg::SLIDE_WIDTH, self.watch)?),
                (None, Some(sheet)) => self.write(svg::sheet(&sheet(), self.watch)?),
                (None, None) => Err(format.lacking()),
            },
        }
    }

    /// Writes parts of a report as text.
    pub(super) fn parts<'p>(&mut self, parts: impl IntoIterator<Item = &'p Part>) -> Result<()> {
        let width = self.screen.width;
        for part in parts {
            self.watch.poll()?;
            match part {
                Part::Line(line) => self.line(line)?,
                Part::Lines { count, line } => self.lines((0..*count).map(&**line))?,
                Part::Prose(line) => self.lines(line.wrapped(width.min(PROSE_WIDTH)))?,
                Part::Table { table, bar, most } => table::write(self, table, *bar, *most)?,
                Part::Chart(chart) => self.lines(plot::draw(chart, width))?,
                Part::Sequence(segment, breaks) => pieces::write(self, segment, breaks)?,
            }
        }
        Ok(())
    }

    fn lines(&mut self, lines: impl IntoIterator<Item = Line>) -> Result<()> {
        for line in lines {
            self.watch.poll()?;
            self.line(&line)?;
        }
        Ok(())
    }

    /// Writes a line in its styles, with control characters other than tabs spelled out.
    pub fn line(&mut self, line: &Line) -> Result<()> {
        for StyledText { style, text } in &line.0 {
            if self.screen.color || text.contains(text::is_control) {
                let cells: Vec<_> = text.split('\t').map(text::visible).collect();
                self.write(paint(&cells.join("\t"), *style, self.screen.color))?;
            } else {
                self.write(text)?;
            }
        }
        self.write("\n")
    }

    /// Passes on whatever is buffered.
    pub fn flush(&mut self) -> Result<()> {
        let flushed = self.out.flush();
        flushed.map_err(|cause| Error::writing(self.name, &cause))
    }
}

/// The text that `write` puts on a plain page, which may be at most `limit` bytes.
pub fn to_string(
    limit: usize,
    watch: &dyn Watch,
    write: impl FnOnce(&mut Page) -> Result<()>,
) -> Result<String> {
    let mut buffer = BoundedBuffer {
        bytes: Vec::new(),
        limit,
    };
    write(&mut Page {
        out: &mut buffer,
        name: &format!("a text of more than {} MiB", limit >> 20),
        screen: Screen::PLAIN,
        watch,
    })?;
    Ok(String::from_utf8(buffer.bytes).expect("text is written in UTF-8"))
}

struct BoundedBuffer {
    bytes: Vec<u8>,
    limit: usize,
}

impl Write for BoundedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.limit {
            return Err(io::Error::other("it is past the limit on its size"));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// An output form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For people to read.
    Text,
    /// One object on one line.
    Json,
    /// The result's rows.
    Csv,
    /// The result's rows, as an `.xlsx` file.
    Workbook,
    /// The result's chart, or its blocks to print.
    Svg,
}

impl Format {
    /// The form that a file's ending asks for, if it asks for one. Fails for an ending that tetro
    /// does not write.
    pub fn for_file(path: &Path) -> Result<Option<Format>> {
        let ending = path.extension().unwrap_or_default();
        let ending = ending.to_string_lossy().to_lowercase();
        Ok(match ending.as_str() {
            "txt" => Some(Format::Text),
            "json" => Some(Format::Json),
            "csv" => Some(Format::Csv),
            "xlsx" => Some(Format::Workbook),
            "svg" => Some(Format::Svg),
            "" | "md" | "log" | "tetro" => None,
            other => {
                return Err(error!("tetro cannot write a .{} file", text::excerpt(other)).help(
                    "it writes .xlsx and .csv for tables, .svg for pictures, .json, and text as \
                     .txt, .md, .log or with no ending",
                ));
            }
        })
    }

    /// The error for a result that cannot be written in this form.
    pub fn lacking(self) -> Error {
        match self {
            Format::Svg => error!("this result has no chart").help(
                "odds, tallies, sweeps, `weights`, `pool` and `stats` have charts, and `blocks` \
                 and `design` have sheets to print",
            ),
            _ => error!("this result has no table").help("write it to a .json or .txt file"),
        }
    }
}
