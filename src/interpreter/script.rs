//! A script that has been parsed and checked, from wherever it came.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::check;
use super::saving;
use super::vocabulary::CommandTable;

use crate::base::error::{Error, Result, error};
use crate::base::host::Host;
use crate::base::source::Source;
use crate::base::watch::{Unwatched, Watch};
use crate::base::{limits, text};
use crate::input::decode;
use crate::language::syntax::{self, Node, Statement};
use crate::session::saved;

/// Statements that are ready to run. They are kept as text, and parsed one at a time.
pub struct Script {
    pub(super) source: Arc<Source>,
    /// The one statement of a command line, whose words cannot be parsed again from `source`.
    command: Option<Statement>,
    file: Option<ScriptFile>,
    pub(super) calls: check::Calls,
}

struct ScriptFile {
    given: PathBuf,
    /// With its links resolved.
    real: PathBuf,
}

impl Script {
    /// A script from its text. `name` is what errors call it.
    pub fn parse(name: &str, text: &str) -> Result<Script> {
        Script::from_source(Source::new(name, text), &Unwatched)
    }

    /// A session that the page stored, in this release or an earlier one.
    pub fn stored(name: &str, text: &str) -> Result<Script> {
        Script::parse(name, &saving::with_header(text))
    }

    /// A script from a file.
    pub fn load(path: &Path, host: &dyn Host) -> Result<Script> {
        let text = decode::read_file(path, limits::SCRIPT_BYTES, host)?;
        let source = Source::new(path.to_string_lossy(), &text);
        drop(text);

        let file = Some(ScriptFile {
            given: path.to_owned(),
            real: host.real_path(path),
        });
        Ok(Script {
            file,
            ..Script::from_source(source, host)?
        })
    }

    /// One command whose words the system's shell has already split. After a lone `--`, each is
    /// only text.
    pub fn from_words(name: &str, arguments: &[String]) -> Result<Script> {
        let (source, parsed) = syntax::parse_command_line(name, arguments, &CommandTable);
        let command = Some(parsed.map_err(|error| error.in_source(&source))?);
        Script {
            source,
            command,
            file: None,
            calls: check::Calls::default(),
        }
        .checked(&Unwatched)
    }

    /// Fails if it never looks at the last of these arguments, and says how many it may read.
    pub fn check_arguments(&self, arguments: &[String]) -> Result<(), (usize, Error)> {
        let mut read = 0;
        let scanned = self.each_statement(&Unwatched, |statement| {
            Node::Statement(statement)
                .each_reference(|it| read = read.max(it.position().unwrap_or(0)));
            Ok(if read < arguments.len() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        });
        if scanned.is_err() || read >= arguments.len() {
            return Ok(());
        }
        let (name, unread) = (&self.source.name, arguments[read..].join(" "));
        Err((
            read,
            error!(
                "{name} never reads `${}`, so `{}` would be ignored",
                read + 1,
                text::excerpt(&unread)
            ),
        ))
    }

    pub(super) fn from_source(source: Arc<Source>, watch: &dyn Watch) -> Result<Script> {
        if source.text.len() > limits::SCRIPT_BYTES {
            return Err(limits::exceeded_bytes("the script", limits::SCRIPT_BYTES));
        }
        if let Some(format) = saved::format_of(&source.text).filter(|&it| it > saved::FORMAT) {
            return Err(later_format(&source, format));
        }
        Script {
            source,
            command: None,
            file: None,
            calls: check::Calls::default(),
        }
        .checked(watch)
    }

    /// Fails for the first syntax error, wherever it stands, and else for the first other mistake.
    fn checked(self, watch: &dyn Watch) -> Result<Script> {
        let mut checked = Ok(());
        let mut calls = check::Calls::default();
        _ = self.each_statement(watch, |statement| {
            if checked.is_ok() {
                checked = check::statement(statement, &self.source, &mut calls)
                    .map_err(|error| error.in_statement(statement.span));
            }
            Ok(ControlFlow::<()>::Continue(()))
        })?;
        checked.map_err(|error| error.in_source(&self.source))?;
        Ok(Script { calls, ..self })
    }

    /// Calls `visit` with each top-level statement, until it breaks. A session in an earlier format
    /// has none until it is upgraded.
    pub(super) fn each_statement<B>(
        &self,
        watch: &dyn Watch,
        mut visit: impl FnMut(&Statement) -> Result<ControlFlow<B>>,
    ) -> Result<ControlFlow<B>> {
        let flow = match (&self.command, saved::format_of(&self.source.text)) {
            (Some(statement), _) => visit(statement),
            (None, Some(..saved::FORMAT)) => Ok(ControlFlow::Continue(())),
            (None, _) => {
                syntax::each_statement(&self.source, &CommandTable, watch, |it| visit(&it))
            }
        };
        flow.map_err(|error| error.in_source(&self.source))
    }

    /// Whether any top-level statement passes a test.
    pub(super) fn any(&self, watch: &dyn Watch, test: impl Fn(Node) -> bool) -> Result<bool> {
        let flow = self.each_statement(watch, |statement| {
            let passes = test(Node::Statement(statement));
            Ok(if passes {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        });
        Ok(flow?.is_break())
    }

    /// The path that it was loaded by.
    pub(super) fn path(&self) -> Option<String> {
        Some(self.file.as_ref()?.given.to_string_lossy().into_owned())
    }

    /// The file that it is in, with its links resolved.
    pub(super) fn real_path(&self) -> Option<&Path> {
        Some(&self.file.as_ref()?.real)
    }

    /// Marks statements of a saved session as having come from the file at `path`.
    pub(super) fn once_in(self, path: Option<&str>) -> Script {
        let file = path.map(|path| ScriptFile {
            given: path.into(),
            real: path.into(),
        });
        Script { file, ..self }
    }

    /// The script that a `run` in this one names. It is found from this one's folder.
    pub(super) fn neighbour(&self, path: &str, host: &dyn Host) -> Result<Script> {
        let folder = self.file.as_ref().and_then(|file| file.given.parent());
        let folder = folder.filter(|_| !Path::new(path).starts_with("~"));
        Script::load(&folder.unwrap_or(Path::new("")).join(path), host)
    }

    pub(super) fn is_same_file(&self, other: &Script) -> bool {
        match (&self.file, &other.file) {
            (Some(this), Some(other)) => this.real == other.real,
            _ => false,
        }
    }
}

fn later_format(source: &Source, format: u32) -> Error {
    let (name, known) = (&source.name, saved::FORMAT);
    error!("`{name}` is a saved session in format {format}, and this tetro reads up to {known}")
        .help("open it with a later release")
}
