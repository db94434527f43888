//! Shuffled bags, as a rule. Its model counts what is left of each group of items.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::UBig;

use super::model::{Class, Model, Partition, State, Transition, too_large};
use super::player::{self, Player, RoundLengths};
use super::recipe::{Bags, ItemGroup};
use super::rule::{Rounds, Rule, Shape};
use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::number::include_factor;
use crate::base::random::{Dealer, Generator, OneByOne, Urn};
use crate::base::work::Work;

impl Rule for Bags {
    fn names(&self) -> &Arc<Names> {
        self.pool.names()
    }

    fn play(&self, generator: Generator) -> Box<dyn Player> {
        let dealer = if self.is_plain() {
            self.pool.dealer(generator)
        } else {
            urn_dealer(self, generator)
        };
        player::in_rounds(RoundLengths::all(self.size()), dealer)
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(BagModel::new(self, &partition)?))
    }

    fn symmetry(&self) -> Partition {
        let copies = self.pool.copies();
        Partition::by(self.names().count(), |item| copies[item.index()])
    }

    fn can_deal(&self, item: Item) -> bool {
        self.pool.copies()[item.index()] > 0
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Bags(self)
    }

    fn rounds(&self) -> Rounds {
        Rounds::Batches
    }

    fn groups(&self) -> &[ItemGroup] {
        &self.groups
    }
}

/// Deals bags that are not plain, a piece at a time.
fn urn_dealer(bags: &Bags, mut generator: Generator) -> Box<dyn Dealer> {
    let (extras, no_repeat) = (bags.extras, bags.no_repeat);
    let copies: Arc<[u64]> = bags.pool.copies().iter().map(|&n| n.into()).collect();
    let pool = Arc::new(Urn::new(copies.to_vec()));
    let mut bag = Urn::new(Vec::new());
    let mut last: Option<Item> = None;

    OneByOne::boxed(move || {
        let mut unlike_last = None;
        if *bag.total() == 0 {
            let mut counts = copies.to_vec();
            for _ in 0..extras {
                let (_, extra) = pool.roll(&mut generator);
                counts[extra.index()] += 1;
            }
            bag = Urn::new(counts.clone());

            if no_repeat && let Some(last) = last {
                counts[last.index()] = 0;
                unlike_last = Some(Urn::new(counts));
            }
        }

        let (_, piece) = unlike_last.as_ref().unwrap_or(&bag).roll(&mut generator);
        bag.remove(piece, &1);
        last = Some(piece);
        piece
    })
}

/// The most fillings of one bag that a model will list.
const MOST_FILLINGS: u64 = 5_000;

/// In the middle of a bag, a state is its [`Remainder`]. Between bags it is empty, or the group
/// dealt last if that matters.
struct BagModel<'a> {
    bags: &'a Bags,
    groups: Vec<PieceGroup>,
}

/// Items that the model counts together.
struct PieceGroup {
    class: Class,
    /// The copies of all its items in a bag.
    copies: i64,
    /// The copies of any one of them, where a repeat must be avoided.
    copies_each: i64,
}

/// What is left in a bag.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Remainder {
    pieces: u32,
    /// The extras whose item has not been chosen yet. Choosing each as it comes up keeps the states
    /// few.
    blanks: u32,
    /// How a group's count differs from a full bag's, where it does.
    changes: BTreeMap<usize, i64>,
}

/// The pieces of one group that a bag may not start with.
#[derive(Clone, Copy)]
struct Barred {
    group: usize,
    pieces: i64,
}

impl Remainder {
    fn decode(pieces: u32, blanks: u32, pairs: &[u32]) -> Remainder {
        let change = |pair: &[u32]| (pair[0] as usize, pair[1].cast_signed().into());
        Remainder {
            pieces,
            blanks,
            changes: pairs.chunks(2).map(change).collect(),
        }
    }

    fn encode(&self) -> State {
        let mut state = State::from_slice(&[self.pieces, self.blanks]);
        for (&group, &change) in &self.changes {
            if change != 0 {
                state.extend([group as u32, change as u32]);
            }
        }
        state
    }

    fn change(&self, group: usize) -> i64 {
        self.changes.get(&group).copied().unwrap_or(0)
    }

    /// The same, with one blank made into a piece of `group`.
    fn choosing(&self, group: usize) -> Remainder {
        let mut next = self.clone();
        next.blanks -= 1;
        *next.changes.entry(group).or_default() += 1;
        next
    }
}

