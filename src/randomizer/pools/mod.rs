//! Pools of dice: rolling them, and the distributions of their totals and hands.

mod polynomial;
mod rolling;
mod sorted;
mod totals;

pub use rolling::{Fate, Roll, roll};
pub use sorted::Pool;
pub use totals::{Tail, Total, totals};

#[cfg(test)]
mod tests;
