//! What can be said about a recorded sequence: whether it is legal, fair, and whose it is.
//!
//! Each check is a [`Sink`] that sees the pieces once, in runs, and keeps a bounded amount of
//! state.

pub mod audit;
mod automaton;
mod forward;
pub mod identify;
pub mod legality;
mod sink;
pub mod statistics;
pub mod stats;
#[cfg(test)]
mod testing;

pub use sink::Sink;
