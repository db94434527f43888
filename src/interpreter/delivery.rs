//! Showing a result, or writing it to the file of `--out`.

use std::io::Write;
use std::path::Path;

use super::files::FileLog;
use super::frame::RunOptions;
use super::runner::Runner;
use crate::base::error::{Error, Result, error};
use crate::base::host::{Existing, Host, Screen};
use crate::base::{limits, text};
use crate::commands::framework::option::{FORCE, JSON, OUT, OUT_SHEET, QUIET};
use crate::commands::{Arg, Call};
use crate::output::render::workbook::{self, Sheet};
use crate::output::render::{Format, Page, sheet_summary};
use crate::output::report::Report;

/// What a command's common options ask for.
pub struct Delivery {
    pub json: bool,
    pub quiet: bool,
    pub out: Option<OutFile>,
}

#[derive(Clone)]
pub struct OutFile {
    pub path: Arg,
    /// The form that its ending asks for, if any.
    pub format: Option<Format>,
    pub is_forced: bool,
    /// The name of the sheet, if that is all that is to be added or replaced.
    pub sheet: Option<Arg>,
}

impl OutFile {
    fn at(path: &Arg, is_forced: bool) -> Result<OutFile> {
        let format = match Format::for_file(Path::new(&path.text)) {
            Err(_) if is_forced => None,
            Err(error) => {
                return Err(error
                    .at(path.span)
                    .unless_given(FORCE.spec.name, "write text there"));
            }
            Ok(format) => format,
        };
        Ok(OutFile {
            path: path.clone(),
            format,
            is_forced,
            sheet: None,
        })
    }

    fn refusal(&self, protection: &str) -> Error {
        let error = error!(
            "this would replace `{}`, {protection}",
            text::excerpt(&self.path.text)
        );
        error.unless_given(FORCE.spec.name, "replace it")
    }
}

impl Delivery {
    pub fn of(call: &Call) -> Result<Delivery> {
        let mut out = match call.get(OUT) {
            Some(path) if path.text != "-" => Some(OutFile::at(path, call.get(FORCE))?),
            _ => None,
        };
        match &mut out {
            Some(file) if file.format == Some(Format::Workbook) => {
                file.sheet = call.get(OUT_SHEET).cloned()
            }
            _ => call.forbid(
                &[OUT_SHEET.spec],
                "needs a workbook, as in `--out report.xlsx`",
            )?,
        }
        Ok(Delivery {
            json: call.get(JSON),
            quiet: call.get(QUIET),
            out,
        })
    }

    /// A run's options, as this command's own add to them.
    pub fn added_to(&self, options: RunOptions) -> RunOptions {
        RunOptions {
            json: options.json || self.json,
            quiet: options.quiet || self.quiet,
            ..options
        }
    }
}

impl Runner<'_> {
    pub fn show(&mut self, report: Report, options: RunOptions, delivery: &Delivery) -> Result<()> {
        if let Some(out) = &delivery.out {
            self.write_out(&report, out, options)?;
            return self.describe_printout(&report, out, options);
        }

        let shows_settings = options.confirm || options.echo || delivery.json;
        if options.quiet || (report.confirms && !shows_settings) {
            return Ok(());
        }
        self.viewer.report(report, options.format())?;

        // Someone watching should not have to wait for the end of a loop.
        if self.viewer.is_watched() {
            self.viewer.flush()?;
        }
        Ok(())
    }

    pub fn write_out(&self, report: &Report, out: &OutFile, options: RunOptions) -> Result<()> {
        let format = out.format.unwrap_or(options.format());
        if format == Format::Workbook {
            return self.write_sheet(report, out);
        }

        to_file(out, self.host, &self.state.files, |page| {
            Page::report(page, report, format)
        })
    }

    fn write_sheet(&self, report: &Report, out: &OutFile) -> Result<()> {
        let name = out.sheet.as_ref();
        let sheet = Sheet::of(report, name.map(|name| &*name.text))?;
        let key = sheet.key();
        let (files, path) = (&self.state.files, Path::new(&out.path.text));

        let real_path = self.host.real_path(path);
        let mut sheets = name.map(|_| files.sheets(&real_path)).unwrap_or_default();
        let loses_nothing = !sheets.is_empty() && !files.has_written_sheet(&real_path, &key);
        match sheets.iter_mut().find(|earlier| earlier.key() == key) {
            Some(earlier) => *earlier = sheet,
            None => sheets.push(sheet),
        }
        limits::check(
            "a workbook",
            sheets.len(),
            limits::WORKBOOK_SHEETS,
            "sheets",
        )?;

        let file = OutFile {
            is_forced: out.is_forced || loses_nothing,
            ..out.clone()
        };
        to_file(&file, self.host, files, |page| {
            workbook::write(page, &sheets)
        })?;
        files.note_workbook(self.host.real_path(path), sheets, key);
        Ok(())
    }

    /// Says what has been written of a design, since its pages may not show that at a glance.
    fn describe_printout(
        &mut self,
        report: &Report,
        out: &OutFile,
        options: RunOptions,
    ) -> Result<()> {
        let is_shown = !options.quiet && !options.json && !self.state.recorder.is_replaying();
        let (Some(sheet), Some(Format::Svg), true) =
            (&report.sheet, out.format, is_shown && !report.confirms)
        else {
            return Ok(());
        };
        let sheet = sheet();
        if sheet.cheat_sheet.is_empty() {
            return Ok(());
        }
        let summary = format!(
            "{} has {}",
            out.path.text,
            sheet_summary(&sheet, self.host)?
        );
        self.viewer
            .report(Report::default().prose(summary), Format::Text)
    }
}

pub fn to_file<T>(
    file: &OutFile,
    host: &dyn Host,
    files: &FileLog,
    mut write: impl FnMut(&mut Page) -> Result<T>,
) -> Result<T> {
    let path = Path::new(&file.path.text);
    let real_path = host.real_path(path);
    let protection = || files.protection(&real_path).filter(|_| !file.is_forced);
    let at_first = protection();

    let name = format!("`{}`", path.display());
    let mut has_begun = false;
    let mut written = None;
    let mut fill = |out: &mut dyn Write| {
        has_begun = true;
        let mut page = Page {
            out,
            name: &name,
            screen: Screen::PLAIN,
            watch: host,
        };
        written = Some(write(&mut page)?);
        // A script whose results are being written may have read the file meanwhile.
        match (at_first, protection()) {
            (None, Some(protection)) => Err(file.refusal(protection)),
            _ => Ok(()),
        }
    };

    let existing = at_first.map_or(Existing::Replace, |_| Existing::Keep);
    let outcome = host
        .write_file(path, existing, &mut fill)
        .map_err(|error| match at_first {
            Some(protection) if !has_begun && error.has_remedy() => file.refusal(protection),
            _ => error,
        });
    outcome.map_err(file.path.blame())?;

    files.note_written(host.real_path(path));
    host.notify(&format!("wrote {}", path.display()));
    Ok(written.expect("a host fills the file that it writes"))
}
