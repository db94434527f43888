//! Reading files and pasted text as people really write them. There is one reader for each kind
//! of input, and all of them get their text from [`decode`].

pub mod blocks;
mod cells;
pub mod decode;
pub mod foreign;
mod origin;
mod passage;
pub mod sequence;
pub mod table;
mod tree;
pub mod words;

use origin::Warn;
pub use origin::{Origin, STDIN};
use passage::Passage;
