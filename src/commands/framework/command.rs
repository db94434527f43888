//! An entry of the command table, and the arguments that it takes.

use itertools::{Itertools, chain};

use super::arg::Arg;
use super::call::Call;
use super::document::ENCODING;
use super::option::{COMMON_OPTIONS, FILE, OptionSpec};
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
    Computes(fn(&mut Call) -> Result<Report>),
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
        arguments: Vec<Arg>,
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
        self.own_options().chain(&COMMON_OPTIONS)
    }

    /// The options that it lists, and `--file` if it reads files.
    pub fn own_options(&self) -> impl Iterator<Item = &'static OptionSpec> + Clone + use<> {
        let reads_files = self.options.iter().any(|it| it.name == ENCODING.spec.name);
        self.options.iter().chain(reads_files.then_some(&FILE.spec))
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

/// An argument that is known by its place.
pub struct Param {
    pub name: &'static str,
    pub kind: WordKind,
    pub required: bool,
    /// Whether it takes all the words that are left.
    pub repeats: bool,
    /// A limit on its command's words that is below that on any list.
    pub most_words: Option<usize>,
}

/// What sort of thing an argument is. The grammar and completion go by it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordKind {
    /// Nothing can be offered.
    Free,
    Path,
    /// The path of a script to run.
    Script,
    /// The path of a file to write.
    Destination,
    /// The session's new seed, which a saved session fixes to its value.
    Seed,
    Sequence,
    Item,
    Randomizer,
    Command,
    Lesson,
    Game,
    Mode,
    OneOf(&'static [&'static str]),
    /// All the words, which the handler gets from `Call::expression`.
    Expression,
    /// All the words, which the handler gets from `Call::question`.
    Question,
    /// The block that the handler gets from `Call::rule`.
    Rule,
    /// The statements that the handler gets from `Call::search_block`.
    Block,
    /// The definition that the handler gets from `Call::function`.
    Function,
    /// The variable or the block that the handler gets from `Call::search`.
    Search,
}

impl Param {
    /// A rule in braces, after the other arguments.
    pub const RULE: Param = Param::optional("{ RULE }", WordKind::Rule);
    /// Statements in braces, after the other arguments.
    pub const BLOCK: Param = Param::optional("{ ... }", WordKind::Block);
    /// What comes before a search's values.
    pub const SEARCH_VARIABLE: Param = Param::required("NAME in", WordKind::Search);
    /// What comes after them.
    pub const SEARCH_BLOCK: Param = Param::required("{ ... }", WordKind::Search);

    pub const fn required(name: &'static str, kind: WordKind) -> Param {
        Param {
            name,
            kind,
            required: true,
            repeats: false,
            most_words: None,
        }
    }

    pub const fn optional(name: &'static str, kind: WordKind) -> Param {
        Param {
            required: false,
            ..Param::required(name, kind)
        }
    }

    pub const fn many(name: &'static str, kind: WordKind) -> Param {
        Param::optional(name, kind).repeated()
    }

    pub const fn repeated(self) -> Param {
        Param {
            repeats: true,
            ..self
        }
    }

    /// Has a longer line refused before its words are kept.
    pub const fn at_most(self, words: usize) -> Param {
        Param {
            most_words: Some(words),
            ..self
        }
    }

    /// Whether words are given for it, or the grammar reads it in a way of its own.
    pub fn takes_words(&self) -> bool {
        !matches!(
            self.kind,
            WordKind::Rule | WordKind::Block | WordKind::Function | WordKind::Search
        )
    }

    /// Whether its words together are one thing.
    pub fn is_phrase(&self) -> bool {
        matches!(self.kind, WordKind::Expression | WordKind::Question)
    }

    /// `NAME`, `[N]` or `[WORD...]`.
    pub fn usage(&self) -> String {
        let is_list = self.repeats && self.kind != WordKind::Sequence && !self.is_phrase();
        let dots = if is_list { "..." } else { "" };

        if self.required {
            format!("{}{dots}", self.name)
        } else {
            format!("[{}{dots}]", self.name)
        }
    }
}
