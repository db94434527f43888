//! Rows that only total the others.

use super::reading::TableReading;
use crate::base::error::Result;
use crate::input::cells::is_among;
use crate::input::origin::Origin;

/// The reading less a last row that is named as a total and is one. Any other row that is so named
/// gets a warning.
pub fn without_total(mut reading: TableReading, origin: Origin) -> Result<TableReading> {
    let Some(last) = reading.rows.clone().last() else {
        return Ok(reading);
    };
    let early_total = reading
        .grid
        .rows_in(reading.rows.start..last)
        .find(|row| row.cell(reading.names).eq_ignore_ascii_case("total"));
    if let Some(row) = early_total {
        let remark = "this row is named as a total but is not the last, so it is kept as an item";
        reading.warnings.push(origin.remark(row.line, remark));
    }

    let row = reading.grid.row(last);
    let line = row.line;
    if reading.size() < 2 || !row.cells().any(names_total) {
        return Ok(reading);
    }
    let Some(total) = stated_total(&reading) else {
        return Ok(reading);
    };

    let remark = if is_sum_of_others(total, &reading, origin)? {
        reading.rows.end = last;
        "the last row is the total of the others, and is left out"
    } else {
        "the last row is named as a total but is not the sum of the others, so it is kept as \
         an item"
    };
    reading.warnings.push(origin.remark(line, remark));
    Ok(reading)
}

fn names_total(cell: &str) -> bool {
    let word = cell.trim_end_matches(':').to_lowercase();
    word == "grand total" || is_among("total totals sum all summe gesamt", &word)
}

/// The number in the last row, which may have no name in the column of names.
fn stated_total(reading: &TableReading) -> Option<f64> {
    let column = reading.numbers.as_ref()?;
    let row = reading.grid.row(reading.rows.end - 1);
    let amount = column.amount(row, "").ok()?;
    Some(amount.number()?.to_f64().value())
}

/// Floats are exact for whole numbers of any usual size, and a total of rounded figures may be a
/// little off anyway.
fn is_sum_of_others(total: f64, reading: &TableReading, origin: Origin) -> Result<bool> {
    let mut sum = 0.0;
    let mut all_whole = true;
    for entry in reading.entries(origin).take(reading.size() - 1) {
        let amount = entry?.amount;
        let number = amount.number().map_or(1.0, |it| it.to_f64().value());
        sum += number;
        all_whole &= number.fract() == 0.0;
    }

    let tolerance = if all_whole { 1e-15 } else { 0.01 };
    Ok((sum - total).abs() <= total * tolerance)
}
