//! Doing without a figure that the first release gave, and that is now null or refused because it
//! could be wrong. Whatever was worked out from it is null in turn.

use std::ops::ControlFlow;

use itertools::Itertools;

use crate::base::error::{Error, ErrorKind};
use crate::base::suggestion::Suggestion;
use crate::base::watch::Unwatched;
use crate::interpreter::saving::only_prints;
use crate::interpreter::saving::opening::Opening;
use crate::interpreter::script::Script;
use crate::language::resolve::{Functions, is_random};
use crate::language::syntax::{Complement, Expression, Node, Statement, Word};
use crate::session::saved::Note;

/// The hidden variable that holds null.
const NULL_VARIABLE: &str = "_script_null";

/// What to run in place of the innermost statement that failed for want of such a figure. There is
/// nothing, if that statement could have dealt or changed a setting.
pub fn replacement(error: &Error) -> Option<Suggestion> {
    let place = error
        .place()
        .filter(|_| error.kind() == ErrorKind::Withheld)?;
    let script = Script::parse("", &place.source.text).ok()?;

    let mut found = None;
    let visited = script.each_statement(&Unwatched, |outermost| {
        Node::Statement(outermost).walk(&mut |node| match node {
            Node::Statement(statement) if statement.span.range().contains(&place.span.start) => {
                found = nulls_for(statement).map(|text| Suggestion {
                    span: statement.span,
                    text,
                });
                true
            }
            _ => false,
        });
        Ok(ControlFlow::<()>::Continue(()))
    });
    visited.ok().and(found)
}

/// Keeps a statement as a comment, says why, and provides what its replacement needs.
pub fn leave_out(statement: &str, error: &Error, opening: &mut Opening) {
    for line in statement.lines() {
        opening.runner.session.journal.record(&format!("# {line}"));
    }
    opening.apply(Note::Null(NULL_VARIABLE.to_owned()));

    let place = error.place().map(ToString::to_string).unwrap_or_default();
    opening.runner.host.warn(&format!(
        "{place}: the first release gave a figure here that could be wrong, so this statement is \
         now a comment, and what it set is null"
    ));
}

/// Statements that make null each variable that a statement sets, if it does no more than that and
/// print.
fn nulls_for(statement: &Statement) -> Option<String> {
    let draws = |expression: &Expression| is_random(expression, &Functions::new());
    let mut targets = Vec::new();
    let mut does_more = false;

    Node::Statement(statement).walk(&mut |node| {
        match node {
            Node::Statement(statement) => targets.extend(statement.target()),
            Node::Expression(expression) => does_more |= draws(expression),
            Node::Word(word) => does_more |= word.expressions().any(draws),
            Node::Invocation(invocation, _) => {
                let simulates = |word: &Word| word.option() == Some("simulate");
                does_more |= !invocation.name.bare().is_some_and(only_prints)
                    || invocation.words.iter().any(simulates);
                // The block of a search runs on a copy of the session.
                return !matches!(
                    invocation.complement.as_deref(),
                    Some(Complement::Search { .. })
                );
            }
        }
        true
    });

    let names = targets.iter().map(|target| &target.text).unique();
    let mut nulls = names.map(|name| format!("let {name} = ${NULL_VARIABLE}"));
    (!does_more).then(|| nulls.join("; "))
}
