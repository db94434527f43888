//! Mistakes that leave a program able to run, but not as it was meant.

use super::names::RuleSurroundings;
use crate::base::error::{Error, Result, error};
use crate::base::source::Span;
use crate::base::text;
use crate::base::work::Work;
use crate::language::resolve::overfull_chance;
use crate::language::syntax::{Block, Identifier, Statement, StatementKind};
use crate::randomizer::program::{Futility, FutilityKind, Program};

/// The error for the first test or chance of a program that is settled by mistake, if any is.
pub fn futility(program: &Program, outside: &RuleSurroundings) -> Result<Option<Error>> {
    let error = |Futility { place, kind }: Futility| {
        let written = place.source.written(place.span);
        let error = match kind {
            FutilityKind::Name { name, possible } => {
                let error = error!("this value can never be `{}`", text::excerpt(&name));
                let group = outside.group(&name, &program.drawn);
                match (group.as_deref(), as_membership(written, &name)) {
                    (Some([only]), _) => error.respelling(&name, only),
                    (Some(_), Some(membership)) => error.instead(place.span, membership),
                    _ => {
                        let possible = || possible.iter().map(String::as_str);
                        let known = format!("it can be {}", text::listed(possible(), "or"));
                        error.suggest(&name, possible(), known)
                    }
                }
            }
            FutilityKind::Chance(least) => overfull_chance(&least, written, place.span)?,
        };
        Some(error.at(place.span).in_source(&place.source))
    };
    let futilities = program.futilities(&Work::new(outside.host))?;
    Ok(futilities.into_iter().find_map(error))
}

/// `$card in aces` for `$card == aces`.
fn as_membership(comparison: &str, group: &str) -> Option<String> {
    let before = comparison.strip_suffix(group)?.trim_end();
    match before.strip_suffix("==") {
        Some(value) => Some(format!("{} in {group}", value.trim_end())),
        None => Some(format!(
            "not {} in {group}",
            before.strip_suffix("!=")?.trim_end()
        )),
    }
}

/// The error for a value of a rule's variable that builds on its last, and is lost with the round.
pub fn lost_update(name: &Identifier, rule: &Block, outside: &RuleSurroundings) -> Error {
    let variable = &name.text;
    let error =
        error!("this value of `{variable}` is never read, because a variable lasts one round");
    let error = error.at(name.span);
    let opening = Span {
        end: rule.span.start + 1,
        ..rule.span
    };

    let is_first_value = |statement: &&Statement| match &statement.kind {
        StatementKind::Let {
            name: set, indices, ..
        } => set.text == name.text && set.span != name.span && indices.is_empty(),
        _ => false,
    };
    let in_setup = |it: &&Statement| {
        matches!(
            it.kind,
            StatementKind::Comment | StatementKind::Remember(..)
        )
    };
    let first_of_round = rule.statements.iter().find(|it| !in_setup(it));

    match rule.statements.iter().find(is_first_value) {
        Some(first) => {
            let remembered = format!(
                "remember{}",
                &outside.source.written(first.span)["let".len()..]
            );
            if first_of_round.is_some_and(|it| it.span == first.span) {
                return error.instead(first.span, remembered);
            }
            error
                .instead(opening, format!("{{ {remembered}; "))
                .and_instead(first.span, "")
        }
        None if outside.variables.contains_key(&**variable) => {
            error.instead(opening, format!("{{ remember {variable} = ${variable}; "))
        }
        None => error.help(format!(
            "to keep it, start the rule with `remember {variable} = ...`"
        )),
    }
}
