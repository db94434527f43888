//! The files that a session has read and written, which `--out` does not replace unasked.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// It goes by real paths. What a failed statement did to files is not undone, so this is kept apart
/// from the session.
#[derive(Default)]
pub struct FileLog {
    read: RefCell<HashSet<PathBuf>>,
    /// By the statement that is running.
    written: RefCell<HashSet<PathBuf>>,
}

impl FileLog {
    pub fn note_read(&self, path: PathBuf) {
        self.read.borrow_mut().insert(path);
    }

    pub fn note_written(&self, path: PathBuf) {
        self.written.borrow_mut().insert(path);
    }

    pub fn begin_statement(&self) {
        self.written.borrow_mut().clear();
    }

    /// Why a file must be kept if it is there, in words that follow its name.
    pub fn protection(&self, path: &Path) -> Option<&'static str> {
        if self.read.borrow().contains(path) {
            Some("which this session has read")
        } else if self.written.borrow().contains(path) {
            Some(
                "which this statement has written; put a variable in its name, or use `sweep` for one table",
            )
        } else {
            let ending = path.extension()?;
            ending
                .eq_ignore_ascii_case("tetro")
                .then_some("which is a script")
        }
    }
}
