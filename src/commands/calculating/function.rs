//! `function`.

use std::sync::Arc;

use crate::base::error::{Result, error};
use crate::commands::framework::{Call, Command, Handler, Param, WordKind};
use crate::language::question::MEASURES;
use crate::language::rule::compile_function;
use crate::language::syntax::{FunctionDefinition, Node};
use crate::language::{Column, Form, Table};
use crate::output::report::{Part, Report};
use crate::randomizer::program::UserFunction;

pub static FUNCTION: Command = Command {
    name: "function",
    summary: "List your functions, or define one",
    params: &[Param::optional(
        "NAME(PARAMETERS) = VALUE",
        WordKind::Function,
    )],
    options: &[],
    details: &[
        "In place of `= VALUE` there may be a block, which has the statements of a rule, and ends \
         with `return VALUE`.",
        "A function can be called in a script, a rule, a question or another function. It takes \
         the session's variables, functions and randomizers as they are at its definition.",
    ],
    examples: &[
        "function half(n) = $n / 2; calc half(7)",
        "function attack(bonus) { if d20 + $bonus >= 15 { return 2d6 }; return 0 }; distribution attack(5)",
        "function",
    ],
    handler: Handler::Reports(function),
};

fn function(call: &mut Call) -> Result<Report> {
    let Some(definition) = call.function() else {
        if call.session.functions.is_empty() {
            return Ok(
                listing([]).line("there are no functions; `help function` shows how to write one")
            );
        }
        return Ok(listing(call.session.functions.values()));
    };

    let name = definition.name.text.to_lowercase();
    check_name(&name, definition)?;
    let function =
        Arc::new(call.compile(call.source, |outside| compile_function(definition, outside))?);
    let report = listing([&function]).confirming(true);
    call.session.functions.insert_mut(name, function);
    Ok(report)
}

fn check_name(name: &str, definition: &FunctionDefinition) -> Result<()> {
    let is_measure = MEASURES.iter().any(|measure| measure.name == name);
    if is_measure || ["draw", "decide", "and", "or", "not"].contains(&name) {
        let owner = if is_measure {
            "a measure of the draws"
        } else {
            "part of the language"
        };
        return Err(error!("`{name}` is {owner}, so it cannot name a function")
            .help("choose another name")
            .at(definition.name.span));
    }

    let mut calls = definition.body.nodes().flat_map(Node::calls);
    match calls.find(|call| *call.name == *name) {
        Some(call) => Err(error!("a function cannot call itself")
            .help("repeat with `while`")
            .at(call.name_span)),
        None => Ok(()),
    }
}

fn listing<'a>(functions: impl IntoIterator<Item = &'a Arc<UserFunction>>) -> Report {
    let columns = [
        Column::new("name", Form::Hidden),
        Column::new("usage", Form::Label).headed(""),
        Column::new("random", Form::Hidden),
    ];
    let row = |function: &Arc<UserFunction>| {
        let program = &function.program;
        vec![
            (*program.name).into(),
            function.usage().into(),
            program.is_random().into(),
        ]
    };
    let table = Table::new(columns, functions.into_iter().map(row));
    let report = Report::default().rows_field("functions", table.clone());
    match table.height {
        0 => report,
        _ => report.part(Part::table(table)),
    }
}
