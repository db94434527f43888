//! The ways in: from a text to its tree, or to its tokens.

use std::cell::RefCell;
use std::ops::ControlFlow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_till1;
use nom::character::complete::{char, one_of};
use nom::combinator::{eof, not, value};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{preceded, terminated};

use super::grammar::cursor::{Cursor, Parsed, Reading, error_of, outcome, plain, spanned};
use super::grammar::expression::{required_expression, substitution};
use super::grammar::lexical::{ends_word, gap, required, text_end};
use super::grammar::quotation::quotation;
use super::grammar::statement::{separators, statement};
use super::token::{Dialect, Token};
use super::tree::{Expression, Statement};
use super::vocabulary::{NoCommands, Vocabulary};
use crate::base::error::{Error, Result, error};
use crate::base::source::{Source, Span};
use crate::base::watch::{Unwatched, Watch};

/// Parses a script's top-level statements one at a time, until `visit` breaks off. A tree takes
/// dozens of times the room of its text, so a long script is never held whole.
pub fn each_statement<B>(
    source: &Source,
    vocabulary: &'static dyn Vocabulary,
    watch: &dyn Watch,
    mut visit: impl FnMut(Statement) -> Result<ControlFlow<B>>,
) -> Result<ControlFlow<B>> {
    let reading = Reading::new(source, vocabulary, watch);
    let mut rest = reading.whole();
    loop {
        let next;
        (rest, next) = match statement(rest) {
            Ok(parsed) => parsed,
            Err(nom::Err::Error(_)) => break,
            Err(failure) => return Err(in_broken_statement(error_of(source, failure), rest)),
        };
        if let ControlFlow::Break(found) = visit(next)? {
            return Ok(ControlFlow::Break(found));
        }
    }
    let end = required(eof, || error!("this `}}` closes nothing"));
    outcome(source, (separators, end).parse(rest))?;
    Ok(ControlFlow::Continue(()))
}

/// Marks how far the next statement reaches, which has a mistake that can be put right.
fn in_broken_statement(error: Error, input: Cursor) -> Error {
    if !error.has_remedy() {
        return error;
    }
    let source = input.reading.source;
    let mut lenient = Reading::new(source, input.reading.vocabulary, &Unwatched);
    lenient.tokens = Some(RefCell::default());

    let mut whole = preceded(separators, spanned(statement));
    let Ok((_, (_, span))) = whole.parse(lenient.whole().advanced(input.place())) else {
        return error;
    };
    error.in_statement(span)
}

pub fn parse_expression(source: &Source) -> Result<Expression> {
    parse_alone(source, required_expression)
}

/// Parses what a question's grammar took for a pattern, where the question is about a trial.
pub fn parse_in_trial(source: &Source, span: Span) -> Result<Expression> {
    let reading = Reading::new(source, &NoCommands, &Unwatched);
    let mut start = Cursor {
        rest: source.written(span),
        ..reading.whole()
    };
    start.surroundings.dialect = Dialect::Trial;
    outcome(
        source,
        terminated(required_expression, text_end).parse(start),
    )
}

#[cfg(test)]
pub fn parse_question(source: &Source) -> Result<super::Question> {
    parse_alone(source, |input| {
        super::grammar::question::question(gap).parse(input)
    })
}

/// A rule, with its braces.
pub fn parse_rule(source: &Source) -> Result<super::Block> {
    parse_alone(source, super::grammar::statement::rule)
}

/// Parses all of a text that is no part of a script.
fn parse_alone<T>(source: &Source, parser: fn(Cursor) -> Parsed<T>) -> Result<T> {
    let reading = Reading::new(source, &NoCommands, &Unwatched);
    outcome(source, terminated(parser, text_end).parse(reading.whole()))
}

/// The tokens of any text, however unfinished or wrong.
pub fn tokens(text: &str, vocabulary: &'static dyn Vocabulary) -> Vec<Token> {
    let source = Source::verbatim(text);
    let mut reading = Reading::new(&source, vocabulary, &Unwatched);
    reading.tokens = Some(RefCell::default());
    // Only a `}` that closes nothing stops a lenient reading short of the end.
    _ = many1_count((many0_count(statement), separators, char('}'))).parse(reading.whole());
    reading.tokens.map(RefCell::into_inner).unwrap_or_default()
}

/// How many more blocks a line opens than it closes, as far as any comment or mistake.
pub fn depth_change(line: &str) -> isize {
    if !line.contains(['{', '}']) {
        return 0;
    }

    let source = Source::verbatim(line);
    let reading = Reading::new(&source, &NoCommands, &Unwatched);
    let mut rest = reading.whole();
    let step = || {
        alt((
            value(1, char('{')),
            value(-1, char('}')),
            value(0, char(';')),
            value(0, between_braces),
        ))
    };
    let mut change = 0;
    while let Ok((after, step)) = preceded(gap, step()).parse(rest) {
        change += step;
        rest = after;
    }
    change
}

/// A word, or as much of an expression as has no space in it. In the latter, a quotation may also
/// follow a bracket or a comma.
fn between_braces(input: Cursor) -> Parsed<()> {
    let quoted = || quotation(substitution).map(drop);
    let ordinary = plain(take_till1(|c| ends_word(c) || "$@=([,".contains(c))).map(drop);
    // A quote that is never closed may be only an apostrophe.
    let closed = |input| quoted().parse(input).or(Ok((input, ())));
    let mark = (one_of("@=([,"), closed).map(drop);
    let pieces = many1_count(alt((
        ordinary,
        mark,
        substitution.map(drop),
        char('$').map(drop),
    )));

    preceded(not(char('#')), alt((quoted(), pieces.map(drop)))).parse(input)
}
