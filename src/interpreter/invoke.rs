//! Running a command's handler, and doing what it hands back.

use super::delivery::Delivery;
use super::frame::StatementFlow;
use super::runner::Runner;
use super::saving::skipping;
use super::script::Script;
use super::search::PendingBlock;
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::commands::framework::option::{ANYWAY, FILE, HELP, JSON, TITLE};
use crate::commands::framework::{Answer, SearchBlock};
use crate::commands::help::{help, help_on};
use crate::commands::{Action, Arg, Bound, Call, Command, Handler, OptionSpec, WordKind, bind};
use crate::language::Value;
use crate::language::resolve::Scope;
use crate::language::syntax::{Complement, Invocation, Word};
use crate::output::report::Report;
use crate::session::captures::Search;

impl Runner<'_> {
    /// Runs a command that stands as a statement.
    pub fn perform(&mut self, invocation: &Invocation) -> Result<StatementFlow> {
        self.act(invocation)
            .map_err(|error| of_command(error, invocation))
    }

    /// Runs a command whose result is held or tested, and so is not shown.
    pub fn result(&mut self, invocation: &Invocation) -> Result<Value> {
        self.held(invocation)
            .map_err(|error| of_command(error, invocation))
    }

    fn act(&mut self, invocation: &Invocation) -> Result<StatementFlow> {
        let is_unseen = self.frame.is_replayed && self.options.quiet && self.answers.is_none();
        let (command, action, delivery) = self.invoke(invocation, is_unseen)?;
        let options = delivery.added_to(self.options);
        if let Handler::Acts(_) = command.handler {
            self.leave_out_of_journal();
        }

        match action {
            Action::Quit => Ok(StatementFlow::Break(())),
            Action::Help(topic) => {
                let report = named(help(topic.as_ref())?, command);
                self.show(report, options, &delivery)
                    .map(StatementFlow::Continue)
            }
            Action::Show(report) => {
                self.note(invocation, command, &report)?;
                let report = named(*report, command);
                self.show(report, options, &delivery)
                    .map(StatementFlow::Continue)
            }
            Action::Save { path, existing } => {
                let report = named(self.save(&path, existing)?, command);
                self.show(report, options, &delivery)
                    .map(StatementFlow::Continue)
            }
            Action::Run { path, arguments } => self
                .marked_run(&path, invocation.span, |runner| {
                    runner.run(&path, &arguments, options, &delivery)
                })
                .map_err(|error| self.called_from(error, invocation)),
            Action::Demo {
                name,
                text,
                arguments,
            } => {
                let script = Script::parse(&format!("<demo {name}>"), text)?;
                self.demo(&script, &arguments, options, &delivery)
                    .map(StatementFlow::Continue)
            }
        }
    }

    fn held(&mut self, invocation: &Invocation) -> Result<Value> {
        let (command, Action::Show(report), delivery) = self.invoke(invocation, false)? else {
            return Err(error!("this has no result").at(invocation.span));
        };

        let report = named(*report, command);
        if let Some(out) = &delivery.out {
            self.write_out(&report, out, delivery.added_to(self.options))?;
        }
        Ok(Value::result(report.fields, report.value))
    }

    fn invoke(
        &mut self,
        invocation: &Invocation,
        is_unseen: bool,
    ) -> Result<(&'static Command, Action, Delivery)> {
        let bound = bind(invocation)?;
        let complement = invocation.complement.as_deref();
        let mut args = self.args(&bound, complement)?;
        let options = self.option_values(&bound)?;
        let files = options
            .iter()
            .filter(|(option, _)| option.name == FILE.spec.name);
        args.extend(files.map(|(_, path)| path.as_file()));

        let block = match complement {
            Some(Complement::Search { variable, body }) => Some((&*variable.text, body)),
            Some(Complement::Block(body)) => Some(("", body)),
            _ => None,
        };
        let search_block = block.map(|(variable, body)| PendingBlock {
            variable,
            body,
            host: self.host,
            frame: self.frame,
            state: self.state,
            depth: self.depth,
        });
        let mut call = Call {
            args: &args,
            options: &options,
            session: self.session,
            host: self.host,
            source: &self.frame.script.source,
            invocation,
            arguments: self.frame.arguments,
            complement,
            search_block: search_block.as_ref().map(|it| it as &dyn SearchBlock),
            is_unseen,
        };

        let mut delivery = Delivery::of(&call)?;
        let may_skip = is_unseen && self.state.recorder.allows_skipping();
        delivery.out.take_if(|_| may_skip);
        call.is_unseen &= delivery.out.is_none();
        let action = match bound.command.handler {
            _ if call.get(HELP) => Ok(help_on(bound.command).into()),
            _ if may_skip && skipping::only_asks(bound.command, &call) => {
                skipping::skip(&mut call);
                Ok(Report::default().into())
            }
            Handler::Reports(handler) | Handler::Computes(handler) | Handler::Answers(handler) => {
                handler(&mut call)
                    .and_then(|report| refuse_outdated(&call, report))
                    .and_then(|report| call.captioned(report))
                    .map(Action::from)
            }
            Handler::Acts(handler) => call
                .forbid(&[TITLE.spec], "needs a chart")
                .and_then(|()| handler(&mut call)),
        };
        Ok((bound.command, action?, delivery))
    }

    fn args(&mut self, bound: &Bound, complement: Option<&Complement>) -> Result<Vec<Arg>> {
        let only_kind = match bound.args[..] {
            [_] => bound.command.param(0).map(|param| param.kind),
            _ => None,
        };
        let fill = match complement {
            Some(Complement::Search { .. }) => Arg::of_entries,
            _ => filler(only_kind),
        };

        let mut scope = self.scope();
        let args = bound.args.iter().map(|word| {
            scope.host.poll()?;
            fill(word, &mut scope)
        });
        args.collect()
    }

    fn option_values(&mut self, bound: &Bound) -> Result<Vec<(&'static OptionSpec, Arg)>> {
        let mut scope = self.scope();
        let values = bound.options.iter().map(|(option, word)| {
            let fill = filler(option.value.map(|(_, kind)| kind));
            Ok((*option, fill(word, &mut scope)?))
        });
        values.collect()
    }

    /// Keeps what the exit code and a search need to know of a statement's result.
    fn note(&self, invocation: &Invocation, command: &Command, report: &Report) -> Result<()> {
        let is_answer = matches!(command.handler, Handler::Answers(_));
        self.state
            .answered_no
            .set(is_answer && report.answer() == Some(false));

        if let (Some(answers), Handler::Computes(_)) = (self.answers, command.handler) {
            let mut answers = answers.borrow_mut();
            limits::check(
                "a search's block",
                answers.len() + 1,
                limits::SEARCH_ANSWERS,
                "answers",
            )?;
            let written = self.frame.written(invocation.span);
            let answer = |report| Answer::of(report, written, invocation.span);
            match &report.series[..] {
                [] => answers.push(answer(report)),
                series => answers.extend(series.iter().map(answer)),
            }
        }
        Ok(())
    }
}

