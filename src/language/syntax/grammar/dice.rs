//! Dice notation as an operand. Its reader is in `arithmetic`; this supplies what is embedded in it.

use nom::Parser;
use nom::branch::alt;

use super::cursor::{Cursor, Parsed, surrounded};
use super::expression::{interpolated, list, node};
use crate::arithmetic::dice::notation::{self, Misspelling, NotDice, Written};
use crate::base::source::Span;
use crate::language::syntax::{Dialect, Expression, ExpressionKind as Kind, Role};

const SIXTY_SIX: &str = "${66}";

pub fn dice(input: Cursor) -> Parsed<Kind> {
    if !may_start_dice(input.rest) {
        return input.mismatch();
    }

    let mut failure = None;
    let embedded = |offset: usize| {
        let start = input.advanced(offset);
        // This is how a die with 66 sides is spelt, and no script has so many arguments.
        if start.rest.starts_with(SIXTY_SIX) {
            let span = start.span_to(start.advanced(SIXTY_SIX.len()));
            return Some((
                operand(Written::Number(66i64.into()), span),
                SIXTY_SIX.len(),
            ));
        }
        let faces = surrounded(
            |inside| inside.dialect = without_patterns(inside.dialect),
            node(list),
        );
        match alt((interpolated, faces)).parse(start) {
            Ok((rest, found)) => Some((found, rest.place() - start.place())),
            Err(fault) => {
                failure = Some(fault);
                None
            }
        }
    };
    let read = notation::read(input.rest, embedded);
    if let Some(fault) = failure {
        return Err(fault);
    }

    let notation = match read {
        Ok(notation) => notation,
        Err(NotDice::Other) => return input.mismatch(),
        Err(NotDice::Misspelt(misspelling)) => return misspelt(input, *misspelling),
    };
    let rest = input.advanced(notation.length);
    if rest.rest.starts_with('$') {
        return input.mismatch();
    }
    let span = input.span_to(rest);
    input.mark(Role::Dice, span);

    let operands = notation.operands.into_iter().map(|it| operand(it, span));
    Ok((rest, Kind::Dice(notation.form, operands.collect())))
}

/// A look ahead that spares every other operand the reader. It also keeps a `${ }` that starts no
/// dice from being parsed twice.
fn may_start_dice(text: &str) -> bool {
    let after_count = match text.starts_with("${") {
        true => after_braces(text),
        false => text.trim_start_matches(|c: char| c.is_ascii_digit()),
    };
    let faces = after_count.strip_prefix(['d', 'D']).unwrap_or_default();
    faces.starts_with(|c: char| c.is_ascii_digit() || "%fF[".contains(c)) || faces.starts_with("${")
}

fn after_braces(text: &str) -> &str {
    let mut depth = 0;
    let closes_last = |c: char| {
        depth += i64::from(c == '{') - i64::from(c == '}');
        c == '\n' || (c == '}' && depth == 0)
    };
    text.split_once(closes_last).map_or("", |(_, after)| after)
}

fn without_patterns(dialect: Dialect) -> Dialect {
    match dialect {
        Dialect::Question => Dialect::Trial,
        other => other,
    }
}

fn operand(written: Written<Expression>, span: Span) -> Expression {
    let number = |number| Expression {
        kind: Kind::Number(number),
        span,
    };
    match written {
        Written::Number(value) => number(value),
        Written::Fate => Expression {
            kind: Kind::List(notation::fate_faces().map(number).into()),
            span,
        },
        Written::Embedded(expression) => expression,
    }
}

fn misspelt(
    input: Cursor,
    Misspelling {
        error,
        bytes,
        choices,
    }: Misspelling,
) -> Parsed<Kind> {
    let end = input.advanced(bytes.end);
    let span = input.advanced(bytes.start).span_to(end);
    let offered = choices
        .into_iter()
        .fold(error, |error, choice| error.instead(span, choice));
    end.fail(offered.at(input.span_to(end)))
}
