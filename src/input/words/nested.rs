//! The list of words in a tree of JSON, YAML or TOML.

use itertools::Itertools;

use super::layout::heads_words;
use crate::base::error::{Result, error};
use crate::input::origin::Origin;
use crate::input::tree::{NodeKind, Tree, TreeNode, TreeNotation};

/// The words of a tree. Text that merely parses as YAML or TOML, and has no list, gives none.
pub fn words<'a>(
    tree: &'a Tree,
    notation: TreeNotation,
    origin: Origin,
) -> Result<Option<Vec<&'a str>>> {
    let words = match tree.roots().exactly_one() {
        Ok(root) => words_in(root),
        Err(roots) => roots.map(word_of).collect(),
    };

    match words {
        Some(mut words) => {
            words.retain(|word| !word.trim().is_empty());
            Ok(Some(words))
        }
        None if notation == TreeNotation::Json => {
            let error = error!("this JSON is not a list of words");
            Err(origin.blame_whole(error.help(r#"write ["batch", "jest"]"#)))
        }
        None => Ok(None),
    }
}

/// The words of an array, or of an object's `words`, or of the only array in it.
fn words_in(value: TreeNode<'_>) -> Option<Vec<&str>> {
    if value.kind() == NodeKind::Array {
        return value.children().map(word_of).collect();
    }

    let nested = value.children().filter(|child| child.text().is_none());
    words_in(value.field("words").or(nested.exactly_one().ok())?)
}

/// A scalar, or a record's `word`.
fn word_of(value: TreeNode<'_>) -> Option<&str> {
    let field = || value.children().find(|field| heads_words(field.key()));
    value.text().or_else(|| field()?.text())
}
