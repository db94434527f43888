//! Common mistakes, and the lines that were probably meant.

use super::cursor::Cursor;
use super::lexical::{ends_word, is_in_name, is_space};
use super::statement::{FUNCTION_KEYWORDS, RULE_KEYWORDS};
use crate::base::error::{Error, error};
use crate::base::source::Span;
use crate::base::{quoting, text};
use crate::language::syntax::Dialect;

/// How other languages and everyday writing put an operator: theirs, ours, and what to say. Of two
/// that start alike, the longer is first.
const MISSPELT_OPERATORS: [(&str, &str, &str); 19] = [
    ("===", "==", "`==` compares"),
    ("=>", ">=", "`>=` is at least"),
    ("=<", "<=", "`<=` is at most"),
    ("<>", "!=", "`!=` is unequal"),
    ("=", "==", "`=` does not compare"),
    ("is not", "!=", "`!=` is unequal"),
    ("is", "==", "`==` compares"),
    ("at least", ">=", "`>=` is at least"),
    ("at most", "<=", "`<=` is at most"),
    ("exactly", "==", "`==` compares"),
    ("&&", " and ", "`and` joins two conditions"),
    ("&", " and ", "`and` joins two conditions"),
    ("||", " or ", "`or` joins two conditions"),
    ("|", " or ", "`or` joins two conditions"),
    ("%", " mod ", "`%` only ever means percent"),
    ("**", "^", "`^` raises to a power"),
    ("×", "*", "`*` multiplies"),
    ("x", "*", "`*` multiplies"),
    ("÷", "/", "`/` divides"),
];

/// The error for something that follows a whole expression, and is no operator. `keywords` could
/// have come there.
pub fn after_expression(at: Cursor, span: Span, keywords: &[&str]) -> Error {
    known_mistake(at, span, keywords).unwrap_or_else(|| {
        let stray = text::excerpt(&at.text()[span.range()]);
        error!("`{stray}` cannot follow a value")
            .help("put an operator between two values, and a text of several words in quotes")
    })
}

