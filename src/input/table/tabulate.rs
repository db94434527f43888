//! From a grid to a reading: the steps that every form with columns shares.

use std::ops::Range;

use super::columns::{ChosenColumns, GridColumn, GridColumns, NumberSource};
use super::deck::{self, Deck};
use super::grid::Grid;
use super::marks::{self, MarkCustom};
use super::reading::{NumberColumn, TableReading, nothing_in, without_total};
use super::{TableRequest, dice, header, headings};
use crate::base::error::{Result, error};
use crate::base::number::parse::DecimalMark;

/// A text that has been cut into cells.
pub struct Cut {
    pub grid: Grid,
    /// What its form is called.
    pub form: String,
    pub custom: MarkCustom,
}

impl Cut {
    pub fn new(grid: Grid, form: impl Into<String>, custom: MarkCustom) -> Cut {
        Cut {
            grid,
            form: form.into(),
            custom,
        }
    }

    /// Its reading, from whichever columns hold the names and the numbers.
    pub fn tabulate(self, request: TableRequest) -> Result<TableReading> {
        let origin = request.origin;
        if self.grid.height() == 0 {
            return Err(nothing_in(origin));
        }

        let mut warnings = Vec::new();
        let header = header::find(&self.grid, request.options);
        let rows = header::body(&self.grid, header, request, &mut warnings);
        if rows.is_empty() {
            let error = error!("there is a header but no rows")
                .help("if that line is an item, add `--header no`");
            return Err(origin.blame_whole(error));
        }

        let first_line = self.grid.row(header.unwrap_or(rows.start)).line;
        let header = header.map(|header| self.grid.row(header));
        let columns = GridColumns::survey(&self.grid, header, rows.clone(), request);
        let chosen = columns.choose();
        let chosen = chosen.map_err(|error| origin.blame(first_line, error))?;
        if rows.len() > 2 && chosen.may_only_number_rows() && request.options.column.is_none() {
            warnings.push(deck::running_index_warning(first_line, request));
        }

        let description = self.described(&chosen, request);
        let mut reading = if let NumberSource::Rolls(rolls) = chosen.numbers {
            self.rolled(rows, rolls, &chosen, request)?
        } else if let Some(deck) = self.as_deck(rows.clone(), &columns, &chosen) {
            deck.reading(description, request)?
        } else {
            let reading = TableReading {
                numbers: self.number_column(rows.clone(), chosen.numbers, request)?,
                rows,
                names: chosen.names.index,
                groups: chosen.groups.map(|column| column.index),
                width: columns.width,
                ..TableReading::of(self.grid, description)
            };
            without_total(reading, origin)?
        };
        reading.warnings.splice(..0, warnings);
        Ok(reading)
    }

    /// Its reading, if it has a name and then a number in each of these rows.
    pub fn pairs(self, rows: Range<usize>, request: TableRequest) -> Result<TableReading> {
        let mark = marks::of_column(self.grid.rows_in(rows.clone()), 1, self.custom, request)?;
        Ok(TableReading {
            rows,
            numbers: Some(NumberColumn::at(1, mark)),
            ..TableReading::of(self.grid, self.form)
        })
    }

    fn number_column(
        &self,
        rows: Range<usize>,
        source: NumberSource,
        request: TableRequest,
    ) -> Result<Option<NumberColumn>> {
        let NumberSource::Column(column) = source else {
            return Ok(None);
        };
        let mark = marks::of_column(self.grid.rows_in(rows), column.index, self.custom, request)?;
        Ok(Some(NumberColumn {
            heading: column.heading.clone(),
            is_reciprocal: headings::heads_reciprocals(&column.heading),
            ..NumberColumn::at(column.index, mark)
        }))
    }

    fn rolled(
        &self,
        rows: Range<usize>,
        rolls: &GridColumn,
        chosen: &ChosenColumns,
        request: TableRequest,
    ) -> Result<TableReading> {
        let rows = self.grid.rows_in(rows);
        let (dice, ways) =
            dice::ways_of_rows(rows.clone(), rolls.index, &rolls.heading, request.origin)?;

        let mut grid = Grid::default();
        for (row, ways) in rows.zip(ways) {
            grid.push(row.line, chosen.cells(row, &ways.to_string()));
        }
        let description = format!("a table of {dice} rolls");
        Ok(TableReading::adding_up(
            grid,
            DecimalMark::Point,
            description,
        ))
    }

    /// Its rows as a deck, if a column says which of them are in the sideboard.
    fn as_deck(
        &self,
        rows: Range<usize>,
        columns: &GridColumns,
        chosen: &ChosenColumns,
    ) -> Option<Deck<'_>> {
        let NumberSource::Column(copies) = chosen.numbers else {
            return None;
        };
        let rows = self.grid.rows_in(rows);
        let board = columns.all.iter().find(|column| {
            let mut cells = rows.clone().map(|row| row.cell(column.index));
            column.index != chosen.names.index
                && deck::heads_boards(&column.heading)
                && cells.any(|cell| deck::board_in_cell(&column.heading, cell).is_aside())
        })?;

        let mut deck = Deck::default();
        for row in rows {
            let board = deck::board_in_cell(&board.heading, row.cell(board.index));
            deck.add(board, row.line, chosen.cells(row, row.cell(copies.index)));
        }
        Some(deck)
    }

    fn described(&self, chosen: &ChosenColumns, request: TableRequest) -> String {
        let source = |column: &GridColumn| match column.heading.as_str() {
            "" => format!("column {}", column.label()),
            _ => column.label(),
        };
        let names = format!("{}, with names from {}", self.form, source(chosen.names));
        match chosen.numbers {
            NumberSource::Column(column) => {
                let noun = request.purpose.noun();
                format!("{names} and {noun} from {}", source(column))
            }
            _ => names,
        }
    }
}
