//! The state of a running script.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::files::FileLog;
use super::frame::{Frame, RunOptions};

use super::saving::Recorder;
use super::viewer::Viewer;
use crate::base::error::Result;
use crate::base::host::Host;
use crate::base::limits;
use crate::commands::framework::Answer;
use crate::language::resolve::Scope;
use crate::session::Session;

pub struct Runner<'a> {
    pub session: &'a mut Session,
    pub viewer: &'a mut dyn Viewer,
    pub host: &'a dyn Host,
    pub frame: &'a Frame<'a>,
    pub state: &'a RunState,
    pub options: RunOptions,
    /// The blocks and `run`s that are open.
    pub depth: usize,
    /// Where answers are collected, within a search.
    pub answers: Option<&'a RefCell<Vec<Answer>>>,
}

/// What a run remembers across all the scripts and searches in it.
#[derive(Default)]
pub struct RunState {
    pub files: Rc<FileLog>,
    /// Whether the last result that was to be shown is a no.
    pub answered_no: Cell<bool>,
    pub recorder: Recorder,
}

impl Runner<'_> {
    /// The scope of one statement's words and expressions.
    pub fn scope(&mut self) -> Scope<'_> {
        let session = &mut *self.session;
        Scope::new(
            &self.frame.script.source,
            &session.variables,
            &session.functions,
            self.frame.arguments,
            self.host,
        )
        .drawing_from(&mut session.generator)
    }

    /// The depth one level further in.
    pub fn deeper(&self) -> Result<usize> {
        limits::check(
            "this",
            self.depth + 1,
            limits::NESTING,
            "nested blocks and `run`s",
        )?;
        Ok(self.depth + 1)
    }
}
