//! The three standard streams and the system, as the library's host.

use std::cell::{Cell, RefCell, RefMut};
use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ColorChoice;
use rustyline::ColorMode;
use rustyline::error::ReadlineError;
use terminal_size::{Height, Width, terminal_size_of};
use tetro::Error;
use tetro::internal::{
    self, ErrorKind, Existing, Fill, Host, OpenFile, Result, Scratch, Screen, Style, System, Watch,
    paint, visible,
};

use crate::editor::{self, Editor};
use crate::pipes;
use crate::progress::Progress;
use crate::signals::Signals;

/// A screen that claims to be narrower is taken to have the usual width.
const LEAST_WIDTH: usize = 20;
const REMEMBERED_WARNINGS: usize = 1_000;

/// What standard input is being used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StdinUse {
    /// Data, for `@-`.
    Data,
    /// Data, which a command that is given no sequence may read.
    ImpliedData,
    Script,
    Prompt,
}

/// What is known of an output stream.
#[derive(Clone, Copy)]
struct OutputStream {
    is_terminal: bool,
    color: bool,
}

pub struct Terminal {
    stdout: OutputStream,
    stderr: OutputStream,
    /// Whether the line being typed is coloured.
    pub prompt_color: bool,
    /// Whether the terminal can move its cursor.
    is_capable: bool,
    /// Whether every error is shown as JSON.
    reports_json: bool,
    stdin_use: Cell<StdinUse>,
    pub signals: Signals,
    progress: Option<Progress>,
    editor: RefCell<Option<Editor>>,
    /// The warnings of this script or typed statement, so that a loop does not repeat them.
    warnings_given: RefCell<HashSet<String>>,
}

impl Terminal {
    pub fn new(choice: ColorChoice, reports_json: bool) -> Terminal {
        turn_on_escape_codes();
        let is_capable = std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        let shuns_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let color_on_terminal = match choice {
            ColorChoice::Auto => is_capable && !shuns_color,
            ColorChoice::Always => true,
            ColorChoice::Never => false,
        };
        // `colored` would decide once, from stdout alone. Each stream's choice is made here
        // instead.
        colored::control::set_override(true);

        let stream = |is_terminal| OutputStream {
            is_terminal,
            color: choice == ColorChoice::Always || (is_terminal && color_on_terminal),
        };
        let stderr = stream(io::stderr().is_terminal());
        Terminal {
            stdout: stream(io::stdout().is_terminal()),
            stderr,
            prompt_color: color_on_terminal,
            is_capable,
            reports_json,
            stdin_use: Cell::new(StdinUse::Data),
            signals: Signals::listen(),
            progress: (stderr.is_terminal && is_capable).then(Progress::new),
            editor: RefCell::new(None),
            warnings_given: RefCell::default(),
        }
    }

    /// Standard input, whatever it is being used for.
    pub fn raw_stdin(&self) -> Box<dyn Read> {
        pipes::stdin(&self.signals)
    }

    pub fn use_stdin_as(&self, stdin_use: StdinUse) {
        self.stdin_use.set(stdin_use);
    }

    /// Standard output, buffered.
    pub fn output(&self) -> impl Write {
        let stdout = Stdout {
            terminal: self,
            stream: pipes::stdout(),
        };
        BufWriter::with_capacity(1 << 16, stdout)
    }

    /// The line editor, which is made when it is first needed.
    pub fn editor(&self) -> Result<RefMut<'_, Editor>> {
        let mut slot = self.editor.borrow_mut();
        if slot.is_none() {
            let color_mode = if self.prompt_color {
                ColorMode::Forced
            } else {
                ColorMode::Disabled
            };
            let unusable = |cause| Error::new(format!("cannot use the terminal: {cause}"));
            *slot = Some(editor::new(color_mode).map_err(unusable)?);
        }
        Ok(RefMut::map(slot, |slot| {
            slot.as_mut().expect("it was just made")
        }))
    }

    /// Makes ready for a new statement at the prompt.
    pub fn begin_statement(&self) {
        self.signals.clear();
        self.warnings_given.take();
        self.clear_progress();
    }

    /// Shows an error.
    pub fn report(&self, error: &Error) {
        match error.kind() {
            ErrorKind::ClosedPipe => {}
            // The terminal has just echoed `^C`, perhaps in the middle of a line.
            ErrorKind::Interrupted if self.stderr.is_terminal => self.tell("\ninterrupted"),
            _ if self.reports_json || error.wants_json() => {
                self.tell(&internal::render_json_error(error));
            }
            _ => {
                let screen = self.stderr.screen(terminal_size_of(io::stderr()));
                self.tell(&internal::render_error(error, screen));
            }
        }
    }

    /// Writes a line to standard error. If that fails, there is nowhere to say so.
    pub fn tell(&self, line: &str) {
        self.clear_progress();
        _ = writeln!(io::stderr(), "{line}");
    }

    pub fn clear_progress(&self) {
        if let Some(progress) = &self.progress {
            progress.clear();
        }
    }

    /// The editor hears Ctrl-C, and keeps whatever is typed ahead.
    fn wait_for_enter(&self) -> Result<()> {
        const WAITING: &str = "(Enter goes on, Ctrl-C stops) ";
        const ERASE_LINE_ABOVE: &str = "\x1b[A\x1b[2K";

        let painted = paint(WAITING, Style::Faint, self.prompt_color);
        let entry = editor::read_line(&mut *self.editor()?, WAITING, &painted);
        if let Err(ReadlineError::Interrupted | ReadlineError::Eof) = entry {
            return Err(Error::interrupted());
        }
        if self.is_capable && self.stderr.is_terminal {
            _ = write!(io::stderr(), "{ERASE_LINE_ABOVE}");
        }
        Ok(())
    }

    /// It reads a byte at a time, since what follows may be data.
    fn skip_a_line_of_stdin(&self) {
        let mut stdin = self.raw_stdin();
        let mut byte = [0];
        while stdin.read_exact(&mut byte).is_ok() && byte != *b"\n" {}
    }

    /// Makes a call that may wait for ever. At the prompt, Ctrl-C must not end the session even so.
    fn waiting<T>(&self, call: impl FnOnce() -> T) -> T {
        if self.stdin_use.get() == StdinUse::Prompt {
            call()
        } else {
            self.signals.waiting(call)
        }
    }
}

