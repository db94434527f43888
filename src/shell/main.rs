//! The `tetro` program: arguments, the terminal and exit codes. All else is in the library.

mod arguments;
mod completions;
mod editor;
mod history;
mod manual;
mod paths;
mod pipes;
mod progress;
mod prompt;
mod run;
mod signals;
mod stdin_scripts;
mod terminal;

use std::io;
use std::process::ExitCode;

use arguments::Arguments;
use terminal::Terminal;
use tetro::internal::ErrorKind;

fn main() -> ExitCode {
    if completions::are_wanted() {
        completions::print_candidates();
        return ExitCode::SUCCESS;
    }
    let arguments = match Arguments::parse() {
        Ok(arguments) => arguments,
        Err(message) => return show_usage(&message),
    };

    let terminal = Terminal::new(arguments.color, arguments.asks_for_json());
    let outcome = run::run(&arguments, &terminal);
    terminal.clear_progress();
    match outcome {
        Ok(code) => code,
        Err(error) => {
            terminal.report(&error);
            if error.kind() == ErrorKind::Interrupted {
                terminal.signals.die();
            }
            error.exit_code().into()
        }
    }
}

/// Shows a mistake in the arguments. `--help` and `--version` come this way too.
fn show_usage(message: &clap::Error) -> ExitCode {
    match message.print() {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => ExitCode::from(2),
        _ => ExitCode::from(message.exit_code() as u8),
    }
}
