//! Statements and blocks, for scripts and rules alike.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::character::complete::{anychar, char};
use nom::combinator::{cut, not, opt, peek};
use nom::multi::{many0_count, separated_list0};
use nom::sequence::{delimited, preceded};

use super::cursor::{
    Cursor, Parsed, Reads, Surroundings, plain, spanned, surrounded, zero_or_more,
};
use super::expression::{held_whole, index};
use super::invocation::{BlockOwner, invocation};
use super::lexical::{
    comment, complaint, end_ahead, gap, identifier, is_space, keyword, required, symbol,
};
use super::mistakes;
use super::values::{final_expression, loop_head, loop_values, value_source};
use crate::base::error::error;
use crate::base::limits;
use crate::base::source::Span;
use crate::language::syntax::{
    Block, Dialect, FunctionDefinition, Headed, Identifier, Statement, StatementKind as Kind,
    ValueSource,
};

/// The words that begin a statement of a script, apart from commands.
pub const KEYWORDS: [&str; 6] = ["let", "assert", "if", "for", "repeat", "while"];

/// The words that begin a statement of a rule.
pub const RULE_KEYWORDS: [&str; 7] = ["give", "remember", "let", "if", "for", "repeat", "while"];

/// The words that begin a statement of a function.
pub const FUNCTION_KEYWORDS: [&str; 6] = ["return", "let", "if", "for", "repeat", "while"];

/// Whatever may stand between two statements.
pub fn separators(input: Cursor) -> Parsed<()> {
    plain(take_while(|c| is_space(c) || c == '\n' || c == ';'))
        .map(drop)
        .parse(input)
}

/// The next statement of a block or script. It does not match at their end.
pub fn statement(input: Cursor) -> Parsed<Statement> {
    let (start, ()) = separators(input)?;
    if start.rest.is_empty() || start.rest.starts_with('}') {
        return start.mismatch();
    }
    start.count_statement()?;
    match whole_statement(start) {
        Err(nom::Err::Failure(fault)) if input.is_lenient() => {
            skip_mistake(start.advanced(fault.reached - start.place()))
        }
        parsed => parsed,
    }
}

/// A statement and any comment after it, which together reach to a line's end, a `;` or a `}`.
fn whole_statement(start: Cursor) -> Parsed<Statement> {
    if start.rest.starts_with('{') {
        let loose_brace = complaint(&[], |_, _| {
            error!("this `{{` belongs to nothing")
                .help("put it on the line of its `if`, `for` or `repeat`")
        });
        return cut(loose_brace).parse(start);
    }

    let (end, kind) = statement_kind(start)?;
    let (after_remark, _) = opt(preceded(gap, comment)).parse(end)?;
    let (rest, ()) = statement_end(after_remark)?;
    let (span, shown) = (start.span_to(end), start.span_to(after_remark));
    Ok((rest, Statement { kind, span, shown }))
}

/// What is left of a statement that has a mistake, in a text that is still being typed.
fn skip_mistake(input: Cursor) -> Parsed<Statement> {
    let head = many0_count(preceded(not(end_ahead), anychar));
    let (mut rest, _) = (head, gap, opt(comment)).parse(input)?;
    if rest.rest.starts_with('{') {
        rest = block(rest).map_or(rest.advanced(1), |(after, _)| after);
    }
    let span = input.span_to(rest);
    let skipped = Statement {
        kind: Kind::Comment,
        span,
        shown: span,
    };
    Ok((rest, skipped))
}

fn statement_end(input: Cursor) -> Parsed<()> {
    let (next, ()) = gap(input)?;
    match next.rest.chars().next() {
        None | Some(';' | '\n' | '}') => Ok((next, ())),
        Some(_) => cut(complaint(&["else"], mistakes::after_statement)).parse(input),
    }
}

