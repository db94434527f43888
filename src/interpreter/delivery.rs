//! Showing a result, or writing it to the file of `--out`.

use std::io::Write;
use std::path::Path;

use super::frame::RunOptions;
use super::runner::Runner;
use crate::base::error::Result;
use crate::base::host::{Existing, Host, Screen};
use crate::base::text;
use crate::commands::framework::option::{JSON, OUT, QUIET};
use crate::commands::{Arg, Call};
use crate::output::render::{Format, Page};
use crate::output::report::Report;

/// What a command's common options ask for.
pub struct Delivery {
    pub json: bool,
    pub quiet: bool,
    pub out: Option<OutFile>,
}

pub struct OutFile {
    pub path: Arg,
    /// The form that its ending asks for, if any.
    pub format: Option<Format>,
}

impl Delivery {
    pub fn of(call: &Call) -> Result<Delivery> {
        let out = match call.get(OUT) {
            Some(path) if path.text != "-" => Some(OutFile {
                format: Format::for_file(Path::new(&path.text)).map_err(path.blame())?,
                path: path.clone(),
            }),
            _ => None,
        };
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
            return self.write_out(&report, out, options);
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

        self.warn_if_rewritten(&out.path);
        to_file(&out.path, self.host, |page| {
            Page::report(page, report, format)
        })
    }

    /// Warns if this very `--out` wrote the same file the last time round.
    pub fn warn_if_rewritten(&self, path: &Arg) {
        if self.state.recorder.is_replaying() {
            return;
        }
        let place = (self.frame.script.source.name.clone(), path.span.start);
        let mut written = self.state.files_written.borrow_mut();
        let previous = written.insert(place, path.text.clone());

        if previous.as_ref() == Some(&path.text) && !path.text.starts_with("/dev/") {
            self.warn_once(format!(
                "`{}` is replaced in each turn, so only the last is kept; put a variable in its \
                 name, or use `sweep ... --out` for one table of all the turns",
                text::excerpt(&path.text)
            ));
        }
    }
}

pub fn to_file<T>(
    path: &Arg,
    host: &dyn Host,
    mut write: impl FnMut(&mut Page) -> Result<T>,
) -> Result<T> {
    let name = format!("`{}`", path.text);
    let mut written = None;
    let mut fill = |out: &mut dyn Write| {
        let mut page = Page {
            out,
            name: &name,
            screen: Screen::PLAIN,
            watch: host,
        };
        written = Some(write(&mut page)?);
        Ok(())
    };
    host.write_file(Path::new(&path.text), Existing::Replace, &mut fill)
        .map_err(path.blame())?;

    host.notify(&format!("wrote {}", path.text));
    Ok(written.expect("a host fills the file that it writes"))
}
