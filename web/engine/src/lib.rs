//! tetro's interpreter, for a browser.
//!
//! Whatever has more than one part crosses to JavaScript as JSON, in the shapes that
//! `src/engine/types.ts` declares. Places in a text are counted in UTF-16, as JavaScript counts.

mod browser;
mod editing;
mod output;
mod rows;
mod session;
mod transcript;

pub use editing::{decode_script, highlight, is_unfinished, lessons, mistake};
pub use rows::Rows;
pub use session::{Checkpoint, Session, Showing};

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// Without this, a panic would be a trap with no message.
#[wasm_bindgen(start)]
fn log_panics() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}
