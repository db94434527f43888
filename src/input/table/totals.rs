//! What the sums of a table's rows show: which rows are totals, and whether it is several tables.

use indexmap::IndexMap;
use itertools::Itertools;

use super::reading::TableReading;
use super::{GridRow, TablePurpose, TableRequest};
use crate::base::error::{Error, Result, error};
use crate::base::{quoting, text};
use crate::input::records::header::Headings;
use crate::input::records::headings::{is_headed, is_usual};
use crate::input::records::skippable;

const MOST_WARNINGS: usize = 5;

/// How much a name sounds like that of a total.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    /// `Total`, `Subtotal 2`, `Total weight` or `Weapons total`.
    Plain,
    /// `All` or `Total Eclipse`, which may be an item.
    Doubtful,
}

fn naming(name: &str) -> Option<Naming> {
    let is_among =
        |words: &[&str], word: &str| words.iter().any(|it| it.eq_ignore_ascii_case(word));
    let is_total = |word| {
        is_among(
            &[
                "total",
                "totals",
                "subtotal",
                "sub-total",
                "sum",
                "summe",
                "gesamt",
            ],
            word,
        )
    };

    let name = name.trim_end_matches(':');
    let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
    let is_label = || !rest.contains(char::is_alphabetic) || is_usual(rest);
    if is_total(rest.rsplit(' ').next()?) || (is_total(first) && is_label()) {
        Some(Naming::Plain)
    } else {
        (is_total(first) || is_among(&["all", "overall"], name)).then_some(Naming::Doubtful)
    }
}

/// A sum in floats, which are exact for whole numbers of any usual size.
#[derive(Clone, Copy, Default)]
struct Sum {
    value: f64,
    /// Whether its terms may have been rounded, so that it may be a little off.
    is_rounded: bool,
}

impl Sum {
    fn add(&mut self, term: f64) {
        self.value += term;
        self.is_rounded |= term.fract() != 0.0;
    }

    fn is(self, total: f64) -> bool {
        let tolerance = if self.is_rounded || total == 100.0 {
            0.0101
        } else {
            1e-15
        };
        self.value > 0.0 && (self.value - total).abs() <= total * tolerance
    }
}

/// Leaves out the totals and subtotals. A row that is one only by its name, or only by its number,
/// is an error.
pub fn leave_out(reading: &mut TableReading, request: TableRequest) -> Result<()> {
    let (origin, take) = (request.file.origin, &request.file.options.take);
    // A total's name may stand in another column than the items' do.
    let name = |row| {
        Some(GridRow::cell(row, reading.names))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| row.first_filled())
    };
    let named = |row| naming(name(row)).filter(|_| !take.contains(row.line));
    if reading.size() < 2
        || reading.numbers.is_none()
        || reading.grid.rows().all(|row| named(row).is_none())
    {
        return Ok(());
    }

    // The sums of all the items, and of those before, between and after the totals.
    let mut all = Sum::default();
    let mut parts = vec![Sum::default()];
    let mut candidates = Vec::new();
    for (index, row) in reading.grid.rows().enumerate() {
        request.file.watch.poll()?;
        let (number, part) = (reading.approximate_number(row), parts.len() - 1);
        match named(row) {
            Some(Naming::Plain) => {
                candidates.push((index, Naming::Plain, part));
                parts.push(Sum::default());
                continue;
            }
            Some(Naming::Doubtful) if index > 1 && index + 1 == reading.size() => {
                candidates.push((index, Naming::Doubtful, part));
                continue;
            }
            _ => {}
        }
        all.add(number.unwrap_or(0.0));
        parts[part].add(number.unwrap_or(0.0));
    }

    let mut totals = Vec::new();
    let mut warnings = Vec::new();
    for (index, naming, part) in candidates {
        let row = reading.grid.row(index);
        let number = reading.approximate_number(row);
        let sums = [Some(&all), parts.get(part), parts.get(part + 1)];
        let adds_up = number.is_some_and(|number| sums.iter().flatten().any(|sum| sum.is(number)));
        let name = text::excerpt(name(row));
        let keeping = |error: Error| {
            error
                .adding(format!("--take {}", row.line))
                .in_order_to("make it an item")
        };
        let error = match (naming, adds_up) {
            (Naming::Plain, true) => {
                totals.push(index);
                let remark = format!("`{name}` is the sum of other rows, and is left out");
                warnings.push(origin.remark(row.line, remark));
                continue;
            }
            (Naming::Plain, false) if number.is_some() => {
                let error =
                    error!("`{name}` is named as a total, but is not the sum of the others");
                keeping(skippable(error, [row.line])).literally()
            }
            (Naming::Doubtful, true) => {
                let error = error!("`{name}` is the sum of the others, and may be their total");
                skippable(keeping(error), [row.line]).literally()
            }
            (_, false) => continue,
        };
        return Err(origin.blame(row.line, error));
    }

    let mut indices = 0..;
    reading.grid.retain(|_| {
        indices
            .next()
            .is_some_and(|index| totals.binary_search(&index).is_err())
    });
    reading
        .warnings
        .extend(warnings.into_iter().take(MOST_WARNINGS));
    Ok(())
}

/// Fails if one of these columns divides the rows into tables: by its heading, or because the
/// chances of each part add up.
pub fn refuse_several_tables(
    reading: &TableReading,
    headings: &Headings,
    columns: &[usize],
    request: TableRequest,
) -> Result<()> {
    const MOST_TABLES: usize = 1_000;

    if request.purpose != TablePurpose::Weights || request.options.takes_all_sections() {
        return Ok(());
    }
    for &column in columns {
        request.file.watch.poll()?;
        let cells = reading.grid.rows().map(|row| row.cell(column));
        let count = cells.unique().take(MOST_TABLES).count();
        if count == 1 || count == reading.size().min(MOST_TABLES) {
            continue;
        }

        let mut tables: IndexMap<&str, (usize, Sum)> = IndexMap::new();
        for row in reading.grid.rows() {
            let (_, sum) = tables
                .entry(row.cell(column))
                .or_insert((row.line, Sum::default()));
            sum.add(reading.approximate_number(row).unwrap_or(0.0));
        }
        let all_are = |total| tables.values().all(|(_, sum)| sum.is(total));
        let is_headed_so = is_headed(
            "table loottable droptable banner",
            &headings.get(column).replace([' ', '_'], ""),
        );
        if is_headed_so || all_are(100.0) || all_are(1.0) {
            let names = tables.keys().map(|name| quoting::word(name)).collect_vec();
            let error = error!("there are several tables: {}", text::listed(&names, "and"))
                .adding(format!("--only {}={}", headings.label(column), names[0]))
                .in_order_to("read the first")
                .adding("--section all")
                .in_order_to("merge them")
                .literally();
            return Err(request.file.origin.blame(tables[1].0, error));
        }
    }
    Ok(())
}
