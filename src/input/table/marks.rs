//! Telling which mark a column of numbers uses for its decimals.

use super::amount::is_number_with;
use super::{Grid, TablePurpose, TableRequest};
use crate::base::error::{Result, error};
use crate::base::number::parse::DecimalMark::{self, Comma, Point};
use crate::input::records::CellKind;

/// What a table's form says about a number that either mark could have written, such as `1,234`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum MarkCustom {
    /// It has a point, as in JSON and between commas.
    Point,
    /// Between semicolons, even `1.234` may be a whole number.
    Either,
    /// A point marks decimals, and a comma is in doubt.
    #[default]
    Unknown,
}

/// The mark that the user has named, or that some number can only have been written with, or else
/// the form's custom.
pub fn of_column(
    grid: &Grid,
    column: usize,
    mut custom: MarkCustom,
    request: TableRequest,
) -> Result<DecimalMark> {
    let written = grid
        .rows()
        .filter(|row| row.typed(column).kind != CellKind::Number);
    let cells = written.map(|row| (row.line, row.cell(column)));
    let marked = cells.clone().filter(|(_, cell)| cell.contains(['.', ',']));
    if let Some(mark) = request.options.decimal {
        return Ok(mark);
    }
    if request.purpose == TablePurpose::Counts && custom != MarkCustom::Point {
        // A count is whole, so `1.900` and `1,900` can only be in thousands.
        let has_points = |(_, cell): (_, &str)| cell.contains('.') && is_number_with(cell, Comma);
        if marked.clone().any(has_points) {
            return Ok(Comma);
        }
        custom = MarkCustom::Point;
    }
    if custom != MarkCustom::Either && !cells.clone().any(|(_, cell)| cell.contains(',')) {
        return Ok(Point);
    }

    // Nobody means 1.024 by the end of `1 in 1,024`.
    let is_long_odds =
        |it: &str| it.contains(['/', 'n']) && it.contains(',') && is_number_with(it, Point);
    let fits = |cell, mark| is_number_with(cell, mark) && !(mark == Comma && is_long_odds(cell));
    let only = |mark, other| {
        marked
            .clone()
            .find(|it| fits(it.1, mark) && !fits(it.1, other))
    };
    match (only(Point, Comma), only(Comma, Point)) {
        (Some((line, with_point)), Some((other, with_comma))) => {
            let error = error!(
                "`{with_point}` has a decimal point, but `{with_comma}` on line {other} has a \
                 decimal comma"
            );
            return Err(error.help("use one mark throughout").on_line(line));
        }
        (None, Some(_)) => return Ok(Comma),
        (None, None) if custom != MarkCustom::Point => {}
        _ => return Ok(Point),
    }

    // If every number has a point that could mark thousands, their shares are the same either way.
    let mut doubtful = marked.filter(|(_, cell)| fits(cell, Point));
    let points_matter = custom == MarkCustom::Either && doubtful.clone().count() < cells.count();
    let with_comma = doubtful.clone().find(|(_, cell)| cell.contains(','));
    let Some((line, cell)) = with_comma.or(doubtful.next().filter(|_| points_matter)) else {
        return Ok(Point);
    };
    let error = error!("`{cell}` could have decimals or thousands")
        .offer("--decimal ,", "read a decimal comma")
        .offer("--decimal .", "read a decimal point");
    Err(error.on_line(line))
}
