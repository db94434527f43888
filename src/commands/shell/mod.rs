//! The commands of the shell itself.

pub mod lessons;

use super::framework::option::FORCE;
use super::framework::{Action, Call, Command, Handler, Param, WordKind, arg};
use crate::base::error::Result;
use crate::base::host::Existing;
use crate::output::report::Report;

pub static COMMANDS: &[&Command] = &[&HELP, &lessons::DEMO, &ECHO, &RUN, &SAVE, &QUIT];

pub static HELP: Command = Command {
    name: "help",
    summary: "List the commands, or explain one",
    params: &[Param::optional("COMMAND", WordKind::Command)],
    options: &[],
    details: &["`help scripts` explains variables, conditions and loops."],
    examples: &["help", "help odds", "help scripts"],
    handler: Handler::Acts(|call| Ok(Action::Help(call.args.first().cloned()))),
};

pub static ECHO: Command = Command {
    name: "echo",
    summary: "Print some words",
    params: &[Param::many("WORD", WordKind::Free)],
    options: &[],
    details: &[],
    examples: &["let queue = bag 7; echo \"$queue has $queue.count pieces\""],
    handler: Handler::Reports(echo),
};

pub static RUN: Command = Command {
    name: "run",
    summary: "Run a script in this session",
    params: &[
        Param::required("FILE", WordKind::Script),
        Param::many("ARG", WordKind::Free),
    ],
    options: &[],
    details: &[
        "The script has its arguments as $1, $2 and so on. Within a script, FILE is found from \
         that script's own folder.",
    ],
    examples: &["save lesson.tetro --force; run lesson.tetro"],
    handler: Handler::Acts(run),
};

pub static SAVE: Command = Command {
    name: "save",
    summary: "Write this session as a script that replays it",
    params: &[Param::required("FILE", WordKind::Destination)],
    options: &[],
    details: &[
        "The script has the statements that succeeded, each seed that was drawn, and what was read \
         from each file and from standard input, up to 1 MiB each. A larger file must stay \
         unchanged. Open it with `run FILE` or `tetro -i FILE`, from any folder. Opening it writes \
         no file. Only with `--force` does it replace a file.",
    ],
    examples: &["bag 7; save \"my class.tetro\" --force"],
    handler: Handler::Acts(save),
};

pub static QUIT: Command = Command {
    name: "quit",
    summary: "Leave; `exit` and Ctrl-D do the same",
    params: &[],
    options: &[],
    details: &[],
    examples: &["quit"],
    handler: Handler::Acts(|_| Ok(Action::Quit)),
};

fn echo(call: &mut Call) -> Result<Report> {
    let text = arg::spaced(call.args);
    Ok(Report::default().main_field("text", &*text).line(text))
}

/// The path that the first argument gives, with or without an `@`.
fn path<'a>(call: &Call<'a>) -> &'a str {
    let arg = &call.args[0];
    match arg.bare_places('@').next() {
        Some(0) => &arg.text[1..],
        _ => &arg.text,
    }
}

fn run(call: &mut Call) -> Result<Action> {
    Ok(Action::Run {
        path: path(call).to_owned(),
        arguments: call.args[1..].to_vec(),
    })
}

fn save(call: &mut Call) -> Result<Action> {
    let existing = if call.get(FORCE) {
        Existing::Replace
    } else {
        Existing::Keep
    };
    Ok(Action::Save {
        path: path(call).to_owned(),
        existing,
    })
}
