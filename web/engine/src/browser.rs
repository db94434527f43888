//! The worker, as the library's host.

use std::io::{self, Cursor, Write};
use std::path::Path;
use std::time::Duration;

use tetro::Error;
use tetro::internal::{Existing, Fill, Host, OpenFile, Result, Watch};
use wasm_bindgen::prelude::*;

use crate::output::{Output, to_json};
use crate::rows::Rows;
use crate::session::Checkpoint;

/// The size of a file that a script may write. It is held in memory, several times over.
const FILE_MIB: usize = 64;

#[wasm_bindgen(typescript_custom_section)]
const BROWSER: &str = r#"import type { Browser } from "../src/engine/types";"#;

#[wasm_bindgen]
extern "C" {
    /// What the worker lends to a run.
    #[wasm_bindgen(typescript_type = "Browser")]
    pub type Browser;

    #[wasm_bindgen(method)]
    pub(crate) fn show(this: &Browser, output: &str, rows: Option<Rows>);

    #[wasm_bindgen(method)]
    pub(crate) fn completed(this: &Browser, checkpoint: Checkpoint);

    #[wasm_bindgen(method, js_name = isAdded)]
    fn is_added(this: &Browser, name: &str) -> bool;

    #[wasm_bindgen(method)]
    fn namesake(this: &Browser, path: &str) -> Option<String>;

    #[wasm_bindgen(method, js_name = mayGoOn)]
    fn may_go_on(this: &Browser, done: f64, total: Option<f64>) -> bool;

    #[wasm_bindgen(method, js_name = fileNames)]
    fn file_names(this: &Browser) -> Vec<String>;

    #[wasm_bindgen(method)]
    fn read(this: &Browser, name: &str) -> Option<Vec<u8>>;

    #[wasm_bindgen(method)]
    fn write(this: &Browser, name: &str, bytes: &[u8]);

    #[wasm_bindgen(method, js_name = randomSeed)]
    fn entropy(this: &Browser) -> u64;

    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

impl Watch for Browser {
    fn progress(&self, done: u64, total: Option<u64>) -> Result<()> {
        if self.may_go_on(done as f64, total.map(|total| total as f64)) {
            Ok(())
        } else {
            Err(Error::interrupted())
        }
    }
}

impl Host for Browser {
    fn warn(&self, message: &str) {
        let message = message.to_owned();
        self.show(&to_json(&Output::Warning { message }), None);
    }

    fn open(&self, path: &Path) -> Result<OpenFile> {
        let name = self.file_name(path)?;
        let Some(bytes) = self.read(&name) else {
            let known = self.file_names();
            return Err(Error::new(format!("there is no file `{name}`")).suggest(
                &name,
                known.iter().map(String::as_str),
                "drop it on the page, or add it under Files",
            ));
        };

        Ok(OpenFile {
            size: Some(bytes.len() as u64),
            reader: Box::new(Cursor::new(bytes)),
        })
    }

    fn write_file(&self, path: &Path, existing: Existing, fill: Fill) -> Result<()> {
        let name = self.file_name(path)?;
        if self.is_added(&name) {
            let error = Error::new(format!(
                "`{name}` is there already, as a file that you added"
            ));
            return Err(error.help("choose another name, or remove it under Files"));
        }
        if existing == Existing::Keep && self.file_names().contains(&name) {
            return Err(Existing::refusal(name));
        }

        let mut file = Bounded::new(FILE_MIB << 20);
        match fill(&mut file) {
            Ok(()) => self.write(&name, &file.bytes),
            Err(_) if file.overflowed => {
                let message = format!("`{name}` would be past the page's limit of {FILE_MIB} MiB");
                return Err(Error::new(message).help("the installed program has no such limit"));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn clock(&self) -> Result<Duration> {
        Ok(Duration::from_secs_f64(now() / 1000.0))
    }

    fn random_seed(&self) -> Result<u64> {
        Ok(self.entropy())
    }
}

impl Browser {
    /// A browser gives a file's name without its folder, so `@data/deck.csv` finds `deck.csv`.
    fn file_name(&self, path: &Path) -> Result<String> {
        let name = path
            .file_name()
            .unwrap_or(path.as_os_str())
            .to_string_lossy();
        let path = path.to_string_lossy();
        match self.namesake(&path) {
            None => Ok(name.into_owned()),
            Some(other) => {
                let message = format!("`{other}` and `{path}` would both be the file `{name}`");
                Err(Error::new(message).help("the page has no folders, so rename one of them"))
            }
        }
    }
}

/// Memory to write to, which takes bytes up to a limit and then fails.
pub struct Bounded {
    pub bytes: Vec<u8>,
    pub overflowed: bool,
    limit: usize,
}

impl Bounded {
    pub fn new(limit: usize) -> Bounded {
        Bounded {
            bytes: Vec::new(),
            overflowed: false,
            limit,
        }
    }
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(self.limit - self.bytes.len());
        self.bytes.extend_from_slice(&bytes[..taken]);

        if taken < bytes.len() {
            self.overflowed = true;
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
