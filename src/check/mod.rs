//! What can be said about a recorded sequence: whether it is legal, fair and lucky, whose it is, and
//! what rates it shows.
//!
//! Each check is a [`Sink`] that sees the pieces once, in runs. All but a fit keep a bounded amount
//! of state.

pub mod audit;
mod automaton;
pub mod fit;
mod forward;
pub mod identify;
pub mod legality;
pub mod luck;
pub mod statistics;
pub mod stats;

use std::ops::ControlFlow;

use crate::base::error::{Result, error};
use crate::base::names::Item;
use crate::base::{limits, text};

/// Receives a sequence from whoever reads or deals it.
pub trait Sink {
    /// Takes the next pieces of the present game.
    fn take(&mut self, pieces: &[Item]) -> Result<()>;

    /// Meets a symbol that names no item, in the place of a piece.
    fn unknown_piece(&mut self, symbol: &str) -> Result<()> {
        Err(error!(
            "`{}` is not one of the items",
            text::excerpt(symbol)
        ))
    }

    /// Takes as many pieces as it can straight from raw text, a byte each, and says how many.
    fn skim(&mut self, _text: &[u8]) -> usize {
        0
    }

    /// Ends a game that had at least one piece, and that ended on `line`.
    fn end_game(&mut self, _line: usize) -> Result<()> {
        Ok(())
    }

    /// Whether it needs a log's rows in their order and their games.
    fn needs_order(&self) -> bool {
        true
    }

    /// Whether it wants more. A source asks between runs, so a few more pieces may still come.
    fn demand(&self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

/// Gathers a sequence that has to be held whole.
impl Sink for Vec<Item> {
    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        let length = self.len() + pieces.len();
        limits::check("this sequence", length, limits::ITEMS, "pieces")?;

        self.extend(pieces);
        Ok(())
    }
}

#[cfg(test)]
mod testing;
