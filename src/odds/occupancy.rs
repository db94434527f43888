//! A model for `distinct` and `alike` that knows how many items have come once, twice and so on,
//! but not which. It serves for independent picks and plain bags, whose items of equal weight can
//! swap names. It also serves beside the model of a rule that picks such items evenly.

use dashu_int::UBig;
use itertools::Itertools;
use smallvec::SmallVec;

use super::drawing::Drawing;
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

    /// The items that have not come, and then those that have.
    fn everyone(&self, seen: &[Occupants]) -> Vec<Occupants> {
        let mut unseen: Vec<u32> = self.cohorts.iter().map(|cohort| cohort.items).collect();
        for some in seen {
            unseen[some.cohort as usize] -= some.items;
        }
        let unseen = (0..).zip(unseen).map(|(cohort, items)| Occupants {
            cohort,
            earlier: 0,
            taken: 0,
            items,
        });
        unseen.chain(seen.iter().copied()).collect()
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
        let mut transitions = Vec::new();
        for some in self.everyone(&seen) {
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

/// A rule's own model, which deals cohorts, and an even pick among the items of each.
///
/// A state is the length of the occupancy's state, that state, and then the rule's.
pub struct EvenPicks<'a> {
    model: Box<dyn Model + 'a>,
    occupancy: Occupancy,
    /// A multiple of every cohort's size.
    denominator: UBig,
}

impl<'a> EvenPicks<'a> {
    /// The rule picks evenly within each class of `even`, and forgets which item it was.
    pub fn new(rule: &'a dyn Rule, even: &Partition, tally: Tally) -> Result<EvenPicks<'a>> {
        let is_counted = |item| tally.counts(tally.partition.class(item));
        let by_cohort = (tally.partition).split(|item| is_counted(item).then(|| even.class(item)));
        let cohort = |members: Vec<Item>| Cohort {
            class: tally.partition.class(members[0]),
            items: if is_counted(members[0]) {
                members.len() as u32
            } else {
                1
            },
            weight: UBig::ONE,
            is_counted: is_counted(members[0]),
        };
        let cohorts: Vec<Cohort> = by_cohort.members().into_iter().map(cohort).collect();
        let sizes = cohorts.iter().map(|cohort| cohort.items).unique();

        Ok(EvenPicks {
            model: rule.model(by_cohort)?,
            denominator: sizes.map(UBig::from).product(),
            occupancy: Occupancy {
                cohorts,
                bag_size: None,
                tally,
            },
        })
    }

    /// The occupancy's state, and the rule's.
    fn parts(state: &[u32]) -> (&[u32], &[u32]) {
        match state {
            [] => (&[], &[]),
            [length, both @ ..] => both.split_at(*length as usize),
        }
    }
}

impl Model for EvenPicks<'_> {
    fn transitions(&self, state: &[u32], work: &Work) -> Result<Vec<Transition>> {
        let (seen, own) = EvenPicks::parts(state);
        let seen: Vec<Occupants> = decoded(seen).collect();
        let everyone = self.occupancy.everyone(&seen).into_iter();
        let by_cohort = everyone
            .filter(|some| some.items > 0)
            .into_group_map_by(|some| some.cohort);

        let mut transitions = Vec::new();
        for dealt in self.model.transitions(own, work)? {
            let cohort = &self.occupancy.cohorts[dealt.class.index()];
            let of_each = dealt.weight * &self.denominator / cohort.items;
            for &some in &by_cohort[&dealt.class.0] {
                let class = self.occupancy.tally.encode(cohort.class, some.earlier)?;
                let mut next = self.occupancy.after(&seen, some);
                next.insert(0, next.len() as u32);
                next.extend_from_slice(&dealt.next);
                transitions.push(Transition::new(class, &of_each * some.items, next));
            }
        }
        Ok(transitions)
    }

    fn is_between_rounds(&self, state: &[u32]) -> bool {
        self.model.is_between_rounds(EvenPicks::parts(state).1)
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
