//! A text that is being typed.

use crate::base::source::Span;
use crate::commands::framework::Param;
use crate::commands::{self, Command, OptionSpec, WordKind};
use crate::interpreter::vocabulary::CommandTable;
use crate::language::syntax::{self, Role, Token, option_name};

/// The text before the cursor, as the grammar reads it.
pub struct Typed<'a> {
    pub text: &'a str,
    tokens: Vec<Token>,
}

impl<'a> Typed<'a> {
    pub fn new(text: &'a str) -> Typed<'a> {
        let tokens = syntax::tokens(&format!("{text}x"), &CommandTable);
        Typed { text, tokens }
    }

    /// The tokens that the next letter would be in, the narrowest first.
    pub fn at_cursor(&self) -> impl Iterator<Item = &Token> {
        let is_open = |token: &&Token| token.span.range().contains(&self.text.len());
        self.tokens.iter().filter(is_open)
    }

    /// What has been typed of a span.
    pub fn written(&self, span: Span) -> &'a str {
        &self.text[span.start..span.end.min(self.text.len())]
    }

    pub fn command(&self, name: Span) -> Option<&'static Command> {
        commands::find(self.written(name))
    }

    pub fn option(&self, command: Span, name: Span) -> Option<&'static OptionSpec> {
        self.command(command)?
            .option(option_name(self.written(name))?)
    }

    /// The parameter that an argument is for, and those after it.
    pub fn params_from(&self, argument: &Token, command: Span) -> Vec<&'static Param> {
        let is_earlier =
            |it: &&Token| it.role == argument.role && it.span.end <= argument.span.start;
        let given = self.tokens.iter().filter(is_earlier).count();

        let params = self.command(command).into_iter().flat_map(|it| it.params);
        let params = params.skip_while(|param| !param.takes_words());
        params.skip(given).collect()
    }

    /// The kind of word that a token is, if it is an argument or an option's value.
    pub fn word_kind(&self, token: &Token) -> Option<WordKind> {
        match token.role {
            Role::OptionValue { command, option } => Some(self.option(command, option)?.value?.1),
            Role::Argument { command } => {
                let last = self.command(command)?.param(usize::MAX);
                let due = self.params_from(token, command).into_iter();
                let mut due = due.filter(|param| param.takes_words());
                due.next().or(last).map(|param| param.kind)
            }
            _ => None,
        }
    }

    /// The variables that the text itself names, which the session may not have yet.
    pub fn new_variables(&self) -> impl Iterator<Item = &'a str> {
        let is_given = |it: &&Token| it.role == Role::Identifier && it.span.end <= self.text.len();
        let given = self.tokens.iter().filter(is_given);
        given.map(|token| self.written(token.span))
    }
}
