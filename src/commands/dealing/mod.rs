//! The commands that deal.

mod deal;
pub mod dealt;
mod explain;
mod mix_up;
mod pick;
mod replay;

use super::framework::Command;

pub static COMMANDS: &[&Command] = &[
    &deal::BAG,
    &pick::PICK,
    &deal::DEAL,
    &replay::REPLAY,
    &deal::NEXT,
];
