//! Checking a call against its function's signature.

use super::context::Wanted;
use crate::arithmetic::{Function, Parameter, RandomFunction, Real};
use crate::base::error::{Error, Result, error};
use crate::base::text;
use crate::language::syntax::{Argument, Expression, ExpressionKind, FunctionCall};

/// The function of a call, once all that can be checked without running it has been. `others`
/// gives the names that could also have been meant.
pub fn function(
    call: &FunctionCall,
    others: impl FnOnce() -> Vec<&'static str>,
) -> Result<Function> {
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
    Ok(function)
}

/// What a function wants of the argument at `place`.
pub fn wanted(function: Function, call: &FunctionCall, place: usize) -> Wanted {
    match function.parameter(place) {
        Parameter::Numbers if call.arguments.len() == 1 => Wanted::Candidates,
        Parameter::Number | Parameter::Numbers => Wanted::Number,
        Parameter::List => Wanted::List,
        Parameter::Any => Wanted::Value,
    }
}

fn unknown(call: &FunctionCall, others: Vec<&'static str>) -> Error {
    let error = error!("there is no function `{}`", text::excerpt(&call.name)).at(call.name_span);
    if let Some(ours) = Function::equivalent(&call.name) {
        return error.help(format!("write {ours}"));
    }
    if &*call.name == "draw" {
        return error.help("`draw` works only inside a rule; elsewhere, use `deal` or `next`");
    }
    let known = Function::all().map(Function::name).chain(others);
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

/// Checks every call in an expression of a script, without running it.
pub fn check_calls(expression: &Expression) -> Result<()> {
    if let ExpressionKind::Call(call) = &expression.kind {
        function(call, Vec::new).map_err(|error| error.at(expression.span))?;
    }
    expression.children().into_iter().try_for_each(check_calls)
}
