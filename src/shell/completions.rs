//! Completion in the system's shells.
//!
//! For bash, zsh and fish, a short script asks tetro itself, so they offer what the prompt does.

use std::io::{self, Write};

use clap::{Arg, ArgAction};
use clap_complete::Shell;
use tetro::internal::{self, Completion, Interpreter, quoted};

use crate::arguments::{flags, spelling};
use crate::paths;

/// Set by those scripts. The arguments are then the words typed, of which the last is unfinished.
const REQUEST: &str = "TETRO_COMPLETE";

const BASH: &str = r#"_tetro() {
    local line=${COMP_LINE:0:COMP_POINT} words word candidate
    read -a words <<< "$line"
    [[ $line == *[^\\][[:space:]] ]] && words+=("")
    word=${words[${#words[@]} - 1]}

    # bash itself completes ~/path, and the file of a redirection.
    COMPREPLY=()
    [[ $word == [~\<\>]* || $3 == *[\<\>] ]] && return

    # bash cuts a word at = and :, and replaces only what follows.
    local typed=${2//\\/} kept
    kept=${word%"$typed"}
    while IFS= read -r candidate; do
        printf -v candidate %q "${candidate#"$kept"}"
        [[ $candidate == */ ]] || candidate+=" "
        COMPREPLY+=("$candidate")
    done < <(TETRO_COMPLETE=1 "$1" "${words[@]:1}")
}
complete -o default -o nospace -F _tetro tetro
"#;

const ZSH: &str = r#"#compdef tetro

_tetro() {
    local -a candidates
    candidates=(${(f)"$(TETRO_COMPLETE=1 ${words[1]} "${(@Q)words[2,CURRENT]}")"})
    compadd -S '' -- ${(M)candidates:#*/}
    compadd -- ${candidates:#*/}
}

if [[ $funcstack[1] == _tetro ]]; then
    _tetro
else
    compdef _tetro tetro
fi
"#;

const FISH: &str = r#"function __tetro_candidates
    set -l words (commandline -opc)
    set -l last (commandline -ct | string unescape)
    TETRO_COMPLETE=1 $words "$last"
end
complete -c tetro -f -a '(__tetro_candidates)'
"#;

pub fn write_script(shell: Shell, out: &mut dyn Write) -> io::Result<()> {
    match shell {
        Shell::Bash => out.write_all(BASH.as_bytes()),
        Shell::Zsh => out.write_all(ZSH.as_bytes()),
        Shell::Fish => out.write_all(FISH.as_bytes()),
        _ => {
            // The generator panics on a failed write, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut flags_and_commands(), "tetro", &mut script);
            out.write_all(&script)
        }
    }
}

/// The command table as clap has it, for the shells that get a fixed list.
fn flags_and_commands() -> clap::Command {
    let mut program = flags().disable_help_subcommand(true);
    for command in internal::all_commands() {
        let options = command.all_options().map(|option| {
            let arg = Arg::new(option.name).long(option.name).help(option.help);
            match option.value {
                Some((placeholder, _)) => arg.value_name(placeholder),
                None => arg.action(ArgAction::SetTrue),
            }
        });
        let entry = clap::Command::new(command.name).about(command.summary);
        program = program.subcommand(entry.disable_help_flag(true).args(options));
    }
    program
}

pub fn are_wanted() -> bool {
    std::env::var_os(REQUEST).is_some()
}

/// Prints what the last argument could be, one to a line.
pub fn print_candidates() {
    let arguments = std::env::args_os().skip(1);
    let words: Vec<String> = arguments
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let Some((typed, before)) = words.split_last() else {
        return;
    };

    let mut out = io::stdout().lock();
    for candidate in candidates(before, typed) {
        if !candidate.contains(char::is_control) {
            _ = writeln!(out, "{candidate}");
        }
    }
}

fn candidates(mut before: &[String], typed: &str) -> Vec<String> {
    let flags = flags();
    let flag_named = |word: &str| flags.get_arguments().find(|flag| spelling(flag) == word);
    while let Some(flag) = before.first().and_then(|word| flag_named(word)) {
        let length = 1 + usize::from(flag.get_action().takes_values());
        let Some(rest) = before.get(length..) else {
            let values = flag.get_possible_values();
            let names = values.iter().map(|value| value.get_name().to_owned());
            return matching(names, typed);
        };
        before = rest;
    }

    match before.first() {
        None if typed.starts_with('-') => {
            let built_in = ["--help", "--version"].map(String::from);
            matching(flags.get_arguments().map(spelling).chain(built_in), typed)
        }
        None => {
            let commands = internal::all_commands();
            let names = commands.map(|command| command.name.to_owned());
            [matching(names, typed), files("", typed)].concat()
        }
        Some(first) if internal::find_command(first).is_some() => within_command(before, typed),
        Some(_) => files("", typed),
    }
}

/// What the prompt would offer at this point of a command.
fn within_command(before: &[String], typed: &str) -> Vec<String> {
    // `--as=ne` is completed as `--as ne` is.
    let (option, value) = match typed.split_once('=') {
        Some((option, value)) if option.starts_with("--") => (Some(option), value),
        _ => (None, typed),
    };
    let kept = &typed[..typed.len() - value.len()];

    let mut line = String::new();
    for word in before.iter().map(String::as_str).chain(option) {
        let is_one_word = !word.is_empty() && !word.contains([' ', '"', '\'', ';', '#']);
        line += &if is_one_word {
            word.to_owned()
        } else {
            quoted(word)
        };
        line.push(' ');
    }
    let value_start = line.len();
    line += value.split(' ').next().unwrap_or_default();

    match Interpreter::new(0).assistant().complete(&line) {
        Completion::Words { start, words } if start == value_start && !value.contains(' ') => {
            words.iter().map(|word| format!("{kept}{word}")).collect()
        }
        Completion::Path { start } if start >= value_start => {
            let (mark, path) = value.split_at(start - value_start);
            files(&format!("{kept}{mark}"), path)
        }
        _ => Vec::new(),
    }
}

fn matching(words: impl Iterator<Item = String>, typed: &str) -> Vec<String> {
    words.filter(|word| word.starts_with(typed)).collect()
}

fn files(prefix: &str, typed: &str) -> Vec<String> {
    let found = paths::starting_with(typed).into_iter();
    found.map(|it| format!("{prefix}{}", it.whole())).collect()
}
