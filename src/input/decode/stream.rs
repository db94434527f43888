//! A file as a stream of UTF-8, whatever it was saved as.

use std::io::{self, Cursor, Read};
use std::rc::Rc;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, WINDOWS_1252};

use super::legacy::{self, Detected};
use super::line_ends::{count_line_ends, count_line_ends_if_ascii};
use super::unicode::{self, CHUNK, unreadable};
use super::workbook;
use crate::base::error::{Result, error};
use crate::base::text;
use crate::base::watch::Watch;
use crate::input::Origin;

/// What the user has said about a file's bytes.
#[derive(Clone, Default)]
pub struct Decoding {
    pub encoding: Option<&'static Encoding>,
    /// A workbook's sheet, by name or from 1.
    pub sheet: Option<Rc<str>>,
}

/// The encoding that has this name on the web, such as `utf-8` or `shift_jis`.
pub fn encoding_named(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        error!("`{}` is not an encoding", text::excerpt(name))
            .help("write its usual name, such as utf-8, windows-1251, shift_jis or gbk")
    })
}

/// Valid UTF-8 with no byte-order mark, in constant memory unless it comes from a workbook. Its
/// line ends are the file's own. Pass its errors to [`unreadable`]: they name the file and line.
pub struct TextStream<'a> {
    bytes: Box<dyn Read + 'a>,
    file: Option<String>,
    sheet: Option<String>,
    warn: Box<dyn Fn(String) + 'a>,
    /// Absent while all has been ASCII, which reads the same in every encoding that is guessed.
    decoder: Option<Decoder>,
    /// Decoded text that has not been taken yet.
    ready: Cursor<Vec<u8>>,
    has_ended: bool,
    /// The line that decoding has reached.
    line: usize,
}

impl<'a> TextStream<'a> {
    /// The text of a file, or the CSV of a workbook's sheet.
    pub fn open(
        mut bytes: impl Read + 'a,
        decoding: &Decoding,
        origin: Origin,
        warn: impl Fn(String) + 'a,
        watch: &dyn Watch,
    ) -> Result<TextStream<'a>> {
        let blame = |error| origin.blame_whole(error);
        let head = unicode::read_head(&mut bytes).map_err(blame)?;
        let is_workbook = workbook::may_begin_with(&head);
        let bytes = Cursor::new(head).chain(bytes);

        if !is_workbook {
            if decoding.sheet.is_some() {
                return Err(blame(error!("this is not a workbook, so it has no sheets")));
            }
            return TextStream::of_text(bytes, decoding.encoding, origin, warn);
        }

        let sheet = workbook::read(bytes, decoding.sheet.as_deref(), watch).map_err(blame)?;
        let stream = TextStream::of_text(Cursor::new(sheet.csv), Some(UTF_8), origin, warn)?;
        Ok(TextStream {
            sheet: Some(sheet.name),
            ..stream
        })
    }

    /// The text of a file that may not be a workbook.
    pub(super) fn of_text(
        mut bytes: impl Read + 'a,
        declared: Option<&'static Encoding>,
        origin: Origin,
        warn: impl Fn(String) + 'a,
    ) -> Result<TextStream<'a>> {
        let blame = |error| origin.blame_whole(error);
        let head = unicode::read_head(&mut bytes).map_err(blame)?;
        let encoding = match declared {
            Some(_) => declared,
            None => unicode::evident_encoding(&head).map_err(blame)?,
        };

        Ok(TextStream {
            bytes: Box::new(Cursor::new(head).chain(bytes)),
            file: origin.file().map(str::to_owned),
            sheet: None,
            warn: Box::new(warn),
            decoder: encoding.map(Encoding::new_decoder),
            ready: Cursor::default(),
            has_ended: false,
            line: 1,
        })
    }

    pub fn origin(&self) -> Origin<'_> {
        self.file.as_deref().map_or(Origin::Typed, Origin::File)
    }

    /// The name of the sheet that it is the CSV of, if it comes from a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.sheet.as_deref()
    }

    fn read_text(&mut self, buffer: &mut [u8]) -> Result<usize> {
        loop {
            let taken = self.ready.read(buffer).unwrap_or(0);
            if taken > 0 || self.has_ended || buffer.is_empty() {
                return Ok(taken);
            }

            let read = self.bytes.read(buffer);
            let read = read.map_err(|cause| self.origin().blame_whole(unreadable(&cause)))?;
            let fresh = &buffer[..read];
            if self.decoder.is_none()
                && let Some(lines) = count_line_ends_if_ascii(fresh)
            {
                self.line += lines;
                return Ok(read);
            }
            self.decode_from(fresh.to_vec())?;
        }
    }

    /// Decodes a chunk that begins with these bytes.
    fn decode_from(&mut self, mut chunk: Vec<u8>) -> Result<()> {
        let more = unicode::read_chunk(&mut self.bytes, &mut chunk);
        self.has_ended = more.map_err(|error| self.origin().blame_whole(error))? < CHUNK;

        let mut decoder = match self.decoder.take() {
            Some(decoder) => decoder,
            None => self.guess(&chunk)?.new_decoder_without_bom_handling(),
        };
        let room = decoder.max_utf8_buffer_length_without_replacement(chunk.len());
        let mut text = String::with_capacity(room.unwrap_or(0));
        let (outcome, _) =
            decoder.decode_to_string_without_replacement(&chunk, &mut text, self.has_ended);
        self.line += count_line_ends(text.as_bytes());

        if outcome != DecoderResult::InputEmpty {
            let error = error!("a byte here is not valid {}", decoder.encoding().name())
                .help("mend that character; if the file is in another encoding, add `--encoding`");
            return Err(self.origin().blame(self.line, error));
        }
        self.decoder = Some(decoder);
        self.ready = Cursor::new(text.into_bytes());
        Ok(())
    }

    fn guess(&self, sample: &[u8]) -> Result<&'static Encoding> {
        if sample.contains(&0) {
            return Err(self.origin().blame_whole(unicode::binary()));
        }

        let (encoding, warning) = match legacy::detect(sample) {
            Detected::Usual(encoding) => return Ok(encoding),
            Detected::Guessed(encoding) => {
                let name = encoding.name();
                let warning = format!("this is read as {name}; `--encoding` names another");
                (encoding, warning)
            }
            Detected::WesternOr(other) => {
                let option = format!("--encoding {}", other.name());
                let warning = format!("this is read as windows-1252, but may need `{option}`");
                (WINDOWS_1252, warning)
            }
        };
        (self.warn)(self.origin().remark_on_whole(warning));
        Ok(encoding)
    }
}

impl Read for TextStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_text(buffer).map_err(io::Error::other)
    }
}
