//! Pictures as SVG: charts, diagrams, and blocks to print.

mod chart;
mod diagram;
mod shapes;
mod sheet;
mod tree;

pub use chart::{SLIDE_WIDTH, chart};
pub use sheet::{sheet, sheet_summary};
