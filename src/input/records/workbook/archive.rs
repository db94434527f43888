//! Looking into a ZIP archive before it is opened as a workbook, whose reader has no limits of use.

use std::io::{self, BufRead, BufReader, Read, Seek};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{damaged, too_large, too_many_cells};
use crate::base::error::{Result, error};
use crate::base::limits;

/// The kinds of workbook that are ZIP archives.
pub enum Packed {
    Xlsx,
    Xlsb,
    Ods,
}

/// The kind of workbook that an archive is. Fails if it is none, or would unpack past the limit.
pub fn inspect(bytes: impl Read + Seek) -> Result<Packed> {
    let mut archive = ZipArchive::new(bytes).map_err(damaged)?;
    let has_file = |ending: &str| {
        let mut names = archive.file_names_raw();
        names.any(|name| name.to_ascii_lowercase().ends_with(ending.as_bytes()))
    };
    let kind = if has_file("workbook.xml") {
        Packed::Xlsx
    } else if has_file("workbook.bin") {
        Packed::Xlsb
    } else if has_file("content.xml") {
        Packed::Ods
    } else {
        return Err(error!("this is an archive or a document, not a workbook")
            .help("unpack it, or save its table as CSV"));
    };

    check_unpacked_size(&mut archive)?;
    if let Packed::Ods = kind {
        let content = archive.by_name("content.xml").map_err(damaged)?;
        check_repeats(BufReader::new(content))?;
    }
    Ok(kind)
}

/// Whether an `.xlsx` file asks for its formulas to be worked out when it is opened. Libraries that
/// cannot work them out do so, and save 0 for each.
pub fn asks_for_calculation(bytes: impl Read + Seek) -> Result<bool> {
    let mut archive = ZipArchive::new(bytes).map_err(damaged)?;
    let Ok(file) = archive.by_name("xl/workbook.xml") else {
        return Ok(false);
    };
    let xml = io::read_to_string(file).map_err(damaged)?;
    Ok(xml.contains("fullCalcOnLoad=\"1\"") || xml.contains("fullCalcOnLoad=\"true\""))
}

/// The sizes that an archive declares may be false, so every file is unpacked to count its bytes.
fn check_unpacked_size(archive: &mut ZipArchive<impl Read + Seek>) -> Result<()> {
    let mut room = limits::WORKBOOK_BYTES as u64;
    if archive.decompressed_size() > Some(room.into()) {
        return Err(too_large());
    }

    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        let size = io::copy(&mut file.take(room + 1), &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

/// Fails if the sheets in an `.ods` file's `content.xml` would pass the limits, all together.
///
/// A few bytes can repeat a cell a billion times. The workbook's reader fills in every repeat, and
/// every empty cell between, as soon as it opens the file.
fn check_repeats(content: impl BufRead) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;

    let mut extent = SheetExtent::default();
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) => extent.start(&element),
            Event::Text(text) => extent.add_text(text.len() as u64),
            Event::Eof => return Ok(()),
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
                *self = SheetExtent {
                    cells_of_earlier_sheets: self.cells(),
                    text_bytes: self.text_bytes,
                    ..SheetExtent::default()
                };
            }
            "table:table-row" => {
                self.row_repeats = count(element, "table:number-rows-repeated");
                self.rows = self.rows.saturating_add(self.row_repeats);
                self.columns = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => {
                self.cell_repeats = count(element, "table:number-columns-repeated");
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
