//! Items, and the table that gives them their names.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, OnceLock};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::text::{self, TextList};

/// One kind of thing in a pool or table, by its place among the names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Item(pub u32);

impl Item {
    /// The item at `index`, which the limit on items keeps within 32 bits.
    pub const fn at(index: usize) -> Item {
        Item(index as u32)
    }

    /// Its place in any table that has a row for each item.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The seven tetrominoes, in the order in which tetro numbers them.
pub const TETROMINOES: &str = "OISZLJT";

/// The tetrominoes with these letters. Games number their pieces in orders of their own.
pub const fn tetrominoes<const N: usize>(letters: &[u8; N]) -> [Item; N] {
    let mut items = [Item(0); N];
    let mut place = 0;
    while place < N {
        let mut index = 0;
        while TETROMINOES.as_bytes()[index] != letters[place] {
            index += 1;
        }
        items[place] = Item::at(index);
        place += 1;
    }
    items
}

/// Distinct names, in the order given.
#[derive(Debug, Default)]
pub struct Names {
    list: TextList,
    index: HashTable<Item>,
    /// Each name without its case; `None` where two names then look alike.
    folded: OnceLock<FxHashMap<String, Option<Item>>>,
    single_characters: OnceLock<bool>,
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

impl Names {
    /// The names of the seven tetrominoes.
    pub fn tetrominoes() -> &'static Arc<Names> {
        static NAMES: LazyLock<Arc<Names>> = LazyLock::new(|| {
            let mut names = Names::default();
            for name in text::characters(TETROMINOES) {
                names.insert(name).expect("the names are valid");
            }
            Arc::new(names)
        });
        &NAMES
    }

    /// Makes room for this many names in all, as far as the limit allows.
    pub fn reserve(&mut self, names: usize) {
        let more = names.min(limits::ITEMS).saturating_sub(self.count());
        self.index
            .reserve(more, |item| hash(&self.list[item.index()]));
    }

    /// Adds a name if it is new. Gives its item, and whether it was.
    pub fn insert(&mut self, name: &str) -> Result<(Item, bool)> {
        if name.is_empty() {
            return Err(error!("an item has no name"));
        }

        let name = &*text::composed(name);
        let is_same = |item: &Item| &self.list[item.index()] == name;
        let rehash = |item: &Item| hash(&self.list[item.index()]);
        match self.index.entry(hash(name), is_same, rehash) {
            Entry::Occupied(known) => Ok((*known.get(), false)),
            Entry::Vacant(_) if self.list.len() == limits::ITEMS => Err(too_many_items()),
            Entry::Vacant(free) => {
                let item = Item::at(self.list.len());
                free.insert(item);
                self.list.push(name);
                Ok((item, true))
            }
        }
    }

    /// The number of names.
    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// Every item, in order.
    pub fn items(&self) -> impl ExactSizeIterator<Item = Item> + Clone + use<> {
        (0..self.count()).map(Item::at)
    }

    /// Every name, in order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.list.iter()
    }

    /// The item with exactly this name, else the only one that has it in another case.
    #[inline]
    pub fn find(&self, name: &str) -> Option<Item> {
        self.find_exactly(name).or_else(|| self.find_alike(name))
    }

    #[inline]
    fn find_exactly(&self, name: &str) -> Option<Item> {
        let is_named = |item: &Item| self.list[item.index()].bytes().eq(name.bytes());
        self.index.find(hash(name), is_named).copied()
    }

    fn find_alike(&self, name: &str) -> Option<Item> {
        let name = &*text::composed(name);
        if let Some(item) = self.find_exactly(name) {
            return Some(item);
        }
        let folded = self.folded.get_or_init(|| self.folded_index());
        *folded.get(&text::folded(name))?
    }

    fn folded_index(&self) -> FxHashMap<String, Option<Item>> {
        let mut index = FxHashMap::default();
        for item in self.items() {
            (index.entry(text::folded(&self[item])))
                .and_modify(|twin| *twin = None)
                .or_insert(Some(item));
        }
        index
    }

    /// As [`find`](Self::find), with an error that says what `owner` does have.
    pub fn require(&self, name: &str, owner: &str) -> Result<Item> {
        if let Some(item) = self.find(name) {
            return Ok(item);
        }

        let folded = text::folded(name);
        let is_alike = |other: &&str| text::folded(other) == folded;
        let alike: Vec<&str> = self.iter().filter(is_alike).collect();
        if alike.len() > 1 {
            return Err(error!("`{name}` could be {}", text::listed(alike, "or"))
                .help("match the case of the one that you mean"));
        }

        let known = format!("it has {}", text::listed(self.iter(), "and"));
        let error = error!("{owner} has no item `{}`", text::excerpt(name));
        Err(error.suggest(name, self.iter(), known))
    }

    /// Whether a sequence can be written without spaces and still be read back.
    pub fn are_single_characters(&self) -> bool {
        let work_out = || self.letters().is_some() || self.iter().all(is_lone_character);
        *self.single_characters.get_or_init(work_out)
    }

    /// Each item's byte, if every name is one printable ASCII character.
    pub fn letters(&self) -> Option<Vec<u8>> {
        let letter = |name: &str| match name.as_bytes() {
            &[letter] if letter.is_ascii_graphic() => Some(letter),
            _ => None,
        };
        self.iter().map(letter).collect()
    }
}

impl std::ops::Index<Item> for Names {
    type Output = str;

    fn index(&self, item: Item) -> &str {
        &self.list[item.index()]
    }
}

/// Whether a name is one visible character, which fuses neither with itself nor with a letter.
fn is_lone_character(name: &str) -> bool {
    let is_invisible = |c: char| c.is_whitespace() || text::is_control(c) || c == '\u{feff}';
    let among_others = format!("a{name}{name}a");
    !name.contains(is_invisible) && text::characters(&among_others).eq(["a", name, name, "a"])
}

/// The error for a list past [`limits::ITEMS`].
pub fn too_many_items() -> Error {
    limits::exceeded("this list", limits::ITEMS, "items")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(list: &[&str]) -> Names {
        let mut names = Names::default();
        for name in list {
            names.insert(name).unwrap();
        }
        names
    }

    #[test]
    fn case_is_ignored_only_where_it_is_unambiguous() {
        let names = names(&["ab", "AB", "Line"]);
        assert_eq!(
            ["AB", "Ab", "LINE"].map(|name| names.find(name)),
            [Some(Item(1)), None, Some(Item(2))]
        );
    }

    #[test]
    fn names_that_would_fuse_are_not_single_characters() {
        assert!(names(&["é", "♠", "❤️"]).are_single_characters());
        for awkward in [" ", "\u{301}", "\u{1f1e9}", "\u{1b}", "ab"] {
            assert!(
                !names(&["a", awkward]).are_single_characters(),
                "{awkward:?}"
            );
        }
    }
}
