//! Designing blocks for a list of words: the fewest that spell them all, or the most words that so
//! many can spell.
//!
//! Either way, a greedy pass gives a set, annealing improves it, and a SAT solver tries to improve
//! it further or to prove that it is the best. Every search is bounded in steps and seeded alike,
//! so a list always gets the same design.

mod anneal;
mod greedy;
mod problem;
mod prove;
mod request;
mod spare;

pub use request::{Design, DesignRequest, design};
