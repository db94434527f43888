//! From bytes to text.

mod stream;
mod whole;

pub use stream::{CHUNK, TextStream, encoding_named, read_chunk, unreadable, whole_characters};
pub use whole::{Capacity, read_all, read_file};
