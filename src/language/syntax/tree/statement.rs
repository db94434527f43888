//! Statements, as scripts and rules have them.

use super::expression::{Expression, Question, Word};
use crate::base::source::Span;

/// Statements in braces.
pub struct Block {
    pub statements: Box<[Statement]>,
    /// With its braces.
    pub span: Span,
}

/// One statement, or a comment on a line of its own.
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    /// The span with any comment that follows on its line.
    pub shown: Span,
}

pub enum StatementKind {
    Comment,
    /// Only in a script.
    Invoke(Invocation),
    /// Only in a script.
    Assert(ValueSource),
    /// Only in a rule.
    Give(Expression),
    /// Only in a function.
    Return(Expression),
    /// Only at the start of a rule.
    Remember(Identifier, Expression),
    /// `let name = value`, or with indices `let name[i][j] = value`.
    Let {
        name: Identifier,
        indices: Box<[Expression]>,
        value: ValueSource,
    },
    /// The first branch whose condition is true runs, or else `otherwise`.
    If {
        branches: Box<[Headed<ValueSource>]>,
        otherwise: Option<Block>,
    },
    For(Identifier, Box<Headed<LoopValues>>),
    Repeat(Box<Headed<ValueSource>>),
    While(Box<Headed<ValueSource>>),
}

/// A block, and the condition, count or values that say when it runs.
pub struct Headed<T> {
    pub head: T,
    /// From the first keyword to the end of the head.
    pub span: Span,
    pub body: Block,
}

/// The name that a statement gives to a variable.
#[derive(Clone, Debug)]
pub struct Identifier {
    pub text: Box<str>,
    pub span: Span,
}

/// What follows `let x =`, `assert`, `if`, `while` or `repeat`.
pub enum ValueSource {
    Expression(Expression),
    /// Only in a script.
    Command {
        invocation: Box<Invocation>,
        /// Whether `not` stands before it.
        negated: bool,
    },
}

/// What follows `for NAME in`.
pub enum LoopValues {
    Expression(Expression),
    Words(Box<[Word]>),
}

/// A command's name and what follows it.
pub struct Invocation {
    pub name: Word,
    /// Its options, and its arguments if those are words.
    pub words: Vec<Word>,
    pub complement: Option<Box<Complement>>,
    /// Without any block.
    pub span: Span,
}

/// What a command takes besides words.
pub enum Complement {
    Expression(Expression),
    Question(Question),
    Rule(Block),
    Block(Block),
    Function(FunctionDefinition),
    Search { variable: Identifier, body: Block },
}

/// `name(a, b) { ... }`. The body of `name(a, b) = VALUE` is one `return`.
pub struct FunctionDefinition {
    pub name: Identifier,
    pub parameters: Vec<Identifier>,
    pub body: Block,
}

impl Block {
    /// A block of one statement, which is not written in braces.
    pub fn of(kind: StatementKind, span: Span) -> Block {
        let only = Statement {
            kind,
            span,
            shown: span,
        };
        Block {
            statements: [only].into(),
            span,
        }
    }
}

impl Statement {
    /// Whether it is an `if` or a loop.
    pub fn has_block(&self) -> bool {
        use StatementKind::{For, If, Repeat, While};
        matches!(self.kind, If { .. } | For(..) | Repeat(_) | While(_))
    }

    /// The variable that it sets, if it sets one.
    pub fn target(&self) -> Option<&Identifier> {
        use StatementKind::{For, Let, Remember};
        match &self.kind {
            Let { name, .. } | Remember(name, _) | For(name, _) => Some(name),
            _ => None,
        }
    }
}

impl ValueSource {
    pub fn span(&self) -> Span {
        match self {
            ValueSource::Command { invocation, .. } => invocation.span,
            ValueSource::Expression(expression) => expression.span,
        }
    }
}
