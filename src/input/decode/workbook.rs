//! A sheet of an `.xlsx`, `.xlsb`, `.xls` or `.ods` file, as the CSV that a spreadsheet would save.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsb, Xlsx};

use super::archive::{self, Packed};
use super::unicode::{OFFICE_SIGNATURE, ZIP_SIGNATURE, read_chunk};
use crate::base::error::{Error, Result, error};
use crate::base::quoting::{self, unguarded};
use crate::base::watch::Watch;
use crate::base::{limits, text};
use crate::input::cells::{is_fence, named_or_numbered};

pub struct SheetText {
    pub name: String,
    pub csv: String,
}

pub fn may_begin_with(head: &[u8]) -> bool {
    head.starts_with(ZIP_SIGNATURE) || head.starts_with(OFFICE_SIGNATURE)
}

/// The sheet that is wanted, or else the only one that is visible and has something in it.
pub fn read(mut reader: impl Read, wanted: Option<&str>, watch: &dyn Watch) -> Result<SheetText> {
    let mut bytes = Vec::new();
    while read_chunk(&mut reader, &mut bytes)? > 0 {
        watch.poll()?;
        if bytes.len() > limits::WORKBOOK_BYTES {
            return Err(too_large());
        }
    }

    let sheet = open(&bytes, watch).and_then(|mut workbook| match wanted {
        Some(wanted) => named_sheet(&mut workbook, wanted, watch),
        None => only_sheet(&mut workbook, watch),
    });
    // The workbook's reader reports Ctrl-C as a read that failed.
    watch.poll()?;
    sheet
}

type Workbook<'a> = Sheets<Watched<'a>>;

fn open<'a>(bytes: &'a [u8], watch: &'a dyn Watch) -> Result<Workbook<'a>> {
    let reader = || Watched {
        bytes: Cursor::new(bytes),
        watch,
    };
    if bytes.starts_with(OFFICE_SIGNATURE) {
        return Xls::new(reader()).map(Sheets::Xls).map_err(damaged);
    }

    match archive::inspect(reader())? {
        Packed::Xlsx => Xlsx::new(reader()).map(Sheets::Xlsx).map_err(damaged),
        Packed::Xlsb => Xlsb::new(reader()).map(Sheets::Xlsb).map_err(damaged),
        Packed::Ods => Ods::new(reader()).map(Sheets::Ods).map_err(damaged),
    }
}

fn named_sheet(workbook: &mut Workbook, wanted: &str, watch: &dyn Watch) -> Result<SheetText> {
    let names = workbook.sheet_names();
    match named_or_numbered(wanted, &names) {
        Some(index) => sheet(workbook, &names[index], watch),
        None => {
            let known = format!("the sheets are {}", listed(&names));
            let error = error!("there is no sheet `{}`", text::excerpt(wanted));
            Err(error.suggest(wanted, names.iter().map(String::as_str), known))
        }
    }
}

fn only_sheet(workbook: &mut Workbook, watch: &dyn Watch) -> Result<SheetText> {
    let names: Vec<String> = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible)
        .map(|sheet| sheet.name.clone())
        .collect();

    let mut found: Option<SheetText> = None;
    for name in &names {
        let sheet = sheet(workbook, name, watch)?;
        if sheet.csv.chars().all(|c| c == ',' || c.is_whitespace()) {
            continue;
        }
        if let Some(first) = found {
            let example = quoting::word(&first.name);
            return Err(error!("there are several sheets: {}", listed(&names))
                .help(format!("choose one, as in `--sheet {example}`")));
        }
        found = Some(sheet);
    }
    found.ok_or_else(|| error!("there is nothing in it"))
}

fn listed(names: &[String]) -> String {
    text::listed(names.iter().map(|name| quoting::word(name)), "and")
}

fn sheet(workbook: &mut Workbook, name: &str, watch: &dyn Watch) -> Result<SheetText> {
    let mut cells = SheetCells::default();
    if let Sheets::Xlsx(workbook) = workbook {
        // Only this kind can be read a cell at a time, and tells how a cell is shown.
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let styles: Vec<NumberStyle> = reader.styles().iter().map(number_style).collect();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            watch.poll()?;
            let style = styles.get(style).copied().unwrap_or(NumberStyle::Plain);
            cells.add(cell.get_position(), &cell.get_value().clone().into(), style)?;
        }
    } else {
        let range = workbook.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            watch.poll()?;
            let position = (top + row as u32, left + column as u32);
            cells.add(position, value, NumberStyle::Plain)?;
        }
    }

    Ok(SheetText {
        name: name.to_owned(),
        csv: cells.into_csv()?,
    })
}

