//! A script that arrives a line at a time.

use std::mem;

use super::script::Script;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::source::Source;
use crate::base::watch::{Unwatched, Watch};
use crate::language::syntax;
use crate::session::saved;

/// Gathers lines as they arrive, until their blocks are closed.
pub struct Lines {
    name: &'static str,
    text: String,
    /// The number of the first line held.
    first: usize,
    /// The number of the next line to come.
    next: usize,
    /// The blocks that are open.
    depth: isize,
    /// Whether the lines are those of a file, which may be a saved session.
    is_file: bool,
}

impl Lines {
    /// `name` is what errors call the script.
    pub fn new(name: &'static str) -> Lines {
        Lines {
            name,
            text: String::new(),
            first: 1,
            next: 1,
            depth: 0,
            is_file: false,
        }
    }

    /// As [`new`](Self::new), for the lines of a file. A saved session is gathered to its end.
    pub fn of_file(name: &'static str) -> Lines {
        Lines {
            is_file: true,
            ..Lines::new(name)
        }
    }

    /// Whether a block is waiting to be closed.
    pub fn is_open(&self) -> bool {
        !self.text.is_empty()
    }

    /// The lines that are waiting.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Takes a line. Gives a script, or the reason that there is none, as soon as no block is open.
    pub fn push(&mut self, line: &str) -> Option<Result<Script>> {
        self.push_watched(line, &Unwatched)
    }

    /// As [`push`](Self::push), where the reading of a very long statement can be interrupted.
    pub fn push_watched(&mut self, line: &str, watch: &dyn Watch) -> Option<Result<Script>> {
        if self.is_open() {
            self.text.push('\n');
        }
        self.text.push_str(line);
        self.next += 1;
        self.depth += syntax::depth_change(line);

        // Past a limit there is no use in waiting for more.
        let is_in_block = (1..=limits::NESTING as isize).contains(&self.depth);
        let is_in_session = self.is_file && saved::format_of(&self.text).is_some();
        if (is_in_block || is_in_session) && self.text.len() <= limits::SCRIPT_BYTES {
            return None;
        }
        Some(self.take(watch))
    }

    /// The lines that are waiting, as they are. If a block is open, that is an error.
    pub fn finish(&mut self) -> Result<Script> {
        self.take(&Unwatched)
    }

    fn take(&mut self, watch: &dyn Watch) -> Result<Script> {
        let source = Source::starting_at(self.first, self.name, &mem::take(&mut self.text));
        self.first = self.next;
        self.depth = 0;
        Script::from_source(source, watch)
    }
}
