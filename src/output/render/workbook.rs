//! Tables and sequences as `.xlsx` workbooks. Text is stored as text, so no cell is a formula.

use rust_xlsxwriter::{self as xlsx, DocProperties, ExcelDateTime, Workbook, Worksheet, XlsxError};

use super::format::Format;
use super::grid::{SEQUENCE_HEADINGS, SheetCell, Spreadsheet};
use super::page::Page;
use crate::base::error::{Error, Result, error};
use crate::base::{limits, text};
use crate::language::{ReportValue, Value};

/// A spreadsheet rounds a whole number with more digits, so that is stored as text.
const EXACT_DIGITS: usize = 15;
/// The width of the widest column, in pixels.
const WIDEST_COLUMN: u32 = 300;

pub fn write(page: &mut Page, rows: &Value) -> Result<()> {
    let mut workbook = Workbook::new();
    let mut sheet = SheetWriter {
        worksheet: workbook.add_worksheet(),
        row: 0,
    };

    match rows.as_report() {
        Some(ReportValue::Table(table)) => {
            let spreadsheet = Spreadsheet::new(table);
            sheet.begin(&spreadsheet.headings(), table.height as u64)?;
            for row in spreadsheet.rows() {
                page.watch.poll()?;
                sheet.add_row(&row)?;
            }
        }
        Some(ReportValue::Sequence(segment)) => {
            sheet.begin(&SEQUENCE_HEADINGS.map(String::from), segment.count)?;
            segment.items(page.watch, |run| {
                for &piece in run {
                    let position = SheetCell::Digits(sheet.row.to_string());
                    let name = SheetCell::Text(segment.names()[piece].to_owned());
                    sheet.add_row(&[position, name])?;
                }
                Ok(())
            })?;
        }
        _ => return Err(Format::Workbook.lacking()),
    }
    sheet
        .worksheet
        .set_autofit_max_width(WIDEST_COLUMN)
        .autofit();

    // With a fixed date, the same result is always the same file.
    let date = ExcelDateTime::from_ymd(2000, 1, 1).map_err(unwritable)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&date));
    page.write(workbook.save_to_buffer().map_err(unwritable)?)
}

struct SheetWriter<'a> {
    worksheet: &'a mut Worksheet,
    /// The next row to write, from 0.
    row: u32,
}

impl SheetWriter<'_> {
    /// Writes the headings, if there is room for so many rows under them.
    fn begin(&mut self, headings: &[String], rows: u64) -> Result<()> {
        let room = limits::WORKBOOK_ROWS.min(limits::WORKBOOK_CELLS / headings.len().max(1) as u64);
        if rows > room {
            let columns = text::counted(headings.len(), "column");
            let error = limits::exceeded(&format!("a workbook of {columns}"), room, "rows");
            return Err(error.help("write a .csv file, which has no limit"));
        }

        let bold = xlsx::Format::new().set_bold();
        self.worksheet
            .write_row_with_format(0, 0, headings, &bold)
            .and_then(|worksheet| worksheet.set_freeze_panes(1, 0))
            .map_err(unwritable)?;
        self.row = 1;
        Ok(())
    }

    fn add_row(&mut self, cells: &[SheetCell]) -> Result<()> {
        for (column, cell) in (0..).zip(cells) {
            let written = match cell {
                SheetCell::Empty => continue,
                SheetCell::Bool(answer) => self.worksheet.write_boolean(self.row, column, *answer),
                SheetCell::Digits(digits) if let Some(number) = storable(digits) => {
                    self.worksheet.write_number(self.row, column, number)
                }
                _ => self
                    .worksheet
                    .write_string(self.row, column, cell.written(str::to_owned)),
            };
            written.map_err(unwritable)?;
        }
        self.row += 1;
        Ok(())
    }
}

/// The number, if a spreadsheet can hold it without losing digits.
fn storable(digits: &str) -> Option<f64> {
    let is_whole = !digits.contains(['.', 'e']);
    if is_whole && digits.len() > EXACT_DIGITS {
        return None;
    }
    digits.parse().ok()
}

fn unwritable(cause: XlsxError) -> Error {
    error!("this cannot go in a workbook: {cause}").help("write a .csv or .json file")
}
