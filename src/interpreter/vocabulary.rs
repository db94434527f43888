//! The command table, as the grammar sees it.

use crate::base::error::Result;
use crate::base::limits;
use crate::commands::{self, WordKind};
use crate::language::syntax::{CommandForm, Vocabulary};

pub struct CommandTable;

impl Vocabulary for CommandTable {
    fn form(&self, command: &str) -> Option<CommandForm> {
        let params = commands::find(command)?.params;
        if let [_, last] = params
            && last.kind == WordKind::Question
        {
            return Some(CommandForm::NamedQuestion);
        }
        let mut params = params.iter();
        let special = params.find_map(|param| match param.kind {
            WordKind::Expression => Some(CommandForm::Expression),
            WordKind::Question => Some(CommandForm::Question),
            WordKind::Rule => Some(CommandForm::Rule),
            WordKind::Block => Some(CommandForm::Block),
            WordKind::Function => Some(CommandForm::Function),
            WordKind::Search => Some(CommandForm::Search),
            _ => None,
        });
        Some(special.unwrap_or(CommandForm::Words))
    }

    fn require(&self, command: &str) -> Result<()> {
        commands::require(command).map(drop)
    }

    fn takes_value(&self, command: &str, option: &str) -> bool {
        // An unknown option of a question keeps its word, so that it is what the error is about.
        commands::find(command).is_some_and(|found| match found.option(option) {
            Some(option) => option.value.is_some(),
            None => found
                .params
                .iter()
                .any(|param| matches!(param.kind, WordKind::Question)),
        })
    }

    fn most_words(&self, command: &str) -> usize {
        let params = commands::find(command).map_or(&[][..], |command| command.params);
        let limit = params.iter().find_map(|param| param.most_words);
        limit.unwrap_or(limits::ITEMS)
    }
}
