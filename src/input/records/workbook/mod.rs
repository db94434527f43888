//! A sheet of an `.xlsx`, `.xlsb`, `.xls` or `.ods` file.

mod archive;
mod ods;
mod shown;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use calamine::{
    Data, DataRef, Dimensions, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, Xlsb,
    Xlsx, XlsxError,
};
use itertools::Itertools;

use super::{Cell, CellKind, FileContext, FileOptions, Grid};
use crate::base::error::{Error, Result, error};
use crate::base::text::TextList;
use crate::base::watch::Watch;
use crate::base::{limits, text};
use crate::input::choices;
use crate::input::decode::read_chunk;
use crate::input::foreign::OFFICE_SIGNATURE;
use archive::{Formulas, Packed};
use shown::{NumberStyle, shown};

/// The rows of a sheet, each of which has its number for its line.
#[derive(Clone)]
pub struct Sheet {
    pub(in crate::input) name: String,
    pub(in crate::input) grid: Grid,
}

/// The sheet that is wanted, or else the only one that is visible and has something in it.
pub fn read(mut reader: impl Read, file: FileContext) -> Result<Sheet> {
    let mut bytes = Vec::new();
    while read_chunk(&mut reader, &mut bytes)? > 0 {
        file.host.poll()?;
        if bytes.len() > limits::WORKBOOK_BYTES {
            return Err(too_large());
        }
    }

    let workbook = Workbook::open(&bytes, file);
    let sheet = workbook.and_then(|mut workbook| match &file.options.sheet {
        Some(wanted) => workbook.named_sheet(wanted),
        None => workbook.only_sheet(),
    });
    // The workbook's reader reports Ctrl-C as a read that failed.
    file.host.poll().and(sheet)
}

struct Workbook<'a> {
    sheets: Sheets<Watched<'a>>,
    /// Absent from an `.xls` file.
    packed: Option<Packed>,
    file: FileContext<'a>,
}

/// A cell's row and column, from 0.
type Position = (u32, u32);

impl<'a> Workbook<'a> {
    fn open(bytes: &'a [u8], file: FileContext<'a>) -> Result<Workbook<'a>> {
        let reader = || Watched {
            bytes: Cursor::new(bytes),
            watch: file.host,
        };
        let is_packed = !bytes.starts_with(OFFICE_SIGNATURE);
        let packed = is_packed.then(|| archive::inspect(reader())).transpose()?;
        let is_locked = || matches!(Xlsx::new(reader()), Err(XlsxError::Password));
        let sheets = match packed {
            Some(Packed::Xlsx(_)) => Sheets::Xlsx(Xlsx::new(reader()).map_err(damaged)?),
            Some(Packed::Xlsb) => Sheets::Xlsb(Xlsb::new(reader()).map_err(damaged)?),
            Some(Packed::Ods(_)) => Sheets::Ods(Ods::new(reader()).map_err(damaged)?),
            None => Sheets::Xls(Xls::new(reader()).map_err(|cause| {
                if matches!(cause, XlsError::Password) || is_locked() {
                    return error!("this workbook has a password")
                        .help("save a copy that has none");
                }
                damaged(cause)
            })?),
        };
        Ok(Workbook {
            sheets,
            packed,
            file,
        })
    }

    fn visible_names(&self) -> Vec<String> {
        let sheets = self.sheets.sheets_metadata().iter();
        let visible = sheets
            .filter(|it| it.typ == SheetType::WorkSheet && it.visible == SheetVisible::Visible);
        visible.map(|sheet| sheet.name.clone()).collect()
    }

    /// A hidden sheet has a name, but no number.
    fn named_sheet(&mut self, wanted: &str) -> Result<Sheet> {
        let (all, visible) = (self.sheets.sheet_names(), self.visible_names());
        let folded = text::folded(wanted);
        match all.iter().find(|name| text::folded(name) == folded) {
            Some(name) => self.sheet(name),
            None => self.sheet(&visible[choices::among("sheet", &visible).find(wanted)?]),
        }
    }

    fn only_sheet(&mut self) -> Result<Sheet> {
        let names = self.visible_names();
        let mut only = None;
        for (index, name) in names.iter().enumerate() {
            let sheet = self.sheet(name)?;
            if sheet.grid.height() > 0
                && let Some((first, _)) = only.replace((index, sheet))
            {
                return Err(choices::among("sheet", &names).several(first));
            }
        }
        let (_, sheet) = only.ok_or_else(|| error!("there is nothing in it"))?;
        Ok(sheet)
    }

    fn sheet(&mut self, name: &str) -> Result<Sheet> {
        let mut cells = SheetCells::default();
        if let Sheets::Xlsx(workbook) = &mut self.sheets {
            // Only this kind can be read a cell at a time, and tells how a cell is shown.
            let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
            let styles = reader.styles().iter().map(NumberStyle::of).collect_vec();
            while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
                self.file.host.poll()?;
                let style = styles.get(style).copied().unwrap_or_default();
                cells.add(cell.get_position(), &cell.get_value().clone().into(), style)?;
            }
        } else {
            let range = self.sheets.worksheet_range(name).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                self.file.host.poll()?;
                let position = (top + row as u32, left + column as u32);
                cells.add(position, value, NumberStyle::Plain)?;
            }
        }

        let FileOptions { skip, take, .. } = self.file.options;
        for position @ (row, _) in self.unsaved_formulas(name)? {
            if !take.contains(row as usize + 1) {
                cells.put(position, "=", CellKind::Unsaved)?;
            }
        }
        let mut grid = cells.into_grid(&self.merged_regions(name)?, self.file.host)?;
        grid.retain(|row| !skip.contains(row.line));
        let name = name.to_owned();
        Ok(Sheet { name, grid })
    }

    /// The formulas that have no value, or all of them if their values only stand in for some.
    fn unsaved_formulas(&mut self, name: &str) -> Result<Vec<Position>> {
        let Sheets::Xlsx(workbook) = &mut self.sheets else {
            return Ok(Vec::new());
        };
        let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        let (mut unsaved, mut zeros) = (Vec::new(), Vec::new());
        let mut is_worked_out = matches!(self.packed, Some(Packed::Xlsx(Formulas::WorkedOut)));
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
            match cell.value {
                _ if cell.formula.is_none() => {}
                DataRef::Empty => unsaved.push(cell.pos),
                DataRef::Float(0.0) => zeros.push(cell.pos),
                _ => is_worked_out = true,
            }
        }
        unsaved.extend(zeros.into_iter().filter(|_| !is_worked_out));
        Ok(unsaved)
    }

    fn merged_regions(&mut self, name: &str) -> Result<Vec<Dimensions>> {
        match &mut self.sheets {
            Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(name).map_err(damaged),
            Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(name).map_err(damaged),
            Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(name).map_err(damaged),
            Sheets::Ods(workbook) if let Some(Packed::Ods(merges)) = &self.packed => {
                let index = workbook.sheet_names().iter().position(|it| it == name);
                let own = merges.iter().filter(|&&(sheet, _)| Some(sheet) == index);
                Ok(own.map(|&(_, region)| region).collect())
            }
            Sheets::Ods(_) => Ok(Vec::new()),
        }
    }
}

