//! The players of a program: an interpreter, a faster table for small rules, and a tracer.

mod automaton;
mod interpreter;
mod tracer;

pub use automaton::RuleAutomaton;
pub use interpreter::ProgramPlayer;
pub use tracer::trace;
