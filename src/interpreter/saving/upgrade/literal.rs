//! Running a statement that the first release took as it was written, and that is now an error.

use std::rc::Rc;

use super::withheld;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::suggestion::Suggestion;
use crate::interpreter::frame::Ending;
use crate::interpreter::runner::Runner;
use crate::interpreter::saving::opening::Opening;
use crate::interpreter::viewer::Viewer;
use crate::output::render::Format;
use crate::output::report::Report;

/// The most mistakes that are mended in one statement.
const MOST_ATTEMPTS: usize = 100;

/// Runs a statement, and runs it again for as long as its error offers a literal reading, or is
/// for want of a withheld figure.
pub fn run(opening: &mut Opening, mut statement: String, line: usize) -> Result<Ending> {
    let outer = &mut *opening.runner;
    let mut before = outer.session.clone();
    let mut viewer = Resuming {
        viewer: outer.viewer,
        shown: 0,
        met: 0,
    };

    let mut attempts = 0;
    loop {
        let runner = &mut Runner {
            session: outer.session,
            viewer: &mut viewer,
            ..*outer
        };
        let caller = Rc::clone(&opening.caller);
        let mut attempt = Opening { runner, caller };
        let error = match attempt.run(&statement, line) {
            Err(error) if attempts < MOST_ATTEMPTS => error,
            ran => return ran,
        };
        let literal = error.literal_suggestion().or_else(|| as_a_yes(&error));
        let is_withheld = literal.is_none();
        // The error may lie in a script that the statement runs.
        let is_here = error.place().is_some_and(|it| it.source.text == statement);
        let mend = literal.or_else(|| withheld::replacement(&error));
        let Some(Suggestion { span, text }) = mend.filter(|_| is_here) else {
            return Err(error);
        };

        *attempt.runner.session = before;
        if is_withheld {
            withheld::leave_out(&statement[span.range()], &error, &mut attempt);
        }
        before = outer.session.clone();
        statement.replace_range(span.range(), &text);
        attempts += 1;
        viewer.met = 0;
    }
}

/// The first release said yes to what it could not check, and to what was too short to fail.
fn as_a_yes(error: &Error) -> Option<Suggestion> {
    let place = error.place()?;
    let before = place.source.text[..place.span.start].trim_end_matches(' ');
    let is_statement = before.is_empty() || before.ends_with(['{', ';', '\n']);
    let is_verify = place
        .source
        .written(place.span)
        .to_lowercase()
        .starts_with("verify ");

    let text = match error.kind() {
        ErrorKind::Undecided if is_statement => "echo yes",
        ErrorKind::Undecided => "true",
        ErrorKind::Assertion if is_verify => "true",
        _ => return None,
    };
    Some(Suggestion {
        span: place.span,
        text: text.to_owned(),
    })
}

/// Passes on only what no earlier attempt has shown.
struct Resuming<'a> {
    viewer: &'a mut dyn Viewer,
    shown: usize,
    /// The outputs of this attempt.
    met: usize,
}

impl Resuming<'_> {
    fn show(&mut self, show: impl FnOnce(&mut dyn Viewer) -> Result<()>) -> Result<()> {
        self.met += 1;
        if self.met <= self.shown {
            return Ok(());
        }
        self.shown = self.met;
        show(self.viewer)
    }
}

impl Viewer for Resuming<'_> {
    fn report(&mut self, report: Report, format: Format) -> Result<()> {
        self.show(|viewer| viewer.report(report, format))
    }

    fn echo(&mut self, written: &str) -> Result<()> {
        self.show(|viewer| viewer.echo(written))
    }

    fn flush(&mut self) -> Result<()> {
        self.viewer.flush()
    }

    fn is_watched(&self) -> bool {
        self.viewer.is_watched()
    }
}
