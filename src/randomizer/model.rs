//! A randomizer as a machine: for each state, what can come next, how likely it is, and where it
//! leads.

use std::hash::Hash;
use std::sync::Arc;

use dashu_int::UBig;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::names::Item;
use crate::base::work::Work;

/// What a rule remembers, in an encoding of its own. A game starts in the empty state.
pub type State = SmallVec<[u32; 6]>;

/// A rule as a Markov chain.
pub trait Model {
    /// The transitions from a state. There is at least one, and none has weight zero.
    ///
    /// A user's rule may turn out to be [too large](too_large) here, or to have a fault.
    fn transitions(&self, state: &[u32], work: &Work) -> Result<Vec<Transition>>;

    /// Whether a game in this state has ended one round and not begun the next.
    fn is_between_rounds(&self, _state: &[u32]) -> bool {
        true
    }
}

/// A model that cannot fail, and whose every draw is a round.
impl<F: Fn(&[u32]) -> Vec<Transition>> Model for F {
    fn transitions(&self, state: &[u32], _: &Work) -> Result<Vec<Transition>> {
        Ok(self(state))
    }
}

/// One way to deal the next piece. Two may deal the same class, if the state is hidden.
pub struct Transition {
    pub class: Class,
    /// Its chance is its share of the weight of all the state's transitions.
    pub weight: UBig,
    pub next: State,
}

impl Transition {
    pub fn new(class: Class, weight: impl Into<UBig>, next: State) -> Transition {
        Transition {
            class,
            weight: weight.into(),
            next,
        }
    }
}

/// Items that a question does not need to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Class(pub u32);

impl Class {
    /// Its place in any table that has a row for each class.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A sorting of all the items into classes, numbered in order of first appearance. It is cheap to
/// clone.
#[derive(Clone, Debug)]
pub struct Partition {
    classes: Arc<[Class]>,
    count: usize,
}

impl Partition {
    /// Each of `items` items in a class of its own.
    pub fn each(items: usize) -> Partition {
        Partition {
            classes: (0..items as u32).map(Class).collect(),
            count: items,
        }
    }

    /// Items with equal keys share a class.
    pub fn by<K: Eq + Hash>(items: usize, mut key: impl FnMut(Item) -> K) -> Partition {
        let mut known = FxHashMap::default();
        let classify = |index| {
            let new = Class(known.len() as u32);
            *known.entry(key(Item::at(index))).or_insert(new)
        };
        let classes = (0..items).map(classify).collect();
        Partition {
            classes,
            count: known.len(),
        }
    }

    /// These classes, split further wherever the keys differ.
    pub fn split<K: Eq + Hash>(&self, mut key: impl FnMut(Item) -> K) -> Partition {
        Partition::by(self.classes.len(), |item| (self.class(item), key(item)))
    }

    /// The class of an item.
    #[inline]
    pub fn class(&self, item: Item) -> Class {
        self.classes[item.index()]
    }

    /// The class of each of some items.
    #[inline]
    pub fn classes_of(&self, items: &[Item]) -> impl Iterator<Item = Class> {
        let classes = &self.classes[..];
        items.iter().map(|item| classes[item.index()])
    }

    /// The number of classes.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The first item of each class.
    pub fn examples(&self) -> Vec<Item> {
        let mut examples = Vec::with_capacity(self.count);
        for (index, class) in self.classes.iter().enumerate() {
            if class.index() == examples.len() {
                examples.push(Item::at(index));
            }
        }
        examples
    }

    /// The items of each class.
    pub fn members(&self) -> Vec<Vec<Item>> {
        let mut members = vec![Vec::new(); self.count];
        for (index, class) in self.classes.iter().enumerate() {
            members[class.index()].push(Item::at(index));
        }
        members
    }
}

/// Classes that each stand for a class of a partition, and for how often the item has come before.
#[derive(Clone)]
pub struct Tally {
    pub partition: Partition,
    /// For each class of the partition, whether its items are counted singly.
    pub counted: Vec<bool>,
    /// Earlier occurrences are counted up to this many.
    pub most_earlier: u32,
}

impl Tally {
    /// The one that counts no item.
    pub fn blank(partition: Partition) -> Tally {
        Tally {
            counted: vec![false; partition.count()],
            partition,
            most_earlier: 0,
        }
    }

    pub fn counts(&self, class: Class) -> bool {
        self.counted[class.index()]
    }

    /// The class that stands for an item of the partition's `class` that has come so often before.
    pub fn encode(&self, class: Class, earlier: u32) -> Result<Class> {
        let earlier = earlier.min(self.most_earlier);
        let earlier = if self.counts(class) { earlier } else { 0 };
        let code = u64::from(earlier) * self.partition.count() as u64 + u64::from(class.0);
        u32::try_from(code).map(Class).map_err(|_| too_large())
    }

    /// The class of the partition, and how often the item has come before.
    pub fn decode(&self, code: Class) -> (Class, u32) {
        let classes = self.partition.count() as u32;
        (Class(code.0 % classes), code.0 / classes)
    }
}

/// The error for a model that cannot be worked through.
pub fn too_large() -> Error {
    Error::new("this randomizer has too many states to work that out").of_kind(ErrorKind::TooLarge)
}
