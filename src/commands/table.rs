//! The command table. Argument checks, help, completion, hints, the manual page and the reference
//! all come from it.

use super::framework::Command;
use super::{calculating, checking, dealing, odds, settings, shell, spelling};
use crate::base::error::{Error, Result, error};
use crate::base::text;
use crate::language::syntax::KEYWORDS;

/// The commands under one heading of `help`.
pub struct CommandGroup {
    /// What they are for.
    pub heading: &'static str,
    /// In the order in which to meet them.
    pub commands: &'static [&'static Command],
    /// A first line to try.
    pub example: &'static str,
}

/// Every command, in its group.
pub static GROUPS: [CommandGroup; 7] = [
    CommandGroup {
        heading: "Dealing",
        commands: dealing::COMMANDS,
        example: "bag 14",
    },
    CommandGroup {
        heading: "Checking",
        commands: checking::COMMANDS,
        example: "verify LJOZIST TLOSZIJ",
    },
    CommandGroup {
        heading: "Exact odds",
        commands: odds::COMMANDS,
        example: "odds I --within 3",
    },
    CommandGroup {
        heading: "Calculating",
        commands: calculating::COMMANDS,
        example: "calc 1 - (5/6)^4",
    },
    CommandGroup {
        heading: "Spelling",
        commands: spelling::COMMANDS,
        example: "spell BATCH",
    },
    CommandGroup {
        heading: "Settings",
        commands: settings::COMMANDS,
        example: "weights gold=9 sword=1",
    },
    CommandGroup {
        heading: "The shell",
        commands: shell::COMMANDS,
        example: "demo",
    },
];

/// Every command.
pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|group| group.commands).copied()
}

/// The command with this name, in any case.
pub fn find(name: &str) -> Option<&'static Command> {
    const ALIASES: [(&str, &str); 3] = [
        ("exit", "quit"),
        ("maximise", "maximize"),
        ("minimise", "minimize"),
    ];
    let alias = ALIASES
        .iter()
        .find(|(alias, _)| alias.eq_ignore_ascii_case(name));
    let name = alias.map_or(name, |(_, command)| command);
    all().find(|command| command.name.eq_ignore_ascii_case(name))
}

/// As [`find`], with an error that suggests what was meant.
pub fn require(name: &str) -> Result<&'static Command> {
    if let Some(command) = find(name) {
        return Ok(command);
    }
    let error = error!("there is no command `{}`", text::excerpt(name));
    Err(suggest_command(error, name, "`help` lists the commands"))
}

/// Adds to an error the command that a word may stand for, or else `fallback`.
pub fn suggest_command(error: Error, word: &str, fallback: &str) -> Error {
    let word = word.to_lowercase();
    if let Some((_, advice)) = GUESSES.iter().find(|(words, _)| words.contains(&&*word)) {
        return error.help(*advice);
    }
    let known = all().map(|command| command.name).chain(KEYWORDS);
    error.suggest(&word, known, fallback)
}

/// What people call the commands before they know them.
const GUESSES: [(&[&str], &str); 7] = [
    (
        &["what", "whats", "how", "which", "will", "is"],
        "a question is a command, such as `odds 6 --as d6`, or `wait 6 --as d6` for how long it takes",
    ),
    (
        &["print", "say"],
        "`echo` prints words, and `calc` the value of an expression",
    ),
    (
        &["flip", "toss"],
        "`deal coin 10` tosses a coin, and `roll 2d6` rolls two dice",
    ),
    (
        &["shuffle"],
        "`bag` deals the pool shuffled, and `deal cards 52` a deck",
    ),
    (
        &["draw", "sample"],
        "`bag 5` draws from the pool, and `pick 5` by the weights",
    ),
    (
        &["probability", "prob", "chance"],
        "`odds` gives a chance, as in `odds sum == 7 within 2 --as d6`",
    ),
    (
        &["average", "mean", "expected"],
        "`distribution` gives the mean of a quantity, and `wait` that of a wait",
    ),
];
