//! The values of variables, report fields and table cells.

mod kinds;
mod table;

pub use crate::arithmetic::{Phrase, Verbatim};
pub use kinds::{ReportValue, Value, Variables, too_much_text};
pub use table::{Column, Form, Table};
