//! From bytes to text.

mod line_ends;
mod stream;
mod whole;

pub use line_ends::{UnixLines, count_line_ends};
pub use stream::{CHUNK, TextStream, encoding_named, read_chunk, unreadable, whole_characters};
pub use whole::{Capacity, read_all, read_file};
