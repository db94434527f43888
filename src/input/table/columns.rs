//! Which columns of a table hold its names and its numbers.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::amount::{is_meant_as_number, is_number, is_rest};
use super::dice::{DiceRoll, Faces, heads_rolls};
use super::{Grid, GridRow, TableFormat, TablePurpose, TableRequest};
use crate::base::error::{Error, Result, error};
use crate::input::records::CellKind;
use crate::input::records::header::Headings;
use crate::input::records::headings::{self, is_headed};

/// How tetro's own tables begin. In each, the second column is the one to read back.
const OWN_HEADERS: [[&str; 3]; 3] = [
    ["name", "weight", "chance"],
    ["name", "copies", "chance"],
    ["name", "count", "share"],
];

/// A column that has something in it.
#[derive(Clone, Copy)]
pub struct GridColumn<'a> {
    pub index: usize,
    pub heading: &'a str,
    /// Whether it is a list, or a field inside another field.
    is_inner: bool,
    /// Whether it counts up by one from 0 or 1.
    pub counts_rows: bool,
    is_numeric: bool,
    /// Whether it has something in every row.
    is_full: bool,
    /// Whether it is mostly rolls of a die, and whether any of those is a range.
    has_faces: bool,
    has_ranges: bool,
}

impl<'a> GridColumn<'a> {
    fn survey(index: usize, heading: &'a str, sample: &[GridRow]) -> Option<GridColumn<'a>> {
        let all = sample.iter().map(|row| row.cell(index));
        let cells: Vec<&str> = all.clone().filter(|cell| !cell.is_empty()).collect();
        if cells.is_empty() {
            return None;
        }

        let is_amount = |cell: &&&str| is_meant_as_number(cell) || is_rest(cell);
        let numbers = cells.iter().filter(is_amount);
        let faces = cells.iter().filter_map(|cell| Faces::parse(cell));
        let counts_from = |first: usize| {
            let mut numbered = all.clone().zip(first..);
            numbered.all(|(cell, number)| cell == number.to_string())
        };
        let is_mostly_numbers = 2 * numbers.count() >= cells.len();
        let has_numbers = if is_headed("name item", heading) {
            cells.iter().all(|cell| is_number(cell))
        } else {
            cells.iter().any(|cell| is_number(cell))
        };

        Some(GridColumn {
            index,
            heading,
            is_inner: sample
                .iter()
                .any(|row| row.typed(index).kind == CellKind::List)
                || is_inner_field(heading),
            counts_rows: counts_from(0) || counts_from(1),
            is_numeric: has_numbers && is_mostly_numbers,
            is_full: cells.len() == sample.len(),
            has_faces: 2 * faces.clone().count() > cells.len(),
            has_ranges: faces.clone().any(Faces::is_range),
        })
    }
}

/// Whether a heading is keys with dots between them, as `drop.weight` is.
fn is_inner_field(heading: &str) -> bool {
    heading.contains('.')
        && heading
            .split('.')
            .all(|key| key.len() > 1 && !key.contains(' '))
}

/// The columns that a table is read from.
pub struct ChosenColumns<'a> {
    pub names: GridColumn<'a>,
    pub numbers: NumberSource<'a>,
    pub groups: Option<usize>,
}

impl ChosenColumns<'_> {
    /// A row's name, this amount, and the row's groups.
    pub fn cells<'a>(&self, row: GridRow<'a>, amount: &'a str) -> [&'a str; 3] {
        let groups = self.groups.map_or("", |column| row.cell(column));
        [row.cell(self.names.index), amount, groups]
    }
}

#[derive(Clone, Copy)]
pub enum NumberSource<'a> {
    /// A pool has one copy for each row.
    Rows,
    Column(GridColumn<'a>),
    /// The rolls of some dice.
    Rolls(GridColumn<'a>),
}

/// The columns of a table's body.
pub struct GridColumns<'a> {
    grid: &'a Grid,
    headings: &'a Headings,
    pub all: Vec<GridColumn<'a>>,
    request: TableRequest<'a>,
}

