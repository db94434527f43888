//! Checking a call against its function's signature.

use super::context::Wanted;
use super::scope::Functions;
use crate::arithmetic::{Function, Parameter, RandomFunction, Real};
use crate::base::error::{Error, Result, error};
use crate::base::source::Span;
use crate::base::text;
use crate::language::syntax::{Argument, Expression, ExpressionKind, FunctionCall};
use crate::randomizer::program::UserFunction;

/// The function of a call, once all that can be checked without running it has been. `others`
/// gives the names that could also have been meant.
pub fn function(call: &FunctionCall, others: impl FnOnce() -> Vec<String>) -> Result<Function> {
    let function = Function::named(&call.name).ok_or_else(|| unknown(call, others()))?;
    if let Some(draws) = &call.draws {
        return Err(error!("only a measure of the draws takes `draws`").at(draws.span));
    }
    if call.is_weighted() {
        check_weighted(call, function)?;
        return Ok(function);
    }
    function.check_arity(call.arguments.len())?;
    if function == Function::Random(RandomFunction::Chance) {
        check_written_chance(&call.arguments[0].value)?;
    }
    if let (Function::Random(RandomFunction::Roll), [Argument { value, .. }]) =
        (function, &call.arguments[..])
        && matches!(value.kind, ExpressionKind::Dice(..))
    {
        let error = error!("dice notation is a roll already, so `roll` would roll a second time");
        let opening = Span {
            end: value.span.start,
            ..call.span
        };
        let closing = Span {
            start: value.span.end,
            ..call.span
        };
        return Err(error.instead(opening, "").and_instead(closing, ""));
    }
    Ok(function)
}

/// What a function wants of the argument at `place`.
pub fn wanted(function: Function, call: &FunctionCall, place: usize) -> Wanted {
    match function.parameter(place) {
        Parameter::Numbers if call.arguments.len() == 1 => Wanted::Candidates,
        Parameter::Number | Parameter::Numbers => Wanted::Number,
        Parameter::List => Wanted::List,
        Parameter::Condition => Wanted::Condition,
        Parameter::Branch => Wanted::Argument,
        Parameter::Any => Wanted::Value,
    }
}

fn unknown(call: &FunctionCall, others: Vec<String>) -> Error {
    let error = error!("there is no function `{}`", text::excerpt(&call.name)).at(call.name_span);
    if let Some(ours) = Function::equivalent(&call.name) {
        return error.help(format!("write {ours}"));
    }
    if &*call.name == "draw" {
        return error
            .help("`draw` works in a rule, a function or a question; elsewhere, use `deal`");
    }
    if &*call.name == "decide" {
        return error
            .help("`decide` works in a rule or a function, under `maximize` or `minimize`");
    }
    let known = Function::all()
        .map(|it| it.name())
        .chain(others.iter().map(String::as_str));
    match text::nearest(&call.name, known) {
        Some(meant) => error.instead(call.name_span, meant),
        None => error.help("`help expressions` lists the functions"),
    }
}

fn check_weighted(call: &FunctionCall, function: Function) -> Result<()> {
    let is_pick = function == Function::Random(RandomFunction::Pick);
    for Argument { label, value } in &call.arguments {
        match label {
            Some(label) if !is_pick => {
                let help = format!("write `{}`; `==` compares", function.usage());
                return Err(error!("only `pick` takes `name=weight`")
                    .help(help)
                    .at(label.span));
            }
            None if is_pick => {
                let help = "give each one a weight, as in `pick(gold=9, gem=1)`";
                return Err(error!("this choice has no weight")
                    .help(help)
                    .at(value.span));
            }
            _ => {}
        }
    }
    Ok(())
}

/// A plain number above 1 cannot have been meant as a chance.
fn check_written_chance(chance: &Expression) -> Result<()> {
    let ExpressionKind::Number(number) = &chance.kind else {
        return Ok(());
    };
    let written = number.brief();
    let meant = match number {
        _ if number.compare(&Real::ONE).is_le() => return Ok(()),
        _ if number.compare(&Real::whole(100)).is_le() => format!("{written}%"),
        _ => format!("1/{written}"),
    };
    let error = error!("a chance is from 0 to 1, and this is {written}");
    Err(error.instead(chance.span, meant).at(chance.span))
}

/// The error for a call of `chance` that is `written` with a lone variable, whose value is above 1.
/// Only a chance that is worked out may pass 1, as that of a pity timer does.
pub fn overfull_chance(value: &Real, written: &str, call: Span) -> Option<Error> {
    let (_, argument) = written.strip_suffix(')')?.split_once('(')?;
    let variable = argument.trim();
    let is_lone = variable
        .trim_start_matches('$')
        .chars()
        .all(|c| c.is_alphanumeric() || c == '_');
    if !is_lone || value.compare(&Real::ONE).is_le() {
        return None;
    }

    let meant = match value.compare(&Real::whole(100)).is_le() {
        true => format!("chance({variable} / 100)"),
        false => format!("chance(1 / {variable})"),
    };
    let error = error!("a chance is from 0 to 1, and this is {}", value.brief());
    let error = error.at(call).instead(call, meant);
    let error = error.instead(call, format!("chance(min({variable}, 1))"));
    Some(error.in_order_to("take it as certain").literally())
}

/// Checks a call of a built-in function, without running it. `others` could also have been meant.
pub fn check_call(call: &FunctionCall, others: impl Iterator<Item = String>) -> Result<()> {
    function(call, || others.collect()).map(drop)
}

/// Checks a call against a user's function.
pub fn check_arguments(call: &FunctionCall, function: &UserFunction) -> Result<()> {
    if let Some(label) = call.arguments.iter().find_map(|it| it.label.as_ref()) {
        let error = error!("arguments go by position, and take no names");
        return Err(error
            .help(format!("write `{}`", function.usage()))
            .at(label.span));
    }
    let (wanted, given) = (function.parameters.len(), call.arguments.len());
    if wanted != given || call.draws.is_some() {
        let error = error!(
            "`{}` takes {}, not {given}",
            call.name,
            text::counted(wanted, "value")
        );
        return Err(error.help(format!("write `{}`", function.usage())));
    }
    Ok(())
}

/// Whether an expression rolls, draws or decides anything, there or in a function that it calls.
pub fn is_random(expression: &Expression, functions: &Functions) -> bool {
    expression.any(&|part| match &part.kind {
        ExpressionKind::Dice(..) => true,
        ExpressionKind::Call(call) => match functions.get(&*call.name) {
            Some(function) => function.program.is_random(),
            None => {
                matches!(&*call.name, "draw" | "decide")
                    || matches!(Function::named(&call.name), Some(Function::Random(_)))
            }
        },
        _ => false,
    })
}
