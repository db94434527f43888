//! Finding a header, and the columns that it names.

use itertools::Itertools;

use super::FileContext;
use super::grid::{CellKind, Grid, Row};
use super::headings::{is_headed, is_heading, is_usual};
use super::options::Headed;
use crate::base::error::{Error, Result, error};
use crate::base::{limits, text};
use crate::input::choices;
use crate::input::lines::{is_among, is_digits};

/// The rows among which a header is looked for.
const PREAMBLE: usize = 20;
/// The rows by which the columns are judged.
pub const SURVEYED_ROWS: usize = 1_000;

/// The columns of a grid, and what stands over them.
#[derive(Clone, Default)]
pub struct Header {
    /// The heading of each column, which is empty if it has none.
    headings: Vec<String>,
    /// Its line, or 0 if the grid has no header. Any rows above it are titles.
    pub line: usize,
    /// The index of the first row below it.
    pub body: usize,
    /// The number of columns that it was written with.
    pub width: Option<usize>,
    /// Whether it could as well be a row of data with a mistake in it.
    is_doubtful: bool,
}

impl Header {
    /// The header that the user's options point to, or that stands above the first row that is
    /// plainly data. `columns` are those that the user has named.
    pub fn find<'a>(
        grid: &Grid,
        columns: impl IntoIterator<Item = &'a str>,
        file: FileContext<'a>,
        is_data: impl Fn(Row) -> bool,
    ) -> Header {
        let stated = file.options.header;
        if stated == Some(Headed::No) || grid.height() == 0 {
            return Header::at(grid, None);
        }

        // A short number names a column by its place, and any cell could equal it.
        let names = columns.into_iter().chain(file.options.columns());
        let names = names.filter(|name| name.len() > 2 || !is_digits(name));
        let names = names.map(text::folded).collect_vec();
        let is_named = |row: Row| row.cells().any(|cell| names.contains(&text::folded(cell)));
        let has_usual = |row: Row| row.cells().filter(|cell| is_usual(cell)).count() > 1;

        let data = grid.rows().position(is_data);
        let preamble = || grid.rows().take(PREAMBLE);
        let usual = || {
            preamble()
                .take(data.unwrap_or(PREAMBLE))
                .position(has_usual)
        };
        let sure = preamble().position(is_named).or_else(usual);
        let row = match data {
            _ if sure.is_some() => sure,
            Some(data) if let Some(row) = above(grid, data) => {
                let mut header = Header::at(grid, Some(row));
                header.is_doubtful = stated.is_none() && resembles(grid.row(row), grid.row(data));
                return header;
            }
            _ if stated.is_some() => preamble().position(|row| row.filled() > 1).or(Some(0)),
            None if grid.height() > 1 && grid.row(0).cells().any(is_usual) => Some(0),
            _ => None,
        };
        Header::at(grid, row)
    }

    /// The header of a grid of one column. Its first row is one if it is one of `usual`, and may be
    /// if it is any other word that heads columns.
    pub fn of_list(grid: &Grid, usual: &str, file: FileContext) -> Result<Header> {
        let Some((first, second)) = grid.rows().next_tuple() else {
            return Ok(Header::at(grid, None));
        };
        let word = first.first_filled();
        let is_headed = match file.options.header {
            Some(stated) => stated == Headed::Yes,
            None if word.len() == 1 && second.first_filled().len() == 1 => false,
            None if is_headed(usual, word) => true,
            None if is_heading(word) => {
                let error = error!("`{word}` may be a heading or an entry");
                let error = passing_over(error.offer("--header no", "keep it"));
                return Err(error.on_line(first.line));
            }
            None => second.has(CellKind::Time) && !first.has(CellKind::Time),
        };
        Ok(Header::at(grid, is_headed.then_some(0)))
    }

    /// The header that is the row with this index, if there is one.
    pub fn at(grid: &Grid, index: Option<usize>) -> Header {
        let (row, body) = (index.map(|it| grid.row(it)), index.map_or(0, |it| it + 1));
        let cells = row.iter().flat_map(|row| row.cells());
        let mut headings = cells.map(str::to_owned).collect_vec();
        let rows = || grid.rows().skip(body).take(SURVEYED_ROWS);

        // R and pandas print no heading over their row numbers.
        let has_index = |row: Row| row.width() == headings.len() + 1 && is_digits(row.cell(0));
        if headings.len() > 1 && body < grid.height() && rows().all(has_index) {
            headings.insert(0, String::new());
        }
        let width = row.map(|_| headings.len());
        let widest = rows().map(Row::width).fold(headings.len(), usize::max);
        headings.resize(widest.min(limits::COLUMNS), String::new());
        Header {
            headings,
            line: row.map_or(0, |row| row.line),
            body,
            width,
            is_doubtful: false,
        }
    }

    /// How many rows are titles, where there is no header: lone cells that are set apart from the
    /// data, or that end with a colon.
    pub fn titles(grid: &Grid, is_data: impl Fn(Row) -> bool) -> usize {
        let data = grid.rows().position(is_data).unwrap_or(0);
        let is_marked = |row: &Row| grid.has_gap_above(data) || row.first_filled().ends_with(':');
        let is_title = |row: &Row| row.filled() == 1 && is_marked(row);
        grid.rows().take(data).take_while(is_title).count()
    }

    pub fn exists(&self) -> bool {
        self.body > 0
    }

    /// Fails if it is in doubt.
    pub fn check(&self) -> Result<()> {
        if !self.is_doubtful {
            return Ok(());
        }
        let cells = self.headings().filter(|it| !it.is_empty()).join(", ");
        let cells = text::excerpt(&cells);
        let error = error!("`{cells}` may be a header, or data that `--header no` keeps");
        Err(passing_over(error).on_line(self.line))
    }

    pub fn headings(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.headings.iter().map(String::as_str)
    }

    pub fn heading(&self, column: usize) -> &str {
        self.headings.get(column).map_or("", String::as_str)
    }

    /// What an option calls a column.
    pub fn label(&self, column: usize) -> String {
        choices::among("column", &self.headings).label(column)
    }

    /// The column with this heading, in any case, or with this number from 1.
    pub fn column(&self, wanted: &str) -> Result<usize> {
        choices::among("column", &self.headings).find(wanted)
    }

    /// The error for a choice among columns, each of which `option` could name.
    pub fn several(&self, columns: &[usize], doubt: &str, option: &str) -> Error {
        const MOST_OFFERED: usize = 4;

        let labels = columns.iter().map(|&column| self.label(column));
        let listed = text::listed(labels.clone(), "and");
        let offers = labels.map(|label| format!("{option} {label}"));
        let error = error!("several columns {doubt}: {listed}");
        offers.take(MOST_OFFERED).fold(error, Error::adding)
    }

    /// What `--only` asks of the rows.
    pub fn filter(&self, file: FileContext) -> Result<RowFilter> {
        let conditions = file.options.only.iter();
        let conditions =
            conditions.map(|it| Ok((self.column(&it.column)?, text::folded(&it.value))));
        let by_column = conditions.process_results(|it| it.into_group_map());
        by_column.map(|it| RowFilter(it.into_iter().collect()))
    }
}

