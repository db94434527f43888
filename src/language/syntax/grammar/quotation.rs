//! Quotations and references.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{anychar, char, digit1, satisfy};
use nom::combinator::{not, opt, value};
use nom::multi::{fold_many1, many0};
use nom::sequence::{delimited, preceded};

use super::cursor::{Cursor, Parsed, Reads, marked, plain, spanned, zero_or_more};
use super::lexical::name;
use crate::arithmetic::dice::notation;
use crate::base::error::error;
use crate::base::quoting::{Quote, escape, opens_quote};
use crate::language::syntax::Role;
use crate::language::syntax::{Reference, WordPart};

/// Reads whatever starts with `$`. It is passed in, since that may hold a quotation in turn.
pub type Substitution = for<'a> fn(Cursor<'a>) -> Parsed<'a, WordPart>;

/// Text between quotes, in parts.
pub fn quotation<'a>(substitution: Substitution) -> impl Reads<'a, Vec<WordPart>> {
    marked(Role::Quotation, move |input: Cursor<'a>| {
        let (inside, (quote, closers)) = anychar.map_opt(opens_quote).parse(input)?;
        let is_end = |c: char| c == '\n' || closers.contains(c);

        let (rest, mut parts) = match quote {
            Quote::Single => plain(take_till(is_end))
                .map(|text| vec![WordPart::Quoted(text.into())])
                .parse(inside)?,
            Quote::Double => many0(alt((escaped_text(is_end), substitution))).parse(inside)?,
        };
        if !matches!(parts.first(), Some(WordPart::Quoted(_))) {
            parts.insert(0, WordPart::Quoted("".into()));
        }

        let (after, closer) = opt(satisfy(|c| closers.contains(c))).parse(rest)?;
        if closer.is_none() {
            let usual = closers.chars().next().unwrap_or('"');
            let error = error!("this quote is never closed")
                .help(format!("add {usual} before the end of the line"));
            return rest.fail(error.at(input.span_to(rest)));
        }
        Ok((after, parts))
    })
}

/// The text within double quotes, as far as a reference or their end.
fn escaped_text<'a>(is_end: impl Fn(char) -> bool) -> impl Reads<'a, WordPart> {
    let character = alt((
        plain(escape),
        value('$', lone_dollar),
        satisfy(move |c| c != '$' && !is_end(c)),
    ));
    let text = fold_many1(character, String::new, |mut text, c| {
        text.push(c);
        text
    });
    text.map(|text| WordPart::Quoted(text.into()))
}

/// A `$` that starts no reference.
pub fn lone_dollar(input: Cursor) -> Parsed<()> {
    value((), (char('$'), not(name), not(char('{')))).parse(input)
}

/// `$name.field`
pub fn plain_reference(input: Cursor) -> Parsed<Reference> {
    let written = spanned(preceded(char('$'), path)).map(|(path, span)| Reference {
        braced: false,
        span,
        ..path
    });
    marked(Role::Reference, written).parse(input)
}

/// `${name.field:-default}`
pub fn braced_reference(input: Cursor) -> Parsed<Reference> {
    let default = preceded(tag(":-"), plain(take_till(|c| c == '}' || c == '\n')));
    let written = spanned(delimited(tag("${"), (path, opt(default)), char('}')));

    let reference = written.map_opt(|((path, default), span)| {
        if notation::is_dice(&path.name) {
            return None;
        }
        // An argument has no fields, so `${1.5}` is a number.
        if path.position().is_some() && !path.fields.is_empty() && default.is_none() {
            return None;
        }
        Some(Reference {
            default: default.map(Box::from),
            span,
            ..path
        })
    });
    marked(Role::Reference, reference).parse(input)
}

/// A variable's name or an argument's number, and any fields.
pub fn path(input: Cursor) -> Parsed<Reference> {
    let variable = alt((plain(digit1), name));
    let fields = zero_or_more(preceded(char('.'), name.map(Box::from)));

    spanned((variable, fields))
        .map(|((name, fields), span)| Reference {
            name: name.into(),
            fields: fields.into(),
            default: None,
            braced: true,
            span,
        })
        .parse(input)
}
