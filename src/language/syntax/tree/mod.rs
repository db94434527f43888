//! The syntax tree.
//!
//! A run of operators of one rank is one node, so a tree is only as deep as its brackets and
//! blocks, and those have a limit. Whatever walks a tree may therefore recurse.

mod expression;
mod statement;
mod walk;

pub use expression::*;
pub use statement::*;
pub use walk::{Node, ResultUse};
