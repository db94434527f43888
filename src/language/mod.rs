//! The language: its grammar, its values, and what its expressions, questions and rules mean.
//! It knows no commands.

pub mod question;
pub mod range;
pub mod resolve;
pub mod rule;
pub mod syntax;
mod value;

pub use value::{Column, Form, Phrase, ReportValue, Table, Value, Variables, Verbatim};
