//! The values of variables, report fields and table cells.

mod kinds;
mod table;
mod text;

pub use crate::arithmetic::{Phrase, Verbatim};
pub use kinds::{ReportValue, Value, Variables};
pub use table::{Column, Form, Table};
pub use text::too_much_text;
