//! One command whose words the system's shell has already split.

use std::sync::Arc;

use nom::Parser;
use nom::sequence::terminated;

use super::grammar::cursor::{Reading, outcome};
use super::grammar::lexical::text_end;
use super::grammar::question::looks_like_question;
use super::grammar::statement::statement_kind;
use super::tree::{Invocation, Statement, StatementKind, Word, WordPart};
use super::vocabulary::{CommandForm, Vocabulary};
use crate::base::error::Result;
use crate::base::source::Source;
use crate::base::watch::Unwatched;
use crate::base::{quoting, text};

/// What the system's shell handed over as one argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Handed {
    /// An option, or an option's value.
    Option,
    Argument,
    /// What follows a lone `--`, or is empty.
    Text,
}

/// The command as it would be typed in a script, and its statement.
///
/// Each argument is one word, and is never split again. The exceptions are those that can only be
/// syntax: an expression, a question and a block.
pub fn parse_command_line(
    name: &str,
    arguments: &[String],
    vocabulary: &'static dyn Vocabulary,
) -> (Arc<Source>, Result<Statement>) {
    let arguments = sorted(name, arguments, vocabulary);
    let form = vocabulary.form(name).unwrap_or(CommandForm::Words);
    let syntax = syntax_among(&arguments, form);

    let mut line = name.to_owned();
    let mut parts = vec![(WordPart::Bare(name.into()), 0..name.len())];
    for (&(argument, handed), &is_syntax) in arguments.iter().zip(&syntax) {
        let start = line.len() + 1;
        line += " ";
        line += &match handed {
            Handed::Text => quoting::quoted(argument),
            _ if is_syntax => text::unix_lines(argument).into_owned(),
            _ => respelled(argument),
        };
        let part = match handed {
            Handed::Text => WordPart::Quoted(argument.into()),
            _ => WordPart::Bare(argument.into()),
        };
        parts.push((part, start..line.len()));
    }

    let source = Source::new("<command>", &line);
    let span = source.span(0..line.len());
    let is_plain = matches!(
        form,
        CommandForm::Words | CommandForm::Rule | CommandForm::Block
    ) && !syntax.contains(&true);
    let kind = if is_plain {
        let mut words = parts.into_iter().map(|(part, range)| Word {
            parts: [part].into(),
            span: source.span(range),
        });
        Ok(StatementKind::Invoke(Invocation {
            name: words.next().expect("the first word is the name"),
            words: words.collect(),
            complement: None,
            span,
        }))
    } else {
        let reading = Reading::new(&source, vocabulary, &Unwatched);
        outcome(
            &source,
            terminated(statement_kind, text_end).parse(reading.whole()),
        )
    };
    let shown = span;
    (source, kind.map(|kind| Statement { kind, span, shown }))
}

/// Each argument, with what it is.
fn sorted<'a>(
    command: &str,
    arguments: &'a [String],
    vocabulary: &dyn Vocabulary,
) -> Vec<(&'a str, Handed)> {
    let separator = arguments.iter().position(|argument| argument == "--");
    let (ordinary, texts) = arguments.split_at(separator.unwrap_or(arguments.len()));

    let mut sorted = Vec::new();
    let mut awaits_value = false;
    for argument in ordinary {
        let argument = if argument == "-h" { "--help" } else { argument };
        let option = argument
            .strip_prefix("--")
            .filter(|name| name.starts_with(char::is_alphabetic));

        let handed = match argument {
            "" => Handed::Text,
            _ if option.is_some() || awaits_value => Handed::Option,
            _ => Handed::Argument,
        };
        sorted.push((argument, handed));
        awaits_value = option.is_some_and(|option| vocabulary.takes_value(command, option));
    }

    sorted.extend(texts.iter().skip(1).map(|text| (&**text, Handed::Text)));
    sorted
}

/// For each argument, whether it is a piece of the language and not just one word.
fn syntax_among(arguments: &[(&str, Handed)], form: CommandForm) -> Vec<bool> {
    let block = arguments
        .iter()
        .position(|(argument, handed)| *handed == Handed::Argument && argument.contains('{'));

    let is_syntax = |(place, &(argument, handed)): (usize, &(&str, Handed))| match form {
        CommandForm::Rule | CommandForm::Block | CommandForm::Search => {
            block.is_some_and(|block| place >= block)
        }
        _ if handed != Handed::Argument => false,
        CommandForm::Words => false,
        CommandForm::Expression | CommandForm::Function => true,
        CommandForm::Question | CommandForm::NamedQuestion => looks_like_question(argument),
    };
    arguments.iter().enumerate().map(is_syntax).collect()
}

/// An argument as it would have to be typed in a script.
fn respelled(argument: &str) -> String {
    let needs_quotes = |c: char| {
        c.is_whitespace()
            || text::is_control(c)
            || "$;{}#".contains(c)
            || quoting::opens_quote(c).is_some()
    };
    let part = |text: &str| {
        if text.contains(needs_quotes) {
            quoting::quoted(text)
        } else {
            text.to_owned()
        }
    };

    match (argument.strip_prefix('@'), argument.rsplit_once('=')) {
        (Some(path), _) => format!("@{}", part(path)),
        (None, Some((name, value))) if !name.starts_with('#') => {
            format!("{}={}", part(name), part(value))
        }
        _ => part(argument),
    }
}