impl<'a> GridColumns<'a> {
    /// `sample` is the first rows of the grid.
    pub fn survey(
        grid: &'a Grid,
        sample: &[GridRow],
        headings: &'a Headings,
        request: TableRequest<'a>,
    ) -> Self {
        let survey = |(index, heading)| GridColumn::survey(index, heading, sample);
        let all = headings.iter().enumerate().filter_map(survey).collect();
        GridColumns {
            grid,
            headings,
            all,
            request,
        }
    }

    pub fn choose(&self) -> Result<ChosenColumns<'a>> {
        let options = self.request.options;
        let find = |wanted: Option<&str>| wanted.map(|wanted| self.find(wanted)).transpose();
        let groups = options
            .groups
            .map(|wanted| self.headings.find(wanted))
            .transpose()?;
        let mut names = find(options.names)?;
        let mut numbers = find(options.column.filter(|_| !options.ignores_numbers()))?;
        if let Some((usual_names, usual_numbers)) = self.known_export() {
            names.get_or_insert(usual_names);
            numbers.get_or_insert(usual_numbers);
        }

        let taken = [names, numbers].map(|column| Some(column?.index));
        let mut free = self.all.clone();
        free.retain(|column| !taken.contains(&Some(column.index)) && groups != Some(column.index));
        let rolls = match numbers {
            Some(chosen) => Some(chosen).filter(|chosen| self.is_rolls(chosen)),
            None => self.column_of_rolls(&free, names.is_some())?,
        };
        free.retain(|column| rolls.is_none_or(|rolls| rolls.index != column.index));

