//! The commands that show and change the session.

pub mod blocks;
mod chances;
pub mod entries;
mod exported;
pub mod group;
pub mod pool;
pub mod state;
pub mod weights;

use super::framework::Command;

pub static COMMANDS: &[&Command] = &[
    &state::SEED,
    &pool::POOL,
    &weights::WEIGHTS,
    &blocks::BLOCKS,
    &group::GROUP,
    &state::STATE,
    &state::RESET,
];
