//! Telling which mark a column of numbers uses for its decimals.

use super::amount::is_number_with;
use super::{Grid, GridRow, TablePurpose, TableRequest};
use crate::base::error::{Result, error};
use crate::base::number::parse::DecimalMark;
use crate::input::Origin;
use crate::input::records::CellKind;

/// What a table's form says about a number that either mark could have written, such as `1,234`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkCustom {
    /// It has a point, as in JSON and between commas.
    Point,
    /// Between semicolons, even `1.234` may be a whole number.
    Either,
    /// A point marks decimals, and a comma is in doubt.
    Unknown,
}

/// The mark that the user has named, or that some number can only have been written with, or else
/// the form's custom.
pub fn of_column(
    grid: &Grid,
    column: usize,
    custom: MarkCustom,
    request: TableRequest,
) -> Result<DecimalMark> {
    if let Some(mark) = request.options.decimal {
        return Ok(mark);
    }
    let is_written = |row: &GridRow| row.typed(column).kind != CellKind::Number;
    let cells = grid
        .rows()
        .filter(is_written)
        .map(|row| (row.line, row.cell(column)));
    if request.purpose != TablePurpose::Counts || custom == MarkCustom::Point {
        return guess(cells, custom, request.file.origin);
    }

    // A count is whole, so `1.900` and `1,900` can only be in thousands.
    let mut with_points = cells.clone().filter(|(_, cell)| cell.contains('.'));
    if with_points.any(|(_, cell)| is_number_with(cell, DecimalMark::Comma)) {
        return Ok(DecimalMark::Comma);
    }
    guess(cells, MarkCustom::Point, request.file.origin)
}

/// The mark of some cells, each of which comes with its line.
fn guess<'a>(
    cells: impl Iterator<Item = (usize, &'a str)> + Clone,
    custom: MarkCustom,
    origin: Origin,
) -> Result<DecimalMark> {
    let has_comma = cells.clone().any(|(_, cell)| cell.contains(','));
    if !has_comma && custom != MarkCustom::Either {
        return Ok(DecimalMark::Point);
    }

    let marked = cells.clone().filter(|(_, cell)| cell.contains(['.', ',']));
    let fits_point = |cell| is_number_with(cell, DecimalMark::Point);
    // Nobody means 1.024 by the end of `1 in 1,024`.
    let is_long_odds = |cell: &str| {
        cell.contains(['/', 'n']) && cell.contains(',') && is_number_with(cell, DecimalMark::Point)
    };
    let fits_comma = |cell| is_number_with(cell, DecimalMark::Comma) && !is_long_odds(cell);
    let only_point = marked
        .clone()
        .find(|(_, cell)| fits_point(cell) && !fits_comma(cell));
    if only_point.is_some() && !has_comma {
        return Ok(DecimalMark::Point);
    }
    let only_comma = marked
        .clone()
        .find(|(_, cell)| fits_comma(cell) && !fits_point(cell));

    match (only_point, only_comma) {
        (Some((line, with_point)), Some((other, with_comma))) => {
            let error = error!(
                "`{with_point}` has a decimal point, but `{with_comma}` on line {other} has a \
                 decimal comma"
            );
            return Err(origin.blame(line, error.help("use one mark throughout")));
        }
        (None, Some(_)) => return Ok(DecimalMark::Comma),
        (None, None) if custom != MarkCustom::Point => {}
        _ => return Ok(DecimalMark::Point),
    }

    // If every number has a point that could mark thousands, their shares are the same either way.
    let mut doubtful = marked.filter(|(_, cell)| fits_point(cell));
    let all_alike = doubtful.clone().count() == cells.count();
    let with_comma = doubtful.clone().find(|(_, cell)| cell.contains(','));
    let with_point = doubtful
        .next()
        .filter(|_| custom == MarkCustom::Either && !all_alike);
    match with_comma.or(with_point) {
        Some((line, cell)) => {
            let error = error!("`{cell}` could have decimals or thousands")
                .adding("--decimal ,")
                .in_order_to("read a decimal comma")
                .adding("--decimal .")
                .in_order_to("read a decimal point");
            Err(origin.blame(line, error))
        }
        None => Ok(DecimalMark::Point),
    }
}
