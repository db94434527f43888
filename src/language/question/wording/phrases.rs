//! The words for items, groups and draws, of which conditions and quantities are made.

use crate::base::text;
use crate::language::question::labels::{Label, Labels};
use crate::language::question::resolver::StopRule;
use crate::odds::{Formula, ItemSet, Measure, Pattern, Window};

/// Says the formulas of one question, in the names that it used.
pub struct Wording {
    pub(super) labels: Labels,
    pub(super) stop: StopRule,
}

impl Wording {
    pub fn new(labels: Labels, stop: StopRule) -> Wording {
        Wording { labels, stop }
    }

    /// Whether drawing goes only as far as the question names.
    pub fn is_about_the_next_draws(&self) -> bool {
        self.stop == StopRule::Implied
    }

    /// The name of the item or pattern that a formula counts over all the draws, if it does.
    pub(super) fn single_count(&self, formula: &Formula) -> Option<&str> {
        match formula {
            Formula::Variable(Measure::Count(pattern, Window::ALL)) => self.single(pattern),
            _ => None,
        }
    }

    /// The name of the item or pattern that a formula asks to come next, if it does.
    pub(super) fn single_next(&self, formula: &Formula) -> Option<&str> {
        match formula {
            Formula::Variable(Measure::At(1, pattern)) if self.stop == StopRule::Implied => {
                self.single(pattern)
            }
            _ => None,
        }
    }

    pub(super) fn single(&self, pattern: &Pattern) -> Option<&str> {
        match self.labels.of_pattern(pattern)? {
            Label::Single(name) => Some(name),
            Label::Group(_) | Label::Choice(_) => None,
        }
    }

    pub(super) fn name(&self, pattern: &Pattern) -> &str {
        self.labels.of_pattern(pattern).map_or("it", Label::text)
    }

    /// What a draw that matches is: `T`, `S or Z`, `from land`.
    pub(super) fn predicate(&self, pattern: &Pattern) -> String {
        match self.labels.of_pattern(pattern) {
            Some(Label::Group(name)) => format!("from {name}"),
            _ => self.name(pattern).to_owned(),
        }
    }

    /// One match: `T`, `S or Z`, `one from land`.
    pub(super) fn one(&self, pattern: &Pattern) -> String {
        match self.labels.of_pattern(pattern) {
            Some(Label::Group(name)) => format!("one from {name}"),
            _ => self.name(pattern).to_owned(),
        }
    }

    /// The words that keep "items" to a set, with a space before them, unless it has them all.
    pub(super) fn among(&self, set: &ItemSet) -> String {
        match self.labels.of_set(set) {
            Some(Label::Group(name)) => format!(" from {name}"),
            Some(label) => format!(" out of {}", label.text()),
            None => String::new(),
        }
    }

    pub(super) fn draw(&self, draw: u64) -> String {
        if draw == 1 && self.stop == StopRule::Implied {
            "the next draw".to_owned()
        } else {
            format!("draw {}", text::grouped(draw))
        }
    }
}

/// `the draws`, `draw 3` or `draws 1 to 7`.
pub(super) fn draws(window: Window) -> String {
    let [first, last] = [window.first, window.last].map(text::grouped);
    match window {
        Window::ALL => "the draws".to_owned(),
        _ if first == last => format!("draw {first}"),
        _ => format!("draws {first} to {last}"),
    }
}

/// ` in draws 1 to 7`, or nothing for all the draws.
pub(super) fn inside(window: Window) -> String {
    match window {
        Window::ALL => String::new(),
        _ => format!(" in {}", draws(window)),
    }
}

/// `a, b and c`, with none left out.
pub(super) fn series<T: AsRef<str>>(parts: Vec<T>, conjunction: &str) -> String {
    let mut parts: Vec<&str> = parts.iter().map(T::as_ref).collect();
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} {conjunction} {last}", parts.join(", ")),
        last => last.unwrap_or_default().to_owned(),
    }
}
