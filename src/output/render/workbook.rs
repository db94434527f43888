//! Workbooks. A sheet with a name is laid out for a reader, with its figures and its chart.

use itertools::{Itertools, chain};
use rust_xlsxwriter::{
    self as xlsx, ChartType, DocProperties, ExcelDateTime, Workbook, Worksheet, XlsxError,
};

use super::spreadsheet::{self, SheetCell, unwritable};
use super::{Format, Page};
use crate::base::error::{Result, error};
use crate::base::watch::Watch;
use crate::language::{Column, Form, ReportValue, Table, Value};
use crate::output::report::{Chart, NamedColumn, Plot, Report, Series};

/// The name that a spreadsheet gives to a first sheet.
const DATA_SHEET: &str = "Sheet1";
/// The fields that a sheet shows above its table, each with its name there and its form.
const FIGURES: [(&str, &str, Form); 14] = [
    ("as", "Randomizer", Form::Label),
    ("item", "Item", Form::Label),
    ("chance", "Chance", Form::Percent),
    ("observed", "Observed", Form::Percent),
    ("ever", "Chance that it ever happens", Form::Percent),
    ("mean", "Mean", Form::Figure),
    ("variance", "Variance", Form::Figure),
    ("deviation", "Standard deviation", Form::Figure),
    ("min", "Least", Form::Figure),
    ("p50", "Median", Form::Figure),
    ("p90", "90% are at most", Form::Figure),
    ("p99", "99% are at most", Form::Figure),
    ("max", "Greatest", Form::Figure),
    ("count", "Count", Form::Figure),
];
/// The size of a chart in pixels, and the columns that are left free for it.
const CHART_SIZE: (u32, u32) = (720, 400);
const CHART_COLUMNS: u16 = 13;
/// The most rows of bars that a chart has.
const MOST_BARS: usize = 1_000;

/// What is kept of a report, so that its workbook can be written again with more sheets.
#[derive(Clone)]
pub struct Sheet {
    /// Without one, the sheet has only the rows, as data.
    name: Option<String>,
    rows: Value,
    /// Each with its name and its form.
    figures: Vec<(&'static str, Value, Form)>,
    chart: Option<Chart>,
}

impl Sheet {
    pub fn of(report: &Report, name: Option<&str>) -> Result<Sheet> {
        if let Some(Err(cause)) = name.map(xlsx::utility::check_sheet_name) {
            return Err(error!("this cannot be the name of a sheet: {cause}"));
        }
        let figure = |(key, name, form)| {
            let value = report.get(key).filter(|value| !value.is_null())?;
            Some((name, value.clone(), form))
        };
        Ok(Sheet {
            name: name.map(str::to_owned),
            rows: report
                .rows
                .clone()
                .ok_or_else(|| Format::Workbook.lacking())?,
            figures: FIGURES.into_iter().filter_map(figure).collect(),
            chart: report.chart.clone(),
        })
    }

    /// What tells it from the other sheets of a workbook, whose names ignore case.
    pub fn key(&self) -> String {
        self.name().to_lowercase()
    }

    fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(DATA_SHEET)
    }
}

pub fn write(page: &mut Page, sheets: &[Sheet]) -> Result<()> {
    let mut workbook = Workbook::new();
    for sheet in sheets {
        let cells = workbook.add_worksheet();
        cells.set_name(sheet.name()).map_err(unwritable)?;
        match (&sheet.name, sheet.rows.as_table()) {
            (Some(name), Some(table)) => {
                let mut layout = Layout {
                    name,
                    cells,
                    watch: page.watch,
                };
                layout.report(sheet, table)?;
            }
            _ => spreadsheet::write_data(cells, &sheet.rows, page.watch)?,
        }
    }

    // With a fixed date, the same result is always the same file.
    let date = ExcelDateTime::from_ymd(2000, 1, 1).map_err(unwritable)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&date));
    page.write(workbook.save_to_buffer().map_err(unwritable)?)
}

/// A row and a column, from 0.
type Place = (u32, u16);

/// A sheet that is being laid out.
struct Layout<'a> {
    name: &'a str,
    cells: &'a mut Worksheet,
    watch: &'a dyn Watch,
}

