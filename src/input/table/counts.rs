//! Tables of how often each item came.

use indexmap::IndexMap;
use itertools::Itertools;

use super::columns::counts_rows;
use super::{Row, TableOptions, TablePurpose, TableReading, TableRequest, recognize};
use crate::base::error::{OnLine, Result, error};
use crate::base::text;
use crate::input::records::headings::heads_counts;
use crate::input::records::{Content, FileContext, Sheet};

/// Whether a file starts by listing each item once, beside a column that is headed as a count and
/// is no running index. It does not if the user has named a `column` that holds no counts.
pub fn lists_counts(content: &Content, column: Option<&str>, file: FileContext) -> bool {
    // Most files that are asked about are long sequences, which need not be cut into cells.
    let has_heading = |text: &str| {
        let start = &text[..text.floor_char_boundary(1 << 12)];
        start
            .split(|c: char| !c.is_alphanumeric())
            .any(heads_counts)
    };
    let read = |column| match content {
        Content::Text(text) if has_heading(text.start()) => {
            let lines = file.options.skip.commented_out(text.first_lines().into());
            recognize::read_text(&lines, request(column, file)).ok()
        }
        Content::Sheet(sheet) if top_cells(sheet).any(heads_counts) => {
            recognize::read_sheet(sheet.clone(), request(column, file)).ok()
        }
        _ => None,
    };
    let is_readable = |reading: TableReading| reading.entries().all(|it| it.is_ok());
    read(None).is_some_and(is_of_counts)
        && (column.is_none() || read(column).is_some_and(is_readable))
}

fn top_cells(sheet: &Sheet) -> impl Iterator<Item = &str> {
    sheet.grid.rows().take(60).flat_map(Row::cells)
}

fn is_of_counts(reading: TableReading) -> bool {
    let is_index = |column| reading.size() > 1 && counts_rows(reading.grid.column(column));
    let are_counts = |column| heads_counts(reading.header.heading(column)) && !is_index(column);
    reading.columns.numbers.is_some_and(are_counts) && reading.names().all_unique()
}

/// Each item's name and count, in the order written. `column` is the heading, or the number from
/// 1, of the counts.
pub fn read_counts(
    content: Content,
    column: Option<&str>,
    file: FileContext,
) -> Result<Vec<(String, u64)>> {
    let reading = recognize::read(content, request(column, file))?;
    let mut counts = IndexMap::new();
    for entry in reading.entries() {
        file.host.poll()?;
        let entry = entry?;

        let count = entry.amount.count(entry.name).on_line(entry.line)?;
        if counts.insert(entry.name.to_owned(), count).is_some() {
            let name = text::excerpt(entry.name);
            return Err(error!("`{name}` is given twice").on_line(entry.line));
        }
    }
    Ok(counts.into_iter().collect())
}

fn request<'a>(column: Option<&'a str>, file: FileContext<'a>) -> TableRequest<'a> {
    let options = TableOptions {
        column,
        ..TableOptions::default()
    };
    TablePurpose::Counts.request(options, file)
}
