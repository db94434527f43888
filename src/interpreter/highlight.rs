//! Colouring statements, by what the grammar takes each piece of them to be.

use std::ops::Range;

use itertools::Itertools;

use super::vocabulary::CommandTable;
use crate::arithmetic::Function;
use crate::base::names::TETROMINOES;
use crate::commands::{self, WordKind};
use crate::language::question::MEASURES;
use crate::language::resolve::Functions;
use crate::language::syntax::{self, Dialect, KEYWORDS, Role, Token, option_name};
use crate::output::report::{Line, Style};

/// The longest text that is coloured.
const LONGEST: usize = 1 << 18;

/// The text, unchanged, in styled pieces.
pub fn highlight(text: &str) -> Line {
    styled(text, &styles(text, None), 0..text.len())
}

/// The same, in a session whose functions are known, so that a call of no function is marked.
pub(super) fn highlight_among(text: &str, functions: &Functions) -> Line {
    styled(text, &styles(text, Some(functions)), 0..text.len())
}

/// The same, a line at a time.
pub fn highlighted_lines(text: &str) -> impl Iterator<Item = Line> {
    let styles = styles(text, None);
    let mut start = 0;

    text.split('\n').map(move |line| {
        let range = start..start + line.len();
        start = range.end + 1;
        styled(text, &styles, range)
    })
}

/// Part of a text, with a piece for each run of one style.
fn styled(text: &str, styles: &[Style], range: Range<usize>) -> Line {
    let Some(styles) = styles.get(range.clone()) else {
        return text[range].into();
    };

    let mut start = range.start;
    let pieces = styles.chunk_by(Style::eq).map(|run| {
        let end = start + run.len();
        run[0].of(&text[std::mem::replace(&mut start, end)..end])
    });
    Line(pieces.collect())
}

/// The style of each byte.
fn styles(text: &str, functions: Option<&Functions>) -> Vec<Style> {
    if text.len() > LONGEST {
        return Vec::new();
    }

    // Where tokens overlap, the first that has a style wins.
    let mut styles = vec![Style::Plain; text.len()];
    for token in syntax::tokens(text, &CommandTable).iter().rev() {
        let range = token.span.range();
        if is_tetromino_sequence(token, text) {
            for place in range {
                let letter = char::from(text.as_bytes()[place]);
                styles[place] = Style::Piece(letter.to_ascii_uppercase());
            }
        } else if let Some(style) = style(token, text, functions) {
            styles[range].fill(style);
        }
    }
    styles
}

fn style(token: &Token, text: &str, functions: Option<&Functions>) -> Option<Style> {
    let written = &text[token.span.range()];

    // A word that is still being typed is not marked as wrong while it could yet be right.
    let is_last = token.span.end == text.len();
    let may_become = |known: &str, typed: &str| is_last && known.starts_with(&typed.to_lowercase());

    match token.role {
        Role::Comment => Some(Style::Faint),
        Role::Keyword => Some(Style::Command),
        Role::Quotation => Some(Style::Quotation),
        Role::Dice => Some(Style::Option),
        Role::Reference | Role::Name(Dialect::Interpolation) => Some(Style::Variable),
        Role::Command | Role::CommandOrName if commands::find(written).is_some() => {
            Some(Style::Command)
        }
        Role::Command if written.starts_with(char::is_alphabetic) => {
            let mut known = commands::all().map(|command| command.name).chain(KEYWORDS);
            (!known.any(|known| may_become(known, written))).then_some(Style::No)
        }
        Role::Option { command } => {
            let command = commands::find(&text[command.range()])?;
            let name = option_name(written)?;
            let is_fine = command.option(name).is_some()
                || command.all_options().any(|it| may_become(it.name, name));
            Some(if is_fine { Style::Option } else { Style::No })
        }
        Role::Function(dialect) if is_function(written, dialect) => Some(Style::Command),
        Role::Function(Dialect::Script | Dialect::Interpolation | Dialect::Rule) => {
            let name = written.to_lowercase();
            let is_known = functions?.contains_key(&name) || defines(text, &name);
            (!is_known).then_some(Style::No)
        }
        _ => None,
    }
}

fn defines(text: &str, function: &str) -> bool {
    let words = text.split(|c: char| c.is_whitespace() || "(;{".contains(c));
    let mut pairs = words.filter(|word| !word.is_empty()).tuple_windows();
    pairs.any(|(first, name): (&str, &str)| {
        first.eq_ignore_ascii_case("function") && name.to_lowercase() == function
    })
}

fn is_function(name: &str, dialect: Dialect) -> bool {
    let is_special = match dialect {
        _ if ["draw", "decide"].contains(&&*name.to_lowercase()) => true,
        Dialect::Question => MEASURES.iter().any(|it| it.name.eq_ignore_ascii_case(name)),
        Dialect::Script | Dialect::Interpolation | Dialect::Rule | Dialect::Trial => false,
    };
    is_special || Function::named(name).is_some()
}

fn is_tetromino_sequence(token: &Token, text: &str) -> bool {
    let is_piece = |letter: char| TETROMINOES.contains(letter.to_ascii_uppercase());
    let takes_sequence = match token.role {
        Role::Argument { command } => commands::find(&text[command.range()])
            .is_some_and(|command| command.takes(WordKind::Sequence)),
        Role::OptionValue { command, option } => commands::find(&text[command.range()])
            .and_then(|command| command.option(option_name(&text[option.range()])?))
            .is_some_and(|option| matches!(option.value, Some((_, WordKind::Sequence)))),
        _ => false,
    };
    takes_sequence && text[token.span.range()].chars().all(is_piece)
}
