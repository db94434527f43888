//! Tables as text: the text of each cell, aligned columns, and bars in the width that is left.

use std::ops::RangeInclusive;

use unicode_width::UnicodeWidthStr;

use super::Page;
use crate::arithmetic::Datum;
use crate::base::error::Result;
use crate::base::number::{Number, format};
use crate::base::text;
use crate::language::{Column, Form, ReportValue, Table, Value};
use crate::output::report::{Line, Style, StyledText};

/// The spaces between two columns.
const GAP: usize = 2;
const BAR_WIDTHS: RangeInclusive<usize> = 6..=40;

/// Writes at most `most` rows, with a bar for the column that has the key `bar`.
pub fn write(page: &mut Page, table: &Table, bar: Option<&str>, most: usize) -> Result<()> {
    let bar_column = bar.and_then(|key| table.column(key));
    let height = |row: &[Value]| {
        let magnitude = bar_column.and_then(|column| row[column].to_f64());
        magnitude.unwrap_or(0.0)
    };

    let mut columns: Vec<ShownColumn> = shown_columns(table).collect();
    let mut tallest = 0.0f64;
    for row in table.rows().take(most) {
        page.watch.poll()?;
        for (column, cell) in columns.iter_mut().zip(row_cells(&row, &table.columns)) {
            if !cell.text.is_empty() {
                let needed = cell.text.width().max(column.heading.width());
                column.width = column.width.max(needed);
            }
        }
        tallest = tallest.max(height(&row));
    }

    let least_for_bar = bar_column.map_or(0, |_| BAR_WIDTHS.start() + GAP);
    let for_columns = (page.screen.width + 1).saturating_sub(least_for_bar);
    shrink(&mut columns, for_columns);
    let room = page.screen.width.saturating_sub(total_width(&columns) + 1);
    let bar_width = room.min(*BAR_WIDTHS.end());

    if columns.iter().any(|column| !column.heading.is_empty()) {
        let heading = |column: &ShownColumn| Style::Faint.of(text::visible(&column.heading));
        page.line(&aligned(&columns, columns.iter().map(heading).collect()))?;
    }
    for row in table.rows().take(most) {
        page.watch.poll()?;
        let mut cells = row_cells(&row, &table.columns);
        if height(&row) > 0.0 && BAR_WIDTHS.contains(&bar_width) {
            let bar = draw_bar(height(&row) / tallest, bar_width);
            cells.push(bar_style(&cells).of(bar));
        }
        page.line(&aligned(&columns, cells))?;
    }

    if table.height > most {
        page.line(&Line::rows_left_out(table.height - most))?;
    }
    Ok(())
}

/// A bar, drawn in eighths of a character. All but the most negligible share shows.
fn draw_bar(share: f64, width: usize) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let least = usize::from(share > 1e-9);
    let eighths = ((share * width as f64 * 8.0).round() as usize).max(least);
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

/// A bar has the colour of its row's name, if that has one.
fn bar_style(cells: &[StyledText]) -> Style {
    match cells.first() {
        Some(name) if name.style != Style::Plain => name.style,
        _ => Style::Bar,
    }
}

/// The width of a row, with a gap after each column.
fn total_width(columns: &[ShownColumn]) -> usize {
    let shown = columns.iter().filter(|column| column.width > 0);
    shown.map(|column| column.width + GAP).sum()
}

/// Drops optional columns, widest first, until the rest fit or none is left.
fn shrink(columns: &mut [ShownColumn], room: usize) {
    while total_width(columns) > room {
        let optional = columns.iter_mut().filter(|column| column.optional);
        match optional.max_by_key(|column| column.width) {
            Some(widest) if widest.width > 0 => widest.width = 0,
            _ => break,
        }
    }
}

/// A row, with no trailing spaces. A cell past the last column is a bar.
fn aligned(columns: &[ShownColumn], cells: Vec<StyledText>) -> Line {
    let mut line = Line::default();
    let mut spaces = 0;
    for (place, cell) in cells.into_iter().enumerate() {
        let padding = |column: &ShownColumn| column.width.saturating_sub(cell.text.width());
        let (before, after) = match columns.get(place) {
            Some(column) if column.width == 0 => continue,
            Some(column) if column.on_left => (0, padding(column)),
            Some(column) => (padding(column), 0),
            None => (0, 0),
        };
        spaces += before;
        if !cell.text.is_empty() {
            line = line.then(" ".repeat(spaces)).then(cell);
            spaces = 0;
        }
        spaces += after + GAP;
    }
    line
}

