//! What the user called each thing that a question looks for.

use crate::odds::{ItemSet, Pattern};

#[derive(Clone, Debug)]
pub enum Label {
    /// An item's name, or a pattern of several draws as it was written.
    Single(String),
    /// A group's name.
    Group(String),
    /// A list of items, in words: `S or Z`.
    Choice(String),
}

/// An item, group or pattern.
pub struct Target {
    pub pattern: Pattern,
    pub label: Label,
}

/// The labels of a question. Of two for one thing, the first is kept.
#[derive(Default)]
pub struct Labels(Vec<Target>);

impl Labels {
    /// Keeps the label, and gives the pattern back.
    pub fn note(&mut self, target: Target) -> Pattern {
        let pattern = target.pattern.clone();
        self.0.push(target);
        pattern
    }

    pub fn of_pattern(&self, pattern: &Pattern) -> Option<&Label> {
        self.find(|known| known == pattern)
    }

    /// Nothing, if the question did not name this set: a measure that is given none takes all.
    pub fn of_set(&self, set: &ItemSet) -> Option<&Label> {
        self.find(|known| known.as_set() == Some(set))
    }

    fn find(&self, is_wanted: impl Fn(&Pattern) -> bool) -> Option<&Label> {
        let target = self.0.iter().find(|target| is_wanted(&target.pattern))?;
        Some(&target.label)
    }
}

impl Label {
    pub fn text(&self) -> &str {
        match self {
            Label::Single(text) | Label::Group(text) | Label::Choice(text) => text,
        }
    }
}
