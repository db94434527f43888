//! A model for `distinct` and `alike` that knows how many items have come once, twice and so on,
//! but not which. It serves for independent picks and plain bags, whose items of equal weight can
//! swap names. A user's rule has such a model of its own.

use dashu_int::UBig;
use itertools::Itertools;
use smallvec::SmallVec;

use super::drawing::Drawing;
use super::measure::{Measure, Window};
use super::pattern::ItemSet;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::work::Work;
use crate::randomizer::{Class, Model, Partition, Rule, Shape, State, Tally, Transition};

/// It deals the classes of its tally.
pub struct Occupancy {
    pub cohorts: Vec<Cohort>,
    /// The pieces in a bag, or `None` for independent picks.
    pub bag_size: Option<u64>,
    pub tally: Tally,
}

/// Items of one class and one weight. Those that are not counted singly are lumped into one item.
pub struct Cohort {
    pub class: Class,
    pub items: u32,
    /// The weight of each item, or its copies in a bag.
    pub weight: UBig,
    pub is_counted: bool,
}

/// Some items of a cohort that have fared alike. A state lists these in order, and leaves out the
/// items that have not come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occupants {
    cohort: u32,
    earlier: u32,
    /// The copies of each that have left this bag.
    taken: u32,
    items: u32,
}

/// Whether the measures call for a model that keeps a tally, and there is one that serves them.
pub fn needs_tally(drawing: &Drawing, measures: &[&Measure]) -> bool {
    let windows = counted(measures).map(|(_, window)| window.unless_past(drawing.last_draw()));
    let windows: Vec<Window> = windows.collect();
    !windows.is_empty()
        && windows.iter().all(|window| *window == Window::ALL)
        && (Occupancy::can_model(drawing) || gains_by_own_tally(drawing, measures))
}

/// Whether the rule has a model with a tally, and treats most of the counted items alike.
fn gains_by_own_tally(drawing: &Drawing, measures: &[&Measure]) -> bool {
    let rule = drawing.rule;
    if !rule.can_tally() || !drawing.start.is_like_start(rule) {
        return false;
    }
    let symmetry = rule.symmetry();
    let items = rule.names().items().filter(|&it| is_counted(it, measures));
    let kinds: Vec<Class> = items.map(|item| symmetry.class(item)).collect();
    2 * kinds.iter().unique().count() <= kinds.len()
}

/// The tally that the measures need, where `partition` tells apart the sets that they count.
pub fn tally(partition: &Partition, measures: &[&Measure], most_earlier: u32) -> Tally {
    let examples = partition.examples().into_iter();
    Tally {
        partition: partition.clone(),
        counted: examples.map(|item| is_counted(item, measures)).collect(),
        most_earlier,
    }
}

/// The model that deals a tally's classes, for a drawing that [needs one](needs_tally).
pub fn tallying_model<'a>(drawing: &Drawing<'a>, tally: Tally) -> Result<Box<dyn Model + 'a>> {
    if Occupancy::can_model(drawing) {
        return Ok(Box::new(Occupancy::new(drawing.rule, tally)));
    }
    drawing.rule.tallying_model(tally)
}

impl Occupancy {
    /// Whether the draws are independent picks, or plain bags from their start.
    pub fn can_model(drawing: &Drawing) -> bool {
        match drawing.rule.shape() {
            Shape::Independent(_) => true,
            Shape::Bags(bags) => bags.is_plain() && drawing.start.is_like_start(drawing.rule),
            Shape::AnyOrder { .. } | Shape::Other => false,
        }
    }

    /// The model of a rule that it [can model](Self::can_model).
    pub fn new(rule: &dyn Rule, tally: Tally) -> Occupancy {
        let partition = &tally.partition;
        let is_counted = |item: Item| tally.counts(partition.class(item));
        let weight = |item: Item| match rule.shape() {
            Shape::Independent(weights) => weights.whole()[item.index()].clone(),
            Shape::Bags(bags) => bags.pool.copies()[item.index()].into(),
            Shape::AnyOrder { .. } | Shape::Other => UBig::ZERO,
        };

        let cohort = |members: Vec<Item>| {
            let (items, weight) = if is_counted(members[0]) {
                (members.len() as u32, weight(members[0]))
            } else {
                (1, members.iter().map(|&item| weight(item)).sum())
            };
            Cohort {
                class: partition.class(members[0]),
                items,
                weight,
                is_counted: is_counted(members[0]),
            }
        };
        let by_weight = partition.split(|item| is_counted(item).then(|| weight(item)));
        let cohorts = by_weight.members().into_iter().map(cohort);

        Occupancy {
            cohorts: cohorts.filter(|cohort| !cohort.weight.is_zero()).collect(),
            bag_size: match rule.shape() {
                Shape::Bags(bags) => Some(bags.size()),
                _ => None,
            },
            tally,
        }
    }

