//! A session, as the worker drives it.

use serde::Serialize;
use tetro::internal::{Completion, Interpreter, Journal, RunOptions, Script, quoted};
use wasm_bindgen::prelude::*;

use crate::browser::Browser;
use crate::output::{Ending, to_json, utf16_length};
use crate::transcript::Transcript;

/// An interpreter, and all that it remembers.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Session(Interpreter);

/// A session as it was between two statements of a run.
#[wasm_bindgen]
pub struct Checkpoint(pub(crate) Journal);

#[wasm_bindgen]
impl Checkpoint {
    /// As [`Session::saved`].
    pub fn saved(&self) -> Option<String> {
        self.0.script().ok()
    }
}

/// How much of a run is shown.
#[wasm_bindgen]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Showing {
    /// Nothing, as when a session is made again.
    Nothing,
    /// Each result.
    Results,
    /// Each statement and comment too.
    Everything,
}

/// What could replace the text from `from` to the cursor.
#[derive(Serialize)]
struct Completions {
    from: usize,
    words: Vec<String>,
}

/// What to show after the end of a line.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hint {
    text: String,
    /// Whether it can be taken into the line as it is.
    is_literal: bool,
}

#[wasm_bindgen]
impl Session {
    /// A new session.
    #[wasm_bindgen(constructor)]
    pub fn new(seed: u64) -> Session {
        Session(Interpreter::new(seed))
    }

    /// A session that goes on from here by itself.
    pub fn copy(&self) -> Session {
        self.clone()
    }

    /// Runs a script as far as its first error, and says how it ended.
    pub fn run(&mut self, name: &str, text: &str, showing: Showing, browser: &Browser) -> String {
        let options = RunOptions {
            quiet: showing == Showing::Nothing,
            confirm: true,
            echo: showing == Showing::Everything,
            marks_runs: true,
            ..RunOptions::default()
        };
        let mut transcript = Transcript::new(browser);

        let ran = Script::parse(name, text).and_then(|script| {
            self.0
                .run_for(&script, &[], options, &mut transcript, browser)
        });
        transcript.finish();

        to_json(&Ending::from(ran))
    }

    /// The script that `save` would write, unless it is too long.
    pub fn saved(&self) -> Option<String> {
        self.0.saved().ok()
    }

    /// The ways to finish the word with which `before` ends.
    pub fn complete(&self, before: &str, file_names: Vec<String>) -> String {
        let (start, words) = match self.0.assistant().complete(before) {
            Completion::Words { start, words } => (start, words),
            Completion::Path { start } => (start, paths(&before[start..], file_names)),
        };
        to_json(&Completions {
            from: utf16_length(&before[..start]),
            words,
        })
    }

    /// What to show, faintly, after `before`.
    pub fn hint(&self, before: &str) -> Option<String> {
        let (text, is_literal) = self.0.assistant().hint(before)?;
        Some(to_json(&Hint { text, is_literal }))
    }
}

/// The names that begin as `typed` does, as they must be written.
fn paths(typed: &str, names: Vec<String>) -> Vec<String> {
    let start = typed.trim_matches(['"', '\'']);
    let is_plain = |name: &str| {
        name.chars()
            .all(|c| c.is_alphanumeric() || "._-".contains(c))
    };

    let matching = names.into_iter().filter(|name| name.starts_with(start));
    matching
        .map(|name| if is_plain(&name) { name } else { quoted(&name) })
        .collect()
}
