//! The setting of a question: whose draws, from where, and until when.

use super::answer::{Refusal, Reply};
use super::measure::Formula;
use super::pattern::ItemSet;
use crate::base::names::Item;
use crate::randomizer::{Partition, Rounds, Rule, Shape};

/// Draws that start at some moment of a game and stop by some rule. A question is judged then.
///
/// At least one of `within` and `until` is given.
#[derive(Clone)]
pub struct Drawing<'a> {
    pub rule: &'a dyn Rule,
    pub start: Moment,
    pub unit: Step,
    /// Drawing stops after this many steps, which is at least 1.
    pub within: Option<u64>,
    /// Drawing stops after the first step at which this holds.
    pub until: Option<Formula>,
    /// Only the games for which this holds at the stop count.
    pub given: Option<Formula>,
}

/// The point of a game from which a question counts.
#[derive(Clone, Default)]
pub struct Moment {
    /// The pieces just seen.
    pub after: Vec<Item>,
    /// Whether they come at a random point of a long game, and not at its start.
    pub anywhere: bool,
}

/// What `within` and a wait count. Drawing starts and stops only between two of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Step {
    #[default]
    Draw,
    Round,
}

/// What is noted of each game when drawing stops.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// Whether this holds.
    Condition(&'a Formula),
    Quantity(&'a Formula),
    /// The number of steps.
    Wait,
}

impl<'a> Drawing<'a> {
    /// Draws from the start of a game, with no stop as yet.
    pub fn on(rule: &'a dyn Rule) -> Drawing<'a> {
        Drawing {
            rule,
            start: Moment::default(),
            unit: Step::Draw,
            within: None,
            until: None,
            given: None,
        }
    }

    /// Refuses pieces seen that can never come, which takes no model.
    pub(super) fn check_seen(&self) -> Reply<()> {
        let mut seen = self.start.after.iter();
        match seen.position(|&piece| !self.rule.can_deal(piece)) {
            Some(index) => Err(Refusal::ImpossibleAfter { index }),
            None => Ok(()),
        }
    }

    /// Its unit, with rounds of one draw taken as draws.
    pub(super) fn step(&self) -> Step {
        match self.rule.rounds() {
            Rounds::Draws => Step::Draw,
            Rounds::Batches | Rounds::Runs => self.unit,
        }
    }

    /// The number of draws after which it stops at the latest, if that is known beforehand.
    pub(super) fn most_draws(&self) -> Option<u64> {
        self.within.filter(|_| self.step() == Step::Draw)
    }

    /// A draw that no game goes past.
    pub(super) fn last_draw(&self) -> u64 {
        self.most_draws().unwrap_or(u64::MAX)
    }
}

impl Moment {
    /// Whether the draws from here on are as those from the start of a game.
    pub(super) fn is_like_start(&self, rule: &dyn Rule) -> bool {
        matches!(rule.shape(), Shape::Independent(_)) || (self.after.is_empty() && !self.anywhere)
    }

    /// `partition`, split so that the pieces seen can be followed.
    pub(super) fn refine(&self, partition: Partition, rule: &dyn Rule) -> Partition {
        if self.is_like_start(rule) {
            return partition;
        }
        let seen = ItemSet::of(self.after.iter().copied());
        partition.split(|item| seen.contains(item).then_some(item))
    }
}

impl<'a> Goal<'a> {
    pub(super) fn formula(self) -> Option<&'a Formula> {
        match self {
            Goal::Condition(formula) | Goal::Quantity(formula) => Some(formula),
            Goal::Wait => None,
        }
    }
}
