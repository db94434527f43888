//! The texts of a rule, numbered so that none is compared in play.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::arithmetic::Lexicon;
use crate::base::error::Result;
use crate::base::{limits, text};

/// The bytes that each text counts for, besides its own.
const OVERHEAD: usize = 64;

/// A text, by its number. Texts that are written in the rule are numbered in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub(super) u32);

type Shelf = Box<[OnceLock<Arc<str>>]>;

/// A table that only grows, and may do so during a game: `give "level$n"` makes new texts.
#[derive(Default)]
pub struct Texts {
    /// Shelf `k` has room for `2^k` texts and never moves, so a spelling can be lent out.
    shelves: [OnceLock<Shelf>; 32],
    index: Mutex<TextIndex>,
}

#[derive(Default)]
struct TextIndex {
    symbols: FxHashMap<Arc<str>, Symbol>,
    bytes: usize,
}

impl Texts {
    /// How many there are so far.
    pub fn count(&self) -> u32 {
        let index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        index.symbols.len() as u32
    }

    fn place(&self, symbol: Symbol) -> &OnceLock<Arc<str>> {
        let number = symbol.0 as usize + 1;
        let room = 1 << number.ilog2();
        let shelf = self.shelves[number.ilog2() as usize]
            .get_or_init(|| (0..room).map(|_| OnceLock::new()).collect());
        &shelf[number - room]
    }
}

impl Lexicon<Symbol> for Texts {
    fn spelling<'a>(&'a self, symbol: &'a Symbol) -> &'a str {
        let spelling = self.place(*symbol).get();
        spelling.expect("a symbol comes from its table")
    }

    fn text(&self, spelling: &str) -> Result<Symbol> {
        let spelling = text::composed(spelling);
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&symbol) = index.symbols.get(&*spelling) {
            return Ok(symbol);
        }

        let bytes = index.bytes + spelling.len() + OVERHEAD;
        if bytes > limits::RULE_TEXT_BYTES {
            return Err(limits::exceeded_bytes("its text", limits::RULE_TEXT_BYTES));
        }
        index.bytes = bytes;

        let symbol = Symbol(index.symbols.len() as u32);
        let spelling = self.place(symbol).get_or_init(|| spelling.into());
        index.symbols.insert(spelling.clone(), symbol);
        Ok(symbol)
    }
}
