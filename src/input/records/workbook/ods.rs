//! What the reader of an `.ods` file does not tell: how large it is, and which cells are merged.

use std::io::BufRead;

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

use super::{damaged, too_large, too_many_cells};
use crate::base::error::Result;
use crate::base::limits;

/// The cells that span several rows, each with the index of its sheet.
pub type Merges = Vec<(usize, Dimensions)>;

/// Goes through `content.xml`. Fails if its sheets would pass the limits, all together.
///
/// A few bytes can repeat a cell a billion times. The workbook's reader fills in every repeat, and
/// every empty cell between, as soon as it opens the file.
pub fn survey(content: impl BufRead) -> Result<Merges> {
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;

    let mut extent = SheetExtent::default();
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) => extent.start(&element),
            Event::Text(text) => extent.add_text(text.len() as u64),
            Event::Eof => return Ok(extent.merges),
            _ => continue,
        }

        if extent.cells() > limits::SHEET_CELLS {
            return Err(too_many_cells());
        }
        if extent.text_bytes > limits::WORKBOOK_BYTES as u64 {
            return Err(too_large());
        }
    }
}

#[derive(Default)]
struct SheetExtent {
    sheets: usize,
    merges: Merges,
    cells_of_earlier_sheets: u64,
    text_bytes: u64,
    /// The rows and the columns so far, through the present cell.
    rows: u64,
    columns: u64,
    /// The same, through the last that have a value.
    height: u64,
    width: u64,
    row_repeats: u64,
    cell_repeats: u64,
}

impl SheetExtent {
    fn cells(&self) -> u64 {
        let in_sheet = self.height.saturating_mul(self.width);
        self.cells_of_earlier_sheets.saturating_add(in_sheet)
    }

    fn start(&mut self, element: &BytesStart) {
        match element.name().as_ref() {
            "table:table" => {
                self.cells_of_earlier_sheets = self.cells();
                self.sheets += 1;
                (self.rows, self.height, self.width) = (0, 0, 0);
            }
            "table:table-row" => {
                self.row_repeats = count(element, "table:number-rows-repeated");
                self.rows = self.rows.saturating_add(self.row_repeats);
                self.columns = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.cell_repeats = count(element, "table:number-columns-repeated");
                let start = (
                    self.rows.saturating_sub(self.row_repeats) as u32,
                    self.columns as u32,
                );
                if let rows @ 2.. = count(element, "table:number-rows-spanned") {
                    let end = (start.0.saturating_add((rows - 1) as u32), start.1);
                    self.merges
                        .push((self.sheets.saturating_sub(1), Dimensions { start, end }));
                }
                self.columns = self.columns.saturating_add(self.cell_repeats);
                for attribute in element.attributes().flatten() {
                    let name = attribute.key.as_ref();
                    if name.starts_with("office:") || name == "table:formula" {
                        self.add_text(attribute.value.len() as u64);
                        self.height = self.rows;
                        self.width = self.width.max(self.columns);
                    }
                }
            }
            "text:s" => self.add_text(count(element, "text:c")),
            _ => {}
        }
    }

    fn add_text(&mut self, bytes: u64) {
        let copies = self.row_repeats.saturating_mul(self.cell_repeats);
        self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(copies));
    }
}

/// The number in an attribute, which is 1 if there is none.
fn count(element: &BytesStart, name: &str) -> u64 {
    match element.try_get_attribute(name) {
        Ok(Some(attribute)) => attribute.value.parse().unwrap_or(u64::MAX),
        _ => 1,
    }
}
