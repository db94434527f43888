//! Tables of how often each item came.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{TableOptions, TablePurpose, TableRequest, recognize};
use crate::base::error::{Result, error};
use crate::base::text;
use crate::input::records::headings::heads_counts;
use crate::input::records::{Content, FileContext, SAMPLED_ROWS};

/// Whether a file starts by listing each item once, beside a column that is headed as a count and
/// is no running index. It does not if the user has named a `column` that holds no counts.
pub fn lists_counts(content: &Content, column: Option<&str>, file: FileContext) -> bool {
    // Most files that are asked about are long sequences, which need not be cut into cells.
    let has_heading = match content {
        Content::Text(text) => {
            let start = &text.start()[..text.start().floor_char_boundary(1 << 12)];
            start
                .split(|c: char| !c.is_alphanumeric())
                .any(heads_counts)
        }
        Content::Sheet(sheet) => sheet
            .grid
            .rows()
            .take(SAMPLED_ROWS)
            .any(|row| row.cells().any(heads_counts)),
    };
    let read = |column| match content {
        Content::Text(text) => recognize::read_text(
            &file
                .options
                .skip
                .commented_out(text::unix_lines(text.first_lines()).into()),
            request(column, file),
        ),
        Content::Sheet(sheet) => recognize::read_sheet(sheet.clone(), request(column, file)),
    };
    let Some(Ok(reading)) = has_heading.then(|| read(None)) else {
        return false;
    };
    let Some(counts) = reading
        .numbers
        .as_ref()
        .filter(|it| heads_counts(&it.heading))
    else {
        return false;
    };

    let rows = || reading.grid.rows();
    let counts_from = |first: usize| {
        rows()
            .zip(first..)
            .all(|(row, number)| row.cell(counts.index).parse() == Ok(number))
    };
    let is_running_index = reading.size() > 1 && (counts_from(0) || counts_from(1));
    let holds_counts = |column| {
        read(Some(column))
            .is_ok_and(|reading| reading.entries(file.origin).all(|entry| entry.is_ok()))
    };
    !is_running_index
        && rows().map(|row| row.cell(reading.names)).all_unique()
        && column.is_none_or(holds_counts)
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
    for entry in reading.entries(file.origin) {
        file.watch.poll()?;
        let entry = entry?;
        let blame = |error| file.origin.blame(entry.line, error);
        let count = entry.amount.count(entry.name).map_err(blame)?;
        if counts.insert(entry.name.to_owned(), count).is_some() {
            let name = text::excerpt(entry.name);
            return Err(blame(error!("`{name}` is given twice")));
        }
    }
    Ok(counts.into_iter().collect())
}

fn request<'a>(column: Option<&'a str>, file: FileContext<'a>) -> TableRequest<'a> {
    let options = TableOptions {
        column,
        ..TableOptions::default()
    };
    TableRequest {
        purpose: TablePurpose::Counts,
        options,
        file,
    }
}
