//! Completing the path of a file.

use std::path::{self, Path};

use tetro::internal::from_home;

/// A file or folder that a path may go on to.
pub struct PathCandidate {
    /// The folder, as it was typed.
    pub folder: String,
    /// With a `/` at its end, if it is a folder.
    pub name: String,
}

impl PathCandidate {
    pub fn whole(&self) -> String {
        format!("{}{}", self.folder, self.name)
    }

    pub fn is_folder(&self) -> bool {
        self.name.ends_with('/')
    }
}

/// The paths that begin as `typed` does, in order. Hidden files come only if their dot is typed.
pub fn starting_with(typed: &str) -> Vec<PathCandidate> {
    let folder_length = typed.rfind(path::is_separator).map_or(0, |last| last + 1);
    let (folder, stem) = typed.split_at(folder_length);
    let Ok(entries) = Path::new(".").join(from_home(Path::new(folder))).read_dir() else {
        return Vec::new();
    };

    let mut candidates = Vec::new();
    for entry in entries.flatten() {
        let Ok(mut name) = entry.file_name().into_string() else {
            continue;
        };
        let is_hidden = name.starts_with('.') && !stem.starts_with('.');
        if name.starts_with(stem) && !is_hidden {
            if entry.path().is_dir() {
                name.push('/');
            }
            candidates.push(PathCandidate {
                folder: folder.to_owned(),
                name,
            });
        }
    }
    candidates.sort_by(|a, b| a.name.cmp(&b.name));
    candidates
}
