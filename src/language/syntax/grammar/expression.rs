//! Expressions, and their operands.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, satisfy};
use nom::combinator::{cut, not, opt, peek, value};
use nom::multi::{many1, separated_list0};
use nom::sequence::{delimited, preceded, terminated};

use super::cursor::{
    Cursor, Parsed, Reads, marked, nested, spanned, surrounded, trial, zero_or_more,
};
use super::dice::dice;
use super::lexical::{complaint, end_ahead, equals_sign, gap, is_in_name, keyword, name, symbol};
use super::literal::{number, pattern, truth, variable_without_dollar};
use super::mistakes;
use super::operators::{OPERATOR_KEYWORDS, Rank, operation};
use super::question::CLAUSES;
use super::quotation::{braced_reference, plain_reference, quotation};
use crate::base::error::error;
use crate::base::{limits, quoting};
use crate::language::syntax::{
    Argument, Expression, ExpressionKind as Kind, FunctionCall, Selector, Word, WordPart,
};
use crate::language::syntax::{Dialect, Role};

/// An expression, after any gap.
pub fn expression(input: Cursor) -> Parsed<Expression> {
    held_whole(operation(Rank::Or)).parse(input)
}

/// An expression, where nothing else can come.
pub fn required_expression(input: Cursor) -> Parsed<Expression> {
    operand(expression).parse(input)
}

/// Counts what a parser reads towards the limit on one tree.
pub fn held_whole<'a, T>(mut parser: impl Reads<'a, T>) -> impl Reads<'a, T> {
    move |input: Cursor<'a>| {
        let here = input.place() as u32;
        let within = |input| parser.parse(input);
        surrounded(|inside| _ = inside.opened_at.get_or_insert(here), within).parse(input)
    }
}

/// What an operator cannot do without.
pub fn operand<'a>(parser: impl Reads<'a, Expression>) -> impl Reads<'a, Expression> {
    alt((parser, cut(complaint(&[], mistakes::missing_value))))
}

/// A node, with the span that its parser covers.
pub fn node<'a>(kind: impl Reads<'a, Kind>) -> impl Reads<'a, Expression> {
    preceded(gap, spanned(kind)).map(|(kind, span)| Expression { kind, span })
}

/// An operand, with any fields and indices after it.
pub fn selection(input: Cursor) -> Parsed<Expression> {
    let (rest, value) = atom(input)?;
    let has_no_entries = match value.kind {
        Kind::Number(_) | Kind::Percentage(_) | Kind::Dice(..) => true,
        Kind::Name(_) => input.surroundings.dialect != Dialect::Trial,
        _ => false,
    };
    if has_no_entries {
        return Ok((rest, value));
    }

    let (rest, (selectors, end)) = spanned(zero_or_more(spanned(selector))).parse(rest)?;
    if selectors.is_empty() {
        return Ok((rest, value));
    }

    let span = value.span.to(end);
    let kind = Kind::Select(value.into(), selectors.into());
    Ok((rest, Expression { kind, span }))
}

fn selector(input: Cursor) -> Parsed<Selector> {
    let field = preceded(char('.'), name).map(|name| Selector::Field(name.into()));
    let place = index.map(|place| match place.kind {
        Kind::Range(first, last) => Selector::Slice(*first, *last),
        _ => Selector::Index(place),
    });
    alt((field, place)).parse(input)
}

/// `[place]`
pub fn index(input: Cursor) -> Parsed<Expression> {
    bracketed("[", required_expression, "]").parse(input)
}

/// Something in brackets, where it may run over several lines.
fn bracketed<'a, T>(
    open: &'static str,
    mut inner: impl Reads<'a, T>,
    close: &'static str,
) -> impl Reads<'a, T> {
    move |input: Cursor<'a>| {
        let (inside, (_, opener)) = spanned(tag(open)).parse(input)?;

        let unclosed = complaint(&OPERATOR_KEYWORDS, |at, stray| {
            let line = input.line();
            let is_on_line = stray.start < opener.start + line.len();
            let is_clause = at.surroundings.dialect == Dialect::Question
                && CLAUSES
                    .iter()
                    .any(|it| *it.keyword == at.text()[stray.range()]);
            if is_on_line && !is_clause && end_ahead(at).is_err() {
                return mistakes::known_mistake(at, stray, &OPERATOR_KEYWORDS)
                    .filter(|_| !at.rest.starts_with([')', ']']))
                    .unwrap_or_else(|| error!("an operator, `,` or `{close}` must come here"));
            }
            let read = &line[..line.len().min(stray.start - opener.start)];
            let end = input.advanced(read.trim_end().len());
            error!("this `{open}` is never closed")
                .instead(end.span_to(end), close)
                .at(opener)
        });
        let closed = terminated(
            |input| inner.parse(input),
            alt((symbol(close), cut(unclosed))),
        );
        nested(surrounded(|inside| inside.spans_lines = true, closed)).parse(inside)
    }
}

fn atom(input: Cursor) -> Parsed<Expression> {
    let (input, ()) = gap(input)?;
    let opened_at = input.surroundings.opened_at.unwrap_or(u32::MAX) as usize;
    if input.place().saturating_sub(opened_at) > limits::EXPRESSION_BYTES {
        let error = error!("this expression or rule is longer than the limit of 2 MiB");
        return input.fail(error.at(input.span_to(input)));
    }

    let parenthesized = bracketed("(", required_expression, ")").map(|inner| inner.kind);
    let named = alt((call, variable_without_dollar, text));
    match input.rest.chars().next() {
        Some('(') => node(parenthesized).parse(input),
        Some('[') => node(alt((pattern, list))).parse(input),
        Some('0'..='9' | '.') => node(alt((dice, pattern, number, named))).parse(input),
        _ => node(alt((dice, pattern, named))).parse(input),
    }
}

