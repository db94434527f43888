//! What every layer shares: errors, numbers, names, text, limits, raw draws, and the way out to the
//! host.

pub mod error;
pub mod host;
pub mod interner;
pub mod limits;
pub mod names;
pub mod number;
pub mod quoting;
pub mod random;
pub mod source;
pub mod suggestion;
pub mod text;
pub mod watch;
pub mod work;
