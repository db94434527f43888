//! What was probably meant by a name or a text that stands in the wrong place.

use super::context::{Context, Operand, Wanted};
use crate::arithmetic::{Datum, Operator};
use crate::base::error::{Error, Result, error};
use crate::base::number::parse;
use crate::base::quoting;
use crate::base::source::Source;
use crate::language::syntax::{Expression, ExpressionKind};
use crate::language::{Phrase, Value};

/// Fails for a bare name where no text will do, or where the variable of that name may be meant.
pub fn check_bare_name<'s>(
    context: &mut impl Context<'s>,
    wanted: Wanted,
    expression: &Expression,
) -> Result<()> {
    let ExpressionKind::Name(name) = &expression.kind else {
        return Ok(());
    };
    let is_variable = context.is_variable(name);
    let needed = match wanted {
        Wanted::Number | Wanted::NumberOrList => "a number",
        Wanted::Condition => "true or false",
        Wanted::List | Wanted::Candidates => "a list",
        Wanted::Comparable | Wanted::Value | Wanted::Argument if is_variable => {
            let error = error!("`{name}` could be the variable or the text").at(expression.span);
            return Err(error
                .instead(expression.span, format!("${name}"))
                .instead(expression.span, format!("\"{name}\""))
                .literally());
        }
        Wanted::Comparable | Wanted::Value | Wanted::Argument | Wanted::Entry => return Ok(()),
    };
    let error = error!("`{name}` is a name, and this needs {needed}").at(expression.span);
    Err(if is_variable {
        error.instead(expression.span, format!("${name}"))
    } else {
        error.help(advice_on_name(name).unwrap_or("a variable starts with `$`".to_owned()))
    })
}

/// Offers quotes for a word such as `7-bag`, in which the operand `failed` is only a name.
pub fn offer_quotes<'s>(
    context: &mut impl Context<'s>,
    error: Error,
    whole: &Expression,
    failed: &Expression,
) -> Error {
    let written = context.scope().source.written(whole.span);
    let is_one_word = !written.contains([' ', '$', '(', '"']);
    match &failed.kind {
        ExpressionKind::Name(name)
            if is_one_word
                && !context.is_variable(name)
                && advice_on_name(name).is_none()
                && context.may_be_text(written) =>
        {
            error.instead(whole.span, quoting::quoted(written))
        }
        _ => error,
    }
}

/// Offers `[b]` for the `b` of `[a] + b`.
pub fn offer_brackets<V>(
    error: Error,
    left: &Operand<V>,
    operator: Operator,
    failed: &Expression,
) -> Error {
    let follows_list = matches!(left.resolved.known(), Some(Value::Datum(Datum::List(_))));
    match &failed.kind {
        ExpressionKind::Name(name) if follows_list && operator == Operator::Add => {
            error.instead(failed.span, format!("[{name}]"))
        }
        _ => error,
    }
}

/// Lays an operation's error at the first of its operands that is a text, if any is.
pub fn blame_text<V>(error: Error, operands: &[Operand<V>], data: &[Datum<Phrase>]) -> Error {
    for (operand, datum) in operands.iter().zip(data) {
        if let Datum::Text(text) = datum {
            let error = error.at(operand.expression.span);
            return match parse::number(text) {
                Ok(_) => error.help("a number in quotes is a text"),
                Err(_) => error,
            };
        }
    }
    error
}

pub fn no_fields() -> Error {
    error!("a value that a rule works out has no fields")
        .help("put what you need in a list before the rule, and pick from that with `[ ]`")
}

/// What to write for a name that calculators and other tools give a meaning.
pub fn advice_on_name(name: &str) -> Option<String> {
    match name.to_lowercase().as_str() {
        "e" => Some("write `exp(x)` for e^x".to_owned()),
        "pi" | "π" => Some("write `3.141592653589793`".to_owned()),
        _ => None,
    }
}

/// Fails for a list such as `[c4, d4, e4]`, in which a roll stands among bare names.
pub fn check_entries<V>(entries: &[Operand<V>], source: &Source) -> Result<()> {
    let is_name = |it: &Operand<V>| {
        matches!(it.expression.kind, ExpressionKind::Name(_)) && it.resolved.known().is_some()
    };
    let rolls = entries
        .iter()
        .filter(|it| matches!(it.expression.kind, ExpressionKind::Dice(..)));
    let mut rolls = rolls.map(|it| {
        (
            it.expression.span,
            quoting::quoted(source.written(it.expression.span)),
        )
    });
    let Some((span, quoted)) = rolls.next().filter(|_| entries.iter().any(is_name)) else {
        return Ok(());
    };

    let error = error!("this is a roll of dice, in a list of names").at(span);
    Err(
        rolls.fold(error.instead(span, quoted), |error, (span, quoted)| {
            error.and_instead(span, quoted)
        }),
    )
}
