//! Streaming a sequence, in any form and any length.

use super::Page;
use super::paint::paint;
use crate::base::error::Result;
use crate::base::quoting;
use crate::output::report::{LineBreaks, Style};
use crate::randomizer::game::Segment;

/// The bytes that are gathered before they are written.
const BUFFER: usize = 1 << 16;

/// Writes pieces as lines of text that read back as the same pieces.
pub fn write(page: &mut Page, segment: &Segment, breaks: &LineBreaks) -> Result<()> {
    match breaks {
        LineBreaks::Never
            if !page.screen.color
                && let Some(letters) = segment.names().letters() =>
        {
            segment.letters(&letters, page.watch, |run| page.write(run))?
        }
        LineBreaks::Never => write_separated(page, segment, |_| false)?,
        _ if segment.count == 0 => return Ok(()),
        LineBreaks::AfterEachPiece => write_separated(page, segment, |_| true)?,
        LineBreaks::AfterRounds(ends) => write_separated(page, segment, |written| {
            ends.binary_search(&written).is_ok()
        })?,
    }
    page.write("\n")
}

/// `ends_line` is given the number of pieces written so far.
fn write_separated(
    page: &mut Page,
    segment: &Segment,
    ends_line: impl Fn(u64) -> bool,
) -> Result<()> {
    let names = segment.names();
    let are_joined = names.are_single_characters();
    let color = page.screen.color;
    let encode = |name: &str| {
        let written = if are_joined {
            name.into()
        } else {
            quoting::word(name)
        };
        paint(&written, Style::item(name, names), color)
    };
    write_encoded(page, segment, encode, |written, out| {
        if ends_line(written) {
            out.push(b'\n');
        } else if !are_joined {
            out.push(b' ');
        }
    })
}

/// Writes each piece's name through `encode`. `between` writes what separates two pieces, given
/// the number written so far.
pub fn write_encoded(
    page: &mut Page,
    segment: &Segment,
    encode: impl Fn(&str) -> String,
    between: impl Fn(u64, &mut Vec<u8>),
) -> Result<()> {
    let names = segment.names();
    // Encoding every name in advance pays only if there are more pieces than names.
    let mut encoded = Vec::new();
    if segment.count > names.count() as u64 {
        encoded.extend(names.iter().map(&encode).map(Encoded::new));
    }

    let mut buffer = Vec::new();
    let mut written = 0;
    segment.items(page.watch, |run| {
        for &piece in run {
            if written > 0 {
                between(written, &mut buffer);
            }
            match encoded.get(piece.index()) {
                Some(name) => name.append_to(&mut buffer),
                None => buffer.extend_from_slice(encode(&names[piece]).as_bytes()),
            }
            written += 1;

            if buffer.len() >= BUFFER {
                page.write(&buffer)?;
                buffer.clear();
            }
        }
        Ok(())
    })?;
    page.write(buffer)
}

/// A name as it is written. A short one is padded, since a copy of a fixed size needs no call.
enum Encoded {
    Short { padded: [u8; SHORT], length: u8 },
    Long(Box<str>),
}

const SHORT: usize = 16;

impl Encoded {
    fn new(name: String) -> Encoded {
        let mut padded = [0; SHORT];
        let Some(start) = padded.get_mut(..name.len()) else {
            return Encoded::Long(name.into());
        };
        start.copy_from_slice(name.as_bytes());
        let length = name.len() as u8;
        Encoded::Short { padded, length }
    }

    #[inline]
    fn append_to(&self, buffer: &mut Vec<u8>) {
        match self {
            Encoded::Short { padded, length } => {
                let end = buffer.len() + usize::from(*length);
                buffer.extend_from_slice(padded);
                buffer.truncate(end);
            }
            Encoded::Long(name) => buffer.extend_from_slice(name.as_bytes()),
        }
    }
}
