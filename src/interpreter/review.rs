//! What `--check` looks for besides what is looked for in every script. It takes the script to
//! start in a new session.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Itertools;

use super::script::Script;
use crate::arithmetic::{Datum, Function};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::host::Host;
use crate::base::source::Source;
use crate::commands::framework::option::ANYWAY;
use crate::commands::{self, WordKind, bind};
use crate::language::resolve::check_call;
use crate::language::rule::{self, RuleSurroundings};
use crate::language::syntax::{
    Block, Complement, ExpressionKind, FunctionCall, Invocation, Node, Reference, Statement,
    StatementKind, ValueSource,
};
use crate::session::Session;

/// The commands after which the items of `bag`, `weights` and `blocks`, or the groups, are unknown.
const SETTINGS: [&str; 4] = ["pool", "weights", "blocks", "group"];

/// What the statements so far would have made of the session, as far as their text tells.
#[derive(Clone)]
pub struct Review {
    /// A new session, with the variables that are known to hold a written number.
    known: Session,
    /// The variables, and the randomizers in lower case, that may have been defined.
    variables: HashSet<Box<str>>,
    randomizers: HashSet<String>,
    has_settings: bool,
    /// Whether it has run another script, which may do anything.
    has_run_a_script: bool,
}

impl Review {
    pub fn new() -> Review {
        Review {
            known: Session::new(0),
            variables: HashSet::new(),
            randomizers: HashSet::new(),
            has_settings: false,
            has_run_a_script: false,
        }
    }

