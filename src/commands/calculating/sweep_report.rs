//! What a sweep found, as a table and a chart.

use std::iter;
use std::rc::Rc;

use unicode_width::UnicodeWidthStr;

use crate::base::number::{Number, Precision};
use crate::base::text;
use crate::commands::framework::AnswerKind;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Chart, Part, Plot, Report, Series, Style, round_step};

/// The most rows that text shows by themselves, and above curves. More are thinned evenly.
const SHOWN_ROWS: usize = 25;
const ROWS_ABOVE_CURVES: usize = 13;
/// The keys of the answers that text shows. They are also the headings, when labels are too wide.
const SHOWN_KEYS: [&str; 8] = ["#1", "#2", "#3", "#4", "#5", "#6", "#7", "#8"];
/// The columns of text that the answers' labels may take as headings.
const HEADING_WIDTH: usize = 68;

pub struct Swept {
    pub variable: String,
    /// What each place among a row's answers holds.
    pub quantities: Vec<Quantity>,
    pub rows: Vec<SweepRow>,
}

pub struct Quantity {
    /// The statement that gives it.
    pub label: String,
    pub kind: AnswerKind,
}

pub struct SweepRow {
    /// The variable's value, as text.
    pub at: String,
    /// Its place across the chart, if it is a number.
    pub across: Option<f64>,
    pub answers: Vec<Option<Number>>,
}

impl Swept {
    pub fn report(self) -> Report {
        let swept = Rc::new(self);
        let chart = swept.chart();

        let mut report = Report::default().field("rows", swept.json_table());
        report.rows = Some(swept.sheet_table().into());

        if !swept.labels_fit() {
            for (key, quantity) in SHOWN_KEYS.iter().zip(&swept.quantities) {
                report = report.prose(format!("{key}: {}", quantity.label));
            }
        }

        let has_curves = !matches!(chart.plot, Plot::Bars { .. });
        let most_rows = if has_curves {
            ROWS_ABOVE_CURVES
        } else {
            SHOWN_ROWS
        };
        let shown = swept.shown_rows(most_rows);
        let table = swept.text_table(&shown);
        report = if !has_curves && swept.quantities.len() == 1 {
            report.part(Part::bars(table, SHOWN_KEYS[0]))
        } else {
            report.part(Part::table(table))
        };
        for note in swept.notes(shown.len()) {
            report = report.prose(Style::Faint.of(note));
        }

        if has_curves && swept.rows.len() > 1 {
            report = report.line("").part(Part::Curves(shown_curves(&chart)));
        }
        report.chart(chart)
    }

    fn json_table(self: &Rc<Self>) -> Table {
        let columns = ["at", "answers"].map(|key| Column::new(key, Form::Label));
        let swept = self.clone();
        Table::lazy(columns, self.rows.len(), move |row| {
            let SweepRow { at, answers, .. } = &swept.rows[row];
            vec![Value::word(at), Value::list(answers.iter().cloned())]
        })
    }

    /// Every row and answer. The variable is a number if it can be, so that a spreadsheet plots it.
    fn sheet_table(self: &Rc<Self>) -> Table {
        let labels = self.quantities.iter().map(|quantity| &quantity.label);
        let names = iter::once(&self.variable).chain(labels);
        let columns: Vec<_> = names
            .map(|name| Column::new(name.clone(), Form::Figure))
            .collect();

        let swept = self.clone();
        Table::lazy(columns, self.rows.len(), move |row| {
            let row = &swept.rows[row];
            let at = match row.across {
                Some(number) if number >= 0.0 && number.fract() == 0.0 => {
                    Value::approximate_count(number)
                }
                Some(number) => number.into(),
                None => row.at.as_str().into(),
            };
            row.cells(at, swept.quantities.len())
        })
    }

    /// Some rows, with as many answers as text shows.
    fn text_table(&self, rows: &[&SweepRow]) -> Table {
        let at_form = if self.is_numeric() {
            Form::Figure
        } else {
            Form::Label
        };
        let mut columns = vec![Column::display("", at_form).headed(self.variable.clone())];

        for (&key, quantity) in SHOWN_KEYS.iter().zip(&self.quantities) {
            let form = match quantity.kind {
                AnswerKind::Chance => Form::Percent,
                AnswerKind::Amount => Form::Figure,
            };
            let column = Column::new(key, form);
            columns.push(if self.labels_fit() {
                column.headed(quantity.label.clone())
            } else {
                column
            });
        }

        let width = columns.len() - 1;
        Table::new(
            columns,
            rows.iter()
                .map(|row| row.cells(row.at.as_str().into(), width)),
        )
    }

