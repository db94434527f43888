//! What the library needs from the program around it.

use std::fmt::Display;
use std::io::{Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::error::{Error, Result, error};
use crate::base::watch::{Unwatched, Watch};

/// How text is to be laid out for one stream.
#[derive(Clone, Copy, Debug)]
pub struct Screen {
    /// The columns that tables and prose should fit.
    pub width: usize,
    /// Whether to colour the text.
    pub color: bool,
    /// Whether a person is watching it as it comes.
    pub is_terminal: bool,
}

impl Screen {
    /// A file or a pipe.
    pub const PLAIN: Screen = Screen {
        width: 80,
        color: false,
        is_terminal: false,
    };
}

/// A file that is open for reading.
pub struct OpenFile {
    /// Its bytes.
    pub reader: Box<dyn Read>,
    /// Its length, if it is an ordinary file. Anything else, such as a pipe, can be read only once.
    pub size: Option<u64>,
}

/// Whether a file that is there already may be replaced.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    /// It may.
    Replace,
    /// It may not, and is an error.
    Keep,
}

impl Existing {
    /// The error for a file that is to be kept.
    pub fn refusal(name: impl Display) -> Error {
        error!("`{name}` is there already").unless_given("force", "replace it")
    }
}

/// Writes all that a file is to hold. It is called once.
pub type Fill<'a> = &'a mut dyn FnMut(&mut dyn Write) -> Result<()>;

/// Room for bytes, which are gone when it is dropped.
pub trait Scratch: Read + Write + Seek {}

impl<T: Read + Write + Seek> Scratch for T {}

/// The surroundings of a session. The defaults suit one that has no user.
pub trait Host: Watch {
    /// How the output is shown.
    fn screen(&self) -> Screen {
        Screen::PLAIN
    }

    /// Tells the user of something that may be wrong.
    fn warn(&self, _message: &str) {}

    /// Tells a user who is watching of something that went well.
    fn notify(&self, _message: &str) {}

    /// Opens a file for reading.
    fn open(&self, path: &Path) -> Result<OpenFile> {
        Err(error!("there is no file `{}`", path.display()))
    }

    /// Writes a file whole or not at all.
    fn write_file(&self, path: &Path, _existing: Existing, _fill: Fill) -> Result<()> {
        Err(error!("`{}` cannot be written here", path.display()))
    }

    /// New room for what may be too much to hold in memory.
    fn scratch(&self) -> Box<dyn Scratch> {
        Box::new(Cursor::new(Vec::new()))
    }

    /// The path with its links resolved, so that two names of one file compare equal.
    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    /// The time since some fixed moment.
    fn clock(&self) -> Result<Duration> {
        Err(error!("there is no clock here"))
    }

    /// A seed that nobody can foresee.
    fn random_seed(&self) -> Result<u64> {
        Err(error!("there is no source of random seeds here"))
    }

    /// Standard input, as data.
    fn stdin(&self) -> Result<Box<dyn Read + '_>> {
        Err(error!("there is no standard input to read here"))
    }

    /// Whether standard input is a sequence that a command may read without being told to.
    fn has_piped_input(&self) -> bool {
        false
    }

    /// Whether someone is there to press Enter.
    fn is_attended(&self) -> bool {
        false
    }

    /// Waits for Enter.
    fn pause(&self) -> Result<()> {
        Ok(())
    }
}

impl Host for Unwatched {}
