//! The blocks that have been read so far.

use itertools::Itertools;

use crate::base::error::{Error, Result, error};
use crate::base::{limits, text};
use crate::blocks::{Block, Flip, check_size};
use crate::input::lines::is_digits;
use crate::input::records::tree::{NodeKind, Tree, TreeNode};

#[derive(Default)]
pub struct BlockSet {
    pub blocks: Vec<Block>,
    pub flips: Vec<Flip>,
    faces: usize,
}

/// The number that some digits are. One too large for any set stays too large.
pub fn copies(digits: &str) -> Option<usize> {
    is_digits(digits).then(|| digits.parse().unwrap_or(usize::MAX))
}

pub fn is_one_character(cell: &str) -> bool {
    text::characters(cell).nth(1).is_none()
}

impl BlockSet {
    pub fn add(&mut self, faces: Block, copies: usize) -> Result<()> {
        if copies == 0 {
            return Err(self.invalid("", "no copies"));
        }
        if faces.is_empty() {
            return Err(self.invalid("", "no face"));
        }

        let added = faces.len().saturating_mul(copies);
        self.faces = self.faces.saturating_add(added);
        check_size(self.blocks.len().saturating_add(copies), self.faces)?;
        self.blocks.extend(std::iter::repeat_n(faces, copies));
        Ok(())
    }

    /// Adds a block written as one word, which may end in its own count, as `E*12` does.
    pub fn add_word(&mut self, word: &str, usual_copies: usize) -> Result<()> {
        let counted = word.rsplit_once('*').filter(|(block, _)| !block.is_empty());
        let counted = counted.and_then(|(block, digits)| Some((block, copies(digits)?)));
        let (word, copies) = counted.unwrap_or((word, usual_copies));
        let word = word.trim();

        let faces = faces_of(word);
        if faces.contains(&"") {
            let has_some = faces.iter().any(|face| !face.is_empty());
            let fault = if has_some { "an empty face" } else { "no face" };
            return Err(self.invalid(&format!(", `{}`,", text::excerpt(word)), fault));
        }
        self.add(faces.into_iter().map(str::to_owned).collect(), copies)
    }

    /// The error for the next block. `shown` follows its number.
    fn invalid(&self, shown: &str, fault: &str) -> Error {
        let number = self.blocks.len() + 1;
        error!("block {number}{shown} has {fault}").help("write a block as B:O, and a blank as ?")
    }
}

/// The faces of a word, but no more than are needed to pass the limit.
fn faces_of(word: &str) -> Vec<&str> {
    let most = limits::FACES + 1;
    if let Some(mark) = [':', '/'].into_iter().find(|&mark| word.contains(mark)) {
        let faces = word.strip_suffix(mark).unwrap_or(word).split(mark);
        faces.map(str::trim).take(most).collect()
    } else if word.contains([' ', ',']) {
        let faces = word.split([' ', ',']).filter(|face| !face.is_empty());
        faces.take(most).collect()
    } else {
        text::characters(word).take(most).collect()
    }
}

/// Two faces that can serve for each other, written as `6/9`.
pub fn flip(written: &str) -> Result<Flip> {
    let composed = text::composed(written);
    match composed.split(['/', ':']).collect_array() {
        Some(faces @ [one, other]) if !one.is_empty() && !other.is_empty() => {
            Ok(faces.map(String::from))
        }
        _ => {
            Err(error!("`{}` is not two faces", text::excerpt(written)).help("write `--flip 6/9`"))
        }
    }
}

/// Adds blocks in JSON or its kin: an array of them, or an object with `blocks` and perhaps `flips`.
pub fn add_tree(set: &mut BlockSet, tree: &Tree) -> Result<()> {
    let root = tree.roots().next().ok_or_else(not_blocks)?;
    let blocks = root.field("blocks").unwrap_or(root);
    if blocks.kind() != NodeKind::Array {
        return Err(not_blocks());
    }

    for flip in root.field("flips").into_iter().flat_map(TreeNode::children) {
        let pair = Flip::try_from(faces(flip)?);
        set.flips.push(pair.map_err(|_| not_blocks())?);
    }
    for block in blocks.children() {
        match block.text() {
            Some(word) => set.add_word(word, 1)?,
            None => set.add(faces(block)?, 1)?,
        }
    }
    Ok(())
}

fn faces(array: TreeNode) -> Result<Vec<String>> {
    let texts = array.texts().ok_or_else(not_blocks)?;
    Ok(texts.map(str::to_owned).collect())
}

fn not_blocks() -> Error {
    error!("this is not a list of blocks").help(r#"write ["BO", "XK"] or [["B", "O"], ["X", "K"]]"#)
}
