//! A result's table or sequence, kept so that a file is made only when it is asked for.

use std::io::Write;
use std::path::Path;

use tetro::internal::{Existing, Format, Host, Page, Report, Result, Screen};
use wasm_bindgen::prelude::*;

use crate::browser::Browser;
use crate::output::{Ending, to_json};

/// A report with nothing but its rows.
#[wasm_bindgen]
pub struct Rows(Report);

impl Rows {
    pub(crate) fn of(report: &Report) -> Option<Rows> {
        Some(Rows(Report::default().rows(report.rows.clone()?)))
    }

    fn write_file(&self, name: &str, browser: &Browser) -> Result<()> {
        let path = Path::new(name);
        let format = Format::for_file(path)?.unwrap_or(Format::Csv);
        let mut fill = |out: &mut dyn Write| {
            let mut page = Page {
                out,
                name,
                screen: Screen::PLAIN,
                watch: browser,
            };
            page.report(&self.0, format)
        };
        browser.write_file(path, Existing::Replace, &mut fill)
    }
}

#[wasm_bindgen]
impl Rows {
    /// Writes them in the form that a file's name asks for, and says how that ended.
    pub fn write(&self, name: &str, browser: &Browser) -> String {
        to_json(&Ending::from(self.write_file(name, browser)))
    }
}
