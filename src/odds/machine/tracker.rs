//! How each kind of measure is kept up, draw by draw.

use std::rc::Rc;

use super::matcher::{Matcher, Notes};
use super::placer::Placer;
use super::speller::Speller;
use crate::base::error::Result;
use crate::odds::Window;
use crate::randomizer::Class;

/// The value of a `highest` of no draws.
pub const MISSING: i128 = i128::MIN;
/// The value of a `when` that has not come.
pub const LATER: i128 = i128::MAX;

/// One draw, as the trackers see it.
#[derive(Clone, Copy)]
pub struct TrackedDraw {
    pub class: Class,
    /// Its number, counting from 1, for as long as that matters to any window.
    pub number: u64,
    /// Its number as `when` records it. Past the times that matter, this only keeps the order.
    pub time: i128,
    /// How often its item has come before, if the model keeps count of that.
    pub earlier: Option<u32>,
}

/// Keeps up a whole number, with the help of some notes.
#[derive(Clone, Debug, PartialEq)]
pub enum Tracker {
    /// A sum of counts and sums, each times a whole number.
    Linear(LinearTracker),
    When(Matcher),
    /// Whether each class is in the set. The note is the length of the present run.
    Streak(Vec<bool>),
    Hold(Matcher),
    Placeable(Rc<Placer>),
    /// The note is the class of the first draw, and each item has a class of its own.
    Same(Window),
    Distinct(ItemCounter),
    Alike(ItemCounter),
    /// The value of each class, which may be [`MISSING`].
    Highest(Vec<i128>, Window),
    Spells(Speller),
}

#[derive(Clone, Debug, PartialEq)]
pub struct LinearTracker {
    /// For the draws in each window, what each class adds.
    pub steps: Vec<(Window, Vec<i64>)>,
    pub patterns: Matcher,
    /// The most that one draw can take away, which is not above 0, and the most that it can add.
    pub least_step: i128,
    pub most_step: i128,
}

/// Finds how often an item of a set has come before. Unless the model says so, each item has a
/// class of its own, and the notes count them.
#[derive(Clone, Debug, PartialEq)]
pub struct ItemCounter {
    /// Where each class of the set is in the notes.
    pub places: Vec<Option<u32>>,
    /// The items of the set that can come.
    pub items: usize,
    pub window: Window,
}

impl ItemCounter {
    /// The count of the item before this draw, unless the draw is of no interest.
    fn earlier(&self, counts: &mut Notes, draw: TrackedDraw, most: u32) -> Option<u32> {
        let place = self.places[draw.class.index()]? as usize;
        if !self.window.contains(draw.number) {
            return None;
        }
        if draw.earlier.is_some() {
            return draw.earlier;
        }

        if counts.len() <= place {
            counts.resize(place + 1, 0);
        }
        let earlier = counts[place];
        counts[place] = earlier.saturating_add(1).min(most);
        Some(earlier)
    }
}

impl Tracker {
    /// Its value before any draw.
    pub fn initial(&self) -> i128 {
        match self {
            Tracker::When(_) => LATER,
            Tracker::Highest(..) | Tracker::Same(_) => MISSING,
            Tracker::Linear(_)
            | Tracker::Streak(_)
            | Tracker::Hold(_)
            | Tracker::Placeable(_)
            | Tracker::Distinct(_)
            | Tracker::Alike(_)
            | Tracker::Spells(_) => 0,
        }
    }

    /// Whether its value is the greatest of some figures, and so matters only by comparison.
    pub fn is_record(&self) -> bool {
        matches!(
            self,
            Tracker::Streak(_) | Tracker::Alike(_) | Tracker::Highest(..)
        )
    }

    /// Its value after one more draw.
    pub fn read(&self, value: i128, notes: &mut Notes, draw: TrackedDraw) -> Result<i128> {
        let class = draw.class;
        Ok(match self {
            Tracker::Linear(linear) => {
                let windows = linear.steps.iter();
                let open = windows.filter(|(window, _)| window.contains(draw.number));
                let step: i128 = open.map(|(_, by)| i128::from(by[class.index()])).sum();
                if linear.patterns.is_empty() {
                    value + step
                } else {
                    value + step + linear.patterns.read(notes, class, draw.number)
                }
            }
            Tracker::When(pattern) => match pattern.read(notes, class, draw.number) {
                0 => LATER,
                _ => draw.time,
            },
            Tracker::Streak(members) => {
                let run = notes.pop().unwrap_or(0).saturating_add(1);
                if !members[class.index()] {
                    return Ok(value);
                }
                notes.push(run);
                value.max(run.into())
            }
            Tracker::Hold(pattern) => pattern.read_with_hold(notes, class, draw.number).into(),
            Tracker::Placeable(placer) => placer.read(notes, class, draw.number)?.into(),
            Tracker::Same(window) if draw.number == window.last => {
                (notes.pop() == Some(class.0)).into()
            }
            Tracker::Same(window) => {
                notes.extend((draw.number == window.first).then_some(class.0));
                value
            }
            Tracker::Distinct(counter) => {
                value + i128::from(counter.earlier(notes, draw, 1) == Some(0))
            }
            Tracker::Alike(counter) => match counter.earlier(notes, draw, u32::MAX) {
                Some(earlier) => value.max(i128::from(earlier) + 1),
                None => value,
            },
            Tracker::Highest(values, window) if window.contains(draw.number) => {
                value.max(values[class.index()])
            }
            Tracker::Highest(..) => value,
            Tracker::Spells(speller) => speller.read(notes, class)?.into(),
        })
    }

    /// Bounds on what its value may yet be, after `draws` draws with at most `left` to come.
    pub fn range(&self, value: i128, notes: &Notes, draws: u64, left: u64) -> (i128, i128) {
        let left_in = |window: &Window| i128::from(left.min(window.draws_after(draws)));
        let rising_unless = |is_over: bool| (value, if is_over { value } else { i128::MAX });

        match self {
            Tracker::Linear(linear) => {
                let is_matching = !notes.is_empty() || linear.patterns.can_open(draws);
                let in_windows = linear.steps.iter().map(|(window, _)| left_in(window)).max();
                let in_windows = in_windows.unwrap_or(0);
                let left = if is_matching { left.into() } else { in_windows };
                let moved = |step: i128| value.saturating_add(left.saturating_mul(step));
                (moved(linear.least_step), moved(linear.most_step))
            }
            Tracker::When(_) if value == LATER && left > 0 => (i128::from(draws) + 1, LATER),
            Tracker::When(_) => (value, value),
            Tracker::Streak(_) => rising_unless(left == 0),
            Tracker::Same(window) => rising_unless(left_in(window) == 0),
            Tracker::Hold(_) | Tracker::Placeable(_) if draws > 0 && notes.is_empty() => {
                (value, value)
            }
            Tracker::Hold(_) | Tracker::Placeable(_) | Tracker::Spells(_) => (value, 1),
            Tracker::Distinct(counter) => {
                let most = (value + left_in(&counter.window)).min(counter.items as i128);
                (value, most.max(value))
            }
            Tracker::Alike(ItemCounter { window, .. }) | Tracker::Highest(_, window) => {
                rising_unless(left_in(window) == 0)
            }
        }
    }
}
