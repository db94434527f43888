//! Opening a saved session, by running its statements again.

use std::cell::RefMut;
use std::rc::Rc;

use super::replay::Replay;
use super::upgrade;
use crate::base::error::{Result, error};
use crate::base::source::Source;
use crate::interpreter::frame::{Ending, Frame, RunOptions};
use crate::interpreter::runner::Runner;
use crate::interpreter::script::Script;
use crate::language::Value;
use crate::session::recording::Location;
use crate::session::saved::{self, Caller, Input, Note};

/// A saved session that is being opened.
pub struct Opening<'r, 'a> {
    pub runner: &'r mut Runner<'a>,
    /// How the statements that come next were called.
    pub caller: Rc<Caller>,
}

impl Runner<'_> {
    /// Runs the frame's script, which is a saved session in this format.
    pub fn open_saved(&mut self, format: u32) -> Result<Ending> {
        // A statement that opens a session from within a block has recorded the whole file, and
        // needs none of what the session reads.
        let recorder = &self.state.recorder;
        let outer_draft = recorder.draft.take();
        let outer_replay = recorder.replay.replace(Some(Replay::default()));

        let mut opening = Opening {
            runner: self,
            caller: Rc::default(),
        };
        let opened = if format == saved::FORMAT {
            opening.run_sections().map(|()| Ending::Done)
        } else {
            upgrade::open(&mut opening)
        };
        opening.apply(Note::Detach);

        recorder.replay.replace(outer_replay);
        recorder.draft.replace(outer_draft);
        opened
    }
}

impl Opening<'_, '_> {
    fn run_sections(&mut self) -> Result<()> {
        let source = &self.runner.frame.script.source;
        let mut start = source.text.find('\n').map_or(usize::MAX, |end| end + 1);
        let mut line = source.first_line + 1;

        while start < source.text.len() {
            let section = saved::first_section(&source.text[start..]);
            if saved::is_note(section) {
                let end = start + section.lines().next().unwrap_or_default().len();
                let damaged = || {
                    let error = error!("this note of the saved session is damaged");
                    error.at(source.span(start..end)).in_source(source)
                };
                self.apply(Note::parse(section).ok_or_else(damaged)?);
            } else {
                self.run(section, line)?;
            }
            start += section.len();
            line += section.matches('\n').count();
        }
        Ok(())
    }

    pub fn replay(&self) -> RefMut<'_, Replay> {
        let replay = self.runner.state.recorder.replay.borrow_mut();
        RefMut::map(replay, Option::get_or_insert_default)
    }

    pub fn apply(&mut self, note: Note) {
        match note {
            Note::From(caller) => self.caller = caller,
            Note::Seed(seed) => self.replay().seeds.push_back(seed),
            Note::Input {
                path,
                opening,
                input,
            } => self.replay().supply(&path, opening, input),
            Note::Fingerprint(fingerprint) => self.replay().fingerprints.push(fingerprint),
            Note::Stop(save) => self.replay().saves_to_go = Some(save),
            Note::Detach => self.detach_last_sequence(),
            Note::Run { .. } | Note::End => self.runner.session.journal.note(note),
            Note::Discard => {
                self.runner.session.recording = None;
                self.runner.session.journal.note(note);
            }
            Note::Null(ref variable) => {
                let session = &mut *self.runner.session;
                session.variables.insert_mut(variable.clone(), Value::NULL);
                session.journal.note(note);
            }
            Note::Forget(ref variable) => {
                let session = &mut *self.runner.session;
                session.variables.remove_mut(variable.as_str());
                session.journal.note(note);
            }
        }
    }

    /// Lets a later `verify` check the same sequence again, wherever its file has gone.
    fn detach_last_sequence(&mut self) {
        let Some(mut recording) = self.runner.session.recording.clone() else {
            return;
        };
        let Location::File(path) = &recording.location else {
            return;
        };
        recording.location = match self.replay().input(path) {
            Some(Input::File(bytes)) => Location::in_memory(path, bytes.to_vec()),
            Some(Input::Large(real_path)) => Location::File(real_path.clone()),
            Some(Input::Pipe(_)) | None => return,
        };
        self.runner.session.recording = Some(recording);
        self.runner.session.journal.note(Note::Detach);
    }

    /// Runs statements that start on this line of the saved session.
    pub fn run(&mut self, statements: &str, line: usize) -> Result<Ending> {
        let (runner, caller) = (&mut *self.runner, &self.caller);
        let source = Source::starting_at(line, &*runner.frame.script.source.name, statements);
        let script = Script::from_source(source, runner.host)?.once_in(caller.script.as_deref());

        let opener = &runner.frame.called_as;
        let frame = &Frame {
            called_as: Rc::new(Caller {
                quiet: caller.quiet || opener.quiet,
                json: caller.json || opener.json,
                ..Caller::clone(caller)
            }),
            is_recorded: runner.frame.is_recorded,
            is_replayed: runner.state.recorder.is_replaying(),
            ..Frame::outermost(&script, &caller.arguments)
        };
        let options = RunOptions {
            quiet: runner.options.quiet || caller.quiet,
            json: runner.options.json || caller.json,
            ..runner.options
        };
        let mut inner = Runner {
            session: runner.session,
            viewer: runner.viewer,
            frame,
            options,
            ..*runner
        };
        inner.script()
    }
}
