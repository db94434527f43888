//! Telling the chances whose states are each reached in only one way, as those are that follow
//! straight on from a decision and remember it. Such a state need not be kept or looked up.
//!
//! A wrong guess only makes two nodes of one state, which changes no value.

use crate::randomizer::program::{Address, DecisionGame};

/// The states at an address that must all be new before any is taken on trust.
const PROBATION: u64 = 1_000;
/// From then on, one in so many is still looked up.
const SPOT_CHECK: u64 = 64;
/// To repeat a chance with more ways than this would cost too much.
const MOST_WAYS: usize = 6;

/// For each address, how many states decisions have led to, unless they may be shared.
pub struct Sharing(Vec<Option<u64>>);

impl Sharing {
    pub fn of(game: &DecisionGame) -> Sharing {
        let is_chance = |it| !game.is_decision(it) && !game.is_between_rounds(it);
        let addresses = 0..game.program().instructions.len();
        Sharing(addresses.map(|it| is_chance(it).then_some(0)).collect())
    }

    /// Counts a state that a decision has led to, and says whether to take it as new.
    #[inline]
    pub fn trusts_next(&mut self, address: Address) -> bool {
        self.0[address].as_mut().is_some_and(|arrivals| {
            *arrivals += 1;
            *arrivals > PROBATION && !arrivals.is_multiple_of(SPOT_CHECK)
        })
    }

    pub fn note_repeat(&mut self, address: Address) {
        self.0[address] = None;
    }

    #[inline]
    pub fn note_ways(&mut self, address: Address, ways: usize) {
        self.0[address].take_if(|_| ways > MOST_WAYS);
    }
}
