//! Where input comes from, and how a reader tells of what it leaves out.

use crate::base::error::Error;

/// What messages call standard input.
pub const STDIN: &str = "<stdin>";

/// Told of anything that a reader has rightly left out.
pub type Warn<'a> = &'a dyn Fn(String);

/// Where some input comes from, for messages.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// Typed in a command, whose own place an error shows.
    Typed,
    /// A file, or standard input.
    File(&'a str),
}

impl<'a> Origin<'a> {
    /// The name of the file, if it is one.
    pub fn file(self) -> Option<&'a str> {
        match self {
            Origin::Typed => None,
            Origin::File(name) => Some(name),
        }
    }

    /// Puts the file and line before an error's message.
    pub fn blame(self, line: usize, error: Error) -> Error {
        match self {
            Origin::Typed => error,
            Origin::File(name) => error.within(format_args!("{name}:{line}")),
        }
    }

    /// Puts the file before an error's message.
    pub fn blame_whole(self, error: Error) -> Error {
        match self {
            Origin::Typed => error,
            Origin::File(name) => error.within(name),
        }
    }

    /// A warning about a line.
    pub fn remark(self, line: usize, remark: impl Into<String>) -> String {
        self.blame(line, Error::new(remark)).to_string()
    }
}
