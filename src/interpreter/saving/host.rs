//! The host that records what statements read, and answers from a saved session's notes.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::replay::Replay;
use crate::base::error::{Result, error};
use crate::base::host::{Existing, Fill, Host, OpenFile, Scratch, Screen};
use crate::base::random::Generator;
use crate::base::source::{Source, Span};
use crate::base::watch::Watch;
use crate::input::decode;
use crate::interpreter::files::FileLog;
use crate::session::Session;
use crate::session::journal::Journal;
use crate::session::recording::{Location, Pipe};
use crate::session::saved::{CARRIED_BYTES, Fingerprint, Input, Note, STDIN_PATH};

/// What a run is recording and replaying.
#[derive(Default)]
pub struct Recorder {
    pub(super) draft: RefCell<Option<Draft>>,
    pub(super) replay: RefCell<Option<Replay>>,
}

impl Recorder {
    /// Whether a saved session is being opened.
    pub fn is_replaying(&self) -> bool {
        self.replay.borrow().is_some()
    }

    /// Whether one is, and nothing rests on what its next statement reads or writes.
    pub fn allows_skipping(&self) -> bool {
        (self.replay.borrow().as_ref()).is_some_and(Replay::allows_skipping)
    }
}

type Fingerprints = Rc<RefCell<BTreeSet<Fingerprint>>>;

/// The journal as it will be if the statement that is running succeeds.
#[derive(Clone)]
pub(super) struct Draft {
    pub journal: Journal,
    pub is_left_out: bool,
    pub depth: usize,
    generators: [Generator; 2],
    /// Whether the statement opened a pipe that is too long to carry.
    opened_long_pipe: bool,
    /// Such a pipe that an earlier statement checked, and how often it had been read.
    earlier_long_pipe: Option<(Rc<Pipe>, u64)>,
    source: Arc<Source>,
    span: Span,
    openings: HashMap<String, u64>,
    fingerprints: Fingerprints,
    saves: u64,
}

impl Draft {
    pub fn new(session: &Session, source: &Arc<Source>, span: Span, depth: usize) -> Draft {
        let earlier_long_pipe = match session.recording.as_ref().map(|it| &it.location) {
            Some(Location::Pipe(pipe)) if pipe.is_longer_than(CARRIED_BYTES) => {
                Some((pipe.clone(), pipe.readings()))
            }
            _ => None,
        };
        Draft {
            journal: session.journal.clone(),
            is_left_out: false,
            depth,
            generators: [session.generator.clone(), session.simulations.clone()],
            opened_long_pipe: false,
            earlier_long_pipe,
            source: source.clone(),
            span,
            openings: HashMap::new(),
            fingerprints: Fingerprints::default(),
            saves: 0,
        }
    }

    /// Whether the statement has drawn anything, given the session as it is now.
    pub fn has_drawn(&self, session: &Session) -> bool {
        self.generators.each_ref() != [&session.generator, &session.simulations]
    }

    /// Whether the statement has read a pipe that is too long to carry.
    pub fn has_read_long_pipe(&self) -> bool {
        let earlier = self.earlier_long_pipe.as_ref();
        self.opened_long_pipe || earlier.is_some_and(|(pipe, before)| pipe.readings() > *before)
    }

    /// Counts a `save`, and gives a copy in which the statement goes no further than that.
    pub fn stopped_at_next_save(&mut self) -> Draft {
        self.saves += 1;
        let mut stopped = self.clone();
        stopped.journal.note(Note::Stop(self.saves));
        stopped
    }

    pub fn finish(mut self) -> Journal {
        if self.has_read_long_pipe() {
            let error = error!(
                "this session depends on more than the 1 MiB of piped input that it can carry"
            );
            self.journal
                .give_up(error.help("write the data to a file, and read that with @FILE"));
        }
        for fingerprint in self.fingerprints.borrow().iter() {
            self.journal.note(Note::Fingerprint(fingerprint.clone()));
        }
        self.journal.record(&self.source.text[self.span.range()]);
        self.journal
    }

    fn note_input(&mut self, path: &str, input: Input) {
        let opening = self.openings.entry(path.to_owned()).or_default();
        *opening += 1;
        self.journal.note(Note::Input {
            path: path.to_owned(),
            opening: *opening,
            input,
        });
    }

    /// Copies a stream into the journal, and gives one that reads the same.
    fn carry<'a>(
        &mut self,
        path: &str,
        input: fn(Rc<[u8]>) -> Input,
        mut stream: Box<dyn Read + 'a>,
    ) -> Result<Box<dyn Read + 'a>> {
        let mut head = Vec::new();
        let read = (&mut stream).take(CARRIED_BYTES + 1).read_to_end(&mut head);
        read.map_err(|cause| decode::unreadable(&cause))?;

        if head.len() as u64 <= CARRIED_BYTES {
            self.note_input(path, input(head[..].into()));
            return Ok(Box::new(Cursor::new(head)));
        }
        self.opened_long_pipe = true;
        Ok(Box::new(Cursor::new(head).chain(stream)))
    }
}

