//! Which columns of a table hold its names and its numbers.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::amount::{is_meant_as_number, is_number, is_rest};
use super::dice::{DiceRoll, Faces, heads_rolls};
use super::{Grid, Header, Row, TableFormat, TablePurpose, TableRequest};
use crate::base::error::{Error, Result, error};
use crate::input::records::CellKind;
use crate::input::records::header::SURVEYED_ROWS;
use crate::input::records::headings::{
    heads_amounts, heads_copies, heads_counts, heads_index, heads_names, heads_printings,
    heads_reciprocals, is_headed,
};

/// How tetro's own tables begin. In each, the second column is the one to read back.
const OWN_HEADERS: [[&str; 3]; 3] = [
    ["name", "weight", "chance"],
    ["name", "copies", "chance"],
    ["name", "count", "share"],
];

/// The columns that a table is read from.
#[derive(Clone, Copy, Default)]
pub struct ChosenColumns {
    pub names: usize,
    /// Absent if a pool has one copy for each row.
    pub numbers: Option<usize>,
    /// Whether the numbers are the rolls of some dice.
    pub are_rolls: bool,
    pub groups: Option<usize>,
}

impl ChosenColumns {
    /// A row's name, this amount, and the row's groups.
    pub fn cells<'a>(self, row: Row<'a>, amount: &'a str) -> [&'a str; 3] {
        let groups = self.groups.map_or("", |column| row.cell(column));
        [row.cell(self.names), amount, groups]
    }

    /// Whether a column has the names or the numbers.
    pub fn reads(self, column: usize) -> bool {
        self.names == column || self.numbers == Some(column)
    }
}

/// The columns of a table's body, which are judged by its first rows.
pub struct Columns<'a> {
    grid: &'a Grid,
    header: &'a Header,
    /// Those that have something in them.
    pub filled: Vec<usize>,
    request: TableRequest<'a>,
}

