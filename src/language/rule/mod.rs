//! Compiling rules, functions and trials into programs.

mod assembler;
mod compiler;
mod names;
mod slips;

pub use compiler::{compile, compile_function, compile_randomizer, compile_trial};
pub use names::RuleSurroundings;

#[cfg(test)]
mod tests;
