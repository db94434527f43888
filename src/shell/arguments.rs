//! The command line.

use std::ffi::OsString;

use clap::builder::ValueParser;
use clap::{Arg, ArgAction, ArgMatches, ColorChoice, Command, value_parser};
use clap_complete::Shell;
use tetro::internal::{self, Host, RunOptions, System};

const USAGE: &str = "\
tetro [FLAGS]                     The prompt, or a script on stdin
       tetro [FLAGS] COMMAND [WORD...]   One command
       tetro [FLAGS] FILE [ARG...]       A script
       tetro [FLAGS] -e SCRIPT [ARG...]  A script given in place";

const EXAMPLES: &str = "\
Examples:
  tetro bag 50 --seed 42
  tetro verify LJOZISTTLOSZIJ
  tetro -e 'weights gold=9 sword=1; odds sword within 10'
  tetro odds 'sum == 7 within 2' --as d6

`tetro help` lists the commands, and `tetro demo tour` shows you round.";

pub struct Arguments {
    pub task: Task,
    /// The words of the command, or what the script has as `$1`, `$2` and so on.
    pub words: Vec<String>,
    pub seed: Option<u64>,
    pub color: ColorChoice,
    pub run_options: RunOptions,
    pub interactive: bool,
    pub check: bool,
}

/// What to run, or what to print about tetro itself.
pub enum Task {
    Command(String),
    File(String),
    Inline(String),
    /// The prompt, if standard input is a terminal.
    Stdin,
    Completions(Shell),
    ManualPage,
    Licenses,
}

/// The flags, without the words that follow them.
pub fn flags() -> Command {
    let flag = |name: &'static str, help: &'static str| {
        Arg::new(name)
            .long(name)
            .action(ArgAction::SetTrue)
            .help(help)
    };
    let seed = ValueParser::new(|text: &str| {
        if text.eq_ignore_ascii_case("random") {
            System.random_seed()
        } else {
            internal::parse_seed(text, "a seed", u64::MAX)
        }
    });
    Command::new("tetro")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Deal from shuffled bags, weighted tables and letter blocks, with exact odds")
        .override_usage(USAGE)
        .after_help(EXAMPLES)
        .args_override_self(true)
        .args([
            Arg::new("script")
                .short('e')
                .value_name("SCRIPT")
                .action(ArgAction::Append)
                .allow_hyphen_values(true)
                .help("Run this script; may be repeated"),
            Arg::new("interactive")
                .short('i')
                .action(ArgAction::SetTrue)
                .help("Stay at the prompt afterwards"),
            Arg::new("seed")
                .long("seed")
                .value_name("N")
                .value_parser(seed)
                .allow_negative_numbers(true)
                .help("Start from this seed, 0 to 2^64-1"),
            flag("json", "Print each result as one line of JSON"),
            flag("quiet", "Print no results"),
            Arg::new("color")
                .long("color")
                .value_name("WHEN")
                .value_parser(value_parser!(ColorChoice))
                .hide_possible_values(true)
                .help("auto, always or never"),
            flag("echo", "Show each statement and comment before its result"),
            flag("step", "As --echo, waiting for Enter"),
            flag("check", "Check syntax, commands and options; run nothing"),
            Arg::new("completions")
                .long("completions")
                .value_name("SHELL")
                .value_parser(value_parser!(Shell))
                .hide_possible_values(true)
                .help("Print completions: bash, zsh, fish, powershell"),
            flag("man", "Print the manual page"),
            flag("licenses", "Print the licences of tetro and its word list"),
        ])
}

impl Arguments {
    /// Whether `--json` is among the program's flags, or the options of its one command.
    pub fn asks_for_json(&self) -> bool {
        let mut options = self.words.iter().take_while(|word| *word != "--");
        let is_command = matches!(self.task, Task::Command(_));
        self.run_options.json || (is_command && options.any(|word| word == "--json"))
    }

    pub fn parse() -> Result<Arguments, clap::Error> {
        let words = Arg::new("words")
            .num_args(1..)
            .trailing_var_arg(true)
            .hide(true);
        let mut parser = flags().arg(words);
        let given: Vec<OsString> = std::env::args_os().collect();
        let mut matches = parser.try_get_matches_from_mut(&given)?;

        let mut words = strings(&matches, "words");
        let is_inline = matches.contains_id("script");
        let command = words.first().and_then(|it| internal::find_command(it));
        let is_command = !is_inline && command.is_some();
        if is_command {
            let before = given[..given.len() - words.len()]
                .iter()
                .filter(|word| *word != "--");
            let after = take_flags(&mut words);
            if !after.is_empty() {
                matches = parser.try_get_matches_from_mut(before.cloned().chain(after))?;
            }
        }

        let task = if let Some(&shell) = matches.get_one("completions") {
            Task::Completions(shell)
        } else if matches.get_flag("man") {
            Task::ManualPage
        } else if matches.get_flag("licenses") {
            Task::Licenses
        } else if is_inline {
            Task::Inline(strings(&matches, "script").join("\n"))
        } else if words.is_empty() {
            Task::Stdin
        } else {
            match words.remove(0) {
                name if is_command => Task::Command(name),
                path if path == "-" => Task::Stdin,
                path => Task::File(path),
            }
        };

        Ok(Arguments {
            task,
            words,
            seed: matches.get_one("seed").copied(),
            color: matches.get_one("color").copied().unwrap_or_default(),
            run_options: run_options(&matches),
            interactive: matches.get_flag("interactive"),
            check: matches.get_flag("check"),
        })
    }
}

/// Whether a word is one of the program's own flags.
pub fn is_flag(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default();
    flags().get_arguments().any(|flag| spelling(flag) == name)
}

/// `--json` or `-e`.
pub fn spelling(flag: &Arg) -> String {
    match flag.get_long() {
        Some(name) => format!("--{name}"),
        None => format!("-{}", flag.get_short().unwrap_or_default()),
    }
}

fn run_options(matches: &ArgMatches) -> RunOptions {
    let step = matches.get_flag("step");
    RunOptions {
        json: matches.get_flag("json"),
        quiet: matches.get_flag("quiet"),
        echo: step || matches.get_flag("echo"),
        step,
        ..RunOptions::default()
    }
}

fn strings(matches: &ArgMatches, id: &str) -> Vec<String> {
    let values = matches.get_many(id).unwrap_or_default();
    values.cloned().collect()
}

/// Takes `--seed` and `--color`, with their values, out of a command's words.
fn take_flags(words: &mut Vec<String>) -> Vec<OsString> {
    let mut flags = Vec::new();
    let mut rest = std::mem::take(words).into_iter().peekable();
    while let Some(word) = rest.next() {
        let lowered = word.to_lowercase();
        match lowered.split('=').next() {
            Some("--seed" | "--color") => {
                let value = rest.next_if(|_| !word.contains('='));
                flags.push(lowered.into());
                flags.extend(value.map(|value| value.to_lowercase().into()));
            }
            _ if word == "--" => {
                words.push(word);
                words.extend(&mut rest);
            }
            _ => words.push(word),
        }
    }
    flags
}