/// A `%` in a format multiplies by 100, unless it is quoted or escaped.
fn number_style(style: &calamine::Style) -> NumberStyle {
    let format = style.number_format.as_ref();
    let code = format.map_or("", |format| &format.format_code);
    let mut unquoted = code.split('"').step_by(2);
    if unquoted.any(|part| part.replace("\\%", "").contains('%')) {
        NumberStyle::Percent
    } else {
        NumberStyle::Plain
    }
}

/// Bytes that cannot be read once the user has asked to stop.
struct Watched<'a> {
    bytes: Cursor<&'a [u8]>,
    watch: &'a dyn Watch,
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.watch.poll().map_err(io::Error::other)?;
        self.bytes.read(buffer)
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

pub fn too_large() -> Error {
    limits::exceeded_bytes("unpacked, this workbook", limits::WORKBOOK_BYTES)
        .help("save the sheet as CSV")
}

pub fn too_many_cells() -> Error {
    limits::exceeded("a sheet", limits::SHEET_CELLS, "cells").help("save the sheet as CSV")
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    error!("this workbook cannot be read: {cause}")
        .help("open it in your spreadsheet and save it as CSV")
}

/// How a cell shows its number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberStyle {
    Plain,
    Percent,
}

/// The cells of a sheet that are not empty.
#[derive(Default)]
pub struct SheetCells {
    text: String,
    cells: Vec<PlacedCell>,
}

struct PlacedCell {
    row: u32,
    column: u32,
    /// Where it is in the text of all the cells.
    start: u32,
    end: u32,
}

impl SheetCells {
    pub fn add(
        &mut self,
        (row, column): (u32, u32),
        value: &Data,
        style: NumberStyle,
    ) -> Result<()> {
        let shown = shown(value, style);
        if shown.is_empty() {
            return Ok(());
        }

        let start = self.text.len() as u32;
        if needs_quotes(&shown) {
            self.text += &format!("\"{}\"", shown.replace('"', "\"\""));
        } else {
            self.text += &shown;
        }
        // One shared string may be the value of a million cells.
        if self.text.len() > limits::WORKBOOK_BYTES {
            return Err(too_large());
        }
        if self.cells.len() as u64 == limits::SHEET_CELLS {
            return Err(too_many_cells());
        }

        let end = self.text.len() as u32;
        self.cells.push(PlacedCell {
            row,
            column,
            start,
            end,
        });
        Ok(())
    }

    /// A line for each row from the first, so that a message's line is the sheet's row.
    pub fn into_csv(mut self) -> Result<String> {
        self.cells.sort_by_key(|cell| (cell.row, cell.column));
        let columns = || self.cells.iter().map(|cell| cell.column);
        let (Some(left), Some(right)) = (columns().min(), columns().max()) else {
            return Ok(String::new());
        };
        let height = self.cells.last().map_or(0, |last| u64::from(last.row) + 1);
        if height * (u64::from(right - left) + 1) > limits::SHEET_CELLS {
            return Err(too_many_cells());
        }

        let mut csv = String::new();
        let mut lines = 0;
        for cells in self.cells.chunk_by(|one, next| one.row == next.row) {
            csv += &"\n".repeat((cells[0].row - lines) as usize);
            lines = cells[0].row + 1;

            let mut column = left;
            for cell in cells {
                csv += &",".repeat((cell.column - column) as usize);
                csv += &self.text[cell.start as usize..cell.end as usize];
                column = cell.column;
            }
            csv += &",".repeat((right - column) as usize);
            csv.push('\n');
        }
        Ok(csv)
    }
}

/// Whether a cell would otherwise be cut apart, or pass for a comment.
fn needs_quotes(cell: &str) -> bool {
    let start = cell.trim_start();
    cell.contains([',', '"', '\n', '\r']) || start.starts_with('#') || is_fence(start)
}

fn shown(value: &Data, style: NumberStyle) -> String {
    match value {
        Data::Float(number) if style == NumberStyle::Percent => decimal(number * 100.0) + "%",
        Data::Float(number) => decimal(*number),
        Data::Bool(true) => "TRUE".to_owned(),
        Data::Bool(false) => "FALSE".to_owned(),
        // Not its serial number: a `1/3` that the spreadsheet took for a date is no weight.
        Data::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, ..) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
            }
        },
        // A reader of CSV takes off the apostrophe that guards a formula, but this one is text.
        Data::String(text) if unguarded(text) != text => format!("'{text}"),
        other => other.to_string(),
    }
}

/// A number to the 15 digits that spreadsheets keep, so that 0.1 + 0.2 is 0.3.
fn decimal(number: f64) -> String {
    if number.fract() == 0.0 {
        return number.to_string();
    }
    let rounded = format!("{number:.14e}").parse().unwrap_or(number);
    rounded.to_string()
}