/// Things with commas between them, and perhaps after the last.
fn commas<'a, T>(each: impl Reads<'a, T>) -> impl Reads<'a, Vec<T>> {
    terminated(separated_list0(symbol(","), each), opt(symbol(",")))
}

pub fn list(input: Cursor) -> Parsed<Kind> {
    bracketed("[", commas(expression), "]")
        .map(|entries| Kind::List(entries.into()))
        .parse(input)
}

fn call(input: Cursor) -> Parsed<Kind> {
    let dialect = input.surroundings.dialect;
    let callee = marked(Role::Function(dialect), terminated(name, peek(char('('))));
    let (rest, (name, name_span)) = spanned(callee).parse(input)?;

    let takes_weights = name.eq_ignore_ascii_case("pick");
    let argument = surrounded(
        move |inside| inside.equals_compares &= !takes_weights,
        argument,
    );
    let arguments = commas(preceded(not(trial(draws_ahead)), argument));
    let draws = opt(preceded(draws_ahead, required_expression));
    let role = Role::FunctionArguments {
        function: name_span,
    };
    let (rest, (arguments, draws)) =
        marked(role, bracketed("(", (arguments, draws), ")")).parse(rest)?;

    let call = FunctionCall {
        name: name.to_lowercase().into(),
        name_span,
        span: input.span_to(rest),
        arguments: arguments.into(),
        draws,
    };
    Ok((rest, Kind::Call(Box::new(call))))
}

/// The `draws` of `draws 1..7`. With no operand after it, it is a name.
fn draws_ahead(input: Cursor) -> Parsed<()> {
    if input.surroundings.dialect != Dialect::Question {
        return input.mismatch();
    }
    let first = satisfy(|c| c.is_ascii_digit() || "$(".contains(c));
    let ahead = peek(trial((keyword("draws"), gap, first)));
    value((), (ahead, keyword("draws"))).parse(input)
}

fn argument(input: Cursor) -> Parsed<Argument> {
    let (rest, (mut first, second)) =
        (expression, opt(preceded(equals_sign, required_expression))).parse(input)?;
    let Some(value) = second else {
        let unlabelled = Argument {
            label: None,
            value: first,
        };
        return Ok((rest, unlabelled));
    };

    // Even where a bare name is a variable, a label is only a name.
    let written = &input.text()[first.span.range()];
    if matches!(first.kind, Kind::Reference(_)) && written.chars().all(is_in_name) {
        first.kind = Kind::Name(written.into());
    }
    let label = Some(first);
    Ok((rest, Argument { label, value }))
}

/// A quotation; or a name, a reference, or several of those with no space between them.
fn text(input: Cursor) -> Parsed<Kind> {
    let role = Role::Name(input.surroundings.dialect);
    let bare = name.map(|name| WordPart::Bare(name.into()));
    let joined = many1(alt((bare, substitution)));
    let (rest, (mut parts, span)) =
        spanned(marked(role, alt((quotation(substitution), joined)))).parse(input)?;

    let only = if parts.len() == 1 { parts.pop() } else { None };
    let kind = match only {
        Some(WordPart::Bare(name)) if is_connective(&name) => {
            let error = error!("`{name}` is a keyword, and a value must come here");
            return rest.fail(error.instead(span, quoting::quoted(&name)).at(span));
        }
        Some(WordPart::Bare(name)) => truth(&name).map_or(Kind::Name(name), Kind::Bool),
        Some(WordPart::Expression(inner)) => inner.kind,
        Some(WordPart::Reference(mut reference)) => {
            reference.braced = true;
            Kind::Reference(reference)
        }
        quoted => {
            parts.extend(quoted);
            let parts = parts.into();
            Kind::Text(Box::new(Word { parts, span }))
        }
    };
    Ok((rest, kind))
}

/// Whether a name is `or`, `and` or `not`, which are never anything else.
fn is_connective(name: &str) -> bool {
    ["or", "and", "not"]
        .iter()
        .any(|it| it.eq_ignore_ascii_case(name))
}

/// Whatever starts with `$` and is no mere dollar sign: a reference, or `${ expression }`.
pub fn substitution(input: Cursor) -> Parsed<WordPart> {
    let reference = alt((plain_reference, braced_reference));
    alt((
        reference.map(|reference| WordPart::Reference(reference.into())),
        interpolation.map(|expression| WordPart::Expression(expression.into())),
    ))
    .parse(input)
}

/// `${ }`, as one operand.
pub fn interpolated(input: Cursor) -> Parsed<Expression> {
    let reference = braced_reference.map(|reference| Expression {
        span: reference.span,
        kind: Kind::Reference(reference.into()),
    });
    alt((reference, interpolation)).parse(input)
}

fn interpolation(input: Cursor) -> Parsed<Expression> {
    let malformed = || {
        let error = complaint(&OPERATOR_KEYWORDS, move |at, stray| {
            mistakes::known_mistake(at, stray, &OPERATOR_KEYWORDS).unwrap_or_else(|| {
                error!("this reference is malformed")
                    .help("write ${name}, ${name.field}, ${name:-default} or ${name + 1}")
                    .at(input.span_to(input.advanced("${".len())))
            })
        });
        cut(error)
    };
    let inner = alt((expression, malformed()));
    let close = alt((symbol("}"), malformed().map(|inner: Expression| inner.span)));

    let braces = surrounded(
        |inside| {
            inside.dialect = Dialect::Interpolation;
            inside.spans_lines = false;
        },
        delimited(tag("${"), nested(inner), close),
    );
    spanned(marked(Role::Reference, braces))
        .map(|(inner, span)| Expression { span, ..inner })
        .parse(input)
}
