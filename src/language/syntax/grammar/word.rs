//! Words: bare text, quotations and references with no space between them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_till1;
use nom::character::complete::{anychar, char, one_of};
use nom::combinator::{not, opt};
use nom::multi::many1_count;
use nom::sequence::{preceded, terminated};

use super::cursor::{Cursor, Parsed, Reads, marked, plain, spanned, trial};
use super::expression::substitution;
use super::lexical::{ends_word, gap, word_end};
use super::quotation::{lone_dollar, quotation};
use crate::base::error::error;
use crate::base::quoting::opens_quote;
use crate::base::text;
use crate::language::syntax::Role;
use crate::language::syntax::{Word, WordPart};

/// The words that are read between two looks at the watch.
const BATCH: usize = 1 << 12;

/// A word, after any gap, which leaves a token with this role.
pub fn word<'a>(role: Role) -> impl Reads<'a, Word> {
    move |input| {
        preceded((gap, not(char('#'))), spanned(marked(role, parts)))
            .map(|(parts, span)| Word { parts, span })
            .parse(input)
    }
}

/// A word that is only being looked at.
pub fn trial_word(input: Cursor) -> Parsed<Word> {
    trial(word(Role::Word)).parse(input)
}

/// A whole word with nothing in it that may have a meaning. Most words are like that.
fn ordinary_word<'a>(input: Cursor<'a>) -> Parsed<'a, &'a str> {
    let is_special =
        |c| ends_word(c) || matches!(c, '$' | '@' | '=' | '#') || opens_quote(c).is_some();
    terminated(plain(take_till1(is_special)), word_end).parse(input)
}

fn parts(input: Cursor) -> Parsed<Box<[WordPart]>> {
    if let Ok((rest, text)) = ordinary_word(input) {
        return Ok((rest, [WordPart::Bare(text.into())].into()));
    }

    let (mut rest, opening) = opt(quotation(substitution)).parse(input)?;
    let mut parts = opening.unwrap_or_default();

    let mut next = opt(preceded(not(word_end), alt((bare, substitution))));
    while let (after, Some(part)) = next.parse(rest)? {
        // Past the start of a word, a quote opens only after `@` or `=`.
        let may_quote = matches!(&part, WordPart::Bare(text) if text.ends_with(['@', '=']));
        parts.push(part);
        rest = after;

        if may_quote && let (after, Some(quoted)) = opt(quotation(substitution)).parse(rest)? {
            parts.extend(quoted);
            rest = after;
        }
    }

    if parts.is_empty() {
        return input.mismatch();
    }
    Ok((rest, parts.into()))
}

/// Bare text, as far as a reference, a quotation or the word's end.
fn bare(input: Cursor) -> Parsed<WordPart> {
    let ordinary = plain(take_till1(|c| ends_word(c) || matches!(c, '$' | '@' | '='))).map(drop);
    let mark = || one_of("@=").map(drop);
    let quote = anychar.map_opt(opens_quote);
    let not_before_quote = (mark(), not(quote)).map(drop);

    let run = many1_count(alt((ordinary, lone_dollar, not_before_quote)));
    let (rest, (_, span)) = spanned(alt(((run, opt(mark())).map(drop), mark()))).parse(input)?;
    Ok((rest, WordPart::Bare(input.text()[span.range()].into())))
}

/// As many words as there are, of which there may be `most`. That is asked only of a long line,
/// which is counted before it is kept, since its words take many times the room of its text.
pub fn all_words<'a, T>(
    most: impl Fn(Cursor) -> usize,
    mut each: impl Reads<'a, T>,
) -> impl Reads<'a, Vec<T>> {
    move |input: Cursor<'a>| {
        let mut all = Vec::new();
        let mut rest = input;

        while let (after, Some(next)) = opt(|input| each.parse(input)).parse(rest)? {
            all.push(next);
            rest = after;

            if all.len() % BATCH == 0 {
                rest.poll()?;
            }
            if all.len() == BATCH {
                at_most(most(input), input)?;
            }
        }
        Ok((rest, all))
    }
}

/// Fails if more than `most` words are left in the statement.
fn at_most(most: usize, input: Cursor) -> Parsed<()> {
    // A word and the space after it take two bytes at least.
    if input.rest.len() / 2 < most {
        return Ok((input, ()));
    }

    let any_word = alt((preceded(gap, ordinary_word).map(drop), trial_word.map(drop)));
    let mut next = opt(spanned(any_word));

    let mut rest = input;
    for count in 0.. {
        let (after, Some(((), span))) = next.parse(rest)? else {
            break;
        };
        if count == most {
            let limit = text::grouped(most);
            return after.fail(error!("this line is past the limit of {limit} words").at(span));
        }
        if count % BATCH == 0 {
            after.poll()?;
        }
        rest = after;
    }
    Ok((input, ()))
}
