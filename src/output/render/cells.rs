//! A table's values as people read them.

use crate::arithmetic::Datum;
use crate::base::number::{Number, format};
use crate::base::text;
use crate::language::{Column, Form, ReportValue, Value};
use crate::output::report::{Style, StyledText};

/// A fraction with more digits is shown only as a percentage.
const FRACTION_DIGITS: usize = 20;

/// One column as it is shown. A column of chances is shown as three.
pub struct ShownColumn {
    pub heading: String,
    pub alignment: Alignment,
    /// Whether it may be dropped to make a table fit.
    pub optional: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Right,
}

pub fn shown_columns(column: &Column) -> Vec<ShownColumn> {
    let main = |alignment| ShownColumn {
        heading: column.heading.to_string(),
        alignment,
        optional: false,
    };
    let extra = |heading: &str, alignment| ShownColumn {
        heading: heading.to_owned(),
        alignment,
        optional: true,
    };

    match column.form {
        Form::Hidden => vec![],
        Form::Label | Form::Item(_) => vec![main(Alignment::Left)],
        Form::Figure | Form::Percent => vec![main(Alignment::Right)],
        Form::Chance => vec![
            extra("exactly", Alignment::Right),
            main(Alignment::Right),
            extra("", Alignment::Left),
        ],
    }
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
