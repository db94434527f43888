//! From a grid to a reading: the steps that every form shares.

use itertools::Itertools;

use super::amount::{is_meant_as_number, is_number};
use super::columns::{ChosenColumns, Columns};
use super::deck::Deck;
use super::dice::{self, Faces, heads_rolls};
use super::marks::MarkCustom;
use super::reading::{TableReading, nothing_in, passed_over};
use super::{Grid, Headed, Header, Row, TableRequest, totals};
use crate::base::error::{Error, OnLine, Result, error};
use crate::input::records::CellKind;
use crate::input::records::header::SURVEYED_ROWS;
use crate::input::records::headings::is_usual;

/// A file that has been cut into cells.
#[derive(Default)]
pub struct Cut {
    pub grid: Grid,
    /// What its form is called.
    pub form: String,
    pub custom: MarkCustom,
    /// Whether its first row is a header, if its form says.
    pub header: Option<Headed>,
    /// Whether its rows are a name and then a number, unless the user names other columns.
    pub has_pairs: bool,
}

impl Cut {
    pub fn new(grid: Grid, form: impl Into<String>) -> Cut {
        let form = form.into();
        Cut {
            grid,
            form,
            ..Cut::default()
        }
    }

    /// Its reading, from whichever columns hold the names and the numbers.
    pub fn tabulate(mut self, mut request: TableRequest) -> Result<TableReading> {
        self.has_pairs &= request.options.columns().next().is_none();
        if self.has_pairs {
            request.options.names = Some("1");
            request.options.column.get_or_insert("2");
        }
        let file = request.file;
        let first = self.grid.rows().next().ok_or_else(nothing_in)?.line;
        let (header, warnings) = self.keep_body(request)?;
        let top = first.max(header.line);

        let filter = header.filter(file).on_line(top)?;
        self.grid.retain(|row| filter.accepts(row));
        if self.grid.height() == 0 {
            return Err(file.options.none_match());
        }
        if request.options.column.is_none() {
            refuse_unsaved(&self.grid)?;
        }

        let columns = Columns::of(&self.grid, &header, request);
        let (chosen, filled) = (columns.choose().on_line(top)?, columns.filled);
        let description = self.described(chosen, &header, request);
        let mut reading = match chosen.numbers {
            Some(rolls) if chosen.are_rolls => {
                dice::reading(&self.grid, rolls, header.heading(rolls), chosen, request)?
            }
            _ if let Some(deck) = Deck::in_table(&self.grid, &header, chosen) => {
                deck.reading(description, request)?
            }
            _ => {
                let mut reading = TableReading::of(self.grid, description, request);
                reading.choose(chosen, header, self.custom, request)?;
                reading.others = filled.into_iter().filter(|&it| !chosen.reads(it)).collect();
                totals::leave_out(&mut reading, request)?;
                for &column in &reading.others {
                    if chosen.groups != Some(column) && !filter.is_about(column) {
                        totals::refuse_several_tables(&reading, column, request)?;
                    }
                }
                reading
            }
        };
        reading.warnings.splice(..0, warnings);
        Ok(reading)
    }

    /// Takes out all but the rows of data. Gives the header, and warnings about the rest.
    fn keep_body(&mut self, request: TableRequest) -> Result<(Header, Vec<Error>)> {
        let (grid, file) = (&mut self.grid, request.file);
        let numbered = has_numbered_headings(grid).then(|| grid.row(0).line);
        let is_below = |row: Row| is_data(row) && Some(row.line) != numbered;
        let header = match self.header.filter(|_| file.options.header.is_none()) {
            Some(headed) => Header::at(grid, (headed == Headed::Yes).then_some(0)),
            None => Header::find(grid, request.options.columns(), file, is_below),
        };
        header.check()?;

        let titles = if header.exists() {
            0
        } else {
            Header::titles(grid, is_data)
        };
        let start = header.body + titles;
        let end = first_footnote(grid, start).unwrap_or(grid.height());
        if start == end {
            let error = error!("there is a header but no rows");
            return Err(error.help("if that line is an item, add `--header no`"));
        }

        let titles = grid.rows().take(titles).map(|row| ("a title", row));
        let footnote = grid.rows().nth(end).map(|row| ("a footnote", row));
        let warning = |(role, row): (_, Row)| passed_over(role, row.line, row.first_filled());
        let warnings = titles.chain(footnote).map(warning).collect();
        grid.narrow(start..end);
        Ok((header, warnings))
    }

    fn described(&self, chosen: ChosenColumns, header: &Header, request: TableRequest) -> String {
        let source = |column| match header.heading(column) {
            "" => format!("column {}", column + 1),
            _ => header.label(column),
        };
        let names = format!("{}, with names from {}", self.form, source(chosen.names));
        match chosen.numbers.map(source) {
            _ if self.has_pairs => self.form.clone(),
            Some(numbers) => format!("{names} and {} from {numbers}", request.purpose.noun()),
            None => names,
        }
    }
}

/// Whether a row has a number or a roll beside something else. The `2d6` of a header is neither.
pub fn is_data(row: Row) -> bool {
    let is_amount = |it| (is_meant_as_number(it) || Faces::parse(it).is_some()) && !heads_rolls(it);
    let is_typed = row.has(CellKind::Time) || row.has(CellKind::Unsaved);
    row.filled() > 1 && (is_typed || row.cells().any(is_amount))
}

/// A column of formulas that have no values would be passed over for another.
fn refuse_unsaved(grid: &Grid) -> Result<()> {
    let unsaved = grid.rows().find(|row| row.has(CellKind::Unsaved));
    match unsaved.zip(CellKind::Unsaved.of("").fault()) {
        Some((row, fault)) => Err(fault.on_line(row.line)),
        None => Ok(()),
    }
}

/// Whether the first row's numbers are headings: the 0, 1 and so on that pandas writes, or years
/// where no other row has them. One year must stand beside a usual heading.
fn has_numbered_headings(grid: &Grid) -> bool {
    let years = |row: Row| {
        let is_year = |year: u32| (1900..2100).contains(&year) && !year.is_multiple_of(100);
        let numbers = row.cells().filter(|cell| is_number(cell));
        let are_years = numbers.clone().all(|cell| cell.parse().is_ok_and(is_year));
        if are_years { numbers.count() } else { 0 }
    };
    let Some((first, second)) = grid.rows().next_tuple() else {
        return false;
    };

    let mut numbered = first.cells().skip_while(|cell| cell.is_empty()).zip(0..);
    let is_from_pandas = first.written() > 1
        && numbered.all(|(cell, number)| cell == number.to_string())
        && !second.cells().all(is_number);
    let is_headed = first.cells().any(is_usual) || first.cell(0).is_empty();
    let mut body = grid.rows().skip(1).take(SURVEYED_ROWS);
    let has_years = years(first) > usize::from(!is_headed) && body.len() > 1;
    is_from_pandas || (has_years && body.all(|row| years(row) == 0))
}

/// The first of some lone cells of prose that are set apart below the table.
fn first_footnote(grid: &Grid, start: usize) -> Option<usize> {
    let is_prose = |text: &str| {
        text.contains([':', '*', '©']) || text.ends_with('.') || text.split(' ').count() > 4
    };
    let is_note = |row: &Row| row.filled() == 1 && is_prose(row.first_filled());
    let from_the_end = grid.rows().skip(start + 1).rev();
    let notes = from_the_end.take_while(is_note).count();
    let first = Some(grid.height() - notes).filter(|_| notes > 0)?;
    (grid.has_gap_above(first) && grid.row(first - 1).filled() > 1).then_some(first)
}