/// Reads a large file, and leaves the fingerprint of as much as was read.
struct FingerprintingReader {
    reader: Box<dyn Read>,
    so_far: Fingerprint,
    finished: Fingerprints,
}

impl Read for FingerprintingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.so_far.extend(&buffer[..count]);
        Ok(count)
    }
}

impl Drop for FingerprintingReader {
    fn drop(&mut self) {
        if self.so_far.bytes_read > 0 {
            self.finished.borrow_mut().insert(self.so_far.clone());
        }
    }
}

pub struct RecordingHost<'a> {
    pub host: &'a dyn Host,
    pub recorder: &'a Recorder,
    pub files: &'a FileLog,
}

impl RecordingHost<'_> {
    /// The answer of the saved session that is being opened, if there is one and it has an answer.
    fn replayed<T>(&self, ask: impl FnOnce(&mut Replay) -> Option<T>) -> Option<T> {
        self.recorder.replay.borrow_mut().as_mut().and_then(ask)
    }
}

impl Watch for RecordingHost<'_> {
    fn progress(&self, done: u64, total: Option<u64>) -> Result<()> {
        self.host.progress(done, total)
    }
}

impl Host for RecordingHost<'_> {
    fn open(&self, path: &Path) -> Result<OpenFile> {
        let name = path.to_string_lossy();
        let replayed = self.replayed(|replay| replay.open(&name, self.host));
        let OpenFile { reader, size } = replayed.unwrap_or_else(|| self.host.open(path))?;
        if size.is_some() {
            self.files.note_read(self.host.real_path(path));
        }
        let Some(draft) = &mut *self.recorder.draft.borrow_mut() else {
            return Ok(OpenFile { reader, size });
        };

        let reader = match size {
            None => draft.carry(&name, Input::Pipe, reader)?,
            Some(..=CARRIED_BYTES) => draft.carry(&name, Input::File, reader)?,
            Some(size) => {
                let real_path = self.real_path(path);
                draft.note_input(&name, Input::Large(real_path.to_string_lossy().into()));
                Box::new(FingerprintingReader {
                    reader,
                    so_far: Fingerprint::of_nothing(&name, size),
                    finished: draft.fingerprints.clone(),
                })
            }
        };
        Ok(OpenFile { reader, size })
    }

    fn stdin(&self) -> Result<Box<dyn Read + '_>> {
        let stream = match self.replayed(|replay| replay.open(STDIN_PATH, self.host)) {
            Some(carried) => carried?.reader,
            None => self.host.stdin()?,
        };
        // It may have been redirected from a file.
        self.files
            .note_read(self.host.real_path(Path::new("/dev/stdin")));
        match &mut *self.recorder.draft.borrow_mut() {
            Some(draft) => draft.carry(STDIN_PATH, Input::Pipe, stream),
            None => Ok(stream),
        }
    }

    fn has_piped_input(&self) -> bool {
        let carried = self.replayed(|replay| replay.input(STDIN_PATH).cloned());
        carried.is_some() || self.host.has_piped_input()
    }

    fn random_seed(&self) -> Result<u64> {
        let replayed = self.replayed(|replay| replay.seeds.pop_front());
        let seed = replayed.map_or_else(|| self.host.random_seed(), Ok)?;
        if let Some(draft) = &mut *self.recorder.draft.borrow_mut() {
            draft.journal.note(Note::Seed(seed));
        }
        Ok(seed)
    }

    fn write_file(&self, path: &Path, existing: Existing, fill: Fill) -> Result<()> {
        let Some(mut file) = self.replayed(|replay| Some(replay.scratch_file())) else {
            return self.host.write_file(path, existing, fill);
        };
        fill(&mut file)?;
        if let Some(replay) = &mut *self.recorder.replay.borrow_mut() {
            replay.keep(&path.to_string_lossy(), file);
        }
        Ok(())
    }

    fn scratch(&self) -> Box<dyn Scratch> {
        self.host.scratch()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        match self.replayed(|replay| replay.input(&path.to_string_lossy()).cloned()) {
            Some(Input::Large(real_path)) => PathBuf::from(&*real_path),
            Some(_) => path.to_owned(),
            None => self.host.real_path(path),
        }
    }

    fn notify(&self, message: &str) {
        if !self.recorder.is_replaying() {
            self.host.notify(message);
        }
    }

    fn is_attended(&self) -> bool {
        !self.recorder.is_replaying() && self.host.is_attended()
    }

    fn screen(&self) -> Screen {
        self.host.screen()
    }

    fn warn(&self, message: &str) {
        self.host.warn(message);
    }

    fn clock(&self) -> Result<Duration> {
        self.host.clock()
    }

    fn pause(&self) -> Result<()> {
        self.host.pause()
    }
}
