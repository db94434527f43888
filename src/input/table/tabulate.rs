//! From a grid to a reading: the steps that every form shares.

use itertools::Itertools;

use super::amount::{is_meant_as_number, is_number};
use super::columns::{ChosenColumns, GridColumn, GridColumns, NumberSource};
use super::deck::{self, Deck};
use super::dice::{self, Faces, heads_rolls};
use super::marks::MarkCustom;
use super::reading::{NumberColumn, TableReading, nothing_in, passed_over};
use super::{Grid, GridRow, Headed, TableRequest, totals};
use crate::base::error::{Result, error};
use crate::input::records::CellKind;
use crate::input::records::header::{Header, HeaderClues, Headings, none_match};
use crate::input::records::headings::is_usual;

/// The rows by which a column's kind is judged.
const SAMPLE: usize = 1_000;

/// A file that has been cut into cells.
pub struct Cut {
    pub grid: Grid,
    /// What its form is called.
    pub form: String,
    pub custom: MarkCustom,
    /// Whether it has a header, if the user or its form says.
    pub header: Option<Headed>,
}

impl Cut {
    pub fn new(
        grid: Grid,
        form: impl Into<String>,
        custom: MarkCustom,
        request: TableRequest,
    ) -> Cut {
        let header = request.file.options.header;
        Cut {
            grid,
            form: form.into(),
            custom,
            header,
        }
    }

    /// The same, from a form that shows whether it has a header.
    pub fn headed(self, header: Headed) -> Cut {
        let header = self.header.or(Some(header));
        Cut { header, ..self }
    }

    /// Its reading, if its rows are a name and then a number unless the user names other columns.
    pub fn pairs(self, mut request: TableRequest) -> Result<TableReading> {
        if request.options.columns().next().is_some() {
            return self.tabulate(request);
        }
        request.options.names = Some("1");
        request.options.column.get_or_insert("2");
        let description = self.form.clone();
        Ok(TableReading {
            description,
            ..self.tabulate(request)?
        })
    }

    /// Its reading, from whichever columns hold the names and the numbers.
    pub fn tabulate(mut self, request: TableRequest) -> Result<TableReading> {
        let (origin, only) = (request.file.origin, &request.file.options.only);
        let first_line = self
            .grid
            .rows()
            .next()
            .ok_or_else(|| nothing_in(origin))?
            .line;
        let mut warnings = Vec::new();
        let header = self.keep_body(request, &mut warnings)?;
        let header = header.rows().next();
        let blame = |error| origin.blame(header.map_or(first_line, |row| row.line), error);

        let headings = Headings::of(header, &self.grid.rows().take(SAMPLE).collect_vec());
        let filter = headings.filter(only).map_err(blame)?;
        self.grid.retain(|row| filter.accepts(row));
        let sample = self.grid.rows().take(SAMPLE).collect_vec();
        if sample.is_empty() {
            return Err(origin.blame_whole(none_match(only)));
        }
        if request.options.column.is_none() {
            refuse_unsaved(&sample, request)?;
        }

        let columns = GridColumns::survey(&self.grid, &sample, &headings, request);
        let chosen = columns.choose().map_err(blame)?;
        let description = self.described(&chosen, &headings, request);
        let mut reading = match chosen.numbers {
            NumberSource::Rolls(rolls) => dice::reading(&self.grid, rolls, &chosen, request)?,
            NumberSource::Column(copies)
                if let Some(deck) = self.as_deck(&columns, &chosen, copies) =>
            {
                deck.reading(description, request)?
            }
            numbers => {
                let numbers = match numbers {
                    NumberSource::Column(it) => Some(NumberColumn::of(
                        &self.grid,
                        it.index,
                        it.heading,
                        self.custom,
                        request,
                    )?),
                    _ => None,
                };
                let taken = [
                    Some(chosen.names.index),
                    chosen.groups,
                    numbers.as_ref().map(|it| it.index),
                ];
                let others = columns.all.iter().map(|column| column.index);
                let others = others
                    .filter(|&it| !taken.contains(&Some(it)) && !filter.is_about(it))
                    .collect_vec();

                let width = header
                    .map(|header| header.written + usize::from(header.cell(0) != headings.get(0)));
                let (names, groups) = (chosen.names.index, chosen.groups);
                let is_read =
                    |place| place == names || numbers.as_ref().is_some_and(|it| it.index == place);
                let other_columns = columns
                    .all
                    .iter()
                    .filter(|it| !is_read(it.index) && !it.heading.is_empty());
                let other_columns = other_columns
                    .map(|it| (it.index, it.heading.to_owned()))
                    .collect();
                let mut reading = TableReading {
                    names,
                    numbers,
                    groups,
                    width,
                    headings: headings.clone(),
                    other_columns,
                    ..TableReading::of(self.grid, description, request)
                };
                totals::leave_out(&mut reading, request)?;
                totals::refuse_several_tables(&reading, &headings, &others, request)?;
                reading
            }
        };
        reading.warnings.splice(..0, warnings);
        Ok(reading)
    }

