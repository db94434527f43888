//! Finding a header, and the columns that it names.

use itertools::Itertools;

use super::FileContext;
use super::grid::{CellKind, Grid, GridRow};
use super::headings::{is_headed, is_heading, is_usual};
use super::options::{Condition, Headed};
use crate::base::error::{Error, Result, error};
use crate::base::{limits, quoting, text};
use crate::input::Origin;
use crate::input::lines::{is_among, is_digits, named_or_numbered};

/// The rows among which a header is looked for.
const PREAMBLE: usize = 20;

/// What tells a header from the rows below it.
pub struct HeaderClues<'a> {
    /// What the user or the file's form says.
    pub stated: Option<Headed>,
    /// The columns that the user has named.
    pub columns: &'a [&'a str],
    /// Whether a row is plainly data.
    pub is_data: &'a dyn Fn(GridRow) -> bool,
}

#[derive(Clone, Copy)]
pub struct Header {
    /// Its index in the grid. Any rows above it are titles.
    pub row: usize,
    /// Whether it could as well be a row of data with a mistake in it.
    is_doubtful: bool,
}

impl Header {
    pub fn find(grid: &Grid, clues: HeaderClues) -> Option<Header> {
        if clues.stated == Some(Headed::No) || grid.height() == 0 {
            return None;
        }
        let sure = |row| {
            Some(Header {
                row,
                is_doubtful: false,
            })
        };
        let data = grid.rows().position(clues.is_data);

        // A short number names a column by its place, and any cell could equal it.
        let names = clues
            .columns
            .iter()
            .filter(|name| name.len() > 2 || !is_digits(name));
        let names = names.map(|name| text::folded(name)).collect_vec();
        let is_named = |row: GridRow| row.cells().any(|cell| names.contains(&text::folded(cell)));
        let has_usual = |row: GridRow| row.cells().filter(|cell| is_usual(cell)).count() > 1;
        let preamble = || grid.rows().take(PREAMBLE);
        let above_data = || preamble().take(data.unwrap_or(PREAMBLE));
        if let Some(row) = preamble()
            .position(is_named)
            .or_else(|| above_data().position(has_usual))
        {
            return sure(row);
        }

        let above = data.and_then(|data| Some((above(grid, data)?, grid.row(data))));
        match (above, clues.stated) {
            (Some((row, _)), Some(_)) => sure(row),
            (Some((row, data)), None) => {
                let is_doubtful = resembles(grid.row(row), data);
                Some(Header { row, is_doubtful })
            }
            (None, Some(_)) => sure(preamble().position(|row| row.filled() > 1).unwrap_or(0)),
            (None, None) if data.is_some() || grid.height() == 1 => None,
            (None, None) => sure(0).filter(|_| grid.row(0).cells().any(is_usual)),
        }
    }

    /// Fails if it is in doubt.
    pub fn check(self, grid: &Grid, origin: Origin) -> Result<()> {
        if !self.is_doubtful {
            return Ok(());
        }
        let row = grid.row(self.row);
        let cells = row.cells().filter(|cell| !cell.is_empty()).join(", ");
        let error = error!(
            "`{}` may be a header, or data that `--header no` keeps",
            text::excerpt(&cells)
        );
        Err(origin.blame(row.line, offering_header(error)))
    }
}

/// Whether a list's first line is a heading. It is if it is one of `usual`, and may be if it is any
/// other word that heads columns.
pub fn heads_list(first: GridRow, usual: &str, file: FileContext) -> Result<bool> {
    let word = first.first_filled();
    match file.options.header {
        Some(stated) => Ok(stated == Headed::Yes),
        None if is_headed(usual, word) => Ok(true),
        None if is_heading(word) => {
            let error = error!("`{word}` may be a heading or an entry");
            let error = error.adding("--header no").in_order_to("keep it");
            Err(file.origin.blame(first.line, offering_header(error)))
        }
        None => Ok(false),
    }
}

fn offering_header(error: Error) -> Error {
    error
        .adding("--header yes")
        .in_order_to("pass over it")
        .literally()
}

