//! What goes into each bag. [`Shape`](super::Shape) shows this to the analyses, so it lies below
//! the rule that plays it, which is in `bags/`.

use std::sync::Arc;

use crate::bag::{Pool, checked_size};
use crate::base::error::{Result, error};
use crate::base::names::Item;

/// Shuffled bags, which may have random extras and may avoid a repeat across the seam.
#[derive(Clone)]
pub struct Bags {
    /// What every bag holds.
    pub pool: Arc<Pool>,
    /// How many more pieces each bag gets, each a copy of a uniformly chosen piece of the pool.
    pub extras: u32,
    /// Whether a bag's first piece is drawn from those unlike the last one dealt.
    pub no_repeat: bool,
    pub groups: Vec<ItemGroup>,
}

/// Some of a rule's items, under one name.
#[derive(Clone, Debug)]
pub struct ItemGroup {
    pub name: &'static str,
    /// What one of its items is called: `red card`.
    pub noun: &'static str,
    pub items: Vec<Item>,
}

impl ItemGroup {
    /// Whether a word is its name or the singular of that, in any case.
    pub fn is_called(&self, word: &str) -> bool {
        let singular = self.name.trim_end_matches('s');
        self.name.eq_ignore_ascii_case(word) || singular.eq_ignore_ascii_case(word)
    }
}

impl Bags {
    /// Bags that hold the pool and nothing else.
    pub fn plain(pool: Arc<Pool>) -> Bags {
        Bags {
            pool,
            extras: 0,
            no_repeat: false,
            groups: Vec::new(),
        }
    }

    /// Bags of the pool `times` over, which is at least once, and some extras.
    pub fn new(pool: &Pool, times: u64, extras: u64) -> Result<Bags> {
        let pool = pool.repeated(times)?;
        checked_size(pool.size().saturating_add(extras))?;
        Ok(Bags {
            extras: extras as u32,
            ..Bags::plain(Arc::new(pool))
        })
    }

    /// The same bags, each starting with an item unlike the last one dealt.
    pub fn without_repeats(self) -> Result<Bags> {
        let present = self.pool.copies().iter().filter(|&&copies| copies > 0);
        if present.count() < 2 {
            return Err(error!("a pool of one item cannot avoid a repeat"));
        }
        Ok(Bags {
            no_repeat: true,
            ..self
        })
    }

    /// The pieces in a bag.
    pub fn size(&self) -> u64 {
        self.pool.size() + u64::from(self.extras)
    }

    /// Whether every bag is the pool, freely shuffled.
    pub fn is_plain(&self) -> bool {
        self.extras == 0 && !self.no_repeat
    }
}
