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
    let (names, color) = (segment.names(), page.screen.color);
    let are_joined = names.are_single_characters();
    let space = if are_joined { "" } else { " " };
    let encode = |name: &str| {
        let written = if are_joined {
            name.into()
        } else {
            quoting::word(name)
        };
        paint(&written, Style::item(name, names), color)
    };
    match breaks {
        LineBreaks::Never if !color && let Some(letters) = names.letters() => {
            segment.letters(&letters, page.watch, |run| page.write(run))?
        }
        LineBreaks::Never => write_evenly(page, segment, encode, space)?,
        _ if segment.count == 0 => return Ok(()),
        LineBreaks::AfterEachPiece => write_evenly(page, segment, encode, "\n")?,
        LineBreaks::AfterRounds(ends) => write_encoded(page, segment, encode, |written, out| {
            let ends_line = ends.binary_search(&written).is_ok();
            out.extend(if ends_line { "\n" } else { space }.bytes());
        })?,
    }
    page.write("\n")
}

/// As [`write_encoded`], with the same separator between all the pieces.
fn write_evenly(
    page: &mut Page,
    segment: &Segment,
    encode: impl Fn(&str) -> String,
    separator: &str,
) -> Result<()> {
    let names = segment.names();
    let padded = |name| ShortText::new(&(separator.to_owned() + &encode(name)));
    let texts = is_long(segment).then(|| names.iter().map(padded).collect::<Option<Vec<_>>>());
    let Some(texts) = texts.flatten() else {
        return write_encoded(page, segment, encode, |_, out| {
            out.extend(separator.bytes())
        });
    };

    let mut buffer = Vec::new();
    let mut unwanted = separator.len();
    segment.items(page.watch, |run| {
        buffer.resize(run.len() * SHORT, 0);
        let end = run.iter().fold(0, |end, piece| {
            let ShortText { padded, length } = &texts[piece.index()];
            buffer[end..end + SHORT].copy_from_slice(padded);
            end + usize::from(*length)
        });
        page.write(&buffer[std::mem::take(&mut unwanted)..end])
    })
}

/// Whether it pays to encode every name in advance.
fn is_long(segment: &Segment) -> bool {
    segment.count > segment.names().count() as u64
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
    let mut encoded = Vec::new();
    if is_long(segment) {
        encoded.extend(names.iter().map(&encode));
    }

    let mut buffer = Vec::new();
    let mut written = 0;
    segment.items(page.watch, |run| {
        for &piece in run {
            if written > 0 {
                between(written, &mut buffer);
            }
            match encoded.get(piece.index()) {
                Some(name) => buffer.extend_from_slice(name.as_bytes()),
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

/// A text that is padded, since a copy of a fixed size needs no call.
struct ShortText {
    padded: [u8; SHORT],
    length: u8,
}

const SHORT: usize = 24;

impl ShortText {
    fn new(text: &str) -> Option<ShortText> {
        let mut padded = [0; SHORT];
        padded
            .get_mut(..text.len())?
            .copy_from_slice(text.as_bytes());
        let length = text.len() as u8;
        Some(ShortText { padded, length })
    }
}
