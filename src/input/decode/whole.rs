//! Reading a text whole, and refusing one that is too large before it has taken the memory.

use std::io::{Cursor, Read};
use std::path::Path;

use super::stream::{CHUNK, TextStream, read_chunk};
use crate::base::error::{Error, Result, error};
use crate::base::host::Host;
use crate::base::limits;
use crate::base::names::too_many_items;
use crate::base::watch::Watch;
use crate::input::foreign;

/// The lines that a file may have beside its entries, for titles, headers and notes.
const SPARE_LINES: usize = 1_000;

/// How much a reader can take.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub bytes: usize,
    /// The lines of a file, the words of a line, and the values of a JSON array or object.
    pub entries: usize,
    /// The error for more entries than that.
    pub too_many: fn() -> Error,
}

impl Capacity {
    /// For a table or a list.
    pub const ITEMS: Capacity = Capacity {
        bytes: limits::FILE_BYTES,
        entries: limits::ITEMS,
        too_many: too_many_items,
    };
}

/// All of a stream of UTF-8. `size` is its file's length, if that is known.
pub fn read_all(
    mut stream: impl Read,
    size: Option<u64>,
    capacity: Capacity,
    watch: &dyn Watch,
) -> Result<String> {
    let too_large = || limits::exceeded_bytes("it", capacity.bytes);
    if size.is_some_and(|size| size > capacity.bytes as u64) {
        return Err(too_large());
    }

    let mut census = Census::default();
    let mut bytes = Vec::new();
    while let read @ 1.. = read_chunk(&mut stream, &mut bytes)? {
        let start = bytes.len() - read;
        watch.progress(bytes.len() as u64, size)?;
        if bytes.len() > capacity.bytes {
            return Err(too_large());
        }
        if memchr::memchr(0, &bytes[start..]).is_some() {
            return Err(foreign::binary());
        }
        census.catch_up(&bytes, start, capacity)?;
        make_room(&mut bytes)?;
    }

    // DOS programs end a file with Ctrl-Z.
    bytes.pop_if(|last| *last == 0x1a);
    bytes.shrink_to_fit();
    String::from_utf8(bytes).map_err(|_| foreign::binary())
}

/// Grows a buffer by less than the usual doubling, which would overshoot by hundreds of megabytes.
fn make_room(bytes: &mut Vec<u8>) -> Result<()> {
    if bytes.capacity() - bytes.len() > CHUNK {
        return Ok(());
    }
    let reserved = bytes.try_reserve_exact(2 * CHUNK + bytes.len() / 4);
    reserved.map_err(|_| error!("there is not enough memory to read it"))
}

/// The whole of a script's file, with LF line ends. Errors name the file.
pub fn read_file(path: &Path, limit: usize, host: &dyn Host) -> Result<String> {
    let mut file = host.open(path)?;
    let capacity = Capacity {
        bytes: limit,
        entries: limit,
        ..Capacity::ITEMS
    };
    let read = || {
        let mut start = Vec::new();
        read_chunk(&mut file.reader, &mut start)?;
        foreign::refuse_binary(&start)?;
        let stream = TextStream::new(Cursor::new(start).chain(file.reader), None);
        read_all(stream, file.size, capacity, host)
    };
    read().map_err(|error| error.in_file(&path.to_string_lossy()))
}

/// Counts the entries of a text as it arrives, knowing only how they are parted.
#[derive(Default)]
struct Census {
    /// The separators that have come. While they are few, so are the entries.
    separators: usize,
    /// How many bytes have been counted.
    counted: usize,
    /// Whether the text starts with a bracket, once it has started.
    is_json: Option<bool>,
    lines: usize,
    line_start: usize,
    words_in_line: usize,
    in_word: bool,
    /// The commas so far in each open array or object.
    commas: Vec<usize>,
    in_string: bool,
    is_escaped: bool,
}

impl Census {
    /// Counts a text that has grown from this length.
    fn catch_up(&mut self, text: &[u8], old_length: usize, capacity: Capacity) -> Result<()> {
        let count = |run: &[u8]| run.iter().map(|&it| u8::from(is_separator(it))).sum::<u8>();
        self.separators += text[old_length..]
            .chunks(128)
            .map(count)
            .map(usize::from)
            .sum::<usize>();
        if self.separators <= capacity.entries && text.len() <= limits::LINE_BYTES {
            return Ok(());
        }

        for (place, &byte) in text.iter().enumerate().skip(self.counted) {
            if self.is_json.is_none() && !byte.is_ascii_whitespace() {
                self.is_json = Some(matches!(byte, b'[' | b'{'));
            }
            if self.is_json == Some(true) {
                self.count_in_json(byte);
            }
            if self.commas.is_empty() {
                self.count_in_line(byte, place);
            }

            let in_array = self.commas.last().copied().unwrap_or(0);
            let entries = self.lines.max(self.words_in_line).max(in_array);
            if entries > capacity.entries + SPARE_LINES {
                return Err((capacity.too_many)());
            }
        }
        self.counted = text.len();

        if self.is_json != Some(true) && self.counted - self.line_start > limits::LINE_BYTES {
            return Err(limits::exceeded_bytes("a line", limits::LINE_BYTES));
        }
        Ok(())
    }

    fn count_in_line(&mut self, byte: u8, place: usize) {
        self.words_in_line += usize::from(!is_separator(byte) && !self.in_word);
        self.in_word = !is_separator(byte);

        if byte == b'\n' {
            self.lines += usize::from(self.words_in_line > 0);
            self.words_in_line = 0;
            self.line_start = place;
        }
    }

    fn count_in_json(&mut self, byte: u8) {
        if self.in_string {
            self.in_string = byte != b'\n' && (self.is_escaped || byte != b'"');
            self.is_escaped = !self.is_escaped && byte == b'\\';
            return;
        }

        match byte {
            b'"' => self.in_string = true,
            // No reader goes deeper, so there is no need to follow.
            b'[' | b'{' if self.commas.len() < 2 * limits::NESTING => self.commas.push(0),
            b']' | b'}' => drop(self.commas.pop()),
            b',' if let Some(commas) = self.commas.last_mut() => *commas += 1,
            _ => {}
        }
    }
}

#[inline]
fn is_separator(byte: u8) -> bool {
    b" \t\n,;|"
        .iter()
        .fold(false, |is_one, &separator| is_one | (byte == separator))
}
