//! From text to a tree whose every node has its span.
//!
//! The grammar alone decides what a line is: names are looked up afterwards. The same parsers tell
//! [`tokens`] what each piece of the text is, even if the text is unfinished or wrong. That is all
//! that completion, hints and highlighting go by.

mod command_line;
mod grammar;
mod parse;
mod token;
mod tree;
mod vocabulary;

#[cfg(test)]
mod tests;

pub use command_line::parse_command_line;
pub use grammar::mistakes::assignment_without_let;
pub use grammar::question::{CLAUSES, is_question_operator, translation};
pub use grammar::statement::KEYWORDS;
#[cfg(test)]
pub use parse::parse_question;
pub use parse::parse_rule;
pub use parse::{depth_change, each_statement, parse_expression, parse_in_trial, tokens};
pub use token::{Dialect, Role, Token};
pub use tree::*;
pub use vocabulary::{CommandForm, Vocabulary};
