//! The file that an argument names with `@`, and the options that say how to decode it.

use std::io::Read;
use std::path::Path;

use super::arg::Arg;
use super::call::Call;
use super::command::WordKind;
use super::option::WordOption;
use crate::base::error::{Error, Result, error};
use crate::base::host::Host;
use crate::base::source::Span;
use crate::blocks::{Block, Flip};
use crate::input::decode::{self, Capacity, Decoding, TextStream};
use crate::input::{Origin, STDIN, blocks, words};

pub const ENCODING: WordOption = WordOption::new(
    "encoding",
    "NAME",
    WordKind::OneOf(&["utf-8", "windows-1252", "windows-1251", "shift_jis", "gbk"]),
    "The file's encoding, where it is guessed wrongly",
);
pub const SHEET: WordOption = WordOption::new(
    "sheet",
    "NAME",
    WordKind::Free,
    "The workbook's sheet, by name or from 1",
);

/// What `--encoding` and `--sheet` say. Every command that reads a file lists the two.
pub fn decoding(call: &Call) -> Result<Decoding> {
    let named = |name: &Arg| decode::encoding_named(&name.text).map_err(name.blame());
    let encoding = call.get(ENCODING).map(named).transpose()?;
    let sheet = call.get(SHEET).map(|name| name.text.as_str().into());
    Ok(Decoding { encoding, sheet })
}

/// Fails if `--encoding` or `--sheet` is given, for a call that has no file.
pub fn forbid_decoding(call: &Call) -> Result<()> {
    let options = [ENCODING.spec, SHEET.spec];
    call.forbid(&options, "is about a file, and there is no @file")
}

/// The path that some arguments name with `@`, if they do. It must be all that they are.
pub fn only_path(args: &[Arg]) -> Result<Option<&str>> {
    for arg in args {
        let Some(path) = arg.file()? else {
            continue;
        };
        if args.len() > 1 {
            return Err(error!("a file must be the only argument")
                .help("quote a path that has spaces: @\"my file.csv\"")
                .at(arg.span));
        }
        return Ok(Some(path));
    }
    Ok(None)
}

/// A file that is open, and can be read once. Its errors point at the argument that named it.
pub struct NamedFile<'a> {
    name: String,
    stream: TextStream<'a>,
    size: Option<u64>,
    span: Span,
    host: &'a dyn Host,
}

impl<'a> NamedFile<'a> {
    /// The file that is a call's only argument, if it has one. With several arguments, a file
    /// among them is an error.
    pub fn of(call: &Call<'a>) -> Result<Option<NamedFile<'a>>> {
        if only_path(call.args)?.is_none() {
            forbid_decoding(call)?;
            return Ok(None);
        }
        NamedFile::named_by(&call.args[0], call)
    }

    /// The file that one of a call's arguments names, if it does. `@-` is standard input.
    pub fn named_by(arg: &Arg, call: &Call<'a>) -> Result<Option<NamedFile<'a>>> {
        NamedFile::decoded(arg, &decoding(call)?, call.host)
    }

    /// The file that a word names, if it does, where there are no options.
    pub fn at(arg: &Arg, host: &'a dyn Host) -> Result<Option<NamedFile<'a>>> {
        NamedFile::decoded(arg, &Decoding::default(), host)
    }

    fn decoded(arg: &Arg, decoding: &Decoding, host: &'a dyn Host) -> Result<Option<Self>> {
        let Some(path) = arg.file()? else {
            return Ok(None);
        };
        let (name, bytes, size): (_, Box<dyn Read>, _) = if path == "-" {
            (STDIN, host.stdin().map_err(arg.blame())?, None)
        } else {
            let file = host.open(Path::new(path)).map_err(arg.blame())?;
            (path, file.reader, file.size)
        };
        let warn = move |warning: String| host.warn(&warning);
        let stream = TextStream::open(bytes, decoding, Origin::File(name), warn, host);
        Ok(Some(NamedFile {
            name: name.to_owned(),
            stream: stream.map_err(arg.blame())?,
            size,
            span: arg.span,
            host,
        }))
    }

    pub fn origin(&self) -> Origin<'_> {
        Origin::File(&self.name)
    }

    /// The sheet that is read, if it is a workbook.
    pub fn sheet(&self) -> Option<&str> {
        self.stream.sheet()
    }

    /// All its text, with LF line ends.
    pub fn text(&mut self, capacity: Capacity) -> Result<String> {
        let origin = Origin::File(&self.name);
        let text = decode::read_all(&mut self.stream, self.size, capacity, origin, self.host);
        text.map_err(self.blame())
    }

    /// Gives `visit` each word or phrase of a list in turn, none of them blank. Unless the list is
    /// JSON or a workbook, that takes constant memory.
    pub fn each_word(mut self, visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let warn = |warning: String| self.host.warn(&warning);
        let read = words::stream(&mut self.stream, self.size, &warn, self.host, visit);
        read.map_err(self.blame())
    }

    /// The set of blocks that it holds, and any flips.
    pub fn blocks(mut self) -> Result<(Vec<Block>, Vec<Flip>)> {
        let text = self.text(blocks::CAPACITY)?;
        let warn = |warning: String| self.host.warn(&warning);
        blocks::read(&text, self.origin(), &warn).map_err(self.blame())
    }

    fn blame(&self) -> impl Fn(Error) -> Error + use<> {
        let span = self.span;
        move |error| error.at(span)
    }
}
