//! Running statements, one after another.

use std::ops::ControlFlow;

use super::frame::{Ending, StatementFlow};
use super::runner::Runner;
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::source::Span;
use crate::language::Value;
use crate::language::syntax::{
    Branch, Condition, Expression, Identifier, LazyList, Statement, StatementKind, Statements,
    ValueSource,
};
use crate::session::saved;

impl Runner<'_> {
    /// Runs the frame's script.
    pub fn script(&mut self) -> Result<Ending> {
        let script = self.frame.script;
        if let Some(format) = saved::format_of(&script.source.text) {
            return self.open_saved(format);
        }

        let mut ending = Ending::Done;
        let mut echoed_to = 0;
        let mut closed_pipe: Option<Error> = None;

        let flow = script.statements.until(self.host, |statement| {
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
        if self.depth == 0 {
            self.state.files_written.borrow_mut().clear();
        }

        if let Err(error) = self.echo(statement, echoed_to) {
            if is_closed_pipe(&error) {
                script.may_skip(statement, self.host)?;
            }
            return Err(error);
        }

        let before = self.session.clone();
        let ran = self.recorded(statement.span, |runner| runner.statement(statement));
        if statement.has_block() && ran.as_ref().is_err_and(is_closed_pipe) {
            script.may_skip(statement, self.host)?;
        }

        let shown = ran.and_then(|flow| self.viewer.flush().map(|()| flow));
        shown.map_err(|error| {
            *self.session = before;
            error.at(statement.span).in_source(&script.source)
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

    pub fn block(&mut self, body: &Statements) -> Result<StatementFlow> {
        let outside = self.depth;
        self.depth = self.deeper()?;
        let flow = body.until(self.host, |statement| self.statement(statement));
        self.depth = outside;
        flow
    }

    fn statement(&mut self, statement: &Statement) -> Result<StatementFlow> {
        self.host.poll()?;
        self.execute(statement)
            .map_err(|error| error.at(statement.span))
    }

    fn execute(&mut self, statement: &Statement) -> Result<StatementFlow> {
        match &statement.kind {
            StatementKind::Comment => Ok(StatementFlow::Continue(())),
            StatementKind::Invoke(invocation) => self.perform(invocation),
            StatementKind::Let {
                name,
                indices,
                value,
            } => match &indices[..] {
                [] => self.assign(name, value).map(StatementFlow::Continue),
                _ => self
                    .assign_entry(name, indices, value)
                    .map(StatementFlow::Continue),
            },
            StatementKind::Assert(condition) => self.assert(condition).map(StatementFlow::Continue),
            StatementKind::If {
                first,
                others,
                otherwise,
            } => self.choose(first, others, otherwise),
            StatementKind::For { name, values, body } => self.each(name, values, body),
            StatementKind::Repeat { count, body } => self.repeat(count, body),
            StatementKind::While(branch) => self.until_false(branch),
        }
    }

    fn assign(&mut self, name: &Identifier, value: &ValueSource) -> Result<()> {
        // A list that grows in a loop is not copied at every turn.
        if let ValueSource::Expression(expression) = value
            && let Some(more) = self.scope().appendix(&name.text, expression)?
            && let Some(Value::Datum(crate::arithmetic::Datum::List(list))) =
                self.session.variables.get_mut(&*name.text)
        {
            return list
                .append(&more)
                .map_err(|error| error.at(expression.span));
        }

        let value = self.value(value)?;
        self.session
            .variables
            .insert_mut(name.text.to_string(), value);
        Ok(())
    }

    fn assign_entry(
        &mut self,
        name: &Identifier,
        indices: &[Expression],
        value: &ValueSource,
    ) -> Result<()> {
        let places = indices.iter().map(|index| self.scope().datum(index));
        let places = places.collect::<Result<Vec<_>>>()?;
        let entry = self.value(value)?.to_datum(self.host);
        let entry = entry.map_err(|error| error.at(value.span()))?;

        let Some(list) = self.session.variables.get_mut(&*name.text) else {
            let help = format!("make the list first: `let {} = [0] * 10`", name.text);
            return Err(error!("there is no variable `${}`", name.text)
                .help(help)
                .at(name.span));
        };
        let spot = indices.iter().map(|index| index.span).reduce(Span::to);
        let assigned = list.assign(&places, entry, self.host);
        assigned.map_err(|error| error.at(spot.unwrap_or(name.span)))
    }

    fn assert(&mut self, condition: &Condition) -> Result<()> {
        let judgement = self.judge(condition)?;
        if judgement.holds {
            return Ok(());
        }
        let error = error!("assertion failed: {judgement}");
        Err(error.of_kind(ErrorKind::Assertion).at(condition.span))
    }

    fn choose(
        &mut self,
        first: &Branch,
        others: &LazyList<Branch>,
        otherwise: &Statements,
    ) -> Result<StatementFlow> {
        let host = self.host;
        let mut try_branch = |branch: &Branch| {
            if !self.judge(&branch.condition)?.holds {
                return Ok(ControlFlow::Continue(()));
            }
            self.block(&branch.body).map(ControlFlow::Break)
        };

        if let ControlFlow::Break(flow) = try_branch(first)? {
            return Ok(flow);
        }
        match others.until(host, try_branch)? {
            ControlFlow::Break(flow) => Ok(flow),
            ControlFlow::Continue(()) => self.block(otherwise),
        }
    }
}