impl OutputStream {
    fn screen(self, size: Option<(Width, Height)>) -> Screen {
        let declared = || std::env::var("COLUMNS").ok()?.parse().ok();
        let width = size.map(|(Width(it), _)| it.into()).or_else(declared);
        let width = width.filter(|&width| width >= LEAST_WIDTH);
        Screen {
            width: width.unwrap_or(Screen::PLAIN.width),
            color: self.color,
            is_terminal: self.is_terminal,
        }
    }
}

/// A Windows console shows escape codes as they are, until it is asked to act on them.
fn turn_on_escape_codes() {
    #[cfg(windows)]
    let _ = colored::control::set_virtual_terminal(true);
}

impl Watch for Terminal {
    #[inline]
    fn progress(&self, done: u64, total: Option<u64>) -> Result<()> {
        if let Some(progress) = &self.progress {
            progress.report(done, total);
        }
        self.signals.check()
    }
}

impl Host for Terminal {
    fn screen(&self) -> Screen {
        self.stdout.screen(terminal_size_of(io::stdout()))
    }

    fn warn(&self, message: &str) {
        let mut given = self.warnings_given.borrow_mut();
        if given.contains(message) {
            return;
        }
        if given.len() < REMEMBERED_WARNINGS {
            given.insert(message.to_owned());
        }

        let label = paint("warning", Style::Option, self.stderr.color);
        self.tell(&format!("{label}: {}", visible(message)));
    }

    fn notify(&self, message: &str) {
        if self.stdin_use.get() == StdinUse::Prompt {
            self.tell(&paint(&visible(message), Style::Faint, self.stderr.color));
        }
    }

    fn open(&self, path: &Path) -> Result<OpenFile> {
        pipes::open_named(path, &self.signals).map_or_else(|| System.open(path), Ok)
    }

    fn write_file(&self, path: &Path, existing: Existing, fill: Fill) -> Result<()> {
        let signals = &self.signals;
        pipes::write_named(path, signals, fill)
            .unwrap_or_else(|| signals.cleanly(|| System.write_file(path, existing, fill)))
    }

    fn scratch(&self) -> Box<dyn Scratch> {
        System.scratch()
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        System.real_path(path)
    }

    fn clock(&self) -> Result<Duration> {
        System.clock()
    }

    fn random_seed(&self) -> Result<u64> {
        System.random_seed()
    }

    fn stdin(&self) -> Result<Box<dyn Read + '_>> {
        match self.stdin_use.get() {
            StdinUse::Data | StdinUse::ImpliedData => Ok(self.raw_stdin()),
            StdinUse::Script => Err(Error::new(
                "standard input is the script, so it cannot be data too",
            )
            .help("put the data in a file, or the script in -e")),
            StdinUse::Prompt => Err(Error::new("standard input is the prompt")
                .help("paste the data after the command, or put it in a file")),
        }
    }

    fn has_piped_input(&self) -> bool {
        self.stdin_use.get() == StdinUse::ImpliedData && !self.is_attended()
    }

    fn is_attended(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn pause(&self) -> Result<()> {
        self.clear_progress();
        if self.is_attended() {
            self.wait_for_enter()?;
        } else if self.stdin_use.get() != StdinUse::Script {
            self.skip_a_line_of_stdin();
        }
        self.clear_progress();
        Ok(())
    }
}

struct Stdout<'a> {
    terminal: &'a Terminal,
    stream: Box<dyn Write>,
}

impl Write for Stdout<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.terminal.stdout.is_terminal {
            self.terminal.clear_progress();
        }
        self.terminal.waiting(|| self.stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
