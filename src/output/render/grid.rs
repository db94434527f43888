//! A table as a spreadsheet holds it: plain cells, in which a number has several columns.

use super::json;
use crate::arithmetic::Datum;
use crate::base::number::Number;
use crate::language::{ReportValue, Table, Value};

/// The rows that decide which parts of a column's numbers get columns of their own.
const SAMPLED_ROWS: usize = 100;

/// The headings of a sequence.
pub const SEQUENCE_HEADINGS: [&str; 2] = ["position", "piece"];

/// The columns of a spreadsheet that show a table.
pub struct Spreadsheet<'a> {
    table: &'a Table,
    /// Each one's column in the table, and what it shows of that.
    columns: Vec<(usize, Option<NumberPart>)>,
}

/// Something that goes with a number. A fraction takes two columns, since a spreadsheet would read
/// 8/27 as a date.
#[derive(Clone, Copy)]
enum NumberPart {
    Numerator,
    Denominator,
    Margin,
}

impl NumberPart {
    const ALL: [NumberPart; 3] = [
        NumberPart::Numerator,
        NumberPart::Denominator,
        NumberPart::Margin,
    ];

    fn name(self) -> &'static str {
        match self {
            NumberPart::Numerator => "numerator",
            NumberPart::Denominator => "denominator",
            NumberPart::Margin => "margin",
        }
    }

    fn of(self, value: &Value) -> Option<String> {
        match (self, value.as_number()?) {
            (NumberPart::Numerator, Number::Exact(exact)) => Some(exact.numerator().to_string()),
            (NumberPart::Denominator, Number::Exact(exact)) => {
                Some(exact.denominator().to_string())
            }
            (NumberPart::Margin, Number::Simulated { margin, .. }) => Some(margin.to_string()),
            _ => None,
        }
    }
}

/// What one cell holds.
pub enum SheetCell {
    Empty,
    Bool(bool),
    /// A number, in all its digits.
    Digits(String),
    /// Text, which may be a user's.
    Text(String),
    List(Vec<SheetCell>),
}

impl SheetCell {
    fn of(value: &Value) -> SheetCell {
        match value {
            Value::Datum(Datum::Bool(answer)) => SheetCell::Bool(*answer),
            Value::Report(ReportValue::Plain(Number::Exact(whole))) => {
                SheetCell::Digits(whole.to_string())
            }
            Value::Report(ReportValue::Plain(number) | ReportValue::Number(number)) => {
                json::number(number.value()).map_or(SheetCell::Empty, SheetCell::Digits)
            }
            Value::Datum(Datum::Text(text)) | Value::Word(text) => {
                SheetCell::Text(text.to_string())
            }
            Value::Report(ReportValue::List(values)) => {
                SheetCell::List(values.iter().map(SheetCell::of).collect())
            }
            _ => SheetCell::Empty,
        }
    }

    /// The cell as text, with any text of a user's passed through `guard`.
    pub fn written(&self, guard: fn(&str) -> String) -> String {
        match self {
            SheetCell::Empty => String::new(),
            SheetCell::Bool(answer) => answer.to_string(),
            SheetCell::Digits(digits) => digits.clone(),
            SheetCell::Text(text) => guard(text),
            SheetCell::List(cells) => {
                let words: Vec<String> = cells.iter().map(|cell| cell.written(guard)).collect();
                words.join(" ")
            }
        }
    }
}

impl<'a> Spreadsheet<'a> {
    pub fn new(table: &'a Table) -> Spreadsheet<'a> {
        let keyed = (0..table.columns.len()).filter(|&place| !table.columns[place].key.is_empty());
        let mut columns: Vec<_> = keyed.clone().map(|place| (place, None)).collect();

        let sample: Vec<Vec<Value>> = table.rows().take(SAMPLED_ROWS).collect();
        for place in keyed {
            for part in NumberPart::ALL {
                if sample.iter().any(|row| part.of(&row[place]).is_some()) {
                    columns.push((place, Some(part)));
                }
            }
        }
        Spreadsheet { table, columns }
    }

    pub fn headings(&self) -> Vec<String> {
        let heading = |&(place, part): &(usize, Option<NumberPart>)| {
            let key = &self.table.columns[place].key;
            match part {
                Some(part) => format!("{key}_{}", part.name()),
                None => key.to_string(),
            }
        };
        self.columns.iter().map(heading).collect()
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<SheetCell>> {
        self.table.rows().map(|row| {
            let cell = |&(place, part): &(usize, Option<NumberPart>)| match part {
                Some(part) => part
                    .of(&row[place])
                    .map_or(SheetCell::Empty, SheetCell::Digits),
                None => SheetCell::of(&row[place]),
            };
            self.columns.iter().map(cell).collect()
        })
    }
}