        let (numeric, textual) =
            self.candidates(free, names.is_some(), numbers.or(rolls).is_some());
        let numbers = match (rolls, numbers) {
            _ if options.ignores_numbers() => NumberSource::Rows,
            (Some(rolls), _) => NumberSource::Rolls(rolls),
            (None, Some(chosen)) => NumberSource::Column(chosen),
            (None, None) => self.numbers_among(&numeric)?,
        };
        let names = names.map_or_else(|| self.names_among(&textual), Ok)?;
        if let NumberSource::Column(numbers) = numbers
            && options.column.is_none()
        {
            self.check_guess(numbers, names)?;
        }
        Ok(ChosenColumns {
            names,
            numbers,
            groups,
        })
    }

    fn find(&self, wanted: &str) -> Result<GridColumn<'a>> {
        let index = self.headings.find(wanted)?;
        let column = self.all.iter().find(|column| column.index == index);
        column
            .copied()
            .ok_or_else(|| error!("the column `{wanted}` is empty"))
    }

    /// The names and the numbers of a table that tetro wrote, or of a deck builder's, in which a
    /// card has a row for each printing.
    fn known_export(&self) -> Option<(GridColumn<'a>, GridColumn<'a>)> {
        let outer_keys = self
            .headings
            .iter()
            .filter_map(|heading| heading.split('.').next());
        let is_own = OWN_HEADERS
            .iter()
            .any(|&own| outer_keys.clone().take(own.len()).eq(own));
        if is_own && let [names, numbers, ..] = self.all[..] {
            return Some((names, numbers));
        }

        let headed = |heads: fn(&str) -> bool| {
            self.all
                .iter()
                .copied()
                .find(|column| heads(column.heading))
        };
        if self.request.options.is_loot {
            let is_weights = |heading: &str| {
                (headings::heads_amounts(heading) && !headings::heads_copies(heading))
                    || headings::heads_reciprocals(heading)
            };
            let items =
                headed(|heading| is_headed("item", heading)).or(headed(headings::heads_names));
            return items
                .zip(headed(is_weights).or(headed(|heading| is_headed("rarity", heading))));
        }
        let is_copies = |heading: &str| headings::heads_copies(heading) && !heading.contains(' ');
        headed(headings::heads_printings).filter(|_| self.request.purpose == TablePurpose::Pool)?;
        headed(headings::heads_names).zip(headed(is_copies))
    }

    fn is_rolls(&self, column: &GridColumn) -> bool {
        if self.request.options.format == Some(TableFormat::Rolls) {
            return column.has_faces;
        }
        // Beside a name, `Roll` may be what a player rolled.
        let is_placed_so = column.index == self.all[0].index || column.counts_rows;
        let is_headed_so = heads_rolls(column.heading) && is_placed_so;
        let is_for_dice = self.request.purpose != TablePurpose::Counts;
        is_for_dice && column.has_faces && (column.has_ranges || is_headed_so)
    }

    /// The column of rolls, if there is one and it is not itself the names, as the ranges of a
    /// histogram are. Beside other numbers it must be headed by its dice.
    fn column_of_rolls(
        &self,
        free: &[GridColumn<'a>],
        has_names: bool,
    ) -> Result<Option<GridColumn<'a>>> {
        let (mut rolls, others): (Vec<GridColumn>, Vec<GridColumn>) =
            free.iter().partition(|column| self.is_rolls(column));
        if self.request.options.format == Some(TableFormat::Rolls) {
            let first = rolls.first().copied().map(Some);
            return first.ok_or_else(|| error!("no column holds rolls, such as 4 or 01-60"));
        }

        if others.iter().any(|column| column.is_numeric) {
            let has_names = has_names || others.iter().any(|column| !column.is_numeric);
            rolls.retain(|column| has_names && DiceRoll::in_heading(column.heading).is_some());
        }
        let rolls = rolls.iter().copied().at_most_one();
        rolls.map_err(|rolls| self.several(rolls, "rolls", "--column"))
    }

    /// The free columns that could hold the numbers, and those that could hold the names.
    fn candidates(
        &self,
        free: Vec<GridColumn<'a>>,
        has_names: bool,
        has_numbers: bool,
    ) -> (Vec<GridColumn<'a>>, Vec<GridColumn<'a>>) {
        let (mut numeric, mut textual): (Vec<GridColumn>, Vec<GridColumn>) =
            free.into_iter().partition(|column| column.is_numeric);
        prefer(&mut numeric, |column| {
            !column.is_inner || headings::heads_amounts(column.heading)
        });
        prefer(&mut textual, |column| !column.is_inner);

        // Names may be numbers, as the faces of a die are.
        if !has_names && textual.is_empty() && !numeric.is_empty() {
            let is_spare_index = self.is_index(&numeric[0]) && numeric.len() > 2;
            textual.push(numeric.remove(usize::from(is_spare_index)));
        }
        numeric.retain(|column| !self.is_index(column));

        // A column of occasional notes cannot be the names.
        let has_numbers = has_numbers || !numeric.is_empty();
        if has_numbers {
            prefer(&mut textual, |column| column.is_full);
        }

        // The numbers may be wrong in every row, and the error should then name the first.
        let last_is_amounts = textual
            .last()
            .is_some_and(|last| headings::heads_amounts(last.heading));
        let needs_numbers = self.request.purpose != TablePurpose::Pool || last_is_amounts;
        if !has_numbers && needs_numbers && textual.len() > usize::from(!has_names) {
            numeric.extend(textual.pop());
        }
        (numeric, textual)
    }

    /// Whether a column only numbers the rows.
    fn is_index(&self, column: &GridColumn) -> bool {
        let looks_so = if self.headings.iter().all(str::is_empty) {
            column.counts_rows && self.all.len() > 2
        } else {
            headings::heads_index(column.heading)
        };
        column.index == self.all[0].index && column.is_numeric && looks_so
    }

    fn numbers_among(&self, numeric: &[GridColumn<'a>]) -> Result<NumberSource<'a>> {
        let purpose = self.request.purpose;
        let is_headed_for_it = |column: &&GridColumn| match purpose {
            TablePurpose::Pool => headings::heads_copies(column.heading),
            TablePurpose::Counts => headings::heads_counts(column.heading),
            // A game's table may well give each item's weight in kilograms, beside its chance.
            TablePurpose::Weights => false,
        };
        let headed = numeric.iter().filter(is_headed_for_it).collect_vec();

        match (numeric, &headed[..]) {
            ([only], _) | (_, &[only]) => Ok(NumberSource::Column(*only)),
            ([], _) if purpose == TablePurpose::Pool => Ok(NumberSource::Rows),
            ([], _) => Err(error!("no column holds {}", purpose.noun())
                .help("add one; or use `pool`, which gives each name one copy")),
            _ => {
                let inner_first = numeric
                    .iter()
                    .copied()
                    .sorted_by_key(|column| !column.is_inner);
                let error = self.several(inner_first, "numbers", "--column");
                let outer = numeric.iter().filter(|column| !column.is_inner);
                Err(if outer.count() == 1 {
                    error.literally()
                } else {
                    error
                })
            }
        }
    }

    /// Fails if the only numbers may be no amounts at all, as ages and rows' numbers are not.
    fn check_guess(&self, numbers: GridColumn, names: GridColumn) -> Result<()> {
        let (heading, label) = (numbers.heading, self.headings.label(numbers.index));
        let purpose = self.request.purpose;
        let error = if headings::heads_amounts(heading) || headings::heads_counts(heading) {
            return Ok(());
        } else if numbers.counts_rows && numbers.index < names.index && self.grid.height() > 2 {
            running_index(purpose)
        } else if purpose == TablePurpose::Pool && heading.contains(char::is_alphabetic) {
            one_copy_each(error!("the numbers under {label} may not be copies"))
        } else {
            return Ok(());
        };
        let purpose = format!("read them as {}", purpose.noun());
        Err(error
            .adding(format!("--column {label}"))
            .in_order_to(purpose)
            .literally())
    }

    /// The only column of text, or the only one that differs in every row.
    fn names_among(&self, textual: &[GridColumn<'a>]) -> Result<GridColumn<'a>> {
        match *textual {
            [] => return Err(error!("no column is left to hold the names")),
            [only] => return Ok(only),
            _ => {}
        }

        let mut distinct = Vec::new();
        for &column in textual {
            self.request.file.watch.poll()?;
            let mut seen = FxHashSet::default();
            if self
                .grid
                .rows()
                .all(|row| seen.insert(row.cell(column.index)))
            {
                distinct.push(column);
            }
        }

        // Names that repeat beside notes that do not are still the names.
        let is_headed_so = |column: &GridColumn| headings::heads_names(column.heading);
        match distinct[..] {
            [only] if is_headed_so(&only) || !textual.iter().any(is_headed_so) => Ok(only),
            [only] if self.request.purpose != TablePurpose::Pool => {
                let error = self
                    .several(textual.iter().copied(), "names", "--names")
                    .without_advice();
                let option = format!("--names {}", self.headings.label(only.index));
                Err(error
                    .adding(option)
                    .in_order_to("take the one that differs in every row"))
            }
            _ => Err(self.several(textual.iter().copied(), "names", "--names")),
        }
    }

    fn several(
        &self,
        columns: impl Iterator<Item = GridColumn<'a>>,
        what: &str,
        option: &str,
    ) -> Error {
        let columns = columns.map(|column| column.index).collect_vec();
        self.headings
            .several(&columns, &format!("could hold the {what}"), option)
    }
}

/// Keeps only the columns that are better, if any is.
fn prefer(columns: &mut Vec<GridColumn>, is_better: impl Fn(&GridColumn) -> bool) {
    if columns.iter().any(&is_better) {
        columns.retain(is_better);
    }
}

/// The error for numbers that go 1, 2, 3, with the offer to take them for no amounts.
pub fn running_index(purpose: TablePurpose) -> Error {
    let error = error!("the numbers count up by one, and may only number the rows");
    match purpose {
        TablePurpose::Pool => one_copy_each(error),
        _ => error
            .adding("--format rolls")
            .in_order_to("give each row the same chance"),
    }
}

fn one_copy_each(error: Error) -> Error {
    error
        .adding("--column none")
        .in_order_to("take one copy of each name")
}