impl Model for BagModel<'_> {
    fn transitions(&self, state: &[u32], _: &Work) -> Result<Vec<Transition>> {
        let full = Remainder::decode(self.bags.size() as u32, self.bags.extras, &[]);
        Ok(match *state {
            [] => self.draws(&full, None),
            [last] => self.first_draws(full, last as usize),
            [pieces, blanks, ref pairs @ ..] => {
                self.draws(&Remainder::decode(pieces, blanks, pairs), None)
            }
        })
    }

    fn is_between_rounds(&self, state: &[u32]) -> bool {
        state.len() <= 1
    }
}

impl<'a> BagModel<'a> {
    fn new(bags: &'a Bags, partition: &Partition) -> Result<BagModel<'a>> {
        let copies = |item: Item| i64::from(bags.pool.copies()[item.index()]);

        // Avoiding a repeat must know how many pieces are like the last one. With extras, that
        // differs from item to item.
        let grouping = match (bags.no_repeat, bags.extras) {
            (false, _) => partition.clone(),
            (true, 0) => partition.split(copies),
            (true, _) => partition.split(|item| item),
        };
        let group = |items: &Vec<Item>| PieceGroup {
            class: partition.class(items[0]),
            copies: items.iter().map(|&item| copies(item)).sum(),
            copies_each: copies(items[0]),
        };
        let mut groups: Vec<PieceGroup> = grouping.members().iter().map(group).collect();
        groups.retain(|group| group.copies > 0);

        if bags.no_repeat && has_many_fillings(groups.len() as u64, bags.extras.into()) {
            return Err(too_large());
        }
        Ok(BagModel { bags, groups })
    }

    /// The ways to draw from what is left.
    fn draws(&self, remainder: &Remainder, barred: Option<Barred>) -> Vec<Transition> {
        // A blank is worth a whole pool, shared among the groups by their copies.
        let worth = match remainder.blanks {
            0 => 1,
            _ => self.bags.pool.size(),
        };

        let mut transitions = Vec::new();
        for (number, group) in self.groups.iter().enumerate() {
            let mut left = group.copies + remainder.change(number);
            if let Some(barred) = barred
                && barred.group == number
            {
                left -= barred.pieces;
            }

            if left > 0 {
                transitions.push(self.taking(remainder.clone(), number, left as u64 * worth));
            }
            if remainder.blanks > 0 {
                let weight = u64::from(remainder.blanks) * group.copies as u64;
                transitions.push(self.taking(remainder.choosing(number), number, weight));
            }
        }
        transitions
    }

    fn taking(&self, mut remainder: Remainder, group: usize, weight: u64) -> Transition {
        remainder.pieces -= 1;
        *remainder.changes.entry(group).or_default() -= 1;

        let next = match remainder.pieces {
            0 if self.bags.no_repeat => State::from_slice(&[group as u32]),
            0 => State::new(),
            _ => remainder.encode(),
        };
        Transition::new(self.groups[group].class, weight, next)
    }

    /// The draws that avoid the last item. They depend on the extras, so every filling of the bag
    /// is listed first.
    fn first_draws(&self, full: Remainder, last: usize) -> Vec<Transition> {
        let fillings = self.fillings(full);
        let barred = |filling: &Remainder| Barred {
            group: last,
            pieces: self.groups[last].copies_each + filling.change(last),
        };
        let allowed = |filling| UBig::from(self.bags.size() - barred(filling).pieces as u64);

        let mut common = UBig::ONE;
        for filling in fillings.keys() {
            include_factor(&mut common, &allowed(filling));
        }

        let mut transitions = Vec::new();
        for (filling, ways) in &fillings {
            let scale = ways * (&common / allowed(filling));
            for mut transition in self.draws(filling, Some(barred(filling))) {
                transition.weight *= &scale;
                transitions.push(transition);
            }
        }
        transitions
    }

    /// Every way to choose all the blanks of a full bag, with its weight.
    fn fillings(&self, full: Remainder) -> BTreeMap<Remainder, UBig> {
        let mut fillings = BTreeMap::from([(full, UBig::ONE)]);
        for _ in 0..self.bags.extras {
            for (filling, ways) in std::mem::take(&mut fillings) {
                for (number, group) in self.groups.iter().enumerate() {
                    let weight = fillings.entry(filling.choosing(number)).or_default();
                    *weight += &ways * group.copies as u64;
                }
            }
        }
        fillings
    }
}

/// Whether the extras can be shared among the groups in more than [`MOST_FILLINGS`] ways.
fn has_many_fillings(groups: u64, extras: u64) -> bool {
    // After each turn, this is the binomial coefficient for so many extras.
    let mut ways = 1;
    (1..=extras).any(|extra| {
        ways = ways * (groups - 1 + extra) / extra;
        ways > MOST_FILLINGS
    })
}
