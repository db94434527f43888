//! Spellings, and the reasons against them, in words.

use crate::base::text;
use crate::blocks::{BlockId, Blocks, Placement, Shortfall};
use crate::language::Value;

/// `B on block 1, O on 3 as ?`.
pub fn arrangement(placements: &[Placement]) -> String {
    let mut clauses = Vec::new();
    for placed in placements {
        let noun = if clauses.is_empty() { "block " } else { "" };
        let mut clause = format!("{} on {noun}{}", placed.letters, placed.block.number());
        if text::folded(&placed.face) != placed.letters {
            clause += &format!(" as {}", placed.face);
        }
        clauses.push(clause);
    }
    clauses.join(", ")
}

pub fn block_numbers(placements: &[Placement]) -> Value {
    Value::list(placements.iter().map(|placed| placed.block.number()))
}

/// `U and H both need block 10, H:U`.
pub fn reason(shortfall: &Shortfall, blocks: &Blocks) -> String {
    let named = |block: BlockId| format!("block {}, {}", block.number(), blocks.written(block));
    let reason = match (&shortfall.letters[..], &shortfall.blocks[..]) {
        ([only], _) => format!("no block has {only}"),
        ([first, second], &[block]) if first == second => {
            format!("two {first}s need {}", named(block))
        }
        ([first, second], &[block]) => format!("{first} and {second} both need {}", named(block)),
        (letters, holders) => format!(
            "{} are {} letters, and only {} blocks can show them: {}",
            text::listed(letters, "and"),
            letters.len(),
            holders.len(),
            text::listed(holders.iter().map(|block| block.number()), "and"),
        ),
    };

    if shortfall.tried_other_splits {
        format!("{reason}, and no other way to split the letters works")
    } else {
        reason
    }
}