/// As [`after_expression`], if it is a mistake that can be put right.
pub fn known_mistake(at: Cursor, span: Span, keywords: &[&str]) -> Option<Error> {
    let text = at.text();
    let stray = &text[span.range()];
    let next = |bytes: usize| at.span_to(at.advanced(bytes));
    let mend = |message: &str, span: Span, replacement: &str| {
        Some(Error::new(message).instead(span, replacement).at(span))
    };

    for (theirs, ours, message) in MISSPELT_OPERATORS {
        if starts_with_token(at.rest, theirs) {
            return mend(message, next(theirs.len()), ours);
        }
    }
    if starts_with_token(at.rest, "not in") {
        let error = error!("`not` goes before the whole comparison");
        return Some(error.help("for example: not $piece in [S, Z]"));
    }

    let before = text[..span.start].trim_end_matches(is_space);
    let previous = &before[before.trim_end_matches(is_in_name).len()..];
    let from_previous = |end: usize| at.reading.source.span(before.len() - previous.len()..end);
    let is_variable = before[..before.len() - previous.len()].ends_with(['$', '.']);
    let is_number = !previous.is_empty() && previous.bytes().all(|c| c.is_ascii_digit());
    let is_name = !previous.is_empty() && !is_number && !is_variable;
    let is_command = is_name
        && at.surroundings.dialect != Dialect::Question
        && at.reading.vocabulary.form(previous).is_some();
    let may_be_item = is_name && at.surroundings.dialect != Dialect::Interpolation;

    match stray.chars().next()? {
        '!' if is_number && !is_variable => mend(
            "a factorial is a function",
            from_previous(span.start + 1),
            &format!("factorial({previous})"),
        ),
        ',' if is_number && stray[1..].starts_with(|c: char| c.is_ascii_digit()) => {
            mend("a decimal point is written as `.`", next(1), ".")
        }
        '(' if is_name => mend(
            "a function's name touches its `(`",
            from_previous(span.start),
            previous,
        ),
        '(' | '$' if is_number || before.ends_with(')') => {
            mend("a product needs its `*`", next(0), " * ")
        }
        closer @ (')' | ']') => Some(error!("this `{closer}` closes nothing").at(next(1))),
        _ if keywords.contains(&stray) => {
            let error = error!("an option cannot stand within an expression");
            Some(error.help("put it at the end of the line"))
        }
        _ if before[..before.len() - previous.len()].ends_with(" -")
            && at.reading.vocabulary.takes_value("odds", previous) =>
        {
            mend(
                "an option starts with two hyphens",
                from_previous(before.len()),
                &format!("-{previous}"),
            )
        }
        _ if is_command && at.surroundings.dialect == Dialect::Rule => {
            Some(no_commands(at, previous).at(from_previous(before.len())))
        }
        _ if is_command => {
            let error = error!("the command `{previous}` cannot stand within an expression");
            let help = format!("store its result first: let r = {previous} ...");
            Some(error.help(help).at(from_previous(before.len())))
        }
        _ if before.len() == span.start => unquoted_text(at, span),
        _ if !stray.chars().all(is_in_name) || stray == "of" => None,
        _ if let Some(keyword) = text::nearest(stray, keywords.iter().copied()) => {
            mend(&format!("`{stray}` cannot follow a value"), span, keyword)
        }
        _ if at.surroundings.dialect == Dialect::Question && previous.chars().count() <= 2 => {
            let items = at
                .line()
                .split([' ', ';', '}'])
                .take_while(|it| is_short_item(it, keywords));
            let items: Vec<&str> = [previous].into_iter().chain(items).collect();
            let end = before.len() - previous.len() + items.join(" ").len();
            (items.len() > 1 && !previous.is_empty()).then(|| {
                let error = error!("a pattern has commas, and no spaces");
                error.instead(from_previous(end), items.join(",")).at(span)
            })
        }
        _ if may_be_item && stray.starts_with(char::is_alphabetic) => mend(
            "a name of several words goes in quotes",
            from_previous(span.end),
            &format!("\"{previous} {stray}\""),
        ),
        _ => None,
    }
}

/// Whether a word is as short as the name of a piece or a card, and no keyword.
fn is_short_item(word: &str, keywords: &[&str]) -> bool {
    (1..=3).contains(&word.chars().count())
        && word.chars().all(is_in_name)
        && !keywords.contains(&word)
}

/// The error for a word such as `O'Neil` or `log.csv`, which is no expression. `span` lies in it.
fn unquoted_text(at: Cursor, span: Span) -> Option<Error> {
    let before = &at.text()[..span.start];
    let start = before.trim_end_matches(|c| !ends_word(c)).len();
    let word = at.reading.source.span(start..span.end);
    let written = &at.text()[word.range()];
    let is_text = !at.surroundings.spans_lines
        && !written.is_empty()
        && !written.contains(['"', '$', '=', '(', ')']);
    is_text.then(|| {
        error!(
            "`{}` is no expression; a text goes in quotes",
            text::excerpt(written)
        )
        .instead(word, quoting::quoted(written))
        .at(word)
    })
}

/// Whether a number is written as `007` is, which makes it more likely a name or a seed.
pub fn has_leading_zero(number: &str) -> bool {
    matches!(number.as_bytes(), [b'0', b'0'..=b'9', ..])
}

pub fn leading_zero(at: Cursor, span: Span) -> Error {
    let error = error!("a number has no zeros in front").at(span);
    match at.text()[..span.start].strip_suffix(',') {
        Some(before) if before.ends_with(|c: char| c.is_ascii_digit()) => {
            error.instead(at.reading.source.span(before.len()..span.start), "_")
        }
        _ => error.instead(span, quoting::quoted(&at.text()[span.range()])),
    }
}

/// The error for whatever follows a whole statement on its line.
pub fn after_statement(at: Cursor, span: Span) -> Error {
    let error = error!("the statement should have ended before this");
    match &at.text()[span.range()] {
        "{" => error.help("this command takes no block; quote a brace that is text"),
        "elif" | "elseif" | "elsif" => error.instead(span, "else if"),
        _ => error.help("start a new line, or add `;`"),
    }
}

