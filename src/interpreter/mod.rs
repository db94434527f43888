//! Runs statements. The prompt, a script, `-e`, standard input and a one-command run all come
//! through here.

mod assist;
mod check;
mod closed_pipe;
mod delivery;
mod files;
mod frame;
mod highlight;
mod invoke;
mod lines;

mod nested;
mod review;
mod runner;
mod saving;
mod script;
mod search;
mod statements;
mod top_level;
mod turns;
mod unbraced_dice;
mod viewer;
mod vocabulary;

use std::io::Write;
use std::rc::Rc;

pub use assist::{Assistant, Completion};
use files::FileLog;
use frame::Frame;
pub use frame::{Ending, RunOptions};
pub use highlight::highlight;
pub use lines::Lines;
use runner::{RunState, Runner};
use saving::RecordingHost;
pub use script::Script;
pub use viewer::{CONTINUATION, PROMPT, Viewer};

use crate::base::error::{Error, Result};
use crate::base::host::Host;
use crate::output::render::Page;
use crate::session::Session;

/// A session, and the means to run scripts in it. A clone is a cheap snapshot.
#[derive(Clone)]
pub struct Interpreter {
    session: Session,
    files: Rc<FileLog>,
    /// The calls of the scripts that were checked and not run.
    checked: check::Calls,
    review: Option<review::Review>,
}

impl Interpreter {
    /// A new session.
    pub fn new(seed: u64) -> Interpreter {
        Interpreter {
            session: Session::new(seed),
            files: Rc::default(),
            checked: check::Calls::default(),
            review: None,
        }
    }

    /// Runs a script as far as its first error, and writes what it shows to `out`. The statement
    /// that failed leaves no trace in the session.
    pub fn run(
        &mut self,
        script: &Script,
        arguments: &[String],
        options: RunOptions,
        out: &mut dyn Write,
        host: &dyn Host,
    ) -> Result<Ending> {
        let mut page = Page {
            out,
            name: "the output",
            screen: host.screen(),
            watch: host,
        };
        self.run_for(script, arguments, options, &mut page, host)
    }

    /// As [`run`](Self::run), for a viewer that shows results in a way of its own.
    pub fn run_for(
        &mut self,
        script: &Script,
        arguments: &[String],
        options: RunOptions,
        viewer: &mut dyn Viewer,
        host: &dyn Host,
    ) -> Result<Ending> {
        let state = &RunState {
            files: self.files.clone(),
            ..RunState::default()
        };
        let (recorder, files) = (&state.recorder, &*state.files);
        if let Some(path) = script.real_path() {
            files.note_read(path.to_owned());
        }
        let mut runner = Runner {
            session: &mut self.session,
            viewer,
            host: &RecordingHost {
                host,
                recorder,
                files,
            },
            frame: &Frame::outermost(script, arguments),
            state,
            options,
            depth: 0,
            answers: None,
        };

        // What a failed statement had shown by then is still passed on.
        runner.script().inspect_err(|_| _ = runner.viewer.flush())
    }

    /// Finishes checking a script that is not to be run, as if it followed the last such one.
    /// Gives its mistakes.
    pub fn check(&mut self, script: &Script, host: &dyn Host) -> Result<Vec<Error>> {
        let review = self.review.get_or_insert_with(review::Review::new);
        let mut mistakes = review.mistakes(script, host)?;
        mistakes.extend(self.checked.go_on_with(&script.calls).err());
        Ok(mistakes)
    }

    /// The script that `save` would write.
    pub fn saved(&self) -> Result<String> {
        self.session.journal.script()
    }

    /// Something that can complete and hint at a line, and cannot change the session.
    pub fn assistant(&self) -> Assistant {
        Assistant::new(self.session.clone())
    }
}
