//! The command reference, as Markdown. `docs/commands.md` is this text, and a test keeps it so.

use itertools::Itertools;

use super::framework::{COMMON_OPTIONS, Command, OptionSpec};
use super::help::{GUIDES, Guide};
use super::table::{GROUPS, all};

const INTRODUCTION: &str = "\
# Commands

This page is made from the command table, as `help` is, which has more examples. Names and options ignore case.
[Scripts and JSON](scripting.md) has the syntax around the commands.

Every command takes these options:";

/// An option that so many commands take is explained once.
const SHARED_BY: usize = 2;

/// The whole reference.
pub fn reference() -> String {
    let shared = shared_options();
    let mut paragraphs = vec![
        INTRODUCTION.to_owned(),
        options_table(&COMMON_OPTIONS),
        "Several take these, and name them after \"Also takes\":".to_owned(),
        options_table(&shared),
    ];
    for group in &GROUPS {
        paragraphs.push(format!("## {}", group.heading));
        paragraphs.extend(
            group
                .commands
                .iter()
                .flat_map(|command| section(command, &shared)),
        );
    }
    paragraphs.join("\n\n") + "\n"
}

/// Every example that help shows, each a script for a new session.
pub fn examples() -> Vec<String> {
    let of_groups = GROUPS.iter().map(|group| group.example);
    let of_commands = all().flat_map(|command| command.examples).copied();
    let script = |guide: &Guide| guide.examples().collect::<Vec<_>>().join("\n");

    let lines = of_groups.chain(of_commands).map(String::from);
    lines.chain(GUIDES.iter().map(script)).collect()
}

fn shared_options() -> Vec<OptionSpec> {
    let options = || all().flat_map(Command::own_options);
    let is_shared =
        |option: &&OptionSpec| options().filter(|it| is_same(it, option)).count() >= SHARED_BY;
    let shared = options().filter(is_shared).unique_by(|option| option.name);
    shared.copied().collect()
}

fn is_same(one: &OptionSpec, other: &OptionSpec) -> bool {
    one.name == other.name && one.help == other.help
}

fn section(command: &Command, shared: &[OptionSpec]) -> Vec<String> {
    let is_question = command.summary.ends_with('?');
    let stop = if is_question { "" } else { "." };
    let mut paragraphs = vec![
        format!("### `{}`", command.usage()),
        format!("{}{stop}", command.summary),
    ];
    paragraphs.extend(command.details.iter().map(|paragraph| literal(paragraph)));
    let is_shared = |option: &OptionSpec| shared.iter().any(|it| is_same(it, option));
    let (shared, own): (Vec<_>, Vec<_>) = command.own_options().copied().partition(is_shared);
    if !own.is_empty() {
        paragraphs.push(options_table(&own));
    }
    if !shared.is_empty() {
        let names = shared.iter().map(|option| format!("`--{}`", option.name));
        paragraphs.push(format!("Also takes {}.", names.format(" ")));
    }
    paragraphs.extend(
        command
            .examples
            .first()
            .map(|it| format!("```text\n{it}\n```")),
    );
    paragraphs
}

fn options_table(options: &[OptionSpec]) -> String {
    let mut table = "| Option | Meaning |\n|---|---|".to_owned();
    for option in options {
        let cells = [format!("`{}`", option.usage()), literal(option.help)];
        let [usage, meaning] = cells.map(|cell| cell.replace('|', "\\|"));
        table += &format!("\n| {usage} | {meaning} |");
    }
    table
}

/// Text in which `*`, `[` and `$` mean themselves, as they do already between backticks.
fn literal(text: &str) -> String {
    let mut escaped = String::new();
    let mut in_code = false;
    for character in text.chars() {
        match character {
            '`' => in_code = !in_code,
            '*' | '[' | '$' if !in_code => escaped.push('\\'),
            _ => {}
        }
        escaped.push(character);
    }
    escaped
}
