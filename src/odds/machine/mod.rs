//! A question as a machine that reads draws, and remembers as little of them as it can.
//!
//! Each measure, or linear form of measures, is a register. The conditions and the quantity are
//! queries over the registers. The solvers and the simulation all run this one machine.

mod compile;
mod linear;
mod matcher;
mod query;
mod query_compiler;
mod register;
mod register_file;
mod running;
mod scaled;
mod speller;
mod tracker;

pub use compile::{Accumulator, Problem, Reductions};
pub use running::{GameEnd, MachineMemory, QuestionMachine, SumQuestion};
