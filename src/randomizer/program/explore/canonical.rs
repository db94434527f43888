//! One position for all those that the rest of a program cannot tell apart, and one outcome of a
//! random call for all those that lead to such positions.

use std::iter::zip;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Explorer, Position};
use crate::arithmetic::{Datum, List, Real};
use crate::base::error::Result;
use crate::base::work::Work;
use crate::randomizer::program::Constant;
use crate::randomizer::program::analysis::{Demand, Domain, Held, Order};
use crate::randomizer::program::machine::Machine;
use crate::randomizer::too_large;

/// The most entries in the lists of a position.
const MOST_ENTRIES: usize = 2_000_000;
/// The work of looking up one entry in a [`Census`].
pub const CENSUS_WORK: usize = 3;

impl Explorer<'_> {
    /// Makes a position the one that stands for all those like it.
    pub fn reduce(&self, position: &mut Position, work: &Work) -> Result<()> {
        let machine = &mut position.machine;
        if machine.entries() > MOST_ENTRIES {
            return Err(too_large());
        }
        let live = self.liveness.at(machine.address);
        if (position.doubt.as_ref()).is_some_and(|doubt| doubt.matters(live)) {
            return Ok(());
        }

        let new_names = self.census(machine, work)?.new_names();
        for held in self.held(machine) {
            let Some(value) = &mut machine.slots[held.slot.index()] else {
                continue;
            };
            if let Some(domain) = held.domain.filter(|_| !new_names.is_empty()) {
                *value = renamed(value, &|old| new_names.get(&(domain, old.clone())).copied())?;
            }
            forget(value, held.demand)?;
        }

        for heap in &self.reduction.heaps[machine.address] {
            let values = heap.iter().map(|slot| machine.slots[slot.index()].take());
            for (slot, value) in zip(heap, values.sorted_unstable()) {
                machine.slots[slot.index()] = value;
            }
        }
        Ok(())
    }

    fn held(&self, machine: &Machine) -> impl Iterator<Item = &Held> + use<'_> {
        let own = self.reduction.held(machine.address);
        own.iter().chain(&self.tally)
    }

    pub(super) fn census(&self, machine: &Machine, work: &Work) -> Result<Census<'_>> {
        let mut census = Census {
            domains: &self.domains,
            places: FxHashMap::default(),
            last_place: 0,
        };
        for held in self.held(machine) {
            if let (Some(domain), Some(value)) = (held.domain, &machine.slots[held.slot.index()])
                && !self.domains[domain].cohorts.is_empty()
            {
                work.spend(CENSUS_WORK * value.size())?;
                census.count(domain, value, held.demand.order);
            }
        }
        Ok(census)
    }
}

/// Drops from a value what is not demanded of it.
fn forget(value: &mut Constant, Demand { order, window }: Demand) -> Result<()> {
    /// Beyond this, a float cannot tell whole numbers apart.
    const EXACT: f64 = (1u64 << 53) as f64;

    match (value, order) {
        (Datum::Number(number), _) => {
            let end = |end: f64| (end.abs() < EXACT).then(|| Real::whole(end as i64));
            let above = end(window.high).filter(|high| number.compare(high).is_gt());
            let below = end(window.low).filter(|low| number.compare(low).is_lt());
            if let Some(end) = above.or(below) {
                *number = end;
            }
        }
        (Datum::List(list), Order::Ignored) if !list.is_sorted() => {
            *list = List::new(list.iter().cloned().sorted().collect())?;
        }
        (Datum::List(list), Order::Prefix(places)) if list.len() > places => {
            *list = List::new(list[..places].to_vec())?;
        }
        _ => {}
    }
    Ok(())
}

fn renamed<'a>(
    value: &'a Constant,
    new_name: &impl Fn(&Constant) -> Option<&'a Constant>,
) -> Result<Constant> {
    let Datum::List(list) = value else {
        return Ok(new_name(value).unwrap_or(value).clone());
    };
    let entries = list.iter().map(|entry| renamed(entry, new_name));
    List::new(entries.try_collect()?).map(Datum::List)
}

/// Where the interchangeable values are in a position.
pub(super) struct Census<'a> {
    domains: &'a [Domain],
    /// By domain and value. All the entries of a list whose order is ignored are in one place.
    places: FxHashMap<(usize, Constant), SmallVec<[u32; 4]>>,
    last_place: u32,
}

/// Outcomes of one kind lead to positions that differ only in names.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Kind<'a> {
    /// The members of a cohort that are in just these places.
    Alike(usize, &'a [u32]),
    Alone(Constant),
}

impl<'a> Census<'a> {
    fn count(&mut self, domain: usize, value: &Constant, order: Order) {
        self.last_place += 1;
        let place = self.last_place;
        let Datum::List(list) = value else {
            return self.note(domain, value, place);
        };
        for entry in list.iter() {
            if order == Order::Ignored && !matches!(entry, Datum::List(_)) {
                self.note(domain, entry, place);
            } else {
                self.count(domain, entry, Order::Whole);
            }
        }
    }

    fn note(&mut self, domain: usize, scalar: &Constant, place: u32) {
        if self.domains[domain].cohort(scalar).is_some() {
            let places = self.places.entry((domain, scalar.clone())).or_default();
            places.push(place);
        }
    }

    /// The values that change if each cohort's are renamed to its first members, in the order of
    /// their places. Where it does not matter which are equal, they all become the very first.
    fn new_names(self) -> FxHashMap<(usize, Constant), &'a Constant> {
        let found = self.places.into_iter().map(|((domain, value), places)| {
            let cohort = self.domains[domain].cohort(&value);
            let cohort = cohort.expect("only members are noted");
            ((domain, cohort), places, value)
        });
        let found = found.sorted_unstable().collect_vec();

        let mut new_names = FxHashMap::default();
        for of_cohort in found.chunk_by(|one, other| one.0 == other.0) {
            for (rank, &((domain, cohort), _, ref value)) in of_cohort.iter().enumerate() {
                let has_identity = self.domains[domain].has_identity;
                let members = &self.domains[domain].cohorts[cohort];
                let new_name = &members[if has_identity { rank } else { 0 }];
                if new_name != value {
                    new_names.insert((domain, value.clone()), new_name);
                }
            }
        }
        new_names
    }

    /// The kind of a value in a domain, of which a random call may take so many copies.
    pub(super) fn kind(&self, domain: Option<usize>, value: &Constant, copies: usize) -> Kind<'_> {
        let membership = domain.and_then(|it| Some((it, self.domains[it].cohort(value)?)));
        match membership {
            Some((domain, cohort)) if !self.domains[domain].has_identity => {
                Kind::Alike(cohort, &[])
            }
            Some((domain, cohort)) if copies == 1 => {
                let places = self.places.get(&(domain, value.clone()));
                Kind::Alike(cohort, places.map_or(&[], |places| places))
            }
            _ => Kind::Alone(value.clone()),
        }
    }
}
