//! Sets of blocks: `B:O`, `B/O`, `BO`, `(B O)`, `'B:O',`, `E*12`, JSON, or a row of faces for each.

mod lines;
mod set;
mod written;

use itertools::Itertools;

use super::decode::Capacity;
use super::lines::is_doubtful_comment;
use super::records::tree::{Tree, TreeNotation};
use super::records::{Content, FileContext, take_or_skip};
use super::{Origin, Passage, Warn, foreign};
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
    let is_doubtful = |&(line, text): &(usize, &str)| {
        is_doubtful_comment(text) && !file.options.take.contains(line)
    };
    if let Some((line, text)) = Passage::whole(&text).content().find(is_doubtful) {
        return Err(file.origin.blame(line, take_or_skip(line, text)));
    }
    read(&text, file.origin, file.warn)
}

/// The blocks of a text, which holds at least one; and any flips, as tetro's own output has them.
pub fn read(text: &str, origin: Origin, warn: Warn) -> Result<(Vec<Block>, Vec<Flip>)> {
    let text = text::composed(text);
    let passage = Passage::whole(&text);
    let blame = |error| origin.blame_whole(error);

    let mut set = BlockSet::default();
    if let Some(tree) = tree_of(passage, origin) {
        add_tree(&mut set, &tree).map_err(blame)?;
    } else if origin.file().is_some() {
        foreign::refuse(&text).map_err(blame)?;
        lines::add(&mut set, passage, origin, warn)?;
    } else {
        written::add(&mut set, &text).map_err(|fault| fault.error)?;
    }

    if set.blocks.is_empty() {
        let error = error!("there are no blocks").help("write them as B:O X:K");
        return Err(blame(error));
    }
    Ok((set.blocks, set.flips))
}

/// The tree of a text that is one value in JSON or its kin. Brackets are also a way to write
/// blocks, in which `['B', 'O']` is one.
fn tree_of(passage: Passage, origin: Origin) -> Option<Tree> {
    let is_opening = |c: char| c == '[' || c.is_whitespace();
    let first_entry = passage.text.trim_start_matches(is_opening);
    let notation = TreeNotation::of(passage, origin).filter(|_| !first_entry.starts_with('\''))?;
    let tree = notation.parse(passage, origin, &Unwatched).ok()?;

    let is_one_container = tree
        .roots()
        .exactly_one()
        .is_ok_and(|it| it.text().is_none());
    is_one_container.then_some(tree)
}
