//! Running one script within another: `run` and `demo`.

use std::rc::Rc;

use super::delivery::{Delivery, OutFile, to_file};
use super::frame::{Ending, Frame, RunOptions, StatementFlow};
use super::runner::Runner;
use super::script::Script;
use super::viewer::Viewer;
use crate::base::error::{Error, Result, error};
use crate::base::source::Place;
use crate::commands::Arg;
use crate::language::syntax::Invocation;
use crate::output::render::Format;
use crate::session::Session;

/// A script to run within another.
struct Nested<'a> {
    script: &'a Script,
    arguments: &'a [String],
    options: RunOptions,
    /// The session that it runs in, if that is not the caller's.
    session: Option<Session>,
}

impl Runner<'_> {
    pub fn run(
        &mut self,
        path: &str,
        words: &[Arg],
        options: RunOptions,
        delivery: &Delivery,
    ) -> Result<StatementFlow> {
        let script = &self.frame.script.neighbour(path, self.host)?;
        let arguments: &[String] = &words
            .iter()
            .map(|word| word.text.clone())
            .collect::<Vec<_>>();
        if let Err((read, error)) = script.check_arguments(arguments) {
            let unread = words[read..].iter();
            let error = error.at(words[read].span).instead(words[read].span, "");
            return Err(unread
                .skip(1)
                .fold(error, |error, word| error.and_instead(word.span, ""))
                .literally());
        }
        if self.frame.is_running(script, arguments) {
            return Err(error!("`{path}` runs itself, with the same arguments")
                .help("use `repeat` or `for` to do something again"));
        }

        let nested = Nested {
            script,
            arguments,
            options: RunOptions {
                confirm: false,
                ..options
            },
            session: None,
        };
        self.nested(nested, delivery)
    }

    /// Adds a `run` to the chain of an error that lies in another script, or else blames the `run`.
    pub fn called_from(&self, error: Error, run: &Invocation) -> Error {
        if error.place().is_none() {
            return error.at(run.span);
        }
        error.called_from(Place {
            source: self.frame.script.source.clone(),
            span: run.span,
        })
    }

    pub fn demo(
        &mut self,
        script: &Script,
        arguments: &[String],
        options: RunOptions,
        delivery: &Delivery,
    ) -> Result<()> {
        let is_followed = self.host.is_attended() && self.viewer.is_watched();
        let nested = Nested {
            script,
            arguments,
            options: RunOptions {
                echo: !options.json,
                step: is_followed && delivery.out.is_none(),
                ..options
            },
            session: Some(Session::new(0)),
        };
        self.nested(nested, delivery).map(drop)
    }

    fn nested(&mut self, mut nested: Nested, delivery: &Delivery) -> Result<StatementFlow> {
        let mut frame = Frame {
            caller: Some(self.frame),
            is_recorded: nested.session.is_none() && self.is_left_out_of_journal(),
            ..Frame::outermost(nested.script, nested.arguments)
        };
        let (called_as, outer) = (Rc::make_mut(&mut frame.called_as), &self.frame.called_as);
        called_as.quiet = outer.quiet || delivery.quiet || delivery.out.is_some();
        called_as.json = outer.json || delivery.json;

        let depth = self.deeper()?;
        let session = nested.session.as_mut().unwrap_or(self.session);
        let mut run = |viewer: &mut dyn Viewer, options| {
            let mut runner = Runner {
                session,
                viewer,
                host: self.host,
                frame: &frame,
                state: self.state,
                options,
                depth,
                answers: self.answers,
            };
            runner.script()
        };

        let ending = match &delivery.out {
            None => run(self.viewer, nested.options),
            Some(out) => {
                let options = options_for_file(nested.options, out)?;
                to_file(out, self.host, &self.state.files, |page| run(page, options))
            }
        };

        // In a script, a no is only an answer.
        self.state.answered_no.set(false);
        Ok(match ending? {
            Ending::Quit => StatementFlow::Break(()),
            Ending::Done | Ending::AnsweredNo => StatementFlow::Continue(()),
        })
    }
}

/// What to show of a script whose results all go to one file.
fn options_for_file(options: RunOptions, out: &OutFile) -> Result<RunOptions> {
    let json = match out.format {
        None => options.json,
        Some(Format::Text) => false,
        Some(Format::Json) => true,
        Some(other) => return Err(other.lacking().at(out.path.span)),
    };
    Ok(RunOptions {
        json,
        quiet: false,
        echo: options.echo && !json,
        step: false,
        ..options
    })
}
