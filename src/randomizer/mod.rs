//! Rules of chance. Each plays games and, where its states can be counted, has a model.
//!
//! A new built-in randomizer is one file here that implements [`Rule`], and one entry in
//! `catalog.rs`.

mod bags;
pub mod catalog;
mod dice;
mod experiment;
pub mod game;
mod history;
mod model;
pub mod nes;
mod pairs;
mod picks;
pub mod player;
pub mod pools;
pub mod program;
mod recipe;
pub mod replay;
mod rule;
mod seven_x;
pub mod tabletop;
pub mod tgm3;
pub mod trace;

pub use experiment::perform;
pub use history::History;
pub use model::{Class, Model, Partition, State, Tally, Transition, too_large};
pub use picks::{Picks, Pity};
pub use player::Player;
pub use recipe::Bags;
pub use rule::{Nesting, Override, Randomizer, Rounds, Rule, Shape, needs_strategy};

#[cfg(test)]
pub(crate) mod tests;
