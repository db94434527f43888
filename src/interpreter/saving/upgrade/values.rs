//! What the words of a statement stood for, as far as that can be known before it runs.

use std::collections::HashMap;

use super::words::{Token, is_in_name, quoted, tokens};
use crate::arithmetic::{Datum, Function};
use crate::base::number::parse;
use crate::base::source::Source;
use crate::base::watch::Unwatched;
use crate::language::Value;
use crate::language::resolve::{Scope, Wanted};
use crate::language::syntax::parse_expression;
use crate::session::Session;

/// How the first release compared a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A number that was worked out.
    Number,
    /// A number or a truth as it was written, which could also be compared as text.
    Word,
    Text,
    List,
    Unknown,
}

/// The kinds that the session cannot tell: of variables that the statement itself sets, and of
/// those that were words then and are numbers now.
pub type Guesses = HashMap<String, Kind>;

pub struct Values<'a> {
    pub session: &'a Session,
    pub arguments: &'a [String],
    pub guesses: &'a mut Guesses,
}

impl Values<'_> {
    /// The value of an expression in today's language, if it has one without drawing anything.
    pub fn evaluate(&self, expression: &str) -> Option<Value> {
        let source = Source::verbatim(expression);
        let Session {
            variables,
            functions,
            ..
        } = self.session;
        let mut scope = Scope::new(&source, variables, functions, self.arguments, &Unwatched);
        scope
            .evaluate(Wanted::Entry, &parse_expression(&source).ok()?)
            .ok()
    }

    /// The text of some words.
    pub fn text(&self, words: &str) -> Option<String> {
        self.evaluate(&quoted(words))?.text(&Unwatched).ok()
    }

    pub fn is_variable(&self, name: &str) -> bool {
        self.guesses.contains_key(name) || self.session.variables.contains_key(name)
    }

    /// The kind of a word that stood alone where a value was wanted.
    pub fn kind(&self, word: &str) -> Kind {
        match tokens(word).collect::<Vec<_>>()[..] {
            [Token::Substitution(substitution)] => self.kind_of_substitution(substitution),
            _ if self.is_calculation(word) => Kind::Unknown,
            _ if is_truth(word) || parse::number(&with_ones(word)).is_ok() => Kind::Word,
            _ => Kind::Text,
        }
    }

    fn kind_of_substitution(&self, substitution: &str) -> Kind {
        let path = substitution.trim_matches(['$', '{', '}']);
        let (variable, fields) = path.split_once('.').unwrap_or((path, ""));
        match self.guesses.get(variable) {
            Some(&kind) if fields.is_empty() => return kind,
            Some(Kind::Word | Kind::Text) => return Kind::Text,
            Some(_) => return Kind::Unknown,
            None => {}
        }

        let Some(value) = self.evaluate(substitution) else {
            // After a text, the `.csv` of `$name.csv` was text too.
            return self
                .text(substitution)
                .map_or(Kind::Unknown, |_| Kind::Text);
        };
        match value.to_datum(&Unwatched) {
            _ if value.length().is_some_and(|length| length != 1) => Kind::List,
            Ok(Datum::Number(_)) if matches!(value, Value::Word(_)) => Kind::Word,
            Ok(Datum::Number(_)) => Kind::Number,
            _ if value.length().is_some() => Kind::List,
            Ok(Datum::Bool(_)) => Kind::Word,
            Ok(Datum::Text(_)) => Kind::Text,
            _ => Kind::Unknown,
        }
    }

    /// Whether a word was worked out: it calls a function, indexes a list, is `[]`, or is
    /// arithmetic on numbers that has `(`, `*` or `^`.
    pub fn is_calculation(&self, word: &str) -> bool {
        let is_product = has_mark(word, "(*^") && self.is_arithmetic(word);
        is_product || word == "[]" || self.calls_or_indexes(word)
    }

    /// Whether a text is an expression with only numbers for operands.
    pub fn is_arithmetic(&self, text: &str) -> bool {
        let is_numeric = |token| match token {
            Token::Name(name) => name.starts_with(|c: char| c.is_ascii_digit()),
            Token::Substitution(it) => !matches!(self.kind(it), Kind::Text | Kind::List),
            Token::Mark(mark) => mark != "[",
            Token::Quoted(_) => false,
        };
        tokens(text).all(is_numeric) && parse_expression(&Source::verbatim(text)).is_ok()
    }

    /// Whether a text is an expression that calls a function or indexes a list.
    pub fn calls_or_indexes(&self, text: &str) -> bool {
        let tokens: Vec<Token> = tokens(text).collect();
        let does = |tokens: &[Token]| match *tokens {
            [Token::Name(name), Token::Mark("("), _] => Function::named(name).is_some(),
            [Token::Mark("]"), Token::Mark("["), _] => has_mark(text, ","),
            // After a sequence, `[SZ]` went on with a pattern.
            [
                Token::Substitution(held),
                Token::Mark("["),
                Token::Name(name),
            ] if name.starts_with(char::is_alphabetic) => {
                self.evaluate(&format!("{held}[\"{name}\"]")).is_some()
            }
            [Token::Substitution(held), Token::Mark("["), _] => self.kind(held) != Kind::Text,
            _ => false,
        };
        tokens.windows(3).any(does) && parse_expression(&Source::verbatim(text)).is_ok()
    }
}

pub fn is_truth(word: &str) -> bool {
    word.eq_ignore_ascii_case("true") || word.eq_ignore_ascii_case("false")
}

pub fn is_name(word: &str) -> bool {
    word.chars().all(is_in_name)
}

/// Whether one of these marks stands outside the quotes and substitutions of a text.
pub fn has_mark(text: &str, marks: &str) -> bool {
    tokens(text).any(|token| matches!(token, Token::Mark(mark) if marks.contains(mark)))
}

/// A word with 1 in the place of each substitution, which shows whether it can be a number.
pub fn with_ones(word: &str) -> String {
    let filled = tokens(word).map(|token| match token {
        Token::Substitution(_) => "1",
        _ => token.text(),
    });
    filled.collect()
}
