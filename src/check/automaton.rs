//! The subset construction, made lazily and cached.
//!
//! A *subset* is the hidden states that could explain the pieces so far. Most rules return to the
//! same subsets again and again: a shuffle has thousands of hidden states, but only as many subsets
//! as its rounds have prefixes. So subsets are numbered and the moves between them are cached, and
//! a long recording costs one lookup a piece.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::odds::chain::{Chain, StateId};
use crate::randomizer::{Class, too_large};

/// A move that has not been computed.
const UNKNOWN: u32 = u32::MAX;

/// The states that may be visited before any piece is read, and for each piece after that.
const INITIAL_ALLOWANCE: u64 = 10_000_000;
const ALLOWANCE_PER_PIECE: u64 = 2_000;
/// A new game may visit each of the states in which it could start this many times.
const ALLOWANCE_PER_START: u64 = 16;
/// The cost of clearing a crowded chain, whose states may all have to be computed again.
const CLEARING_COST: usize = 1_000_000;

/// Some hidden states, each with a [`Stepper::Tag`].
pub type Subset<T> = Box<[(StateId, T)]>;

/// Computes the moves that an [`Automaton`] caches.
pub trait Stepper {
    /// What a subset stores beside each state.
    type Tag: Clone + Eq + Hash;

    /// The most states and moves that are cached.
    const CAPACITY: usize;

    /// The subset that follows a piece, and the piece's chance, unless the piece is impossible.
    fn step(
        &mut self,
        from: &[(StateId, Self::Tag)],
        class: Class,
        chain: &mut Chain,
    ) -> Result<Option<(Subset<Self::Tag>, f64)>>;

    /// Fills in the chance that each class comes next, where `chances` starts at 0.
    fn forecast(
        &self,
        from: &[(StateId, Self::Tag)],
        chain: &mut Chain,
        chances: &mut [f64],
    ) -> Result<()>;

    /// Drops whatever refers to states by number, since the chain has renumbered them.
    fn clear(&mut self) {}
}

/// A subset with which a recording can begin.
#[derive(Clone, Copy)]
pub struct Start(usize);

impl Start {
    pub const NEW_GAME: Start = Start(0);
}

pub struct Automaton<'a, S: Stepper> {
    pub chain: Chain<'a>,
    pub stepper: S,
    /// The number of classes.
    stride: usize,
    /// The first `starts` of these are never evicted.
    subsets: IndexSet<Subset<S::Tag>, FxBuildHasher>,
    starts: usize,
    /// For each subset and class, the subset that follows and the chance of the class.
    moves: Vec<u32>,
    chances: Vec<f64>,
    /// For each subset, whether all its chances are known.
    is_forecast: Vec<bool>,
    /// The states and moves that are cached, apart from those of the starts.
    cached: usize,
    /// How often subsets have been evicted, which frees their numbers for others.
    evictions: u64,
    present: usize,
    /// How many more states may be visited. Without this, a rule whose subsets keep growing would
    /// take time that is quadratic in the recording's length.
    allowance: u64,
}