    /// The mistakes in the next part of the script.
    pub fn mistakes(&mut self, script: &Script, host: &dyn Host) -> Result<Vec<Error>> {
        let source = &script.source;
        let mut mistakes = Vec::new();
        _ = script.each_statement(host, |statement| {
            let placed = |error: Error| error.in_statement(statement.span).in_source(source);
            mistakes.extend(
                self.statement(statement, source, host)?
                    .into_iter()
                    .map(placed),
            );
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        Ok(mistakes)
    }

    fn statement(
        &mut self,
        statement: &Statement,
        source: &Arc<Source>,
        host: &dyn Host,
    ) -> Result<Vec<Error>> {
        let whole = Node::Statement(statement);
        let mut rules = Vec::new();
        whole.walk(&mut |node| {
            self.note(node);
            let Node::Invocation(invocation, _) = node else {
                return true;
            };
            match invocation.complement.as_deref() {
                Some(Complement::Rule(block)) => rules.push((invocation, block)),
                Some(Complement::Function(_)) => {}
                _ => return true,
            }
            false
        });

        let mut mistakes = self.unknown_variables(whole);
        let is_builtin = |call: &&FunctionCall| Function::named(&call.name).is_some();
        for (invocation, block) in rules {
            let calls = block.nodes().flat_map(Node::calls).filter(is_builtin);
            let check = |call: &FunctionCall| {
                check_call(call, std::iter::empty())
                    .err()
                    .map(|it| it.at(call.span))
            };
            mistakes.extend(calls.filter_map(check));

            if mistakes.is_empty() && self.can_compile(block) {
                match self.compile(invocation, block, source, host) {
                    Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
                    compiled => mistakes.extend(compiled.err()),
                }
            }
        }

        if let StatementKind::Let {
            name,
            indices,
            value: ValueSource::Expression(value),
        } = &statement.kind
            && let (ExpressionKind::Number(number), []) = (&value.kind, &indices[..])
        {
            let number = Datum::Number(number.clone()).into();
            self.known
                .variables
                .insert_mut(name.text.to_string(), number);
        }
        Ok(mistakes)
    }

    /// Notes what a node of the script itself may change.
    fn note(&mut self, node: Node) {
        let variable = match node {
            Node::Statement(statement) => statement.target(),
            Node::Invocation(invocation, _) => {
                self.note_command(invocation);
                match invocation.complement.as_deref() {
                    Some(Complement::Search { variable, .. }) => Some(variable),
                    _ => None,
                }
            }
            Node::Expression(_) | Node::Word(_) => None,
        };
        if let Some(variable) = variable {
            self.known.variables.remove_mut(&*variable.text);
            self.variables.insert(variable.text.clone());
        }
    }

    fn note_command(&mut self, invocation: &Invocation) {
        let Some(command) = invocation.name.bare().and_then(commands::find) else {
            return;
        };
        self.has_run_a_script |= command.takes(WordKind::Script);
        self.has_settings |= SETTINGS.contains(&command.name);
        if command.name == "randomizer" {
            let names = invocation.words.iter().filter_map(|word| word.literal());
            self.randomizers
                .extend(names.map(|name| name.to_lowercase()));
        }
    }

    fn unknown_variables(&self, whole: Node) -> Vec<Error> {
        if self.has_run_a_script {
            return Vec::new();
        }
        let local = names_bound_in(whole);
        let is_unknown = |reference: &&Reference| {
            reference.default.is_none()
                && reference.position().is_none()
                && !local.contains(&&*reference.name)
                && !self.variables.contains(&reference.name)
        };

        let error = |reference: &Reference| {
            let name = &reference.name;
            let known = local
                .iter()
                .copied()
                .chain(self.variables.iter().map(|it| &**it).sorted());
            error!("there is no variable `${name}`")
                .suggest(
                    name,
                    known,
                    format!("give it a value with `let {name} = ...`"),
                )
                .at(reference.span)
        };
        whole
            .references()
            .into_iter()
            .filter(is_unknown)
            .map(error)
            .collect()
    }

    /// Whether a rule means the same in the known session as it would in the true one.
    fn can_compile(&self, rule: &Block) -> bool {
        let is_known_value = |reference: &Reference| {
            reference.position().is_none()
                && (self.known.variables.contains_key(&*reference.name)
                    || !self.variables.contains(&reference.name))
        };
        let is_known_call = |call: &FunctionCall| match (&*call.name, &call.arguments[..]) {
            ("draw", [only]) if let ExpressionKind::Name(name) = &only.value.kind => {
                !self.randomizers.contains(&name.to_lowercase())
                    && self.known.randomizer(name).is_ok()
            }
            (name, _) => Function::named(name).is_some(),
        };
        let needs_settings = |node: Node| match node {
            Node::Expression(expression) => expression.any(&|it| match &it.kind {
                ExpressionKind::Call(call) => &*call.name == "draw",
                ExpressionKind::Compare(_, links) => links
                    .iter()
                    .any(|(_, right)| matches!(right.kind, ExpressionKind::Name(_))),
                _ => false,
            }),
            _ => false,
        };

        !self.has_run_a_script
            && rule.nodes().all(|node| {
                node.references().into_iter().all(is_known_value)
                    && node.calls().into_iter().all(is_known_call)
                    && !(self.has_settings && node.any(needs_settings))
            })
    }

    fn compile(
        &self,
        invocation: &Invocation,
        block: &Block,
        source: &Arc<Source>,
        host: &dyn Host,
    ) -> Result<()> {
        let bound = bind(invocation)?;
        let name = bound.args.first().and_then(|name| name.literal());
        let outside = RuleSurroundings {
            source,
            variables: &self.known.variables,
            functions: &self.known.functions,
            groups: &self.known.groups,
            arguments: &[],
            randomizers: &|name| self.known.randomizer(name),
            host,
        };
        let object = |slip| bound.value(&ANYWAY.spec).map(drop).ok_or(slip);
        rule::compile(&name.unwrap_or_default(), block, &outside, object).map(drop)
    }
}

/// The names that get a value anywhere within a node, be it only for a rule, a function or a trial.
fn names_bound_in(whole: Node<'_>) -> Vec<&str> {
    let mut names = Vec::new();
    whole.walk(&mut |node| {
        match node {
            Node::Statement(statement) => names.extend(statement.target()),
            Node::Invocation(invocation, _) => match invocation.complement.as_deref() {
                Some(Complement::Function(function)) => names.extend(&function.parameters),
                Some(Complement::Question(question)) => {
                    names.extend(question.bindings.iter().map(|(name, _)| name));
                }
                _ => {}
            },
            Node::Expression(_) | Node::Word(_) => {}
        }
        true
    });
    names.into_iter().map(|name| &*name.text).collect()
}
