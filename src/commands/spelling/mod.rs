//! The commands that spell with blocks.

mod design;
mod phrases;
mod spell;
mod wording;
mod words;

use super::framework::Command;

pub use design::USE;

pub static COMMANDS: &[&Command] = &[&spell::SPELL, &words::WORDS, &design::DESIGN];
