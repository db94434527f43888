//! Pictures as SVG: charts, and blocks to print.

mod chart;
mod shapes;
mod sheet;

pub use chart::chart;
pub use sheet::sheet;
