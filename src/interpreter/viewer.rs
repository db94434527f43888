//! Where the results of a run go.

use super::highlight::highlighted_lines;
use crate::base::error::Result;
use crate::output::render::{Format, Page};
use crate::output::report::{Report, Style, line};
use crate::session::journal::Journal;

/// What is shown before a statement, at the prompt and under `--echo`.
pub const PROMPT: &str = "tetro> ";
/// The same for the later lines of a block.
pub const CONTINUATION: &str = "  ...> ";

/// Shows a run to its user.
pub trait Viewer {
    /// Shows a result. `format` is text or JSON.
    fn report(&mut self, report: Report, format: Format) -> Result<()>;

    /// Shows a statement that is about to run, a comment, or an empty line, as it is written.
    fn echo(&mut self, written: &str) -> Result<()>;

    /// Learns that a top-level statement has succeeded, and what would now be saved.
    fn completed(&mut self, _journal: &Journal) {}

    /// Passes on whatever is held back.
    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    /// Whether a person is watching the results as they come.
    fn is_watched(&self) -> bool {
        false
    }
}

impl Viewer for Page<'_> {
    fn report(&mut self, report: Report, format: Format) -> Result<()> {
        Page::report(self, &report, format)
    }

    fn echo(&mut self, written: &str) -> Result<()> {
        if written.is_empty() || written.starts_with('#') {
            return self.line(&written.into());
        }

        let mut prompt = PROMPT;
        for highlighted in highlighted_lines(written) {
            self.line(&line![Style::Faint.of(prompt), highlighted])?;
            prompt = CONTINUATION;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        Page::flush(self)
    }

    fn is_watched(&self) -> bool {
        self.screen.is_terminal
    }
}

/// Shows nothing.
pub struct Nobody;

impl Viewer for Nobody {
    fn report(&mut self, _: Report, _: Format) -> Result<()> {
        Ok(())
    }

    fn echo(&mut self, _: &str) -> Result<()> {
        Ok(())
    }
}
