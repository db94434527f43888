//! From a question as it was written to the engine's formulas, and from those to plain words.
//!
//! The words are made from the formulas and not from the text, so they say what was really asked.

mod groups;
mod line;
mod misreadings;
mod product;
mod resolver;
mod signature;
mod wording;

pub use groups::{Groups, NamedGroup};
pub use line::QuestionLine;
pub use resolver::{
    AskedQuestion, HoldSlot, Mismatch, Missing, Namespace, QuestionKind, ResolvedQuestion,
    resolve_question,
};
pub use signature::MEASURES;
pub use wording::figure;
