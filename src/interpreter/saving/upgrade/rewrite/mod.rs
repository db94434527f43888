//! Rewriting a statement of the first release so that it means the same today.

mod bindings;
mod conditions;
mod editing;
mod expressions;
mod invocations;
mod questions;

use self::editing::is;
use self::expressions::drop_leading_zeros;
use super::values::{Kind, Values, is_name};
use super::words::{Clause, Word, quoted};
use crate::base::host::Host;
use crate::commands;

pub use self::editing::arguments;

/// The commands whose names were only text.
const LATER_COMMANDS: [&str; 6] = [
    "roll", "function", "maximize", "maximise", "minimize", "minimise",
];

pub struct Rewriter<'a> {
    values: Values<'a>,
    host: &'a dyn Host,
    /// For each block that is open, whether it is in a rule.
    blocks: Vec<bool>,
    /// Whether the statement is one command, so that the session is as that will find it.
    is_lone_command: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(values: Values<'a>, host: &'a dyn Host) -> Rewriter<'a> {
        values.guesses.retain(|_, kind| *kind == Kind::Word);
        Rewriter {
            values,
            host,
            blocks: Vec::new(),
            is_lone_command: false,
        }
    }

    pub fn statement(mut self, clauses: Vec<Clause>) -> String {
        self.is_lone_command = clauses.len() == 1;
        let mut text = String::new();
        for Clause { mut words, end } in clauses {
            for word in &mut words {
                word.text = self.substitutions(&word.text);
            }
            self.clause(&mut words);

            if end.ends_with('{') {
                let starts_rule = words.iter().any(|word| is(word, "randomizer"));
                self.blocks.push(starts_rule || self.is_in_rule());
            } else if end.ends_with('}') {
                self.blocks.pop();
            }
            text.extend(words.iter().flat_map(|word| [word.gap, &word.text]));
            text += end;
        }
        text
    }

    fn is_in_rule(&self) -> bool {
        self.blocks.last() == Some(&true)
    }

    fn clause(&mut self, words: &mut Vec<Word>) {
        words.iter_mut().for_each(quote_long_dash);
        let start = usize::from(words.first().is_some_and(|word| is(word, "else")));
        let [first, rest @ ..] = &mut words[start..] else {
            return;
        };
        match &*first.text.to_lowercase() {
            "let" | "remember" => self.binding(words),
            "for" => self.each(rest, false),
            "assert" | "if" if !self.is_in_rule() => self.condition(rest),
            "repeat"
                if let [count] = rest
                    && is_name(&count.text) =>
            {
                drop_leading_zeros(count)
            }
            "assert" | "if" | "while" | "repeat" | "give" => self.value(rest),
            _ => self.command(words),
        }
    }

    /// A command or an expression.
    fn value(&mut self, words: &mut [Word]) {
        let start = words.iter().take_while(|word| is(word, "not")).count();
        if let Some(first) = words.get_mut(start)
            && LATER_COMMANDS.iter().any(|name| is(first, name))
        {
            first.text = quoted(&first.text);
        }
        match words.get(start).and_then(|word| commands::find(&word.text)) {
            Some(command) if !self.is_in_rule() => {
                self.command(&mut words[start..]);
                // Of `tgm3` only the first piece was checked, as it still is of `tgm2`.
                for word in words.iter_mut().filter(|_| command.name == "verify") {
                    if is(word, "tgm3") || is(word, "--as=tgm3") {
                        word.text = word.text.replace('3', "2");
                    }
                }
            }
            _ => {
                self.comparisons_with_truths(words);
                self.expression(words.iter_mut().collect(), true);
            }
        }
    }
}

/// A long dash before a letter was text, and now starts an option.
fn quote_long_dash(word: &mut Word) {
    let mut characters = word.text.chars();
    if let Some(dash @ ('—' | '–')) = characters.next()
        && characters.as_str().starts_with(char::is_alphabetic)
    {
        word.text = format!("\"{dash}\"{}", characters.as_str());
    }
}
