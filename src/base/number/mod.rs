//! Numbers that know how they were found, and numbers as people write and read them.

mod bisection;
pub mod format;
mod fractions;
mod method;
pub mod parse;

pub use bisection::{boundary, first_where};
pub use fractions::{
    float_ratio, include_factor, over_common_denominator, ratio, shortest_decimal,
};
pub use method::{Number, Precision};
