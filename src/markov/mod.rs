//! Linear equations of Markov chains, in exact fractions or in floats.
//!
//! A [`Flow`] says where each state passes its chance on to. A [`FlowSolver`] finds how often each
//! state is visited, and how a long run is shared among them.

mod budget;
pub mod convolution;
pub mod decisions;
mod elimination;
mod flow;
mod iteration;
pub mod paths;
mod scalar;
mod solver;

pub use budget::Budget;
pub use flow::Flow;
pub use scalar::Scalar;
pub use solver::FlowSolver;

#[cfg(test)]
mod tests;
