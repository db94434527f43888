//! Tables of how often each item came.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::headings::heads_counts;
use super::reading::TableReading;
use super::{TableOptions, TablePurpose, TableRequest, recognize};
use crate::base::error::{Result, error};
use crate::base::text;
use crate::base::watch::{Unwatched, Watch};
use crate::input::{Origin, Warn};

/// Whether a whole text lists each item once, beside a column that is headed as a count and is no
/// running index. Its counts may still be wrong, which reading them will show.
pub fn lists_counts(text: &str) -> bool {
    // Most texts that are asked about are long sequences, which need not be cut into cells.
    let start = &text[..text.floor_char_boundary(1 << 12)];
    let mut words = start.split(|c: char| !c.is_alphanumeric());
    if !words.any(heads_counts) {
        return false;
    }
    let Ok(reading) = reading(text, None, Origin::Typed, &Unwatched) else {
        return false;
    };
    let numbers = reading.numbers.as_ref();
    let Some(counts) = numbers.filter(|column| heads_counts(&column.heading)) else {
        return false;
    };

    let rows = || reading.grid.rows_in(reading.rows.clone());
    let counts_from = |first: usize| {
        let mut numbered = rows().zip(first..);
        numbered.all(|(row, number)| row.cell(counts.index).parse() == Ok(number))
    };
    let is_running_index = reading.size() > 1 && (counts_from(0) || counts_from(1));
    let mut names = FxHashSet::default();
    !is_running_index && rows().all(|row| names.insert(row.cell(reading.names)))
}

/// Each item's name and count, in the order written. `column` is the heading, or the number from
/// 1, of the counts.
pub fn read_counts(
    text: &str,
    column: Option<&str>,
    origin: Origin,
    warn: Warn,
    watch: &dyn Watch,
) -> Result<Vec<(String, u64)>> {
    let reading = reading(text, column, origin, watch)?;
    reading.warnings.iter().cloned().for_each(warn);

    let mut counts = IndexMap::new();
    for entry in reading.entries(origin) {
        watch.poll()?;
        let entry = entry?;
        let blame = |error| origin.blame(entry.line, error);
        let count = entry.amount.count(entry.name).map_err(blame)?;
        if counts.insert(entry.name.to_owned(), count).is_some() {
            let name = text::excerpt(entry.name);
            return Err(blame(error!("`{name}` is given twice")));
        }
    }
    Ok(counts.into_iter().collect())
}

fn reading(
    text: &str,
    column: Option<&str>,
    origin: Origin,
    watch: &dyn Watch,
) -> Result<TableReading> {
    let request = TableRequest {
        purpose: TablePurpose::Counts,
        options: TableOptions {
            column,
            ..TableOptions::default()
        },
        origin,
        watch,
    };
    recognize::read(text, request)
}
