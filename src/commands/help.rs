//! What `help` shows: the commands at a glance, one command, or a guide to part of the language.

use itertools::Itertools;

use super::calculating::{DICE_GUIDE, EXPRESSIONS_GUIDE};
use super::framework::option::{FORCE, JSON, OUT, QUIET};
use super::framework::{Arg, Command, OptionSpec};
use super::odds::QUESTIONS_GUIDE;
use super::odds::randomizer::RULES_GUIDE;
use super::table::{GROUPS, all, find, suggest_command};
use crate::base::error::{Result, error};
use crate::base::text;
use crate::language::Value;
use crate::output::report::{Line, Report, Style, line};

/// A screenful on one part of the language.
pub struct Guide {
    /// Its name, and then the other words that lead to it.
    pub names: &'static [&'static str],
    /// Its indented lines make a script, which a test runs.
    pub text: &'static str,
}

pub static GUIDES: &[Guide] = &[
    Guide {
        names: &["questions", "question", "within", "until", "given"],
        text: QUESTIONS_GUIDE,
    },
    Guide {
        names: &["dice", "die", "trials", "trial", "where"],
        text: DICE_GUIDE,
    },
    Guide {
        names: &["rules", "rule", "give", "remember"],
        text: RULES_GUIDE,
    },
    Guide {
        names: &["expressions", "expression", "functions", "math", "maths"],
        text: EXPRESSIONS_GUIDE,
    },
    Guide {
        names: &[
            "scripts", "script", "let", "assert", "if", "else", "for", "repeat", "while", "not",
        ],
        text: SCRIPTS_GUIDE,
    },
];

const SCRIPTS_GUIDE: &str = r#"A statement ends at a line end or `;`, and `#` begins a comment. "Double quotes"
hold spaces and $names, and 'single quotes' hold anything.

  let queue = bag 7            # hold a result, a "text" or an expression
  echo $queue $queue.count     # its main value, and a field of its JSON
  echo ${1:-none}              # a script's first argument, with a default
  assert verify $queue         # stop with exit code 1 unless the answer is yes
  assert not $queue.count < 7  # or unless an expression is true
  if spell ABBA { echo yes }   # `else { }` or `else if` may follow the brace
  for n in 1..3 { pick $n }    # words, a range, a list, a sequence or a table
  repeat 2 { next 7 }          # so many times
  while $n < 9 { let n = $n * 2 }

`run FILE` runs a script, and `save FILE` writes this session as one."#;

/// The topic that lists every command with its summary.
const ALL_COMMANDS: &str = "commands";

impl Guide {
    /// The lines that show how it is done, as a script.
    pub fn examples(&self) -> impl Iterator<Item = &'static str> {
        self.text.lines().filter_map(|line| line.strip_prefix("  "))
    }
}

/// The topics that are not commands.
pub fn topics<'a>() -> impl Iterator<Item = &'a str> {
    let guides = GUIDES.iter().map(|guide| guide.names[0]);
    guides.chain([ALL_COMMANDS])
}

/// The help on a topic, or else the commands at a glance.
pub fn help(topic: Option<&Arg>) -> Result<Report> {
    let Some(topic) = topic else {
        return Ok(overview());
    };
    let name = topic.text.to_lowercase();

    if let Some(command) = find(&name) {
        Ok(help_on(command))
    } else if let Some(guide) = GUIDES.iter().find(|it| it.names.contains(&&*name)) {
        Ok(guide_report(guide))
    } else if name == ALL_COMMANDS {
        Ok(summaries())
    } else {
        let error = error!("there is no command `{}`", text::excerpt(&topic.text)).at(topic.span);
        Err(match text::nearest(&name, topics()) {
            Some(_) => error.suggest(&name, topics(), ""),
            None => suggest_command(error, &name, "`help` lists the commands"),
        })
    }
}

/// A term, and beside it in a column what it means.
fn entry(style: Style, term: &str, width: usize, meaning: &str) -> Line {
    let padding = " ".repeat(width.saturating_sub(term.len()) + 2);
    line!["  ", style.of(term), padding, meaning]
}

fn widest(terms: impl Iterator<Item = impl AsRef<str>>) -> usize {
    terms.map(|term| term.as_ref().len()).max().unwrap_or(0)
}

fn with_command_names() -> Report {
    Report::default().field("commands", Value::list(all().map(|command| command.name)))
}

fn overview() -> Report {
    let width = widest(GROUPS.iter().map(|group| group.heading)) + 2;
    let mut report = with_command_names();
    for group in &GROUPS {
        let names = group.commands.iter().map(|command| command.name).join(" ");
        let heading = Style::Strong.of(format!("{:width$}", group.heading));
        let example = Style::Faint.of(format!("try: {}", group.example));
        report = report
            .prose(line![heading, Style::Command.of(names)])
            .prose(line![" ".repeat(width), example]);
    }

    let guides = GUIDES.iter().map(|it| format!("`help {}`", it.names[0]));
    let guides = text::listed(guides, "and");
    report
        .line("")
        .prose("`help COMMAND` has options and examples, and `help commands` a line on each.")
        .prose(format!("The language is in {guides}."))
        .prose("`demo tour` shows you round, and `demo` lists the lessons.")
}

fn summaries() -> Report {
    let width = widest(all().map(|command| command.name));
    let mut report = with_command_names();
    for group in &GROUPS {
        report = report.line(Style::Strong.of(group.heading));
        for command in group.commands {
            report = report.prose(entry(Style::Command, command.name, width, command.summary));
        }
    }
    report
}

fn guide_report(guide: &Guide) -> Report {
    let mut report = Report::default().field("examples", Value::list(guide.examples()));
    for text in guide.text.lines() {
        let comment_start = text.find(" # ").unwrap_or(text.len());
        let (code, comment) = text.split_at(comment_start);
        report = report.line(if text.starts_with("  ") {
            line![Style::Command.of(code), Style::Faint.of(comment)]
        } else {
            text.into()
        });
    }
    report
}

/// One command's help.
pub fn help_on(command: &'static Command) -> Report {
    let usages = command.all_options().map(OptionSpec::usage);
    let mut report = Report::default()
        .field("name", command.name)
        .field("usage", command.usage())
        .field("summary", command.summary)
        .field("options", Value::list(usages))
        .field("examples", Value::list(command.examples.iter().copied()))
        .line(Style::Command.of(command.usage()))
        .prose(format!("  {}", command.summary));
    for paragraph in command.details {
        report = report.line("").prose(*paragraph);
    }

    let common = [JSON.spec, QUIET.spec, OUT.spec, FORCE.spec];
    let options: Vec<_> = command.own_options().copied().chain(common).collect();
    let width = widest(options.iter().map(OptionSpec::usage));
    report = report.line("").line(Style::Strong.of("Options"));
    for option in options {
        report = report.prose(entry(Style::Option, &option.usage(), width, option.help));
    }

    report = report.line("").line(Style::Strong.of("Examples"));
    for example in command.examples {
        report = report.line(format!("  {example}"));
    }
    report
}
