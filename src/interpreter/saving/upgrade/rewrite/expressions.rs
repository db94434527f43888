//! The names and the substitutions in an expression.

use super::Rewriter;
use crate::arithmetic::dice::notation::is_dice;
use crate::interpreter::saving::upgrade::ARGUMENT_VARIABLE;
use crate::interpreter::saving::upgrade::values::{Kind, is_name};
use crate::interpreter::saving::upgrade::words::{self, Token, Word, quoted, tokens};

const KEYWORDS: [&str; 10] = [
    "or", "and", "not", "in", "mod", "within", "until", "given", "true", "false",
];

/// The words that could be patterns of letters, and are now measures.
const NEW_MEASURES: [&str; 5] = ["mean", "product", "first", "second", "third"];

impl Rewriter<'_> {
    pub(super) fn lone_value(&self, word: &mut Word, kind: Kind) {
        if kind == Kind::Text {
            word.text = quoted(&word.text);
        } else {
            drop_leading_zeros(word);
            self.expression(vec![word], true);
        }
    }

    /// Quotes the bare names that were text and no longer are. In a question, the name of a
    /// variable may be that of a measure, so there `quotes_variables` is false.
    pub(super) fn expression(&self, words: Vec<&mut Word>, quotes_variables: bool) {
        let mut before = String::new();
        for word in words {
            let start = before.len();
            let mut tokens = tokens(&word.text).peekable();
            while let Some(token) = tokens.next() {
                let is_field = before.ends_with('.') && !before.ends_with("..");
                let is_call = tokens.peek() == Some(&Token::Mark("("));
                let wants_operand = before
                    .trim_end()
                    .chars()
                    .next_back()
                    .is_none_or(|c| "([,=".contains(c));
                let is_text = match token {
                    Token::Name(_) if is_field || is_call => false,
                    Token::Name("or" | "and") => wants_operand,
                    Token::Name(name) if is_keyword(name) => false,
                    Token::Name(name)
                        if !quotes_variables && NEW_MEASURES.contains(&&*name.to_lowercase()) =>
                    {
                        true
                    }
                    Token::Name(name) => {
                        is_dice(name) || (quotes_variables && self.values.is_variable(name))
                    }
                    _ => false,
                };
                before += &if is_text {
                    quoted(token.text())
                } else {
                    token.text().to_owned()
                };
            }
            drop(tokens);
            word.text = before[start..].to_owned();
            before.push(' ');
        }
    }

    /// Rewrites each substitution of a word.
    pub(super) fn substitutions(&self, word: &str) -> String {
        let mut rewritten = String::new();
        for token in tokens(word) {
            let mut rest = token.text();
            let is_literal =
                matches!(token, Token::Quoted(text) if !words::is_in_double_quotes(text));
            while !is_literal && rest.contains('$') {
                let piece = words::piece_of_quotation(rest);
                rest = &rest[piece.len()..];
                rewritten += &self.substitution(piece);
            }
            rewritten += rest;
        }
        rewritten
    }

    fn substitution(&self, written: &str) -> String {
        let Some(path) = written.strip_prefix('$').filter(|path| !path.is_empty()) else {
            return written.to_owned();
        };
        let Some(inside) = path.strip_prefix('{').and_then(|it| it.strip_suffix('}')) else {
            let path = self.path(path);
            return if path.contains('[') {
                format!("${{{path}}}")
            } else {
                format!("${path}")
            };
        };
        if let Some(position) = inside
            .strip_prefix(ARGUMENT_VARIABLE)
            .filter(|it| is_name(it))
        {
            return format!("${{{position}}}");
        }

        // Within braces, a bare name is a variable. After `:-` comes a default, which is text.
        let (mut rest, default) = inside.split_at(inside.find(":-").unwrap_or(inside.len()));
        let mut rewritten = String::new();
        while let Some(token) = tokens(rest).next() {
            let (length, text) = match token {
                Token::Name(_) => {
                    let length = words::path_length(rest);
                    (length, self.path(&rest[..length]))
                }
                _ => (token.text().len(), self.substitutions(token.text())),
            };
            rewritten += &text;
            rest = &rest[length..];
        }
        format!("${{{rewritten}{default}}}")
    }

    /// A variable and its fields. A number that was no row's position was the name of a row.
    fn path(&self, path: &str) -> String {
        let mut steps = path.split('.');
        let variable = renamed(steps.next().unwrap_or_default());
        steps.fold(variable, |held, step| {
            let finds = |index: &str| self.values.evaluate(&format!("${held}[{index}]")).is_some();
            let name = quoted(step);
            if step
                .parse::<u64>()
                .is_ok_and(|position| !finds(&position.to_string()))
                && finds(&name)
            {
                format!("{held}[{name}]")
            } else {
                format!("{held}.{step}")
            }
        })
    }
}

pub(super) fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// A variable's name, changed if it is now dice notation.
pub(super) fn renamed(name: &str) -> String {
    if is_dice(name) && name.starts_with(char::is_alphabetic) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}

pub(super) fn drop_leading_zeros(number: &mut Word) {
    while let [b'0', b'0'..=b'9', ..] = number.text.as_bytes() {
        number.text.remove(0);
    }
}
