//! A bag: a pool of pieces that is shuffled, dealt out and refilled.

mod dealing;
mod fisher_yates;
mod orders;
mod pool;
pub mod scan;
#[cfg(target_arch = "x86_64")]
mod vector;

pub use pool::{Pool, PoolBuilder, checked_size};

#[cfg(test)]
pub(crate) mod tests;