impl Layout<'_> {
    /// The figures and the table under a title, with the chart and then its own data beside them.
    fn report(&mut self, sheet: &Sheet, table: &Table) -> Result<()> {
        let mut row = 2;
        for (name, value, form) in &sheet.figures {
            self.heading((row, 0), name)?;
            self.value((row, 1), value, form)?;
            row += 1;
        }
        if !sheet.figures.is_empty() {
            row += 1;
        }
        let is_shown = |&place: &usize| !table.columns[place].key.is_empty();
        let shown = (0..table.columns.len()).filter(is_shown).collect_vec();
        let columns = shown
            .iter()
            .map(|&place| (place, readable(&table.columns[place])));
        self.table((row, 0), table, table.height, &columns.collect_vec())?;
        self.cells
            .set_autofit_max_width(spreadsheet::WIDEST_COLUMN)
            .autofit();

        // The title comes last, so that no column is widened for it.
        let title = sheet.chart.as_ref().map_or(self.name, |chart| &chart.title);
        self.heading((0, 0), title)?;
        if let Some(chart) = &sheet.chart {
            self.chart(chart, shown.len().max(2) as u16 + 1)?;
        }
        Ok(())
    }

    /// Writes the first rows of some columns of a table, each given by its place and its heading.
    fn table(
        &mut self,
        (top, left): Place,
        table: &Table,
        height: usize,
        columns: &[(usize, String)],
    ) -> Result<()> {
        spreadsheet::check_room(u64::from(top) + height as u64, columns.len())?;
        for (column, (_, heading)) in (left..).zip(columns) {
            self.heading((top, column), heading)?;
        }
        for (row, values) in (top + 1..).zip(table.rows().take(height)) {
            self.watch.poll()?;
            for (column, &(place, _)) in (left..).zip(columns) {
                self.value((row, column), &values[place], &table.columns[place].form)?;
            }
        }
        Ok(())
    }

    /// Every text of a chart refers to a cell, so that none of a user's is taken for a formula.
    fn chart(&mut self, chart: &Chart, left: u16) -> Result<()> {
        let data = left + CHART_COLUMNS;
        let mut drawn = match &chart.plot {
            Plot::Bars { table, series } => self.bars(chart, data, table, series, None)?,
            Plot::Distribution {
                table,
                series,
                running,
            } => self.bars(chart, data, table, series, running.as_ref())?,
            Plot::Curves(curves) | Plot::CurvesOverChance(curves) => {
                self.curves(chart, data, curves)?
            }
            Plot::Tree(_) | Plot::Grid(_) | Plot::Shapes(_) => return Ok(()),
        };

        drawn.title().set_name((self.name, 0, 0));
        drawn.x_axis().set_name((self.name, 2, data));
        drawn.y_axis().set_name(chart.y_label);
        if chart.in_percent {
            drawn.y_axis().set_num_format("0%");
        }
        drawn.set_width(CHART_SIZE.0).set_height(CHART_SIZE.1);
        written(self.cells.insert_chart(2, left, &drawn))
    }

    fn bars(
        &mut self,
        chart: &Chart,
        left: u16,
        table: &Table,
        series: &[NamedColumn],
        running: Option<&NamedColumn>,
    ) -> Result<xlsx::Chart> {
        let height = table.height.min(MOST_BARS);
        let named = chain(series, running)
            .filter_map(|(key, name)| Some((table.column(key)?, name.clone())));
        let columns = chain([(0, chart.x_label.clone())], named).collect_vec();
        self.table((2, left), table, height, &columns)?;

        let mut bars = xlsx::Chart::new(ChartType::Column);
        for column in (left + 1..).take(series.len()) {
            self.add_series(&mut bars, [left, column], height);
        }
        if running.is_some() {
            let mut line = xlsx::Chart::new(ChartType::Line);
            let column = left + 1 + series.len() as u16;
            self.add_series(&mut line, [left, column], height)
                .set_secondary_axis(true);
            line.y2_axis().set_max(1.0).set_num_format("0%");
            bars.combine(&line);
        }
        Ok(bars)
    }

    /// Each curve has two columns, for the two coordinates of its points.
    fn curves(&mut self, chart: &Chart, left: u16, curves: &[Series]) -> Result<xlsx::Chart> {
        let mut lines = xlsx::Chart::new(ChartType::ScatterStraight);
        let form = if chart.in_percent {
            Form::Percent
        } else {
            Form::Figure
        };
        for (column, curve) in (left..).step_by(2).zip(curves) {
            let forms = [Form::Figure, form.clone()].map(|form| Column::display("", form));
            let points = curve.finite_points().map(|(x, y)| vec![x.into(), y.into()]);
            let points = Table::new(forms, points);
            let headings = [(0, chart.x_label.clone()), (1, curve.name.clone())];
            self.table((2, column), &points, points.height, &headings)?;
            self.add_series(&mut lines, [column, column + 1], points.height);
        }
        Ok(lines)
    }

    /// Adds the series whose places and heights are in these columns, under their headings.
    fn add_series<'c>(
        &self,
        chart: &'c mut xlsx::Chart,
        [across, up]: [u16; 2],
        rows: usize,
    ) -> &'c mut xlsx::ChartSeries {
        let last = 2 + rows.max(1) as u32;
        chart
            .add_series()
            .set_name((self.name, 2, up))
            .set_categories((self.name, 3, across, last, across))
            .set_values((self.name, 3, up, last, up))
    }

    fn heading(&mut self, (row, column): Place, words: &str) -> Result<()> {
        let bold = xlsx::Format::new().set_bold();
        written(
            self.cells
                .write_string_with_format(row, column, words, &bold),
        )
    }

    fn value(&mut self, (row, column): Place, value: &Value, form: &Form) -> Result<()> {
        let number = match SheetCell::of(value, str::to_owned) {
            SheetCell::Digits(digits) if let Some(number) = spreadsheet::storable(&digits) => {
                number
            }
            SheetCell::Figure(_, number) => number,
            SheetCell::Bool(truth) => return written(self.cells.write_boolean(row, column, truth)),
            SheetCell::Digits(text) | SheetCell::Text(text) => {
                return written(self.cells.write_string(row, column, text));
            }
        };
        let pattern = match form {
            // A rare event must not read as an impossible one.
            Form::Percent | Form::Chance if number > 0.0 && number < 1e-4 => "0.00E+00",
            Form::Percent | Form::Chance => "0.00%",
            _ if matches!(value.as_report(), Some(ReportValue::Number(_)))
                && number.fract() != 0.0 =>
            {
                "0.0000"
            }
            _ => "General",
        };
        let format = xlsx::Format::new().set_num_format(pattern);
        written(
            self.cells
                .write_number_with_format(row, column, number, &format),
        )
    }
}

fn written<T>(outcome: Result<T, XlsxError>) -> Result<()> {
    outcome.map(drop).map_err(unwritable)
}

/// A column's heading: `At most`. One that a user chose stays as it is.
fn readable(column: &Column) -> String {
    let heading = if column.heading.is_empty() {
        &column.key
    } else {
        &column.heading
    };
    if column.field().is_none() {
        return heading.to_string();
    }
    let mut letters = heading.chars().map(|c| if c == '_' { ' ' } else { c });
    let first = letters.next().map(|first| first.to_ascii_uppercase());
    chain(first, letters).collect()
}
