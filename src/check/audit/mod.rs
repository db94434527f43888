//! Is a legal sequence also fair? Each family of rules has tests of its own.

mod auditor;
mod beats;
mod counts;
mod cycles;
mod examiner;
mod findings;
mod forecasts;
mod picks;
mod shuffles;
mod waits;

pub use auditor::Auditor;
pub use counts::{audit_counts, independent_chances};
pub use findings::{
    Band, BlindSpot, Diagnosis, Examination, FairnessTest, Finding, ShuffleBug, UnnoticedRates,
    Untestable,
};

#[cfg(test)]
mod tests;