    /// Takes out all but the rows of data, and gives the header as a grid of one row or none.
    fn keep_body(&mut self, request: TableRequest, warnings: &mut Vec<String>) -> Result<Grid> {
        let (grid, origin) = (&mut self.grid, request.file.origin);
        let conditions = request.file.options.only.iter().map(|it| &*it.column);
        let numbered_header = has_numbered_headings(grid).then(|| grid.row(0).line);
        let clues = HeaderClues {
            stated: self.header,
            columns: &request.options.columns().chain(conditions).collect_vec(),
            is_data: &|row| is_data(row) && Some(row.line) != numbered_header,
        };

        let mut header = Grid::default();
        let start = match Header::find(grid, clues) {
            Some(found) => {
                found.check(grid, origin)?;
                let row = grid.row(found.row);
                header.push(row.line, row.cells());
                found.row + 1
            }
            None => titles(grid),
        };
        let end = first_footnote(grid, start).unwrap_or(grid.height());
        if start == end {
            let error = error!("there is a header but no rows")
                .help("if that line is an item, add `--header no`");
            return Err(origin.blame_whole(error));
        }

        let titles = grid.rows().take(start).filter(|_| header.height() == 0);
        let titles = titles.map(|row| ("a title", row));
        let footnote = grid.rows().nth(end).map(|row| ("a footnote", row));
        let warning =
            |(role, row): (_, GridRow)| passed_over(role, origin, row.line, row.first_filled());
        warnings.extend(titles.chain(footnote).map(warning));
        grid.narrow(start..end);
        Ok(header)
    }

    /// Its rows as a deck, if a column says which of them are in the sideboard.
    fn as_deck(
        &self,
        columns: &GridColumns,
        chosen: &ChosenColumns,
        copies: GridColumn,
    ) -> Option<Deck<'static>> {
        let board = |column: &GridColumn, row: GridRow| {
            deck::board_in_cell(column.heading, row.cell(column.index))
        };
        let boards = columns.all.iter().find(|column| {
            column.index != chosen.names.index
                && deck::heads_boards(column.heading)
                && self.grid.rows().any(|row| board(column, row).is_aside())
        })?;

        let mut deck = Deck::default();
        for row in self.grid.rows() {
            deck.add(
                board(boards, row),
                row.line,
                chosen.cells(row, row.cell(copies.index)),
            );
        }
        Some(deck)
    }

    fn described(
        &self,
        chosen: &ChosenColumns,
        headings: &Headings,
        request: TableRequest,
    ) -> String {
        let source = |column: GridColumn| match column.heading {
            "" => format!("column {}", column.index + 1),
            _ => headings.label(column.index),
        };
        let names = format!("{}, with names from {}", self.form, source(chosen.names));
        match chosen.numbers {
            NumberSource::Column(column) => {
                format!(
                    "{names} and {} from {}",
                    request.purpose.noun(),
                    source(column)
                )
            }
            _ => names,
        }
    }
}

/// Whether a row has a number or a roll beside something else. The `2d6` of a header is neither.
pub fn is_data(row: GridRow) -> bool {
    let is_amount = |cell| is_meant_as_number(cell) || Faces::parse(cell).is_some();
    let is_typed = row
        .typed_cells()
        .any(|cell| matches!(cell.kind, CellKind::Time | CellKind::Unsaved));
    row.filled() > 1
        && (is_typed
            || row
                .cells()
                .any(|cell| is_amount(cell) && !heads_rolls(cell)))
}

/// A column of formulas that have no values would be passed over for another.
fn refuse_unsaved(sample: &[GridRow], request: TableRequest) -> Result<()> {
    let fault = |row: &GridRow| {
        let unsaved = row
            .typed_cells()
            .find(|cell| cell.kind == CellKind::Unsaved)?;
        Some(request.file.origin.blame(row.line, unsaved.fault()?))
    };
    sample.iter().find_map(fault).map_or(Ok(()), Err)
}

/// Whether the first row's numbers are headings: the 0, 1 and so on that pandas writes, or years
/// where no other row has them. One year must stand beside a usual heading.
fn has_numbered_headings(grid: &Grid) -> bool {
    let years = |row: GridRow| {
        let is_year = |year: u32| (1900..2100).contains(&year) && !year.is_multiple_of(100);
        let numbers = row.cells().filter(|cell| is_number(cell));
        let are_years = numbers.clone().all(|cell| cell.parse().is_ok_and(is_year));
        if are_years { numbers.count() } else { 0 }
    };
    let Some((first, second)) = grid.rows().next_tuple() else {
        return false;
    };

    let mut numbered = first.cells().skip_while(|cell| cell.is_empty()).zip(0..);
    let is_from_pandas = first.written > 1
        && numbered.all(|(cell, number)| cell == number.to_string())
        && !second.cells().all(is_number);
    let is_headed = first.cells().any(is_usual) || first.cell(0).is_empty();
    let has_years = years(first) > usize::from(!is_headed)
        && grid.height() > 2
        && grid.rows().skip(1).take(SAMPLE).all(|row| years(row) == 0);
    is_from_pandas || has_years
}

/// How many rows are titles, where there is no header: lone cells that are set apart from the
/// table, or that end with a colon. Any other is an item that lacks its number.
fn titles(grid: &Grid) -> usize {
    let data = grid.rows().position(is_data).unwrap_or(0);
    let is_title = |row: &GridRow| {
        row.filled() == 1 && (grid.has_gap_above(data) || row.first_filled().ends_with(':'))
    };
    grid.rows().take(data).take_while(is_title).count()
}

/// The first of some lone cells of prose that are set apart below the table.
fn first_footnote(grid: &Grid, start: usize) -> Option<usize> {
    let is_prose = |text: &str| {
        text.contains([':', '*', '©']) || text.ends_with('.') || text.split(' ').count() > 4
    };
    let is_note = |row: GridRow| row.filled() == 1 && is_prose(row.first_filled());
    let from_the_end = (start + 1..grid.height()).rev();
    let first = from_the_end
        .take_while(|&index| is_note(grid.row(index)))
        .last()?;
    (grid.has_gap_above(first) && grid.row(first - 1).filled() > 1).then_some(first)
}
