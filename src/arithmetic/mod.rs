//! The operators and functions that scripts, questions and rules share, and the data they work on.
//!
//! Nothing here knows a syntax tree, so an error has no place until its caller gives it one.

mod combinatorics;
mod datum;
pub mod dice;
mod experiment;
mod function;
mod lexicon;
mod operation;
mod operator;
mod real;
pub mod root;
mod signature;
mod term;
#[cfg(test)]
mod tests;

pub use datum::{Datum, List, checked_size, offset, slice_offsets};
pub use experiment::Experiment;
pub use function::sorting_order;
pub use lexicon::{Lexicon, Phrase, Verbatim};
pub use operation::{Operation, RandomOperation};
pub use operator::{Comparison, Operator, WholeRange};
pub use real::Real;
pub use signature::{Function, Parameter, PureFunction, RandomFunction};
pub use term::{Callable, Connective, Term};
