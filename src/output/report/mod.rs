//! What a command found, in parts that every output form knows how to write.

mod chart;
mod line;
mod result;

pub use chart::{Chart, NamedColumn, Plot, Series, round_step};
pub(crate) use line::line;
pub use line::{Line, Style, StyledText};
pub use result::{BlockSheet, LineBreaks, Part, Report};