/// Statements in braces.
pub fn block(input: Cursor) -> Parsed<Block> {
    let (inside, open) = required(symbol("{"), || {
        error!("`{{` must come here").help("a block goes in braces, and opens on this line")
    })
    .parse(input)?;
    if usize::from(input.surroundings.blocks) == limits::NESTING {
        let error = error!("blocks nest deeper than the limit of {}", limits::NESTING);
        return inside.fail(error.at(open));
    }
    let body = surrounded(|inside| inside.blocks += 1, zero_or_more(statement));
    let (rest, (statements, close)) = (body, preceded(separators, opt(char('}')))).parse(inside)?;
    if close.is_none() && !input.is_lenient() {
        let error = error!("this `{{` is never closed").help("add `}` where the block ends");
        return rest.fail(error.at(open));
    }
    let block = Block {
        statements: statements.into(),
        span: open.to(input.span_to(rest)),
    };
    Ok((rest, block))
}

/// The block of `randomizer NAME { ... }`.
pub fn rule(input: Cursor) -> Parsed<Block> {
    let body = surrounded(|inside| inside.dialect = Dialect::Rule, block);
    let (rest, rule) = held_whole(body).parse(input)?;
    let mut has_begun = false;
    let mut late = None;
    rule.each_statement(|statement| match statement.kind {
        Kind::Remember(..) if has_begun => late = late.or(Some(statement.span)),
        Kind::Remember(..) | Kind::Comment => {}
        _ => has_begun = true,
    });
    match late {
        None => Ok((rest, rule)),
        Some(span) => rest.fail(
            error!("`remember` comes before the rule's other statements")
                .help(
                    "it gives the value at the start of a game; change the value later with `let`",
                )
                .at(span),
        ),
    }
}

pub fn statement_kind(input: Cursor) -> Parsed<Kind> {
    let particular = match input.surroundings.dialect {
        Dialect::Rule if input.surroundings.is_in_function => function_statement,
        Dialect::Rule => rule_statement,
        _ => script_statement,
    };

    alt((
        comment.map(|()| Kind::Comment),
        binding,
        choice,
        each,
        headed(keyword("repeat"), head_value).map(|it| Kind::Repeat(it.into())),
        headed(keyword("while"), condition).map(|it| Kind::While(it.into())),
        stray_else,
        particular,
    ))
    .parse(input)
}

fn script_statement(input: Cursor) -> Parsed<Kind> {
    let assertion = preceded(keyword("assert"), condition).map(Kind::Assert);
    alt((assertion, command)).parse(input)
}

fn rule_statement(input: Cursor) -> Parsed<Kind> {
    let give = preceded(keyword("give"), final_expression).map(Kind::Give);
    let unknown = complaint(&RULE_KEYWORDS, mistakes::no_such_statement);
    alt((give, remember, cut(unknown))).parse(input)
}

fn function_statement(input: Cursor) -> Parsed<Kind> {
    let result = preceded(keyword("return"), final_expression).map(Kind::Return);
    let unknown = complaint(&FUNCTION_KEYWORDS, mistakes::no_such_statement);
    alt((result, cut(unknown))).parse(input)
}

/// `NAME(PARAMETERS) = VALUE`, or `NAME(PARAMETERS) { ... }`.
pub fn function(input: Cursor) -> Parsed<FunctionDefinition> {
    const EXAMPLE: &str = "for example: function half(n) = $n / 2";
    let mark = |text| {
        required(symbol(text), move || {
            error!("`{text}` must come here").help(EXAMPLE)
        })
    };
    let parameter = preceded(not(symbol(")")), identifier(EXAMPLE));
    let parameters = delimited(
        mark("("),
        separated_list0(symbol(","), parameter),
        mark(")"),
    );

    let value = preceded(mark("="), final_expression).map(|value| {
        let span = value.span;
        Block::of(Kind::Return(value), span)
    });
    let in_function = |inside: &mut Surroundings| {
        inside.dialect = Dialect::Rule;
        inside.is_in_function = true;
    };
    let body = surrounded(
        in_function,
        alt((preceded(peek(symbol("{")), block), value)),
    );
    (identifier(EXAMPLE), parameters, held_whole(body))
        .map(|(name, parameters, body)| FunctionDefinition {
            name,
            parameters,
            body,
        })
        .parse(input)
}

