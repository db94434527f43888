//! Reading files and pasted text as people really write them.
//!
//! [`decode`] turns bytes into text, and [`records`] gives rows of typed cells from any file.
//! Tables, loot, sequences, words and blocks take what they need from those. An error marks its
//! line, and whoever opened the file names it.

pub mod blocks;
mod choices;
pub mod decode;
mod foreign;
mod lines;
pub mod loot;
mod passage;
pub mod records;
pub mod sequence;
pub mod table;
pub mod words;

use passage::Passage;

/// What messages call standard input.
pub const STDIN: &str = "<stdin>";
