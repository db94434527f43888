//! From a question as it was written to the engine's formulas, and from those to plain words.
//!
//! The words are made from the formulas and not from the text, so they say what was really asked.

mod clauses;

mod groups;
mod labels;
mod line;
mod measures;
mod mistakes;
mod resolver;
mod signature;
mod targets;
mod wording;

pub use clauses::{AskedQuestion, Mismatch, QuestionKind, ResolvedQuestion, resolve};
pub use groups::{Groups, NamedGroup};
pub use line::QuestionLine;
pub use resolver::{Missing, Namespace};
pub use signature::MEASURES;
pub use wording::figure;
