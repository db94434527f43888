//! One engine for every question about a randomizer's draws.
//!
//! A question is compiled to a `machine` that reads draws. Run beside the randomizer's model, it
//! makes one Markov chain, which `solve` walks forward or solves. Each answer is exact if that is
//! affordable, else numeric, and is simulated only if the chain is too large for both.
//! `docs/engine.md` has more.

mod answer;
pub mod ask;
pub mod chain;
mod drawing;
mod exponential;
mod growth;
mod machine;
pub mod margin;
mod measure;
mod occupancy;
mod pattern;

mod rows;
mod short_cuts;
mod simulate;
mod solve;
mod solver;
mod steady_tail;
pub mod strategy;
pub mod tallying;
pub mod trial;

pub use answer::{
    Distribution, HeavyTail, Maximum, Observations, Refusal, Reply, SequenceChance, ValueChance,
};
pub use drawing::{Drawing, Goal, Moment, Step};
pub use measure::{Formula, ItemValues, Measure, Placement, Window};
pub use pattern::{ItemSet, Pattern};
pub use solve::{DrawPath, DrawPaths, long_run, paths};

#[cfg(test)]
mod tests;
