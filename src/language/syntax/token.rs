//! What the parsers took each piece of a text to be.

use crate::base::source::Span;

/// A piece of text. Tokens overlap, as when a word has a reference in it. The narrower one then
/// comes first.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub role: Role,
    pub span: Span,
}

/// A `command` or an `option` here is the span of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Comment,
    Keyword,
    /// The first word of a statement, which is no keyword.
    Command,
    /// A name that may yet become a command's, as after `let x =`.
    CommandOrName,
    Argument {
        command: Span,
    },
    Option {
        command: Span,
    },
    OptionValue {
        command: Span,
        option: Span,
    },
    /// A word that is no command's, as after `for x in`.
    Word,
    /// The name that a statement gives to a variable.
    Identifier,
    Number,
    Dice,
    /// A bare name in an expression.
    Name(Dialect),
    Function(Dialect),
    /// What stands in a call's parentheses.
    FunctionArguments {
        function: Span,
    },
    Quotation,
    Reference,
    /// Something out of place, where one of these keywords could have come.
    Stray(&'static [&'static str]),
}

/// Where an expression stands, which decides what a bare name or a bracket is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Script,
    /// Within `${ }`, where a bare name is a variable.
    Interpolation,
    /// Here brackets may be a pattern, and a call may end with `draws`.
    Question,
    /// A value after `where`. A bare name may be one of those values, and so may have entries.
    Trial,
    Rule,
}
