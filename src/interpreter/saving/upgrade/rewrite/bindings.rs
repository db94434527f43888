//! `let` and `for`, whose lone words were text.

use super::Rewriter;
use super::editing::{joined, replace_all};
use super::expressions::renamed;
use crate::base::source::Source;
use crate::interpreter::saving::upgrade::values::{Kind, has_mark, with_ones};
use crate::interpreter::saving::upgrade::words::{Token, Word, is_in_name, quoted, tokens};
use crate::language::syntax::parse_expression;

impl Rewriter<'_> {
    /// `let NAME = VALUE`, where a lone word was text unless it was plainly a calculation.
    pub(super) fn binding(&mut self, words: &mut Vec<Word>) {
        let head = joined(&words[1..]);
        let name = head.split(|c| !is_in_name(c)).next().unwrap_or_default();
        let is_plain = head[name.len()..].trim_start().starts_with('=');
        let Some(start) = split_after_equals_sign(words) else {
            return;
        };
        let variable = self.declare(name);
        words[1].text.replace_range(..name.len(), &variable);

        let mut kind = Kind::Unknown;
        match &mut words[start..] {
            [lone]
                if is_plain
                    && !self.is_in_rule()
                    && !lone.text.starts_with(char::is_alphabetic) =>
            {
                kind = self.values.kind(&lone.text);
                if kind == Kind::Word && !self.keeps_its_form(&lone.text) {
                    // Only `for` still gives a variable a number in the form that it was written in.
                    let binding = format!("for {variable} in {} {{ }}", lone.text);
                    replace_all(words.iter_mut().collect(), binding);
                } else {
                    self.lone_value(lone, kind);
                }
            }
            value => self.value(value),
        }
        if is_plain && !self.is_in_rule() {
            self.values.guesses.insert(variable, kind);
        } else if self.is_in_rule() && !self.values.is_variable(&variable) {
            self.values.guesses.insert(variable, Kind::Unknown);
        }
    }

    /// Whether a number still prints as it was written.
    fn keeps_its_form(&self, number: &str) -> bool {
        let is_reference =
            matches!(tokens(number).next(), Some(Token::Substitution(it)) if it == number);
        let printed = || self.values.evaluate(number)?.text(self.host).ok();
        is_reference || printed().is_some_and(|printed| printed == number)
    }

    /// The name that a new variable has today.
    fn declare(&self, name: &str) -> String {
        let renamed = renamed(name);
        if renamed != name {
            self.host.warn(&format!(
                "`{name}` is now a roll of dice, so the variable of that name is `${renamed}`"
            ));
        }
        renamed
    }

    /// `NAME in VALUES`, after `for` or a search's name.
    pub(super) fn each(&mut self, words: &mut [Word], is_search: bool) {
        let [name, _, values @ ..] = words else {
            return;
        };
        name.text = self.declare(&name.text);
        let whole = joined(values);

        let mut kind = Kind::Unknown;
        if self.is_in_rule() && !has_mark(&whole, "[(") {
            self.expression(values.iter_mut().collect(), true);
            let expression = format!("({})", joined(values));
            replace_all(values.iter_mut().collect(), expression);
        } else if self.is_in_rule()
            || self.values.calls_or_indexes(&whole)
            || (is_search && parse_expression(&Source::verbatim(&whole)).is_ok())
        {
            self.expression(values.iter_mut().collect(), true);
        } else {
            let mut ends = values.iter().flat_map(|value| value.text.split(".."));
            let first = ends.next().map(|end| self.values.kind(end));
            if ends.all(|end| Some(self.values.kind(end)) == first)
                && !whole.starts_with(['@', '$'])
            {
                kind = first.unwrap_or(kind);
            }
            self.loop_words(values, is_search);
        }
        self.values.guesses.insert(name.text.clone(), kind);
    }

    /// Keeps the values of a loop from being read as one expression.
    fn loop_words(&self, values: &mut [Word], is_search: bool) {
        let is_alone = values.len() == 1;
        for Word { text, .. } in values {
            if !is_search && self.values.is_calculation(text) {
                let (open, close) = if is_alone { ("(", ")") } else { ("${", "}") };
                *text = format!("{open}{text}{close}");
            } else if has_mark(text, "[]()") || ["+", "-", "*", "/"].contains(&&**text) {
                *text = match text.strip_prefix('@') {
                    Some(path) => format!("@{}", quoted(path)),
                    None => quoted(text),
                };
            } else if is_alone
                && !is_search
                && text.contains("..")
                && text.contains('$')
                && !is_count_from_digit(text)
            {
                // A second word keeps the first a word, and this range is empty.
                *text += " 1..0";
            }
        }
    }
}

/// Whether a range is like `1..$n`, which gives the same as words and as an expression.
fn is_count_from_digit(range: &str) -> bool {
    matches!(with_ones(range).as_bytes(), [b'0'..=b'9', b'.', b'.', b'1'])
}

/// Makes the value of a `let` start a word of its own, and gives the place of that word.
fn split_after_equals_sign(words: &mut Vec<Word>) -> Option<usize> {
    let place = words.iter().position(|word| has_mark(&word.text, "="))?;
    let head = &mut words[place].text;
    let text = head.split_off(head.find('=')? + 1);
    if !text.is_empty() {
        words.insert(place + 1, Word { gap: "", text });
    }
    Some(place + 1)
}
