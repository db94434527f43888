//! Doing what the arguments ask: a command, a script, standard input or the prompt.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use tetro::Error;
use tetro::internal::{self, Ending, ErrorKind, Host, Interpreter, Result, RunOptions, Script};

use crate::arguments::{Arguments, Task, is_flag};
use crate::stdin_scripts::StdinScripts;
use crate::terminal::{StdinUse, Terminal};
use crate::{completions, manual, prompt};

pub fn run(arguments: &Arguments, terminal: &Terminal) -> Result<ExitCode> {
    let mut out = terminal.output();
    let script = match &arguments.task {
        Task::Completions(shell) => {
            return print(&mut out, |out| completions::write_script(*shell, out));
        }
        Task::ManualPage => return print(&mut out, manual::write_page),
        Task::Licenses => return print(&mut out, manual::write_licenses),
        Task::Command(name) => Some(Script::from_words(name, &arguments.words)?),
        Task::Inline(text) => Some(Script::parse("<-e>", text)?),
        Task::File(path) => Some(load_file(path, terminal)?),
        Task::Stdin => None,
    };

    if let Some(script) = &script {
        check_words(script, arguments)?;
    }

    let seed = arguments.seed.map_or_else(|| terminal.random_seed(), Ok)?;
    let shell = Shell {
        interpreter: Interpreter::new(seed),
        arguments,
        out: &mut out,
        terminal,
    };
    match script {
        Some(script) => shell.run_script(&script),
        None => shell.run_stdin_or_prompt(Some(prompt::WELCOME)),
    }
}

fn print(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<ExitCode> {
    let flushed = write(out).and_then(|()| out.flush());
    flushed.map_err(|cause| Error::writing("the output", &cause))?;
    Ok(ExitCode::SUCCESS)
}

fn load_file(path: &str, terminal: &Terminal) -> Result<Script> {
    if !Path::new(path).exists() && !path.contains(['.', '/', '\\']) {
        let error = Error::new(format!("`{path}` is neither a command nor a file"));
        if path.starts_with(|c: char| c.is_ascii_digit() || c == '(') {
            return Err(error.help(format!("to work it out, write: tetro calc '{path}'")));
        }
        if path.contains(' ') || internal::KEYWORDS.contains(&path) {
            return Err(error.help("give a script with -e, as in: tetro -e 'seed 42; bag 50'"));
        }
        let fallback = "`tetro help` lists the commands";
        return Err(internal::suggest_command(error, path, fallback));
    }

    Script::load(Path::new(path), terminal)
}

/// Fails if a script is given words that it never reads. Those may be flags that came too late.
fn check_words(script: &Script, arguments: &Arguments) -> Result<()> {
    let (words, named) = match &arguments.task {
        Task::File(path) => (&arguments.words, path.as_str()),
        Task::Inline(_) => (&arguments.words, "-e SCRIPT"),
        _ => return Ok(()),
    };
    let Err((read, error)) = script.check_arguments(words) else {
        return Ok(());
    };

    let Some(first_flag) = words.iter().position(|word| is_flag(word)) else {
        return Err(error.help(format!("write `{}`", line(&[], named, &words[..read]))));
    };
    let (own, flags) = words.split_at(first_flag);
    let meant = line(flags, named, &own[..read.min(own.len())]);
    Err(error.help(format!("flags go before the script: `{meant}`")))
}

fn line(flags: &[String], script: &str, words: &[String]) -> String {
    [&["tetro".to_owned()], flags, &[script.to_owned()], words]
        .concat()
        .join(" ")
}

struct Shell<'a> {
    interpreter: Interpreter,
    arguments: &'a Arguments,

    out: &'a mut dyn Write,
    terminal: &'a Terminal,
}

impl Shell<'_> {
    fn run_script(mut self, script: &Script) -> Result<ExitCode> {
        let task = &self.arguments.task;
        let goes_on = self.arguments.interactive && !self.arguments.check;
        let is_command = matches!(task, Task::Command(_));
        if is_command || !goes_on {
            self.terminal.use_stdin_as(StdinUse::ImpliedData);
        }

        let options = RunOptions {
            confirm: is_command,
            ..self.arguments.run_options
        };
        match self.execute(script, options) {
            Ok(Ending::Quit) => Ok(ExitCode::SUCCESS),
            Ok(_) if goes_on => self.run_stdin_or_prompt(None),
            // In a script file, a no is only an answer.
            Ok(Ending::AnsweredNo) if !matches!(task, Task::File(_)) => Ok(ExitCode::FAILURE),
            Ok(_) => Ok(ExitCode::SUCCESS),
            Err(error) if goes_on && self.can_recover_from(&error) => {
                self.terminal.report(&error);
                self.run_stdin_or_prompt(None)
            }
            Err(error) => Err(error),
        }
    }

    fn can_recover_from(&self, error: &Error) -> bool {
        self.terminal.is_attended()
            && error.kind() != ErrorKind::ClosedPipe
            && !self.terminal.signals.must_end()
    }

    fn run_stdin_or_prompt(mut self, welcome: Option<&str>) -> Result<ExitCode> {
        if !self.terminal.is_attended() || self.arguments.check {
            self.run_stdin()?;
            return Ok(ExitCode::SUCCESS);
        }

        if let Some(welcome) = welcome {
            self.terminal.tell(welcome);
        }
        let options = RunOptions {
            confirm: true,
            echo: false,
            step: false,
            ..self.arguments.run_options
        };
        prompt::converse(self.interpreter, options, self.out, self.terminal)?;
        Ok(ExitCode::SUCCESS)
    }

    /// Runs standard input as a script, each statement as soon as it has arrived.
    fn run_stdin(&mut self) -> Result<()> {
        let mut scripts = StdinScripts::open(self.terminal)?;
        while let Some(script) = scripts.next_script()? {
            match self.execute(&script, self.arguments.run_options) {
                Ok(Ending::Quit) => break,
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::ClosedPipe => return scripts.skip_rest(),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn execute(&mut self, script: &Script, options: RunOptions) -> Result<Ending> {
        if self.arguments.check {
            let mut mistakes = self.interpreter.check(script, self.terminal)?;
            let last = mistakes.pop();
            mistakes.iter().for_each(|it| self.terminal.report(it));
            return last.map_or(Ok(Ending::Done), Err);
        }
        let words = match self.arguments.task {
            Task::Command(_) => &[][..],
            _ => &self.arguments.words,
        };
        self.interpreter
            .run(script, words, options, self.out, self.terminal)
    }
}