/// A fraction with more digits is shown only as a percentage.
const FRACTION_DIGITS: usize = 20;

/// One column as it is shown. A column of chances is shown as three.
pub struct ShownColumn {
    pub heading: String,
    pub on_left: bool,
    /// Whether it may be dropped to make a table fit.
    optional: bool,
    /// Zero until a cell needs room, and once it is dropped.
    width: usize,
}

pub fn shown_columns(table: &Table) -> impl Iterator<Item = ShownColumn> {
    let shown = |heading: &str, on_left, optional| ShownColumn {
        heading: heading.to_owned(),
        on_left,
        optional,
        width: 0,
    };
    table
        .columns
        .iter()
        .flat_map(move |column| match column.form {
            Form::Hidden => vec![],
            Form::Label | Form::Item(_) => vec![shown(&column.heading, true, false)],
            Form::Figure | Form::Percent => vec![shown(&column.heading, false, false)],
            Form::Chance => vec![
                shown("exactly", false, true),
                shown(&column.heading, false, false),
                shown("", true, true),
            ],
        })
}

/// A row's text in each of the [`shown_columns`].
pub fn row_cells(row: &[Value], columns: &[Column]) -> Vec<StyledText> {
    let mut cells = Vec::new();
    for (value, column) in row.iter().zip(columns) {
        match &column.form {
            Form::Hidden => {}
            Form::Label | Form::Figure => cells.push(Style::Plain.of(figure(value))),
            Form::Percent => cells.push(Style::Plain.of(percent(value))),
            Form::Item(names) => {
                let name = figure(value);
                cells.push(Style::item(&name, names).of(name));
            }
            Form::Chance => {
                let readings = [fraction(value), percent(value), one_in(value)];
                cells.extend(readings.map(|reading| Style::Plain.of(reading)));
            }
        }
    }
    cells
}

pub fn figure(value: &Value) -> String {
    let report = match value {
        Value::Datum(Datum::Text(text)) | Value::Word(text) => return text::visible(text).into(),
        Value::Datum(Datum::Bool(answer)) => return answer.to_string(),
        Value::Datum(_) => return "-".to_owned(),
        Value::Report(report) => report,
    };

    match report {
        ReportValue::Plain(Number::Exact(count)) => text::grouped(count),
        ReportValue::Plain(number) => match number.value() {
            large if (1e3..1e15).contains(&large.abs()) => text::grouped(large.round()),
            float => format::rounded(float, 4),
        },
        ReportValue::Number(Number::Simulated { value, margin, .. }) => {
            with_margin(*value, *margin)
        }
        ReportValue::Number(number) => format::decimal(number),
        ReportValue::List(values) => values.iter().map(figure).collect::<Vec<_>>().join(" "),
        _ => "-".to_owned(),
    }
}

fn with_margin(value: f64, margin: f64) -> String {
    format!(
        "{} ± {}",
        format::rounded(value, 3),
        format::rounded(margin, 1)
    )
}

fn percent(value: &Value) -> String {
    match (value.as_number(), value.to_f64()) {
        (Some(Number::Simulated { value, margin, .. }), _) => {
            with_margin(value * 100.0, margin * 100.0) + "%"
        }
        (Some(tiny @ Number::Exact(exact)), Some(0.0)) if !exact.is_zero() => format::decimal(tiny),
        (_, Some(share)) => format::percent(share),
        (_, None) => figure(value),
    }
}

fn fraction(value: &Value) -> String {
    match value.as_number() {
        Some(Number::Exact(exact)) => format::fraction(exact, FRACTION_DIGITS).unwrap_or_default(),
        _ => String::new(),
    }
}

/// `1 in 49`. Only an exact zero is `never`.
fn one_in(value: &Value) -> String {
    let is_impossible = matches!(value.as_number(), Some(Number::Exact(exact)) if exact.is_zero());
    match value.to_f64() {
        Some(chance) if chance > 0.0 || is_impossible => format::one_in(chance),
        _ => String::new(),
    }
}
