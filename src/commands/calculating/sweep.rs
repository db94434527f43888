//! `sweep`.

use std::iter;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::search::{self, SearchRange};
use crate::arithmetic::Real;
use crate::base::error::{Result, error};
use crate::base::number::{Number, Precision};
use crate::base::{limits, text};
use crate::commands::framework::option::{ANYWAY, WordOption};
use crate::commands::framework::{
    Answer, AnswerKind, Arg, Call, Command, Handler, Param, WordKind,
};
use crate::language::{Column, Form, ReportValue, Table, Value};
use crate::output::report::{Chart, Part, Plot, Report, Series, Style, round_step};

pub static SWEEP: Command = Command {
    name: "sweep",
    summary: "Ask the same questions for each of some values, and chart the answers",
    params: &[
        Param::SEARCH_VARIABLE,
        Param::required("VALUES", WordKind::Free).repeated(),
        Param::SEARCH_BLOCK,
    ],
    options: &[STEP.spec, ANYWAY.spec],
    details: &[
        "VALUES are as in `for`. The block runs on a copy of the session for each one, so it may \
         set a pool or define a rule. Each `odds`, `wait`, `distribution`, `drought`, `collect` \
         or `calc` in it gives a column and a line, unless it is in a `let`.",
    ],
    examples: &[
        "sweep n in 1..13 { odds I within $n --as 7-bag; odds I within $n --as nes }",
        "sweep p in 1%..5% --step 0.5% { weights hit=$p miss=rest; odds hit within 50 }",
    ],
    handler: Handler::Reports(sweep),
};

const STEP: WordOption = WordOption::new(
    "step",
    "S",
    WordKind::Free,
    "Go through a range in steps of S; its ends may then be any numbers",
);

/// One value of the variable.
struct SweepPoint {
    value: Value,
    shown: String,
}

/// The columns so far, by their statement and its turn, since one in a loop gives several answers.
#[derive(Default)]
struct SweepColumns(IndexMap<(String, u64), Quantity>);

fn sweep(call: &mut Call) -> Result<Report> {
    let points = match call.get(STEP) {
        Some(step) => stepped(call.args, step)?,
        None => listed(call)?,
    };
    if points.is_empty() {
        let error = error!("there are no values to go through");
        return Err(call.blame_args()(error));
    }
    search::refuse_unused_variable(call)?;

    let total = points.len() as u64;
    let mut columns = SweepColumns::default();
    let mut rows = Vec::with_capacity(points.len());
    let mut answer_count = 0;
    for SweepPoint { value, shown } in points {
        call.host.progress(rows.len() as u64, Some(total))?;
        let across = value.to_real().ok().flatten().map(|number| number.to_f64());
        let answers = columns.arrange(&search::answers(call, value, &shown)?)?;

        answer_count += answers.len();
        limits::check("this sweep", answer_count, limits::SWEEP_ANSWERS, "answers")?;
        rows.push(SweepRow {
            at: shown,
            across,
            answers,
        });
    }

    if columns.0.is_empty() {
        return Err(search::no_answer());
    }
    let swept = Swept {
        variable: call.search().variable().to_owned(),
        quantities: columns.0.into_values().collect(),
        rows,
    };
    Ok(swept.report())
}

impl SweepColumns {
    /// Each answer in its own column, which is added if it is new. A statement that an `if` has
    /// passed over leaves a gap.
    fn arrange(&mut self, answers: &[Answer]) -> Result<Vec<Option<Number>>> {
        let mut turns = FxHashMap::<&str, u64>::default();
        let mut cells = Vec::with_capacity(answers.len());
        for answer in answers {
            let turn = turns.entry(&answer.label).or_default();
            *turn += 1;

            let column = self.0.entry((answer.label.clone(), *turn));
            let place = column.index();
            column.or_insert_with(|| Quantity {
                label: match *turn {
                    1 => answer.label.clone(),
                    later => format!("{} ({})", answer.label, text::ordinal(later)),
                },
                kind: answer.kind,
            });

            cells.resize(cells.len().max(place + 1), None);
            cells[place] = search::number(answer)?;
        }
        Ok(cells)
    }
}

