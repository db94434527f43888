//! The statistics that the checks need.

mod binomial;
mod chi_squared;
mod cross_table;
mod frequency;

pub use binomial::{BinomialCount, RateRange};
pub use chi_squared::{ChiSquared, NINE_IN_TEN};
pub use cross_table::{CrossTable, Independence};
pub use frequency::Frequency;
