//! Sorting a command's words into arguments and options. It needs no values, so a script is checked
//! whole before it runs.

use std::borrow::Cow;

use itertools::Itertools;

use crate::base::error::{Error, Result, error};
use crate::base::text;
use crate::commands::framework::option::{FILE, HELP};
use crate::commands::framework::{Command, OptionSpec, Param, WordKind};
use crate::commands::table;
use crate::language::syntax::{Complement, Invocation, Word, WordPart};

/// Words that fit their command.
pub struct Bound<'a> {
    pub command: &'static Command,
    pub args: Vec<&'a Word>,
    /// Each option with its value; a flag with its own word.
    pub options: Vec<(&'static OptionSpec, Cow<'a, Word>)>,
}

pub fn bind(invocation: &Invocation) -> Result<Bound<'_>> {
    let mut bound = Bound {
        command: command_named(&invocation.name).map_err(|error| error.at(invocation.name.span))?,
        args: Vec::new(),
        options: Vec::new(),
    };

    let mut words = invocation.words.iter();
    while let Some(word) = words.next() {
        let added = match word.option() {
            Some(name) => bound.add_option(name, word, &mut words),
            None => bound.add_argument(word),
        };
        added.map_err(|error| error.at(word.span))?;
    }

    if let Some(missing) = bound.missing(invocation.complement.as_deref()) {
        let what = missing.name.trim_end_matches(" in");
        let error = error!("`{}` needs {what}", bound.command.name);
        return Err(with_usage(error, bound.command).at(invocation.span));
    }
    Ok(bound)
}

fn command_named(name: &Word) -> Result<&'static Command> {
    let name = name.bare().ok_or_else(|| {
        error!("a statement starts with the name of a command").help("use `echo` to print a value")
    })?;
    table::require(name)
}

fn with_usage(error: Error, command: &Command) -> Error {
    let usage = command.usage();
    match command.params {
        [] => error.help(format!("write `{usage}`")),
        _ => error.help(format!("write `{usage}`, as in `{}`", command.examples[0])),
    }
}

impl<'a> Bound<'a> {
    /// The first value of an option.
    pub fn value(&self, option: &OptionSpec) -> Option<&Word> {
        let mut given = self.options.iter();
        let (_, value) = given.find(|(given, _)| given.name == option.name)?;
        Some(value)
    }

    /// The first argument of a kind.
    pub fn argument(&self, kind: WordKind) -> Option<&'a Word> {
        let mut params = self.command.params.iter().filter(|it| it.takes_words());
        let place = params.position(|param| param.kind == kind)?;
        self.args.get(place).copied()
    }

    /// The first parameter that is required and not given.
    fn missing(&self, complement: Option<&Complement>) -> Option<&'static Param> {
        if self.value(&HELP.spec).is_some() {
            return None;
        }

        let mut words_left = self.args.len() + usize::from(self.value(&FILE.spec).is_some());
        self.command.params.iter().find(|param| {
            let is_given = if param.takes_words() && !param.is_phrase() {
                let had_one = words_left > 0;
                words_left = words_left.saturating_sub(1);
                had_one
            } else {
                complement.is_some()
            };
            param.required && !is_given
        })
    }

    /// `words` are those that follow, the first of which may be its value.
    fn add_option(
        &mut self,
        name: &str,
        word: &'a Word,
        words: &mut impl Iterator<Item = &'a Word>,
    ) -> Result<()> {
        let option = self.command.option(name);
        let option = option.ok_or_else(|| unknown_option(name, self.command))?;
        if !option.repeats && self.value(option).is_some() {
            return Err(error!("`--{}` is given twice", option.name));
        }

        self.options
            .push((option, option_value(option, word, words)?));
        Ok(())
    }

    fn add_argument(&mut self, word: &'a Word) -> Result<()> {
        let start = word.bare_start();
        refuse_misspelt_option(start, self.command)?;

        if self.command.param(self.args.len()).is_some() {
            self.args.push(word);
            return Ok(());
        }
        if matches!(start, ">" | ">>" | "|") {
            return Err(error!("tetro has no `{start}`")
                .help("write a result to a file with `--out FILE`, or hold it with `let`"));
        }

        let most = text::counted(self.args.len(), "argument");
        let error = error!("`{}` takes {most}", self.command.name);
        Err(with_usage(error, self.command))
    }
}

fn unknown_option(name: &str, command: &Command) -> Error {
    let known = command.all_options().map(|it| format!("--{}", it.name));
    let known = known.collect_vec();
    let owners = table::all().filter(|other| other.option(name).is_some());
    let owners = owners.map(|it| format!("`{}`", it.name)).collect_vec();

    let fallback = match name {
        "seed" => "use `seed N` before it".to_owned(),
        _ if !owners.is_empty() => format!("it belongs to {}", text::listed(&owners, "and")),
        _ => format!("it takes {}", text::listed(&known, "and")),
    };
    let shown = text::excerpt(name);
    let error = error!("`{}` has no option `--{shown}`", command.name);
    let known = known.iter().map(String::as_str);
    error.suggest(&format!("--{name}"), known, fallback)
}

/// Fails if an argument is one of the command's options with the wrong dashes.
fn refuse_misspelt_option(argument: &str, command: &Command) -> Result<()> {
    let undashed = argument.trim_start_matches(['-', '–', '—', '−']);
    if undashed.len() == argument.len() {
        return Ok(());
    }
    let name = undashed.split('=').next().unwrap_or_default();
    let Some(option) = command.option(name) else {
        return Ok(());
    };

    let problem = if argument.is_ascii() {
        "an option starts with two hyphens"
    } else {
        "this starts with a typographic dash, not with two hyphens"
    };
    let typed = argument.split('=').next().unwrap_or_default();
    Err(Error::new(problem).respelling(typed, &format!("--{}", option.name)))
}

/// An option's value: what follows its `=`, or else the next word.
fn option_value<'a>(
    option: &OptionSpec,
    word: &'a Word,
    words: &mut impl Iterator<Item = &'a Word>,
) -> Result<Cow<'a, Word>> {
    let is_name_alone = word.parts.len() == 1;

    match (option.value, word.bare_start().split_once('=')) {
        (None, None) if is_name_alone => Ok(Cow::Borrowed(word)),
        (None, _) => Err(error!("`--{}` takes no value", option.name)),
        (Some(_), Some((_, start))) => {
            let start = (!start.is_empty()).then(|| WordPart::Bare(start.into()));
            let rest = word.parts[1..].iter().cloned();
            Ok(Cow::Owned(Word {
                parts: start.into_iter().chain(rest).collect(),
                span: word.span,
            }))
        }
        (Some(_), None) => match words.next() {
            Some(value) if is_name_alone && value.option().is_none() => Ok(Cow::Borrowed(value)),
            _ => Err(error!("`--{}` needs a value", option.name)
                .help(format!("write `{}`", option.usage()))),
        },
    }
}
