//! The names under which a question mentioned its items.

use super::with_article;
use crate::odds::{Formula, ItemSet, Pattern, Window};

/// What the user called a thing that a question looks for.
#[derive(Clone, Debug)]
pub enum Label {
    /// An item's name.
    Item(String),
    /// A pattern as it was written, or the name of an item that is said to occur.
    Event(String),
    /// The noun for one item of a built-in group: `ace`.
    Kind(&'static str),
    /// The name of a user's group.
    Group(String),
    /// A list of items, in words: `S or Z`.
    Choice(String),
}

/// An item, group or pattern.
#[derive(Clone)]
pub struct Target {
    pub pattern: Pattern,
    pub label: Label,
}

/// The labels of a question. Of two for one thing, the first is kept.
#[derive(Clone, Default)]
pub struct Labels {
    pub(super) targets: Vec<Target>,
    /// The measures that are formulas of others, each with its name and the draws that it is of.
    quantities: Vec<(Formula, &'static str, Window)>,
}

impl Labels {
    /// Keeps the label, and gives the pattern back.
    pub fn note(&mut self, target: Target) -> Pattern {
        let pattern = target.pattern.clone();
        self.targets.push(target);
        pattern
    }

    /// Keeps the name of a measure such as `mean`, and gives its formula back.
    pub fn note_quantity(
        &mut self,
        formula: Formula,
        name: &'static str,
        window: Window,
    ) -> Formula {
        self.quantities.push((formula.clone(), name, window));
        formula
    }

    pub(super) fn of_quantity(&self, formula: &Formula) -> Option<(&'static str, Window)> {
        let (_, name, window) = self
            .quantities
            .iter()
            .find(|(known, ..)| known == formula)?;
        Some((name, *window))
    }

    pub fn of_pattern(&self, pattern: &Pattern) -> Option<&Label> {
        self.find(|known| known == pattern)
    }

    /// Nothing, if the question did not name this set: a measure that is given none takes all.
    pub fn of_set(&self, set: &ItemSet) -> Option<&Label> {
        self.find(|known| known.as_set() == Some(set))
    }

    pub(super) fn find(&self, is_wanted: impl Fn(&Pattern) -> bool) -> Option<&Label> {
        let target = self
            .targets
            .iter()
            .find(|target| is_wanted(&target.pattern))?;
        Some(&target.label)
    }
}

impl Label {
    pub fn text(&self) -> &str {
        match self {
            Label::Item(text) | Label::Event(text) | Label::Group(text) | Label::Choice(text) => {
                text
            }
            Label::Kind(noun) => noun,
        }
    }

    /// What a draw that matches is: `T`, `S or Z`, `an ace`, `from land`.
    pub fn predicate(&self) -> String {
        match self {
            Label::Group(name) => format!("from {name}"),
            Label::Kind(noun) => with_article(noun),
            _ => self.text().to_owned(),
        }
    }

    /// One match: `T`, `S or Z`, `an ace`, `one from land`.
    pub fn one(&self) -> String {
        match self {
            Label::Group(name) => format!("one from {name}"),
            _ => self.predicate(),
        }
    }

    /// Its text, if it is of one item or pattern.
    pub(super) fn single(&self) -> Option<&str> {
        matches!(self, Label::Item(_) | Label::Event(_)).then(|| self.text())
    }
}
