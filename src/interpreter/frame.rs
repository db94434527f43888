//! One script being run: how it was called, and how it ends.

use std::iter;
use std::ops::ControlFlow;
use std::rc::Rc;

use super::script::Script;
use crate::base::source::Span;
use crate::output::render::Format;
use crate::session::saved::Caller;

/// What to show of a run.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunOptions {
    /// Results as JSON.
    pub json: bool,
    /// No results at all.
    pub quiet: bool,
    /// The new value of a setting.
    pub confirm: bool,
    /// Each statement and comment, before its result.
    pub echo: bool,
    /// A wait for Enter before each statement that is echoed.
    pub step: bool,
    /// In a saved session, notes around the statements that each `run` brought in.
    pub marks_runs: bool,
}

impl RunOptions {
    pub(super) fn format(self) -> Format {
        if self.json {
            Format::Json
        } else {
            Format::Text
        }
    }
}

/// How a script came to its end without an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It ran through.
    Done,
    /// Its last statement was a question, and the answer was no.
    AnsweredNo,
    /// It said to leave.
    Quit,
}

/// Whether to go on, or to leave because a statement said `quit`.
pub type StatementFlow = ControlFlow<()>;

pub struct Frame<'a> {
    pub script: &'a Script,
    pub arguments: &'a [String],
    pub caller: Option<&'a Frame<'a>>,
    /// What a saved session notes of the script, its arguments and the `run`s that led to it.
    pub called_as: Rc<Caller>,
    /// Whether each of its top-level statements goes into the journal.
    pub is_recorded: bool,
    /// Whether its statements are those of a saved session.
    pub is_replayed: bool,
}

impl<'a> Frame<'a> {
    pub fn outermost(script: &'a Script, arguments: &'a [String]) -> Frame<'a> {
        Frame {
            script,
            arguments,
            caller: None,
            called_as: Rc::new(Caller {
                script: script.path(),
                arguments: arguments.to_vec(),
                ..Caller::default()
            }),
            is_recorded: true,
            is_replayed: false,
        }
    }

    /// Part of the script, as it is written.
    pub fn written(&self, span: Span) -> &'a str {
        &self.script.source.text[span.range()]
    }

    /// The scripts that are waiting for this one.
    pub fn callers(&self) -> usize {
        iter::successors(self.caller, |frame| frame.caller).count()
    }

    /// Whether this file is already being run with these arguments.
    pub fn is_running(&self, script: &Script, arguments: &[String]) -> bool {
        iter::successors(Some(self), |frame| frame.caller)
            .any(|frame| frame.script.is_same_file(script) && frame.arguments == arguments)
    }
}
