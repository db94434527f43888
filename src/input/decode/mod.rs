//! From bytes to text, for every reader: any usual encoding, and a workbook as its CSV.

mod archive;
mod legacy;
mod line_ends;
mod stream;
mod unicode;
mod whole;
mod workbook;

pub use line_ends::{UnixLines, count_line_ends};
pub use stream::{Decoding, TextStream, encoding_named};
pub use unicode::{CHUNK, as_utf8, read_chunk, to_text, unreadable};
pub use whole::{Capacity, read_all, read_file};
