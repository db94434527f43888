//! Turning a run's reports into what the page shows, within what a page can hold.

use tetro::internal::{
    Format, Host, Journal, Page, Report, Result, Screen, Viewer, chart_view, view,
};

use crate::browser::{Bounded, Browser};
use crate::output::{Output, Part, to_json};
use crate::rows::Rows;
use crate::session::Checkpoint;

/// The statements and results of one run that are shown.
const MOST_OUTPUTS: usize = 1_000;
/// The bytes of all that one run shows.
const MOST_BYTES: usize = 4 << 20;
/// The cells and pieces of one run that are shown. Each is an element, which takes time to lay out.
const MOST_CELLS: usize = 20_000;
/// The bytes of a result's JSON or SVG form, and of the CSV that is kept with it.
const FORM_BYTES: usize = 1 << 20;
const KEPT_CSV_BYTES: usize = 64 << 10;
/// The widths at which a chart is drawn, from a phone's to a slide's.
const CHART_WIDTHS: [f64; 4] = [340.0, 480.0, 680.0, 960.0];

/// The viewer of one run.
pub struct Transcript<'a> {
    browser: &'a Browser,
    outputs: usize,
    bytes: usize,
    cells: usize,
    left_out: u64,
}

impl Transcript<'_> {
    pub fn new(browser: &Browser) -> Transcript<'_> {
        Transcript {
            browser,
            outputs: 0,
            bytes: 0,
            cells: 0,
            left_out: 0,
        }
    }

    /// Says what was not shown.
    pub fn finish(self) {
        if self.left_out > 0 {
            self.browser.warn(&format!(
                "this is more than the page shows of one run, so it left out the last {}; \
                 `--out` writes a result, or all of a `run`, to a file",
                self.left_out
            ));
        }
    }

    /// Shows an output, which is made only if there is room for it.
    fn add(
        &mut self,
        rows: Option<Rows>,
        make: impl FnOnce(&Browser) -> Result<Output>,
    ) -> Result<()> {
        if self.left_out > 0 || self.outputs == MOST_OUTPUTS {
            self.left_out += 1;
            return Ok(());
        }

        let output = make(self.browser)?;
        if let Output::Report { parts, .. } = &output {
            self.cells += parts.iter().map(Part::cells).sum::<usize>();
        }
        let json = to_json(&output);
        self.outputs += 1;
        self.bytes += json.len();
        if self.bytes > MOST_BYTES || (self.cells > MOST_CELLS && self.outputs > 1) {
            self.left_out = 1;
        } else {
            self.browser.show(&json, rows);
        }
        Ok(())
    }
}

impl Viewer for Transcript<'_> {
    fn report(&mut self, report: Report, format: Format) -> Result<()> {
        match format {
            Format::Json => self.add(None, |browser| as_json(&report, browser)),
            _ => self.add(Rows::of(&report), |browser| in_parts(&report, browser)),
        }
    }

    fn echo(&mut self, written: &str) -> Result<()> {
        let code = written.to_owned();
        self.add(None, |_| Ok(Output::Echo { code }))
    }

    fn completed(&mut self, journal: &Journal) {
        self.browser.completed(Checkpoint(journal.clone()));
    }
}

fn as_json(report: &Report, browser: &Browser) -> Result<Output> {
    let json = written(report, Format::Json, FORM_BYTES, browser)?;
    Ok(Output::Json {
        text: String::from_utf8_lossy(&json.bytes).into_owned(),
        is_cut: json.overflowed,
    })
}

/// A report comes with its downloads, so that they outlast the session that made it.
fn in_parts(report: &Report, browser: &Browser) -> Result<Output> {
    let mut charts = Vec::new();
    for width in CHART_WIDTHS {
        charts.extend(chart_view(report, width, browser)?);
    }
    let sheet = report
        .sheet
        .as_ref()
        .map(|_| whole(report, Format::Svg, FORM_BYTES, browser));
    let csv = report
        .rows
        .as_ref()
        .map(|_| whole(report, Format::Csv, KEPT_CSV_BYTES, browser));

    Ok(Output::Report {
        command: report.command().unwrap_or("result").to_owned(),
        is_setting: report.confirms,
        parts: view(report, browser)?.into_iter().map(Part::from).collect(),
        charts,
        sheet: sheet.transpose()?.flatten(),
        csv: csv.transpose()?.flatten(),
    })
}

/// A report's form, if all of it fits.
fn whole(
    report: &Report,
    format: Format,
    limit: usize,
    browser: &Browser,
) -> Result<Option<String>> {
    let file = written(report, format, limit, browser)?;
    if file.overflowed {
        return Ok(None);
    }
    Ok(String::from_utf8(file.bytes).ok())
}

/// As much of a report's form as fits.
fn written(report: &Report, format: Format, limit: usize, browser: &Browser) -> Result<Bounded> {
    let mut file = Bounded::new(limit);
    let mut page = Page {
        out: &mut file,
        name: "the result",
        screen: Screen::PLAIN,
        watch: browser,
    };

    match page.report(report, format) {
        Err(error) if !file.overflowed => Err(error),
        _ => Ok(file),
    }
}
