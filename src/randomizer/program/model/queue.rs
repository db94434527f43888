//! The items that a rule has given and the model has yet to deal, by their classes.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use smallvec::SmallVec;

use crate::base::number::ratio;
use crate::randomizer::Class;

#[derive(Clone)]
pub enum Queue {
    /// The next one first.
    InOrder(SmallVec<[Class; 8]>),
    /// So many, at least one, are to be drawn at random from these copies of each class.
    Shuffled {
        draws: u32,
        copies: BTreeMap<Class, u32>,
    },
}

impl Default for Queue {
    fn default() -> Queue {
        Queue::InOrder(SmallVec::new())
    }
}

impl Queue {
    /// The encoding of the empty queue.
    pub const EMPTY: u32 = 0;

    pub fn shuffled(classes: impl IntoIterator<Item = Class>, draws: usize) -> Queue {
        let mut copies = BTreeMap::new();
        for class in classes {
            *copies.entry(class).or_default() += 1;
        }
        let draws = draws as u32;
        Queue::Shuffled { draws, copies }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Queue::InOrder(classes) if classes.is_empty())
    }

    /// Each class that may come next, with its chance and the queue that it leaves.
    pub fn draws(&self) -> Vec<(Class, RBig, Queue)> {
        let (draws, copies) = match self {
            Queue::InOrder(classes) => {
                let rest = Queue::InOrder(classes[1..].into());
                return vec![(classes[0], RBig::ONE, rest)];
            }
            Queue::Shuffled { draws, copies } => (draws - 1, copies),
        };

        let without = |class| {
            if draws == 0 {
                return Queue::default();
            }
            let mut copies = copies.clone();
            copies.entry(class).and_modify(|left| *left -= 1);
            copies.retain(|_, left| *left > 0);
            Queue::Shuffled { draws, copies }
        };
        let total: u32 = copies.values().sum();
        let draw = |(&class, &left)| (class, ratio(left, total), without(class));
        copies.iter().map(draw).collect()
    }

    /// The work of [`draws`](Self::draws).
    pub fn work(&self) -> usize {
        match self {
            Queue::InOrder(classes) => classes.len(),
            Queue::Shuffled { copies, .. } => copies.len().saturating_mul(8 * copies.len()),
        }
    }

    /// Appends its encoding to `words`. The first is twice a length, plus one if it is shuffled.
    pub fn encode(&self, words: &mut Vec<u32>) {
        match self {
            Queue::InOrder(classes) => {
                words.push(2 * classes.len() as u32);
                words.extend(classes.iter().map(|class| class.0));
            }
            Queue::Shuffled { draws, copies } => {
                words.extend([2 * copies.len() as u32 + 1, *draws]);
                words.extend(copies.iter().flat_map(|(class, &left)| [class.0, left]));
            }
        }
    }

    /// The queue that `words` start with, and the words after it.
    pub fn decode(words: &[u32]) -> (Queue, &[u32]) {
        let length = (words[0] / 2) as usize;
        if words[0].is_multiple_of(2) {
            let (classes, rest) = words[1..].split_at(length);
            let classes = classes.iter().copied().map(Class).collect();
            return (Queue::InOrder(classes), rest);
        }

        let (pairs, rest) = words[2..].split_at(2 * length);
        let pairs = pairs.as_chunks().0.iter();
        let queue = Queue::Shuffled {
            draws: words[1],
            copies: pairs.map(|&[class, left]| (Class(class), left)).collect(),
        };
        (queue, rest)
    }
}
