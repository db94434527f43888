//! The prompt's history, in a file that several shells can add to at once.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use rustyline::error::ReadlineError;
use tetro::internal::{Existing, Host, Result, describe};

use crate::terminal::Terminal;

pub struct HistoryFile {
    /// Its path, for as long as it can be written.
    path: Option<PathBuf>,
}

impl HistoryFile {
    /// Loads `tetro/history` from the XDG state folder. Trouble with it is only a warning.
    pub fn open(terminal: &Terminal) -> Result<HistoryFile> {
        let Ok(folders) = etcetera::choose_base_strategy() else {
            terminal.warn("history will not be kept: there is no home folder");
            return Ok(HistoryFile { path: None });
        };
        let state = folders.state_dir().unwrap_or_else(|| folders.data_dir());
        let folder = state.join("tetro");
        let path = folder.join("history");

        let created = create(&folder, &path).map_err(ReadlineError::Io);
        mend_bad_bytes(&path, terminal);
        let loaded = terminal.editor()?.load_history(&path);

        let mut history = HistoryFile { path: Some(path) };
        if let Err(cause) = created.and(loaded) {
            history.give_up(&cause, terminal);
        }
        Ok(history)
    }

    pub fn add(&mut self, entry: &str, terminal: &Terminal) -> Result<()> {
        if entry.trim().is_empty() {
            return Ok(());
        }

        let mut editor = terminal.editor()?;
        let is_new = editor.add_history_entry(entry).unwrap_or(false);
        if is_new
            && let Some(path) = &self.path
            && let Err(cause) = editor.append_history(path)
        {
            self.give_up(&cause, terminal);
        }
        Ok(())
    }

    fn give_up(&mut self, cause: &ReadlineError, terminal: &Terminal) {
        let cause = match cause {
            ReadlineError::Io(cause) => describe(cause),
            other => other.to_string(),
        };
        if let Some(path) = self.path.take() {
            let path = path.display();
            terminal.warn(&format!("history will not be kept in {path}: {cause}"));
        }
    }
}

/// The editor replaces a file that is not there yet, and two shells could both think so. With a
/// file, it locks and appends.
fn create(folder: &Path, path: &Path) -> io::Result<()> {
    let mut folders = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(folder)?;
    File::options().append(true).create(true).open(path)?;
    Ok(())
}

/// The editor gives up at a line that is not UTF-8, so its bad bytes are replaced.
/// If that fails, loading will say so.
fn mend_bad_bytes(path: &Path, terminal: &Terminal) {
    let bytes = fs::read(path).unwrap_or_default();
    if str::from_utf8(&bytes).is_ok() {
        return;
    }

    let mended = String::from_utf8_lossy(&bytes);
    _ = terminal.write_file(path, Existing::Replace, &mut |out| {
        out.write_all(mended.as_bytes())
            .map_err(|cause| tetro::Error::writing("the history", &cause))
    });
}
