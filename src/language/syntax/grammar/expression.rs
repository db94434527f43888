//! Expressions: a parser for each rank of operator, loosest first, and then the operands.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{cond, cut, not, opt, peek, value, verify};
use nom::multi::{many1, separated_list0};
use nom::sequence::{delimited, preceded, terminated};

use super::cursor::{
    Cursor, Parsed, Reads, marked, nested, plain, spanned, surrounded, trial, zero_or_more,
};
use super::dice::dice;
use super::lexical::{
    complaint, end_ahead, equals_sign, gap, is_in_name, is_space, keyword, name, option_ahead,
    symbol,
};
use super::literal::{number, pattern, truth, variable_without_dollar};
use super::mistakes;
use super::question::CLAUSES;
use super::question::is_question_operator;
use super::quotation::{braced_reference, plain_reference, quotation};
use crate::base::error::error;
use crate::base::source::Span;
use crate::base::{limits, quoting};
use crate::language::syntax::{
    Argument, Comparison, Expression, ExpressionKind as Kind, FunctionCall, Operator, Selector,
    Word, WordPart,
};
use crate::language::syntax::{Dialect, Role};

/// The operators that are words.
pub const OPERATOR_KEYWORDS: [&str; 4] = ["and", "or", "in", "mod"];

/// An expression, after any gap.
pub fn expression(input: Cursor) -> Parsed<Expression> {
    held_whole(disjunction).parse(input)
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
fn operand<'a>(parser: impl Reads<'a, Expression>) -> impl Reads<'a, Expression> {
    alt((parser, cut(complaint(&[], mistakes::missing_value))))
}

/// A node, with the span that its parser covers.
pub fn node<'a>(kind: impl Reads<'a, Kind>) -> impl Reads<'a, Expression> {
    preceded(gap, spanned(kind)).map(|(kind, span)| Expression { kind, span })
}

/// Operands of the next rank, with operators between them. One that stands alone needs no node.
fn chain<'a, T>(
    input: Cursor<'a>,
    mut first: impl Reads<'a, Expression>,
    link: impl Reads<'a, (T, Expression)>,
    join: fn(Expression, Vec<(T, Expression)>) -> Kind,
) -> Parsed<'a, Expression> {
    let (rest, first) = first.parse(input)?;
    let (rest, links) = zero_or_more(link).parse(rest)?;
    let Some((_, last)) = links.last() else {
        return Ok((rest, first));
    };

    let span = first.span.to(last.span);
    let kind = join(first, links);
    Ok((rest, Expression { kind, span }))
}

fn without_operators(first: Expression, links: Vec<(Span, Expression)>) -> Box<[Expression]> {
    let others = links.into_iter().map(|(_, operand)| operand);
    [first].into_iter().chain(others).collect()
}

/// Two operands under one node, or the first if it stands alone.
fn pair(
    (left, right): (Expression, Option<Expression>),
    join: fn(Box<Expression>, Box<Expression>) -> Kind,
) -> Expression {
    let Some(right) = right else { return left };
    Expression {
        span: left.span.to(right.span),
        kind: join(left.into(), right.into()),
    }
}

fn disjunction(input: Cursor) -> Parsed<Expression> {
    let link = (keyword("or"), operand(conjunction));
    chain(input, conjunction, link, |first, links| {
        Kind::Or(without_operators(first, links))
    })
}

fn conjunction(input: Cursor) -> Parsed<Expression> {
    let link = (keyword("and"), operand(negation));
    chain(input, negation, link, |first, links| {
        Kind::And(without_operators(first, links))
    })
}

fn negation(input: Cursor) -> Parsed<Expression> {
    let negated =
        preceded(alt((keyword("not"), no)), nested(negation)).map(|inner| Kind::Not(inner.into()));
    alt((node(negated), comparison)).parse(input)
}

