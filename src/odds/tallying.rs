//! Choosing a model for `distinct` and `alike` that says how often each item has come before, and
//! does not remember which items those were.

use itertools::Itertools;

use super::chain::Chain;
use super::drawing::Drawing;
use super::measure::{Measure, Window};
use super::occupancy::{EvenPicks, Occupancy};
use super::pattern::ItemSet;
use crate::base::error::{ErrorKind, Result};
use crate::base::names::Item;
use crate::base::work::{Work, unless_too_large};
use crate::randomizer::{Model, Partition, Rule, Tally};

/// The work of going through a rule's states, to find the items that it picks evenly.
const SEARCH_WORK: u64 = 3_000_000;

/// A kind of model that deals the classes of a [`Tally`].
pub enum Tallier {
    Occupancy,
    /// The rule's own.
    Rule,
    /// The rule picks evenly within each of these classes.
    EvenPicks(Partition),
}

impl Tallier {
    /// The one that serves the measures, if they call for one and it would spare states.
    pub fn choose(
        drawing: &Drawing,
        measures: &[&Measure],
        work: &Work,
    ) -> Result<Option<Tallier>> {
        let rule = drawing.rule;
        let windows = counted(measures).map(|(_, window)| window.unless_past(drawing.last_draw()));
        if windows.dedup().collect_vec() != [Window::ALL] {
            return Ok(None);
        }
        if Occupancy::can_model(drawing) {
            return Ok(Some(Tallier::Occupancy));
        }
        if !rule.can_tally() || !drawing.start.is_like_start(rule) {
            return Ok(None);
        }

        let items = rule.names().items().filter(|&it| is_counted(it, measures));
        let items = items.collect_vec();
        let joins_most = |alike: &Partition| {
            let kinds = items.iter().map(|&item| alike.class(item)).unique();
            2 * kinds.count() <= items.len()
        };
        if joins_most(&rule.symmetry()) {
            return Ok(Some(Tallier::Rule));
        }
        let even = picked_evenly(rule, work)?;
        Ok(even.filter(joins_most).map(Tallier::EvenPicks))
    }

    pub fn model<'a>(&self, rule: &'a dyn Rule, tally: Tally) -> Result<Box<dyn Model + 'a>> {
        Ok(match self {
            Tallier::Occupancy => Box::new(Occupancy::new(rule, tally)),
            Tallier::Rule => rule.tallying_model(tally)?,
            Tallier::EvenPicks(even) => Box::new(EvenPicks::new(rule, even, tally)?),
        })
    }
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

/// The items, with those in one class that have the same chances in every state and lead to the
/// same states. There is no answer if the states are many.
pub fn picked_evenly(rule: &dyn Rule, work: &Work) -> Result<Option<Partition>> {
    let search = || {
        let mut chain = Chain::of_items(rule, &work.limited(SEARCH_WORK))?;
        let mut ways = vec![Vec::new(); rule.names().count()];
        for state in chain.reachable()? {
            for edge in &chain.row(state)?.edges {
                ways[edge.class.index()].push((state, edge.to, edge.weight.clone()));
            }
        }
        ways.iter_mut().for_each(|ways| ways.sort_unstable());
        Ok(Partition::by(ways.len(), |item| &ways[item.index()]))
    };
    // A fault is for the question to report, if it ever comes so far.
    match unless_too_large(search()) {
        Err(error) if error.kind() == ErrorKind::Failure => Ok(None),
        found => found,
    }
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
