//! The grammar, in `nom` combinators.

pub mod cursor;
mod dice;
mod english;
pub mod expression;
mod invocation;
pub mod lexical;
mod literal;
pub mod mistakes;
mod operators;
pub mod question;
pub mod quotation;
pub mod statement;
mod values;
mod word;
