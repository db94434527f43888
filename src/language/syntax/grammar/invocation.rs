//! A command and what follows it, in each of the forms that commands have.

use nom::Parser;
use nom::combinator::{cond, not, opt, peek};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};

use super::cursor::{Cursor, Parsed, Reads, marked, spanned, trial};
use super::expression::required_expression;
use super::lexical::{end_ahead, gap, option_ahead, symbol};
use super::question::question;
use super::statement::{block, function, rule};
use super::values::{are_an_expression, expression_end, loop_head, search_values};
use super::word::{all_words, word};
use crate::base::error::error;
use crate::base::source::Span;
use crate::language::syntax::{CommandForm, Complement, Invocation, Role, Word};

/// Whose a block after the command would be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockOwner {
    Command,
    /// The statement's, as after `if`.
    Statement,
}

/// What follows a command's name, as far as any block.
type Tail = (Vec<Word>, Option<Complement>);

pub fn invocation(input: Cursor, owner: BlockOwner) -> Parsed<Invocation> {
    let (rest, name) = word(Role::Command).parse(input)?;
    let command = name.span;
    let vocabulary = input.reading.vocabulary;
    let form = name.bare().and_then(|name| vocabulary.form(name));
    let owns_block = owner == BlockOwner::Command;
    let has_arguments = || only_options(command).parse(rest).is_err();

    let (rest, (mut words, mut complement)) = match form {
        Some(CommandForm::Search) if owns_block && has_arguments() => return search(rest, name),
        Some(CommandForm::Function) if has_arguments() => {
            let (rest, definition) = function(rest)?;
            (rest, (Vec::new(), Some(Complement::Function(definition))))
        }
        Some(CommandForm::Expression) if has_arguments() => calculation(rest, command)?,
        Some(CommandForm::Question) if has_arguments() => asking(rest, command)?,
        Some(CommandForm::NamedQuestion) if has_arguments() => named_asking(rest, command)?,
        _ => words(command).map(|words| (words, None)).parse(rest)?,
    };
    let span = command.to(input.span_to(rest));

    let takes_rule = owns_block && form == Some(CommandForm::Rule);
    let (rest, body) = cond(takes_rule, opt(preceded(peek(symbol("{")), rule))).parse(rest)?;
    if let Some(body) = body.flatten() {
        complement = Some(Complement::Rule(body));
    }
    let takes_block = owns_block && form == Some(CommandForm::Block);
    let statements = preceded(peek(symbol("{")), (block, options(command)));
    let (rest, statements) = cond(takes_block, opt(statements)).parse(rest)?;
    if let Some((body, more)) = statements.flatten() {
        complement = Some(Complement::Block(body));
        words.extend(more);
    }
    let invocation = Invocation {
        name,
        words,
        complement: complement.map(Box::new),
        span,
    };
    Ok((rest, invocation))
}

fn words<'a>(command: Span) -> impl Reads<'a, Vec<Word>> {
    let most = move |input: Cursor| {
        let name = &input.text()[command.range()];
        input.reading.vocabulary.most_words(name)
    };
    all_words(most, command_word(command))
}

/// A command's next word, with a token that says whether it is an option, a value or an argument.
fn command_word<'a>(command: Span) -> impl Reads<'a, Word> {
    let mut valueless: Option<Span> = None;

    move |input: Cursor<'a>| {
        let (start, ()) = gap(input)?;
        let role = match valueless {
            _ if option_ahead(start).is_ok() => Role::Option { command },
            Some(option) => Role::OptionValue { command, option },
            None => Role::Argument { command },
        };

        let (rest, word) = word(role).parse(start)?;
        valueless = awaits_value(input, command, &word).then_some(word.span);
        Ok((rest, word))
    }
}

/// Whether a word is an option whose value is the next word.
fn awaits_value(input: Cursor, command: Span, word: &Word) -> bool {
    let command = &input.text()[command.range()];
    word.option().is_some_and(|option| {
        !word.bare_start().contains('=') && input.reading.vocabulary.takes_value(command, option)
    })
}

/// Any options, and their values.
fn options<'a>(command: Span) -> impl Reads<'a, Vec<Word>> {
    let option = move |input: Cursor<'a>| {
        let (rest, name) =
            preceded((gap, option_ahead), word(Role::Option { command })).parse(input)?;
        let role = Role::OptionValue {
            command,
            option: name.span,
        };

        let value = opt(preceded(not((gap, option_ahead)), word(role)));
        let (rest, value) = cond(awaits_value(input, command, &name), value).parse(rest)?;
        Ok((rest, [Some(name), value.flatten()]))
    };
    many0(option).map(|options| options.into_iter().flatten().flatten().collect())
}

/// Sees that nothing but options is left, as in `sweep --help`.
fn only_options<'a>(command: Span) -> impl Reads<'a, ()> {
    peek(trial(preceded(options(command), end_ahead)))
}

fn calculation(input: Cursor, command: Span) -> Parsed<Tail> {
    let whole = (options(command), required_expression, options(command));
    let (rest, (mut words, expression, more)) = terminated(whole, expression_end).parse(input)?;
    words.extend(more);
    Ok((rest, (words, Some(Complement::Expression(expression)))))
}

/// A question, and the options that stand around its clauses.
fn asking(input: Cursor, command: Span) -> Parsed<Tail> {
    let mut words = Vec::new();
    let aside = options(command).map(|more| words.extend(more));
    let asked = marked(Role::Argument { command }, question(aside));
    let (rest, question) = preceded(gap, asked).parse(input)?;
    Ok((rest, (words, Some(Complement::Question(question)))))
}

/// `odds T within 3`, as it follows another command.
fn named_asking(input: Cursor, command: Span) -> Parsed<Tail> {
    let (rest, (mut words, name)) = (
        options(command),
        preceded(gap, word(Role::Argument { command })),
    )
        .parse(input)?;
    let vocabulary = input.reading.vocabulary;
    if name.bare().and_then(|it| vocabulary.form(it)) != Some(CommandForm::Question) {
        let error = error!("`odds`, `distribution` or `wait` must come here").at(name.span);
        return rest
            .fail(error.help("for a mean, write `distribution`: maximize distribution turn()"));
    }
    words.push(name);
    if only_options(command).parse(rest).is_ok() {
        return options(command)
            .map(|more| ([words.clone(), more].concat(), None))
            .parse(rest);
    }

    let (rest, (more, question)) = asking(rest, command)?;
    words.extend(more);
    Ok((rest, (words, question)))
}

/// `NAME in VALUES { ... }`, with options before the block.
fn search(input: Cursor, name: Word) -> Parsed<Invocation> {
    const EXAMPLE: &str = "for example: sweep n in 1..7 { odds I within $n }";
    let command = name.span;
    let (start, (before, variable)) = (options(command), loop_head(EXAMPLE)).parse(input)?;
    let (rest, (after, head)) = if are_an_expression(start) {
        let values = terminated((search_values, options(command)), expression_end);
        spanned(values.map(|(values, options)| [vec![values], options].concat())).parse(start)?
    } else {
        spanned(words(command)).parse(start)?
    };
    let (rest, body) = block(rest)?;
    let invocation = Invocation {
        name,
        words: [before, after].concat(),
        complement: Some(Box::new(Complement::Search { variable, body })),
        span: command.to(head),
    };
    Ok((rest, invocation))
}
