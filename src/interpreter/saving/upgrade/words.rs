//! Splitting text into words as the first release did, whatever today's grammar makes of it.

use std::{iter, mem};

use crate::base::quoting::{self, Quote, opens_quote};

/// The first words of statements in which brackets could run over several lines.
const TAKE_EXPRESSIONS: &str =
    "let assert if else while repeat give remember for sweep solve calc odds wait distribution";

/// The words up to a `;`, a brace or the end of a line.
#[derive(Default)]
pub struct Clause<'a> {
    pub words: Vec<Word<'a>>,
    /// Any spaces and comment after the words, and the mark that ends them.
    pub end: &'a str,
}

pub struct Word<'a> {
    /// The spaces and comments before it.
    pub gap: &'a str,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// Letters, digits and `_`.
    Name(&'a str),
    /// A text with its quotes.
    Quoted(&'a str),
    /// `$name.field` or `${...}`.
    Substitution(&'a str),
    /// Any other one character.
    Mark(&'a str),
}

impl<'a> Token<'a> {
    pub fn text(self) -> &'a str {
        let (Token::Name(text)
        | Token::Quoted(text)
        | Token::Substitution(text)
        | Token::Mark(text)) = self;
        text
    }
}

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut may_quote = true;
    iter::from_fn(move || {
        let token = first_token(text, may_quote)?;
        // The apostrophe of `O'Neil` opens no quotation.
        may_quote = matches!(token, Token::Mark(_));
        text = &text[token.text().len()..];
        Some(token)
    })
}

fn first_token(text: &str, may_quote: bool) -> Option<Token<'_>> {
    let first = text.chars().next()?;
    Some(if is_in_name(first) {
        Token::Name(&text[..name_length(text)])
    } else if let Some(length) = substitution_length(text) {
        Token::Substitution(&text[..length])
    } else if may_quote && let Some(length) = quotation_length(text) {
        Token::Quoted(&text[..length])
    } else {
        Token::Mark(&text[..first.len_utf8()])
    })
}

fn name_length(text: &str) -> usize {
    text.find(|c| !is_in_name(c)).unwrap_or(text.len())
}

/// The length of the name and fields with which a text starts, as in `r.items.7`.
pub fn path_length(text: &str) -> usize {
    let mut length = name_length(text);
    while let Some(rest) = text[length..].strip_prefix('.')
        && length > 0
        && rest.starts_with(is_in_name)
    {
        length += 1 + name_length(rest);
    }
    length
}

fn substitution_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('$')?;
    let Some(inside) = rest.strip_prefix('{') else {
        return rest.starts_with(is_in_name).then(|| 1 + path_length(rest));
    };

    let mut length = "${}".len();
    let mut depth = 0;
    for token in tokens(inside) {
        match token {
            Token::Mark("}") if depth == 0 => return Some(length),
            Token::Mark("}") => depth -= 1,
            Token::Mark("{") => depth += 1,
            _ => {}
        }
        length += token.text().len();
    }
    None
}

fn quotation_length(text: &str) -> Option<usize> {
    let opener = text.chars().next()?;
    let (quote, closers) = opens_quote(opener)?;
    let mut length = opener.len_utf8();
    loop {
        let rest = &text[length..];
        let next = rest.chars().next().filter(|&c| c != '\n')?;
        if closers.contains(next) {
            return Some(length + next.len_utf8());
        }
        length += match quote {
            Quote::Double => piece_of_quotation(rest).len(),
            Quote::Single => next.len_utf8(),
        };
    }
}

/// The escape, substitution or character with which a text within double quotes starts.
pub fn piece_of_quotation(text: &str) -> &str {
    let length = match quoting::escape::<()>(text) {
        Ok((rest, _)) => text.len() - rest.len(),
        Err(_) => substitution_length(text).unwrap_or(text.ceil_char_boundary(1)),
    };
    &text[..length]
}

/// The clauses of the first top-level statement, and the text after it.
pub fn first_statement(mut text: &str) -> (Vec<Clause<'_>>, &str) {
    let mut clauses = Vec::new();
    let mut depth = 0;
    loop {
        let clause = first_clause(&mut text);
        depth += isize::from(clause.end.ends_with('{')) - isize::from(clause.end.ends_with('}'));
        let is_last = text.is_empty() || (depth <= 0 && clause.end.ends_with('\n'));
        clauses.push(clause);
        if is_last {
            return (clauses, text);
        }
    }
}

fn first_clause<'a>(text: &mut &'a str) -> Clause<'a> {
    let ends_word = |token: &Token| matches!(token, Token::Mark(mark) if mark.starts_with(|c: char| c.is_whitespace() || ";{}".contains(c)));
    let mut clause = Clause::default();
    let mut open_brackets = 0;
    loop {
        let takes_expression = clause.words.first().is_some_and(|first| {
            let mut keywords = TAKE_EXPRESSIONS.split(' ');
            keywords.any(|keyword| first.text.eq_ignore_ascii_case(keyword))
        });
        let spans_lines = open_brackets > 0 && takes_expression && closes(text, open_brackets);
        let gap = gap_length(text, spans_lines);

        let word = tokens(&text[gap..]).take_while(|token| !ends_word(token));
        let word = word.inspect(|&token| open_brackets += bracket_change(token));
        let word: String = word.map(Token::text).collect();
        if word.is_empty() {
            (clause.end, *text) = text.split_at(text.len().min(gap + 1));
            return clause;
        }

        let gap = &mem::replace(text, &text[gap + word.len()..])[..gap];
        clause.words.push(Word { gap, text: word });
    }
}

/// The length of the spaces and comments with which a text starts.
fn gap_length(text: &str, spans_lines: bool) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() && (spans_lines || c != '\n'));
        if !rest.starts_with('#') {
            return text.len() - rest.len();
        }
        rest = rest.trim_start_matches(|c| c != '\n');
    }
}

fn bracket_change(token: Token) -> isize {
    match token {
        Token::Mark("(" | "[") => 1,
        Token::Mark(")" | "]") => -1,
        _ => 0,
    }
}

/// Whether so many brackets are closed before any block begins or ends. If not, they are text.
fn closes(text: &str, mut open_brackets: isize) -> bool {
    let mut within = tokens(text).take_while(|token| !matches!(token, Token::Mark("{" | "}")));
    within.any(|token| {
        open_brackets += bracket_change(token);
        open_brackets == 0
    })
}

/// A word as one text in double quotes, with its substitutions still in force.
pub fn quoted(word: &str) -> String {
    let escaped = |text: &str| inside_quotes(&quoting::quoted(text)).to_owned();
    let mut quoted = String::new();
    let mut before = "";
    for token in tokens(word) {
        let opens = before.is_empty() || before.ends_with(['@', '=', ' ']);
        quoted += &match token {
            Token::Substitution(text) => text.to_owned(),
            Token::Quoted(text) if opens && is_in_double_quotes(text) => {
                inside_quotes(text).to_owned()
            }
            Token::Quoted(text) if opens => escaped(inside_quotes(text)),
            _ => escaped(token.text()),
        };
        before = token.text();
    }
    format!("\"{quoted}\"")
}

pub fn is_in_double_quotes(quotation: &str) -> bool {
    let quote = quotation.chars().next().and_then(opens_quote);
    matches!(quote, Some((Quote::Double, _)))
}

pub fn inside_quotes(quotation: &str) -> &str {
    let mut inside = quotation.chars();
    inside.next();
    inside.next_back();
    inside.as_str()
}
