//! Recording top-level statements in the journal, saving it, and opening what was saved.
//!
//! A statement gives the same result again if it gets the same answers from the host. So the host
//! is wrapped in one that writes those answers into the journal as notes, and that gives them back
//! while a saved session is being opened.

mod host;
mod opening;
mod replay;
pub mod skipping;
mod upgrade;

use std::io::Write;
use std::path::Path;

use host::Draft;
pub use host::{Recorder, RecordingHost};
pub use upgrade::with_header;

use super::frame::StatementFlow;
use super::runner::Runner;
use crate::base::error::{Error, Result};
use crate::base::host::Existing;
use crate::base::source::Span;
use crate::commands::{self, Handler};
use crate::output::report::Report;
use crate::session::saved::Note;

/// The commands that make their sequence the session's last.
const CHECKS: [&str; 5] = ["verify", "stats", "audit", "identify", "fit"];

/// Whether a word names a command that deals nothing and changes no setting.
fn only_prints(word: &str) -> bool {
    const REPORTS: [&str; 7] = [
        "compare", "methods", "sweep", "solve", "words", "state", "echo",
    ];
    commands::find(word).is_some_and(|command| {
        matches!(command.handler, Handler::Computes(_) | Handler::Answers(_))
            || CHECKS.contains(&command.name)
            || REPORTS.contains(&command.name)
    })
}

impl Runner<'_> {
    /// Runs the top-level statement at `span`, and records it if it succeeds.
    pub fn recorded(
        &mut self,
        span: Span,
        run: impl FnOnce(&mut Self) -> Result<StatementFlow>,
    ) -> Result<StatementFlow> {
        let (frame, recorder) = (self.frame, &self.state.recorder);
        if !frame.is_recorded || frame.written(span).starts_with('#') {
            return self.as_far_as_saved(run);
        }

        let mut draft = Draft::new(self.session, &frame.script.source, span, self.depth);
        draft.journal.note(Note::From(frame.called_as.clone()));
        let outer = recorder.draft.replace(Some(draft));
        let ran = self.as_far_as_saved(run);

        if let Some(draft) = recorder.draft.replace(outer)
            && ran.is_ok()
            && !draft.is_left_out
        {
            let command = frame.written(span).split_whitespace().next();
            if draft.has_read_long_pipe()
                && command.is_some_and(only_prints)
                && !draft.has_drawn(self.session)
            {
                self.session.journal.note(Note::Discard);
            } else {
                self.session.journal = draft.finish();
            }
        }
        ran
    }

    /// Runs a statement. One of a saved session ends where it was saved, and its `quit` does not
    /// end the session, which went on afterwards.
    fn as_far_as_saved(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<StatementFlow>,
    ) -> Result<StatementFlow> {
        let ran = run(self);
        if !self.frame.is_replayed {
            return ran;
        }

        let mut replay = self.state.recorder.replay.borrow_mut();
        match replay.as_mut().and_then(|replay| replay.stopped_at.take()) {
            Some(session) => *self.session = session,
            None => _ = ran?,
        }
        Ok(StatementFlow::Continue(()))
    }

    /// Leaves a command that changes nothing by itself, such as `help` or `run`, out of the
    /// journal. It stays if it is within a block, or if its words drew a random value.
    pub fn leave_out_of_journal(&self) {
        if let Some(draft) = &mut *self.state.recorder.draft.borrow_mut()
            && draft.depth == self.depth
        {
            draft.is_left_out = !draft.has_drawn(self.session);
        }
    }

    /// Whether the statement being run is left out, so that what it runs must be recorded instead.
    pub fn is_left_out_of_journal(&self) -> bool {
        let draft = self.state.recorder.draft.borrow();
        (draft.as_ref()).is_some_and(|draft| draft.is_left_out && draft.depth == self.depth)
    }

    /// Runs the `run` at `span`, and notes around what it ran where that came from, if asked to.
    pub fn marked_run(
        &mut self,
        path: &str,
        span: Span,
        run: impl FnOnce(&mut Self) -> Result<StatementFlow>,
    ) -> Result<StatementFlow> {
        if !(self.options.marks_runs && self.is_left_out_of_journal()) {
            return run(self);
        }
        self.session.journal.note(Note::Run {
            path: path.to_owned(),
            statement: self.frame.written(span).to_owned(),
        });
        let flow = run(self)?;
        self.session.journal.note(Note::End);
        Ok(flow)
    }

    pub fn save(&self, path: &str, existing: Existing) -> Result<Report> {
        let recorder = &self.state.recorder;
        let mut draft = recorder.draft.borrow_mut();
        let unfinished = draft.as_mut().filter(|draft| !draft.is_left_out);
        let stopped = unfinished.map(Draft::stopped_at_next_save);

        if let Some(replay) = &mut *recorder.replay.borrow_mut() {
            if replay.stops_at_next_save() {
                *draft = stopped;
                replay.stopped_at = Some(self.session.clone());
                // This unwinds to `as_far_as_saved`, since nothing recovers from an interruption.
                return Err(Error::interrupted());
            }
        } else {
            let journal = stopped.map_or_else(|| self.session.journal.clone(), Draft::finish);
            let script = journal.script()?;
            let mut write = |out: &mut dyn Write| {
                out.write_all(script.as_bytes())
                    .map_err(|cause| Error::writing(&format!("`{path}`"), &cause))
            };
            self.host
                .write_file(Path::new(path), existing, &mut write)?;
        }

        let report = Report {
            confirms: true,
            ..Report::default()
        };
        Ok(report.field("file", path).line(format!("saved {path}")))
    }
}
