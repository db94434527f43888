//! What a stream's first bytes tell: UTF-8, UTF-16, or something that is not text at all.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::base::error::{Error, Result, describe, error};

/// The bytes that are read at a time: few enough to stay in a processor's cache.
pub const CHUNK: usize = 1 << 17;

pub const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// How the files of Office 97 to 2003 begin.
pub const OFFICE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// The error for a read that failed. One from a `TextStream` names its
/// place already.
pub fn unreadable(cause: &io::Error) -> Error {
    match cause.get_ref().and_then(|inner| inner.downcast_ref()) {
        Some(error) => Error::clone(error),
        None => error!("reading failed: {}", describe(cause)),
    }
}

/// Appends up to a [`CHUNK`] of a stream to a buffer, and says how much.
pub fn read_chunk(stream: &mut impl Read, buffer: &mut Vec<u8>) -> Result<usize> {
    let read = stream.take(CHUNK as u64).read_to_end(buffer);
    read.map_err(|cause| unreadable(&cause))
}

pub fn binary() -> Error {
    error!("this is a binary file, not text").help("save it as plain text or CSV")
}

/// A stream's first bytes: no more than the first read gives, unless that is too little to tell
/// by, so that a script that is arriving line by line is not held up.
pub fn read_head(reader: &mut impl Read) -> Result<Vec<u8>> {
    let mut head = vec![0; 1024];
    let mut filled = 0;
    while filled < 4 && !head[..filled].contains(&b'\n') {
        match reader.read(&mut head[filled..]) {
            Ok(0) => break,
            Ok(read) => filled += read,
            Err(cause) => return Err(unreadable(&cause)),
        }
    }

    head.truncate(filled);
    Ok(head)
}

/// The encoding of a stream that begins with these bytes, if a byte-order mark or the zeros of
/// UTF-16 show it. Fails if the stream is not text.
pub fn evident_encoding(head: &[u8]) -> Result<Option<&'static Encoding>> {
    if let Some((encoding, _)) = Encoding::for_bom(head) {
        return Ok(Some(encoding));
    }
    if head.starts_with(ZIP_SIGNATURE) || head.starts_with(OFFICE_SIGNATURE) {
        return Err(error!("this is a workbook or an archive, not text"));
    }
    if head.starts_with(b"\x1f\x8b") {
        return Err(error!("this is a compressed file, not text")
            .help("unpack it first, or pipe it in through `zcat` and `@-`"));
    }
    if head.starts_with(b"%PDF") {
        return Err(binary());
    }

    let zeros_from = |start: usize| {
        let alternate = head.iter().skip(start).step_by(2);
        alternate.filter(|&&byte| byte == 0).count()
    };
    match (zeros_from(0), zeros_from(1)) {
        (0, 0) => Ok(None),
        (even, odd) if odd > head.len() / 4 && even <= odd / 16 => Ok(Some(UTF_16LE)),
        (even, odd) if even > head.len() / 4 && odd <= even / 16 => Ok(Some(UTF_16BE)),
        _ => Err(binary()),
    }
}

/// A stream that must not be read ahead of its user, without its byte-order mark, and in UTF-8 if
/// it was UTF-16. What comes out may still be Windows-1252: see [`to_text`].
pub fn as_utf8<'a>(mut reader: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
    let mut head = read_head(&mut reader)?;
    let encoding = evident_encoding(&head)?.unwrap_or(UTF_8);
    let mark_length = Encoding::for_bom(&head).map_or(0, |(_, length)| length);
    let unmarked = Cursor::new(head.split_off(mark_length)).chain(reader);

    if encoding == UTF_8 {
        return Ok(Box::new(unmarked));
    }
    let mut decoder = DecodeReaderBytesBuilder::new();
    Ok(Box::new(decoder.encoding(Some(encoding)).build(unmarked)))
}

/// Bytes as UTF-8 if they are that, and else as Windows-1252.
pub fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8
        .decode_without_bom_handling_and_without_replacement(bytes)
        .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)
}
