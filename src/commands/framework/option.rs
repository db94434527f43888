//! Options. Each is a typed constant, which a command lists and its handler reads through
//! [`Call::get`](super::Call::get).

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use super::arg::Arg;
use super::command::WordKind;
use crate::base::error::Result;

pub const JSON: Flag = Flag::new("json", "Print the result as one line of JSON");
pub const QUIET: Flag = Flag::new("quiet", "Print nothing");
pub const HELP: Flag = Flag::new("help", "Show the command's help instead of running it");
pub const OUT: WordOption = WordOption::new(
    "out",
    "FILE",
    WordKind::Path,
    "Write to a file: .json, .csv, .xlsx, .svg or .txt",
);
pub const FORCE: Flag = Flag::new(
    "force",
    "Write the file, though that replaces one that matters",
);
pub const FILE: WordOption = WordOption::new("file", "PATH", WordKind::Path, "The same as @PATH");
pub const ANYWAY: Flag = Flag::new("anyway", "Go ahead, though this looks like a mistake");

pub const OUT_SHEET: WordOption = WordOption::new(
    "out-sheet",
    "NAME",
    WordKind::Free,
    "With --out FILE.xlsx: add a sheet to that workbook",
);
pub const TITLE: WordOption =
    WordOption::new("title", "TEXT", WordKind::Free, "Give the chart this title");
pub const LABEL: WordOption = WordOption::new(
    "label",
    "TEXT",
    WordKind::Free,
    "Name the answer in a comparison or a sweep",
);

/// The options that every command takes.
pub static COMMON_OPTIONS: [OptionSpec; 7] = [
    JSON.spec,
    QUIET.spec,
    OUT.spec,
    OUT_SHEET.spec,
    FORCE.spec,
    TITLE.spec,
    HELP.spec,
];

/// What binding, help and completion know of an option.
#[derive(Clone, Copy)]
pub struct OptionSpec {
    /// Its name, without the dashes.
    pub name: &'static str,
    /// The placeholder and the kind of its value, if it takes one.
    pub value: Option<(&'static str, WordKind)>,
    pub help: &'static str,
    pub repeats: bool,
    /// The least and the greatest value, if it is a whole number.
    bounds: (u64, u64),
}

impl OptionSpec {
    /// The same option, with words that suit one command.
    pub const fn with_help(self, help: &'static str) -> OptionSpec {
        OptionSpec { help, ..self }
    }

    /// `--tally` or `--as RANDOMIZER`.
    pub fn usage(&self) -> String {
        match self.value {
            Some((placeholder, _)) => format!("--{} {placeholder}", self.name),
            None => format!("--{}", self.name),
        }
    }
}

/// An option whose value is read as a `T`.
pub struct TypedOption<T> {
    pub spec: OptionSpec,
    value: PhantomData<T>,
}

/// An option with no value.
pub type Flag = TypedOption<bool>;
/// An option whose value is any word.
pub type WordOption = TypedOption<Option<&'static Arg>>;
/// An option that may be given several times, with a word each time.
pub type RepeatedOption = TypedOption<Vec<&'static Arg>>;
/// An option whose value is a whole number within a range.
pub type WholeOption = TypedOption<Result<Option<u64>>>;
/// An option whose value is one of a few names.
pub type ChoiceOption<T> = TypedOption<Result<Option<T>>>;

impl<T> TypedOption<T> {
    const fn of(
        name: &'static str,
        value: Option<(&'static str, WordKind)>,
        help: &'static str,
    ) -> Self {
        let spec = OptionSpec {
            name,
            value,
            help,
            repeats: false,
            bounds: (0, u64::MAX),
        };
        TypedOption {
            spec,
            value: PhantomData,
        }
    }

    /// The same option, with its value left as a word.
    pub const fn as_word(&self) -> WordOption {
        WordOption::of(self.spec.name, self.spec.value, self.spec.help)
    }
}

impl Flag {
    pub const fn new(name: &'static str, help: &'static str) -> Self {
        Self::of(name, None, help)
    }
}

impl WordOption {
    pub const fn new(
        name: &'static str,
        placeholder: &'static str,
        kind: WordKind,
        help: &'static str,
    ) -> Self {
        Self::of(name, Some((placeholder, kind)), help)
    }
}

impl RepeatedOption {
    pub const fn new(name: &'static str, placeholder: &'static str, help: &'static str) -> Self {
        let mut option = Self::of(name, Some((placeholder, WordKind::Free)), help);
        option.spec.repeats = true;
        option
    }
}

impl WholeOption {
    pub const fn new(
        name: &'static str,
        placeholder: &'static str,
        range: RangeInclusive<u64>,
        help: &'static str,
    ) -> Self {
        let mut option = Self::of(name, Some((placeholder, WordKind::Free)), help);
        option.spec.bounds = (*range.start(), *range.end());
        option
    }
}

impl<T: Choice> ChoiceOption<T> {
    pub const fn one_of(name: &'static str, placeholder: &'static str, help: &'static str) -> Self {
        Self::of(name, Some((placeholder, WordKind::OneOf(T::NAMES))), help)
    }
}

/// A type that an option's value can be read as.
pub trait OptionValue<'a> {
    /// `given` has a word for each time that the option was named.
    fn read(spec: &OptionSpec, given: impl Iterator<Item = &'a Arg>) -> Self;
}

impl<'a> OptionValue<'a> for bool {
    fn read(_: &OptionSpec, mut given: impl Iterator<Item = &'a Arg>) -> Self {
        given.next().is_some()
    }
}

impl<'a> OptionValue<'a> for Option<&'a Arg> {
    fn read(_: &OptionSpec, mut given: impl Iterator<Item = &'a Arg>) -> Self {
        given.next()
    }
}

impl<'a> OptionValue<'a> for Vec<&'a Arg> {
    fn read(_: &OptionSpec, given: impl Iterator<Item = &'a Arg>) -> Self {
        given.collect()
    }
}

impl<'a> OptionValue<'a> for Result<Option<u64>> {
    fn read(spec: &OptionSpec, mut given: impl Iterator<Item = &'a Arg>) -> Self {
        let (least, most) = spec.bounds;
        let whole = |word: &Arg| word.whole(&format!("`--{}`", spec.name), least..=most);
        given.next().map(whole).transpose()
    }
}

impl<'a, T: Choice> OptionValue<'a> for Result<Option<T>> {
    fn read(_: &OptionSpec, mut given: impl Iterator<Item = &'a Arg>) -> Self {
        given.next().map(T::named_by).transpose()
    }
}

/// A type with a few values, each of which has a name.
pub trait Choice: Copy + 'static {
    /// What one of them is, for errors: `a method`.
    const WHAT: &'static str;
    const NAMES: &'static [&'static str];
    /// The values, in the order of their names.
    const VALUES: &'static [Self];

    /// The value that a word names, in any case.
    fn named_by(word: &Arg) -> Result<Self> {
        let place = word.choice(Self::WHAT, Self::NAMES)?;
        Ok(Self::VALUES[place])
    }
}
