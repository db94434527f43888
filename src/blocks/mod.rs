//! Letter blocks: which words a set can spell, and the smallest set that spells a list.

pub mod design;
mod masks;
mod matching;
pub mod presets;
mod set;
mod spell;
#[cfg(test)]
mod tests;

pub use masks::Sieve;
pub use matching::{Shortfall, SpellingStep};
pub use set::{BLANK, Block, BlockId, Blocks, Flip, check_size};
pub use spell::{Placement, Spelling, written_out};
