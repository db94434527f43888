//! What the usual headings of a table's columns mean.

use crate::input::cells::{is_headed, is_heading};

/// Whether a heading is that of the things that a table is about.
pub fn heads_names(cell: &str) -> bool {
    const NAMES: &str = "name item card cardname piece letter word result outcome label title \
        drop loot prize reward encounter student player";
    is_headed(NAMES, &cell.replace([' ', '_'], "")) || cell.to_lowercase().ends_with("_name")
}

/// Whether a heading is that of the copies of each card or item.
pub fn heads_copies(cell: &str) -> bool {
    is_headed("count copies quantity qty amount", cell)
}

/// Whether a heading is that of how often each item came.
pub fn heads_counts(cell: &str) -> bool {
    const COUNTS: &str = "count n freq frequency frequencies times observed occurrence tally total \
        hit drop seen quantity qty amount copies";
    is_headed(COUNTS, cell) || cell.to_lowercase().ends_with("count")
}

/// Whether a heading is that of weights, of chances or of copies.
pub fn heads_amounts(cell: &str) -> bool {
    const AMOUNTS: &str = "weight chance probability frequency percent rate odds share";
    is_headed(AMOUNTS, cell) || heads_copies(cell)
}

/// Whether a heading says that 512 below it means 1 in 512.
pub fn heads_reciprocals(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    let words: Vec<&str> = cell.split([' ', '_', '-', '(', ')', '.', '…']).collect();
    let is_unknown = |word: &&str| matches!(*word, "" | "x" | "n" | "?");
    let is_one_in = |pair: &[&str]| matches!(pair, ["1" | "one", "in"]);
    let one_in = words.windows(2).position(is_one_in);
    one_in.is_some_and(|place| words[place + 2..].iter().all(is_unknown))
}

/// Whether a heading is one that only a deck builder's export has.
pub fn heads_printings(cell: &str) -> bool {
    const PRINTINGS: &str = "edition set setcode setname editioncode collectornumber collector# \
        cardnumber printing foil";
    is_headed(PRINTINGS, &cell.replace([' ', '_'], ""))
}

/// Whether a cell is any word that usually heads a column of a table.
pub fn is_usual(cell: &str) -> bool {
    const KINDS: &str = "type kind category class group rarity tier color colour country state \
        city county region province district area team product species language";
    is_heading(cell) || heads_names(cell) || heads_copies(cell) || is_headed(KINDS, cell)
}