/// The values as `for` has them.
fn listed(call: &Call) -> Result<Vec<SweepPoint>> {
    for word in call.args {
        if SearchRange::read(word).is_ok_and(|range| range.needs_a_step()) {
            let error =
                error!("this range needs a step, since its ends are not plain whole numbers");
            let help = "add one, such as `--step 1%` or `--step 0.1`";
            return Err(error.help(help).at(word.span));
        }
    }

    let values = call.loop_values(limits::SWEEP_ROWS)?;
    let point = |value: Value| {
        let shown = match &value {
            // A table's row goes by its first field.
            Value::Report(ReportValue::Row(fields)) if let [(_, first), ..] = &fields[..] => {
                first.text(call.host)?
            }
            value => value.text(call.host)?,
        };
        Ok(SweepPoint { value, shown })
    };
    values.into_iter().map(point).collect()
}

/// Each range from its low end, for as many steps as stay within it.
fn stepped(ranges: &[Arg], step_word: &Arg) -> Result<Vec<SweepPoint>> {
    let step = search::real(step_word)?;
    if step.sign().is_le() {
        return Err(error!("`--step` must be above 0").at(step_word.span));
    }

    let mut points = Vec::new();
    for range in ranges {
        let bounds = SearchRange::read(range)?;
        let room = limits::SWEEP_ROWS - points.len();
        for done in 0..count_points(&bounds, &step, room).map_err(range.blame())? {
            let value = bounds.low.plus(&step.times(&done.into())?)?;
            points.push(SweepPoint {
                shown: bounds.notation.write(&value)?,
                value: value.into(),
            });
        }
    }
    Ok(points)
}

fn count_points(bounds: &SearchRange, step: &Real, most: usize) -> Result<usize> {
    let steps = bounds.high.minus(&bounds.low)?.divided_by(step)?.floor()?;
    if steps.sign().is_lt() {
        let error = error!("a range counts upwards, and this one would count down");
        return Err(error);
    }

    match steps.to_i64() {
        Some(steps) if steps < most as i64 => Ok(steps as usize + 1),
        _ => Err(limits::exceeded("this sweep", limits::SWEEP_ROWS, "rows")
            .help("take a larger `--step`")),
    }
}

/// The most rows that text shows by themselves, and above curves. More are thinned evenly.
const SHOWN_ROWS: usize = 25;
const ROWS_ABOVE_CURVES: usize = 13;
/// The keys of the answers that text shows. They are also the headings, when labels are too wide.
const SHOWN_KEYS: [&str; 8] = ["#1", "#2", "#3", "#4", "#5", "#6", "#7", "#8"];
/// The columns of text that the answers' labels may take as headings.
const HEADING_WIDTH: usize = 68;

struct Swept {
    variable: String,
    /// What each place among a row's answers holds.
    quantities: Vec<Quantity>,
    rows: Vec<SweepRow>,
}

pub struct Quantity {
    /// The statement that gives it.
    pub label: String,
    pub kind: AnswerKind,
}

struct SweepRow {
    /// The variable's value, as text.
    at: String,
    /// Its place across the chart, if it is a number.
    across: Option<f64>,
    answers: Vec<Option<Number>>,
}

impl Swept {
    fn report(self) -> Report {
        let swept = Rc::new(self);
        let chart = swept.chart();

        let mut report = Report::default()
            .field("rows", swept.json_table())
            .field("labels", Value::list(swept.labels()));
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
            report = report.line("").part(Part::Chart(shown_curves(&chart)));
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
        let names = iter::once(self.variable.clone()).chain(self.labels());
        let columns: Vec<_> = names.map(|it| Column::new(it, Form::Figure)).collect();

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
        let cells = |row: &&SweepRow| row.cells(row.at.as_str().into(), width);
        Table::new(columns, rows.iter().map(cells))
    }

    fn labels(&self) -> impl Iterator<Item = String> {
        self.quantities.iter().map(|it| it.label.clone())
    }

    fn labels_fit(&self) -> bool {
        let widths = self.labels().map(|label| label.width() + 2);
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
        let shown = (0..=last).filter(|&row| is_shown(row));
        shown.map(|row| &self.rows[row]).collect()
    }

    fn notes(&self, shown_rows: usize) -> Vec<String> {
        let mut notes = Vec::new();
        let mut left_out = Vec::new();
        if shown_rows < self.rows.len() {
            let rows = text::counted(self.rows.len(), "row");
            left_out.push(format!("{shown_rows} of {rows}"));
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

        let answers = self.rows.iter().flat_map(|row| &row.answers).flatten();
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
            Plot::Bars {
                table: self.text_table(&self.rows.iter().collect::<Vec<_>>()),
                series: SHOWN_KEYS.into_iter().zip(self.labels()).collect(),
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
