//! Working an answer out, exactly or in floats.
//!
//! Two solvers serve every question: a `walk` forward, for a number of draws and for the rows of a
//! wait; and `absorption`, a linear solve, for `until` and for means.

mod absorption;
mod accumulation;
mod calculation;
mod ends;
mod escape;
mod leap;
mod lengths;
mod listing;
mod long_count;
mod moments;
mod paths;
mod product;
mod renewal;
mod start;
mod waiting;
mod walk;

pub use accumulation::{accumulated, compounded};
pub use calculation::{bits_added_by, exact_or_numeric};
pub use ends::{EndMasses, GameEnds, ends};
pub use listing::sequences;
pub use long_count::long_count;
pub use moments::LeftOut;
pub use paths::{DrawPath, DrawPaths, paths};
pub use renewal::renewed_wait;
pub use start::{belief, long_run, next_item};
pub use waiting::{WaitCount, mean_wait, require_stop, wait};
