//! Choosing one of a file's columns, sheets, sections or tables, by its name or its number from 1.

use crate::base::error::{Error, Result, error};
use crate::base::{quoting, text};

/// The names of some things of one kind. One that has none is known by its number.
pub struct Choices<'a, Name> {
    /// What one is called, such as `sheet`.
    kind: &'a str,
    names: &'a [Name],
}

pub fn among<'a, Name>(kind: &'a str, names: &'a [Name]) -> Choices<'a, Name> {
    Choices { kind, names }
}

impl<Name: AsRef<str>> Choices<'_, Name> {
    /// The index of the one that is wanted, whose name may be in any case.
    pub fn find(&self, wanted: &str) -> Result<usize> {
        let (kind, names) = (self.kind, self.names.iter().map(Name::as_ref));
        let folded = text::folded(wanted);
        let named = names.clone().position(|name| text::folded(name) == folded);
        let numbered = || (1..=names.len()).position(|number| wanted.parse() == Ok(number));
        named.or_else(numbered).ok_or_else(|| {
            let known = format!("the {kind}s are {}", self.listed());
            let error = error!("there is no {kind} `{}`", text::excerpt(wanted));
            error.suggest(wanted, names.clone(), known)
        })
    }

    /// The error for a file that has several, which offers the one with this index.
    pub fn several(&self, index: usize) -> Error {
        let option = format!("--{} {}", self.kind, self.label(index));
        error!("there are several {}s: {}", self.kind, self.listed())
            .offer(option, "read the first")
    }

    /// What an option calls one.
    pub fn label(&self, index: usize) -> String {
        match self.names.get(index).map_or("", Name::as_ref) {
            "" => (index + 1).to_string(),
            name => quoting::word(&text::excerpt(name)).into_owned(),
        }
    }

    fn listed(&self) -> String {
        text::listed((0..self.names.len()).map(|index| self.label(index)), "and")
    }
}