/// The cells of a sheet that are not empty.
#[derive(Default)]
struct SheetCells {
    texts: TextList,
    /// The kind of each, and which of the texts it has.
    cells: BTreeMap<Position, (CellKind, u32)>,
}

impl SheetCells {
    fn add(&mut self, position: Position, value: &Data, style: NumberStyle) -> Result<()> {
        match shown(value, style) {
            (text, _) if text.trim().is_empty() => Ok(()),
            (text, kind) => self.put(position, &text, kind),
        }
    }

    fn put(&mut self, position: Position, text: &str, kind: CellKind) -> Result<()> {
        self.cells.insert(position, (kind, self.texts.len() as u32));
        self.texts.push(text);
        // One shared string may be the value of a million cells.
        if self.texts.bytes() > limits::WORKBOOK_BYTES {
            return Err(too_large());
        }
        if self.texts.len() as u64 > limits::SHEET_CELLS {
            return Err(too_many_cells());
        }
        Ok(())
    }

    /// Its rows, in each of which a merged cell that covers it has its value.
    fn into_grid(mut self, merged: &[Dimensions], watch: &dyn Watch) -> Result<Grid> {
        let columns = self.cells.keys().map(|&(_, column)| column);
        let (left, right) = columns.minmax().into_option().unwrap_or_default();
        let bottom = self.cells.keys().next_back().map_or(0, |&(row, _)| row);
        if (u64::from(bottom) + 1) * (u64::from(right - left) + 1) > limits::SHEET_CELLS {
            return Err(too_many_cells());
        }

        for &Dimensions { start, end } in merged {
            watch.poll()?;
            if let Some(&value) = self.cells.get(&start) {
                let rows = start.0..=end.0.min(bottom);
                self.cells.extend(rows.map(|row| ((row, start.1), value)));
            }
        }

        let mut grid = Grid::default();
        for row in self.cells.keys().map(|&(row, _)| row).dedup() {
            watch.poll()?;
            let cell = |column| match self.cells.get(&(row, column)) {
                Some(&(kind, text)) => kind.of(&self.texts[text as usize]),
                None => Cell::default(),
            };
            grid.push(row as usize + 1, (left..=right).map(cell));
            if grid.bytes() > limits::WORKBOOK_BYTES {
                return Err(too_large());
            }
        }
        Ok(grid)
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

fn too_large() -> Error {
    limits::exceeded_bytes("unpacked, this workbook", limits::WORKBOOK_BYTES)
        .help("save the sheet as CSV")
}

fn too_many_cells() -> Error {
    limits::exceeded("a sheet", limits::SHEET_CELLS, "cells").help("save the sheet as CSV")
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    error!("this workbook cannot be read: {cause}")
        .help("open it in your spreadsheet and save it as CSV")
}
