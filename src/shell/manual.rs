//! The manual page, made from the command table, and the licences.

use std::io::{self, Write};

use clap::Arg;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};
use tetro::internal::{Command, GROUPS};

use crate::arguments::flags;

const EXIT_CODES: [(&str, &str); 4] = [
    (
        "0",
        "It ran. In a script file or on standard input, a no is only an answer.",
    ),
    (
        "1",
        "An assert failed, or the last statement of a one-command or -e run answered no.",
    ),
    (
        "2",
        "An error: syntax, a bad value, a file, a limit or a failed write.",
    ),
    ("130", "Interrupted."),
];

pub fn write_licenses(out: &mut dyn Write) -> io::Result<()> {
    let license = include_str!("../../LICENSE-MIT");
    let notice = include_str!("../../data/SCOWL-copyright.txt");
    write!(
        out,
        "tetro is under the Apache License 2.0 or this one, at your choice:\n\n{license}\n\
         Its list of English words comes from SCOWL, under this notice:\n\n{notice}"
    )
}

pub fn write_page(out: &mut dyn Write) -> io::Result<()> {
    let words = Arg::new("words")
        .value_name("COMMAND | FILE")
        .num_args(0..)
        .help("One command and its words, or a script and its arguments");
    Man::new(flags().override_usage(None).after_help(None).arg(words)).render(out)?;

    let mut page = Roff::new();
    for group in &GROUPS {
        page.control("SH", [&*group.heading.to_uppercase()]);
        for command in group.commands {
            add_command(&mut page, command);
        }
    }
    page.control("SH", ["EXIT STATUS"]);
    for (code, meaning) in EXIT_CODES {
        add_entry(&mut page, code, meaning);
    }
    page.to_writer(out)
}

fn add_command(page: &mut Roff, command: &Command) {
    add_entry(page, &command.usage(), command.summary);
    page.control("RS", []);
    for paragraph in command.details {
        page.control("PP", []).text([roman(*paragraph)]);
    }
    for option in command.options {
        add_entry(page, &option.usage(), option.help);
    }
    page.control("PP", [])
        .text([roman("For example: "), bold(command.examples[0])]);
    page.control("RE", []);
}

fn add_entry(page: &mut Roff, term: &str, meaning: &str) {
    page.control("TP", [])
        .text([bold(term)])
        .text([roman(meaning)]);
}