/// Fails for a report about a randomizer that was made from a search's variable before the search
/// began, unless the command has a use of its own for that variable.
fn refuse_outdated(call: &Call, report: Report) -> Result<Report> {
    if let Some(name) = report.get("as").and_then(Value::as_text)
        && let Some(Search { variable, command }) = call.session.captures.outdated_by(name)
        && !call.variables_read().contains(variable)
    {
        let name: &str = name;
        return Err(error!(
            "`{name}` took `${variable}` at its definition, and does not change with it"
        )
        .help("define it inside the block")
        .at(call.invocation.span)
        .unless_given(ANYWAY.spec.name, "go ahead")
        .in_command(*command));
    }
    Ok(report)
}

/// Marks an error as that of a command.
pub fn of_command(error: Error, invocation: &Invocation) -> Error {
    let is_json = |word: &Word| word.option() == Some(JSON.spec.name);
    let wants_json = invocation.words.iter().any(is_json);
    error.in_command(invocation.span).for_json(wants_json)
}

/// How a word of this kind becomes an argument. A held sequence stays as it is where a sequence is
/// wanted, and is written out anywhere else.
fn filler(kind: Option<WordKind>) -> fn(&Word, &mut Scope) -> Result<Arg> {
    match kind {
        Some(WordKind::Sequence) => Arg::of_sequence,
        _ => Arg::of,
    }
}

fn named(mut report: Report, command: &Command) -> Report {
    report.fields.insert(0, ("command", command.name.into()));
    report
}