impl<'a> Columns<'a> {
    pub fn of(grid: &'a Grid, header: &'a Header, request: TableRequest<'a>) -> Columns<'a> {
        let is_filled = |&it: &usize| grid.column(it).take(SURVEYED_ROWS).any(|it| !it.is_empty());
        let filled = (0..header.headings().len()).filter(is_filled).collect();
        Columns {
            grid,
            header,
            filled,
            request,
        }
    }

    pub fn choose(&self) -> Result<ChosenColumns> {
        let options = self.request.options;
        let find = |wanted: Option<&str>| wanted.map(|wanted| self.find(wanted)).transpose();
        let groups = options
            .groups
            .map(|it| self.header.column(it))
            .transpose()?;
        let (usual_names, usual_numbers) = self.known_export().unzip();
        let names = find(options.names)?.or(usual_names);
        let numbers =
            find(options.column.filter(|_| !options.ignores_numbers()))?.or(usual_numbers);

        let mut free = self.filled.clone();
        free.retain(|&column| ![names, numbers, groups].contains(&Some(column)));
        let rolls = match numbers {
            Some(chosen) => Some(chosen).filter(|&chosen| self.is_rolls(chosen)),
            None => self.column_of_rolls(&free, names.is_some())?,
        };
        free.retain(|&column| Some(column) != rolls);

        let numbers = numbers.or(rolls);
        let (numeric, textual) = self.candidates(free, names.is_some(), numbers.is_some());
        let numbers = match numbers {
            _ if options.ignores_numbers() => None,
            None => self.numbers_among(numeric)?,
            chosen => chosen,
        };
        let names = names.map_or_else(|| self.names_among(&textual), Ok)?;
        if let (Some(numbers), None, None) = (numbers, rolls, options.column) {
            self.check_guess(numbers, names)?;
        }
        let are_rolls = rolls.is_some();
        Ok(ChosenColumns {
            names,
            numbers,
            are_rolls,
            groups,
        })
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.grid.column(column).take(SURVEYED_ROWS)
    }

    fn filled_cells(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.cells(column).filter(|cell| !cell.is_empty())
    }

    fn is_headed(&self, column: usize, heads: fn(&str) -> bool) -> bool {
        heads(self.header.heading(column))
    }

    fn is_numeric(&self, column: usize) -> bool {
        let cells = || self.filled_cells(column);
        if is_headed("name item", self.header.heading(column)) {
            return cells().all(is_number);
        }
        let amounts = cells().filter(|cell| is_meant_as_number(cell) || is_rest(cell));
        cells().any(is_number) && 2 * amounts.count() >= cells().count()
    }

    /// Whether it is a list, or a field inside another as `drop.weight` is.
    fn is_inner(&self, column: usize) -> bool {
        let heading = self.header.heading(column);
        let is_key = |key: &str| key.len() > 1 && !key.contains(' ');
        let is_list = |row: Row| row.typed(column).kind == CellKind::List;
        (heading.contains('.') && heading.split('.').all(is_key))
            || self.grid.rows().take(SURVEYED_ROWS).any(is_list)
    }

    /// Whether it is the first, and only numbers the rows.
    fn is_index(&self, column: usize) -> bool {
        let looks_so = if self.header.headings().all(str::is_empty) {
            counts_rows(self.cells(column)) && self.filled.len() > 2
        } else {
            self.is_headed(column, heads_index)
        };
        column == self.filled[0] && looks_so
    }

    fn is_rolls(&self, column: usize) -> bool {
        let mut faces = self.filled_cells(column).filter_map(Faces::parse);
        if 2 * faces.clone().count() <= self.filled_cells(column).count() {
            return false;
        }
        // Beside a name, `Roll` may be what a player rolled.
        let is_placed_so = column == self.filled[0] || counts_rows(self.cells(column));
        let looks_so =
            (is_placed_so && self.is_headed(column, heads_rolls)) || faces.any(Faces::is_range);
        self.request.options.format == Some(TableFormat::Rolls)
            || (looks_so && self.request.purpose != TablePurpose::Counts)
    }

    fn find(&self, wanted: &str) -> Result<usize> {
        let column = Some(self.header.column(wanted)?).filter(|it| self.filled.contains(it));
        column.ok_or_else(|| error!("the column `{wanted}` is empty"))
    }

    /// The names and the numbers of a table that tetro wrote, of a loot table, or of a deck
    /// builder's, in which a card has a row for each printing.
    fn known_export(&self) -> Option<(usize, usize)> {
        let outer_keys = self.header.headings().filter_map(|it| it.split('.').next());
        let is_own = |own: &[&str; 3]| outer_keys.clone().take(own.len()).eq(*own);
        let headed = |heads| {
            self.filled
                .iter()
                .copied()
                .find(|&it| self.is_headed(it, heads))
        };
        if OWN_HEADERS.iter().any(is_own) {
            self.filled.iter().copied().next_tuple()
        } else if self.request.options.is_loot {
            let items = headed(|it| is_headed("item", it)).or(headed(heads_names));
            let weights =
                headed(|it| (heads_amounts(it) && !heads_copies(it)) || heads_reciprocals(it));
            items.zip(weights.or(headed(|it| is_headed("rarity", it))))
        } else {
            headed(heads_printings).filter(|_| self.request.is_pool())?;
            headed(heads_names).zip(headed(|it| heads_copies(it) && !it.contains(' ')))
        }
    }

    /// The column of rolls, if there is one and it is not itself the names, as the ranges of a
    /// histogram are. Beside other numbers it must be headed by its dice.
    fn column_of_rolls(&self, free: &[usize], has_names: bool) -> Result<Option<usize>> {
        let (mut rolls, others): (Vec<usize>, Vec<usize>) =
            free.iter().partition(|&&it| self.is_rolls(it));
        if self.request.options.format == Some(TableFormat::Rolls) {
            let first = rolls.first().copied().map(Some);
            return first.ok_or_else(|| error!("no column holds rolls, such as 4 or 01-60"));
        }

        if !rolls.is_empty() && others.iter().any(|&it| self.is_numeric(it)) {
            let has_names = has_names || others.iter().any(|&it| !self.is_numeric(it));
            rolls
                .retain(|&it| has_names && DiceRoll::in_heading(self.header.heading(it)).is_some());
        }
        let only = rolls.iter().copied().at_most_one();
        only.map_err(|_| {
            self.header
                .several(&rolls, "could hold the rolls", "--column")
        })
    }

    /// The free columns that could hold the numbers, and those that could hold the names.
    fn candidates(
        &self,
        free: Vec<usize>,
        has_names: bool,
        has_numbers: bool,
    ) -> (Vec<usize>, Vec<usize>) {
        let (mut numeric, mut textual) = free.into_iter().partition(|&it| self.is_numeric(it));
        prefer(&mut numeric, |it| {
            !self.is_inner(it) || self.is_headed(it, heads_amounts)
        });
        prefer(&mut textual, |it| !self.is_inner(it));

        // Names may be numbers, as the faces of a die are.
        if !has_names && textual.is_empty() && !numeric.is_empty() {
            let is_spare_index = self.is_index(numeric[0]) && numeric.len() > 2;
            textual.push(numeric.remove(usize::from(is_spare_index)));
        }
        numeric.retain(|&column| !self.is_index(column));

        let last_is_amounts = textual
            .last()
            .is_some_and(|&it| self.is_headed(it, heads_amounts));
        if has_numbers || !numeric.is_empty() {
            // A column of occasional notes cannot be the names.
            prefer(&mut textual, |it| !self.cells(it).any(str::is_empty));
        } else if (last_is_amounts || !self.request.is_pool())
            && textual.len() > usize::from(!has_names)
        {
            // The numbers may be wrong in every row, and the error should then name the first.
            numeric.extend(textual.pop());
        }
        (numeric, textual)
    }

    fn numbers_among(&self, mut numeric: Vec<usize>) -> Result<Option<usize>> {
        let purpose = self.request.purpose;
        let is_headed_for_it = |&&column: &&usize| match purpose {
            TablePurpose::Pool => self.is_headed(column, heads_copies),
            TablePurpose::Counts => self.is_headed(column, heads_counts),
            // A game's table may well give each item's weight in kilograms, beside its chance.
            TablePurpose::Weights => false,
        };
        let headed = numeric.iter().filter(is_headed_for_it).exactly_one().ok();

        match (&numeric[..], headed) {
            (&[only], _) | (_, Some(&only)) => Ok(Some(only)),
            ([], _) if self.request.is_pool() => Ok(None),
            ([], _) => Err(error!("no column holds {}", purpose.noun())
                .help("add one; or use `pool`, which gives each name one copy")),
            _ => {
                numeric.sort_by_key(|&column| !self.is_inner(column));
                let error = self
                    .header
                    .several(&numeric, "could hold the numbers", "--column");
                let outer = numeric.iter().filter(|&&column| !self.is_inner(column));
                Err(if outer.count() == 1 {
                    error.literally()
                } else {
                    error
                })
            }
        }
    }

    /// Fails if the only numbers may be no amounts at all, as ages and rows' numbers are not.
    fn check_guess(&self, numbers: usize, names: usize) -> Result<()> {
        let (heading, label) = (self.header.heading(numbers), self.header.label(numbers));
        let error = if heads_amounts(heading) || heads_counts(heading) {
            return Ok(());
        } else if numbers < names && self.grid.height() > 2 && counts_rows(self.cells(numbers)) {
            running_index(self.request)
        } else if self.request.is_pool() && heading.contains(char::is_alphabetic) {
            one_copy_each(error!("the numbers under {label} may not be copies"))
        } else {
            return Ok(());
        };
        Err(as_amounts(
            error,
            &format!("--column {label}"),
            self.request,
        ))
    }

    /// The only column of text, or the only one that differs in every row.
    fn names_among(&self, textual: &[usize]) -> Result<usize> {
        match *textual {
            [] => return Err(error!("no column is left to hold the names")),
            [only] => return Ok(only),
            _ => {}
        }

        let mut distinct = Vec::new();
        for &column in textual {
            self.request.poll()?;
            let mut seen = FxHashSet::default();
            if self.grid.column(column).all(|cell| seen.insert(cell)) {
                distinct.push(column);
            }
        }

        // Names that repeat beside notes that do not are still the names.
        let is_headed_so = |&column: &usize| self.is_headed(column, heads_names);
        let error = self
            .header
            .several(textual, "could hold the names", "--names");
        match distinct[..] {
            [only] if is_headed_so(&only) || !textual.iter().any(is_headed_so) => Ok(only),
            [only] if !self.request.is_pool() => {
                let option = format!("--names {}", self.header.label(only));
                Err(error
                    .without_advice()
                    .offer(option, "take the one that differs in every row"))
            }
            _ => Err(error),
        }
    }
}

/// Keeps only the columns that are better, if any is.
fn prefer(columns: &mut Vec<usize>, is_better: impl Fn(usize) -> bool) {
    if columns.iter().any(|&column| is_better(column)) {
        columns.retain(|&column| is_better(column));
    }
}

/// Whether some cells count up by one from 0 or 1.
pub fn counts_rows<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let counts_from = |first: usize| {
        cells
            .clone()
            .zip(first..)
            .all(|(cell, it)| cell == it.to_string())
    };
    counts_from(0) || counts_from(1)
}

/// The error for numbers that go 1, 2, 3, with the offer to take them for no amounts.
pub fn running_index(request: TableRequest) -> Error {
    let error = error!("the numbers count up by one, and may only number the rows");
    match request.purpose {
        TablePurpose::Pool => one_copy_each(error),
        _ => error.offer("--format rolls", "give each row the same chance"),
    }
}

/// Offers the option that takes some doubtful numbers as they stand.
pub fn as_amounts(error: Error, option: &str, request: TableRequest) -> Error {
    let purpose = format!("read them as {}", request.purpose.noun());
    error.offer(option, purpose).literally()
}

fn one_copy_each(error: Error) -> Error {
    error.offer("--column none", "take one copy of each name")
}
