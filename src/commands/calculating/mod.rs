//! The commands that calculate and search.

mod calc;
mod root;
mod search;
mod solve;
mod sweep;

use super::framework::Command;

pub use calc::EXPRESSIONS_GUIDE;

pub static COMMANDS: &[&Command] = &[&calc::CALC, &sweep::SWEEP, &solve::SOLVE];
