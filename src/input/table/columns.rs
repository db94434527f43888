//! Which columns of a table hold its names and its numbers.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::amount::{is_meant_as_number, is_number, is_rest};
use super::dice::{DiceRoll, Faces, heads_rolls};
use super::grid::{Grid, GridRow};
use super::{TableFormat, TablePurpose, TableRequest, headings};
use crate::base::error::{Error, Result, error};
use crate::base::{limits, quoting, text};
use crate::input::cells::{is_headed, is_heading, is_index_heading};

/// The rows by which a column's kind is judged.
const SAMPLE: usize = 1_000;
/// How tetro's own tables begin. In each, the second column is the one to read back.
const OWN_HEADERS: [[&str; 3]; 3] = [
    ["name", "weight", "chance"],
    ["name", "copies", "chance"],
    ["name", "count", "share"],
];

/// A column that has something in it.
pub struct GridColumn {
    pub index: usize,
    pub heading: String,
    /// Whether it counts up by one from 0 or 1.
    pub counts_rows: bool,
    is_numeric: bool,
    /// Whether it has something in every row.
    is_full: bool,
    /// Whether it is mostly rolls of a die, and whether any of those is a range.
    has_faces: bool,
    has_ranges: bool,
}

impl GridColumn {
    fn survey(index: usize, heading: &str, sample: &[GridRow]) -> Option<GridColumn> {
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
            heading: heading.to_owned(),
            counts_rows: counts_from(0) || counts_from(1),
            is_numeric: has_numbers && is_mostly_numbers,
            is_full: cells.len() == sample.len(),
            has_faces: 2 * faces.clone().count() > cells.len(),
            has_ranges: faces.clone().any(Faces::is_range),
        })
    }

    /// What an option calls it.
    pub fn label(&self) -> String {
        if self.heading.is_empty() {
            (self.index + 1).to_string()
        } else {
            quoting::word(&text::excerpt(&self.heading)).into_owned()
        }
    }
}

/// The columns that a table is read from.
pub struct ChosenColumns<'a> {
    pub names: &'a GridColumn,
    pub numbers: NumberSource<'a>,
    pub groups: Option<&'a GridColumn>,
}

impl ChosenColumns<'_> {
    /// A row's name, this amount, and the row's group.
    pub fn cells<'a>(&self, row: GridRow<'a>, amount: &'a str) -> [&'a str; 3] {
        let group = self.groups.map_or("", |column| row.cell(column.index));
        [row.cell(self.names.index), amount, group]
    }

    /// Whether the numbers go 1, 2, 3 before the names, and so may be no amounts at all.
    pub fn may_only_number_rows(&self) -> bool {
        let NumberSource::Column(column) = self.numbers else {
            return false;
        };
        let comes_first = column.index < self.names.index;
        column.counts_rows && comes_first && !headings::heads_amounts(&column.heading)
    }
}

#[derive(Clone, Copy)]
pub enum NumberSource<'a> {
    /// A pool has one copy for each row.
    Rows,
    Column(&'a GridColumn),
    /// The rolls of some dice.
    Rolls(&'a GridColumn),
}

/// The columns of a table's body.
pub struct GridColumns<'a> {
    grid: &'a Grid,
    rows: Range<usize>,
    pub all: Vec<GridColumn>,
    /// The number of columns, where a header says.
    pub width: Option<usize>,
    /// Whether tetro wrote the table.
    is_own: bool,
    request: TableRequest<'a>,
}

impl<'a> GridColumns<'a> {
    pub fn survey(
        grid: &'a Grid,
        header: Option<GridRow>,
        rows: Range<usize>,
        request: TableRequest<'a>,
    ) -> GridColumns<'a> {
        let sample: Vec<GridRow> = grid.rows_in(rows.clone()).take(SAMPLE).collect();
        let mut headings: Vec<&str> = header.iter().flat_map(|row| row.cells()).collect();

        // R and pandas print no heading over their row numbers.
        let has_extra_index =
            |row: &GridRow| row.width() == headings.len() + 1 && row.cell(0).parse::<u64>().is_ok();
        if headings.len() > 1 && sample.iter().all(has_extra_index) {
            headings.insert(0, "");
        }

