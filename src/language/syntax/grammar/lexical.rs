//! Spaces, names, keywords and marks.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_till1, take_while, take_while1};
use nom::character::complete::{char, one_of, satisfy};
use nom::combinator::{cut, eof, not, peek, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};

use super::cursor::{Cursor, Fault, Parsed, Reads, marked, plain, spanned};
use crate::arithmetic::dice::notation;
use crate::base::error::{Error, error};
use crate::base::source::Span;
use crate::language::syntax::Identifier;
use crate::language::syntax::Role;

/// Whether a character is a space within a line. Pasted text may have ones of no width.
#[inline]
pub fn is_space(c: char) -> bool {
    (c.is_whitespace() && c != '\n') || matches!(c, '\u{feff}' | '\u{200b}')
}

#[inline]
pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn ends_word(c: char) -> bool {
    c.is_whitespace() || matches!(c, ';' | '{' | '}')
}

/// Sees that a word ends here.
pub fn word_end(input: Cursor) -> Parsed<()> {
    match input.rest.chars().next() {
        Some(next) if !ends_word(next) => input.mismatch(),
        _ => Ok((input, ())),
    }
}

/// Any spaces; and in brackets, any line ends and comments.
#[inline]
pub fn gap(input: Cursor) -> Parsed<()> {
    if input.surroundings.spans_lines {
        return gap_in_brackets(input);
    }
    let rest = input.rest.trim_start_matches(is_space);
    Ok((Cursor { rest, ..input }, ()))
}

fn gap_in_brackets(input: Cursor) -> Parsed<()> {
    let blank = plain(take_while1(|c| is_space(c) || c == '\n')).map(drop);
    many0_count(alt((blank, comment))).map(drop).parse(input)
}

pub fn comment(input: Cursor) -> Parsed<()> {
    let text = (comment_sign, take_till(|c| c == '\n'));
    marked(Role::Comment, text).map(drop).parse(input)
}

/// A `#` at the start of a word.
fn comment_sign(input: Cursor) -> Parsed<()> {
    let starts_word = |_: &char| {
        let before = input.text()[..input.place()].chars().next_back();
        before.is_none_or(|c| ends_word(c) || is_space(c))
    };
    value((), verify(char('#'), starts_word)).parse(input)
}

/// Letters, digits and `_`.
pub fn name<'a>(input: Cursor<'a>) -> Parsed<'a, &'a str> {
    plain(take_while1(is_in_name)).parse(input)
}

/// A keyword, in any case, after any gap.
///
/// It and `symbol` are tried far more often than they match, so they look at the text directly.
pub fn keyword<'a>(word: &'static str) -> impl Reads<'a, Span> {
    move |input| {
        let (start, ()) = gap(input)?;
        let is_next = |(first, after): (&str, &str)| {
            first.eq_ignore_ascii_case(word) && !after.starts_with(is_in_name)
        };
        if !start.rest.split_at_checked(word.len()).is_some_and(is_next) {
            return input.mismatch();
        }

        let rest = start.advanced(word.len());
        let span = start.span_to(rest);
        start.mark(Role::Keyword, span);
        Ok((rest, span))
    }
}

/// Some punctuation, after any gap.
pub fn symbol<'a>(text: &'static str) -> impl Reads<'a, Span> {
    move |input| {
        let (start, ()) = gap(input)?;
        if !start.rest.starts_with(text) {
            return input.mismatch();
        }
        let rest = start.advanced(text.len());
        Ok((rest, start.span_to(rest)))
    }
}

/// An `=` that is no part of a comparison.
pub fn equals_sign(input: Cursor) -> Parsed<Span> {
    terminated(symbol("="), not(one_of("=<>"))).parse(input)
}

/// Sees that an option comes next.
pub fn option_ahead(input: Cursor) -> Parsed<()> {
    value(
        (),
        peek((
            alt((tag("--"), tag("—"), tag("–"))),
            satisfy(char::is_alphabetic),
        )),
    )
    .parse(input)
}

/// Sees that the statement ends here, or that its block begins.
pub fn end_ahead(input: Cursor) -> Parsed<()> {
    let (next, ()) = gap(input)?;
    match next.rest.chars().next() {
        None | Some(';' | '\n' | '{' | '}') => Ok((input, ())),
        Some('#') if comment_sign(next).is_ok() => Ok((input, ())),
        Some(_) => next.mismatch(),
    }
}

/// The name of a new variable. `example` shows the statement that gives it.
pub fn identifier<'a>(example: &'static str) -> impl Reads<'a, Identifier> {
    let valid = verify(name, |name: &str| {
        !name.starts_with(|c: char| c.is_ascii_digit())
    });
    let found = spanned(marked(Role::Identifier, valid)).map(|(text, span)| Identifier {
        text: text.into(),
        span,
    });

    let missing = complaint(&[], move |at, stray| {
        let error =
            error!("a name must come here: letters, digits and _, with no digit first and no $");
        match at.rest.strip_prefix('$') {
            Some(name) if name.starts_with(char::is_alphabetic) => {
                let dollar = Span {
                    end: stray.start + 1,
                    ..stray
                };
                error.instead(dollar, "")
            }
            _ => error.help(example),
        }
    });
    let mut parser = alt((preceded(gap, found), cut(missing)));
    move |input| {
        let (rest, name) = parser.parse(input)?;
        if notation::is_dice(&name.text) {
            let error = error!("`{}` is dice notation, so it cannot be a name", name.text);
            return rest.fail(
                error
                    .help("choose another, such as `die1` or `first`")
                    .at(name.span),
            );
        }
        Ok((rest, name))
    }
}

/// What a parser makes, or else this error, at whatever comes next.
pub fn required<'a, T>(parser: impl Reads<'a, T>, error: impl Fn() -> Error) -> impl Reads<'a, T> {
    alt((parser, cut(complaint(&[], move |_, _| error()))))
}

/// Never matches, and blames whatever comes next on the line. `error` is given the text from there
/// and its span. `keywords` are those that would have been right.
pub fn complaint<'a, T>(
    keywords: &'static [&'static str],
    error: impl Fn(Cursor<'a>, Span) -> Error,
) -> impl Reads<'a, T> {
    move |input| {
        let (start, ()) = gap(input)?;
        let next = alt((recognize(one_of("{};")), take_till1(ends_word), tag("")));
        let (rest, (_, span)) = spanned(plain(next)).parse(start)?;
        start.mark(Role::Stray(keywords), span);

        // A brace or a `;` is left for a lenient reading to go on from.
        let reached = if start.rest.starts_with(ends_word) {
            start
        } else {
            rest
        };
        Err(nom::Err::Error(Fault {
            reached: reached.place(),
            error: Some(error(start, span).at(span)),
        }))
    }
}

/// The end of a text that should hold one thing only.
pub fn text_end(input: Cursor) -> Parsed<()> {
    let end = value((), (plain(take_while(char::is_whitespace)), eof));
    required(end, || error!("this is more than was expected")).parse(input)
}
