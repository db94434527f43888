//! Opening a session of format 1. Nothing outside this module knows of that format.
//!
//! Format 1 is a list of statements in the language of the first release. Each is rewritten to mean
//! the same today, and is run before the next is looked at, so that a rewrite can depend on the
//! session's values. A change that breaks old statements adds its rewrite to `rewrite.rs`, and a
//! session that the first release saved to `tests/data/format-1`.

mod rewrite;
mod values;
mod words;

use std::borrow::Cow;
use std::mem;
use std::rc::Rc;

use rewrite::Rewriter;
use values::{Guesses, Values};

use super::opening::Opening;
use crate::base::error::Result;
use crate::base::limits;
use crate::session::saved::{self, Caller, Note};

/// How the names begin that format 1 gave to values that had none.
const HIDDEN_VARIABLE: &str = "_script_";
/// Each argument that a statement used was put in such a variable just before it.
const ARGUMENT_VARIABLE: &str = "_script_argument_";

/// A session that the page stored, with the header that the page of format 1 left out.
pub fn with_header(stored: &str) -> Cow<'_, str> {
    match saved::format_of(stored) {
        Some(_) => stored.into(),
        None => (saved::header(1) + stored).into(),
    }
}

pub fn open(opening: &mut Opening) -> Result<()> {
    // Format 1 carries no files, so it may read back one that it wrote.
    opening.replay().kept_bytes = limits::SCRIPT_BYTES;

    let source = &opening.runner.frame.script.source;
    let (_, mut rest) = source.text.split_once('\n').unwrap_or_default();
    let mut line = source.first_line + 1;
    let mut guesses = Guesses::default();
    let mut arguments = Vec::new();

    while !rest.is_empty() {
        let (clauses, after) = words::first_statement(rest);
        let written = &rest[..rest.len() - after.len()];
        let values = Values {
            session: opening.runner.session,
            arguments: &arguments,
            guesses: &mut guesses,
        };

        if let Some((position, argument)) = argument_binding(written, &values) {
            arguments.resize(arguments.len().max(position), String::new());
            arguments[position - 1] = argument;
        } else {
            let upgraded = Rewriter::new(values, opening.runner.host).statement(clauses);
            opening.caller = Rc::new(Caller {
                arguments: mem::take(&mut arguments),
                ..Caller::default()
            });
            opening.run(&upgraded, line)?;
        }
        line += written.matches('\n').count();
        rest = after;
    }

    let variables = opening.runner.session.variables.clone();
    for name in variables.keys() {
        if name.starts_with(HIDDEN_VARIABLE) {
            opening.apply(Note::Forget(name.clone()));
        }
    }
    Ok(())
}

/// The position and text of the argument that a statement stands for, if it stands for one.
fn argument_binding(statement: &str, values: &Values) -> Option<(usize, String)> {
    let binding = statement.strip_prefix("let ")?;
    let (position, value) = binding.strip_prefix(ARGUMENT_VARIABLE)?.split_once(" = ")?;
    let position = position.parse().ok();
    let position = position.filter(|position| (1..=limits::ITEMS).contains(position))?;
    Some((position, values.text(value.trim_end())?))
}
