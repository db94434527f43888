//! Standard input as a script, which arrives a statement at a time.

use std::io::{BufRead, BufReader, Read};
use std::time::Duration;
use std::{process, thread};

use tetro::internal::{self, Lines, Result, SCRIPT_BYTES, Script, TextStream};

use crate::terminal::{StdinUse, Terminal};

const NAME: &str = "<stdin>";
/// How long the rest of a script is waited for, once nobody is reading its output.
const LAST_LOOK: Duration = Duration::from_secs(2);

pub struct StdinScripts<'a> {
    /// Nothing, once it has ended.
    stdin: Option<Box<dyn BufRead>>,
    lines: Lines,
    terminal: &'a Terminal,
}

impl<'a> StdinScripts<'a> {
    pub fn open(terminal: &'a Terminal) -> Result<StdinScripts<'a>> {
        terminal.use_stdin_as(StdinUse::Script);
        let bytes = TextStream::new(terminal.raw_stdin(), None);
        Ok(StdinScripts {
            stdin: Some(Box::new(BufReader::new(bytes))),
            lines: Lines::of_file(NAME),
            terminal,
        })
    }

    /// The next lines that leave no block open.
    pub fn next_script(&mut self) -> Result<Option<Script>> {
        let Some(stdin) = &mut self.stdin else {
            return Ok(None);
        };
        while let Some(line) = read_line(stdin)? {
            if let Some(script) = self.lines.push_watched(&line, self.terminal) {
                return script.map(Some);
            }
        }

        self.stdin = None;
        self.lines.finish().map(Some)
    }

    /// Fails if what is left should not go unrun in silence, as an `assert` should not. The rest
    /// may never end, so after a while the program exits as if it had.
    pub fn skip_rest(mut self) -> Result<()> {
        thread::spawn(|| {
            thread::sleep(LAST_LOOK);
            process::exit(0);
        });
        while let Some(script) = self.next_script()? {
            script.may_be_skipped(self.terminal)?;
        }
        Ok(())
    }
}

/// A line without its end. One past the limit on scripts is cut just beyond it, and refused as
/// that.
fn read_line(stdin: &mut impl BufRead) -> Result<Option<String>> {
    const DOS_END_OF_FILE: char = '\u{1a}';
    let mut bytes = Vec::new();
    let read = stdin
        .take(SCRIPT_BYTES as u64 + 2)
        .read_until(b'\n', &mut bytes);
    if read.map_err(|cause| internal::unreadable(&cause).in_file(NAME))? == 0 {
        return Ok(None);
    }

    let line = String::from_utf8_lossy(&bytes);
    Ok(Some(
        line.trim_end_matches(['\n', DOS_END_OF_FILE]).to_owned(),
    ))
}