/// The error for whatever stands where a statement of a rule or a function should.
pub fn no_such_statement(at: Cursor, span: Span) -> Error {
    let first = &at.text()[span.range()];
    if at.reading.vocabulary.form(first).is_some() || first == "assert" {
        return no_commands(at, first);
    }
    let (owner, keywords) = match at.surroundings.is_in_function {
        true => ("a function", &FUNCTION_KEYWORDS[..]),
        false => ("a rule", &RULE_KEYWORDS[..]),
    };
    let error = error!("{owner} has no statement `{}`", text::excerpt(first));
    let keyword = match first {
        "give" | "return" | "yield" => Some(keywords[0]),
        _ => text::nearest(first, keywords.iter().copied()),
    };
    match (assignment_without_let(at.text(), span), keyword) {
        _ if first == "remember" => {
            error.help("nothing lasts from one call to the next; a rule remembers")
        }
        (Some((head, mended)), _) => error.instead(head, mended),
        (None, Some(keyword)) => error.instead(span, keyword),
        (None, None) => error.help(format!("it has {}", text::listed(keywords, "and"))),
    }
}

fn no_commands(at: Cursor, command: &str) -> Error {
    let (owner, result) = match at.surroundings.is_in_function {
        true => ("a function", "ends with `return`"),
        false => ("a rule", "deals with `give`"),
    };
    error!("{owner} cannot use the command `{command}`").help(format!(
        "{owner} {result}, and has dice, `chance(p)`, `pick(list)` and `draw(R)`"
    ))
}

/// The error for whatever stands where a value should.
pub fn missing_value(at: Cursor, span: Span) -> Error {
    let text = at.text();
    let stray = &text[span.range()];
    let first = Span {
        end: span.start + stray.chars().next().map_or(0, char::len_utf8),
        ..span
    };

    if stray.starts_with('!') {
        return error!("`not` reverses a condition").instead(first, "not ");
    }

    // The first mark of a misspelt operator may have been read as an operator by itself.
    for (theirs, ours, message) in MISSPELT_OPERATORS {
        let Some(start) = (span.start + 1).checked_sub(theirs.len()) else {
            continue;
        };
        let whole = at.reading.source.span(start..span.start + 1);
        if start < span.start && text.get(whole.range()) == Some(theirs) {
            return Error::new(message).instead(whole, ours).at(whole);
        }
    }
    let is_text = stray.starts_with(|c| "@?#~.".contains(c));
    if is_text && let Some(error) = unquoted_text(at, span) {
        return error;
    }
    error!("a value must come here").help("such as 12, 25%, $name, Line or \"some text\"")
}

/// Whether a text starts with a token, and not with a longer name.
fn starts_with_token(text: &str, token: &str) -> bool {
    text.strip_prefix(token)
        .is_some_and(|rest| !(token.ends_with(is_in_name) && rest.starts_with(is_in_name)))
}

/// For a statement that starts as `x = 1` or `$x += 1` does, that start and what should replace it.
pub fn assignment_without_let(text: &str, span: Span) -> Option<(Span, String)> {
    let statement = &text[span.start..];
    let named = statement.strip_prefix('$').unwrap_or(statement);
    let (name, rest) = named.split_at(named.find(|c| !is_in_name(c))?);
    if !name.starts_with(char::is_alphabetic) {
        return None;
    }

    let rest = rest.trim_start_matches(is_space);
    let (length, sign) = match rest.as_bytes() {
        [b'=', b'=', ..] => return None,
        [b'=', ..] => (1, "=".to_owned()),
        [operator @ (b'+' | b'-' | b'*' | b'/'), b'=', ..] => {
            (2, format!("= ${name} {}", char::from(*operator)))
        }
        _ => return None,
    };
    let end = text.len() - rest.len() + length;
    Some((Span { end, ..span }, format!("let {name} {sign} ")))
}
