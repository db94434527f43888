//! The commands that calculate and search.

mod calc;
mod function;
mod roll;
pub mod search;
mod solve;
mod sweep;

use super::framework::Command;

pub use calc::EXPRESSIONS_GUIDE;
pub use roll::DICE_GUIDE;

pub static COMMANDS: &[&Command] = &[
    &calc::CALC,
    &roll::ROLL,
    &function::FUNCTION,
    &sweep::SWEEP,
    &solve::SOLVE,
];