    fn labels_fit(&self) -> bool {
        let widths = self
            .quantities
            .iter()
            .map(|quantity| quantity.label.width() + 2);
        widths.sum::<usize>() <= HEADING_WIDTH
    }

    /// The rows at a round stride, and the last.
    fn shown_rows(&self, most: usize) -> Vec<&SweepRow> {
        let last = self.rows.len() - 1;
        let stride = round_step((last as f64 / (most - 1) as f64).max(1.0)) as usize;

        // After `1..100`, the rows to show are 1, 5, 10, ..., and after `0..100`, 0, 5, 10, ...
        let first_count = usize::from(self.rows[0].across == Some(1.0));
        let is_shown =
            |row: usize| row == 0 || row == last || (row + first_count).is_multiple_of(stride);
        (0..=last)
            .filter(|&row| is_shown(row))
            .map(|row| &self.rows[row])
            .collect()
    }

    fn notes(&self, shown_rows: usize) -> Vec<String> {
        let mut notes = Vec::new();
        let mut left_out = Vec::new();
        if shown_rows < self.rows.len() {
            left_out.push(format!(
                "{shown_rows} of {}",
                text::counted(self.rows.len(), "row")
            ));
        }
        if SHOWN_KEYS.len() < self.quantities.len() {
            let answers = text::counted(self.quantities.len(), "answer");
            left_out.push(format!("{} of {answers}", SHOWN_KEYS.len()));
        }
        if !left_out.is_empty() {
            let shown = text::listed(left_out, "and");
            notes.push(format!(
                "These are {shown}; `--out FILE.csv` writes them all."
            ));
        }

        let answers = self
            .rows
            .iter()
            .flat_map(|row| row.answers.iter().flatten());
        if answers.map(Number::precision).max() == Some(Precision::Simulated) {
            notes.push("Some answers are simulated; a margin holds 99 times in 100.".to_owned());
        }
        notes
    }

    fn is_numeric(&self) -> bool {
        self.rows.iter().all(|row| row.across.is_some())
    }

    /// Curves over numbers, or bars over names.
    fn chart(&self) -> Chart {
        let plot = if !self.is_numeric() {
            let labels = self
                .quantities
                .iter()
                .map(|quantity| quantity.label.clone());
            Plot::Bars {
                table: self.text_table(&self.rows.iter().collect::<Vec<_>>()),
                series: SHOWN_KEYS.into_iter().zip(labels).collect(),
            }
        } else if self.rows.iter().all(|row| row.at.ends_with('%')) {
            Plot::CurvesOverChance(self.curves())
        } else {
            Plot::Curves(self.curves())
        };

        let is_chance = |quantity: &Quantity| quantity.kind == AnswerKind::Chance;
        let in_percent = self.quantities.iter().all(is_chance);
        let subject = match &self.quantities[..] {
            [only] => &only.label,
            _ if in_percent => "Chances",
            _ => "Answers",
        };
        Chart {
            title: format!("{subject}, as {} changes", self.variable),
            x_label: self.variable.clone(),
            y_label: if in_percent { "chance" } else { "answer" },
            in_percent,
            plot,
        }
    }

    fn curves(&self) -> Vec<Series> {
        let curve = |(place, quantity): (usize, &Quantity)| {
            let point =
                |row: &SweepRow| Some((row.across?, row.answers.get(place)?.as_ref()?.value()));
            let mut points: Vec<(f64, f64)> = self.rows.iter().filter_map(point).collect();
            points.sort_by(|left, right| left.0.total_cmp(&right.0));
            Series {
                name: quantity.label.clone(),
                points,
            }
        };
        self.quantities.iter().enumerate().map(curve).collect()
    }
}

impl SweepRow {
    /// `first`, and then exactly `width` answers.
    fn cells(&self, first: Value, width: usize) -> Vec<Value> {
        let answers = self.answers.iter().cloned().map(Value::from);
        let padded = answers.chain(iter::repeat(Value::NULL)).take(width);
        iter::once(first).chain(padded).collect()
    }
}

/// The chart with only the curves of the answers that text shows.
fn shown_curves(chart: &Chart) -> Chart {
    let mut chart = chart.clone();
    if let Plot::Curves(curves) | Plot::CurvesOverChance(curves) = &mut chart.plot {
        curves.truncate(SHOWN_KEYS.len());
    }
    chart
}
