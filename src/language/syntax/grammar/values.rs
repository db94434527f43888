//! What statements take: a command or an expression, and the values of a loop.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, not};
use nom::multi::many0_count;
use nom::sequence::terminated;

use super::cursor::{Cursor, Parsed, Reads};
use super::expression::required_expression;
use super::invocation::{BlockOwner, invocation};
use super::lexical::{complaint, end_ahead, gap, identifier, keyword, name, word_end};
use super::mistakes;
use super::operators::{OPERATOR_KEYWORDS, comparator};
use super::word::{all_words, trial_word, word};
use crate::base::error::error;
use crate::base::limits;
use crate::language::syntax::{
    Dialect, Expression, ExpressionKind, Identifier, LoopValues, Role, ValueSource, Word, WordPart,
};

/// A command, if the first word after any `not` names one, and else an expression.
pub fn value_source(input: Cursor, owner: BlockOwner) -> Parsed<ValueSource> {
    let (start, negations) = terminated(many0_count(keyword("not")), gap).parse(input)?;
    let may_be_command = input.surroundings.dialect == Dialect::Script
        && start.rest.starts_with(char::is_alphabetic);
    if may_be_command && command_ahead(start).is_ok() {
        let (rest, invocation) = invocation(start, owner)?;
        let is_comparator = |word: &&Word| word.bare().is_some_and(|it| COMPARATORS.contains(&it));
        if owner == BlockOwner::Statement
            && let Some(operator) = invocation.words.iter().find(is_comparator)
        {
            let error = error!("a comparison takes one value on each side").help(
                "to compare a command's result, store it first: let p = odds I; assert $p == 1/7",
            );
            return rest.fail(error.at(operator.span));
        }
        let command = ValueSource::Command {
            invocation: Box::new(invocation),
            negated: negations % 2 == 1,
        };
        return Ok((rest, command));
    }

    if may_be_command && let Ok((after, first)) = name(start) {
        input.mark(Role::CommandOrName, start.span_to(after));
        misspelt_command(start, first, after)?;
    }
    final_expression.map(ValueSource::Expression).parse(input)
}

const COMPARATORS: [&str; 7] = ["=", "==", "!=", "<", "<=", ">", ">="];

/// Sees that a command's name comes next. One that is compared, as in `bag == $x`, is only a name.
fn command_ahead(input: Cursor) -> Parsed<()> {
    let (rest, first) = terminated(name, word_end).parse(input)?;
    if input.reading.vocabulary.form(first).is_none() {
        return input.mismatch();
    }
    not((gap, comparator)).parse(rest)
}

/// Fails for a name that is followed by an argument, as in `bga 7`.
fn misspelt_command<'a>(start: Cursor<'a>, first: &str, after: Cursor<'a>) -> Parsed<'a, ()> {
    let (next, ()) = gap(after)?;
    let has_argument = next.place() > after.place()
        && (next.rest.starts_with("--")
            || next
                .rest
                .starts_with(|c: char| c.is_ascii_digit() || "@$\"'".contains(c)));
    if has_argument && let Err(error) = start.reading.vocabulary.require(first) {
        return next.fail(error.at(start.span_to(after)));
    }
    Ok((after, ()))
}

/// An expression that reaches to the end of its statement, or to its block.
pub fn final_expression(input: Cursor) -> Parsed<Expression> {
    terminated(required_expression, expression_end).parse(input)
}

pub fn expression_end(input: Cursor) -> Parsed<()> {
    let stray = complaint(&OPERATOR_KEYWORDS, |at, span| {
        mistakes::after_expression(at, span, &OPERATOR_KEYWORDS)
    });
    alt((end_ahead, cut(stray))).parse(input)
}

/// `NAME in`, as after `for`.
pub fn loop_head<'a>(example: &'static str) -> impl Reads<'a, Identifier> {
    let missing = complaint(&["in"], move |_, _| {
        error!("`in` must follow the name").help(example)
    });
    terminated(identifier(example), alt((keyword("in"), cut(missing))))
}

/// What follows `for NAME in`.
pub fn loop_values(input: Cursor) -> Parsed<LoopValues> {
    if are_an_expression(input) {
        return final_expression.map(LoopValues::Expression).parse(input);
    }
    all_words(|_| limits::ITEMS, word(Role::Word))
        .map(|words| LoopValues::Words(words.into()))
        .parse(input)
}

/// Whether a loop's values are one expression: they have a bracket or a lone operator, or are one
/// range with an end to work out. Any options come after them.
pub fn are_an_expression(mut input: Cursor) -> bool {
    let mut count = 0;
    let mut is_range = false;
    while let Ok((rest, word)) = trial_word(input)
        && word.option().is_none()
    {
        let is_operator = matches!(word.bare(), Some("+" | "-" | "*" | "/" | "^" | ".."));
        if is_operator || has_bare(&word, &['[', '(']) {
            return true;
        }
        is_range = is_computed_range(&word);
        count += 1;
        input = rest;
    }
    count == 1 && is_range
}

fn has_bare(word: &Word, marks: &[char]) -> bool {
    let has_mark = |part: &WordPart| matches!(part, WordPart::Bare(text) if text.contains(marks));
    word.parts.iter().any(has_mark)
}

/// `1..$n`, `$low..9` or `1..2*3`, but not `1..9`, or a range of names such as `card1..$n`.
fn is_computed_range(word: &Word) -> bool {
    let is_dots = |part: &WordPart| matches!(part, WordPart::Bare(text) if text.contains(".."));
    let is_quoted = |part: &WordPart| matches!(part, WordPart::Quoted(_));
    let low = word.bare_start().split("..").next().unwrap_or_default();
    let is_of_names = low.contains(char::is_alphabetic) || mistakes::has_leading_zero(low);
    let is_computed = word.bare().is_none() || has_bare(word, &['+', '*', '/', '^']);
    word.parts.iter().any(is_dots)
        && !word.parts.iter().any(is_quoted)
        && is_computed
        && !is_of_names
}

/// The values of a search, as the word that its command is given. A range keeps its two ends, since
/// they need not be whole.
pub fn search_values(input: Cursor) -> Parsed<Word> {
    let (rest, values) = required_expression(input)?;
    let span = values.span;
    let part = |end: Box<Expression>| WordPart::Expression(end);
    let parts: Box<[WordPart]> = match values.kind {
        ExpressionKind::Range(low, high) => {
            [part(low), WordPart::Bare("..".into()), part(high)].into()
        }
        _ => [part(values.into())].into(),
    };
    Ok((rest, Word { parts, span }))
}
