//! Doing without a figure that the first release gave, and that is now null or refused because it
//! could be wrong. Whatever was worked out from it is null in turn.

use std::ops::ControlFlow;

use itertools::Itertools;

use crate::base::error::{Error, ErrorKind};
use crate::base::suggestion::Suggestion;
use crate::base::watch::Unwatched;

use crate::interpreter::saving::opening::Opening;
use crate::interpreter::script::Script;

use crate::language::syntax::{Complement, Node, Statement};
use crate::session::saved::Note;

/// The hidden variable that holds null.
const NULL_VARIABLE: &str = "_script_null";

/// What to run in place of the innermost statement that failed for want of such a figure.
pub fn replacement(error: &Error) -> Option<Suggestion> {
    let place = error
        .place()
        .filter(|_| error.kind() == ErrorKind::Withheld)?;
    let script = Script::parse("", &place.source.text).ok()?;

    let mut found = None;
    let visited = script.each_statement(&Unwatched, |outermost| {
        Node::Statement(outermost).walk(&mut |node| match node {
            Node::Statement(statement) if statement.span.range().contains(&place.span.start) => {
                found = Some(Suggestion {
                    span: statement.span,
                    text: nulls_for(statement),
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
         now a comment: its variables are null, and it deals and sets nothing else"
    ));
}

/// Statements that make null each variable that a statement sets.
fn nulls_for(statement: &Statement) -> String {
    let mut targets = Vec::new();
    Node::Statement(statement).walk(&mut |node| {
        match node {
            Node::Statement(statement) => targets.extend(statement.target()),
            // The variables of a search or a rule are its own.
            Node::Invocation(invocation, _) => {
                let complement = invocation.complement.as_deref();
                return !matches!(
                    complement,
                    Some(Complement::Search { .. } | Complement::Rule(_))
                );
            }
            Node::Expression(_) | Node::Word(_) => {}
        }
        true
    });

    let names = targets.iter().map(|target| &target.text).unique();
    names
        .map(|name| format!("let {name} = ${NULL_VARIABLE}"))
        .join("; ")
}
