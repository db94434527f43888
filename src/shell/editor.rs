//! The line editor, with completion, hints and colour while a line is typed.

use std::borrow::Cow;

use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{Behavior, ColorMode, CompletionType, Config, Context};
use tetro::internal::{Assistant, Completion, Style, paint, quoted, visible};

use crate::paths::{self, PathCandidate};

/// The entries of history that are kept.
const HISTORY_ENTRIES: usize = 100_000;

const QUOTES: [char; 2] = ['"', '\''];

pub type Editor = rustyline::Editor<Helper, FileHistory>;

pub fn new(color_mode: ColorMode) -> rustyline::Result<Editor> {
    let config = Config::builder()
        .behavior(Behavior::PreferTerm)
        .completion_type(CompletionType::List)
        .completion_show_all_if_ambiguous(true)
        .color_mode(color_mode)
        .max_history_size(HISTORY_ENTRIES)?;
    Editor::with_config(config.build())
}

/// Reads a line. A change of the window's size, which the editor sometimes gives up at, is no
/// reason to stop.
pub fn read_line(editor: &mut Editor, prompt: &str, painted: &str) -> rustyline::Result<String> {
    loop {
        match editor.readline(&(prompt, painted)) {
            Err(ReadlineError::Signal(_)) => {}
            entry => return entry,
        }
    }
}

pub struct Helper {
    pub assistant: Assistant,
    /// The lines of a block that is still open, each with its end.
    pub earlier_lines: String,
    pub color: bool,
}

impl Helper {
    /// The line after those that it goes on from.
    fn in_context(&self, line: &str) -> String {
        format!("{}{line}", self.earlier_lines)
    }
}

impl rustyline::Helper for Helper {}

impl Validator for Helper {}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let typed = self.in_context(&line[..cursor]);
        let (start, pairs) = match self.assistant.complete(&typed) {
            Completion::Words { start, words } => {
                let pair = |word: String| Pair {
                    display: word.clone(),
                    replacement: word,
                };
                (start, words.into_iter().map(pair).collect())
            }
            Completion::Path { start } => {
                let typed = &typed[start..];
                let found = paths::starting_with(typed.trim_matches(QUOTES));
                let pairs = found.iter().map(|path| path_pair(path, typed));
                (start, pairs.collect())
            }
        };
        Ok((start.saturating_sub(self.earlier_lines.len()), pairs))
    }
}

/// A path in tetro's own quoting. A folder's quote is left open, for the rest of the path.
fn path_pair(path: &PathCandidate, typed: &str) -> Pair {
    let is_special = |c: char| c.is_whitespace() || c.is_control() || "$;{}#'\"".contains(c);
    let mut replacement = path.whole();
    if typed.starts_with(QUOTES) || replacement.contains(is_special) {
        replacement = quoted(&replacement);
        if path.is_folder() {
            replacement.pop();
        }
    }
    Pair {
        display: visible(&path.name).into_owned(),
        replacement,
    }
}

pub struct Suggestion {
    text: String,
    /// Whether the right arrow may take it into the line.
    is_literal: bool,
}

impl Hint for Suggestion {
    fn display(&self) -> &str {
        &self.text
    }

    fn completion(&self) -> Option<&str> {
        self.is_literal.then_some(&self.text)
    }
}

impl Hinter for Helper {
    type Hint = Suggestion;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Suggestion> {
        if cursor < line.len() {
            return None;
        }
        let (text, is_literal) = self.assistant.hint(&self.in_context(line))?;
        // Without colour, the rest of a word would look as if it had been typed.
        (self.color || !is_literal).then_some(Suggestion { text, is_literal })
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        let mut painted = String::new();
        let mut to_skip = self.earlier_lines.len();
        for piece in self.assistant.highlight(&self.in_context(line)).0 {
            let skipped = to_skip.min(piece.text.len());
            to_skip -= skipped;
            painted += &paint(&piece.text[skipped..], piece.style, self.color);
        }
        painted.into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        paint(hint, Style::Faint, self.color).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor
    }
}
