//! Could a randomizer have dealt this?
//!
//! Any rule can be checked against its model. Bags and independent picks have faster checkers of
//! their own, which the tests hold to the same answers.

mod bags;
mod checker;
mod findings;
mod hold;
mod model;
mod phases;
mod symbols;
mod tally;
mod verifier;

pub use checker::VerifyOptions;
pub use findings::{Failure, Impossibility, Outlook, Seam, Shortlist, Verdict};
pub use verifier::{Verifier, first_failure_by_name};

#[cfg(test)]
mod tests;
