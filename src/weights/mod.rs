//! Weighted picks, exact for any rational weights.

mod alias;
mod picker;
mod rolls;
mod table;

pub use alias::STEPS;
pub use picker::{Method, Pick, Picker, Probe, Reasoning};
pub use rolls::Sums;
#[cfg(test)]
pub(crate) use table::tests;
pub use table::{Weights, too_heavy};
