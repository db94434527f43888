//! What is shown after the end of a line, to say what could come next.

use itertools::Itertools;

use super::completion::{Assistant, Completion};
use super::typed::Typed;
use crate::arithmetic::Function;
use crate::commands::WordKind;
use crate::language::question::MEASURES;
use crate::language::syntax::{CLAUSES, Role, Token};

/// The options that a hint lists.
const HINTED_OPTIONS: usize = 3;

impl Assistant {
    /// What to show, faintly, after the end of a line: the rest of a word, or what is still to
    /// come. The flag says whether the hint is text that can be accepted as it is.
    pub fn hint(&self, line: &str) -> Option<(String, bool)> {
        let typed = Typed::new(line);
        if line.is_empty() || line.ends_with([' ', '\t', '(']) {
            let usage = typed.at_cursor().find_map(|token| usage(&typed, token));
            return usage.filter(|it| !it.is_empty()).map(|it| (it, false));
        }

        let Completion::Words { start, words } = self.completion(&typed) else {
            return None;
        };
        let [only] = &words[..] else { return None };
        let rest = only
            .strip_prefix(&line[start..])
            .filter(|_| start < line.len())?;
        (!rest.is_empty()).then(|| (rest.to_owned(), true))
    }
}

/// What is due where a token would begin, and after that.
fn usage(typed: &Typed, token: &Token) -> Option<String> {
    let line = typed.text.rsplit(['\n', ';', '{']).next()?;

    match token.role {
        Role::FunctionArguments { function } => {
            let usage = function_usage(typed.written(function))?;
            let (_, parameters) = usage.split_once('(')?;
            Some(parameters.to_owned()).filter(|_| typed.text.len() == function.end + 1)
        }
        _ if token.span.start < typed.text.len() => None,
        Role::OptionValue { command, option } => match typed.option(command, option)?.value? {
            (_, WordKind::OneOf(choices)) => Some(choices.join("|")),
            (placeholder, _) => Some(placeholder.to_owned()),
        },
        Role::Argument { command } => {
            let params = typed.params_from(token, command);
            if !params.is_empty() {
                return Some(params.iter().map(|param| param.usage()).join(" "));
            }
            // Within a question, an option is seldom what comes next.
            let command = typed
                .command(command)
                .filter(|it| !it.takes(WordKind::Question))?;
            let options = command.options.iter();
            let unused = options.filter(|option| !line.contains(&format!("--{}", option.name)));
            let usages = unused.map(|it| format!("[{}]", it.usage()));
            Some(usages.take(HINTED_OPTIONS).join(" "))
        }
        Role::Stray(keywords) if keywords.contains(&"within") => {
            let unused = CLAUSES.iter().filter(|it| !line.contains(it.keyword));
            let mut usages = unused.map(|it| format!("[{} {}]", it.keyword, it.operand));
            Some(usages.join(" "))
        }
        Role::Stray(["="]) => Some("= VALUE".to_owned()),
        Role::Stray(["in"]) => Some("in VALUES { ... }".to_owned()),
        Role::Identifier => {
            let keyword = line.split_whitespace().next_back()?;
            match keyword.to_ascii_lowercase().as_str() {
                "let" | "remember" => Some("NAME = VALUE".to_owned()),
                _ => Some("NAME in VALUES { ... }".to_owned()),
            }
        }
        _ => None,
    }
}

fn function_usage(name: &str) -> Option<String> {
    let measure = MEASURES
        .iter()
        .find(|it| it.name.eq_ignore_ascii_case(name));
    let function = Function::named(name).map(Function::usage);
    function.or(measure.map(|it| it.usage.to_owned()))
}
