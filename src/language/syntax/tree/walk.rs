//! Going through all that a statement contains, without running it.

use super::expression::{Expression, FunctionCall, Reference, Word};
use super::statement::{
    Block, Complement, Headed, Identifier, Invocation, LoopValues, Statement, StatementKind,
    ValueSource,
};

/// A part of a statement.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Statement),
    Invocation(&'a Invocation, ResultUse),
    Expression(&'a Expression),
    Word(&'a Word),
}

/// What a command's result is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ResultUse {
    /// The command is a statement of its own.
    Shown,
    Stored,
    Tested,
}

impl<'a> Node<'a> {
    /// Visits this node and those within it, in the order written. `visit` returns whether to go
    /// into the node that it was given. An expression or a word has no nodes within it.
    pub fn walk(self, visit: &mut dyn FnMut(Node<'a>) -> bool) {
        if !visit(self) {
            return;
        }
        match self {
            Node::Statement(statement) => walk_statement(statement, visit),
            Node::Invocation(invocation, _) => walk_invocation(invocation, visit),
            Node::Expression(_) | Node::Word(_) => {}
        }
    }

    /// Whether this node, or any within it, passes a test.
    pub fn any(self, mut test: impl FnMut(Node<'a>) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| {
            found = found || test(node);
            !found
        });
        found
    }

    /// Calls `visit` on each reference within it.
    pub fn each_reference(self, mut visit: impl FnMut(&'a Reference)) {
        self.walk(&mut |node| {
            match node {
                Node::Expression(expression) => expression.each_reference(&mut visit),
                Node::Word(word) => word.each_reference(&mut visit),
                Node::Statement(_) | Node::Invocation(..) => {}
            }
            true
        });
    }

    /// The references within it, in the order written.
    pub fn references(self) -> Vec<&'a Reference> {
        let mut references = Vec::new();
        self.each_reference(|reference| references.push(reference));
        references
    }

    /// Whether any reference within it passes a test.
    pub fn refers(self, test: impl Fn(&Reference) -> bool) -> bool {
        let mut found = false;
        self.each_reference(|reference| found |= test(reference));
        found
    }

    /// The calls of functions within it, in the order written.
    pub fn calls(self) -> Vec<&'a FunctionCall> {
        let mut calls = Vec::new();
        self.walk(&mut |node| {
            match node {
                Node::Expression(expression) => expression.add_calls(&mut calls),
                Node::Word(word) => word.expressions().for_each(|it| it.add_calls(&mut calls)),
                Node::Statement(_) | Node::Invocation(..) => {}
            }
            true
        });
        calls
    }

    fn of_value(source: &'a ValueSource, result_use: ResultUse) -> Node<'a> {
        match source {
            ValueSource::Expression(expression) => Node::Expression(expression),
            ValueSource::Command {
                invocation,
                negated: true,
            } => Node::Invocation(invocation, ResultUse::Tested),
            ValueSource::Command { invocation, .. } => Node::Invocation(invocation, result_use),
        }
    }
}

impl Block {
    /// Its own statements, as nodes.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.statements.iter().map(Node::Statement)
    }

    /// The variables that it sets, however deep, in the order written.
    pub fn targets(&self) -> Vec<&Identifier> {
        let mut targets = Vec::new();
        self.each_statement(|statement| targets.extend(statement.target()));
        targets
    }

    /// Calls `visit` on each statement in it, however deep.
    pub fn each_statement<'a>(&'a self, mut visit: impl FnMut(&'a Statement)) {
        walk_all(self.nodes(), &mut |node| {
            if let Node::Statement(statement) = node {
                visit(statement);
            }
            true
        });
    }
}

type Visitor<'v, 'a> = &'v mut dyn FnMut(Node<'a>) -> bool;

fn walk_all<'a>(nodes: impl IntoIterator<Item = Node<'a>>, visit: Visitor<'_, 'a>) {
    nodes.into_iter().for_each(|node| node.walk(visit));
}

fn walk_statement<'a>(statement: &'a Statement, visit: Visitor<'_, 'a>) {
    use ResultUse::{Shown, Stored, Tested};
    let headed = |headed: &'a Headed<ValueSource>, result_use| {
        let head = Node::of_value(&headed.head, result_use);
        [head].into_iter().chain(headed.body.nodes())
    };
    match &statement.kind {
        StatementKind::Comment => {}
        StatementKind::Invoke(invocation) => Node::Invocation(invocation, Shown).walk(visit),
        StatementKind::Assert(condition) => Node::of_value(condition, Tested).walk(visit),
        StatementKind::Give(value)
        | StatementKind::Return(value)
        | StatementKind::Remember(_, value) => {
            Node::Expression(value).walk(visit);
        }
        StatementKind::Let { indices, value, .. } => {
            walk_all(indices.iter().map(Node::Expression), visit);
            Node::of_value(value, Stored).walk(visit);
        }
        StatementKind::If {
            branches,
            otherwise,
        } => {
            walk_all(branches.iter().flat_map(|it| headed(it, Tested)), visit);
            walk_all(otherwise.iter().flat_map(Block::nodes), visit);
        }
        StatementKind::For(_, each) => {
            match &each.head {
                LoopValues::Expression(values) => Node::Expression(values).walk(visit),
                LoopValues::Words(words) => walk_all(words.iter().map(Node::Word), visit),
            }
            walk_all(each.body.nodes(), visit);
        }
        StatementKind::Repeat(repeat) => walk_all(headed(repeat, Stored), visit),
        StatementKind::While(branch) => walk_all(headed(branch, Tested), visit),
    }
}

fn walk_invocation<'a>(invocation: &'a Invocation, visit: Visitor<'_, 'a>) {
    walk_all(invocation.words.iter().map(Node::Word), visit);
    match invocation.complement.as_deref() {
        None => {}
        Some(Complement::Expression(expression)) => Node::Expression(expression).walk(visit),
        Some(Complement::Question(question)) => {
            walk_all(question.expressions().map(Node::Expression), visit);
        }
        Some(Complement::Function(function)) => walk_all(function.body.nodes(), visit),
        Some(
            Complement::Rule(body) | Complement::Block(body) | Complement::Search { body, .. },
        ) => {
            walk_all(body.nodes(), visit);
        }
    }
}
