//! What the sums of a table's rows show: which rows are totals, and whether it is several tables.

use indexmap::IndexMap;
use itertools::Itertools;

use super::reading::TableReading;
use super::{Row, TablePurpose, TableRequest};
use crate::base::error::{Error, Result, error};
use crate::base::{quoting, text};

use crate::input::records::headings::{is_headed, is_usual};
use crate::input::records::skippable;

const MOST_WARNINGS: usize = 5;
const TOTALS: [&str; 4] = ["total", "totals", "subtotal", "sub-total"];
const SUMS: [&str; 3] = ["sum", "summe", "gesamt"];

/// How much a name sounds like that of a total.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    /// `Total`, `Subtotal 2`, `Total weight` or `Weapons total`.
    Plain,
    /// `All` or `Total Eclipse`, which may be an item.
    Doubtful,
}

fn naming(name: &str) -> Option<Naming> {
    let is_among = |words: &[&str], word| words.iter().any(|it| it.eq_ignore_ascii_case(word));
    let is_total = |word| is_among(&TOTALS, word) || is_among(&SUMS, word);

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
        let is_rough = self.is_rounded || total == 100.0;
        let tolerance = if is_rough { 0.0101 } else { 1e-15 };
        self.value > 0.0 && (self.value - total).abs() <= total * tolerance
    }
}

/// Leaves out the totals and subtotals. A row that is one only by its name, or only by its number,
/// is an error.
pub fn leave_out(reading: &mut TableReading, request: TableRequest) -> Result<()> {
    let (grid, take) = (&reading.grid, &request.file.options.take);
    // A total's name may stand in another column than the items' do.
    let name = |row| match Row::cell(row, reading.columns.names) {
        "" => row.first_filled(),
        name => name,
    };
    let is_last = |row: Row| grid.height() > 2 && row.line == grid.row(grid.height() - 1).line;
    let named = |row| {
        let naming = naming(name(row)).filter(|_| !take.contains(row.line))?;
        (naming == Naming::Plain || is_last(row)).then_some(naming)
    };
    let totals = grid
        .rows()
        .positions(|row| named(row).is_some())
        .collect_vec();
    if grid.height() < 2 || reading.columns.numbers.is_none() || totals.is_empty() {
        return Ok(());
    }

    // The sums of all the items, and of those before, between and after the totals.
    let mut all = Sum::default();
    let mut parts = vec![Sum::default(); totals.len() + 1];
    for (index, row) in grid.rows().enumerate() {
        request.poll()?;
        if let Err(part) = totals.binary_search(&index)
            && let Some(number) = reading.approximate_number(row)
        {
            all.add(number);
            parts[part].add(number);
        }
    }

    let (mut left_out, mut warnings) = (Vec::new(), Vec::new());
    for (&index, around) in totals.iter().zip(parts.windows(2)) {
        let row = grid.row(index);
        let Some(number) = reading.approximate_number(row) else {
            continue;
        };
        let adds_up = all.is(number) || around.iter().any(|sum| sum.is(number));
        let name = text::excerpt(name(row));
        let keeping = |error: Error| error.offer(format!("--take {}", row.line), "make it an item");
        let error = match (named(row), adds_up) {
            (Some(Naming::Plain), true) => {
                left_out.push(index);
                let warning = error!("`{name}` is the sum of other rows, and is left out");
                warnings.push(warning.on_line(row.line));
                continue;
            }
            (Some(Naming::Plain), false) => {
                let error =
                    error!("`{name}` is named as a total, but is not the sum of the others");
                keeping(skippable(error, [row.line]))
            }
            (_, true) => {
                let error = error!("`{name}` is the sum of the others, and may be their total");
                skippable(keeping(error), [row.line])
            }
            (_, false) => continue,
        };
        return Err(error.literally().on_line(row.line));
    }

    let mut are_kept = (0..).map(|index| left_out.binary_search(&index).is_err());
    reading.grid.retain(|_| are_kept.next() == Some(true));
    warnings.truncate(MOST_WARNINGS);
    reading.warnings.extend(warnings);
    Ok(())
}

/// Fails if a column divides the rows into tables: by its heading, or because the chances of each
/// part add up.
pub fn refuse_several_tables(
    reading: &TableReading,
    column: usize,
    request: TableRequest,
) -> Result<()> {
    const MOST_TABLES: usize = 1_000;

    if request.purpose != TablePurpose::Weights || request.options.takes_all_sections() {
        return Ok(());
    }
    request.poll()?;
    let values = reading.grid.column(column).unique();
    if [1, reading.size().min(MOST_TABLES)].contains(&values.take(MOST_TABLES).count()) {
        return Ok(());
    }

    let mut tables: IndexMap<&str, (usize, Sum)> = IndexMap::new();
    for row in reading.grid.rows() {
        let new = (row.line, Sum::default());
        let (_, sum) = tables.entry(row.cell(column)).or_insert(new);
        sum.add(reading.approximate_number(row).unwrap_or(0.0));
    }
    let all_are = |total| tables.values().all(|(_, sum)| sum.is(total));
    let heading = reading.header.heading(column).replace([' ', '_'], "");
    if !is_headed("table loottable droptable banner", &heading) && !all_are(100.0) && !all_are(1.0)
    {
        return Ok(());
    }
    let names = tables.keys().map(|name| quoting::word(name)).collect_vec();
    let first = format!("--only {}={}", reading.header.label(column), names[0]);
    let error = error!("there are several tables: {}", text::listed(&names, "and"))
        .offer(first, "read the first")
        .offer("--section all", "merge them");
    Err(error.literally().on_line(tables[1].0))
}
