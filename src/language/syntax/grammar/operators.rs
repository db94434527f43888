//! The operators of an expression, which are parsed by precedence climbing.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{one_of, satisfy};
use nom::combinator::{cond, not, opt, peek, value, verify};
use nom::sequence::preceded;

use super::cursor::{Cursor, Parsed, Reads, nested, plain, trial, zero_or_more};
use super::expression::{list, node, operand, selection};
use super::lexical::{equals_sign, gap, is_space, keyword, name, option_ahead, symbol};
use super::question::is_question_operator;
use crate::base::source::Span;
use crate::language::syntax::{Comparison, Dialect, Expression, ExpressionKind as Kind, Operator};

/// The operators that are words.
pub const OPERATOR_KEYWORDS: [&str; 4] = ["and", "or", "in", "mod"];

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Rank {
    Or,
    And,
    Not,
    Comparison,
    Before,
    Then,
    Range,
    Sum,
    Product,
    Sign,
    Power,
    Operand,
}

/// An expression whose operators, outside brackets, bind at least as tightly as `loosest`.
pub fn operation<'a>(loosest: Rank) -> impl Reads<'a, Expression> {
    move |input| climb(input, loosest)
}

fn climb(input: Cursor, loosest: Rank) -> Parsed<Expression> {
    let (mut rest, (mut left, mut reached)) = first_operand(input, loosest)?;
    while let Some(rank) = rank_ahead(rest)
        && (loosest..reached).contains(&rank)
    {
        (rest, left) = continuation(rest, left, rank)?;
        reached = rank;
    }
    Ok((rest, left))
}

/// An operand, or a prefix operator with all that it applies to; and the rank of that.
fn first_operand(input: Cursor, loosest: Rank) -> Parsed<(Expression, Rank)> {
    let (start, ()) = gap(input)?;
    let mut bare = selection.map(|it| (it, Rank::Operand));

    match start.rest.chars().next() {
        Some('n' | 'N') if loosest <= Rank::Not => {
            let denied = preceded(alt((keyword("not"), no)), nested(operation(Rank::Not)));
            let denial = node(denied.map(|it| Kind::Not(it.into())));
            alt((denial.map(|it| (it, Rank::Not)), bare)).parse(start)
        }
        Some('-' | '−') => {
            let negated = preceded(minus, nested(right(Rank::Sign)));
            let negation = node(negated.map(|it| Kind::Negate(it.into())));
            negation.map(|it| (it, Rank::Sign)).parse(start)
        }
        _ => bare.parse(start),
    }
}

/// The rank of the only infix operators that may come next, going by their first character.
fn rank_ahead(input: Cursor) -> Option<Rank> {
    let (start, ()) = trial(gap).parse(input).ok()?;
    let is_question = input.surroundings.dialect == Dialect::Question;

    Some(match start.rest.chars().next()?.to_ascii_lowercase() {
        'o' => Rank::Or,
        'a' => Rank::And,
        '=' | '!' | '<' | '>' | '≠' | '≤' | '≥' | 'i' => Rank::Comparison,
        'b' if is_question => Rank::Before,
        't' if is_question => Rank::Then,
        '.' => Rank::Range,
        '+' | '-' | '−' => Rank::Sum,
        '*' | '/' | 'm' => Rank::Product,
        '^' => Rank::Power,
        _ => return None,
    })
}

/// Joins `left` to the operators of one rank that follow it, and to their operands.
fn continuation<'a>(input: Cursor<'a>, left: Expression, rank: Rank) -> Parsed<'a, Expression> {
    match rank {
        Rank::Or => series(input, left, ("or", Rank::And), Kind::Or),
        Rank::And => series(input, left, ("and", Rank::Not), Kind::And),
        Rank::Comparison => chain(input, left, comparison_link, Kind::Compare),
        Rank::Before => series(input, left, ("before", Rank::Then), Kind::Before),
        Rank::Then => series(input, left, ("then", Rank::Range), Kind::Then),
        Rank::Range => {
            let last = preceded(symbol(".."), right(Rank::Sum));
            pair(input, left, last, Kind::Range)
        }
        Rank::Sum => chain(input, left, sum_link, Kind::Arithmetic),
        Rank::Product => chain(input, left, product_link, Kind::Arithmetic),
        Rank::Power => {
            let exponent = preceded(symbol("^"), nested(right(Rank::Sign)));
            pair(input, left, exponent, Kind::Power)
        }
        Rank::Not | Rank::Sign | Rank::Operand => Ok((input, left)),
    }
}

/// What must stand on the right of an operator.
fn right<'a>(loosest: Rank) -> impl Reads<'a, Expression> {
    operand(operation(loosest))
}

/// The operators that follow a first operand, each with its own operand.
type Links<T> = Box<[(T, Expression)]>;

/// `first` and any links, under one node. An operand that stands alone needs none.
fn chain<'a, T>(
    input: Cursor<'a>,
    first: Expression,
    link: impl Reads<'a, (T, Expression)>,
    join: impl FnOnce(Box<Expression>, Links<T>) -> Kind,
) -> Parsed<'a, Expression> {
    let (rest, links) = zero_or_more(link).parse(input)?;
    let Some((_, last)) = links.last() else {
        return Ok((rest, first));
    };

    let span = first.span.to(last.span);
    let kind = join(first.into(), links.into());
    Ok((rest, Expression { kind, span }))
}

/// A chain that repeats one keyword.
fn series<'a>(
    input: Cursor<'a>,
    first: Expression,
    (word, operands): (&'static str, Rank),
    join: fn(Box<[Expression]>) -> Kind,
) -> Parsed<'a, Expression> {
    let link = (keyword(word), right(operands));
    chain(input, first, link, |first, links| {
        let others = links.into_iter().map(|(_, operand)| operand);
        join([*first].into_iter().chain(others).collect())
    })
}

/// Two operands under one node, or the first if it stands alone.
fn pair<'a>(
    input: Cursor<'a>,
    first: Expression,
    second: impl Reads<'a, Expression>,
    join: fn(Box<Expression>, Box<Expression>) -> Kind,
) -> Parsed<'a, Expression> {
    let (rest, Some(second)) = opt(second).parse(input)? else {
        return Ok((input, first));
    };

    let span = first.span.to(second.span);
    let kind = join(first.into(), second.into());
    Ok((rest, Expression { kind, span }))
}

fn comparison_link(input: Cursor) -> Parsed<(Comparison, Expression)> {
    let is_question = input.surroundings.dialect == Dialect::Question;
    let not_a_pattern = cond(is_question, node(list)).map_opt(|list| list);
    let collection = operand(alt((not_a_pattern, operation(Rank::Range))));
    alt((
        (preceded(gap, comparator), right(Rank::Before)),
        (value(Comparison::In, keyword("in")), collection),
    ))
    .parse(input)
}

fn sum_link(input: Cursor) -> Parsed<(Operator, Expression)> {
    let operator = alt((
        value(Operator::Add, symbol("+")),
        value(Operator::Subtract, minus),
    ));
    (operator, right(Rank::Product)).parse(input)
}

fn product_link(input: Cursor) -> Parsed<(Operator, Expression)> {
    let operator = alt((
        value(Operator::Multiply, symbol("*")),
        value(Operator::Divide, symbol("/")),
        value(Operator::Modulo, keyword("mod")),
    ));
    (operator, right(Rank::Sign)).parse(input)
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

/// A minus sign that starts no option.
fn minus(input: Cursor) -> Parsed<()> {
    value((), (gap, not(option_ahead), one_of("-−"))).parse(input)
}
