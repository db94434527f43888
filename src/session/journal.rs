//! The statements and notes that would make a session again.

use std::rc::Rc;

use rpds::{RedBlackTreeMap, Vector};

use super::saved::{self, Caller, Input, Note};
use crate::base::error::{Error, Result, error};
use crate::base::limits;

/// The bytes that a clone copies, at most. All earlier text is shared.
const PAGE: usize = 256;

/// The text of a saved session, as it grows. A clone is cheap.
#[derive(Clone, Default)]
pub struct Journal {
    full_pages: Vector<Box<str>>,
    last_page: String,
    bytes: usize,
    /// Whether any statement follows the first seed.
    has_statements: bool,
    /// The caller and the inputs that the notes so far leave in force.
    caller: Rc<Caller>,
    inputs: RedBlackTreeMap<String, Input>,
    /// Why the session can no longer be saved.
    failure: Option<Error>,
}

impl Journal {
    pub(crate) fn new(seed: u64) -> Journal {
        let mut journal = Journal::default();
        journal.write(&saved::header(saved::FORMAT));
        journal.write(&format!("seed {seed}\n"));
        journal
    }

    pub(crate) fn record(&mut self, statement: &str) {
        // A session that begins by choosing its seed has no use for the one that it was given.
        if !self.has_statements
            && let Some(Ok(seed)) = statement.strip_prefix("seed ").map(str::parse)
        {
            *self = Journal::new(seed);
            return;
        }

        self.has_statements = true;
        if statement.contains('\n') {
            self.write(&saved::without_notes(statement));
        } else {
            self.write(statement);
        }
        self.write("\n");
    }

    /// Adds a note, unless it only repeats what is in force.
    pub(crate) fn note(&mut self, note: Note) {
        match &note {
            _ if self.failure.is_some() => return,
            Note::From(caller) if *caller == self.caller => return,
            Note::From(caller) => self.caller = caller.clone(),
            Note::Run { .. } => self.has_statements = true,
            Note::Input { path, input, .. } if self.inputs.get(path) == Some(input) => return,
            Note::Input { path, input, .. } => self.inputs.insert_mut(path.clone(), input.clone()),
            _ => {}
        }
        self.write(&note.to_string());
    }

    /// Stops recording, and makes `save` fail with this error.
    pub(crate) fn give_up(&mut self, failure: Error) {
        self.failure.get_or_insert(failure);
    }

    /// The script that `save` would write.
    pub fn script(&self) -> Result<String> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        let pages: String = self.full_pages.iter().map(|page| &**page).collect();
        Ok(pages + &self.last_page)
    }

    fn write(&mut self, text: &str) {
        if self.failure.is_some() {
            return;
        }
        self.bytes += text.len();
        if self.bytes > limits::SCRIPT_BYTES {
            return self.give_up(error!(
                "this session would be a script past the limit of 64 MiB"
            ));
        }

        self.last_page.push_str(text);
        if self.last_page.len() > PAGE {
            let page = std::mem::take(&mut self.last_page);
            self.full_pages.push_back_mut(page.into());
        }
    }
}
