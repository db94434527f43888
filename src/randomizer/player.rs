//! A game being played. Unlike a bare [`Dealer`], it knows its rounds and it can fail.

use std::sync::Arc;

use dyn_clone::{DynClone, clone_trait_object};

use crate::arithmetic::{Datum, Phrase};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::random::{Dealer, Generator};
use crate::base::work::Work;

/// Plays one game of a rule. How the game is cut into calls never changes its pieces.
///
/// A call fails on a fault in a user's rule, or when the work must stop. The player is of no
/// further use after that.
pub trait Player: DynClone {
    /// Fills `out` with the next pieces.
    fn deal(&mut self, out: &mut [Item], work: &Work) -> Result<()>;

    /// Whether the last piece ended a round, or none has been dealt. It may have to play on to find
    /// out, but that never changes the pieces.
    fn is_between_rounds(&mut self, work: &Work) -> Result<bool>;

    /// Fills `out` with the next pieces, each as its entry in `letters`.
    fn deal_letters(&mut self, letters: &[u8], out: &mut [u8], work: &Work) -> Result<()> {
        let pieces = self.pieces(out.len(), work)?;
        for (letter, piece) in out.iter_mut().zip(pieces) {
            *letter = letters[piece.index()];
        }
        Ok(())
    }

    /// Takes as much of its luck from here on as it can from another generator.
    fn reseed(&mut self, _: Generator) {}

    /// The name and the size of each of a user's variables that it carries into the next round.
    fn remembered(&self) -> Vec<(Arc<str>, f64)> {
        Vec::new()
    }

    /// The values that would start a user's rule where this game is, between two rounds.
    fn settings(&self) -> Result<Vec<(String, Datum<Phrase>)>> {
        Ok(Vec::new())
    }

    /// The next piece.
    fn piece(&mut self, work: &Work) -> Result<Item> {
        let mut piece = [Item::default()];
        self.deal(&mut piece, work)?;
        Ok(piece[0])
    }

    /// The next `count` pieces.
    fn pieces(&mut self, count: usize, work: &Work) -> Result<Vec<Item>> {
        let mut pieces = vec![Item::default(); count];
        self.deal(&mut pieces, work)?;
        Ok(pieces)
    }
}

clone_trait_object!(Player);

/// How many pieces each round of a game has, where chance has no say in that.
#[derive(Clone, Copy)]
pub struct RoundLengths {
    /// The first few rounds.
    pub opening: &'static [u64],
    /// Every later round.
    pub later: u64,
}

impl RoundLengths {
    /// Rounds of one length.
    pub const fn all(length: u64) -> RoundLengths {
        RoundLengths {
            opening: &[],
            later: length,
        }
    }

    /// Whether so many pieces make whole rounds.
    fn are_whole(self, mut pieces: u64) -> bool {
        for &length in self.opening {
            if pieces < length {
                return pieces == 0;
            }
            pieces -= length;
        }
        pieces.is_multiple_of(self.later)
    }
}

/// The player of a game in which each draw is a round.
pub fn by_draws(dealer: Box<dyn Dealer>) -> Box<dyn Player> {
    in_rounds(RoundLengths::all(1), dealer)
}

/// The player of a game whose rounds have these lengths.
pub fn in_rounds(lengths: RoundLengths, dealer: Box<dyn Dealer>) -> Box<dyn Player> {
    Box::new(CountingPlayer {
        dealer,
        lengths,
        dealt: 0,
    })
}

/// Finds the ends of a dealer's rounds by counting its pieces.
#[derive(Clone)]
struct CountingPlayer {
    dealer: Box<dyn Dealer>,
    lengths: RoundLengths,
    dealt: u64,
}

impl Player for CountingPlayer {
    fn deal(&mut self, out: &mut [Item], _: &Work) -> Result<()> {
        self.dealer.deal(out);
        self.dealt += out.len() as u64;
        Ok(())
    }

    fn deal_letters(&mut self, letters: &[u8], out: &mut [u8], _: &Work) -> Result<()> {
        self.dealer.deal_letters(letters, out);
        self.dealt += out.len() as u64;
        Ok(())
    }

    fn is_between_rounds(&mut self, _: &Work) -> Result<bool> {
        Ok(self.lengths.are_whole(self.dealt))
    }
}
