//! The files that a session has read and written, which `--out` does not replace unasked.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::output::render::workbook::Sheet;

/// It goes by real paths. What a failed statement did to files is not undone, so this is kept apart
/// from the session.
#[derive(Default)]
pub struct FileLog {
    read: RefCell<HashSet<PathBuf>>,
    /// By the statement that is running.
    written: RefCell<HashSet<PathBuf>>,
    /// The sheets of each workbook that was written, so that more can be added.
    workbooks: RefCell<HashMap<PathBuf, Vec<Sheet>>>,
    /// The sheets that the running statement has written, by their keys.
    sheets_written: RefCell<HashSet<(PathBuf, String)>>,
}

impl FileLog {
    pub fn note_read(&self, path: PathBuf) {
        self.read.borrow_mut().insert(path);
    }

    pub fn note_written(&self, path: PathBuf) {
        self.workbooks.borrow_mut().remove(&path);
        self.written.borrow_mut().insert(path);
    }

    /// Notes all the sheets of a workbook that has just been written, and the key of the new one.
    pub fn note_workbook(&self, path: PathBuf, sheets: Vec<Sheet>, key: String) {
        self.sheets_written.borrow_mut().insert((path.clone(), key));
        self.workbooks.borrow_mut().insert(path, sheets);
    }

    /// The sheets of the workbook that was last written to a path.
    pub fn sheets(&self, path: &Path) -> Vec<Sheet> {
        self.workbooks
            .borrow()
            .get(path)
            .cloned()
            .unwrap_or_default()
    }

    /// Whether the running statement has written this sheet.
    pub fn has_written_sheet(&self, path: &Path, key: &str) -> bool {
        self.sheets_written
            .borrow()
            .contains(&(path.to_owned(), key.to_owned()))
    }

    pub fn begin_statement(&self) {
        self.written.borrow_mut().clear();
        self.sheets_written.borrow_mut().clear();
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