    /// The state once one of the items in `drawn` has come again, or for the first time.
    fn after(&self, before: &[Occupants], drawn: Occupants) -> State {
        let is_counted = self.cohorts[drawn.cohort as usize].is_counted;
        let mut after: SmallVec<[Occupants; 8]> = before.into();
        if let Ok(place) = after.binary_search(&drawn) {
            after[place].items -= 1;
        }
        after.push(Occupants {
            cohort: drawn.cohort,
            earlier: (drawn.earlier + u32::from(is_counted)).min(self.tally.most_earlier),
            taken: drawn.taken + u32::from(self.bag_size.is_some()),
            items: 1,
        });

        let taken = |some: &Occupants| u64::from(some.taken) * u64::from(some.items);
        if self.bag_size == Some(after.iter().map(taken).sum()) {
            after.iter_mut().for_each(|some| some.taken = 0);
        }
        after.retain(|some| some.items > 0 && (some.earlier, some.taken) != (0, 0));
        after.sort_unstable();

        let key = |some: &Occupants| [some.cohort, some.earlier, some.taken];
        let mut state = State::new();
        for alike in after.chunk_by(|one, other| key(one) == key(other)) {
            state.extend(key(&alike[0]));
            state.push(alike.iter().map(|some| some.items).sum());
        }
        state
    }
}

impl Model for Occupancy {
    fn transitions(&self, state: &[u32], _: &Work) -> Result<Vec<Transition>> {
        let seen: Vec<Occupants> = decoded(state).collect();
        let mut unseen: Vec<u32> = self.cohorts.iter().map(|cohort| cohort.items).collect();
        for some in &seen {
            unseen[some.cohort as usize] -= some.items;
        }
        let unseen = (0..).zip(unseen).map(|(cohort, items)| Occupants {
            cohort,
            earlier: 0,
            taken: 0,
            items,
        });

        let mut transitions = Vec::new();
        for some in unseen.chain(seen.iter().copied()) {
            let cohort = &self.cohorts[some.cohort as usize];
            let weight = (&cohort.weight - some.taken) * some.items;
            if !weight.is_zero() {
                let class = self.tally.encode(cohort.class, some.earlier)?;
                transitions.push(Transition::new(class, weight, self.after(&seen, some)));
            }
        }
        Ok(transitions)
    }

    fn is_between_rounds(&self, state: &[u32]) -> bool {
        decoded(state).all(|some| some.taken == 0)
    }
}

fn decoded(state: &[u32]) -> impl Iterator<Item = Occupants> {
    let records = state.as_chunks().0.iter();
    records.map(|&[cohort, earlier, taken, items]| Occupants {
        cohort,
        earlier,
        taken,
        items,
    })
}

fn is_counted(item: Item, measures: &[&Measure]) -> bool {
    counted(measures).any(|(items, _)| items.contains(item))
}

/// The sets whose items the measures count singly, with the draws that they look at.
fn counted<'a>(measures: &[&'a Measure]) -> impl Iterator<Item = (&'a ItemSet, Window)> {
    measures.iter().filter_map(|measure| match measure {
        Measure::Distinct(items, window) | Measure::Alike(items, window) => Some((items, *window)),
        Measure::Count(..)
        | Measure::When(_)
        | Measure::Streak(_)
        | Measure::At(..)
        | Measure::Hold(_)
        | Measure::Placeable(_)
        | Measure::Same(_)
        | Measure::Sum(..)
        | Measure::Highest(..)
        | Measure::Lowest(..)
        | Measure::Spells { .. }
        | Measure::Draws => None,
    })
}