impl<'a, S: Stepper> Automaton<'a, S> {
    /// An automaton at the start of a game, where the chain's first state has this tag.
    pub fn new(chain: Chain<'a>, stepper: S, tag: S::Tag) -> Automaton<'a, S> {
        let mut automaton = Automaton {
            stride: chain.partition.count(),
            chain,
            stepper,
            subsets: IndexSet::default(),
            starts: 0,
            moves: Vec::new(),
            chances: Vec::new(),
            is_forecast: Vec::new(),
            cached: 0,
            evictions: 0,
            present: Start::NEW_GAME.0,
            allowance: INITIAL_ALLOWANCE,
        };
        automaton.add_start([(StateId::START, tag)].into());
        automaton
    }

    /// Adds another start. No piece may have been read yet.
    pub fn add_start(&mut self, subset: Subset<S::Tag>) -> Start {
        let start = Start(self.number(subset));
        self.starts = self.subsets.len();
        self.cached = 0;
        start
    }

    /// Begins another game.
    pub fn restart(&mut self, start: Start) {
        self.present = start.0;
        let earned = self.subsets[start.0].len() as u64 * ALLOWANCE_PER_START;
        self.allowance = self.allowance.saturating_add(earned);
    }

    /// Adds the allowance for reading so many more pieces.
    #[inline]
    pub fn allow(&mut self, pieces: usize) {
        let earned = pieces as u64 * ALLOWANCE_PER_PIECE;
        self.allowance = self.allowance.saturating_add(earned);
    }

    /// Reads a piece, and returns the chance that it had. An impossible piece changes nothing.
    #[inline]
    pub fn advance(&mut self, class: Class) -> Result<Option<f64>> {
        let index = self.present * self.stride + class.index();
        if self.moves[index] == UNKNOWN {
            return self.compute_move(class);
        }
        self.present = self.moves[index] as usize;
        Ok(Some(self.chances[index]))
    }

    /// Reads pieces for as long as their moves are cached and they are `wanted`, and says how many.
    /// `wanted` is given each one's class, after the [serial number](Self::serial) of its subset.
    #[inline]
    pub fn hurry(&mut self, pieces: &[Item], mut wanted: impl FnMut(u64, Class) -> bool) -> usize {
        let (moves, stride, evictions) = (&self.moves[..], self.stride, self.evictions);
        let mut present = self.present;
        let mut read = 0;
        for class in self.chain.partition.classes_of(pieces) {
            let next = moves[present * stride + class.index()];
            if next == UNKNOWN || !wanted(serial(evictions, present), class) {
                break;
            }
            present = next as usize;
            read += 1;
        }
        self.present = present;
        read
    }

    /// The chance that each class comes next.
    #[inline]
    pub fn forecast(&mut self) -> Result<&[f64]> {
        let chances = &mut self.chances[self.present * self.stride..][..self.stride];
        if !self.is_forecast[self.present] {
            let present = &self.subsets[self.present];
            chances.fill(0.0);
            self.stepper.forecast(present, &mut self.chain, chances)?;
            self.is_forecast[self.present] = true;
        }
        Ok(chances)
    }

    /// A number that no other subset of this automaton has ever had.
    #[inline]
    pub fn serial(&self) -> u64 {
        serial(self.evictions, self.present)
    }

    #[cold]
    fn compute_move(&mut self, class: Class) -> Result<Option<f64>> {
        self.make_room()?;
        self.spend(self.subsets[self.present].len())?;

        let present = &self.subsets[self.present];
        let Some((next, chance)) = self.stepper.step(present, class, &mut self.chain)? else {
            return Ok(None);
        };

        let index = self.present * self.stride + class.index();
        self.present = self.number(next);
        self.moves[index] = self.present as u32;
        self.chances[index] = chance;
        Ok(Some(chance))
    }

    /// Fails, as for a model that is too large, once the allowance has run out.
    fn spend(&mut self, states: usize) -> Result<()> {
        let left = self.allowance.checked_sub(states as u64);
        self.allowance = left.ok_or_else(too_large)?;
        self.chain.work.poll()
    }

    fn number(&mut self, subset: Subset<S::Tag>) -> usize {
        let size = subset.len() + self.stride;
        let (number, is_new) = self.subsets.insert_full(subset);
        if is_new {
            self.cached += size;
            self.resize_tables();
        }
        number
    }

    fn resize_tables(&mut self) {
        let subsets = self.subsets.len();
        self.moves.resize(subsets * self.stride, UNKNOWN);
        self.chances.resize(subsets * self.stride, 0.0);
        self.is_forecast.resize(subsets, false);
    }

    /// Evicts some subsets, though not the present one, if the cache or the chain is full.
    fn make_room(&mut self) -> Result<()> {
        // Other starts come from listing every state, so then the chain has stopped growing.
        let clears_chain = self.chain.is_crowded() && self.starts == 1;
        if self.cached <= S::CAPACITY.max(4 * self.stride) && !clears_chain {
            return Ok(());
        }

        let mut present = self.subsets[self.present].clone();
        if clears_chain {
            self.spend(CLEARING_COST)?;
            self.chain
                .forget(present.iter_mut().map(|(state, _)| state));
            self.stepper.clear();
            self.keep_earliest(0);
        } else {
            // Every game begins with the earliest subsets, which are also the largest.
            self.keep_earliest(S::CAPACITY / 2);
        }
        self.present = self.number(present);
        Ok(())
    }

    /// Keeps the starts, and as many of the subsets that came after them as fit in `room`.
    pub(super) fn keep_earliest(&mut self, room: usize) {
        let mut kept = self.starts;
        self.cached = 0;
        for subset in self.subsets.iter().skip(self.starts) {
            let size = subset.len() + self.stride;
            if self.cached + size > room {
                break;
            }
            self.cached += size;
            kept += 1;
        }

        self.evictions += 1;
        self.subsets.truncate(kept);
        self.resize_tables();
        for next in self.moves.iter_mut().filter(|next| **next as usize >= kept) {
            *next = UNKNOWN;
        }
    }
}

#[inline]
fn serial(evictions: u64, subset: usize) -> u64 {
    evictions << u32::BITS | subset as u64
}
