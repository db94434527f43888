//! Writing reports as text, JSON, CSV, workbooks and SVG. Each format is written once, for every
//! command.

mod axis;
pub mod diagnostic;
mod json;
mod page;
pub mod paint;
mod pieces;
mod plot;
mod spreadsheet;
mod svg;
mod table;
pub mod view;

pub use page::{Format, Page, to_string};
