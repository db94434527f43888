//! What a question can ask about the draws so far.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::pattern::{ItemSet, Pattern};
use crate::blocks::Flip;

/// A figure of the draws so far. One that is true or false is 1 or 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// How many matches lie wholly in the window. They may overlap.
    Count(Pattern, Window),
    /// The draw that completed the first match. Until then, it is later than any number.
    When(Pattern),
    /// The longest unbroken run of these items.
    Streak(ItemSet),
    /// Whether a match starts at this draw, counting from 1.
    At(u64, Pattern),
    /// Whether a player with an empty hold slot can begin by placing a match.
    Hold(Pattern),
    /// How many different ones of these items have come.
    Distinct(ItemSet, Window),
    /// How often the commonest of these items has come.
    Alike(ItemSet, Window),
    Sum(ItemValues, Window),
    /// It has no value until an item with a value has come.
    Highest(ItemValues, Window),
    /// It has no value until an item with a value has come.
    Lowest(ItemValues, Window),
    /// Whether the items, as one-faced blocks, spell the word.
    Spells {
        word: String,
        flips: Vec<Flip>,
    },
    /// The number of draws.
    Draws,
}

/// For each item, the number that it stands for, or `None` if it is left out.
pub type ItemValues = Arc<[Option<RBig>]>;

/// The draws that a measure looks at: `first` to `last`, counting from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub first: u64,
    pub last: u64,
}

impl Window {
    /// Every draw.
    pub const ALL: Window = Window {
        first: 1,
        last: u64::MAX,
    };

    pub(super) fn contains(self, draw: u64) -> bool {
        (self.first..=self.last).contains(&draw)
    }

    /// At most how many of its draws are still to come, after so many.
    pub(super) fn draws_after(self, draws: u64) -> u64 {
        match self.last {
            u64::MAX => u64::MAX,
            last => last.saturating_sub(draws),
        }
    }

    /// The same window, left open if no game goes on past its end.
    pub(super) fn unless_past(self, last_draw: u64) -> Window {
        let last = if self.last < last_draw {
            self.last
        } else {
            u64::MAX
        };
        Window { last, ..self }
    }
}

impl Measure {
    /// The draws that it looks at.
    pub fn window(&self) -> Window {
        match self {
            Measure::Count(_, window)
            | Measure::Distinct(_, window)
            | Measure::Alike(_, window)
            | Measure::Sum(_, window)
            | Measure::Highest(_, window)
            | Measure::Lowest(_, window) => *window,
            Measure::At(first, pattern) => Window {
                first: *first,
                last: first + pattern.length() - 1,
            },
            Measure::Hold(pattern) => Window {
                first: 1,
                last: pattern.length() + 1,
            },
            Measure::When(_) | Measure::Streak(_) | Measure::Spells { .. } | Measure::Draws => {
                Window::ALL
            }
        }
    }

    /// The last draw that it looks at, unless it looks at all of them.
    pub fn last_draw(&self) -> Option<u64> {
        let last = self.window().last;
        (last < u64::MAX).then_some(last)
    }
}
