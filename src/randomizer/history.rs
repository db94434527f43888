//! Rules that roll a few times for an item outside the last few dealt.

use std::collections::VecDeque;
use std::sync::Arc;

use dashu_int::UBig;

use super::model::{Model, Partition, State, Transition};
use super::player::{self, Player};
use super::rule::{Rule, Shape};
use crate::bag::Pool;
use crate::base::error::Result;
use crate::base::names::{Item, Names, tetrominoes};
use crate::base::random::{Generator, OneByOne};
use crate::base::work::Work;
use crate::weights::Sums;

pub struct History {
    pool: Arc<Pool>,
    length: usize,
    /// At least 1. The last roll stands.
    tries: usize,
    opening: Option<&'static Opening>,
}

/// How a game of The Grand Master starts.
pub struct Opening {
    /// The first piece is one of these.
    pub first: [Item; 4],
    /// The pieces that count as dealt before it, newest first.
    pub before: [Item; 3],
}

pub const TGM1: Opening = Opening {
    first: tetrominoes(b"IJLT"),
    before: tetrominoes(b"ZZZ"),
};
pub const TGM2: Opening = Opening {
    first: tetrominoes(b"IJLT"),
    before: tetrominoes(b"ZSS"),
};

impl Opening {
    /// The history once the first piece is dealt, newest first.
    pub fn history(&self, first: Item) -> [Item; 4] {
        [first, self.before[0], self.before[1], self.before[2]]
    }
}

impl History {
    /// A history that starts empty.
    pub fn new(pool: Arc<Pool>, length: usize, tries: usize) -> History {
        History {
            pool,
            length,
            tries,
            opening: None,
        }
    }

    pub(super) fn tgm(tries: usize, opening: &'static Opening) -> History {
        History {
            pool: Arc::default(),
            length: 4,
            tries,
            opening: Some(opening),
        }
    }

    fn copies(&self, item: Item) -> u64 {
        self.pool.copies()[item.index()].into()
    }

    /// The weight of one copy inside the history and of one outside it, when `held` of the pool's
    /// copies are inside.
    ///
    /// A copy inside needs every earlier try to miss. One outside can be hit on any try that the
    /// misses reach.
    fn copy_weights(&self, held: u64) -> (UBig, UBig) {
        let mut inside = UBig::ONE;
        let mut outside = UBig::ONE;
        for _ in 1..self.tries {
            inside *= held;
            outside = outside * self.pool.size() + &inside;
        }
        (inside, outside)
    }
}

impl Rule for History {
    fn names(&self) -> &Arc<Names> {
        self.pool.names()
    }

    fn play(&self, mut generator: Generator) -> Box<dyn Player> {
        let History { length, tries, .. } = *self;
        let mut opening = self.opening;
        let copies = self.pool.copies().iter().map(|&copies| u64::from(copies));
        let sums = Arc::new(Sums::new(copies));
        let mut history = VecDeque::new();

        player::by_draws(OneByOne::boxed(move || {
            if let Some(opening) = opening.take() {
                history.extend(opening.history(opening.first[generator.index(4)]));
                return history[0];
            }

            let mut roll = || sums.owner(&generator.below(*sums.end()));
            let piece = (1..tries)
                .map(|_| roll())
                .find(|piece| !history.contains(piece))
                .unwrap_or_else(roll);
            history.push_front(piece);
            history.truncate(length);
            piece
        }))
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        let groups = partition.split(|item| self.copies(item));
        Ok(Box::new(HistoryModel {
            rule: self,
            partition,
            members: groups.members(),
            groups,
        }))
    }

    fn symmetry(&self) -> Partition {
        let by_copies = Partition::by(self.names().count(), |item| self.copies(item));
        let Some(opening) = self.opening else {
            return by_copies;
        };
        by_copies
            .split(|item| opening.first.contains(&item))
            .split(|item| opening.before.map(|before| before == item))
    }

    fn can_deal(&self, item: Item) -> bool {
        self.copies(item) > 0
    }

    fn shape(&self) -> Shape<'_> {
        Shape::AnyOrder {
            first: self.opening.map(|opening| &opening.first[..]),
        }
    }
}

/// A state is the history, newest first.
///
/// Items of one class with equally many copies can swap names, so a state renames them in order of
/// appearance. Merging them would be wrong: it matters whether two in the history are the same.
struct HistoryModel<'a> {
    rule: &'a History,
    partition: Partition,
    /// The items that can swap names.
    groups: Partition,
    members: Vec<Vec<Item>>,
}

impl HistoryModel<'_> {
    /// The transition that deals the first piece of `history`, and leaves that history.
    fn transition(&self, history: &[Item], weight: UBig) -> Transition {
        let mut seen: Vec<Item> = Vec::new();
        let mut next = State::new();
        for &item in history.iter().take(self.rule.length) {
            if !seen.contains(&item) {
                seen.push(item);
            }
            let group = self.groups.class(item);
            let earlier = seen.iter().take_while(|&&other| other != item);
            let same_group = earlier.filter(|&&other| self.groups.class(other) == group);
            next.push(self.members[group.index()][same_group.count()].0);
        }
        Transition::new(self.partition.class(history[0]), weight, next)
    }
}

impl Model for HistoryModel<'_> {
    fn transitions(&self, state: &[u32], _: &Work) -> Result<Vec<Transition>> {
        if let (Some(opening), []) = (self.rule.opening, state) {
            let open = |first| self.transition(&opening.history(first), UBig::ONE);
            return Ok(opening.first.map(open).into());
        }

        // After renaming, the items of a group that the history holds are its first ones.
        let is_held = |item: &&Item| state.contains(&item.0);
        let held = |group: &[Item]| group.iter().take_while(is_held).count();
        let held_copies = |group: &Vec<Item>| held(group) as u64 * self.rule.copies(group[0]);
        let copies_inside = self.members.iter().map(held_copies).sum();
        let (inside, outside) = self.rule.copy_weights(copies_inside);

        let mut transitions = Vec::new();
        let mut deal = |piece: Item, copy_weight: UBig| {
            let mut history = vec![piece];
            history.extend(state.iter().map(|&item| Item(item)));
            transitions.push(self.transition(&history, copy_weight * self.rule.copies(piece)));
        };
        for group in &self.members {
            if !self.rule.can_deal(group[0]) {
                continue;
            }
            let (within, without) = group.split_at(held(group));
            for &item in within {
                deal(item, inside.clone());
            }
            // One of the others stands for them all.
            if let Some(&item) = without.first() {
                deal(item, &outside * without.len());
            }
        }
        Ok(transitions)
    }
}