/// The last row above the data that is more than a title. Of several such rows together, the first
/// is the header, and the others are rows with mistakes.
fn above(grid: &Grid, data: usize) -> Option<usize> {
    let width = grid.row(data).written;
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
fn resembles(header: GridRow, data: GridRow) -> bool {
    const PLACEHOLDERS: &str = "tbd tba tbc todo unknown ?? ??? xx xxx";

    let has_letters = |row: GridRow| row.first_filled().contains(char::is_alphabetic);
    let is_unlike = header.cell(0).is_empty() != data.cell(0).is_empty()
        || has_letters(header) != has_letters(data)
        || data.typed_cells().any(|cell| cell.kind == CellKind::Time);
    let later_cells = || header.cells().skip(1);
    let has_placeholder = later_cells().any(|cell| is_among(PLACEHOLDERS, &cell.to_lowercase()));
    let may_be_data =
        header.filled() <= 2 || later_cells().any(|cell| cell.contains(char::is_numeric));
    has_placeholder || (may_be_data && !is_unlike && !header.cells().any(is_usual))
}

/// The heading of each column, which is empty if it has none.
#[derive(Clone)]
pub struct Headings(Vec<String>);

impl Headings {
    /// The headings over these first rows of a body.
    pub fn of(header: Option<GridRow>, rows: &[GridRow]) -> Headings {
        let cells = header.iter().flat_map(|row| row.cells());
        let mut headings = cells.map(str::to_owned).collect_vec();

        // R and pandas print no heading over their row numbers.
        let has_index = |row: &GridRow| row.width() == headings.len() + 1 && is_digits(row.cell(0));
        if headings.len() > 1 && !rows.is_empty() && rows.iter().all(has_index) {
            headings.insert(0, String::new());
        }
        let widest = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        headings.resize(
            widest.max(headings.len()).min(limits::COLUMNS),
            String::new(),
        );
        Headings(headings)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.iter().map(String::as_str)
    }

    pub fn get(&self, column: usize) -> &str {
        self.0.get(column).map_or("", String::as_str)
    }

    /// What an option calls a column.
    pub fn label(&self, column: usize) -> String {
        match self.get(column) {
            "" => (column + 1).to_string(),
            heading => quoting::word(&text::excerpt(heading)).into_owned(),
        }
    }

    /// The column with this heading, in any case, or with this number from 1.
    pub fn find(&self, wanted: &str) -> Result<usize> {
        named_or_numbered(wanted, &self.0).ok_or_else(|| {
            let labels = (0..self.0.len()).map(|column| self.label(column));
            let known = format!("the columns are {}", text::listed(labels, "and"));
            error!("there is no column `{wanted}`").suggest(wanted, self.iter(), known)
        })
    }

    /// The error for a choice among columns, each of which `option` could name.
    pub fn several(&self, columns: &[usize], doubt: &str, option: &str) -> Error {
        const MOST_OFFERED: usize = 4;

        let labels = columns.iter().map(|&column| self.label(column));
        let error = error!(
            "several columns {doubt}: {}",
            text::listed(labels.clone(), "and")
        );
        let offers = labels
            .take(MOST_OFFERED)
            .map(|label| format!("{option} {label}"));
        offers.fold(error, Error::adding)
    }

    pub fn filter(&self, conditions: &[Condition]) -> Result<RowFilter> {
        let resolve = |it: &Condition| Ok((self.find(&it.column)?, text::folded(&it.value)));
        let conditions: Vec<_> = conditions.iter().map(resolve).collect::<Result<_>>()?;
        let by_column = conditions.into_iter().into_group_map();
        Ok(RowFilter(by_column.into_iter().collect()))
    }
}

/// For some columns, the values of which a row must have one.
pub struct RowFilter(Vec<(usize, Vec<String>)>);

impl RowFilter {
    pub fn accepts(&self, row: GridRow) -> bool {
        let mut columns = self.0.iter();
        columns.all(|(column, values)| values.contains(&text::folded(row.cell(*column))))
    }

    pub fn is_about(&self, column: usize) -> bool {
        self.0.iter().any(|&(chosen, _)| chosen == column)
    }
}

/// The error for conditions that no row meets.
pub fn none_match(conditions: &[Condition]) -> Error {
    let written = conditions
        .iter()
        .map(|it| format!("`{}={}`", it.column, it.value));
    error!("no row has {}", text::listed(written, "and"))
}
