//! Compiling the block of `randomizer NAME { ... }` into a program.

mod assembler;
mod compiler;
mod names;

pub use compiler::compile;
pub use names::RuleSurroundings;

#[cfg(test)]
mod tests;