/// In a question, a `no` that has an operand after it. Any other is a name.
fn no(input: Cursor) -> Parsed<Span> {
    if !matches!(
        input.surroundings.dialect,
        Dialect::Question | Dialect::Trial
    ) {
        return input.mismatch();
    }
    let named = verify(name, |name: &str| {
        !is_question_operator(&name.to_lowercase())
    });
    let operand = alt((named.map(drop), one_of("[\"$").map(drop)));
    let ahead = peek(trial((keyword("no"), satisfy(is_space), gap, operand)));
    preceded(ahead, keyword("no")).parse(input)
}

fn comparison(input: Cursor) -> Parsed<Expression> {
    let is_question = input.surroundings.dialect == Dialect::Question;
    let not_a_pattern = cond(is_question, node(list)).map_opt(|list| list);
    let link = alt((
        (preceded(gap, comparator), operand(race)),
        (
            value(Comparison::In, keyword("in")),
            operand(alt((not_a_pattern, range))),
        ),
    ));
    chain(input, race, link, |first, links| {
        Kind::Compare(first.into(), links.into())
    })
}

/// A comparison that is written with marks.
pub fn comparator(input: Cursor) -> Parsed<Comparison> {
    if input.surroundings.equals_compares
        && let Ok((rest, _)) = equals_sign(input)
    {
        return Ok((rest, Comparison::Equal));
    }
    plain(alt((
        value(Comparison::Equal, tag("==")),
        value(Comparison::Unequal, alt((tag("!="), tag("≠")))),
        value(Comparison::AtMost, alt((tag("<="), tag("≤")))),
        value(Comparison::AtLeast, alt((tag(">="), tag("≥")))),
        value(Comparison::Less, tag("<")),
        value(Comparison::Greater, tag(">")),
    )))
    .parse(input)
}

/// In a question, `a before b`.
fn race(input: Cursor) -> Parsed<Expression> {
    if input.surroundings.dialect != Dialect::Question {
        return range(input);
    }
    let link = (keyword("before"), operand(succession));
    chain(input, succession, link, |first, links| {
        Kind::Before(without_operators(first, links))
    })
}

fn succession(input: Cursor) -> Parsed<Expression> {
    let link = (keyword("then"), operand(range));
    chain(input, range, link, |first, links| {
        Kind::Then(without_operators(first, links))
    })
}

fn range(input: Cursor) -> Parsed<Expression> {
    (sum, opt(preceded(symbol(".."), operand(sum))))
        .map(|ends| pair(ends, Kind::Range))
        .parse(input)
}

fn sum(input: Cursor) -> Parsed<Expression> {
    let operator = alt((
        value(Operator::Add, symbol("+")),
        value(Operator::Subtract, minus),
    ));
    chain(input, product, (operator, operand(product)), arithmetic)
}

fn product(input: Cursor) -> Parsed<Expression> {
    let operator = alt((
        value(Operator::Multiply, symbol("*")),
        value(Operator::Divide, symbol("/")),
        value(Operator::Modulo, keyword("mod")),
    ));
    chain(input, signed, (operator, operand(signed)), arithmetic)
}

fn arithmetic(first: Expression, links: Vec<(Operator, Expression)>) -> Kind {
    Kind::Arithmetic(first.into(), links.into())
}

/// A minus sign that starts no option.
fn minus(input: Cursor) -> Parsed<()> {
    value((), (gap, not(option_ahead), one_of("-−"))).parse(input)
}

fn signed(input: Cursor) -> Parsed<Expression> {
    let negative = preceded(minus, nested(operand(signed))).map(|inner| Kind::Negate(inner.into()));
    alt((node(negative), power)).parse(input)
}

fn power(input: Cursor) -> Parsed<Expression> {
    (
        selection,
        opt(preceded(symbol("^"), nested(operand(signed)))),
    )
        .map(|both| pair(both, Kind::Power))
        .parse(input)
}

fn selection(input: Cursor) -> Parsed<Expression> {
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
    node(alt((
        parenthesized,
        dice,
        pattern,
        list,
        number,
        call,
        variable_without_dollar,
        text,
    )))
    .parse(input)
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
