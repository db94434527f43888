//! Reading files and pasted text as people really write them.
//!
//! [`decode`] turns bytes into text, and [`records`] gives rows of typed cells from any file.
//! Tables, loot, sequences, words and blocks take what they need from those.

pub mod blocks;
pub mod decode;
mod foreign;
mod lines;
pub mod loot;
mod origin;
mod passage;
pub mod records;
pub mod sequence;
pub mod table;
pub mod words;

use origin::Warn;
pub use origin::{Origin, STDIN};
use passage::Passage;
