//! Whether it matters that a script stopped because the reader of its output went away.
//!
//! Most often it does not, as in `tetro bag 1e9 | head`. But a script that had yet to check
//! something or to write a file must not seem to have succeeded.

use std::ops::ControlFlow;

use super::script::Script;
use crate::base::error::{Error, Result, error};
use crate::base::host::Host;
use crate::commands::framework::option::OUT;
use crate::commands::{Handler, WordKind, bind};
use crate::language::syntax::{Invocation, Node, Statement, StatementKind};

/// How many `run`s deep the search for an effect goes.
const DEEPEST_RUN: usize = 4;

impl Script {
    /// Fails if it would be wrong to leave this script unrun in silence, now that the output is
    /// closed.
    pub fn may_be_skipped(&self, host: &dyn Host) -> Result<()> {
        let may_skip = |statement: &Statement| {
            self.may_skip(statement, host)
                .map(ControlFlow::<()>::Continue)
        };
        self.each_statement(host, may_skip).map(drop)
    }

    pub(super) fn may_skip(&self, statement: &Statement, host: &dyn Host) -> Result<()> {
        if !self.has_effect(Node::Statement(statement), 0, host) {
            return Ok(());
        }
        Err(cut_short().at(statement.span).in_source(&self.source))
    }

    /// Whether part of the script checks something or writes a file, or runs a script that may.
    fn has_effect(&self, part: Node, depth: usize, host: &dyn Host) -> bool {
        part.any(|node| match node {
            Node::Statement(statement) => matches!(statement.kind, StatementKind::Assert(_)),
            // A script that cannot be looked into may do anything.
            Node::Invocation(invocation, _) => self
                .command_has_effect(invocation, depth, host)
                .unwrap_or(true),
            Node::Expression(_) | Node::Word(_) => false,
        })
    }

    fn command_has_effect(
        &self,
        invocation: &Invocation,
        depth: usize,
        host: &dyn Host,
    ) -> Result<bool> {
        let bound = bind(invocation)?;
        let writes_out = bound.value(&OUT.spec).is_some_and(|path| !path.is("-"));
        let is_check = matches!(bound.command.handler, Handler::Answers(_));
        if is_check || writes_out || bound.command.takes(WordKind::Destination) {
            return Ok(true);
        }

        let Some(path) = bound.argument(WordKind::Script) else {
            return Ok(false);
        };
        let Some(path) = path.literal().filter(|_| depth < DEEPEST_RUN) else {
            return Ok(true);
        };
        let script = self.neighbour(path.trim_start_matches('@'), host)?;
        script.any(host, |statement| {
            script.has_effect(statement, depth + 1, host)
        })
    }
}

fn cut_short() -> Error {
    error!("the output was closed, so the script stopped short of this")
        .help("its check, `--out` or `save` did not run; let the reader take all the output")
}
