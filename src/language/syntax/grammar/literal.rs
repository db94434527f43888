//! The operands that have no expression within them.

use nom::branch::alt;
use nom::bytes::complete::{take_while_m_n, take_while1};
use nom::character::complete::{char, digit1, one_of, satisfy};
use nom::combinator::{all_consuming, not, opt, recognize, verify};
use nom::multi::{many0_count, many1_count};
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::cursor::{Cursor, Parsed, marked, plain, spanned};
use super::lexical::is_in_name;
use super::mistakes::{has_leading_zero, leading_zero};
use super::quotation::path;
use crate::arithmetic::Real;
use crate::base::number::parse;
use crate::base::quoting::opens_quote;
use crate::language::syntax::{Dialect, Role};
use crate::language::syntax::{ExpressionKind as Kind, Reference};

/// `[SZ]`, `T[^SZ]p2`, `*p4`; and outside brackets, such terms and names with commas between them.
/// A `*` after anything but a comma multiplies.
pub fn pattern(input: Cursor) -> Parsed<Kind> {
    if input.surroundings.dialect != Dialect::Question {
        return input.mismatch();
    }
    let term = || {
        let members = take_while1(|c| !"[]()$\n".contains(c) && opens_quote(c).is_none());
        let members = verify(members, |members: &str| !members.contains(".."));
        let all = terminated(char('!'), not(char('=')));
        let set = recognize((char('['), members, char(']'), opt(all)));
        let parts = many0_count(alt((set, take_while1(is_in_name))));
        verify(recognize((many0_count(char('*')), parts)), |term: &str| {
            !term.is_empty()
        })
    };
    let comma = verify(char(','), |_| !input.surroundings.spans_lines);
    let written = recognize((term(), many0_count((comma, term()))));

    let is_pattern = |text: &str| {
        let is_list = text.split_once(']').is_some_and(|(set, after)| {
            let is_plain_set = set.starts_with('[') && !set.starts_with("[^");
            is_plain_set && set.contains(',') && (after.is_empty() || after.starts_with('['))
        });
        let is_half_of_a_power =
            input.text()[..input.place()].ends_with('*') && text.starts_with('*');
        let is_number = all_consuming(grouped_digits).parse(text).is_ok();
        text.contains(['[', '*', ',']) && !(is_list || is_half_of_a_power || is_number)
    };
    plain(verify(written, is_pattern))
        .map(|text: &str| Kind::Pattern(text.into()))
        .parse(input)
}

/// `1,000,000`
fn grouped_digits(input: &str) -> IResult<&str, &str, ()> {
    let digits = |least| take_while_m_n(least, 3, |c: char| c.is_ascii_digit());
    recognize((digits(1), many1_count((char(','), digits(3))), not(digit1))).parse(input)
}

/// `12`, `1_000`, `.5`, `1e-3`, `0.6%`, and outside brackets `1,000`. With a letter after it, it is
/// the start of a name.
pub fn number(input: Cursor) -> Parsed<Kind> {
    let grouped = verify(grouped_digits, |_: &str| !input.surroundings.spans_lines);
    let whole = alt((
        grouped,
        recognize((digit1, many0_count((char('_'), digit1)))),
    ));
    let fraction = || (char('.'), digit1);
    let mantissa = alt((recognize((whole, opt(fraction()))), recognize(fraction())));
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    // `7%3` is someone's `mod`, and not a percentage with another number after it.
    let percent = terminated(
        char('%'),
        not(satisfy(|c| is_in_name(c) || "$(".contains(c))),
    );
    let numeral = alt((
        terminated(digit1, not(satisfy(|c| is_in_name(c) || ".,%".contains(c)))),
        recognize((
            mantissa,
            opt(exponent),
            not(satisfy(is_in_name)),
            opt(percent),
        )),
    ));
    let (rest, (written, span)) = spanned(marked(Role::Number, plain(numeral))).parse(input)?;
    if has_leading_zero(written) {
        return rest.fail(leading_zero(input, span));
    }
    if let Ok(whole) = written.parse() {
        return Ok((rest, Kind::Number(Real::whole(whole))));
    }
    let fraction = parse::number(written).and_then(|number| number.value());
    match fraction.and_then(Real::exact) {
        Ok(_) if written.ends_with('%') => Ok((rest, Kind::Percentage(written.into()))),
        Ok(value) => Ok((rest, Kind::Number(value))),
        Err(error) => rest.fail(error.at(span)),
    }
}

/// A bare name within `${ }`.
pub fn variable_without_dollar(input: Cursor) -> Parsed<Kind> {
    if input.surroundings.dialect != Dialect::Interpolation {
        return input.mismatch();
    }
    let variable = verify(path, |path: &Reference| {
        path.position().is_none() && truth(&path.name).is_none()
    });
    marked(Role::Name(Dialect::Interpolation), variable)
        .map(|reference| Kind::Reference(reference.into()))
        .parse(input)
}

pub fn truth(name: &str) -> Option<bool> {
    name.to_ascii_lowercase().parse().ok()
}
