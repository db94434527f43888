//! What the grammar has to be told about commands, since it knows none itself.

use crate::base::error::Result;
use crate::base::limits;

/// The commands of a script.
pub trait Vocabulary {
    /// What follows this word, if it is a command.
    fn form(&self, command: &str) -> Option<CommandForm>;

    /// Fails if this word is no command, and says what may have been meant.
    fn require(&self, command: &str) -> Result<()>;

    /// Whether a value follows this option, which is named without its dashes.
    fn takes_value(&self, command: &str, option: &str) -> bool;

    /// How many words may follow it.
    fn most_words(&self, command: &str) -> usize;
}

/// What follows a command's name, options aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommandForm {
    Words,
    Expression,
    Question,
    /// The name of a command that asks a question, and then the question.
    NamedQuestion,

    /// Words, and perhaps a rule in braces.
    Rule,
    /// Words, and perhaps statements in braces.
    Block,
    /// `NAME(PARAMETERS) = VALUE`, or with a block.
    Function,
    /// `NAME in VALUES { ... }`
    Search,
}

/// For text that stands outside any script.
pub(super) struct NoCommands;

impl Vocabulary for NoCommands {
    fn form(&self, _: &str) -> Option<CommandForm> {
        None
    }

    fn require(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn takes_value(&self, _: &str, _: &str) -> bool {
        false
    }

    fn most_words(&self, _: &str) -> usize {
        limits::ITEMS
    }
}
