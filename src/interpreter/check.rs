//! What can be known to be wrong with a script without running it.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::PROMPT;
use super::invoke::of_command;
use crate::arithmetic::Function;
use crate::arithmetic::dice::notation;
use crate::base::error::{Error, Result, error};
use crate::base::source::Source;
use crate::base::text;
use crate::commands::{self, Handler, WordKind, bind};
use crate::language::resolve::check_call;
use crate::language::syntax::{
    self, Complement, Expression, ExpressionKind, Invocation, Node, ResultUse, Statement,
};

/// The user's functions, as far as a script's text tells of them.
#[derive(Clone, Default)]
pub struct Calls {
    defined: HashSet<String>,
    /// Whether it has run another script, which may define any function.
    has_run_a_script: bool,
    /// The first call of each name that fits no built-in function, and comes before any definition.
    unexplained: IndexMap<Box<str>, Error>,
}

impl Calls {
    /// Fails for a call that only one of the user's functions could explain, if there is no such.
    pub fn require(&self, is_defined: impl Fn(&str) -> bool) -> Result<()> {
        let mut unexplained = self.unexplained.iter();
        match unexplained.find(|(name, _)| !is_defined(name)) {
            Some((_, error)) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// Takes a later script that has been checked, and not run, as the next part of this one.
    pub fn go_on_with(&mut self, later: &Calls) -> Result<()> {
        later.require(|name| self.has_run_a_script || self.defined.contains(name))?;
        self.defined.extend(later.defined.iter().cloned());
        self.has_run_a_script |= later.has_run_a_script;
        Ok(())
    }

    fn note(&mut self, node: Node, statement: &Statement, source: &Arc<Source>) {
        if let Node::Invocation(invocation, _) = node {
            let command = invocation.name.bare().and_then(commands::find);
            self.has_run_a_script |= command.is_some_and(|it| it.takes(WordKind::Script));
            if let Some(Complement::Function(function)) = invocation.complement.as_deref() {
                self.defined.insert(function.name.text.to_lowercase());
            }
        }
        if !matches!(node, Node::Expression(_) | Node::Word(_)) || self.has_run_a_script {
            return;
        }

        for call in node.calls() {
            if !self.defined.contains(&*call.name)
                && !self.unexplained.contains_key(&call.name)
                && let Err(error) = check_call(call, self.defined.iter().cloned())
            {
                let error = error.at(call.span).in_statement(statement.span);
                self.unexplained
                    .insert(call.name.clone(), error.in_source(source));
            }
        }
    }
}

/// Fails if a command does not fit its words or its place. Notes the calls of functions.
pub fn statement(statement: &Statement, source: &Arc<Source>, calls: &mut Calls) -> Result<()> {
    let mut checked = Ok(());
    Node::Statement(statement).walk(&mut |node| {
        calls.note(node, statement, source);
        let Node::Invocation(invocation, result_use) = node else {
            return true;
        };
        if checked.is_ok() {
            checked = command(invocation, result_use, source)
                .map_err(|error| of_command(error, invocation));
        }
        // These have functions of their own, and are checked when they are compiled.
        !matches!(
            invocation.complement.as_deref(),
            Some(Complement::Question(_) | Complement::Rule(_) | Complement::Function(_))
        )
    });
    checked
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
        (ResultUse::Stored, Handler::Reports(_) | Handler::Computes(_)) => return Ok(()),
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
    if invocation.name.is("return") {
        return error.help("it belongs in a function: function NAME() { ... }");
    }
    if notation::is_dice(invocation.name.bare_start()) && is_calculation(written) {
        return error.instead(invocation.span, format!("roll {written}"));
    }
    if let Some(pasted) = written.strip_prefix(PROMPT) {
        return error.without_advice().instead(invocation.span, pasted);
    }
    let name = source.written(invocation.name.span);
    let (command, count) = name.split_at(name.trim_end_matches(char::is_numeric).len());
    if commands::find(command).is_some() {
        return error
            .without_advice()
            .instead(invocation.name.span, format!("{command} {count}"));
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
