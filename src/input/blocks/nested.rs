//! Blocks in JSON and its kin: an array of them, or an object with `blocks` and perhaps `flips`.

use super::set::BlockSet;
use crate::base::error::{Error, Result, error};
use crate::blocks::Flip;
use crate::input::tree::{NodeKind, Tree, TreeNode};

pub fn add(set: &mut BlockSet, tree: &Tree) -> Result<()> {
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
