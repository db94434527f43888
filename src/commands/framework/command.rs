//! An entry of the command table.

use itertools::{Itertools, chain};

use super::arg::Arg;
use super::call::{AnswerKind, Call};
use super::option::{COMMON_OPTIONS, OptionSpec};
use super::param::{Param, WordKind};
use crate::base::error::Result;
use crate::base::host::Existing;
use crate::output::report::Report;

/// One entry of the table.
pub struct Command {
    /// The word that runs it.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    /// Its arguments, in order.
    pub params: &'static [Param],
    /// Its own options, without the common ones.
    pub options: &'static [OptionSpec],
    /// The rest of its help, in paragraphs.
    pub details: &'static [&'static str],
    /// Lines that run in a new session. A test runs every one.
    pub examples: &'static [&'static str],
    /// What runs it, which also says what kind of command it is.
    pub handler: Handler,
}

#[derive(Clone, Copy)]
pub enum Handler {
    /// Gives a result.
    Reports(fn(&mut Call) -> Result<Report>),
    /// Gives a result whose main value is one of a search's answers.
    Computes(AnswerKind, fn(&mut Call) -> Result<Report>),
    /// Gives a result that is a yes or a no, and so can be a condition.
    Answers(fn(&mut Call) -> Result<Report>),
    /// Does something that a saved session leaves out, and has no value.
    Acts(fn(&mut Call) -> Result<Action>),
}

/// What a command hands the interpreter.
pub enum Action {
    Show(Box<Report>),
    /// Run the script at this path in this session.
    Run {
        path: String,
        arguments: Vec<String>,
    },
    /// Write this session to a file.
    Save {
        path: String,
        existing: Existing,
    },
    /// Play a lesson in a session of its own.
    Demo {
        name: &'static str,
        text: &'static str,
        arguments: Vec<String>,
    },
    /// Show the help on a topic, or else the list of commands.
    Help(Option<Arg>),
    Quit,
}

impl From<Report> for Action {
    fn from(report: Report) -> Action {
        Action::Show(Box::new(report))
    }
}

impl Command {
    /// Its name and arguments: `deal RANDOMIZER [N]`.
    pub fn usage(&self) -> String {
        let params = self.params.iter().map(Param::usage);
        chain([self.name.to_owned()], params).join(" ")
    }

    /// Its own options, and then the common ones.
    pub fn all_options(&self) -> impl Iterator<Item = &'static OptionSpec> + Clone + use<> {
        self.options.iter().chain(&COMMON_OPTIONS)
    }

    /// The option with this name, in any case.
    pub fn option(&self, name: &str) -> Option<&'static OptionSpec> {
        self.all_options()
            .find(|option| option.name.eq_ignore_ascii_case(name))
    }

    /// The parameter that the argument at `place`, from 0, belongs to.
    pub fn param(&self, place: usize) -> Option<&'static Param> {
        let mut params = self.params.iter().filter(|param| param.takes_words());
        let last = params.clone().next_back();

        params
            .nth(place)
            .or(last.filter(|last| last.repeats || last.is_phrase()))
    }

    /// Whether any of its parameters is of this kind.
    pub fn takes(&self, kind: WordKind) -> bool {
        self.params.iter().any(|param| param.kind == kind)
    }
}