        let widest = sample.iter().map(|row| row.width()).max().unwrap_or(0);
        let survey = |index: usize| {
            let heading = headings.get(index).copied().unwrap_or_default();
            GridColumn::survey(index, heading, &sample)
        };
        GridColumns {
            grid,
            rows,
            all: (0..widest.min(limits::COLUMNS))
                .filter_map(survey)
                .collect(),
            width: header.map(|_| headings.len()),
            is_own: OWN_HEADERS.iter().any(|own| headings.starts_with(own)),
            request,
        }
    }

    pub fn choose(&self) -> Result<ChosenColumns<'_>> {
        let options = self.request.options;
        let find = |wanted: Option<&str>| wanted.map(|wanted| self.find(wanted)).transpose();
        let groups = find(options.groups)?;
        let mut names = find(options.names)?;
        let mut numbers = find(options.column)?;
        if let Some((usual_names, usual_numbers)) = self.known_export() {
            names.get_or_insert(usual_names);
            numbers.get_or_insert(usual_numbers);
        }

        let taken = [names, numbers, groups].map(|column| column.map(|column| column.index));
        let is_free = |column: &&GridColumn| !taken.contains(&Some(column.index));
        let mut free: Vec<&GridColumn> = self.all.iter().filter(is_free).collect();

        let rolls = match numbers {
            Some(chosen) => Some(chosen).filter(|chosen| self.is_rolls(chosen)),
            None => self.column_of_rolls(&free, names)?,
        };
        if let Some(rolls) = rolls {
            free.retain(|column| column.index != rolls.index);
            numbers = Some(rolls);
        }

        let (numeric, textual) = self.candidates(free, names, numbers);
        let numbers = match (rolls, numbers) {
            (Some(rolls), _) => NumberSource::Rolls(rolls),
            (None, Some(chosen)) => NumberSource::Column(chosen),
            (None, None) => self.numbers_among(&numeric)?,
        };
        let names = names.map_or_else(|| self.names_among(&textual), Ok)?;
        Ok(ChosenColumns {
            names,
            numbers,
            groups,
        })
    }

    fn find(&self, wanted: &str) -> Result<&GridColumn> {
        let is_headed_so =
            |column: &&GridColumn| text::folded(&column.heading) == text::folded(wanted);
        let is_numbered_so = |column: &&GridColumn| (column.index + 1).to_string() == wanted;
        let by_heading = self.all.iter().find(is_headed_so);

        by_heading
            .or_else(|| self.all.iter().find(is_numbered_so))
            .ok_or_else(|| {
                let labels = self.all.iter().map(GridColumn::label);
                let known = format!("the columns are {}", text::listed(labels, "and"));
                let headings = self.all.iter().map(|column| column.heading.as_str());
                error!("there is no column `{wanted}`").suggest(wanted, headings, known)
            })
    }

    /// Whether it is what a deck builder exports, in which a card has a row for each printing.
    fn is_deck_export(&self) -> bool {
        let has = |heads: fn(&str) -> bool| self.all.iter().any(|column| heads(&column.heading));
        has(headings::heads_printings) && has(headings::heads_copies) && has(headings::heads_names)
    }

    /// The names and the numbers of a table that tetro or a deck builder wrote.
    fn known_export(&self) -> Option<(&GridColumn, &GridColumn)> {
        if self.is_own && self.all.len() > 1 {
            return Some((&self.all[0], &self.all[1]));
        }

        let headed =
            |heads: fn(&str) -> bool| self.all.iter().find(|column| heads(&column.heading));
        let export = headed(headings::heads_names).zip(headed(headings::heads_copies));
        export.filter(|_| self.request.purpose == TablePurpose::Pool && self.is_deck_export())
    }

    fn is_rolls(&self, column: &GridColumn) -> bool {
        if self.request.options.format == Some(TableFormat::Rolls) {
            return column.has_faces;
        }
        // Beside a name, `Roll` may be what a player rolled.
        let is_placed_so = column.index == self.all[0].index || column.counts_rows;
        let is_headed_so = heads_rolls(&column.heading) && is_placed_so;
        let is_for_dice = self.request.purpose != TablePurpose::Counts;
        is_for_dice && column.has_faces && (column.has_ranges || is_headed_so)
    }

    /// The column of rolls, if there is one and it is not itself the names, as the ranges of a
    /// histogram are. Beside other numbers it must be headed by its dice.
    fn column_of_rolls<'c>(
        &self,
        free: &[&'c GridColumn],
        names: Option<&GridColumn>,
    ) -> Result<Option<&'c GridColumn>> {
        let is_asked_for = self.request.options.format == Some(TableFormat::Rolls);
        let (mut rolls, others): (Vec<&GridColumn>, Vec<&GridColumn>) =
            free.iter().partition(|column| self.is_rolls(column));
        if is_asked_for {
            return match rolls.first() {
                Some(first) => Ok(Some(first)),
                None => Err(error!("no column holds rolls, such as 4 or 01-60")),
            };
        }

        if others.iter().any(|column| column.is_numeric) {
            let has_names = names.is_some() || others.iter().any(|column| !column.is_numeric);
            rolls.retain(|column| has_names && DiceRoll::in_heading(&column.heading).is_some());
        }
        match rolls[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            _ => Err(several(&rolls, "rolls", "--column")),
        }
    }

    /// The free columns that could hold the numbers, and those that could hold the names.
    fn candidates<'c>(
        &self,
        free: Vec<&'c GridColumn>,
        names: Option<&GridColumn>,
        numbers: Option<&GridColumn>,
    ) -> (Vec<&'c GridColumn>, Vec<&'c GridColumn>) {
        let (mut numeric, mut textual): (Vec<&GridColumn>, Vec<&GridColumn>) =
            free.into_iter().partition(|column| column.is_numeric);

        // Names may be numbers, as the faces of a die are.
        if names.is_none() && textual.is_empty() && !numeric.is_empty() {
            let is_spare_index = self.is_index(numeric[0]) && numeric.len() > 2;
            textual.push(numeric.remove(usize::from(is_spare_index)));
        }
        numeric.retain(|column| !self.is_index(column));

        // A column of occasional notes cannot be the names.
        let has_numbers = numbers.is_some() || !numeric.is_empty();
        if has_numbers && textual.iter().any(|column| column.is_full) {
            textual.retain(|column| column.is_full);
        }

        // The numbers may be wrong in every row, and the error should then name the first.
        let has_spare_text = textual.len() > usize::from(names.is_none());
        let last_heading = textual.last().map(|last| last.heading.as_str());
        let last_is_amounts = last_heading.is_some_and(headings::heads_amounts);
        let needs_numbers = self.request.purpose != TablePurpose::Pool || last_is_amounts;
        if !has_numbers && has_spare_text && needs_numbers {
            numeric.extend(textual.pop());
        }
        (numeric, textual)
    }

    /// Whether a column only numbers the rows.
    fn is_index(&self, column: &GridColumn) -> bool {
        let looks_so = match self.width {
            Some(_) => is_index_heading(&column.heading),
            None => column.counts_rows && self.all.len() > 2,
        };
        column.index == self.all[0].index && column.is_numeric && looks_so
    }

    fn numbers_among<'c>(&self, numeric: &[&'c GridColumn]) -> Result<NumberSource<'c>> {
        let purpose = self.request.purpose;
        let is_headed_for_it = |column: &&&GridColumn| match purpose {
            TablePurpose::Pool => headings::heads_copies(&column.heading),
            TablePurpose::Counts => headings::heads_counts(&column.heading),
            // A game's table may well give each item's weight in kilograms, beside its chance.
            TablePurpose::Weights => false,
        };
        let headed: Vec<_> = numeric.iter().filter(is_headed_for_it).collect();

        match (numeric, &headed[..]) {
            ([only], _) | (_, &[only]) => Ok(NumberSource::Column(only)),
            ([], _) if purpose == TablePurpose::Pool => Ok(NumberSource::Rows),
            ([], _) => Err(error!("no column holds {}", purpose.noun())
                .help("add one; or use `pool`, which gives each name one copy")),
            _ => Err(several(numeric, "numbers", "--column")),
        }
    }

    /// The only column of text, or the only one that differs in every row.
    fn names_among<'c>(&self, textual: &[&'c GridColumn]) -> Result<&'c GridColumn> {
        match textual {
            [] => return Err(error!("no column is left to hold the names")),
            [only] => return Ok(only),
            _ => {}
        }

        let mut distinct = Vec::new();
        for &column in textual {
            self.request.watch.poll()?;
            let mut seen = FxHashSet::default();
            let mut rows = self.grid.rows_in(self.rows.clone());
            if rows.all(|row| seen.insert(row.cell(column.index))) {
                distinct.push(column);
            }
        }

        // Names that repeat beside notes that do not are still the names.
        let is_headed_so = |column: &&GridColumn| headings::heads_names(&column.heading);
        match distinct[..] {
            [only] if is_headed_so(&only) || !textual.iter().any(is_headed_so) => Ok(only),
            _ => Err(several(textual, "names", "--names")),
        }
    }
}

fn several(columns: &[&GridColumn], what: &str, option: &str) -> Error {
    let labels = text::listed(columns.iter().map(|column| column.label()), "and");
    let usual = columns.iter().find(|column| is_heading(&column.heading));
    let likeliest = usual.unwrap_or(&columns[0]).label();
    error!("several columns could hold the {what}: {labels}")
        .help(format!("choose one, as in `{option} {likeliest}`"))
}
