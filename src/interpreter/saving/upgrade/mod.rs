//! Opening a session of format 1. Nothing outside this module knows of that format.
//!
//! Format 1 is a list of statements in the language of the first release. Each is rewritten to mean
//! the same today, and is run before the next is looked at, so that a rewrite can depend on the
//! session's values. A change that makes an old statement an error marks the suggestion that keeps
//! its meaning with `Error::literally`. A figure that is no longer given needs only
//! `ErrorKind::Withheld`. Any other break adds its rewrite to `rewrite/`. Each adds a session that
//! the first release saved to `tests/data/format-1`.

mod encoding;
mod literal;
mod rewrite;
mod values;
mod withheld;
mod words;

use std::borrow::Cow;
use std::mem;
use std::rc::Rc;

use rewrite::Rewriter;
use values::{Guesses, Values};

use super::opening::Opening;
use super::{CHECKS, only_prints};
use crate::arithmetic::Function;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::interpreter::frame::Ending;
use crate::session::saved::{self, Caller, Note};

/// How the names begin that format 1 gave to values that had none.
const HIDDEN_VARIABLE: &str = "_script_";
/// Each argument that a statement used was put in such a variable just before it.
const ARGUMENT_VARIABLE: &str = "_script_argument_";

/// How the second line starts where the page has put the header on a script that it stored, or on
/// a link. Such a script is upgraded in the same way, but may write files and quit.
const SCRIPT_MARK: &str = "# This script is in the language of the first release.";

/// A session that the page stored, with the header that the page of format 1 left out.
pub fn with_header(stored: &str) -> Cow<'_, str> {
    match saved::format_of(stored) {
        Some(_) => stored.into(),
        None => (saved::header(1) + stored).into(),
    }
}

pub fn open(opening: &mut Opening) -> Result<Ending> {
    let source = &opening.runner.frame.script.source;
    let (_, mut rest) = source.text.split_once('\n').unwrap_or_default();
    if rest.starts_with(SCRIPT_MARK) {
        opening.runner.state.recorder.replay.take();
    } else {
        // Format 1 carries no files, so it may read back one that it wrote.
        opening.replay().kept_bytes = limits::SCRIPT_BYTES;
        opening.replay().stand_in = Some(encoding::as_utf_8);
    }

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
            match literal::run(opening, upgraded, line) {
                Ok(Ending::Quit) => return Ok(Ending::Quit),
                Ok(_) => {}
                Err(error) => comment_out(written, line, error, opening)?,
            }
        }
        line += written.matches('\n').count();
        rest = after;
    }

    // A value that the first release misread has no option that would bring it back.
    if ["pool @", "weights @"]
        .iter()
        .any(|reading| source.text.contains(reading))
    {
        opening.runner.host.warn(
            "this session's tables have been read again, and any row or number that the first \
         release misread is now right",
        );
    }
    let variables = opening.runner.session.variables.clone();
    for name in variables.keys() {
        if name.starts_with(HIDDEN_VARIABLE) {
            opening.apply(Note::Forget(name.clone()));
        }
    }
    Ok(Ending::Done)
}

/// Keeps a statement that has failed as a comment, if it only printed. Otherwise gives its error.
fn comment_out(written: &str, line: usize, error: Error, opening: &mut Opening) -> Result<()> {
    let (mut clauses, _) = words::first_statement(written);
    let mut commands = clauses.iter().filter_map(|clause| clause.words.first());
    let draws = written.split(|c| !words::is_in_name(c)).any(|name| {
        name == "simulate" || matches!(Function::named(name), Some(Function::Random(_)))
    });
    let is_mistake = matches!(
        error.kind(),
        ErrorKind::Failure | ErrorKind::TooLarge | ErrorKind::Withheld
    );
    if !is_mistake || draws || !commands.all(|command| only_prints(&command.text)) {
        return Err(error);
    }
    // If it was the output that failed, this fails too.
    opening.runner.viewer.flush()?;

    for clause in &mut clauses {
        if let [command, words @ ..] = &mut clause.words[..]
            && let command = command.text.to_lowercase()
            && CHECKS.contains(&&*command)
            && !rewrite::arguments(&command, words).is_empty()
        {
            opening.apply(Note::Discard);
        }
    }
    for text in written.lines() {
        opening.runner.session.journal.record(&format!("# {text}"));
    }
    let (name, cause) = (&opening.runner.frame.script.source.name, error.message());
    opening.runner.host.warn(&format!(
        "{name}:{line} only printed, and is now a comment because it fails: {cause}"
    ));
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
