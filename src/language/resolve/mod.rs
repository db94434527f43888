//! The one pass over an expression's syntax. It resolves names, checks calls and folds constants.
//!
//! What cannot be folded becomes a [`Term`](crate::arithmetic::Term), for a question or a rule to
//! compile. In a script every variable is known, so there the pass leaves only a value. A
//! [`Context`] has what differs between the three.

mod calls;
mod context;
mod fold;
mod mistakes;
mod pass;
mod picks;
mod scope;
mod script;
mod words;

pub use calls::{check_call, is_random, overfull_chance};
pub use context::{Context, Operand, Resolved, Wanted};
pub use mistakes::{advice_on_name, check_bare_name, no_fields};
pub use pass::resolve;
pub use scope::{Functions, Scope};
pub use words::{Filling, Provenance, WrittenWord, loop_entries, resolve_word};
