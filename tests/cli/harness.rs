//! Running the program in a folder of its own.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Arc;

use serde_json::Value;
use tempfile::TempDir;

use crate::suggestions::Run;

pub const TETRO: &str = env!("CARGO_BIN_EXE_tetro");

/// A working folder, which is also the home folder.
#[derive(Clone)]
pub struct Desk(Arc<TempDir>);

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub out: String,
    pub err: String,
    /// How it came about, if tetro was run directly and offered something.
    run: Option<Run>,
}

impl PartialEq for Outcome {
    fn eq(&self, other: &Outcome) -> bool {
        (self.code, &self.out, &self.err) == (other.code, &other.out, &other.err)
    }
}

impl Desk {
    pub fn new() -> Desk {
        Desk(Arc::new(tempfile::tempdir().unwrap()))
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Desk {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap().map(Result::unwrap);
        let mut names: Vec<String> = entries
            .map(|entry| entry.file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// A program that runs here, with tetro on its path and none of the user's settings.
    pub fn command(&self, program: &str) -> Command {
        let usual = std::env::var_os("PATH").unwrap_or_default();
        let mut folders = vec![PathBuf::from(TETRO).parent().unwrap().to_owned()];
        folders.extend(std::env::split_paths(&usual));

        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .env("PATH", std::env::join_paths(folders).unwrap())
            .env("HOME", self.0.path())
            .env("TERM", "xterm")
            .env_remove("NO_COLOR")
            .env_remove("COLUMNS")
            .env_remove("XDG_STATE_HOME");
        command
    }

    pub fn piped(&self, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Outcome {
        let files = self.files();
        let mut outcome = finish(self.command(TETRO).args(arguments), stdin.as_ref());
        if ["did you mean", ", write `"]
            .iter()
            .any(|it| outcome.err.contains(it))
        {
            outcome.run = Some(Run::new(self, files, arguments, stdin.as_ref()));
        }
        outcome
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.piped(arguments, "")
    }

    pub fn script(&self, script: &str) -> Outcome {
        self.run(&["-e", script])
    }

    /// Runs a line in the system's shell.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Outcome {
        finish(self.command("sh").args(["-c", line]), b"")
    }
}

fn finish(command: &mut Command, stdin: &[u8]) -> Outcome {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program need not read all that it is given.
        scope.spawn(move || pipe.write_all(stdin));
        child.wait_with_output().unwrap()
    });
    Outcome {
        code: output.status.code().unwrap_or(-1),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
        run: None,
    }
}

impl Outcome {
    /// The output of a run that succeeded without a warning, less its last line end.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert!(self.code == 0 && self.err.is_empty(), "{self:#?}");
        self.out.trim_end_matches('\n')
    }

    /// The last result of a run that had no error.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(matches!(self.code, 0 | 1), "{self:?}");
        let last = self
            .out
            .lines()
            .last()
            .unwrap_or_else(|| panic!("{self:?}"));
        serde_json::from_str(last).unwrap()
    }

    /// Checks that it ended in an error that has each of these phrases, and that each statement
    /// which the error suggests runs.
    #[track_caller]
    pub fn fails_with(&self, phrases: &[&str]) {
        assert_eq!(self.code, 2, "{self:?}");
        // The line that is shown may have the phrases too.
        let message: String = self
            .err
            .lines()
            .filter(|line| !line.contains(" | "))
            .collect();
        phrases.iter().for_each(|phrase| {
            assert!(message.contains(phrase), "no {phrase:?} in:\n{}", self.err)
        });
        for mended in self.mended() {
            assert!(
                mended.code < 2,
                "a suggestion of\n{}fails:\n{}",
                self.err,
                mended.err
            );
        }
    }

    /// What comes of each statement that its error suggests, in a copy of its desk.
    pub fn mended(&self) -> Vec<Outcome> {
        self.run.iter().flat_map(Run::mended).collect()
    }
}

pub fn script(script: &str) -> Outcome {
    Desk::new().script(script)
}

/// What a script prints.
#[track_caller]
pub fn text(script: &str) -> String {
    self::script(script).text().to_owned()
}

/// A script's last result.
#[track_caller]
pub fn json(script: &str) -> Value {
    Desk::new().run(&["--json", "-e", script]).json()
}

/// A field of each record in a list, as text.
pub fn column(records: &Value, pointer: &str) -> Vec<String> {
    let cell = |record: &Value| match record.pointer(pointer).unwrap() {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    records.as_array().unwrap().iter().map(cell).collect()
}

/// Makes a child hear the signals that `nohup` or `&` may have made the tests deaf to.
#[cfg(unix)]
#[expect(unsafe_code)]
pub fn reset_signals(command: &mut Command) -> &mut Command {
    use std::os::unix::process::CommandExt;

    use nix::sys::signal::{SigHandler, Signal, signal};

    let reset = || {
        for ignored in [Signal::SIGHUP, Signal::SIGINT] {
            // SAFETY: The default action runs none of this program's code.
            unsafe { signal(ignored, SigHandler::SigDfl) }?;
        }
        Ok(())
    };
    // SAFETY: `signal` is safe to call between `fork` and `exec`.
    unsafe { command.pre_exec(reset) }
}
