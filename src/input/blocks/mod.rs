//! Sets of blocks: `B:O`, `B/O`, `BO`, `(B O)`, `'B:O',`, `E*12`, JSON, or a row of faces for each.

mod lines;
mod set;
mod written;

use itertools::Itertools;

use super::decode::Capacity;
use super::lines::is_doubtful_comment;
use super::records::tree::{Tree, TreeNotation};
use super::records::{Content, FileContext};
use super::{Passage, foreign};
use crate::base::error::{Result, error};
use crate::base::watch::Unwatched;
use crate::base::{limits, text};
use crate::blocks::{Block, Flip};
use set::{BlockSet, add_tree};

pub use set::flip;

/// Each face may be a word, and each block may have a number and a count beside its faces.
const CAPACITY: Capacity = Capacity {
    bytes: limits::MARKUP_BYTES,
    entries: limits::FACES + 2 * limits::BLOCKS,
    too_many: || {
        let unit = format!("blocks, or {} faces", text::grouped(limits::FACES));
        limits::exceeded("this set", limits::BLOCKS, &unit)
    },
};

/// As [`read`], for a file.
pub fn read_file(content: Content, file: FileContext) -> Result<(Vec<Block>, Vec<Flip>)> {
    let text = match content {
        Content::Text(text) => text.whole(CAPACITY, file)?,
        Content::Sheet(sheet) => sheet.grid.lines(),
    };
    let text = text::composed(&text);
    let passage = Passage::whole(&text);
    for (line, text) in passage.content().filter(|it| is_doubtful_comment(it.1)) {
        file.check_hashed(line, text)?;
    }
    gather(passage, file.name, |set| {
        foreign::refuse(&text)?;
        lines::add(set, passage, file)
    })
}

/// The blocks that are typed, of which there is at least one; and any flips, as tetro's own output
/// has them.
pub fn read(text: &str) -> Result<(Vec<Block>, Vec<Flip>)> {
    let text = text::composed(text);
    let passage = Passage::whole(&text);
    gather(passage, None, |set| written::add(set, passage))
}

/// The blocks of a tree, or else those that `add` finds.
fn gather(
    passage: Passage,
    file_name: Option<&str>,
    add: impl FnOnce(&mut BlockSet) -> Result<()>,
) -> Result<(Vec<Block>, Vec<Flip>)> {
    let mut set = BlockSet::default();
    match tree_of(passage, file_name) {
        Some(tree) => add_tree(&mut set, &tree)?,
        None => add(&mut set)?,
    }
    if set.blocks.is_empty() {
        return Err(error!("there are no blocks").help("write them as B:O X:K"));
    }
    Ok((set.blocks, set.flips))
}

/// The tree of a text that is one value in JSON or its kin. Brackets are also a way to write
/// blocks, in which `['B', 'O']` is one.
fn tree_of(passage: Passage, file_name: Option<&str>) -> Option<Tree> {
    let is_opening = |c: char| c == '[' || c.is_whitespace();
    let first_entry = passage.text.trim_start_matches(is_opening);
    let notation =
        TreeNotation::of(passage, file_name).filter(|_| !first_entry.starts_with('\''))?;
    let tree = notation.parse(passage, &Unwatched).ok()?;

    let root = tree.roots().exactly_one().ok()?;
    root.text().is_none().then_some(tree)
}
