//! What can be known to be wrong with a script without running it.

use super::invoke::of_command;
use crate::arithmetic::Function;
use crate::base::error::{Error, Result, error};
use crate::base::source::Source;
use crate::base::text;
use crate::commands::{self, Handler, bind};
use crate::language::resolve::check_calls;
use crate::language::syntax::{
    self, Complement, Expression, ExpressionKind, Invocation, Node, ResultUse, Statement,
};

/// Fails if a call does not fit its command or function, or a command its place.
pub fn statement(statement: &Statement, source: &Source) -> Result<()> {
    let mut checked = Ok(());
    Node::Statement(statement).walk(&mut |node| {
        if checked.is_ok() {
            checked = check_node(node, source);
        }
        // A question and a rule have functions of their own, and are checked when they are compiled.
        let Node::Invocation(invocation, _) = node else {
            return true;
        };
        !matches!(
            invocation.complement.as_deref(),
            Some(Complement::Question(_) | Complement::Rule(_))
        )
    });
    checked
}

fn check_node(node: Node, source: &Source) -> Result<()> {
    match node {
        Node::Statement(_) => Ok(()),
        Node::Invocation(invocation, result_use) => {
            command(invocation, result_use, source).map_err(|error| of_command(error, invocation))
        }
        Node::Expression(expression) => check_calls(expression),
        Node::Word(word) => word.expressions().try_for_each(check_calls),
    }
}

fn command(invocation: &Invocation, result_use: ResultUse, source: &Source) -> Result<()> {
    let is_known = invocation.name.bare().and_then(commands::find).is_some();
    let command = match bind(invocation) {
        Ok(bound) => bound.command,
        Err(error) if is_known => return Err(error),
        Err(error) => return Err(with_advice(error, invocation, source)),
    };

    let error = match (result_use, command.handler) {
        (ResultUse::Shown, _) | (_, Handler::Answers(_)) => return Ok(()),
        (ResultUse::Stored, Handler::Reports(_) | Handler::Computes(..)) => return Ok(()),
        (ResultUse::Stored, Handler::Acts(_)) => {
            error!("`{}` has no result to hold", command.name)
        }
        (ResultUse::Tested, _) => {
            let those_that_do = commands::all()
                .filter(|command| matches!(command.handler, Handler::Answers(_)))
                .map(|command| format!("`{}`", command.name));
            error!("`{}` does not answer yes or no", command.name).help(format!(
                "{} do; hold any other result with `let`, and compare it",
                text::listed(those_that_do, "and")
            ))
        }
    };
    Err(error.at(invocation.name.span))
}

/// Says what was meant by something that stands where a command should, if it is not a command
/// that was meant at all.
fn with_advice(error: Error, invocation: &Invocation, source: &Source) -> Error {
    let written = source.written(invocation.span);
    if invocation.name.is("give") || invocation.name.is("remember") {
        return error.help("it belongs in a rule: randomizer NAME { ... }");
    }
    if is_calculation(written) {
        return error
            .without_advice()
            .instead(invocation.span, format!("calc {written}"));
    }
    match syntax::assignment_without_let(&source.text, invocation.span) {
        Some((head, mended)) => error.without_advice().instead(head, mended),
        None => error,
    }
}

fn is_calculation(written: &str) -> bool {
    let is_name = |inner: &Expression| matches!(inner.kind, ExpressionKind::Name(_));
    syntax::parse_expression(&Source::verbatim(written)).is_ok_and(|expression| {
        match &expression.kind {
            ExpressionKind::Call(call) => Function::named(&call.name).is_some(),
            ExpressionKind::List(_) => true,
            ExpressionKind::Reference(_) | ExpressionKind::Text(_) => false,
            _ => !expression.any(&is_name),
        }
    })
}
