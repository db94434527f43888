//! Running the block of a search, for the command that it belongs to.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::frame::{Frame, RunOptions};
use super::runner::{RunState, Runner};
use super::turns::Turns;
use super::viewer::Nobody;

use crate::base::error::{Result, error};
use crate::base::host::Host;
use crate::base::text;
use crate::commands::framework::{Answer, SearchBlock};
use crate::commands::{self, Arg, WordKind};
use crate::language::Value;
use crate::language::syntax::{Block, Node};
use crate::session::Session;

/// A search's block, and the place in a run where it stands.
pub struct PendingBlock<'a> {
    pub variable: &'a str,
    pub body: &'a Block,
    pub host: &'a dyn Host,
    pub frame: &'a Frame<'a>,
    pub state: &'a RunState,
    pub depth: usize,
}

impl SearchBlock for PendingBlock<'_> {
    fn variable(&self) -> &str {
        self.variable
    }

    fn uses_variable(&self) -> bool {
        // A script that it runs sees the variable too.
        let runs_script = |node: Node| match node {
            Node::Invocation(invocation, _) => (invocation.name.bare())
                .and_then(commands::find)
                .is_some_and(|command| command.takes(WordKind::Script)),
            _ => false,
        };
        self.body
            .nodes()
            .any(|node| node.any(runs_script) || node.refers(|it| *it.name == *self.variable))
    }

    fn values(&self, words: &[Arg], most: usize) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for word in words {
            let flow = Turns::of(word.clone()).each(self.host, |value| {
                values.push(value);
                Ok(if values.len() > most {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            })?;
            if flow.is_break() {
                let error = error!("these values are past the limit of {}", text::grouped(most));
                return Err(error.at(word.span));
            }
        }
        Ok(values)
    }

    fn run(&self, mut copy: Session) -> Result<Vec<Answer>> {
        let answers = RefCell::default();
        let mut runner = Runner {
            session: &mut copy,
            viewer: &mut Nobody,
            host: self.host,
            frame: self.frame,
            state: self.state,
            options: RunOptions::default(),
            depth: self.depth,
            answers: Some(&answers),
        };

        // A `quit` leaves only the copy.
        _ = runner.block(self.body)?;
        Ok(answers.take())
    }
}