fn remember(input: Cursor) -> Parsed<Kind> {
    const EXAMPLE: &str = "for example: remember pulls = 0";
    let (rest, name) = preceded(keyword("remember"), identifier(EXAMPLE)).parse(input)?;
    let (rest, value) = preceded(assignment(&name, EXAMPLE), final_expression).parse(rest)?;
    Ok((rest, Kind::Remember(name, value)))
}

fn binding(input: Cursor) -> Parsed<Kind> {
    const EXAMPLE: &str = "for example: let queue = bag 50";
    let target = (identifier(EXAMPLE), zero_or_more(index));
    let (rest, (name, indices)) = preceded(keyword("let"), target).parse(input)?;
    let (rest, ()) = assignment(&name, EXAMPLE).parse(rest)?;
    let (rest, value) = value_source(rest, BlockOwner::Command)?;
    let binding = Kind::Let {
        name,
        indices: indices.into(),
        value,
    };
    Ok((rest, binding))
}

/// The `=` after a variable's name. Something must follow it.
fn assignment<'a>(name: &Identifier, example: &'static str) -> impl Reads<'a, ()> + use<'a> {
    let name = name.span;
    let missing = complaint(&["="], move |at, _| {
        let error = error!("`=` must follow the name").help(example);
        match at.rest.as_bytes() {
            [operator @ (b'+' | b'-' | b'*' | b'/'), b'=', ..] => {
                let spelt_out = format!(" = ${} {} ", &at.text()[name.range()], *operator as char);
                error.instead(at.span_to(at.advanced("+=".len())), spelt_out)
            }
            _ => error,
        }
    });
    let something = required(not(end_ahead), move || {
        error!("a value must follow `=`").help(example)
    });
    preceded(alt((symbol("="), cut(missing))), something)
}

/// A condition or a count.
fn head_value(input: Cursor) -> Parsed<ValueSource> {
    value_source(input, BlockOwner::Statement)
}

fn condition(input: Cursor) -> Parsed<ValueSource> {
    surrounded(|inside| inside.equals_compares = true, head_value).parse(input)
}

/// A block with its head. `opener` reads the keywords before that, and gives their span.
fn headed<'a, T>(
    opener: impl Reads<'a, Span>,
    head: impl Reads<'a, T>,
) -> impl Reads<'a, Headed<T>> {
    (opener, spanned(head), block).map(|(opener, (head, end), body)| Headed {
        head,
        span: opener.to(end),
        body,
    })
}

fn choice(input: Cursor) -> Parsed<Kind> {
    let (mut rest, first) = headed(keyword("if"), condition).parse(input)?;
    let else_if = (keyword("else"), keyword("if")).map(|(first, last)| first.to(last));
    let mut next = opt(headed(else_if, condition));
    let mut branches = vec![first];
    while let (after, Some(branch)) = next.parse(rest)? {
        (rest, ()) = after.poll()?;
        branches.push(branch);
    }
    let (rest, otherwise) = opt(preceded(keyword("else"), block)).parse(rest)?;
    let choice = Kind::If {
        branches: branches.into(),
        otherwise,
    };
    Ok((rest, choice))
}

fn stray_else(input: Cursor) -> Parsed<Kind> {
    let (rest, span) = keyword("else").parse(input)?;
    let error = error!("this `else` follows no `if`")
        .help("put it on the line of the closing brace: } else {");
    rest.fail(error.at(span))
}

fn each(input: Cursor) -> Parsed<Kind> {
    const EXAMPLE: &str = "for example: for i in 1..7 { ... }";
    let (rest, (opener, name)) = (keyword("for"), loop_head(EXAMPLE)).parse(input)?;
    let (rest, each) = headed(|input| Ok((input, opener)), loop_values).parse(rest)?;
    Ok((rest, Kind::For(name, Box::new(each))))
}

fn command(input: Cursor) -> Parsed<Kind> {
    let (rest, invocation) = invocation(input, BlockOwner::Command)?;
    // A block after a misspelt `while` or `sweep` is not what is wrong.
    let name = invocation.name.bare().unwrap_or_default();
    if symbol("{").parse(rest).is_ok()
        && let Err(error) = input.reading.vocabulary.require(name)
    {
        return rest.fail(error.at(invocation.name.span));
    }
    Ok((rest, Kind::Invoke(invocation)))
}
