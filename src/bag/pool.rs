//! What is in a full bag.

use std::sync::Arc;

use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::names::{Item, Names};

/// What is in a full bag: at least one piece, and some number of copies of each item.
#[derive(Clone, Debug)]
pub struct Pool {
    names: Arc<Names>,
    copies: Vec<u32>,
    size: u64,
}

/// Gathers a [`Pool`]. A name given again adds to its copies.
#[derive(Default)]
pub struct PoolBuilder {
    names: Names,
    copies: Vec<u32>,
    size: u64,
}

impl PoolBuilder {
    /// Adds copies of an item.
    pub fn add(&mut self, name: &str, copies: u64) -> Result<()> {
        self.size = checked_size(self.size.saturating_add(copies))?;
        let (item, _) = self.names.insert(name)?;
        self.copies.resize(self.names.count(), 0);
        self.copies[item.index()] += copies as u32;
        Ok(())
    }

    /// The pool, unless it is empty.
    pub fn build(self) -> Result<Pool> {
        if self.size == 0 {
            return Err(error!("the pool would be empty").help("give some item at least one copy"));
        }
        Ok(Pool {
            names: Arc::new(self.names),
            copies: self.copies,
            size: self.size,
        })
    }
}

/// The size of a bag, if it is within the limit.
pub fn checked_size(pieces: u64) -> Result<u64> {
    limits::check("this bag", pieces, limits::BAG_PIECES, "pieces")?;
    Ok(pieces)
}

impl Default for Pool {
    /// One of each tetromino.
    fn default() -> Pool {
        Pool {
            names: Names::tetrominoes().clone(),
            copies: vec![1; 7],
            size: 7,
        }
    }
}

impl Pool {
    /// The names of the items.
    pub fn names(&self) -> &Arc<Names> {
        &self.names
    }

    /// The copies of each item.
    pub fn copies(&self) -> &[u32] {
        &self.copies
    }

    /// The pieces in a full bag.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The pool with `times` as many of everything. `times` is not zero.
    pub fn repeated(&self, times: u64) -> Result<Pool> {
        let size = checked_size(self.size.saturating_mul(times))?;
        let copies = self.copies.iter().map(|&copies| copies * times as u32);
        Ok(Pool {
            names: self.names.clone(),
            copies: copies.collect(),
            size,
        })
    }

    /// Every piece of a full bag, in the pool's order.
    pub fn pieces(&self) -> impl Iterator<Item = Item> {
        let counted = self.names.items().zip(&self.copies);
        counted.flat_map(|(item, &copies)| std::iter::repeat_n(item, copies as usize))
    }
}
