//! What the page asks of the library with no session.

use std::io::Cursor;
use std::path::Path;

use serde_json::json;
use tetro::internal::{self, Host, LESSONS, Lines, OpenFile, Result, SCRIPT_BYTES, Script, Watch};
use wasm_bindgen::prelude::*;

use crate::output::{Mistake, Styled, to_json};

/// The text, unchanged, in styled spans.
#[wasm_bindgen]
pub fn highlight(text: &str) -> String {
    let spans = internal::highlight(text).0.into_iter();
    to_json(&spans.map(Styled::verbatim).collect::<Vec<_>>())
}

/// The first mistake in a script that can be found without running it.
#[wasm_bindgen]
pub fn mistake(text: &str) -> Option<String> {
    let error = Script::parse("script", text).err()?;
    Some(to_json(&Mistake::from(&error)))
}

/// Whether the text leaves a block open.
#[wasm_bindgen(js_name = isUnfinished)]
pub fn is_unfinished(text: &str) -> bool {
    let mut lines = Lines::new("prompt");
    for line in text.lines() {
        lines.push(line);
    }
    lines.is_open()
}

/// Each lesson's name, and its text as a learner sees it.
#[wasm_bindgen]
pub fn lessons() -> String {
    let entries: Vec<_> = LESSONS
        .iter()
        .map(|lesson| json!({ "name": lesson.name, "text": lesson.text }))
        .collect();
    to_json(&entries)
}

/// A host whose every file has these bytes.
struct ChosenFile(Vec<u8>);

impl Watch for ChosenFile {
    fn progress(&self, _: u64, _: Option<u64>) -> Result<()> {
        Ok(())
    }
}

impl Host for ChosenFile {
    fn open(&self, _: &Path) -> Result<OpenFile> {
        Ok(OpenFile {
            size: Some(self.0.len() as u64),
            reader: Box::new(Cursor::new(self.0.clone())),
        })
    }
}

/// The text of a script's file, as the program would read it.
#[wasm_bindgen(js_name = decodeScript)]
pub fn decode_script(name: &str, bytes: Vec<u8>) -> Result<String, JsError> {
    Ok(internal::read_file(
        Path::new(name),
        SCRIPT_BYTES,
        &ChosenFile(bytes),
    )?)
}
