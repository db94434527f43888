//! What the notes of a saved session supply in place of the outside world.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::path::Path;

use crate::base::error::{Result, error};
use crate::base::host::{Host, OpenFile};
use crate::input::decode;
use crate::session::Session;
use crate::session::saved::{Fingerprint, Input};

#[derive(Default)]
pub struct Replay {
    pub seeds: VecDeque<u64>,
    /// The fingerprints that have yet to be checked.
    pub fingerprints: Vec<Fingerprint>,
    /// How many more `save`s the statement runs before it stops, if it was saved unfinished.
    pub saves_to_go: Option<u64>,
    /// The session at the `save` that stopped the statement.
    pub stopped_at: Option<Session>,
    /// The size of the largest written file that is kept in memory to be read back.
    pub kept_bytes: usize,
    /// Gives the bytes that stand in for a file that has no note, if any do.
    pub stand_in: Option<StandIn>,
    paths: HashMap<String, History>,
}

type StandIn = fn(&str, &dyn Host) -> Option<Vec<u8>>;

/// What a path gives each time that it is opened.
#[derive(Default)]
struct History {
    openings: u64,
    /// Each input, by the first opening that gives it.
    inputs: BTreeMap<u64, Input>,
}

impl History {
    /// Whether each input has been given.
    fn is_used_up(&self) -> bool {
        self.inputs.range(self.openings + 1..).next().is_none()
    }
}

impl Replay {
    /// Makes a path give this input from its `opening`th opening after now.
    pub fn supply(&mut self, path: &str, opening: u64, input: Input) {
        let history = self.paths.entry(path.to_owned()).or_default();
        let first = history.openings.saturating_add(opening);
        history.inputs.split_off(&first);
        history.inputs.insert(first, input);
    }

    /// The last input that was supplied for a path.
    pub fn input(&self, path: &str) -> Option<&Input> {
        self.paths.get(path)?.inputs.values().next_back()
    }

    /// Opens a path, if an input was supplied for it.
    pub fn open(&mut self, path: &str, host: &dyn Host) -> Option<Result<OpenFile>> {
        if !self.paths.contains_key(path) {
            let bytes = self.stand_in?(path, host)?;
            self.supply(path, 1, Input::File(bytes.into()));
        }
        let history = self.paths.get_mut(path)?;
        history.openings += 1;
        let (_, input) = history.inputs.range(..=history.openings).next_back()?;

        Some(match input.clone() {
            Input::File(bytes) => Ok(OpenFile {
                size: Some(bytes.len() as u64),
                reader: Box::new(Cursor::new(bytes)),
            }),
            Input::Pipe(bytes) => Ok(OpenFile {
                size: None,
                reader: Box::new(Cursor::new(bytes)),
            }),
            Input::Large(real_path) => self.open_large(path, &real_path, host),
        })
    }

    fn open_large(&mut self, path: &str, real_path: &str, host: &dyn Host) -> Result<OpenFile> {
        // The file may have moved along with the folder in which the session was made.
        let open = || {
            host.open(Path::new(real_path))
                .or_else(|error| host.open(Path::new(path)).map_err(|_| error))
        };
        for expected in self.fingerprints.extract_if(.., |it| it.path == path) {
            if !matches(open()?, &expected, host)? {
                let error = error!("`{real_path}` has changed since this session was saved");
                return Err(error.help("it was too large to carry, so put back the old file"));
            }
        }
        open()
    }

    /// Whether a statement may go unrun. It may not if it has a note to use, which the journal gets
    /// only from its use, or if a later one may read back what it writes.
    pub fn allows_skipping(&self) -> bool {
        self.kept_bytes == 0
            && self.seeds.is_empty()
            && self.fingerprints.is_empty()
            && self.saves_to_go.is_none_or(|saves| saves == 0)
            && self.paths.values().all(History::is_used_up)
    }

    /// Counts a `save`, and says whether the statement was saved by it.
    pub fn stops_at_next_save(&mut self) -> bool {
        self.saves_to_go = self.saves_to_go.and_then(|saves| saves.checked_sub(1));
        self.saves_to_go == Some(0)
    }

    /// Something to write to in place of a file.
    pub fn scratch_file(&self) -> ScratchFile {
        ScratchFile {
            bytes: (self.kept_bytes > 0).then(Vec::new),
            limit: self.kept_bytes,
        }
    }

    /// Lets later statements read what was written, if it was kept.
    pub fn keep(&mut self, path: &str, file: ScratchFile) {
        match file.bytes {
            Some(bytes) => self.supply(path, 1, Input::File(bytes.into())),
            None if self.kept_bytes > 0 => _ = self.paths.remove(path),
            None => {}
        }
    }
}

fn matches(file: OpenFile, expected: &Fingerprint, host: &dyn Host) -> Result<bool> {
    let mut found = Fingerprint::of_nothing(&expected.path, file.size.unwrap_or_default());
    let mut reader = BufReader::with_capacity(1 << 16, file.reader.take(expected.bytes_read));
    loop {
        host.progress(found.bytes_read, Some(expected.bytes_read))?;
        let bytes = reader.fill_buf();
        let bytes = bytes.map_err(|cause| decode::unreadable(&cause))?;
        let count = bytes.len();
        if count == 0 {
            return Ok(found == *expected);
        }
        found.extend(bytes);
        reader.consume(count);
    }
}

/// Keeps what is written to it, unless that passes a limit.
pub struct ScratchFile {
    bytes: Option<Vec<u8>>,
    limit: usize,
}

impl Write for ScratchFile {
    fn write(&mut self, more: &[u8]) -> io::Result<usize> {
        self.bytes
            .take_if(|bytes| bytes.len() + more.len() > self.limit);
        if let Some(bytes) = &mut self.bytes {
            bytes.extend_from_slice(more);
        }
        Ok(more.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
