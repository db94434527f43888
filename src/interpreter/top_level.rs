//! Running a script's top-level statements: each is echoed, recorded, and undone if it fails.

use super::frame::{Ending, StatementFlow};
use super::runner::Runner;
use super::unbraced_dice::offering_rolls;
use crate::base::error::{Error, ErrorKind, Result};
use crate::language::syntax::{Statement, StatementKind};
use crate::session::saved;

impl Runner<'_> {
    /// Runs the frame's script.
    pub fn script(&mut self) -> Result<Ending> {
        let script = self.frame.script;
        script
            .calls
            .require(|name| self.session.functions.contains_key(name))?;
        if let Some(format) = saved::format_of(&script.source.text) {
            return self.open_saved(format);
        }

        let mut ending = Ending::Done;
        let mut echoed_to = 0;
        let mut closed_pipe: Option<Error> = None;

        let flow = script.each_statement(self.host, |statement| {
            self.state.answered_no.set(false);
            let ran = match closed_pipe {
                None => self.top_level(statement, echoed_to),
                Some(_) => script
                    .may_skip(statement, self.host)
                    .map(StatementFlow::Continue),
            };
            echoed_to = statement.shown.end;

            ending = match statement.kind {
                StatementKind::Comment => ending,
                StatementKind::Invoke(_) if self.state.answered_no.get() => Ending::AnsweredNo,
                _ => Ending::Done,
            };
            ran.or_else(|error| match error.kind() {
                ErrorKind::ClosedPipe => {
                    closed_pipe = Some(error);
                    Ok(StatementFlow::Continue(()))
                }
                _ => Err(error),
            })
        })?;

        match closed_pipe {
            // A no is still a no, even if nobody reads it.
            Some(_) if ending == Ending::AnsweredNo && self.frame.caller.is_none() => Ok(ending),
            Some(error) => Err(error),
            None if flow.is_break() => Ok(Ending::Quit),
            None => Ok(ending),
        }
    }

    /// Runs a statement of the script itself. If it fails, the session is put back as it was.
    fn top_level(&mut self, statement: &Statement, echoed_to: usize) -> Result<StatementFlow> {
        let script = self.frame.script;
        let is_closed_pipe = |error: &Error| error.kind() == ErrorKind::ClosedPipe;
        if self.depth == self.frame.callers() {
            self.state.files.begin_statement();
        }

        if let Err(error) = self.echo(statement, echoed_to) {
            if is_closed_pipe(&error) {
                script.may_skip(statement, self.host)?;
            }
            return Err(error);
        }

        let checkpoint = self.session.begin();
        let ran = self.recorded(statement.span, |runner| runner.statement(statement));
        if statement.has_block()
            && ran.as_ref().is_err_and(is_closed_pipe)
            && let Err(error) = script.may_skip(statement, self.host)
        {
            self.session.keep(checkpoint);
            return Err(error);
        }

        let shown = ran.and_then(|flow| self.viewer.flush().map(|()| flow));
        if shown.is_ok() && self.depth == 0 {
            self.viewer.completed(&self.session.journal);
        }
        match shown {
            Ok(_) => self.session.keep(checkpoint),
            Err(_) => self.session.undo(checkpoint),
        }
        shown.map_err(|error| {
            let error = error.in_statement(statement.span).in_source(&script.source);
            offering_rolls(error, statement, &script.source)
        })
    }

    /// Under `--echo`, shows a statement as it is written, after any blank line since `echoed_to`.
    fn echo(&mut self, statement: &Statement, echoed_to: usize) -> Result<()> {
        let text = &self.frame.script.source.text;
        let written = &text[statement.shown.range()];
        let is_shebang = statement.shown.start == 0 && written.starts_with("#!");
        if !self.options.echo || self.options.quiet || is_shebang {
            return Ok(());
        }

        if text[echoed_to..statement.shown.start].matches('\n').count() > 1 {
            self.viewer.echo("")?;
        }
        self.viewer.echo(written)?;

        // A statement that prints nothing is not worth a wait.
        let is_silent = matches!(
            statement.kind,
            StatementKind::Comment | StatementKind::Let { .. } | StatementKind::Assert(_)
        );
        if self.options.step && !is_silent {
            self.viewer.flush()?;
            self.host.pause()?;
        }
        Ok(())
    }
}