fn passing_over(error: Error) -> Error {
    error.offer("--header yes", "pass over it").literally()
}

/// The last row above the data that is more than a title. Of several such rows together, the first
/// is the header, and the others are rows with mistakes.
fn above(grid: &Grid, data: usize) -> Option<usize> {
    let width = grid.row(data).written();
    if grid.row(data).filled() == 1 {
        return data.checked_sub(1);
    }
    let has_heading = |index: usize| {
        let row = grid.row(index);
        let has_later_cell = row.cells().take(width).skip(1).any(|cell| !cell.is_empty());
        has_later_cell && (row.filled() > 1 || !grid.row(data).cell(0).is_empty())
    };

    let mut header = (0..data).rfind(|&index| has_heading(index))?;
    while header > 0 && !grid.has_gap_above(header) && has_heading(header - 1) {
        header -= 1;
    }
    Some(header)
}

/// Whether a row has nothing to show that it is a header, and no row like this one.
fn resembles(header: Row, data: Row) -> bool {
    const PLACEHOLDERS: &str = "tbd tba tbc todo unknown ?? ??? xx xxx";

    let has_letters = |row: Row| row.first_filled().contains(char::is_alphabetic);
    let is_unlike = header.cell(0).is_empty() != data.cell(0).is_empty()
        || has_letters(header) != has_letters(data)
        || data.has(CellKind::Time);
    let later_cells = || header.cells().skip(1);
    let has_placeholder = later_cells().any(|cell| is_among(PLACEHOLDERS, &cell.to_lowercase()));
    let may_be_data =
        header.filled() <= 2 || later_cells().any(|cell| cell.contains(char::is_numeric));
    has_placeholder || (may_be_data && !is_unlike && !header.cells().any(is_usual))
}

/// For some columns, the values of which a row must have one.
pub struct RowFilter(Vec<(usize, Vec<String>)>);

impl RowFilter {
    #[inline]
    pub fn accepts(&self, row: Row) -> bool {
        let mut columns = self.0.iter();
        columns.all(|(column, values)| values.contains(&text::folded(row.cell(*column))))
    }

    pub fn is_about(&self, column: usize) -> bool {
        self.0.iter().any(|&(chosen, _)| chosen == column)
    }
}
